"""The sort rules: what sort a term has, or why it has none."""

from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement

from symdiag.errors import ProgramError
from symdiag.logic.operators import (
    ANY,
    AT_A_POINT,
    BINDERS,
    BOOL,
    COMPLEX,
    DOMAIN,
    FIELD,
    INT,
    NUMERIC,
    OPERATORS,
    REAL,
    SET,
    UNIT,
    WIDEST,
)
from symdiag.logic.printer import format_term
from symdiag.logic.program import Signature
from symdiag.logic.terms import App, Atom, Bind, Call, Num, Sym, Term
from symdiag.logic.units import read_unit

_QUOTED_LENGTH = 60
_NUMBERS = frozenset(NUMERIC)
_WIDENINGS = frozenset({*combinations_with_replacement(NUMERIC, 2), (SET, DOMAIN)})


def fits(sort: str, wanted: str) -> bool:
    """Whether every value of `sort` is a value of `wanted`."""
    return sort == wanted or (sort, wanted) in _WIDENINGS


class Sorts:
    """Works out sorts under one signature and the bound variables in scope."""

    def __init__(self, signature: Signature, bound: Mapping[str, str] | None = None) -> None:
        self.signature = signature
        self._bound = bound or {}

    def of(self, term: Term) -> str:
        match term:
            case App():
                return self._of_application(term)
            case Num():
                return INT if isinstance(term.number, int) else REAL
            case Sym():
                return self._bound.get(term.name) or self._of_call(term.name, ())
            case Atom(name):
                if enum := self.signature.enum_of(name):
                    return enum
                raise ProgramError(f"{name} is not a value")
            case Call(name, args):
                return self._of_call(name, args)
            case Bind(op, _, domain, body):
                sort = self.inside(term).expect(body, BINDERS[op].args[0], op)
                result = BINDERS[op].result
                if result == ANY:
                    return self._checked(domain, self.element(domain), REAL, op)
                return sort if result == WIDEST else result

    def expect(self, term: Term, wanted: str, where: str) -> str:
        sort = self.of(term)
        return sort if (sort, wanted) in _WIDENINGS else self._checked(term, sort, wanted, where)

    def inside(self, binder: Bind) -> "Sorts":
        """The sorts in the body of `binder`."""
        if binder.op in AT_A_POINT:
            self.expect(binder.domain, REAL, binder.op)
            sort = REAL
        else:
            sort = self.element(binder.domain)
        if binder.op == "integral":
            if not (isinstance(binder.domain, App) and binder.domain.op == "range"):
                raise ProgramError("an integral needs range(Lo, Hi) as its domain")
            sort = REAL
        return Sorts(self.signature, {**self._bound, binder.var: sort})

    def element(self, domain: Term) -> str:
        """The sort of the members of a domain. A set holds numbers unless it visibly holds something else."""
        match domain:
            case Atom(name) if name in (*NUMERIC, BOOL) or name in self.signature.sorts:
                return name
            case App("list", items):
                return self._shared(items, "a list") if items else INT
            case App("set" | "union" | "intersection" | "difference", parts):
                return _widest([self.element(part) for part in parts])
            case Bind("setof", _, inner):
                self.of(domain)
                return self.element(inner)
        self.expect(domain, DOMAIN, "a domain")
        return INT if isinstance(domain, App) and domain.op in ("range", "divisors") else REAL

    def _of_call(self, name: str, args: tuple[Term, ...]) -> str:
        symbol = self.signature.symbols.get(name)
        if symbol is None:
            raise ProgramError(f"{name} is not declared; declare it with {'fun' if args else 'var'}(...)")
        if len(args) != len(symbol.args):
            raise ProgramError(f"{name} takes {len(symbol.args)} argument(s), not {len(args)}")
        for arg, wanted in zip(args, symbol.args, strict=True) if args else ():
            # A real passed for an int is a matter of definedness: f(n/2) is fine when n is even.
            self.expect(arg, REAL if wanted == INT else wanted, name)
        return symbol.sort

    def _of_application(self, term: App) -> str:
        op, args = term.op, term.args
        operator = OPERATORS[op]
        wanted = operator.args
        if operator.repeats and (len(args) > len(wanted) or op == "list"):
            wanted = (wanted[-1],) * len(args)
        if len(args) != len(wanted):
            least = "at least " if operator.repeats else ""
            raise ProgramError(f"{op} takes {least}{len(wanted)} argument(s), not {len(args)}")
        if op == "member":
            sort, element = self.of(args[0]), self.element(args[1])
            if not isinstance(args[1], Sym) and args[1] != App("list"):
                self._checked(args[0], sort, COMPLEX if element in NUMERIC else element, op)
            return BOOL
        sorts, alike = [], []
        for arg, sort in zip(args, wanted, strict=True):
            if sort == ANY:
                alike.append(arg)
            elif sort == DOMAIN:
                self.element(arg)
            elif sort == UNIT:
                if not isinstance(arg, Atom):
                    raise ProgramError(f'{op} takes its unit in double quotes, as in {op}(3, "km")')
                read_unit(arg.name)
            else:
                sorts.append(self.expect(arg, sort, op))
        shared = self._shared(alike, op) if alike else ANY
        match op, args:
            case "^", (_, Num(power)) if sorts == [INT, INT] and power >= 0:
                return INT
            case "abs", _ if sorts == [INT]:
                return INT
        if operator.result in (WIDEST, FIELD):
            return _widest([*sorts, INT if operator.result == WIDEST else REAL])
        return shared if operator.result == ANY else operator.result

    def _shared(self, terms: Sequence[Term], where: str) -> str:
        sorts = [self.of(term) for term in terms]
        for term, sort in zip(terms, sorts, strict=True):
            if sort == DOMAIN:
                raise ProgramError(f"{_quoted(term)} is not a value; write set({_quoted(term)}) for a set")
            self._checked(term, sort, COMPLEX if sorts[0] in NUMERIC else sorts[0], where)
        return _widest(sorts)

    @staticmethod
    def _checked(term: Term, sort: str, wanted: str, where: str) -> str:
        if not fits(sort, wanted):
            needed = {COMPLEX: "a number", REAL: "a real number", BOOL: "a formula", DOMAIN: "a list, range or set"}
            raise ProgramError(
                f"{where} needs {needed.get(wanted, f'sort {wanted}')}, but {_quoted(term)} has sort {sort}"
            )
        return sort


def _widest(sorts: Sequence[str]) -> str:
    return max(sorts, key=NUMERIC.index) if _NUMBERS.issuperset(sorts) else sorts[0]


def _quoted(term: Term) -> str:
    text = format_term(term)
    return text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "..."
