"""Nodes and training positions a second, delays and memory."""

import dataclasses
import math
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import chess
from chess.engine import Limit, SimpleEngine

from .setting import Comparison, Setting

BENCH_POSITIONS = Path(__file__).parents[2] / "engine/src/bench/positions.fen"
POSITIONS = REPEATS = 12
TRAINING_ROUNDS = 4
# Student's t for a 95% interval from so many measurements.
T_95 = {POSITIONS: 2.20, TRAINING_ROUNDS: 3.18}


def ratio_of(gaps: list[float]) -> str:
    """The geometric mean of some ratios, given as their logarithms."""
    ratio = math.exp(statistics.mean(gaps))
    error = ratio * T_95[len(gaps)] * statistics.stdev(gaps) / math.sqrt(len(gaps))
    return f"{ratio:.2f} ± {error:.2f}"


def pace_ratio(setting: Setting, first: list[str], second: list[str]) -> None:
    """Many short turns in both orders, since a shared machine changes its pace within seconds."""
    fens = BENCH_POSITIONS.read_text().splitlines()
    boards = [chess.Board(fen, chess960=True) for fen in fens]
    boards = [
        b for b in boards if len(b.piece_map()) >= 20 and not b.has_chess960_castling_rights()
    ]
    gaps = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "position.epd"
        for board in boards[:POSITIONS]:
            file.write_text(f"{board.epd()} draw;\n")
            sides = [first, second, second, first]
            runs = [setting.suite(file, "--time=0.5", *side)["totals"] for side in sides]
            a, b, c, d = (math.log(run["nodes"] / run["seconds"]) for run in runs)
            gaps.append((a + d - b - c) / 2)
    print(f"{ratio_of(gaps)} times the nodes a second, on {len(gaps)} positions")


def against_previous(setting: Setting) -> None:
    if setting.previous:
        pace_ratio(setting, [f"--engine={setting.program}"], [f"--engine={setting.previous}"])


def training(setting: Setting) -> None:
    """An epoch from random weights, in the shape of 0.2's network, by each program in turn."""
    if not (setting.previous and setting.self_play):
        return
    programs = [setting, dataclasses.replace(setting, program=setting.previous)]
    shape = ["--width=256", "--relation-width=64", "--king-buckets=8"]
    gaps = []
    with tempfile.TemporaryDirectory() as folder:
        flags = [*setting.self_play, *shape, "--epochs=1", "--threads=1", f"--output={folder}/net"]
        for number in range(TRAINING_ROUNDS):
            rates = [0, 0]
            for side in [number % 2, 1 - number % 2]:
                layers = [] if side else ["--hidden=0"]
                report = programs[side].report("train", *flags, *layers)
                rates[side] = report["positions_per_second"]
                # An older program does not know the newer one's loss curve for its own.
                Path(folder, "net.svg").unlink()
            print(f"{rates[0]} and {rates[1]} a second, on {report['positions']} positions")
            gaps.append(math.log(rates[0] / rates[1]))
    print(f"{ratio_of(gaps)} times the positions a second")


def delays(setting: Setting) -> None:
    starts, stops = [], []
    for _ in range(30):
        began = time.perf_counter()
        subprocess.run(setting.program, input=b"uci\nquit\n", capture_output=True, check=True)
        starts.append(time.perf_counter() - began)
    with SimpleEngine.popen_uci(setting.program) as engine:
        for _ in range(30):
            with engine.analysis(chess.Board()) as analysis:
                time.sleep(0.2)
                began = time.perf_counter()
                analysis.stop()
                analysis.wait()
                stops.append(time.perf_counter() - began)
    for name, seconds in [("Start, uciok and quit", starts), ("stop to bestmove", stops)]:
        median, longest = 1000 * statistics.median(seconds), 1000 * max(seconds)
        print(f"{name}: median {median:.1f} ms, at most {longest:.1f}")


def clearing(setting: Setting) -> None:
    """`ucinewgame` with 4 GB and two threads, after a search that is too long to be undone."""
    options = {"Threads": 2, "Hash": 4096}
    with SimpleEngine.popen_uci(setting.program) as us, SimpleEngine.popen_uci("stockfish") as them:

        def seconds(engine: SimpleEngine) -> float:
            engine.configure(options)
            engine.analyse(chess.Board(), Limit(nodes=1_000_000))
            began = time.perf_counter()
            engine.analyse(chess.Board(), Limit(depth=1), game=object())
            return time.perf_counter() - began

        gaps = [math.log(seconds(us) / seconds(them)) for _ in range(REPEATS)]
    print(f"{ratio_of(gaps)} times Stockfish's time")


def short_searches(setting: Setting) -> None:
    """Whole runs of `analyse` on 200 positions at 1,000 nodes."""
    lines = (setting.data / "openings/unbalanced.epd").read_text().splitlines()[:200]

    def seconds(megabytes: int) -> float:
        began = time.perf_counter()
        setting.report("analyse", "-", "--nodes=1000", f"--hash={megabytes}", text="\n".join(lines))
        return time.perf_counter() - began

    gaps = [math.log(seconds(256) / seconds(1)) for _ in range(REPEATS)]
    print(f"With 256 MB, {ratio_of(gaps)} times the time with 1 MB")


def memory(setting: Setting) -> None:
    """Reads Linux's account of the process."""
    for search in ["alphabeta", "study", "mcts"]:
        with SimpleEngine.popen_uci(setting.program) as engine:
            engine.configure({"Hash": 64, "Search": search})
            with engine.analysis(chess.Board()):
                time.sleep(20)
                status = Path(f"/proc/{engine.transport.get_pid()}/status").read_text()
            engine.quit()
        peak = int(status.split("VmHWM:")[1].split()[0])
        print(f"{search}: {peak / 1024 - 64:.0f} MB beyond Hash")


COMPARISONS: dict[str, Comparison] = {
    "speed": lambda s: pace_ratio(s, [], ["--engine=stockfish"]),
    "previous-speed": against_previous,
    "thread-speed": lambda s: pace_ratio(s, ["--threads=2"], []),
    "training-speed": training,
    "delays": delays,
    "clearing": clearing,
    "short-searches": short_searches,
    "memory": memory,
}
