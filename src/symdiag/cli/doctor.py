"""`symdiag doctor`."""

import os
import platform
from argparse import Namespace
from importlib.metadata import version

from symdiag.cli.install import HOW_TO_INSTALL, ensure_swipl
from symdiag.cli.messages import Exit, say
from symdiag.engines.health import probe
from symdiag.engines.swipl import find_swipl
from symdiag.paths import cache_dir


def run(options: Namespace) -> Exit:
    ensure_swipl(allowed=not options.no_install, retry=True)
    swipl = find_swipl()
    say(f"symdiag {version('symdiag')}, Python {platform.python_version()}, {platform.system()} {platform.machine()}")
    broken = False
    for engine in probe():
        optional = swipl is None and "prolog" in engine.name.lower()
        state = "ok" if engine.ok else "absent" if optional else "FAILED"
        broken |= state == "FAILED"
        _line(engine.name, ", ".join(part for part in (state, engine.version, engine.detail) if part))
    _line("cache", str(cache_dir()))
    _line("model", os.environ.get("SYMDIAG_MODEL") or "none, so no chain is sent anywhere without --model")
    if swipl is None:
        _line("help", f"Z3 does SWI-Prolog's work meanwhile. {HOW_TO_INSTALL}")
    return Exit.FAILED if broken else Exit.OK


def _line(name: str, words: str) -> None:
    say(f"  {name + ':':<8} {words}")
