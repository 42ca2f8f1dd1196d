"""Telling a definition, which only names something, from an assertion in the form of one."""

from collections.abc import Set

from symdiag.logic.sorts import Sorts, fits
from symdiag.logic.terms import App, Atom, Bind, Call, Sym, Term
from symdiag.verify.prover import Prover


def only_names(formula: Term, mentioned: Set[str], prover: Prover) -> bool:
    """Whether `formula` is an equation that a symbol not yet `mentioned` can satisfy, whatever the others are."""
    sorts, bound = Sorts(prover.signature), set()
    while True:
        match formula:
            case Bind("forall", var, _, body):
                sorts, formula = sorts.inside(formula), body
                bound.add(var)
            case App("implies", (guard, consequence)) if guard.names <= mentioned | bound:
                formula = consequence
            case App("=" | "iff", (left, right)):
                return any(
                    _is_new(new, value, mentioned, bound) and fits(sorts.of(value), sorts.of(new))
                    for new, value in ((left, right), (right, left))
                )
            case _:
                return False


def _is_new(term: Term, value: Term, mentioned: Set[str], bound: set[str]) -> bool:
    if not isinstance(term, Sym | Call) or term.name in mentioned or term.name in value.names or term.name in bound:
        return False
    parameters = {arg.name for arg in term.args if isinstance(arg, Sym)} if isinstance(term, Call) else set()
    return bound <= parameters


def existence(formula: Term, mentioned: Set[str], prover: Prover) -> Term | None:
    """What introducing unknowns asserts of the other symbols: that such values exist. None if there are none."""
    symbols = {name: prover.signature.symbols[name] for name in sorted(formula.names - mentioned)}
    if not symbols or any(symbol.args or symbol.sort == "set" for symbol in symbols.values()):
        return None
    for name, symbol in symbols.items():
        formula = Bind("exists", name, Atom(symbol.sort), formula)
    return formula
