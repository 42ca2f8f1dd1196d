"""Feedback: what a writer is told. It is made from the diagnosis alone, which holds no gold answer."""

from dataclasses import dataclass
from typing import Any

from symdiag.diagnosis import Diagnosis, Evidence, Finding, Label, RepairScope, Status
from symdiag.revision.values import failures, numbers_in, refuted_value
from symdiag.storage import plain

MAX_LATER_ERRORS = 3
"""The first error is the root. A few more help, and a long list buries it."""
MAX_QUOTED_CHARACTERS = 400


@dataclass(frozen=True, kw_only=True)
class Feedback:
    """Which step to rewrite, why, and how much with it. `text`, or `str()`, says all that to a model."""

    step: int
    label: Label
    scope: RepairScope
    evidence: Evidence
    text: str

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values."""
        return dict(plain(self))


def feedback(diagnosis: Diagnosis) -> Feedback | None:
    """What to tell the chain's writer, or None if no step fails."""
    if not (found := failures(diagnosis)):
        return None
    root, *others = found
    spreads = any(other.step != root.step for other in others) or any(_spreads(diagnosis, finding) for finding in found)
    scope = RepairScope.GLOBAL_REWRITE if spreads else RepairScope.LOCAL_PATCH
    lines = [f"Step {root.step} is wrong ({root.label}): {_brief(root.message)}."]
    if quote := root.evidence.claim.quote:
        lines.append(f'It says: "{_brief(quote)}"')
    lines += [f"Evidence: {_brief(note)}" for note in root.notes]
    lines += [f"Also, in step {other.step}: {_brief(other.message)}." for other in others[:MAX_LATER_ERRORS]]
    lines.append(instruction(root.step, scope))
    return Feedback(step=root.step, label=root.label, scope=scope, evidence=root.evidence, text="\n".join(lines))


def instruction(step: int, scope: RepairScope) -> str:
    if scope is RepairScope.LOCAL_PATCH:
        return f"Correct step {step}, and keep every other step as it is."
    if step == 1:
        return "Write the solution again from the start."
    return f"Keep the steps before step {step}, and write the solution again from there."


def _spreads(diagnosis: Diagnosis, finding: Finding) -> bool:
    """The dependency graph has only what was read, so unread steps are searched for the wrong number too."""
    unread = (step.text for step in diagnosis.steps[finding.step :] if step.status is not Status.VERIFIED)
    return finding.repair_scope is RepairScope.GLOBAL_REWRITE or refuted_value(diagnosis, finding) in numbers_in(unread)


def _brief(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_QUOTED_CHARACTERS else f"{line[:MAX_QUOTED_CHARACTERS]} ..."
