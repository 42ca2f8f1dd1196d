"""The sheet on which a person labels the audit sample. It shows nothing that a diagnosis found."""

import csv
import io
import re
from collections.abc import Sequence

from symdiag.chains.fields import listing, value_of
from symdiag.chains.rows import Row, read_rows
from symdiag.errors import InputError
from symdiag.evaluation.corpus.sample import Item, Mark
from symdiag.report.wording import inert

CELL_CHARACTERS = 16_000
"""Excel cuts a cell at 32,767 UTF-16 units, and a character can take two."""

_HEADINGS = ("item", "first_error", "note")
_CLEAN = ("none", "clean", "0", "0.0", "0,0")
_UNLABELLED = ("", "?")
_STEP = re.compile(r"(?:step\s*)?\[?([1-9][0-9]{0,5})\]?(?:[.,]0*)?")
# Opened with the wrong separator, a file gets new cells at these places.
_FORMULA_START = re.compile(r'(?<=[\n;])(?="*[=+\-@])')


def render_sheet(items: Sequence[Item]) -> str:
    """CSV with a byte-order mark, without which Excel misreads UTF-8. Every cell starts with words of ours."""
    problems = [_cells(f"Problem: {item.diagnosis.problem}") for item in items]
    chains = [_cells("\n".join(f"[{number}] {text}" for number, text in enumerate(item.steps, 1))) for item in items]
    problem_width, chain_width = max(map(len, problems)), max(map(len, chains))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*_HEADINGS, *_headings("problem", problem_width), *_headings("steps", chain_width)])
    for item, problem, chain in zip(items, problems, chains, strict=True):
        writer.writerow([item.code, "", "", *_padded(problem, problem_width), *_padded(chain, chain_width)])
    return "\ufeff" + text.getvalue()


def read_sheet(path: str) -> tuple[dict[str, Mark], int]:
    """The marks by item, and the number of items left unlabelled. A spreadsheet may have changed all other cells."""
    marks: dict[str, Mark] = {}
    codes = set()
    for row in read_rows(path, headings=_HEADINGS):
        try:
            code, label, note = _entries(row)
            codes.add(code)
            if label not in _UNLABELLED:
                mark = Mark(row.where, _first_error(label), note)
                if marks.setdefault(code, mark).first_error != mark.first_error:
                    raise InputError(f"{code} has another label at {marks[code].where}; keep one")
        except InputError as error:
            raise InputError(f"{row.where}: {error}") from None
    return marks, len(codes) - len(marks)


def _cells(text: str) -> list[str]:
    shown = _FORMULA_START.sub(" ", "\n".join(map(inert, text.splitlines())))
    first, *rest = (shown[start : start + CELL_CHARACTERS] for start in range(0, len(shown), CELL_CHARACTERS))
    return [first, *(f"(continued) {part}" for part in rest)]


def _headings(name: str, width: int) -> list[str]:
    return [name, *(f"{name} ({part})" for part in range(2, width + 1))]


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _entries(row: Row) -> tuple[str, str, str]:
    if row.fault or not isinstance(row.value, dict):
        raise InputError(row.fault or "this is not an audit sheet")
    code, label, note = (value_of(row.value, name) for name in _HEADINGS)
    if code is None or label is None:
        raise InputError(f'an audit sheet has the columns "item" and "first_error"; {listing(row.value)}')
    if not str(code).strip() and str(label).strip():
        raise InputError("this label has no item beside it; restore the item's code")
    return str(code).strip().lower(), str(label).strip().lstrip("'").lower(), str(note or "").strip()


def _first_error(label: str) -> int | None:
    if label in _CLEAN:
        return None
    if step := _STEP.fullmatch(label):
        return int(step[1])
    raise InputError(f"first_error is {label!r:.40}; write the first wrong step's number, or none if all are sound")
