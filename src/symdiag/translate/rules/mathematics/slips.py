"""When an equation that does not hold is a mistake, and not a new condition or a new use of its letters."""

from dataclasses import dataclass
from itertools import combinations

from symdiag.logic.program import PROBLEM
from symdiag.logic.terms import ONE, ZERO, App, Sym, app, num
from symdiag.translate.rules.mathematics import cues, expressions, leads, mending
from symdiag.translate.rules.mathematics.calculations import Calculator, Link, holds
from symdiag.translate.rules.mathematics.leads import Lead
from symdiag.translate.rules.mathematics.ledger import Fact, Ledger
from symdiag.translate.rules.mathematics.measures import measures_in
from symdiag.translate.rules.mathematics.mentions import RELATION
from symdiag.translate.rules.mathematics.patterns import unit_of
from symdiag.translate.rules.mathematics.precision import is_result
from symdiag.translate.rules.mathematics.stated import Slip, Stated
from symdiag.translate.rules.mathematics.witness import Equation, solutions, solve
from symdiag.translate.rules.notation.parser import is_named_quantity

_REMEMBERED = 30
"""How many earlier equations are searched for one that explains the present one."""
_SIDE_BY_SIDE = 3
"""How many equations may be simplified at once."""
_NEARBY = 8
_MANY_TERMS = 3
"""Any equation with fewer terms is one change away from another."""
_MAX_LINKED = 8
"""Among more equations than this, some letter has almost surely been used twice."""


