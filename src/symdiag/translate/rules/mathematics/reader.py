"""Reads a chain from start to end, and sends each formula to the part that understands it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symdiag.logic.program import PROBLEM, Labelled, Program, Role
from symdiag.logic.terms import App, Call, Sym, Term, conjoin, substitute
from symdiag.translate.rules.mathematics import cues, facts, identities, precision, question, retractions, threads
from symdiag.translate.rules.mathematics.algebra import Algebra
from symdiag.translate.rules.mathematics.arithmetic import Arithmetic, numbers_in
from symdiag.translate.rules.mathematics.calculations import ORDERS, Calculator, Link, holds
from symdiag.translate.rules.mathematics.congruences import Congruences
from symdiag.translate.rules.mathematics.draft import UNREAD_FORMULA, UNREAD_PROSE, Draft, Entry
from symdiag.translate.rules.mathematics.inequalities import Inequalities
from symdiag.translate.rules.mathematics.ledger import Ledger
from symdiag.translate.rules.mathematics.mentions import Mention, Sentence, Text
from symdiag.translate.rules.mathematics.solutions import system_of
from symdiag.translate.rules.mathematics.stated import Stated
from symdiag.translate.rules.notation.conventions import conventions_of
from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.numerals import RefusedError


def read_mathematics(problem: str, steps: Sequence[str]) -> tuple[Program, Program]:
    """The literal and the charitable program of a chain."""
    return _Reader(problem, steps).run().programs()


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
        self._thread = threads.Thread()
        self._asked = question.asked(self._text)
        self._last: Mention | None = None
        self._scope = 0
        if statement != problem:
            draft.skip(PROBLEM, UNREAD_PROSE)

    def run(self) -> Draft:
        for sentence in self._text.sentences:
            self._sentence(sentence)
        if self._asked:
            with suppress(RefusedError):
                self._answer(self._asked)
        retractions.withdraw_slips(self._text, self._draft)
        return self._draft

    def _sentence(self, sentence: Sentence) -> None:
        self._scope += sentence.step != PROBLEM and cues.OPENS_SCOPE.occur_in(sentence.words)
        sentence.scope = self._scope
        if not cues.is_procedural(sentence.words):
            self._draft.skip(sentence.step, UNREAD_PROSE)
        for mention in sentence.mentions:
            if sentence.step == PROBLEM:
                self._note_numbers(mention)
            if source := self._thread.source_of(mention):
                with suppress(RefusedError):
                    self._rewriting(source, mention)
            if mention.formula.relations and mention is not self._asked:
                self._formula(mention)
            elif sentence.step != PROBLEM and not cues.is_operand(mention):
                self._draft.skip(sentence.step, UNREAD_FORMULA)
            self._last = mention
        if sentence.step != PROBLEM and not self._text.conventions.bases:
            self._facts(sentence)

    def _note_numbers(self, mention: Mention) -> None:
        for side in mention.formula.sides:
            self._calculator.exact.update(value for _, value, _ in precision.decimals(side))
            numbers = numbers_in(side.term) if side.term else []
            self._arithmetic.known.update(numbers)
            self._arithmetic.targets.update(numbers)

    def _facts(self, sentence: Sentence) -> None:
        for fact in facts.facts_in(sentence):
            quote = self._text.sources[sentence.step][fact.start : fact.end]
            self._arithmetic.read_fact(sentence, fact.formula, quote, is_asserted=fact.is_asserted)
        for mention, formula in self._system.offered(sentence, self._text.conventions) if self._system else ():
            self._arithmetic.read_fact(sentence, formula, mention.quote(-1, -1), is_asserted=True)

    def _formula(self, mention: Mention) -> None:
        formula = mention.formula
        sides = [self._continued(mention) or formula.sides[0], *formula.sides[1:]]
        if sides[-1].term and not sides[-2].is_closed:
            self._arithmetic.targets.update(numbers_in(sides[-1].term))
        modulus = formula.modulus.term if formula.modulus else None
        inexact: list[Entry] = []
        for place, relation in enumerate(formula.relations):
            if place and sides[place].lower and not sides[place].is_closed:
                sides[place] = sides[0]
            try:
                if formula.modulus and (modulus is None or modulus.names):
                    raise RefusedError
                entry = self._link(mention, Link(sides[place], relation, sides[place + 1], modulus), place)
            except RefusedError:
                self._algebra.interrupt(mention)
                self._draft.skip(mention.step, UNREAD_FORMULA)
                continue
            if entry and (entry.is_suspect or entry.kinder or (entry.result and not _is_equation(entry.formula))):
                inexact.append(entry)
        if inexact and sides[0].term and sides[0].term.names and sides[-1].term and not sides[-1].lower:
            with suppress(RefusedError):
                self._algebra.restate(mention, Link(sides[0], "=", sides[-1]), inexact)
        elif len(sides) > 2 and isinstance(sides[0].term, Sym | Call) and not (sides[-1].is_closed or sides[-1].lower):
            with suppress(RefusedError):
                self._algebra.summarise(mention, Link(sides[0], "=", sides[-1]))

    def _continued(self, mention: Mention) -> Side | None:
        """The expression that a formula which starts with its relation goes on from."""
        last = self._last
        if mention.formula.sides[0].tokens or last is None or last.step == PROBLEM:
            return None
        words = mention.words_since(last)
        is_direct = words is not None and not cues.content(words) and ")" not in words
        is_same = words is not None and last.formula.relations and threads.keeps_value(words)
        return last.formula.sides[-1] if is_direct or is_same else None

    def _link(self, mention: Mention, link: Link, place: int) -> Entry | None:
        """Returns the entry of a closed calculation."""
        left, right = link.left.term, link.right.term
        if left is None or right is None:
            self._arithmetic.read_arrays(mention, link, place)
            return None
        if not left.names and not right.names:
            if mention.step == PROBLEM:
                raise RefusedError
            return self._arithmetic.read(mention, link, place, left, right)
        if link.modulus and link.relation == "≡" and not place and not link.right.lower:
            self._algebra.interrupt(mention)
            self._congruences.read(mention, left, right, link.modulus)
            return None
        if (
            link.modulus
            or link.left.lower
            or cues.is_cut_short(mention, place)
            or cues.is_cut_short(mention, place + 1)
        ):
            raise RefusedError
        if link.relation in ORDERS and not link.right.lower:
            self._algebra.interrupt(mention)
            self._inequalities.read(mention, link.relation, left, right)
        elif link.relation in ("=", "≈", "↦") and link.right.remainder is None:
            self._algebra.read(mention, link, place, left, right)
        else:
            raise RefusedError
        return None

    def _rewriting(self, source: Mention, mention: Mention) -> None:
        link = Link(source.formula.sides[0], "↦", mention.formula.sides[0])
        if link.left.term is None or link.right.term is None or link.left.lower or link.right.lower:
            return
        stated = self._algebra.state(mention, link, 0, link.left.term, link.right.term)
        equation = stated.equation
        is_right = identities.is_identity(equation)
        if not (identities.is_provable(equation) if is_right else self._is_miswritten(stated)):
            return
        general = stated.formula if is_right else self._algebra.generalised(stated)
        entry = Entry(Role.CLAIM, mention.step, general, mention.quote(0, 0), stated.definitions)
        entry.is_suspect, entry.is_firm, entry.why = not is_right, not is_right, "thread"
        self._draft.add(entry, mention.sentence.number)

    def _is_miswritten(self, stated: Stated) -> bool:
        equation, link = stated.equation, stated.link
        if equation.left.names != equation.right.names or self._text.conventions.abstract:
            return False
        if not identities.never_holds(equation) or self._thread.explains(stated.mention, equation.right):
            return False
        if not equation.names:
            return not any(map(holds, self._calculator.kinder(link)))
        return not equation.holds(self._algebra.ledger.at(equation.names)) and not self._algebra.is_excused(stated)

    def _answer(self, asked: Mention) -> None:
        subject = asked.formula.sides[0]
        found = question.final_answer(self._text, subject.term) if subject.term and not subject.lower else None
        if subject.term is None or found is None or (value := found[1].term) is None:
            return
        mention, side = found
        link = Link(subject, "=", replace(side, is_followed=False))
        stated = self._algebra.state(mention, link, 0, subject.term, value)
        self._draft.asked = Labelled(stated.formula.args[0], asked.quote(0, 0))
        entry = Entry(
            Role.ANSWER, mention.step, stated.formula, mention.quote(-1, -1), stated.definitions, why="answer"
        )
        if stated.equation.names:
            self._algebra.answer(stated, entry)
            self._outside_domain(asked, entry, value)
        elif any(each.is_suspect for each in self._draft.entries) or self._text.conventions.abstract:
            self._draft.skip(mention.step, "its answer comes after a step that seems to fail")
        else:
            left = stated.equation.left
            entry.formula = self._calculator.literal(link, left, value)
            truth = holds(entry.formula)
            is_excused = (
                subject.choices
                or side.choices
                or (
                    truth is False
                    and any(map(holds, self._calculator.kinder(replace(link, left=replace(subject, term=left)))))
                )
            )
            if truth or (truth is False and not is_excused):
                entry.is_suspect = not truth
                self._draft.add(entry, mention.sentence.number)

    def _outside_domain(self, asked: Mention, answer: Entry, value: Term) -> None:
        letter, conditions = asked.formula.sides[0].term, conjoin(question.domain(asked))
        if isinstance(letter, Sym) and holds(substitute(conditions, {letter.name: value})) is False:
            domain = Entry(Role.CONSTRAINT, PROBLEM, conditions, " ".join([*asked.before[-2:], letter.name]))
            self._draft.add(domain, 0)
            self._draft.add(
                replace(answer, uses=(), is_firm=True, is_suspect=True, why="domain"), len(self._text.sentences) - 1
            )


def _is_equation(formula: Term) -> bool:
    return isinstance(formula, App) and formula.op == "="
