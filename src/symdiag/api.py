"""The functions that Python programs call."""

from collections.abc import Sequence

from symdiag import pipeline
from symdiag.diagnosis import Diagnosis
from symdiag.errors import InputError


def diagnose(
    problem: str,
    chain: str | Sequence[str],
    *,
    engine: str = "auto",
    model: str | None = None,
    base_url: str | None = None,
    judge_unchecked: bool = False,
) -> Diagnosis:
    """Find the first step of `chain`, a text or a list of steps, that provably fails.

    `engine` is "auto", "prolog" or "z3". Nothing is sent anywhere unless `model` names a model on an
    OpenAI-compatible server. With `judge_unchecked`, that model's opinions of unproved steps go in `suspected`.

    Raises `InputError` for unusable input, `EngineUnavailableError` if the engine asked for is not installed, and
    `ModelError` if the model cannot be reached or refuses the key.
    """
    if model is None:
        if base_url is not None or judge_unchecked:
            raise InputError(
                f"{'judge_unchecked' if judge_unchecked else 'base_url'} needs a model; name one in model="
            )
        return pipeline.diagnose(problem, chain, engine=engine)
    from symdiag.llm import open_model

    with open_model(model, base_url=base_url) as client:
        return pipeline.diagnose(problem, chain, engine=engine, model=client, judge_unchecked=judge_unchecked)


def verify_program(text: str, *, engine: str = "auto") -> Diagnosis:
    """Judge a program in SymDiag's language. Raises `ProgramError`, with the line, if it breaks the rules."""
    return pipeline.verify_program(text, engine=engine)
