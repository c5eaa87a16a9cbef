"""Reruns the main comparisons and checks of docs/figures.md.

Needs python-chess, `stockfish` on the PATH, and an otherwise idle machine. Each program that
`--also` names, such as another Stockfish, runs the suites too, and plays a match.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any, cast

import chess
import chess.syzygy
from chess.engine import Cp, Limit, SimpleEngine

BENCH_POSITIONS = Path(__file__).parent.parent / "engine/src/bench/positions.fen"
STOCKFISH = "--engine=stockfish"
PLASKETT = chess.Board("7n/3P3k/n2K3p/2p5/1b4N1/2p1p1P1/8/3B4 w")


@dataclass
class Setting:
    program: str
    data: Path
    concurrency: int
    others: list[str]

    def solve(self, boards: list[chess.Board], *flags: str) -> list[dict[str, Any]]:
        command, lines = (
            [self.program, "solve", "-", "--json", *flags],
            map(chess.Board.epd, boards),
        )
        report = subprocess.check_output(
            command, input="\n".join(lines), text=True, stderr=subprocess.DEVNULL
        )
        return list(json.loads(report)["positions"])

    def suite(self, file: Path, *flags: str) -> dict[str, Any]:
        command = [self.program, "suite", str(file), "--json", *flags]
        return dict(json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL)))

    def match(self, games: int, clock: str, players: list[str], threads: int = 1) -> None:
        flags = f"--games {games} --tc {clock} --hash 16 --resign 400,3 --draw 10,6,30"
        flags += f" --concurrency {max(1, self.concurrency // threads)}"
        book = str(self.data / "openings/balanced.epd")
        command = [self.program, "match", *players, *flags.split(), "--openings", book]
        subprocess.run(command, check=True)


def interval(samples: list[float]) -> str:
    error = 1.96 * statistics.stdev(samples) / len(samples) ** 0.5
    return f"{statistics.mean(samples):.2f} ± {error:.2f}"


def pace_ratio(setting: Setting, first: list[str], second: list[str]) -> str:
    """Many short turns, since a shared machine changes its pace within seconds."""
    fens = BENCH_POSITIONS.read_text().splitlines()
    boards = [chess.Board(fen, chess960=True) for fen in fens]
    boards = [
        b for b in boards if len(b.piece_map()) >= 20 and not b.has_chess960_castling_rights()
    ]
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "position.epd"
        for board in 2 * boards:
            file.write_text(f"{board.epd()} draw;\n")
            runs = [setting.suite(file, "--time=0.5", *side)["totals"] for side in (first, second)]
            paces = [run["nodes"] / run["seconds"] for run in runs]
            ratios.append(paces[0] / paces[1])
    return f"{interval(ratios)} times the nodes a second, in {len(ratios)} pairs"


def random_board(generator: random.Random, pieces: str) -> chess.Board:
    """A legal position with these pieces, in which White has a move."""
    while True:
        board = chess.Board(None)
        for symbol, square in zip(
            pieces, generator.sample(chess.SQUARES, len(pieces)), strict=True
        ):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if board.is_valid() and any(board.legal_moves):
            return board


def random_endings(setting: Setting, pieces: str, result: int, count: int) -> list[chess.Board]:
    """Boards with these pieces beside the kings, White to move, and the tables' result as given."""
    generator, boards = random.Random(pieces), list[chess.Board]()
    with chess.syzygy.open_tablebase(str(setting.data / "syzygy")) as tables:
        while len(boards) < count:
            board = random_board(generator, "Kk" + pieces)
            if tables.probe_wdl(board) == result:
                boards.append(board)
    return boards


def basic_mates(setting: Setting) -> None:
    with SimpleEngine.popen_uci(setting.program) as us, SimpleEngine.popen_uci("stockfish") as them:
        for pieces in ["Q", "R", "BB", "BN"]:
            boards = random_endings(setting, pieces, result=2, count=20)
            for board in boards:
                game = object()
                while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                    played = (us if board.turn else them).play(board, Limit(time=0.2), game=game)
                    board.push(played.move or chess.Move.null())
            print(f"K{pieces}K: {sum(board.is_checkmate() for board in boards)} of 20 won")


