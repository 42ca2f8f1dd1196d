"""The units that a calculation may change between without saying so."""

import re
from dataclasses import dataclass
from fractions import Fraction

from symdiag.translate.rules.notation.formulas import Side
from symdiag.translate.rules.notation.signs import Kind, Token


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    kind: str
    size: Fraction
    is_fixed: bool
    """Not so a day, which may be a working day, or a ton, which differs between countries."""


def _table(kinds: dict[str, str]) -> dict[str, Measure]:
    table = {}
    for kind, listing in kinds.items():
        for entry in listing.split(","):
            size, name, *others = entry.split()
            measure = Measure(name, kind, Fraction(size.lstrip("~")), not size.startswith("~"))
            table.update(dict.fromkeys((name, name + "s", *others), measure))
    return table


MEASURES = _table(
    {
        "time": """0.001 millisecond ms, 1 second sec secs s, 60 minute min mins, 3600 hour hr hrs h mph kph,
            ~86400 day, ~604800 week, ~2628000 month, ~31536000 year yr yrs, ~315360000 decade""",
        "length": """1e-9 nanometer nm, 0.001 millimeter mm millimetres, 0.01 centimeter cm centimetres,
            1 meter m metre metres, 1000 kilometer km kilometres, 0.0254 inch inches, 0.3048 foot feet ft,
            0.9144 yard yd, 1609.344 mile mi""",
        "mass": """0.001 milligram mg, 1 gram g, 1000 kilogram kg kgs, ~28.349523125 ounce oz, 453.59237 pound lb lbs,
            ~907184.74 ton, 1000000 tonne""",
        "volume": """0.001 milliliter ml millilitres, 1 liter l litre litres, ~0.2365882365 cup, ~0.473176473 pint,
            ~0.946352946 quart, ~3.785411784 gallon""",
        "money": "0.01 cent penny pennies, ~0.05 nickel, ~0.1 dime, ~0.25 quarter, 1 dollar",
        "energy": "1 joule j, 1000 kilojoule kj, ~4.184 calorie cal, ~4184 kilocalorie kcal",
        "count": """~2 pair, ~12 dozen, ~100 hundred, ~1e3 thousand k, ~1e5 lakh, ~1e6 million,
            ~1e7 crore, ~1e9 billion, ~1e12 trillion""",
    }
)
_PREFIXED = re.compile(r"[pnuμµmkMG](?:[A-Z][a-zV]?|mol|[gsml]|cal|eV|bar|Ω)|(?:nano|micro|milli|kilo|mega|giga)[a-z]+")
_MUCH_SMALLER = 12
_UNSPOKEN = {"money": "dollar", "count": ""}
"""What a bare number is, beside a unit of each kind."""


def measure_of(words: list[str]) -> Measure | None:
    return MEASURES.get(words[0].lower()) if words else None


def unit_words(side: Side) -> list[list[str]]:
    """The words after each quantity of a side."""
    inner = [token.text.split() for token in side.tokens if token.kind is Kind.UNIT]
    return [*inner, side.trailing] if side.trailing else inner


def measures_in(*sides: Side) -> set[Measure]:
    words = (word.lower() for side in sides for unit in unit_words(side) for word in unit)
    return {MEASURES[word] for word in words if word in MEASURES}


def unspoken(written: set[Measure], words: list[str]) -> set[Measure]:
    """The units named in `words` that a bare number may be in, where a result is in one of those `written`."""
    kinds = {measure.kind for measure in written} - {"count"}
    named = {MEASURES[word] for word in words if word in MEASURES}
    has_coins = any(measure.kind == "money" and measure.name != "dollar" for measure in named)
    return {measure for measure in named if measure.kind in kinds - {"money"}} | (
        {MEASURES["cent"]} if has_coins else set()
    )


def conversions(measures: set[Measure]) -> set[Fraction]:
    """The factors by which a value could change between these units."""
    factors = {
        one.size / other.size for one in measures for other in measures if one.kind == other.kind and one != other
    }
    factors |= {measure.size for measure in measures if measure.kind in _UNSPOKEN}
    factors |= {Fraction(100)} if any(measure.kind == "money" for measure in measures) else set()
    return {factor**power for factor in factors for power in (1, -1, 2, -2, 3, -3)} - {Fraction(1)}


def smaller_units(side: Side) -> list[Fraction]:
    """How many of each much smaller unit make the one that a result is in, as 12 inches make a foot."""
    unit = measure_of(side.trailing)
    others = {other for other in MEASURES.values() if unit and other.kind == unit.kind and other.is_fixed}
    ratios = (unit.size / other.size for other in others if unit)
    return sorted(ratio for ratio in ratios if ratio.denominator == 1 and ratio >= _MUCH_SMALLER)


def prefix_factors(*sides: Side) -> list[Fraction]:
    """Powers of a thousand, if some unit has a prefix such as milli or kilo."""
    words = (word for side in sides for unit in unit_words(side) for word in unit)
    has_prefix = any(_PREFIXED.fullmatch(word) for word in words)
    return [Fraction(1000) ** power for power in (1, -1, 2, -2, 3, -3, 4, -4)] if has_prefix else []


def in_base_units(side: Side) -> list[Token]:
    """The tokens of a side, with each unit replaced by its size."""
    tokens: list[Token] = []
    ending = [Token(Kind.UNIT, " ".join(side.trailing), 0, 0)] if side.trailing else []
    for token in (*side.tokens, *ending):
        if token.kind is not Kind.UNIT:
            tokens.append(token)
        elif size := _size(token.text.split()):
            operand = [tokens.pop()] if tokens and tokens[-1].kind is Kind.NUMBER else []
            scaled = [*operand, _sign("*"), _number(size.numerator), _sign("/"), _number(size.denominator)]
            tokens += [Token(Kind.OPEN, "(", 0, 0), *scaled, Token(Kind.CLOSE, ")", 0, 0)] if operand else scaled
    return tokens


def _size(words: list[str]) -> Fraction | None:
    top = measure_of(words)
    bottom = measure_of(words[words.index("per") + 1 :]) if "per" in words else None
    return (top.size if top else 1) / (bottom.size if bottom else Fraction(1)) if top or bottom else None


def _sign(text: str) -> Token:
    return Token(Kind.OPERATOR, text, 0, 0)


def _number(value: int) -> Token:
    return Token(Kind.NUMBER, str(value), 0, 0)
