"""Measure the verifier alone, on the ready programs of programs.jsonl.

python benchmarks/programs.py DATA
"""

import argparse
import time
from pathlib import Path
from statistics import median

from metrics import blind_baseline, percent, score
from sample import read_rows

from symdiag import verify_program
from symdiag.verify.recheck import recheck


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    rows = read_rows(parser.parse_args().data / "programs.jsonl")
    ordering = [row for row in rows if row["id"].startswith("logical_deduction")]
    processbench = [row for row in rows if row not in ordering]

    seconds, diagnoses = [], []
    for row in processbench:
        began = time.perf_counter()
        diagnoses.append(verify_program(row["program"]))
        seconds.append(time.perf_counter() - began)
    result = score((row["first_error"] for row in processbench), (each.first_error for each in diagnoses))
    print(
        f"{len(processbench)} ProcessBench programs: F1 {result.f1:.1f} (blind {blind_baseline(processbench).f1:.1f})"
    )
    print(f"  exact first error {result.found}/{result.flawed}, clean and unflagged {result.unflagged}/{result.clean}")
    print(f"  median {1000 * median(seconds):.0f} ms, longest {max(seconds):.1f} s")
    print(f"  results that fail recheck: {sum(bool(recheck(each.to_dict())) for each in diagnoses)}")

    both = [row for row in processbench if row["id"].startswith("gsm8k")] + ordering
    steps = [{verify_program(row["program"], engine=name).first_error for name in ("prolog", "z3")} for row in both]
    same = sum(len(named) == 1 for named in steps)
    print(f"Prolog alone and Z3 alone name the same step on {same}/{len(both)} ({percent(same, len(both)):.0f}%)")


if __name__ == "__main__":
    main()
