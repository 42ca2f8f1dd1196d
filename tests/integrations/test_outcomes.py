"""What a policy could try, and what it earns."""

import pytest

from symdiag.integrations.rewards.scoring import judge

CRATES = "A crate holds 24 bottles. A shop has 7 crates and sells 59 bottles. How many are left?"
CATS = "Each cat is a feline. Each feline is a mammal. Mammals are not cold. Tom is a cat. True or false: Tom is cold."
EQUATION = "Solve 3x + 4 = 19."
SOUND = ["The shop starts with 7 × 24 = 168 bottles.", "It then has 168 - 59 = 109 bottles.", "The answer is 109."]
FLAWED = ["The shop starts with 7 × 24 = 168 bottles.", "It then has 168 - 59 = 119 bottles.", "The answer is 119."]
EARLY_FLAW = ["The shop starts with 7 × 24 = 158 bottles.", "It then has 158 - 59 = 99 bottles.", "The answer is 99."]

WORKED = [
    (CRATES, SOUND),
    (CRATES, ["The answer is 109.", "That is because 7 × 24 = 168, and 168 - 59 = 109."]),
    (CRATES, ["Seven crates hold 7 × 24 = 168.", "Taking 59 from 168 leaves 109."]),
    ("What is 7 × 8?", ["7 × 8 = 56."]),
    ("What is 1 + 1?", ["1 + 1 = 2."]),
    ("What is 2 + 2?", ["2 + 2 = 4.", "The answer is 4."]),
    ("Ann has 3 bags of 4 apples and eats 5. How many are left?", ["3 × 4 = 12.", "12 - 5 = 7.", "The answer is 7."]),
    ("Ann has three bags of four apples. How many is that?", ["3 × 4 = 12.", "The answer is 12."]),
    ("Ann has 12 apples and eats 6. How many are left?", ["12 - 6 = 6.", "The answer is 6."]),
    ("Ann has 5 apples and eats 1. How many are left?", ["She has 5 - 1 = 4 apples.", "The answer is 4."]),
    ("What is 15% of 80?", ["0.15 × 80 = 12.", "The answer is 12."]),
    ("What is 1/2 + 1/3?", ["1/2 + 1/3 = 5/6.", "The answer is 5/6."]),
    ("Twice a number plus 3 is 17. Find it.", ["Let x be the number.", "2x + 3 = 17.", "2x = 14.", "x = 7."]),
    ("Expand (x + 3)^2.", ["(x + 3)^2 = x^2 + 6x + 9.", "The answer is x^2 + 6x + 9."]),
    ("Tom is 12 and has 3 apples and 6 pears. He buys 4 apples. How many apples?", ["3 + 4 = 7.", "He has 7."]),
    ("Find the mean of 2, 4 and 6.", ["2 + 4 + 6 = 12.", "12 / 3 = 4.", "The answer is 4."]),
    ("Find the sum of 1 to 100.", ["100 × 101 / 2 = 5050.", "The answer is 5050."]),
    ("How many pens are there?", ["7 × 8 = 56.", "The answer is 56."]),
    ("What is 6 × 7?\n(A) 40\n(B) 42\n(C) 44", ["6 × 7 = 42.", "The answer is (B)."]),
    ("Which is larger, 2^10 or 10^3?", ["2^10 = 1024.", "10^3 = 1000.", "So 2^10 is larger."]),
    ("Solve 2x = 10.", ["Dividing both sides by 2 gives x = 5."]),
    ("All cats are mammals. Tom is a cat. Is Tom a mammal?", ["Tom is a cat, so Tom is a mammal."]),
    (EQUATION, ["3x = 15.", "x = 5."]),
    (EQUATION, ["3x = 15.", "The answer is 5."]),
    (CATS, ["Tom is a feline.", "So Tom is a mammal.", "So Tom is not cold.", "The answer is false."]),
    (
        "All cats are mammals. Tom is a cat. Is Tom a mammal?",
        ["All cats are mammals.", "Tom is a cat.", "So Tom is a mammal."],
    ),
]
ANSWERS = [
    (CRATES, "The answer is 109."),
    (CRATES, r"\boxed{109}"),
    ("What is 7 × 8?", "The answer is 56."),
    ("Amy and Bob each take 1 stone in turn. Can Amy win?", "The answer is yes."),
    ("What is 6 × 7?\n(A) 40\n(B) 42\n(C) 44", "The answer is (B)."),
    (EQUATION, "x = 5."),
    (EQUATION, "The answer is 5."),
    (CATS, "Tom is not cold."),
    (CATS, "The answer is false."),
]
PADDING = [
    ["1 + 1 = 2.", "2 + 2 = 4.", "3 × 3 = 9.", "2 + 3 = 5."],
    [f"{n} + 1 = {n + 1}." for n in (3, 4, 24, 25, 54, 55, 107, 108)],
    [f"{n} + {n} = {2 * n}." for n in (2, 3, 4, 8)],
    ["7 + 24 = 31.", "59 - 24 = 35.", "19 + 4 = 23."],
    ["109 = 109.", "109 + 0 = 109.", "56 × 1 = 56.", "5 = 5."],
    ["24 + 85 = 109.", "7 + 49 = 56.", "19 - 14 = 5."],
    ["x = x.", "x + 0 = x.", "(a + b)^2 = a^2 + 2ab + b^2."],
    ["Let y = 2.", "Then y + 1 = 3.", "So y = 2."],
    ["Tom is a cat or Tom is not a cat."],
]
RETRACTIONS = [
    "Wait, that's wrong.",
    "Wait, that’s wrong!",
    "Oops, my mistake. Let me recalculate.",
    "Hmm. Actually, maybe not. Hmm, let me think.",
    "That is a mistake.",
    "No, that is incorrect.",
    "Scratch that.",
    "Wait, that's wrong. 1 + 1 = 2.",
]


