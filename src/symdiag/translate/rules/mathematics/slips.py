"""When an equation that does not hold is a mistake, and not a new condition or a new use of its letters."""

from dataclasses import dataclass

from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import App, Bind, Call, Sym, Term, walk
from symdiag.translate.rules.mathematics import cues, identities, leads
from symdiag.translate.rules.mathematics.calculations import Link
from symdiag.translate.rules.mathematics.draft import Entry
from symdiag.translate.rules.mathematics.functions import parameters_of
from symdiag.translate.rules.mathematics.leads import Lead
from symdiag.translate.rules.mathematics.ledger import Fact, Ledger
from symdiag.translate.rules.mathematics.measures import measures_in
from symdiag.translate.rules.mathematics.mentions import Mention
from symdiag.translate.rules.mathematics.precision import decimals, is_result
from symdiag.translate.rules.mathematics.witness import Equation, solve
from symdiag.translate.rules.notation.conventions import Conventions
from symdiag.translate.rules.notation.parser import is_named_quantity

_REMEMBERED = 30
"""How many earlier equations are searched for one that explains the present one."""
_PARENTS = 3


@dataclass(slots=True)
class Stated:
    """One equation as the text states it."""

    mention: Mention
    link: Link
    place: int
    """Which link of its formula it is."""
    formula: App
    equation: Equation
    definitions: tuple[Entry, ...]
    entry: Entry | None = None
    follows: bool = False
    is_defined: bool = False
    has_displaced: bool = False
    """It clashed with earlier equations, which were let go."""
    is_interrupted: bool = False
    """An unread formula came after it."""

    @property
    def quote(self) -> str:
        return self.mention.quote(self.place, self.place + 1)

    @property
    def subject(self) -> Term | None:
        """The symbol or function value that it gives a formula for."""
        left = self.formula.args[0]
        return left if isinstance(left, Sym | Call) else None

    @property
    def is_value(self) -> bool:
        """Whether its formula ends by giving a symbol a finished value, from which nothing more is worked out."""
        first, last = self.link.left.term, self.mention.formula.sides[-1].term
        return (isinstance(first, Sym | Call) and is_result(last)) or (is_result(first) and isinstance(last, Sym))


@dataclass(frozen=True, slots=True)
class Slip:
    premises: tuple[Entry, ...]
    why: str
    is_general: bool = False
    """The premises allow it but do not imply it, so it is claimed for all values that satisfy them."""


