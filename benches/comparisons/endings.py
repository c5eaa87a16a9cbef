"""Random endings, judged by the tables."""

import random
import sys

import chess
import chess.syzygy
from chess.engine import Cp, Limit, SimpleEngine

from .setting import Comparison, Setting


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


def random_endings(
    setting: Setting, pieces: str, result: int, count: int, is_quiet: bool = False
) -> list[chess.Board]:
    """Boards with these pieces beside the kings, White to move, and the tables' result as given."""
    generator, boards = random.Random(pieces), list[chess.Board]()
    with chess.syzygy.open_tablebase(str(setting.data / "syzygy")) as tables:
        while len(boards) < count:
            board = random_board(generator, "Kk" + pieces)
            if is_quiet and any(board.generate_legal_captures()):
                continue
            if (wdl := tables.get_wdl(board)) is None:
                sys.exit(f"a table that {board.epd()} needs is missing")
            if wdl == result:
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


def six_men(setting: Setting) -> None:
    """Plays two rooks against two, with no capture at first, and checks every move by the tables."""
    if not (setting.data / "syzygy/KRRvKRR.rtbz").exists():
        print("Needs the tables KRRvKRR and KRRvKR")
        return
    folder, spoiled, moves, longest = str(setting.data / "syzygy"), 0, 0, 0
    boards = [b for wdl in (2, 0) for b in random_endings(setting, "RRrr", wdl, 150, is_quiet=True)]
    with (
        chess.syzygy.open_tablebase(folder) as tables,
        SimpleEngine.popen_uci(setting.program) as us,
    ):
        us.configure({"SyzygyPath": folder})
        for board in boards:
            expected = "1-0" if tables.probe_wdl(board) else "1/2-1/2"
            is_kept = True
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                before = tables.probe_wdl(board)
                board.push(us.play(board, Limit(nodes=1000)).move or chess.Move.null())
                is_kept &= tables.probe_wdl(board) == -before
            spoiled += not (is_kept and board.result(claim_draw=True) == expected)
            moves, longest = moves + board.ply(), max(longest, board.ply())
    print(f"{spoiled} of {len(boards)} spoiled, in {moves} plies; the longest game has {longest}")


COMPARISONS: dict[str, Comparison] = {
    "basic-mates": basic_mates,
    "drawn-endings": drawn_endings,
    "six-men": six_men,
}
