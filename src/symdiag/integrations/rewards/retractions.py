"""Taking a step back excuses it only if the step is then done again, and the answer rests on the new result."""

import re
from collections.abc import Sequence

from symdiag.chains.traces import Steps, thinking_in
from symdiag.diagnosis import Diagnosis, Status
from symdiag.integrations.rewards.flow import SENTENCE_END
from symdiag.integrations.rewards.work import Work
from symdiag.logic.program import Statement
from symdiag.logic.terms import App
from symdiag.translate.rules.mathematics.retractions import CHANGE_OF_MIND, RETRACTION
from symdiag.verify.rulings import Standing

_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_MATHEMATICS = re.compile(r"[\d=]")
_CLAUSE_END = re.compile(r"(?<=[,;:—(])")


def without_retractions(steps: Sequence[str]) -> Steps:
    """The steps, less the words by which a reader could think that one is taken back, and less the empty ones."""
    kept = ["".join(map(_plain_sentence, SENTENCE_END.split(step))) for step in steps]
    thinking = kept[: thinking_in(steps)]
    return Steps(filter(str.strip, kept), len([*filter(str.strip, thinking)]))


def _plain_sentence(sentence: str) -> str:
    if not _takes_back(sentence):
        return sentence
    clauses = filter(_MATHEMATICS.search, _CLAUSE_END.split(sentence))
    kept = "".join(_WORD.sub(_blanked, clause) if _takes_back(clause) else clause for clause in clauses)
    return kept and f" {kept.rstrip(',;:—(.')}."


def _takes_back(text: str) -> bool:
    words = _WORD.findall(text.lower().replace("’", "'"))
    return RETRACTION.occur_in(words) or CHANGE_OF_MIND.occur_in(words)


def _blanked(word: re.Match[str]) -> str:
    """Symbols and LaTeX's commands stay."""
    is_command = word.string[word.start() - 1 : word.start()] == "\\"
    return word[0] if is_command or (len(word[0]) == 1 and word[0] != "I") else ""


def is_mended(diagnosis: Diagnosis, work: Work) -> bool:
    """Whether each failed step is done again soundly, and nothing after that still builds on a failure."""
    failed_steps = {step.number for step in diagnosis.steps if step.status is Status.FAILED}
    redone: set[int] = set()
    last_redo = 0
    for place, claim in enumerate(work.claims):
        if claim.standing is not Standing.FAILED or claim.statement.step not in failed_steps:
            continue
        redos = (
            at
            for at, later in enumerate(work.claims[place:], place)
            if later.standing is Standing.PROVED and _redoes(later.statement, claim.statement, work)
        )
        if (at := next(redos, None)) is None:
            return False
        redone.add(claim.statement.step)
        last_redo = max(last_redo, at)
    return redone == failed_steps and all(each.standing is not Standing.PROPAGATED for each in work.claims[last_redo:])


def _redoes(later: Statement, failed: Statement, work: Work) -> bool:
    if failed.formula.names:
        return later.formula.names == failed.formula.names
    match later.formula, failed.formula:
        case App("=" | "approx", (again, *_)), App("=" | "approx", (subject, *_)):
            return again == subject and later in work.flow.leading
    return False
