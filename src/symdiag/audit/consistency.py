"""Do two formalisations of one problem mean the same? Their symbols are aligned, and a solver compares the rest."""

import re
from collections.abc import Iterator, Mapping

from symdiag.audit.objections import Objection
from symdiag.logic.operators import BINDERS, NUMERIC
from symdiag.logic.program import PROBLEM, Program, Role, Signature, Statement, Symbol
from symdiag.logic.terms import App, Atom, Call, Num, Sym, Term, app, children, rebuild, uses_operator, walk
from symdiag.logic.units import UNIT_OPERATORS
from symdiag.verify.modal import Possibilities, UnsettledError, is_modal
from symdiag.verify.prover import Prover
from symdiag.verify.wording import quoted

_WORD = re.compile(r"[^\W_]+")
_FILLERS = frozenset({"the", "a", "an", "of", "in", "number", "s"})


def differences(problem: str, programs: Mapping[str, Program], engine: str) -> list[Objection]:
    """Neither branch is shown the other's formulas, so that they stay independent."""
    (first, one), (second, other) = programs.items()
    found = [
        Objection(branch, PROBLEM, cause)
        for branch, own, rival in ((first, one, other), (second, other, one))
        for cause in _disputed(problem, own, rival, engine)
    ]
    conclusions = _conclusion(one, engine), _conclusion(other, engine)
    if None not in conclusions and conclusions[0] != conclusions[1]:
        cause = "an independent formalisation leads to another answer than yours; check every given and the question"
        found += [Objection(branch, PROBLEM, cause) for branch in programs]
    return found


def _premises(program: Program) -> list[Term]:
    return [each.formula for each in program.statements if each.step == PROBLEM and not is_modal(each.formula)]


def _conclusion(program: Program, engine: str) -> Term | frozenset[str] | None:
    """The value that the program forces on what is asked, or the options that it makes right, if it settles either."""
    prover, premises = Prover(program.signature, engine), _premises(program)
    if any(opaque.step == PROBLEM for opaque in program.opaques) or not (situation := prover.together(premises)).sat:
        return None
    if program.options:
        try:
            resolve = Possibilities(prover, premises).resolve
            outcomes = {label: prover.can_fail(premises, resolve(each.term)) for label, each in program.options.items()}
        except UnsettledError:
            return None
        right = frozenset(label.lower() for label, outcome in outcomes.items() if outcome.unsat)
        return right if right and not any(outcome.unknown for outcome in outcomes.values()) else None
    if not program.asked or is_modal(asked := program.asked.term):
        return None
    if any(uses_operator(term, UNIT_OPERATORS) for term in (asked, *premises)):
        return None
    value = prover.solver.value(asked, situation.model)
    return value if isinstance(value, Num) and prover.can_fail(premises, app("=", asked, value)).unsat else None


def _disputed(problem: str, own: Program, rival: Program, engine: str) -> Iterator[str]:
    """The givens of `rival` that `own` contradicts in its reading of the same words, or lacks altogether."""
    givens = [each for each in own.statements if each.role is Role.GIVEN]
    names = _alignment(problem, own, rival)
    prover, premises = Prover(own.signature, engine), _premises(own)
    complete = not any(opaque.step == PROBLEM for opaque in own.opaques)
    for given in rival.statements:
        if given.role is not Role.GIVEN or not given.formula.names <= names.keys() or is_modal(given.formula):
            continue
        if not given.formula.names or not _is_portable(given.formula, own.signature, rival.signature):
            continue
        prover.solver.begin_claim()
        formula = _renamed(given.formula, names)
        if any(_overlap(problem, given, each) for each in givens):
            if prover.can_hold(premises, formula).unsat:
                yield f"an independent formalisation reads {quoted(given)} in a way that contradicts yours"
        elif complete and prover.can_be_false(premises, formula).sat:
            yield f"nothing in your program says {quoted(given)}"


def _overlap(problem: str, one: Statement, other: Statement) -> bool:
    first, second = problem.find(one.quote), problem.find(other.quote)
    return first < second + len(other.quote) and second < first + len(one.quote)


def _alignment(problem: str, own: Program, rival: Program) -> dict[str, str]:
    """Each symbol of `rival` that has a counterpart in `own`: by its name, its meaning, or its place in a given."""
    mine, theirs = own.signature.symbols, rival.signature.symbols
    meanings = {_gist(symbol.meaning): name for name, symbol in mine.items() if symbol.meaning}
    pairs = [(name, meanings[gist]) for name, symbol in theirs.items() if (gist := _gist(symbol.meaning)) in meanings]
    pairs += [(name, name) for name in theirs if name in mine]
    for given in rival.statements:
        for other in own.statements:
            if given.role is other.role is Role.GIVEN and _overlap(problem, given, other):
                pairs += _correspondence(given.formula, other.formula) or ()
    names: dict[str, str] = {}
    for name, counterpart in pairs:
        known = name in theirs and counterpart in mine
        if known and counterpart not in names.values() and _kind(theirs[name]) == _kind(mine[counterpart]):
            names.setdefault(name, counterpart)
    return names


def _gist(meaning: str) -> frozenset[str]:
    return frozenset(_WORD.findall(meaning.lower())) - _FILLERS


def _kind(symbol: Symbol) -> tuple[str, ...]:
    return tuple("number" if sort in NUMERIC[:2] else sort for sort in (*symbol.args, symbol.sort))


def _correspondence(one: Term, other: Term) -> list[tuple[str, str]] | None:
    """The symbols that stand in the same places, if the formulas differ in nothing else."""
    pairs = []
    if isinstance(one, Sym | Call) and isinstance(other, type(one)):
        pairs.append((one.name, other.name))
    elif not (isinstance(one, App) and isinstance(other, App) and one.op == other.op):
        return [] if one == other else None
    if len(children(one)) != len(children(other)):
        return None
    for parts in zip(children(one), children(other), strict=True):
        if (found := _correspondence(*parts)) is None:
            return None
        pairs += found
    return pairs


def _is_portable(formula: Term, own: Signature, rival: Signature) -> bool:
    """Whether it can be read in the other program: it binds no variable, and any enums are the same in both."""
    same_sorts = all(set(own.sorts.get(sort) or ()) == set(members or ()) for sort, members in rival.sorts.items())
    if not formula.operators.isdisjoint({*BINDERS, *UNIT_OPERATORS}):
        return False
    return same_sorts or not any(isinstance(node, Atom) for node in walk(formula))


def _renamed(term: Term, names: Mapping[str, str]) -> Term:
    term = rebuild(term, lambda child: _renamed(child, names))
    if isinstance(term, Call):
        return Call(names[term.name], term.args)
    return Sym(names[term.name]) if isinstance(term, Sym) else term
