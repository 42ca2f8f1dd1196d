"""Patterns of words and numbers, and the search for them in a sentence.

In a pattern, `a|b` is either word, and `a?` may be left out. A capital is a slot for one side of a formula, or a list:

    E  any expression               N  an exact number             I  a whole number, not negative
    Q  a number with its unit       A  a numeral with its unit     L  two or more of Q
    J  one or more of I             K  two or more of I
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeAlias, TypeVar

from symdiag.translate.rules.mathematics import precision
from symdiag.translate.rules.mathematics.estimates import exact_value
from symdiag.translate.rules.mathematics.mentions import EXPRESSION, NEW_LINE, Mention, Phrases, Sentence
from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.sentences import Run
from symdiag.translate.rules.notation.signs import Kind, vocabulary

Meaning = TypeVar("Meaning")
Pattern: TypeAlias = tuple[tuple[frozenset[str], str, bool], ...]
"""For each place: the words that may fill it, or else its slot; and whether it may be left out."""

_STARTS = Phrases(
    """so, thus, hence, therefore, then, since, because, as, that, now, but, however, first, second, third, next,
    finally, ¶, :, ;, ⇒, (, the number, indeed, clearly, and the number, well"""
)
_ENDS = frozenset((".", ",", ";", ")", "(", NEW_LINE, ":", "so", "since", "because", "but", "as", "is", "which", "and"))
_NO_UNIT = vocabulary("of per each more less fewer extra additional twice again off together up rounded left remaining")
_MAX_UNIT_WORDS = 2
_MAX_LISTED = 100
_MAX_PARTS = 400


@dataclass(slots=True)
class Part:
    """A word, or one side of a formula."""

    word: str
    start: int
    end: int
    index: int
    """Which item of the sentence it is, or is a side of."""
    side: Side | None = None
    is_relative: bool = False
    """It stands for `which is`."""


@dataclass(frozen=True, slots=True)
class Match:
    slots: list[list[Side]]
    end: int


def pattern_of(text: str) -> Pattern:
    return tuple(
        (frozenset(), place, False) if place.isupper() else (frozenset(place.rstrip("?").split("|")), "", "?" in place)
        for place in text.split()
    )


class Patterns(Generic[Meaning]):
    """Each is filed under its longest word that cannot be left out, so that most sentences try none."""

    def __init__(self, table: Mapping[str, Meaning]) -> None:
        self._entries = [(pattern_of(text), meaning) for text, meaning in table.items()]
        self._needed = [
            [words for words, _, is_optional in each if words and not is_optional] for each, _ in self._entries
        ]
        self._filed: dict[str, list[int]] = {}
        for number, needed in enumerate(self._needed):
            for word in max(needed, key=lambda words: min(map(len, words))):
                self._filed.setdefault(word, []).append(number)

    def among(self, words: list[str]) -> list[tuple[Pattern, Meaning]]:
        """Those that could occur among these words. An `is` may be inside a formula."""
        if self._filed.keys().isdisjoint(words):
            return []
        present = {*words, "is"}
        numbers = sorted({number for word in self._filed.keys() & present for number in self._filed[word]})
        return [self._entries[number] for number in numbers if not any(map(present.isdisjoint, self._needed[number]))]


def parts_of(sentence: Sentence) -> list[Part]:
    mentions = iter(sentence.mentions)
    parts = []
    for index, (item, word) in enumerate(zip(sentence.items[:_MAX_PARTS], sentence.words, strict=False)):
        parts += _sides(next(mentions)) if isinstance(item, Run) else [Part(word, item.start, item.end, index)]
    return parts


def _sides(mention: Mention) -> list[Part]:
    formula, parts = mention.formula, []
    for place, side in enumerate(formula.sides):
        start, end = (side.tokens[0].start, side.tokens[-1].end) if side.tokens else (formula.start, formula.end)
        if place:
            word = "is" if formula.relations[place - 1] == "=" else formula.relations[place - 1]
            parts.append(Part(word, start, start, mention.index, is_relative=mention.is_relative(place - 1)))
        parts.append(Part(EXPRESSION, start, end, mention.index, side if not formula.modulus else Side([])))
    return parts


def opens_clause(parts: list[Part], at: int) -> bool:
    before, is_number = [part.word for part in parts[max(at - 4, 0) : at]], parts[at].side is not None
    if before[-1:] == [","] or (before[-1:] == ["and"] and not is_number):
        return before[-2:-1] != [EXPRESSION] or not is_number
    return not before or _STARTS.end(before)


def ends_clause(parts: list[Part], end: int) -> bool:
    following = [part.word for part in parts[end : end + 3]]
    if following[:1] in ([","], ["and"]) and (EXPRESSION in following[1:2] or following[1:] == ["and", EXPRESSION]):
        return parts[end - 1].side is None
    return not following or following[0] in _ENDS


def match(pattern: Pattern, parts: list[Part], at: int) -> Match | None:
    slots = []
    for words, slot, is_optional in pattern:
        if slot:
            sides, at = _fill(slot, parts, at)
            if len(sides) < (2 if slot in "KL" else 1):
                return None
            slots.append(sides)
        elif at < len(parts) and parts[at].word in words:
            at += 1
        elif not is_optional:
            return None
    return Match(slots, at)


def unit_of(side: Side) -> list[str]:
    """The words after a number, if they only name what it counts."""
    return side.trailing if len(side.trailing) <= _MAX_UNIT_WORDS and _NO_UNIT.isdisjoint(side.trailing) else []


def _fill(slot: str, parts: list[Part], at: int) -> tuple[list[Side], int]:
    sides: list[Side] = []
    end = at
    while at < len(parts) and len(sides) < _MAX_LISTED and (side := parts[at].side) and _fits(side, slot):
        sides.append(side)
        end = at = at + 1 + (len(unit_of(side)) if slot in "QAL" else 0)
        while slot in "JKL" and at < len(parts) and parts[at].word in (",", "and"):
            at += 1
        if at == end:
            break
    return sides, end


def _fits(side: Side, slot: str) -> bool:
    if side.term is None or side.lower or side.remainder:
        return False
    if slot in "EQAL":
        return slot == "E" or (side.is_closed and (slot != "A" or side.term.depth == 1))
    if side.term.names or side.choices or (value := exact_value(side.term)) is None:
        return False
    if any(one.kind is Kind.NUMBER and two.kind is Kind.OPEN and two.spaced for one, two in pairwise(side.tokens)):
        return False  # In `divisible by 3 (3 × 9)`, the bracket is a remark.
    return slot == "N" or (value >= 0 and value.denominator == 1 and not precision.decimals(side))
