"""Putting a writer's reply in its place in the chain, whether or not the writer kept to the form asked for."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from symdiag.chains.blocks import Blocks
from symdiag.chains.steps import split_steps
from symdiag.chains.traces import Steps, thinking_in
from symdiag.diagnosis import RepairScope

_MARKER = re.compile(
    r"^[ \t#>*_-]{0,8}step ?(\d{1,5})[*_]{0,2}(?:[:)]|\.(?!\d))[*_]{0,2}\s*", re.IGNORECASE | re.MULTILINE
)
_FENCED = re.compile(r"\s*```(?:text|markdown|md)?\n((?:(?!```).)+)```\s*", re.DOTALL)
_SAME_STEP = 0.8
"""How alike two steps must be to count as one, lightly reworded."""
_COMPARED_CHARACTERS = 400


def numbered(steps: Sequence[str]) -> str:
    """The chain as a writer is shown it."""
    return "\n".join(
        step if _is_marked(step, number) else f"Step {number}: {step}" for number, step in enumerate(steps, 1)
    )


def gist(steps: Sequence[str]) -> str:
    """What two chains share if one only repeats the other."""
    return "".join(_MARKER.sub("", "\n".join(steps)).split())


def splice(steps: Sequence[str], reply: str, start: int, scope: RepairScope) -> tuple[str, ...]:
    """The chain with `reply` in place of step `start`, and for a global rewrite of all after it.

    A trace's thinking still ends where it did, unless the rewrite runs through that place.
    """
    new, thinking = _spliced(steps, reply, start, scope), thinking_in(steps)
    is_kept = new[:thinking] == tuple(steps[:thinking]) or new[thinking:] == tuple(steps[thinking:])
    return Steps(new, thinking) if thinking and is_kept else new


def _spliced(steps: Sequence[str], reply: str, start: int, scope: RepairScope) -> tuple[str, ...]:
    first, written = _read(reply, keep_markers=_is_marked(steps[start - 1], start))
    is_numbered = first is not None
    if first is None or first > start:
        first = 1 if start > 1 and len(written) > 1 and _are_alike(written[0], steps[0]) else start
    first = max(first, 1)
    if scope is RepairScope.GLOBAL_REWRITE:
        return (*steps[: first - 1], *written)
    before, after = steps[: start - 1], steps[start:]
    runs_on = len(written) > 1 and (is_numbered or any(_are_alike(written[-1], last) for last in after[-1:]))
    if first == start and not runs_on:
        return (*before, "\n".join(written), *after)
    # The writer went beyond the one step. If its steps do not line up with the old ones, a mixture would be nonsense.
    if first - 1 + len(written) == len(steps):
        return (*before, written[start - first], *after)
    return (*steps[: first - 1], *written)


def _read(reply: str, *, keep_markers: bool) -> tuple[int | None, tuple[str, ...]]:
    """The number that a reply gives its first step, and its steps. Words before that step are only talk."""
    if fenced := _FENCED.fullmatch(reply):
        reply = fenced[1]
    blocks = Blocks(reply)
    markers = [found for found in _MARKER.finditer(reply) if found.start() not in blocks]
    if not markers:
        return None, split_steps(reply)
    ends = [found.start() for found in markers[1:]] + [len(reply)]
    texts = (
        reply[found.start() if keep_markers else found.end() : end].strip()
        for found, end in zip(markers, ends, strict=True)
    )
    return int(markers[0][1]), split_steps(list(texts))


def _is_marked(step: str, number: int) -> bool:
    return (found := _MARKER.search(step)) is not None and int(found[1]) == number


def _are_alike(one: str, other: str) -> bool:
    one, other = (gist([step])[:_COMPARED_CHARACTERS] for step in (one, other))
    return SequenceMatcher(None, one, other, autojunk=False).ratio() >= _SAME_STEP
