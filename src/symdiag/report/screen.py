"""What a stream can show: its width, its characters and its colours."""

import os
from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.text import Text

from symdiag.report.wording import inert

MAX_WIDTH = 100
"""Longer lines are hard to read. Files and pipes get this width, so that their content does not depend on a window."""
MIN_WIDTH = 30


class Screen:
    """Makes text for one stream. All words pass through `text`, so none are read as markup or escapes."""

    def __init__(self, stream: TextIO) -> None:
        plain = bool(os.environ.get("NO_COLOR"))
        self._console = Console(file=stream, color_system=None if plain else "auto", force_jupyter=False)
        self._encoding = self._console.encoding
        self._interactive = self._console.is_terminal
        self.width = max(MIN_WIDTH, min(MAX_WIDTH, self._console.width)) if self._interactive else MAX_WIDTH
        self.bar, self.ellipsis = ("│", "…") if self._encoding.startswith("utf") else ("|", "...")

    def text(self, words: str, style: str = "") -> Text:
        return Text.assemble((inert(words, self._encoding), style))

    def wrap(self, line: Text, margin: int) -> list[Text]:
        rows = list(line.wrap(self._console, self.width - margin, overflow="fold"))
        for row in rows:
            row.rstrip()
        return rows

    def paragraph(self, lead: Text, body: Text, *, hang: int | None = None) -> list[Text]:
        """`lead` and `body`, with later rows indented. In a pipe it stays one line, for grep."""
        if not self._interactive or lead.cell_len + body.cell_len <= self.width:
            return [lead + body]
        if hang is not None:
            first, *rest = self.wrap(lead + body, hang)
            return [first, *(Text(" " * hang) + row for row in rest)]
        first, *rest = self.wrap(body, lead.cell_len)
        return [lead + first, *(Text(" " * lead.cell_len) + row for row in rest)]

    def render(self, lines: Iterable[Text]) -> str:
        if self._console.color_system is None:
            return "".join(f"{line.plain}\n" for line in lines)
        with self._console.capture() as captured:
            self._console.print(Text("\n").join(lines), soft_wrap=True)
        return captured.get()
