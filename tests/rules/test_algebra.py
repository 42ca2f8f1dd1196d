"""Equations with unknowns: a slip is named at its step, and a new condition or a reused letter is not one."""

import pytest

from symdiag.pipeline import diagnose

SLIPS = {
    "misfactored": (
        "Solve x^2 - 4x + 3 = 0.",
        ["We have $x^2 - 4x + 3 = 0$.", "Factoring gives $(x-{})(x-1) = 0$."],
        2,
        3,
    ),
    "several unknowns": ("Find y.", ["We know $3x + 2y = 12$.", "Rearranging, $2y = 12 {} 3x$."], "+", "-"),
    "next line": ("Find x.", ["Add the costs.", "\\[ 5x + 10 = 40 \\] \\[ 5x = {} \\]"], 50, 30),
    "other form": ("Find y.", ["$5y - 9y = 42 - 2$. So $-4y = 42 - 2$", "Thus $4y = 2 - 42$, or $4y = {}$."], 40, -40),
    "inner link": ("Find R.", ["Let n be the count.", "$R = (n+1)(n+2) = n^2 + {}n + 2$"], 2, 3),
    "ends of a chain": ("Find R.", ["$R = pq = (5 - n)(5 + n)$", "Expanding gives $R = 25 {} n^2$."], "+", "-"),
    "factoring": (
        "Study $x^3 - 1$.",
        ["It has one root.", "It can be factored: $x^3 - 1 = (x {} 1)(x^2+x+1)$."],
        "+",
        "-",
    ),
    "cited identity": ("Find n.", ["Go on.", "We use the identity $\\sin 2t = {}\\sin t \\cos t$."], 3, 2),
    "lone expressions": ("Go.", ["We have: $$2(x+3) + x$$", "This simplifies to: $$3x + {}$$"], 3, 6),
    "the expression": (
        "Simplify $2(x+3) - x$.",
        ["Open the bracket.", "The expression becomes: $$2x + {} - x$$"],
        4,
        6,
    ),
    "worked out": ("Find the total.", ["Total = 8 + 18 + 15", "Total = {}"], 40, 41),
    "substituted": ("Solve.", ["$y = 2x$ and $3x + 4y = 22$.", "Substituting, we get $3x + {}x = 22$."], 6, 8),
    "roots": ("Solve.", ["We need $x^2 - x - 6 = 0$.", "The solutions are $x = 3$ and $x = {}$."], 2, -2),
    "quadratic formula": (
        "Solve $x^2 - 2x - 1 = 0$.",
        ["Take $x^2 - 2x - 1 = 0$.", "So $x = 1 \\pm \\sqrt{{{}}}$."],
        3,
        2,
    ),
    "inequality": ("Solve.", ["We have $2m \\le m + 2$.", "Subtracting m gives $m \\{} 2$."], "ge", "le"),
    "congruence": ("Solve.", ["We have $5n \\equiv 8 \\pmod{{17}}$.", "So $n \\equiv {} \\pmod{{17}}$."], 6, 5),
    "derivative": ("Let $f(x) = x^3 + x$.", ["Go on.", "Then $f'(x) = 3x^2 + {}$."], 2, 1),
    "offered pairs": (
        "Find the pairs $(x, y)$ with $x^2 + y^2 = 25$.",
        ["Search.", "The solutions are $(3, 4)$ and $(4, {})$."],
        2,
        3,
    ),
    "closed question": ("Compute $2^5 - 7$.", ["Think.", "The answer is $\\boxed{{{}}}$."], 24, 25),
}

