"""Equations with unknowns: each is an identity, a consequence, a new fact, a supposition, or a slip."""

from dataclasses import dataclass, field

from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import Call, Num, Sym, Term, app, conjoin, imply, substitute
from symdiag.translate.rules.mathematics import cues, identities, instances, precision
from symdiag.translate.rules.mathematics.arithmetic import numbers_in
from symdiag.translate.rules.mathematics.calculations import Calculator, Link
from symdiag.translate.rules.mathematics.draft import UNPROVED, UNREAD_FORMULA, Draft, Entry
from symdiag.translate.rules.mathematics.estimates import estimate
from symdiag.translate.rules.mathematics.functions import Definition, Functions, for_all, parameters_of
from symdiag.translate.rules.mathematics.ledger import Fact, Ledger, Standing
from symdiag.translate.rules.mathematics.mentions import Mention
from symdiag.translate.rules.mathematics.slips import Inquiry
from symdiag.translate.rules.mathematics.stated import Slip, Stated
from symdiag.translate.rules.mathematics.witness import Equation, solutions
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
        letters = {text for side in mention.formula.sides for text in side.texts}
        for stated in () if letters >= _QUADRATIC_FORMULA else self.history[-_INTERRUPTED:]:
            stated.is_interrupted |= any(name[0] in letters for name in stated.equation.names)

    def join_ends(self, mention: Mention, link: Link, entries: list[Entry]) -> None:
        """What follows a chain of equalities goes on from its two ends, even if a link was rounded or wrong."""
        if link.left.term is None or link.right.term is None or not set(mention.formula.relations) <= {"=", "≈"}:
            return
        stated = self.state(mention, link, 0, link.left.term, link.right.term)
        equation, slips = stated.equation, tuple(entry for entry in entries if entry.is_suspect)
        if (
            not equation.names
            or not equation.is_smooth
            or (equation.right.names and stated.subject is None and not slips)
        ):
            return
        if slips or any(entry.kinder or entry.is_rounded for entry in entries):
            entry = self._write(stated, Role.ASSUME, slips)
            self._force(Fact(stated, entry, is_rounded=not slips))
            self.history.append(stated)
        elif equation.right.names and self.history and self.history[-1].mention is mention:
            stated.follows = self.history[-1].follows
            self.history += [stated] if equation.holds(self.ledger.at(equation.names)) else []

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
        elif not equation.is_smooth:
            self._skip(stated)
        elif is_given:
            self._place(stated, loses_root=False)
        else:
            self._inquire(stated)

    def _inquire(self, stated: Stated) -> None:
        equation = stated.equation
        is_held = bool(equation.holds(self.ledger.at(equation.names)))
        inquiry = Inquiry(stated, self.ledger, self.history, self.calculator, self.draft.slips > 0)
        if not is_held and self.is_excused(stated):
            self._skip(stated)
        elif (not is_held or inquiry.holds_by_chance()) and (slip := inquiry.slip()):
            self._accuse(stated, slip)
        else:
            self._place(stated, loses_root=inquiry.loses_root())

    def _place(self, stated: Stated, *, loses_root: bool) -> None:
        """An equation that is no slip."""
        standing, values = self.ledger.standing(stated.equation)
        if standing is Standing.HOLDS:
            self._follows(stated, is_chosen=stated.mention.step == PROBLEM, loses_root=loses_root)
        elif stated.definitions and parameters_of(stated.subject) and stated.equation.right.names:
            self._redefine(stated)
        elif standing is Standing.BRANCH:
            self.ledger.point.update(values)
            self._follows(stated, is_chosen=True, loses_root=loses_root)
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
            old = self.functions.definitions.pop(head.name).entry
            if stated.mention.step == PROBLEM:
                old.role = Role.ASSUME
        self._skip(stated)

    def _follows(self, stated: Stated, *, is_chosen: bool, loses_root: bool) -> None:
        facts = self.ledger.needed(stated.equation.names)
        is_chosen = is_chosen or (cues.is_supposed(stated.mention) and not stated.place)
        if loses_root or (not is_chosen and self.is_easy(stated.equation, facts)):
            entry = self._write(stated, Role.CLAIM, tuple(fact.entry for fact in facts))
            entry.is_suspect = loses_root
            entry.is_firm = loses_root or any(fact.entry.is_suspect for fact in facts)
        else:
            self._write(stated, Role.ASSUME, tuple(fact.entry for fact in facts))
            self._as_multiple(stated)
        stated.follows = True
        stated.is_rearranged = bool(self.history) and stated.equation.ratio_to(self.history[-1].equation) is not None
        self.history.append(stated)

    def is_easy(self, equation: Equation, facts: list[Fact]) -> bool:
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
        if earlier.is_polynomial and stated.equation.is_polynomial and (ratio := stated.equation.ratio_to(earlier)):
            gaps = [app("-", each.left, each.right) for each in (stated.equation, earlier)]
            identity = app("=", gaps[0], app("*", Num(ratio), gaps[1]))
            entry = Entry(Role.CLAIM, stated.mention.step, identity, stated.quote, is_firm=False)
            self.draft.add(entry, stated.mention.sentence.number)

    def is_excused(self, stated: Stated) -> bool:
        """Whether a wrong number from before, rounding, or another reading would explain why it does not hold."""
        link, equation, point = stated.link, stated.equation, self.ledger.at(stated.equation.names)
        if self.draft.slips and not self.draft.carriers.keys().isdisjoint(numbers_in(stated.formula)):
            return True
        if self._is_rounded_root(stated):
            return True
        if any(not self.ledger.knows(name) for name in equation.names - equation.right.names):
            return False
        left, right = estimate(equation.left, point), estimate(equation.right, point)
        if left is not None and right is not None:
            is_inherited = not equation.right.names and any(
                fact.is_rounded for fact in self.ledger.linked(equation.names)
            )
            is_rough = link.relation == "≈" or is_inherited or link.left.has("pi") != link.right.has("pi")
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

    def _is_rounded_root(self, stated: Stated) -> bool:
        """Whether it gives, to the digits written, any root of a recent equation, and not only the one in hand."""
        subject, value, side = stated.equation.left, stated.equation.right, stated.link.right
        if not isinstance(subject, Sym) or value.names or not precision.decimals(side):
            return False
        given, width = estimate(value), precision.slack(side, value, self.calculator.exact)
        recent = (old.equation for old in self.history[-_INTERRUPTED:] if old.equation.names == subject.names)
        roots = (point[subject.name] for each in recent if not each.is_linear for point in solutions([each]))
        return given is not None and any(abs(root - given) < width for root in roots)

    def _accuse(self, stated: Stated, slip: Slip) -> None:
        equation, sentence = stated.equation, stated.mention.sentence.number
        if (general := self.general_claim(stated, slip)) is not None:
            cited = self.functions.used_by(general)
            claim = self.draft.add(Entry(Role.CLAIM, stated.mention.step, general, stated.quote, cited), sentence)
            entry = self._write(stated, Role.ASSUME, (claim,))
        else:
            premises = tuple(premise.as_premise() for premise in slip.premises)
            for premise in premises:
                if not premise.id:
                    self.draft.add(premise, sentence)
            claim = entry = self._write(stated, Role.CLAIM, premises)
        claim.is_firm = claim.is_suspect = True
        self.draft.slips += 1
        if slip.premises:
            self.history.append(stated)
            self.ledger.release(self.ledger.linked(equation.names) if slip.is_general else [], keep_roles=True)
            self._force(Fact(stated, entry))

    def general_claim(self, stated: Stated, slip: Slip) -> Term | None:
        """The slip as a law for all values, or None if it is better told as a clash with its premises."""
        equation, premises = stated.equation, [premise.equation for premise in slip.premises]
        if not slip.is_general and all(each.is_tame for each in (equation, *premises)):
            return None
        formula = imply(conjoin(premise.formula for premise in slip.premises), stated.formula)
        names = formula.names - self.functions.definitions.keys()
        instance = instances.counterexample(equation, premises) if names else None
        if instance and names <= instance.keys():
            return instances.claimed_at(instance, formula)
        if slip.is_general:
            return for_all(sorted(names), formula, self.draft.sort)
        subject, value = stated.formula.args
        if isinstance(subject, Sym) and not value.names and names == subject.names and len(premises) == 1:
            return substitute(slip.premises[0].formula, {subject.name: value})
        return None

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
        is_naming = is_fresh and not equation.right.names and equation.is_rational and bool(_subject_of(equation))
        is_cheap = is_naming or (equation.is_tame and not self.draft.imaginary)
        is_lasting = is_cheap and not is_supposed and not stated.has_displaced
        role = Role.ASSUME if not is_lasting else Role.GIVEN if is_given else Role.DEFINE
        if not is_given and not stated.is_defined:
            self.draft.skip(mention.step, UNPROVED)
        is_rounded = stated.link.relation == "≈" or any(
            value not in self.calculator.exact for _, value, _ in precision.decimals(stated.link.right)
        )
        self.ledger.record(Fact(stated, self._write(stated, role), is_supposed, is_rounded), values)
        self.history.append(stated)
