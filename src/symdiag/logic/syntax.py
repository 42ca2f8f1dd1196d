"""Prolog syntax read as data: text to trees whose names mean nothing yet."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import Literal

from symdiag.errors import ProgramError
from symdiag.logic.operators import INFIX, POWER_LEVEL, RELATION_LEVEL, SIGN_LEVEL
from symdiag.logic.terms import MAX_DEPTH

MAX_PROGRAM_CHARACTERS = 2_000_000
"""About a hundred times the longest program that a model writes for one chain."""
MAX_LITERAL_DIGITS = 40_000
"""Just above the largest number that exact arithmetic produces."""

_TOKEN = re.compile(
    r"""\ *+(?:(?P<sign>=:=|=\\=|\\=|=<|>=|<=|!=|==|\*\*|//|/(?!\*)|[-+*^=<>(),\[\]])
      | (?P<skip>[^\S\n]+|\Z|%[^\n]*|/\*.*?(?:\*/|\Z))
      | (?P<newline>\n)
      | (?P<number>[0-9]+(?:r[0-9]+|(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,4})?)(?!\w))
      | (?P<name>[^\W\d]\w*)
      | (?P<string>"(?:\\x[0-9a-f]+\\|\\[^\n]|[^"\\\n])*+")
      | (?P<quoted>'(?:\\x[0-9a-f]+\\|\\[^\n]|[^'\\\n])*+')
      | (?P<end>\.(?=\s|%|\Z))
      | (?P<other>:-|\\\+|.))""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"""\\x([0-9a-f]{1,6})\\|\\([\\"'])""")
_SYNONYMS = {"<=": "=<", "!=": "\\=", "=\\=": "\\=", "==": "=", "=:=": "=", "**": "^"}
_HINTS = {
    ":-": "rules and directives are not part of the language, because a program is data",
    "\\+": "\\+ is not classical negation; write not(...)",
    ";": "write or(A, B) for a disjunction",
    '"': "this string is not closed on its line",
    "'": "this quoted name is not closed on its line",
}


@dataclass(slots=True)
class _Token:
    kind: str
    text: str
    line: int
    starts_line: bool


@dataclass(slots=True)
class Tree:
    kind: Literal["number", "string", "name", "compound", "operator", "list"]
    text: str
    args: tuple["Tree", ...] = ()
    depth: int = 1

    @property
    def value(self) -> int | Fraction:
        if self.text.isdigit() and len(self.text) < sys.int_info.str_digits_check_threshold:
            return int(self.text)
        top, _, bottom = self.text.partition("r")
        return Fraction(Decimal(top)) / Fraction(Decimal(bottom or 1))


@dataclass(frozen=True, slots=True)
class RawClause:
    line: int
    tree: Tree
    """For a clause with an `error`, its head and the simple arguments that could still be made out."""
    error: ProgramError | None = None


def read_clauses(text: str, heads: frozenset[str]) -> Iterator[RawClause]:
    """Each clause in turn. A broken one ends at its full stop, or where one of `heads` starts a line."""
    if len(text) > MAX_PROGRAM_CHARACTERS:
        raise ProgramError(f"the program has {len(text):,} characters; the limit is {MAX_PROGRAM_CHARACTERS:,}")
    tokens = list(_tokens(text))
    position = 0
    while position < len(tokens):
        parser = _Parser(tokens, position)
        line = tokens[position].line
        try:
            tree = parser.expression()
            parser.expect(".", "a full stop after the clause")
        except ProgramError as error:
            stop = position + 1
            while stop < len(tokens) and tokens[stop - 1].kind != "end":
                if tokens[stop].starts_line and tokens[stop].text in heads:
                    break
                stop += 1
            yield RawClause(line, _remains(tokens[position:stop]), error)
            position = stop
        else:
            yield RawClause(line, tree)
            position = parser.position


def read_tree(text: str) -> Tree:
    parser = _Parser(list(_tokens(text + " .")), 0)
    tree = parser.expression()
    parser.expect(".", "the end of the formula")
    if parser.position < len(parser.tokens):
        raise ProgramError("text follows the end of the formula")
    return tree


def _tokens(text: str) -> Iterator[_Token]:
    line, starts_line = 1, True
    for match in _TOKEN.finditer(text):
        piece = match[kind := match.lastgroup or ""]
        if kind in ("skip", "newline"):
            line += piece.count("\n")
            starts_line = starts_line or kind == "newline"
        else:
            yield _Token(kind, _SYNONYMS.get(piece, piece), line, starts_line)
            starts_line = False


