"""How the numbers in a chain lead from the problem to its answer."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symdiag.audit.numerals import mentioned
from symdiag.evaluation.extraction import final_answer, option_text, plain_number
from symdiag.logic.operators import RELATIONS
from symdiag.logic.program import INFERRED, Statement
from symdiag.logic.terms import App, Num, Sym, Term, walk

SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)|(?=\n)")
_RELATIONS = RELATIONS | {"approx"}
_NUMERAL = re.compile(r"\d+(?:[.,]\d+)*")
_COMMON = frozenset(map(Fraction, [*range(13), 60, 100, 1000]))
"""Numbers that turn up in any text, and that a calculation may bring in from nowhere."""
_UNSAID = frozenset(map(Fraction, (1, 2)))
"""A problem may give them in many words, such as "a", "double" and "both"."""


@dataclass(frozen=True)
class Link:
    """The numbers that go into a statement, and those that come out."""

    operands: frozenset[Fraction]
    results: frozenset[Fraction]


class Flow:
    """Follows the numbers back from the answer, through sound claims and through sentences that were not read.

    `sound` holds each sound claim, with the chain's own statements that it builds on.
    """

    def __init__(
        self,
        problem: str,
        texts: Sequence[str],
        statements: Sequence[Statement],
        sound: Mapping[Statement, Sequence[Statement]],
    ) -> None:
        self.given = mentioned(problem)
        numerals = set(_NUMERAL.findall(problem))
        self._numerals, self._in_digits = len(numerals), mentioned("; ".join(numerals))
        closing = next(filter(None, map(mentioned, reversed(texts))), set())
        stated = option_text(problem, texts) or final_answer(problem, texts) or ""
        self._value = {abs(value) for value in [plain_number(stated)] if value is not None}
        self._written = mentioned(stated)
        self.answer = (self._written or closing) | self._value
        self.leading: dict[Statement, Link] = {}
        """The sound claims whose results reach the answer, from the last to the first."""
        self._reached: set[Fraction] = set()
        pieces = _pieces(texts, statements)
        invented = self._invented(pieces, sound)
        for piece in reversed(pieces):
            if isinstance(piece, set):
                if any(map(self._is_needed, piece)):
                    self._reached |= piece - self.answer
            elif piece in sound:
                link = _link(piece.formula)
                operands = link.operands.union(*(numbers(source.formula) for source in sound[piece]))
                if operands.isdisjoint(invented) and any(map(self._is_needed, link.results)):
                    self._reached |= operands
                    self.leading[piece] = Link(operands, link.results)

    def is_earned(self, calculations: Sequence[Link]) -> bool:
        """Whether some of the `leading` links are too much for chance.

        One uncommon operand is. Common ones are only if they start from the problem's numbers, and use most of
        them or take several to the answer.
        """
        if any(link.operands - link.results - _COMMON for link in calculations):
            return True
        known, used, made = set(self.given), set[Fraction](), set[Fraction]()
        for link in reversed(calculations):
            goes_on = link.operands & made and used - _UNSAID
            if goes_on or (link.operands & known and link.operands - _UNSAID <= known):
                used |= link.operands & self.given
                made |= link.results
                known |= link.results
        arrives = any(form and form <= made for form in (self._value, self._written))
        if arrives and len(used - _UNSAID) > 1:
            return True
        if not self._numerals and any(link.results & self.answer - _COMMON for link in calculations):
            return True
        return (arrives or bool(made - _COMMON)) and 2 * len(used) > self._numerals

    def _is_needed(self, number: Fraction) -> bool:
        """A number in the problem needs no calculation, so one that happens to yield it leads nowhere."""
        return number in self.answer or (number in self._reached and number not in self._in_digits)

    def _invented(self, pieces: Sequence[Statement | set[Fraction]], sound: Collection[Statement]) -> set[Fraction]:
        """Operands that come from nowhere, as 85 does in 24 + 85 = 109. With one, any answer can be reached.

        The 47 in 47 - 4n > 0 does not, if that is proved from the line before.
        """
        neighbours = {number + step for number in self.given for step in (-1, 1)}
        seen, invented = self.given | neighbours | _COMMON, set[Fraction]()
        for piece in pieces:
            if isinstance(piece, Statement) and not (piece in sound and _has_algebra(piece.formula)):
                invented |= _operands(piece) - seen
            seen |= piece if isinstance(piece, set) else numbers(piece.formula)
        return invented - self._written


def _pieces(texts: Sequence[str], statements: Sequence[Statement]) -> list[Statement | set[Fraction]]:
    """The chain in order: its statements, and the numbers in each sentence between them."""
    made: defaultdict[int, list[Statement]] = defaultdict(list)
    for statement in statements:
        made[statement.step].append(statement)
    pieces: list[Statement | set[Fraction]] = []
    for step, text in enumerate(texts, 1):
        start = end = 0
        for statement in made[step]:
            if (found := text.find(statement.quote, start)) >= 0:  # The links of a = b = c overlap.
                pieces += map(mentioned, SENTENCE_END.split(text[end:found]))
                start, end = found, max(end, found + len(statement.quote))
            pieces.append(statement)
        pieces += map(mentioned, SENTENCE_END.split(text[end:]))
    return pieces


def numbers(term: Term) -> frozenset[Fraction]:
    """Without their signs."""
    return frozenset(abs(node.value) for node in walk(term) if isinstance(node, Num))


def _has_algebra(formula: Term) -> bool:
    return any(isinstance(node, App) and node.op in ("+", "-", "*", "/", "^") and node.names for node in walk(formula))


def _operands(statement: Statement) -> frozenset[Fraction]:
    """A definition such as `total = 24 + 85` has them on its right."""
    match statement.formula:
        case App("=", (Sym(), App() as definition)) if statement.role not in INFERRED:
            return numbers(definition)
    return _link(statement.formula).operands


def _link(formula: Term) -> Link:
    match formula:
        # An equation that was rearranged is read as a multiple of the one before it.
        case App("=", (App("-") as new, App("*", (Num(), App("-") as old)))) if old.names:
            return Link(numbers(old), numbers(new) - numbers(old))
        case App(op, (Num() as result, operands, *_)) | App(op, (operands, result, *_)) if op in _RELATIONS:
            return Link(numbers(operands), numbers(result))
        case App("and" | "or", parts):
            links = [_link(part) for part in parts]
            results = frozenset[Fraction]().union(*(link.results for link in links))
            return Link(frozenset[Fraction]().union(*(link.operands for link in links)) - results, results)
    return Link(frozenset(), frozenset())
