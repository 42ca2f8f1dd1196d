"""Functions given by a formula, such as `forall(x, real, f(x) = 2*x)`, which are unfolded instead of quantified."""

from dataclasses import dataclass

from symdiag.logic.arithmetic import TooLargeError
from symdiag.logic.operators import NUMERIC
from symdiag.logic.program import Signature
from symdiag.logic.sorts import Sorts, fits
from symdiag.logic.terms import App, Bind, Call, Sym, Term, app, conjoin, fresh_name, rebuild, substitute, walk

_MAX_UNFOLDED_NODES = 30_000


@dataclass(frozen=True, slots=True)
class Definition:
    """Where `guard` holds, the function is `body`. Elsewhere it is free, so unfolding loses nothing."""

    name: str
    parameters: tuple[str, ...]
    guard: Term
    body: Term

    def unfold(self, term: Term) -> Term:
        if self.name not in term.names:
            return term
        if (
            term.size * self.body.size > _MAX_UNFOLDED_NODES
            and self._calls(term) * self.body.size > _MAX_UNFOLDED_NODES
        ):
            raise TooLargeError
        free = (self.guard.names | self.body.names) - set(self.parameters)
        if isinstance(term, Bind) and term.var in free:
            renamed = fresh_name(term.var, free | term.body.names)
            term = Bind(term.op, renamed, term.domain, substitute(term.body, {term.var: Sym(renamed)}))
        term = rebuild(term, self.unfold)
        if not (isinstance(term, Call) and term.name == self.name):
            return term
        if self.body.size * max(arg.size for arg in term.args) > _MAX_UNFOLDED_NODES:
            raise TooLargeError
        arguments = dict(zip(self.parameters, term.args, strict=True))
        return app("ite", substitute(self.guard, arguments), substitute(self.body, arguments), term)

    def _calls(self, term: Term) -> int:
        return sum(isinstance(node, Call) and node.name == self.name for node in walk(term))


def as_definition(formula: Term, signature: Signature) -> Definition | None:
    """The function of numbers that `formula` defines without recursion, if it has that shape."""
    sorts = Sorts(signature)
    variables: list[str] = []
    guards: list[Term] = []
    while True:
        match formula:
            case Bind("forall", var, domain, body) if var not in variables and sorts.element(domain) in NUMERIC:
                if any(var in guard.names for guard in guards) or var in domain.names:
                    return None
                variables.append(var)
                guards.append(app("member", Sym(var), domain))
                sorts, formula = sorts.inside(formula), body
            case App("implies", (guard, consequence)) if variables:
                guards.append(guard)
                formula = consequence
            case App("=" | "iff", (Call(name, args), body)) if variables:
                break
            case _:
                return None
    parameters = tuple(arg.name for arg in args if isinstance(arg, Sym))
    symbol = signature.symbols[name]
    if len(parameters) != len(args) or sorted(parameters) != sorted(variables) or not fits(sorts.of(body), symbol.sort):
        return None
    # A function of complex numbers that is defined on the reals only must not be unfolded at other points.
    if any(wanted == "complex" != sorts.of(arg) for arg, wanted in zip(args, symbol.args, strict=True)):
        return None
    guard = conjoin(guards)
    return None if name in guard.names | body.names else Definition(name, parameters, guard, body)
