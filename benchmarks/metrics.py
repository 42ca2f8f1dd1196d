"""ProcessBench's scores, and the blind baseline that they must be read against."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

FirstError = int | None
"""The first wrong step, counted from 1, or None for a clean chain."""


@dataclass(frozen=True, slots=True)
class Score:
    flawed: int
    found: int
    """Flawed chains whose exact first error was named."""
    clean: int
    unflagged: int
    """Clean chains in which nothing was flagged."""

    @property
    def error_accuracy(self) -> float:
        return percent(self.found, self.flawed)

    @property
    def clean_accuracy(self) -> float:
        return percent(self.unflagged, self.clean)

    @property
    def accuracy(self) -> float:
        """The share of all chains with the exact first error, or rightly none."""
        return percent(self.found + self.unflagged, self.flawed + self.clean)

    @property
    def f1(self) -> float:
        """The harmonic mean of the accuracies on flawed and on clean chains."""
        total = self.error_accuracy + self.clean_accuracy
        return 2 * self.error_accuracy * self.clean_accuracy / total if total else 0.0


def percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


def score(labels: Iterable[FirstError], predictions: Iterable[FirstError]) -> Score:
    pairs = list(zip(labels, predictions, strict=True))
    flawed = [label == prediction for label, prediction in pairs if label is not None]
    clean = [prediction is None for label, prediction in pairs if label is None]
    return Score(len(flawed), sum(flawed), len(clean), sum(clean))


def blind_baseline(rows: Sequence[Mapping[str, Any]]) -> Score:
    """The score of blaming step 2 of every chain with more characters than the median, without reading it."""
    lengths = [sum(map(len, row["steps"])) for row in rows]
    middle = median(lengths) if lengths else 0
    return score((row["first_error"] for row in rows), (2 if length > middle else None for length in lengths))
