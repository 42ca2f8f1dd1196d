"""Whether two expressions are the same for all values of their letters."""

from collections.abc import Iterator

from symdiag.logic.terms import uses_operator
from symdiag.translate.rules.mathematics.estimates import Point, estimate
from symdiag.translate.rules.mathematics.witness import Equation, typical
from symdiag.translate.rules.notation.signs import vocabulary

SLOW = vocabulary("""sin cos tan asin acos atan ln log exp root sum product integral limit gcd lcm floor ceiling""")
"""An identity that holds one of these can take a computer algebra system seconds to prove."""
_SMALL = 30
_TOO_LARGE = 1e8
"""Beyond this, a small difference between the sides is lost in rounding."""
_DERIVATIVE = frozenset({"derivative"})


def _points(names: frozenset[str]) -> Iterator[Point]:
    yield {name: typical(name, 11) for name in names}
    ordered = sorted(names)
    for first, stride in ((4, 3), (5 + 2 * len(names), -2)):
        yield {name: float(first + stride * index) for index, name in enumerate(ordered)}
    yield {name: typical(name, 12) / 4 for name in names}
    yield {name: -typical(name, 13) for name in names}


def _share(equation: Equation) -> float:
    is_estimated = not equation.is_linear and any(
        uses_operator(side, _DERIVATIVE) for side in (equation.left, equation.right)
    )
    return 1e-5 if is_estimated else 1e-9


def is_identity(equation: Equation) -> bool:
    """Whether it holds for typical positive values, or at least for whole ones."""
    share, points = _share(equation), _points(equation.names)
    first = equation.holds(next(points), share)
    if first or equation.is_linear:
        return bool(first) and (equation.is_linear or equation.is_smooth or bool(equation.holds(next(points), share)))
    wholes = [next(points), next(points)]
    if not all(equation.holds(point, share) for point in wholes):
        return False
    is_telling = any(abs(estimate(equation.left, point) or 0) < _TOO_LARGE for point in wholes)
    return is_telling or bool(equation.holds(dict.fromkeys(equation.names, 2.0), share))


def never_holds(equation: Equation) -> bool:
    """Whether it fails for values large and small, whole and negative, so that no unspoken range would save it."""
    points = [point for point in _points(equation.names) if abs(estimate(equation.left, point) or 0) < _TOO_LARGE]
    truths = [equation.holds(point, _share(equation)) for point in points]
    return True not in truths and truths.count(False) >= 2


def is_provable(equation: Equation) -> bool:
    """Whether the engines prove such an identity quickly, if it is one."""
    sides = (equation.left, equation.right)
    if equation.is_polynomial or any(uses_operator(side, _DERIVATIVE) for side in sides):
        return True
    is_small = len(equation.names) <= 1 and sum(side.size for side in sides) <= _SMALL
    return is_small and not any(uses_operator(side, SLOW) for side in sides)
