"""Which moment a chain is talking about, as it goes through a run of events. Time 0 is before the first."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from symdiag.logic.terms import Term
from symdiag.translate.rules.english.grammar import Break
from symdiag.translate.rules.english.holdings.events import GIVING, SWAPPING, TAKING, Event, EventReader
from symdiag.translate.rules.english.text import vocabulary as v
from symdiag.translate.rules.english.text.morphology import is_content, verb_among
from symdiag.translate.rules.english.text.tokens import Words, phrase_at

_START = v.phrases(
    """at the start | at the beginning | in the beginning | initially | originally | at first | to begin with
    | to start with | at the outset | start | at start"""
)
_END = v.phrases("at the end | in the end | by the end | ultimately | end | at end")
_STATES = v.words("state setup situation holdings positions assignment assignments arrangement configuration result")
_HAPPENINGS = SWAPPING | GIVING | TAKING | v.words("gift move round")
_LATEST = v.phrases("that | this | the swap | this swap | that swap | swapping | the trade | the exchange | they swap")


_CUES = frozenset(phrase[-1] for phrase in _START | _END) | v.words("initial starting final after before <->")


def may_name_a_moment(word: str) -> bool:
    return word in _CUES or verb_among(word, _HAPPENINGS) is not None


class When(Enum):
    AFTER = auto()
    BEFORE = auto()
    AROUND = auto()
    """The event is only named. What follows may describe the state before it or after it."""


class Moment(NamedTuple):
    when: When
    event: Event | int | None
    """An event, its number, or None for the one last mentioned."""


class Timeline:
    def __init__(self, events: Sequence[Event], reader: EventReader) -> None:
        self.end = len(events)
        self._events, self._reader = events, reader
        self._reached: tuple[int, ...] = (0,)
        """Which events the last one mentioned could be, likeliest first."""
        self._when: When | None = None
        """None if nothing says when."""
        self._same_sentence = False
        self._recited = False
        """Several events were named with no state between them, perhaps only to repeat the problem."""
        self._reported: set[Term] = set()
        """Those whose holdings earlier sentences have given since the last moment was named."""
        self._reporting: set[Term] = set()

    def moment(self, words: Words) -> Moment | None:
        """`at the start`, `after the second swap`, `before Ann and Bo trade`, or an event alone."""
        for phrases, adjectives, time in ((_START, ("initial", "starting"), 0), (_END, ("final",), self.end)):
            length = phrase_at(words, phrases)
            is_phrase = length and (length == len(words) or _is_occasion(words[length:]))
            core = words[words[0] == "the" :]
            if is_phrase or (core and core[0] in adjectives and _STATES.issuperset(core[1:2]) and not core[2:]):
                return Moment(When.AFTER, time)
        when = {"after": When.AFTER, "once": When.AFTER, "following": When.AFTER, "before": When.BEFORE}.get(words[0])
        rest = words[1:] if when or words[0] in ("when", "in") else words
        if when and rest in _LATEST:
            return Moment(when, None)
        if when and rest[:1] in (("all",), ("any",), ("both",)) and verb_among(rest[-1], _HAPPENINGS) and not rest[4:]:
            return Moment(When.AFTER, self.end if when is When.AFTER else 0)
        event = self._numbered(rest) or self._reader.read(rest)
        if isinstance(event, Event) and not self._alike(event):
            return None
        return Moment(when or When.AROUND, event) if event else None

    def meeting(self, words: Words) -> Moment | None:
        """`Ann and Bo` alone, as a heading for their swap."""
        event = self._reader.pair(words)
        return Moment(When.AROUND, event) if event and self._alike(event) else None

    def _numbered(self, words: Words) -> int | None:
        match words[words[:1] == ("the",) :]:
            case (noun, count) if noun in _HAPPENINGS and count in v.CARDINALS:
                number = v.CARDINALS[count]
            case (rank, noun) if noun in _HAPPENINGS:
                number = self.end if rank in ("last", "final") else v.ORDINALS.get(rank, 0)
            case _:
                return None
        return number if 0 < number <= self.end else None

    def only_time(self, moment: Moment) -> int | None:
        """The time of `moment`, if it needs no context."""
        when, event = moment
        found = self._alike(event) if isinstance(event, Event) else [] if event is None else [event]
        return found[0] - (when is When.BEFORE) if len(found) == 1 else None

    def _alike(self, event: Event) -> list[int]:
        return [number for number, each in enumerate(self._events, 1) if event.is_like(each)]

    def enter(self, scene: Moment | Break) -> int | None:
        """Move on to `scene`. Returns the number of the event that it recounts, if any."""
        if isinstance(scene, Break):
            self._reported |= self._reporting
            self._same_sentence = False
            is_consequence = scene is Break.LATER and self._when is When.AROUND and not self._reported
            self._when = self._when if scene is Break.SENTENCE or is_consequence else None
            return None
        when, event = scene
        before, is_silent = self._reached, self._when is When.AROUND and not (self._reported or self._reporting)
        if isinstance(event, Event):
            self._reached = self._matches(event)
        elif event is not None:
            self._reached = (event,)
        elif self._when is None:
            return None
        restates = when is When.AROUND and self._same_sentence and self._when and not self._reporting
        self._when = self._when if restates else when
        self._recited = is_silent and when is When.AROUND and (self._recited or before != self._reached)
        self._same_sentence = True
        self._reported, self._reporting = set(), set()
        return self._reached[0] if isinstance(event, Event) else None

    def _matches(self, event: Event) -> tuple[int, ...]:
        """A chain that has just given a state and names the next event means that one. Otherwise any like it."""
        last = self._reached[0]
        alike = self._alike(event)
        has_reported = bool(self._reported or self._reporting)
        if len(self._reached) == 1 and last + 1 in alike and (has_reported or last not in alike):
            return (last + 1,)
        return tuple(sorted(alike, key=lambda number: (number < last + has_reported, number)))

    def times(self, people: set[Term], *, past: bool, outcome: bool) -> list[int]:
        """When a report on what `people` hold could be meant, likeliest first."""
        times = [max(time - (self._when is When.BEFORE), 0) for time in self._reached]
        around = self._when is When.AROUND
        is_repeat = not (self._reported.isdisjoint(people) or (outcome and (around or times == [self.end])))
        self._reporting |= people
        if past and around:
            times = [time - 1 for time in times]
        if self._when is None or is_repeat or self._recited or (past and (around or not self._same_sentence)):
            return [*dict.fromkeys([*times, *range(self.end + 1)])]
        if around and not (outcome and self._same_sentence):
            times += [time - 1 for time in times]
        return times


def _is_occasion(words: Words) -> bool:
    """`of the game`."""
    return len(words) == 3 and words[0] == "of" and words[1] in v.ARTICLES and is_content(words[2])
