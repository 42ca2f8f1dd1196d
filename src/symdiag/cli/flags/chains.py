"""The flags that say where the chains are."""

import argparse

_RECORDS = """\
A row is one chain:
  {"id": "q1", "problem": "...", "steps": ["...", "..."]}
  {"id": "q2", "problem": "...", "chain": "..."}
The problem may also be named question or prompt, and the chain solution, response, completion or
reasoning. A chat transcript in messages gives both.
"""


def add_chain_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _RECORDS
    formats = "JSON Lines, JSON, CSV, TSV, Parquet, text or Markdown, gzipped or not; - is standard input"
    parser.add_argument("files", nargs="*", metavar="FILE", help=formats)
    add = parser.add_argument_group("input").add_argument
    add("--chain", metavar="TEXT", help="one chain, in place of files; - reads it from standard input")
    add("--problem", metavar="TEXT", help="the problem of that chain, or of those in a file that have none")
    add("--problem-field", metavar="NAME", help="the field that holds the problem")
    add("--chain-field", metavar="NAME", help="the field that holds the chain")
    add("--id-field", metavar="NAME", help="the field that names each result")
    add("--keep", action="extend", type=_names, default=[], metavar="NAME,...", help="carry these to the results")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
