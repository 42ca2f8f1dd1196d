"""Chain in, diagnosis out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from symdiag.audit import attribution
from symdiag.chains.steps import check_problem, split_steps
from symdiag.diagnosis import Diagnosis
from symdiag.engines.solver import require
from symdiag.errors import InputError
from symdiag.logic.reader import read_program
from symdiag.translate import rules
from symdiag.verify.verification import conclude, located, verify

if TYPE_CHECKING:
    from symdiag.llm import Model


def diagnose(
    problem: str,
    chain: str | Sequence[str],
    *,
    id: str | int | None = None,
    engine: str = "auto",
    model: "Model | None" = None,
    judge_unchecked: bool = False,
) -> Diagnosis:
    require(engine)
    problem, steps = check_problem(problem), split_steps(chain)
    return replace(_by_rules(problem, steps, engine), id=id)


def _by_rules(problem: str, steps: Sequence[str], engine: str) -> Diagnosis:
    readings = rules.read(problem, steps)
    literal = charitable = verify(readings.literal, engine)
    branches = {"literal": literal}
    if literal.failures and readings.charitable is not readings.literal:
        charitable = branches["charitable"] = verify(readings.charitable, engine)
    results, misread = attribution.of_readings(literal, charitable, len(steps))
    diagnosis = conclude(problem, steps, results, branches)
    return replace(diagnosis, findings=(*diagnosis.findings, *(located(f, steps[f.step - 1]) for f in misread)))


def verify_program(text: str, *, id: str | int | None = None, engine: str = "auto") -> Diagnosis:
    """A program has no chain beside it, so the text of each step is its quotes."""
    require(engine)
    program = read_program(text)
    if not program.last_step:
        raise InputError("the program has no steps; add a clause such as claim(1, c1, Formula, [], Quote)")
    quotes: defaultdict[int, dict[str, None]] = defaultdict(dict)
    for statement in program.statements:
        quotes[statement.step][statement.quote] = None
    numbers = range(1, program.last_step + 1)
    verification = verify(program, engine)
    texts = ["; ".join(filter(None, quotes[number])) for number in numbers]
    diagnosis = conclude("", texts, [verification.step(number) for number in numbers], {"program": verification})
    return replace(diagnosis, id=id)
