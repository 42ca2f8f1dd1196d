"""A run at a glance. Every bar is also a filter."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from symdiag.diagnosis import Label, Status, Verdict
from symdiag.history import Outcome, Repair
from symdiag.report.page.entries import Entry
from symdiag.report.page.markup import Content, Html, tag
from symdiag.report.page.words import badge, errors_in, name_of, tone_of

LAST_STEP_SHOWN = 10
"""Later first errors share one column. The chart by fifths serves long chains."""

_STEPS = {str(number): str(number) for number in range(1, LAST_STEP_SHOWN)} | {"later": f"{LAST_STEP_SHOWN}+"}
_FIFTHS = {str(index): f"{20 * index}–{20 * index + 20}%" for index in range(5)}


@dataclass
class _Facet:
    """One way to divide a run. `key` names both its filter and the rows' attribute."""

    key: str
    title: str
    counts: Counter[str] = field(default_factory=Counter)

    def select(self, names: Mapping[str, str], *, always_shown: bool = True) -> Html | None:
        options = [tag("option", name, value=value) for value, name in names.items() if self.counts[value]]
        control = tag("select", tag("option", "Any", value=""), options, name=self.key)
        return tag("label" if always_shown else "label.minor", tag("span", self.title), control) if options else None

    def bars(self, values: list[StrEnum], total: int) -> Iterator[Html]:
        for value in values:
            count, is_label = self.counts[value], isinstance(value, Label)
            bar = tag("svg", tag("rect", width=f"{max(count / total, 0.01):.1%}", height="100%"), aria_hidden="true")
            cells = [tag("span", name_of(value)) if is_label else badge(value), bar, tag("b", f"{count:,}")]
            yield self._button(f"bar.{'bad' if is_label else tone_of(value)}", value, cells, _share(count, total))

    def columns(self, names: Mapping[str, str], place: str) -> Html:
        tallest, buttons = max(self.counts.values()), []
        for value, name in names.items():
            count = self.counts[value]
            height = max(count / tallest, 0.03) if count else 0
            bar = tag("svg", tag("rect", width="100%", y=f"{1 - height:.1%}", height="100%"), aria_hidden="true")
            label = f"{place.format(name)}: {count:,}"
            buttons.append(
                self._button("column.bad", value, tag("b", f"{count:,}"), bar, tag("span", name), label=label)
            )
        return tag("div.columns", buttons)

    def _button(self, style: str, value: str, *cells: Content, label: str | None = None) -> Html:
        state = {"aria_pressed": "false", "aria_label": label, "disabled": None if self.counts[value] else ""}
        return tag(f"button.{style}", cells, type="button", name=self.key, value=value, **state)

    def found(self, kind: type[StrEnum]) -> list[StrEnum]:
        return [value for value in kind if self.counts[value]]


class Overview:
    def __init__(self) -> None:
        self._outcomes = _Facet("outcome", "Outcome")
        self._verdicts = _Facet("verdict", "Verdict")
        self._labels = _Facet("label", "Label")
        self._statuses = _Facet("status", "Has a step that is")
        self._steps = _Facet("step", "First error in step")
        self._fifths = _Facet("fifth", "First error at")

    def add(self, entry: Entry) -> dict[str, str]:
        """Counts it, and gives the attributes by which its row is filtered."""
        found: list[tuple[_Facet, list[str]]] = []
        if isinstance(entry.result, Repair):
            found.append((self._outcomes, [entry.result.outcome]))
        if diagnosis := entry.diagnosis:
            found.append((self._verdicts, [diagnosis.verdict]))
            found.append((self._labels, list({error.label for error in errors_in(diagnosis)})))
            found.append((self._statuses, [step.status for step in diagnosis.steps]))
            if 1 <= (first := diagnosis.first_error or 0) <= len(diagnosis.steps):
                found.append((self._steps, [str(first) if first < LAST_STEP_SHOWN else "later"]))
                found.append((self._fifths, [str(int(5 * (first - 0.5) / len(diagnosis.steps)))]))
        for facet, values in found:
            facet.counts.update(values)
        return {f"data_{facet.key}": " ".join(sorted(set(values))) for facet, values in found if values}

    def filters(self) -> list[Html | None]:
        return [
            self._outcomes.select(_names(Outcome)),
            self._verdicts.select(_names(Verdict)),
            self._labels.select(_names(Label)),
            self._statuses.select(_names(Status), always_shown=False),
            self._steps.select(_STEPS, always_shown=False),
            self._fifths.select(_FIFTHS, always_shown=False),
        ]

    def panels(self) -> Html:
        outcomes, verdicts, labels, statuses = self._outcomes, self._verdicts, self._labels, self._statuses
        commonest = sorted(labels.found(Label), key=lambda label: -labels.counts[label])
        flagged = max(verdicts.counts[Verdict.UNFAITHFUL], *labels.counts.values(), 0)
        caution = (
            verdicts.counts[Verdict.INCONCLUSIVE]
            and "Inconclusive means that no error was found, not that there is none."
        )
        panels = [
            _panel("Repairs", "by outcome", *outcomes.bars(outcomes.found(Outcome), outcomes.counts.total())),
            _panel(
                "Verdicts",
                "before repair" if outcomes.counts else "of the chains",
                *verdicts.bars(verdicts.found(Verdict), verdicts.counts.total()),
                *([tag("p.note", caution)] if caution else []),
            ),
            _panel("Coverage", "of their steps", *statuses.bars(statuses.found(Status), statuses.counts.total())),
            _panel("Labels", "among unfaithful chains", *labels.bars(commonest, flagged)),
        ]
        if self._steps.counts:
            by_step = self._steps.columns(_STEPS, "First error in step {}")
            by_fifth = self._fifths.columns(_FIFTHS, "First error at {} of the chain")
            panels.append(_panel("Where first errors fall", "by step, and by share of the chain", by_step, by_fifth))
        return tag("div.overview", panels)


def _panel(title: str, subtitle: str, *body: Html) -> Html | None:
    return tag("section", tag("h2", title, " ", tag("span.quiet", subtitle)), body) if body else None


def _names(kind: type[StrEnum]) -> dict[str, str]:
    return {value: name_of(value) for value in kind}


def _share(count: int, total: int) -> Html:
    """Never 0% for some, nor 100% for not quite all."""
    share = f"{count / total:.0%}"
    return tag("span.quiet", {"0%": "<1%", "100%": ">99%"}.get(share, share) if count < total else share)
