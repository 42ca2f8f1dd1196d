"""Reading several files as one stream, where a bad file is reported and the others are still read."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from symdiag.chains.files import display_name
from symdiag.chains.records import Record, read_records
from symdiag.chains.rows import Row, read_rows
from symdiag.cli import messages
from symdiag.diagnosis import Diagnosis
from symdiag.errors import InputError

Item = TypeVar("Item")


def chain_records(options: Namespace, *, keep: Sequence[str] = ()) -> tuple["Inputs", Iterator[Record]]:
    """The chains that the flags of `flags.chains` name. The fields in `keep` are put in each record's `columns`."""
    inputs = Inputs(options.files)
    return inputs, inputs.read(partial(read_records, keep=keep))


class Inputs:
    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = paths
        self.faults = 0

    def read(self, reader: Callable[[str], Iterator[Item]]) -> Iterator[Item]:
        for path in self._paths:
            try:
                items = reader(path)
                if (first := next(items, None)) is None:
                    raise InputError(f"{display_name(path)}: it holds no records")
                yield first
                yield from items
            except InputError as error:
                self.report(str(error))

    def stored_results(self) -> Iterator[tuple[Row, Diagnosis]]:
        """Each row that is a SymDiag result, both as it was stored and opened."""
        for row in self.read(read_rows):
            try:
                if row.fault:
                    raise InputError(row.fault)
                diagnosis = Diagnosis.from_dict(row.value if isinstance(row.value, dict) else {})
            except InputError as error:
                self.report(f"{row.where}: {error}")
            else:
                yield row, diagnosis

    def report(self, fault: str) -> None:
        messages.error(fault)
        self.faults += 1