def drawn_endings(setting: Setting) -> None:
    with SimpleEngine.popen_uci(setting.program) as us:
        for pieces in ["NN", "BB", "P", "BP", "Nn", "Bb", "Bn", "Np", "Bp", "Rr", "Qq", "Rb", "Rn"]:
            boards = random_endings(setting, pieces, result=0, count=10)
            scores = [
                us.analyse(b, Limit(time=0.2), game=object())["score"].white() for b in boards
            ]
            level = sum(Cp(-50) <= score <= Cp(50) for score in scores)
            print(f"Kings and {pieces}: {level} of 10 draws within half a pawn")


def plaskett(setting: Setting) -> None:
    mirrored, repaired = PLASKETT.transform(chess.flip_horizontal), PLASKETT.copy()
    repaired.set_piece_at(chess.E5, repaired.remove_piece_at(chess.H8))
    for board in [PLASKETT, mirrored, PLASKETT.mirror(), mirrored.mirror(), repaired]:
        with SimpleEngine.popen_uci(setting.program) as engine:
            engine.configure({"Search": "study", "Hash": 256})
            print(board.epd(), solve_plaskett(engine, board), sep="\n  ")
            engine.quit()


def solve_plaskett(engine: SimpleEngine, board: chess.Board) -> str:
    solved = None
    with engine.analysis(board, Limit(time=600)) as analysis:
        for info in analysis:
            if "pv" not in info or info.get("lowerbound") or info.get("upperbound"):
                continue
            line, score = info["pv"], info["score"].relative
            cost = f"depth {info['depth']}, {info['nodes'] / 1e6:.1f}M nodes, {info['time']:.0f} s"
            is_key = board.san(line[0])[0] == "N" and board.gives_check(line[0])
            solved = (solved or cost) if is_key and score > Cp(150) else None
            if score.is_mate():
                is_whole = board.variation_san(line).endswith("#")
                return f"solved from {solved}; {score} at {cost}; whole line: {is_whole}"
    return f"solved from {solved}; no mate"


def fortresses(setting: Setting) -> None:
    records = (setting.data / "suites/fortresses.epd").read_text(errors="replace").splitlines()
    boards = [chess.Board(record.split(";")[0]) for record in records if "; draw" in record]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "draws.epd"
        file.write_text("".join(f"{board.epd()} draw;\n" for board in boards if board.is_valid()))
        attempts = setting.suite(file, "--search=study", "--hash=256", "--time=10")["attempts"]
    level = sum(a["cp"] is not None and abs(a["cp"]) <= 50 for a in attempts)
    print(f"{level} of {len(attempts)} drawn fortresses within half a pawn")


def verdicts(setting: Setting) -> None:
    records = (setting.data / "suites/studies-2.epd").read_text().splitlines()
    studies = [chess.Board.from_epd(record) for record in records]
    solutions = setting.solve([board for board, _ in studies], "--nodes=1000000", "--hash=64")
    for aim in ["win", "draw"]:
        is_right = [
            solution["result"] == aim and board.parse_san(solution["key"]) in cast(Any, ops["bm"])
            for (board, ops), solution in zip(studies, solutions, strict=True)
            if ops["c0"] == aim
        ]
        print(f"Key and {aim}: {sum(is_right)} of {len(is_right)}")


def false_proofs(setting: Setting) -> None:
    """Half of the endings have five pieces, if there are tables for them."""
    generator, folder = random.Random(1), setting.data / "syzygy"
    names = sorted(path.stem for path in folder.glob("K?*vK?*.rtbw"))
    sizes = sorted({len(name) for name in names})
    boards = []
    for size in islice(cycle(sizes), 1000):
        sides = generator.choice([name for name in names if len(name) == size]).split("v")
        generator.shuffle(sides)
        boards.append(random_board(generator, sides[0] + sides[1].lower()))
    with chess.syzygy.open_tablebase(str(folder)) as tables:
        truths = [{2: "win", -2: "loss"}.get(tables.probe_wdl(board), "draw") for board in boards]
    judged = list(zip(setting.solve(boards, "--nodes=100000", "--hash=16"), truths, strict=True))
    for name, is_proved in [("proved", True), ("evaluated", False)]:
        is_wrong = [it["result"] != truth for it, truth in judged if it["proved"] == is_proved]
        print(f"{sum(is_wrong)} of {len(is_wrong)} {name} verdicts are wrong")


