"""Sums and products of vectors and matrices that are written out entry by entry."""

from functools import reduce

from symdiag.logic.terms import App, Term, app
from symdiag.translate.rules.notation.constructs import matrix_rows
from symdiag.translate.rules.notation.conventions import Conventions, Style
from symdiag.translate.rules.notation.cursor import END
from symdiag.translate.rules.notation.numerals import RefusedError
from symdiag.translate.rules.notation.parser import MAX_NESTING, MAX_TOKENS, Parser, negative
from symdiag.translate.rules.notation.signs import Kind, Token

Rows = list[list[Term]]
"""A number is one row of one entry, and a vector is one column."""

_ENVIRONMENTS = ("pmatrix", "bmatrix")
_MAX_FACTORS = 4
"""In one product, whose entries grow several times larger with each."""
_MAX_ENTRIES = 25


def parse_array(tokens: list[Token], conventions: Conventions, *, cross: bool) -> Rows:
    """`cross` says which product a sign between two vectors in space stands for. Raises `RefusedError`."""
    if len(tokens) > MAX_TOKENS or not any(token.text in (",", "matrix") for token in tokens):
        raise RefusedError
    parser = Parser(tokens, conventions, Style.USUAL, True)
    total = _term(parser, cross)
    while parser.peek() is not END:
        sign = parser.take().text
        other = _term(parser, cross)
        if sign not in ("+", "-") or _shape(total) != _shape(other):
            raise RefusedError
        total = [[app(sign, *pair) for pair in zip(*rows, strict=True)] for rows in zip(total, other, strict=True)]
    if parser.choices or any(entry.depth > MAX_NESTING for row in total for entry in row):
        raise RefusedError
    return total


def _shape(rows: Rows) -> tuple[int, int]:
    return len(rows), len(rows[0])


def _term(parser: Parser, cross: bool) -> Rows:
    is_negated = parser.skip("-")
    factors = [_factor(parser)]
    while len(factors) < _MAX_FACTORS and (parser.skip("*") or parser.peek().kind is Kind.OPEN):
        factors.append(_factor(parser))
    product = reduce(lambda left, right: _multiply(left, right, cross), factors)
    return [[negative(entry) for entry in row] for row in product] if is_negated else product


def _factor(parser: Parser) -> Rows:
    if parser.sees("matrix") and parser.peek(1).text in _ENVIRONMENTS:
        parser.position += 2
        rows = matrix_rows(parser)
    elif _sees_tuple(parser):
        rows = [[entry] for entry in parser.arguments()]
    else:
        rows = [[parser.power()]]
    if len(rows) * len(rows[0]) > _MAX_ENTRIES:
        raise RefusedError
    return rows


def _sees_tuple(parser: Parser) -> bool:
    depth = 0
    for token in parser.tokens[parser.position :] if parser.sees("(") else ():
        depth += (token.kind is Kind.OPEN) - (token.kind is Kind.CLOSE)
        if depth == 0 or (depth == 1 and token.text == ","):
            return depth == 1
    return False


def _multiply(left: Rows, right: Rows, cross: bool) -> Rows:
    if _shape(left) == (1, 1):
        return [[app("*", left[0][0], entry) for entry in row] for row in right]
    if _shape(right) == (1, 1):
        return [[app("*", entry, right[0][0]) for entry in row] for row in left]
    if cross and _shape(left) == _shape(right) == (3, 1):
        a, b = ([row[0] for row in vector] for vector in (left, right))
        return [[app("-", app("*", a[i], b[j]), app("*", a[j], b[i]))] for i, j in ((1, 2), (2, 0), (0, 1))]
    if _shape(left) == _shape(right) and len(left[0]) == 1:
        left = [[row[0] for row in left]]
    if len(left[0]) != len(right):
        raise RefusedError
    return [[_dot(row, column) for column in zip(*right, strict=True)] for row in left]


def _dot(row: list[Term], column: tuple[Term, ...]) -> Term:
    return (
        App("+", tuple(app("*", *pair) for pair in zip(row, column, strict=True)))
        if row[1:]
        else app("*", row[0], column[0])
    )
