"""When two sides are meant to be one expression, written in two ways, and not a condition on their letters."""

from symdiag.engines.polynomials import normal_form
from symdiag.logic.terms import App, Term, uses_operator, walk
from symdiag.translate.rules.mathematics import cues, identities, leads
from symdiag.translate.rules.mathematics.functions import as_polynomial, parameters_of
from symdiag.translate.rules.mathematics.leads import Lead
from symdiag.translate.rules.mathematics.mentions import Phrases, since
from symdiag.translate.rules.mathematics.stated import Stated
from symdiag.translate.rules.mathematics.witness import Equation, solve

SETS_UP = Phrases(
    """equation, equations, equal, equals, equat-, set, setting, given, since, because, must, condition, theorem, sides,
    solve, solving, satisf-, both, same, into"""
)
"""With these, two sides that differ are a condition."""
_DERIVATIVE = frozenset({"derivative"})
_ANNOUNCED_WITHIN = 25
_MAX_EXPANDED = 80
"""Nodes in a side that is multiplied out to compare its terms."""


def is_miswritten(stated: Stated) -> bool:
    left, right = stated.equation.left, stated.equation.right
    if not right.names or not right.names <= left.names or 1 in (left.depth, right.depth):
        return False
    if stated.link.relation == "≈" or stated.has_names or not identities.never_holds(stated.equation):
        return False
    return _is_meant_as_identity(stated) and not _is_solved_next(stated)


def _is_meant_as_identity(stated: Stated) -> bool:
    mention, left, right = stated.mention, stated.equation.left, stated.equation.right
    if stated.link.relation == "↦" or uses_operator(stated.formula.args[0], _DERIVATIVE):
        return True
    is_announced = _is_announced(stated)
    if is_announced and not stated.place and mention.text.has_mentioned(left, mention):
        return True
    if right.names != left.names:
        return False
    if stated.place or not mention.formula.sides[0].tokens or leads.names_identity(mention, left):
        return True
    if parameters_of(stated.subject):
        return leads.lead_of(mention, mention.lead) is Lead.REWRITING
    is_factoring = _is_product(left) != _is_product(right) and leads.FACTORING.occur_in(cues.own_clause(mention))
    if is_announced and is_factoring and not stated.equation.is_linear:
        return True
    if SETS_UP.occur_in(since(mention.lead, ".")) or cues.is_denied(mention) or mention.before[-1:] == ["⇒"]:
        return False
    if stated.link.right.is_followed:
        return all(side.term and side.term.names == left.names for side in mention.formula.sides)
    is_expanding = is_announced and _is_product(left) != _is_product(right) and not stated.equation.is_linear
    return is_expanding or (_are_nearly_alike(left, right) and not _continues_equation(stated))


def _is_announced(stated: Stated) -> bool:
    """Whether the text has just set out to expand, factor or simplify an expression."""
    lead = stated.mention.lead
    sentence = since(lead, ".")
    is_said = leads.SAME_VALUE.occur_in(lead[-_ANNOUNCED_WITHIN:]) and not {"equation", "sides"} & set(sentence)
    return (is_said or _answers_task(stated)) and not cues.ANOTHER.occur_in(sentence)


def _answers_task(stated: Stated) -> bool:
    return stated.mention.step == 1 and leads.SAME_VALUE.occur_in(stated.mention.text.problem_words)


def _continues_equation(stated: Stated) -> bool:
    return not cues.content(stated.mention.lead) and "." not in stated.mention.lead


def _is_product(term: Term) -> bool:
    return isinstance(term, App) and term.op in ("*", "^")


def _are_nearly_alike(left: Term, right: Term) -> bool:
    """Whether, once the brackets are multiplied out, the sides differ in one coefficient alone."""
    if isinstance(left, App) and isinstance(right, App) and left.op == right.op == "sqrt":
        left, right = left.args[0], right.args[0]
    if max(left.size, right.size) > _MAX_EXPANDED or not any(map(_has_bracket, (left, right))):
        return False
    one, other = normal_form(as_polynomial(left)), normal_form(as_polynomial(right))
    if one is None or other is None or one[1] != other[1]:
        return False
    differing = [monomial for monomial, factor in one[0].items() if other[0].get(monomial) != factor]
    is_mostly_shared = len(one[0]) > 2 or (len(one[0]) == 2 and differing == [frozenset()])
    return one[0].keys() == other[0].keys() and len(differing) == 1 and is_mostly_shared


def _has_bracket(term: Term) -> bool:
    return any(
        _is_product(part) and any(isinstance(arg, App) and arg.op in "+-" for arg in part.args)
        for part in walk(term)
        if isinstance(part, App)
    )


def _is_solved_next(stated: Stated) -> bool:
    """Whether the next equation follows from it, as from a condition."""
    following = stated.mention.next_relation
    if following is None:
        return False
    left, right = following.formula.sides[0].term, following.formula.sides[1].term
    if left is None or right is None or left.names | right.names != stated.equation.names:
        return False
    if all(
        side in walk(other) and side != other for side, other in zip(stated.formula.args, (left, right), strict=True)
    ):
        return False
    after = Equation(left, right)
    if after.ratio_to(stated.equation):
        return True
    point = solve([after], {})
    return point is not None and not identities.is_identity(after) and bool(stated.equation.holds(point))
