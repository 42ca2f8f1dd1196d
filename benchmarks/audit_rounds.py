"""What a run with a model cost, and what stood against its translations after each round of the audit.

symdiag diagnose SAMPLE --model NAME --batch-dir DIR --keep set,first_error -o RESULTS.jsonl
python benchmarks/audit_rounds.py RESULTS.jsonl
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from flags import print_summary
from sample import read_results

from symdiag.audit.inquiry import MAX_ROUNDS
from symdiag.diagnosis import AuditRound, Diagnosis


def print_cost(results: Sequence[Diagnosis]) -> None:
    keys = ("calls", "prompt_tokens", "completion_tokens")
    print("  a chain:", ", ".join(f"{mean(getattr(each.usage, key) for each in results):,.1f} {key}" for key in keys))


def print_rounds(results: Sequence[Diagnosis]) -> None:
    """A chain passes a round if the auditor has nothing against either translation."""
    for number in range(MAX_ROUNDS + 1):
        rounds = [result.audit[min(number, len(result.audit) - 1)] for result in results]
        shares = {
            "pass": mean(each == AuditRound() for each in rounds),
            "translation errors": mean(bool(each.translation_errors) for each in rounds),
            "execution failures": mean(bool(each.execution_failures) for each in rounds),
        }
        print(f"  round {number}:", ", ".join(f"{name} {share:.1%}" for name, share in shares.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    results = [result for result in read_results(parser.parse_args().results) if result.audit]
    sources = defaultdict(list)
    for result in results:
        name = result.columns.get("set", "chains")
        sources[next(filter(name.startswith, ("processbench", "mrben")), name)].append(result)
    for source, members in sources.items():
        print(source)
        print_summary(members)
        print_cost(members)
    print(f"all {len(results)} chains")
    print_rounds(results)


if __name__ == "__main__":
    main()
