import pytest
from formulas import SIGNATURE, formulas
from hypothesis import given, settings
from hypothesis import strategies as st

from symdiag.errors import ProgramError
from symdiag.logic.editing import without
from symdiag.logic.printer import format_program, format_term
from symdiag.logic.program import Opaque, Program, Role, Signature, Statement
from symdiag.logic.reader import read_program, salvage_program
from symdiag.logic.resolve import read_term


@settings(max_examples=150)
@given(st.lists(st.tuples(formulas, st.text(max_size=12)), min_size=1, max_size=3), st.text(max_size=12))
def test_printing_and_reading_a_program_round_trips(clauses, why):
    statements = [Statement(Role.GIVEN, 0, "g", *clauses[0])]
    statements += [Statement(Role.CLAIM, n, f"c{n}", *clause, uses=("g",)) for n, clause in enumerate(clauses[1:], 1)]
    program = Program(SIGNATURE, tuple(statements), (Opaque(3, why, ("x",)),))
    assert read_program(format_program(program)) == program


@settings(max_examples=200)
@given(st.text(alphabet="claimvrgen(),.[]\"'\\%=+-*/^ \n019x", max_size=60))
def test_any_text_is_read_or_refused_with_a_line(text):
    _, faults = salvage_program(text)
    assert all(fault.error.line >= 1 and fault.error.cause for fault in faults)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1 < 2 =< 3", "and(1 < 2, 2 =< 3)"),
        ("1 = pm(2, 3)", "or(1 = 2 + 3, 1 = 2 - 3)"),
        ("approx(pi, 3.140)", "approx(pi, 3.14, 0.001)"),
        ("-2^2", "-(2^2)"),
        ("2^3^2", "2^(3^2)"),
        ("deg(30)", "30 * pi / 180"),
        ("count([i, j], [1], i = j)", "sum(i, [1], count(j, [1], i = j))"),
    ],
)
def test_shorthands(written, meant):
    assert format_term(read_term(written, Signature())) == meant


@pytest.mark.parametrize(
    ("clause", "cause"),
    [
        ('claim(1, c, y = 1, [], "").', "y is not declared"),
        ('claim(1, c, x + true = 1, [], "").', "needs a number"),
        ('claim(1, c, x, [], "").', "needs a formula"),
        ('claim(1, c, x = 1, [g9], "").', "g9 is cited"),
        ('claim(0, c, x = 1, [], "").', "whole number from 1"),
        ('claim(1, c, x = (1, [], "").', "expected"),
        ('claim(1, c, \\+ x = 1, [], "").', "not classical negation"),
        ('claim(1, c, x = qty(1, "parsnip"), [], "").', "not a known unit"),
        (f'claim(1, c, x = {"(" * 500}1{")" * 500}, [], "").', "nested more than"),
        (':- shell("touch gotcha").', "a program is data"),
        ('claim(1, c, shell("ls"), [], "").', "neither built in nor declared"),
        ("version(2).", "upgrade"),
    ],
)
def test_a_fault_names_its_line_and_cause(clause, cause):
    with pytest.raises(ProgramError, match=f"line 3: .*{cause}"):
        read_program(f"var(x, int).\n\n{clause}\n")


def test_a_broken_clause_costs_only_itself():
    program, faults = salvage_program('claim(1, a, 1 + = 2, [], "").\nclaim(2, b, 2 = 2, [a], "").')
    assert [statement.id for statement in program.statements] == ["b"]
    assert [fault.step for fault in faults] == [opaque.step for opaque in program.opaques] == [1]


def test_an_id_may_be_a_number():
    program = read_program('given(1, true, "").\nclaim(1, 2, true, [1], "").')
    assert program.statements[1].uses == ("1",)
    assert read_program(format_program(program)) == program


CASES = read_program("""var(x, int). constraint(k, x > 0, ""). assume(1, a, x = 1, "").
claim(2, b, x < 2, [a], ""). claim(3, c, x < 3, [b], "").""")


def test_a_step_is_split_into_premises_inference_and_constraints():
    parts = CASES.parts(3)
    assert [[each.id for each in part] for part in (parts.premises, parts.inference, parts.constraints)] == [
        ["a", "b"],
        ["c"],
        ["k"],
    ]


def test_removing_a_claim_keeps_later_ones_under_its_assumptions():
    assert without(CASES, {"b": "doubtful"}).statements[-1].uses == ("a",)


def test_removing_an_assumption_removes_what_is_said_under_it():
    edited = without(CASES, {"a": "doubtful"})
    assert [each.id for each in edited.statements] == ["k"]
    assert [opaque.step for opaque in edited.opaques] == [1, 2, 3]
