"""`symdiag recheck`."""

from argparse import Namespace
from typing import Any, cast

from symdiag.batch.runner import describe
from symdiag.cli import messages
from symdiag.cli.inputs import Inputs
from symdiag.cli.install import prepare_engines
from symdiag.cli.messages import Exit
from symdiag.errors import EngineUnavailableError
from symdiag.report.wording import counted
from symdiag.verify.recheck import recheck


def run(options: Namespace) -> Exit:
    prepare_engines(options)
    inputs = Inputs(options.files)
    results = findings = rejected = 0
    for row, diagnosis in inputs.stored_results():
        try:
            faults = recheck(cast("dict[str, Any]", row.value), engine=options.engine)
        except EngineUnavailableError:
            raise
        except Exception as error:
            inputs.report(f"{row.where}: {describe(error)}")
            continue
        for fault in faults:
            messages.say(f"{row.where}: {diagnosis.id}: {fault}")
        results += 1
        findings += len(diagnosis.findings)
        rejected += bool(faults)
    if results:
        outcome = _outcome(findings, rejected, inputs.faults)
        messages.say(f"rechecked {counted(findings, 'finding')} in {counted(results, 'result')}: {outcome}")
    if inputs.faults:
        return Exit.BAD_INPUT
    return Exit.FAILED if rejected else Exit.OK


def _outcome(findings: int, rejected: int, unread: int) -> str:
    if rejected:
        return f"{counted(rejected, 'result')} did not hold"
    if unread:
        return "no fault in those, but some input could not be read"
    return "all the evidence holds" if findings else "there was no evidence to check"
