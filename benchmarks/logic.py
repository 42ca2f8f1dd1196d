"""Measure the reader of logical English, with no model.

    python benchmarks/logic.py DATA [SET ...] [--part tuning] [--sentences] [--sample 50]

A third of each set, chosen by a hash of the problem, is held out: its rows are never looked at while tuning.

    read      steps that are anything but `unchecked` (%)
    wholly    steps that are neither `unchecked` nor `partial` (%)
    right     chains whose answer is right
    invalid   those of them with a step that fails
    exact     chains whose first error, or lack of one, is named exactly (%)
    errors    the same, among the flawed chains alone (%)
"""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from metrics import percent, score
from no_model import PARTS, SEED, Result, is_in, print_flag
from sample import read_rows

from symdiag.chains.steps import split_steps
from symdiag.diagnosis import Status, Verdict
from symdiag.pipeline import diagnose
from symdiag.translate.rules.english import read_english

SETS = ("mistake-ordering", "mistake-tracking", "proofwriter", "prontoqa", "logical-deduction", "folio", "ar-lsat")


def measure(path: Path, part: str, *, by_sentence: bool) -> Iterator[Result]:
    rows = read_rows(path)
    for row in (row for row in rows if is_in(part, row)):
        chain = row.get("steps") or (" ".join(row["chain"].split()) if by_sentence else row["chain"])
        row["steps"] = steps = split_steps(chain)
        times = [time.perf_counter()]
        row["taken"] = read_english(row["problem"], steps) is not None
        times.append(time.perf_counter())
        diagnosis = diagnose(row["problem"], steps, id=row["id"])
        yield Result(row, diagnosis, 1000 * (times[1] - times[0]), 1000 * (time.perf_counter() - times[1]))


def figures(results: Sequence[Result]) -> dict[str, float]:
    statuses = [step.status for result in results for step in result.diagnosis.steps]
    unread, partial = statuses.count(Status.UNCHECKED), statuses.count(Status.PARTIAL)
    verdicts = [result.diagnosis.verdict for result in results]
    right = [result.diagnosis.verdict for result in results if result.row.get("answer_correct")]
    found = {
        "chains": len(results),
        "taken": sum(result.row["taken"] for result in results),
        "read": percent(len(statuses) - unread, len(statuses)),
        "wholly": percent(len(statuses) - unread - partial, len(statuses)),
        "faithful": verdicts.count(Verdict.FAITHFUL),
        "flagged": verdicts.count(Verdict.UNFAITHFUL),
        "right": len(right),
        "invalid": right.count(Verdict.UNFAITHFUL),
        "read ms": median(result.reading_ms for result in results),
        "all ms": median(result.total_ms for result in results),
    }
    labels = [result.row.get("first_error") for result in results]
    if any(labels):
        named = score(labels, [result.diagnosis.first_error for result in results])
        found |= {"exact": named.accuracy, "errors": named.error_accuracy}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds SET.jsonl")
    parser.add_argument("sets", nargs="*", default=SETS, metavar="SET")
    parser.add_argument("--part", choices=PARTS, default="whole", help="run only this part")
    parser.add_argument("--sentences", action="store_true", help="make each sentence of an undivided chain a step")
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="print the first flag of N seeded chains")
    options = parser.parse_args()
    flagged: list[Result] = []
    for name in options.sets:
        results = list(measure(options.data / f"{name}.jsonl", options.part, by_sentence=options.sentences))
        flagged += [result for result in results if result.diagnosis.first_error]
        for part in PARTS if options.part == "whole" else [options.part]:
            if chosen := [result for result in results if is_in(part, result.row)]:
                told = (f"{key} {round(value, 1)}" for key, value in figures(chosen).items())
                print(f"{name}, {part}: {', '.join(told)}", flush=True)
    for result in random.Random(SEED).sample(flagged, min(options.sample, len(flagged))):
        print_flag(result, result.diagnosis.findings[0])


if __name__ == "__main__":
    main()
