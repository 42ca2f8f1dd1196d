"""A normal form for rational functions over opaque atoms, which proves identities without a solver.

Two terms with the same form are equal wherever both are defined. Different forms prove nothing.
"""

import math
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TypeAlias

from symdiag.logic.arithmetic import MAX_BITS, NoValueError, TooLargeError, bits, factorise, power
from symdiag.logic.printer import format_term
from symdiag.logic.terms import ONE, ZERO, App, Call, Num, Sym, Term, app, num, rebuild

Monomial: TypeAlias = frozenset[tuple[Term, int | Fraction]]
Polynomial: TypeAlias = dict[Monomial, Fraction]
Ratio: TypeAlias = tuple[Polynomial, Polynomial]

MAX_PRODUCTS = 40_000
"""Products of monomials for one term: a few tenths of a second at worst."""
_UNIT: Monomial = frozenset()
_ONE: Polynomial = {_UNIT: Fraction(1)}


@lru_cache(maxsize=4096)
def normal_form(term: Term) -> Ratio | None:
    """Numerator and denominator of a simplified numeric term, or None if they are too large. Do not change them."""
    try:
        return _Expansion().ratio(term)
    except NoValueError:
        return None


def normalise(term: Term) -> Term:
    form = normal_form(term)
    return term if form is None else _ratio_term(form)


def constant_value(term: Term) -> Fraction | None:
    """The rational number that `term` equals wherever it is defined, if its form shows one."""
    top, bottom = normal_form(term) or (_ONE, {})
    if not top:
        return Fraction(0)
    if top.keys() != bottom.keys():
        return None
    quotients = {top[monomial] / bottom[monomial] for monomial in top}
    return quotients.pop() if len(quotients) == 1 else None


def split_linear(term: Term, symbol: Sym) -> tuple[Term, Term] | None:
    """`a` and `b` such that `term` is zero exactly when a * symbol + b is, where neither holds the symbol."""
    top, _ = normal_form(term) or ({}, {})
    slope = {monomial - {(symbol, 1)}: factor for monomial, factor in top.items() if (symbol, 1) in monomial}
    rest = {monomial: factor for monomial, factor in top.items() if (symbol, 1) not in monomial}
    if not slope or any(symbol.name in atom.names for monomial in (*slope, *rest) for atom, _ in monomial):
        return None
    return _term(slope), _term(rest)


def _term(polynomial: Polynomial) -> Term:
    summands = []
    for monomial, factor in polynomial.items():
        parts = sorted(
            (atom if times == 1 else app("^", atom, num(times)) for atom, times in monomial), key=format_term
        )
        parts = parts if parts and factor == 1 else [Num(factor), *parts]
        summands.append(App("*", tuple(parts)) if parts[1:] else parts[0])
    summands.sort(key=format_term)
    return App("+", tuple(summands)) if summands[1:] else summands[0] if summands else ZERO


def _ratio_term(ratio: Ratio) -> Term:
    top, bottom = ratio
    return _term(top) if bottom == _ONE or not top else app("/", _term(top), _term(bottom))


def _atom(term: Term, times: int | Fraction = 1) -> Polynomial:
    return {frozenset({(term, times)}): Fraction(1)}


def _add(left: Polynomial, right: Polynomial, scale: Fraction | int = 1) -> Polynomial:
    total = dict(left)
    for monomial, factor in right.items():
        _accumulate(total, monomial, factor * scale)
    return total


def _accumulate(total: Polynomial, monomial: Monomial, factor: Fraction) -> None:
    factor += total.pop(monomial, 0)
    if bits(factor) > MAX_BITS:
        raise TooLargeError
    if factor:
        total[monomial] = factor


def _prime_powers(value: Fraction) -> dict[int, int]:
    return {**factorise(value.numerator), **{prime: -times for prime, times in factorise(value.denominator).items()}}


