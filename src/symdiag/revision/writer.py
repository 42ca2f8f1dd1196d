"""The model that writes chains, and writes them again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from symdiag.diagnosis import RepairScope
from symdiag.llm import Model, Reply, Request
from symdiag.revision.splice import numbered


@dataclass(frozen=True)
class Writer:
    """At a `temperature` above 0, each value of `sample` draws another reply."""

    model: Model
    temperature: float = 0.0

    def write(self, problem: str, sample: int = 0) -> Reply:
        return self._ask("write", problem, (), sample)

    def revise(
        self, problem: str, steps: Sequence[str], feedback: str, start: int, scope: RepairScope, sample: int = 0
    ) -> Reply:
        """The new text of step `start`, and for a global rewrite of all after it."""
        return self.follow_up("revise", problem, steps, f"{feedback}\n{_prompt(scope).format(step=start)}", sample)

    def follow_up(self, purpose: str, problem: str, steps: Sequence[str], message: str, sample: int = 0) -> Reply:
        """The chain is shown as the model's own earlier answer, so a server can reuse its work on it."""
        return self._ask(purpose, message, ((problem, numbered(steps)),), sample)

    def _ask(self, purpose: str, message: str, history: tuple[tuple[str, str], ...], sample: int) -> Reply:
        (reply,) = self.model.ask([Request(purpose, _prompt("write"), message, history, self.temperature, sample)])
        return reply


@cache
def _prompt(name: str) -> str:
    return (files(__package__) / "prompts" / f"{name}.txt").read_text(encoding="utf-8").strip()
