"""Nodes a second, delays and memory."""

import math
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import chess
from chess.engine import SimpleEngine

from .setting import Comparison, Setting

BENCH_POSITIONS = Path(__file__).parents[2] / "engine/src/bench/positions.fen"
POSITIONS = 12
# Student's t for a 95% interval from that many.
T_95 = 2.20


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
    ratio = math.exp(statistics.mean(gaps))
    error = ratio * T_95 * statistics.stdev(gaps) / math.sqrt(len(gaps))
    print(f"{ratio:.2f} ± {error:.2f} times the nodes a second, on {len(gaps)} positions")


def against_previous(setting: Setting) -> None:
    if setting.previous:
        pace_ratio(setting, [f"--engine={setting.program}"], [f"--engine={setting.previous}"])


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
    "delays": delays,
    "memory": memory,
}
