"""Chain in, diagnosis out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from symdiag.audit.attribution import Settlement, of_readings
from symdiag.chains.steps import check_problem, split_steps
from symdiag.diagnosis import Diagnosis, Status
from symdiag.engines.effort import BRISK
from symdiag.engines.solver import require
from symdiag.errors import InputError
from symdiag.logic.reader import read_program
from symdiag.translate import rules
from symdiag.verify.prover import Prover
from symdiag.verify.verification import conclude, located, verify, verify_with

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
    if model is None:
        return replace(concluded(problem, steps, by_rules(problem, steps, engine)), id=id)
    # Imported here, so that a run with no model does not pay for them.
    from symdiag.audit.inquiry import Inquiry
    from symdiag.translate.model.translator import Translator

    translator = Translator(model, problem, steps)
    inquiry = Inquiry(translator, problem, steps, engine)
    diagnosis = concluded(problem, steps, inquiry.run(witness=lambda: by_rules(problem, steps, engine).results))
    unchecked = [step.number for step in diagnosis.steps if step.status in (Status.UNCHECKED, Status.PARTIAL)]
    suspected = tuple(translator.opinions(unchecked)) if judge_unchecked else ()
    return replace(diagnosis, id=id, suspected=suspected, audit=inquiry.rounds, usage=translator.usage)


def by_rules(problem: str, steps: Sequence[str], engine: str) -> Settlement:
    readings = rules.read(problem, steps)
    literal, charitable = readings.literal, readings.charitable
    prover = Prover(literal.signature, engine, BRISK)
    verifications = {"literal": verify_with(prover, literal)}
    if verifications["literal"].failures and charitable is not literal:
        # The two readings share most of their formulas, and so most of their queries.
        is_alike = charitable.signature == literal.signature
        prover = prover if is_alike else Prover(charitable.signature, engine, BRISK)
        verifications["charitable"] = verify_with(prover, charitable)
    return of_readings(verifications, len(steps))


def concluded(problem: str, steps: Sequence[str], settlement: Settlement) -> Diagnosis:
    diagnosis = conclude(problem, steps, settlement.results, settlement.verifications)
    dismissed = (located(finding, steps[finding.step - 1]) for finding in settlement.mistranslations)
    return replace(diagnosis, findings=(*diagnosis.findings, *dismissed))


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
