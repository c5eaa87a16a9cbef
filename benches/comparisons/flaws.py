"""Flawed studies, made by moving or removing one piece of a sound one. Stockfish is the oracle."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

import chess
import chess.pgn
from chess.engine import Cp, Limit, Score, SimpleEngine

GLANCE, LOOK, LONG = 20_000, 150_000, 2_000_000
# A score of at most the first fails the stipulation, and one of at least the second meets it.
BOUNDS = {"1-0": (Cp(40), Cp(400)), "1/2-1/2": (Cp(-400), Cp(-15))}
TRIES = 50


@dataclass
class Oracle:
    """Stockfish's word on White's moves in one study. Its hash table lasts until `forget`."""

    engine: SimpleEngine
    result: str
    study: object = None

    def forget(self) -> None:
        self.study = object()

    def score(self, board: chess.Board, nodes: int, moves: list[chess.Move] | None = None) -> Score:
        info = self.engine.analyse(board, Limit(nodes=nodes), root_moves=moves, game=self.study)
        return info["score"].white()

    def meets(self, board: chess.Board, nodes: int, moves: list[chess.Move]) -> bool | None:
        """Whether one of the moves meets the stipulation, unless that is unclear."""
        fails, meets = BOUNDS[self.result]
        score = self.score(board, nodes, moves) if moves else fails
        return True if score >= meets else False if score <= fails else None

    def along(self, study: chess.pgn.Game, nodes: int) -> list[bool | None]:
        """The same for each of White's moves. It starts at the end, to know the composer's idea."""
        self.forget()
        moves = list(study.mainline())[::2]
        return [self.meets(it.parent.board(), nodes, [it.move]) for it in reversed(moves)][::-1]

    def is_cooked(self, study: chess.pgn.Game, nodes: int) -> bool | None:
        """A move whose line joins the solution, or that promotes otherwise, leaves it unclear."""
        board, key = study.board(), study.variations[0].move
        others = [move for move in board.legal_moves if move != key]
        if not (meets := self.meets(board, nodes, others)):
            return meets
        line = self.engine.analyse(board, Limit(nodes=LOOK), root_moves=others, game=self.study)
        solution = {node.board().epd() for node in [study, *study.mainline()]}
        for move in line["pv"]:
            board.push(move)
            if board.epd() in solution:
                return None
        return None if line["pv"][0].uci()[:4] == key.uci()[:4] else True

    def flaw(self, study: chess.pgn.Game, nodes: int) -> str | None:
        """`sound`, `cook`, or `bust` and the ply of the first move that fails. None if unclear."""
        moves = self.along(study, LOOK if nodes == LONG else GLANCE)
        first = next((index for index, meets in enumerate(moves) if not meets), None)
        if first is not None:
            node = list(study.mainline())[2 * first]
            fails = self.meets(node.parent.board(), nodes, [node.move]) is False
            return f"bust {2 * first}" if fails else None
        return {True: "cook", False: "sound", None: None}[self.is_cooked(study, nodes)]


def variants(study: chess.pgn.Game) -> Iterator[chess.pgn.Game]:
    """The study with one piece moved a square or two, or removed, where its main line stays legal."""
    start, rng = study.board(), random.Random(study.board().fen())
    changes = [
        (square, target)
        for square in start.piece_map()
        for target in [None, *chess.SQUARES]
        if target is None
        or (not start.piece_at(target) and chess.square_distance(square, target) < 3)
    ]
    for square, target in rng.sample(changes, len(changes)):
        board = start.copy()
        piece = board.remove_piece_at(square)
        if target is not None:
            board.set_piece_at(target, piece)
        if board.is_valid():
            variant = chess.pgn.Game.from_board(board)
            variant.headers.update({tag: study.headers[tag] for tag in ["Event", "Result"]})
            copy_legal_moves(study, variant)
            if list(variant.mainline_moves()) == list(study.mainline_moves()):
                yield variant


def copy_legal_moves(source: chess.pgn.GameNode, target: chess.pgn.GameNode) -> None:
    for child in source.variations:
        if target.board().is_legal(child.move):
            copy_legal_moves(child, target.add_variation(child.move, nags=child.nags))


def with_flaws(engine: SimpleEngine, study: chess.pgn.Game) -> Iterator[chess.pgn.Game]:
    """A study that is sound, and then its cooked and busted variants. The tag `Flaw` says which."""
    oracle = Oracle(engine, "1-0")
    if oracle.score(study.end().board(), LOOK) < Cp(100):
        oracle.result = "1/2-1/2"
    if study.turn() == chess.BLACK or oracle.flaw(study, LONG) != "sound":
        return
    study.headers.update(Result=oracle.result, Flaw="sound")
    yield study
    wanted = ["cook", "cook", "bust"]
    for variant in takewhile(lambda _: wanted, islice(variants(study), TRIES)):
        # Once it has its bust, only a cook is worth the search of the whole line.
        oracle.forget()
        seen = (
            oracle.flaw(variant, LOOK)
            if "bust" in wanted or oracle.is_cooked(variant, LOOK)
            else None
        )
        if seen and seen.split()[0] in wanted and oracle.flaw(variant, LONG) == seen:
            wanted.remove(seen.split()[0])
            variant.headers["Flaw"] = seen
            yield variant
