"""A reasoning model's thinking and its write-up, read apart and joined in one draft."""

from collections.abc import Callable, Sequence

from symdiag.chains.traces import unmarked
from symdiag.logic.program import PROBLEM, Role
from symdiag.translate.rules.mathematics.draft import Draft
from symdiag.translate.rules.mathematics.lineage import Line
from symdiag.translate.rules.mathematics.mentions import Text
from symdiag.translate.rules.mathematics.retractions import withdraw_slips

_LEAST_THINKING = 1_200
"""Characters. Less than this is only the start of a short solution, wherever the marks stand."""
_LEAST_WORKING = 3
"""Equations in a write-up that is a solution of its own, and not just an answer."""


def read_in_parts(steps: Sequence[str], read: Callable[[Sequence[str]], tuple[Text, Draft]]) -> Draft:
    """A whole write-up is read as if nothing came before it, so no letter, slip or modulus of the thinking sways it."""
    steps = unmarked(steps)
    thinking, write_up = steps[: steps.thinking], steps[steps.thinking :]
    working = sum(step.count("=") + step.count("\\equiv") for step in write_up)
    stands_alone = sum(map(len, thinking)) >= _LEAST_THINKING and working >= _LEAST_WORKING
    text, draft = read(thinking if stands_alone else steps)
    lines = _lines(text)
    if stands_alone:
        text, later = read([""] * len(thinking) + list(write_up))
        added = [line for line in _lines(text) if line.step != PROBLEM]
        _join(draft, later, len(lines) + len(added) - len(text.sentences))
        lines += added
    start = next((place for place, line in enumerate(lines) if line.step > len(thinking)), 0) if thinking else 0
    withdraw_slips(lines, draft, start, stands_alone=stands_alone)
    return draft


def _lines(text: Text) -> list[Line]:
    return [Line(each.step, each.words, text.sources[each.step][slice(*each.span)]) for each in text.sentences]


def _join(draft: Draft, later: Draft, shift: int) -> None:
    for entry in later.entries:
        draft.add(entry, entry.sentence + shift)
    for entry in draft.entries:
        if entry.role in (Role.GIVEN, Role.DEFINE):  # A letter need not mean the same in both parts.
            entry.role = Role.ASSUME
    draft.opaques |= later.opaques
    draft.imaginary |= later.imaginary
    draft.asked = later.asked
