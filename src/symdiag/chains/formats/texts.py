"""Plain text and Markdown: one chain, or problems and their chains under headings."""

import re
from collections.abc import Iterator

from symdiag.chains import files
from symdiag.chains.files import BLANK, Lines, fault_in, joined
from symdiag.chains.row import Row
from symdiag.errors import InputError


def _label(words: str) -> re.Pattern[str]:
    """As in `Problem: ...`, `**Problem 2.** ...`, `## Problem` or the word alone on its line."""
    gap, bold = r"[^\S\n]*", r"(?:\*\*|__)?"
    return re.compile(
        rf"^{gap}(?:#{{1,6}}{gap})?{bold}(?:{words})(?:{gap}\d+)?{gap}{bold}(?::|\.(?!\d)|$){bold}(?:\n[=-]{{3,}}$)?",
        re.IGNORECASE | re.MULTILINE,
    )


_PROBLEM = _label("problem|question|prompt|user|q(?=:)")
_CHAIN = _label("solution|response|completion|reasoning|chain|steps|answer|assistant")
_SHORT_CHAIN = _label("a(?=:)")
_TITLE = re.compile(r"\s*(?:---\n.*?\n---\n\s*)?(?:(?:#[^\n]*\n\s*)*|[^\n=]{1,80}(?<![.!?])\n\s*)", re.DOTALL)
"""What may stand above the first problem and be passed over: front matter, and headings or one short line."""
_RULE_AT_END = re.compile(r"\n[-*_]{3,}\Z")


def read_chains(name: str, lines: Lines) -> Iterator[Row]:
    text = joined(name, lines, files.MAX_ROW_CHARACTERS).rstrip(BLANK)
    if "\0" in text:
        raise InputError(f"{name}: this is not text; give JSON, JSON Lines, CSV, TSV, Parquet or plain text")
    labels = list(_PROBLEM.finditer(text))
    if not labels or not _TITLE.fullmatch(text, 0, labels[0].start()):
        yield Row(name, 1, {"problem": "", "chain": text}, fault_in(text))
        return
    # A chain may say "Question:" itself, so a later label counts only if a chain is labelled after it too.
    later = (label for label, section in _sections(text, labels[1:]) if _chain_label(label[0], section))
    line, counted = 1, 0
    for label, section in _sections(text, [labels[0], *later]):
        line, counted = line + text.count("\n", counted, label.start()), label.start()
        problem, chain = _divide(label[0], _RULE_AT_END.sub("", section.strip()))
        yield Row(name, line, {"problem": problem.strip(), "chain": chain.strip()}, fault_in(section))


def _sections(text: str, labels: list[re.Match[str]]) -> Iterator[tuple[re.Match[str], str]]:
    ends = [*(label.start() for label in labels[1:]), len(text)]
    return ((label, text[label.end() : end]) for label, end in zip(labels, ends, strict=False))


def _chain_label(problem_label: str, section: str) -> re.Match[str] | None:
    """`A:` answers `Q:`. Elsewhere it is more likely an option."""
    is_short = problem_label.strip("#*_: \t").lower() == "q"
    return _CHAIN.search(section) or (_SHORT_CHAIN.search(section) if is_short else None)


def _divide(problem_label: str, section: str) -> tuple[str, str]:
    """With no label for the chain, the problem is the first paragraph, or else the first line."""
    gap = "\n\n" if "\n\n" in section else "\n"
    problem, _, chain = section.partition(gap)
    label = _chain_label(problem_label, section)
    # An "Answer:" on the last line, well after the problem, closes a chain that has no label.
    if label is None or ("answer" in label[0].lower() and label.start() > len(problem) + len(gap) and _is_last(label)):
        return problem, chain
    return section[: label.start()], section[label.end() :]


def _is_last(label: re.Match[str]) -> bool:
    return "\n" not in label.string[label.end() :].strip()
