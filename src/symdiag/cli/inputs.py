"""Reading several files as one stream, where a bad file is reported and the others are still read."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from symdiag.chains.fields import Fields
from symdiag.chains.files import display_name
from symdiag.chains.records import Record, read_records, to_record
from symdiag.chains.rows import Row, read_rows
from symdiag.cli import messages
from symdiag.diagnosis import Diagnosis
from symdiag.errors import InputError
from symdiag.history import Repair

Item = TypeVar("Item")


def chain_records(options: Namespace, *, keep: Sequence[str] = ()) -> tuple["Inputs", Iterator[Record]]:
    """The chains that the flags of `flags.chains` name. The fields in `keep` are put in each record's `columns`."""
    if (options.chain is None) == (not options.files):
        given = "both files and --chain were given" if options.files else "no chains were given"
        raise InputError(f"{given}; name a FILE (- is standard input), or give one chain with --chain")
    inputs = Inputs(options.files)
    if options.chain is not None:
        row = {"problem": options.problem or "", "chain": options.chain}
        return inputs, iter([to_record(row, id="chain", where="--chain")])
    fields = Fields(
        problem=options.problem_field, chain=options.chain_field, id=options.id_field, default_problem=options.problem
    )
    records = inputs.read(partial(read_records, keep=[*options.keep, *keep], fields=fields))
    return inputs, _noting_absent(options.keep, records) if options.keep else records


def _noting_absent(names: Sequence[str], records: Iterator[Record]) -> Iterator[Record]:
    """A misspelt name shows at the first row, and not when a long run has ended without its column."""
    for record in records:
        yield record
        if not record.fault:
            for name in names:
                if name not in record.columns:
                    messages.warning(f'{record.where}: there is no field "{name}" to keep')
            break
    yield from records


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
        """Each SymDiag result, both as it was stored and opened. A repair holds one for each round."""
        for row in self.read(read_rows):
            try:
                results = [(replace(row, value=stored), Diagnosis.from_dict(stored)) for stored in _results_in(row)]
            except InputError as error:
                self.report(f"{row.where}: {error}")
            else:
                yield from results

    def report(self, fault: str) -> None:
        messages.error(fault)
        self.faults += 1


def _results_in(row: Row) -> list[dict[str, Any]]:
    if row.fault:
        raise InputError(row.fault)
    stored = row.value if isinstance(row.value, dict) else {}
    if "repair_schema" not in stored:
        return [stored]
    rounds = zip(Repair.from_dict(stored).rounds, stored.get("rounds", ()), strict=True)
    return [entry["assessment"]["diagnosis"] for each, entry in rounds if each.assessment.diagnosis]
