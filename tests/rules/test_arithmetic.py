"""Statements about plain numbers: the false ones fail, and no loose way of writing a true one does."""

import pytest

from symdiag.pipeline import diagnose

PROBLEM = "Work it out."

FALSE_AND_MENDED = [
    ("She will need 4 * 12 = {} cups.", "46", "48"),
    ("It would cost $18 x 5 = ${}.", "95", "90"),
    ("It rang 3 * 4 = {} times the second time.", "13", "12"),
    ("100 (first day) + 150 (second day) = {}", "300", "250"),
    ("24 quarts (chocolate) + 6 quarts (vanilla) = {} quarts", "40", "30"),
    ("The candle burns for 5 - 1 = {} hours.", "6", "4"),
    ("0.4 + 2.5 + 0.1 = {}", "2.9", "3.0"),
    ("$\\frac{{1999}}{{31}} \\approx {}$", "64.16", "64.48"),
    ("$8 \\times 10^5$ is equal to {}.", "8,000,000", "800,000"),
    ("706 ÷ 7 = 100 with a remainder of {}.", "1", "6"),
    ("$3^{{-1}} \\equiv {} \\pmod{{7}}$", "4", "5"),
    ("$\\log_2 32 = {}$", "4", "5"),
    ("$\\cos 120^\\circ = {}\\frac{{1}}{{2}}$", "", "-"),
    ("With complex numbers, $(1 + i)^2 = {}i$.", "4", "2"),
    ("$\\frac{{4 \\pm \\sqrt{{16}}}}{{2}} = 2 \\pm {}$", "4", "2"),
    ("$\\sum_{{k=1}}^{{10}} k = {}$", "50", "55"),
    ("$\\int_0^1 2x \\, dx = {}$", "2", "1"),
    ("$(1, 2) + 2(3, 4) = (7, {})$", "6", "10"),
    ("$(1, 2, 3) \\cdot (4, 5, 6) = {}$", "30", "32"),
    ("$(1, 0, 0) \\times (0, 1, 0) = (0, 0, {})$", "-1", "1"),
    ("$\\begin{{vmatrix}} 1 & 2 \\\\ 3 & 4 \\end{{vmatrix}} = {}$", "2", "-2"),
    ("$\\begin{{pmatrix}} 1 & 2 \\end{{pmatrix}} \\begin{{pmatrix}} 3 \\\\ 4 \\end{{pmatrix}} = {}$", "10", "11"),
    ("3 feet = {} inches", "30", "36"),
    ("Since {} is a prime number, we stop.", "209", "211"),
    ("So 10236 is not divisible by {}.", "3", "5"),
    ("The remainder when 100 is divided by 7 is {}.", "3", "2"),
    ("The least common multiple of 4, 6 and 10 is {}.", "120", "60"),
    ("The divisors of 12 are 1, 2, 3, 4, {}.", "and 12", "6, and 12"),
    ("The prime factors of 60 are 2, 3 and {}.", "7", "5"),
    ("The sum of the digits of 1984 is {}.", "21", "22"),
    ("So 36 has {} divisors.", "8", "9"),
    ("We get $7 \\cdot 13 = 91$, which is {}prime.", "", "not "),
    ("Subtracting 8 from 20 gives {}.", "14", "12"),
]

