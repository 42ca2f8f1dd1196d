"""The one interface behind SymDiag and the baselines, which both `repair` and `eval` drive."""

from dataclasses import dataclass
from typing import Protocol

from symdiag.history import Assessment


@dataclass(frozen=True, kw_only=True)
class Case:
    """A chain to assess. It holds no label, and only a verifier that is an oracle may read `answer`."""

    id: str | int | None = None
    problem: str
    steps: tuple[str, ...]
    answer: str | None = None
    """The gold answer."""


class Verifier(Protocol):
    """Thread-safe."""

    @property
    def name(self) -> str: ...

    @property
    def is_oracle(self) -> bool:
        """Whether it needs the gold answer."""

    def assess(self, case: Case) -> Assessment:
        """Raises `Pending` while batch results are missing, and `ModelError` if its model cannot be used."""
