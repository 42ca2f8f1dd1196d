"""An expression that is rewritten from one line to the next, with no sign of equality between them."""

from dataclasses import dataclass, field
from itertools import islice

from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import Term, walk
from symdiag.translate.rules.mathematics import cues, identities, leads
from symdiag.translate.rules.mathematics.algebra import Algebra
from symdiag.translate.rules.mathematics.calculations import Link, holds
from symdiag.translate.rules.mathematics.draft import Entry
from symdiag.translate.rules.mathematics.mentions import NEW_LINE, RELATION, Mention, Phrases
from symdiag.translate.rules.mathematics.precision import is_result
from symdiag.translate.rules.mathematics.stated import Slip, Stated
from symdiag.translate.rules.mathematics.witness import Equation
from symdiag.translate.rules.notation.numerals import RefusedError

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
_CHANGES_SUBJECT = Phrases("side, sides, left-hand, right-hand, equation, numerator, denominator, substitut-")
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

    def source_of(self, mention: Mention) -> Mention | None:
        """The expression that the first side of `mention` claims to be a rewriting of. Each must be offered in turn."""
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

    def read(self, source: Mention, mention: Mention) -> None:
        """Raises `RefusedError`."""
        link = Link(source.formula.sides[0], "↦", mention.formula.sides[0])
        if link.left.term is None or link.right.term is None or link.left.lower or link.right.lower:
            raise RefusedError
        stated = self.algebra.state(mention, link, 0, link.left.term, link.right.term)
        entry = Entry(Role.CLAIM, mention.step, stated.formula, mention.quote(0, 0), stated.definitions)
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
        wholes = (other.formula.sides[0].term for other in self.expressions if other is not mention)
        parts = (part for whole in wholes if whole for part in islice(walk(whole), _MAX_PARTS))
        return any(
            identities.is_identity(Equation(part, term))
            for part in parts
            if part.depth > 1 and part.names >= term.names
        )


def _stands_alone(mention: Mention) -> bool:
    stands_out = mention.before[-1:] in ([":"], [NEW_LINE]) or WHOLE_RESULT.end(mention.before)
    return mention.step == PROBLEM or (stands_out and mention.after[:1] in ([], ["."], [NEW_LINE]))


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
    is_announced = WHOLE_RESULT.end(spoken) or leads.SAME_VALUE.occur_in(spoken[-4:])
    if not (is_announced and leads.SAME_VALUE.occur_in(words)) or RELATION in words:
        return False
    return not ABOUT_A_PART.occur_in(words) and not cues.ANOTHER.occur_in(words)


def keeps_value(words: list[str]) -> bool:
    """Whether the words between two lines say that the second is the first, rewritten."""
    return (
        leads.SAME_VALUE.occur_in(words) and not cues.ANOTHER.occur_in(words) and not _CHANGES_SUBJECT.occur_in(words)
    )
