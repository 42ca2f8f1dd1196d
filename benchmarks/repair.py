"""Run a repair experiment, and keep every round of every arm in OUT. A repeated command goes on where it stopped.

    python benchmarks/repair.py small DATA OUT --model NAME --base-url URL
    python benchmarks/repair.py strong DATA OUT --model NAME --batch-dir DIR

A small model writes its own chains, which are read by rule. A strong one translates and mends MR-Ben's.
`repair_curve.py` scores OUT.
"""

import argparse
import json
import random
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from symdiag.chains.steps import split_steps
from symdiag.evaluation.answers import AnswerMatching
from symdiag.history import Assessment
from symdiag.llm import Model, Pending, open_model
from symdiag.revision.loop import Loop
from symdiag.revision.symbolic import Symbolic
from symdiag.revision.verifier import Case, Verifier
from symdiag.revision.writer import Writer

Row = dict[str, Any]
SEED = 0
ROUNDS = 2
SMALL_TEMPERATURE = 0.7
SMALL_MAX_TOKENS = 320
SMALL_SETS = {"gsm8k-reference": (74, 200), "mistake-arithmetic": (22, 70)}
"""How many problems to draw from each set, and the most characters in one: a CPU reads only a few words a second."""
STRONG_CHAINS = {"flawed": 20, "clean": 10}

_CRITIQUE = "Review your solution. Is every step correct? Start with Yes or No. Then give one short reason."


@dataclass(frozen=True)
class SelfCritique:
    """The writer reviews its own chain in the same conversation. A small model cannot keep to the judge's form."""

    writer: Writer
    name: str = "critique"
    is_oracle: bool = False

    def assess(self, case: Case) -> Assessment:
        reply = self.writer.follow_up("critique", case.problem, case.steps, _CRITIQUE)
        if not (said := re.match(r"\W*(yes|no)\b", reply.text or "", re.IGNORECASE)):
            return Assessment(flagged=None, reason=reply.failure or f"the review gives no verdict: {reply.text}")
        advice = f"Your review said: {reply.text}\nWrite the solution again from the start."
        return Assessment(flagged=said[1].lower() == "no", feedback=advice)


class Remembered:
    """Gives every arm the same assessment of the same chain."""

    def __init__(self, verifier: Verifier) -> None:
        self.name, self.is_oracle, self.assess = verifier.name, verifier.is_oracle, cache(verifier.assess)


def shuffled(data: Path, name: str) -> list[Row]:
    """One row for each problem."""
    rows = [{**json.loads(line), "set": name} for line in (data / f"{name}.jsonl").read_text("utf-8").splitlines()]
    random.Random(f"{SEED}-repair-{name}").shuffle(rows)
    return list({row["problem"]: row for row in rows}.values())


def small_problems(data: Path) -> list[Row]:
    drawn = [
        {"id": row["id"], "problem": row["problem"], "answer": row["answer"], "set": name}
        for name, (count, longest) in SMALL_SETS.items()
        for row in [row for row in shuffled(data, name) if len(row["problem"]) <= longest][:count]
    ]
    return random.Random(SEED).sample(drawn, len(drawn))


def strong_chains(data: Path) -> list[Row]:
    rows = shuffled(data, "mrben-math")
    flawed, clean = ([row for row in rows if bool(row["first_error"]) is wrong] for wrong in (True, False))
    return flawed[: STRONG_CHAINS["flawed"]] + clean[: STRONG_CHAINS["clean"]]


def arms(model: Model, experiment: str) -> dict[str, Loop]:
    small = experiment == "small"
    writer = Writer(model, SMALL_TEMPERATURE if small else 0)
    loop = Loop(verifier=Remembered(Symbolic(model=None if small else model)), writer=writer)
    both = {"feedback": loop, "retry": replace(loop, gives_feedback=False)}
    others = {"critique": SelfCritique(Writer(model)), "oracle": AnswerMatching()} if small else {}
    return {**{name: replace(loop, verifier=verifier) for name, verifier in others.items()}, **both}


def measure(row: Row, loops: dict[str, Loop]) -> Row | None:
    """The row with a stored repair for each arm, or None while one waits for batch results."""
    if "steps" not in row:
        reply = loops["feedback"].writer.write(row["problem"])
        if reply.text is None:
            return {**row, "unwritten": reply.failure}
        row = {**row, "steps": split_steps(reply.text)}
    repairs = {}
    # Round by round, so that a server still has the chain in memory when the next arm asks about it.
    for rounds, (name, loop) in product(range(1, ROUNDS + 1), loops.items()):
        answer = row["answer"] if loop.verifier.is_oracle else None
        case = Case(id=row["id"], problem=row["problem"], steps=tuple(row["steps"]), answer=answer)
        try:
            repairs[name] = replace(loop, rounds=rounds).run(case).to_dict()
        except Pending:
            repairs.pop(name, None)
    return {**row, "arms": repairs} if len(repairs) == len(loops) else None


def measured(rows: list[Row], loops: dict[str, Loop], threads: int) -> Iterator[Row | None]:
    with ThreadPoolExecutor(threads) as pool:
        yield from (future.result() for future in as_completed(pool.submit(measure, row, loops) for row in rows))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("experiment", choices=["small", "strong"])
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--batch-dir")
    parser.add_argument("--concurrency", type=int, default=16)
    options = parser.parse_args()
    small = options.experiment == "small"
    options.out.touch()
    done = {json.loads(line)["id"] for line in options.out.read_text("utf-8").splitlines()}
    rows = [row for row in (small_problems if small else strong_chains)(options.data) if row["id"] not in done]
    settings = {"max_tokens": SMALL_MAX_TOKENS, "timeout": 3600} if small else {}
    settings |= {name: getattr(options, name) for name in ("base_url", "batch_dir", "concurrency")}
    with open_model(options.model, **settings) as model, options.out.open("a", encoding="utf-8") as out:
        for row in filter(None, measured(rows, arms(model, options.experiment), options.concurrency if small else 1)):
            print(json.dumps(row), file=out, flush=True)
        if waiting := model.flush():
            print(f"waiting for the results of {waiting}", file=sys.stderr)
    return 3 if waiting else 0


if __name__ == "__main__":
    sys.exit(main())
