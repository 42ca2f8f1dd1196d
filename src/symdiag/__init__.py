"""SymDiag finds where a language model's reasoning breaks.

The names in `__all__` are the whole public interface. They are loaded on first use, so that importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symdiag.api import diagnose, verify_program
    from symdiag.diagnosis import Diagnosis, Evidence, Finding, Step
    from symdiag.errors import EngineUnavailableError, InputError, ModelError, ProgramError, SymDiagError

__all__ = [
    "Diagnosis",
    "EngineUnavailableError",
    "Evidence",
    "Finding",
    "InputError",
    "ModelError",
    "ProgramError",
    "Step",
    "SymDiagError",
    "diagnose",
    "verify_program",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "errors" if name.endswith("Error") else "api" if name.islower() else "diagnosis"
    return getattr(import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
