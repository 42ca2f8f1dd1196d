"""The commands and their flags."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from symdiag.cli import messages
from symdiag.cli.messages import Exit

MAX_WORKERS = 1024
"""More processes or connections than this is a slip of the finger."""

_EPILOG = """\
exit codes: 0 it ran; 1 --fail-on matched, or a check failed; 2 bad usage or input; 3 waiting for batch results.
"""
_RECORDS = """\
Each line of a file is one chain:
  {"id": "q1", "problem": "...", "steps": ["...", "..."]}
  {"id": "q2", "problem": "...", "chain": "..."}
"""


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _Parser(
        prog="symdiag", description="Find the step where a chain of reasoning breaks, with evidence.", epilog=_EPILOG
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, title="commands", metavar="COMMAND")

    def command(name: str, purpose: str, epilog: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.", epilog=epilog)

    diagnose = command("diagnose", "check each step of each chain", _RECORDS)
    diagnose.add_argument("files", nargs="+", metavar="FILE", help="JSON Lines or JSON; - is standard input")
    _add_result_flags(diagnose)
    diagnose.add_argument("-j", "--jobs", type=_workers, default=1, metavar="N", help="processes, with no model (1)")
    _add_engine_flags(diagnose)
    _add_model_flags(diagnose)

    verify = command("verify", "judge programs written in the logic language")
    verify.add_argument("files", nargs="+", metavar="PROGRAM.pl", help="- is standard input")
    _add_result_flags(verify)
    _add_engine_flags(verify)

    recheck = command("recheck", "check the evidence in stored results again, with no model")
    _add_stored_results(recheck)
    _add_engine_flags(recheck)

    export = command("export", "write each finding as a file that swipl or z3 runs alone")
    _add_stored_results(export)
    export.add_argument("-o", "--output", required=True, metavar="DIR", help="the folder to write to")

    _add_install_flag(command("doctor", "try each engine, and show the settings in force"))
    return parser.parse_args(argv)


def _add_stored_results(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="RESULTS.jsonl", help="what --format jsonl wrote")


def _add_result_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--format", choices=["text", "jsonl"], help="text, unless OUT ends in .jsonl")
    add("-o", "--output", metavar="OUT", help="write the results to this file")
    add("--fail-on", choices=["unfaithful"], help="exit 1 if a result has this verdict")
    add("-v", "--verbose", action="store_true", help="show every step's status, and what the auditor dismissed")


def _add_engine_flags(parser: argparse.ArgumentParser) -> None:
    choices = ["auto", "prolog", "z3"]
    parser.add_argument("--engine", choices=choices, default="auto", help="auto tries SWI-Prolog, then Z3 (auto)")
    _add_install_flag(parser)


def _add_install_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-install", action="store_true", help="never download SWI-Prolog")


def _add_model_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading with a model", "With no model named, no chain is sent anywhere."
    ).add_argument
    add("--model", metavar="NAME", help="the model that translates the chains (SYMDIAG_MODEL)")
    add("--base-url", metavar="URL", help="an OpenAI-compatible server (OPENAI_BASE_URL)")
    add("--batch-dir", metavar="DIR", help="exchange OpenAI Batch files here, and call no server")
    add("--judge-unchecked", action="store_true", help="ask the model's opinion of the steps left unchecked")
    add("--concurrency", type=_workers, default=8, metavar="N", help="requests in flight at once (8)")
    add("--max-tokens", type=_positive, metavar="N", help="the longest reply to ask for")
    add("--no-cache", action="store_true", help="neither read nor write the cache of replies")


def _positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _workers(text: str) -> int:
    if _positive(text) > MAX_WORKERS:
        raise argparse.ArgumentTypeError(f"the limit is {MAX_WORKERS}")
    return int(text)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a later flag shares its start.
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **settings)

    def error(self, message: str) -> NoReturn:
        messages.aside(self.format_usage())
        messages.error(f"{message}; see {self.prog} --help")
        self.exit(Exit.BAD_INPUT)


class _Version(argparse.Action):
    """Looks the version up only when asked, as importlib.metadata is slow to import."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        messages.say(f"symdiag {version('symdiag')}")
        parser.exit()
