"""Score what `repair.py` wrote: answer accuracy by round, chains fixed, and right chains made wrong.

    python benchmarks/repair_curve.py OUT... [--plot CURVE.png]

The chain of a round is the one that `repair` would return if it stopped there. "Latest" is the newest rewrite instead.
"""

import argparse
from collections import Counter
from pathlib import Path

from sample import Row, read_rows

from symdiag.evaluation.answers import AnswerMatching
from symdiag.evaluation.bootstrap import Estimate, mean_of, paired_difference
from symdiag.history import Repair, Round
from symdiag.revision.loop import best_of
from symdiag.revision.verifier import Case

ROUNDS = range(3)
ARMS = {
    "feedback": ("SymDiag's feedback", "o-"),
    "retry": ("plain retry", "s--"),
    "critique": ("own critique", "^-."),
    "oracle": ("“wrong answer” (oracle)", "D:"),
}
Curves = dict[str, list[list[bool]]]
"""For each arm and round, whether each chain has the right answer."""


def is_right(row: Row, chain: Round) -> bool:
    case = Case(problem=row["problem"], steps=chain.steps, answer=row["answer"])
    return AnswerMatching().assess(case).flagged is False


def shown(estimate: Estimate, sign: str = "") -> str:
    return f"{100 * estimate.value:{sign}.1f} ({100 * estimate.low:.1f} to {100 * estimate.high:.1f})"


def score(rows: list[Row]) -> Curves:
    curves: Curves = {}
    for arm in (arm for arm in ARMS if arm in rows[0]["arms"]):
        pairs = [(row, Repair.from_dict(row["arms"][arm])) for row in rows]
        curve = [[is_right(row, best_of(each.rounds[: number + 1])) for row, each in pairs] for number in ROUNDS]
        latest = [is_right(row, each.rounds[-1]) for row, each in pairs]
        print(f"{arm}: {dict(Counter(each.outcome.value for _, each in pairs))}")
        print("  by round:", "; ".join(shown(mean_of(right)) for right in curve))
        for name, last in (("returned", curve[-1]), ("latest", latest)):
            moves = Counter(zip(curve[0], last, strict=True))
            gain = shown(paired_difference(last, curve[0]), "+")
            print(f"  {name}: gain {gain}, {moves[False, True]} fixed, {moves[True, False]} made wrong")
        passed = [right for right, (_, each) in zip(curve[-1], pairs, strict=True) if each.outcome == "repaired"]
        flagged = [right for right, (_, each) in zip(curve[0], pairs, strict=True) if each.rounds[0].assessment.flagged]
        print(f"  right answers: {sum(flagged)} of {len(flagged)} flagged, {sum(passed)} of {len(passed)} repaired")
        curves[arm] = curve
    print("feedback less retry:", shown(paired_difference(curves["feedback"][-1], curves["retry"][-1]), "+"))
    return curves


def plot(experiments: dict[str, Curves], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(4.6 * len(experiments), 3.6), layout="constrained")
    panels = figure.subplots(1, len(experiments), sharey=True, squeeze=False)[0]
    for axes, (title, curves) in zip(panels, experiments.items(), strict=True):
        for index, (arm, curve) in enumerate(curves.items()):
            found = [mean_of(right) for right in curve]
            errors = [[100 * abs(getattr(each, end) - each.value) for each in found] for end in ("low", "high")]
            places = [number + 0.05 * (index - (len(curves) - 1) / 2) for number in ROUNDS]
            label, style = ARMS[arm]
            axes.errorbar(places, [100 * each.value for each in found], errors, fmt=style, label=label, elinewidth=0.7)
        axes.set(title=title, xlabel="round", xticks=ROUNDS, ylim=(0, 104))
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("right answers, % (95% interval)")
    panels[0].legend(frameon=False, loc="upper left")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    experiments = {}
    for path in options.files:
        drawn = read_rows(path)
        rows = sorted((row for row in drawn if "arms" in row), key=lambda row: row["id"])
        print(f"\n{path.name}: {dict(Counter(row['set'] for row in rows))}; {len(drawn) - len(rows)} had no chain")
        experiments[f"{path.stem} model, {len(rows)} chains"] = score(rows)
    if options.plot:
        plot(experiments, options.plot)


if __name__ == "__main__":
    main()
