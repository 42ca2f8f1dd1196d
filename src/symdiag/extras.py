"""Importing the heavy libraries that are installed only on request."""

from importlib import import_module
from typing import Any

from symdiag.errors import InputError


def require(module: str, *, extra: str) -> Any:
    """The module, or an `InputError` with the command that installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f'this needs SymDiag\'s {extra} extra ({error}); in a checkout of SymDiag, run: pip install ".[{extra}]"'
        ) from None
