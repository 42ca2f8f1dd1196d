"""Small exact values at which a general claim seems to fail, so that the verifier need not search for them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice

from symdiag.logic.terms import Bind, Num, Sym, Term, app, num, substitute
from symdiag.translate.rules.mathematics.estimates import exact_value
from symdiag.translate.rules.mathematics.witness import Equation, solve

_FIRST_VALUES = (1, 2, 3, 0, 5)
_MAX_CHOICES = 4
"""Of which unknowns to solve for."""
_MAX_DENOMINATOR = 10_000

Instance = dict[str, Term]


def counterexample(equation: Equation, premises: Sequence[Equation]) -> Instance | None:
    names = sorted(equation.names.union(*(premise.names for premise in premises)))
    for point in _candidates(names, premises):
        instance: Instance = {name: Num(value) for name, value in point.items()}
        gaps = (exact_value(substitute(app("-", premise.left, premise.right), instance)) for premise in premises)
        if equation.holds({name: float(value) for name, value in point.items()}) is False and all(
            gap == 0 for gap in gaps
        ):
            return instance
    return None


def _candidates(names: list[str], premises: Sequence[Equation]) -> Iterator[dict[str, Fraction]]:
    for first in _FIRST_VALUES[: 1 if len(names) <= len(premises) else None]:
        for solved in islice(combinations(reversed(names), min(len(premises), len(names))), _MAX_CHOICES):
            fixed = [Equation(Sym(name), num(first + at)) for at, name in enumerate(names) if name not in solved]
            point = solve([*fixed, *premises], {})
            if point is not None and len(point) == len(names) and not any(value.imag for value in point.values()):
                yield {name: Fraction(value.real).limit_denominator(_MAX_DENOMINATOR) for name, value in point.items()}


def claimed_at(instance: Instance, formula: Term) -> Term:
    """What a general claim says of one instance."""
    for name in sorted(instance, reverse=True):
        formula = Bind("forall", name, app("list", instance[name]), formula)
    return formula
