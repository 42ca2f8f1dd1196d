"""The flags of `symdiag corpus`."""

import argparse


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
