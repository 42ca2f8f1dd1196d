"""SymDiag for trainers and evaluation tools. `docs/training.md` lists what is public here."""

from symdiag.integrations.rewards.reward import Choice, Reward
from symdiag.integrations.rewards.scoring import Outcome, Score

__all__ = ["Choice", "Outcome", "Reward", "Score"]
