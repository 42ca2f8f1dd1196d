"""Whether changing one number or sign would make a statement right. A new condition is seldom so near to a truth."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from symdiag.logic.terms import ZERO, App, Num, Sym, Term, app
from symdiag.translate.rules.mathematics.estimates import FAILURES, Point, compiled
from symdiag.translate.rules.mathematics.precision import is_result
from symdiag.translate.rules.mathematics.witness import Equation, typical

_MAX_SIZE = 120
_MAX_SECANTS = 12
_SEEDS = (41, 42, 43, 44)
_CLOSE = 1e-8
_LINEAR = frozenset(("+", "-", "*", "neg"))


def is_nearly_identity(left: Term, right: Term) -> bool:
    """Sides of one shape, as in `(x - 1)^2 = (x - 3)^2`, are a condition, however near."""
    return _shape(left) != _shape(right) and _can_mend(left, right, [0.0] * len(_SEEDS))


def is_nearly_multiple(equation: Equation, other: Equation) -> bool:
    """Whether one change would make it a rearrangement of the other equation."""
    try:
        return _can_mend(equation.left, equation.right, [other.gap(_point(other.names, seed)) for seed in _SEEDS])
    except FAILURES:
        return False


def have_one_shape(one: Equation, other: Equation) -> bool:
    """Whether they have the same letters and functions on each side, whatever their numbers and signs."""
    return _shape(one.left) == _shape(other.left) and _shape(one.right) == _shape(other.right)


def count_terms(equation: Equation) -> int:
    return _count_terms(equation.left) + _count_terms(equation.right)


def _count_terms(term: Term) -> int:
    return sum(map(_count_terms, term.args)) if isinstance(term, App) and term.op in "+-" else int(term != ZERO)


def _shape(term: Term) -> list[str]:
    """Its letters, its functions, and a mark for each bracket and each calculation that is left to do."""
    if not isinstance(term, App) or not term.names:
        return [term.name] if isinstance(term, Sym) else [] if is_result(term) else ["#"]
    marks = [] if term.op in _LINEAR else [term.op]
    if term.op in ("*", "neg", "-"):
        enclosed = term.args[1:] if term.op == "-" else term.args
        marks += ["(" for arg in enclosed if isinstance(arg, App) and arg.op in "+-"]
    if term.op in "+*" and sum(not arg.names for arg in term.args) > 1:
        marks.append("#")
    return sorted([*marks, *(mark for arg in term.args for mark in _shape(arg))])


def _point(names: frozenset[str], seed: int) -> dict[str, complex]:
    return {name: typical(name, seed) for name in names}


def _loosened(term: Term, knobs: dict[str, complex]) -> Term:
    """The term with a symbol for each number and for the sign of each summand. `knobs` gets their present values."""

    def knob(value: float) -> Sym:
        knobs[name := f"?{len(knobs)}"] = value
        return Sym(name)

    if isinstance(term, Num):
        return knob(float(term.value))
    if not isinstance(term, App) or not term.args:
        return term
    args = [_loosened(arg, knobs) for arg in term.args]
    return App(term.op, tuple(app("*", knob(1), arg) for arg in args) if term.op in "+-" else tuple(args))


def _can_mend(left: Term, right: Term, target: list[complex]) -> bool:
    """Whether one knob makes the gaps between the sides, at some points, a multiple of those in `target`."""
    if left.size + right.size > _MAX_SIZE:
        return False
    knobs: dict[str, complex] = {}
    try:
        one, other = (compiled(_loosened(side, knobs)) for side in (left, right))
    except FAILURES:
        return False
    points = [{**_point(left.names | right.names, seed), **knobs} for seed in _SEEDS]

    def gap(point: Point) -> complex:
        return one(point) - other(point)

    def error(name: str, at: int, value: complex) -> complex:
        wanted = gap({**points[-1], name: value}) * target[at] / target[-1] if target[-1] else 0
        return gap({**points[at], name: value}) - wanted

    for name, start in knobs.items():
        with suppress(*FAILURES):
            value = _root(partial(error, name, 0), start)
            is_mended = (abs(error(name, at, value)) < _CLOSE * abs(error(name, at, start)) for at in range(3))
            if _CLOSE < abs(value) < 1 / _CLOSE and all(is_mended):
                return True
    return False


def _root(function: Callable[[complex], complex], start: complex) -> complex:
    last, value = start, start + 0.5
    before = function(last)
    for _ in range(_MAX_SECANTS):
        now = function(value)
        if now == before or abs(value - last) < 1e-13 * abs(value):
            break
        last, value, before = value, value - now * (value - last) / (now - before), now
    return value
