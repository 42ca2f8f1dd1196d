"""Slips that the chain itself takes back, corrects, or leaves behind."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from symdiag.logic.arithmetic import Number
from symdiag.logic.program import PROBLEM, Role
from symdiag.logic.terms import App, Bind, Num, Term, uses_operator
from symdiag.translate.rules.mathematics.draft import UNREAD_FORMULA, Draft, Entry
from symdiag.translate.rules.mathematics.estimates import exact_value
from symdiag.translate.rules.mathematics.lineage import NEARBY_STEPS, Line, Lineage, bare, numbers_written, results_of
from symdiag.translate.rules.mathematics.mentions import Phrases

RETRACTION = Phrases(
    """wait, oops, whoops, hold on, scratch that, my mistake, my bad, correction, miscalculat-, i made a mistake,
    i made an error, i made an arithmetic, i made a calculation, that is wrong, that's wrong, this is wrong,
    that was wrong, that is incorrect, that's incorrect, that's not right, that is not right, that can't be right,
    that doesn't seem right, i was wrong, let me correct, let me recalculate, let me recompute, let me redo, let me fix,
    let me recheck, let me try again, i messed up, i meant, i mean, sorry, apologize, apologies, start over,
    that's not correct, that is not correct, no no"""
)
CHANGE_OF_MIND = Phrases(
    """hmm, hmmm, alternatively, maybe, actually, let me check, let me try, let me think, let me verify,
    let's recompute, another approach, different approach, never mind"""
)
RECONSIDERATION = Phrases(
    """no, mistake, error, wrong, incorrect, correct-, recalculat-, recomput-, recheck, again, should be, re-evaluate,
    reevaluate, check, double-check, verify, rather"""
)
"""Too weak to turn away from anything, unless the same calculation is then done again."""
_AMENDMENT = Phrases("should be, should have been, i mean, i meant, it's #, it is #, make that, actually #")
_BEFORE_WAIT = frozenset((",", "but", "oh", "no", "(", "¶", ":", "hmm", "okay", "so", "actually", "#", "="))
_MODULAR = frozenset({"mod"})

_REACH = 6
"""How many sentences a retraction reaches back, and its correction may take to come."""
_EXPLORING_TURNS, _EXPLORING_CHARACTERS = 4, 1_500
"""A chain that tries things out changes its mind in this many different sentences, and is at least this long."""


def withdraw_slips(lines: Sequence[Line], draft: Draft, write_up: int, *, stands_alone: bool) -> None:
    """`write_up` is the first sentence after the thinking, or 0. It `stands_alone` if it is a whole solution."""
    if any(entry.is_suspect for entry in draft.entries):
        _Review(lines, draft, write_up, stands_alone).run()


