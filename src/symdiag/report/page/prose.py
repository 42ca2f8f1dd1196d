"""A chain's words as HTML: its mathematics typeset, and the failing span marked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symdiag.report.page.markup import Html, join, tag
from symdiag.report.page.maths import typeset, typeset_marked

CONTEXT_CHARACTERS = 140
"""Shown on each side of a failing span: about a sentence."""

Span = tuple[int, int]

# No alternative runs past another opener of its own kind, so unclosed ones cannot make the search quadratic.
_MATHEMATICS = re.compile(
    r"""
      \\\\ | \\\$ | ```(?:(?!```).)*+``` | `[^`\n]++`
    | \$\$ (?P<dollars> (?:(?!\$\$).)++ ) \$\$
    | \\\[ (?P<brackets> (?:\\[^][]|[^\\])++ ) \\\]
    | \\\( (?P<parentheses> (?:\\[^()]|[^\\])++ ) \\\)
    | (?P<environment> \\begin\{(?P<name>[a-z]++\*?)\} (?:(?!\\begin\{(?P=name)\}).){0,4000}? \\end\{(?P=name)\} )
    | (?P<box> \\boxed\{ (?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+ \} )
    | \$ (?P<dollar> (?:\\.|[^$\\\n]){1,600}+ ) \$ (?!\d)
    """,
    re.VERBOSE | re.DOTALL,
)
_DISPLAYED = frozenset({"dollars", "brackets", "environment"})
_LATEX_WORDS = re.compile(r"\\[A-Za-z]+(?:\{[^{}]*\})?")
_PLAIN_WORD = re.compile(r"(?:^|\s)(?:[A-Za-z][a-z]{3,}|and|or|to|is|for|the|of)[\s,.]")


class _Formula(NamedTuple):
    """Where it is with its delimiters, and where its LaTeX is."""

    start: int
    end: int
    inner: Span
    display: bool


def prose(text: str, failing: Span | None = None) -> Html:
    return _Passage(text, failing).between(0, len(text))


def excerpt(text: str, failing: Span | None) -> Html:
    """The failing words among their neighbours. With none, the start of the text."""
    passage = _Passage(text, failing)
    first, last = passage.failing
    start = max(text.rfind(" ", 0, max(0, first - CONTEXT_CHARACTERS)) + 1, first - 2 * CONTEXT_CHARACTERS)
    end = text.find(" ", last + CONTEXT_CHARACTERS)
    end = min(len(text) if end < 0 else end, last + 2 * CONTEXT_CHARACTERS)
    for formula in passage.formulas:
        start = formula.start if formula.start < start < formula.end else start
        end = formula.end if formula.start < end < formula.end else end
    return join("… " * (start > 0), passage.between(start, end), " …" * (end < len(text)))


def quotation(quote: str, source: str) -> Html:
    """A quote may begin or end inside a formula, which only its source shows."""
    start = source.find(quote)
    return prose(quote) if start < 0 else _Passage(source, None).between(start, start + len(quote), inline=True)


class _Passage:
    def __init__(self, text: str, failing: Span | None) -> None:
        self._text = text
        self.failing = (
            failing if failing and len(failing) == 2 and 0 <= failing[0] < failing[1] <= len(text) else (0, 0)
        )
        self.formulas = list(_formulas(text))

    def between(self, start: int, end: int, *, inline: bool = False) -> Html:
        parts, position = [], start
        for formula in self.formulas:
            first, last = max(start, formula.inner[0]), min(end, formula.inner[1])
            display = formula.display and not inline
            if first < last and (markup := self._formula(first, last, display)):
                before, after = max(start, formula.start), min(end, formula.end)
                if display:  # It has lines of its own, so those around it would be blank.
                    before = position + len(self._text[position:before].rstrip())
                    after = end - len(self._text[after:end].lstrip())
                parts += [self._words(position, before), tag("span.display" if display else "span.maths", markup)]
                position = after
        return join(parts, self._words(position, end))

    def _formula(self, start: int, end: int, display: bool) -> Html | None:
        latex = self._text[start:end]
        first, last = self._failing_in(start, end)
        return typeset_marked(latex, first - start, last - start, display) if first < last else typeset(latex, display)

    def _words(self, start: int, end: int) -> Html:
        first, last = self._failing_in(start, end)
        if first >= last:
            return join(self._text[start:end])
        return join(self._text[start:first], tag("mark", self._text[first:last]), self._text[last:end])

    def _failing_in(self, start: int, end: int) -> Span:
        return max(start, self.failing[0]), min(end, self.failing[1])


def _formulas(text: str) -> Iterator[_Formula]:
    position = 0
    while found := _MATHEMATICS.search(text, position):
        kind, position = found.lastgroup, found.end()
        if kind == "dollar" and _is_money(found[kind]):
            position = found.start() + 1
        elif kind:
            yield _Formula(found.start(), found.end(), found.span(kind), kind in _DISPLAYED)


def _is_money(between: str) -> bool:
    """Whether two dollar signs are those of prices, as in "$5 and $x" or "5$ or 6$", and enclose no formula."""
    lopsided = between[0].isspace() != between[-1].isspace()
    return (lopsided and "\\" not in between) or bool(_PLAIN_WORD.search(_LATEX_WORDS.sub("", between)))
