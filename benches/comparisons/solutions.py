"""`solve` and `verify` against composers' solutions, with Stockfish as the judge of a move."""

import io
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import chess
import chess.pgn
from chess.engine import SimpleEngine

from .flaws import Oracle, with_flaws
from .setting import Comparison, Report, Setting, solved_studies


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


def verify(setting: Setting, composed: list[chess.pgn.Game], *flags: str) -> list[Report]:
    text = "\n\n".join(map(str, composed))
    return list(setting.report("verify", "-", *flags, text=text)["positions"])


def stockfish(setting: Setting) -> SimpleEngine:
    engine = SimpleEngine.popen_uci("stockfish")
    engine.configure({"SyzygyPath": str(setting.data / "syzygy"), "Hash": 64})
    return engine


def flawed_studies(setting: Setting) -> list[chess.pgn.Game]:
    """`Round` numbers the study that each comes from. They are kept in the folder of the games."""
    kept = setting.games and setting.games / "flawed-studies.pgn"
    if kept and kept.exists():
        return games(kept.read_text())
    made = []
    with stockfish(setting) as engine:
        for number, study in enumerate(studies(setting)):
            study.headers["Round"] = str(number)
            for variant in with_flaws(engine, study):
                variant.headers["Round"] = str(number)
                made.append(variant)
    if kept:
        kept.write_text("\n\n".join(map(str, made)))
    return made


def is_named(study: chess.pgn.Game, report: Report) -> bool:
    found = {(it["kind"], it["fen"], it["move"]) for it in report["findings"]}
    if study.headers["Flaw"] == "cook":
        return any(kind == "cook" for kind, _, _ in found)
    node = list(study.mainline())[int(study.headers["Flaw"].split()[1])]
    return ("refuted", node.parent.board().fen(), node.move.uci()) in found


def check_claims(engine: SimpleEngine, study: chess.pgn.Game, report: Report) -> Counter[str]:
    oracle, claims = Oracle(engine, study.headers["Result"]), Counter[str]()
    for claim in (it for it in report["findings"] if it["kind"] != "minor_dual"):
        board, move = chess.Board(claim["fen"]), chess.Move.from_uci(claim["move"])
        oracle.forget()
        meets = oracle.meets(board, 1_000_000, [move])
        is_right = meets != (claim["kind"] == "refuted")
        claims["left open" if meets is None else "confirmed" if is_right else "denied"] += 1
        if meets is not None and not is_right:
            print("  Denied:", claim["kind"], claim["fen"], claim["line"]["san"])
    return claims


def soundness(setting: Setting) -> None:
    composed, start = flawed_studies(setting), time.monotonic()
    reports = verify(setting, composed, "--threads=1")
    print(f"A study takes {(time.monotonic() - start) / len(composed):.1f} s")
    counts, claims = Counter[tuple[str, str, str]](), Counter[str]()
    with stockfish(setting) as engine:
        for study, report in zip(composed, reports, strict=True):
            half, flaw = ["even", "odd"][int(study.headers["Round"]) % 2], study.headers["Flaw"]
            outcome = "named" if flaw != "sound" and is_named(study, report) else report["status"]
            counts[half, flaw.split()[0], outcome] += 1
            claims += check_claims(engine, study, report)
    print(*(f"{' '.join(kind)}: {count}" for kind, count in sorted(counts.items())), sep="\n")
    print(f"Refutations, cooks and duals claimed, by Stockfish: {dict(claims)}")


def side_lines(setting: Setting) -> None:
    composed = studies(setting)
    bare = [chess.pgn.Game.from_board(it.end().board()) for it in composed]
    shuffled = studies(setting)
    for node in (node for study in shuffled for node in [study, *study.mainline()]):
        others = node.variations[1:]
        node.variations[1:] = random.Random(len(others)).sample(others, len(others))
    found = []
    for form in [composed, bare, shuffled]:
        turns = [{it.board().fen() for it in [study, *study.mainline()]} for study in form]
        lists = (it["findings"] + it["doubts"] for it in verify(setting, form))
        pairs = zip(lists, turns, strict=True)
        found.append([[it for it in entries if it["fen"] in fens] for entries, fens in pairs])
    same = sum(one == two == three for one, two, three in zip(*found, strict=True))
    print(f"The main line's findings are the same in {same} of {len(composed)}")


def second_solutions(setting: Setting) -> None:
    solutions = [it for it in solved_studies(setting) if it["result"] in ("win", "draw")]
    composed = []
    for solution in solutions:
        board = chess.Board(solution["fen"])
        board.push_uci(solution["main_line"]["uci"][0])
        composed.append(chess.pgn.Game.from_board(board))
        composed[-1].headers["Result"] = "1-0" if solution["result"] == "win" else "1/2-1/2"
    same, cooks, claims = 0, 0, Counter[str]()
    with stockfish(setting) as engine:
        for study, solution, report in zip(
            composed, solutions, verify(setting, composed), strict=True
        ):
            seconds = [it["uci"][0] for it in solution["second_solutions"]]
            if seconds == [it["move"] for it in report["findings"] if it["kind"] == "cook"]:
                same += 1
            else:
                print("  They differ:", solution["fen"], seconds, report["findings"])
            cooks += len(seconds)
            claims += check_claims(engine, study, report)
    print(f"`solve` and `verify` agree in {same} of {len(composed)}, with {cooks} second solutions")
    print(f"The claims of `verify`, by Stockfish: {dict(claims)}")


COMPARISONS: dict[str, Comparison] = {
    "main-lines": main_lines,
    "soundness": soundness,
    "side-lines": side_lines,
    "second-solutions": second_solutions,
}
