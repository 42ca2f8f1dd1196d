"""Which claims bear on the problem, where the reader finds no unbroken path from its numbers to the answer."""

import re
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from symdiag.integrations.rewards.flow import COMMON, Flow, Sentence, link_of, numbers, rearranged
from symdiag.logic.program import Role, Statement
from symdiag.logic.terms import ONE, ZERO, App, Bind, Num, Term, walk

Token = Fraction | str
"""A number, or the name of an unknown."""

CALCULUS = frozenset({"derivative", "integral", "limit"})
_LETTER = re.compile(r"(?<![A-Za-z\\'’])(?![aAI] [a-z]{2})[A-Za-z](?![A-Za-z])")
_NAME = re.compile(r"[^\W\d]\w*['′]*(?:\(\w\))?")
_EVERYWHERE = frozenset(map(Fraction, (0, 1)))
_NEUTRAL = {"+": {ZERO}, "-": {ZERO}, "*": {ZERO, ONE}, "/": {ONE}, "^": {ZERO, ONE}}
_FUNCTIONS = {"sqrt", "root", "log", "ln", "exp", "sin", "cos", "tan", "factorial", "binomial", "gcd", "lcm", "mod"}
_ENOUGH = 3
"""So many ties to the problem are too many for chance."""


class Relevance:
    """Follows numbers and unknowns back from the answer, through every statement and sentence, proved or not.

    Small numbers meet by chance, so this is too loose for a single sum or product. `Flow` judges those.
    """

    def __init__(self, problem: str, flow: Flow, sound: Mapping[Statement, Sequence[Statement]]) -> None:
        self._flow, self._sound = flow, sound
        self._unknowns = set(_LETTER.findall(problem))
        self._on_the_way: set[Statement] = set()
        needed: set[Token] = {*flow.answer, *_LETTER.findall(flow.stated)}
        for piece in reversed(flow.pieces):
            used = _tokens(piece)
            if needed.isdisjoint(used if isinstance(piece, Sentence) or piece.formula.names else self._results(piece)):
                continue
            needed |= used - flow.in_digits - _EVERYWHERE
            if isinstance(piece, Statement):
                self._on_the_way.add(piece)

    def takes_apart(self, claim: Statement) -> bool:
        """Whether it factors or divides a number in the problem, for an answer that uses the parts or is in words."""
        return (self.is_on_the_way(claim) or self._flow.is_in_words) and bool(self._parts(claim))

    def is_on_the_way(self, statement: Statement) -> bool:
        return statement in self._on_the_way

    def develops(self, statements: Collection[Statement]) -> bool:
        """Whether the substantial ones on the way to the answer hold a proved claim, and are tied to the problem.

        A tie is one of its numbers, its unknowns, or a line that is no truth by itself. An uncommon number is enough.
        """
        way = [each for each in statements if self.is_on_the_way(each) and self._is_substantial(each)]
        if not any(each in self._sound and each.role is Role.CLAIM for each in way):
            return False
        tokens = {token for each in way for token in _tokens(each)}
        shared = (tokens & self._flow.given) - _EVERYWHERE - {2}
        anchors = len(shared) + (not tokens.isdisjoint(self._unknowns))
        lines = {each.formula for each in way if self._sound.get(each, True) or rearranged(each.formula)}
        return bool(shared - COMMON) or (anchors > 0 and anchors + len(lines) >= _ENOUGH)

    def _is_substantial(self, statement: Statement) -> bool:
        """It takes more than one operation, and is neither the answer nor made to fit it, as 7 × 12 + 85 - 60 is."""
        formula, link = statement.formula, link_of(statement.formula)
        goes_round = len(link.results) == 1 and link.results <= link.operands
        is_contrived = not formula.names and (goes_round or not link.operands.isdisjoint(self._flow.invented))
        is_answer = statement.quote in self._flow.stated or self._names_answer(statement)
        return not (is_contrived or is_answer) and _operations(formula) > 1

    def _names_answer(self, statement: Statement) -> bool:
        """As f'(x) = 3x^2 + 2 does, if that is the answer or the last thing said."""
        name, _, value = statement.quote.partition("=")
        last = self._flow.pieces[-1]
        is_last = (isinstance(last, Statement) and last.quote == statement.quote) or value.strip() == self._flow.stated
        return is_last and _NAME.fullmatch(name.strip()) is not None

    def _results(self, calculation: Statement) -> Collection[Fraction]:
        return self._parts(calculation) or link_of(calculation.formula).results

    def _parts(self, claim: Statement) -> Collection[Fraction]:
        """The 7 and 13 of 91 = 7 × 13, if the problem has 91."""
        term: Term
        match claim.formula:
            case App("=", (Num(value), App() as term) | (App() as term, Num(value))) if term.operators & {"*", "^"}:
                pass
            case App("divides", (term, Num(value))) | App("not", (App("divides", (term, Num(value))),)):
                pass
            case _:
                return ()
        whole, parts = abs(value), numbers(term)
        is_subject = whole in self._flow.in_digits and (whole not in COMMON or self._flow.numerals <= 2)
        return parts - _EVERYWHERE if is_subject and whole not in parts and not term.names else ()


def _tokens(piece: Statement | Sentence) -> set[Token]:
    if isinstance(piece, Sentence):
        return {*piece.numbers, *_LETTER.findall(piece.text)}
    return {*numbers(piece.formula), *piece.formula.names}


def _operations(formula: Term) -> int:
    """In the largest of its parts. Adding 0 is none, nor is a fraction's bar, and a function such as a root is two."""
    if sides := rearranged(formula):
        new, old = sides
        return 0 if {*new.args} == {*old.args} else sum(map(_operations, (*new.args, *old.args)))
    match formula:
        case App("and" | "or", parts):
            return max(map(_operations, parts))
        case App("=", (left, right)) if left == right:
            return 0
    return sum(map(_weight, walk(formula)))


def _weight(node: Term) -> int:
    match node:
        case App("/", (Num(), Num())):
            return 0
        case App(op, args) if op in _NEUTRAL:
            return _NEUTRAL[op].isdisjoint(args)
        case App(op) | Bind(op) if op in _FUNCTIONS or op in CALCULUS:
            return 2
    return 0
