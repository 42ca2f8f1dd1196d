"""The public interface, which later releases must keep."""

import inspect
import subprocess
import sys

import pytest
from llm.scripted import ScriptedServer, answer

import symdiag


def test_a_chain_is_a_text_or_a_list_of_steps():
    steps = ["There are 8 boxes.", "They hold 7 × 8 = 54 pens."]
    diagnosis = symdiag.diagnose("How many pens?", steps)
    assert diagnosis == symdiag.diagnose("How many pens?", "\n\n".join(steps))
    assert isinstance(diagnosis, symdiag.Diagnosis)
    assert (diagnosis.verdict, diagnosis.first_error, diagnosis.schema) == ("unfaithful", 2, 1)
    assert diagnosis.to_dict()["findings"][0]["evidence"]["kind"] == "evaluation"


@pytest.mark.parametrize(
    ("chain", "options", "cause"),
    [
        ("", {}, "empty"),
        (None, {}, "chain"),
        ("1 + 1 = 2", {"engine": "lean"}, "not an engine"),
        ("1 + 1 = 2", {"base_url": "http://127.0.0.1:1"}, "needs a model"),
        ("1 + 1 = 2", {"judge_unchecked": True}, "needs a model"),
    ],
)
def test_bad_input_names_its_cause(chain, options, cause):
    with pytest.raises(symdiag.InputError, match=cause):
        symdiag.diagnose("Add.", chain, **options)


def test_a_model_is_called_by_name():
    with ScriptedServer() as server:
        server.respond = lambda _: answer('claim(1, c, 1 + 1 = 2, [], "1 + 1 = 2").')
        diagnosis = symdiag.diagnose("Add.", "1 + 1 = 2", model="tiny", base_url=server.url)
    assert (diagnosis.verdict, diagnosis.usage.model, diagnosis.usage.calls) == ("faithful", "tiny", 4)


def test_every_public_name_loads_and_is_documented():
    assert all(inspect.getdoc(getattr(symdiag, name)) for name in symdiag.__all__)
    with pytest.raises(AttributeError):
        symdiag.no_such_name  # noqa: B018


def test_plain_arithmetic_loads_nothing_heavy():
    script = "import sys, symdiag; symdiag.diagnose('Add.', '1 + 1 = 3'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"z3", "sympy", "pint", "openai", "rich", "flint"}.isdisjoint(loaded)
