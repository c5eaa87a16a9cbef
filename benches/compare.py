"""Reruns the comparisons and checks of docs/figures.md.

Needs python-chess, GNU time, `stockfish` on the PATH, and an otherwise idle machine.
"""

import argparse
from pathlib import Path

from comparisons import endings, matches, mates, proofs, reviews, solutions, speed, suites, verdicts
from comparisons.setting import Setting

COMPARISONS = (
    speed.COMPARISONS
    | endings.COMPARISONS
    | mates.COMPARISONS
    | proofs.COMPARISONS
    | verdicts.COMPARISONS
    | solutions.COMPARISONS
    | reviews.COMPARISONS
    | suites.COMPARISONS
    | matches.COMPARISONS
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("program", help="a release build of trebuchet")
    add("data", type=Path, help="the folder with openings/, pgn/, suites/ and syzygy/")
    add("--only", nargs="+", choices=COMPARISONS, default=list(COMPARISONS))
    add("--concurrency", type=int, default=1, help="cores for the matches")
    add("--also", nargs="+", default=[], help="more UCI programs for the suites and a match")
    add("--previous", help="an earlier release, for a match and its speed")
    add("--games", type=Path, help="a folder for the games, from which a later run resumes")
    add("--self-play", nargs="+", default=[], help="files of `datagen`, for the speed of training")
    given = parser.parse_args()
    for folder in filter(None, [given.data, given.games]):
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    setting = Setting(
        given.program,
        given.data,
        given.concurrency,
        given.also,
        given.previous,
        given.games,
        given.self_play,
    )
    for name in given.only:
        print(f"== {name}", flush=True)
        COMPARISONS[name](setting)


if __name__ == "__main__":
    main()
