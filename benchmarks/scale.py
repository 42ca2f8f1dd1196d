"""How the real command scales: from one core to two, and to a corpus of any size.

    python benchmarks/scale.py DATA [--chains 437792] [--sample 6000] [--only cores|corpus]

The chains in DATA are shuffled once, then repeated under new ids and fed through a pipe. No model is used, so there is
no cache of results. It needs Linux, psutil and a quiet machine.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, groupby, islice
from pathlib import Path

import psutil

PAPERS_CORPUS = 437_792
MEGABYTE = 1e6
_SAMPLE_SECONDS = 5.0
"""Reading the memory of every process takes time from the cores that are being measured."""


@dataclass(frozen=True)
class Sample:
    seconds: float
    chains: int
    processes: int
    pss: float
    rss: float


def load(folder):
    """Each chain as JSON that lacks only its opening and its id."""
    paths = [path for path in sorted(folder.glob("*.jsonl")) if path.stem != "programs"]
    rows = [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]
    random.Random(0).shuffle(rows)
    return [json.dumps({key: row[key] for key in ("problem", "steps", "chain") if key in row})[1:] for row in rows]


def feed(pipe, rows, count):
    with suppress(BrokenPipeError), pipe:
        for number, row in enumerate(islice(cycle(rows), count)):
            pipe.write(f'{{"id": {number}, {row}\n'.encode())


def memory(root):
    """The processes of a run, engines included, and their summed PSS and RSS in megabytes."""
    sizes = []
    with suppress(psutil.NoSuchProcess):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                sizes.append(process.memory_full_info())
    return len(sizes), sum(size.pss for size in sizes) / MEGABYTE, sum(size.rss for size in sizes) / MEGABYTE


def run(rows, count, cores, *, every):
    """A sample of a run on `cores` `every` so many seconds, and a last one as it ends. Times include start-up."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "results.jsonl")
        output.touch()
        pinned = ["taskset", "--cpu-list", ",".join(map(str, cores))]
        command = [*pinned, sys.executable, "-m", "symdiag", "diagnose", "-", "--model", "", "-o", output]
        began, written = time.monotonic(), 0
        with subprocess.Popen(command, stdin=subprocess.PIPE) as process, output.open("rb") as results:
            threading.Thread(target=feed, args=(process.stdin, rows, count), daemon=True).start()
            root = psutil.Process(process.pid)
            while not has_ended(process, every):
                written += results.read().count(b"\n")
                yield Sample(time.monotonic() - began, written, *memory(root))
        yield Sample(time.monotonic() - began, count, 0, 0, 0)
        with output.open("rb") as results:
            ids = [json.loads(line)["id"] for line in results]
    if process.returncode or ids != list(range(count)):
        sys.exit(f"the run failed a row, gave {len(ids):,} results for {count:,} chains, or gave them out of order")


def has_ended(process, seconds):
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None


def compare_cores(rows, count, cores):
    one, two = ([*run(rows, count, cores[:number], every=3600)][-1].seconds for number in (1, 2))
    print(f"{count:,} chains: {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f} times the throughput")


def run_corpus(rows, count, cores):
    print("| Tenth | Seconds | Processes | Mean PSS, MB | Peak PSS | Peak RSS |\n|---|---|---|---|---|---|", flush=True)
    samples = run(rows, count, cores, every=_SAMPLE_SECONDS)
    for tenth, group in groupby(
        samples, key=lambda each: min(10 * each.chains // count, 9) if each.processes else None
    ):
        part = list(group)
        seconds, pss = part[-1].seconds, [each.pss for each in part]
        if tenth is not None:
            cells = (seconds, max(each.processes for each in part), sum(pss) / len(pss), max(pss))
            cells += (max(each.rss for each in part),)
            print(f"| {tenth + 1} |", *(f"{cell:,.0f} |" for cell in cells), flush=True)
    print(f"\n{count:,} chains on {len(cores)} cores: {seconds:,.1f} s, {count / seconds:,.1f} chains a second")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--chains", type=int, default=PAPERS_CORPUS, help="in the long run")
    parser.add_argument("--sample", type=int, default=6000, help="chains in each run that compares one core with two")
    parser.add_argument("--only", choices=["cores", "corpus"])
    options = parser.parse_args()
    rows, cores = load(options.data), sorted(os.sched_getaffinity(0))[:2]
    if not rows or len(cores) < 2:
        parser.error("this needs two cores, and a folder of .jsonl files")
    if options.only != "corpus":
        compare_cores(rows, options.sample, cores)
    if options.only != "cores":
        run_corpus(rows, options.chains, cores)


if __name__ == "__main__":
    main()