SOUND = {
    "two lines": ("Where do they meet?", ["The first line is $y = 2x + 1$.", "The second is $y = -x + 3$."]),
    "a system": ("Find x.", ["We have: \\[ x + y = 10 \\] \\[ x - y = 2 \\]", "So $x = 6$."]),
    "a system in one line": ("Find x.", ["Then $$x + y = 100, \\qquad 9x + 5y = 640.$$"]),
    "each factor": ("Solve $(x-2)(x+3) = 0$.", ["So $x - 2 = 0$, or $x + 3 = 0$.", "$x = 2$\n$x = -3$"]),
    "cases": ("Solve |x - 1| = 2.", ["Case 1: $x - 1 = 2$, so $x = 3$.", "Case 2: $x - 1 = -2$, so $x = -1$."]),
    "both signs": (
        "Solve $n^2 = 4$.",
        ["$n = \\sqrt{4}$ or $n = -\\sqrt{4}$.", "This simplifies to $n = 2$ or $n = -2$."],
    ),
    "a false root": (
        "Solve $\\sqrt{x+2} = x$.",
        ["Squaring, $x + 2 = x^2$.", "So $x = 2$ or $x = -1$; we keep $x = 2$."],
    ),
    "no real root": ("Solve $x^2 + 5 = 0$.", ["Subtracting 5 gives $x^2 = -5$, so there is no real solution."]),
    "reductio": ("Show it.", ["Suppose $2x + 3 = 2x + 5$.", "Then $3 = 5$, a contradiction."]),
    "Pythagoras": ("Find x.", ["The ladder gives $(x+1)^2 = x^2 + 25$.", "So $2x + 1 = 25$ and $x = 12$."]),
    "letters of a formula": ("Let a = 7. Solve $x^2 - 4x = 0$.", ["Here $a = 1$ and $b = -4$, so $x = 4$ or $x = 0$."]),
    "a name used twice": ("Find both rates.", ["Rate = 100 / 2 = 50", "For the other we divide: Rate = 50 / 4 = 12.5"]),
    "an inverse": ("Invert it.", ["Start with $y = 2x - 4$ and swap x and y to get $x = 2y - 4$."]),
    "rounding": ("Solve 3x = 10.", ["Dividing by 3, x = 3.33.", "So 2x = 6.66."]),
    "whole numbers": ("Find n.", ["We need $2n > 7$.", "Dividing by 2 gives $n \\ge 4$."]),
    "a piecewise function": ("Let $f(x) = x + 1$ if $x > 0$, and $f(x) = 2x$ otherwise.", ["$f(-3) = -6$"]),
    "the other piece": ("If f(x) = 2x + 1 for x < 0 and f(x) = x^2 otherwise, find f(-1).", ["f(-1) = -1."]),
    "a periodic function": ("On [0,1], f(x) = 2x, and f has period 1.", ["f(2.25) = f(0.25) = 0.5."]),
    "e as a letter": ("Find the eccentricity.", ["e = c/a = 4/5.", "e^2 = 16/25."]),
    "a loose percentage": ("A number is increased by 20% to 60.", ["x + 20% = 60", "1.2x = 60", "x = 50"]),
    "no such number": ("Find it.", ["2x + 3 = 2(x+4)", "2x + 3 = 2x + 8", "3 = 8", "There is no such number."]),
    "labels": (
        "Find x.",
        ["We have: x (Al's part) + (x + 60) (Bo's part) = 100.", "Combining terms: x + x + 60 = 100."],
    ),
    "a list of roots": (
        "Find y.",
        ["Simplify: \\[y = \\frac{1 + \\sqrt{19}}{4}, \\quad y = \\frac{1 - \\sqrt{19}}{4}\\]"],
    ),
    "options": ("Which is it?\n(A) x = 2\n(B) x = 3", ["Simplifying gives x = 2."]),
    "dividing by a positive": ("Find x > 0 with x^2 = 5x.", ["Dividing by x gives $x = 5$."]),
    "zero is noted": ("Find all real x with x^2 = 5x.", ["Dividing by x gives $x = 5$.", "Also $x = 0$ works."]),
    "a known relation": ("Let $x^2 = x + 1$.", ["Then $x^3 = x \\cdot x^2 = x^2 + x = 2x + 1$."]),
    "signs of whole powers": ("Find c.", ["$1 = c(-1)^n n! \\implies c = \\frac{(-1)^n}{n!}$"]),
    "one value of a function": ("Go.", ["$f(0 + 0) = f(0) + f(0)$. This simplifies to: $f(0) = 2f(0)$."]),
}


@pytest.mark.parametrize(("problem", "steps", "wrong", "right"), SLIPS.values(), ids=SLIPS)
def test_a_slip_fails_its_step_and_its_mended_form_does_not(problem, steps, wrong, right):
    assert diagnose(problem, [step.format(wrong) for step in steps]).first_error == 2
    assert diagnose(problem, [step.format(right) for step in steps]).first_error is None


@pytest.mark.parametrize(("problem", "steps"), SOUND.values(), ids=SOUND)
def test_a_sound_chain_is_not_accused(problem, steps):
    assert diagnose(problem, steps).first_error is None


def test_a_linear_derivation_is_proved_throughout():
    assert diagnose("Solve 3x + 6 = 21.", ["Subtract 6: 3x = 15.", "Divide by 3: x = 5."]).verdict == "faithful"


def test_an_equation_from_nowhere_is_not_called_proved():
    diagnosis = diagnose("How old is Ann?", ["2x + 4 = 10", "So x = 3."])
    assert diagnosis.verdict == "inconclusive"
    assert diagnosis.steps[0].status != "verified"


@pytest.mark.parametrize(
    ("problem", "steps"),
    [
        ("Solve 5 - 2x = 3x + 20.", ["Collect terms: $5x = 15$.", "So $x = 3$."]),
        ("Find x.", ["x = 3 + 4 = 8", "So 2x = 16."]),
        ("Find R.", ["$R = 2(n + 4) = 2n + 6$", "Factoring gives $R = 2(n + 3)$."]),
    ],
)
def test_a_step_that_follows_from_a_slip_is_not_blamed_again(problem, steps):
    assert [
        finding.step for finding in diagnose(problem, steps).findings if finding.attribution == "reasoning_error"
    ] == [1]
