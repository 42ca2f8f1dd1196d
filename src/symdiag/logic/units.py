"""Physical units, through Pint: every quantity becomes its magnitude in SI base units."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from symdiag.errors import ProgramError
from symdiag.logic.terms import App, Atom, Num, Term, app, rebuild

UNIT_OPERATORS = frozenset({"qty", "magnitude"})
Dimension = frozenset[tuple[str, Fraction]]
"""Base dimensions with their exponents. The empty set is a pure number."""

_FACTOR = re.compile(r"\s*([*/·]?)\s*([^\W\d]\w{0,39}|°[CF]?|%|1)(?:(?:\^|\*\*)(-?[0-9]))?")
_MAX_FACTORS = 8
_CURRENCY = ("dollar = [currency] = USD", "cent = dollar / 100")
_ANGLES = frozenset({"degree", "turn", "revolution", "revolutions_per_minute"})


@dataclass(frozen=True, slots=True)
class Unit:
    scale: Term
    offset: Fraction
    dimension: Dimension


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Fraction, on_redefinition="ignore")
    for definition in _CURRENCY:
        registry.define(definition)
    return registry


@lru_cache(maxsize=1024)
def read_unit(text: str) -> Unit:
    """A product of named units, such as `kg*m/s^2`. Only single names reach Pint, whose own parser evaluates powers."""
    flat = re.sub(
        r"/\s*\(([^()/]*)\)",
        lambda group: "/" + re.sub(r"(?<=\w)(\s*[*·]\s*|\s+)(?=\w)", "/", group[1].replace("**", "^")),
        text,
    )
    factors = list(_FACTOR.finditer(flat))
    if "".join(factor[0] for factor in factors) != flat.rstrip() or not 0 < len(factors) <= _MAX_FACTORS:
        raise ProgramError(f'{text[:40]!r} is not a unit; write names joined by * and /, as in "kg*m/s^2"')
    scale, offset, half_turns = Fraction(1), Fraction(0), 0
    exponents: dict[str, Fraction] = {}
    for sign, name, written in (factor.groups() for factor in factors):
        times = int(written or 1) * (-1 if sign == "/" else 1)
        size, zero, is_angle, dimension = _named(name)
        scale *= size**times
        half_turns += is_angle * times
        offset = zero if len(factors) == times == 1 else offset
        for base, exponent in dimension:
            exponents[base] = exponents.get(base, Fraction(0)) + exponent * times
    exact = app("*", Num(scale), app("^", App("pi"), Num(Fraction(half_turns)))) if half_turns else Num(scale)
    return Unit(exact, offset, frozenset(pair for pair in exponents.items() if pair[1]))


def _named(name: str) -> tuple[Fraction, Fraction, bool, Dimension]:
    """A unit's size, its zero point, whether the size is a multiple of pi, and its dimension."""
    if name == "1":
        return Fraction(1), Fraction(0), False, frozenset()
    registry = _registry()
    try:
        zero, one, two = (registry.Quantity(Fraction(n), name).to_base_units().magnitude for n in range(3))
        unit = registry.Unit(name)
        is_angle = registry.get_name(name) in _ANGLES if name.isidentifier() else name == "°"
    except Exception:  # Pint raises many unrelated types for a bad name
        raise ProgramError(f"{name!r} is not a known unit; leave counted things without one") from None
    if two - one != one - zero:
        raise ProgramError(f"{name!r} is not a linear unit; write its logarithm out")
    size = Fraction(one - zero)
    if is_angle:
        size = (size / Fraction(registry.Quantity(Fraction(180), "degree").to("radian").magnitude)).limit_denominator()
    dimension = frozenset((base.strip("[]"), Fraction(times)) for base, times in unit.dimensionality.items())
    return size, Fraction(zero), is_angle, dimension


def to_base_units(term: Term) -> Term:
    match term:
        case _ if UNIT_OPERATORS.isdisjoint(term.operators):
            return term
        case App("approx", (left, right, App("qty", (tolerance, Atom(text))))):
            width = app("*", to_base_units(tolerance), read_unit(text).scale)
            return app("approx", to_base_units(left), to_base_units(right), width)
        case App("qty", (value, Atom(text))):
            unit = read_unit(text)
            scaled = app("*", to_base_units(value), unit.scale)
            return app("+", scaled, Num(unit.offset)) if unit.offset else scaled
        case App("magnitude", (value, Atom(text))):
            unit = read_unit(text)
            return app("/", app("-", to_base_units(value), Num(unit.offset)), unit.scale)
    return rebuild(term, to_base_units)
