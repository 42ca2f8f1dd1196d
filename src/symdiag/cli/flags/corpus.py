"""The stages of `symdiag corpus`, and their flags."""

import argparse

from symdiag.cli.flags import diagnose
from symdiag.cli.flags.common import positive, temperature, workers

_STAGES = """\
Each stage reads what the one before it wrote. Ready-made chains start at the third:
  symdiag corpus problems aime24 gpqa=gpqa_diamond.csv -o problems.jsonl
  symdiag corpus chains problems.jsonl --model NAME -o chains.jsonl
  symdiag corpus diagnose chains.jsonl -o corpus.jsonl
  symdiag corpus sheet corpus.jsonl -o sheet.csv
  symdiag corpus labels sheet.csv corpus.jsonl -o labelled.jsonl
"""
_SOURCES = """\
The sets are aime24, aime25, math, ar-lsat, logical-deduction, gpqa, mmlu and mmlu-pro.
  SET                            from the Hugging Face hub; needs the hub extra
  SET=PATH                       a file in the set's own format, or a folder of them
  SET=hub:NAME[:CONFIG[:SPLIT]]  another copy on the hub
"""


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _STAGES
    stages = parser.add_subparsers(dest="stage", required=True, title="stages", metavar="STAGE")

    def stage(name: str, purpose: str) -> argparse.ArgumentParser:
        return stages.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")

    _add_problems(stage("problems", "load problems from the paper's eight sets"))
    _add_chains(stage("chains", "have models write chains for the problems"))
    diagnose.add_flags(stage("diagnose", "grade each chain's answer, and check its steps"))
    _add_sheet(stage("sheet", "draw an audit sample, as a sheet that shows no verdicts"))
    _add_labels(stage("labels", "turn a filled sheet into labelled chains for eval"))


def _add_problems(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _SOURCES
    add = parser.add_argument
    add("sources", nargs="+", metavar="SET[=PATH]", help="see below")
    add("--limit", type=positive, metavar="N", help="draw this many problems from each set")
    add("--seed", type=int, default=0, metavar="N", help="for that draw, and for the order of GPQA's options (0)")
    _add_output(parser)


def _add_chains(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="PROBLEMS", help="what the stage before wrote, or any rows with a problem")
    add("--model", action="append", required=True, metavar="NAME", help="a model that writes; repeat it for more")
    add("--samples", type=positive, default=1, metavar="N", help="chains for each problem from each model (1)")
    add("--temperature", type=temperature, metavar="T", help="none is sent for one sample, and 1 for several")
    add("--base-url", metavar="URL", help="an OpenAI-compatible server (OPENAI_BASE_URL)")
    add("--batch-dir", metavar="DIR", help="exchange OpenAI Batch files here, and call no server")
    add("--concurrency", type=workers, default=8, metavar="N", help="requests in flight at once (8)")
    add("--max-tokens", type=positive, metavar="N", help="the longest reply to ask for")
    _add_output(parser)
    parser.set_defaults(no_cache=False)  # The cache is what lets an interrupted run go on.


def _add_sheet(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="CORPUS", help="what the stage before wrote")
    add("--size", type=positive, default=240, metavar="N", help="the number of chains to draw (240)")
    add("--seed", type=int, default=0, metavar="N", help="the same seed draws the same chains (0)")
    _add_output(parser, "write the sheet to this new CSV file")


def _add_labels(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sheet", metavar="SHEET", help="the filled sheet, saved as CSV or TSV")
    parser.add_argument("files", nargs="+", metavar="CORPUS", help="the files that it was drawn from")
    _add_output(parser)


def _add_output(parser: argparse.ArgumentParser, purpose: str = "write the rows to this file, as JSON Lines") -> None:
    parser.add_argument("-o", "--output", metavar="OUT", help=purpose)
