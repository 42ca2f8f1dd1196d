"""The JSON values in a file, each with its line: JSON Lines as a stream, or one JSON document."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TextIO

from symdiag.chains.files import NOT_UTF8, display_name, has_stray_bytes, open_text
from symdiag.errors import InputError

MAX_ROW_CHARACTERS = 64_000_000
"""What is held in memory at once: a line, or a whole JSON document. JSON Lines files may be of any size."""

_TOO_LARGE = f"it has more than {MAX_ROW_CHARACTERS:,} characters, which is the limit; write one record a line"
_BLANK = " \t\r\n\ufeff\x1a"  # With the byte-order marks that joining files leaves, and DOS's end-of-file mark.
_GAP = re.compile(f"[{_BLANK}]*")
_ARRAY_OF_OBJECTS = re.compile(r"\[\s*\{")
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class Row:
    """A JSON value, or in `fault` the reason why there is none."""

    file: str
    line: int
    value: object = None
    fault: str | None = None

    @property
    def where(self) -> str:
        return f"{self.file}: line {self.line}"


def read_rows(path: str) -> Iterator[Row]:
    """Raises `InputError` if the file cannot be read or is empty. A broken line is a row with a fault."""
    name = display_name(path)
    with open_text(path) as stream:
        lines = _lines(stream)
        head = list(islice(lines, 1))
        if not head:
            raise InputError(f"{name}: it is empty; write one JSON object a line")
        if _may_open_document(head[0][1], path):
            head += islice(lines, 1)
            if head[0][1].strip(_BLANK) == "[" or len(head) == 1 or not _is_object(head[1][1]):
                yield from _Document(name, _rejoin(name, chain(head, lines))).rows()
                return
        for number, text in chain(head, lines):
            yield _line_row(name, number, text)


def _lines(stream: TextIO) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. An oversized one is cut just past the limit."""
    for number, text in enumerate(iter(lambda: stream.readline(MAX_ROW_CHARACTERS + 1), ""), 1):
        rest = text
        while len(rest) > MAX_ROW_CHARACTERS and not rest.endswith("\n"):
            rest = stream.readline(MAX_ROW_CHARACTERS + 1)
        if text.strip().strip(_BLANK):
            yield number, text


def _line_row(name: str, number: int, text: str) -> Row:
    if len(text) > MAX_ROW_CHARACTERS:
        return Row(name, number, fault=_TOO_LARGE)
    if has_stray_bytes(text):
        return Row(name, number, fault=NOT_UTF8)
    try:
        return Row(name, number, _DECODER.decode(text.rstrip(_BLANK).lstrip("\ufeff")))
    except (ValueError, RecursionError) as error:
        return Row(name, number, fault=_cause(error))


def _is_object(text: str) -> bool:
    return isinstance(_line_row("", 0, text).value, dict)


def _may_open_document(first_line: str, path: str) -> bool:
    start = first_line.strip(_BLANK)
    if start in ("[", "{", "[]") or _ARRAY_OF_OBJECTS.match(start):
        return True
    return path.lower().endswith(".json") and start.startswith(("[", "{")) and not _is_object(first_line)


def _rejoin(name: str, lines: Iterator[tuple[int, str]]) -> str:
    """The text again, each line at its own number."""
    parts, size, previous = [], 0, 0
    for number, text in lines:
        parts.append("\n" * (number - previous - 1) + text)
        size, previous = size + len(text), number
        if size > MAX_ROW_CHARACTERS:
            raise InputError(f"{name}: {_TOO_LARGE}")
    return "".join(parts)


def _cause(error: ValueError | RecursionError) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if not isinstance(error, json.JSONDecodeError):
        return "the JSON holds a number that is too long"
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    remedy = "write each backslash twice" if "escape" in cause else "write each record as one JSON object"
    return f"not valid JSON at column {error.colno}: {cause[0].lower()}{cause[1:]}; {remedy}"


class _Document:
    """An array of values, or values one after another as `jq` prints them."""

    def __init__(self, name: str, text: str) -> None:
        self._name, self._text = name, text
        self._position = 0
        self._line = 1

    def rows(self) -> Iterator[Row]:
        try:
            while self._next():
                if self._take("["):
                    yield from self._items()
                else:
                    yield self._value()
        except (ValueError, RecursionError) as error:
            line = error.lineno if isinstance(error, json.JSONDecodeError) else self._line
            yield Row(self._name, line, fault=f"{_cause(error)} (nothing after this point was read)")

    def _items(self) -> Iterator[Row]:
        while not self._take("]"):
            yield self._value()
            if not self._take(",") and self._next() != "]":
                raise json.JSONDecodeError("Expecting ',' or ']'", self._text, self._position)

    def _value(self) -> Row:
        start, line = self._position, self._line
        value, end = _DECODER.raw_decode(self._text, start)
        self._move_to(end)
        if has_stray_bytes(self._text[start:end]):
            return Row(self._name, line, fault=NOT_UTF8)
        return Row(self._name, line, value)

    def _next(self) -> str:
        """The next character that is not blank, or nothing at the end."""
        if gap := _GAP.match(self._text, self._position):
            self._move_to(gap.end())
        return self._text[self._position : self._position + 1]

    def _take(self, mark: str) -> bool:
        if found := self._next() == mark:
            self._position += 1
        return found

    def _move_to(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position