@dataclass(slots=True)
class Inquiry:
    """The ways in which the text may offer one equation as following from others."""

    stated: Stated
    ledger: Ledger
    history: list[Stated]
    calculator: Calculator
    is_after_slip: bool
    """If so, only the equation just before is a fair premise: older ones may be what that slip already broke with."""

    def slip(self) -> Slip | None:
        """For an equation that does not hold where the others do."""
        stated = self.stated
        if not self._is_asserted() or not self._has_current_functions():
            return None
        if not stated.equation.names:
            return None if cues.is_denied(stated.mention) or cues.ANOTHER.occur_in(stated.mention.before) else Slip()
        if expressions.is_miswritten(stated) and (expressions.is_misfactored(stated) or not self._is_explained()):
            return Slip(is_general=True)
        if stated.place:
            return None if self.is_after_slip else self._replaced_in_side()
        if (side := self._side_worked_out()) is not None:
            return self._wrongly_worked_out(side)
        if not self._is_refactored() and self._is_explained():
            return None
        slip = self._rewriting() or self._side_by_side() or self._restated() or self._root() or self._evaluation()
        if (slip := slip or self._rearranged()) or self.is_after_slip:
            return slip
        return self._replaced_in_side() or self._replaced() or self._consequence()

    def holds_by_chance(self) -> bool:
        """Whether it shares only some solutions with the equation that it rewrites, as a misfactored one may."""
        equation = self.stated.equation
        if self._is_refactored() or expressions.is_misfactored(self.stated):
            return True
        if not self.history or len(equation.names) < 2 or equation.is_linear or not equation.is_rational:
            return False
        parent = self.history[-1]
        if parent.equation.names != equation.names or equation.ratio_to(parent.equation):
            return False
        lead = self._lead(parent)
        is_said = lead is Lead.REWRITING and leads.SAME_VALUE.occur_in(self.stated.mention.lead)
        goes_on = lead is Lead.REWRITING or (lead is Lead.NEXT_LINE and parent.is_rearranged)
        if not is_said and not (goes_on and _is_of_same_degree(parent, self.stated)):
            return False
        facts = [fact.equation for fact in self.ledger.needed(equation.names)]
        return any(equation.holds(point) is False for point in solutions(facts))

    def _is_refactored(self) -> bool:
        """Whether a polynomial is said to factor as another of its degree that is no multiple of it."""
        equation, mention = self.stated.equation, self.stated.mention
        if not self.history or equation.is_linear or (parent := self.history[-1]).equation.names != equation.names:
            return False
        is_product = isinstance(equation.left, App) and equation.left.op == "*" and equation.right == ZERO
        is_said = leads.FACTORING.occur_in(mention.lead) or (is_product and mention.before[-1:] == ["⇒"])
        is_said = is_said or (
            equation.is_tame and leads.only_simplifies(mention) and leads.SAME_VALUE.occur_in(mention.lead)
        )
        if not is_said or not _is_of_same_degree(parent, self.stated) or leads.SUBSTITUTION.occur_in(mention.lead):
            return False
        sources = [parent] if mention.lead == ["⇒"] else self.history[-_REMEMBERED:]
        if any(equation.ratio_to(old.equation) for old in sources):
            return False
        is_quadratic = equation.is_tame and equation.degree == 2
        return is_quadratic or any(not equation.holds(root) for root in solutions([parent.equation]))

    def loses_root(self) -> bool:
        """Whether it comes from dividing by an unknown that may be zero, where nothing ever says that it is not."""
        mention, equation = self.stated.mention, self.stated.equation
        if not self.history or len(equation.names) != 1 or not leads.divides_by_unknown(mention, equation.names):
            return False
        zero = dict.fromkeys(equation.names, 0.0)
        parent = self.history[-1].equation
        return parent.names == equation.names and bool(parent.holds(zero)) and equation.holds(zero) is False

    def _is_asserted(self) -> bool:
        mention, conventions = self.stated.mention, self.calculator.conventions
        if conventions.abstract or (conventions.matrices and any(map(str.isupper, self.stated.equation.names))):
            return False
        if conventions.vectors and any(side.has("*", "|") for side in mention.formula.sides):
            return False
        if conventions.moduli and not {"mod", "modulo"}.isdisjoint(mention.before):
            return False
        return not (cues.is_doubted(mention) or cues.is_supposed(mention))

    def _has_current_functions(self) -> bool:
        """A chain soon reuses the letter of a function that it gave a formula itself."""
        steps = [entry.step for entry in self.stated.definitions]
        is_recent = all(step == PROBLEM or step >= self.stated.mention.step - 1 for step in steps)
        return is_recent and not (steps and self.is_after_slip)

    def _is_explained(self) -> bool:
        """Whether it restates, combines, or picks among the solutions of, earlier equations in the same unknowns."""
        equation = self.stated.equation
        rivals = [old.equation for old in self.history[-_REMEMBERED:] if old.equation.names == equation.names]
        if len(equation.names) == 1 and not equation.is_linear:
            rivals = [rival for rival in rivals if not rival.is_linear or rival.left.depth > 1]
            return any(solve([equation, rival], {}) is not None for rival in dict.fromkeys([*rivals[-5:], *rivals[:2]]))
        points = list(solutions([equation])) if rivals else []
        if any(all(rival.holds(point) for point in points) for rival in rivals):
            return True
        # It may combine two equations of a system that a third has made unsolvable.
        pairs = combinations(rivals[-_NEARBY:], 2) if equation.is_linear and len(equation.names) > 1 else ()
        return any(equation.holds(point) for pair in pairs for point in solutions(pair))

    def _lead(self, earlier: Stated) -> Lead:
        words, unit = self.stated.mention.words_since(earlier.mention), unit_of(earlier.mention.formula.sides[-1])
        if leads.is_reason(earlier.mention, self.stated.mention):
            return Lead.CONSEQUENCE
        return Lead.UNRELATED if words is None else leads.lead_of(self.stated.mention, words[len(unit) :])

    def _from(self, premises: list[Stated]) -> Slip | None:
        equation, others = self.stated.equation, [premise.equation for premise in premises]
        if not all(other.is_smooth for other in others) or None in (solve([equation], {}), solve(others, {})):
            return None
        if any("or" in premise.mention.before[-2:] or premise.is_ambiguous for premise in premises):
            return None
        return Slip(tuple(premises), is_general=solve([equation, *others], {}) is not None)

    def _side_worked_out(self) -> int | None:
        """Which side of the last equation is carried further, if the other is given again as it was."""
        if not self.history or (parent := self.history[-1]).is_interrupted or parent.link.right.is_followed:
            return None
        side = int(parent.formula.args[0] == self.stated.formula.args[0])
        before, after = parent.formula.args[side], self.stated.formula.args[side]
        if parent.formula.args[1 - side] != self.stated.formula.args[1 - side] or before.names != after.names:
            return None
        if is_result(before) or after.size >= before.size:
            return None
        words, unit = self.stated.mention.words_since(parent.mention), parent.link.right.trailing
        if (
            words is None
            or "for" in unit
            or (words[:1] == [","] and not parent.is_rearranged and not cues.content(words))
        ):
            return None
        if not leads.goes_straight_on(self.stated.mention, words[len(unit) :]):
            return None
        if before.names and parent.formula.args[1 - side] in (ZERO, ONE):  # Many operations leave these as they are.
            return None
        return side if not before.names or mending.is_nearly_identity(before, after) else None

    def _wrongly_worked_out(self, side: int) -> Slip | None:
        parent, stated, calculator = self.history[-1], self.stated, self.calculator
        before, after = parent.formula.args[side], stated.formula.args[side]
        if not before.names:
            sides = [(each.link.left, each.link.right)[side] for each in (parent, stated)]
            link = Link(sides[0], stated.link.relation, sides[1], nearby=frozenset(measures_in(*sides)))
            if holds(calculator.literal(link, before, after)) or any(map(holds, calculator.kinder(link))):
                return None
        return self._from([parent])

    def _rewriting(self) -> Slip | None:
        """An equation is rewritten as one that it does not imply."""
        stated, mention, parent = self.stated, self.stated.mention, self._parent()
        if parent is None or parent.is_interrupted or parent.is_value or stated.link.right.lower:
            return None
        if (stated.has_names or measures_in(stated.link.left)) and not (
            stated.subject and parent.subject == stated.subject
        ):
            return None
        lead = self._lead(self.history[-1])
        is_under_way = parent is self.history[-1] and parent.is_rearranged and parent.mention.before[-1:] != ["⇒"]
        if is_under_way and (lead is Lead.OTHERWISE_PUT or (lead is Lead.LIST and not cues.content(mention.lead))):
            lead = Lead.NEXT_LINE
        if lead is Lead.NEXT_LINE and not (parent.follows or leads.starts_derivation(parent.mention)):
            return None
        if lead is Lead.NEXT_LINE and (_is_next_value(parent, stated) or _is_next_condition(parent, stated)):
            return None
        if lead not in (Lead.REWRITING, Lead.NEXT_LINE, Lead.CONSEQUENCE, Lead.SUBSTITUTION):
            return None
        slip = self._from([parent])
        is_direct = lead in (Lead.REWRITING, Lead.NEXT_LINE) or (lead is Lead.CONSEQUENCE and leads.is_brief(mention))
        is_alone = not leads.draws_on_others(mention) and RELATION not in (
            mention.words_since(self.history[-1].mention) or ()
        )
        return None if slip and slip.is_general and not (is_direct and is_alone) else slip

    def _side_by_side(self) -> Slip | None:
        """Several equations are rewritten at once, and this one does not follow from them all."""
        if not self.stated.is_pure or (found := leads.counterparts(self.stated.mention)) is None:
            return None
        parent, listed = found
        premises = [old for old in self.history[-_NEARBY:] if any(old.mention is each for each in listed)]
        alike = [old for old in premises if old.mention is parent and old.equation.names == self.stated.equation.names]
        if not alike or len(premises) != len(listed) or alike[0].is_value or not alike[0].equation.is_linear:
            return None
        points = list(solutions([old.equation for old in premises]))
        return self._from(alike) if any(self.stated.equation.holds(point) is False for point in points) else None

    def _rearranged(self) -> Slip | None:
        """A recent equation is rearranged, all but for one number or sign."""
        stated, equation = self.stated, self.stated.equation
        is_rich = len(equation.names) > 1 or (not equation.is_linear and equation.is_polynomial)
        is_rich = is_rich and mending.count_terms(equation) >= _MANY_TERMS
        if not (is_rich and stated.is_pure and equation.is_smooth and leads.rearranges(stated.mention)):
            return None
        for old in self.history[: -_SIDE_BY_SIDE - 1 : -1]:
            is_alike = old.equation.names == equation.names and old.mention is not stated.mention
            is_in_scope = old.mention.sentence.scope == stated.mention.sentence.scope
            is_moved = is_alike and is_in_scope and not mending.have_one_shape(equation, old.equation)
            if is_moved and not old.is_value and mending.is_nearly_multiple(equation, old.equation):
                return self._from([old])
        return None

    def _restated(self) -> Slip | None:
        """A value that was just found is given again, as another."""
        stated, mention = self.stated, self.stated.mention
        if not self.history or stated.subject is None or stated.has_names or stated.equation.right.names:
            return None
        parent = self.history[-1]
        if parent.subject != stated.subject or parent.equation.right.names or parent.link.right.lower:
            return None
        words = mention.words_since(parent.mention)
        if words is None or parent.is_interrupted or not leads.restates(mention, words):
            return None
        is_one_of_several = {"or", "and"} & {*parent.mention.before[-2:]} or cues.is_supposed(parent.mention)
        is_percentage = holds(app("=", app("*", num(100), parent.equation.right), stated.equation.right))
        return None if is_one_of_several or is_percentage else self._wrongly_worked_out(1)

    def _parent(self) -> Stated | None:
        """The last equation, or a recent one with the same subject, as when two are simplified side by side."""
        stated, names = self.stated, self.stated.equation.names
        if self.history and self.history[-1].equation.names == names:
            return self.history[-1]
        if not self.history or not leads.SAME_VALUE.occur_in(stated.mention.before):
            return None
        if (
            names < (last := self.history[-1]).equation.names
            and stated.is_pure
            and leads.only_simplifies(stated.mention)
        ):
            gone = {Sym(name) for name in last.equation.names - names}
            return None if any(old.subject in gone for old in self.history[-_REMEMBERED:]) else last
        alike = (
            old for old in self.history[: -_SIDE_BY_SIDE - 1 : -1] if stated.subject and old.subject == stated.subject
        )
        return next((old for old in alike if old.equation.names == names), None)

    def _root(self) -> Slip | None:
        """A value is given as a solution of an equation in that one unknown, which it does not satisfy."""
        stated, equation = self.stated, self.stated.equation
        if not isinstance(equation.left, Sym) or equation.right.names or stated.link.relation != "=":
            return None
        about_it = (old for old in self.history[: -_NEARBY - 1 : -1] if old.equation.names >= equation.names)
        parent = next((old for old in about_it if old.subject != stated.subject and not _is_factor(old)), None)
        if (
            parent is None
            or parent.is_interrupted
            or parent.equation.names != equation.names
            or parent.equation.is_linear
        ):
            return None
        words = stated.mention.words_since(parent.mention)
        return self._from([parent]) if words and leads.announces_roots(stated.mention, words) else None

    def _evaluation(self) -> Slip | None:
        """A symbol that was defined by a calculation is worked out from another."""
        stated = self.stated
        earlier = [old for old in self.history[-_REMEMBERED:] if stated.subject and old.subject == stated.subject]
        if len(earlier) != 1 or (old := earlier[0]).is_value or old.equation.right.names or stated.equation.right.names:
            return None
        is_in_scope = old.mention.sentence.scope == stated.mention.sentence.scope
        return self._from([old]) if old.is_defined and is_in_scope else None

    def _replaced_in_side(self) -> Slip | None:
        """The right side is not the left side with some symbols replaced by what they were said to equal."""
        stated, left, right = self.stated, self.stated.equation.left, self.stated.equation.right
        if 1 in (left.depth, right.depth) or not stated.is_pure or cues.is_denied(stated.mention):
            return None
        if not (stated.place or stated.link.right.is_followed or leads.substitutes(stated.mention)):
            return None
        meanings = self._meanings(left.names, right.names)
        return self._from(meanings) if meanings else None

    def _replaced(self) -> Slip | None:
        """The same for a whole equation, which keeps one of its sides."""
        stated = self.stated
        if not stated.is_pure or not leads.substitutes(stated.mention):
            return None
        for old in self.history[: -_NEARBY - 1 : -1]:
            if not set(old.formula.args).isdisjoint(stated.formula.args) and self._is_in_force(old):
                meanings = self._meanings(old.equation.names, stated.equation.names)
                if meanings and old not in meanings:
                    return self._from([old, *meanings])
        return None

    def _meanings(self, before: frozenset[str], after: frozenset[str]) -> list[Stated]:
        """What each symbol that is gone was said to equal, if these bring in exactly the symbols that are new."""
        gone = {Sym(name) for name in before - after}
        found = {old.subject: old for old in self.history[-_REMEMBERED:] if old.subject in gone}
        brought = (before & after).union(*(old.equation.right.names for old in found.values()))
        is_known = all(not old.is_interrupted and self._is_in_force(old) for old in found.values())
        return list(found.values()) if len(found) == len(gone) and brought == after and is_known else []

    def _is_in_force(self, old: Stated) -> bool:
        is_in_scope = old.mention.sentence.scope in (0, self.stated.mention.sentence.scope)
        is_past = old.mention.sentence is not self.stated.mention.sentence and not leads.substitutes(
            self.stated.mention
        )
        if is_past and cues.is_supposed(old.mention) and not old.is_defined:
            return False
        return is_in_scope and bool(old.equation.holds(self.ledger.at(old.equation.names)))

    def _consequence(self) -> Slip | None:
        """It is drawn from several equations, which rule it out."""
        stated, equation = self.stated, self.stated.equation
        if not self.history or (last := self.history[-1]).is_interrupted or not stated.is_pure:
            return None
        lead = Lead.UNRELATED if cues.WISH.occur_in(stated.mention.before) else self._lead(last)
        if lead not in (Lead.SUBSTITUTION, Lead.REWRITING, Lead.CONSEQUENCE) or solve([equation], {}) is None:
            return None
        linked = self.ledger.linked(equation.names)
        if len(linked) > _MAX_LINKED or self.ledger.solution(equation, linked) is not None:
            return None
        if any(
            equation.holds({**self.ledger.point, **point})
            for point in solutions([old.equation for old in self.history[-2:]])
        ):
            return None
        facts = self.ledger.core(equation)
        if len(facts) < 2 or not all(_is_reliable(fact, stated.mention.sentence.scope) for fact in facts):
            return None
        if not equation.is_linear and all(_is_linear_formula(fact.equation) for fact in facts):
            return None  # They were put into some other equation, which was not read.
        if lead is Lead.CONSEQUENCE and not (last.follows or any(fact.entry is last.entry for fact in facts)):
            return None
        return Slip(tuple(fact.stated for fact in facts))


