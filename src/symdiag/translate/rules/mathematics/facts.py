"""Facts about numbers that are said in words, as a table of sentence patterns."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from symdiag.logic.terms import App, Bind, Sym, Term, app, conjoin, disjoin, negate, num
from symdiag.translate.rules.mathematics import cues, precision
from symdiag.translate.rules.mathematics.estimates import exact_value
from symdiag.translate.rules.mathematics.mentions import NEW_LINE, Mention, Phrases, Sentence
from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.sentences import Run
from symdiag.translate.rules.notation.signs import vocabulary

Meaning: TypeAlias = Callable[..., Term]


def _equals(work: Meaning) -> Meaning:
    """The last number of the pattern is the result of `work` on the others."""
    return lambda *parts: app("=", work(*parts[:-1]), parts[-1])


def _op(name: str) -> Meaning:
    return lambda *parts: App(name, tuple(item for part in parts for item in _items(part)))


def _items(term: Term) -> tuple[Term, ...]:
    return term.args if isinstance(term, App) and term.op == "list" else (term,)


def _divisible(number: Term, divisors: Term) -> Term:
    return conjoin(app("divides", divisor, number) for divisor in _items(divisors))


def _indivisible(number: Term, divisors: Term) -> Term:
    """`Not divisible by 2 and 3` may only deny that both divide it."""
    return disjoin(negate(app("divides", divisor, number)) for divisor in _items(divisors))


def _all_divisors(number: Term, listed: Term) -> Term:
    return app("=", app("divisors", number), app("set", listed))


def _prime_divisors(number: Term, listed: Term) -> Term:
    return app("=", Bind("setof", "p", app("divisors", number), app("prime", Sym("p"))), app("set", listed))


_WE_GET = ",? we|you? get|gives|yields|obtain|equals us?"
_TABLE: dict[str, Meaning] = {
    "I is also|indeed? a? prime number? itself?": _op("prime"),
    "I is not a? prime number?": lambda number: negate(app("prime", number)),
    "I is a? composite number?": lambda number: negate(app("prime", number)),
    "I is a|an? even number|integer?": _op("even"),
    "I is a|an? odd number|integer?": _op("odd"),
    "I is a perfect square": _op("square"),
    "I is not a perfect square": lambda number: negate(app("square", number)),
    "I is also|indeed? evenly|exactly? divisible by both? J": _divisible,
    "I is not evenly|exactly? divisible by J": _indivisible,
    "I is also|indeed? a multiple of both? J": _divisible,
    "I is not a multiple of J": _indivisible,
    "I is also|indeed? a factor|divisor of I": _op("divides"),
    "I is not a factor|divisor of I": lambda divisor, number: negate(app("divides", divisor, number)),
    "I divides I": _op("divides"),
    "I does not divide I": lambda divisor, number: negate(app("divides", divisor, number)),
    "N is a? fraction|number? less|smaller than N": _op("<"),
    "N is greater|larger|bigger than N": _op(">"),
    "I has exactly? I positive? divisors|factors": _equals(_op("divisor_count")),
    "I has a units|last|ones digit of I": _equals(lambda number: app("mod", app("abs", number), num(10))),
    "I leaves|has|gives a remainder of I when divided by I": lambda top, rest, by: app("=", app("mod", top, by), rest),
    "the remainder when I is divided by I is I": _equals(_op("mod")),
    "the greatest|highest common divisor|factor (? gcd|gcf|hcf? )? of K is I": _equals(_op("gcd")),
    "the gcd|gcf|hcf of K is I": _equals(_op("gcd")),
    "the least|lowest common multiple (? lcm? )? of K is I": _equals(_op("lcm")),
    "the lcm of K is I": _equals(_op("lcm")),
    "the positive? divisors|factors of I are :? ¶? K": _all_divisors,
    "the prime divisors|factors of I are :? ¶? K": _prime_divisors,
    "the prime factorization|factorisation of I is :? ¶? I": _op("="),
    "the sum of the? digits of I is I": _equals(_op("digit_sum")),
    "the units|last|ones digit of I is I": _equals(lambda number: app("mod", app("abs", number), num(10))),
    "the sum of L is N": _equals(_op("+")),
    "the product of L is N": _equals(_op("*")),
    "the difference between|of N and N is P": _equals(lambda one, other: app("abs", app("-", one, other))),
    "the square root of A is P": _equals(_op("sqrt")),
    "the square of A is N": _equals(lambda number: app("^", number, num(2))),
    "half of A is N": _equals(lambda number: app("/", number, num(2))),
    "twice A is N": _equals(lambda number: app("*", num(2), number)),
    f"adding N to|and N {_WE_GET} N": _equals(_op("+")),
    f"subtracting N from N {_WE_GET} N": _equals(lambda taken, whole: app("-", whole, taken)),
    f"multiplying N by|and N {_WE_GET} N": _equals(_op("*")),
}
"""`N` is a number, `A` one written as a numeral, `P` one that is not negative and `I` a whole one. `L` is a list of two
or more numbers, `K` of two or more whole ones, and `J` of one or more. `a|b` is either word; `a?` may be left out."""

_STARTS = Phrases(
    """so, thus, hence, therefore, then, since, because, as, that, now, but, however, first, second, third, next,
    finally, ¶, :, ;, ⇒, (, the number, indeed, clearly, and the number, well"""
)
_ENDS = frozenset((".", ",", ";", ")", "(", NEW_LINE, ":", "so", "since", "because", "but", "as", "is", "which"))
_KEY_WORDS = vocabulary(
    """prime composite even odd perfect divisible multiple factor factors divisor divisors divides divide than digit
    digits remainder gcd gcf hcf lcm sum product difference square half twice adding subtracting multiplying"""
)
_MAX_LISTED = 100
_MAX_PARTS = 400


@dataclass(frozen=True, slots=True)
class Part:
    """A word, or one side of a formula."""

    word: str
    start: int
    end: int
    side: Side | None = None


@dataclass(frozen=True, slots=True)
class NumberFact:
    formula: Term
    start: int
    end: int
    is_asserted: bool


_PATTERNS = [([tuple(each.split("|")) for each in text.split()], meaning) for text, meaning in _TABLE.items()]


def facts_in(sentence: Sentence) -> Iterator[NumberFact]:
    if not sentence.mentions or _KEY_WORDS.isdisjoint(sentence.words):
        return
    parts = _parts(sentence)[:_MAX_PARTS]
    words = [part.word for part in parts]
    for start, part in enumerate(parts):
        if part.side is None and part.word not in ("the", "half", "twice", "adding", "subtracting", "multiplying"):
            continue
        is_relative = part.side is not None and words[start + 1 : start + 3] == [",", "which"]
        if is_relative and words[start - 1 : start] == ["is"]:
            rest = [part, *parts[start + 3 :]]
        elif _opens_clause(words[max(start - 4, 0) : start], is_number=part.side is not None):
            rest = parts[start:]
        else:
            continue
        for pattern, meaning in _PATTERNS:
            if (found := _match(pattern, rest)) is not None and _ends_clause(rest, found[1]):
                clause = words[max(start - 8, 0) : start]
                is_asserted = (
                    not cues.casts_doubt(clause)
                    and words[-1] != "?"
                    and not cues.DENIAL.occur_in(words[start:][found[1] :][:6])
                )
                yield NumberFact(meaning(*found[0]), part.start, rest[found[1] - 1].end, is_asserted)
                break


def _opens_clause(before: list[str], *, is_number: bool) -> bool:
    if before[-1:] == [","] or (before[-1:] == ["and"] and not is_number):
        return before[-2:-1] != ["#"] or not is_number
    return not before or _STARTS.end(before)


def _ends_clause(parts: list[Part], end: int) -> bool:
    following = [part.word for part in parts[end : end + 3]]
    if following[:1] in ([","], ["and"]) and ("#" in following[1:2] or following[1:] == ["and", "#"]):
        return parts[end - 1].side is None
    return not following or following[0] in _ENDS or following[0] == "and"


def _parts(sentence: Sentence) -> list[Part]:
    mentions = {mention.index: mention for mention in sentence.mentions}
    parts = []
    for index, (item, word) in enumerate(zip(sentence.items, sentence.words, strict=True)):
        parts += _sides(mentions[index]) if isinstance(item, Run) else [Part(word, item.start, item.end)]
    return parts


def _sides(mention: Mention) -> list[Part]:
    formula, parts = mention.formula, []
    for side, relation in zip(formula.sides, [*formula.relations, ""], strict=True):
        start, end = (side.tokens[0].start, side.tokens[-1].end) if side.tokens else (formula.start, formula.end)
        parts.append(Part("#", start, end, side if not formula.modulus else Side([])))
        parts += [Part("is" if relation in ("=", "is") else relation, end, end)] if relation else []
    return parts


def _match(pattern: list[tuple[str, ...]], parts: list[Part]) -> tuple[list[Term], int] | None:
    terms, at = [], 0
    for choices in pattern:
        if choices[0] in "NAPIJKL":
            items, at = _numbers(parts, at, choices[0])
            if len(items) < (2 if choices[0] in "KL" else 1):
                return None
            terms.append(App("list", tuple(items)) if choices[0] in "JKL" else items[0])
        elif at < len(parts) and (parts[at].word in choices or parts[at].word + "?" == choices[-1]):
            at += 1
        elif not choices[-1].endswith("?"):
            return None
    return terms, at


def _numbers(parts: list[Part], at: int, slot: str) -> tuple[list[Term], int]:
    items: list[Term] = []
    end = at
    while at < len(parts) and len(items) < _MAX_LISTED and (term := _number(parts[at].side, slot)) is not None:
        items.append(term)
        end = at = at + 1
        while slot in "JKL" and at < len(parts) and parts[at].word in (",", "and"):
            at += 1
        if at == end:
            break
    return items, end


def _number(side: Side | None, slot: str) -> Term | None:
    if side is None or side.term is None or side.lower or side.remainder or side.choices or precision.decimals(side):
        return None
    if (value := exact_value(side.term)) is None or (slot not in "NL" and value < 0):
        return None
    if slot == "A" and side.term.depth > 1:
        return None
    return side.term if slot in "NALP" or value.denominator == 1 else None
