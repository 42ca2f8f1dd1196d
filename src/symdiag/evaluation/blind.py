"""Baselines that never read the reasoning. A score means something only as far as it beats theirs."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from symdiag.history import Assessment
from symdiag.revision.verifier import Case

GUESSED_STEP = 2
"""Step 1 mostly restates the problem."""

_TRY_AGAIN = "Solve the problem again."


@dataclass(frozen=True)
class Blind:
    """Flags every chain of more than `longest` characters, at `step` if it has one."""

    name: str
    longest: float
    step: int | None = None
    is_oracle = False

    def assess(self, case: Case) -> Assessment:
        if _length(case) <= self.longest:
            return Assessment(flagged=False)
        step = self.step and min(self.step, len(case.steps))
        return Assessment(flagged=True, first_error=step, feedback=_TRY_AGAIN)


FLAG_ALL = Blind("flag-all", -1)
FLAG_NONE = Blind("flag-none", float("inf"))
FLAG_LONG = "flag-long"


def flag_long(cases: Sequence[Case]) -> Blind:
    """Flags the chains that are longer than the median of `cases`."""
    return Blind(FLAG_LONG, median(map(_length, cases)), GUESSED_STEP)


def _length(case: Case) -> int:
    return sum(map(len, case.steps))
