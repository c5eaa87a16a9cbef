"""`solve` and `verify` against composers' solutions, with Stockfish as the judge of a move."""

import io
import random
import tempfile
from pathlib import Path

import chess
import chess.pgn
from chess.engine import Cp, Limit, SimpleEngine

from .setting import Comparison, Report, Setting

JUDGE = Limit(nodes=250_000)
# A score of at most the first fails the stipulation, and one of at least the second meets it.
BOUNDS = {"win": (Cp(50), Cp(300)), "draw": (Cp(-300), Cp(-30))}


def games(text: str) -> list[chess.pgn.Game]:
    file = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(file), None))


def studies(setting: Setting) -> list[chess.pgn.Game]:
    return games((setting.data / "pgn/studies.pgn").read_text())


def main_line(game: chess.pgn.Game) -> set[str]:
    return {node.board().epd() for node in game.mainline()}


def tree(node: chess.pgn.GameNode) -> set[str]:
    return {node.board().epd()}.union(*map(tree, node.variations))


def main_lines(setting: Setting) -> None:
    composed = studies(setting)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "solved.pgn"
        setting.solve(
            [it.board() for it in composed], "--nodes=1000000", "--hash=64", f"--pgn={file}"
        )
        solved = games(file.read_text())
    for name, shown in [("main line", main_line), ("tree", tree)]:
        lines = zip(map(main_line, composed), map(shown, solved), strict=True)
        count = sum(len(line & ours) >= 0.8 * len(line) for line, ours in lines)
        print(f"The {name} has four fifths of the composer's line in {count} of {len(composed)}")


def verify(setting: Setting, game: chess.pgn.Game, *flags: str) -> Report:
    report = setting.report("verify", "-", "--threads=1", *flags, text=str(game))
    return dict(report["positions"][0])


def spoil(judge: SimpleEngine, study: chess.pgn.Game, checked: Report) -> chess.pgn.Game | None:
    """The study up to a random move of the solver's, then the best move that fails, and two plies."""
    fails, _ = BOUNDS[checked["stipulation"]]
    solver = checked["solver"] == "white"
    nodes = [node for node in study.mainline() if node.turn() != solver]
    random.Random(study.board().fen()).shuffle(nodes)
    for node in nodes:
        board = node.parent.board()
        for info in judge.analyse(board, JUDGE, multipv=5, game=object()):
            line = info["pv"][:3]
            if line[0] != node.move and info["score"].relative <= fails and len(line) == 3:
                for move in line:
                    board.push(move)
                return chess.pgn.Game.from_board(board)
    return None


def soundness(setting: Setting) -> None:
    claims, named = {"confirmed": 0, "left open": 0, "denied": 0}, []
    with SimpleEngine.popen_uci("stockfish") as judge:
        judge.configure({"SyzygyPath": str(setting.data / "syzygy")})
        for study in studies(setting):
            checked = verify(setting, study)
            fails, meets = BOUNDS[checked["stipulation"]]
            for claim in (it for it in checked["findings"] if it["kind"] in ("cook", "dual")):
                board, move = chess.Board(claim["fen"]), chess.Move.from_uci(claim["move"])
                info = judge.analyse(board, JUDGE, root_moves=[move], game=object())
                score = info["score"].relative
                claims[
                    "confirmed" if score >= meets else "denied" if score <= fails else "left open"
                ] += 1
            if spoilt := spoil(judge, study, checked):
                found = verify(setting, spoilt, f"--stipulation={checked['stipulation']}")
                bad_move = list(spoilt.mainline_moves())[-3].uci()
                findings = [(it["kind"], it["move"]) for it in found["findings"]]
                named.append(("refuted", bad_move) in findings)
    print(f"Cooks and duals claimed in the studies as published, by the judge: {claims}")
    print(f"A move that spoils the solution is named as refuted in {sum(named)} of {len(named)}")


COMPARISONS: dict[str, Comparison] = {"main-lines": main_lines, "soundness": soundness}
