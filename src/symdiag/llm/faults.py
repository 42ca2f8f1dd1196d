"""Telling from what a server sent back what has gone wrong."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from symdiag.llm.chat import field
from symdiag.llm.interface import Request

# A context length is nearly always a multiple of this, and a cut prompt fills all or half of it...
CONTEXT_UNIT = 1024
# ...give or take a few tokens that are always kept.
CONTEXT_SLACK = 8
# Tokenizers make at least one token of each word, number or run of signs. This leaves room for the exceptions.
MIN_TOKENS_PER_PIECE = 0.8

_PIECE = re.compile(r"(?:[^\w\n]|_)?[A-Za-z]+|\d+|[^\w\s]+")
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|maximum model length|max_model_len|too many tokens"
    r"|(?:prompt|input|request|string) (?:is )?too (?:long|large)",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(
    r"model_not_found|(?:invalid|unknown) model|\bmodel\b.{0,200}(?:not found|does not exist)", re.IGNORECASE
)
_NO_KEY = re.compile(r"api[ _]key", re.IGNORECASE)


class Kind(Enum):
    BUSY = auto()
    BROKEN = auto()
    TIMEOUT = auto()
    UNREACHABLE = auto()
    REJECTED = auto()
    TOO_LONG = auto()
    KEY_REFUSED = auto()
    NO_CREDIT = auto()
    NOT_FOUND = auto()


@dataclass(frozen=True)
class Fault:
    """One attempt that brought no completion. `detail` is safe to show."""

    kind: Kind
    detail: str
    retry_after: float | None = None


def classify(status: int, body: str) -> Kind:
    """Servers disagree on statuses, so their words count too."""
    if status in (401, 403, 407):
        return Kind.KEY_REFUSED
    if status == 402 or "insufficient_quota" in body:
        return Kind.NO_CREDIT
    if status == 413 or _TOO_LONG.search(body):
        return Kind.TOO_LONG
    if status in (429, 503):
        return Kind.BUSY
    if status in (404, 405) or (status == 400 and _NO_MODEL.search(body)):
        return Kind.NOT_FOUND
    if status == 400 and _NO_KEY.search(body):
        return Kind.KEY_REFUSED
    return Kind.REJECTED if 400 <= status < 500 and status not in (408, 409) else Kind.BROKEN


def prompt_was_cut(request: Request, completion: object, prompt_tokens: int) -> bool:
    """Whether the server read only part of the prompt, as Ollama does without a word when it is too long.

    Some servers count only the tokens they had not cached, so a low count alone proves nothing.
    """
    units, rest = divmod(prompt_tokens + CONTEXT_SLACK, CONTEXT_UNIT)
    fills_a_context = units > 0 and rest <= 2 * CONTEXT_SLACK
    from_ollama = prompt_tokens > 0 and field(completion, "system_fingerprint") == "fp_ollama"
    if not (fills_a_context or from_ollama):
        return False
    return prompt_tokens < MIN_TOKENS_PER_PIECE * len(_PIECE.findall(f"{request.system}\n{request.user}"))
