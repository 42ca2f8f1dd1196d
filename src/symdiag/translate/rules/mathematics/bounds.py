"""Inequalities in several letters: one that is cited as a theorem, or rearranged from the one before."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import Term, app, num
from symdiag.translate.rules.mathematics import cues, instances, leads, mending
from symdiag.translate.rules.mathematics.calculations import ORDERS
from symdiag.translate.rules.mathematics.draft import Draft, Entry
from symdiag.translate.rules.mathematics.estimates import FAILURES, Point, are_close, estimate
from symdiag.translate.rules.mathematics.ledger import Ledger
from symdiag.translate.rules.mathematics.mentions import Mention, Phrases
from symdiag.translate.rules.mathematics.witness import Equation, typical
from symdiag.translate.rules.notation.parser import is_function, is_named_quantity

THEOREMS = Phrases("am-gm, cauchy-schwarz, cauchy, qm-am, am-hm, rms-am, well-known inequality")
"""Each holds for all positive numbers."""
_LIMITS = Phrases("triangle-, sides, assum-, generality")
_REARRANGING = Phrases("simplif-, rearrang-, expand-, like terms")
_VALUES = (1, 2, 5, 20)
_MAX_POINTS = 100
_MAX_LETTERS = 4


def read_bound(mention: Mention, left: Term, right: Term, ledger: Ledger, draft: Draft) -> bool:
    """Write an instance at which it fails, if there is one. The letters of the instance are positive."""
    boundary, relation = Equation(left, right), mention.formula.relations[0]
    names = boundary.names
    if mention.step == PROBLEM or len(mention.formula.relations) > 1 or len(names) > _MAX_LETTERS or draft.imaginary:
        return False
    if any(is_function(name) or is_named_quantity(name) for name in names) or mention.text.conventions.vectors:
        return False
    claim = formula = app(relation, left, right)
    if _is_theorem(mention, boundary, ledger):
        failures = (point for point in _points(names) if truth_at(relation, boundary, point) is False)
    elif (earlier := _rearranged_from(mention, boundary)) and len(names) > 1:
        op, other = earlier
        claim = app("implies", app(op, other.left, other.right), formula)
        failures = (
            at for at in _points(names) if truth_at(op, other, at) and truth_at(relation, boundary, at) is False
        )
    else:
        return False
    if (point := next(failures, None)) is None or cues.is_doubted(mention) or cues.is_denied(mention):
        return False
    instance = instances.claimed_at({name: num(int(value.real)) for name, value in point.items()}, claim)
    draft.add(Entry(Role.CLAIM, mention.step, instance, mention.quote(), is_suspect=True), mention.sentence.number)
    return True


def truth_at(relation: str, boundary: Equation, point: Point) -> bool | None:
    """None at the boundary itself, which floating point cannot place."""
    with suppress(*FAILURES):
        gap = boundary.gap(point)
        return None if gap.imag or abs(gap) < 1e-9 or boundary.holds(point) else ORDERS[relation](gap.real, 0)
    return None


def _points(names: frozenset[str]) -> Iterator[Point]:
    for values in islice(product(_VALUES, repeat=len(names)), _MAX_POINTS):
        yield dict(zip(sorted(names), map(float, values), strict=True))


def _is_theorem(mention: Mention, boundary: Equation, ledger: Ledger) -> bool:
    """Only if no condition can have been used: there is none, or scaling all the letters would meet the only one."""
    if boundary.left.names != boundary.right.names or not THEOREMS.occur_in(cues.own_clause(mention)):
        return False
    if cues.is_supposed(mention) or leads.SUBSTITUTION.occur_in(mention.lead) or "since" in mention.lead:
        return False
    if _LIMITS.occur_in([*mention.text.problem_words, *mention.lead]):
        return False
    return _is_homogeneous(boundary) and len(ledger.linked(boundary.names)) <= 1


def _is_homogeneous(boundary: Equation) -> bool:
    points = [{name: typical(name) * size for name in boundary.names} for size in (1, 2)]
    first, second = (estimate(app("/", boundary.left, boundary.right), point) for point in points)
    return first is not None and second is not None and are_close(first, second)


def _rearranged_from(mention: Mention, boundary: Equation) -> tuple[str, Equation] | None:
    """The inequality before it, if it is a rearrangement of that but for one number, sign or direction."""
    last, lead = mention.last_relation, mention.lead
    if last is None or not _REARRANGING.occur_in(lead) or not leads.is_plain_rewriting(lead):
        return None
    if len(last.formula.relations) != 1 or last.formula.relations[0] not in ORDERS:
        return None
    left, right = (side.term for side in last.formula.sides)
    if left is None or right is None or (other := Equation(left, right)).names != boundary.names:
        return None
    is_near = boundary.ratio_to(other) is not None or mending.is_nearly_multiple(boundary, other)
    return (last.formula.relations[0], other) if is_near else None
