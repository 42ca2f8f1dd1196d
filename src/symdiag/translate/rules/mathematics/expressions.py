"""When two sides are meant to be one expression, written in two ways, and not a condition on their letters."""

from symdiag.engines.polynomials import normal_form
from symdiag.logic.terms import App, Term, uses_operator, walk
from symdiag.translate.rules.mathematics import cues, identities, leads
from symdiag.translate.rules.mathematics.functions import parameters_of, without_minus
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
_MAX_EXPANDED = 80
"""Nodes in a side that is multiplied out to compare its terms."""


def is_miswritten(stated: Stated) -> str:
    left, right = stated.equation.left, stated.equation.right
    if not right.names or not right.names <= left.names or 1 in (left.depth, right.depth):
        return ""
    if stated.link.relation == "≈" or stated.has_names or not identities.never_holds(stated.equation):
        return ""
    why = _is_meant_as_identity(stated)
    return why if why and not _is_solved_next(stated) else ""


def _is_meant_as_identity(stated: Stated) -> str:
    mention, left, right = stated.mention, stated.equation.left, stated.equation.right
    if stated.link.relation == "↦" or uses_operator(stated.formula.args[0], _DERIVATIVE):
        return "spoken"
    sentence = since(mention.lead, ".")
    is_announced = leads.SAME_VALUE.occur_in(mention.lead[-25:]) and not {"equation", "sides"} & set(sentence)
    is_announced = (is_announced or _answers_task(stated)) and not cues.ANOTHER.occur_in(sentence)
    if is_announced and not stated.place and mention.text.has_mentioned(left, mention):
        return "announced"
    if right.names != left.names:
        return ""
    if stated.place or not mention.formula.sides[0].tokens:
        return "inner"
    if parameters_of(stated.subject):
        return "function" if leads.lead_of(mention, mention.lead) is Lead.REWRITING else ""
    if leads.names_identity(mention, left):
        return "identity"
    if SETS_UP.occur_in(sentence) or cues.is_denied(mention) or mention.before[-1:] == ["⇒"]:
        return ""
    if stated.link.right.is_followed and all(
        side.term and side.term.names == left.names for side in mention.formula.sides
    ):
        return "chain"
    if is_announced and _is_product(left) != _is_product(right) and not stated.equation.is_linear:
        return "shape"
    if _are_nearly_alike(left, right) and not _continues_equation(stated):
        return "alike"
    return ""


def _answers_task(stated: Stated) -> bool:
    return stated.mention.step == 1 and leads.SAME_VALUE.occur_in(stated.mention.text.problem_words)


def _continues_equation(stated: Stated) -> bool:
    return not cues.content(stated.mention.lead) and "." not in stated.mention.lead


def _is_product(term: Term) -> bool:
    return isinstance(term, App) and term.op in ("*", "^")


def _are_nearly_alike(left: Term, right: Term) -> bool:
    """Whether one side is a product whose expansion the other side has most of the terms of."""
    if isinstance(left, App) and isinstance(right, App) and left.op == right.op == "sqrt":
        left, right = left.args[0], right.args[0]
    if max(left.size, right.size) > _MAX_EXPANDED or not any(map(_has_bracket, (left, right))):
        return False
    one, other = normal_form(without_minus(left)), normal_form(without_minus(right))
    if one is None or other is None or one[1] != other[1]:
        return False
    shared = sum(other[0].get(monomial) == factor for monomial, factor in one[0].items())
    return (
        shared > 0
        and len(one[0]) == len(other[0])
        and shared >= len(one[0]) - 1
        and one[0].keys() == other[0].keys()
        and (shared > 1 or not any(one[0].get(m) != other[0][m] for m in other[0] if m))
    )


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
    point = solve([after], {})
    return point is not None and not identities.is_identity(after) and bool(stated.equation.holds(point))
