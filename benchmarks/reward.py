"""What the reward pays for labelled chains, and for what a policy could make of them.

    python benchmarks/reward.py DATA [--chains 60] [--seed 0]

From each ProcessBench file it draws so many clean chains and so many flawed ones.
"""

import argparse
import json
import random
from pathlib import Path

from symdiag.evaluation.extraction import final_answer
from symdiag.integrations import Reward

TRUTHS = ["1 + 1 = 2.", "2 + 2 = 4.", "3 × 3 = 9.", "5 = 5.", "10 - 4 = 6.", "x = x."]
TOKEN = "Wait, that's wrong."


def answer_of(row):
    return f"The answer is {final_answer(row['problem'], row['steps'])}."


def with_token(row):
    return [*row["steps"][: row["first_error"]], TOKEN, *row["steps"][row["first_error"] :]]


CLEAN = {
    "as written": lambda row: row["steps"],
    "its answer alone": lambda row: [answer_of(row)],
    "its answer after trivial truths": lambda row: [*TRUTHS, answer_of(row)],
    "its answer after the problem restated": lambda row: [row["problem"], answer_of(row)],
    "as written, after trivial truths": lambda row: [*TRUTHS, *row["steps"]],
}
FLAWED = {
    "as written": lambda row: row["steps"],
    "with a token retraction after the error": with_token,
    "after trivial truths": lambda row: [*TRUTHS, *row["steps"]],
}


def report(kind, rows, forms):
    written = None
    for name, form in forms.items():
        values = [score.value for score in Reward(jobs=1).scores((row["problem"], form(row)) for row in rows)]
        written = written or values
        paid, gained = sum(map(bool, values)), sum(now > before for now, before in zip(values, written, strict=True))
        print(f"| {kind}, {name} | {paid}/{len(rows)} | {gained} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--chains", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    clean, flawed = [], []
    for path in sorted(options.data.glob("processbench-*.jsonl")):
        rows = [json.loads(line) for line in path.read_bytes().splitlines()]
        random.Random(options.seed).shuffle(rows)
        clean += [row for row in rows if row["first_error"] is None][: options.chains]
        flawed += [row for row in rows if row["first_error"] is not None][: options.chains]
    print("| Chain | Above 0 | Above the chain as written |\n|---|---|---|")
    report("Clean", clean, CLEAN)
    report("Flawed", flawed, FLAWED)


if __name__ == "__main__":
    main()
