"""A normal form for rational functions over opaque atoms, which proves identities without a solver.

Two terms with the same form are equal wherever both are defined. Different forms prove nothing.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from operator import itemgetter
from typing import TypeAlias

from symdiag.engines import intervals
from symdiag.engines.effort import BRISK, Account, Allowance
from symdiag.logic.arithmetic import MAX_BITS, NoValueError, Number, TooLargeError, bits, factorise, power, quotient
from symdiag.logic.printer import format_term
from symdiag.logic.terms import ONE, ZERO, App, Call, Num, Sym, Term, app, children, num, rebuild

Monomial: TypeAlias = frozenset[tuple[Term, Number]]
Polynomial: TypeAlias = dict[Monomial, Number]
Ratio: TypeAlias = tuple[Polynomial, Polynomial]

_IN_EQUATIONS = frozenset({"=", "+", "-", "*", "/", "^", "neg", "sqrt", "pi", "exp", "ln", "sin", "cos", "abs"})
_MAX_EQUATIONS = 16
_HALF = Num(Fraction(1, 2))
_exponent = itemgetter(1)
_UNIT: Monomial = frozenset()
_ONE: Polynomial = {_UNIT: 1}


class Polynomials:
    """The normal forms of one chain's terms, each worked out once."""

    def __init__(self, allowance: Allowance) -> None:
        self._account = Account(allowance)
        self._forms: dict[Term, Ratio | None] = {}

    def form(self, term: Term) -> Ratio | None:
        """Numerator and denominator of a numeric term, or None if they are too large. Do not change them."""
        if term not in self._forms:
            expansion = _Expansion(self._account.grant())
            try:
                self._forms[term] = expansion.ratio(term)
            except NoValueError:
                self._forms[term] = None
            self._account.charge(min(expansion.products, expansion.limit))
        return self._forms[term]

    def normalise(self, term: Term) -> Term:
        form = self.form(term)
        return term if form is None else _ratio_term(form)

    def constant_value(self, term: Term) -> Number | None:
        """The rational number that `term` equals wherever it is defined, if its form shows one."""
        top, bottom = self.form(term) or (_ONE, {})
        return _multiple(top, bottom) if top else 0

    def constant_gap(self, left: Term, right: Term) -> Number | None:
        return self.constant_value(App("-", (left, right)))

    def split_linear(self, term: Term, symbol: Sym) -> tuple[Term, Term] | None:
        """`a` and `b` such that `term` is zero exactly when a * symbol + b is, where neither holds the symbol."""
        top, _ = self.form(term) or ({}, {})
        slope = {monomial - {(symbol, 1)}: factor for monomial, factor in top.items() if (symbol, 1) in monomial}
        rest = {monomial: factor for monomial, factor in top.items() if (symbol, 1) not in monomial}
        if not slope or any(symbol.name in atom.names for monomial in (*slope, *rest) for atom, _ in monomial):
            return None
        return _term(slope), _term(rest)

    def clash(self, formulas: Iterable[Term], *, only_denials: bool = False) -> bool:
        """Whether a sum of multiples of the equations is one that is denied, or says that 0 is another constant.

        With `only_denials`, equations that contradict each other show nothing.
        """
        basis: list[tuple[Monomial, Polynomial]] = []
        denied = []
        for formula in formulas:
            is_denial = isinstance(formula, App) and formula.op == "not"
            equation = children(formula)[0] if is_denial else formula
            if not (isinstance(equation, App) and equation.op == "=" and equation.operators <= _IN_EQUATIONS):
                continue
            if (form := self.form(App("-", equation.args))) is None:
                continue
            if is_denial:
                denied.append(form[0])
            elif len(basis) < _MAX_EQUATIONS and (rest := _remainder(form[0], basis)):
                if lead := next((monomial for monomial in rest if any(atom.names for atom, _ in monomial)), None):
                    basis.append((lead, rest))
                elif rest.keys() == {_UNIT} or intervals.sign(_term(rest)):
                    return not only_denials
        return any(not _remainder(polynomial, basis) for polynomial in denied)


def _remainder(polynomial: Polynomial, basis: list[tuple[Monomial, Polynomial]]) -> Polynomial:
    for lead, row in basis:
        if lead in polynomial:
            polynomial = _add(polynomial, row, quotient(-polynomial[lead], row[lead]))
    return polynomial


def normal_form(term: Term) -> Ratio | None:
    """For a single small term, outside any query."""
    return Polynomials(BRISK.expansion).form(term)


def normalise(term: Term) -> Term:
    return Polynomials(BRISK.expansion).normalise(term)


def _multiple(left: Polynomial, right: Polynomial) -> Number | None:
    if left.keys() != right.keys():
        return None
    quotients = {quotient(left[monomial], right[monomial]) for monomial in left}
    return quotients.pop() if len(quotients) == 1 else None


