"""Drives Trebuchet through python-chess, which is also the oracle for tablebases and books."""

import argparse
import logging
import os
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

import chess
import chess.polyglot
import chess.syzygy
from chess.engine import INFO_ALL, Cp, Limit, Mate, Score, SimpleEngine

Start = Callable[[], SimpleEngine]
TABLEBASE_WIN = 20_000


def data(path: str) -> Path:
    return Path(os.environ["TREBUCHET_DATA"]) / path


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def analysis(start: Start) -> str:
    engine, board = start(), chess.Board()
    lines = engine.analyse(board, Limit(depth=5), multipv=3)
    assert len({line["pv"][0] for line in lines}) == 3
    only = chess.Move.from_uci("a2a3")
    assert engine.play(board, Limit(nodes=3000), root_moves=[only]).move == only
    with engine.analysis(board) as endless:
        assert any(info.get("depth", 0) >= 4 for info in endless)
    zugzwang = chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
    assert engine.analyse(zugzwang, Limit(mate=2))["score"].relative == Mate(2)
    stalemate = chess.Board("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1")
    assert engine.analyse(stalemate, Limit(depth=3))["score"].relative == Cp(0)
    return "MultiPV, searchmoves, endless analysis, mate and stalemate"


def pondering(start: Start) -> str:
    """A standard game and one of Chess960, on clocks, with both sides pondering."""
    engines, moves, hits, least = [start(), start()], 0, 0, 1.0
    for game, board in enumerate([chess.Board(), chess.Board.from_chess960_pos(100)]):
        clocks, increment = [1.0, 1.0], 0.01
        expected: list[chess.Move | None] = [None, None]
        while not board.is_game_over(claim_draw=True) and board.ply() < 100:
            limit = Limit(
                white_clock=clocks[chess.WHITE],
                black_clock=clocks[chess.BLACK],
                white_inc=increment,
                black_inc=increment,
            )
            began = time.monotonic()
            result = engines[board.turn].play(board, limit, game=game, ponder=True, info=INFO_ALL)
            clocks[board.turn] -= time.monotonic() - began
            least = min(least, clocks[board.turn])
            clocks[board.turn] += increment
            assert result.move is not None and result.move == result.info["pv"][0]
            hits += result.move == expected[not board.turn]
            expected[board.turn] = result.ponder
            board.push(result.move)
            moves += 1
    assert hits > 0
    return f"{moves} moves, {hits} ponder hits, least time left {least:.3f} s"


def lichess(start: Start) -> str:
    engine = start()
    engine.configure(
        {
            "Move Overhead": 100,
            "Threads": 4,
            "Hash": 512,
            "SyzygyPath": "./syzygy/",
            "UCI_ShowWDL": True,
        }
    )
    result = engine.play(chess.Board(), Limit(white_clock=0.001, white_inc=2), info=INFO_ALL)
    assert result.move is not None and result.info["wdl"].relative.total() == 1000
    return "the options are accepted"


def with_tables(start: Start) -> tuple[SimpleEngine, chess.syzygy.Tablebase]:
    engine = start()
    engine.configure({"SyzygyPath": str(data("syzygy"))})
    return engine, chess.syzygy.open_tablebase(str(data("syzygy")))


