"""When two sides are meant to be one expression, written in two ways, and not a condition on their letters."""

from symdiag.engines.polynomials import normal_form
from symdiag.logic.terms import App, Term, uses_operator, walk
from symdiag.translate.rules.mathematics import cues, identities, leads, mending
from symdiag.translate.rules.mathematics.functions import as_polynomial, parameters_of
from symdiag.translate.rules.mathematics.leads import Lead
from symdiag.translate.rules.mathematics.mentions import NEW_LINE, Mention, Phrases, since
from symdiag.translate.rules.mathematics.stated import Stated
from symdiag.translate.rules.mathematics.witness import Equation, solve

SETS_UP = Phrases(
    """equation, equations, equal, equals, equat-, set, setting, given that, are given, the given, since, because, must,
    condition, theorem, sides, solve, solving, satisf-, both, same, into"""
)
"""With these, two sides that differ are a condition."""
_IS_AMOUNT = Phrases("is, be, is given by")
_DERIVATIVE = frozenset({"derivative"})
_ANNOUNCED_WITHIN = 25
_MANY_TERMS = 4
_MAX_EXPANDED = 80
"""Nodes in a side that is multiplied out to compare its terms."""


def is_miswritten(stated: Stated) -> bool:
    left, right = stated.equation.left, stated.equation.right
    if not right.names or not right.names <= left.names or 1 in (left.depth, right.depth):
        return False
    if stated.link.relation == "≈" or stated.has_names or not identities.never_holds(stated.equation):
        return False
    return _is_meant_as_identity(stated) and not _is_solved_next(stated)


def is_misfactored(stated: Stated) -> bool:
    """Whether a polynomial is set equal to a product that is nearly it, though they may share the root in hand."""
    left, right = stated.equation.left, stated.equation.right
    is_factoring = _is_product(right) and not _is_product(left) and _has_bracket(right) and not _has_bracket(left)
    return is_factoring and left.names == right.names and mending.is_nearly_identity(left, right)


def _is_meant_as_identity(stated: Stated) -> bool:
    mention, left, right = stated.mention, stated.equation.left, stated.equation.right
    if stated.link.relation == "↦":
        return not _is_known(right, mention)
    if uses_operator(stated.formula.args[0], _DERIVATIVE):
        return True
    is_announced = _is_announced(stated)
    if is_announced and not stated.place and (mention.text.has_mentioned(left, mention) or _goes_on(stated)):
        return True
    may_be_law = not stated.equation.is_linear and "equation" not in cues.content(mention.before)[-3:]
    if may_be_law and mending.is_nearly_identity(left, right) and not cues.is_denied(mention):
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
    if cues.is_denied(mention) or mention.before[-1:] == ["⇒"]:
        return False
    if _is_a_quantity(stated) and _are_nearly_alike(stated):
        return True
    if SETS_UP.occur_in(since(mention.lead, ".")):
        return False
    if stated.link.right.is_followed:
        return all(side.term and side.term.names == left.names for side in mention.formula.sides)
    is_opened = _is_product(left) != _is_product(right) or (_has_bracket(left) and not _has_bracket(right))
    if is_announced and is_opened and not stated.equation.is_linear:
        return True
    return _are_nearly_alike(stated) and not _continues_equation(stated)


def _is_known(term: Term, mention: Mention) -> bool:
    """Whether an earlier expression has its value, as when a part is rewritten and shown in its place."""
    return any(
        other.names == term.names and identities.is_identity(Equation(other, term))
        for other in mention.text.expressions_before(mention)
    )


def _goes_on(stated: Stated) -> bool:
    """Whether its left side has the value of the identity before it."""
    last, left = stated.mention.last_relation, stated.formula.args[0]
    terms = [side.term for side in last.formula.sides] if last and last.formula.relations == ["="] else [None]
    return all(term and term.names == left.names and identities.is_identity(Equation(term, left)) for term in terms)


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


def _is_a_quantity(stated: Stated) -> bool:
    """`He has x + 2x = 3x pens` collects the terms of an amount, where `we have ...` may state a condition."""
    equation, before = stated.equation, [word for word in stated.mention.before if word not in (":", NEW_LINE)]
    is_amount = _IS_AMOUNT.end(before) or (bool(cues.content(before[-1:])) and not leads.ANNOUNCES_RESULT.end(before))
    is_collected = equation.left.size > equation.right.size or not _is_product(equation.left)
    is_amount = (stated.link.right.is_followed and is_collected) or (
        is_amount and not SETS_UP.occur_in(since(before, ","))
    )
    return is_amount and equation.is_linear and len(equation.names) == 1 and equation.left.size >= equation.right.size


def _are_nearly_alike(stated: Stated) -> bool:
    """Whether the right side is the left one multiplied out and collected, but for one term."""
    left, right = stated.equation.left, stated.equation.right
    if isinstance(left, App) and isinstance(right, App) and left.op == right.op == "sqrt":
        left, right = left.args[0], right.args[0]
    has_bracket = _has_bracket(left) or _has_bracket(right)
    if max(left.size, right.size) > _MAX_EXPANDED or not (has_bracket or left.size >= right.size):
        return False
    one, other = normal_form(as_polynomial(left)), normal_form(as_polynomial(right))
    if one is None or other is None or one[1] != other[1]:
        return False
    differing = [each for each in one[0].keys() | other[0].keys() if one[0].get(each) != other[0].get(each)]
    if len(differing) != 1 or not (one[0].keys() == other[0].keys() or len(one[0]) > _MANY_TERMS):
        return False
    return len(one[0]) > 2 or _is_a_quantity(stated) or (has_bracket and differing == [frozenset()])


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
    if stated.place and left == stated.mention.formula.sides[0].term:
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
