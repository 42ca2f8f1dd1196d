"""Opening text files as people save them, whatever the locale."""

import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO, cast

from symdiag.errors import InputError

STDIN = "-"
NOT_UTF8 = "the text is not UTF-8; save the file as UTF-8"

_PACKED_FORMATS = {b"\x1f\x8b": "gzip", b"PAR1": "Parquet", b"PK\x03\x04": "zip", b"\x28\xb5\x2f\xfd": "Zstandard"}
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def display_name(path: str) -> str:
    return "<stdin>" if path == STDIN else path


@contextmanager
def open_text(path: str) -> Iterator[TextIO]:
    """UTF-8, -16 or -32, with any line ends. Stray bytes in UTF-8 are kept for `has_stray_bytes` to find."""
    name = display_name(path)
    try:
        with ExitStack() as stack:
            if path == STDIN and sys.stdin is None:
                raise InputError(f"{name}: standard input is closed; name a file instead")
            raw = sys.stdin.buffer if path == STDIN else stack.enter_context(open(path, "rb"))
            binary = cast("io.BufferedReader", raw)
            encoding = _encoding(binary.peek(4)[:4], name)
            errors = "surrogateescape" if encoding == "utf-8-sig" else "strict"
            text = io.TextIOWrapper(binary, encoding=encoding, errors=errors)
            stack.callback(text.detach)  # Or it would close standard input.
            yield text
    except FileNotFoundError:
        raise InputError(f"{name}: there is no such file; check the path") from None
    except IsADirectoryError:
        raise InputError(f"{name}: this is a folder; name the files in it") from None
    except OSError as error:
        raise InputError(f"{name}: it cannot be read: {error.strerror or error}") from None
    except UnicodeError as error:
        raise InputError(f"{name}: its text is damaged ({error}); save the file as UTF-8") from None


def read_text(path: str, limit: int) -> str:
    """A whole file of at most `limit` characters."""
    with open_text(path) as stream:
        text = stream.read(limit + 1)
    if len(text) > limit:
        raise InputError(f"{display_name(path)}: it has more than {limit:,} characters, which is the limit")
    if stray := _UNDECODED_BYTE.search(text):
        line = text.count("\n", 0, stray.start()) + 1
        raise InputError(f"{display_name(path)}: line {line}: {NOT_UTF8}")
    return text


def has_stray_bytes(text: str) -> bool:
    return not text.isascii() and _UNDECODED_BYTE.search(text) is not None


def _encoding(head: bytes, name: str) -> str:
    for magic, kind in _PACKED_FORMATS.items():
        if head.startswith(magic):
            raise InputError(f"{name}: this is a {kind} file, not text; unpack or convert it first")
    encoding = json.detect_encoding(head)
    return "utf-8-sig" if encoding == "utf-8" else encoding
