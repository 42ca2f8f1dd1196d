"""Facts about numbers that are said in words, as a table of sentence patterns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from symdiag.logic.terms import ONE, App, Bind, Sym, Term, app, conjoin, disjoin, negate, num
from symdiag.translate.rules.mathematics import cues
from symdiag.translate.rules.mathematics.estimates import exact_value
from symdiag.translate.rules.mathematics.mentions import Sentence
from symdiag.translate.rules.mathematics.patterns import (
    Match,
    Part,
    Patterns,
    ends_clause,
    match,
    opens_clause,
    parts_of,
)

Meaning: TypeAlias = Callable[..., Term]
"""What the numbers of a pattern are said to satisfy."""


def _equals(work: Meaning) -> Meaning:
    """The last number of the pattern is the result of `work` on the others."""
    return lambda *parts: app("=", work(*parts[:-1]), parts[-1])


def _op(name: str) -> Meaning:
    return lambda *parts: App(name, tuple(item for part in parts for item in _items(part)))


def _not(meaning: Meaning) -> Meaning:
    return lambda *parts: negate(meaning(*parts))


def _items(term: Term) -> tuple[Term, ...]:
    return term.args if isinstance(term, App) and term.op == "list" else (term,)


def _divisible(number: Term, divisors: Term) -> Term:
    return conjoin(app("divides", divisor, number) for divisor in _items(divisors))


def _indivisible(number: Term, divisors: Term) -> Term:
    """`Not divisible by 2 and 3` may only deny that both divide it."""
    return disjoin(negate(app("divides", divisor, number)) for divisor in _items(divisors))


def _all_divisors(number: Term, listed: Term) -> Term:
    """A list that does not start at 1 only names some of them."""
    is_whole = _items(listed)[0] == ONE
    return app("=", app("divisors", number), app("set", listed)) if is_whole else _divisible(number, listed)


def _prime_divisors(number: Term, listed: Term) -> Term:
    return app("=", Bind("setof", "p", app("divisors", number), app("prime", Sym("p"))), app("set", listed))


def _all_prime(*parts: Term) -> Term:
    return conjoin(app("prime", number) for number in _items(parts[-1]))


def _all_multiples(*parts: Term) -> Term:
    return conjoin(app("divides", parts[0], number) for number in _items(parts[-1]))


def _coprime(one: Term, other: Term) -> Term:
    return app("=", app("gcd", one, other), num(1))


def _last_digit(number: Term) -> Term:
    return app("mod", number, num(10))


def _between(number: Term, *ends: Term) -> Term:
    return conjoin([app("=<", app("min", *ends), number), app("=<", number, app("max", *ends))])


def _remainder(quotient: Term, rest: Term) -> Term | None:
    is_quotient = isinstance(quotient, App) and quotient.op == "/"
    return app("=", App("mod", quotient.args), rest) if isinstance(quotient, App) and is_quotient else None


def _rounds(unit: str, number: Term, result: Term) -> Term:
    return app("=<", app("abs", app("-", number, result)), app("/", num(unit), num(2)))


_PLACES = {"whole|integer number?": "1", "ten": "10", "hundred": "100", "tenth": "1/10", "hundredth": "1/100"}
_ARE = "are :? ¶?"
_PATTERNS: Patterns[Callable[..., Term | None]] = Patterns(
    {
        "I is also|indeed? a? prime number? itself?": _op("prime"),
        "I is not a? prime number?": _not(_op("prime")),
        "I is a? composite number?": _not(_op("prime")),
        "I is a|an? even number|integer?": _op("even"),
        "I is a|an? odd number|integer?": _op("odd"),
        "I is also|indeed? a perfect square": _op("square"),
        "I is a|the square of an integer": _op("square"),
        "I is not a perfect square": _not(_op("square")),
        "N is a|an integer|whole number?": _op("integer"),
        "N is not a|an integer|whole number?": _not(_op("integer")),
        "N does not give|result in? a|an integer|whole number?": _not(_op("integer")),
        "I is also|indeed? evenly|exactly? divisible by both? J": _divisible,
        "I is not evenly|exactly? divisible by J": _indivisible,
        "I is also|indeed? a multiple of both? J": _divisible,
        "I is not a multiple of J": _indivisible,
        "I is also|indeed? a factor|divisor of I": _op("divides"),
        "I is not a factor|divisor of I": _not(_op("divides")),
        "I divides I": _op("divides"),
        "I does not divide I": _not(_op("divides")),
        "I and I are relatively prime": _coprime,
        "I and I are coprime": _coprime,
        "I and I are not relatively prime": _not(_coprime),
        "I and I are not coprime": _not(_coprime),
        "I and I have|share no common factor|factors|divisors": _coprime,
        "I and I have|share no common factor|factors|divisors other than I": _equals(_op("gcd")),
        "N is a? fraction|number? less|smaller than N": _op("<"),
        "N is greater|larger|bigger|more than N": _op(">"),
        "Q is|lies between N and N": _between,
        "I has exactly? I positive? divisors|factors": _equals(_op("divisor_count")),
        "I has a units|last|ones digit of I": _equals(_last_digit),
        "the units|last|ones digit of I is I": _equals(_last_digit),
        "the sum of the? digits of I is I": _equals(_op("digit_sum")),
        "I leaves|has|gives a remainder of I when divided by I": lambda top, rest, by: app(
            "=", app("mod", top, by), rest
        ),
        "N leaves|has|gives a remainder of I": _remainder,
        "the remainder of|when N is I": _remainder,
        **{
            pattern: partial(_rounds, unit)
            for place, unit in _PLACES.items()
            for pattern in (
                f"Q rounded to the nearest {place} is Q",
                f"rounding Q to the nearest {place} ,? we? get|gives us? Q",
            )
        },
        "the remainder when I is divided by I is I": _equals(_op("mod")),
        "when I is divided by I ,? the remainder is I": _equals(_op("mod")),
        "the greatest|highest common divisor|factor (? gcd|gcf|hcf? )? of K is I": _equals(_op("gcd")),
        "the gcd|gcf|hcf of K is I": _equals(_op("gcd")),
        "the least|lowest common multiple (? lcm? )? of K is I": _equals(_op("lcm")),
        "the lcm of K is I": _equals(_op("lcm")),
        f"the? positive? divisors|factors of I {_ARE} K": _all_divisors,
        f"the common divisors|factors of K {_ARE} K": lambda numbers, each: _all_divisors(_op("gcd")(numbers), each),
        f"the prime divisors|factors of I {_ARE} K": _prime_divisors,
        f"the primes|prime numbers? less|smaller than I {_ARE} K": _all_prime,
        f"the primes|prime numbers? between|from I and|to I {_ARE} K": _all_prime,
        f"the multiples of I {_ARE} K": _all_multiples,
        f"the multiples of I less|smaller than I {_ARE} K": _all_multiples,
        f"the multiples of I between|from I and|to I {_ARE} K": _all_multiples,
        "the prime factorization|factorisation of I is :? ¶? I": _op("="),
    }
)


@dataclass(frozen=True, slots=True)
class NumberFact:
    formula: Term
    start: int
    end: int
    is_asserted: bool


def facts_in(sentence: Sentence) -> Iterator[NumberFact]:
    patterns = _PATTERNS.among(sentence.words) if sentence.mentions else []
    parts = parts_of(sentence) if patterns else []
    words = [part.word for part in parts]
    for start, part in enumerate(parts):
        if (part.side and part.side.is_closed) or part.word in ("the", "when", "rounding", "factors", "divisors"):
            rest = _clause(parts, start)
            for pattern, meaning in patterns if rest else ():
                if (found := match(pattern, rest, 0)) and _ends_fact(rest, found):
                    lists = ([side.term for side in sides if side.term] for sides in found.slots)
                    formula = meaning(*(App("list", tuple(terms)) if terms[1:] else terms[0] for terms in lists))
                    is_asserted = not (
                        cues.casts_doubt(words[max(start - 8, 0) : start])
                        or words[-1] == "?"
                        or cues.DENIAL.occur_in(words[start + found.end :][:6])
                    )
                    if formula is not None:
                        yield NumberFact(formula, part.start, rest[found.end - 1].end, is_asserted)
                    break


def _ends_fact(parts: list[Part], found: Match) -> bool:
    """In `2, 3 and 9 is not`, and in `the last digit of 9^2 = 81`, the last number starts another clause."""
    is_subject = len(found.slots[-1]) > 1 and [part.word for part in parts[found.end : found.end + 1]] == ["is"]
    terms = [side.term for slot in found.slots[-2:] for side in slot if side.term]
    is_one_formula = len(terms) == 2 and parts[found.end - 1].index == parts[found.end - 2].index
    is_worked_out = is_one_formula and exact_value(terms[0]) == exact_value(terms[1])
    return ends_clause(parts, found.end) and not is_subject and not is_worked_out


def _clause(parts: list[Part], start: int) -> list[Part]:
    """The parts from `start` on, if what stands there is the subject of a clause."""
    part = parts[start]
    if part.side and [each.word for each in parts[start + 1 : start + 3]] == [",", "which"]:
        return [part, *parts[start + 3 :]] if start and parts[start - 1].word in cues.HAS_VALUE else []
    first = start
    while first > 1 and parts[first - 1].word == "is" and parts[first - 2].index == part.index:
        first -= 2
    is_about_letter = first < start and (side := parts[first].side) is not None and isinstance(side.term, Sym)
    is_opened = opens_clause(parts, first) or (first < start and parts[first - 1].word == ",")
    return parts[start:] if is_opened and not is_about_letter else []
