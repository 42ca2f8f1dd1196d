"""Time the reader that needs no model beside Math-Verify, which checks only a chain's final answer.

    python benchmarks/speed.py DATA [--rounds 3] [--every 1]

Each side runs in a new process on one core, so a total includes start-up, imports and the engines' own processes.
The sets have no reference answers, so Math-Verify parses each chain and verifies its answer against that of the last
step. `--every N` takes each Nth chain, for a quick look.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import mean, median, quantiles

from sample import Row, read_rows

SHORT, LONG = 20, 200
"""Steps in the made-up chains of the length test."""
REPEATED_CHAINS = 60
_Check = Callable[[Row], object]


@dataclass(frozen=True, slots=True)
class Run:
    wall: float
    processor: float
    each: list[float]
    """The wall-clock seconds of each chain."""


def symdiag_check() -> _Check:
    from symdiag import diagnose

    return lambda row: diagnose(row["problem"], row.get("steps") or row["chain"])


def math_verify_check() -> _Check:
    from math_verify import parse, verify

    return lambda row: verify(parse(row["steps"][-1]), parse("\n\n".join(row["steps"])))


CHECKS = {"SymDiag": symdiag_check, "Math-Verify": math_verify_check}


def serve(name: str) -> None:
    """The timed process: rows in, and the seconds that each took out."""
    check = CHECKS[name]()
    for line in sys.stdin:
        row, began = json.loads(line), time.perf_counter()
        check(row)
        print(time.perf_counter() - began)


def run(name: str, rows: list[Row]) -> Run:
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    before, began = os.times(), time.perf_counter()
    command = [sys.executable, __file__, ".", "--serve", name]
    done = subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True, check=True)
    wall, after = time.perf_counter() - began, os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return Run(wall, processor, [*map(float, done.stdout.split())])


def show(name: str, result: Run) -> None:
    percentiles = quantiles(result.each, n=100, method="inclusive")
    figures = (result.wall / len(result.each), result.processor / len(result.each), *percentiles[49::49])
    print(f"{name:28}{len(result.each):7}" + "".join(f"{1000 * each:9.1f}" for each in (*figures, max(result.each))))


def beside_math_verify(rows: list[Row], rounds: int) -> None:
    runs: dict[str, list[Run]] = {name: [] for name in CHECKS}
    for _ in range(rounds):
        for name, earlier in runs.items():
            earlier.append(run(name, rows))
            show(f"ProcessBench, {name}", earlier[-1])
    ours, theirs = runs.values()
    wall = median(one.wall / other.wall for one, other in zip(ours, theirs, strict=True))
    processor = median(one.processor / other.processor for one, other in zip(ours, theirs, strict=True))
    print(f"SymDiag takes {wall:.2f} times Math-Verify's time, and {processor:.2f} times its processor time\n")


def every_set(sets: dict[str, list[Row]]) -> None:
    result = run("SymDiag", [row for rows in sets.values() for row in rows])
    show("All sets, SymDiag", result)
    seconds = iter(result.each)
    for name, rows in sets.items():
        print(f"  {name:26}{len(rows):7}{1000 * mean(next(seconds) for _ in rows):9.1f}")


def made_up(length: int, seed: int) -> Iterator[tuple[str, Row]]:
    """Sound chains in which each step builds on the one before, and no number comes twice."""
    totals = [seed + step * (step + 1) // 2 for step in range(length + 1)]
    pairs = [*enumerate(pairwise(totals), start=1)]
    sums = [f"On day {day} she has {old} + {day} = {new} stamps." for day, (old, new) in pairs]
    yield "a running total", {"problem": f"Ann has {seed} stamps. How many has she in the end?", "steps": sums}
    terms = [f"Then $a_{{{n}}} = a_{{{n - 1}}} + {n} = {new}$." for n, (_, new) in pairs]
    yield "a sequence", {"problem": f"Let $a_{{0}} = {seed}$. Find the last term.", "steps": terms}
    sides = [f"Adding {n} to both sides gives $3x + {new} = {new + 15}$." for n, (_, new) in pairs]
    yield "an equation", {"problem": f"Solve $3x + {seed} = {seed + 15}$.", "steps": sides}


def length_test(real: list[Row]) -> None:
    kinds: dict[str, tuple[list[Row], list[Row]]] = {}
    for seed in range(1_000, 1_000_000, 50_000):
        for (name, short), (_, long) in zip(made_up(SHORT, seed), made_up(LONG, seed + 25_000), strict=True):
            kinds.setdefault(name, ([], []))[0].append(short)
            kinds[name][1].append(long)
    kinds["real steps, repeated"] = real, [{**row, "steps": row["steps"] * (LONG // SHORT)} for row in real]
    print(f"\nA chain {LONG // SHORT} times as long, as the median over pairs of chains")
    for name, (shorts, longs) in kinds.items():
        pairs = zip(run("SymDiag", shorts).each, run("SymDiag", longs).each, strict=True)
        print(f"  {name:26}{median(long / short for short, long in pairs):7.1f} times the time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds the sets")
    parser.add_argument("--rounds", type=int, default=3, help="how often each side is run")
    parser.add_argument("--every", type=int, default=1, metavar="N")
    parser.add_argument("--serve", choices=CHECKS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        serve(options.serve)
        return
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    paths = [path for path in sorted(options.data.glob("*.jsonl")) if path.stem != "programs"]
    sets = {path.stem: read_rows(path)[:: options.every] for path in paths}
    processbench = [row for name, rows in sets.items() if name.startswith("processbench") for row in rows]
    columns = ("mean", "CPU", "median", "99th", "longest")
    print(f"{'Milliseconds a chain':28}{'chains':>7}" + "".join(f"{column:>9}" for column in columns))
    beside_math_verify(processbench, options.rounds)
    every_set(sets)
    length_test(processbench[:: max(len(processbench) // REPEATED_CHAINS, 1)])


if __name__ == "__main__":
    main()
