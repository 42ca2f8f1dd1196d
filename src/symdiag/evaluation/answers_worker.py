"""The Math-Verify worker. Its own timeouts need signals and cannot stop a huge power, so its process is killed instead."""

from importlib.metadata import version
from typing import Any

from math_verify import parse, verify

from symdiag.engines import wire


def _expressions(answer: str) -> list[Any]:
    """A box makes Math-Verify take the whole of an answer. Where it has mathematics among words, it finds that."""
    marked = any(mark in answer.replace(r"\$", "") for mark in ("$", r"\(", r"\["))
    found: list[Any] = parse(
        answer if marked else rf"\boxed{{{answer}}}", fallback_mode="no_fallback", parsing_timeout=None
    )
    return found


def handle(request: dict[str, Any]) -> dict[str, Any]:
    gold, given = _expressions(request["gold"]), _expressions(request["given"])
    if not (gold and given):
        return {"same": None}
    return {"same": bool(verify(gold, given, timeout_seconds=None, raise_on_error=True))}


if __name__ == "__main__":
    wire.serve(version("math-verify"), handle)
