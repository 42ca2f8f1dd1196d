"""What each operator means on exact values. Sizes are bounded before anything is computed."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Collection
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from symdiag.logic.terms import Atom

Number: TypeAlias = int | Fraction
Value: TypeAlias = Number | bool | Atom | frozenset[Any] | tuple[Any, ...] | range

MAX_BITS = 100_000
"""About 30,000 digits. One operation on numbers of this size takes milliseconds."""
MAX_FACTORIAL = 8_000
"""The factorial of this still fits in `MAX_BITS`."""
MAX_MEMBERS = 100_000
"""The largest set that is built, as opposed to a range that is only walked through."""
_TRIAL_DIVISORS = 2_000
_MAX_FACTORED_BITS = 100
_MAX_PRIME_BITS = 256


class NoValueError(Exception):
    """The term has no exact value that can be worked out here: it is irrational, or not closed."""


class UndefinedError(NoValueError):
    """The term denotes nothing, like 1/0."""


class TooLargeError(NoValueError):
    """Working it out would pass a size or work limit."""


def bits(value: Number) -> int:
    top, bottom = value.as_integer_ratio()
    return (abs(top) | bottom).bit_length()


def _bounded(value: Number) -> Number:
    if (value.bit_length() if type(value) is int else bits(value)) > MAX_BITS:
        raise TooLargeError
    return value


def quotient(top: Number, bottom: Number) -> Number:
    """An `int` if it is whole."""
    if type(top) is int and type(bottom) is int and not top % bottom:
        return top // bottom
    (a, b), (c, d) = top.as_integer_ratio(), bottom.as_integer_ratio()
    return Fraction(a * d, b * c)


def _whole(value: Number, least: int | None = None) -> int:
    if value.denominator != 1 or (least is not None and value < least):
        raise UndefinedError
    return value.numerator


def _divisor(value: Number) -> Number:
    if value == 0:
        raise UndefinedError
    return value


def _integer_root(value: int, degree: int) -> int:
    if value < 2:
        return value
    if degree >= value.bit_length():
        raise NoValueError
    if degree == 2:
        root = math.isqrt(value)
    else:
        from flint import fmpz

        root = int(fmpz(value).root(degree))
    if root**degree != value:
        raise NoValueError
    return root


def power(base: Number, exponent: Number) -> Number:
    """An odd root of a negative number is the real one, and 0^0 is 1."""
    times, degree = exponent.as_integer_ratio()
    if (times < 0 and base == 0) or (degree % 2 == 0 and base < 0):
        raise UndefinedError
    if degree > 1:
        root = Fraction(_integer_root(abs(base.numerator), degree), _integer_root(base.denominator, degree))
        base = -root if base < 0 else root
    if base in (0, 1, -1):
        times = times and 2 - times % 2
    elif (bits(base) - 1) * abs(times) > MAX_BITS:
        raise TooLargeError
    return _bounded(base**times if times >= 0 else Fraction(base) ** times)


def _log(value: Number, base: Number) -> Number:
    if value <= 0 or base <= 0 or base == 1:
        raise UndefinedError
    top, bottom = (math.log(x.numerator) - math.log(x.denominator) for x in (value, base))
    guess = Fraction(top / bottom if bottom else 0).limit_denominator(64)
    if power(base, guess) != value:
        raise NoValueError
    return guess


def _factorial(value: Number) -> int:
    if _whole(value, 0) > MAX_FACTORIAL:
        raise TooLargeError
    return math.factorial(value.numerator)


def _binomial(top: Number, bottom: Number) -> Number:
    count = _whole(bottom)
    natural = top.denominator == 1 and top >= 0
    if natural:
        count = min(count, top.numerator - count)
    if count < 0:
        return 0
    if count * bits(top) > MAX_BITS:
        raise TooLargeError
    if natural:
        return math.comb(top.numerator, count)
    falling = math.prod(top.numerator - index * top.denominator for index in range(count))
    return Fraction(falling, top.denominator**count * _factorial(count))


def factorise(value: int) -> Counter[int]:
    factors: Counter[int] = Counter()
    for divisor in range(2, _TRIAL_DIVISORS):
        if divisor * divisor > value:
            return factors + Counter([value] if value > 1 else [])
        while value % divisor == 0:
            factors[divisor] += 1
            value //= divisor
    if value.bit_length() > _MAX_FACTORED_BITS:
        raise TooLargeError
    from flint import fmpz

    return factors + Counter({int(prime): times for prime, times in fmpz(value).factor()})


def _is_prime(value: Number) -> bool:
    if value.denominator != 1 or value < 2:
        return False
    whole = value.numerator
    if any(whole % divisor == 0 for divisor in range(2, min(math.isqrt(whole) + 1, _TRIAL_DIVISORS))):
        return False
    if whole < _TRIAL_DIVISORS**2:
        return True
    if whole.bit_length() > _MAX_PRIME_BITS:
        raise TooLargeError
    from flint import fmpz

    return bool(fmpz(whole).is_prime())


def _over_primes(factor: Callable[[int, int], int]) -> Callable[[Number], int]:
    return lambda value: math.prod(factor(prime, times) for prime, times in factorise(_whole(value, 1)).items())


def _divisors(value: Number) -> frozenset[int]:
    found = [1]
    for prime, times in factorise(_whole(value, 1)).items():
        if len(found) * (times + 1) > MAX_MEMBERS:
            raise TooLargeError
        found = [divisor * prime**exponent for divisor in found for exponent in range(times + 1)]
    return frozenset(found)


def _digits(value: Number) -> tuple[int, ...]:
    return Decimal(_whole(value)).as_tuple().digits


def _digit(value: Number, place: Number) -> int:
    digits = _digits(value)
    return digits[-1 - place.numerator] if _whole(place, 0) < len(digits) else 0


def _size(members: Collection[Any]) -> int:
    return max(members.stop - members.start, 0) if isinstance(members, range) else len(members)


def _as_set(members: Collection[Any]) -> frozenset[Any]:
    if _size(members) > MAX_MEMBERS:
        raise TooLargeError
    return frozenset(members)


def _member(value: Any, members: Collection[Any]) -> bool:
    if isinstance(members, range):
        return bool(value.denominator == 1 and value.numerator in members)
    return value in members


def _only_at(point: int, result: int) -> Callable[[Number], int]:
    """A transcendental function, which is rational at one rational point only."""

    def function(value: Number) -> int:
        if value != point:
            raise NoValueError
        return result

    return function


def _fold(step: Callable[[Any, Any], Number]) -> Callable[..., Number]:
    def folded(total: Number, *values: Number) -> Number:
        for value in values:
            total = step(total, value)
            if type(total) is not int or total.bit_length() > MAX_BITS:
                _bounded(total)
        return total

    return folded


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "true": lambda: True,
    "false": lambda: False,
    "not": operator.not_,
    **dict.fromkeys(("=", "iff"), operator.eq),
    **dict.fromkeys(("\\=", "xor"), operator.ne),
    "<": operator.lt,
    "=<": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "distinct": lambda *values: len(set(values)) == len(values),
    "approx": lambda left, right, tolerance: abs(left - right) <= tolerance,
    "+": _fold(operator.add),
    "*": _fold(operator.mul),
    "-": lambda left, right: _bounded(left - right),
    "/": lambda left, right: _bounded(quotient(left, _divisor(right))),
    "//": lambda left, right: left // _divisor(right),
    "mod": lambda left, right: left % _divisor(right),
    "^": power,
    "sqrt": lambda value: power(value, Fraction(1, 2)),
    "root": lambda value, degree: power(value, Fraction(1, _divisor(degree))),
    "log": _log,
    "neg": operator.neg,
    "abs": abs,
    **dict.fromkeys(("re", "conj"), operator.pos),
    "im": lambda _: 0,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "floor": math.floor,
    "ceiling": math.ceil,
    "round": lambda value: math.floor(value + Fraction(1, 2)),
    "gcd": lambda *values: math.gcd(*map(_whole, values)),
    "lcm": lambda *values: _fold(math.lcm)(1, *map(_whole, values)),
    "factorial": _factorial,
    "binomial": _binomial,
    **dict.fromkeys(("sin", "tan", "asin", "atan"), _only_at(0, 0)),
    **dict.fromkeys(("cos", "exp"), _only_at(0, 1)),
    **dict.fromkeys(("ln", "acos"), _only_at(1, 0)),
    "integer": lambda value: value.denominator == 1,
    "even": lambda value: value % 2 == 0,
    "odd": lambda value: value % 2 == 1,
    "square": lambda value: value.denominator == 1 and value >= 0 and math.isqrt(value.numerator) ** 2 == value,
    "prime": _is_prime,
    "divides": lambda divisor, value: (value % divisor if divisor else value) == 0,
    "digit": _digit,
    "digit_sum": lambda value: sum(_digits(value)),
    "digit_count": lambda value: len(_digits(value)),
    "divisor_count": _over_primes(lambda _, times: times + 1),
    "divisor_sum": _over_primes(lambda prime, times: (prime ** (times + 1) - 1) // (prime - 1)),
    "totient": _over_primes(lambda prime, times: prime ** (times - 1) * (prime - 1)),
    "divisors": _divisors,
    "range": lambda low, high: range(math.ceil(low), math.floor(high) + 1),
    "list": lambda *values: values,
    "set": _as_set,
    "union": lambda left, right: _as_set(left) | _as_set(right),
    "intersection": lambda left, right: _as_set(left) & _as_set(right),
    "difference": lambda left, right: _as_set(left) - _as_set(right),
    "subset": lambda left, right: all(_member(value, right) for value in _as_set(left)),
    "size": _size,
    "member": _member,
}
"""`and`, `or`, `implies` and `ite` are missing because they need not evaluate all their arguments."""
