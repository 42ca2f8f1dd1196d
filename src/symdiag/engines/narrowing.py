"""Constraints on unknowns that have few values, and the search for values that satisfy them all.

A state is one integer, with a bit for each value that each unknown may still take.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from symdiag.logic.arithmetic import TooLargeError

IMPOSSIBLE = 0
_MAX_BRANCHES = 400
"""A puzzle of a dozen places needs far fewer. An engine that learns from its conflicts does better on the rest."""


class Constraint(NamedTuple):
    scope: int
    """The bits of its unknowns."""
    narrow: Callable[[int], int]
    """A state less some values that it rules out, or `IMPOSSIBLE`. It is exact where its unknowns are settled."""
    mask: int | None = None
    """If it only rules out some values, whatever the others are: all the bits but theirs."""


def scope_of(constraints: Sequence[Constraint]) -> int:
    return reduce(or_, [constraint.scope for constraint in constraints], 0)


def one_of(scope: int, allowed: int) -> Constraint:
    """One unknown has one of the `allowed` values."""
    kept = ~scope | allowed
    return Constraint(scope, lambda state: state & kept if state & allowed else IMPOSSIBLE, kept)


def table(scope: int, rows: Sequence[tuple[int, int]]) -> Constraint:
    """Each row has a value for every unknown but the last, and the values that the last may then take."""

    def narrow(state: int) -> int:
        supported = 0
        for first, last in rows:
            if state & first == first and state & last:
                supported |= first | last
        return state & (~scope | supported) if supported else IMPOSSIBLE

    return Constraint(scope, narrow)


def all_of(parts: Sequence[Constraint]) -> Constraint:
    if len(parts) == 1:
        return parts[0]
    steps = [part.narrow for part in parts]

    def narrow(state: int) -> int:
        for step in steps:
            if not (state := step(state)):
                break
        return state

    return Constraint(scope_of(parts), narrow)


def any_of(parts: Sequence[Constraint]) -> Constraint:
    steps = [part.narrow for part in parts]

    def narrow(state: int) -> int:
        kept = IMPOSSIBLE
        for step in steps:
            if (kept := kept | step(state)) == state:
                break
        return kept

    return Constraint(scope_of(parts), narrow)


def all_different(offsets: Sequence[int], width: int) -> Constraint:
    """Of unknowns that have the same `width` values, in the bits from each offset up."""
    ones, spread = (1 << width) - 1, sum(1 << offset for offset in offsets)

    def narrow(state: int) -> int:
        taken = offered = settled = 0
        for offset in offsets:
            values = state >> offset & ones
            offered |= values
            if not values & (values - 1):
                if values & taken:
                    return IMPOSSIBLE
                taken |= values
                settled |= values << offset
        state = state & ~(taken * spread) | settled
        fits = offered.bit_count() >= len(offsets) and all(state >> offset & ones for offset in offsets)
        return state if fits else IMPOSSIBLE

    return Constraint(ones * spread, narrow)


def solve(given: Sequence[Constraint], unknowns: Sequence[int]) -> int:
    """A settled state that satisfies them, or `IMPOSSIBLE`. `unknowns` has the bits of each, which lie side by side."""
    start, constraints = sum(unknowns) or 1, []
    for scope, narrow, mask in given:
        if mask is None:
            constraints.append((scope or ~0, narrow))
        elif not (start := start & mask) & scope:
            return IMPOSSIBLE
    firsts = _firsts(tuple(unknowns))
    pending = [(start, ~0)]
    troublesome: list[int] = []
    for _ in range(_MAX_BRANCHES):
        if not pending:
            return IMPOSSIBLE
        state, chosen = pending.pop()
        if not (state := _narrowed(constraints, state, chosen)):
            troublesome = [chosen, *(bits for bits in troublesome if bits != chosen)]
            continue
        guess = state & ~(state - firsts)  # the first value left to each unknown
        broken = next((scope for scope, narrow in constraints if not narrow(guess)), None)
        if broken is None:
            return guess
        # Going back to the latest conflicts first saves meeting them again under every choice that has no part in them.
        unsettled = state ^ guess
        chosen = next((bits for bits in troublesome if bits & unsettled), 0)
        chosen = chosen or next(bits for bits in unknowns if bits & unsettled & broken)
        pending += [(state & ~(guess & chosen), chosen), (state & ~chosen | guess, chosen)]
    raise TooLargeError


def needed(constraints: Sequence[Constraint], unknowns: Sequence[int], solution: int) -> int:
    """The bits of the unknowns that could not take just any other value."""
    found = 0
    for bits in unknowns:
        tests = [narrow for scope, narrow, _ in constraints if scope & bits]
        values = [1 << at for at in range((bits & -bits).bit_length() - 1, bits.bit_length())]
        if not all(test(solution & ~bits | value) for test in tests for value in values):
            found |= bits
    return found


@lru_cache(maxsize=8)
def _firsts(unknowns: tuple[int, ...]) -> int:
    return sum(bits & -bits for bits in unknowns)


def _narrowed(constraints: Sequence[tuple[int, Callable[[int], int]]], state: int, changed: int) -> int:
    while changed:
        before = state
        for scope, narrow in constraints:
            if scope & changed and not (state := narrow(state)):
                return IMPOSSIBLE
        changed = before ^ state
    return state
