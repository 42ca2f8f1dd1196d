"""Time a new process that diagnoses one simple chain.

python benchmarks/cold_start.py
"""

import json
import subprocess
import sys
import time
from statistics import median

RUNS = 9
CHAINS = {
    "arithmetic": {"problem": "How many pens are in 8 boxes of 7?", "steps": ["They hold 7 × 8 = 54 pens."]},
    "an equation": {"problem": "Solve 2x + 3 = 13.", "steps": ["So 2x = 10.", "Then x = 5."]},
    "two equations, in SWI-Prolog": {
        "problem": "Solve x + y = 7 and x - y = 1.",
        "steps": ["Adding them gives 2x = 6."],
    },
}


def seconds(record: object) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "symdiag", "diagnose", "-"]
    subprocess.run(command, input=json.dumps(record).encode(), capture_output=True, check=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    for name, chain in CHAINS.items():
        print(f"{name}: {median(seconds(chain) for _ in range(RUNS)):.2f} s")
