"""An inequality in one unknown that is rewritten as another."""

from dataclasses import dataclass

from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import App, Term, app
from symdiag.translate.rules.mathematics import cues, leads
from symdiag.translate.rules.mathematics.calculations import ORDERS
from symdiag.translate.rules.mathematics.draft import Draft, Entry
from symdiag.translate.rules.mathematics.estimates import FAILURES
from symdiag.translate.rules.mathematics.functions import for_all
from symdiag.translate.rules.mathematics.leads import Lead
from symdiag.translate.rules.mathematics.mentions import RELATION, Mention
from symdiag.translate.rules.mathematics.witness import Equation
from symdiag.translate.rules.notation.numerals import RefusedError
from symdiag.translate.rules.notation.parser import is_function, is_named_quantity

_WHOLE_NUMBERS = (*range(1, 21), 30, 50, 100, 200, 500, 1000, 10**4, 10**6)
"""Unspoken conditions mostly say that an unknown is whole or positive, so a counterexample should be both."""
_OTHER_NUMBERS = (0, 0.5, -0.5, *(-number for number in _WHOLE_NUMBERS))


@dataclass(slots=True)
class _Inequality:
    mention: Mention
    formula: App
    boundary: Equation
    entry: Entry

    def holds(self, value: float) -> bool | None:
        try:
            gap = self.boundary.gap(dict.fromkeys(self.boundary.names, value))
        except FAILURES:
            return None
        return None if gap.imag or abs(gap) < 1e-9 else ORDERS[self.formula.op](gap.real, 0)


@dataclass(slots=True)
class Inequalities:
    draft: Draft
    last: _Inequality | None = None

    def read(self, mention: Mention, relation: str, left: Term, right: Term) -> None:
        """Raises `RefusedError` for one that is no part of a derivation in one real unknown."""
        earlier, self.last, boundary = self.last, None, Equation(left, right)
        if len(boundary.names) != 1 or len(mention.formula.relations) > 1 or self.draft.imaginary:
            raise RefusedError
        if any(is_function(name) or is_named_quantity(name) for name in boundary.names):
            raise RefusedError
        formula = app(relation, left, right)
        entry = Entry(Role.ASSUME, mention.step, formula, mention.quote(), is_firm=False)
        self.last = present = _Inequality(mention, formula, boundary, entry)
        if earlier is not None and mention.step != PROBLEM and _is_rewritten(earlier, present):
            if _has_counterexample(earlier, present):
                general = for_all(sorted(boundary.names), app("implies", earlier.formula, formula), self.draft.sort)
                slip = Entry(Role.CLAIM, mention.step, general, entry.quote, is_suspect=True)
                entry.uses = (self.draft.add(slip, mention.sentence.number),)
            elif boundary.is_linear and earlier.boundary.is_linear:
                entry.role, entry.uses = Role.CLAIM, (earlier.entry,)
        self.draft.add(entry, mention.sentence.number)


def _is_rewritten(earlier: _Inequality, present: _Inequality) -> bool:
    mention = present.mention
    words = mention.words_since(earlier.mention)
    if words is None or RELATION in words or earlier.boundary.names != present.boundary.names:
        return False
    if (
        cues.is_doubted(mention)
        or cues.is_supposed(mention)
        or earlier.boundary.left.depth == earlier.boundary.right.depth == 1
    ):
        return False
    lead = leads.lead_of(mention, words)
    is_next_line = lead is Lead.NEXT_LINE and leads.REWRITING.occur_in(earlier.mention.lead)
    return (
        (lead is Lead.REWRITING or is_next_line)
        and not leads.draws_on_others(mention)
        and "and" not in mention.after[:2]
    )


def _has_counterexample(earlier: _Inequality, present: _Inequality) -> bool:
    for values in (_WHOLE_NUMBERS, _OTHER_NUMBERS):
        truths = [present.holds(value) for value in values if earlier.holds(value)]
        if truths:
            is_linear = earlier.boundary.is_linear and present.boundary.is_linear
            keeps_value = earlier.boundary.left == present.boundary.left and leads.SAME_VALUE.occur_in(
                present.mention.lead
            )
            return False in truths and (is_linear or keeps_value or True not in truths)
    return False
