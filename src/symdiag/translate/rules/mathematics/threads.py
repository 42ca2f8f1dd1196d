"""An expression that is rewritten from one line to the next, with no sign of equality between them."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import Term, walk
from symdiag.translate.rules.mathematics import cues, identities, leads, mending
from symdiag.translate.rules.mathematics.algebra import Algebra
from symdiag.translate.rules.mathematics.calculations import ORDERS, Link, holds
from symdiag.translate.rules.mathematics.draft import Entry
from symdiag.translate.rules.mathematics.functions import parameters_of
from symdiag.translate.rules.mathematics.mentions import NEW_LINE, RELATION, Mention, Phrases
from symdiag.translate.rules.mathematics.precision import is_result
from symdiag.translate.rules.mathematics.spoken import is_calculation
from symdiag.translate.rules.mathematics.stated import Slip, Stated
from symdiag.translate.rules.mathematics.witness import Equation
from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.numerals import RefusedError
from symdiag.translate.rules.notation.signs import Kind

WHOLE_RESULT = Phrases(
    """simplifies to, simplify to, simplifies further to, reduces to, becomes, we get, gives, gives us, yields, obtain,
    rewritten as, expression as, factors as, factored as, left with, we have"""
)
THE_EXPRESSION = Phrases(
    """the expression becomes, simplified expression becomes, simplified expression is, the expression simplifies to,
    our expression becomes"""
)
ABOUT_A_PART = Phrases(
    """numerator, denominator, numerators, denominators, first, second, third, last, part, parts, inside, inner,
    left-hand, right-hand, side, sides, coefficient, each, exponent, exponents, term, substitut-, plug-, by #,
    factor out, factoring out, equation, add, adding, subtract, subtracting, multiply, divide, dividing, multiplying,
    square, root, derivative, sum, product, remaining, other, parenthes-, since, using"""
)
_GIVES = Phrases("to get, results in, it as")
_CHANGES_VALUE = Phrases(
    "add, adding, subtract, subtracting, multiply, multiplying, divide, dividing, substitut-, plug-, second, other"
)
_EACH_TERM = Phrases(
    """calculating each term, calculate each term, evaluating each term, evaluate each term, simplifying each term,
    simplify each term, expanding each term, expand each term"""
)
_CHANGES_SUBJECT = Phrases("side, sides, left-hand, right-hand, equation, numerator, denominator, substitut-")
_ONE_SIDE = Phrases("right-hand, left-hand, right side, left side, right hand, left hand, rhs, lhs")
_RESULT_IS = frozenset(
    f". {subject}{verb}"
    for subject in ("this", "that", "which")
    for verb in (" is", "'s", " equals", " is equal to", " simplifies to", " comes to")
)
_REMEMBERED, _MAX_PARTS = 5, 40
_SMALLEST = 4
"""Nodes in an expression that is worth rewriting."""


@dataclass(slots=True)
class Thread:
    algebra: Algebra
    expressions: list[Mention] = field(default_factory=list)
    """The latest expressions that stood on their own."""
    is_broken: bool = False
    """An equation has stood on its own since the last of them."""
    last: Mention | None = None

    def _source_of(self, mention: Mention) -> Mention | None:
        """The expression that the first side of `mention` claims to be a rewriting of."""
        earlier, was_broken, term = self.expressions[-1:], self.is_broken, mention.formula.sides[0].term
        if not _stands_alone(mention):
            return None
        is_worth_following = term is not None and term.size >= _SMALLEST and not is_result(term)
        self.is_broken = bool(mention.formula.relations) or not is_worth_following
        if not self.is_broken:
            self.expressions = [*self.expressions[-_REMEMBERED:], mention]
        if not earlier or term is None or mention.step == PROBLEM:
            return None
        if _is_called_the_expression(mention) and not self.algebra.draft.slips:
            return earlier[0] if not mention.formula.relations else None
        words = mention.words_since(earlier[0])
        return earlier[0] if words is not None and not was_broken and _is_rewriting(mention, words) else None

    def read(self, mention: Mention) -> None:
        """Each formula must be offered in turn."""
        last, self.last = self.last, mention
        source = self._source_of(mention)
        if last and not source and (_is_result_of(last, mention) or _carries_on(last, mention)):
            source = last
        if source:
            before, place = source.formula.sides[-1], 0
        elif mention.last_relation and (side := _rewritten_side(mention)) is not None:
            before, place = mention.last_relation.formula.sides[side], side
        else:
            return
        with suppress(RefusedError):
            self._read(mention, Link(before, "↦", mention.formula.sides[place]), place)

    def _read(self, mention: Mention, link: Link, place: int) -> None:
        if link.left.term is None or link.right.term is None or link.left.lower or link.right.lower:
            raise RefusedError
        stated = self.algebra.state(mention, link, 0, link.left.term, link.right.term)
        entry = Entry(Role.CLAIM, mention.step, stated.formula, mention.quote(place, place), stated.definitions)
        if identities.is_identity(stated.equation):
            entry.is_firm = False
            if not identities.is_provable(stated.equation):
                raise RefusedError
        elif self._is_miswritten(stated):
            entry.formula = self.algebra.general_claim(stated, Slip(is_general=True)) or stated.formula
            entry.is_suspect = True
        else:
            raise RefusedError
        self.algebra.draft.add(entry, mention.sentence.number)

    def _is_miswritten(self, stated: Stated) -> bool:
        equation, algebra = stated.equation, self.algebra
        if equation.left.names != equation.right.names or algebra.calculator.conventions.abstract:
            return False
        if not identities.never_holds(equation) or self._explains(stated.mention, equation.right):
            return False
        if not equation.names:
            return not any(map(holds, algebra.calculator.kinder(stated.link)))
        return not equation.holds(algebra.ledger.at(equation.names)) and not algebra.is_excused(stated)

    def _explains(self, mention: Mention, term: Term) -> bool:
        """Whether `term` is a rewriting of some earlier expression, or of just one part of one."""
        wholes = [other.formula.sides[0].term for other in self.expressions if other is not mention]
        wholes += mention.text.expressions_before(mention)
        parts = (part for whole in wholes if whole for part in islice(walk(whole), _MAX_PARTS))
        return any(
            identities.is_identity(Equation(part, term))
            for part in parts
            if part.depth > 1 and part.names >= term.names
        )


def _stands_alone(mention: Mention) -> bool:
    if mention.after[:1] not in ([], ["."], [NEW_LINE]):
        return mention.step == PROBLEM
    before = mention.before
    return before[-1:] in ([":"], [NEW_LINE]) or WHOLE_RESULT.end(before) or mention.step == PROBLEM


def _is_result_of(last: Mention, mention: Mention) -> bool:
    """`So we have 12 × 15. That's 180.`"""
    if last.formula.relations or mention.formula.relations or last.step == PROBLEM or len(mention.before) > 4:
        return False
    words = " ".join(mention.words_since(last) or ())
    if words not in _RESULT_IS or mention.after not in ([], ["."]) or not cues.HAS_VALUE.end(_spoken(last)):
        return False
    return is_calculation(last.formula.sides[0]) and is_result(mention.formula.sides[0].term)


def _carries_on(last: Mention, mention: Mention) -> bool:
    """Whether an expression is so like the one before that few words are needed to make it a rewriting."""
    before, after = last.formula.sides[-1], mention.formula.sides[0]
    if mention.formula.relations or mention.step == PROBLEM or before.term is None or after.term is None:
        return False
    if before.term.names != after.term.names or before.term.size < _SMALLEST or after.term.depth == 1:
        return False
    words = mention.words_since(last)
    if words is None or mention.after[:1] not in ([], ["."], [NEW_LINE]) or cues.ANOTHER.occur_in(words):
        return False
    if not (_stands_alone(mention) or words == mention.before[-1:] or not mention.before or _GIVES.end(mention.before)):
        return False
    if _CHANGES_VALUE.occur_in(words) or not (leads.SAME_VALUE.occur_in(words) or words == ["becomes"]):
        return False
    if identities.is_identity(Equation(before.term, after.term)):
        return False
    if after.term.names:
        return mending.is_nearly_identity(before.term, after.term)
    is_direct = cues.content(words) == ["this", "simplifies", "to"] and not is_result(after.term)
    return is_direct or _is_reduced(before, after)


def _is_reduced(before: Side, after: Side) -> bool:
    """Whether one stretch of a calculation has become a number, and the rest is as it was."""
    old, new = before.texts, after.texts
    same = [
        count for count in range(len(new)) if old[:count] == new[:count] and after.tokens[count].kind is Kind.NUMBER
    ]
    return len(old) > len(new) > 2 and any(old[len(old) - len(new) + at + 1 :] == new[at + 1 :] for at in same)


def _rewritten_side(mention: Mention) -> int | None:
    """Which side of an inequality, or of a function's formula, is rewritten while the other is left as it was."""
    last, relations = mention.last_relation, mention.formula.relations
    if last is None or len(relations) != 1 or last.formula.relations != relations or mention.step == PROBLEM:
        return None
    before, after = ([side.term for side in each.formula.sides] for each in (last, mention))
    if (before[0] == after[0]) == (before[1] == after[1]) or None in (*before, *after):
        return None
    place = int(before[0] == after[0])
    is_function = relations == ["="] and place == 1 and bool(parameters_of(before[0]))
    if not (is_function or relations[0] in ORDERS) or not mention.formula.sides[place].term or mention.formula.modulus:
        return None
    words = mention.lead
    is_said = leads.SAME_VALUE.occur_in(words) and _ONE_SIDE.occur_in(words) and leads.is_plain_rewriting(words)
    return place if is_said and not mention.formula.sides[place].is_closed else None


