"""The final answer, held against the quantity that the problem asks for."""

from dataclasses import replace

from symdiag.logic.program import PROBLEM, Labelled, Role
from symdiag.logic.terms import Sym, conjoin, substitute
from symdiag.translate.rules.mathematics import cues, question
from symdiag.translate.rules.mathematics.algebra import Algebra
from symdiag.translate.rules.mathematics.calculations import Calculator, Link, holds
from symdiag.translate.rules.mathematics.draft import Draft, Entry
from symdiag.translate.rules.mathematics.ledger import Fact, Standing
from symdiag.translate.rules.mathematics.mentions import EXPRESSION, RELATION, Mention, Text
from symdiag.translate.rules.mathematics.stated import Stated
from symdiag.translate.rules.notation.signs import vocabulary

_SIGNING_OFF = vocabulary("the final answer is")


def write_answer(algebra: Algebra, asked: Mention) -> None:
    """An answer after a slip is left alone, since it may only carry that slip on. Raises `RefusedError`."""
    draft, subject = algebra.draft, asked.formula.sides[0]
    found = question.final_answer(asked.text, subject.term) if subject.term and not subject.lower else None
    if subject.term is None or found is None or (value := found[1].term) is None:
        return
    mention, side = found
    stated = algebra.state(mention, Link(replace(subject, is_followed=False), "=", side), 0, subject.term, value)
    draft.asked = Labelled(stated.formula.args[0], asked.quote(0, 0))
    if draft.slips or algebra.calculator.conventions.abstract:
        return
    entry = Entry(Role.ANSWER, mention.step, stated.formula, mention.quote(-1, -1), stated.definitions)
    if not stated.equation.names:
        is_judged = _against_value(algebra, stated, entry)
    else:
        is_judged = _against_domain(algebra, asked, stated, entry) or _against_equations(algebra, stated, entry)
    if is_judged:
        draft.add(entry, mention.sentence.number)


def write_repeated_answer(text: Text, draft: Draft, calculator: Calculator) -> None:
    """A chain that signs off with its answer, straight after giving it, must give the same one."""
    given = question.answers_given(text)
    if len(given) < 2 or len(text.boxes) > 1 or not question.is_called_answer(last := given[-1]):
        return
    words = last.words_since(given[-2])
    if words is None or not _SIGNING_OFF.issuperset(cues.content(words)) or EXPRESSION in words or RELATION in words:
        return
    link = Link(given[-2].formula.sides[-1], "=", last.formula.sides[-1])
    if link.left.term is None or link.right.term is None or last.formula.relations or draft.slips:
        return
    formula = calculator.literal(link, link.left.term, link.right.term)
    if holds(formula) is False and not any(map(holds, calculator.kinder(link))):
        draft.add(Entry(Role.CLAIM, last.step, formula, last.quote(), is_suspect=True), last.sentence.number)


def _against_value(algebra: Algebra, stated: Stated, entry: Entry) -> bool:
    left, right = stated.equation.left, stated.equation.right
    link = replace(stated.link, left=replace(stated.link.left, term=left))
    entry.formula = algebra.calculator.literal(link, left, right)
    truth = holds(entry.formula)
    entry.is_suspect = entry.is_firm = truth is False
    if truth is False:
        return not (link.left.choices or link.right.choices or any(map(holds, algebra.calculator.kinder(link))))
    return bool(truth) and stated.equation.is_rational


def _against_domain(algebra: Algebra, asked: Mention, stated: Stated, entry: Entry) -> bool:
    letter, value = stated.formula.args
    conditions = conjoin(question.domain(asked))
    if not isinstance(letter, Sym) or holds(substitute(conditions, {letter.name: value})) is not False:
        return False
    algebra.draft.add(Entry(Role.CONSTRAINT, PROBLEM, conditions, " ".join([*asked.before[-2:], letter.name])), 0)
    entry.is_suspect = True
    return True


def _against_equations(algebra: Algebra, stated: Stated, entry: Entry) -> bool:
    equation, ledger = stated.equation, algebra.ledger
    if not equation.is_smooth or not all(map(ledger.knows, equation.names)):
        return False
    standing, _ = ledger.standing(equation)
    facts = ledger.core(equation) if standing is Standing.CLASH else ledger.needed(equation.names)
    entry.uses = (*entry.uses, *(fact.entry for fact in facts))
    entry.is_suspect = entry.is_firm = standing is Standing.CLASH
    if standing is Standing.CLASH:
        return bool(facts) and not algebra.is_excused(stated) and _is_settled(algebra, stated, facts)
    return standing is Standing.HOLDS and algebra.is_easy(equation, facts)


def _is_settled(algebra: Algebra, answer: Stated, facts: list[Fact]) -> bool:
    """Whether no other case or trial could have given the answer."""
    if any(fact.is_supposed or fact.stated.mention.sentence.scope for fact in facts):
        return False
    about_it = (old for old in algebra.history if not old.equation.names.isdisjoint(answer.equation.names))
    return not any(old.is_interrupted or old.has_displaced for old in about_it)
