"""Percentile bootstrap intervals, for any statistic of column totals."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import quantiles

RESAMPLES = 2000
"""With fewer, the ends of an interval move by more than the digit that is printed."""
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def resampled_totals(rows: Sequence[Sequence[int]], resamples: int, seed: int | str) -> list[list[int]]:
    """The column totals of each resample of `rows`, which hold counts. Rows are drawn whole, so columns stay paired."""
    # With a row's counts side by side in one integer, a single addition totals every column.
    width = (len(rows) * max(map(max, rows))).bit_length()
    shifts, mask = [width * column for column in range(len(rows[0]))], (1 << width) - 1
    packed = [sum(count << shift for count, shift in zip(row, shifts, strict=True)) for row in rows]
    chance = random.Random(seed)
    totals = (sum(chance.choices(packed, k=len(packed))) for _ in range(resamples))
    return [[total >> shift & mask for shift in shifts] for total in totals]


def estimate(value: float, resampled: Iterable[float | None]) -> Estimate:
    """Resamples in which the statistic has no value are passed over."""
    values = [each for each in resampled if each is not None]
    cuts = quantiles(values, n=round(2 / (1 - CONFIDENCE)), method="inclusive") if len(values) > 1 else [value]
    return Estimate(value, cuts[0], cuts[-1])


def mean_of(counts: Sequence[int], *, resamples: int = RESAMPLES, seed: int = 0) -> Estimate:
    """The mean of some counts. Of truth values, it is the share that are true."""
    return paired_difference(counts, [0] * len(counts), resamples=resamples, seed=seed)


def paired_difference(
    first: Sequence[int], second: Sequence[int], *, resamples: int = RESAMPLES, seed: int = 0
) -> Estimate:
    """The mean of `first` less that of `second`, which were counted on the same items."""
    totals = resampled_totals(list(zip(first, second, strict=True)), resamples, seed)
    return estimate((sum(first) - sum(second)) / len(first), ((one - other) / len(first) for one, other in totals))
