"""The installer's child process: puts conda-forge's SWI-Prolog at a prefix, or prints why it could not."""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import rattler
from filelock import FileLock

from symdiag.engines.swipl import COMPLETE_MARK, executable_in
from symdiag.errors import EngineUnavailableError

CHANNEL = "conda-forge"
PACKAGE = "swi-prolog >=9"
_TRIAL = (
    "use_module(library(clpfd)), use_module(library(clpq)), use_module(library(clpb)), "
    "'#='(X + 2, 5), {2 * Y = 1}, sat(Z * 1), print(X-Y-Z)"
)
_TRIAL_ANSWER = "3-1r2-1"
_TRIAL_SECONDS = 60
_MAX_CAUSE_CHARACTERS = 300


def install(prefix: Path) -> None:
    """One process installs while the others wait. The copy counts only once it has answered a query in place."""
    with FileLock(prefix.with_name(f"{prefix.name}.lock")):
        if (prefix / COMPLETE_MARK).exists() and executable_in(prefix):
            return
        shutil.rmtree(prefix, ignore_errors=True)
        try:
            with tempfile.TemporaryDirectory(prefix="download-", dir=prefix.parent) as downloads:
                asyncio.run(_download(prefix, Path(downloads)))
            _try_out(prefix)
            (prefix / COMPLETE_MARK).touch()
        except BaseException:
            shutil.rmtree(prefix, ignore_errors=True)
            raise


async def _download(prefix: Path, downloads: Path) -> None:
    packages = await rattler.solve(
        [CHANNEL],
        [PACKAGE],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        packages, prefix, cache_dir=downloads / "packages", execute_link_scripts=False, show_progress=False
    )


def _try_out(prefix: Path) -> None:
    swipl = executable_in(prefix)
    if swipl is None:
        raise EngineUnavailableError("the package holds no swipl")
    trial = subprocess.run(
        [swipl, "-f", "none", "-q", "-g", _TRIAL, "-t", "halt"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=_TRIAL_SECONDS,
    )
    if trial.stdout != _TRIAL_ANSWER:
        raise EngineUnavailableError(f"the installed copy does not run: {trial.stderr or trial.stdout}")


if __name__ == "__main__":
    try:
        install(Path(sys.argv[1]))
    except Exception as error:
        print(" ".join(str(error).split())[:_MAX_CAUSE_CHARACTERS] or type(error).__name__, flush=True)
        os._exit(1)
    os._exit(0)  # Rattler's threads can crash an interpreter that is shutting down.
