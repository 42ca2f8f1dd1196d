from pathlib import Path

import pytest


def test_one_chain_on_the_command_line(symdiag):
    (result,) = symdiag(
        "diagnose", "--problem", "What is 7 × 8?", "--chain", "7 × 8 = 54.", "--format", "jsonl"
    ).results
    assert (result["problem"], result["first_error"]) == ("What is 7 × 8?", 1)


def test_a_problem_is_given_to_a_file_that_has_none(symdiag):
    Path("chain.txt").write_text("7 * 8 = 56.")
    results = symdiag("diagnose", "chain.txt", "in.jsonl", "--problem", "Why?", "--format", "jsonl").results
    assert [result["problem"] for result in results[:2]] == ["Why?", "What is 7 × 8?"]


def test_fields_are_named_and_columns_are_kept(symdiag):
    Path("in.csv").write_text("Key;Task;Solution;Response;Model\n007;p;7 * 8 = 56;7 * 8 = 54;small\n")
    flags = ["--id-field", "key", "--problem-field", "task", "--chain-field", "response", "--keep", "model,modle"]
    outcome = symdiag("diagnose", "in.csv", *flags, "--format", "jsonl")
    assert [(r["id"], r["first_error"], r["columns"]) for r in outcome.results] == [("007", 1, {"model": "small"})]
    assert 'there is no field "modle" to keep' in outcome.err


@pytest.mark.parametrize(("words", "cause"), [([], "no chains were given"), (["in.jsonl", "--chain", "a"], "both")])
def test_chains_come_from_files_or_from_the_flag(symdiag, words, cause):
    outcome = symdiag("diagnose", *words)
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err
