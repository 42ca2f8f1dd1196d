"""Input records. Only the id, the problem and the chain are read, so a label cannot sway a diagnosis."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from symdiag.chains.fields import KNOWN_NAMES, Fields, chain_in, id_in, key_of, plain_name, problem_in
from symdiag.chains.row import Row
from symdiag.chains.rows import read_rows
from symdiag.chains.steps import check_problem, kind_of, split_steps
from symdiag.errors import InputError

_USUAL_FIELDS = Fields()


@dataclass(frozen=True, kw_only=True)
class Record:
    """A problem and its steps, or in `fault` the reason why the row at `where` is not one."""

    id: str | int
    where: str
    problem: str = ""
    steps: tuple[str, ...] = ()
    fault: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)
    """The other fields that were asked for by name, as plain JSON values."""


def read_records(path: str, *, keep: Sequence[str] = (), fields: Fields = _USUAL_FIELDS) -> Iterator[Record]:
    """One record a row, as a stream. `-` is standard input. Raises `InputError` if the file itself is unusable."""
    return (_record(row, fields, keep) for row in read_rows(path, headings=(*KNOWN_NAMES, *fields.names)))


def to_record(
    row: Mapping[str, Any], *, id: str | int, where: str, fields: Fields = _USUAL_FIELDS, keep: Sequence[str] = ()
) -> Record:
    """The record in a row from anywhere, such as a data frame. `id` is used if the row has none."""
    return _checked(_plain(row), id, where, fields, keep)


def _record(row: Row, fields: Fields, keep: Sequence[str]) -> Record:
    name = f"{os.path.basename(row.file)}:{row.line}"
    if row.fault or not isinstance(row.value, dict):
        fault = row.fault or f'a record must be an object with "problem" and "steps", not {kind_of(row.value)}'
        return Record(id=name, where=row.where, fault=fault)
    if not row.is_table:
        return _checked(row.value, name, row.where, fields, keep)
    try:
        return _checked(_from_cells(row.value, fields), name, row.where, fields, keep)
    except InputError as error:
        return Record(id=name, where=row.where, fault=str(error))


def _from_cells(cells: dict[str, Any], fields: Fields) -> dict[str, Any]:
    """A row of a table as JSON would have it: an empty cell is null, and one text under "steps" is a chain."""
    row = {key: cell if cell != "" or plain_name(key) == "problem" else None for key, cell in cells.items()}
    key = key_of(row, fields.chain or "steps")
    if key is None or not isinstance(text := row[key], str):
        return row
    if text.lstrip().startswith(('["', "['")):
        raise InputError(f'"{key}" starts like a list and is not one; write it as JSON, such as ["one", "two"]')
    return row if fields.chain else {**row, key: None, "chain": text}


def _checked(row: dict[str, Any], name: str | int, where: str, fields: Fields, keep: Sequence[str]) -> Record:
    columns = {}
    try:
        if (given := id_in(row, fields)) is not None:
            name = given
        columns = {column: _plain(row[key]) for column in keep if (key := key_of(row, column))}
        problem, steps = check_problem(problem_in(row, fields)), split_steps(chain_in(row, fields))
    except InputError as error:
        return Record(id=name, where=where, fault=str(error), columns=columns)
    return Record(id=name, where=where, problem=problem, steps=steps, columns=columns)


def _plain(value: Any) -> Any:
    """A value as JSON can hold it. Data frames bring arrays, dates and NaN."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)
