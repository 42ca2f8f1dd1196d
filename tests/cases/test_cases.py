"""Each small case stands for a kind of input, and names the step that must be reported, or none."""

import json
from pathlib import Path

import pytest

from symdiag.pipeline import diagnose

CASES = [
    json.loads(line)
    for path in sorted(Path(__file__).parent.glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_the_first_error_is_named(case):
    assert diagnose(case["problem"], case["steps"]).first_error == case["first_error"], case["why"]
