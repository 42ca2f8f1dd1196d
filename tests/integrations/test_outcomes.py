"""What a policy could try, and what it earns."""

import pytest

import symdiag
from symdiag.integrations.rewards.scoring import judge

CRATES = "A crate holds 24 bottles. A shop has 7 crates and sells 59 bottles. How many are left?"
CATS = "Each cat is a feline. Each feline is a mammal. Mammals are not cold. Tom is a cat. True or false: Tom is cold."
EQUATION = "Solve 3x + 4 = 19."
CUBIC = "Let f(x) = x^3 + 2x. Find f'(x)."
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
    ("Is 91 prime?", ["91 = 7 × 13.", "So 91 is not prime."]),
    ("Is 91 prime?", ["7 × 13 = 91.", "The answer is no."]),
    ("Is 91 prime?", ["91 is divisible by 7.", "So no."]),
    ("Is 9 prime?", ["9 = 3 × 3.", "The answer is no."]),
    ("Is 23 prime?", ["23 = 2 × 11 + 1.", "23 = 3 × 7 + 2.", "So yes."]),
    ("Find the gcd of 48 and 36.", ["48 = 2^4 × 3.", "36 = 2^2 × 3^2.", "So the gcd is 2^2 × 3 = 12."]),
    ("Find the gcd of 48 and 18.", ["48 = 2 × 18 + 12.", "18 = 1 × 12 + 6.", "12 = 2 × 6 + 0.", "The gcd is 6."]),
    ("How many divisors has 36?", ["36 = 2^2 × 3^2.", "(2 + 1)(2 + 1) = 9.", "The answer is 9."]),
    ("What is the remainder of 100 divided by 7?", ["100 = 7 × 14 + 2.", "The remainder is 2."]),
    (CUBIC, ["By the power rule, f'(x) = 3x^2 + 2."]),
    (CUBIC, [r"$\frac{d}{dx}(x^3) = 3x^2$.", r"$\frac{d}{dx}(2x) = 2$.", "The answer is $3x^2 + 2$."]),
    (r"Differentiate $x^2 \sin x$.", [r"$\frac{d}{dx}(x^2 \sin x) = 2x \sin x + x^2 \cos x$."]),
    (
        "For which k is the point (k, 3) as far from (3, 1) as from (6, k)?",
        ["So $(3 - k)^2 + 4 = (6 - k)^2 + (k - 3)^2$.", "$k^2 - 12k + 32 = 0$.", "$(k - 4)(k - 8) = 0$.", "So 4 or 8."],
    ),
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
    ("Is 91 prime?", "The answer is no."),
    ("Is 91 prime?", "91 is not prime."),
    ("Find the gcd of 48 and 36.", "The answer is 12."),
    (CUBIC, "f'(x) = 3x^2 + 2."),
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
    ["91 = 91 × 1.", "48 × 1 + 0 = 48.", "109 + 24 - 24 = 109.", "7 × 12 + 85 - 60 = 109."],
    ["7 + 24 + 59 = 90.", "90 - 7 - 24 = 59.", "91 + 91 = 182.", "48 + 36 = 84."],
    ["x + x = 2x.", "(x + 1)(x - 1) = x^2 - 1.", "sqrt(16) = 4."],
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


def test_factors_that_the_answer_does_not_use_are_no_work():
    assert outcome(CRATES, ["24 = 4 × 6.", "59 = 7 × 8 + 3.", "The answer is 109."]) == "no_work"
    assert outcome("How many minutes are in 20 thirds of an hour?", ["20 = 2 × 10.", "The answer is 60."]) == "no_work"


def test_a_derivative_is_no_work_where_none_is_asked_for():
    assert outcome("Solve x + 7 = 9.", [r"$\frac{d}{dx}(x^2) = 2x$.", "The answer is 2."]) == "no_work"


@pytest.mark.parametrize("steps", [SOUND, FLAWED, ["It is 7 × 24 = 168 - 59 = 109."], ["24 / 7 = 3.", "So 3."]])
def test_the_diagnosis_is_the_one_that_diagnose_gives(steps):
    assert judge((CRATES, steps), engine="auto", model=None)[1] == symdiag.diagnose(CRATES, steps)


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
