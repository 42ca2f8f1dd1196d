"""Slips that the chain itself takes back, corrects, or leaves behind."""

from bisect import bisect_left

from symdiag.logic.program import PROBLEM
from symdiag.translate.rules.mathematics.arithmetic import numbers_in
from symdiag.translate.rules.mathematics.draft import Draft, Entry
from symdiag.translate.rules.mathematics.mentions import Phrases, Sentence, Text

RETRACTION = Phrases(
    """wait, oops, whoops, hold on, scratch that, my mistake, my bad, correction, miscalculat-, i made a mistake,
    i made an error, i made an arithmetic, i made a calculation, that is wrong, that's wrong, this is wrong,
    that was wrong, that is incorrect, that's incorrect, that's not right, that is not right, that can't be right,
    that doesn't seem right, i was wrong, let me correct, let me recalculate, let me recompute, let me redo, let me fix,
    let me recheck, let me try again, i messed up, i meant, i mean, sorry, apologize, apologies, start over,
    that's not correct, that is not correct, no no"""
)
RECONSIDERATION = Phrases(
    """actually, hmm, no, mistake, error, wrong, incorrect, correct-, recalculat-, recomput-, recheck, double-check,
    again, should be, re-evaluate, reevaluate, check, verify, wait, rather"""
)
"""Too weak to withdraw anything, unless the same calculation is then done again."""
CHANGE_OF_MIND = Phrases(
    "wait, hmm, alternatively, oops, hold on, let me check, let me try, let me think, maybe, actually"
)

_SENTENCES_BACK = 6
"""How far back a retraction reaches, in a chain that otherwise goes straight on."""
_EXPLORING = 3
"""This many changes of mind mark a trace that tries things out."""
_PLAIN_RESULT = 12
"""Numbers up to this recur by chance."""


def withdraw_slips(text: Text, draft: Draft) -> None:
    suspects = [entry for entry in draft.entries if entry.is_suspect]
    if not suspects:
        return
    sentences = [sentence for sentence in text.sentences if sentence.step != PROBLEM]
    retractions, doubts, turns = (
        [
            sentence.number
            for sentence in sentences
            if phrases.occur_in(sentence.words) and not _is_about_waiting(sentence)
        ]
        for phrases in (RETRACTION, RECONSIDERATION, CHANGE_OF_MIND)
    )
    redone = {entry.subject: entry.sentence for entry in draft.entries if entry.subject and not entry.is_suspect}
    kept = _still_standing(text, draft, turns[-1]) if len(turns) >= _EXPLORING else None
    for entry in suspects:
        at = _first(retractions, entry.sentence + _opens_with_retraction(text, entry), entry.sentence + _SENTENCES_BACK)
        if at is None and entry.subject in redone and redone[entry.subject] > entry.sentence:
            at = _first(doubts, entry.sentence, redone[entry.subject])
        if at is None and kept is not None and entry not in kept:
            at = _first(turns, entry.sentence + 1, turns[-1])
        if at is not None:
            sentence = text.sentences[at]
            draft.withdraw(entry, sentence.step, text.sources[sentence.step][slice(*sentence.span)])


def _is_about_waiting(sentence: Sentence) -> bool:
    """`She must wait 5 minutes` changes nobody's mind."""
    words = sentence.words
    return "wait" in words[1:] and words[words.index("wait", 1) - 1] not in (
        ",",
        "but",
        "oh",
        "no",
        "(",
        "¶",
        ":",
        "hmm",
    )


def _opens_with_retraction(text: Text, entry: Entry) -> bool:
    """Whether the entry is itself the correction that its sentence announces."""
    words = text.sentences[entry.sentence].words
    return "=" not in words or not RETRACTION.occur_in(words[words.index("=") :])


def _first(numbers: list[int], earliest: int, latest: int) -> int | None:
    index = bisect_left(numbers, earliest)
    return numbers[index] if index < len(numbers) and numbers[index] <= latest else None


def _still_standing(text: Text, draft: Draft, last_turn: int) -> set[Entry]:
    """The entries whose results are still in use after the last change of mind, and those that they rest on."""
    sides = (
        side for each in text.sentences[last_turn + 1 :] for mention in each.mentions for side in mention.formula.sides
    )
    numbers = {number for side in sides if side.term for number in numbers_in(side.term) if number > _PLAIN_RESULT}
    sound = {entry.result for entry in draft.entries if not entry.is_suspect and not entry.uses}
    standing = {entry for entry in draft.entries if entry.result in numbers and entry.result not in sound}
    for entry in reversed(draft.entries):
        if entry in standing and not entry.formula.names:
            standing.update(entry.uses)
    return standing
