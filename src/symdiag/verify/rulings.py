"""What the verifier decides about one formula, and about one statement."""

from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from symdiag.diagnosis import Finding
from symdiag.logic.program import Statement
from symdiag.logic.terms import Term
from symdiag.verify.context import Fact


class Standing(IntEnum):
    """From best to worst. A statement stands as well as the worst of its conjuncts."""

    ACCEPTED = auto()
    """It asserts nothing: a definition of a new symbol, or an assumption."""
    PROVED = auto()
    CONDITIONAL = auto()
    UNCHECKED = auto()
    PROPAGATED = auto()
    FAILED = auto()
    WITHDRAWN = auto()


class Flaw(Enum):
    FALSE = auto()
    """It mentions no symbol, and is false or has no value."""
    CONTRADICTED = auto()
    INCONSISTENT = auto()
    """It contradicts what the chain said without proof, so one of the two is wrong."""
    UNSUPPORTED = auto()
    """It may be true, but does not follow."""
    WRONG_REASON = auto()
    """It follows, but what the step cites has no part in that."""
    MISSTATED_POSSIBILITY = auto()
    MIXED_DIMENSIONS = auto()


GAPS = frozenset({Flaw.UNSUPPORTED, Flaw.WRONG_REASON})
THIN = GAPS | {Flaw.INCONSISTENT}
"""The flaws that a translation can cause by merely leaving out a premise or a withdrawal."""


class Ruling(NamedTuple):
    standing: Standing
    reason: str = ""
    facts: Sequence[Fact] = ()
    """What it rests on or, for a flaw, what it was judged against."""
    flaw: Flaw | None = None
    tacit: bool = False
    """It is true wherever it is defined, but may be undefined."""


class Judgement(NamedTuple):
    statement: Statement
    standing: Standing
    reason: str = ""
    builds_on: frozenset[str] = frozenset()
    """The ids of the statements that it cites or was found to need."""
    assumed: frozenset[Statement] = frozenset()
    flaw: Flaw | None = None
    culprit: Term | None = None
    """The conjunct that fails."""
    finding: Finding | None = None
