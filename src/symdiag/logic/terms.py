"""Terms and formulas, which share one immutable tree type."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from operator import attrgetter
from typing import Any, TypeAlias

MAX_DEPTH = 100
"""Deepest nesting a reader accepts. Every pass recurses, and must stay inside Python's stack."""

_NO_NAMES: frozenset[str] = frozenset()
_set = object.__setattr__


@dataclass(frozen=True, slots=True, eq=False)
class _Node:
    """What every pass asks of a term, worked out once when it is built."""

    names: frozenset[str] = field(init=False, repr=False, compare=False)
    """The free symbols and the declared functions in it."""
    depth: int = field(init=False, repr=False, compare=False)
    size: int = field(init=False, repr=False, compare=False)
    operators: frozenset[str] = field(init=False, repr=False, compare=False)
    """The built-in operators and binders in it."""
    _hash: int = field(init=False, repr=False, compare=False)

    def _summarise(
        self, head: object, parts: tuple[Term, ...] = (), names: frozenset[str] = _NO_NAMES, op: str | None = None
    ) -> None:
        depth, size, operators = 0, 1, _NO_NAMES if op is None else frozenset((op,))
        for part in parts:
            if not part.operators <= operators:
                operators |= part.operators
            if not part.names <= names:
                names = names | part.names if names else part.names
            if part.depth > depth:
                depth = part.depth
            size += part.size
        _set(self, "names", names)
        _set(self, "depth", depth + 1)
        _set(self, "size", size)
        _set(self, "operators", operators)
        _set(self, "_hash", hash((head, parts)))

    def _cached_hash(self) -> int:
        return self._hash

    def _same(self, other: object) -> bool:
        if self is other:
            return True
        if type(other) is not type(self) or other._hash != self._hash:
            return False
        fields_of = _FIELDS[type(self)]
        return bool(fields_of(self) == fields_of(other))

    def __reduce__(self) -> tuple[Any, ...]:
        # String hashes differ between processes, so a pickle must not carry the cached one.
        return type(self), tuple(getattr(self, name) for name in getattr(self, "__match_args__", ()))


@dataclass(frozen=True, slots=True, eq=False)
class Num(_Node):
    """An exact rational number."""

    value: Fraction
    __hash__, __eq__ = _Node._cached_hash, _Node._same

    def __post_init__(self) -> None:
        self._summarise((self.value.numerator, self.value.denominator))


@dataclass(frozen=True, slots=True, eq=False)
class Sym(_Node):
    """A declared symbol or a bound variable."""

    name: str
    __hash__, __eq__ = _Node._cached_hash, _Node._same

    def __post_init__(self) -> None:
        self._summarise(self.name, names=frozenset((self.name,)))


@dataclass(frozen=True, slots=True, eq=False)
class Atom(_Node):
    """A name that stands for itself: a member of an enum, a sort used as a domain, or a unit."""

    name: str
    __hash__, __eq__ = _Node._cached_hash, _Node._same

    def __post_init__(self) -> None:
        self._summarise(("atom", self.name))


@dataclass(frozen=True, slots=True, eq=False)
class App(_Node):
    """A built-in operator from `operators.OPERATORS` applied to its arguments."""

    op: str
    args: tuple[Term, ...] = ()
    __hash__, __eq__ = _Node._cached_hash, _Node._same

    def __post_init__(self) -> None:
        self._summarise(self.op, self.args, op=self.op)


@dataclass(frozen=True, slots=True, eq=False)
class Call(_Node):
    """A function that the program declares, applied to its arguments."""

    name: str
    args: tuple[Term, ...]
    __hash__, __eq__ = _Node._cached_hash, _Node._same

    def __post_init__(self) -> None:
        self._summarise(("call", self.name), self.args, frozenset((self.name,)))


