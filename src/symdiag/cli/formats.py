"""Which format the name of an output file asks for."""

import os
from argparse import Namespace

from symdiag.cli import messages
from symdiag.errors import InputError

_FORMATS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".html", ".htm"), "html"),
    **{f".{name}": name for name in ("parquet", "csv", "tsv", "xlsx", "gz")},
}


def named_format(path: str | None) -> str | None:
    """None for a name that promises nothing, such as `out` or `out.txt`."""
    return _FORMATS.get(_suffix(path))


def chosen_format(options: Namespace) -> str:
    """Of a command's results: that of `--format`, else that of the name given to `-o`, else text."""
    named = named_format(options.output)
    return options.format or (named if named in ("jsonl", "parquet") else "text")


def check_name(path: str | None, written: str) -> None:
    """For a command with one format. A file that is named for another would mislead whatever opens it."""
    if named_format(path) not in (None, written):
        raise InputError(f"{path}: this does not write {_suffix(path)} files; give -o a name that ends in .{written}")


def warn_of_name(options: Namespace, *, stored: str = ".jsonl") -> None:
    """For a command that falls back on text, where a long run would otherwise end in a file that nothing opens."""
    if options.format is None and (named := named_format(options.output)) not in (None, "jsonl", "parquet"):
        page = ", of which `symdiag report` makes a page" if named == "html" and stored == ".jsonl" else ""
        messages.warning(f"{options.output} will hold plain text, whatever its name; for data, use {stored}{page}")


def _suffix(path: str | None) -> str:
    return os.path.splitext(path or "")[1].lower()
