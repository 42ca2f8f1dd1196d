"""Strategies for small random formulas over a fixed signature."""

from fractions import Fraction

from hypothesis import strategies as st

from symdiag.logic.program import Signature, Symbol
from symdiag.logic.terms import App, Atom, Bind, Call, Num, Sym, app, conjoin, num

LOW, HIGH = -2, 2
COLOURS = ("red", "green", "blue")
SIGNATURE = Signature(
    {
        "x": Symbol("int"),
        "y": Symbol("int"),
        "p": Symbol("bool"),
        "c": Symbol("colour"),
        "lit": Symbol("bool", ("colour",)),
    },
    {"colour": COLOURS},
)
BOUNDS = conjoin(app("member", Sym(name), app("range", num(LOW), num(HIGH))) for name in "xy")
FRAME = [app(op, Sym(name), num(end)) for name in "xy" for op, end in ((">=", LOW), ("=<", HIGH))]
"""The same bounds, as a puzzle states them."""


def applied(ops, *args):
    return st.builds(app, st.sampled_from(ops), *args)


numbers = st.recursive(
    st.sampled_from([Sym("x"), Sym("y"), Num(Fraction(1, 2)), *map(num, range(-2, 4))]),
    lambda inner: applied(["+", "-", "*", "/", "//", "mod", "min", "max"], inner, inner) | applied(["abs"], inner),
    max_leaves=4,
)
colours = st.sampled_from([Sym("c"), *map(Atom, COLOURS)])
atoms = st.one_of(
    applied(["=", "\\=", "<", "=<", ">", ">="], numbers, numbers),
    st.just(Sym("p")),
    applied(["="], colours, colours),
    colours.map(lambda colour: Call("lit", (colour,))),
)
formulas = st.recursive(
    atoms,
    lambda inner: st.one_of(
        applied(["and", "or", "implies", "iff"], inner, inner),
        applied(["not"], inner),
        st.builds(
            Bind, st.sampled_from(["forall", "exists"]), st.just("y"), st.just(App("list", (num(0), num(1)))), inner
        ),
    ),
    max_leaves=4,
)

OPEN_WORLD = Signature(
    {
        **dict.fromkeys("uv", Symbol("thing")),
        "big": Symbol("bool", ("thing",)),
        "sees": Symbol("bool", ("thing", "thing")),
    },
    {"thing": None},
)
things = st.sampled_from([Sym("u"), Sym("v")])
open_formulas = st.recursive(
    st.builds(Call, st.just("big"), st.tuples(things)) | st.builds(Call, st.just("sees"), st.tuples(things, things)),
    lambda inner: st.one_of(
        applied(["and", "or", "implies", "iff", "xor"], inner, inner),
        applied(["not"], inner),
        st.builds(Bind, st.sampled_from(["forall", "exists"]), st.sampled_from("uv"), st.just(Atom("thing")), inner),
    ),
    max_leaves=4,
)
