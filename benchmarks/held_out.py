"""Split each set into the rows that the readers are tuned on, and the third that is never looked at.

    python benchmarks/held_out.py DATA OUT [--sentences]
    symdiag eval OUT/held-out/processbench-*.jsonl

It writes OUT/tuning/SET.jsonl and OUT/held-out/SET.jsonl. A hash of the problem decides.
"""

import argparse
import hashlib
from pathlib import Path

from sample import Row, read_rows, write_rows


def is_held_out(row: Row) -> bool:
    return hashlib.sha256(row["problem"].encode()).digest()[0] % 3 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds SET.jsonl")
    parser.add_argument("out", type=Path)
    parser.add_argument("--sentences", action="store_true", help="make each sentence of an undivided chain a step")
    options = parser.parse_args()
    for path in sorted(options.data.glob("*.jsonl")):
        rows = read_rows(path)
        if options.sentences:
            rows = [{**row, "chain": " ".join(row["chain"].split())} if "chain" in row else row for row in rows]
        write_rows(options.out / "tuning" / path.name, (row for row in rows if not is_held_out(row)))
        write_rows(options.out / "held-out" / path.name, filter(is_held_out, rows))


if __name__ == "__main__":
    main()
