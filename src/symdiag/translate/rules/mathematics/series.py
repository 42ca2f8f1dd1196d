"""Sums and products of whole numbers that go up or down in equal steps, written with an ellipsis."""

from dataclasses import replace
from itertools import pairwise

from symdiag.logic.terms import App, num
from symdiag.translate.rules.notation.formulas import Side

_MAX_TERMS = 200
_MAX_DIGITS = 9
_SURE = 3
"""Fewer numbers than this, in a row, only show the step if it is 1."""


def filled_in(side: Side) -> Side:
    """The side with its ellipsis written out, if it is such a series and nothing else."""
    if side.term or "…" not in (texts := side.texts):
        return side
    terms, signs = texts[::2], set(texts[1::2])
    if terms.count("…") != 1 or signs not in ({"+"}, {"*"}) or len(texts) % 2 == 0:
        return side
    if not all(text == "…" or (text.isdecimal() and len(text) <= _MAX_DIGITS) for text in terms):
        return side
    head, tail = (list(map(int, part)) for part in (terms[: terms.index("…")], terms[terms.index("…") + 1 :]))
    steps = {after - before for part in (head, tail) for before, after in pairwise(part)}
    if len(head) < 2 or not tail or len(steps) != 1 or not (step := steps.pop()):
        return side
    numbers = range(head[0], tail[-1] + step, step)
    may_double = head == [1, 2] and len(tail) == 1 and tail[0].bit_count() == 1
    is_sure = len(head) >= _SURE or (abs(step) == 1 and not may_double)
    if not is_sure or tail[-1] not in numbers or not len(head) + len(tail) <= len(numbers) <= _MAX_TERMS:
        return side
    return replace(side, term=App(signs.pop(), tuple(map(num, numbers))))
