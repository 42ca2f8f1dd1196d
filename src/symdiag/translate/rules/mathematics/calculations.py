"""A relation between two sides that hold no unknowns, in each of the ways that people mean one."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from symdiag.logic.evaluate import value_of
from symdiag.logic.terms import App, Num, Term, app, conjoin, disjoin, num, uses_operator
from symdiag.translate.rules.mathematics import measures, precision
from symdiag.translate.rules.mathematics.estimates import are_close, estimate, exact_value
from symdiag.translate.rules.mathematics.informal import informal_readings
from symdiag.translate.rules.notation.constructs import radians
from symdiag.translate.rules.notation.conventions import Conventions
from symdiag.translate.rules.notation.formulas import Side, read_side
from symdiag.translate.rules.notation.signs import Kind, vocabulary

ORDERS: dict[str, Callable[[float | Fraction, float | Fraction], bool]] = {
    "<": operator.lt,
    "=<": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
EQUALITIES = ("=", "is", "↦", "≈", "≡")

_ROUGH = 0.02
"""The share of a value that `≈` may be out by, whatever digits are written."""
_TABLE_ERROR = 0.002
"""The same for a value of a root, logarithm or sine, which is worked out from rounded parts."""
_LOOSE_PLACES = 2
_IRRATIONAL = vocabulary("sqrt root ^ pi exp ln log sin cos tan asin acos atan")
_MANY = 20
"""Beyond this, the nearest whole number will do for a value."""
_VERY_MANY = 200
"""And beyond this, so will the whole number on either side."""
_POWERS, _PI = frozenset("^"), frozenset({"pi"})
_FALLS = vocabulary("loss decrease drop decline less fewer lower short shortfall deficit debt below down reduction")
"""After a number, these stand for its minus sign."""
_HEDGES = vocabulary("roughly approximately approx about rounded")
_MAX_RUN_ON = 4
_MAX_READINGS = 6


@dataclass(slots=True)
class Link:
    """One relation of a formula, with the sides that it joins."""

    left: Side
    relation: str
    right: Side
    modulus: Term | None = None
    nearby: frozenset[measures.Measure] = frozenset()
    """Units that its numbers may be in, though they are not written beside them."""
    after: tuple[str, ...] = ()
    """The first few words after its formula."""
    is_running: bool = False
    """The link before it was part of a running calculation."""


def holds(formula: Term) -> bool | None:
    """Whether a closed formula looks true, or None if that cannot be told quickly."""
    match formula:
        case App("and" | "or" as op, parts):
            truths = [holds(part) for part in parts]
            return (op == "or") if (op == "or") in truths else None if None in truths else op == "and"
        case App("not", (inner,)):
            return None if (truth := holds(inner)) is None else not truth
        case App("approx", (left, right, Num(width))):
            gap = estimate(app("-", left, right))
            return None if gap is None else abs(gap) <= width * (1 + 1e-9)
        case App("=", (_, App("set"))):
            pass
        case App(op, (left, right)) if op in ORDERS or op in ("=", "\\="):
            return _compare(op, left, right)
    value = value_of(app("ite", formula, num(1), num(0)))
    return None if value is None else bool(value)


def _compare(op: str, left: Term, right: Term) -> bool | None:
    if (one := exact_value(left)) is not None and (other := exact_value(right)) is not None:
        return ORDERS[op](one, other) if op in ORDERS else (one == other) == (op == "=")
    first, second = estimate(left), estimate(right)
    if first is None or second is None:
        return None
    if are_close(first, second):
        return op in ("=", "=<", ">=")
    return ORDERS[op](first.real, second.real) if op in ORDERS else op != "="


@dataclass(slots=True)
class Calculator:
    conventions: Conventions
    exact: set[Fraction] = field(default_factory=set)
    """Decimals that the problem states or that were worked out exactly, and so are not rounded."""

    def literal(self, link: Link, left: Term, right: Term) -> Term:
        """What a link says of these readings of its sides."""
        if link.relation not in EQUALITIES:
            return app(link.relation, left, right)
        if link.modulus is not None and (link.relation == "≡" or not holds(app("=", left, right))):
            if (value := exact_value(left)) is not None and value.denominator > 1:
                left, right = num(value.numerator), app("*", num(value.denominator), right)
            elif (value := exact_value(right)) is not None and value.denominator > 1:
                left, right = app("*", num(value.denominator), left), num(value.numerator)
            if isinstance(right, Num) and 0 <= right.value < (exact_value(link.modulus) or 0):
                return app("=", app("mod", left, link.modulus), right)
            return app("=", app("mod", left, link.modulus), app("mod", right, link.modulus))
        if link.right.remainder is not None and isinstance(left, App) and left.op == "/":
            (dividend, divisor), rest = left.args, link.right.remainder
            whole = app("=", dividend, app("+", app("*", divisor, right), rest))
            return whole if holds(app("<", rest, app("abs", divisor))) else conjoin([whole, app("<", rest, divisor)])
        if link.left.lower or link.right.lower:
            lefts, rights = (left, link.left.lower or left), (right, link.right.lower or right)
            pairs = [[self._equation(link, one, other) for other in rights] for one in lefts]
            if link.left.lower and link.right.lower:
                return disjoin([conjoin([pairs[0][0], pairs[1][1]]), conjoin([pairs[0][1], pairs[1][0]])])
            return disjoin([pairs[0][0], pairs[1][1]])
        return self._equation(link, left, right)

    def _equation(self, link: Link, left: Term, right: Term) -> Term:
        equation = app("=", left, right)
        may_be_rounded = link.relation == "≈" or precision.decimals(link.left) or precision.decimals(link.right)
        if not may_be_rounded or holds(equation):
            return equation
        width = self._width(link, left, right)
        return app("approx", left, right, precision.as_tolerance(width)) if width else equation

    def _width(self, link: Link, left: Term, right: Term) -> float:
        width = precision.slack(link.right, right, self.exact)
        inputs = [precision.significant_digits(text) for text, _, _ in precision.decimals(link.left)]
        results = [precision.significant_digits(text) for text, _, _ in precision.decimals(link.right)]
        if link.relation == "≈" or not results or not inputs or max(results) <= min(inputs) + 2:
            width += precision.slack(link.left, left, self.exact)
        size = abs(estimate(right) or 0)
        if link.relation == "≈" and results and precision.is_numeral(right):
            return _LOOSE_PLACES * width + (_TABLE_ERROR if _is_irrational(left) else _TABLE_ERROR / 2) * size
        if link.relation == "≈":
            return max(width, _ROUGH * size, _last_whole_place(right))
        return max(width, _TABLE_ERROR * size) if results and _is_irrational(left) else width

    def kinder(self, link: Link) -> Iterator[Term]:
        """The other things that the link could mean."""
        lefts, rights = (side.readings(self.conventions)[:_MAX_READINGS] for side in (link.left, link.right))
        for left in lefts:
            for right in rights:
                yield self.literal(link, left, right)
        if link.relation not in EQUALITIES or link.right.remainder is not None:
            return
        left, right = lefts[0], rights[0]
        for start in self._run_on(link.right) if link.right.is_followed or link.is_running else ():
            for reading in lefts:
                yield self.literal(link, reading, start)
        if link.left.has("%") != link.right.has("%"):
            yield self.literal(link, left, app("/", right, num(100)))
        if link.relation == "is" and _is_quotient(left):  # `18/20, which is 90`
            yield self.literal(link, app("*", left, num(100)), right)
        for whole, value in self._whole_results(lefts, right):
            if precision.decimals(link.left) or abs(estimate(whole) or 0) > _MANY or link.relation == "≈":
                yield app("=", app("round", value), whole)
            is_large = bool(precision.decimals(link.left)) and abs(estimate(whole) or 0) > _VERY_MANY
            if link.relation == "≈" or _is_quotient(left) or link.right.has("%") or is_large:
                yield _rounded(value, whole)
        for modulus in self.conventions.moduli:
            is_reduced = abs(right.value) <= modulus if isinstance(right, Num) else not uses_operator(right, _POWERS)
            if is_reduced or (modulus > _MANY and not isinstance(right, Num)):
                yield self.literal(replace(link, modulus=num(modulus)), left, right)
        if uses_operator(left, _PI) != uses_operator(right, _PI):
            yield app("approx", left, right, precision.as_tolerance(_TABLE_ERROR * abs(estimate(right) or 0)))
            yield self.literal(link, radians(left), right)
            yield self.literal(link, left, radians(right))
        if not _FALLS.isdisjoint(link.after):
            yield from (self.literal(link, app("abs", reading), right) for reading in lefts)
        if not _HEDGES.isdisjoint(link.after):
            yield self.literal(replace(link, relation="≈"), left, right)
        for pair in informal_readings(link.left, link.right, self.conventions):
            yield self.literal(link, *pair)
        yield from self._in_other_units(link, left, right)
        yield from self._in_other_bases(link)

    def _whole_results(self, lefts: list[Term], right: Term) -> list[tuple[Term, Term]]:
        """A whole number or percentage on the right, with each value that it could be rounded from."""
        value = exact_value(right) if precision.is_numeral(right) else None
        if isinstance(right, Num):
            return [(right, lefts[0])] if right.value.denominator == 1 else []
        if value is None or (value * 100).denominator > 1:
            return []
        return [(Num(value * 100), each) for each in (app("*", lefts[0], num(100)), *lefts)]

    def _run_on(self, side: Side) -> Iterator[Term]:
        """The first number of `5 × 4` in `2 + 3 = 5 × 4 = 20`, where the sign = only means "makes"."""
        cuts = [index for index, token in enumerate(side.tokens) if index and token.kind is Kind.OPERATOR]
        for cut in cuts[:_MAX_RUN_ON]:
            start = read_side(side.tokens[:cut], self.conventions).term
            if start is not None and (precision.is_numeral(start) or start.size <= 3):
                yield start

    def _in_other_units(self, link: Link, left: Term, right: Term) -> Iterator[Term]:
        found = measures.measures_in(link.left, link.right) | link.nearby
        for factor in measures.prefix_factors(link.left, link.right):
            yield self.literal(link, app("*", left, Num(factor)), right)
        for factor in measures.smaller_units(link.right) if not measures.unit_words(link.left) else ():
            yield self.literal(link, app("/", left, Num(factor)), right)
        if not found:
            return
        one, other = (
            read_side(measures.in_base_units(side), self.conventions).term for side in (link.left, link.right)
        )
        if one is not None and other is not None:
            yield self.literal(link, one, other)
        for factor in sorted(measures.conversions(found)):
            yield self.literal(link, app("*", left, Num(factor)), right)

    def _in_other_bases(self, link: Link) -> Iterator[Term]:
        for base in self.conventions.bases:
            left, right = (side.in_base(base, self.conventions) for side in (link.left, link.right))
            for one, other in ((left, right), (link.left.term, right), (left, link.right.term)):
                if one is not None and other is not None:
                    yield app("=", one, other)

    def conversion(self, link: Link) -> Term | None:
        """`5 km = 5000 m`, between units whose sizes nobody redefines."""
        units = [measures.unit_words(side) for side in (link.left, link.right)]
        if link.relation not in ("=", "≈") or any(len(unit) != 1 or len(unit[0]) != 1 for unit in units):
            return None
        one, other = (measures.measure_of(unit[0]) for unit in units)
        left, right = link.left.term, link.right.term
        if not (one and other and one.is_fixed and other.is_fixed and one.kind == other.kind and one != other):
            return None
        if self.conventions.scaled or not (isinstance(left, Num) and isinstance(right, Num)):
            return None
        is_exact = (one.size / other.size).denominator == 1 or (other.size / one.size).denominator == 1
        converted = app("*", left, Num(one.size / other.size))
        return self._equation(link if is_exact else Link(link.left, "≈", link.right), converted, right)


def _is_quotient(term: Term) -> bool:
    return isinstance(term, App) and term.op == "/"


def _is_irrational(term: Term) -> bool:
    return uses_operator(term, _IRRATIONAL)


def _last_whole_place(term: Term) -> float:
    if not isinstance(term, Num) or term.value.denominator > 1 or not 0 < abs(term.value) < 10**30:
        return 0
    digits = str(abs(term.value))
    return 10.0 ** (len(digits) - len(digits.rstrip("0"))) / (2 if digits.endswith("0") else 1)


def _rounded(term: Term, whole: Term) -> Term:
    """Rounded either way, but not up from less than a half, which nobody does silently."""
    down, up = (app("=", app(op, term), whole) for op in ("floor", "ceiling"))
    return down if abs(estimate(term) or 1) < 0.5 else disjoin([down, up])
