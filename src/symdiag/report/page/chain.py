"""One diagnosis: its first error, then every step, then how it was checked."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from symdiag.diagnosis import Attribution, Diagnosis, Finding, RepairScope, Status, Step
from symdiag.logic.program import PROBLEM
from symdiag.report.page.arrows import Arrows
from symdiag.report.page.evidence import exhibit, headline, new_notes
from symdiag.report.page.markup import Content, Html, join, tag
from symdiag.report.page.prose import excerpt, prose
from symdiag.report.page.translations import Translations
from symdiag.report.page.words import badge, errors_in, meaning, name_of, tone_of
from symdiag.report.wording import counted, listed, named_steps

MAX_PREMISES_LINKED = 8


def article(name: str, anchor: str, summary: Content, *body: Content) -> Html:
    header = tag("header", tag("h2", name, tabindex=-1), tag("p.summary", summary))
    return tag("article.chain", header, body, id=anchor)


def diagnosis_article(diagnosis: Diagnosis, name: str, anchor: str) -> Html:
    summary = [badge(diagnosis.verdict), " ", tag("span", meaning(diagnosis))]
    view = ChainView(diagnosis, anchor)
    return article(name, anchor, summary, view.first_error(), view.rest(), carried(diagnosis.columns))


def folded(title: Content, *body: Content) -> Html:
    return tag("details", tag("summary", title), body)


def carried(columns: Mapping[str, Any]) -> Html | None:
    """The other fields of the input row."""
    shown = {
        name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
        for name, value in columns.items()
    }
    return tag("section", tag("h3", "From the input"), facts(shown.items())) if shown else None


def facts(pairs: Iterable[tuple[str, Content]]) -> Html:
    return tag("dl.facts", ([tag("dt", term), tag("dd", value)] for term, value in pairs if value))


class ChainView:
    """The ids of its elements start with `anchor`."""

    def __init__(self, diagnosis: Diagnosis, anchor: str) -> None:
        self._diagnosis, self._anchor = diagnosis, anchor
        self._texts = {PROBLEM: diagnosis.problem} | {step.number: step.text for step in diagnosis.steps}
        self._errors = errors_in(diagnosis)
        self._findings: dict[int, list[Finding]] = defaultdict(list)
        for finding in diagnosis.findings:
            self._findings[finding.step].append(finding)
        self._translations = Translations(diagnosis.programs)
        self._arrows = Arrows(diagnosis, self._translations.users_of_problem())

    def rest(self, title: str = "The chain") -> Html:
        warnings = (tag("p.warning", tag("b", "Warning"), " ", each) for each in self._diagnosis.warnings)
        return join(warnings, self._steps(title), self._assumptions(), self._method())

    def _link(self, number: int, words: str = "") -> Html:
        words = words or ("the problem" if number == PROBLEM else f"step {number}")
        return tag("a", words, href=f"#{self._anchor}-step-{number}") if self._texts.get(number) else join(words)

    def first_error(self) -> Html | None:
        if not self._errors:
            return None
        error = self._errors[0]
        text = self._texts.get(error.step, "")
        return tag(
            "section.first-error",
            tag("p.eyebrow", "First error · ", self._link(error.step), " · ", name_of(error.label)),
            tag("h3", headline(error, text)),
            tag("blockquote.excerpt.text", excerpt(text, error.span)) if text else None,
            self._grounds(error),
            id=f"{self._anchor}-error",
        )

    def _grounds(self, finding: Finding) -> Html:
        counts = finding in self._errors
        verb = "rewrite from" if finding.repair_scope is RepairScope.GLOBAL_REWRITE else "correct"
        spread = f"to {named_steps(finding.affects)}" if finding.affects else "no later step was seen to build on it"
        rows = [
            *(("Note", note) for note in new_notes(finding)),
            ("Spread", spread if counts else None),
            ("Remedy", f"{verb} step {finding.step}" if counts else None),
            ("Auditor", finding.audit),
        ]
        table = self._translations.table([finding.step])
        return join(
            exhibit(finding, self._texts, self._link),
            facts(rows),
            table and folded(f"How step {finding.step} was translated", table),
        )

    def _steps(self, title: str) -> Html | None:
        problem, steps = self._diagnosis.problem, self._diagnosis.steps
        rows = [self._row(step.number, f"{step.status}.{tone_of(step.status)}", self._step(step)) for step in steps]
        if problem:
            rows.insert(0, self._row(PROBLEM, "problem", [tag("p.eyebrow", "Problem"), tag("p.text", prose(problem))]))
        legend = [
            tag("span.key", "is used by") if self._arrows.width else None,
            tag("span.key.spread", "passes the error to") if self._arrows.spreads else None,
        ]
        heading = tag("div.heading", tag("h3", title), tag("p.legend", legend, aria_hidden="true"))
        return tag("section", heading, tag("ol.steps", rows)) if rows else None

    def _row(self, number: int, classes: str, body: Content) -> Html:
        node = tag("span.number", "P" if number == PROBLEM else str(number))
        identity = f"{self._anchor}-step-{number}"
        return tag(f"li.{classes}", self._arrows.beside(number), node, tag("div.body", body), id=identity, tabindex=-1)

    def _step(self, step: Step) -> Iterator[Content]:
        findings = self._findings[step.number]
        errors = [finding for finding in findings if finding in self._errors]
        yield tag("p.text", prose(step.text, errors[0].span if errors else None))
        remarks = [tag("span", step.reason) if step.reason else None, self._premises(step.number)]
        yield tag("p.status", badge(step.status), ([" ", remark] for remark in remarks if remark))
        # Both branches may have made the same mistake.
        distinct: dict[tuple[str, str], Finding] = {}
        for finding in findings:
            distinct.setdefault((finding.attribution, finding.message), finding)
        yield (self._finding(finding, step) for finding in distinct.values())
        for doubt in self._diagnosis.suspected:
            if doubt.step == step.number:
                yield tag("p.note", tag("b", "A model’s opinion, without proof:"), " ", doubt.reason)

    def _premises(self, number: int) -> Html | None:
        sources = sorted(self._arrows.premises[number])
        if len(sources) > MAX_PREMISES_LINKED:
            return tag("span", f"uses {named_steps([each for each in sources if each != PROBLEM])}")
        return tag("span", "uses ", Html(listed([self._link(each) for each in sources]))) if sources else None

    def _finding(self, finding: Finding, step: Step) -> Html:
        message = headline(finding, step.text)
        if finding in self._errors[:1]:
            evidence = tag("a", "See the evidence", href=f"#{self._anchor}-error")
            return tag("p.finding", tag("b", f"{name_of(finding.label)}:"), " ", message, ". ", evidence)
        if finding.attribution is Attribution.TRANSLATION_ERROR:
            style, kind = "dismissed", "Mistranslated, not a fault of the chain"
        elif step.status is Status.WITHDRAWN:
            style, kind = "dismissed", "Taken back by the chain"
        else:
            style, kind = "counted", name_of(finding.label)
        quoted = tag("blockquote.excerpt.text", excerpt(step.text, finding.span))
        return tag(
            f"details.finding.{style}",
            tag("summary", tag("b", f"{kind}:"), " ", message),
            quoted,
            self._grounds(finding),
        )

    def _assumptions(self) -> Html | None:
        items = [
            tag("li", prose(each.quote), " ", tag("code", each.formula), " for ", self._link(each.step))
            for each in self._diagnosis.assumptions
        ]
        return tag("section", tag("h3", "Assumed without proof"), tag("ul", items)) if items else None

    def _method(self) -> Html | None:
        diagnosis, usage = self._diagnosis, self._diagnosis.usage
        if not diagnosis.steps:
            return None
        coverage = [f"{count:,} {name_of(Status(each)).lower()}" for each, count in diagnosis.coverage.items() if count]
        rows = [("Steps", ", ".join(coverage)), ("Engines", ", ".join(diagnosis.engines) or "none decided anything")]
        if usage:
            tokens = counted(usage.prompt_tokens + usage.completion_tokens, "token")
            rows.append(("Model", f"{usage.model}, {counted(usage.calls, 'call')}, {tokens}"))
        objections = [
            (f"Round {number}", tag("ul", (tag("li", fault) for fault in faults)))
            for number, each in enumerate(diagnosis.audit)
            if (faults := each.translation_errors + each.execution_failures)
        ]
        table = self._translations.table(self._translations.steps)
        return tag(
            "section",
            tag("h3", "How it was checked"),
            facts(rows),
            table and folded("Both translations" if len(diagnosis.programs) == 2 else "The translation", table),
            folded("The auditor’s objections", facts(objections)) if objections else None,
        )
