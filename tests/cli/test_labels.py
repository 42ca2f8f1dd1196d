import json
from pathlib import Path


def test_step_labels_are_exported_and_what_is_left_out_is_counted(symdiag):
    chains = [["2 + 2 = 4", "7 × 8 = 54"], ["Tigers dislike the rain.", "7 × 8 = 54"]]
    Path("in.jsonl").write_text("\n".join(json.dumps({"problem": "Go.", "steps": steps}) for steps in chains))
    symdiag("diagnose", "in.jsonl", "-o", "out.jsonl")
    run = symdiag("export", "out.jsonl", "--format", "stepwise", "-o", "-")
    assert (run.code, run.results) == (0, [{"prompt": "Go.", "completions": chains[0], "labels": [True, False]}])
    assert "labelled 1 chain, and left out 1 " in run.err
    assert "left out 1 error" in run.err
    joined = symdiag("export", "out.jsonl", "--format", "stepwise", "--unchecked", "join", "-o", "-")
    assert [row["labels"] for row in joined.results] == [[True, False], [False]]
