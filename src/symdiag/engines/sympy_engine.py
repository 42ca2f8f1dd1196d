"""SymPy, for calculus and for identities that the normal form does not know. It rewrites; it does not search."""

from symdiag.engines import wire
from symdiag.engines.workers import Pool, python_worker
from symdiag.logic.terms import Term

POOL = Pool("SymPy", lambda: python_worker("symdiag.engines.sympy_worker"))


def closed_form(term: Term, integers: frozenset[str], seconds: float) -> Term | None:
    """A term equal to `term`, with its calculus done and simplified. Raises `WorkerError`."""
    reply = POOL.ask({"term": wire.encode(term), "integers": sorted(integers)}, seconds)
    return None if reply["term"] is None else wire.decode(reply["term"])
