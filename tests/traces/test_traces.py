"""Model-written traces in the manner of DeepSeek-R1, QwQ and gpt-oss. A file holds a problem, a rule and a trace."""

import pickle
import random
import re
from pathlib import Path

import pytest

from symdiag.chains.steps import split_steps
from symdiag.diagnosis import Diagnosis
from symdiag.logic.reader import read_program
from symdiag.pipeline import diagnose

TRACES = {path.stem: path.read_text("utf-8").split("\n=====\n") for path in sorted(Path(__file__).parent.glob("*.txt"))}


def step_with(diagnosis: Diagnosis, words: str):
    return next(step for step in diagnosis.steps if words in step.text)


def changed(name: str, replacements: dict[str, str]) -> Diagnosis:
    problem, trace = TRACES[name]
    for old, new in replacements.items():
        assert old in trace
        trace = trace.replace(old, new)
    return diagnose(problem, trace)


@pytest.mark.parametrize("name", TRACES)
def test_a_trace_that_stands_by_no_slip_is_checked_and_not_flagged(name):
    diagnosis = diagnose(*TRACES[name])
    assert diagnosis.verdict == "inconclusive"
    assert sum(step.status in ("verified", "partial") for step in diagnosis.steps) >= len(diagnosis.steps) / 3
    assert not any(re.search(r"</?think>|<\||assistantfinal|^analysis", step.text) for step in diagnosis.steps)


@pytest.mark.parametrize(
    ("name", "slip"),
    [
        ("r1-remainder", "101*26 = 2526"),
        ("r1-counting", "10!/(6!3!) = 820"),
        ("r1-counting", "81 + 16 = 133"),
        ("qwq-system", "5141x"),
        ("r1-logs-untagged", "-3x = -14"),
    ],
)
def test_a_slip_that_is_corrected_or_left_behind_is_withdrawn(name, slip):
    assert step_with(diagnose(*TRACES[name]), slip).status == "withdrawn"


@pytest.mark.parametrize(
    ("name", "replacements", "error"),
    [
        ("r1-counting", {"126 + 82 = \\boxed{208}": "126 + 82 = \\boxed{218}"}, "boxed{218}"),
        ("qwq-triangle", {"\\sqrt{7056} = 84": "\\sqrt{7056} = 86"}, "= 86"),
        ("oss-parabola", {"41=62 .": "41=52 ."}, "41=52"),
        ("r1-remainder", {"1175": "1165", "175": "165"}, "So the sum is 832 + 343 = 1165"),
        ("r1-ellipse", {"113233": "113243", "233": "243"}, "So m + n = 112896 + 337 = 113243"),
        ("oss-dice", {"2087": "2077", "2\\,087": "2\\,077", "87": "77"}, "m+n = 791+1296 = 2077"),
        ("r1-logs-untagged", {"144": "154"}, "16 + 63 + 65 = 154"),
    ],
)
def test_a_slip_that_reaches_the_conclusion_fails_where_it_is_made(name, replacements, error):
    diagnosis = changed(name, replacements)
    assert diagnosis.first_error == step_with(diagnosis, error).number


def test_steps_that_were_cut_earlier_give_the_same_diagnosis():
    problem, trace = TRACES["oss-short-grid"]
    steps = pickle.loads(pickle.dumps(split_steps(trace)))
    assert diagnose(problem, steps).steps == diagnose(problem, trace).steps


def test_marks_in_given_steps_are_kept_and_claim_nothing():
    steps = ["<think>", "17 × 23 = 381</think>", "17 × 23 = 391.<|return|>"]
    diagnosis = diagnose("", steps)
    assert [step.text for step in diagnosis.steps] == steps
    assert [step.status for step in diagnosis.steps] == ["no_claim", "withdrawn", "verified"]


@pytest.mark.parametrize("seed", range(3))
def test_a_jumbled_trace_full_of_slips_gives_programs_that_can_be_read_back(seed):
    rng = random.Random(seed)
    paragraphs = [paragraph for _, trace in TRACES.values() for paragraph in trace.split("\n\n")]
    jumble = "\n\n".join(rng.sample(paragraphs, 40))
    trace = re.sub("[0-9]", lambda digit: rng.choice("0123456789") if rng.random() < 0.03 else digit[0], jumble)
    diagnosis = diagnose(rng.choice(list(TRACES.values()))[0], trace)
    assert all(read_program(program).last_step <= len(diagnosis.steps) for program in diagnosis.programs.values())
