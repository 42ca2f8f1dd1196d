"""Running totals of a run, in constant memory."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from symdiag.diagnosis import Diagnosis, Status, Verdict


class Counts(NamedTuple):
    """What one result adds to a tally. It is cheap to send between processes."""

    verdict: str
    statuses: tuple[str, ...]
    engines: tuple[str, ...]
    model_calls: int
    tokens: int

    @classmethod
    def of(cls, stored: Mapping[str, Any]) -> "Counts":
        statuses = tuple(step["status"] for step in stored["steps"])
        usage = stored["usage"]
        cost = (usage["calls"], usage["prompt_tokens"] + usage["completion_tokens"]) if usage else (0, 0)
        return cls(stored["verdict"], statuses, tuple(stored["engines"]), *cost)


@dataclass
class Tally:
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    statuses: Counter[Status] = field(default_factory=Counter)
    engines: set[str] = field(default_factory=set)
    model_calls: int = 0
    tokens: int = 0

    def add(self, diagnosis: Diagnosis) -> None:
        statuses = tuple(step.status for step in diagnosis.steps)
        usage = diagnosis.usage
        cost = (usage.calls, usage.prompt_tokens + usage.completion_tokens) if usage else (0, 0)
        self.count(Counts(diagnosis.verdict, statuses, diagnosis.engines, *cost))

    def count(self, counts: Counts) -> None:
        self.verdicts[Verdict(counts.verdict)] += 1
        self.statuses.update(map(Status, counts.statuses))
        self.engines.update(counts.engines)
        self.model_calls += counts.model_calls
        self.tokens += counts.tokens
