"""An inequality in one unknown that is rewritten as another."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import App, Sym, Term, app
from symdiag.translate.rules.mathematics import cues, leads
from symdiag.translate.rules.mathematics.bounds import truth_at
from symdiag.translate.rules.mathematics.draft import Draft, Entry
from symdiag.translate.rules.mathematics.estimates import FAILURES
from symdiag.translate.rules.mathematics.functions import for_all
from symdiag.translate.rules.mathematics.leads import Lead
from symdiag.translate.rules.mathematics.mentions import RELATION, Mention, Phrases
from symdiag.translate.rules.mathematics.precision import decimals
from symdiag.translate.rules.mathematics.witness import Equation
from symdiag.translate.rules.notation.numerals import RefusedError
from symdiag.translate.rules.notation.parser import is_function, is_named_quantity

_REMEMBERED = 8
_FEW_WORDS = 3
_ROUNDING = 0.02
_ON_BOTH_SIDES = Phrases("both sides, each side")
_WHOLE_NUMBERS = (*range(1, 21), 30, 50, 100, 200, 500, 1000, 10**4, 10**6)
"""Unspoken conditions mostly say that an unknown is whole or positive, so a counterexample should be both."""
_OTHER_NUMBERS = (0, 0.5, -0.5, *(-number for number in _WHOLE_NUMBERS))


@dataclass(slots=True)
class _Inequality:
    mention: Mention
    formula: App
    boundary: Equation
    entry: Entry
    is_rewritten: bool = False

    @property
    def edge(self) -> float | None:
        """Where a linear one changes from true to false."""
        with suppress(*FAILURES):
            start, after = (self.boundary.gap(dict.fromkeys(self.boundary.names, value)) for value in (0.0, 1.0))
            return (start / (start - after)).real if self.boundary.is_linear else None
        return None

    def holds(self, value: float) -> bool | None:
        return truth_at(self.formula.op, self.boundary, dict.fromkeys(self.boundary.names, value))


@dataclass(slots=True)
class Inequalities:
    draft: Draft
    last: _Inequality | None = None
    recent: deque[_Inequality] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))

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
        if earlier is None or not _is_rewritten(earlier, present):
            earlier = self._side_by_side(present)
        self.recent.append(present)
        if earlier is not None and mention.step != PROBLEM:
            is_weaker = _moves_boundary(earlier, present)
            if (is_stronger := _has_counterexample(earlier, present)) or is_weaker:
                claim = app("implies" if is_stronger else "iff", earlier.formula, formula)
                general = for_all(sorted(boundary.names), claim, self.draft.sort)
                slip = Entry(Role.CLAIM, mention.step, general, entry.quote, is_suspect=True)
                entry.uses = (self.draft.add(slip, mention.sentence.number),)
            elif boundary.is_linear and earlier.boundary.is_linear:
                entry.role, entry.uses = Role.CLAIM, (earlier.entry,)
            present.is_rewritten = True
        self.draft.add(entry, mention.sentence.number)

    def _side_by_side(self, present: _Inequality) -> _Inequality | None:
        """Its counterpart in a list of linear inequalities that are rewritten at once, unless that list implies it."""
        parent, listed = leads.counterparts(present.mention) or (None, [])
        group = [old for old in self.recent if any(old.mention is each for each in listed)]
        if len(group) != len(listed) or not all(old.boundary.is_linear for old in group):
            return None
        is_implied = not any(
            present.holds(value) is False and all(old.holds(value) for old in group) for value in _WHOLE_NUMBERS
        )
        alike = (old for old in group if old.mention is parent and old.boundary.names == present.boundary.names)
        return None if is_implied else next(alike, None)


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
    is_next_line = lead is Lead.NEXT_LINE and (earlier.is_rewritten or leads.REWRITING.occur_in(earlier.mention.lead))
    is_linear = earlier.boundary.is_linear and present.boundary.is_linear
    is_brief = is_linear and lead is Lead.CONSEQUENCE and len(cues.content(words)) <= _FEW_WORDS
    is_brief = is_brief and not any(isinstance(side, Sym) for side in earlier.formula.args)
    return (
        (lead is Lead.REWRITING or is_next_line or is_brief)
        and not leads.draws_on_others(mention)
        and "and" not in mention.after[:2]
    )


def _moves_boundary(earlier: _Inequality, present: _Inequality) -> bool:
    """An operation on both sides keeps the boundary where it is, though the bound on a lone letter may be rounded."""
    before, after = earlier.edge, present.edge
    if before is None or after is None or not _ON_BOTH_SIDES.occur_in(present.mention.lead):
        return False
    is_solved = any(isinstance(side, Sym) for side in present.formula.args)
    is_as_strict = ("=" in earlier.formula.op) == ("=" in present.formula.op)
    is_exact = is_as_strict and not is_solved and not any(map(decimals, present.mention.formula.sides))
    return abs(before - after) > (1e-9 if is_exact else 1 + _ROUNDING * abs(before))


def _has_counterexample(earlier: _Inequality, present: _Inequality) -> bool:
    edge = earlier.edge
    near = [whole for whole in range(int(edge) - 1, int(edge) + 2) if whole > 0] if edge and abs(edge) < 1e6 else []
    is_rounded = any(map(decimals, present.mention.formula.sides))
    for values in ((*_WHOLE_NUMBERS, *(() if is_rounded else near)), _OTHER_NUMBERS):
        truths = [present.holds(value) for value in values if earlier.holds(value)]
        if truths:
            is_linear = earlier.boundary.is_linear and present.boundary.is_linear
            keeps_value = earlier.boundary.left == present.boundary.left and leads.SAME_VALUE.occur_in(
                present.mention.lead
            )
            return False in truths and (is_linear or keeps_value or True not in truths)
    return False
