"""A step fails only if the chain stands by it."""

import random

import pytest

from symdiag.pipeline import diagnose

PROBLEM = "A farm has 17 rows of 23 trees, and plants 9 more. How many trees has it?"


@pytest.mark.parametrize(
    "steps",
    [
        ["17 × 23 = 381.", "Wait, I made a mistake. 17 × 23 = 391.", "391 + 9 = 400."],
        ["17 × 23 = 381, oops, I mean 391.", "391 + 9 = 400."],
        ["17 × 23 = 381.", "381 + 9 = 390.", "Let us check the product: 17 × 23 = 391.", "391 + 9 = 400."],
        ["We have 3x = 12.", "Dividing by 3, x = 5.", "Hold on, that should be x = 4."],
    ],
)
def test_a_slip_that_is_corrected_is_withdrawn(steps):
    diagnosis = diagnose(PROBLEM, steps)
    assert diagnosis.first_error is None
    assert "withdrawn" in [step.status for step in diagnosis.steps]


@pytest.mark.parametrize(
    "steps",
    [
        ["17 × 23 = 381.", "The farmer must wait a year for the rest.", "381 + 9 = 390."],
        ["17 × 23 = 381.", "Wait, I must add the new ones.", "381 + 9 = 390."],
        ["Wait, it is 17 × 23 = 381.", "The answer is 390."],
    ],
)
def test_a_slip_that_the_chain_goes_on_with_fails(steps):
    assert diagnose(PROBLEM, steps).first_error == 1


def exploration(seed: int, paragraphs: int) -> list[str]:
    """Trials, conjectures and slips that lead nowhere, in the manner of a reasoning model."""
    rng = random.Random(seed)
    steps = []
    for _ in range(paragraphs):
        a, b, c = rng.randint(31, 60), rng.randint(31, 60), rng.randint(2, 9)
        steps += rng.choice(
            [
                [f"Let me try n = {a}. Then n + {b} = {a + b}, which is too small."],
                [f"Maybe the total is {a} * {b} = {a * b + 10}.", "Hmm, that is no multiple of what I need."],
                [
                    f"So {a} * {b} = {a * b + 100}. Then {a * b + 100} + {c} = {a * b + 100 + c}.",
                    "Alternatively, count rows.",
                ],
                [f"Suppose {c}x + {a} = {b}. Then {c}x = {b - a}.", "Wait, but x must be whole. Let me think."],
                [f"We have {c}y = {c * a}, so y = {a + 1}.", f"Wait, no, {c} * {a} is {c * a}, so y = {a}."],
                [f"Is {a * c} prime? No, {a * c} is divisible by {c}."],
            ]
        )
    return steps


@pytest.mark.parametrize("seed", range(3))
def test_a_long_trace_is_judged_by_what_its_answer_rests_on(seed):
    wandering = exploration(seed, 40)
    sound = [*wandering, "Okay, so 17 × 23 = 391.", "Hmm, and the new ones.", "391 + 9 = 400. The answer is 400."]
    flawed = [*wandering, "Okay, so 17 × 23 = 381.", "Hmm, and the new ones.", "381 + 9 = 390. The answer is 390."]
    assert diagnose(PROBLEM, sound).first_error is None
    assert diagnose(PROBLEM, flawed).first_error == len(wandering) + 1
