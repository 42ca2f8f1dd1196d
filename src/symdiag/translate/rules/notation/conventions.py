"""What notation means in one chain, and the choices that notation leaves open."""

import re
from dataclasses import dataclass
from enum import Flag, auto


class Style(Flag):
    """Ways to read an ambiguous expression other than the usual one."""

    USUAL = 0
    TIGHT = auto()
    """What is written without spaces binds first: `1/2x`, `6 / 1/2`."""
    PRODUCT = auto()
    """`2\\frac{1}{2}` is a product, not a mixed number."""
    BARE_PERCENT = auto()
    """`20%` is the number 20."""
    RELATIVE_PERCENT = auto()
    """`80 + 10%` adds a tenth of 80."""
    OTHER_ANGLES = auto()
    """Degrees where radians are usual, and the reverse."""
    NATURAL_LOG = auto()
    BINARY_LOG = auto()
    SIGNED_BASE = auto()
    """`-3^2` squares -3."""
    EXCLAMATION = auto()
    FLOOR_BRACKETS = auto()
    REMAINDER = auto()
    """`17 % 5` is a remainder, and `mod` takes only the operand before it."""


@dataclass(frozen=True, slots=True)
class Conventions:
    functions: frozenset[str] = frozenset("fgh")
    """Letters that a bracket applies, where any other letter would multiply it."""
    imaginary: bool = False
    euler: bool = False
    degrees: bool = False
    counting: bool = False
    """`C(5, 2)` and `P(5, 2)` count combinations and permutations."""


_APPLIED = re.compile(r"(?<![A-Za-z\\])([A-Za-z])'*(?:\\left)?\(\s*(?:([A-Za-z])|(-?[0-9]+)|([^(),]{1,20},))\s*(?(4)|\))")
_BARE = re.compile(r"(?<![A-Za-z\\])([A-Za-z])\s*[-+=^*/<>]")
_IMAGINARY = re.compile(r"complex|imaginary|roots? of unity|\bi\^\{?2|e\^\{[^{}]{0,12}i|\\mathrm\{i\}")
_MULTIPLE_OF_I = re.compile(r"[-+] ?[0-9]*i\b(?! ?=)")
_INDEX = re.compile(r"_\{?i|\bi ?(?:=|\\le|<)|\bi\W{0,4}th\b")
_EULER = re.compile(r"\\mathrm\{e\}|\be\^|\bln\b")
_DEGREES = re.compile(r"\\circ\b|°|degree")
_COUNTING = re.compile(r"combination|permutation|choos|ways|binomial")


def conventions_of(text: str) -> Conventions:
    """The conventions that a problem and its chain, taken together, show."""
    bare = set(_BARE.findall(text))
    functions = set("fghφστ") - bare
    for letter, variable, _, _ in _APPLIED.findall(text):
        if letter not in bare or letter in "fgPE" or (variable and variable != letter):
            functions.add(letter)
    return Conventions(
        functions=frozenset(functions),
        imaginary=bool(_IMAGINARY.search(text) or (_MULTIPLE_OF_I.search(text) and not _INDEX.search(text))),
        euler=bool(_EULER.search(text)) and not re.search(r"\bd\^", text),
        degrees=bool(_DEGREES.search(text)),
        counting=bool(_COUNTING.search(text)),
    )
