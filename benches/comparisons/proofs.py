"""Whether `solve` proves anything that is false, in positions whose result is known."""

import random
import re
from collections import Counter
from itertools import cycle, islice

import chess
import chess.syzygy

from .endings import random_board
from .setting import Comparison, Report, Setting, diagram

RESULTS = ["loss", "draw", "win"]
Judged = list[tuple[chess.Board, str]]


def mates(setting: Setting) -> Judged:
    judged = []
    for record in setting.records("mates.epd") + setting.records("classic280.epd"):
        if mate := re.search(r"bm #(-?)", record):
            judged.append((diagram(record), "loss" if mate[1] else "win"))
    return judged


def endings(setting: Setting) -> Judged:
    """As many of each size as of any other. One that needs a missing table is left out."""
    generator, folder = random.Random(1), setting.data / "syzygy"
    names = sorted(path.stem for path in folder.glob("K?*vK?*.rtbw"))
    if not names:
        print(f"No ending is judged: {folder} has no table of four pieces or more")
        return []
    judged = []
    with chess.syzygy.open_tablebase(str(folder)) as tables:
        for size in islice(cycle(sorted({len(name) for name in names})), 1000):
            sides = generator.choice([name for name in names if len(name) == size]).split("v")
            generator.shuffle(sides)
            board = random_board(generator, sides[0] + sides[1].lower())
            if (wdl := tables.get_wdl(board)) is not None:
                judged.append((board, {2: "win", -2: "loss"}.get(wdl, "draw")))
    if len(judged) < 1000:
        print(f"{1000 - len(judged)} endings are left out, since a table is missing")
    return judged


def claim(solution: Report, truth: str) -> str:
    lower, upper = (RESULTS.index(solution["bounds"][it]) for it in ["lower", "upper"])
    is_right = solution["result"] == truth
    if not lower <= RESULTS.index(truth) <= upper or solution["proved"] and not is_right:
        print(" ", solution["fen"], solution["verdict"], solution["basis"])
        return "FALSE"
    basis = "proved" if solution["proved"] else "bounded" if upper - lower == 1 else "evaluated"
    return basis if is_right else f"{basis}, with another estimate"


def false_proofs(setting: Setting) -> None:
    composed = mates(setting)
    for name, judged, nodes in [
        ("endings", endings(setting), 100_000),
        ("mates", composed, 30_000),
        ("mates", random.Random(1).sample(composed, min(100, len(composed))), 1_000_000),
    ]:
        if judged:
            solutions = setting.solve([it for it, _ in judged], f"--nodes={nodes}", "--hash=16")
            truths = [truth for _, truth in judged]
            claims = Counter(claim(*pair) for pair in zip(solutions, truths, strict=True))
            print(f"{len(judged)} {name} at {nodes:,} nodes, {dict(Counter(truths))}:")
            print(f"  {claims.pop('FALSE', 0)} false proofs or bounds; {dict(claims)}", flush=True)


COMPARISONS: dict[str, Comparison] = {"false-proofs": false_proofs}