def random_ending(rng: random.Random, pieces: str) -> chess.Board:
    while True:
        board = chess.Board.empty()
        board.turn = rng.choice(chess.COLORS)
        for square, symbol in zip(rng.sample(chess.SQUARES, len(pieces)), pieces, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if any(board.legal_moves) and board.is_valid():
            return board


def result_of(score: Score) -> int:
    value = score.score(mate_score=2 * TABLEBASE_WIN)
    assert value == 0 or abs(value) >= TABLEBASE_WIN, score
    return sign(value)


def endings(start: Start) -> str:
    (engine, tables), rng = with_tables(start), random.Random(1)
    count = 1000
    for _ in range(count):
        board = random_ending(
            rng, "Kk" + "".join(rng.choices("QRBNPqrbnp", k=rng.choice([1, 2, 2])))
        )
        info = engine.analyse(board, Limit(depth=1))
        result = sign(tables.probe_wdl(board))
        assert result_of(info["score"].relative) == result, board.fen()
        for move in info["pv"]:
            board.push(move)
            result = -result
            assert sign(tables.probe_wdl(board)) == result, board.root().fen()
    return f"no result is spoilt in {count} positions"


def values(start: Start) -> str:
    (engine, _), count = with_tables(start), 0
    for line in data("suites/endgame.epd").read_text().splitlines():
        board, operations = chess.Board.from_epd(line)
        if chess.popcount(board.occupied) <= 4 and not board.castling_rights:
            score = engine.analyse(board, Limit(depth=1))["score"].relative
            assert 2 * result_of(score) == operations["wdl"], line
            count += 1
    assert count > 0
    return f"all {count} values agree"


def stubborn_move(board: chess.Board, tables: chess.syzygy.Tablebase) -> chess.Move:
    def resistance(move: chess.Move) -> tuple[int, int]:
        after = board.copy(stack=False)
        after.push(move)
        return -tables.probe_wdl(after), tables.probe_dtz(after) + after.halfmove_clock

    return max(board.legal_moves, key=resistance)


def conversion(start: Start) -> str:
    """Long wins at depth 1 against perfect defence, some with no ply to spare."""
    (engine, tables), rng, won = with_tables(start), random.Random(1), 0
    for pieces, clock in [("KQkr", 0), ("KQkr", 0), ("KQkr", 99), ("KBNk", 0), ("KBNk", 99)]:
        board = random_ending(rng, pieces)
        while board.turn != chess.WHITE or tables.probe_dtz(board) < 45:
            board = random_ending(rng, pieces)
        board.halfmove_clock = max(0, clock - tables.probe_dtz(board))
        while not (board.is_checkmate() or board.is_fifty_moves() or board.is_repetition()):
            if board.turn == chess.WHITE:
                board.push(engine.analyse(board, Limit(depth=1))["pv"][0])
            else:
                board.push(stubborn_move(board, tables))
        assert board.is_checkmate() and board.turn == chess.BLACK, board.root().fen()
        won += 1
    return f"all {won} endings are won"


def books(start: Start) -> str:
    engine, rng, count = start(), random.Random(1), 0
    for path in sorted(data("books").glob("*.bin")):
        engine.configure({"OwnBook": True, "BookFile": str(path), "Seed": 1})
        with chess.polyglot.open_reader(path) as book:
            for _ in range(40):
                board = chess.Board()
                while board.ply() < 40 and (moves := [e.move for e in book.find_all(board)]):
                    # Of the moves that a search this short might give, few are in the book.
                    assert engine.play(board, Limit(depth=1)).move in moves, board.fen()
                    board.push(rng.choice(moves))
                    count += 1
    assert count > 0
    return f"all {count} book moves agree"


class Complaints(logging.Handler):
    """python-chess only logs what it dislikes in an engine's output."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def main() -> None:
    functions = [analysis, pondering, lichess, endings, values, conversion, books]
    checks = {function.__name__: function for function in functions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("check", choices=checks)
    parser.add_argument("--search", default="alphabeta")
    arguments = parser.parse_args()

    complaints = Complaints()
    logging.getLogger("chess.engine").addHandler(complaints)
    engines: list[SimpleEngine] = []

    def start() -> SimpleEngine:
        engines.append(SimpleEngine.popen_uci(arguments.engine, timeout=60))
        engines[-1].configure({"Search": arguments.search})
        return engines[-1]

    try:
        print(f"{arguments.check}: {checks[arguments.check](start)}")
        for engine in engines:
            engine.quit()
    finally:
        for engine in engines:
            engine.close()
    if complaints.messages:
        sys.exit("\n".join(complaints.messages))


if __name__ == "__main__":
    main()
