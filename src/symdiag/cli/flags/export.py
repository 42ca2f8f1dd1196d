"""The flags of `symdiag export`."""

import argparse

from symdiag.cli.flags.common import add_stored_results


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_stored_results(parser)
    add("-o", "--output", required=True, metavar="OUT", help="the folder for proofs, or the file for step labels")
    add("--format", choices=["proofs", "stepwise"], default="proofs", help="stepwise is TRL's step labels (proofs)")
    add(
        "--unchecked",
        choices=["stop", "join", "true"],
        help="at an unproved step: end the labels, join it to the failed step after it, or call it true (stop)",
    )
