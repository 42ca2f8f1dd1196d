"""The outcome of one chain."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from symdiag import pipeline
from symdiag.chains.steps import split_steps
from symdiag.diagnosis import Diagnosis, Verdict
from symdiag.engines import health
from symdiag.engines.outcome import PROLOG
from symdiag.engines.swipl import find_swipl
from symdiag.errors import EngineUnavailableError, InputError
from symdiag.integrations.rewards.retractions import is_mended, without_retractions
from symdiag.integrations.rewards.work import Work
from symdiag.llm import Model

Case = tuple[str, str | Sequence[str]]


class Outcome(StrEnum):
    """Why a chain has its reward, from best to worst."""

    PROVED = "proved"
    UNDECIDED = "undecided"
    NO_WORK = "no_work"
    STOPPED = "stopped"
    REFUTED = "refuted"


@dataclass(frozen=True, kw_only=True)
class Score:
    """A reward, with its reason."""

    value: float
    outcome: Outcome
    diagnosis: Diagnosis | None
    """None for a chain that is empty, is too long to be read, or was stopped."""


def judge(case: Case, *, engine: str, model: Model | None) -> tuple[Outcome, Diagnosis | None]:
    problem, chain = case
    try:
        steps = split_steps(chain)
    except InputError:
        return Outcome.NO_WORK, None
    written = _diagnose(problem, steps, engine, model)
    if written.verdict is Verdict.UNFAITHFUL:
        return Outcome.REFUTED, written
    plain_steps = without_retractions(steps)
    if not any(map(str.strip, plain_steps)):
        return Outcome.NO_WORK, written
    plain = written if plain_steps == steps else _diagnose(problem, plain_steps, engine, model)
    work = Work(plain, engine)
    if plain.verdict is Verdict.UNFAITHFUL and not is_mended(plain, work):
        return Outcome.REFUTED, written
    if not work.is_shown():
        return Outcome.NO_WORK, written
    return Outcome.PROVED if written.verdict is plain.verdict is Verdict.FAITHFUL else Outcome.UNDECIDED, written


def _diagnose(problem: str, steps: Sequence[str], engine: str, model: Model | None) -> Diagnosis:
    diagnosis = pipeline.diagnose(problem, steps, engine=engine, model=model)
    if diagnosis.warnings:
        _check_engines(engine)
    return diagnosis


def _check_engines(choice: str) -> None:
    """One chain may be too much for an engine. An engine that fails a test query would wrong every chain."""
    has_prolog = choice != "z3" and find_swipl() is not None
    for engine in health.probe():
        if not engine.ok and (engine.name != PROLOG or has_prolog):
            raise EngineUnavailableError(f"no reward can be trusted, as an engine is broken: {engine.detail}")
