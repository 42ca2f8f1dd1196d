"""Writing a run's results in the chosen format, and the exit code that they add up to."""

import json
import sys
from argparse import Namespace
from functools import cached_property
from typing import TYPE_CHECKING

from symdiag.cli import messages
from symdiag.cli.destination import Destination
from symdiag.cli.messages import Exit
from symdiag.diagnosis import Diagnosis, Verdict
from symdiag.report.tally import Tally

if TYPE_CHECKING:
    from symdiag.report.terminal import TerminalReport

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


class Results:
    """With `hold`, nothing is written before `finish`. Otherwise writing starts at the first real diagnosis."""

    def __init__(self, options: Namespace, destination: Destination, *, noun: str, hold: bool = False) -> None:
        self._options, self._destination, self._noun, self._hold = options, destination, noun, hold
        implied = "jsonl" if (destination.path or "").lower().endswith(_JSON_SUFFIXES) else "text"
        self._as_text = (options.format or implied) == "text"
        self._tally = Tally()

    def add(self, diagnosis: Diagnosis) -> None:
        failed = diagnosis.verdict is Verdict.ERROR
        if failed and not self._shows_errors:
            messages.error(diagnosis.error or f"{diagnosis.id}: the run failed")
        # Errors alone do not yet show that the run can start, so they do not cost the user an earlier file.
        if not self._hold and not (failed and self._destination.path):
            self._destination.release()
        if self._as_text:
            self._destination.write(("\n" if self._tally.verdicts else "") + self._report.diagnosis(diagnosis))
        else:
            self._destination.write(json.dumps(diagnosis.to_dict()) + "\n")
        self._tally.add(diagnosis)

    def finish(self) -> Exit:
        verdicts = self._tally.verdicts
        if not verdicts:
            return Exit.OK
        if verdicts.total() == verdicts[Verdict.ERROR] and self._destination.would_replace():
            messages.note(f"nothing could be diagnosed, so {self._destination.path} is left as it was")
            return Exit.BAD_INPUT
        self._destination.release()
        self._summarise()
        if verdicts[Verdict.ERROR]:
            return Exit.BAD_INPUT
        return Exit.FAILED if verdicts[self._options.fail_on] else Exit.OK

    def _summarise(self) -> None:
        several = self._tally.verdicts.total() > 1
        if self._as_text and several:
            self._destination.write("\n" + self._report.summary(self._tally, self._noun))
        if sys.stderr is not None and (self._destination.path or (several and not self._as_text)):
            from symdiag.report.terminal import TerminalReport

            messages.aside(TerminalReport(sys.stderr).summary(self._tally, self._noun))

    @cached_property
    def _shows_errors(self) -> bool:
        """Whether the results are already in front of the user, who should not read each error twice."""
        on_screen = all(stream and stream.isatty() for stream in (sys.stdout, sys.stderr))
        return on_screen and self._as_text and not self._hold and not self._destination.path

    @cached_property
    def _report(self) -> "TerminalReport":
        from symdiag.report.terminal import TerminalReport

        return TerminalReport(self._destination.likeness(), verbose=self._options.verbose)
