"""What notation means in one chain, and the choices that notation leaves open."""

import re
from dataclasses import dataclass
from enum import Flag, auto

from symdiag.translate.rules.notation.signs import listed


class Style(Flag):
    """Ways to read an ambiguous expression other than the usual one."""

    USUAL = 0
    TIGHT = auto()
    """What is written without spaces binds first: `1/2x`, `6 / 1/2`."""
    PRODUCT = auto()
    """`2\\frac{1}{2}` is a product, not a mixed number, and so is the end of `1 / 2 × 10^3`."""
    LONG_EXPONENT = auto()
    """`x^1/2` and `2^3k` raise to all that is written together."""
    LEFT_TO_RIGHT = auto()
    """`4 + 8 / 3` divides the sum, and `√9+16` takes the root of one."""
    HYPHEN = auto()
    """`2-1/2` is a mixed number."""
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
    CONTINENTAL = auto()
    """`1.250` is over a thousand, and `1,250` is not."""


USUAL = Style.USUAL


@dataclass(frozen=True, slots=True)
class Conventions:
    functions: frozenset[str] = frozenset("fgh")
    """Letters that a bracket applies, where any other letter would multiply it."""
    imaginary: bool = False
    indexed: bool = False
    """The letter i also counts things."""
    euler: bool = False
    degrees: bool = False
    counting: bool = False
    """`C(5, 2)` and `P(5, 2)` count combinations and permutations."""
    moduli: tuple[int, ...] = ()
    """An equation may hold only up to a multiple of one of these."""
    bases: tuple[int, ...] = ()
    """Numerals may be written in one of these."""
    base: int = 10
    matrices: bool = False
    """Capitals may stand for things that do not commute."""
    vectors: bool = False
    """Any letter may stand for a vector."""
    floors: bool = False
    """Square brackets may round down."""
    scaled: bool = False
    """There is a map or a model, on which an inch may equal a mile."""
    abstract: bool = False
    """The usual signs may stand for other operations, or letters for things that are not numbers."""


# These search the whole chain. Each alternative starts with a plain character, which lets `re` skip ahead to it.
_ARGUMENTS = re.compile(r"\((?<=[A-Za-z']\()\s*(?:([A-Za-z])\s*\)|-?[0-9]+\s*\)|[^(),]{1,20},)")
_APPLIED = re.compile(r"(?<![A-Za-z\\])([A-Za-z])'*(?:\\left)?\Z")
_BARE_BACKWARDS = re.compile(r"[-+=^*/<>]\s*([A-Za-z])(?![A-Za-z\\])")
_IMAGINARY = ("complex", "imaginary", "root of unity", "roots of unity", "\\mathrm{i}")
_POWER_WITH_I = re.compile(r"\^(?:(?<=\bi\^)\{?2|(?<=e\^)\{[^{}]{0,12}i)")
_MULTIPLE_OF_I = re.compile(r"[-+](?:(?:(?<=[0-9}].)|(?<=[0-9}] .)) ?[0-9]*i\b(?! ?=)| ?[0-9b]+i\b)")
_INDEX = re.compile(r"i(?:(?<=_i)|(?<=_\{i)|(?<!\wi)(?: ?(?:=|\\le|<)|\W{0,4}th\b))")
_EULER = re.compile(r"\^(?<=\be\^)"), re.compile(r"ln\b(?<!\wln)"), re.compile(r"\\mathrm\{e\}")
_E_AS_LETTER = re.compile(r"\bd\^|(?<![\w\\])(?<!ln )e ?=(?! ?2\.7)")
_DEGREES = re.compile(r"\\circ\b")
_COUNTING = ("combination", "permutation", "choos", "ways", "binomial")
_MODULUS = re.compile(
    r"(?:mod(?:ulo|ulus)?\b|Mod(?:ulo|ulus)?\b|Z(?<!\wZ)(?:\}?_| ?/)|F(?<!\wF)\}?_|characteristic|GF)"
    r"[\s\\(){}$,;]{0,9}([0-9]{1,7})"
)
_REMAINDER = re.compile(r"divided by[\s\\($]{0,6}([0-9]{1,7})")
_CYCLES = {"units digit": 10, "last digit": 10, "ones digit": 10, "last two digits": 100, "last three digits": 1000}
_CYCLES |= {"unit digit": 10, "clock": 12, "p.m": 12, " pm": 12, "coterminal": 360, "carry": 10}
_BASE = re.compile(r"base[-\s\\($]{0,5}([0-9]{1,2}|[a-z]+)|(binary|ternary|octal|hexadecimal)|[0-9]_\{?([0-9]{1,2})")
_BASE_WORDS, _SUBSCRIPTED_DIGIT = ("base", "nary", "octal", "hexadecimal"), re.compile(r"_(?<=[0-9]_)")
_BASE_NAMES = dict(zip(listed("two three four five six seven eight nine"), range(2, 10), strict=True))
_BASE_NAMES |= {"binary": 2, "ternary": 3, "octal": 8, "hexadecimal": 16}
_SCALED = re.compile(r"\b(?:map|scale|model|represent|blueprint|drawing)", re.IGNORECASE)
_ABSTRACT = re.compile(
    r"\b(?:monoid|semigroup|boolean|cryptarithm|xor)|\b(?:abelian|cyclic) group|\b(?:binary|new) operat"
    r"|\boperat(?:ion|or)s?\b[^.]{0,40}(?:defined|[*∗×]|\\(?:ast|times|cdot)\b)"
    r"|\bdefine[^.]{0,40}\boperat(?:ion|or)s?\b"
)
_OWN_RULES = re.compile(
    r"\b(?:python|javascript|bitwise|legendre|jacobi|precedence|(?:find|spot) the (?:error|mistake))\b|[-+×÷] means"
)
_OWN_PRODUCT = re.compile(r"\b([a-z]) ?(?:\*|∗|\\ast ) ?[a-z] ?=[^=.,]{0,40}(?<![a-z])\1")
_MOST_KEPT = 6
_LONGEST_HEAD = 10


