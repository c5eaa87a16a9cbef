"""The programs and data that a measurement uses."""

import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import chess

Report = dict[str, Any]


@dataclass(eq=False)
class Setting:
    program: str
    data: Path
    concurrency: int
    others: list[str]
    previous: str | None
    games: Path | None
    self_play: list[str]

    def report(self, *arguments: str, text: str = "") -> Report:
        """What a command prints with `--json`, given `text` as its standard input."""
        command = [self.program, *arguments, "--json"]
        done = subprocess.run(command, input=text, text=True, capture_output=True, check=False)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return dict(json.loads(done.stdout))

    def solve(self, boards: list[chess.Board], *flags: str) -> list[Report]:
        text = "\n".join(board.epd() for board in boards)
        return list(self.report("solve", "-", *flags, text=text)["positions"])

    def suite(self, file: Path, *flags: str) -> Report:
        report = self.report("suite", str(file), *flags)
        # Or a crash would count as a position that was too hard.
        if faults := [attempt["fault"] for attempt in report["attempts"] if attempt["fault"]]:
            sys.exit(f"{report['engine']} failed on {file.name}: {faults}")
        return report

    def records(self, suite: str) -> list[str]:
        text = (self.data / "suites" / suite).read_text(errors="replace")
        return [record for record in text.splitlines() if record.strip()]


@cache
def solved_studies(setting: Setting) -> list[Report]:
    """Two comparisons need these, and they take a quarter of an hour."""
    return setting.solve(list(map(diagram, setting.records("studies-2.epd"))), "--nodes=1000000")


def diagram(record: str) -> chess.Board:
    """Without the operations, since python-chess refuses `bm #15`."""
    return chess.Board(" ".join(record.split(";")[0].split()[:4]))


Comparison = Callable[[Setting], None]
