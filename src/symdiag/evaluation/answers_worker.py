"""The Math-Verify worker. Math-Verify's timeouts need signals and cannot stop a huge power; killing a process can."""

from importlib.metadata import version
from typing import Any

from math_verify import LatexExtractionConfig, parse, verify

from symdiag.engines import wire


def _expressions(answer: str) -> list[Any]:
    """Only the LaTeX reader is used: the one for plain text ends in `eval`. A box makes it take the whole answer."""
    delimited = any(mark in answer.replace(r"\$", "") for mark in ("$", r"\(", r"\["))
    text = answer if delimited else rf"\boxed{{{answer}}}"
    return list(parse(text, [LatexExtractionConfig()], fallback_mode="no_fallback", parsing_timeout=None))


def handle(request: dict[str, Any]) -> dict[str, Any]:
    gold, given = _expressions(request["gold"]), _expressions(request["given"])
    if not (gold and given):
        return {"same": None}
    return {"same": bool(verify(gold, given, timeout_seconds=None, raise_on_error=True))}


if __name__ == "__main__":
    wire.serve(version("math-verify"), handle)
