"""Where results go, and the care that an existing file is due."""

import io
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Self, TextIO

from symdiag.chains.files import STDIN
from symdiag.cli.messages import standard_output, writing
from symdiag.errors import InputError

_HELD_IN_MEMORY = 1 << 22
"""Held text beyond this size waits in a temporary file."""


class Destination:
    """Standard output or a file. Text is held back, and a file is left as it is, until `release`."""

    def __init__(self, path: str | None, inputs: Sequence[str]) -> None:
        self.path = None if path == STDIN else path
        self._name = self.path or "standard output"
        if self.path is not None:
            _check_distinct(self.path, inputs)
            _check_writable(self.path)
        self._files = ExitStack()
        self._stream: TextIO | None = None
        self._held = self._files.enter_context(
            tempfile.SpooledTemporaryFile(_HELD_IN_MEMORY, "w+", encoding="utf-8", newline="")  # noqa: SIM115
        )

    def likeness(self) -> TextIO:
        """A stream that shows what this one can, for choosing colours and characters."""
        return standard_output() if self.path is None else io.StringIO()

    def would_replace(self) -> bool:
        return self.path is not None and os.path.isfile(self.path) and os.path.getsize(self.path) > 0

    def write(self, text: str) -> None:
        if self._stream is None:
            with writing(f"a temporary file in {tempfile.gettempdir()}"):
                self._held.write(text)
            return
        with writing(self._name, self._stream):
            self._stream.write(text)
            self._stream.flush()

    def release(self) -> None:
        """Write what was held, and from now on write at once."""
        if self._stream is not None:
            return
        with writing(self._name):
            self._stream = standard_output() if self.path is None else self._open(self.path)
        with writing(self._name, self._stream):
            self._held.seek(0)
            shutil.copyfileobj(self._held, self._stream)
            self._stream.flush()

    def _open(self, path: str) -> TextIO:
        return self._files.enter_context(open(path, "w", encoding="utf-8", newline="\n"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with writing(self._name):
            self._files.close()


def _check_distinct(path: str, inputs: Sequence[str]) -> None:
    """Compares files and not names, so links and `< file` are caught too."""
    for source in inputs:
        same = source != STDIN and os.path.realpath(source) == os.path.realpath(path)
        with suppress(OSError, ValueError, AttributeError):
            status = os.fstat(sys.stdin.fileno()) if source == STDIN else os.stat(source)
            same = os.path.isfile(path) and os.path.samestat(status, os.stat(path))
        if same:
            raise InputError(f"{path}: the output would overwrite an input; give -o another path")


def _check_writable(path: str) -> None:
    """Fail now, and not after the first chain has been paid for."""
    folder = os.path.dirname(path) or os.curdir
    if not path or os.path.isdir(path):
        raise InputError(f"{path or os.curdir}: this is a folder; give -o the name of a file")
    if not os.path.isdir(folder):
        raise InputError(f"{path}: there is no folder {folder}; make it first")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise InputError(f"{path}: it cannot be written: permission denied")