@dataclass(slots=True)
class Inquiry:
    """The ways in which one equation that does not hold may have been meant to."""

    stated: Stated
    ledger: Ledger
    history: list[Stated]
    conventions: Conventions

    def slip(self) -> Slip | None:
        stated = self.stated
        if self.conventions.abstract or cues.is_doubted(stated.mention) or cues.is_supposed(stated.mention):
            return None
        if not stated.equation.names:
            return self._function_value()
        if slip := self._expression():
            return slip
        if stated.place:
            return self._substitution()
        if self._is_explained():
            return None
        return self._rewriting() or self._root() or self._evaluation() or self._substitution() or self._consequence()

    def loses_root(self) -> bool:
        """Whether it comes from dividing by an unknown that may be zero, where nothing ever says that it is not."""
        mention, equation = self.stated.mention, self.stated.equation
        if not self.history or len(equation.names) != 1 or not leads.divides_by_unknown(mention, equation.names):
            return False
        zero = dict.fromkeys(equation.names, 0.0)
        parent = self.history[-1].equation
        return parent.names == equation.names and bool(parent.holds(zero)) and equation.holds(zero) is False

    def _is_solved_next(self) -> bool:
        """Whether the next equation follows from it, as from a condition."""
        following = self.stated.mention.next_relation
        if following is None or self.stated.link.right.is_followed:
            return False
        left, right = following.formula.sides[0].term, following.formula.sides[1].term
        if left is None or right is None or left.names | right.names != self.stated.equation.names:
            return False
        after = Equation(left, right)
        point = solve([after], {})
        return point is not None and not identities.is_identity(after) and bool(self.stated.equation.holds(point))

    def _function_value(self) -> Slip | None:
        stated = self.stated
        is_recent = all(entry.step in (PROBLEM, stated.mention.step) for entry in stated.definitions)
        is_asserted = not cues.is_denied(stated.mention) and not cues.ANOTHER.occur_in(stated.mention.before)
        return Slip((), "function") if is_recent and is_asserted else None

    def _expression(self) -> Slip | None:
        """One expression is written as another that differs from it."""
        stated, equation = self.stated, self.stated.equation
        left, right = equation.left, equation.right
        if not right.names or not right.names <= left.names or left.depth == 1:
            return None
        if stated.link.relation == "≈":
            return None
        if right.depth == 1 or any(map(is_named_quantity, equation.names)) or not identities.never_holds(equation):
            return None
        mention = stated.mention
        is_same = right.names == left.names
        if any(isinstance(part, Bind) and part.op == "derivative" for part in walk(stated.formula.args[0])):
            why = "derivative"
        elif stated.link.relation == "↦":
            why = "spoken"
        elif stated.place or not mention.formula.sides[0].tokens:
            why = "inner" if is_same else ""
        elif parameters_of(stated.subject):
            why = "function rewritten" if is_same and leads.lead_of(mention, mention.lead) is Lead.REWRITING else ""
        elif leads.names_identity(mention, left):
            why = "identity" if is_same else ""
        else:
            why = "announced" if leads.announces_rewriting(mention, left) else ""
        return (
            Slip((), "expr " + why, is_general=True)
            if why and not self._is_explained() and not self._is_solved_next()
            else None
        )

    def _is_explained(self) -> bool:
        """Whether it restates, or picks a solution of, an earlier equation in the same unknowns."""
        equation = self.stated.equation
        rivals = [old.equation for old in self.history[-_REMEMBERED:] if old.equation.names == equation.names]
        if len(equation.names) == 1 and not equation.is_linear:
            return any(solve([equation, rival], {}) is not None for rival in {*rivals[:2], *rivals[-5:]})
        point = solve([equation], {}) if rivals else {}
        return point is None or any(rival.holds(point) for rival in rivals)

    def _lead(self, earlier: Stated) -> Lead:
        words = self.stated.mention.words_since(earlier.mention)
        return Lead.UNRELATED if words is None else leads.lead_of(self.stated.mention, words)

    def _from(self, parent: Stated, why: str) -> Slip | None:
        equation = self.stated.equation
        if parent.entry is None or solve([equation], {}) is None:
            return None
        is_general = solve([equation, parent.equation], {}) is not None
        return Slip((parent.entry,), why + (" general" if is_general else " clash"), is_general)

    def _rewriting(self) -> Slip | None:
        """The last equation is rewritten, in the same unknowns, as one that it does not imply."""
        stated = self.stated
        if not self.history or (parent := self.history[-1]).is_interrupted or parent.is_value:
            return None
        if parent.equation.names != stated.equation.names:
            return None
        lead = self._lead(parent)
        if lead in (Lead.UNRELATED, Lead.LIST):
            return None
        if lead is Lead.NEXT_LINE and not (parent.follows or leads.starts_derivation(parent.mention)):
            return None
        if any(map(is_named_quantity, stated.equation.names)) and parent.subject != stated.subject:
            return None
        slip = self._from(parent, "rewriting " + lead.name)
        if (
            slip
            and slip.is_general
            and (lead not in (Lead.REWRITING, Lead.NEXT_LINE) or leads.draws_on_others(stated.mention))
        ):
            return None
        return slip

    def _root(self) -> Slip | None:
        """A value is given as a solution of an equation in that one unknown, which it does not satisfy."""
        stated, equation = self.stated, self.stated.equation
        if not isinstance(equation.left, Sym) or equation.right.names or stated.link.relation != "=":
            return None
        for parent in self.history[:-8:-1]:
            if equation.names.isdisjoint(parent.equation.names) or parent.subject == stated.subject:
                continue
            if parent.equation.names != equation.names or parent.equation.is_linear:
                return None
            words = stated.mention.words_since(parent.mention)
            if words is None or parent.is_interrupted or not leads.announces_roots(stated.mention, words):
                return None
            return self._from(parent, "root")
        return None

    def _evaluation(self) -> Slip | None:
        """A symbol that was defined by a calculation is worked out from another."""
        stated = self.stated
        if stated.subject is None or stated.equation.right.names:
            return None
        earlier = [old for old in self.history[-_REMEMBERED:] if old.subject == stated.subject]
        if len(earlier) != 1 or (old := earlier[0]).is_value or old.equation.right.names:
            return None
        is_definition = old.entry and old.entry.role in (Role.DEFINE, Role.GIVEN) and old.is_defined
        if not is_definition or old.mention.sentence.scope != stated.mention.sentence.scope:
            return None
        return self._from(old, "evaluation")

    def _core(self) -> list[Fact]:
        """The facts in the present scope that the equation clashes with, if it does."""
        equation = self.stated.equation
        if (
            self.ledger.solution(equation, self.ledger.linked(equation.names)) is not None
            or solve([equation], {}) is None
        ):
            return []
        facts = self.ledger.core(equation)
        scope = self.stated.mention.sentence.scope
        return facts if all(fact.mention.sentence.scope in (0, scope) for fact in facts) else []

    def _substitution(self) -> Slip | None:
        """Known values are put into an expression wrongly."""
        equation = self.stated.equation
        if equation.right.names or equation.left.depth == 1 or any(map(is_named_quantity, equation.names)):
            return None
        values = [fact for fact in self.ledger.facts if fact.is_value and fact.equation.names <= equation.names]
        if len(values) != len(equation.names) or not (self.stated.link.right.is_followed or self.stated.place):
            return None
        facts = self._core()
        if facts and all(fact in values for fact in facts) and not cues.is_denied(self.stated.mention):
            return Slip(tuple(fact.entry for fact in facts), "values")
        return None

    def _consequence(self) -> Slip | None:
        """It is drawn from several equations, which rule it out."""
        stated = self.stated
        if not self.history or (last := self.history[-1]).is_interrupted:
            return None
        lead = self._lead(last)
        if lead not in (Lead.SUBSTITUTION, Lead.REWRITING, Lead.CONSEQUENCE) or not _is_pure(stated):
            return None
        facts = self._core()
        if len(facts) < 2 or not all(_is_reliable(fact) for fact in facts):
            return None
        if lead is Lead.CONSEQUENCE and not (last.follows or any(fact.entry is last.entry for fact in facts)):
            return None
        return Slip(tuple(fact.entry for fact in facts), "global " + lead.name)


def _is_pure(stated: Stated) -> bool:
    """Whether it is plain algebra, with no measured quantity, which a change of unit could explain."""
    sides = (stated.link.left, stated.link.right)
    return not any(
        side.lower or decimals(side) or measures_in(side) or (side.has("10") and side.has("^") and side.has("*"))
        for side in sides
    )


def _is_reliable(fact: Fact) -> bool:
    """Not so `a = b`, which often only matches a letter of some formula to one of the problem."""
    equation = fact.equation
    if isinstance(equation.left, Sym) and isinstance(equation.right, Sym):
        return False
    return not fact.is_rounded and not any(is_named_quantity(name) for name in equation.names)
