"""Test suites, beside Stockfish where the two can be compared."""

from .setting import Comparison, Setting


def against_stockfish(name: str, flags: str) -> Comparison:
    def compare(setting: Setting) -> None:
        file, common = setting.data / "suites" / name, ["--hash=256", *flags.split()]
        sides = ["--search=study", "--engine=stockfish"]
        sides += [f"--engine={program}" for program in setting.others]
        reports = [setting.suite(file, *common, side) for side in sides]
        ours, *others = ({a["line"] for a in r["attempts"] if a["solved"]} for r in reports)
        for report, theirs in zip(reports[1:], others, strict=True):
            print(f"{len(ours)} to {len(theirs)} of {report['totals']['problems']};", end=" ")
            print(f"only we {len(ours - theirs)}, only {report['engine']} {len(theirs - ours)}")

    return compare


def false_mates(setting: Setting) -> None:
    for search, nodes in [("study", 30_000), ("alphabeta", 30_000), ("mcts", 5_000)]:
        flags = [f"--search={search}", f"--nodes={nodes}"]
        print(search, setting.suite(setting.data / "suites/mates.epd", *flags)["totals"]["mates"])


def solved(name: str, flags: str) -> Comparison:
    def count(setting: Setting) -> None:
        totals = setting.suite(setting.data / "suites" / name, *flags.split())["totals"]
        print(f"{totals['solved']} of {totals['problems']}")

    return count


COMPARISONS: dict[str, Comparison] = {
    "studies": against_stockfish("studies.epd", "--time=0.5 --shard=2/2"),
    "studies-2": against_stockfish("studies-2.epd", "--time=0.5"),
    "hard": against_stockfish("hard.epd", "--time=3"),
    "mates": against_stockfish("mates.epd", "--time=1 --shard=2/32"),
    "zugzwangs": against_stockfish("nullMoveZugZwangTest.epd", "--time=10"),
    "false-mates": false_mates,
    "shannon": solved("wacnew.epd", "--evaluator=shannon --time=1"),
    "mcts": solved(
        "lichess-puzzles.csv", "--theme=mateIn1,mateIn2,mateIn3 --search=mcts --nodes=30000"
    ),
}
