"""The flags of `symdiag diagnose`."""

import argparse

from symdiag.cli.flags.chains import add_chain_flags
from symdiag.cli.flags.common import add_engine_flags, add_model_flags, add_result_flags, workers


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_chain_flags(parser)
    add_result_flags(parser)
    add("--resume", action="store_true", help="go on from the results that OUT already holds")
    add("-j", "--jobs", type=workers, metavar="N", help="processes, with no model (one for each core)")
    add("--time-limit", type=float, metavar="SECONDS", help="with no model, stop a chain that takes longer (120)")
    add("--ray", action="store_true", help="run on Ray Data: the cluster at RAY_ADDRESS, or else this machine")
    add_engine_flags(parser)
    add_model_flags(parser)
    add("--judge-unchecked", action="store_true", help="ask the model's opinion of the steps left unchecked")
