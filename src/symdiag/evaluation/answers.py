"""Answer matching: the baseline that compares a chain's final answer with the gold one, and reads nothing else."""

import re
from importlib.util import find_spec

from symdiag.engines.workers import Pool, WorkerError, python_worker
from symdiag.errors import InputError
from symdiag.evaluation import extraction
from symdiag.extras import require
from symdiag.history import Assessment
from symdiag.revision.verifier import Case

SECONDS = 10.0
"""For one comparison by Math-Verify, whose first also builds its parser."""

POOL = Pool("Math-Verify", lambda: python_worker("symdiag.evaluation.answers_worker"))

_WRONG = "Your final answer is wrong. Solve the problem again."
_ABSENT = "Your solution gives no final answer. Solve the problem again, and end with the answer."
_LONE_LETTER = re.compile(r"(?:(?i:option|choice)[ _]?)?(?:[A-Z]\)?|\([A-Za-z]\))")
_WORDS = re.compile(r"[^\W\d_]{2,}(?:[ '-][^\W\d_]+)*")
_PROSE = re.compile(r"(?<![\\\w])(?!sqrt|sin|cos|tan|log)[^\W\d_]{3,}")


class AnswerMatching:
    name = "answers"
    is_oracle = True

    def assess(self, case: Case) -> Assessment:
        """Raises `InputError` if the gold answer needs the `answers` extra, and that is not installed."""
        if not (gold := (case.answer or "").strip()):
            return Assessment(flagged=None, reason='there is no gold answer; give it in the field "answer"')
        is_option = _LONE_LETTER.fullmatch(extraction.bare(gold))
        given = (extraction.final_option if is_option else extraction.final_answer)(case.problem, case.steps)
        if given is None:
            return Assessment(flagged=True, score=0.0, feedback=_ABSENT, reason="it gives no final answer")
        try:
            right = given == extraction.option_letter(gold) if is_option else _is_same(given, gold, case.problem)
        except WorkerError as error:
            return Assessment(flagged=None, reason=str(error))
        except InputError as error:
            if needs_math_verify(gold):
                raise
            return Assessment(flagged=None, reason=str(error))
        if right is None:
            return Assessment(flagged=None, reason="Math-Verify cannot read the answer or the gold answer")
        return Assessment(flagged=not right, score=float(right), feedback="" if right else _WRONG)


def has_math_verify() -> bool:
    return find_spec("math_verify") is not None


def needs_math_verify(gold: str) -> bool:
    """Option letters, plain numbers and plain words are compared without it."""
    text = extraction.bare(gold)
    return extraction.plain_number(gold) is None and not (_LONE_LETTER.fullmatch(text) or _WORDS.fullmatch(text))


def _is_same(given: str, gold: str, problem: str) -> bool | None:
    said, wanted = extraction.bare(given), extraction.bare(gold)
    if said == wanted:
        return True
    if _WORDS.fullmatch(wanted) and not (wanted.islower() and has_math_verify() and not _PROSE.search(said)):
        return re.match(rf"{re.escape(wanted)}\s*(?:$|[,;(])", said, re.IGNORECASE) is not None
    if (value := extraction.plain_number(gold)) is not None:
        found = extraction.plain_number(given)
        if found is None and (_PROSE.search(said) or "=" in said) and "\\" not in said:
            return extraction.plain_number(extraction.number_in_prose(problem, said) or "") == value
        if found is not None:
            return found == value
    if not has_math_verify():
        require("math_verify", extra="answers")
    same: bool | None = POOL.ask({"given": given, "gold": gold}, SECONDS)["same"]
    return same
