"""What the page calls things. Each has a sign and a name, so that colour is never the only cue."""

from enum import StrEnum

from symdiag.diagnosis import Attribution, Diagnosis, Finding, Status, Verdict
from symdiag.history import Outcome
from symdiag.report.page.markup import Html, tag

# The sign, and the tone that the style sheet colours.
_LOOKS: dict[str, tuple[str, str]] = {
    Verdict.UNFAITHFUL: ("✕", "bad"),
    Verdict.FAITHFUL: ("✓", "good"),
    Verdict.INCONCLUSIVE: ("?", "open"),
    Verdict.ERROR: ("!", "broken"),
    Status.VERIFIED: ("✓", "good"),
    Status.PARTIAL: ("◐", "open"),
    Status.FAILED: ("✕", "bad"),
    Status.WITHDRAWN: ("↶", "plain"),
    Status.PROPAGATED: ("↳", "bad"),
    Status.UNCHECKED: ("?", "open"),
    Status.NO_CLAIM: ("–", "plain"),
    Outcome.UNFLAGGED: ("–", "plain"),
    Outcome.REPAIRED: ("✓", "good"),
    Outcome.UNCONFIRMED: ("?", "open"),
    Outcome.UNREPAIRED: ("✕", "bad"),
}
_NAMES: dict[str, str] = {Status.PARTIAL: "Partly checked"}


def name_of(value: StrEnum) -> str:
    return _NAMES.get(value) or value.replace("_", " ").capitalize()


def tone_of(value: StrEnum) -> str:
    return _LOOKS[value][1]


def badge(value: StrEnum) -> Html:
    sign, tone = _LOOKS[value]
    return tag(f"span.state.{tone}", tag("span.sign", sign, aria_hidden="true"), name_of(value))


def errors_in(diagnosis: Diagnosis) -> list[Finding]:
    """The findings that count against the chain, the first error first."""
    withdrawn = {step.number for step in diagnosis.steps if step.status is Status.WITHDRAWN}
    errors = [each for each in diagnosis.findings if each.attribution is Attribution.REASONING_ERROR]
    return sorted((each for each in errors if each.step not in withdrawn), key=lambda each: each.step)


def meaning(diagnosis: Diagnosis) -> str:
    """What the verdict does and does not say."""
    checked = sum(step.status is Status.VERIFIED for step in diagnosis.steps)
    match diagnosis.verdict:
        case Verdict.UNFAITHFUL:
            return f"The first error is in step {diagnosis.first_error} of {len(diagnosis.steps):,}."
        case Verdict.FAITHFUL:
            return "Every claim was read and proved."
        case Verdict.ERROR:
            return f"The chain could not be diagnosed: {diagnosis.error or 'the run failed'}"
    if all(step.status in (Status.UNCHECKED, Status.NO_CLAIM) for step in diagnosis.steps):
        return "Nothing could be checked, so the chain may be right or wrong."
    return f"No error was found, but there may be one: {checked:,} of {len(diagnosis.steps):,} steps verified."
