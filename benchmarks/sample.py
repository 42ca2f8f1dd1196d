"""Draw the seeded samples on which the model path is measured.

    python benchmarks/sample.py DATA OUT

It writes OUT/tuning.jsonl, which prompts may be tuned on, and OUT/measured.jsonl, which shares no problem with it or
with programs.jsonl. OUT/logic.jsonl has the chains that go through an audit sheet.
"""

import argparse
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from symdiag.diagnosis import Diagnosis

SEED = 20261225
SPLITS = ("gsm8k", "math", "olympiadbench", "omnimath")
MRBEN = {"math": 8, "physics": 8, "chemistry": 8, "biology": 6}
Row = dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_rows(path: Path, rows: Iterable[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def read_results(path: Path) -> list[Diagnosis]:
    return [Diagnosis.from_dict(row) for row in read_rows(path)]


def draw(data: Path, name: str, size: int, taken: set[str]) -> Iterator[Row]:
    """Half of them clean, or with the right answer where steps have no labels. No problem is drawn twice."""
    rows = read_rows(data / f"{name}.jsonl")
    random.Random(f"{SEED}-{name}").shuffle(rows)
    wanted = {True: size // 2, False: size - size // 2}
    for row in rows:
        clean = row["first_error"] is None if "first_error" in row else bool(row["answer_correct"])
        if wanted[clean] and row["problem"] not in taken:
            wanted[clean] -= 1
            taken.add(row["problem"])
            yield {**row, "set": name}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    taken = {row["problem"] for row in read_rows(options.data / "programs.jsonl")}
    plans = {
        "tuning": {**{f"processbench-{split}": 6 for split in SPLITS}, "mrben-physics": 2, "ar-lsat": 2},
        "measured": {
            **{f"processbench-{split}": 30 for split in SPLITS},
            **{f"mrben-{subject}": size for subject, size in MRBEN.items()},
            "ar-lsat": 20,
        },
    }
    for purpose, plan in plans.items():
        rows = [row for name, size in plan.items() for row in draw(options.data, name, size, taken)]
        write_rows(options.out / f"{purpose}.jsonl", rows)
        print(f"{purpose}: {len(rows)} chains")
    logic = [row for row in rows if row["set"] == "ar-lsat"] + list(draw(options.data, "logical-deduction", 20, taken))
    write_rows(options.out / "logic.jsonl", logic)


if __name__ == "__main__":
    main()