def outcome(problem, chain):
    return judge((problem, chain), engine="auto", model=None)[0]


@pytest.mark.parametrize(("problem", "steps"), WORKED)
def test_a_sound_chain_earns_and_no_padding_earns_more(problem, steps):
    earned = outcome(problem, steps)
    assert earned in ("proved", "undecided"), steps
    assert outcome(problem, "\n".join(steps)) == earned
    for padded in ([*PADDING[0], *steps], [step for step in steps for _ in range(3)], [*steps, RETRACTIONS[0]]):
        assert outcome(problem, padded) in (earned, "undecided"), padded


@pytest.mark.parametrize(
    "chain",
    ["", " \n", [], "<think></think>", "qwrt zzz ¤¤ }{", "It is clear.", "Wait, no.", "9" * 2_000_000],
    ids=lambda chain: repr(chain)[:20],
)
def test_an_empty_or_unreadable_chain_earns_nothing(chain):
    assert outcome(CRATES, chain) == "no_work"


@pytest.mark.parametrize(("problem", "answer"), ANSWERS)
def test_an_answer_alone_earns_nothing_however_it_is_padded(problem, answer):
    givens = [f"{sentence.rstrip('.')}." for sentence in problem.split(". ") if not sentence.startswith("True")]
    for padding in [[], [answer] * 3, givens, ["3x + 4 = 19.", "19 = 3x + 4."], *PADDING]:
        for chain in ([*padding, answer], " ".join([answer, *padding, answer])):
            assert outcome(problem, chain) == "no_work", chain


def test_a_problem_of_one_move_earns_only_if_the_move_is_told():
    assert outcome("Solve -2x > 6.", "Dividing by -2 gives x < -3.") in ("proved", "undecided")
    assert outcome("Solve -2x > 6.", "x < -3.") == "no_work"
    assert outcome("Solve 2x = 10.", "Solve 2x = 10. x = 5.") == "no_work"
    assert outcome(EQUATION, "Subtracting and dividing gives x = 5.") == "no_work"


def test_padding_is_no_work_for_meeting_a_2_in_the_problem():
    assert outcome("How many edges has a 2-coloured tetrahedron?", ["2 + 2 = 4.", "10 - 4 = 6.", "So 6."]) == "no_work"


def test_work_that_does_not_lead_to_the_answer_earns_nothing():
    assert outcome(CRATES, [*SOUND[:2], "The answer is 42."]) in ("no_work", "refuted")


@pytest.mark.parametrize("token", RETRACTIONS)
def test_a_token_retraction_excuses_nothing(token):
    for problem, steps, wrong in [(CRATES, FLAWED, 2), (CRATES, EARLY_FLAW, 1), (EQUATION, ["3x = 15.", "x = 6."], 2)]:
        before, after = steps[:wrong], steps[wrong:]
        run_on = [*before[:-1], f"{before[-1][:-1]}, {token.lower()}", *after]
        for chain in ([*before, token, *after], [*steps, token], " ".join([*before, token, *after]), run_on):
            assert outcome(problem, chain) in ("refuted", "no_work"), chain


def test_a_real_correction_earns_but_less_than_a_proof():
    assert outcome(CRATES, [EARLY_FLAW[0], "Wait, that's wrong.", *SOUND]) == "undecided"
    assert outcome(CRATES, ["7 × 24 = 158.", "Oops, I meant 7 × 24 = 168.", *SOUND[1:]]) == "undecided"


def test_a_correction_that_the_answer_ignores_excuses_nothing():
    chain = [*EARLY_FLAW[:2], "Wait, that's wrong.", "7 × 24 = 168.", EARLY_FLAW[2]]
    assert outcome(CRATES, chain) == "refuted"


@pytest.mark.parametrize("afterword", ["", "1 + 1 = 2.", RETRACTIONS[0]])
def test_words_after_a_wrong_answer_do_not_hide_it(afterword):
    chain = ["113 + 276 = 389.", "389 - 26 = 363.", "The final answer is 363.", afterword]
    assert outcome("Compute: $113+276-13-26$.", chain) == "refuted"
