"""Equations with unknowns: each is an identity, a consequence, a new fact, a supposition, or a slip."""

from dataclasses import dataclass, field

from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import Bind, Call, Num, Sym, Term, app, conjoin, imply, num
from symdiag.translate.rules.mathematics import cues, identities, precision
from symdiag.translate.rules.mathematics.calculations import Calculator, Link
from symdiag.translate.rules.mathematics.draft import UNPROVED, UNREAD_FORMULA, Draft, Entry
from symdiag.translate.rules.mathematics.estimates import estimate
from symdiag.translate.rules.mathematics.functions import Definition, Functions, for_all, parameters_of
from symdiag.translate.rules.mathematics.ledger import Fact, Ledger, Standing
from symdiag.translate.rules.mathematics.mentions import Mention
from symdiag.translate.rules.mathematics.slips import Inquiry
from symdiag.translate.rules.mathematics.stated import Slip, Stated
from symdiag.translate.rules.mathematics.witness import Equation
from symdiag.translate.rules.notation.numerals import RefusedError

MAX_UNKNOWNS = 10
"""In one equation. It bounds the search for a solution."""
_INTERRUPTED = 8
_MAX_READINGS = 8
_ROUNDING = 0.02
"""The share by which a value that was worked out from rounded ones may be out."""
_QUADRATIC_FORMULA = frozenset("abc±")

Values = dict[str, complex]


def _subject_of(equation: Equation) -> frozenset[str]:
    return equation.left.names if isinstance(equation.left, Sym) else frozenset()


