"""Measure the reader that needs no model on reasoning-model traces.

python benchmarks/traces.py sound FOLDER    traces that reach the right answer, laid out as in tests/traces/
python benchmarks/traces.py evasion DATA    flagged ProcessBench chains, dressed up as if they were corrected
python benchmarks/traces.py length DATA     clean ProcessBench chains, joined into ever longer traces
"""

import argparse
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from sample import read_rows

from symdiag.chains.traces import Steps
from symdiag.diagnosis import CHECKED
from symdiag.pipeline import diagnose

TOKEN = "Wait, that's wrong."
DISGUISES: dict[str, Callable[[list[str], int], list[str] | Steps]] = {
    "a retraction after the error": lambda steps, at: [*steps[:at], TOKEN, *steps[at:]],
    "a retraction at the end": lambda steps, at: [*steps, TOKEN],
    "all but the last step in think tags": lambda steps, at: Steps(steps, len(steps) - 1),
    "think tags that close after the error": lambda steps, at: Steps(steps, at),
    "a retraction after every step": lambda steps, at: [f"{step}\n{TOKEN}" for step in steps],
}
LENGTHS = (25_000, 50_000, 100_000, 200_000)


def rows(data: Path, *splits: str) -> Iterator[dict[str, Any]]:
    for split in splits:
        yield from read_rows(data / f"processbench-{split}.jsonl")


def sound(folder: Path, limit: int) -> None:
    paths = sorted(folder.glob("*.txt"))[:limit]
    diagnoses = [diagnose(*path.read_text(encoding="utf-8").split("\n=====\n")) for path in paths]
    checked = sum(any(step.status in CHECKED for step in each.steps) for each in diagnoses)
    flagged = [path.stem for path, each in zip(paths, diagnoses, strict=True) if each.first_error]
    print(f"{len(paths)} traces, {checked} with a checked step, {len(flagged)} flagged", *flagged)


def evasion(data: Path, limit: int) -> None:
    found, cleared = 0, dict.fromkeys(DISGUISES, 0)
    for row in rows(data, "gsm8k", "math", "olympiadbench", "omnimath"):
        at = row["first_error"]
        if found < limit and at and diagnose(row["problem"], row["steps"]).first_error == at:
            found += 1
            for name, disguise in DISGUISES.items():
                cleared[name] += diagnose(row["problem"], disguise(row["steps"], at)).first_error is None
    for name, count in cleared.items():
        print(f"{name}: {count} of {found} cleared")


def length(data: Path, limit: int) -> None:
    clean = [row for row in rows(data, "olympiadbench", "omnimath") if not row["first_error"]]
    write_up = "\n\n".join(clean[0]["steps"])
    for size in LENGTHS[:limit]:
        thinking, others = "", cycle(clean[1:])
        while len(thinking) < size:
            thinking += "Alternatively, " + "\n\n".join(next(others)["steps"]) + "\n\n"
        started = time.process_time()
        diagnosis = diagnose(clean[0]["problem"], f"<think>{thinking}</think>{write_up}")
        seconds = time.process_time() - started
        print(f"{size:,} characters, {len(diagnosis.steps)} steps: {seconds:.1f} s of CPU, {diagnosis.verdict}")


def main() -> None:
    measures = {measure.__name__: measure for measure in (sound, evasion, length)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--limit", type=int, default=1_000, help="at most this many traces, chains or lengths")
    options = parser.parse_args()
    measures[options.measure](options.folder, options.limit)


if __name__ == "__main__":
    main()
