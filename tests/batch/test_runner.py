import time
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from symdiag import pipeline
from symdiag.batch.runner import Settings, diagnose_records
from symdiag.chains.records import Record
from symdiag.errors import EngineUnavailableError, ModelError

RECORDS = [Record(id=n, where=f"f: line {n}", problem="Add.", steps=(f"{n} + 2 = {n + 2 + n % 2}",)) for n in range(12)]


def break_row(monkeypatch, row, error):
    real = pipeline.diagnose

    def diagnose(problem, chain, *, id, **settings):
        if id == row:
            raise error
        return real(problem, chain, id=id, **settings)

    monkeypatch.setattr(pipeline, "diagnose", diagnose)


def test_processes_give_the_results_of_a_serial_run():
    serial = list(diagnose_records(RECORDS, Settings()))
    assert [(result.id, result.first_error) for result in serial] == [(n, n % 2 or None) for n in range(12)]
    assert list(diagnose_records(RECORDS, Settings(), workers=2)) == serial


def test_an_unexpected_exception_costs_only_its_row(monkeypatch):
    break_row(monkeypatch, 1, KeyError("boom"))
    results = list(diagnose_records(RECORDS[:4], Settings()))
    assert [result.verdict == "error" for result in results] == [False, True, False, False]
    assert results[1].error.startswith("f: line 1: internal error (KeyError: 'boom')")


@pytest.mark.parametrize("kind", [ModelError, EngineUnavailableError])
def test_a_failure_that_every_row_would_meet_ends_the_run(monkeypatch, kind):
    break_row(monkeypatch, 1, kind("gone"))
    results = diagnose_records(RECORDS, Settings())
    assert next(results).id == 0
    with pytest.raises(kind):
        next(results)


class Hanging(tuple):
    """Steps that never arrive in the process that unpickles them."""

    def __reduce__(self):
        return time.sleep, (600,)


def test_one_hanging_chain_among_fifty_delays_only_itself():
    easy = [replace(RECORDS[n % 12], id=n) for n in range(50)]
    hanging = Record(id="hangs", where="f: line 0", steps=Hanging(["1 + 1 = 2"]))
    source = iter([hanging, *easy])
    results = diagnose_records(source, Settings(time_limit=2), workers=2)
    stopped = next(results)
    assert next(source, None) is None, "the other worker took all the rest meanwhile"
    assert (stopped.id, stopped.verdict, stopped.steps[0].status) == ("hangs", "inconclusive", "unchecked")
    assert stopped.warnings == ("the chain was stopped at its time limit of 2 s",)
    assert list(results) == list(diagnose_records(easy, Settings()))


@pytest.mark.parametrize("workers", [1, 2])
def test_killing_engines_and_workers_in_mid_run_loses_no_row(workers):
    problem = "Every cat is a feline. Every feline is a mammal. Tom is a cat. Is Tom a mammal?"
    steps = ("Every cat is a mammal.", "Every mammal is a cat.")
    records = [Record(id=n, where="f", problem=problem, steps=steps) for n in range(24)]
    (expected,) = diagnose_records(records[:1], Settings(engine="z3"))
    assert "z3" in expected.engines
    killed = []

    def with_killings():
        for record in records:
            if record.id == 8:
                for child in psutil.Process().children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        if any(word.startswith("symdiag.") for word in child.cmdline()):
                            child.kill()
                            killed.append(child)
            yield record

    results = list(diagnose_records(with_killings(), Settings(engine="z3"), workers=workers))
    assert killed
    assert results == [replace(expected, id=record.id) for record in records]
