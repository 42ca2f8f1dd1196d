"""SymPy, for calculus and for identities that the normal form does not know. It rewrites; it does not search."""

from functools import lru_cache

from symdiag.engines import wire
from symdiag.engines.workers import Pool, python_worker
from symdiag.logic.terms import Term

SECONDS = 4.0
"""SymPy has no work limit, and loads much of itself during its first query."""

POOL = Pool("SymPy", lambda: python_worker("symdiag.engines.sympy_worker"))


@lru_cache(maxsize=4096)
def closed_form(term: Term, integers: frozenset[str]) -> Term | None:
    """A term equal to `term`, with its calculus done and simplified. Raises `WorkerError`."""
    reply = POOL.ask({"term": wire.encode(term), "integers": sorted(integers)}, SECONDS)
    return None if reply["term"] is None else wire.decode(reply["term"])
