"""The whole pipeline against llama.cpp with SmolLM2-135M-Instruct. `source .ci/llama.sh` starts that server."""

import os

import pytest

import symdiag

URL = os.environ.get("SYMDIAG_TEST_SERVER")


@pytest.mark.skipif(not URL, reason="no real server: source .ci/llama.sh to start one")
def test_a_tiny_models_nonsense_ends_as_unchecked():
    steps = ["Each of the two bags has five plums.", "So there are ten plums."]
    diagnosis = symdiag.diagnose("Two bags hold five plums each. How many plums?", steps, model="smollm2", base_url=URL)
    assert (diagnosis.verdict, diagnosis.findings) == ("inconclusive", ())
    assert [step.status for step in diagnosis.steps] == ["unchecked", "unchecked"]
    assert diagnosis.usage.calls >= 4
    assert diagnosis.usage.completion_tokens > 0
    assert diagnosis.audit[0].execution_failures or diagnosis.audit[0].translation_errors
