"""Reads a chain from start to end, and sends each formula to the part that understands it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symdiag.logic.program import PROBLEM, Program
from symdiag.translate.rules.mathematics import (
    bounds,
    cues,
    facts,
    offers,
    precision,
    question,
    series,
    spoken,
    threads,
)
from symdiag.translate.rules.mathematics.algebra import Algebra
from symdiag.translate.rules.mathematics.answers import write_answer, write_repeated_answer
from symdiag.translate.rules.mathematics.arithmetic import Arithmetic, numbers_in
from symdiag.translate.rules.mathematics.calculations import ORDERS, Calculator, Link
from symdiag.translate.rules.mathematics.congruences import Congruences
from symdiag.translate.rules.mathematics.draft import UNREAD_FORMULA, UNREAD_PROSE, Draft
from symdiag.translate.rules.mathematics.edges import is_cut_short
from symdiag.translate.rules.mathematics.identities import is_identity
from symdiag.translate.rules.mathematics.inequalities import Inequalities
from symdiag.translate.rules.mathematics.ledger import Ledger
from symdiag.translate.rules.mathematics.mentions import Mention, Sentence, Text
from symdiag.translate.rules.mathematics.parts import read_in_parts
from symdiag.translate.rules.mathematics.solutions import system_of
from symdiag.translate.rules.mathematics.witness import Equation
from symdiag.translate.rules.notation.conventions import conventions_of
from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.numerals import RefusedError


def read_mathematics(problem: str, steps: Sequence[str]) -> tuple[Program, Program]:
    """The literal and the charitable program of a chain."""
    return read_in_parts(steps, lambda part: _Reader(problem, part).run()).programs()


class _Reader:
    def __init__(self, problem: str, steps: Sequence[str]) -> None:
        statement = question.statement_of(problem)
        conventions = conventions_of(problem, "\n".join((statement, *steps)))
        self._text = Text([statement, *steps], conventions)
        self._draft = draft = Draft(conventions.imaginary)
        self._calculator = Calculator(conventions)
        self._arithmetic = Arithmetic(draft, self._calculator)
        self._algebra = Algebra(draft, self._calculator, Ledger(conventions.imaginary))
        self._inequalities = Inequalities(draft)
        self._congruences = Congruences(draft)
        self._system = system_of(self._text)
        self._thread = threads.Thread(self._algebra)
        self._asked = question.asked(self._text)
        self._last: Mention | None = None
        self._scope = 0
        if statement != problem:
            draft.skip(PROBLEM, UNREAD_PROSE)

    def run(self) -> tuple[Text, Draft]:
        for sentence in self._text.sentences:
            self._sentence(sentence)
        if self._asked:
            with suppress(RefusedError):
                write_answer(self._algebra, self._asked)
        write_repeated_answer(self._text, self._draft, self._calculator)
        return self._text, self._draft

    def _sentence(self, sentence: Sentence) -> None:
        self._scope += sentence.step != PROBLEM and cues.OPENS_SCOPE.occur_in(sentence.words)
        sentence.scope = self._scope
        if not cues.is_procedural(sentence.words):
            self._draft.skip(sentence.step, UNREAD_PROSE)
        for mention in sentence.mentions:
            if sentence.step == PROBLEM:
                self._note_numbers(mention)
            self._thread.read(mention)
            if mention.formula.relations and mention is not self._asked:
                self._formula(mention)
            elif sentence.step != PROBLEM and not cues.is_operand(mention):
                self._draft.skip(sentence.step, UNREAD_FORMULA)
            self._last = mention
        if sentence.step != PROBLEM and not self._may_be_in_a_base(sentence):
            self._facts(sentence)

    def _may_be_in_a_base(self, sentence: Sentence) -> bool:
        return bool(self._text.conventions.bases) and cues.BASES.occur_in([*self._text.problem_words, *sentence.words])

    def _note_numbers(self, mention: Mention) -> None:
        for side in mention.formula.sides:
            self._calculator.exact.update(value for _, value, _ in precision.decimals(side))
            numbers = numbers_in(side.term) if side.term else []
            self._arithmetic.known.update(numbers)
            self._arithmetic.targets.update(numbers)

    def _facts(self, sentence: Sentence) -> None:
        for mention in spoken.said_in(sentence):
            if not self._is_accused(mention):
                self._formula(mention)
        for fact in facts.facts_in(sentence):
            quote = self._text.sources[sentence.step][fact.start : fact.end]
            self._arithmetic.read_fact(sentence, fact.formula, quote, is_asserted=fact.is_asserted)
        for mention, formula in self._system.offered(sentence, self._text.conventions) if self._system else ():
            self._arithmetic.read_fact(sentence, formula, mention.quote(-1, -1), is_asserted=True)
        if not self._draft.slips:
            for formula, quote in offers.offered(sentence, self._algebra.history):
                self._arithmetic.read_fact(sentence, formula, quote, is_asserted=True)

    def _is_accused(self, mention: Mention) -> bool:
        """Whether one of its sides is in a slip already, as the rewriting of an expression."""
        recent = self._draft.entries[-len(mention.sentence.mentions) :]
        here = (entry for entry in recent if entry.is_suspect and entry.sentence == mention.sentence.number)
        return any(entry.quote in mention.quote() for entry in here)

    def _formula(self, mention: Mention) -> None:
        formula, first_entry = mention.formula, len(self._draft.entries)
        formula.sides[:] = map(series.filled_in, formula.sides)
        sides = [self._continued(mention) or formula.sides[0], *formula.sides[1:]]
        if sides[-1].term and not sides[-2].is_closed:
            self._arithmetic.targets.update(numbers_in(sides[-1].term))
        sides[1:-1] = [
            Side(each.tokens) if _lacks_brackets(*sides[at : at + 3]) else each for at, each in enumerate(sides[1:-1])
        ]
        modulus = formula.modulus.term if formula.modulus else None
        for place, relation in enumerate(formula.relations):
            # The numbers put into a general formula with ± are compared with its subject, not with its letters.
            left = sides[0] if sides[place].lower and not sides[place].is_closed else sides[place]
            try:
                if formula.modulus and (modulus is None or modulus.names):
                    raise RefusedError
                self._link(mention, Link(left, relation, sides[place + 1], modulus), place)
            except RefusedError:
                self._algebra.interrupt(mention)
                self._draft.skip(mention.step, UNREAD_FORMULA)
        if len(sides) > 2 and not sides[0].is_closed and not sides[-1].lower:
            with suppress(RefusedError):
                self._algebra.join_ends(mention, Link(sides[0], "=", sides[-1]), self._draft.entries[first_entry:])

    def _continued(self, mention: Mention) -> Side | None:
        """The expression that a formula which starts with its relation goes on from."""
        last = self._last
        if mention.formula.sides[0].tokens or last is None or last.step == PROBLEM:
            return None
        words = mention.words_since(last)
        is_direct = words is not None and not cues.content(words) and ")" not in words
        is_same = words is not None and last.formula.relations and threads.keeps_value(words)
        is_same = is_same and not precision.is_result(last.formula.sides[-1].term)
        return last.formula.sides[-1] if is_direct or is_same else None

    def _link(self, mention: Mention, link: Link, place: int) -> None:
        left, right = link.left.term, link.right.term
        if left is None or right is None:
            self._arithmetic.read_arrays(mention, link, place)
        elif not left.names and not right.names and mention.step != PROBLEM:
            self._arithmetic.read(mention, link, place, left, right)
        elif not (left.names or right.names) or link.left.lower or link.right.remainder:
            raise RefusedError
        elif link.modulus and link.relation == "≡" and not place and not link.right.lower:
            self._algebra.interrupt(mention)
            self._congruences.read(mention, left, right, link.modulus)
        elif link.modulus or is_cut_short(mention, place):
            raise RefusedError
        elif link.relation in ORDERS and not link.right.lower:
            self._algebra.interrupt(mention)
            ledger = self._algebra.ledger
            if not self._is_accused(mention) and not bounds.read_bound(mention, left, right, ledger, self._draft):
                self._inequalities.read(mention, link.relation, left, right)
        elif link.relation == "is" and cues.gives_value(mention):
            self._algebra.read(mention, replace(link, relation="="), place, left, right)
        elif link.relation in ("=", "≈", "↦"):
            self._algebra.read(mention, link, place, left, right)
        else:
            raise RefusedError


def _lacks_brackets(before: Side, side: Side, after: Side) -> bool:
    """The middle of `x^3 * x^4 = x^3+4 = x^7`, which plain text wrote loosely between two sides that agree."""
    if not (before.term and side.term and after.term) or side.tokens[0].region or not side.has("^", "/", "÷"):
        return False
    return not is_identity(Equation(before.term, side.term)) and is_identity(Equation(before.term, after.term))