class _Expansion:
    def __init__(self) -> None:
        self._products = 0
        self._relations: dict[Term, tuple[int, Polynomial]] = {}
        """For an atom such as sqrt(p) or sin(t): the power of it that is a polynomial in the others."""

    def ratio(self, term: Term) -> Ratio:
        match term:
            case Num(value):
                return ({_UNIT: value} if value else {}), _ONE
            case App("+", args):
                return reduce(self._sum, map(self.ratio, args))
            case App("*", args):
                return reduce(self._product, map(self.ratio, args))
            case App("/", (top, bottom)):
                return self._product(self.ratio(top), self._power(self.ratio(bottom), -1))
            case App("^", (base, Num(exponent))) if exponent.denominator == 1:
                return self._power(self.ratio(base), exponent.numerator)
            case App("^", (base, exponent)):
                return self._root_or_exponential(self._tidy(base), self._tidy(exponent))
            case App("exp", (exponent,)):
                return self._exponential(app("exp", ONE), self._tidy(exponent), 1), _ONE
            case App("ln", (Num(value),)) if value > 0:
                logs = (_add({}, _atom(app("ln", num(prime))), times) for prime, times in _prime_powers(value).items())
                return reduce(_add, logs, {}), _ONE
            case App("ln", (App("exp", (exponent,)),)):
                return self.ratio(exponent)
            case App("sin", (angle,)):
                sine, cosine = app("sin", self._tidy(angle)), app("cos", self._tidy(angle))
                self._relations[sine] = 2, _add(_ONE, _atom(cosine, 2), -1)
                return _atom(sine), _ONE
            case App("cos" | "ln" | "abs" | "factorial" | "binomial" | "//" | "mod"):
                return _atom(rebuild(term, self._tidy)), _ONE
            case Call():
                return _atom(rebuild(term, lambda arg: self._tidy(arg) if _is_arithmetic(arg) else arg)), _ONE
        return _atom(term), _ONE

    def _tidy(self, term: Term) -> Term:
        return _ratio_term(self.ratio(term))

    def _root_or_exponential(self, base: Term, exponent: Term) -> Ratio:
        if isinstance(base, Num) and base.value > 0:
            powers = (self._exponential(num(prime), exponent, n) for prime, n in _prime_powers(base.value).items())
            return reduce(self._multiply, powers, _ONE), _ONE
        if not isinstance(exponent, Num):
            return _atom(app("^", base, exponent)), _ONE
        degree = exponent.value.denominator
        if degree == 1:
            return self._power(self.ratio(base), exponent.value.numerator)
        root = app("^", base, Num(Fraction(1, degree)))
        top, bottom = self.ratio(base)
        if bottom == _ONE:
            self._relations[root] = degree, top
        return self._power((_atom(root), _ONE), exponent.value.numerator)

    def _exponential(self, base: Term, exponent: Term, scale: int) -> Polynomial:
        """A positive base to a sum of exponents, as a product with one factor for each."""
        top, bottom = self.ratio(exponent)
        if bottom != _ONE:
            return _atom(app("^", base, exponent), scale)
        result = _ONE
        for monomial, factor in top.items():
            atom = app("^", base, _term({monomial: Fraction(1)})) if monomial else base
            result = self._multiply(result, _atom(atom, factor * scale))
        return result

    def _sum(self, left: Ratio, right: Ratio) -> Ratio:
        if left[1] == right[1]:
            return _add(left[0], right[0]), left[1]
        top = _add(self._multiply(left[0], right[1]), self._multiply(right[0], left[1]))
        return top, self._multiply(left[1], right[1])

    def _product(self, left: Ratio, right: Ratio) -> Ratio:
        top, bottom = self._multiply(left[0], right[0]), self._multiply(left[1], right[1])
        if not bottom:
            raise NoValueError
        return (_add({}, top, 1 / bottom[_UNIT]), _ONE) if bottom.keys() == {_UNIT} else (top, bottom)

    def _power(self, base: Ratio, times: int) -> Ratio:
        if times.bit_length() > 32:
            raise TooLargeError
        if times < 0:
            base = base[1], base[0]
        result = _ONE, _ONE
        for bit in bin(abs(times))[2:]:
            result = self._product(result, result)
            if bit == "1":
                result = self._product(result, base)
        return result

    def _multiply(self, left: Polynomial, right: Polynomial) -> Polynomial:
        weight = 1 + max(map(bits, (*left.values(), *right.values())), default=0) // 256
        self._products += len(left) * len(right) * weight
        if self._products > MAX_PRODUCTS:
            raise TooLargeError
        total: Polynomial = {}
        for first, factor in left.items():
            for second, other in right.items():
                powers = dict(first)
                for atom, times in second:
                    powers[atom] = powers.get(atom, 0) + times
                for monomial, scale in self._reduced(powers).items():
                    _accumulate(total, monomial, factor * other * scale)
        return total

    def _reduced(self, powers: dict[Term, int | Fraction]) -> Polynomial:
        scale = Fraction(1)
        expansions = []
        for atom, times in powers.items():
            if isinstance(atom, Num):
                scale *= power(atom.value, math.floor(times))
                powers[atom] = times % 1
            elif atom in self._relations and times >= (degree := self._relations[atom][0]):
                expansions.append(self._power((self._relations[atom][1], _ONE), times // degree)[0])
                powers[atom] = times % degree
        return reduce(self._multiply, expansions, {frozenset(pair for pair in powers.items() if pair[1]): scale})


def _is_arithmetic(term: Term) -> bool:
    return isinstance(term, App) and term.op in ("+", "*", "/", "^")
