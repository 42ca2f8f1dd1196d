"""Mathematics that is said in words, or set out loosely: a slip is found, and a sound look-alike is not accused.

In a slip, `«wrong~right»` marks the two forms of its step, ` | ` parts the steps, and ` @ ` ends the problem.
"""

import re

import pytest

from symdiag.diagnosis import Diagnosis
from symdiag.pipeline import diagnose

CALCULATIONS = [
    "Adding 12, 15 and 20, we get «48~47».",
    "If we subtract 5 from 20, we get «14~15».",
    "Dividing 120 by 4 gives us «40~30».",
    "Multiplying 12 by 3 gives us a total of «38~36» pens.",
    "Subtracting 30 minutes from 2 hours gives «80~90» minutes.",
    "The average of 80, 90 and 100 is «95~90».",
    "Two-thirds of 30 is «15~20».",
    "Half of the 30 pupils is «16~15».",
    "He ate half of 30, which is «16~15» grapes.",
    "So, 15% of 80 is «14~12».",
    "She earns 5 x 12, which is $«70~60».",
    "He gives 1/4 of 20 apples, which is «4~5» apples.",
    "He has 12 + 3, or «16~15» marbles.",
    "That makes a total of «31~30» pens (25 + 5).",
    "So we need to compute 12 * 15. | That's «170~180».",
    "If he works for 5 hours he earns 5 x 12 = $«70~60».",
    "Cost = 3 bags * $4 per bag\nCost = $«14~12»",
    "2 hours is «100~120» minutes.",
    "There are «10~12» inches in a foot.",
    "We can write 84 as $«2~2^2» \\cdot 3 \\cdot 7$.",
    "So $2 + 4 + 6 + \\ldots + 20 = «100~110»$.",
    "So $8 \\times 10^9 = («2^3~2» \\times 10^3)^3$.",
    "It takes one hour because 60 / 60 = «4~1».",
    "Let $\\operatorname{id}$ be the identity. @ 3 + 4 = «8~7»",
    "The answer is $\\boxed{27}$. | The answer is: «28~27»",
]
FACTS = [
    "He has 25, which is «less~more» than 20.",
    "$\\sqrt{50}$ is between «6 and 7~7 and 8».",
    "20 and «16~21» are relatively prime.",
    "100 divided by 7 leaves a remainder of «3~2».",
    "For $n = 6$, $2^n = 2^6$ has a units digit of «6~4».",
    "The common factors of 12 and 18 are 1, 2, «3~3, 6».",
    "The primes less than 10 are 2, 3, 5, «7, and 9~and 7».",
    "The multiples of 7 less than 30 are 7, 14, 21, and «27~28».",
    "12345 rounded to the nearest hundred is «12400~12300».",
    "So $51 \\div «3~2»$ is not an integer.",
    "The triangle has base 6. | Now «91~97» is prime.",
]
EXPRESSIONS = [
    "If I expand $(x+2)(x+3)$, I get $x^2 + «6~5»x + 6$.",
    "I can rewrite $x^2 + 6x$ as $(x+3)^2 - «6~9»$.",
    "The number of pens is x + 2x + 3x = «5~6»x.",
    "So V + 2V = «6~3»V = 33.",
    "We also know that $a^2 + b^2 = (a+b)^2 - «3~2»ab$.",
    "$x = -1$ is a root. | Dividing, $x^3 + x^2 - 4x - 4 = (x + 1)(x^2 - «5~4»)$.",
    "$g = 2^{3k} + 9 = 8^k«~ + 9»$",
    "$$(a^3 + 2a) - (a^2 - a - 2)$$ | Distribute the sign: $$a^3 + 2a - a^2 + a «-~+» 2$$",
    "We have: $$(2d)(3d) + (d)(d) + d$$ Calculating each term: $$«5~6»d^2 + d^2 + d$$",
    "Total = x + 2x + 4x | Total = «8~7»x",
    "$$p(x) = (x - a)(x + 2)$$ | Expanding the right-hand side: $$p(x) = x^2 + 2x - ax «+~-» 2a$$",
]
EQUATIONS = [
    "So I have $2x + 3 = 11$. | If I subtract 3 from both sides, I get $2x = «14~8»$.",
    "$x^2 + 5 = x^2 - 4x + 9$. | Subtracting $x^2$ from both sides gives us $5 = -«3~4»x + 9$.",
    "Since $n - 24 = 48$, $n = «24~72»$.",
    "So the sum is\n$$1 + 2 + 3$$\n$$+ 4 + 5 = «16~15»$$",
    "So 2,333 × 2 = «4,766~4,666».",
    "From $x + y = 10$, we have $y = «12~10» - x$.",
    "$x + y = 10$ and $x - y = 2$. | Adding the two equations, we get $2x = «14~12»$.",
    "$$y^2 - 10y + 24 = 0$$ | The equation factors as $(y - «9~6»)(y - 4) = 0$.",
    "$b^2 - 4c = (b - 2c)^2$ | Rearranging gives $4c^2 - 4bc «~+ 4c» = 0$.",
    "$2a + 3 = b + 1$ and $3b - 2 = 4a + a$ | Simplifying, $2a + «4~2» = b$ and $3b - 2 = 5a$.",
    "$5x + 20 = 50$ | Therefore, the value of $x$ is $«5~6»$.",
    "$d = \\frac{143}{5}$ | However, simplifying further, $d = «16~28.6»$.",
    "If he has 50, what is the value of the variable x? @ 5x + 20 = 50 | So x = 6. | #### «5~6»",
    "Compute $113 + 276$. @ The final answer is «379~389». | 1 + 1 = 2.",
    "$(x - 5)(x + 2) = 0$ | So $x - 5 = 0$ or $x + 2 = 0$. | So $x = 5$ or $x = «2~-2»$.",
    "$x^2 - 5x + 6 = 0$ | The roots are «1~2» and 3.",
    "We need $a^2 + b^2 = 20$. | The only possible pairs are $(a, b) = («1~2», 4)$ or $(4, 2)$.",
    "$3m + 5n = 1$ can be solved to give $m = 2$ and $n = «1~-1»$.",
]
INEQUALITIES = [
    "$10n + 10 \\le 120$ | Subtract 10 from both sides: $10n \\le «130~110»$",
    "$75 < 4a$ and $3a < 60$ | Dividing, $18.75 < a$ and $«20 < a~a < 20»$.",
    "$1 > \\frac{1}{r} + \\frac{1}{r-4}$ | Combine the right side: $1 > \\frac{«2r + 4~2r - 4»}{r(r-4)}$",
    "By AM-GM, $a + b + c \\ge «4~3»\\sqrt[3]{abc}$.",
    "We have $a^2 + b^2 - 2ab \\ge 4a$. | Rearranging, $(a - b)^2 - 4a «\\le~\\ge» 0$.",
]

