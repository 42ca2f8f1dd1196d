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
