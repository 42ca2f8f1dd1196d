"""Why a claim fails: the sentences that clash, side by side, and a table of values."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress

from symdiag.diagnosis import Evidence, EvidenceKind, Finding, Label, Source
from symdiag.errors import ProgramError
from symdiag.logic.printer import show_term
from symdiag.logic.program import Signature
from symdiag.logic.reader import read_program
from symdiag.logic.resolve import read_term
from symdiag.logic.terms import Call, Sym
from symdiag.report.page.markup import Html, join, tag
from symdiag.report.page.prose import quotation
from symdiag.verify.wording import Speaker

# The headings of the premises and of the claim, the sign between them, and the caption of the values.
_CLASH = ("What was stated", "cannot hold with", "✕", "The values that follow")
_GAP = ("What is known", "is not enough for", "↛", "A counterexample")
_FRAMES = {
    EvidenceKind.EVALUATION: _CLASH,
    EvidenceKind.UNSAT_CORE: _CLASH,
    EvidenceKind.COUNTEREXAMPLE: _GAP,
    EvidenceKind.MISSING_PREMISE: _GAP,
}
_SPELLING = re.compile(r"[\s$×*]|\\times|\\cdot")
_NOTE_OPENING = 40
"""A note shortens the quote that it repeats, so only this much is compared."""


def headline(finding: Finding, text: str) -> Html:
    """The message, in which the quoted claim is typeset as it is in the step."""
    quote = finding.evidence.claim.quote
    before, found, after = finding.message.partition(f"“{' '.join(quote.split())}”")
    return join(before, "“", quotation(quote, text), "”", after) if found else join(finding.message)


def exhibit(finding: Finding, texts: Mapping[int, str], link: Callable[[int], Html]) -> Html | None:
    evidence = finding.evidence
    notation = _Notation(evidence)
    known, relation, sign, caption = _FRAMES[evidence.kind]

    def cited(sources: list[Source]) -> Html:
        step, quote = sources[0].step, sources[0].quote
        formulas = [notation.shown(source.formula) for source in sources]
        news = [formula for formula in formulas if _SPELLING.sub("", formula) != _SPELLING.sub("", quote)]
        return tag(
            "blockquote",
            quote and tag("p.text", quotation(quote, texts.get(step, ""))),
            tag("footer", link(step), tag("code", "; ".join(news)) if news else None),
        )

    if finding.label is Label.TYPE_MISMATCH:
        caption = "The dimensions"
    elif evidence.kind is EvidenceKind.EVALUATION:
        caption = "Worked out"
    rows = [notation.row(term, value) for term, value in evidence.values.items()]
    values = tag("table.values", tag("caption.eyebrow", caption), tag("tbody", rows)) if rows else None
    if not evidence.premises:
        return values
    sentences = defaultdict(list)  # One sentence may give several premises.
    for source in evidence.premises:
        sentences[source.step, source.quote].append(source)
    return tag(
        "div.sides",
        tag("div", tag("p.eyebrow", known), map(cited, sentences.values())),
        tag("span.versus", sign, role="img", aria_label=relation),
        tag("div.claim", tag("p.eyebrow", "What is claimed"), cited([evidence.claim]), values),
    )


def new_notes(finding: Finding) -> list[str]:
    """The notes that do more than repeat a premise."""
    quotes = [" ".join(source.quote.split())[:_NOTE_OPENING] for source in finding.evidence.premises]
    notes = [note for note in finding.notes if not any(f"“{quote}" in note for quote in quotes if quote)]
    missing = finding.evidence.missing
    return [f"a missing premise: {missing}"] if missing and not notes else notes


class _Notation:
    """Formulas as people write them. One that cannot be read is shown as it was stored."""

    def __init__(self, evidence: Evidence) -> None:
        self._signature = Signature()
        with suppress(ProgramError):
            self._signature = read_program(evidence.declarations).signature

    def shown(self, formula: str) -> str:
        with suppress(ProgramError):
            return show_term(read_term(formula, self._signature))
        return formula

    def row(self, term: str, value: str) -> Html:
        name = meaning = self.shown(term)
        with suppress(ProgramError):
            if isinstance(symbol := read_term(term, self._signature), Sym | Call):
                meaning = Speaker(self._signature).term(symbol)
        shown = f"≈ {value[1:]}" if value.startswith("~") else self.shown(value)
        heading = tag("th", meaning, None if meaning == name else [" ", tag("code", name)], scope="row")
        return tag("tr", heading, tag("td", shown))