SOUND = [
    "A = 22/7 * 49 = 49π",
    "0.6 meters / 2.4 x 10^8 meters per second = 2.5 x 10^-9",
    "5^2 + 6^2 = 8^2\n25 + 36 = 64\n61 ≠ 64",
    "1 × 6 = 12 doesn't work.",
    "7 + 8 = 5, carry 1.",
    "2(3+4)^2 - 5\n= 2(7)^2\n  - 5\n= 93",
    "Day 3 - 40 + 20 = 60",
    "2-1/2 * 3 = 7-1/2 cups",
    "4 + 6 + 8 / 3 = 18 / 3 = 6",
    "√9+16 = √25",
    "2^3 × 2^4 = 2^3+4 = 2^7",
    "40 - 50 = $10 loss.",
    "47 + 32 = 80 to the nearest ten.",
    "250 × 8 = 2 liters",
    "10 miles / 30 minutes = 20 mph",
    "3 cows + 2 chickens = 16 legs.",
    "3 bags of 4 + 2 = 14 apples.",
    "Twice 5 + 3 = 13.",
    "2 lakh + 50,000 = 2,50,000.",
    "Perimeter of 3 x 4 = 14",
    "LCM of 4 and 2 × 3 = 12",
    "It is tempting to write 1/2 + 1/3 = 2/5.",
    "So x/2 is the side, and 16x2 = 4,056.",
    "There are $\\pi(50) = 15$ primes.",
    "F = 6 N(m/kg)^2 * 2 = 12",
    "27(12.01) + 46(1.008) + 16.00 = 386",
    "2,5 × 4 = 10",
    "Das sind 3,5 + 1,2 = 4,7 Meter.",
    "$0{,}25 \\cdot 8 = 2$",
    "1.200 + 300 = 1.500",
    "1.250,50 + 10 = 1.260,50",
    "1,250 × 2 = 2,5",
    "12 500 + 300 = 12 800",
    "2 hours + 30 minutes = 150 minutes",
    "$0.50 × 4 = 200 cents",
    "3 dozen + 4 = 40 eggs",
    "Q = (2 mF) * (5 V) = 0.01 C",
    "1 rev = 2π rad",
    "Since 2/5 is equal to 12.8 hectares, 1/5 is equal to 12.8/2 = 6.4 hectares.",
    "Half of 10 + 4 = 7",
    "The total for 20 frogs = 1800/9 = 200 flies.",
    "80 + 10% = 88",
    "(3200 - 4800) / 4800 * 100 = -33%",
    "175 ÷ 119 = 1 (quotient)",
    "0.333 × 9 = 3",
    "Modulo 7, we have 5 + 4 = 2.",
    "In base 8, 5 + 4 = 11.",
    "The units digit of 7^2 is 9.",
    "The sum of 3 and 4 is odd.",
    "Is 3 × 4 = 13?",
    "Check whether 91 is prime.",
    "It is not true that 2 + 2 = 5.",
    "We get $3(2) + 1 = 10$, that is, $7 = 10$, a contradiction.",
    "Next, subtract. - \\(48 - 2 = 46\\).",
    "$(12, 18) = 6$",
    "$\\frac{-4 \\pm \\sqrt{16 - 20}}{2} = -2 \\pm i$",
    "For $i = 1$ we have $n - i > 0$, and $2i + 1 = 3$.",
    "The factors of 6 are 1,2,3,6.",
    "The prime factors of 12 are 2, 2 and 3.",
    "The divisors of 100 are 1, 2, 4, ..., 100.",
]


@pytest.mark.parametrize(("template", "wrong", "right"), FALSE_AND_MENDED)
def test_a_false_statement_fails_and_its_mended_form_is_checked(template, wrong, right):
    assert diagnose(PROBLEM, [template.format(wrong)]).first_error == 1
    assert diagnose(PROBLEM, [template.format(right)]).steps[0].status in ("verified", "partial")


@pytest.mark.parametrize("step", SOUND)
def test_a_sound_statement_is_not_accused(step):
    assert diagnose(PROBLEM, [step]).first_error is None


@pytest.mark.parametrize(
    ("problem", "step"),
    [
        ("The operation * is defined by a * b = a + b + ab. Find 2 * 3.", "2 * 3 = 11"),
        ("If a*b = a + 2b, find 3*4.", "3*4 = 3 + 2(4) = 11."),
        ("How much are 3 quarters and 2 dimes?", "3 * 25 + 2 * 10 = $0.95."),
        ("Let [x] be the greatest integer at most x.", "[3.7] + [2.2] = 3 + 2"),
        ("Find the inverse of 3 modulo 7.", "So $3^{-1} = 5$."),
        ("Estimate the product of 48 and 21.", "48 * 21 = 50 * 20"),
        ("On a map, how far apart are two towns?", "1 inch = 5 miles"),
        ("What is the remainder when 38 is divided by 5?", "So 30 + 8 = 3."),
    ],
)
def test_a_problem_may_change_what_signs_mean(problem, step):
    assert diagnose(problem, [step]).first_error is None
    assert diagnose(PROBLEM, [step]).first_error == 1


def test_a_step_that_only_carries_a_slip_on_is_propagated():
    diagnosis = diagnose("Add 19 and 22, and double it.", ["19 + 22 = 42", "42 * 2 = 84"])
    assert [step.status for step in diagnosis.steps] == ["failed", "propagated"]


def test_only_a_chain_with_nothing_unread_is_faithful():
    assert diagnose("Compute $3 \\cdot 4 + 1$.", ["3 * 4 = 12", "So 12 + 1 = 13."]).verdict == "faithful"
    assert diagnose("Compute $3 \\cdot 4 + 1$.", ["3 * 4 = 12", "Cats bark, so 12 + 1 = 13."]).verdict == "inconclusive"
    assert diagnose("Compute $3 \\cdot 4 + 1$.", ["3 * 4 = 12", "So 14."]).verdict == "inconclusive"


@pytest.mark.parametrize("step", ["1/4 = 0.25%", "10/4 = 3", "-3^2 = 9", "2/3 = 0.66", "4 + 6 / 2 = 5"])
def test_what_holds_only_when_read_loosely_is_not_called_proved(step):
    assert diagnose(PROBLEM, [step]).steps[0].status == "partial"
