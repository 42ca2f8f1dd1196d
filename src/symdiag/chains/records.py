"""Input records. Only `id`, `problem`, `steps` and `chain` are read, so a label cannot sway a diagnosis."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from symdiag.chains.rows import Row, read_rows
from symdiag.chains.steps import check_problem, kind_of, split_steps
from symdiag.errors import InputError

_FIELDS_SHOWN = 8
_FIELD_NAME_SHOWN = 30


@dataclass(frozen=True, kw_only=True)
class Record:
    """A problem and its steps, or in `fault` the reason why the row at `where` is not one."""

    id: str | int
    where: str
    problem: str = ""
    steps: tuple[str, ...] = ()
    fault: str | None = None
    columns: dict[str, Any] = field(default_factory=dict)
    """The other fields that were asked for by name."""


def read_records(path: str, *, keep: Sequence[str] = ()) -> Iterator[Record]:
    """One record a row, as a stream. `-` is standard input. Raises `InputError` if the file itself is unusable."""
    return (_record(row, keep) for row in read_rows(path))


def _record(row: Row, keep: Sequence[str]) -> Record:
    name: str | int = f"{os.path.basename(row.file)}:{row.line}"
    try:
        if row.fault:
            raise InputError(row.fault)
        if not isinstance(row.value, dict):
            raise InputError(f'a record must be an object with "problem" and "steps", not {kind_of(row.value)}')
        if row.value.get("id") is not None:
            name = _identifier(row.value["id"])
        columns = {key: row.value[key] for key in keep if key in row.value}
        return Record(id=name, where=row.where, problem=_problem(row.value), steps=_steps(row.value), columns=columns)
    except InputError as error:
        return Record(id=name, where=row.where, fault=str(error))


def _identifier(value: object) -> str | int:
    if isinstance(value, str) or type(value) is int:
        return value
    if isinstance(value, float):  # Data frames turn a column of whole numbers with one gap into floats.
        return int(value) if value.is_integer() else repr(value)
    raise InputError(f'"id" must be a text or a number, not {kind_of(value)}')


def _problem(fields: dict[str, Any]) -> str:
    if "problem" not in fields:
        raise InputError(f'the record has no "problem"; {_listing(fields)}')
    return check_problem(fields["problem"])


def _steps(fields: dict[str, Any]) -> tuple[str, ...]:
    steps, chain = fields.get("steps"), fields.get("chain")
    if steps is None and chain is None:
        raise InputError(f'the record needs "steps" (a list of texts) or "chain" (one text); {_listing(fields)}')
    if steps is not None and not isinstance(steps, list):
        raise InputError(f'"steps" must be a list of texts, not {kind_of(steps)}; give one text as "chain"')
    return split_steps(chain if chain is not None and not steps else steps or ())


def _listing(fields: dict[str, Any]) -> str:
    names = [f'"{name[:_FIELD_NAME_SHOWN]}"' for name, value in fields.items() if value is not None]
    more = ", ..." if len(names) > _FIELDS_SHOWN else ""
    return f"it has {', '.join(names[:_FIELDS_SHOWN])}{more}" if names else "it has no fields"