@dataclass(slots=True)
class Algebra:
    draft: Draft
    calculator: Calculator
    ledger: Ledger
    functions: Functions = field(default_factory=Functions)
    history: list[Stated] = field(default_factory=list)
    """The equations read so far, identities apart."""

    def state(self, mention: Mention, link: Link, place: int, left: Term, right: Term) -> Stated:
        left, right = self.functions.written(left), self.functions.written(right)
        equation = Equation(self.functions.unfolded(left), self.functions.unfolded(right))
        if len(equation.names) > MAX_UNKNOWNS:
            raise RefusedError
        return Stated(mention, link, place, app("=", left, right), equation, self.functions.used_by(left, right))

    def read(self, mention: Mention, link: Link, place: int, left: Term, right: Term) -> None:
        if link.right.lower:
            if not isinstance(left, Sym) or right.names:
                raise RefusedError
            for branch in (right, link.right.lower):
                self._read(self.state(mention, link, place, left, branch))
        elif place or not self._define(mention, left, right):
            self._read(self.state(mention, link, place, left, right))

    def interrupt(self, mention: Mention) -> None:
        """An unread formula may be what the next equation in its letters comes from."""
        letters = {token.text for side in mention.formula.sides for token in side.tokens}
        for stated in () if letters >= _QUADRATIC_FORMULA else self.history[-_INTERRUPTED:]:
            stated.is_interrupted |= any(name[0] in letters for name in stated.equation.names)

    def restate(self, mention: Mention, link: Link, inexact: list[Entry]) -> None:
        """After a calculation that is rounded or wrong, go on from the value that the chain arrived at."""
        if link.left.term is None or link.right.term is None or not set(mention.formula.relations) <= {"=", "≈"}:
            return
        stated = self.state(mention, link, 0, link.left.term, link.right.term)
        if stated.equation.names and stated.equation.is_smooth:
            stated.entry = self._write(stated, Role.ASSUME)
            stated.entry.uses = tuple(entry for entry in inexact if entry.is_suspect)
            self._force(Fact(stated.equation, stated.entry, mention, is_rounded=not stated.entry.uses))
            self.history.append(stated)

    def summarise(self, mention: Mention, link: Link) -> None:
        """The next equation goes on from the two ends of a chain of equalities, not from its last link."""
        if link.left.term and link.right.term and self.history and set(mention.formula.relations) == {"="}:
            stated = self.state(mention, link, 0, link.left.term, link.right.term)
            if self.history[-1].mention is mention and stated.equation.holds(self.ledger.at(stated.equation.names)):
                stated.follows = self.history[-1].follows
                self.history.append(stated)

    def answer(self, stated: Stated, entry: Entry) -> None:
        """Write the final answer, if the equations in force settle it one way or the other."""
        equation = stated.equation
        if not equation.is_smooth or not all(map(self.ledger.knows, equation.names)):
            return
        standing, _ = self.ledger.standing(equation)
        facts = self.ledger.core(equation) if standing is Standing.CLASH else self.ledger.needed(equation.names)
        entry.uses = (*entry.uses, *(fact.entry for fact in facts))
        if standing is Standing.HOLDS and self._is_easy(equation, facts):
            entry.is_firm = False
        elif standing is Standing.CLASH and facts and not self.is_excused(stated) and self._is_settled(equation, facts):
            entry.is_suspect = True
        else:
            return
        self.draft.add(entry, stated.mention.sentence.number)

    def _is_settled(self, answer: Equation, facts: list[Fact]) -> bool:
        """Whether no other case or trial could have given the answer."""
        if any(fact.is_supposed or fact.mention.sentence.scope for fact in facts):
            return False
        mentions = [old for old in self.history if not old.equation.names.isdisjoint(answer.names)]
        return not any(old.is_interrupted or old.has_displaced for old in mentions)

    def _define(self, mention: Mention, head: Term, body: Term) -> bool:
        """Take `f(x) = ...` as the meaning of f, if it is that."""
        if not isinstance(head, Call) or head.name in self.functions.definitions or cues.is_piece(mention):
            return False
        formula = self.functions.formula(head, body, self.draft.sort)
        if formula is None or not isinstance(self.functions.written(head), Sym):
            return False
        role = Role.GIVEN if mention.step == PROBLEM else Role.ASSUME
        entry = self.draft.add(Entry(role, mention.step, formula, mention.quote(0, 1)), mention.sentence.number)
        self.functions.definitions[head.name] = Definition(parameters_of(head), self.functions.unfolded(body), entry)
        return True

    def _read(self, stated: Stated) -> None:
        equation, is_given = stated.equation, stated.mention.step == PROBLEM
        if identities.is_identity(equation):
            if not is_given and identities.is_provable(equation):
                self._write(stated, Role.CLAIM)
            elif not is_given:
                self.draft.skip(stated.mention.step, UNREAD_FORMULA)
            return
        if not equation.is_smooth:
            self._skip(stated)
            return
        is_held = bool(equation.holds(self.ledger.at(equation.names)))
        inquiry = Inquiry(stated, self.ledger, self.history, self.calculator)
        if is_held and not is_given and inquiry.holds_by_chance() and (slip := inquiry.slip()):
            self._accuse(stated, slip)
        elif is_held:
            self._follows(stated, is_chosen=is_given, loses_root=not is_given and inquiry.loses_root())
        elif not is_given and self.is_excused(stated):
            self._skip(stated)
        elif not is_given and (slip := inquiry.slip()):
            self._accuse(stated, slip)
        elif stated.definitions and parameters_of(stated.subject) and equation.right.names:
            self._redefine(stated)
        else:
            standing, values = self.ledger.standing(equation)
            if standing is Standing.BRANCH:
                self.ledger.point.update(values)
                self._follows(stated, is_chosen=True, loses_root=not is_given and inquiry.loses_root())
            else:
                self._take(stated, standing, values)

    def _skip(self, stated: Stated) -> None:
        self.draft.skip(stated.mention.step, UNREAD_FORMULA)
        self.history.append(stated)

    def _write(self, stated: Stated, role: Role, uses: tuple[Entry, ...] = ()) -> Entry:
        entry = Entry(
            role, stated.mention.step, stated.formula, stated.quote, (*stated.definitions, *uses), is_firm=False
        )
        stated.entry = self.draft.add(entry, stated.mention.sentence.number)
        return entry

    def _redefine(self, stated: Stated) -> None:
        """A second formula for a function: the letter has a new meaning, or the function has several pieces."""
        head = stated.subject
        if isinstance(head, Call) and head.name in self.functions.definitions:
            old = self.functions.definitions[head.name].entry
            if old.step != PROBLEM or stated.mention.step == PROBLEM:
                old.role = Role.ASSUME
                del self.functions.definitions[head.name]
        self._skip(stated)

    def _follows(self, stated: Stated, *, is_chosen: bool, loses_root: bool) -> None:
        facts = self.ledger.needed(stated.equation.names)
        is_chosen = is_chosen or (cues.is_supposed(stated.mention) and not stated.place)
        if loses_root or (not is_chosen and self._is_easy(stated.equation, facts)):
            entry = self._write(stated, Role.CLAIM, tuple(fact.entry for fact in facts))
            entry.is_firm = entry.is_suspect = loses_root
        else:
            self._write(stated, Role.ASSUME, tuple(fact.entry for fact in facts))
            self._as_multiple(stated)
        stated.follows = True
        stated.is_rearranged = bool(self.history) and stated.equation.ratio_to(self.history[-1].equation) is not None
        self.history.append(stated)

    def _is_easy(self, equation: Equation, facts: list[Fact]) -> bool:
        """Whether proving it from the facts takes the engines no time. Nothing is gained by a proof that times out."""
        values = {name for fact in facts if fact.is_value for name in fact.equation.names}
        equations = (equation, *(fact.equation for fact in facts))
        return all(
            each.is_tame or (each.names - values <= _subject_of(each) and each.is_rational) for each in equations
        )

    def _as_multiple(self, stated: Stated) -> None:
        """A rearranged equation is a multiple of the one before, which is an identity and so is quickly proved."""
        earlier = self.history[-1].equation if self.history and stated.mention.step != PROBLEM else None
        if earlier is None or earlier.names != stated.equation.names or stated.formula == self.history[-1].formula:
            return
        if earlier.is_rational and stated.equation.is_rational and (ratio := stated.equation.ratio_to(earlier)):
            gaps = [app("-", each.left, each.right) for each in (stated.equation, earlier)]
            identity = app("=", gaps[0], app("*", Num(ratio), gaps[1]))
            entry = Entry(Role.CLAIM, stated.mention.step, identity, stated.quote, is_firm=False)
            self.draft.add(entry, stated.mention.sentence.number)

    def is_excused(self, stated: Stated) -> bool:
        """Whether rounding, or another reading of its notation, would make an equation hold."""
        link, equation, point = stated.link, stated.equation, self.ledger.at(stated.equation.names)
        if any(not self.ledger.knows(name) for name in equation.names - equation.right.names):
            return False
        left, right = estimate(equation.left, point), estimate(equation.right, point)
        if left is not None and right is not None:
            is_inherited = not equation.right.names and any(
                fact.is_rounded for fact in self.ledger.linked(equation.names)
            )
            is_rough = link.relation == "≈" or is_inherited
            sides = ((link.left, equation.left), (link.right, equation.right))
            width = sum(precision.slack(side, term, self.calculator.exact, point) for side, term in sides)
            if abs(left - right) <= width * 0.999 + (_ROUNDING * abs(right) if is_rough else 0):
                return True
        if not (link.left.choices or link.right.choices):
            return False
        conventions = self.calculator.conventions
        pairs = [(one, other) for one in link.left.readings(conventions) for other in link.right.readings(conventions)]
        others = (self.state(stated.mention, link, stated.place, *pair).equation for pair in pairs[1:_MAX_READINGS])
        return any(other.holds(self.ledger.at(other.names)) for other in others)

    def _accuse(self, stated: Stated, slip: Slip) -> None:
        equation = stated.equation
        for premise in slip.premises:
            if not premise.id:
                self.draft.add(premise, stated.mention.sentence.number)
        if slip.is_general:
            formula = imply(conjoin(premise.formula for premise in slip.premises), stated.formula)
            names = sorted(formula.names - self.functions.definitions.keys())
            uses = self.functions.used_by(formula)
            general = for_all(names, formula, self.draft.sort) if slip.premises else self.generalised(stated)
            claim = Entry(Role.CLAIM, stated.mention.step, general, stated.quote, uses)
            self.draft.add(claim, stated.mention.sentence.number)
            entry = self._write(stated, Role.ASSUME, (claim,))
        else:
            claim = entry = self._write(stated, Role.CLAIM, slip.premises)
        claim.is_firm = claim.is_suspect = True
        claim.why = slip.why
        if slip.premises:
            self.history.append(stated)
            self.ledger.release(self.ledger.linked(equation.names) if slip.is_general else [], keep_roles=True)
            self._force(Fact(equation, entry, stated.mention))

    def generalised(self, stated: Stated) -> Term:
        """An equation as a law. One that the engines cannot search is claimed just where it seems to fail."""
        equation, formula = stated.equation, stated.formula
        names = sorted(formula.names - self.functions.definitions.keys())
        if equation.is_rational or (point := identities.whole_counterexample(equation, names)) is None:
            return for_all(names, formula, self.draft.sort)
        general: Term = formula
        for name in reversed(names):
            general = Bind("forall", name, app("list", num(point[name])), general)
        return general

    def _force(self, fact: Fact) -> None:
        standing, values = self.ledger.standing(fact.equation)
        is_slip = fact.entry.is_suspect or bool(fact.entry.uses)
        found = self.ledger.make_room(fact.equation, keep_roles=is_slip) if standing is Standing.CLASH else values
        if found is not None:
            self.ledger.record(fact, found)

    def _take(self, stated: Stated, standing: Standing, values: Values | None) -> None:
        """An equation that is given, defined or supposed."""
        mention, equation = stated.mention, stated.equation
        stated.has_displaced = standing is Standing.CLASH
        if stated.has_displaced:
            values = self.ledger.make_room(equation) if self.ledger.solution(equation, []) is not None else None
        if values is None:
            self._skip(stated)
            return
        is_given = mention.step == PROBLEM
        is_fresh = not all(map(self.ledger.knows, equation.names))
        stated.is_defined = is_fresh and not stated.has_displaced and (is_given or cues.is_defining(mention))
        is_supposed = not is_given and not stated.is_defined and cues.is_supposed(mention)
        is_naming = is_fresh and not equation.right.names and equation.is_rational
        if is_supposed or stated.has_displaced or not (equation.is_tame or (is_naming and _subject_of(equation))):
            role = Role.ASSUME
        else:
            role = Role.GIVEN if is_given else Role.DEFINE
        if not is_given and not stated.is_defined:
            self.draft.skip(mention.step, UNPROVED)
        is_rounded = stated.link.relation == "≈" or any(
            value not in self.calculator.exact for _, value, _ in precision.decimals(stated.link.right)
        )
        self.ledger.record(Fact(equation, self._write(stated, role), mention, is_supposed, is_rounded), values)
        self.history.append(stated)