def _term(polynomial: Polynomial) -> Term:
    summands: list[Term] = []
    for monomial, factor in polynomial.items():
        parts = _ordered([atom if times == 1 else app("^", atom, num(times)) for atom, times in monomial])
        parts = parts if parts and factor == 1 else [num(factor), *parts]
        summands.append(App("*", tuple(parts)) if parts[1:] else parts[0])
    summands = _ordered(summands)
    return App("+", tuple(summands)) if summands[1:] else summands[0] if summands else ZERO


def _ordered(terms: list[Term]) -> list[Term]:
    return sorted(terms, key=format_term) if len(terms) > 1 else terms


def _ratio_term(ratio: Ratio) -> Term:
    top, bottom = ratio
    return _term(top) if bottom == _ONE or not top else app("/", _term(top), _term(bottom))


def _atom(term: Term, times: Number = 1) -> Polynomial:
    return {frozenset({(term, times)}): 1}


def _add(left: Polynomial, right: Polynomial, scale: Number = 1) -> Polynomial:
    total = dict(left)
    for monomial, factor in right.items():
        _accumulate(total, monomial, factor if scale == 1 else factor * scale)
    return total


def _accumulate(total: Polynomial, monomial: Monomial, factor: Number) -> None:
    if monomial in total:
        factor += total.pop(monomial)
    if (factor.bit_length() if isinstance(factor, int) else bits(factor)) > MAX_BITS:
        raise TooLargeError
    if factor:
        total[monomial] = factor


def _prime_powers(value: Fraction) -> dict[int, int]:
    return {**factorise(value.numerator), **{prime: -times for prime, times in factorise(value.denominator).items()}}


class _Expansion:
    def __init__(self, limit: int) -> None:
        self.products, self.limit = 0, limit
        self._relations: dict[Term, tuple[int, Polynomial]] = {}
        """For an atom such as sqrt(p) or sin(t): the power of it that is a polynomial in the others."""

    def ratio(self, term: Term) -> Ratio:
        if isinstance(term, Num):
            return ({_UNIT: term.number} if term.number else {}), _ONE
        if isinstance(term, Sym):
            return _atom(term), _ONE
        match (term.op, term.args) if isinstance(term, App) else None:
            case "+", args:
                return reduce(self._sum, map(self.ratio, args))
            case "*", args:
                return reduce(self._product, map(self.ratio, args))
            case "-", (left, right):
                return self._sum(self.ratio(left), self.ratio(right), -1)
            case "neg", (inner,):
                return self._sum(({}, _ONE), self.ratio(inner), -1)
            case "/", (top, bottom):
                return self._product(self.ratio(top), self.ratio(bottom)[::-1])
            case "^", (base, Num(number=int(times))):
                return self._power(self.ratio(base), times)
            case "sqrt", (base,):
                return self._root_or_exponential(self._tidy(base), _HALF)
        return self._transcendental(term)

    def _transcendental(self, term: Term) -> Ratio:
        match term:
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
            atom = app("^", base, _term({monomial: 1})) if monomial else base
            result = self._multiply(result, self._reduced({atom: factor * scale}))
        return result

    def _sum(self, left: Ratio, right: Ratio, sign: int = 1) -> Ratio:
        if left[1] == right[1]:
            return _add(left[0], right[0], sign), left[1]
        top = _add(self._multiply(left[0], right[1]), self._multiply(right[0], left[1]), sign)
        return top, self._multiply(left[1], right[1])

    def _product(self, left: Ratio, right: Ratio) -> Ratio:
        top, bottom = self._multiply(left[0], right[0]), self._multiply(left[1], right[1])
        if not bottom:
            raise NoValueError
        if bottom is not _ONE and len(bottom) == 1 and _UNIT in bottom:
            return {monomial: quotient(factor, bottom[_UNIT]) for monomial, factor in top.items()}, _ONE
        return top, bottom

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
        if left is _ONE or right is _ONE:
            return right if left is _ONE else left
        weight = 1 + max(map(bits, (*left.values(), *right.values())), default=0) // 256
        self.products += len(left) * len(right) * weight
        if self.products > self.limit:
            raise TooLargeError
        total: Polynomial = {}
        for first, factor in left.items():
            for second, other in right.items():
                if not (first and second):
                    _accumulate(total, first or second, factor * other)
                    continue
                powers = dict(first)
                for atom, times in second:
                    powers[atom] = powers.get(atom, 0) + times
                for monomial, scale in self._reduced(powers).items():
                    _accumulate(total, monomial, factor * other if scale == 1 else factor * other * scale)
        return total

    def _reduced(self, powers: dict[Term, Number]) -> Polynomial:
        scale: Number = 1
        expansions = []
        for atom, times in powers.items():
            if isinstance(atom, Num):
                scale *= power(atom.number, math.floor(times))
                powers[atom] = times % 1
            elif self._relations and atom in self._relations and times >= (degree := self._relations[atom][0]):
                expansions.append(self._power((self._relations[atom][1], _ONE), times // degree)[0])
                powers[atom] = times % degree
        return reduce(self._multiply, expansions, {frozenset(filter(_exponent, powers.items())): scale})


def _is_arithmetic(term: Term) -> bool:
    return isinstance(term, App) and term.op in ("+", "-", "*", "/", "^", "neg")
