"""The measurements behind docs/figures.md, by subject."""
