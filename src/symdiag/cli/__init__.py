"""The `symdiag` command. A command's module is imported only when it runs, to keep the start quick."""

import os
import sys
import threading
from collections.abc import Sequence
from importlib import import_module

from symdiag.cli import messages
from symdiag.cli.messages import Exit
from symdiag.cli.parser import parse
from symdiag.errors import SymDiagError

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    code = _run(argv)
    if code == Exit.INTERRUPTED and argv is None and threading.active_count() > 1:
        # Python would wait for the threads that still await a model. Their results are no longer wanted.
        os._exit(code)
    return int(code)


def _run(argv: Sequence[str] | None) -> Exit:
    try:
        options = parse(argv)
        code: Exit = import_module(f"symdiag.cli.{options.command}").run(options)
        return code
    except SymDiagError as error:
        messages.error(str(error))
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        messages.note("interrupted")
        return Exit.INTERRUPTED
    except BrokenPipeError:
        messages.abandon(sys.stdout)
        return Exit.BROKEN_PIPE
