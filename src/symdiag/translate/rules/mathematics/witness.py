"""A search for one point at which some equations all hold, by Newton's method."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import repeat
from math import hypot, inf, log10
from operator import add, methodcaller, mul, sub, truediv
from zlib import crc32

from symdiag.logic.terms import App, Bind, Num, Sym, Term, children
from symdiag.translate.rules.mathematics.estimates import FAILURES, STEPWISE, Compiled, Point, are_close, compiled

_conjugate = methodcaller("conjugate")
_FIELD = frozenset({"+", "-", "*", "/", "neg"})
_MAY_JUMP = STEPWISE | {"^"}
_ITERATIONS = 32
_PATIENCE = 4
"""Steps in a row that may fail to halve the error before a start is given up."""
_MAX_DEGREE, _MAX_DENOMINATOR = 4, 10_000
_HALVINGS = 4
_FEW = 4
"""More unknowns than this get one second chance, not several."""
_SOLVED, _HOLDS, _DEPENDENT = 1e-12, 1e-7, 1e-5
_NEARLY = 1e-3
_SCALES = (-1, 0.6 + 0.7j, 19, 0.17)
"""Starting points are these multiples of a typical one, to reach roots of any sign and size."""


@dataclass(slots=True, eq=False)
class Equation:
    left: Term
    right: Term
    names: frozenset[str] = field(init=False)
    is_linear: bool = field(init=False)
    _sides: tuple[Compiled, Compiled] = field(init=False)

    def __post_init__(self) -> None:
        self.names = self.left.names | self.right.names
        self.is_linear = _is_linear(self.left) and _is_linear(self.right)
        self._sides = compiled(self.left), compiled(self.right)

    @property
    def is_smooth(self) -> bool:
        return self.is_linear or (_is_smooth(self.left) and _is_smooth(self.right))

    @property
    def is_tame(self) -> bool:
        """Whether the engines decide it at once: it is linear, or a small polynomial in one unknown."""
        return (self.is_linear or len(self.names) == 1) and self.is_polynomial

    @property
    def is_polynomial(self) -> bool:
        return _is_rational(self.left, False) and _is_rational(self.right, False)

    @property
    def is_rational(self) -> bool:
        return _is_rational(self.left, True) and _is_rational(self.right, True)

    @property
    def degree(self) -> int:
        """Of a polynomial equation, going by how fast its sides part."""
        with suppress(*FAILURES):
            near, far = (abs(self.gap({name: typical(name) * size for name in self.names})) for size in (1e6, 1e7))
            return round(log10(far / near))
        return 0

    def ratio_to(self, other: "Equation") -> Fraction | None:
        """The number that the other equation is multiplied by to give this one, if there is one."""
        points = [{name: typical(name, seed) for name in self.names | other.names} for seed in (21, 22)]
        try:
            first, second = (self.gap(point) / other.gap(point) for point in points)
            if not are_close(first, second):
                return None
            whole = round(first.real)
            is_whole = abs(first - whole) < _HOLDS
            ratio = Fraction(whole) if is_whole else Fraction(first.real).limit_denominator(_MAX_DENOMINATOR)
        except FAILURES:
            return None
        return ratio if ratio and are_close(first, float(ratio)) else None

    def gap(self, point: Point) -> complex:
        return self._sides[0](point) - self._sides[1](point)

    def holds(self, point: Point, share: float = _HOLDS) -> bool | None:
        """Whether the sides agree to within `share` of their size, or None if one has no value."""
        try:
            left, right = self._sides[0](point), self._sides[1](point)
            small, large = abs(left), abs(right)
            if small > large:
                small, large = large, small
            return abs(left - right) <= share * (large if small > share else 1)
        except FAILURES:
            return None


def _is_linear(term: Term) -> bool:
    if not term.names or term.depth == 1:
        return True
    if not isinstance(term, App) or term.op not in _FIELD or (term.op == "/" and term.args[1].names):
        return False
    return (term.op != "*" or len([arg for arg in term.args if arg.names]) == 1) and all(map(_is_linear, term.args))


def _is_smooth(term: Term) -> bool:
    """Whether no unknown stands where only a whole number will do."""
    if not term.names or term.operators.isdisjoint(_MAY_JUMP):
        return True
    if isinstance(term, App) and term.op == "^" and isinstance(base := term.args[0], Num) and base.number < 0:
        return False
    return not (isinstance(term, (App, Bind)) and term.op in STEPWISE) and all(map(_is_smooth, children(term)))


def _is_rational(term: Term, may_divide: bool) -> bool:
    """Whether it is a polynomial of low degree or, if it `may_divide` by unknowns, a quotient of such."""
    if not isinstance(term, App):
        return term.depth == 1
    if term.op == "^":
        base, times = term.args
        if not (isinstance(times, Num) and isinstance(times.number, int)):
            return False
        return (0 <= times.number <= _MAX_DEGREE or not base.names) and _is_rational(base, may_divide)
    if term.op not in _FIELD or (term.op == "/" and term.args[1].names and not may_divide):
        return False
    return all(map(_is_rational, term.args, repeat(may_divide)))


@lru_cache(maxsize=1024)
def typical(name: str, seed: int = 0) -> float:
    """A repeatable value between 1 and 3 that satisfies no equation by accident."""
    return 1 + pow(crc32(name.encode()) + 7919 * seed, 3, 1_000_003) / 500_000


def solve(equations: Sequence[Equation], near: Point) -> dict[str, complex] | None:
    """A common solution, close to `near` if there is one there. None proves nothing."""
    names = frozenset().union(*(equation.names for equation in equations))
    point = {name: near[name] if name in near else typical(name) for name in sorted(names)}
    try:
        rest, free = _propagate(list(equations), point)
        idle = _take_idle(rest, free)
        if any(equation.names.isdisjoint(free) and not equation.holds(point) for equation in rest):
            return None
        if not _search([equation for equation in rest if not equation.names.isdisjoint(free)], free, point):
            return None
        for name, equation in reversed(idle):
            point[name] -= equation.gap(point)
    except FAILURES:
        return None
    return {name: value if abs(value.imag) > _HOLDS * abs(value) else value.real for name, value in point.items()}


def solutions(equations: Sequence[Equation]) -> Iterator[dict[str, complex]]:
    """Solutions from a few starting points far apart, which may lie on different branches."""
    names = frozenset().union(*(equation.names for equation in equations))
    is_linear = all(equation.is_linear for equation in equations)
    for seed, signs in enumerate(((1, 1),) if is_linear else ((1, 1), (-1, 3), (3, -1)), start=31):
        start = {name: typical(name, seed) * signs[index % 2] for index, name in enumerate(sorted(names))}
        if (point := solve(equations, start)) is not None:
            yield point


def _gives(equation: Equation) -> str | None:
    """The symbol that an equation is solved for."""
    left = equation.left
    return left.name if isinstance(left, Sym) and left.name not in equation.right.names else None


def _propagate(equations: list[Equation], point: dict[str, complex]) -> tuple[list[Equation], set[str]]:
    """Fix each symbol that one equation settles alone. Returns the other equations and symbols."""
    free, count = set(point), 0
    while count != (count := len(equations)):
        for equation in equations[:]:
            if len(unknowns := equation.names & free) != 1:
                continue
            (name,) = unknowns
            if _gives(equation) == name:
                point[name] = compiled(equation.right)(point)
            elif equation.is_linear and (slope := _slope(equation, name, point, equation.gap(point))):
                point[name] -= equation.gap(point) / slope
                point[name] -= equation.gap(point) / slope
            else:
                continue
            free.remove(name)
            equations.remove(equation)
    return equations, free


def _take_idle(equations: list[Equation], free: set[str]) -> list[tuple[str, Equation]]:
    """Remove the equations that only give a value to a symbol which no other mentions."""
    idle = []
    for equation in equations[:]:
        if (name := _gives(equation)) in free and sum(name in other.names for other in equations) == 1:
            equations.remove(equation)
            idle.append((name or "", equation))
    return idle


def _search(equations: list[Equation], free: set[str], point: dict[str, complex]) -> bool:
    if not equations:
        return True
    names = sorted(name for name in free if any(name in equation.names for equation in equations))
    scales = () if all(equation.is_linear for equation in equations) else _SCALES[: 1 if len(names) > _FEW else None]
    for seed, scale in enumerate((None, *scales)):
        point.update({name: typical(name, seed) * scale for name in names} if scale else {})
        with suppress(*FAILURES):
            _descend(equations, names, point)
            if all(equation.holds(point) for equation in equations):
                return True
    return False


def _descend(equations: list[Equation], names: list[str], point: dict[str, complex]) -> None:
    best, waited = inf, 0
    gaps: dict[Equation, complex] = {}
    for _ in range(_ITERATIONS):
        if (not gaps or best < _NEARLY) and all(equation.holds(point, _SOLVED) for equation in equations):
            return
        moves, basis = _newton_step(equations, names, point, gaps)
        if all(abs(move) <= _SOLVED * (1 + abs(point[name])) for name, move in zip(names, moves, strict=True)):
            return
        error, gaps = _advance(basis, names, moves, point)
        best, waited = (error, 0) if error < best / 2 else (best, waited + 1)
        if waited == _PATIENCE:
            return


def _advance(
    gaps: dict[Equation, complex], names: list[str], moves: list[complex], point: dict[str, complex]
) -> tuple[float, dict[Equation, complex]]:
    """Move as far as lessens the error, and return what is left of it, in all and in each equation."""
    error = before = sum(map(abs, gaps.values()))
    starts = [*zip(names, map(point.__getitem__, names), moves, strict=True)]
    for halving in range(_HALVINGS):
        for name, value, move in starts:
            point[name] = value + move / 4**halving
        try:
            left = {equation: equation.gap(point) for equation in gaps}
        except FAILURES:
            left = {}
        else:
            if (error := sum(map(abs, left.values()))) < before:
                break
    return error, left


def rank(equations: Sequence[Equation], point: Point) -> int:
    """How many of the equations are independent near `point`."""
    names = sorted(frozenset().union(*(equation.names for equation in equations)))
    try:
        return len(_newton_step(equations, names, {name: point[name] for name in names}, {})[1])
    except FAILURES:
        return len(equations)


def _newton_step(
    equations: Sequence[Equation], names: list[str], point: dict[str, complex], gaps: dict[Equation, complex]
) -> tuple[list[complex], dict[Equation, complex]]:
    """The least relative move that satisfies the linearised equations, skipping those that earlier ones settle.

    `gaps` has those that are already known at `point`. With the move come the gaps of the equations that it heeds.
    """
    if len(names) == 1:
        return _step_along(equations, names[0], point, gaps)
    sizes = [1 + abs(point[name]) for name in names]
    move: list[complex] = [0.0] * len(names)
    basis: list[tuple[list[complex], list[complex]]] = []
    independent = {}
    for equation in equations:
        gap = gaps[equation] if equation in gaps else equation.gap(point)
        slopes = [_slope(equation, name, point, gap) if name in equation.names else 0.0 for name in names]
        free = slopes = [*map(mul, slopes, sizes)]
        for conjugates, row in basis:
            if overlap := sum(map(mul, free, conjugates)):
                free = [*map(sub, free, map(mul, row, repeat(overlap)))]
        length = hypot(*map(abs, free))
        if length <= _DEPENDENT * max(map(abs, slopes)):
            continue
        row = [*map(truediv, free, repeat(length))]
        basis.append((conjugates := [*map(_conjugate, row)], row))
        independent[equation] = gap
        distance = -(gap + sum(map(mul, slopes, move))) / length
        move = [*map(add, move, map(mul, conjugates, repeat(distance)))]
        if len(basis) == len(names):
            break
    return [*map(mul, move, sizes)], independent


def _step_along(
    equations: Sequence[Equation], name: str, point: dict[str, complex], gaps: dict[Equation, complex]
) -> tuple[list[complex], dict[Equation, complex]]:
    """With one unknown, the first equation that feels it settles the move."""
    for equation in equations:
        gap = gaps[equation] if equation in gaps else equation.gap(point)
        if name in equation.names and (slope := _slope(equation, name, point, gap)):
            return [-gap / slope], {equation: gap}
    return [0.0], {}


def _slope(equation: Equation, name: str, point: dict[str, complex], gap: complex) -> complex:
    value = point[name]
    step = (1 + abs(value)) * (1 if equation.is_linear else 1e-7)
    point[name] = value + step
    try:
        return (equation.gap(point) - gap) / step
    finally:
        point[name] = value
