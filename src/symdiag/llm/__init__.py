"""Talking to a language model, through an OpenAI-compatible server or a folder of batch files."""

from os import PathLike

from symdiag.llm.interface import Model, Pending, Reply, Request

__all__ = ["Model", "Pending", "Reply", "Request", "open_model"]


def open_model(
    name: str,
    *,
    base_url: str | None = None,
    batch_dir: str | PathLike[str] | None = None,
    cache: bool = True,
    concurrency: int = 8,
    max_tokens: int | None = None,
    timeout: float | None = None,
) -> Model:
    """Open the model `name`. Nothing is sent before the first `ask`."""
    raise NotImplementedError
