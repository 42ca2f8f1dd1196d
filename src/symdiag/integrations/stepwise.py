"""Step labels in TRL's stepwise format, which knows true and false and has no "unknown"."""

from typing import Any

from symdiag.diagnosis import Diagnosis, Status
from symdiag.errors import InputError

__all__ = ["stepwise"]

_POLICIES = ("stop", "join", "true")
_SETTLED = (Status.VERIFIED, Status.NO_CLAIM)
_OPEN = (Status.PARTIAL, Status.UNCHECKED)


def stepwise(diagnosis: Diagnosis, *, unchecked: str = "stop") -> dict[str, Any] | None:
    """The `prompt`, `completions` and `labels` of a chain up to its first error, or None if no claim can be labelled.

    At a step that is not proved, "stop" ends the row. "join" makes one false completion of it and all up to the first
    error, if there is one. "true" calls it true, which is a guess.
    """
    if unchecked not in _POLICIES:
        raise InputError(f"unchecked must be one of {', '.join(_POLICIES)}, not {unchecked!r}")
    accepted = (*_SETTLED, *_OPEN) if unchecked == "true" else _SETTLED
    steps = diagnosis.steps[: diagnosis.first_error]
    length = next((index for index, step in enumerate(steps) if step.status not in accepted), len(steps))
    good, rest = steps[:length], steps[length:]
    completions, labels = [step.text for step in good], [True] * len(good)
    if diagnosis.first_error and (len(rest) == 1 or unchecked == "join"):
        completions.append("\n\n".join(step.text for step in rest))
        labels.append(False)
    elif all(step.status is Status.NO_CLAIM for step in good):
        return None
    return {"prompt": diagnosis.problem, "completions": completions, "labels": labels}
