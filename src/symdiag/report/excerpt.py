"""A step's text beside its number, with carets under the words that fail."""

import re

from rich.cells import cell_len
from rich.text import Text

from symdiag.report.screen import Screen

CONTEXT_CHARACTERS = 120
"""Shown on each side of the span: about a sentence."""
CONTEXT_LINES = 2
MAX_MARKED_CHARACTERS = 400
"""A longer span keeps its two ends."""

_GUTTER_STYLE = "bold blue"
_LINE_END = re.compile(r"\r\n?|\n")


def excerpt(screen: Screen, number: int, text: str, span: tuple[int, int] | None, style: str) -> list[Text]:
    """With no span, or one that is not in the text, the start of the step is shown and nothing is marked."""
    start, end = span if span and 0 <= span[0] < span[1] <= len(text) else (0, 0)
    before = _tail(text[:start], screen.ellipsis)
    marked = _ends(text[start:end], screen.ellipsis)
    after = _head(text[end:], screen.ellipsis, scale=1 if marked else 2)
    label = f"{number:>3}"
    rows: list[Text] = []
    for line in _lines(screen, [(before, ""), (marked, style), (after, "")]):
        for row in screen.wrap(line, margin=len(label) + 3):
            rows += [row, *_carets(row, style)]
    labels = [label, *[" " * len(label)] * len(rows)]
    return [
        Text.assemble((f"{lead} {screen.bar} ", _GUTTER_STYLE), row) for lead, row in zip(labels, rows, strict=False)
    ]


def _lines(screen: Screen, parts: list[tuple[str, str]]) -> list[Text]:
    lines = [Text()]
    for words, style in parts:
        first, *rest = _LINE_END.split(words)
        lines[-1].append_text(screen.text(first, style))
        lines += [screen.text(line, style) for line in rest]
    return [line for line in lines if line.plain.strip()]


def _carets(row: Text, style: str) -> list[Text]:
    """The row of carets under a row's one styled stretch, if it has one."""
    for span in row.spans:
        words = row.plain[span.start : span.end]
        if words.strip():
            indent = cell_len(row.plain[: span.end - len(words.lstrip())])
            return [Text.assemble(" " * indent, ("^" * max(1, cell_len(words.strip())), style))]
    return []


def _head(text: str, ellipsis: str, scale: int = 1) -> str:
    """The start of a text, cut between words."""
    text = text.rstrip()
    kept = "\n".join(text[: CONTEXT_CHARACTERS * scale].split("\n")[: CONTEXT_LINES * scale])
    if len(kept) == len(text):
        return text
    if not text[len(kept)].isspace() and " " in kept[len(kept) // 2 :]:
        kept = kept.rpartition(" ")[0]
    return f"{kept.rstrip()} {ellipsis}"


def _tail(text: str, ellipsis: str) -> str:
    return _head(text[::-1], ellipsis)[::-1]


def _ends(text: str, ellipsis: str) -> str:
    half = MAX_MARKED_CHARACTERS // 2
    return text if len(text) <= MAX_MARKED_CHARACTERS else f"{text[:half]} {ellipsis} {text[-half:]}"
