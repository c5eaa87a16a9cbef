"""Strength in play."""

import subprocess
from pathlib import Path

from .setting import Comparison, Setting


def play(setting: Setting, name: str, games: int, clock: str, them: str, threads: int = 1) -> None:
    flags = f"--games {games} --tc {clock} --hash 16 --resign 400,3 --draw 10,6,30"
    flags += f" --concurrency {max(1, setting.concurrency // threads)}"
    command = [setting.program, "match", "--engine", f"option.Threads={threads}", "--engine", them]
    command += [*flags.split(), "--openings", str(setting.data / "openings/balanced.epd")]
    if setting.games:
        command += ["--pgn", str(setting.games / f"{name}.pgn")]
    subprocess.run(command, check=True)


def others(setting: Setting) -> None:
    for program in setting.others:
        play(setting, f"other-{Path(program).name}", 200, "5+0.05", f"cmd={program}")


def previous(setting: Setting, name: str, games: int, clock: str) -> None:
    if setting.previous:
        play(setting, name, games, clock, f"cmd={setting.previous}")


COMPARISONS: dict[str, Comparison] = {
    "stockfish": lambda s: play(s, "stockfish", 300, "5+0.05", "cmd=stockfish"),
    "stockfish-slow": lambda s: play(s, "stockfish-slow", 100, "20+0.2", "cmd=stockfish"),
    "others": others,
    "previous": lambda s: previous(s, "previous", 800, "4+0.04"),
    "previous-slow": lambda s: previous(s, "previous-slow", 100, "20+0.2"),
    "threads": lambda s: play(s, "threads", 200, "2+0.02", "option.Threads=1", threads=2),
    "classical": lambda s: play(s, "classical", 200, "1+0.01", "option.Evaluator=classical"),
}
