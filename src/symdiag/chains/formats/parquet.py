"""Parquet, a few rows at a time."""

import io
import json
from collections.abc import Iterator

from symdiag.chains.row import Row
from symdiag.errors import InputError
from symdiag.extras import require

MAGIC = b"PAR1"
_BATCH_ROWS = 256
_JSON_COLUMN = (b"encoding", b"json")
"""The metadata of a column whose values fit no one Arrow type, and are stored as JSON texts."""


def read_parquet(name: str, binary: io.BufferedReader) -> Iterator[Row]:
    """Lists and structs become lists and dicts. The index is at a file's end, so a pipe is read whole."""
    try:
        arrow, parquet = require("pyarrow", extra="parquet"), require("pyarrow.parquet", extra="parquet")
    except InputError as error:
        raise InputError(f"{name}: it is a Parquet file, and {error}") from None
    try:
        file = parquet.ParquetFile(binary if binary.seekable() else io.BytesIO(binary.read()))
        encoded = [field.name for field in file.schema_arrow if _JSON_COLUMN in (field.metadata or {}).items()]
        rows = (row for batch in file.iter_batches(_BATCH_ROWS, use_threads=False) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            row |= {column: json.loads(row[column] or "null") for column in encoded}
            yield Row(name, number, row, unit="row")
    except (arrow.ArrowException, ValueError) as error:
        raise InputError(f"{name}: this Parquet file is damaged or cut short ({error}); write it again") from None