def false_mates(setting: Setting) -> None:
    for search, nodes in [("study", 30_000), ("alphabeta", 30_000), ("mcts", 5_000)]:
        flags = [f"--search={search}", f"--nodes={nodes}"]
        print(search, setting.suite(setting.data / "suites/mates.epd", *flags)["totals"]["mates"])


def against_stockfish(name: str, flags: str) -> Callable[[Setting], None]:
    def compare(setting: Setting) -> None:
        file, common = setting.data / "suites" / name, ["--hash=256", *flags.split()]
        sides = ["--search=study", STOCKFISH, *(f"--engine={it}" for it in setting.others)]
        reports = [setting.suite(file, *common, side) for side in sides]
        ours, *others = ({a["line"] for a in r["attempts"] if a["solved"]} for r in reports)
        for report, theirs in zip(reports[1:], others, strict=True):
            print(f"{len(ours)} to {len(theirs)} of {report['totals']['problems']};", end=" ")
            print(f"only we {len(ours - theirs)}, only {report['engine']} {len(theirs - ours)}")

    return compare


def against(opponent: str) -> list[str]:
    return ["--engine", "--engine", opponent]


def other_matches(setting: Setting) -> None:
    for program in setting.others:
        setting.match(200, "5+0.05", against(f"cmd={program}"))


COMPARISONS: dict[str, Callable[[Setting], None]] = {
    "speed": lambda s: print(pace_ratio(s, [], [STOCKFISH])),
    "thread-speed": lambda s: print(pace_ratio(s, ["--threads=2"], [])),
    "basic-mates": basic_mates,
    "drawn-endings": drawn_endings,
    "plaskett": plaskett,
    "studies-even": against_stockfish("studies.epd", "--time=0.5 --shard=2/2"),
    "studies-odd": against_stockfish("studies.epd", "--time=0.5 --shard=1/2"),
    "studies-2": against_stockfish("studies-2.epd", "--time=0.5"),
    "hard": against_stockfish("hard.epd", "--time=3"),
    "verdicts": verdicts,
    "mates": against_stockfish("mates.epd", "--time=1 --shard=2/32"),
    "zugzwangs": against_stockfish("nullMoveZugZwangTest.epd", "--time=10"),
    "eet": against_stockfish("eet.epd", "--time=1"),
    "fortresses": fortresses,
    "false-mates": false_mates,
    "false-proofs": false_proofs,
    "classical": lambda s: s.match(300, "5+0.05", against("option.Evaluator=classical")),
    "stockfish": lambda s: s.match(400, "5+0.05", against("cmd=stockfish")),
    "stockfish-slow": lambda s: s.match(100, "20+0.2", against("cmd=stockfish")),
    "others": other_matches,
    "threads": lambda s: s.match(400, "5+0.05", ["--engine", "option.Threads=2", "--engine"], 2),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="a release build of trebuchet")
    parser.add_argument("data", type=Path, help="the folder with openings/, suites/ and syzygy/")
    parser.add_argument("--only", nargs="+", choices=COMPARISONS, default=list(COMPARISONS))
    parser.add_argument("--concurrency", type=int, default=1, help="cores for the matches")
    parser.add_argument("--also", nargs="+", default=[], help="more UCI programs to compare with")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    setting = Setting(arguments.program, arguments.data, arguments.concurrency, arguments.also)
    for name in arguments.only:
        print(f"== {name}", flush=True)
        COMPARISONS[name](setting)


if __name__ == "__main__":
    main()
