"""Values that a chain offers as solutions of an equation which it has just stated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symdiag.logic.program import PROBLEM
from symdiag.logic.terms import Sym, Term, app, substitute
from symdiag.translate.rules.mathematics import cues, precision
from symdiag.translate.rules.mathematics.calculations import holds
from symdiag.translate.rules.mathematics.mentions import EXPRESSION, NEW_LINE, RELATION, Mention, Phrases, Sentence
from symdiag.translate.rules.mathematics.solutions import entries_of, letters_of
from symdiag.translate.rules.mathematics.stated import Stated
from symdiag.translate.rules.notation.signs import vocabulary

_KEY_WORDS = vocabulary("solution solutions roots pairs combinations triples solved")
_OFFERS = Phrases(
    """solutions are, solution is, roots are, equation are, equation is satisfied by, valid pairs are, valid solutions,
    valid combinations, solved to give"""
)
_SUGGESTS = Phrases("possible pairs, possible combinations, possible solutions, possible triples, possible pairs are")
"""These offer solutions only straight after the equation, and only if nothing then tests them."""
_APPROVES = Phrases("valid, is a solution, is a valid solution, are solutions, is a root, works")
_TESTS = Phrases(
    "not, no, none, doesn't, don't, check-, whether, try, test-, candidate-, potential, rational, approximat-, mod-"
)
_CHECKS = Phrases("check-, try, test-, substitut-, plug-, verif-, which of")
_LINKS = frozenset((",", ":", "and", "or", "first", NEW_LINE, RELATION, EXPRESSION))
_REMEMBERED = 30
_REMARK, _FEW_WORDS = 4, 6
_MAX_LISTED = 40


@dataclass(slots=True)
class _Offer:
    first: Mention
    last: Mention
    values: dict[str, Term]
    """A lone number is filed under no letter."""


def offered(sentence: Sentence, history: Sequence[Stated]) -> Iterator[tuple[Term, str]]:
    """The equation at each offer that satisfies none of the recent equations in its letters, and the offer's text."""
    if _KEY_WORDS.isdisjoint(sentence.words):
        return
    equations = [old for old in history[-_REMEMBERED:] if not (old.subject and not old.equation.right.names)]
    for offer in _offers(sentence.mentions[:_MAX_LISTED]):
        earlier = [old for old in equations if offer.first.position > old.mention.position]
        values = offer.values
        if "" in values and earlier and len(earlier[-1].equation.names) == 1:
            values = dict.fromkeys(earlier[-1].equation.names, values[""])
        rivals = [old for old in earlier if old.equation.names == values.keys()]
        if rivals and rivals[-1].is_pure and _is_offered(offer, rivals[-1]):
            rivals = rivals[-1:] if rivals[-1].mention.before[-2:] == ["the", "equation"] else rivals
            claims = [substitute(app("=", old.equation.left, old.equation.right), values) for old in rivals]
            if all(holds(claim) is False for claim in claims) and not _may_be_modular(offer.first):
                source = offer.first.text.sources[sentence.step]
                yield claims[-1], source[offer.first.formula.start : offer.last.formula.end]


def _may_be_modular(mention: Mention) -> bool:
    return any("mod" in source for source in mention.text.sources[max(mention.step - 1, 0) : mention.step + 1])


def _offers(mentions: list[Mention]) -> Iterator[_Offer]:
    """`x = 1 and y = 2`, `(x, y) = (1, 2), (3, 4)`, and lone numbers."""
    letters: tuple[str, ...] = ()
    offer: _Offer | None = None
    for mention in mentions:
        sides, conventions = mention.formula.sides, mention.text.conventions
        if mention.formula.relations not in ([], ["="]) or any(map(precision.decimals, sides)) or sides[-1].lower:
            continue
        letter, value = sides[0].term, sides[-1].term
        if isinstance(letter, Sym) and value and not value.names:
            is_joined = offer and mention.words_since(offer.last) in ([","], ["and"], [",", "and"])
            if offer and is_joined and letter.name not in offer.values:
                offer.last, offer.values[letter.name] = mention, value
                continue
            yield from filter(None, [offer])
            offer = _Offer(mention, mention, {letter.name: value})
        elif value and not value.names and len(sides) == 1:
            yield _Offer(mention, mention, {"": value})
        elif entries := entries_of(sides[-1], conventions):
            letters = letters_of(entries_of(sides[0], conventions)) if len(sides) == 2 else letters
            if len(letters) == len(entries) and not any(entry.names for entry in entries):
                yield _Offer(mention, mention, dict(zip(letters, entries, strict=True)))
    yield from filter(None, [offer])


def _is_offered(offer: _Offer, equation: Stated) -> bool:
    between, before = offer.first.words_since(equation.mention), offer.first.before
    if equation.is_ambiguous or cues.is_denied(offer.last):
        return False
    after = [word for word in cues.content(offer.last.after) if word not in _LINKS]
    if len(offer.values) > 1 and _APPROVES.begin(after) and not _TESTS.occur_in(after[:_REMARK]):
        return equation.mention.step >= offer.first.step - 1
    while before and before[-1] in _LINKS:
        before = before[:-1]
    if _TESTS.occur_in([*offer.first.before, *offer.last.after[:_REMARK]]):
        return False
    if equation.mention.sentence is offer.first.sentence and between and between[0] == "are":
        return equation.mention.before[-2:] == ["the", "equation"] and _LINKS.issuperset(between[1:])
    if between is None:
        return len(offer.values) > 1 and equation.mention.step == PROBLEM and _OFFERS.end(before)
    if _TESTS.occur_in(between):
        return False
    if len(offer.values) == 1:
        lead = between[: len(between) - len(offer.first.before) + len(before)]
        is_plain = {EXPRESSION, RELATION}.isdisjoint(lead) and len(cues.content(lead)) <= _FEW_WORDS
        is_plain = is_plain and not equation.equation.is_linear and "of" not in before[-4:-2]
        return is_plain and _OFFERS.end(before) and _LINKS.issuperset(offer.last.after[:-1])
    return _OFFERS.end(before) or (_SUGGESTS.end(before) and not _CHECKS.occur_in(offer.last.sequel))
