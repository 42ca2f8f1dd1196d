"""Measure the model path, through batch files, beside the same model as a plain judge.

    python benchmarks/with_model.py SAMPLE BATCH_DIR OUT [--model NAME]

SAMPLE comes from sample.py. While replies are missing, it writes their requests and exits 3. Finished chains are kept
in OUT, one line each, and are not diagnosed again.
"""

import argparse
import json
import random
import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from metrics import blind_baseline, percent, score
from sample import SEED, Row, read_rows

from symdiag import pipeline
from symdiag.audit.inquiry import Inquiry
from symdiag.chains.steps import split_steps
from symdiag.llm import Model, Pending, Request, open_model
from symdiag.translate.model.requests import FORMAL
from symdiag.translate.model.translator import Translator
from symdiag.verify.verification import verify

RESAMPLES = 2000
ROUNDS = 4
JUDGE = (Path(__file__).parent / "judge.txt").read_text(encoding="utf-8")


def steps_of(row: Row) -> tuple[str, ...]:
    return split_steps(row.get("steps") or row["chain"])


def judge(model: Model, row: Row) -> tuple[int | None, int]:
    """The first error that the model names when asked directly, and the tokens that took."""
    steps = "\n\n".join(f'<step number="{n}">\n{text}\n</step>' for n, text in enumerate(steps_of(row), start=1))
    (reply,) = model.ask([Request("baseline-judge", JUDGE, f"<problem>\n{row['problem']}\n</problem>\n\n{steps}")])
    named = re.findall(r"first error: *(\d+|none)", reply.text or "", re.IGNORECASE)
    return int(named[-1]) if named and named[-1].isdigit() else None, reply.prompt_tokens + reply.completion_tokens


def unaudited(model: Model, row: Row, branch: str = FORMAL) -> int | None:
    """The first error in one branch's first translation, taken at its word."""
    translator = Translator(model, row["problem"], steps_of(row))
    bases = Inquiry(translator, row["problem"], steps_of(row), "auto").formalised_problem()
    failures = verify(translator.chain({branch: bases[branch]})[branch].program).failures
    return failures[0].statement.step if failures else None


def measure(model: Model, row: Row) -> Row:
    waiting = False
    try:
        verdict, tokens = judge(model, row) if "first_error" in row else (None, 0)
    except Pending:
        waiting = True
    diagnosis = pipeline.diagnose(row["problem"], steps_of(row), id=row["id"], model=model)
    if waiting:
        raise Pending("the judge has not answered")
    found = {"audited": diagnosis.first_error, "unaudited": unaudited(model, row), "judge": verdict}
    return {**row, **found, "judge_tokens": tokens, "diagnosis": diagnosis.to_dict()}


def f1(rows: Sequence[Row], method: str) -> float:
    return score((row["first_error"] for row in rows), (row[method] for row in rows)).f1


def report_accuracy(groups: Sequence[Sequence[Row]]) -> None:
    """F1 is the mean over the groups. Its interval comes from resampling the chains of each."""
    rows = [row for group in groups for row in group]
    print(f"  blind baseline: F1 {mean(blind_baseline(group).f1 for group in groups):.1f}")
    for method in ("audited", "unaudited", "judge"):
        chance = random.Random(SEED)
        means = sorted(mean(f1(chance.choices(g, k=len(g)), method) for g in groups) for _ in range(RESAMPLES))
        low, high = means[RESAMPLES // 40], means[-RESAMPLES // 40]
        each = [f1(group, method) for group in groups]
        total = score((row["first_error"] for row in rows), (row[method] for row in rows))
        print(
            f"  {method}: F1 {mean(each):.1f} (95%: {low:.1f} to {high:.1f}), exact {total.found}/{total.flawed}, "
            f"clean unflagged {total.unflagged}/{total.clean}, by set {' '.join(f'{value:.1f}' for value in each)}"
        )


def report_cost(rows: Sequence[Row]) -> None:
    diagnoses = [row["diagnosis"] for row in rows]
    statuses = sum((Counter(each["coverage"]) for each in diagnoses), Counter[str]())
    print("  steps:", ", ".join(f"{percent(n, statuses.total()):.1f}% {name}" for name, n in statuses.most_common()))
    print("  verdicts:", dict(Counter(each["verdict"] for each in diagnoses)))
    usage = {
        key: mean(each["usage"][key] for each in diagnoses) for key in ("calls", "prompt_tokens", "completion_tokens")
    }
    print("  a chain:", ", ".join(f"{value:,.1f} {key}" for key, value in usage.items()), end="; ")
    print(f"the judge {mean(row['judge_tokens'] for row in rows):,.0f} tokens")


def report_rounds(rows: Sequence[Row]) -> None:
    """A chain passes a round if the auditor has nothing against either translation."""
    for number in range(ROUNDS):
        rounds = [audit[min(number, len(audit) - 1)] for audit in (row["diagnosis"]["audit"] for row in rows)]
        shares = {
            "pass": sum(not any(each.values()) for each in rounds),
            "translation errors": sum(bool(each["translation_errors"]) for each in rounds),
            "execution failures": sum(bool(each["execution_failures"]) for each in rounds),
        }
        print(f"  round {number}:", ", ".join(f"{name} {percent(n, len(rows)):.1f}%" for name, n in shares.items()))


def report(rows: Sequence[Row]) -> None:
    for family in ("processbench", "mrben", "ar-lsat"):
        if not (members := [row for row in rows if row["set"].startswith(family)]):
            continue
        print(f"{family}: {len(members)} chains")
        if family != "ar-lsat":
            names = dict.fromkeys(row["set"] for row in members)
            by_split = [[row for row in members if row["set"] == name] for name in names]
            report_accuracy(by_split if family == "processbench" else [members])
        report_cost(members)
    print(f"all {len(rows)} chains")
    report_rounds(rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("sample", "batch_dir", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--model", default="frontier")
    options = parser.parse_args()
    options.out.touch()
    done = {row["id"] for row in read_rows(options.out)}
    waiting = 0
    with open_model(options.model, batch_dir=options.batch_dir) as model, options.out.open("a") as out:
        for row in read_rows(options.sample):
            try:
                if row["id"] not in done:
                    print(json.dumps(measure(model, row)), file=out, flush=True)
            except Pending:
                waiting += 1
        if waiting:
            print(f"{waiting} chains wait for the results of {model.flush()}", file=sys.stderr)
            return 3
    report(read_rows(options.out))
    return 0


if __name__ == "__main__":
    sys.exit(main())
