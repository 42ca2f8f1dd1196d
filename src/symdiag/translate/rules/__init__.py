"""The reader that needs no model: written mathematics and plain logical English."""

from collections.abc import Sequence
from dataclasses import dataclass

from symdiag.logic.program import Opaque, Program


@dataclass(frozen=True, slots=True)
class Readings:
    """A chain as it is written, and as it is most kindly understood. They are one object if they do not differ."""

    literal: Program
    charitable: Program


def read(problem: str, steps: Sequence[str]) -> Readings:
    program = Program(opaques=tuple(Opaque(step, "not read") for step in range(len(steps) + 1)))
    return Readings(program, program)
