"""How far apart two sides may be, going by the digits that are written."""

import re
from fractions import Fraction
from math import gcd, isqrt

from symdiag.logic.terms import App, Num, Term, replace
from symdiag.translate.rules.mathematics.estimates import Point, estimate
from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.numerals import last_place, numeral_value
from symdiag.translate.rules.notation.signs import Kind

_MAX_DECIMALS = 8
"""How many rounded numbers of one side are followed through it."""
_MIN_ROUNDED_DIGITS = 2


def is_numeral(term: Term | None) -> bool:
    """Whether a term is a number as results are written: plain, a percentage, or in scientific notation."""
    match term:
        case Num() | App("/", (Num(), Num(100))) | App("*", (Num(), App("^", (Num(10), Num())))):
            return True
        case App("neg", (inner,)):
            return is_numeral(inner)
    return False


def is_result(term: Term | None) -> bool:
    """Whether a term is a number with nothing left to work out."""
    match term:
        case App("/", (Num(top), Num(bottom))):
            return top.denominator == bottom.denominator == gcd(top.numerator, bottom.numerator) == 1
        case App("sqrt", (Num(square),)):
            return square < 0 or isqrt(square.numerator) ** 2 != square
        case App("neg" | "pi" | "imag", parts):
            return all(map(is_result, parts))
        case App("*", (Num(), App("sqrt" | "pi" | "imag") as factor)) | App(
            "/", (App("sqrt" | "pi" | "*") as factor, Num())
        ):
            return is_result(factor)
    return is_numeral(term)


def significant_digits(text: str) -> int:
    return len(re.sub(r"\D", "", re.split("[eE]", text)[0]).lstrip("0"))


def decimals(side: Side) -> list[tuple[str, Fraction, Fraction]]:
    """Each number of a side that may be rounded: its text, its value, and one unit in its last place."""
    has_power = side.has("10")
    if not has_power and "." not in "".join(side.texts):
        return []
    found = []
    for index, token in enumerate(side.tokens):
        if token.kind is Kind.NUMBER:
            is_mantissa = has_power and [after.text for after in side.tokens[index + 1 : index + 4]] == ["*", "10", "^"]
            is_mantissa = is_mantissa and not (index and side.tokens[index - 1].text == "^")
            if place := last_place(token.text) or (Fraction(1) if is_mantissa else None):
                found.append((token.text, numeral_value(token.text), place))
    return found[:_MAX_DECIMALS]


def _looks_rounded(text: str, place: Fraction) -> bool:
    digits = significant_digits(text.rstrip("0"))
    return digits > _MIN_ROUNDED_DIGITS or (digits == _MIN_ROUNDED_DIGITS and place < Fraction(1, 10))


def slack(side: Side, term: Term, exact: set[Fraction], point: Point | None = None) -> float:
    """How much `term`, a reading of `side`, changes if its rounded numbers are off by their last digit."""
    is_result, is_scientific = is_numeral(term), side.has("^") and side.has("10")
    value, total = estimate(term, point), 0.0
    for text, number, place in decimals(side):
        if is_result or is_scientific or (number not in exact and _looks_rounded(text, place)):
            moved = replace(term, {Num(number): Num(number + place), Num(-number): Num(-number - place)})
            if value is not None and (other := estimate(moved, point)) is not None:
                total += abs(other - value)
    return total


def as_tolerance(width: float) -> Num:
    """A little under `width`: a number that is out by a whole unit of its last place is not merely cut off."""
    return Num(Fraction(f"{width * 0.99:.2g}"))
