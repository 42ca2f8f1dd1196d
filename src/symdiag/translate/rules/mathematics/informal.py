"""Informal ways of writing a side, which the grammar reads as something else."""

import re
from collections.abc import Iterator

from symdiag.logic.terms import Term
from symdiag.translate.rules.notation.conventions import Conventions
from symdiag.translate.rules.notation.formulas import Side, read_side
from symdiag.translate.rules.notation.signs import Kind
from symdiag.translate.rules.notation.tokens import tokenize

_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_MAX_TOKENS = 40
_RESPELLINGS = (
    (re.compile(r"([0-9]\.[0-9]*)\(([0-9]+)\)"), r"\1\\overline{\2}"),  # 0.1(6) repeats
    (re.compile(r"\b([0-9]+) ?\(([0-9]+/[0-9]+)\)"), r"(\1 + \2)"),  # 2 (1/2) is a mixed number
    (re.compile(rf"^\(({_NUMBER})\)$"), r"-\1"),  # an accountant's loss
    (re.compile(r"\^([0-9]+[-+][0-9]+)(?![0-9.^])"), r"^(\1)"),
    (re.compile(rf"({_NUMBER}) ?% (?:off|discount)"), r"(1 - \1/100)"),
    (re.compile(rf"({_NUMBER}) ?% (?:increase|markup|raise|more)"), r"(1 + \1/100)"),
)
_CLOCK = re.compile(r"\b([0-9]{1,2})\.([0-5][0-9])\b")
_RANGE = re.compile(rf"({_NUMBER})-({_NUMBER})")
_TIMES = ("hour", "hours", "hr", "hrs", "h", "minutes", "am", "pm")


def informal_readings(left: Side, right: Side, conventions: Conventions) -> Iterator[tuple[Term, Term]]:
    """The two sides of a relation, respelled in each way that changes one of them."""
    if len(left.tokens) + len(right.tokens) > _MAX_TOKENS:
        return
    texts = _spelled(left), _spelled(right)
    respellings = [*_RESPELLINGS]
    if right.trailing and right.trailing[0].lower() in _TIMES and not left.has("*", "/", "÷"):
        respellings.append((_CLOCK, r"(\1 + \2/60)"))
    if right.trailing and _RANGE.fullmatch(texts[1]):
        respellings.append((_RANGE, r"\2"))
    for pattern, template in respellings:
        if any(map(pattern.search, texts)):
            one, other = (_read(pattern.sub(template, text), conventions) for text in texts)
            if one and other:
                yield one, other


def _spelled(side: Side) -> str:
    text = "".join(" " * (token.spaced or token.kind is Kind.UNIT) + token.text for token in side.tokens).strip()
    return f"{text} {side.trailing[0]}" if side.trailing and text.endswith("%") else text


def _read(text: str, conventions: Conventions) -> Term | None:
    tokens = [token for token in tokenize(text).tokens if token.kind is not Kind.WORD]
    return term if (term := read_side(tokens, conventions).term) and not term.names else None