def _spoken(mention: Mention) -> list[str]:
    return [word for word in mention.before if word not in (":", NEW_LINE)]


def _is_called_the_expression(mention: Mention) -> bool:
    words = _spoken(mention)
    return (
        THE_EXPRESSION.end(words)
        and not ABOUT_A_PART.occur_in(words)
        and RELATION not in words
        and not cues.ANOTHER.occur_in(mention.lead)
    )


def _is_rewriting(mention: Mention, words: list[str]) -> bool:
    spoken = _spoken(mention)
    if cues.content(words) == spoken and RELATION not in words and _EACH_TERM.end(spoken) and len(spoken) <= 4:
        return True
    is_announced = WHOLE_RESULT.end(spoken) or leads.SAME_VALUE.occur_in(spoken[-4:])
    if not (is_announced and leads.SAME_VALUE.occur_in(words)) or RELATION in words:
        return False
    return not ABOUT_A_PART.occur_in(words) and not cues.ANOTHER.occur_in(words)


def keeps_value(words: list[str]) -> bool:
    """Whether the words between two lines say that the second is the first, rewritten."""
    return (
        leads.SAME_VALUE.occur_in(words) and not cues.ANOTHER.occur_in(words) and not _CHANGES_SUBJECT.occur_in(words)
    )
