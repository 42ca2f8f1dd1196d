"""The flags of `symdiag report`."""

import argparse

from symdiag.cli.flags.common import add_stored_results


def add_flags(parser: argparse.ArgumentParser) -> None:
    add_stored_results(parser)
    parser.add_argument("-o", "--output", metavar="REPORT.html", help="the page to write")
