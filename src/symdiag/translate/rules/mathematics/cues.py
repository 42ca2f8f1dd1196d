"""The words that say whether a formula is asserted, supposed, derived or taken back."""

from itertools import filterfalse

from symdiag.logic.terms import Sym
from symdiag.translate.rules.mathematics.mentions import (
    EXPRESSION,
    NEW_LINE,
    RELATION,
    Mention,
    Phrases,
    since,
    until,
)

DOUBT = Phrases(
    """wrongly, incorrectly, mistakenly, erroneously, claim-, not true that, false that, is it, wrote that, said,
    thought, maybe, perhaps, mistake, error, would mean, would imply, would require, check that, verify that, i wrote,
    tempting, tempted, naively, the student, i had, i got, whether, check if, see if, suppose, assume,
    to show, to prove, not satisfy, doesn't satisfy, fails to satisfy, violates"""
)
"""Before a formula in its clause, these mean that the writer does not stand by it."""
CONDITION = Phrases(
    """if, unless, until, such that, so that, is not, cannot have, can't have, to check, to verify, instead of,
    rather than, can't, cannot"""
)
"""The same, but they do not reach a calculation in the main clause, as in `if he works he earns 5 × 12 = 60`."""
WISH = Phrases("would, want, wants, to have, to get, must, require-, need, needs, should, does")
"""The same, unless the formula works out a number that has not been seen before."""
DENIAL = Phrases(
    """false, untrue, contradict-, impossible, absurd, incorrect, wrong, nonsense, nonsensical, not true, never true,
    not correct, not hold, doesn't hold, not the case, cannot be true, isn't true, isn't correct, not right, nope,
    not an identity, not equal ., not equal )"""
)
REJECTION = Phrases(
    """invalid, inconsistent, not possible, not valid, not a valid, not work, doesn't work, not satisfy, not satisfied,
    doesn't satisfy, not a solution, no solution, no solutions, not equal, isn't possible, fails, extraneous,
    not make sense, doesn't make sense, not consistent, not match, doesn't match, no real, no integer, not lie, differ,
    differs, unequal"""
)
"""These may reject a formula, or only the number that it works out."""

SUPPOSITION = Phrases(
    """if, suppose, supposing, assume, assuming, let, letting, try, trying, for, when, whenever, where, at, case, take,
    taking, set, setting, put, putting, choose, choosing, pick, test, testing, check, checking, consider, with, say,
    substitute, substituting, plug, plugging, use, using, whether, either, or, example, instance, unless, until,
    assume that, suppose that, assuming that, such that, plug in, plugging in, case #, case of, case that, define,
    = to, probability that, event that, assumption that"""
)
"""Directly before an equation, these make it hold only for a while."""
DEFINITION = Phrases("let, where, define, denote, set, letting, setting")
ANOTHER = Phrases(
    """similarly, likewise, another, the other equation, other hand, case, cases, alternatively, instead, try, trying,
    suppose, if, example, let #, let =, consider, derivative, differentiat-, integrat-, modulo, mod, compar-, round-,
    approximat-, when, discard, reject, test, choose, guess, coefficients, swap, interchang-, switch-, testing, choice-,
    candidate-, option, other solution, other root, other possibility, denominator equal, numerator equal,
    discriminant, second line, other line, parallel line, perpendicular line"""
)
"""In the words since the last equation, these mean that the next need not follow from it."""
ASIDE = Phrases("however, but, assume, assuming, new, also, not, let, general, recall, coefficient, check, verify")
"""The same, unless the words then say how the last equation is rewritten."""
OPENS_SCOPE = Phrases(
    """case, subcase, suppose, assume, assuming, if, try, trying, example, instance, alternatively, similarly, scenario,
    test, testing, when =, for =, at =, approach, instead, again, another, option, choice, contradict-"""
)

OPENS_CLAUSE = Phrases(
    "so, thus, hence, therefore, then, since, because, as, that, now, well, but, first, next, finally, ¶, :, ;, ⇒, ("
)

HAS_VALUE = Phrases("is, are, be, has, have, get, gives, us, calculate, compute, evaluate")
"""After these, a calculation is all of some quantity."""
_TAKES_A_PART = Phrases(
    """than, of, and, or, to, plus, minus, times, with, another, additional, extra, the, a, an, in, at, on, over, above,
    below, after, before, multiply, divide, twice, double, half"""
)
BASES = Phrases("base-, binary, ternary, octal, hexadecimal")
CONCLUDES = Phrases("so, thus, hence, therefore, means, means that, find that, get that, implies that")

PROCEDURAL = Phrases(
    """so, thus, hence, therefore, then, now, next, first, second, third, finally, step, we, i, us, let, let's, the, a,
    an, this, that, it, them, these, which, get, gets, have, obtain, find, give, gives, giving, yields, is, are, be,
    can, and, to, by, from, of, on, in, into, for, with, as, where, both, each, side, sides, equation, equations,
    expression, term, terms, like, value, values, add, adding, subtract, subtracting, multiply, multiplying, divide,
    dividing, simplif-, expand-, rearrang-, collect-, combine-, combini-, substitut-, solve, solving, calculate,
    calculating, compute, evaluate, work, out, written, final, what, all, real, becomes, means, implies, need,
    evaluating, computing, perform, performing, addition, subtraction, multiplication, division, further"""
)
"""A sentence of only these words and of formulas asserts nothing but its formulas."""
TAKES_OPERAND = Phrases(
    """by, for, step, add, adding, subtract, subtracting, calculate, compute, evaluate, find, simplify, expand,
    substitute, substituting, from, value of, equation"""
)
_SECOND_THOUGHTS = Phrases("wait, oops, whoops, hold on, hmm, actually, sorry, scratch that, my mistake, i made")
"""A formula that is taken back was meant when it was written, so it is withdrawn and not denied."""
_PIECEWISE = Phrases("otherwise, else, elsewhere, interval, on #, for =, when =, whenever =")
_PERIODIC = Phrases("period, periodic, odd function, even function, is odd, is even, piecewise")
MARKS = frozenset((RELATION, EXPRESSION, NEW_LINE, ",", ".", ":", ";", "?", "⇒", "(", ")"))
_CLAUSE_ENDS = ("so", "thus", "hence", "therefore", "then", "get", "gives", "since", "because")
_JOINERS = frozenset(("and", ",", NEW_LINE, ":", "("))


