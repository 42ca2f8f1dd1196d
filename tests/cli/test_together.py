"""One command's output as another's input, and files that are named for the wrong thing."""

import csv
import io
import json
from pathlib import Path

import pytest
from llm.scripted import ScriptedServer, answer

FARM = "A farm has 17 rows of 23 trees, and plants 9 more. How many trees has it?"
THINKING = "<think>17 × 23 = 381.\n\nSo 381 + 9 = 390, and that is the answer.</think>"
WRITE_UP = "17 × 20 = 340.\n\n340 + 51 = 391.\n\n391 + 9 = 400.\n\nThat is 400 / 4 = {} in each quarter."


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        scripted.respond = lambda body: answer("Step 1: 7 × 8 = 56.")
        yield scripted


def write_trace(quarter):
    Path("trace.jsonl").write_text(json.dumps({"problem": FARM, "chain": THINKING + WRITE_UP.format(quarter)}))


def test_stored_results_can_be_diagnosed_again_with_what_they_kept(symdiag):
    symdiag("corpus", "diagnose", "in.jsonl", "-o", "corpus.jsonl")
    again = symdiag("diagnose", "corpus.jsonl", "--keep", "set", "--format", "jsonl").results
    assert [(each["id"], each["first_error"]) for each in again] == [("wrong", 1), ("right", None)]
    assert again[0]["columns"] == {"set": "in"}


def test_stored_results_can_be_repaired(symdiag, server):
    symdiag("diagnose", "in.jsonl", "-o", "out.jsonl")
    run = symdiag("repair", "out.jsonl", "--writer", "pen", "--base-url", server.url, "--format", "jsonl")
    assert [each["outcome"] for each in run.results] == ["repaired", "unflagged"]


def test_a_rewritten_chain_keeps_its_gold_answer_and_not_its_grade(symdiag, server):
    row = {"problem": "What is 7 × 8?", "chain": "7 × 8 = 54.", "answer": 56, "answer_correct": False}
    Path("in.jsonl").write_text(json.dumps(row))
    flags = ["--writer", "pen", "--base-url", server.url, "--keep", "answer,answer_correct"]
    symdiag("repair", "in.jsonl", *flags, "-o", "out.jsonl")
    assert symdiag("corpus", "diagnose", "out.jsonl").results[0]["columns"]["answer_correct"] is True


def test_a_writer_on_its_own_server_needs_no_batch(symdiag, server):
    run = symdiag("repair", "in.jsonl", "--writer", "pen", "--writer-base-url", server.url, "--batch-dir", "batch")
    assert (run.code, len(server.bodies)) == (0, 1)


def test_a_labelled_trace_is_read_as_it_was_in_the_corpus(symdiag):
    write_trace(100)
    symdiag("corpus", "diagnose", "trace.jsonl", "-o", "corpus.jsonl")
    (row,) = csv.DictReader(io.StringIO(symdiag("corpus", "sheet", "corpus.jsonl").out.lstrip("\ufeff")))
    Path("sheet.csv").write_text(f"item,first_error\n{row['item']},none\n")
    symdiag("corpus", "labels", "sheet.csv", "corpus.jsonl", "-o", "labelled.jsonl")
    (again,) = symdiag("diagnose", "labelled.jsonl", "--format", "jsonl").results
    assert again["steps"] == json.loads(Path("corpus.jsonl").read_text())["steps"]
    assert again["steps"][0]["status"] == "withdrawn"


def test_mending_a_write_up_does_not_revive_the_slips_in_the_thinking(symdiag, server):
    write_trace(110)
    server.respond = lambda body: answer("Step 6: That is 400 / 4 = 100 in each quarter.")
    symdiag("repair", "trace.jsonl", "--writer", "pen", "--base-url", server.url, "-o", "out.jsonl")
    repair = json.loads(Path("out.jsonl").read_text())
    assert (repair["outcome"], repair["best"], repair["thinking_steps"]) == ("repaired", 1, 2)
    assert symdiag("diagnose", "out.jsonl", "--fail-on", "unfaithful").code == 0


def test_more_thinking_than_steps_is_refused(symdiag):
    Path("in.jsonl").write_text(json.dumps({"problem": "", "steps": ["1 + 1 = 2."], "thinking_steps": 3}))
    assert "a number of steps from 0 to 1" in symdiag("diagnose", "in.jsonl").err


@pytest.mark.parametrize("command", ["report", "recheck", "feedback", "export -o proofs"])
def test_chains_in_place_of_results_get_one_message(symdiag, command):
    run = symdiag(*command.split(), "in.jsonl")
    assert (run.code, run.err.count("error:")) == (2, 1)
    assert "nor is the next row; give what `symdiag diagnose` wrote" in run.err


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl.gz", "out.html"])
def test_text_under_another_formats_name_gets_a_warning(symdiag, name):
    assert f"warning: {name} will hold plain text" in symdiag("diagnose", "in.jsonl", "-o", name).err
    assert "warning" not in symdiag("diagnose", "in.jsonl", "-o", name, "--format", "text").err


@pytest.mark.parametrize(
    "command",
    [
        "report results.jsonl -o out.jsonl",
        "feedback results.jsonl -o out.csv",
        "export results.jsonl --format stepwise -o out.parquet",
        "corpus diagnose in.jsonl -o out.csv",
        "corpus sheet results.jsonl -o out.jsonl",
        "eval in.jsonl -o out.parquet",
    ],
)
def test_a_format_that_is_not_written_is_refused(symdiag, command):
    run = symdiag(*command.split())
    assert (run.code, list(Path().glob("out.*"))) == (2, [])
    assert "give -o a name that ends in" in run.err


def test_feedback_can_go_to_a_file(symdiag):
    symdiag("diagnose", "in.jsonl", "-o", "out.jsonl")
    assert symdiag("feedback", "out.jsonl", "-o", "advice.jsonl").code == 0
    assert Path("advice.jsonl").read_text() == symdiag("feedback", "out.jsonl").out


def test_one_chain_can_come_through_a_pipe(symdiag, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO("7 × 8 = 54.".encode()))))
    assert symdiag("diagnose", "--chain", "-", "--fail-on", "unfaithful").code == 1


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [("--votes 3", "--verifier judge"), ("--reward-model rm", "--verifier reward"), ("--ray", "symdiag repair --help")],
)
def test_a_flag_that_repair_would_not_use_is_refused(symdiag, flags, remedy):
    run = symdiag("repair", "in.jsonl", "--writer", "pen", "--batch-dir", "batch", *flags.split())
    assert run.code == 2
    assert remedy in run.err
