"""Logical English: rules about kinds of things, orderings, and holdings that change hands."""

from collections.abc import Sequence

from symdiag.logic.program import Program


def read_english(problem: str, steps: Sequence[str]) -> tuple[Program, Program] | None:
    return None
