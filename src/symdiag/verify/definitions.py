"""Telling a definition, which only names something, from an assertion in the form of one."""

from collections.abc import Set

from symdiag.engines.complexes import is_complex
from symdiag.logic.operators import REAL, SET
from symdiag.logic.sorts import Sorts, fits
from symdiag.logic.terms import TRUE, App, Atom, Bind, Call, Num, Sym, Term, app
from symdiag.verify.prover import Prover

_ARITHMETIC = frozenset({"=", "+", "-", "*", "/", "^", "neg"})


def obligation(definition: Term, mentioned: Set[str], prover: Prover) -> Term | None:
    """What `definition` asserts of the symbols already `mentioned`, or None if it introduces no other.

    To name a quotient is to assert that it has a value, and to write n = 2*k is to assert that n is even.
    """
    if (value := _named_value(definition, mentioned, prover)) is not None:
        has_a_value = app("=", value, value)
        return TRUE if prover.is_total(has_a_value) else has_a_value
    symbols = {name: prover.signature.symbols[name] for name in sorted(definition.names - mentioned)}
    if not symbols or any(symbol.args or symbol.sort == SET for symbol in symbols.values()):
        return None
    if any(symbol.sort == REAL and _can_be_solved(definition, name, prover) for name, symbol in symbols.items()):
        return TRUE
    for name, symbol in symbols.items():
        definition = Bind("exists", name, Atom(symbol.sort), definition)
    return definition


def _can_be_solved(formula: Term, name: str, prover: Prover) -> bool:
    """Whether it is an equation of real polynomials in which the symbol has a plain, constant coefficient."""
    if not (isinstance(formula, App) and formula.op == "=" and formula.operators <= _ARITHMETIC):
        return False
    gap = App("-", formula.args)
    if is_complex(gap, prover.signature) or not prover.is_total(formula):
        return False
    slope, _ = prover.solver.polynomials.split_linear(gap, Sym(name)) or (None, None)
    return isinstance(slope, Num)


def _named_value(formula: Term, mentioned: Set[str], prover: Prover) -> Term | None:
    """The other side, if `formula` is an equation that has a new symbol or function alone on one side."""
    sorts, bound = Sorts(prover.signature), set()
    while True:
        match formula:
            case Bind("forall", var, _, body):
                sorts, formula = sorts.inside(formula), body
                bound.add(var)
            case App("implies", (guard, consequence)) if guard.names <= mentioned | bound:
                formula = consequence
            case App("=" | "iff", (left, right)):
                for new, value in ((left, right), (right, left)):
                    if _is_new(new, value, mentioned, bound) and fits(sorts.of(value), sorts.of(new)):
                        # A function's definition speaks only of the points where it has a value.
                        return TRUE if bound else value
                return None
            case _:
                return None


def _is_new(term: Term, value: Term, mentioned: Set[str], bound: set[str]) -> bool:
    if not isinstance(term, Sym | Call) or term.name in mentioned or term.name in value.names or term.name in bound:
        return False
    parameters = {arg.name for arg in term.args if isinstance(arg, Sym)} if isinstance(term, Call) else set()
    return bound <= parameters
