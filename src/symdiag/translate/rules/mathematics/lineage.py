"""Where the wrong numbers of a chain come from, and how far they are carried."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from symdiag.logic.arithmetic import Number
from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import App, Bind, Term
from symdiag.translate.rules.mathematics.arithmetic import numbers_in
from symdiag.translate.rules.mathematics.draft import Entry

_NUMBER = re.compile(r"[0-9](?<![0-9]{2})[0-9]{0,39}(?:\.[0-9]{1,40})?")
_THOUSANDS = re.compile(r"(?<=[0-9])(?:,|\{,\}|\\,|[\u2009\u202f])(?=[0-9]{3}(?![0-9]))")
_RELATION = re.compile(r"[=≡≈]|\\equiv|\\approx")
_COMMON, _FAIRLY_COMMON, _LONG_WAY = 12, 99, 80
"""In an exploration, numbers up to the first recur by chance, and up to the second within that many sentences."""
_RECENT = 20
"""A number that was written only once, more sentences ago than this, is forgotten."""
NEARBY_STEPS = 2
"""In a long trace, a letter may mean something else after this many steps."""


class Line(NamedTuple):
    """A sentence, apart from the text that it was read in."""

    step: int
    words: list[str]
    source: str


def numbers_written(source: str) -> set[Number]:
    written = _NUMBER.findall(source)
    if len(written) > 1:
        written = _NUMBER.findall(_THOUSANDS.sub("", source))
    return {Fraction(text) if "." in text else int(text) for text in written}


def bare(formula: Term) -> Term:
    """What the chain wrote, without the quantifiers, premises or negation around it."""
    match formula:
        case Bind():
            return bare(formula.body)
        case App("implies" | "not", parts):
            return bare(parts[-1])
    return formula


def results_of(entry: Entry) -> set[Number]:
    """The numbers that an entry arrives at, as against those that it starts from."""
    if entry.result is not None:
        return {entry.result}
    return numbers_written(entry.quote) - set(numbers_in(entry.subject) if entry.subject else ())


def _left_of(entry: Entry) -> Term | None:
    """The left side of an equation that is claimed on no premises."""
    formula = bare(entry.formula)
    is_identity = entry.role is Role.CLAIM and not entry.uses
    return formula.args[0] if is_identity and isinstance(formula, App) and formula.op == "=" else None


class Lineage:
    """A number belongs to a slip if the chain first comes by it there, or works it out from one that does.

    It ceases to once a sound calculation reaches it from numbers that the chain already had.
    Entries before the sentence `explores_until` are part of an exploration, where less can be traced.
    """

    def __init__(self, lines: Sequence[Line], entries: Sequence[Entry], explores_until: int, last_turn: int) -> None:
        self.tainted: set[Entry] = set()
        """The slips, and all that was worked out from them."""
        self._places: defaultdict[Number, list[int]] = defaultdict(list)
        for place, line in enumerate(lines):
            for number in numbers_written(line.source):
                self._places[number].append(place)
        self.answer_place = max((places[-1] for places in self._places.values()), default=0)
        self.answer = {number for number, places in self._places.items() if places[-1] == self.answer_place}
        """The numbers of the last sentence that has any."""
        self._given = {number for number, places in self._places.items() if lines[places[0]].step == PROBLEM}
        self._explores_until, self._last_turn = explores_until, last_turn
        self._origins: dict[Number, Entry] = {}
        self._false_identities: dict[Term | None, Entry] = {}
        """By their left sides, until one is rewritten soundly."""
        self._sound: set[Number] = set()
        for entry in entries:
            self._follow(entry)

    def next_place(self, number: Number, earliest: int) -> int | None:
        """The first sentence from `earliest` on in which a number is written."""
        places = self._places.get(number, [])
        index = bisect_left(places, earliest)
        return places[index] if index < len(places) else None

    def behind(self, numbers: Iterable[Number], entries: Iterable[Entry] = ()) -> set[Entry]:
        """The tainted entries that these numbers and entries rest on."""
        found: set[Entry] = set()
        waiting = [*self._origins_of(numbers), *(used for entry in entries for used in self._cited(entry))]
        while waiting:
            if (entry := waiting.pop()) not in found:
                found.add(entry)
                waiting += self._sources(entry)
        return found

    def _follow(self, entry: Entry) -> None:
        results = results_of(entry)
        if not entry.is_suspect and (slip := self._false_identities.pop(_left_of(entry), None)):
            self._clear(number for number in results_of(slip) if self._origins.get(number) is slip)
        elif entry.is_suspect or self._sources(entry):
            self.tainted.add(entry)
            own = [number for number in results if number not in self._origins and self._is_own(number, entry)]
            if len(own) == 1:  # Of several new numbers in one equation some are right, and will be met again.
                self._origins[own[0]] = entry
            if entry.is_suspect and not entry.uses and (left := _left_of(entry)) and left.names:
                self._false_identities[left] = entry
        elif self._derives(entry):
            self._sound.update(results)
            self._clear(results)

    def _clear(self, numbers: Iterable[Number]) -> None:
        for number in numbers:
            self._origins.pop(number, None)

    def _sources(self, entry: Entry) -> list[Entry]:
        if entry.subject:
            return self._origins_of(numbers_in(entry.subject))
        return self._cited(entry) if entry.uses else self._origins_of(results_of(entry))

    def _origins_of(self, numbers: Iterable[Number]) -> list[Entry]:
        return [self._origins[number] for number in numbers if number in self._origins]

    def _cited(self, entry: Entry) -> list[Entry]:
        """Plain calculations cite by number, which is followed more exactly here."""
        if entry.subject:
            return []
        earliest = entry.step - NEARBY_STEPS if entry.sentence < self._explores_until else PROBLEM
        return [used for used in entry.uses if used in self.tainted and used.step >= earliest]

    def _derives(self, entry: Entry) -> bool:
        """`3 × 127 = 381` only takes 381 apart, if that is where 127 comes from."""
        if entry.subject is None:
            return bool(entry.uses)
        fresh = (number for number in numbers_in(entry.subject) if number > _COMMON and number not in self._sound)
        return entry.result is not None and all(self.next_place(number, 0) != entry.sentence for number in fresh)

    def _is_own(self, number: Number, entry: Entry) -> bool:
        to_go = self._explores_until - entry.sentence
        is_common = to_go > 0 and number <= (_FAIRLY_COMMON if to_go > _LONG_WAY else _COMMON)
        if number in self._given or (is_common and self.answer != {number}):
            return False
        if not entry.subject and not _RELATION.search(entry.quote):  # In `391 is prime`, 391 is no wrong number.
            return False
        places = self._places.get(number, [])
        earlier = bisect_left(places, entry.sentence)
        if not earlier or (earlier == 1 and places[0] < entry.sentence - _RECENT):
            return True
        return entry.sentence > self._last_turn and entry.result is not None and number not in self._sound
