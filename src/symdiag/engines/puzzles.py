"""Logic puzzles, decided in this process. What is compiled for one query serves all the others of its chain.

A puzzle's unknowns are truths, members of an enum, and places in an order. Two kinds of world that are not finite are
cut down. A model found in the smaller world is always a real one, and finding none is a proof in these cases:

- An open sort keeps its named individuals and a stranger. With no equality, that is enough for one witness.
- Whole numbers keep the places that the problem allows, and room for all the unknowns on either side. That is enough
  where they are only compared with each other and with places, or where the query itself confines them.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from operator import lshift
from typing import Any, TypeAlias

from symdiag.engines import narrowing
from symdiag.engines.narrowing import Constraint
from symdiag.engines.outcome import UNSAT, Answer, Outcome
from symdiag.logic.arithmetic import NoValueError, TooLargeError
from symdiag.logic.evaluate import Evaluator, Fuel, as_term, members_of_sort
from symdiag.logic.operators import INT, RELATIONS
from symdiag.logic.program import Signature
from symdiag.logic.terms import TRUE, App, Atom, Bind, Call, Num, Sym, Term, app, num, rebuild, replace, substitute

_MAX_CASES = 1_500
"""Of one relation: two places in an order of twelve."""
_MAX_PLACES = 12
_STEPS_PER_FORMULA = 5_000
_SECONDS_PER_FORMULA = 5.0
_STRANGER = "\0"
_Scope: TypeAlias = Mapping[str, Term]
_Rows: TypeAlias = list[tuple[tuple[int, ...], int]]


@dataclass(eq=False)
class _Unknown:
    term: Term
    values: Sequence[Any]
    offset: int
    bits: int

    @cached_property
    def equals(self) -> list[Constraint]:
        """For each of its values, that it has that one."""
        return [narrowing.one_of(self.bits, 1 << self.offset + at) for at in range(len(self.values))]


@dataclass(slots=True)
class _Compiled:
    constraints: list[Constraint]
    witnesses: int = 0
    calculates: bool = False
    """Whether it does more with places than compare them."""


class _Model(Mapping[Term, Term]):
    """Values that are worked out only if they are looked at, which few are."""

    def __init__(self, work_out: Callable[[], dict[Term, Term]]) -> None:
        self._work_out = work_out

    @cached_property
    def _values(self) -> dict[Term, Term]:
        return self._work_out()

    def __getitem__(self, unknown: Term) -> Term:
        return self._values[unknown]

    def __iter__(self) -> Iterator[Term]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


class Puzzles:
    def __init__(self, signature: Signature) -> None:
        self._signature = signature
        self._compiled: dict[Term, _Compiled | None] = {}
        self._unknowns: dict[tuple[object, ...], _Unknown] = {}
        self._bits: list[int] = []
        self._tables: dict[object, _Rows] = {}
        self._frame: set[Term] | None = None
        """The premises that confine each whole number to the places. They are sought in the first query."""
        self._places = range(0)
        self._symbols_seen = 0
        self._current, self._fuel = _Compiled([]), Fuel(0, 0)

    def check(self, formulas: Sequence[Term]) -> Outcome | None:
        if len(self._signature.symbols) != self._symbols_seen and None in self._signature.sorts.values():
            self._symbols_seen = len(self._signature.symbols)
            self._compiled.clear()  # an open sort may have gained an individual
        if self._frame is None:
            self._frame = self._take_frame(formulas)
        parts = [part for formula in formulas if (part := self._compiled.get(formula) or self._formula(formula))]
        if not parts or len(parts) < len(formulas):
            return None
        constraints = [constraint for part in parts for constraint in part.constraints]
        try:
            state = narrowing.solve(constraints, self._bits)
        except TooLargeError:
            return None
        if state:
            return Outcome(Answer.SAT, model=_Model(lambda: self._values(state, constraints, parts[-1].constraints)))
        is_proof = sum(part.witnesses for part in parts) <= 1 and (
            not any(part.calculates for part in parts) or self._frame.issubset(formulas)
        )
        return UNSAT if is_proof else None

    def _values(self, state: int, constraints: list[Constraint], goal: list[Constraint]) -> dict[Term, Term]:
        """Those of the goal, and those that matter to a premise."""
        shown = narrowing.scope_of(goal) | narrowing.needed(constraints, self._bits, state)
        values: dict[Term, Term] = {}
        for unknown in self._unknowns.values():
            if shown & state & unknown.bits and _STRANGER not in unknown.term.names:
                values[unknown.term] = as_term(unknown.values[(state & unknown.bits).bit_length() - 1 - unknown.offset])
        chosen = (term for term in values if isinstance(term, Sym) and self._is_enum(term.name))
        aliases: dict[Term, Term] = {values[term]: term for term in chosen}
        return {replace(term, aliases): value for term, value in values.items()}

    def _formula(self, formula: Term) -> _Compiled | None:
        if formula not in self._compiled:
            self._current, self._fuel = _Compiled([]), Fuel(_STEPS_PER_FORMULA, _SECONDS_PER_FORMULA)
            try:
                self._current.constraints = self._by_cases(formula)
                self._compiled[formula] = self._current
            except NoValueError:
                self._compiled[formula] = None
        return self._compiled[formula]

    def _by_cases(self, formula: Term) -> list[Constraint]:
        """A symbol for a member of an enum may be an argument, so each of its values is taken in turn."""
        symbols = self._signature.symbols
        chosen = [Sym(name) for name in sorted(formula.names) if not symbols[name].args and self._is_enum(name)]
        if not chosen:
            return self._all(formula, {}, truth=True)
        unknown = self._unknown(chosen[0], {})
        cases = [
            [case, *self._by_cases(substitute(formula, {chosen[0].name: member}))]
            for case, member in zip(unknown.equals, unknown.values, strict=True)
        ]
        return _joined(cases, every=False)

    def _is_enum(self, name: str) -> bool:
        return bool(self._signature.sorts.get(self._signature.symbols[name].sort))

    def _take_frame(self, formulas: Sequence[Term]) -> set[Term]:
        lows, highs = _bounds(">=", formulas), _bounds("=<", formulas)
        confined = [term for term in lows if term in highs and self._signature.symbols[term.name].sort == INT]
        places = range(min(lows.values(), default=0), max(highs.values(), default=0) + 1)
        if not (0 < places.stop - places.start <= _MAX_PLACES and len(confined) <= _MAX_PLACES):
            return set()
        self._places = places
        for term in confined:
            with suppress(NoValueError):
                self._unknown(term, {}, range(places.start - len(confined), places.stop + len(confined)))
        return {app(op, term, num(ends[term])) for op, ends in ((">=", lows), ("=<", highs)) for term in confined}

    def _all(self, formula: Term, scope: _Scope, *, truth: bool) -> list[Constraint]:
        """Constraints that together say that `formula` has this truth."""
        self._fuel.spend(1)
        if isinstance(formula, (Sym, Call)):
            return [self._unknown(formula, scope).equals[truth]]
        if isinstance(formula, Bind):
            return self._quantified(formula, scope, truth=truth)
        assert isinstance(formula, App)
        match formula.op, formula.args:
            case "not", (inner,):
                return self._all(inner, scope, truth=not truth)
            case "and" | "or" | "true" | "false" as op, parts:
                each = [self._all(part, scope, truth=truth) for part in parts]
                return _joined(each, every=(op in ("and", "true")) == truth)
            case "implies", (condition, consequence):
                each = [self._all(condition, scope, truth=not truth), self._all(consequence, scope, truth=truth)]
                return _joined(each, every=not truth)
            case "=", (left, App("true" | "false") as right):
                return self._all(left, scope, truth=truth == (right == TRUE))
            case "=", (Sym() | Call() as left, Atom() as member) if left.name not in scope:
                unknown = self._unknown(left, scope)
                bit = 1 << unknown.offset + unknown.values.index(member)
                return [narrowing.one_of(unknown.bits, bit if truth else unknown.bits ^ bit)]
            case "iff" | "xor" as op, (left, right):
                alike = truth == (op == "iff")
                each = [
                    self._all(left, scope, truth=case) + self._all(right, scope, truth=case == alike)
                    for case in (False, True)
                ]
                return _joined(each, every=False)
            case "distinct", items if truth and all(isinstance(item, (Sym, Call)) for item in items):
                return [self._different(items, scope)]
        return [self._relation(formula, scope, truth=truth)]

    def _quantified(self, binder: Bind, scope: _Scope, *, truth: bool) -> list[Constraint]:
        sorts, every = self._signature.sorts, (binder.op == "forall") == truth
        if not isinstance(binder.domain, Atom) or binder.domain.name not in sorts or binder.op in ("least", "greatest"):
            raise NoValueError
        members: Iterable[Term]
        if listed := sorts[binder.domain.name]:
            members = map(Atom, listed)
        else:
            named = [name for name in self._signature.symbols if self._open_sort_of(name) == binder.domain.name]
            # With two members at least, a witness that is needed for each of them counts as more than one.
            members = map(Sym, [*(named or [_STRANGER]), _STRANGER])
            self._current.witnesses += not every
        each = [self._all(binder.body, {**scope, binder.var: member}, truth=truth) for member in members]
        return _joined(each, every=every)

    def _open_sort_of(self, name: str) -> str | None:
        symbol = self._signature.symbols[name]
        return symbol.sort if not symbol.args and self._signature.sorts.get(symbol.sort, ()) is None else None

    def _unknown(self, term: Sym | Call, scope: _Scope, values: Sequence[Any] | None = None) -> _Unknown:
        if term.name in scope:
            raise NoValueError
        args = [self._individual(arg, scope) for arg in term.args] if isinstance(term, Call) else []
        key = term.name, *[arg.name for arg in args]
        if key not in self._unknowns:
            if not (values := values or members_of_sort(self._signature.symbols[term.name].sort, self._signature)):
                raise NoValueError
            offset = self._bits[-1].bit_length() if self._bits else 0
            self._bits.append((1 << len(values)) - 1 << offset)
            whole = Call(term.name, tuple(args)) if args else term
            self._unknowns[key] = _Unknown(whole, values, offset, self._bits[-1])
        return self._unknowns[key]

    def _individual(self, term: Term, scope: _Scope) -> Atom | Sym:
        if isinstance(term, Sym) and isinstance(member := scope.get(term.name), (Atom, Sym)):
            return member
        if isinstance(term, Atom) or (isinstance(term, Sym) and self._open_sort_of(term.name)):
            return term
        raise NoValueError

    def _different(self, items: Sequence[Any], scope: _Scope) -> Constraint:
        unknowns = [self._unknown(item, scope) for item in items]
        if len(set(unknowns)) < len(unknowns):
            return narrowing.any_of([])
        return narrowing.all_different([unknown.offset for unknown in unknowns], len(unknowns[0].values))

    def _relation(self, formula: App, scope: _Scope, *, truth: bool) -> Constraint:
        """Any other formula in a few unknowns, as the table of its cases."""
        names: dict[_Unknown, Sym] = {}

        def shape_of(term: Term) -> Term:
            if isinstance(term, Sym) and isinstance(member := scope.get(term.name), Atom):
                return member
            if isinstance(term, (Sym, Call)):
                return names.setdefault(self._unknown(term, scope), Sym(str(len(names))))
            if isinstance(term, Bind):
                raise NoValueError
            return rebuild(term, shape_of) if term.names else term

        shape, unknowns = shape_of(formula), list(names)
        if any(isinstance(unknown.values, range) for unknown in unknowns):
            is_comparison = formula.op in RELATIONS and all(map(self._is_a_place, formula.args))
            self._current.calculates |= not is_comparison
        if not unknowns:
            return narrowing.all_of([]) if self._compile(shape)({}) == truth else narrowing.any_of([])
        *others, last = unknowns
        ones = [1 << other.offset for other in others]
        rows = [
            (sum(map(lshift, ones, case)), allowed << last.offset)
            for case, allowed in self._rows(shape, tuple(unknown.values for unknown in unknowns), truth=truth)
        ]
        if not others:
            return narrowing.one_of(last.bits, rows[0][1] if rows else 0)
        return narrowing.table(sum(unknown.bits for unknown in unknowns), rows)

    def _is_a_place(self, term: Term) -> bool:
        return term.number in self._places if isinstance(term, Num) else isinstance(term, (Sym, Call))

    def _rows(self, shape: Term, domains: tuple[Sequence[Any], ...], *, truth: bool) -> _Rows:
        """The values of the last unknown that give this truth, for each choice of the others, all by their number."""
        key = shape, domains, truth
        if key not in self._tables:
            if prod(map(len, domains)) > _MAX_CASES:
                raise TooLargeError
            test, last, rows = self._compile(shape), str(len(domains) - 1), []
            for case in product(*(range(len(domain)) for domain in domains[:-1])):
                values, allowed = {str(index): domains[index][at] for index, at in enumerate(case)}, 0
                for at, values[last] in enumerate(domains[-1]):
                    allowed |= (test(values) == truth) << at
                rows += [(case, allowed)] * bool(allowed)
            self._tables[key] = rows
        return self._tables[key]

    def _compile(self, shape: Term) -> Any:
        return Evaluator(self._signature, self._fuel).compile(shape)


def _joined(parts: list[list[Constraint]], *, every: bool) -> list[Constraint]:
    if every:
        return [constraint for part in parts for constraint in part]
    return [narrowing.any_of([*map(narrowing.all_of, parts)])]


def _bounds(op: str, formulas: Sequence[Term]) -> dict[Sym | Call, int]:
    found: dict[Sym | Call, int] = {}
    for formula in formulas:
        match formula:
            case App(relation, (Sym() | Call() as unknown, Num(number=int(bound)))) if relation == op:
                found[unknown] = bound
    return found
