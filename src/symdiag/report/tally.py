"""Running totals of a run, in constant memory."""

from collections import Counter
from dataclasses import dataclass, field

from symdiag.diagnosis import Diagnosis, Status, Verdict


@dataclass
class Tally:
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    statuses: Counter[Status] = field(default_factory=Counter)
    engines: set[str] = field(default_factory=set)
    model_calls: int = 0
    tokens: int = 0

    def add(self, diagnosis: Diagnosis) -> None:
        self.verdicts[diagnosis.verdict] += 1
        self.statuses.update(step.status for step in diagnosis.steps)
        self.engines.update(diagnosis.engines)
        if usage := diagnosis.usage:
            self.model_calls += usage.calls
            self.tokens += usage.prompt_tokens + usage.completion_tokens
