"""Prolog, Z3, the solver around them and brute force must never disagree."""

import math
import operator
from fractions import Fraction
from itertools import product

import pytest
from formulas import BOUNDS, COLOURS, HIGH, LOW, SIGNATURE, formulas
from hypothesis import given, settings
from hypothesis import strategies as st

from symdiag import verify_program
from symdiag.engines.outcome import Budget, UnsupportedError
from symdiag.engines.prolog_engine import PrologEngine
from symdiag.engines.reduction import Reducer
from symdiag.engines.solver import Solver
from symdiag.engines.swipl import find_swipl
from symdiag.engines.z3_engine import Z3Engine
from symdiag.logic.definedness import holds
from symdiag.logic.printer import format_program
from symdiag.logic.program import Program, Role, Statement
from symdiag.logic.terms import Atom, Bind, Call, Num, Sym, conjoin

PLAIN = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "mod": operator.mod,
    "//": lambda a, b: Fraction(math.floor(a / b)),
    "min": min,
    "max": max,
    "abs": abs,
    "not": operator.not_,
    "=": operator.eq,
    "\\=": operator.ne,
    "<": operator.lt,
    "=<": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "iff": operator.eq,
}
WORLDS = [
    {"x": Fraction(x), "y": Fraction(y), "p": p, "c": c, "lit": dict(zip(COLOURS, lit, strict=True))}
    for x, y in product(range(LOW, HIGH + 1), repeat=2)
    for p, c, *lit in product((False, True), COLOURS, *[(False, True)] * 3)
]


def kleene(values, decisive):
    return decisive if decisive in values else None if None in values else not decisive


def value(term, world):
    """An evaluator that shares no code with the product. None stands for undefined."""
    match term:
        case Num(number):
            return number
        case Sym(name):
            return world[name]
        case Atom(name):
            return name
        case Call(name, (arg,)):
            return world[name][value(arg, world)]
        case Bind(op, var, domain, body):
            return kleene([value(body, {**world, var: each.value}) for each in domain.args], op == "exists")
    args = [value(arg, world) for arg in term.args]
    if term.op == "implies":
        return kleene([None if args[0] is None else not args[0], args[1]], True)
    if term.op in ("and", "or"):
        return kleene(args, term.op == "or")
    return None if None in args or (term.op in ("/", "//", "mod") and args[1] == 0) else PLAIN[term.op](*args)


def worlds_for(*terms):
    names = sorted(conjoin(terms).names)
    return {repr([world[name] for name in names]): world for world in WORLDS}.values()


@pytest.mark.parametrize("engine", ["prolog", "z3"])
@settings(max_examples=120)
@given(st.lists(formulas, min_size=1, max_size=3))
def test_each_engine_and_the_solver_agree_with_brute_force(engine, parts):
    expected = any(all(value(part, world) is True for part in parts) for world in worlds_for(*parts))
    total = [BOUNDS, *(holds(part, SIGNATURE) for part in parts)]
    outcome = Solver(SIGNATURE, engine).check(total)
    assert (outcome.sat, outcome.unsat) == (expected, not expected)

    bare = PrologEngine(find_swipl(), alone=True) if engine == "prolog" else Z3Engine()
    try:
        outcome = bare.check([*map(Reducer(SIGNATURE).simplifier().simplify, total)], SIGNATURE, Budget(1, 5))
    except UnsupportedError:
        return
    assert not (outcome.unsat if expected else outcome.sat)


@settings(max_examples=80)
@given(formulas, formulas, st.booleans())
def test_a_verdict_agrees_with_brute_force(premise, claim, cited):
    if "forall" in premise.operators:  # a universal premise speaks only of the points where it is defined
        return
    statements = (
        Statement(Role.GIVEN, 0, "bounds", BOUNDS),
        Statement(Role.GIVEN, 0, "g", premise),
        Statement(Role.CLAIM, 1, "c", claim, uses=("bounds", "g") * cited),
    )
    truths = {value(claim, world) for world in worlds_for(premise, claim) if value(premise, world) is True}
    for engine in ("prolog", "z3"):
        status = verify_program(format_program(Program(SIGNATURE, statements)), engine=engine).steps[0].status
        if False in truths:
            assert status == "failed"
        elif truths == {True}:
            assert status == "verified"
        elif truths:
            assert status in ("partial", "failed") if True not in truths else status == "partial"
