"""`symdiag report`."""

import os
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice

from symdiag.batch.pools import cores, map_in_processes
from symdiag.chains.files import display_name
from symdiag.cli import messages
from symdiag.cli.destination import Destination
from symdiag.cli.formats import check_name
from symdiag.cli.inputs import Inputs
from symdiag.cli.messages import Exit
from symdiag.errors import InputError
from symdiag.report.page.document import Page
from symdiag.report.page.entries import Entry, Result, entry_of
from symdiag.report.wording import counted

CHAINS_BEFORE_PROCESSES = 300
"""Fewer are typeset in about the time that it takes to start processes."""
MAX_PROCESSES = 6
"""Reading and compressing stay in this process, which cannot keep more of them busy."""


def run(options: Namespace) -> Exit:
    if options.output is None and messages.standard_output().isatty():
        raise InputError("a web page is of no use in a terminal; name its file, as in -o report.html")
    check_name(options.output, "html")
    inputs = Inputs(options.files)
    # A page gets passed around, so it names its files without their folders.
    page = Page([os.path.basename(display_name(path)) for path in options.files])
    with Destination(options.output, options.files) as destination:
        for entry in _entries(result for _, result in inputs.stored()):
            page.add(entry)
        if not page:
            messages.note("there is nothing to show, so no page was written")
            return Exit.BAD_INPUT
        html = page.html(unread=inputs.faults)
        destination.release()
        # Standard output may have any encoding, and the page says that it is UTF-8.
        destination.write(html if destination.path else html.encode("ascii", "xmlcharrefreplace").decode())
    if destination.path:
        messages.note(f"wrote {counted(len(page), 'chain')} to {destination.path}")
    return Exit.BAD_INPUT if inputs.faults else Exit.OK


def _entries(results: Iterator[Result]) -> Iterator[Entry]:
    numbered, count = enumerate(results, 1), min(cores(), MAX_PROCESSES)
    yield from map(entry_of, islice(numbered, CHAINS_BEFORE_PROCESSES if count > 1 else None))
    yield from map_in_processes(entry_of, numbered, count, on_crash=entry_of)
