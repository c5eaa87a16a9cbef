"""The marks and the accuracy of `annotate`. Stockfish, read by Lichess's rules, is the oracle."""

import json
import math
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median, stdev

import chess.pgn
from chess.engine import Cp, Limit, Mate, Score, SimpleEngine

from .setting import Comparison, Report, Setting

RUNGS = [600, 1100, 1600, 2100, 2600, 3100]
GAMES_A_RUNG, JUDGED_A_RUNG, MOVES = 12, 4, 25
PUBLIC, MOST_PLIES = ["kasparov-deep-blue-1997.pgn", "chess960rwch.pgn"], 56
NODES = 1_000_000
MARKS = ["sound", "inaccuracy", "mistake", "blunder"]


@cache
def scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def folder(setting: Setting) -> Path:
    """With `--games`, the games and the oracle's answers are kept for the next run."""
    return setting.games or Path(scratch().name)


def read(path: Path) -> Iterator[chess.pgn.Game]:
    with path.open(errors="replace") as file:
        yield from iter(lambda: chess.pgn.read_game(file), None)


def self_play(setting: Setting, elo: int, games: int) -> Path:
    path = folder(setting) / f"elo-{elo}-{games}.pgn"
    if not path.exists():
        flags = f"--engine --engine --each option.UCI_LimitStrength=true option.UCI_Elo={elo}"
        flags += f" depth=60 --games {games} --max-moves {MOVES} --seed {elo + games}"
        openings = setting.data / "openings/balanced.epd"
        command = [setting.program, "match", *flags.split(), f"--openings={openings}"]
        subprocess.run([*command, f"--pgn={path}"], check=True, capture_output=True)
    return path


def judged_games(setting: Setting) -> list[chess.pgn.Game]:
    played = [game for elo in RUNGS for game in read(self_play(setting, elo, JUDGED_A_RUNG))]
    public = [game for name in PUBLIC for game in read(setting.data / "pgn" / name)]
    return played + [game for game in public if len(list(game.mainline())) <= MOST_PLIES]


def oracle(setting: Setting, game: chess.pgn.Game, number: int) -> list[Report]:
    """The best move and its score in each position. It starts at the end, as Lichess does."""
    path = folder(setting) / f"oracle-{number}.json"
    if not path.exists():
        answers = []
        with SimpleEngine.popen_uci("stockfish", timeout=120) as engine:
            for node in reversed([game, *game.mainline()]):
                info = engine.analyse(node.board(), Limit(nodes=NODES))
                score, best = info["score"].relative, info.get("pv", [chess.Move.null()])[0]
                answers.append({"best": best.uci(), "cp": score.score(), "mate": score.mate()})
        path.write_text(json.dumps(answers[::-1]))
    return list(json.loads(path.read_text()))


def score_of(answer: Report) -> Score:
    return Cp(answer["cp"]) if answer["mate"] is None else Mate(answer["mate"])


def win_percent(score: Score) -> float:
    return 100 / (1 + math.exp(-0.00368208 * score.score(mate_score=10_000)))


def mark(before: Score, after: Score) -> int:
    """Lichess's judgement of a move, as an index of `MARKS`. Both scores are the mover's."""
    if before.is_mate() != after.is_mate() and after < before:
        rest = after.score() if before.is_mate() else (-before).score()
        return 3 - sum((rest or 0) > limit for limit in [700, 999])
    return sum(win_percent(before) - win_percent(after) >= least for least in [5, 10, 15])


def review(setting: Setting, games: list[chess.pgn.Game]) -> list[Report]:
    text = "\n\n".join(map(str, games))
    flags = ["-", f"--threads={setting.concurrency}"]
    return list(setting.report("annotate", *flags, text=text)["positions"])


def marks(setting: Setting) -> None:
    games = judged_games(setting)
    answers = [oracle(setting, game, number) for number, game in enumerate(games)]
    halves: list[Counter[tuple[int, int]]] = [Counter(), Counter()]
    lengths: Counter[int] = Counter()
    ratios = []
    for number, (game, report) in enumerate(zip(games, review(setting, games), strict=True)):
        moves = zip(game.mainline_moves(), pairwise(answers[number]), report["moves"], strict=True)
        for move, (before, after), ours in moves:
            theirs = 0 if before["best"] == move.uci() else mark(score_of(before), -score_of(after))
            found = [MARKS.index(name) for name in ours["findings"] if name in MARKS]
            halves[number % 2][theirs, max(found, default=0)] += 1
            if after["cp"] is not None and 50 <= abs(ours["cp"] or 0) <= 700:
                ratios.append(abs(after["cp"] / ours["cp"]))
            if ours["better"] and not ours["better"].endswith("#"):
                lengths[len(ours["better"].split())] += 1
    for name, counts in zip(["odd", "even", "all"], [*halves, halves[0] + halves[1]], strict=True):
        blunders = [ours for theirs, ours in counts.elements() if theirs == 3]
        errors = [theirs for theirs, ours in counts.elements() if ours >= 2]
        print(
            f"{name} games, {counts.total()} moves: {sum(ours >= 2 for ours in blunders)} of its"
            f" {len(blunders)} blunders are marked as a mistake or worse; it finds"
            f" {errors.count(0)} of our {len(errors)} mistakes and blunders sound"
        )
    for theirs, name in enumerate(MARKS):
        print(f"its {name}: ours", {MARKS[ours]: counts[theirs, ours] for ours in range(4)})
    print(f"{lengths[1]} of {lengths.total()} better lines that do not mate are a single move")
    print(f"One of our centipawns is {median(ratios):.2f} of its own")


def accuracy(setting: Setting) -> None:
    for elo in RUNGS:
        reports = review(setting, list(read(self_play(setting, elo, GAMES_A_RUNG))))
        games = [fmean(side["accuracy"] for side in it["players"].values()) for it in reports]
        error = 1.96 * stdev(games) / math.sqrt(len(games))
        print(f"UCI_Elo {elo}: accuracy {fmean(games):.1f} ± {error:.1f}", flush=True)


def cost(setting: Setting, games: list[chess.pgn.Game], *flags: str) -> tuple[float, int]:
    """The processor's seconds and the peak of memory in MB, with a page and a PGN written."""
    with tempfile.TemporaryDirectory() as work:
        Path(work, "in.pgn").write_text("\n\n".join(map(str, games)))
        command = [setting.program, "annotate", f"{work}/in.pgn", "--threads=1", *flags]
        command += [f"--pgn={work}/out.pgn", f"--html={work}/out.html"]
        # A child of Python would count its parent's memory too.
        timed = ["/usr/bin/time", "--format=%U %S %M", *command]
        done = subprocess.run(timed, check=True, text=True, capture_output=True)
    user, system, peak = done.stderr.split()[-3:]
    return float(user) + float(system), int(peak) // 1024


def costs(setting: Setting) -> None:
    """Errors take the deeper searches, so a game that is full of them costs most."""
    weak = Path(__file__).parents[2] / "tests/solve/browser/long-game.pgn"
    for path in [setting.data / "pgn" / PUBLIC[0], weak]:
        game = next(read(path))
        list(game.mainline())[79].variations.clear()
        print(f"40 moves of {path.name}: {cost(setting, [game])[0]:.1f} s", flush=True)
    for count in [100, 1000]:
        peak = cost(setting, [game] * count, "--depth=1", "--evaluator=shannon", "--hash=1")[1]
        print(f"{count} games: {peak} MB")


COMPARISONS: dict[str, Comparison] = {
    "review-marks": marks,
    "review-accuracy": accuracy,
    "review-cost": costs,
}
