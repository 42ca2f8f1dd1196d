"""Terms as JSON, and the loop that a Python worker runs."""

import json
import math
import resource
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from symdiag.logic.program import Signature, Symbol
from symdiag.logic.terms import App, Atom, Bind, Call, Num, Sym, Term

_ORPHAN_SECONDS = 60
"""Should the parent be killed mid-query, the kernel ends the worker after this much more CPU time."""


def encode(term: Term) -> list[Any]:
    match term:
        case Num(value):
            return ["num", hex(value.numerator), hex(value.denominator)]
        case Sym(name):
            return ["sym", name]
        case Atom(name):
            return ["atom", name]
        case App(op, args):
            return ["app", op, *map(encode, args)]
        case Call(name, args):
            return ["call", name, *map(encode, args)]
        case Bind(op, var, domain, body):
            return ["bind", op, var, encode(domain), encode(body)]


def decode(data: list[Any]) -> Term:
    kind, head, *rest = data
    match kind:
        case "num":
            return Num(Fraction(int(head, 16), int(rest[0], 16)))
        case "sym":
            return Sym(head)
        case "atom":
            return Atom(head)
        case "bind":
            return Bind(head, rest[0], decode(rest[1]), decode(rest[2]))
    return (App if kind == "app" else Call)(head, tuple(map(decode, rest)))


def encode_signature(signature: Signature, names: frozenset[str]) -> dict[str, Any]:
    symbols = {name: [signature.symbols[name].sort, *signature.symbols[name].args] for name in sorted(names)}
    return {"symbols": symbols, "sorts": dict(signature.sorts)}


def decode_signature(data: dict[str, Any]) -> Signature:
    symbols = {name: Symbol(sort, tuple(args)) for name, (sort, *args) in data["symbols"].items()}
    return Signature(symbols, {name: members and tuple(members) for name, members in data["sorts"].items()})


def serve(version: str, handle: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(5_000)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    print(json.dumps({"ready": version}), flush=True)
    for line in sys.stdin.buffer:
        _, hard = resource.getrlimit(resource.RLIMIT_CPU)
        if hard == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(time.process_time()) + _ORPHAN_SECONDS, hard))
        try:
            reply = handle(json.loads(line))
        except Exception as error:
            reply = {"error": f"{type(error).__name__}: {error}"[:200]}
        print(json.dumps(reply), flush=True)
