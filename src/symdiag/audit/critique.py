"""The light logical critique: faults that a translation shows by itself. The reader has already checked its sorts."""

from collections.abc import Iterator
from dataclasses import replace

from symdiag.logic.program import PROBLEM, Program
from symdiag.verify.dimensions import Dimensions
from symdiag.verify.rulings import Flaw
from symdiag.verify.verification import Verification, verify


def of_problem(program: Program, engine: str) -> Iterator[str]:
    """Premises that contradict each other, or that mix dimensions."""
    premises = tuple(each for each in program.statements if each.step == PROBLEM)
    yield from verify(replace(program, statements=premises, withdrawals=()), engine).contradictions
    dimensions = Dimensions()
    for premise in premises:
        if (clash := dimensions.clash(premise.formula)) and clash.certain:
            yield f"{premise.id} mixes {' with '.join(clash.dimensions)}"
        dimensions.learn(premise.formula)


def unbound(verification: Verification) -> dict[str, str]:
    """The claims that fail to follow only because they speak of a symbol that nothing introduces."""
    gaps = {each.statement.id: each.culprit for each in verification.failures if each.flaw is Flaw.UNSUPPORTED}
    introduced: set[str] = set()
    found = {}
    for statement in verification.program.statements:
        if (culprit := gaps.get(statement.id)) and (strangers := culprit.names - introduced):
            found[statement.id] = f"nothing before it says what {', '.join(sorted(strangers))} is"
        introduced |= statement.formula.names
    return found
