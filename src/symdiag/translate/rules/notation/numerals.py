"""Written numbers to exact values."""

import re
from decimal import Decimal
from fractions import Fraction

MAX_DIGITS = 1_000
"""Longer than any number that a chain means to compute with."""

_SEPARATOR = re.compile(r"\{,\}|\\[,!]|[,\s]|\.\.\.|…|\\[lc]?dots")
_REPEATING = re.compile(r"([0-9]*)\.([0-9]*)\\\w+\{([0-9]+)\}")


class RefusedError(Exception):
    """The text is not, as a whole, an expression that the parser is sure of."""


def numeral_value(text: str) -> Fraction:
    if len(text) > MAX_DIGITS:
        raise RefusedError
    if text.isdigit():
        return Fraction(int(text))
    digits = _SEPARATOR.sub("", text)
    if "\\" not in digits:
        return Fraction(Decimal(digits))
    if not (repeating := _REPEATING.fullmatch(digits)):
        raise RefusedError
    whole, fixed, cycle = repeating.groups()
    return (int("0" + whole + fixed) + Fraction(int(cycle), 10 ** len(cycle) - 1)) / Fraction(10) ** len(fixed)


def last_place(text: str) -> Fraction | None:
    """One unit in the last digit of a decimal. None for a whole or a repeating number, which claims to be exact."""
    digits = _SEPARATOR.sub("", text)
    if "." not in digits or "\\" in digits:
        return None
    return Fraction(10) ** int(Decimal(digits).as_tuple().exponent)


def value_in_base(digits: str, base: int) -> Fraction:
    whole, _, part = digits.partition(".")
    try:
        return Fraction(int(whole + part, base), base ** len(part))
    except ValueError:
        raise RefusedError from None