SOUND = [
    "Find the pairs $(x, y)$ with $x^2 + (y - 1)^2 = 5$. @ The pairs that satisfy the equation lie around $(0, 1)$.",
    "So 35 is divisible by 5 (5 × 7), and is not prime.",
    "We need the last digit of $7^2 = 49$. | The last digit of $7^2 = 49$, which is 9, recurs.",
    "The last digit of $7^2 = 49$ is 9.",
    "It is the same as the last digit of $(2 \\cdot 7)^2 = 14^2$.",
    "So $b = 5$ does not satisfy the condition $5 \\le 30 < 5^2$.",
    "We solve $t^2 + 4t - 2000 = 0$. | The positive root is: $t = \\frac{85.5}{2}$.",
    "Then:\n$$a + 2b = 3$$\n$$a + 4b = 5$$\n$$a + 8b = 20$$ | Subtract the first equation from the second:\n"
    "$$(a + 4b) - (a + 2b) = 5 - 3$$",
    "Adding 3 hours to 11, we get 2.",
    "Adding 45 minutes to 2 hours gives 2 hours and 45 minutes.",
    "Adding 10% to 50 gives 55.",
    "Subtracting (1) from (2) gives 4.",
    "He has 10. Adding 3 and 4 gives 17.",
    "Dividing 17 by 5 gives 2 left over.",
    "Dividing 17 by 5 gives 3 with a remainder of 2.",
    "Dividing 6/8 by 2 gives 3/4.",
    "The average of 5 tests and 3 quizzes is 80.",
    "A quarter of 2 hours is 30.",
    "5 more than half of 30 is 20.",
    "It has 3 prime factors (2 * 3 * 5).",
    "The side is 2 + 3, which gives us 25 square feet.",
    "She works 3 x 7, which is 3 weeks.",
    "He scored 18/20, which is 90.",
    "So 2 hours is 30 minutes too long.",
    "We see if the total 5 + 6 = 12.",
    "We can write 12 as 1100.",
    "Factor 12 into 3 and 4.",
    "$1 + 2 + \\cdots + 64 = 127$",
    "The factors of 12 are 3 and 4.",
    "The primes less than 10 are 2, 3, 5, and 7, and 9 is not.",
    "The answer is $\\boxed{\\frac12}$. | The answer is: 0.5",
    "$0.1(6) \\times 6 = 1$",
    "The net is 30 - 80 = ($50).",
    "It takes 1-2 hours + 1 hour = 2-3 hours.",
    "$50 * 20% off = $40",
    "1.45 + 1.00 + 0.30 = 3.15 hours",
    "2^2+1 = 8",
    "2 (1/2) * 4 = 10",
    "60/3 = 20*2 = 40+1",
    "We work modulo 125. | $7^8 = 26^2$",
    "Expanding $\\sin x$ gives $x - x^3/6$.",
    "We have $2(x+1) + 3x$. | Expanding $2(x+1)$, we get $2x + 2 + 3x$.",
    "$x^3 + 1 = (x + 1)(x^2 - x + 1)$ | Next, we factor $x^6 + 1$.",
    "We need $(a+b)^2 = a^2 + b^2$. | So $ab = 0$.",
    "The distances agree: $(x-1)^2 = (x-3)^2$.",
    "The terms are equal when $3x = 2x = y$.",
    "Put in 1. This gives us: $$p(1)^2 + p(1)^2 = p(1) \\cdot p(1)$$",
    "$m^2 = 1 \\implies m = \\pm 1$",
    "$3x(x - 2) = 0$ | So $x - 2 = 0$.",
    "The points are $$x = \\frac{1 - \\sqrt5}{2}, \\quad x = -2$$",
    "We need to solve:\n12/s + t/60 = 5\n12/(s+3) + t/60 = 3",
    "x + y = 10. Subtract: y - x = 2.",
    "We have $x + y = 10$. | The perimeter is 24, so we can write $y = 12 - x$.",
    "The first line is $2x + y = 3$. | Rewriting the second line gives $y = -2x + 5$.",
    "$x^2 = 4$ | So the value of $x$ is $2$. | The value of $x$ is $-2$.",
    "$x = 0.25$ | So the value of $x$ is $25$.",
    "$x^2 - 9 = 0$ | The squares of the roots are 9 and 9.",
    "$a^4 = 2025$, so $a = \\pm 3\\sqrt5$. | The roots are $3\\sqrt5$ and $\\sqrt5$.",
    "$x + y = 7$. The possible pairs are $(x, y) = (1, 12), (2, 6), (3, 4)$, and we test each.",
    "$3n + 1 < 20$ | Subtracting 1 from both sides, $3n \\le 18$.",
    "$7n \\ge 100$ | Dividing both sides by 7, $n \\ge 14.3$.",
    "Let $abc = 1$. @ By AM-GM, $a + b + c \\ge 3abc$.",
    "A triangle has sides a, b and c. @ By Cauchy-Schwarz, $a^2 + b^2 + c^2 \\le 2(ab + bc + ca)$.",
    "Mod 9: b + c = 0, so b + c = 9.",
    "$2a + b = 7$ and $a - b = 2$. | Add them:\n\\[ 2a + b = 7 \\]\n\\[ + \\quad a - b = 2 \\]\n\\[ 3a = 9 \\]",
    "2a + b = 7 and a - b = 2. | Add them:\n2a + b = 7\n+ a - b = 2\n3a = 9",
    "We need $a + 6d = 50$. | We get 1 + 6 * 8 = 50, which simplifies to 1 + 48 = 49. So a is 2.",
    "These simplify to:\n$$3q = 6 \\implies q = 2,$$\n$$5q = 10 \\implies q = 2,$$\n$$7q = 21 \\implies q = 3.$$",
    "The axis is $x = 4$. | Substituting $x = 1 + 3t$ into the equation of the circle gives $25t^2 - 10t = 0$.",
]


