"""A linear congruence in one unknown that is rewritten as another with the same modulus."""

from dataclasses import dataclass

from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import ZERO, Bind, Num, Term, app, num, uses_operator
from symdiag.translate.rules.mathematics import cues, leads
from symdiag.translate.rules.mathematics.draft import UNPROVED, Draft, Entry
from symdiag.translate.rules.mathematics.estimates import estimate
from symdiag.translate.rules.mathematics.leads import Lead
from symdiag.translate.rules.mathematics.mentions import Mention
from symdiag.translate.rules.mathematics.witness import Equation
from symdiag.translate.rules.notation.numerals import RefusedError
from symdiag.translate.rules.notation.parser import is_named_quantity

MAX_MODULUS = 2_000
"""Every residue is tried."""
_FRACTIONAL = frozenset({"/", "^"})
_DERIVED = (Lead.REWRITING, Lead.CONSEQUENCE)


@dataclass(frozen=True, slots=True)
class _Congruence:
    mention: Mention
    name: str
    modulus: int
    formula: Term
    solutions: frozenset[int]


@dataclass(slots=True)
class Congruences:
    draft: Draft
    last: _Congruence | None = None

    def read(self, mention: Mention, left: Term, right: Term, modulus: Term) -> None:
        """Raises `RefusedError` for one that is not linear in one unknown."""
        earlier, self.last = self.last, None
        self.last = present = _congruence(mention, left, right, modulus)
        if earlier is None or mention.step == PROBLEM or not _is_derived(earlier, present):
            self.draft.skip(mention.step, UNPROVED)
            return
        residues = app("range", ZERO, num(present.modulus - 1))
        claim = Bind("forall", present.name, residues, app("implies", earlier.formula, present.formula))
        is_suspect = not earlier.solutions <= present.solutions
        if is_suspect and not earlier.solutions.isdisjoint(present.solutions):
            raise RefusedError
        entry = Entry(Role.CLAIM, mention.step, claim, mention.quote(0, 1), is_suspect=is_suspect)
        self.draft.add(entry, mention.sentence.number)


def _congruence(mention: Mention, left: Term, right: Term, modulus: Term) -> _Congruence:
    gap = app("-", left, right)
    if len(gap.names) != 1 or not isinstance(modulus, Num) or uses_operator(gap, _FRACTIONAL):
        raise RefusedError
    (name,), size = gap.names, int(modulus.value)
    start, after = (estimate(gap, {name: value}) for value in (0.0, 1.0))
    if start is None or after is None or not Equation(left, right).is_linear or is_named_quantity(name):
        raise RefusedError
    if not 1 < size <= MAX_MODULUS or start.real % 1 or after.real % 1 or max(abs(start), abs(after)) > 2**40:
        raise RefusedError
    solutions = frozenset(n for n in range(size) if (start.real + n * (after - start).real) % size == 0)
    return _Congruence(mention, name, size, app("=", app("mod", left, modulus), app("mod", right, modulus)), solutions)


def _is_derived(earlier: _Congruence, present: _Congruence) -> bool:
    mention = present.mention
    words = mention.words_since(earlier.mention)
    if words is None or (earlier.name, earlier.modulus) != (present.name, present.modulus) or not earlier.solutions:
        return False
    is_solved = all(side.term and side.term.depth == 1 for side in earlier.mention.formula.sides)
    if is_solved or cues.is_doubted(mention) or cues.is_supposed(mention) or cues.is_denied(mention):
        return False
    return leads.lead_of(mention, [word for word in words if word not in ("mod", "modulo")]) in _DERIVED
