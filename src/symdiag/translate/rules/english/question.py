"""What a problem asks, and what each possible answer would claim."""

from collections.abc import Callable
from typing import NamedTuple

from symdiag.logic.terms import Term, app, negate
from symdiag.translate.rules.english.cast import bare
from symdiag.translate.rules.english.discourse import is_idle
from symdiag.translate.rules.english.grammar import Grammar
from symdiag.translate.rules.english.layout import Layout
from symdiag.translate.rules.english.meaning import PRONOUN, choice, undetermined, unproved
from symdiag.translate.rules.english.text import talk
from symdiag.translate.rules.english.text import vocabulary as v
from symdiag.translate.rules.english.text.morphology import is_content
from symdiag.translate.rules.english.text.tokens import Words, words_of

_FOLLOWS = v.phrases(
    """does it follow that | can we conclude that | can it be concluded that | can we infer that | can we deduce that
    | must it be true that"""
)
_WHETHER = v.phrases("is it true that | is it the case that | prove that | show that")
_WHICH = talk.TALK | talk.PROPOSITIONS | v.words("which what options option choose select correct valid logically")
_MODES: dict[Words, Callable[[Term], Term]] = {
    (): lambda formula: formula,
    ("false",): negate,
    ("incorrect",): negate,
    ("can", "not"): negate,
    ("could",): lambda formula: app("possible", formula),
}
"""What the right option claims, by the words that `which of these is true` does not have."""
_MAX_SUBJECT = 5


class Frame(NamedTuple):
    """The words on each side of the gap that an answer fills."""

    before: Words
    after: Words


class Question:
    def __init__(self, layout: Layout, grammar: Grammar) -> None:
        self._grammar = grammar
        self.proposition: Term | None = None
        self._frame = Frame(words_of(layout.stem), ()) if layout.stem else None
        self._mode: Callable[[Term], Term] | None = None
        asked = [_without_preamble(words_of(tokens)) for tokens in layout.questions]
        offered = [*asked, *map(words_of, layout.options.values())]
        self._three_ways = any(words in talk.UNKNOWN or {"unknown", "uncertain"} & {*words} for words in offered)
        if layout.proposition:
            self.proposition = self._read(words_of(layout.proposition))
        understood = [self._understand(words, judged=bool(layout.proposition)) for words in asked]
        self.texts = {label: words_of(tokens) for label, tokens in layout.options.items()}
        if not asked and not layout.stem:
            self._mode = _MODES[()]
        self.options = {label: self.claim_of(words) for label, words in self.texts.items()}
        self.is_read = all(understood) and (self.proposition is not None or not layout.proposition)
        self.supposes = any(not (talk.SUPPOSING | v.CONDITIONALS).isdisjoint(words[:1]) for words in asked)

    def claim_of(self, answer: Words) -> Term | None:
        """What someone who gives this answer claims."""
        if self.proposition is not None:
            return self.judged(self.proposition, answer)
        if self._frame and answer:
            before, after = self._frame
            whole = self._read(before + answer + after) or self._read(before[:-1] + answer + after)
            return whole or self._read(answer)
        named = [text for text in self.texts.values() if answer and bare(text)[: len(bare(answer))] == bare(answer)]
        formula = self._read(named[0] if len(named) == 1 and is_content(answer[-1]) else answer) if self._mode else None
        return formula and self._mode and self._mode(formula)

    def judged(self, formula: Term, verdict: Words) -> Term | None:
        """Unless `unknown` is on offer, `no` may mean only that it does not follow."""
        if verdict in talk.UNKNOWN:
            return undetermined(formula)
        if len(verdict) != 1 or verdict[0] not in talk.YES | talk.NO:
            return None
        if verdict[0] in talk.YES:
            return formula
        return negate(formula) if self._three_ways else choice("no", negate(formula), unproved(formula))

    def _read(self, words: Words) -> Term | None:
        formula = self._grammar.read(words)
        return None if formula is None or PRONOUN.name in formula.names else formula

    def _understand(self, words: Words, *, judged: bool) -> bool:
        if judged or not words:
            return v.NEGATIONS.isdisjoint(words) and v.CONDITIONALS.isdisjoint(words[:1])
        if (mode := _MODES.get(tuple(w for w in words if w not in _WHICH or (w == "can" and "not" in words)))) and (
            "can" not in words or "not" in words or not talk.PROVING.isdisjoint(words)
        ):
            self._mode = mode
            return True
        words = words[words[0] in talk.REQUESTS and len(words) > 1 and words[1] != "that" :]
        if words[0] in talk.QUESTION_WORDS:
            self._frame = _frame(words)
            return self._frame is not None
        self.proposition = self._yes_or_no(words)
        return self.proposition is not None

    def _yes_or_no(self, words: Words) -> Term | None:
        """`Is Pip warm?` asks about `Pip is warm`."""
        for phrase in (*_FOLLOWS, *_WHETHER, ("whether",), ("if",)):
            if words[: len(phrase)] == phrase:
                return self._read(words[len(phrase) :])
        if words[0] not in v.AUXILIARIES | v.HAVE or "or" in words or words[0] in v.POSSIBLE - {"can"}:
            return None
        cuts = range(2, min(len(words), _MAX_SUBJECT + 2))
        return next(filter(None, (self._read((*words[1:cut], words[0], *words[cut:])) for cut in cuts)), None)


def _without_preamble(words: Words) -> Words:
    """Without `based on the above,`."""
    comma = words.index(",") if "," in words else 0
    return words[comma + 1 :] if comma and is_idle(words[:comma]) else words


def _frame(words: Words) -> Frame | None:
    """`Who came last?`, `Which ball does Ann have?`, `Who is Ann dancing with?`"""
    rest = words[1:]
    if words[0] in ("which", "what") and rest[1:] and is_content(rest[0]):
        rest = rest[1:]
    if not rest or not v.POSSIBLE.isdisjoint(rest) or not v.NEGATIONS.isdisjoint(rest):
        return None
    if rest[0] not in v.AUXILIARIES or len(rest) < 3 or not is_content(rest[1]):
        return Frame((), rest)
    if rest[0] not in v.DO and not rest[2].endswith("ing"):
        return Frame((), rest)
    end = 3 + (rest[3:4] == ("with",))
    return Frame((rest[1], rest[0], *rest[2:end]), rest[end:])
