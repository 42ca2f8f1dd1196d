"""Each formula of a text, with the words around it that say how it is meant."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, repeat

from symdiag.logic.program import PROBLEM
from symdiag.logic.terms import Term, walk
from symdiag.translate.rules.notation.conventions import Conventions
from symdiag.translate.rules.notation.formulas import Formula, Side, read_formula
from symdiag.translate.rules.notation.sentences import Item, Run, sentences
from symdiag.translate.rules.notation.signs import Kind
from symdiag.translate.rules.notation.tokens import tokenize

EXPRESSION, RELATION, NEW_LINE = "#", "=", "¶"
"""How a formula without a relation, one with a relation, and a line break are spelled among words."""
REACH = 60
"""How many words from a formula a cue is looked for."""
_LOOK_BACK = 3


@dataclass(slots=True)
class Sentence:
    step: int
    number: int
    items: list[Item]
    offset: int
    """Where its words start among those of the whole chain."""
    words: list[str]
    mentions: list["Mention"] = field(default_factory=list)
    scope: int = 0
    """How many sentences so far have opened a case, a trial or an example."""

    @property
    def span(self) -> tuple[int, int]:
        first, last = self.items[0], self.items[-1]
        start = (first.tokens[0] if isinstance(first, Run) else first).start
        return start, (last.tokens[-1] if isinstance(last, Run) else last).end


@dataclass(slots=True)
class Mention:
    formula: Formula
    sentence: Sentence
    index: int
    """Its place among the items of its sentence."""
    text: "Text"

    next_relation: "Mention | None" = None
    last_relation: "Mention | None" = None
    width: int = 1
    """How many items it takes up, which is more than one if it is said in words."""

    @property
    def step(self) -> int:
        return self.sentence.step

    @property
    def position(self) -> int:
        """Its place among the words of the whole text."""
        return self.sentence.offset + self.index

    @property
    def before(self) -> list[str]:
        """The words before it in its sentence."""
        return self.sentence.words[max(self.index - REACH, 0) : self.index]

    @property
    def after(self) -> list[str]:
        return self.sentence.words[self.index + self.width : self.index + self.width + REACH]

    @property
    def lead(self) -> list[str]:
        """The words since the last relation, in whichever sentence or step that was."""
        return since(self.text.words[max(self.position - REACH, 0) : self.position], RELATION)

    def words_since(self, earlier: "Mention") -> list[str] | None:
        """The words between the two, unless they are too far apart."""
        start, end = earlier.position + earlier.width, self.position
        return self.text.words[start:end] if end - start <= REACH else None

    @property
    def sequel(self) -> list[str]:
        """The words after it, in this sentence and beyond."""
        at = self.position + self.width
        return self.text.words[at : at + REACH]

    def is_relative(self, place: int) -> bool:
        """Whether one of its relations is spelled `which is` or the like."""
        left, right = (side.tokens for side in self.formula.sides[place : place + 2])
        return bool(left and right) and "which" in self.text.sources[self.step][left[-1].end : right[0].start]

    def quote(self, first: int = 0, last: int = -1) -> str:
        """The source of its sides from `first` to `last`."""
        source = self.text.sources[self.step]
        if self.width > 1:
            return source[self.formula.start : self.formula.end]
        opening, closing = self.formula.sides[first], self.formula.sides[last]
        start = opening.tokens[0].start if opening.tokens else self.formula.start
        end = closing.tokens[-1].end if closing.tokens and closing is not self.formula.sides[-1] else self.formula.end
        return source[start:end] or source[self.formula.start : self.formula.end]


def since(words: list[str], mark: str) -> list[str]:
    return words[len(words) - words[::-1].index(mark) :] if mark in words else words


def until(words: list[str], mark: str) -> list[str]:
    return words[: words.index(mark)] if mark in words else words


class Text:
    """A problem and its chain, as sentences."""

    def __init__(self, sources: list[str], conventions: Conventions) -> None:
        self.sources = sources
        self.conventions = conventions
        self.words: list[str] = []
        self.sentences: list[Sentence] = []
        self.boxes: list[tuple[int, int, int]] = []
        """The step, start and end of each boxed answer."""
        for step, source in enumerate(sources):
            scan = tokenize(source)
            self.boxes += [(step, *box) for box in scan.boxes]
            for items in sentences(scan.tokens):
                self._add(step, items)
        relations = [
            mention for sentence in self.sentences for mention in sentence.mentions if mention.formula.relations
        ]
        for mention, following in pairwise(relations):
            mention.next_relation, following.last_relation = following, mention
        stated = [sentence for sentence in self.sentences if sentence.step == PROBLEM]
        self.problem_words = [word for sentence in stated for word in sentence.words]
        sides = (side for sentence in stated for mention in sentence.mentions for side in mention.formula.sides)
        self.problem_names = frozenset().union(*(side.term.names for side in sides if side.term))

    def _sides(self) -> Iterator[Side]:
        return (side for sentence in self.sentences for mention in sentence.mentions for side in mention.formula.sides)

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(token.text for side in self._sides() for token in side.tokens if token.kind is Kind.LETTER)

    @cached_property
    def has_decimal_comma(self) -> bool:
        return any(side.has_decimal_comma for side in self._sides())

    def expressions_before(self, mention: Mention) -> Iterator[Term]:
        """Those that stood alone or ended a formula, in the problem or shortly before `mention`."""
        number = mention.sentence.number
        opening = self.sentences[: min(number, _LOOK_BACK)]
        for sentence in (*opening, *self.sentences[max(number - _LOOK_BACK, 0) : number + 1]):
            for other in sentence.mentions[:REACH]:
                if sentence is mention.sentence and other.index >= mention.index:
                    break
                if term := other.formula.sides[-1].term:
                    yield term

    def has_mentioned(self, term: Term, mention: Mention) -> bool:
        return any(other.size >= term.size and term in walk(other) for other in self.expressions_before(mention))

    def _add(self, step: int, items: list[Item]) -> None:
        sentence = Sentence(step, len(self.sentences), items, len(self.words), [])
        for index, item in enumerate(items):
            if isinstance(item, Run):
                formula = read_formula(item, self.conventions)
                sentence.mentions.append(Mention(formula, sentence, index, self))
                sentence.words.append(RELATION if formula.relations else EXPRESSION)
            else:
                sentence.words.append(NEW_LINE if item.kind is Kind.BREAK else item.text.lower().replace("’", "'"))
        self.sentences.append(sentence)
        self.words += sentence.words
        if sentence.words[-1] not in (".", "?"):
            self.words.append(".")


class Phrases:
    """A set of words and short phrases to look for. A word that ends in `-` stands for all that start with it."""

    def __init__(self, listing: str) -> None:
        entries = [" ".join(entry.split()) for entry in listing.split(",")]
        self._stems = tuple(entry[:-1] for entry in entries if entry.endswith("-"))
        self._words = frozenset(entry for entry in entries if " " not in entry)
        self._phrases = tuple(f" {entry} " for entry in entries if " " in entry)
        self._firsts, self._lasts = ({phrase.split()[end] for phrase in self._phrases} for end in (0, -1))
        self._pairs = frozenset(tuple(entry.split()[:2]) for entry in entries if " " in entry)

    def occur_in(self, words: list[str]) -> bool:
        if not self._words.isdisjoint(words) or (self._stems and any(map(str.startswith, words, repeat(self._stems)))):
            return True
        if self._firsts.isdisjoint(words) or self._pairs.isdisjoint(pairwise(words)):
            return False
        text = f" {' '.join(words)} "
        return any(phrase in text for phrase in self._phrases)

    def end(self, words: list[str]) -> bool:
        if not words:
            return False
        return words[-1] in self or (words[-1] in self._lasts and f" {' '.join(words[-5:])} ".endswith(self._phrases))

    def begin(self, words: list[str]) -> bool:
        if not words:
            return False
        return words[0] in self or (words[0] in self._firsts and f" {' '.join(words[:5])} ".startswith(self._phrases))

    def __contains__(self, word: str) -> bool:
        return word in self._words or word.startswith(self._stems)
