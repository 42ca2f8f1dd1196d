"""The `symdiag` command. A command's module is imported only when it runs, to keep the start quick."""

import sys
from collections.abc import Sequence
from importlib import import_module

from symdiag.cli import messages
from symdiag.cli.messages import Exit
from symdiag.cli.parser import parse
from symdiag.errors import SymDiagError

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    try:
        options = parse(argv)
        with messages.relaying_log():
            code = import_module(f"symdiag.cli.{options.command}").run(options)
    except SymDiagError as error:
        messages.error(_with_advice(str(error), error))
        code = Exit.BAD_INPUT
    except KeyboardInterrupt as interruption:
        messages.note(_with_advice("interrupted", interruption))
        code = Exit.INTERRUPTED
    except BrokenPipeError:
        messages.abandon(sys.stdout)
        code = Exit.BROKEN_PIPE
    return int(code)


def _with_advice(message: str, cause: BaseException) -> str:
    return "; ".join([message, *getattr(cause, "__notes__", ())])
