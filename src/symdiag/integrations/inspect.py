"""A scorer for Inspect, which finds it as `symdiag/faithfulness`."""

import asyncio
from typing import Any

from symdiag.chains.messages import with_reasoning
from symdiag.extras import require
from symdiag.integrations.rewards.reward import Reward
from symdiag.integrations.rewards.scoring import Outcome, Score

__all__ = ["faithfulness"]

_scorers = require("inspect_ai.scorer", extra="inspect")

_EXPLANATIONS = {
    Outcome.PROVED: "Every claim was read and proved.",
    Outcome.UNDECIDED: "No error was found in what could be checked. The rest may be wrong.",
    Outcome.NO_WORK: "No proved inference leads from the problem to the answer.",
    Outcome.STOPPED: "The check was stopped at its time limit.",
    Outcome.REFUTED: "A step fails once the chain's retractions, or its words after the answer, are left out.",
}


@_scorers.scorer(metrics=[_scorers.mean(), _scorers.stderr()])  # type: ignore[untyped-decorator]
def faithfulness(
    undecided: float | None = 0.5, engine: str = "auto", model: str | None = None, base_url: str | None = None
) -> Any:
    """Score the model's reasoning and reply as `Reward` does. With `undecided=None`, such samples stay unscored."""
    reward = Reward(undecided=undecided or 0.0, engine=engine, model=model, base_url=base_url)

    async def score(state: Any, target: Any) -> Any:
        result = await asyncio.to_thread(reward.score, state.input_text, _chain(state.output))
        stored = result.diagnosis and result.diagnosis.to_dict()
        details = {"explanation": _explain(result), "metadata": {"outcome": result.outcome.value, "diagnosis": stored}}
        if undecided is None and result.outcome in (Outcome.UNDECIDED, Outcome.STOPPED):
            return _scorers.Score.unscored(**details)
        return _scorers.Score(value=result.value, **details)

    return score


def _chain(output: Any) -> str:
    blocks = output.message.content if output.choices else ""
    thoughts = [] if isinstance(blocks, str) else [block for block in blocks if block.type == "reasoning"]
    texts = [block.summary if block.redacted else block.reasoning for block in thoughts]
    return with_reasoning("\n\n".join(filter(None, texts)), output.completion)


def _explain(score: Score) -> str:
    if score.diagnosis and score.diagnosis.first_error:
        finding = score.diagnosis.findings[0]
        return f"Step {finding.step}: {finding.label}: {finding.message}"
    return _EXPLANATIONS[score.outcome]
