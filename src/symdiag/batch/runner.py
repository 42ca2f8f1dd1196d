"""One outcome for each record, in input order."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from functools import partial

from symdiag import pipeline
from symdiag.chains.records import Record
from symdiag.diagnosis import Diagnosis, Verdict
from symdiag.errors import EngineUnavailableError, ModelError, SymDiagError
from symdiag.llm import Model, Pending


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Everything that can change a result."""

    engine: str = "auto"
    model: Model | None = None
    judge_unchecked: bool = False


@dataclass(frozen=True)
class Waiting:
    """A record whose requests have no batch result yet."""

    id: str | int


def diagnose_records(
    records: Iterable[Record], settings: Settings, *, workers: int = 1
) -> Generator[Diagnosis | Waiting, None, None]:
    """Workers are processes with no model, where computing takes the time, and threads with one, where waiting does.

    A row's own failure becomes its `error` verdict. `ModelError` and `EngineUnavailableError` end the run, since
    every later row would meet them too.
    """
    work = partial(diagnose_record, settings=settings)
    if workers == 1:
        return (work(record) for record in records)
    from symdiag.batch import pools

    if settings.model is not None:
        return pools.map_in_threads(work, records, workers)
    return pools.map_in_processes(work, records, workers, on_crash=_crashed)


def diagnose_record(record: Record, settings: Settings) -> Diagnosis | Waiting:
    if record.fault:
        return _failure(record, record.fault)
    try:
        return pipeline.diagnose(
            record.problem,
            record.steps,
            id=record.id,
            engine=settings.engine,
            model=settings.model,
            judge_unchecked=settings.judge_unchecked,
        )
    except Pending:
        return Waiting(record.id)
    except (ModelError, EngineUnavailableError):
        raise
    except Exception as error:
        return _failure(record, describe(error))


def describe(error: Exception) -> str:
    """What to tell the user about an exception, expected or not."""
    if isinstance(error, SymDiagError):
        return str(error)
    return f"internal error ({type(error).__name__}: {error!s:.300}); please report it with this input"


def _crashed(record: Record) -> Diagnosis:
    return _failure(record, "the process that diagnosed this chain died twice; it may have run out of memory")


def _failure(record: Record, cause: str) -> Diagnosis:
    return Diagnosis(id=record.id, verdict=Verdict.ERROR, problem=record.problem, error=f"{record.where}: {cause}")
