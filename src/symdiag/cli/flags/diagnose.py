"""The flags of `symdiag diagnose`."""

import argparse

from symdiag.cli.flags.chains import add_chain_flags
from symdiag.cli.flags.common import add_engine_flags, add_model_flags, add_result_flags, workers


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_chain_flags(parser)
    add_result_flags(parser)
    add("-j", "--jobs", type=workers, default=1, metavar="N", help="processes, with no model (1)")
    add_engine_flags(parser)
    add_model_flags(parser)
    add("--judge-unchecked", action="store_true", help="ask the model's opinion of the steps left unchecked")
