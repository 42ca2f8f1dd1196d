"""Functions that the text gives by a formula. A value of any other function is just another unknown."""

from dataclasses import dataclass, field

from symdiag.engines.polynomials import normalise
from symdiag.logic.printer import show_term
from symdiag.logic.terms import MAX_DEPTH, App, Atom, Bind, Call, Sym, Term, app, num, rebuild, substitute, walk
from symdiag.translate.rules.mathematics.draft import Entry
from symdiag.translate.rules.notation.numerals import RefusedError
from symdiag.translate.rules.notation.parser import is_function

_MAX_TIDIED = 12
MAX_UNFOLDED = 600
"""Nodes in a term once its functions are written out, which can double it at each level."""


@dataclass(frozen=True, slots=True)
class Definition:
    parameters: tuple[str, ...]
    body: Term
    entry: Entry


def parameters_of(head: Term | None) -> tuple[str, ...]:
    """The x and y of `f(x, y)`, or nothing if the term is not a function of distinct letters."""
    if not isinstance(head, Call):
        return ()
    names = tuple(arg.name for arg in head.args if isinstance(arg, Sym))
    return names if len(set(names)) == len(head.args) else ()


def as_polynomial(term: Term) -> Term:
    """The same term in the sums, products and powers that polynomials are made of."""
    match term := rebuild(term, as_polynomial):
        case App("-", (left, right)):
            return app("+", left, app("*", num(-1), right))
        case App("neg", (inner,)):
            return app("*", num(-1), inner)
        case App("sqrt", (inner,)):
            return app("^", inner, num("1/2"))
    return term


def _spelled(argument: Term) -> str:
    """One spelling for `f(1 + 1)` and `f(2)`, so that they are one unknown."""
    return show_term(normalise(as_polynomial(argument)) if 1 < argument.size <= _MAX_TIDIED else argument)


def for_all(names: tuple[str, ...] | list[str], formula: Term, sort: str) -> Term:
    for name in reversed(names):
        formula = Bind("forall", name, Atom(sort), formula)
    return formula


@dataclass(slots=True)
class Functions:
    definitions: dict[str, Definition] = field(default_factory=dict)

    def written(self, term: Term) -> Term:
        """`term` as it goes into the program. Raises `RefusedError` if it sums an unknown function."""
        if not any(map(is_function, term.names)):
            return term
        if isinstance(term, Bind) and any(is_function(name) for name in term.names - self.definitions.keys()):
            raise RefusedError
        term = rebuild(term, self.written)
        if not isinstance(term, Call) or term.name in self.definitions:
            return term
        if (base := self.definitions.get(term.name.replace("'", "", 1))) and base.parameters[1:] == ():
            if not term.args[0].names <= set(base.parameters):
                raise RefusedError
            return Bind("derivative", base.parameters[0], term.args[0], base.body)
        return Sym(f"{term.name.partition('#')[0]}({', '.join(map(_spelled, term.args))})")

    def unfolded(self, term: Term) -> Term:
        """A written term with each function replaced by its formula."""
        if term.names.isdisjoint(self.definitions):
            return term
        term = rebuild(term, self.unfolded)
        if isinstance(term, Call):
            definition = self.definitions[term.name]
            term = substitute(definition.body, dict(zip(definition.parameters, term.args, strict=True)))
        if term.size > MAX_UNFOLDED or term.depth > MAX_DEPTH // 2:
            raise RefusedError
        return term

    def used_by(self, *terms: Term) -> tuple[Entry, ...]:
        return tuple(
            self.definitions[name].entry for term in terms for name in sorted(term.names & self.definitions.keys())
        )

    def formula(self, head: Call, body: Term, sort: str) -> Term | None:
        """The definition `head = body`, if that is what it is."""
        parameters = parameters_of(head)
        if not parameters or not body.names.issuperset(parameters):
            return None
        if any(isinstance(part, Call) and part.name not in self.definitions for part in walk(body)):
            return None
        if any("_" in name and not set(name[1:]).isdisjoint(parameters) for name in body.names):
            return None
        return for_all(parameters, app("=", head, self.unfolded(body)), sort)
