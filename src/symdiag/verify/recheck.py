"""Checking a stored result again, with no model."""

from collections.abc import Mapping
from typing import Any

from symdiag.diagnosis import Attribution, Diagnosis, Status, Verdict
from symdiag.engines.solver import require
from symdiag.verify.evidence import fault_in


def recheck(stored: Mapping[str, Any], *, engine: str = "auto") -> list[str]:
    """Every fault in a result from `Diagnosis.to_dict`. An empty list means that all its evidence holds."""
    require(engine)
    diagnosis = Diagnosis.from_dict(stored)
    texts = {step.number: step.text for step in diagnosis.steps}
    faults = []
    for finding, entry in zip(diagnosis.findings, stored.get("findings", ()), strict=True):
        fault = None
        if finding.attribution is Attribution.REASONING_ERROR:
            fault = fault_in(finding.evidence, finding.label, engine)
        if not fault and entry.get("digest") != finding.digest(texts.get(finding.step, "")):
            fault = "the finding or its step was changed after it was written"
        if fault:
            faults.append(f"step {finding.step}: {fault}")
    return faults + _inconsistencies(diagnosis)


def _inconsistencies(diagnosis: Diagnosis) -> list[str]:
    accused = {each.step for each in diagnosis.findings if each.attribution is Attribution.REASONING_ERROR}
    failed = {step.number for step in diagnosis.steps if step.status is Status.FAILED}
    faults = [f"step {number}: it is marked as failed, with no evidence" for number in sorted(failed - accused)]
    faults += [f"step {number}: it has a finding, but is not marked as failed" for number in sorted(accused - failed)]
    if diagnosis.first_error != min(accused, default=None):
        faults.append("first_error is not the first step that has evidence against it")
    if (diagnosis.verdict is Verdict.UNFAITHFUL) != bool(accused):
        faults.append(f"the verdict {diagnosis.verdict} does not agree with the findings")
    doubtful = (Status.PARTIAL, Status.UNCHECKED, Status.PROPAGATED)
    if diagnosis.verdict is Verdict.FAITHFUL and any(step.status in doubtful for step in diagnosis.steps):
        faults.append("the verdict is faithful, but not every step is proved")
    return faults
