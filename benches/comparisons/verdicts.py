"""Whether the study search and `solve` come to the right result."""

from collections import Counter
from itertools import product

import chess
from chess.engine import Cp, Limit, SimpleEngine

from .setting import Comparison, Report, Setting, diagram, solved_studies

PLASKETT = chess.Board("7n/3P3k/n2K3p/2p5/1b4N1/2p1p1P1/8/3B4 w")
HARD_DRAWS = {
    "Hašek": "r7/7k/5R2/p3p3/Pp1pPp2/1PpP1Pp1/K1P3P1/8 w",
    "Behting": "8/8/7p/3KNN1k/2p4p/8/3P2p1/8 w",
}
# Wins that look like fortresses, from fortresses.epd and pet.epd.
FALSE_FORTRESSES = [
    "8/2b2k1K/1pPp1p2/1P1P1P2/5B2/8/8/8 w",
    "8/2B5/1p1p4/1PkP1p2/P4P2/5P2/1p6/bK6 w",
]


def plaskett(setting: Setting) -> None:
    mirrored, repaired = PLASKETT.transform(chess.flip_horizontal), PLASKETT.copy()
    repaired.set_piece_at(chess.E5, repaired.remove_piece_at(chess.H8))
    original = chess.Board("8/3P3k/n2K3p/2p3n1/1b4N1/2p1p1P1/8/3B4 w")
    for board in [PLASKETT, mirrored, PLASKETT.mirror(), mirrored.mirror(), repaired, original]:
        with SimpleEngine.popen_uci(setting.program) as engine:
            engine.configure({"Search": "study", "Hash": 256})
            print(board.epd(), solve_plaskett(engine, board), sep="\n  ")
            engine.quit()


def solve_plaskett(engine: SimpleEngine, board: chess.Board) -> str:
    solved, mates = None, dict[int, str]()
    with engine.analysis(board, Limit(nodes=20_000_000)) as analysis:
        for info in analysis:
            if "pv" not in info or info.get("lowerbound") or info.get("upperbound"):
                continue
            line, score = info["pv"], info["score"].relative
            cost = f"depth {info['depth']}, {info['nodes'] / 1e6:.1f}M nodes, {info['time']:.0f} s"
            is_key = board.san(line[0])[0] == "N" and board.gives_check(line[0])
            solved = (solved or cost) if is_key and score > Cp(150) else None
            if moves := score.mate():
                assert board.variation_san(line).endswith("#") and len(line) == 2 * moves - 1
                mates.setdefault(moves, cost)
    ends = [f"#{moves} at {mates[moves]}" for moves in [max(mates), min(mates)]] if mates else []
    return f"solved from {solved}; first and shortest mate: {ends}"


def kinds(solutions: list[Report]) -> dict[str, int]:
    return dict(Counter(it["result"] + ", proved" * it["proved"] for it in solutions))


def verdicts(setting: Setting) -> None:
    records = setting.records("studies-2.epd")
    studies: list[tuple[chess.Board, Report]] = list(map(chess.Board.from_epd, records))
    pairs = list(zip(studies, solved_studies(setting), strict=True))
    for aim, (half, lines) in product(
        ["win", "draw"], {"odd": pairs[::2], "even": pairs[1::2]}.items()
    ):
        is_right = [
            solution["result"] == aim and board.parse_san(solution["key"]) in operations["bm"]
            for (board, operations), solution in lines
            if operations["c0"] == aim
        ]
        print(f"Key and {aim}, in the {half} lines: {sum(is_right)} of {len(is_right)}")


def hard_draws(setting: Setting) -> None:
    for name, fen in HARD_DRAWS.items():
        for seed in range(3):
            [it] = setting.solve([chess.Board(fen)], "--nodes=60000000", f"--seed={seed}")
            millions = it["held_from"]["nodes"] / 1e6
            print(f"{name}, seed {seed}: {it['key']}, {kinds([it])}, from {millions:.1f}M nodes")


def fortresses(setting: Setting) -> None:
    boards = [diagram(record) for record in setting.records("fortresses.epd") if "; draw" in record]
    boards = [board for board in boards if board.is_valid()]
    for board, solution in zip(boards, setting.solve(boards, "--nodes=20000000"), strict=True):
        print(board.epd(), kinds([solution]))


def false_draws(setting: Setting) -> None:
    """All of classic280.epd is won. Of pet.epd, Stockfish chooses the wins.

    Those that a short search misses get a longer one.
    """
    won = list(map(diagram, setting.records("classic280.epd") + FALSE_FORTRESSES))
    with SimpleEngine.popen_uci("stockfish") as judge:
        for board in map(diagram, setting.records("pet.epd")):
            score = judge.analyse(board, Limit(nodes=1_000_000))["score"].relative
            if score >= Cp(300) and board.epd() not in map(chess.Board.epd, won):
                won.append(board)
    for nodes in [1_000_000, 20_000_000]:
        solutions = setting.solve(won, f"--nodes={nodes}", "--hash=64")
        print(f"{len(won)} wins at {nodes:,} nodes: {kinds(solutions)}")
        missed = [it for it in solutions if it["result"] == "draw"]
        for solution in missed:
            print(" ", solution["fen"], solution["verdict"], solution["basis"])
        won = [chess.Board(solution["fen"]) for solution in missed]
        if not won:
            break


COMPARISONS: dict[str, Comparison] = {
    "plaskett": plaskett,
    "verdicts": verdicts,
    "hard-draws": hard_draws,
    "fortresses": fortresses,
    "false-draws": false_draws,
}
