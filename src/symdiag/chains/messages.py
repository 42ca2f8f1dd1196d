"""The problem and the chain in a chat transcript."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from symdiag.chains.steps import kind_of
from symdiag.errors import InputError

_USER, _ASSISTANT = "user", "assistant"
_ROLES = {"user": _USER, "human": _USER, "assistant": _ASSISTANT, "gpt": _ASSISTANT, "model": _ASSISTANT}
REASONING = ("reasoning_content", "reasoning", "thinking")


class _Turn(NamedTuple):
    role: str
    text: str


def exchange(messages: object) -> tuple[str, str]:
    """The model's last reply, after the user's words that it answers."""
    turns = _turns(messages)
    if turns and turns[-1].role == _USER:
        turns.pop()
    if not turns:
        raise InputError('the messages hold no reply; add one with the role "assistant"')
    return turns[-2].text if len(turns) > 1 else "", turns[-1].text


def prompt_text(prompt: object) -> str:
    """A text as it is, or the question in a list of messages."""
    if isinstance(prompt, str):
        return prompt
    return next((turn.text for turn in reversed(_turns(prompt)) if turn.role == _USER), "")


def reply_text(reply: object) -> str:
    """A text as it is, or the model's last reply in a list of messages."""
    return reply if isinstance(reply, str) else exchange(reply)[1]


def has_reply(messages: object) -> bool:
    return any(turn.role == _ASSISTANT for turn in _turns(messages))


def with_reasoning(reasoning: str, answer: str) -> str:
    """One trace, as the model wrote it before a server took it apart."""
    if not reasoning.strip() or reasoning.strip() in answer:
        return answer
    if not answer.strip():
        return reasoning
    thought = reasoning.strip().removeprefix("<think>").removesuffix("</think>").strip()
    return f"<think>\n{thought}\n</think>\n\n{answer}"


def _turns(messages: object) -> list[_Turn]:
    """The user's and the model's turns, alternating. System prompts and what tools return are left out."""
    if isinstance(messages, Mapping):
        messages = [messages]
    if isinstance(messages, str) or not isinstance(messages, Sequence):
        raise InputError(f'messages must be a list of objects with "role" and "content", not {kind_of(messages)}')
    spoken = [turn for number, message in enumerate(messages, 1) if (turn := _turn(number, message))]
    return [_Turn(role, "\n\n".join(turn.text for turn in run)) for role, run in groupby(spoken, lambda t: t.role)]


def _turn(number: int, message: object) -> _Turn | None:
    if not isinstance(message, Mapping) or not isinstance(speaker := message.get("role") or message.get("from"), str):
        raise InputError(f'message {number} must be an object with "role" and "content"')
    if (role := _ROLES.get(speaker.strip().lower())) is None:
        return None
    parts = _parts(number, message.get("content") or message.get("value") or [])
    if any(part.get("type") == "tool_result" for part in parts):
        return None
    text = "\n\n".join(filter(None, (_first_text(part, ["text"]) for part in parts if not _is_thought(part))))
    thoughts = [_first_text(part, [*REASONING, "text"]) for part in parts if _is_thought(part)]
    return _Turn(role, with_reasoning(_first_text(message, REASONING) or "\n\n".join(thoughts), text))


def _parts(number: int, content: object) -> list[Mapping[str, Any]]:
    parts: Sequence[Any] = content if isinstance(content, list | tuple) else [content]
    if not all(isinstance(part, str | Mapping) for part in parts):
        raise InputError(f"the content of message {number} must be a text or a list of parts")
    return [{"text": part} if isinstance(part, str) else part for part in parts]


def _is_thought(part: Mapping[str, Any]) -> bool:
    return part.get("type") in REASONING


def _first_text(holder: Mapping[str, Any], names: Sequence[str]) -> str:
    return next((text for name in names if isinstance(text := holder.get(name), str) and text), "")
