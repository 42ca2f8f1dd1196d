import json
import os
from pathlib import Path

import pytest


def stored(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_text_is_the_default_and_ends_with_a_summary(symdiag):
    run = symdiag("diagnose", "in.jsonl")
    assert (run.code, run.err) == (0, "")
    assert run.out.startswith("wrong: unfaithful: the first error is in step 1\n")
    assert "  1 │ 7 × 8 = 54.\n    │ ^^^^^^^^^^\n" in run.out
    assert "\n2 chains: 1 unfaithful, 1 " in run.out


def test_jsonl_has_one_result_a_record_and_nothing_else(symdiag):
    run = symdiag("diagnose", "in.jsonl", "in.jsonl", "--format", "jsonl")
    assert [(result["id"], result["first_error"]) for result in run.results] == [("wrong", 1), ("right", None)] * 2
    assert run.err.startswith("4 chains: 2 unfaithful")


@pytest.mark.parametrize(
    ("words", "start"),
    [(["out.jsonl"], '{"schema": 1'), (["out.txt"], "wrong: "), (["out.jsonl", "--format", "text"], "wrong: ")],
)
def test_the_outputs_name_implies_its_format(symdiag, words, start):
    assert symdiag("diagnose", "in.jsonl", "-o", *words).out == ""
    assert Path(words[0]).read_text(encoding="utf-8").startswith(start)


def test_fail_on_exits_1_only_when_it_matches(symdiag):
    Path("right.jsonl").write_text(Path("in.jsonl").read_text().splitlines()[1])
    assert symdiag("diagnose", "in.jsonl", "--fail-on", "unfaithful").code == 1
    assert symdiag("diagnose", "right.jsonl", "--fail-on", "unfaithful").code == 0


def test_bad_rows_and_files_are_named_and_the_rest_is_diagnosed(symdiag):
    Path("bad.jsonl").write_text('{oops\n\n{"id": "void", "problem": "p", "chain": ""}\n')
    run = symdiag("diagnose", "bad.jsonl", "gone.jsonl", "in.jsonl", "-o", "out.jsonl", "--fail-on", "unfaithful")
    assert run.code == 2
    assert "symdiag: error: bad.jsonl: line 1: not valid JSON" in run.err
    assert "symdiag: error: bad.jsonl: line 3: the chain is empty" in run.err
    assert "symdiag: error: gone.jsonl: there is no such file" in run.err
    assert [(result["id"], result["verdict"] == "error") for result in stored("out.jsonl")] == [
        ("bad.jsonl:1", True),
        ("void", True),
        ("wrong", False),
        ("right", False),
    ]


def test_a_missing_file_alone_among_good_ones_exits_2(symdiag):
    assert symdiag("diagnose", "in.jsonl", "gone.jsonl").code == 2


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_the_output_never_overwrites_an_input(symdiag, link):
    before = Path("in.jsonl").read_bytes()
    if link:
        link("in.jsonl", "alias.jsonl")
    run = symdiag("diagnose", "in.jsonl", "-o", "alias.jsonl" if link else "./in.jsonl")
    assert (run.code, Path("in.jsonl").read_bytes()) == (2, before)
    assert "would overwrite an input" in run.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["gone.jsonl"], "no such file"),
        (["."], "this is a folder"),
        (["empty.json"], "holds no records"),
        (["bad.jsonl"], "left as it was"),
        (["in.jsonl", "--engine", "prolog"], "SWI-Prolog"),
        (["in.jsonl", "--judge-unchecked"], "--judge-unchecked needs a model"),
        (["in.jsonl", "--batch-dir", "batch"], "--batch-dir needs a model"),
        (["in.jsonl", "--jobs", "0"], "above 0"),
    ],
)
def test_a_run_that_cannot_start_leaves_an_earlier_output_alone(symdiag, monkeypatch, words, cause):
    monkeypatch.setenv("SYMDIAG_SWIPL", "none")
    Path("empty.json").write_text("[]")
    Path("bad.jsonl").write_text("{oops\n")
    Path("out.jsonl").write_text("earlier")
    run = symdiag("diagnose", *words, "-o", "out.jsonl")
    assert (run.code, Path("out.jsonl").read_text()) == (2, "earlier")
    assert cause in run.err


def test_error_rows_alone_are_written_where_nothing_is_lost(symdiag):
    Path("bad.jsonl").write_text("{oops\n")
    assert symdiag("diagnose", "bad.jsonl", "-o", "out.jsonl").code == 2
    assert [result["verdict"] for result in stored("out.jsonl")] == ["error"]


@pytest.mark.parametrize(("output", "cause"), [(".", "this is a folder"), ("no/out.jsonl", "there is no folder no")])
def test_an_impossible_output_is_refused(symdiag, output, cause):
    run = symdiag("diagnose", "in.jsonl", "-o", output)
    assert run.code == 2
    assert cause in run.err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_one_clear_error(symdiag):
    run = symdiag("diagnose", "in.jsonl", "-o", "/dev/full")
    assert (run.code, run.err) == (2, "symdiag: error: /dev/full: it cannot be written: No space left on device\n")


def test_lone_surrogates_survive_both_formats(symdiag):
    Path("odd.jsonl").write_text(json.dumps({"id": "\ud83d", "problem": "\udc00", "steps": ["\ud83d So 2 + 2 = 5."]}))
    assert symdiag("diagnose", "odd.jsonl", "--format", "jsonl").results[0]["id"] == "\ud83d"
    assert symdiag("diagnose", "odd.jsonl", "-o", "out.txt").code == 0
    assert Path("out.txt").read_text(encoding="utf-8").startswith("\\ud83d: ")


def test_an_error_message_cannot_steer_the_terminal(symdiag):
    assert "\\x1b[2Jgone" in symdiag("diagnose", "\x1b[2Jgone").err