def _is_of_same_degree(one: Stated, other: Stated) -> bool:
    first, second = one.equation, other.equation
    return first.is_polynomial and second.is_polynomial and first.degree == second.degree


def _is_next_value(earlier: Stated, stated: Stated) -> bool:
    """Whether it gives the same subject another value, as in a list of roots, and does not work the last one out."""
    if earlier.subject != stated.subject:
        return False
    is_listed = stated.subject is not None and not stated.equation.right.names and "," in stated.mention.lead
    return is_listed or earlier.link.right.is_followed


def _is_factor(stated: Stated) -> bool:
    """One of `x - 5 = 0 or x + 2 = 0`."""
    mention = stated.mention
    return stated.equation.is_linear and "or" in (*cues.content(mention.before)[-1:], *cues.content(mention.after)[:1])


def _is_next_condition(earlier: Stated, stated: Stated) -> bool:
    """Whether it is the second of a system, which is built like the first."""
    is_system = len(stated.equation.names) > 1 and not earlier.is_rearranged and stated.subject is None
    is_alike = is_system and mending.have_one_shape(earlier.equation, stated.equation)
    return is_alike and not (earlier.follows and mending.is_nearly_multiple(stated.equation, earlier.equation))


def _is_reliable(fact: Fact, scope: int) -> bool:
    if fact.is_rounded or fact.stated.is_ambiguous or fact.stated.mention.sentence.scope not in (0, scope):
        return False
    return not _is_alias(fact.equation) and not any(map(is_named_quantity, fact.equation.names))


def _is_linear_formula(equation: Equation) -> bool:
    return equation.is_linear and isinstance(equation.left, Sym)


def _is_alias(equation: Equation) -> bool:
    """`a = b` often only matches a letter of some well-known formula to one of the problem."""
    return isinstance(equation.left, Sym) and isinstance(equation.right, Sym)
