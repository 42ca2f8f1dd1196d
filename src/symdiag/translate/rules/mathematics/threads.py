"""An expression that is rewritten from one line to the next, with no sign of equality between them."""

from dataclasses import dataclass

from symdiag.logic.program import PROBLEM
from symdiag.logic.terms import Term, walk
from symdiag.translate.rules.mathematics import cues, identities, leads
from symdiag.translate.rules.mathematics.mentions import NEW_LINE, RELATION, Mention, Phrases
from symdiag.translate.rules.mathematics.precision import is_result
from symdiag.translate.rules.mathematics.witness import Equation

WHOLE_RESULT = Phrases(
    """simplifies to, simplify to, simplifies further to, reduces to, becomes, we get, gives, gives us, yields, obtain,
    rewritten as, expression as, factors as, factored as, left with, we have"""
)
ABOUT_A_PART = Phrases(
    """numerator, denominator, numerators, denominators, first, second, third, last, part, parts, inside, inner,
    left-hand, right-hand, side, sides, coefficient, each, exponent, exponents, term, substitut-, plug-, by #,
    factor out, factoring out, equation, add, adding, subtract, subtracting, multiply, divide, dividing, multiplying,
    square, root, derivative, sum, product, remaining, other, parenthes-, since, using"""
)
_CHANGES_SUBJECT = Phrases("side, sides, left-hand, right-hand, equation, numerator, denominator, substitut-")
_SMALLEST = 4
"""Nodes in an expression that is worth rewriting."""


@dataclass(slots=True)
class Thread:
    last: Mention | None = None
    """The latest expression that stood on its own."""

    def source_of(self, mention: Mention) -> Mention | None:
        """The expression that the first side of `mention` claims to be a rewriting of. Each must be offered in turn."""
        earlier, term = self.last, mention.formula.sides[0].term
        is_alone = not mention.formula.relations
        stands_out = mention.before[-1:] in ([":"], [NEW_LINE]) or WHOLE_RESULT.end(mention.before)
        ends_line = mention.after[:1] in ([], ["."], [NEW_LINE])
        if not (stands_out and ends_line) and mention.step != PROBLEM:
            self.last = earlier if is_alone else None
            return None
        self.last = (
            mention if is_alone and term is not None and term.size >= _SMALLEST and not is_result(term) else None
        )
        if earlier is None or term is None or (words := mention.words_since(earlier)) is None:
            return None
        spoken = [word for word in mention.before if word not in (":", NEW_LINE)]
        is_rewriting = leads.SAME_VALUE.occur_in(words) and WHOLE_RESULT.end(spoken) and RELATION not in words
        return (
            earlier if is_rewriting and not ABOUT_A_PART.occur_in(words) and not cues.ANOTHER.occur_in(words) else None
        )


def keeps_value(words: list[str]) -> bool:
    """Whether the words between two lines say that the second is the first, rewritten."""
    return (
        leads.SAME_VALUE.occur_in(words) and not cues.ANOTHER.occur_in(words) and not _CHANGES_SUBJECT.occur_in(words)
    )


def is_part_of(whole: Term, term: Term) -> bool:
    """Whether `term` could be a rewriting of just one part of `whole`."""
    parts = (part for part in walk(whole) if part.depth > 1 and part.names >= term.names)
    return any(identities.is_identity(Equation(part, term)) for part in parts)
