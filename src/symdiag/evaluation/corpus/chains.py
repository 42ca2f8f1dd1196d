"""The chains of a corpus: having models write them, and grading their answers."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from symdiag.batch.pools import map_in_threads
from symdiag.chains.fields import THINKING_STEPS, Fields, id_in, problem_in, value_of
from symdiag.chains.files import stem
from symdiag.chains.records import Record
from symdiag.chains.rows import read_rows
from symdiag.chains.steps import check_problem
from symdiag.chains.traces import thinking_in
from symdiag.errors import InputError
from symdiag.evaluation.answers import AnswerMatching
from symdiag.evaluation.corpus.problems import Problem
from symdiag.llm import Pending, Reply
from symdiag.revision.verifier import Case
from symdiag.revision.writer import Writer

COLUMNS = ("set", "model", "answer", "answer_correct")
"""What a corpus keeps beside each diagnosis."""

_TRUTH = {"true": True, "yes": True, "1": True, "1.0": True, "false": False, "no": False, "0": False, "0.0": False}


@dataclass(frozen=True)
class Draw:
    """One request for a chain. It has no reply while its batch result is missing."""

    problem: Problem
    writer: Writer
    sample: int
    reply: Reply | None = None

    @property
    def id(self) -> str:
        return f"{self.problem.id}/{self.writer.model.name}/{self.sample + 1}"

    def to_row(self, chain: str) -> dict[str, Any]:
        return {**asdict(self.problem), "id": self.id, "model": self.writer.model.name, "chain": chain}


def read_problems(path: str) -> Iterator[Problem]:
    """What `corpus problems` wrote, or any rows that have a problem."""
    for row in read_rows(path):
        try:
            if row.fault or not isinstance(row.value, dict):
                raise InputError(row.fault or 'a row must be an object with "problem"')
            if not (text := check_problem(problem_in(row.value, Fields()))).strip():
                raise InputError("the problem is empty")
            name = id_in(row.value, Fields())
            yield Problem(
                id=row.name if name in (None, "") else name,
                set=str(value_of(row.value, "set") or stem(row.file)),
                problem=text,
                answer=_answer(value_of(row.value, "answer")),
            )
        except InputError as error:
            raise InputError(f"{row.where}: {error}") from None


def write_chains(
    problems: Iterable[Problem], writers: Sequence[Writer], *, samples: int, workers: int
) -> Generator[Draw, None, None]:
    """In order. The models keep each reply as it comes, so a repeated run asks only for what is missing."""
    draws = (Draw(problem, writer, sample) for problem in problems for writer in writers for sample in range(samples))
    return map_in_threads(_answered, draws, workers)


def graded(record: Record) -> Record:
    """The record with all of `COLUMNS`. Whether the answer is right is worked out only if the row does not say."""
    given = record.columns
    answer, correct = _answer(given.get("answer")), given.get("answer_correct")
    if correct is not None:
        if (correct := _TRUTH.get(str(correct).strip().lower())) is None:
            return replace(record, fault=record.fault or '"answer_correct" must be true or false')
    elif answer and not record.fault:
        wrong = AnswerMatching().assess(Case(problem=record.problem, steps=record.steps, answer=answer)).flagged
        correct = None if wrong is None else not wrong
    columns = {"set": str(given.get("set") or stem(record.file)), "answer": answer, "answer_correct": correct}
    trace = {THINKING_STEPS: count} if (count := thinking_in(record.steps)) else {}
    return replace(record, columns={"model": None, **given, **columns, **trace})


def _answer(value: object) -> str | None:
    return None if value in (None, "") else str(value)


def _answered(draw: Draw) -> Draw:
    try:
        return replace(draw, reply=draw.writer.write(draw.problem.problem, draw.sample))
    except Pending:
        return draw
