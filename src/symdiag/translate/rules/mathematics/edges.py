"""Whether a formula is all that it seems, or the words at its edges are part of the calculation."""

import re
from cmath import isclose

from symdiag.translate.rules.mathematics.cues import MARKS, OPENS_CLAUSE, TAKES_OPERAND, content
from symdiag.translate.rules.mathematics.estimates import estimate
from symdiag.translate.rules.mathematics.measures import MEASURES
from symdiag.translate.rules.mathematics.mentions import EXPRESSION, NEW_LINE, RELATION, Mention, Phrases, since
from symdiag.translate.rules.mathematics.precision import is_numeral
from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.sentences import Run
from symdiag.translate.rules.notation.signs import Kind, Token, vocabulary
from symdiag.translate.rules.notation.words import CLAUSE_WORDS

OPERATES_ON_NEXT = Phrases(
    """twice, double, triple, half, thrice, times, plus, minus, negative, # more than, # less than, # fewer than, over,
    root, square, cube, squared, half of, third of, quarter of, fourth of, fifth of, tenth of, thirds of, quarters of,
    fourths of, fifths of, one-half of, one-third of, one-fourth of, one-quarter of, one-fifth of, two-thirds of,
    three-fourths of, three-quarters of, root of, square of, cube of, percent of, power of, log of, logarithm of,
    inverse of, reciprocal of, digit of, digits of, part of, remainder of, floor of, ceiling of, absolute value of,
    out of, divided by, multiplied by, # of, # of the, average of, mean of, # by, # from, # to, # into, mod, modulo,
    derivative of, integral of, order of, complement of, sine of, cosine of, tangent of, factorial of"""
)
"""Words that make the formula after them only the end of an expression."""
OPERATES_ON_LAST = Phrases(
    """plus, minus, over #, divided, multiplied, and a, and one, and #, out of, more than #, less than #, fewer than #,
    more than =, less than =, times #, times =, to the power, raised, squared, cubed, factorial, remainder,
    with a remainder, with remainder, r #, mod, modulo, in base, base, #, =, repeating, recurring, of #, point, choose,
    root"""
)
"""Words that make the formula before them only the start of an expression."""
_QUALIFIES = Phrases("nearest, sig, significant, absolute, shifted, top and, numerator and")
"""Just after a formula, these say that it is not meant to the letter."""
_QUALIFIED_WITHIN = 5
_ONE_COMMA = re.compile(r"[0-9]{1,3}(?:,|\{,\})[0-9]{3}")
_THREE_PLACES = 0.001
_PREPOSITIONS = vocabulary("of in on for when")
_INSIDE_PHRASE = Phrases("many as, much as, of # and")
_RESULTS = vocabulary("get gives yields obtain becomes results")
_LABEL_WORDS = 5
_BEFORE_FACT = vocabulary(
    "have get gives giving us me yields obtain becomes means and know factor factorize write using"
)
_NUMBERED = vocabulary(
    """day week month year step page chapter part round option case item number question problem level"""
)


def is_cut_short(mention: Mention, place: int) -> bool:
    """Whether either side of one link of a formula is only part of what is meant."""
    sides = mention.formula.sides
    left, right = sides[place : place + 2]
    if _may_hold_decimal_commas(mention, left, right):
        return True
    return (place == 0 and _starts_in_words(mention)) or (place + 2 == len(sides) and _ends_in_words(mention.after))


def _may_hold_decimal_commas(mention: Mention, left: Side, right: Side) -> bool:
    """Also where they would explain a factor of 1000, as in `10 / 3 = 3,333`, or rounding: `2,333 × 2 = 4,667`."""
    if left.has_decimal_comma or right.has_decimal_comma:
        return True
    on_left, on_right = (any(map(_ONE_COMMA.fullmatch, side.texts)) for side in (left, right))
    if not (on_left or on_right) or left.term is None or right.term is None:
        return False
    if (one := estimate(left.term)) is None or (other := estimate(right.term)) is None:
        return False
    if on_left and on_right and isclose(one, other, rel_tol=_THREE_PLACES):
        return abs(one - other) <= 1 or mention.text.has_decimal_comma
    pairs = ((on_left, one, other), (on_right, other, one))
    return any(has_comma and isclose(large, 1000 * small, rel_tol=_THREE_PLACES) for has_comma, large, small in pairs)


def _starts_in_words(mention: Mention) -> bool:
    first, before = mention.formula.sides[0], mention.before
    if first.tokens and first.tokens[0].text == "+":
        return True
    if content(before[-1:]) and first.tokens:
        is_argument = not first.tokens[0].spaced and first.tokens[0].text in "(["
        is_in_name = is_numeral(first.term) and not OPENS_CLAUSE.end(before) and before[-1] not in _BEFORE_FACT
        is_in_name = is_in_name and mention.width == 1
        if is_argument or is_in_name or _starts_with_label(before[-1], first.tokens):
            return True
    is_counted = before[-3:-2] == [EXPRESSION] and before[-1] == "of"
    return is_counted or _ends_a_label(before) or OPERATES_ON_NEXT.end(before) or _follows_unfinished(mention)


def _ends_in_words(after: list[str]) -> bool:
    has_second_unit = (after[1:2] == [EXPRESSION] or after[1:3] == ["and", EXPRESSION]) and after[0] in MEASURES
    return has_second_unit or OPERATES_ON_LAST.begin(after) or _QUALIFIES.occur_in(after[:_QUALIFIED_WITHIN])


def _ends_a_label(before: list[str]) -> bool:
    """In `Perimeter of 3 x 4 = 14`, the words with no verb and the numbers after them name one quantity."""
    if _INSIDE_PHRASE.end(before):
        return True
    label = before
    for mark in (NEW_LINE, ":", RELATION):
        label = since(label, mark)
    if len(label) < 2 or label[-1] not in _PREPOSITIONS or "total" in label or not CLAUSE_WORDS.isdisjoint(label[:-1]):
        return False
    return len(label) == 2 or (len(label) <= _LABEL_WORDS and label[1] == "of")


def _starts_with_label(word: str, tokens: list[Token]) -> bool:
    """`Day 3 - 40 + 20` and `Total -6 + 12` may hold a dash where they seem to hold a minus sign."""
    if tokens[0].region:
        return False
    if tokens[0].text == "-":
        return word not in CLAUSE_WORDS and word not in TAKES_OPERAND and word not in ("of", "at", "for")
    return word.removesuffix("s") in _NUMBERED and [token.text for token in tokens[1:2]] == ["-"]


def _follows_unfinished(mention: Mention) -> bool:
    before = mention.before
    distance = next((count for count, word in enumerate(reversed(before)) if word in MARKS), len(before))
    if distance == len(before) or before[-distance - 1] != EXPRESSION:
        return False
    item = mention.sentence.items[mention.index - distance - 1]
    tokens = item.tokens if isinstance(item, Run) else []
    if distance and (not _RESULTS.isdisjoint(before[-distance:]) or any(token.region for token in tokens[-1:])):
        return False
    return distance == 0 or any(token.kind is Kind.OPERATOR for token in tokens[-2:] if token is not tokens[0])
