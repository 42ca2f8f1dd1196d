"""The reader that needs no model: written mathematics and plain logical English."""

from collections.abc import Sequence
from dataclasses import dataclass

from symdiag.chains.traces import unmarked
from symdiag.logic.program import Program
from symdiag.translate.rules.english import read_english
from symdiag.translate.rules.mathematics.reader import read_mathematics


@dataclass(frozen=True, slots=True)
class Readings:
    """A chain as it is written, and as it is most kindly understood. They are one object if they do not differ."""

    literal: Program
    charitable: Program


def read(problem: str, steps: Sequence[str]) -> Readings:
    return Readings(*(read_english(problem, unmarked(steps)) or read_mathematics(problem, steps)))
