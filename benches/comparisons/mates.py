"""Finding composed mates, and proving them shortest."""

import random
import re
import shutil
import subprocess
import time
from dataclasses import replace
from itertools import islice
from math import exp, log, sqrt
from statistics import mean, stdev

import chess
import chess.engine

from .setting import Comparison, Setting, diagram

Problem = tuple[chess.Board, int]
Proof = tuple[set[str], float]
SECONDS = 10


def problems(setting: Setting) -> list[Problem]:
    """The even lines, since the odd ones guided the tuning."""
    found = [(it, re.search(r"bm #(-?\d+)", it)) for it in setting.records("mates.epd")[1::2]]
    return [(diagram(record), int(moves[1])) for record, moves in found if moves]


def finding(setting: Setting) -> None:
    chosen = problems(setting)[::2]
    for name, search, is_told in [("Search=study", "study", False), ("go mate", "alphabeta", True)]:
        found = best = shorter = nodes = 0
        with chess.engine.SimpleEngine.popen_uci(setting.program) as engine:
            engine.configure({"Search": search, "Hash": 64})
            for number, (board, known) in enumerate(chosen):
                limit = chess.engine.Limit(nodes=1_000_000, mate=abs(known) if is_told else None)
                moves, used = mate(engine, board, known, limit, number)
                nodes += used
                found += moves > 0
                best += 0 < moves <= abs(known)
                shorter += 0 < moves < abs(known)
        print(f"{name}: of {len(chosen)}, {found} found, {best} at the best known length,", end=" ")
        print(f"{shorter} shorter, in {nodes:,} nodes", flush=True)


def mate(
    engine: chess.engine.SimpleEngine,
    board: chess.Board,
    known: int,
    limit: chess.engine.Limit,
    game: int,
) -> tuple[int, int]:
    """The moves of the mate, or 0, and the nodes. It stops at the best known length."""
    moves = nodes = 0
    with engine.analysis(board, limit, game=game) as analysis:
        for info in analysis:
            nodes = info.get("nodes", nodes)
            if "pv" in info and (claim := info["score"].relative.mate()):
                end = board.copy()
                for move in info["pv"]:
                    end.push(move)
                is_bound = info.get("lowerbound") or info.get("upperbound")
                if not is_bound:
                    plies = 2 * abs(claim) - (claim > 0)
                    assert end.is_checkmate() and len(info["pv"]) == plies and claim * known > 0
                    moves = abs(claim)
                    if moves <= abs(known):
                        analysis.stop()
    return moves, nodes


def proof(setting: Setting, problem: Problem, threads: int = 1) -> Proof | None:
    """Every key, and the seconds of the search that proves it."""
    flags = [f"--mate={problem[1]}", f"--time={SECONDS}", f"--threads={threads}", "--hash=256"]
    (solution,) = setting.solve([problem[0]], *flags)
    keys = {it["uci"][0] for it in [solution["main_line"], *solution["second_solutions"]]}
    return (keys, solution["effort"]["seconds"]) if solution["all_keys_listed"] else None


def popeye(program: str, problem: Problem) -> Proof | None:
    """It takes White as the attacker, and writes S for a knight."""
    board, moves = problem
    white = board if board.turn == chess.WHITE else board.mirror()
    lost = {"a1", "h1", "a8", "h8"} - set(
        map(chess.square_name, chess.SquareSet(white.castling_rights))
    )
    pieces = white.board_fen().replace("N", "S").replace("n", "s")
    text = f"begin\nforsyth {pieces}\nstipulation #{moves}\noption noboard nocastling {''.join(lost)}\nend\n"
    start = time.perf_counter()
    try:
        command = [program, "-maxmem", "256M"]
        done = subprocess.run(
            command, input=text, text=True, capture_output=True, timeout=SECONDS, check=True
        )
    except subprocess.TimeoutExpired:
        return None
    keys = set()
    for origin, target, role in re.findall(
        r"^ +1\.\D?(\w\d)[-*](\w\d)(?:=(\w))?.*!", done.stdout, re.MULTILINE
    ):
        uci = origin + target + role.replace("S", "N").lower()
        keys.add(uci if white is board else uci.translate(str.maketrans("12345678", "87654321")))
    return keys, time.perf_counter() - start


def proving(setting: Setting) -> None:
    """Ten problems of each length, at random among those that the earlier release finishes."""
    if setting.previous is None:
        print("Needs --previous")
        return
    previous, other = replace(setting, program=setting.previous), shutil.which("popeye")
    ratios: dict[str, list[float]] = {"previous": [], "two threads": [], "Popeye": []}
    candidates = [it for it in problems(setting) if not it[0].has_legal_en_passant()]
    random.Random(1).shuffle(candidates)
    for moves in range(5, 9):
        tried = ((it, proof(previous, it)) for it in candidates if it[1] == moves)
        for problem, before in islice(((it, result) for it, result in tried if result), 10):
            ours = proof(setting, problem)
            assert ours, problem
            others = [before, proof(setting, problem, 2), other and popeye(other, problem)]
            print(f"  {problem[0].epd()} #{moves}: {ours}, {others}", flush=True)
            for name, theirs in zip(ratios, others, strict=True):
                if theirs:
                    assert theirs[0] == ours[0], (name, problem)
                    ratios[name].append(log(theirs[1] / ours[1]))
    for name, logs in ratios.items():
        if len(logs) > 1:
            error = 2 * stdev(logs) / sqrt(len(logs))
            low, middle, high = (exp(mean(logs) + it) for it in [-error, 0, error])
            print(
                f"{name}: {middle:.2f} times the time ({low:.2f} to {high:.2f}), same keys in {len(logs)}"
            )


COMPARISONS: dict[str, Comparison] = {"finding-mates": finding, "proving-mates": proving}
