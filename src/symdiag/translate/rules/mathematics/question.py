"""What a problem asks for, and the answer that a chain ends with."""

import re
from collections.abc import Iterator
from itertools import pairwise

from symdiag.logic.program import PROBLEM
from symdiag.logic.terms import ZERO, Sym, Term, app
from symdiag.translate.rules.mathematics.mentions import NEW_LINE, RELATION, Mention, Phrases, Text
from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.signs import vocabulary

_DRAWING = re.compile(r"\[asy\].*?(?:\[/asy\]|\Z)", re.DOTALL)
_OPTION = re.compile(r"(?:^|[\s{$])(?:\(([AB])\)|([AB])[:.)]\s)")

ASKS = Phrases("find, compute, evaluate, calculate, determine, what is, solve for, simplify, what's")
_FILLERS = vocabulary(
    "the value of exact numerical expression : ¶ positive negative integer real number unknown variable"
)
_ENDS_QUESTION = frozenset(f". ? , if given when where with such so {NEW_LINE} =".split())
IN_ANOTHER_FORM = Phrases(
    """nearest, round-, base, modulo, mod, remainder, degrees, radians, digit, digits, form, option-, choice-,
    approximat-, estimate"""
)
"""With these in the problem, the answer need not be the value of the expression that it names."""
ANOTHER_QUESTION = Phrases("percent-, which, sum of, product of, how many, all")
"""The same, from the sentence that names the expression onward."""
ANSWERS = Phrases("answer is, answer is :, answer :, answer is : ¶, result is")
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "non-negative": ">="}


def statement_of(problem: str) -> str:
    """The problem, with its drawings and its options blanked out."""
    problem = _DRAWING.sub(lambda drawing: " " * len(drawing[0]), problem)
    marks = [(mark[1] or mark[2], mark.start()) for mark in _OPTION.finditer(problem)]
    starts = [start for (one, start), (other, _) in pairwise(marks) if one + other == "AB"]
    return problem[: starts[-1]] if starts else problem


def _stated(text: Text) -> list[Mention]:
    return [mention for sentence in text.sentences if sentence.step == PROBLEM for mention in sentence.mentions]


def asked(text: Text) -> Mention | None:
    """The formula whose first side the problem asks the value of."""
    found = [mention for mention in _stated(text) if _is_asked(mention)]
    if len(found) != 1 or IN_ANOTHER_FORM.occur_in(text.problem_words):
        return None
    return None if ANOTHER_QUESTION.occur_in(text.problem_words[found[0].sentence.offset :]) else found[0]


def _is_asked(mention: Mention) -> bool:
    sides = mention.formula.sides
    if sides[0].term is None:
        return False
    if mention.formula.relations:
        return mention.formula.relations == ["="] and not sides[1].tokens and RELATION not in mention.sequel[:3]
    words = mention.before
    while words and words[-1] in _FILLERS:
        words = words[:-1]
    return ASKS.end(words) and _ENDS_QUESTION.issuperset(mention.after[:1]) and mention.after[:2] != [",", "#"]


def domain(mention: Mention) -> Iterator[Term]:
    """What `the positive integer n` says of n."""
    letter = mention.formula.sides[0].term
    if isinstance(letter, Sym):
        for word in mention.before[-2:]:
            if word in _SIGNS:
                yield app(_SIGNS[word], letter, ZERO)
            elif word == "integer":
                yield app("integer", letter)


def is_called_answer(mention: Mention) -> bool:
    """`The answer is 5`, or GSM8K's `#### 5`."""
    start = mention.formula.start
    return ANSWERS.end(mention.before) or "####" in mention.text.sources[mention.step][max(start - 6, 0) : start]


def answers_given(text: Text) -> list[Mention]:
    """The numbers that the last two steps call the answer, in a box or in words."""
    found, first = [], max(text.sentences[-1].step - 1, 1) if text.sentences else 1
    for sentence in text.sentences:
        for mention in sentence.mentions if sentence.step >= first else ():
            side = mention.formula.sides[-1]
            if side.is_closed and not side.lower and not mention.formula.modulus:
                is_boxed = (sentence.step, side.tokens[0].start, side.tokens[-1].end) in text.boxes
                if is_boxed or (is_called_answer(mention) and not set(mention.after) - {".", NEW_LINE}):
                    found.append(mention)
    return found


def final_answer(text: Text, subject: Term) -> tuple[Mention, Side] | None:
    """The one number that the chain ends by giving as its answer."""
    steps = [mention.step for mention in answers_given(text)]
    last = steps[-1] if steps else text.sentences[-1].step
    if last == PROBLEM:
        return None
    mentions = [mention for sentence in text.sentences if sentence.step == last for mention in sentence.mentions]
    boxes = [(start, end) for step, start, end in text.boxes if step == last]
    if len({text.sources[last][start:end] for start, end in boxes}) > 1:
        return None
    for mention in reversed(mentions):
        side = mention.formula.sides[-1]
        if not side.is_closed or side.lower or mention.formula.modulus:
            continue
        if boxes:
            start, end = boxes[-1]
            inside = text.sources[last][start : side.tokens[0].start] + text.sources[last][side.tokens[-1].end : end]
            if start <= side.tokens[0].start < end and not inside.strip(" \\$"):
                return mention, side
        elif mention is mentions[-1] and not set(mention.after) - {".", NEW_LINE}:
            is_solved = mention.formula.relations == ["="] and mention.formula.sides[0].term == subject
            if is_called_answer(mention) or (is_solved and isinstance(subject, Sym) and "or" not in mention.before):
                return mention, side
    return None
