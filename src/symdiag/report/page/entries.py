"""What the page needs of each result: its article, its row in the list, and what it can be found by."""

from dataclasses import dataclass

from symdiag.diagnosis import Diagnosis
from symdiag.history import Repair
from symdiag.report.page.chain import diagnosis_article
from symdiag.report.page.markup import Html, join, tag, visible
from symdiag.report.page.rounds import judgement, repair_article
from symdiag.report.page.words import badge, errors_in, meaning, name_of

Result = Diagnosis | Repair

MAX_ROW_CHARACTERS = 160
"""About one line of the list."""


@dataclass(frozen=True)
class Entry:
    """A repair is counted and listed by the chain as it came."""

    result: Result
    anchor: str
    fallback_name: str

    @property
    def name(self) -> str:
        return self.fallback_name if self.result.id in (None, "") else str(self.result.id)

    @property
    def diagnosis(self) -> Diagnosis | None:
        if isinstance(self.result, Diagnosis):
            return self.result
        return self.result.rounds[0].assessment.diagnosis if self.result.rounds else None

    def article(self) -> Html:
        if isinstance(self.result, Repair):
            return repair_article(self.result, self.name, self.anchor)
        return diagnosis_article(self.result, self.name, self.anchor)

    def row(self) -> Html:
        result = self.result
        state = result.outcome if isinstance(result, Repair) else result.verdict
        cells = [tag("span.name", _line(self.name)), badge(state), tag("span.gist", self._gist())]
        return tag("a", cells, tag("span.asked", _line(result.problem)), href=f"#{self.anchor}")

    def _gist(self) -> Html:
        if diagnosis := self.diagnosis:
            if errors := errors_in(diagnosis):
                first = errors[0]
                return join(tag("b", f"Step {first.step}, {name_of(first.label).lower()}:"), " ", _line(first.message))
            return tag("span.quiet", _line(meaning(diagnosis)))
        assert isinstance(self.result, Repair)
        return join(_line(judgement(self.result.rounds[0].assessment) if self.result.rounds else self.result.reason))

    def searchable(self) -> str:
        result = self.result
        words = [self.name, result.problem, *map(str, result.columns.values())]
        if isinstance(result, Repair):
            words += [result.outcome, result.reason, *(step for each in result.rounds for step in each.steps)]
        if diagnosis := self.diagnosis:
            words += [diagnosis.verdict, diagnosis.error or "", *(step.text for step in diagnosis.steps)]
            words += [f"{each.label} {each.message}" for each in errors_in(diagnosis)]
        return visible(" ".join(" ".join(dict.fromkeys(words)).split()))


def _line(text: str) -> str:
    start = " ".join(text[: 2 * MAX_ROW_CHARACTERS].split())
    return start if len(start) <= MAX_ROW_CHARACTERS else f"{start[:MAX_ROW_CHARACTERS]}…"
