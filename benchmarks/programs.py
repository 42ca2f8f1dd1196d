"""Measure the verifier alone, on the ready programs of programs.jsonl.

python benchmarks/programs.py DATA
"""

import argparse
import time
from pathlib import Path
from statistics import median

from sample import read_rows

from symdiag import verify_program
from symdiag.evaluation.labels import Labelled, read_labelled
from symdiag.evaluation.metrics import processbench_f1, tally
from symdiag.evaluation.predictions import Prediction, by_length
from symdiag.revision.symbolic import assessment_of
from symdiag.verify.recheck import recheck


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    path = parser.parse_args().data / "programs.jsonl"
    rows = read_rows(path)
    labelled = {chain.case.id: chain for chain in read_labelled(str(path)) if isinstance(chain, Labelled)}
    ordering = [row for row in rows if row["id"].startswith("logical_deduction")]
    processbench = [row for row in rows if row not in ordering]

    seconds, diagnoses = [], []
    for row in processbench:
        began = time.perf_counter()
        diagnoses.append(verify_program(row["program"]))
        seconds.append(time.perf_counter() - began)
    chains = [labelled[row["id"]] for row in processbench]
    counts = tally(chains, (Prediction.of(assessment_of(each)) for each in diagnoses))
    blind = processbench_f1(tally(chains, by_length(chains)))
    print(f"{len(chains)} ProcessBench programs: F1 {processbench_f1(counts):.1f} (blind {blind:.1f})")
    print(f"  exact first error {counts.located}/{counts.flawed}, clean and unflagged {counts.passed}/{counts.clean}")
    print(f"  median {1000 * median(seconds):.0f} ms, longest {max(seconds):.1f} s")
    print(f"  results that fail recheck: {sum(bool(recheck(each.to_dict())) for each in diagnoses)}")

    both = [row for row in processbench if row["id"].startswith("gsm8k")] + ordering
    steps = [{verify_program(row["program"], engine=name).first_error for name in ("prolog", "z3")} for row in both]
    same = sum(len(named) == 1 for named in steps)
    print(f"Prolog alone and Z3 alone name the same step on {same}/{len(both)} ({same / len(both):.0%})")


if __name__ == "__main__":
    main()
