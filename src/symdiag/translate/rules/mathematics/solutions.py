"""Pairs and triples that a chain offers as solutions of the problem's equations."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from symdiag.logic.program import PROBLEM
from symdiag.logic.terms import Sym, Term, app, conjoin, substitute
from symdiag.translate.rules.mathematics import cues
from symdiag.translate.rules.mathematics.mentions import Mention, Phrases, Sentence, Text, since
from symdiag.translate.rules.notation.arrays import parse_array
from symdiag.translate.rules.notation.conventions import Conventions
from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.numerals import RefusedError

OFFERS = Phrases(
    """solutions are, solution is, solutions that satisfy, satisfy the equation, satisfy the original,
    satisfy the given, valid pairs are, valid solutions, solutions to the, is a solution, are solutions"""
)
_REJECTS = Phrases(
    "not, no, none, doesn't, don't, check, whether, if, try, test, candidate-, possible, potential, center, centre"
)
_INTRODUCES = Phrases("is, are, and, or, namely, only, pair-, triple-, solution-, so, thus, hence, therefore, that")
"""After any other word, as in `with centre (3, 3)`, a tuple is something else."""
_MAX_LISTED = 20


@dataclass(frozen=True, slots=True)
class System:
    """A problem that asks for the tuples, such as (x, y), which satisfy some equations in just those letters."""

    unknowns: tuple[str, ...]
    equations: Term

    def offered(self, sentence: Sentence, conventions: Conventions) -> Iterator[tuple[Mention, Term]]:
        """Each tuple that a sentence calls a solution, with the equations at that tuple."""
        if not OFFERS.occur_in(sentence.words) or _REJECTS.occur_in(since(sentence.words, "find")):
            return
        mentions = sentence.mentions[:_MAX_LISTED]
        tuples = [
            entries for each in mentions for side in each.formula.sides if (entries := entries_of(side, conventions))
        ]
        if any(letters_of(entries) != self.unknowns for entries in tuples if any(entry.names for entry in entries)):
            return
        for mention in mentions:
            values = entries_of(mention.formula.sides[-1], conventions)
            if (
                len(values) == len(self.unknowns)
                and not any(value.names for value in values)
                and (not cues.content(mention.before[-1:]) or _INTRODUCES.end(mention.before))
                and not cues.is_denied(mention)
            ):
                yield mention, substitute(self.equations, dict(zip(self.unknowns, values, strict=True)))


def system_of(text: Text) -> System | None:
    formulas = [each.formula for sentence in text.sentences if sentence.step == PROBLEM for each in sentence.mentions]
    named = {letters_of(entries_of(formula.sides[0], text.conventions)) for formula in formulas} - {()}
    if len(named) != 1 or {"or", "not", "point", "points"} & set(text.problem_words):
        return None
    (unknowns,) = named
    pairs = [
        (each.sides[0].term, each.sides[1].term) for each in formulas if each.relations == ["="] and not each.modulus
    ]
    equations = [app("=", left, right) for left, right in pairs if left and right]
    if not equations or len(equations) < len(pairs) or any(not each.names <= set(unknowns) for each in equations):
        return None
    return System(unknowns, conjoin(equations))


def entries_of(side: Side, conventions: Conventions) -> list[Term]:
    with suppress(RefusedError):
        if side.term is None and side.has(",") and not side.has("±", "∓"):
            return [row[0] for row in parse_array(side.tokens, conventions, cross=False)]
    return []


def letters_of(entries: list[Term]) -> tuple[str, ...]:
    names = tuple(entry.name for entry in entries if isinstance(entry, Sym))
    return names if len(set(names)) == len(entries) else ()