def conventions_of(problem: str, text: str) -> Conventions:
    """The conventions that a problem and its chain, taken together, show."""
    is_indexed = bool(_INDEX.search(text))
    is_imaginary = _has(text, _IMAGINARY) or _POWER_WITH_I.search(text)
    return Conventions(
        functions=_functions(text),
        imaginary=bool(is_imaginary or (not is_indexed and _MULTIPLE_OF_I.search(text))),
        indexed=is_indexed,
        euler=any(pattern.search(text) for pattern in _EULER) and not _E_AS_LETTER.search(text),
        degrees=_has(text, ("°", "degree")) or bool(_DEGREES.search(text)),
        counting=_has(text, _COUNTING),
        moduli=_moduli(problem, text),
        bases=_bases(text),
        matrices="matri" in problem or "eigen" in problem,
        vectors="vector" in problem.lower(),
        floors="[" in problem and _has(problem, ("greatest integer", "integer part", "floor")),
        scaled=bool(_SCALED.search(problem)),
        abstract=any(pattern.search(problem.lower()) for pattern in (_ABSTRACT, _OWN_RULES, _OWN_PRODUCT)),
    )


def _has(text: str, words: tuple[str, ...]) -> bool:
    return any(map(text.__contains__, words))


def _functions(text: str) -> frozenset[str]:
    bare = set(_BARE_BACKWARDS.findall(text[::-1]))
    functions = set("fghφστ") - bare
    for call in _ARGUMENTS.finditer(text):
        if head := _APPLIED.search(text, max(call.start() - _LONGEST_HEAD, 0), call.start()):
            letter, variable = head[1], call[1]
            if letter not in bare or letter in "fgPE" or (variable and variable != letter):
                functions.add(letter)
    return frozenset(functions)


def _moduli(problem: str, text: str) -> tuple[int, ...]:
    written = _MODULUS.findall(text) + (_REMAINDER.findall(problem) if "remainder" in problem else [])
    lowered = text.lower()
    found = [*map(int, written), *(modulus for words, modulus in _CYCLES.items() if words in lowered)]
    return tuple(modulus for modulus in dict.fromkeys(found) if modulus > 1)[:_MOST_KEPT]


def _bases(text: str) -> tuple[int, ...]:
    if not (_has(text, _BASE_WORDS) or _SUBSCRIPTED_DIGIT.search(text)):
        return ()
    written = ("".join(groups) for groups in _BASE.findall(text))
    found = (int(base) if base.isdigit() else _BASE_NAMES.get(base, 10) for base in written)
    return tuple(base for base in dict.fromkeys(found) if base != 10 and 2 <= base <= 36)[:_MOST_KEPT]
