"""Finding SWI-Prolog. Nothing here downloads: the command line's installer fills the cache."""

import os
import shutil
from pathlib import Path

from symdiag.errors import EngineUnavailableError
from symdiag.paths import cache_dir

SETTING = "SYMDIAG_SWIPL"
COMPLETE_MARK = "symdiag-complete"
"""Written last by the installer. A conda prefix cannot be moved, so a mark stands in for an atomic rename."""


def find_swipl() -> Path | None:
    """The `swipl` named by SYMDIAG_SWIPL, else the one on PATH, else the cached one. `none` means do without."""
    setting = os.environ.get(SETTING, "").strip()
    if setting.lower() == "none":
        return None
    if found := shutil.which(os.path.expanduser(setting) or "swipl"):
        return Path(found).absolute()
    if setting:
        raise EngineUnavailableError(
            f"{SETTING} is {setting!r}, which is not an executable file; "
            f"set it to the path of swipl, set it to none to do without, or unset it"
        )
    prefix = cached_prefix()
    return executable_in(prefix) if os.path.isfile(prefix / COMPLETE_MARK) else None


def cached_prefix() -> Path:
    """Where the installer puts its copy."""
    return cache_dir() / "swi-prolog"


def executable_in(prefix: Path) -> Path | None:
    found = shutil.which("swipl", path=os.pathsep.join([str(prefix / "bin"), str(prefix / "Library" / "bin")]))
    return Path(found) if found else None
