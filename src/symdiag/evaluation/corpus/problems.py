"""Loading a set's problems, from files or from the Hugging Face hub."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from symdiag.chains.fields import plain_name
from symdiag.chains.rows import Row, read_rows
from symdiag.errors import InputError
from symdiag.evaluation.corpus.seeded import lot
from symdiag.evaluation.corpus.sets import HEADINGS, SETS, Hub, Question
from symdiag.extras import require

_HUB = "hub:"
_DATA_FILE = re.compile(r"(?:[^./][^/]*/)*[^./][^/]*\.(?:jsonl?|csv|tsv|parquet)(?:\.gz)?")
"""Not a hidden one, nor one in a hidden folder."""


@dataclass(frozen=True, kw_only=True)
class Problem:
    id: str | int
    set: str
    problem: str
    answer: str | None


@dataclass(frozen=True)
class Source:
    """A set, and the path or the hub data set that holds it."""

    set: str
    place: str | Hub

    @classmethod
    def parse(cls, text: str) -> "Source":
        """`SET`, `SET=PATH` or `SET=hub:NAME[:CONFIG[:SPLIT]]`."""
        given, has_place, place = text.partition("=")
        name = next((name for name in SETS if _letters(name) == _letters(given)), None)
        if name is None:
            raise InputError(f'there is no set "{given}"; give SET or SET=PATH, where SET is one of {", ".join(SETS)}')
        if not has_place:
            return cls(name, SETS[name].hub)
        if not place.startswith(_HUB):
            return cls(name, os.path.expanduser(place))
        repository, config, split, *_ = [*place.removeprefix(_HUB).split(":"), "", ""]
        return cls(name, Hub(repository, split or SETS[name].hub.split, (config or None,)))


def load_problems(sources: Sequence[Source], *, seed: int = 0, limit: int | None = None) -> list[Problem]:
    """With `limit`, that many of each set, drawn by the seed. A bad row raises, so no set is silently cut short."""
    sets: defaultdict[str, list[Problem]] = defaultdict(list)
    seen = Counter[str]()
    for source in sources:
        before = seen.total()
        for own_id, question in _identified(source, seed):
            seen[name := f"{source.set}/{own_id}"] += 1
            name += f"-{seen[name]}" if seen[name] > 1 else ""  # AIME's two papers each count from 1.
            sets[source.set].append(Problem(id=name, set=source.set, problem=question.text, answer=question.answer))
        if seen.total() == before:
            raise InputError(f"{source.place}: it holds no problems; name a file of {source.set}, or a folder of them")
    drawn = {each for problems in sets.values() for each in sorted(problems, key=lambda p: lot(seed, p.id))[:limit]}
    return [problem for problems in sets.values() for problem in problems if problem in drawn]


def _identified(source: Source, seed: int) -> Iterator[tuple[object, Question]]:
    for part, rows in _parts(source):
        for number, question in enumerate(_questions(source.set, rows, seed), 1):
            yield f"{part}-{number}" if question.id is None else question.id, question


def _letters(name: str) -> str:
    return plain_name(name).replace("_", "")


def _questions(set_name: str, rows: Iterator[Row], seed: int) -> Iterator[Question]:
    for row in rows:
        try:
            if row.fault or not isinstance(row.value, dict):
                raise InputError(row.fault or "a row must be an object")
            yield from SETS[set_name].read(row.value, seed)
        except InputError as error:
            raise InputError(f"{row.where}: {error}") from None


def _parts(source: Source) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each file or hub configuration, by a name that does not depend on where the set is kept."""
    if isinstance(source.place, Hub):
        for config in source.place.configs:
            yield config or source.place.split, _hub_rows(source.set, source.place, config)
        return
    files = {Path(source.place).name: source.place}
    if os.path.isdir(source.place):
        inside = (path.relative_to(source.place).as_posix() for path in Path(source.place).rglob("*"))
        files = {name: os.path.join(source.place, name) for name in inside if _DATA_FILE.fullmatch(name)}
    for name, path in sorted(files.items()):
        rows = read_rows(path, headings=HEADINGS, columns=SETS[source.set].columns)
        yield os.path.splitext(name.removesuffix(".gz"))[0], rows


def _hub_rows(set_name: str, hub: Hub, config: str | None) -> Iterator[Row]:
    datasets = require("datasets", extra="hub")
    try:
        rows = datasets.load_dataset(hub.name, config, split=hub.split)
    except Exception as error:  # The library raises a dozen kinds, of its own and of its HTTP client.
        raise InputError(
            f"{hub.name} cannot be loaded from the Hugging Face hub ({error!s:.300}); "
            f"set HF_TOKEN if it is gated, or download it and give {set_name}=PATH"
        ) from None
    return (Row(hub.name, number, row, unit="row") for number, row in enumerate(rows, 1))
