"""Measure the reader that needs no model on labelled and unlabelled chains.

    python benchmarks/no_model.py DATA [SET ...] [--part tuning] [--sample 100]

A third of each set, chosen by a hash of the problem, is held out: its rows are never looked at while tuning.
"""

import argparse
import hashlib
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any

from metrics import blind_baseline, percent, score
from sample import read_rows

from symdiag.chains.steps import split_steps
from symdiag.diagnosis import Attribution, Diagnosis, Finding, Status
from symdiag.pipeline import diagnose
from symdiag.translate.rules import read

PROCESSBENCH = tuple(f"processbench-{split}" for split in ("gsm8k", "math", "olympiadbench", "omnimath"))
SETS = (
    *PROCESSBENCH,
    *("mistake-arithmetic", "gsm8k-reference", "mmlu-pro", "folio", "ar-lsat"),
    *(f"mrben-{subject}" for subject in ("math", "physics", "chemistry", "biology")),
)
PARTS = ("tuning", "held-out", "whole")
SEED = 0
_CHECKED = (Status.VERIFIED, Status.PARTIAL, Status.FAILED, Status.PROPAGATED)
_CONTEXT = 200


@dataclass(frozen=True, slots=True)
class Result:
    row: dict[str, Any]
    diagnosis: Diagnosis
    reading_ms: float
    total_ms: float


def is_in(part: str, row: dict[str, Any]) -> bool:
    is_held_out = hashlib.sha256(row["problem"].encode()).digest()[0] % 3 == 0
    return part == "whole" or is_held_out == (part == "held-out")


def run(path: Path, part: str) -> Iterator[Result]:
    for row in read_rows(path):
        if not is_in(part, row):
            continue
        row["steps"] = split_steps(row.get("steps") or row["chain"])
        started = time.process_time()
        read(row["problem"], row["steps"])
        reading, started = time.process_time() - started, time.perf_counter()
        diagnosis = diagnose(row["problem"], row["steps"], id=row["id"])
        yield Result(row, diagnosis, 1000 * reading, 1000 * (time.perf_counter() - started))


def summary(results: Sequence[Result]) -> dict[str, float]:
    predictions = [result.diagnosis.first_error for result in results]
    statuses = [step.status for result in results for step in result.diagnosis.steps]
    figures = {
        "chains": len(results),
        "flagged": percent(sum(step is not None for step in predictions), len(results)),
        "checked": percent(sum(status in _CHECKED for status in statuses), len(statuses)),
        "read ms": median(result.reading_ms for result in results),
        "all ms": median(result.total_ms for result in results),
        "max ms": max(result.total_ms for result in results),
    }
    rows = [result.row for result in results]
    if any(row.get("first_error") for row in rows):
        found = score((row["first_error"] for row in rows), predictions)
        figures |= {"F1": found.f1, "errors": found.error_accuracy, "clean": found.clean_accuracy}
        figures |= {"exact": found.accuracy, "blind F1": blind_baseline(rows).f1}
    return figures


def print_table(part: str, results: dict[str, list[Result]]) -> None:
    chosen = {name: [result for result in found if is_in(part, result.row)] for name, found in results.items()}
    table = {name: summary(found) for name, found in chosen.items() if found}
    if table.keys() >= set(PROCESSBENCH):
        pooled = table["processbench, pooled"] = summary([result for name in PROCESSBENCH for result in chosen[name]])
        table["processbench, mean"] = {key: mean(table[name][key] for name in PROCESSBENCH) for key in pooled}
    columns = list(max(table.values(), key=len))
    print(f"\n{part:28}" + "".join(f"{column:>9}" for column in columns))
    for name, figures in table.items():
        print(f"{name:28}" + "".join(f"{figures[key]:9.{key != 'chains':d}f}" for key in columns if key in figures))


def print_flag(result: Result, finding: Finding) -> None:
    steps, quote = result.row["steps"], finding.evidence.claim.quote
    before, _, after = steps[finding.step - 1].partition(quote)
    before = " ".join((result.row["problem"], *steps[: finding.step - 1], before))
    print(f"\n{result.row['id']}, step {finding.step} (labelled {result.row.get('first_error')}): {finding.message}")
    print("   ", *f"{before[-_CONTEXT:]}⟦{quote}⟧{after[: _CONTEXT // 2]}".split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds SET.jsonl")
    parser.add_argument("sets", nargs="*", default=SETS, metavar="SET")
    parser.add_argument("--part", choices=PARTS, default="whole", help="run only this part")
    parser.add_argument(
        "--sample", type=int, default=0, metavar="N", help="also print N flags, drawn with a fixed seed"
    )
    options = parser.parse_args()
    results = {name: list(run(options.data / f"{name}.jsonl", options.part)) for name in options.sets}
    for part in PARTS if options.part == "whole" else [options.part]:
        print_table(part, results)
    flags = [
        (result, finding)
        for found in results.values()
        for result in found
        for finding in result.diagnosis.findings
        if finding.attribution is Attribution.REASONING_ERROR
    ]
    for flag in random.Random(SEED).sample(flags, min(options.sample, len(flags))):
        print_flag(*flag)


if __name__ == "__main__":
    main()
