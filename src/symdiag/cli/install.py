"""Deciding whether to install SWI-Prolog into the user's cache, and telling the user. `fetch` does the work."""

import os
import subprocess
import sys
import time
from argparse import Namespace
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from symdiag.cli import messages
from symdiag.engines.swipl import SETTING, cached_prefix, find_swipl

TIME_LIMIT = 600
"""Seconds. It usually takes a few, but a slow line should get there too."""
RETRY_AFTER = 24 * 60 * 60
"""Seconds. A machine with no network should not pay for an attempt on every run."""
HOW_TO_INSTALL = (
    "To get SWI-Prolog, use your system's package (swi-prolog-nox on Debian), "
    'or run pip install ".[prolog]" in the source folder and then symdiag doctor'
)


def prepare_engines(options: Namespace) -> None:
    """Raises `EngineUnavailableError` now if the chosen engine cannot run, before any output is touched."""
    from symdiag.engines.solver import require

    if options.engine != "z3":
        ensure_swipl(allowed=not options.no_install, retry=options.engine == "prolog")
    require(options.engine)


def ensure_swipl(*, allowed: bool = True, retry: bool = False) -> None:
    """Install SWI-Prolog if there is none, the `prolog` extra is there, and nothing forbids it."""
    if find_swipl() or not allowed or _forbidden() or not find_spec("rattler"):
        return
    prefix = cached_prefix()
    failure_mark = prefix.with_name(f"{prefix.name}.failed")
    if not retry and _is_recent(failure_mark):
        return
    messages.note(f"SWI-Prolog was not found; installing it from conda-forge into {prefix} (--no-install forbids this)")
    cause = _attempt(prefix, failure_mark)
    if cause is None:
        messages.note("SWI-Prolog is installed")
    else:
        messages.warning(
            f"SWI-Prolog could not be installed ({cause}); going on without it; symdiag doctor tries again"
        )


def _forbidden() -> bool:
    switch = os.environ.get("SYMDIAG_NO_INSTALL", "").strip().lower()
    return switch not in ("", "0", "false", "no") or bool(os.environ.get(SETTING, "").strip())


def _is_recent(mark: Path) -> bool:
    try:
        return time.time() - mark.stat().st_mtime < RETRY_AFTER
    except OSError:
        return False


def _attempt(prefix: Path, failure_mark: Path) -> str | None:
    """The cause of failure, if any. A child process can be timed out, and keeps Rattler's threads out of this one."""
    command = [sys.executable, "-P", "-m", "symdiag.cli.fetch", str(prefix)]
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        child = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=TIME_LIMIT
        )
        cause = child.stdout.strip() or f"the installer ended with status {child.returncode}"
    except subprocess.TimeoutExpired:
        cause = f"it took more than {TIME_LIMIT} seconds"
    except OSError as error:
        cause = str(error)
    installed = find_swipl() is not None
    with suppress(OSError):
        if installed:
            failure_mark.unlink(missing_ok=True)
        else:
            failure_mark.write_text(f"{cause}\n", encoding="utf-8")
    return None if installed else cause
