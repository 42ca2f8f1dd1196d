"""A reasoning model's thinking and its write-up, read apart and joined in one draft."""

import re
from collections.abc import Callable, Sequence

from symdiag.chains.traces import unmarked
from symdiag.logic.program import PROBLEM, Role
from symdiag.translate.rules.mathematics.draft import Draft
from symdiag.translate.rules.mathematics.lineage import Line, numbers_written
from symdiag.translate.rules.mathematics.mentions import Text
from symdiag.translate.rules.mathematics.retractions import withdraw_slips

_BOXED = re.compile(r"\\boxed\{(.{1,40}?)\}")
_LONG_THINKING = 6_000
"""Characters. So much is not just the start of a solution, whatever it ends with."""
_LEAST_WORKING, _AMPLE_WORKING, _SHARE_OF_WORKING = 3, 8, 0.25
"""Equations in a write-up that is more than a last step: at least a few, and a share of the thinking's or else many."""


def read_in_parts(steps: Sequence[str], read: Callable[[Sequence[str]], tuple[Text, Draft]]) -> Draft:
    """A whole write-up is read as if nothing came before it, so no letter, slip or modulus of the thinking sways it."""
    steps = unmarked(steps)
    thinking, write_up = steps[: steps.thinking], steps[steps.thinking :]
    stands_alone = bool(thinking) and _is_whole("\n".join(write_up), "\n".join(thinking))
    text, draft = read(thinking if stands_alone else steps)
    if not stands_alone and not any(entry.is_suspect for entry in draft.entries):
        return draft
    lines = _lines(text)
    if stands_alone:
        text, later = read([""] * len(thinking) + list(write_up))
        added = [line for line in _lines(text) if line.step != PROBLEM]
        _join(draft, later, len(lines) + len(added) - len(text.sentences))
        lines += added
    start = next((place for place, line in enumerate(lines) if line.step > len(thinking)), 0) if thinking else 0
    withdraw_slips(lines, draft, start, stands_alone=stands_alone)
    return draft


def _is_whole(write_up: str, thinking: str) -> bool:
    """Whether a write-up shows its own working for an answer that the thinking had reached."""
    shown, done = (text.count("=") + text.count("\\equiv") for text in (write_up, thinking))
    if shown < _LEAST_WORKING or len(thinking) >= _LONG_THINKING:
        return shown >= _LEAST_WORKING
    answer = numbers_written((_BOXED.findall(write_up) or [write_up.rpartition("=")[2]])[-1])
    ending = thinking[-len(thinking) // 3 :]
    is_reached = "answer" in ending.lower() or (bool(answer) and answer <= numbers_written(ending))
    return is_reached and shown >= min(done * _SHARE_OF_WORKING, _AMPLE_WORKING)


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
