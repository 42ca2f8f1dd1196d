"""What changed between two versions of a chain, by step and by word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, zip_longest

MAX_WORDS_COMPARED = 2_000
"""Comparing takes time that grows with the square of the length. A longer step is marked as a whole."""
MIN_LIKENESS = 0.4
"""Below this two steps are different texts, and marking their shared words would be noise."""

_WORD = re.compile(r"\s+|\w+|.", re.DOTALL)


@dataclass(frozen=True)
class Side:
    """A step in one version. `changed` has the spans of its text that the other version lacks."""

    number: int
    text: str
    changed: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Change:
    """A step that was added (no `before`), removed (no `after`), rewritten or kept."""

    before: Side | None
    after: Side | None

    @property
    def is_kept(self) -> bool:
        return self.before is not None and self.after is not None and self.before.text == self.after.text


def step_changes(before: Sequence[str], after: Sequence[str]) -> list[Change]:
    """Every step of both versions, in order."""
    return [
        _change(before, after, old, new)
        for _, old_start, old_end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes()
        for old, new in zip_longest(range(old_start, old_end), range(new_start, new_end))
    ]


def _change(before: Sequence[str], after: Sequence[str], old: int | None, new: int | None) -> Change:
    if old is None or new is None:
        return Change(_whole(before, old), _whole(after, new))
    if before[old] == after[new]:
        return Change(Side(old + 1, before[old]), Side(new + 1, after[new]))
    old_words, new_words = _WORD.findall(before[old]), _WORD.findall(after[new])
    matcher = SequenceMatcher(str.isspace, old_words, new_words, autojunk=False)
    if max(len(old_words), len(new_words)) > MAX_WORDS_COMPARED or matcher.ratio() < MIN_LIKENESS:
        return Change(_whole(before, old), _whole(after, new))
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    return Change(
        Side(old + 1, before[old], tuple(_spans(old_words, [edit[1:3] for edit in edits]))),
        Side(new + 1, after[new], tuple(_spans(new_words, [edit[3:5] for edit in edits]))),
    )


def _whole(steps: Sequence[str], index: int | None) -> Side | None:
    return None if index is None else Side(index + 1, steps[index], ((0, len(steps[index])),))


def _spans(words: Sequence[str], ranges: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    offsets = [0, *accumulate(map(len, words))]
    return ((offsets[start], offsets[end]) for start, end in ranges if start < end)
