//! Text in columns.

use std::fmt;

/// Writes rows of equal length, with the first column aligned left and the others right.
pub(crate) fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).filter_map(width).collect();
    for row in rows {
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let padding = " ".repeat(width - cell.chars().count());
            match column {
                0 => write!(f, "{cell}{padding}")?,
                _ => write!(f, "  {padding}{cell}")?,
            }
        }
        writeln!(f)?;
    }
    Ok(())
}