def is_procedural(words: list[str]) -> bool:
    return all(map(PROCEDURAL.__contains__, filterfalse(MARKS.__contains__, words)))


def content(words: list[str]) -> list[str]:
    return [word for word in words if word not in MARKS]


def own_clause(mention: Mention) -> list[str]:
    """The words before a formula, back to the last other relation."""
    return since(mention.before, RELATION)


def is_doubted(mention: Mention, *, is_test: bool = True) -> bool:
    """A formula that is no test of a known value is a calculation, which even a wish asserts."""
    before = own_clause(mention)
    if until(mention.after, RELATION)[-1:] == ["?"] or mention.after[:1] == ["would"]:
        return True
    clause = _last_clause(before)
    if DOUBT.occur_in(clause[-8:]) or CONDITION.occur_in(clause[-8 if is_test or clause[-1:] == ["that"] else -3 :]):
        return True
    return is_test and ("would" in before or WISH.occur_in(clause[-3:]))


def casts_doubt(before: list[str]) -> bool:
    clause = _last_clause(before)[-8:]
    return DOUBT.occur_in(clause) or CONDITION.occur_in(clause)


def _last_clause(words: list[str]) -> list[str]:
    for word in (",", *_CLAUSE_ENDS):
        words = since(words, word)
    return words


def is_whole_amount(before: list[str]) -> bool:
    """Whether what follows these words is all of an amount, so that `which is` after it can only speak of that."""
    if HAS_VALUE.end(before):
        return True
    is_first = EXPRESSION not in before and RELATION not in before
    return is_first and bool(content(before[-1:])) and not (_TAKES_A_PART.end(before) or TAKES_OPERAND.end(before))


def gives_value(mention: Mention) -> bool:
    """Whether `x is 5` is a whole clause that concludes something, and so an equation."""
    (letter, value, *others), before = mention.formula.sides, mention.before
    if others or not isinstance(letter.term, Sym) or not value.is_closed or mention.after[:1] not in ([], ["."]):
        return False
    return before[-3:] == ["the", "value", "of"] or CONCLUDES.end([word for word in before if word != ","])


def is_operand(mention: Mention) -> bool:
    """Whether a lone expression is only something to work with, as in `divide by 3`, and so asserts nothing."""
    return TAKES_OPERAND.end(mention.before)


def is_denied(mention: Mention, *, is_test: bool = True) -> bool:
    """Whether what follows a formula calls it false, after any further formulas that merely work it out."""
    words = mention.sequel
    start = next((index for index, word in enumerate(words) if word not in MARKS), len(words))
    is_no = words[start : start + 1] == ["no"] and words[start + 1 : start + 2] in ([","], ["."], [")"])
    if is_no and (is_test or "." not in words[:start]):
        return True
    if REJECTION.begin(words[words[0] == "does" :] if words else words):
        return True
    remark = until(words[start:], ".")
    if len(content(remark)) < 6:
        remark = remark + until(words[start + len(remark) + 1 :], ".")
    if _SECOND_THOUGHTS.occur_in(remark) or is_no:
        return False
    return DENIAL.occur_in([*remark, "."]) or (is_test and REJECTION.occur_in(remark))


def _governing(mention: Mention) -> list[str]:
    """The words that govern a formula, or the list of formulas that it is in, as in `let a = 1 and b = 2`."""
    before = mention.before
    end = len(before)
    while end and (before[end - 1] in _JOINERS or (before[end - 1] == RELATION and NEW_LINE not in before[end:])):
        end -= 1
    skipped = before[end:]
    if RELATION in skipped and (skipped[-1] == ":" or (skipped[-1] == "," and "and" not in mention.after[:2])):
        return [RELATION]
    return before[:end]


def is_supposed(mention: Mention) -> bool:
    words = _governing(mention)
    if words[-1:] == ["or"]:
        return False
    is_value = mention.formula.sides[-1].is_closed and isinstance(mention.formula.sides[0].term, Sym)
    is_heading = (is_value or not content(words)) and mention.after[:1] == [":"]
    return is_heading or SUPPOSITION.end(words)


def is_defining(mention: Mention) -> bool:
    return DEFINITION.end(_governing(mention))


def is_piece(mention: Mention) -> bool:
    """Whether a formula for a function may hold on only a part of its domain."""
    after = [word for word in mention.after[:5] if word not in (",", NEW_LINE, "(")]
    is_limited = bool(after) and after[0] in ("if", "for", "when", "whenever", "on") and after[1:2] != ["all"]
    return is_limited or _PIECEWISE.occur_in(mention.sentence.words) or _PERIODIC.occur_in(mention.text.problem_words)
