import json
from pathlib import Path

import pytest
from llm.scripted import ScriptedServer, answer, completion, error


@pytest.fixture
def server(monkeypatch):
    with ScriptedServer() as scripted:
        scripted.respond = lambda body: answer("Step 1: 7 × 8 = 56.")
        monkeypatch.setenv("OPENAI_BASE_URL", scripted.url)
        yield scripted


def test_each_round_is_shown_as_a_diff(symdiag, server):
    run = symdiag("repair", "in.jsonl", "--writer", "pen")
    assert (run.code, run.err) == (0, "2 chains: 1 repaired, 1 unflagged\n")
    assert run.out.splitlines() == [
        "wrong: repaired: no error is left in what could be checked",
        "  round 0: Step 1 is wrong (arithmetic_error): 7 × 8 is 56, not 54.",
        "    - 1 │ 7 × 8 = 54.",
        "    + 1 │ 7 × 8 = 56.",
        "  round 1: no error found",
        "  best: round 1",
        "",
        "right: unflagged: no error was found",
    ]


def test_a_writer_cannot_send_escapes_to_the_terminal(symdiag, server):
    server.respond = lambda body: answer("Step 1: \x1b[2J[bold] 7 × 8 = 56.")
    assert "\\x1b[2J[bold]" in symdiag("repair", "in.jsonl", "--writer", "pen").out


def test_stored_repairs_can_be_rechecked_and_are_input_again(symdiag, server):
    assert symdiag("repair", "in.jsonl", "--writer", "pen", "-o", "out.jsonl").code == 0
    assert symdiag("diagnose", "out.jsonl", "--fail-on", "unfaithful").code == 0
    assert symdiag("recheck", "out.jsonl").out == "rechecked 1 finding in 3 results: all the evidence holds\n"


def test_the_gold_answer_is_never_sent(symdiag, server):
    Path("in.jsonl").write_text(json.dumps({"problem": "Multiply.", "chain": "7 × 8 = 54.", "answer": 31337}))
    for verifier in ("symdiag", "answers", "flag-all"):
        assert symdiag("repair", "in.jsonl", "--writer", "pen", "--verifier", verifier).code == 0
    assert len(server.bodies) >= 3
    assert "31337" not in json.dumps(server.bodies)


def test_an_interrupted_run_pays_for_no_reply_twice(symdiag, server):
    server.script = [answer("Step 1: 7 × 8 = 55."), error(401)]
    command = ["repair", "in.jsonl", "--writer", "pen", "--format", "jsonl"]
    assert symdiag(*command).code == 2
    (first, _) = symdiag(*command).results
    assert [each["steps"] for each in first["rounds"]] == [["7 × 8 = 54."], ["7 × 8 = 55."], ["7 × 8 = 56."]]
    assert len(server.bodies) == 3


def test_it_works_through_batch_files(symdiag):
    command = ["repair", "in.jsonl", "--writer", "pen", "--batch-dir", "batch", "--format", "jsonl"]
    run = symdiag(*command)
    assert (run.code, run.out) == (3, "")
    request = json.loads(Path("batch/requests-1.jsonl").read_text())
    result = {"custom_id": request["custom_id"], "response": {"body": completion("Step 1: 7 × 8 = 56.")}}
    Path("batch/results-1.jsonl").write_text(json.dumps(result))
    assert [each["outcome"] for each in symdiag(*command).results] == ["repaired", "unflagged"]


def test_a_bad_row_costs_no_other(symdiag, server):
    Path("bad.jsonl").write_text('{"problem": "No chain."}\n')
    run = symdiag("repair", "bad.jsonl", "in.jsonl", "--writer", "pen", "--format", "jsonl")
    assert (run.code, [each["outcome"] for each in run.results]) == (2, ["error", "repaired", "unflagged"])
    assert "bad.jsonl: line 1" in run.err


def test_with_no_writer_the_remedy_is_named(symdiag):
    run = symdiag("repair", "in.jsonl")
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert "--writer" in run.err


def test_feedback_is_available_alone(symdiag):
    symdiag("diagnose", "in.jsonl", "-o", "out.jsonl")
    wrong, right = symdiag("feedback", "out.jsonl").results
    assert (wrong["feedback"]["step"], wrong["feedback"]["scope"]) == (1, "local_patch")
    assert right == {"id": "right", "feedback": None}
