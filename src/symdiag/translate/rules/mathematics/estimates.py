"""Floating-point values of terms. They only choose between readings; what is true is for the verifier to prove."""

import cmath
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, TypeAlias

from symdiag.logic.arithmetic import FUNCTIONS, NoValueError
from symdiag.logic.evaluate import value_of
from symdiag.logic.terms import App, Bind, Num, Sym, Term
from symdiag.translate.rules.notation.signs import listed

Point: TypeAlias = Mapping[str, complex]
Compiled: TypeAlias = Callable[[Point], complex]

FAILURES = (ArithmeticError, ValueError, LookupError, NoValueError)
"""What a compiled term raises where it has no value."""

_NOISE = 1e-9
_MAX_TERMS = 200
_STEP = 1e-5


def _real(value: complex) -> float:
    if abs(value.imag) > _NOISE:
        raise ValueError
    return value.real


def _power(base: complex, exponent: complex) -> complex:
    if not base.imag and not exponent.imag:
        if base.real >= 0 or exponent.real % 1 == 0:
            return math.pow(base.real, exponent.real)
        ratio = Fraction(exponent.real).limit_denominator(99)
        if ratio.denominator % 2 and abs(ratio - exponent.real) < _NOISE:
            return math.pow(-base.real, exponent.real) * (-1 if ratio.numerator % 2 else 1)
    return complex(base) ** exponent


def _exactly(name: str) -> Callable[..., complex]:
    def function(*values: complex) -> complex:
        result: Any = FUNCTIONS[name](*(Fraction(round(_real(value), 9)) for value in values))
        return float(result)

    return function


def _factorial(value: complex) -> float:
    return math.gamma(_real(value) + 1)


def _binomial(top: complex, bottom: complex) -> complex:
    if _real(bottom) % 1 == 0 and 0 <= bottom.real <= _MAX_TERMS:
        return math.prod((top - index) / (index + 1) for index in range(int(bottom.real)))
    return _factorial(top) / _factorial(bottom) / _factorial(top - bottom)


STEPWISE = frozenset({"floor", "ceiling", "mod", "//", "gcd", "lcm", "round", "sum", "product"})
"""Operators whose value jumps, so that no slope leads to a solution."""
_CONSTANTS = {"pi": math.pi, "imag": 1j}
_OPERATORS: dict[str, Callable[..., complex]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "ln": cmath.log,
    "root": lambda value, degree: _power(value, 1 / degree),
    "min": lambda *values: min(map(_real, values)),
    "max": lambda *values: max(map(_real, values)),
    "factorial": _factorial,
    "binomial": _binomial,
    **{name: getattr(cmath, name) for name in listed("sqrt exp log sin cos tan asin acos atan")},
    **{name: _exactly(name) for name in STEPWISE if name in FUNCTIONS},
}
_JOINED: dict[str, Callable[[Compiled, Compiled], Compiled]] = {
    "+": lambda left, right: lambda point: left(point) + right(point),
    "-": lambda left, right: lambda point: left(point) - right(point),
    "*": lambda left, right: lambda point: left(point) * right(point),
    "/": lambda left, right: lambda point: left(point) / right(point),
}
"""The commonest operators, spelled out to save a call each."""
_WITH_NUMBER: dict[str, Callable[[Compiled, complex], Compiled]] = {
    "+": lambda left, number: lambda point: left(point) + number,
    "-": lambda left, number: lambda point: left(point) - number,
    "*": lambda left, number: lambda point: left(point) * number,
    "/": lambda left, number: lambda point: left(point) / number,
}
_MAX_JOINED = 8
_SMALL_POWERS = frozenset(range(1, 13))


def _no_value(_: Point) -> complex:
    raise ValueError


@lru_cache(maxsize=2048)
def compiled(term: Term) -> Compiled:
    if isinstance(term, Sym):
        return operator.itemgetter(term.name)
    if term.names:
        return _composed(term)
    try:
        constant = float(term.number) if isinstance(term, Num) else _composed(term)({})
    except FAILURES:
        return _no_value
    return lambda _: constant


def _composed(term: Term) -> Compiled:
    if isinstance(term, Bind):
        return _binder(term)
    if not isinstance(term, App) or (term.op not in _OPERATORS and term.op not in _CONSTANTS):
        return _no_value
    if not term.args:
        return lambda _: _CONSTANTS[term.op]
    function, parts = _OPERATORS[term.op], [compiled(arg) for arg in term.args]
    if len(parts) == 1:
        only = parts[0]
        return lambda point: function(only(point))
    if term.op == "^" and isinstance(times := term.args[1], Num) and times.number in _SMALL_POWERS:
        base, exponent = parts[0], float(times.number)
        return lambda point: base(point) ** exponent
    if term.op in _JOINED and len(parts) <= _MAX_JOINED:
        return _joined(term, parts)
    if term.op in ("+", "*"):
        return lambda point: reduce(function, [part(point) for part in parts])
    return lambda point: function(*[part(point) for part in parts])


def _joined(term: App, parts: list[Compiled]) -> Compiled:
    op, pairs = term.op, [*zip(term.args, parts, strict=True)]
    if op in "+*" and not term.args[0].names:
        pairs[:2] = pairs[1::-1]
    whole = pairs[0][1]
    for arg, part in pairs[1:]:
        is_number = not arg.names and part is not _no_value
        whole = _WITH_NUMBER[op](whole, part({})) if is_number else _JOINED[op](whole, part)
    return whole


def _binder(binder: Bind) -> Compiled:
    body, var = compiled(binder.body), binder.var
    if binder.op == "derivative":
        at = compiled(binder.domain)
        return lambda point: (
            (body({**point, var: at(point) + _STEP}) - body({**point, var: at(point) - _STEP})) / (2 * _STEP)
        )
    if binder.op not in ("sum", "product") or not isinstance(binder.domain, App) or _has_binder(binder.body):
        return _no_value
    low, high = map(compiled, binder.domain.args)

    def series(point: Point) -> complex:
        first, last = _real(low(point)), _real(high(point))
        if first % 1 or last % 1 or not 0 <= last - first <= _MAX_TERMS:
            raise ValueError
        values = [body({**point, var: index}) for index in range(int(first), int(last) + 1)]
        return sum(values) if binder.op == "sum" else math.prod(values)

    return series


def _has_binder(term: Term) -> bool:
    return isinstance(term, Bind) or (isinstance(term, App) and any(map(_has_binder, term.args)))


def estimate(term: Term, point: Point | None = None) -> complex | None:
    try:
        value = compiled(term)(point or {})
        return value if math.isfinite(abs(value)) else None
    except FAILURES:
        return None


@lru_cache(maxsize=1024)
def exact_value(term: Term) -> Fraction | None:
    """Like `value_of`, but it leaves long sums to the verifier, which has a budget for them."""
    return None if _has_binder(term) and estimate(term) is None else value_of(term)


def are_close(left: complex, right: complex, share: float = _NOISE) -> bool:
    return abs(left - right) <= share * (max(abs(left), abs(right)) if left and right else 1)
