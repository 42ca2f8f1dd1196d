"""Binders whose every case can be computed, and functions that can be written out as tables."""

from collections.abc import Callable, Mapping
from itertools import product
from math import prod
from typing import Any, TypeVar

from symdiag.engines.effort import Account, Allowance
from symdiag.logic.arithmetic import NoValueError
from symdiag.logic.evaluate import Evaluator, Fuel, as_term, constant
from symdiag.logic.program import Signature
from symdiag.logic.terms import TRUE, App, Bind, Call, Sym, Term, conjuncts

MAX_TABLE_ROWS = 400
"""A function given at more points than this is unfolded where it is called."""

_Result = TypeVar("_Result")
_Tables = dict[str, dict[Any, Any]]
_Job = Callable[[Evaluator, dict[str, Any], _Tables], _Result]


class Enumerations:
    """Each is computed once for a chain. Past a total, only small ones are still tried."""

    def __init__(self, signature: Signature, allowance: Allowance, seconds_left: Callable[[], float]) -> None:
        self._signature = signature
        self._seconds_left = seconds_left
        self._known: dict[object, Any] = {}
        self._account = Account(allowance)

    def value(self, binder: Bind, values: Mapping[Term, Term]) -> Term | None:
        """`values` gives the symbols and the functions in `binder`."""
        return self._run("value", binder, values, lambda evaluator, scope, _: as_term(evaluator.compile(binder)(scope)))

    def table(self, formula: Bind, values: Mapping[Term, Term]) -> dict[Term, Term] | None:
        """What `forall(n, range(..), f(n) = ...)` says, as values of f. The right side may call f at earlier points."""
        variables: dict[str, Term] = {}
        body: Term = formula
        while isinstance(body, Bind) and body.op == "forall" and body.var not in variables:
            if not body.domain.names.isdisjoint(variables):
                return None
            variables[body.var], body = body.domain, body.body
        guard: Term = TRUE
        if isinstance(body, App) and body.op == "implies":
            guard, body = body.args
        rows = [part.args for part in conjuncts(body) if isinstance(part, App) and part.op in ("=", "iff")]
        if not variables or len(rows) != len(conjuncts(body)) or not all(isinstance(row[0], Call) for row in rows):
            return None

        def fill(evaluator: Evaluator, scope: dict[str, Any], tables: _Tables) -> dict[Term, Term]:
            domains: list[Any] = [evaluator.domain(domain)(scope) for domain in variables.values()]
            if prod(len(domain[: MAX_TABLE_ROWS + 1]) for domain in map(_listed, domains)) > MAX_TABLE_ROWS:
                raise NoValueError
            calls = [(call, value) for call, value in rows if isinstance(call, Call)]
            applies = evaluator.compile(guard)
            rules = [(c.name, [*map(evaluator.compile, c.args)], evaluator.compile(value)) for c, value in calls]
            table: dict[Term, Term] = {}
            for point in product(*map(_listed, domains)):
                inner = {**scope, **dict(zip(variables, point, strict=True))}
                for name, args, value in rules if applies(inner) else ():
                    at, result = tuple(arg(inner) for arg in args), value(inner)
                    if tables[name].setdefault(at, result) != result:
                        raise NoValueError  # a contradiction, which the engines will show
                    table[Call(name, tuple(map(as_term, at)))] = as_term(result)
            return table

        return self._run("table", formula, values, fill)

    def _run(self, kind: str, term: Term, values: Mapping[Term, Term], job: _Job[_Result]) -> _Result | None:
        given = [pair for pair in values.items() if not term.names.isdisjoint(pair[0].names)] if term.names else []
        key = kind, term, frozenset(given)
        if key not in self._known:
            scope: dict[str, Any] = {}
            tables: _Tables = {}
            for unknown, value in given:
                if isinstance(unknown, Sym) and (known := constant(value)) is not None:
                    scope[unknown.name] = known
                elif isinstance(unknown, Call) and (known := constant(value)) is not None:
                    tables.setdefault(unknown.name, {})[tuple(map(constant, unknown.args))] = known
            symbols = self._signature.symbols
            if any(name not in scope and not (name in symbols and symbols[name].args) for name in term.names):
                return None
            tables = {name: tables.get(name, {}) for name in term.names if name not in scope}
            steps = self._account.grant()
            fuel = Fuel(steps, self._seconds_left())
            try:
                self._known[key] = job(Evaluator(self._signature, fuel, tables), scope, tables)
            except NoValueError:
                self._known[key] = None
            self._account.charge(steps - fuel.steps)
        result: _Result | None = self._known[key]
        return result


def _listed(members: Any) -> Any:
    return sorted(members, key=repr) if isinstance(members, frozenset) else members
