"""An equation between vectors or matrices of numbers, as one equation for each entry."""

from contextlib import suppress
from itertools import pairwise

from symdiag.logic.terms import Term, conjoin
from symdiag.translate.rules.mathematics.calculations import Calculator, Link
from symdiag.translate.rules.notation.arrays import Rows, parse_array
from symdiag.translate.rules.notation.conventions import Conventions
from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.numerals import RefusedError
from symdiag.translate.rules.notation.signs import Kind

_ENDS_OPERAND = (Kind.NUMBER, Kind.CLOSE)


def entrywise(link: Link, calculator: Calculator) -> Term:
    """Raises `RefusedError` unless both sides are arrays of numbers, of one shape, and the left has work to do."""
    conventions = calculator.conventions
    if link.left.has("±") or link.right.has("±"):
        raise RefusedError
    if link.relation != "=" or link.modulus or conventions.moduli or conventions.abstract or _is_written_out(link.left):
        raise RefusedError
    for cross in (False, True):
        with suppress(RefusedError, ValueError):
            left, right = (_rows(side, conventions, cross) for side in (link.left, link.right))
            pairs = [pair for rows in zip(left, right, strict=True) for pair in zip(*rows, strict=True)]
            if not any(term.names for pair in pairs for term in pair):
                return conjoin(calculator.literal(link, *pair) for pair in pairs)
    raise RefusedError


def _rows(side: Side, conventions: Conventions, cross: bool) -> Rows:
    return [[side.term]] if side.term else parse_array(side.tokens, conventions, cross=cross)


def _is_written_out(side: Side) -> bool:
    """`(12, 18) = 6` is a greatest common divisor, and `(1, 2) = (2, 1)` may be about unordered pairs."""
    signs = (sign for before, sign in pairwise(side.tokens) if sign.text != "-" or before.kind in _ENDS_OPERAND)
    groups = sum(token.text in ("pmatrix", "bmatrix") for token in side.tokens)
    is_scaled = bool(side.tokens) and side.tokens[0].kind is not Kind.OPEN
    return not (is_scaled or groups > 1 or any(sign.kind is Kind.OPERATOR for sign in signs))
