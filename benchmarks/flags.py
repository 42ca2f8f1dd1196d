"""Sum up diagnoses that need no labels, and print a seeded sample of their flags, to be read.

symdiag diagnose DATA/SET.jsonl --keep first_error,answer_correct -o SET.jsonl
python benchmarks/flags.py SET.jsonl ... [--sample 100]
"""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sample import read_results

from symdiag.diagnosis import Attribution, Diagnosis, Finding

SEED = 0
_CONTEXT = 200


def shares(counts: Counter[str]) -> str:
    return ", ".join(f"{count / counts.total():.1%} {name}" for name, count in counts.most_common())


def print_summary(results: Sequence[Diagnosis]) -> None:
    print(f"  {len(results)} chains: {shares(Counter(result.verdict.value for result in results))}")
    print(f"  steps: {shares(Counter(step.status.value for result in results for step in result.steps))}")
    if right := [result for result in results if result.columns.get("answer_correct")]:
        print(
            f"  {len(right)} have the right answer, and {sum(bool(each.first_error) for each in right)} of those fail"
        )


def print_flag(result: Diagnosis, finding: Finding) -> None:
    steps, quote = [step.text for step in result.steps], finding.evidence.claim.quote
    before, _, after = steps[finding.step - 1].partition(quote)
    before = " ".join((result.problem, *steps[: finding.step - 1], before))
    print(f"\n{result.id}, step {finding.step} (labelled {result.columns.get('first_error')}): {finding.message}")
    print("   ", *f"{before[-_CONTEXT:]}⟦{quote}⟧{after[: _CONTEXT // 2]}".split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="how many flags to print")
    options = parser.parse_args()
    flags = []
    for path in options.results:
        print(path.stem)
        print_summary(results := read_results(path))
        flags += [
            (result, finding)
            for result in results
            for finding in result.findings
            if finding.attribution is Attribution.REASONING_ERROR
        ]
    for flag in random.Random(SEED).sample(flags, min(options.sample, len(flags))):
        print_flag(*flag)


if __name__ == "__main__":
    main()
