"""The flags that say where the chains are."""

import argparse

_RECORDS = """\
Each line of a file is one chain:
  {"id": "q1", "problem": "...", "steps": ["...", "..."]}
  {"id": "q2", "problem": "...", "chain": "..."}
"""


def add_chain_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _RECORDS
    parser.add_argument("files", nargs="+", metavar="FILE", help="JSON Lines or JSON; - is standard input")