@dataclass(frozen=True, slots=True, eq=False)
class Bind(_Node):
    """A binder from `operators.BINDERS`. For `derivative` and `limit`, `domain` is the point."""

    op: str
    var: str
    domain: Term
    body: Term
    __hash__, __eq__ = _Node._cached_hash, _Node._same

    def __post_init__(self) -> None:
        self._summarise((self.op, self.var), (self.domain, self.body), op=self.op)
        _set(self, "names", self.domain.names | (self.body.names - {self.var}))


Term: TypeAlias = Num | Sym | Atom | App | Call | Bind
_FIELDS: dict[type, Any] = {kind: attrgetter(*kind.__match_args__) for kind in (Num, Sym, Atom, App, Call, Bind)}

TRUE = App("true")
FALSE = App("false")
PI = App("pi")
IMAG = App("imag")
INF = App("inf")


def num(value: int | str | Fraction) -> Num:
    return Num(Fraction(value))


ZERO = num(0)
ONE = num(1)


def app(op: str, *args: Term) -> App:
    return App(op, args)


def conjoin(formulas: Iterable[Term]) -> Term:
    """The flat conjunction of `formulas`, with constants folded."""
    return _connect("and", formulas, TRUE, FALSE)


def disjoin(formulas: Iterable[Term]) -> Term:
    """The flat disjunction of `formulas`, with constants folded."""
    return _connect("or", formulas, FALSE, TRUE)


def _connect(op: str, formulas: Iterable[Term], neutral: App, decisive: App) -> Term:
    parts: dict[Term, None] = {}
    for formula in formulas:
        head = formula.op if isinstance(formula, App) else None
        if head == decisive.op:
            return decisive
        if head == op:
            parts.update(dict.fromkeys(children(formula)))
        elif head != neutral.op:
            parts[formula] = None
    return App(op, tuple(parts)) if len(parts) > 1 else next(iter(parts), neutral)


def negate(formula: Term) -> Term:
    match formula:
        case App("true"):
            return FALSE
        case App("false"):
            return TRUE
        case App("not", (inner,)):
            return inner
    return App("not", (formula,))


def imply(condition: Term, consequence: Term) -> Term:
    return consequence if condition == TRUE else app("implies", condition, consequence)


def conjuncts(formula: Term) -> list[Term]:
    if isinstance(formula, App) and formula.op in ("and", "true"):
        return [part for arg in formula.args for part in conjuncts(arg)]
    return [formula]


def children(term: Term) -> tuple[Term, ...]:
    if isinstance(term, App | Call):
        return term.args
    return (term.domain, term.body) if isinstance(term, Bind) else ()


def walk(term: Term) -> Iterator[Term]:
    """Every subterm, parents first and left to right."""
    stack = [term]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(children(node)))


def uses_operator(term: Term, ops: frozenset[str]) -> bool:
    return not ops.isdisjoint(term.operators)


def rebuild(term: Term, change: Callable[[Term], Term]) -> Term:
    """`term` with `change` applied to each of its direct children."""
    old = children(term)
    new = tuple([change(child) for child in old])
    if new == old:
        return term
    match term:
        case App(op):
            return App(op, new)
        case Call(name):
            return Call(name, new)
        case Bind(op, var):
            return Bind(op, var, *new)
    return term


def fresh_name(stem: str, taken: frozenset[str] | set[str]) -> str:
    name = stem
    while name in taken:
        name += "_"
    return name


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free symbols, renaming bound variables that would capture one."""
    if term.names.isdisjoint(values):
        return term
    match term:
        case Sym(name):
            return values[name]
        case Bind(op, var, domain, body):
            inner = {name: values[name] for name in body.names if name != var and name in values}
            incoming = _NO_NAMES.union(*(value.names for value in inner.values()))
            if var in incoming:
                inner[var] = Sym(renamed := fresh_name(var, incoming | body.names))
                var = renamed
            return Bind(op, var, substitute(domain, values), substitute(body, inner))
    return rebuild(term, lambda child: substitute(child, values))


def replace(term: Term, table: Mapping[Term, Term]) -> Term:
    """Replace whole subterms, outermost first."""
    return table[term] if term in table else rebuild(term, lambda child: replace(child, table))