def _unescape(literal: str) -> str:
    """Unknown escapes keep their backslash, so LaTeX in a quote survives whether or not it was doubled."""
    if "\\" not in literal:
        return literal[1:-1]
    return _ESCAPE.sub(lambda m: m[2] or chr(min(int(m[1], 16), sys.maxunicode)), literal[1:-1])


def _remains(tokens: list[_Token]) -> Tree:
    simple = (token for token in tokens[1:] if token.kind in ("number", "name"))
    args = tuple(Tree("number" if token.kind == "number" else "name", token.text) for token in simple)
    return Tree("compound", tokens[0].text, args)


class _Parser:
    def __init__(self, tokens: list[_Token], position: int) -> None:
        self.tokens = tokens
        self.position = position
        self._nesting = 0

    def expression(self, at_least: int = RELATION_LEVEL) -> Tree:
        self._nesting += 1
        self._check_depth(self._nesting // 2)
        left = self._operand()
        while (level := INFIX.get(op := self._peek().text, 0)) >= at_least:
            if level == RELATION_LEVEL:
                left = self._relations(left)
                continue
            operands = [left]
            while self._peek().text == op and (op in "+*" or len(operands) == 1):
                self.position += 1
                operands.append(self.expression(SIGN_LEVEL if level == POWER_LEVEL else level + 1))
            left = self._node("operator", op, operands)
        self._nesting -= 1
        return left

    def _relations(self, first: Tree) -> Tree:
        """`a < b =< c` is the conjunction of its links."""
        ops, sides = [], [first]
        while INFIX.get(self._peek().text) == RELATION_LEVEL:
            ops.append(self._take().text)
            sides.append(self.expression(RELATION_LEVEL + 1))
        links = [self._node("operator", op, list(pair)) for op, pair in zip(ops, pairwise(sides), strict=True)]
        return self._node("operator", "and", links) if links[1:] else links[0]

    def _operand(self) -> Tree:
        token = self._take()
        match token.kind, token.text:
            case "number", text:
                if len(text) > MAX_LITERAL_DIGITS:
                    raise ProgramError(f"a number has more than {MAX_LITERAL_DIGITS:,} digits", token.line)
                if "r" in text and not text.partition("r")[2].strip("0"):
                    raise ProgramError(f"{text} divides by zero", token.line)
                return Tree("number", text)
            case "string", text:
                return Tree("string", _unescape(text))
            case "name" | "quoted", text:
                name = _unescape(text) if token.kind == "quoted" else text
                return self._node("compound", name, self._items(")")) if self._skip("(") else Tree("name", name)
            case "sign", "-":
                literal = self._peek().kind == "number"
                inner = self.expression(SIGN_LEVEL)
                if literal and inner.kind == "number":
                    return Tree("number", "-" + inner.text)
                return self._node("operator", "neg", [inner])
            case "sign", "+":
                return self.expression(SIGN_LEVEL)
            case "sign", "(":
                inner = self.expression()
                self.expect(")", "a closing bracket")
                return inner
            case "sign", "[":
                return Tree("list", "") if self._skip("]") else self._node("list", "", self._items("]"))
        raise self._unexpected(token, "a term")

    def _items(self, closer: str) -> list[Tree]:
        items = [self.expression()]
        while self._skip(","):
            items.append(self.expression())
        self.expect(closer, f"a comma or {closer}")
        return items

    def _node(self, kind: Literal["compound", "operator", "list"], text: str, args: list[Tree]) -> Tree:
        depth = 1 + max([arg.depth for arg in args])
        self._check_depth(depth)
        return Tree(kind, text, tuple(args), depth)

    def _check_depth(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise ProgramError(f"a term is nested more than {MAX_DEPTH} deep", self._peek().line)

    def _peek(self) -> _Token:
        try:
            return self.tokens[self.position]
        except IndexError:
            return _Token("eof", "", self.tokens[-1].line, False)

    def _take(self) -> _Token:
        token = self._peek()
        self.position += 1
        return token

    def _skip(self, text: str) -> bool:
        found = self._peek().text == text
        self.position += found
        return found

    def expect(self, text: str, wanted: str) -> None:
        if not self._skip(text):
            raise self._unexpected(self._peek(), wanted)

    @staticmethod
    def _unexpected(token: _Token, wanted: str) -> ProgramError:
        found = repr(token.text[:40]) if token.text else "the end of the text"
        return ProgramError(_HINTS.get(token.text) or f"expected {wanted} but found {found}", token.line)