class _Review:
    def __init__(self, lines: Sequence[Line], draft: Draft, write_up: int, stands_alone: bool) -> None:
        self._lines, self._draft, self._stands_alone = lines, draft, stands_alone
        self._turns = turns = sorted({*self._with(RETRACTION), *self._with(CHANGE_OF_MIND)})
        self._doubts = sorted({*turns, *self._with(RECONSIDERATION), write_up} - {0})
        last_turn = turns[-1] if turns else len(lines)
        self._conclusion = write_up if stands_alone else last_turn + 1 if self._explores(turns) else 0
        """The sentences from here on are all that an exploring chain stands by."""
        self._entries = entries = [entry for entry in draft.entries if entry.step != PROBLEM]
        self._sentences = [entry.sentence for entry in entries]
        self._lineage = Lineage(lines, entries, self._conclusion, last_turn)
        self._attempts: defaultdict[Term, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._attempts[entry.subject or bare(entry.formula)].append(entry)
        self._behind_answer = self._behind(write_up if stands_alone else self._lineage.answer_place)
        self._behind_conclusion = self._behind(self._conclusion) if self._conclusion else set()
        workings = (each for each in entries if (each.subject or each.uses) and each not in self._lineage.tainted)
        reached = (each for each in workings if results_of(each) & self._lineage.answer)
        self._answer_reached = max((entry.sentence for entry in reached), default=0)
        """The last sentence that works the answer out, from nothing that a slip has touched."""

    def run(self) -> None:
        misread: set[Entry] = set()
        taken: dict[Entry, int] = {}
        for slip in (entry for entry in self._entries if entry.is_suspect):
            at = self._left_behind(slip) if slip.sentence < self._conclusion else self._taken_back(slip)
            if self._may_be_misread(slip, at):
                misread.add(slip)
                self._draft.skip(slip.step, UNREAD_FORMULA)
            elif at is not None:
                taken[slip] = self._lines[at].step
                self._draft.withdraw(slip, self._lines[at].step, self._lines[at].source)
        self._draft.entries = [entry for entry in self._draft.entries if entry not in misread]
        self._cut_loose(taken, misread)

    def _left_behind(self, slip: Entry) -> int | None:
        """Where an exploration parts with a slip, unless its conclusion rests on it."""
        if slip in self._behind_answer or self._is_repeated(slip):
            return None
        at, value = self._correction(slip), _right_value(slip)
        if at is None and value is not None:
            at = self._lineage.next_place(value, slip.sentence + 1)
        if at is not None or slip in self._behind_conclusion:
            return at
        return min(_first(self._turns, slip.sentence + 1) or self._conclusion, self._conclusion, len(self._lines) - 1)

    def _taken_back(self, slip: Entry) -> int | None:
        """Where a slip outside any exploration is put right, or dropped for another way to the answer."""
        if slip in self._behind_answer or self._is_repeated(slip):
            return None
        if (at := self._correction(slip)) is not None:
            return at
        turn, results = _first(self._turns, self._just_after(slip)), results_of(slip)
        if turn is None or self._answer_reached < turn or not results or self._offers_number(slip, turn):
            return None
        return turn if all(self._lineage.next_place(number, turn + 1) is None for number in results) else None

    def _correction(self, slip: Entry) -> int | None:
        """The sentence in which the chain, after some doubt, puts something else in the place of a slip."""
        doubt, turn = (_first(places, self._just_after(slip)) for places in (self._doubts, self._turns))
        if doubt is None:
            return None
        found = [self._redone(slip, doubt)]
        if turn is not None and turn <= slip.sentence + _REACH:
            found.append(self._amended(slip, turn))
        return min((place for place in found if place is not None), default=None)

    def _redone(self, slip: Entry, doubt: int) -> int | None:
        """Where the same calculation is done again, with another result."""
        attempts = self._attempts[slip.subject] if slip.subject else []
        start = bisect_left(attempts, doubt, key=lambda entry: entry.sentence)
        others = (entry for entry in attempts[start : start + _REACH] if entry.formula != slip.formula)
        return next((entry.sentence for entry in others), None)

    def _amended(self, slip: Entry, turn: int) -> int | None:
        """Where the right value, or another statement about the same thing, soon follows a change of mind."""
        if (value := _right_value(slip)) is not None:
            place = self._lineage.next_place(value, turn)
            return place if place is not None and place <= turn + _REACH else None
        start, end = (bisect_left(self._sentences, place) for place in (turn, turn + _REACH + 1))
        for entry in self._entries[start:end]:
            if entry not in self._lineage.tainted and _is_rival(entry, slip):
                return entry.sentence
        return next((place for place in (turn, turn + 1) if self._offers_number(slip, place)), None)

    def _offers_number(self, slip: Entry, place: int) -> bool:
        return any(
            _AMENDMENT.occur_in(line.words) and numbers_written(line.source) - numbers_written(slip.quote)
            for line in self._lines[place : place + 1]
        )

    def _may_be_misread(self, slip: Entry, withdrawn_at: int | None) -> bool:
        """Thinking is written in shorthand, reuses letters and draws on far older equations. A write-up skips steps."""
        if not self._conclusion:
            return False
        if slip.sentence >= self._conclusion:
            first = self._attempts[slip.subject or bare(slip.formula)][0]
            is_thought_sound = first.sentence < self._conclusion and first not in self._lineage.tainted
            return is_thought_sound and _is_only_unsupported(slip)
        if self._is_repeated(slip) or self._correction(slip) is not None:
            return False
        is_only_carried = withdrawn_at is None and self._stands_alone
        if slip.subject:
            return is_only_carried and _is_far_out(slip)
        if _is_only_unsupported(slip) or any(PROBLEM < used.step < slip.step - NEARBY_STEPS for used in slip.uses):
            return True
        if withdrawn_at is not None:
            return bool(slip.uses) and withdrawn_at > slip.sentence + _REACH
        return is_only_carried and any(len(used.formula.names) > 1 for used in slip.uses)

    def _is_repeated(self, slip: Entry) -> bool:
        last = self._attempts[slip.subject or bare(slip.formula)][-1]
        is_same = bare(last.formula) == bare(slip.formula)
        is_later = last is not slip and last.sentence >= self._conclusion
        return is_same and is_later and last.is_suspect and self._taken_back(last) is None

    def _cut_loose(self, taken: dict[Entry, int], misread: set[Entry]) -> None:
        """A citation after a withdrawal would void it, but these are the reader's guesses, which were weighed above."""
        for entry in self._draft.entries:
            is_built_on = entry in self._lineage.tainted and not entry.is_suspect
            ends = [taken[used] for used in entry.uses if used in taken]
            if ends and (entry in taken or (is_built_on and entry.step < min(ends))):
                taken.setdefault(entry, min(ends))
            elif ends or not misread.isdisjoint(entry.uses):
                entry.uses = tuple(used for used in entry.uses if used not in taken and used not in misread)
                if entry.formula.names:
                    entry.role = Role.ASSUME

    def _behind(self, start: int) -> set[Entry]:
        numbers = set[Number]().union(*(numbers_written(line.source) for line in self._lines[start:]))
        return self._lineage.behind(numbers, self._entries[bisect_left(self._sentences, start) :])

    def _with(self, phrases: Phrases) -> list[int]:
        return [
            place
            for place, line in enumerate(self._lines)
            if line.step != PROBLEM and phrases.occur_in(line.words) and not _is_about_waiting(line.words)
        ]

    def _explores(self, turns: list[int]) -> bool:
        length = sum(len(line.source) for line in self._lines if line.step != PROBLEM)
        return length >= _EXPLORING_CHARACTERS and len({self._lines[turn].source for turn in turns}) >= _EXPLORING_TURNS

    def _just_after(self, slip: Entry) -> int:
        """The first sentence that can doubt a slip: its own, if a doubt follows it there."""
        line = self._lines[slip.sentence]
        rest = line.words[line.words.index("=") :] if "=" in line.words else []
        return slip.sentence + (not (RETRACTION.occur_in(rest) or CHANGE_OF_MIND.occur_in(rest)))


def _is_about_waiting(words: list[str]) -> bool:
    """`She must wait 5 minutes` changes nobody's mind."""
    return "wait" in words[1:] and words[words.index("wait", 1) - 1] not in _BEFORE_WAIT


def _first(places: list[int], earliest: int) -> int | None:
    index = bisect_left(places, earliest)
    return places[index] if index < len(places) else None


def _right_value(slip: Entry) -> Fraction | None:
    """What a calculation should have come to, if that is a whole number and would be seen as news."""
    value = exact_value(slip.subject) if slip.subject and slip.result is not None else None
    return None if value is None or value.denominator > 1 or abs(value) in numbers_written(slip.quote) else abs(value)


def _is_far_out(slip: Entry) -> bool:
    """A result that is out by a factor of two or more is likelier to be of a longer calculation than the one read."""
    value = exact_value(slip.subject) if slip.subject and not uses_operator(slip.formula, _MODULAR) else None
    return value is not None and (slip.result is None or not abs(value) / 2 < slip.result < abs(value) * 2)


def _is_only_unsupported(slip: Entry) -> bool:
    """Whether it is claimed to follow from an equation in several letters, when another may have been meant too."""
    formula, letters = slip.formula, 0
    while isinstance(formula, Bind):
        formula, letters = formula.body, letters + 1
    return letters > 1 and isinstance(formula, App) and formula.op == "implies"


def _is_rival(entry: Entry, slip: Entry) -> bool:
    """Whether an entry says something else of what a slip speaks of."""
    new, old = bare(entry.formula), bare(slip.formula)
    if (
        not isinstance(new, App)
        or not isinstance(old, App)
        or slip.subject
        or not old.args
        or entry.quote == slip.quote
    ):
        return False
    if old.names:
        return new.names == old.names and new != old and (new.args[0] == old.args[0] or bool(entry.uses))
    return isinstance(old.args[0], Num) and old.args[0] in new.args
