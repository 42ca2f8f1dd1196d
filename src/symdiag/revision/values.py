"""Following a refuted number through text that no engine could read."""

import re
from collections.abc import Iterable

from symdiag.diagnosis import Attribution, Diagnosis, Finding, Label, Status

_NUMBER = re.compile(r"(?<![\w.])(?<![Ss]tep )\d+(?:,\d{3})*(?:\.\d+)?")
_RESULT = re.compile(rf"[=≈][\s\\$*]*-?({_NUMBER.pattern})")
_LAST_RESULT = re.compile(r"(?: = |^approx\(.*, (?=[^,]*,[^,]*$))-?([\d.]+)(?:$|, [^,]*\)$)")


def failures(diagnosis: Diagnosis) -> list[Finding]:
    """The findings that fail a step, in step order."""
    failed = {step.number for step in diagnosis.steps if step.status is Status.FAILED}
    found = (each for each in diagnosis.findings if each.attribution is Attribution.REASONING_ERROR)
    return [finding for finding in found if finding.step in failed]


def refuted_value(diagnosis: Diagnosis, finding: Finding) -> str | None:
    """The wrong result of a calculation, unless the same number has another source before it."""
    claim = finding.evidence.claim
    found = _LAST_RESULT.search(claim.formula)
    if finding.label is not Label.ARITHMETIC_ERROR or not found:
        return None
    earlier = (step.text for step in diagnosis.steps[: finding.step - 1])
    sources = numbers_in([diagnosis.problem, claim.formula[: found.start()], *earlier])
    return next(iter(numbers_in([found[1]]) & numbers_in([claim.quote]) - sources), None)


def numbers_in(texts: Iterable[str]) -> set[str]:
    return {_bare(number) for text in texts for number in _NUMBER.findall(text)}


def results_in(texts: Iterable[str]) -> set[str]:
    """The numbers that directly follow an equals sign."""
    return {_bare(number) for text in texts for number in _RESULT.findall(text)}


def _bare(number: str) -> str:
    number = number.replace(",", "")
    return number.rstrip("0").rstrip(".") if "." in number else number
