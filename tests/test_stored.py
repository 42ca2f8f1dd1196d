"""What a release stored must open whole in every later one. The files in `stored/` are never rewritten."""

import json
from pathlib import Path

import pytest

import symdiag
from symdiag.verify.recheck import recheck

RESULTS = [json.loads(line) for line in (Path(__file__).parent / "stored/schema-1.jsonl").read_text().splitlines()]


def within(old, new):
    """Later releases may add fields, and nothing else."""
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    return len(old) == len(new) and all(map(within, old, new)) if isinstance(old, list) else old == new


@pytest.mark.parametrize("stored", RESULTS, ids=lambda stored: stored["id"])
def test_a_stored_result_opens_whole_and_still_holds(stored):
    assert within(stored, symdiag.Diagnosis.from_dict(stored).to_dict())
    assert recheck(stored) == []
    assert all(symdiag.verify_program(program).steps for program in stored["programs"].values())


def test_a_stored_repair_opens_whole():
    stored = json.loads((Path(__file__).parent / "stored/repair-1.jsonl").read_text())
    assert within(stored, symdiag.Repair.from_dict(stored).to_dict())
    assert [recheck(each["assessment"]["diagnosis"]) for each in stored["rounds"]] == [[], [], []]


def test_a_result_that_went_through_a_data_frame_opens():
    assert symdiag.Diagnosis.from_dict({**RESULTS[0], "first_error": 3.0}).first_error == 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"schema": 2}, "upgrade"), ({"schema": "1"}, "schema is not valid"), ({"steps": [{"number": 1}]}, 'no "text"')],
)
def test_a_result_that_cannot_be_opened_says_why(change, cause):
    with pytest.raises(symdiag.InputError, match=cause):
        symdiag.Diagnosis.from_dict({**RESULTS[0], **change})