def diagnosis_of(text: str, form: int = 2) -> Diagnosis:
    problem, _, chain = re.sub("«(.*?)~(.*?)»", rf"\{form}", text).rpartition(" @ ")
    return diagnose(problem or "Work it out.", chain.split(" | "))


@pytest.mark.parametrize("text", [*CALCULATIONS, *FACTS, *EXPRESSIONS, *EQUATIONS, *INEQUALITIES])
def test_a_slip_fails_its_step_once_and_its_mended_form_does_not(text):
    step = text.partition("«")[0].count(" | ") + 1
    assert [finding.step for finding in diagnosis_of(text, 1).findings] == [step]
    assert diagnosis_of(text).first_error is None


@pytest.mark.parametrize("text", SOUND)
def test_a_sound_look_alike_is_not_accused(text):
    assert diagnosis_of(text).first_error is None


def test_a_slip_in_words_is_quoted_whole():
    (finding,) = diagnosis_of("Well. Adding 12 and 15, we get 28.").findings
    assert finding.evidence.claim.quote == "Adding 12 and 15, we get 28"


def test_an_equation_that_follows_from_a_slip_is_affected_by_it():
    (finding,) = diagnose("Solve 3x + 6 = 33.", ["Subtract 6: 3x = 39.", "Divide by 3: x = 39/3 = 13."]).findings
    assert (finding.step, finding.affects) == (1, (2,))
