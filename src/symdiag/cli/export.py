"""`symdiag export`."""

import json
import re
from argparse import Namespace
from itertools import count
from pathlib import Path

from symdiag.batch.runner import describe
from symdiag.cli import messages
from symdiag.cli.destination import Destination
from symdiag.cli.formats import check_name, named_format
from symdiag.cli.inputs import Inputs
from symdiag.cli.messages import Exit
from symdiag.diagnosis import Attribution
from symdiag.errors import InputError
from symdiag.report.wording import counted
from symdiag.verify.export import export_finding

MAX_NAME_CHARACTERS = 80
"""Of a result's id. File systems allow 255 bytes for a whole name."""


def run(options: Namespace) -> Exit:
    if options.format == "stepwise":
        return _export_labels(options)
    if options.unchecked:
        raise InputError("--unchecked is for step labels; add --format stepwise")
    if named_format(options.output):
        messages.warning(f"{options.output} will be a folder of proofs; for a file of labels, add --format stepwise")
    return _export_proofs(options)


def _export_labels(options: Namespace) -> Exit:
    from symdiag.integrations.stepwise import stepwise

    check_name(options.output, "jsonl")
    inputs, policy = Inputs(options.files), options.unchecked or "stop"
    chains = left_out = errors = errors_kept = 0
    with Destination(options.output, options.files) as destination:
        for _, diagnosis in inputs.stored_results():
            errors += diagnosis.first_error is not None
            if (row := stepwise(diagnosis, unchecked=policy)) is None:
                left_out += 1
                continue
            destination.release()
            destination.write(json.dumps(row) + "\n")
            chains += 1
            errors_kept += not row["labels"][-1]
        if not inputs.faults:
            destination.release()
    messages.note(f"labelled {counted(chains, 'chain')}, and left out {left_out:,} with no step to label")
    if errors_kept < errors:
        lost = counted(errors - errors_kept, "error")
        messages.note(f"left out {lost} that came after a step that is not proved; --unchecked join keeps them")
    return Exit.BAD_INPUT if inputs.faults else Exit.OK


def _export_proofs(options: Namespace) -> Exit:
    inputs, folder = Inputs(options.files), Path(options.output)
    written: set[Path] = set()
    for row, diagnosis in inputs.stored_results():
        name = _safe_name(diagnosis.id) or f"line-{row.line}"
        for finding in diagnosis.findings:
            if finding.attribution is not Attribution.REASONING_ERROR:
                continue
            try:
                suffix, text = export_finding(finding)
            except Exception as error:
                inputs.report(f"{row.where}: step {finding.step} cannot be exported: {describe(error)}")
                continue
            content = text.encode("utf-8", "backslashreplace")
            with messages.writing(str(folder)):
                path = _save(folder, f"{name}-step-{finding.step}", suffix, content, written)
            written.add(path)
            messages.say(str(path))
    if written or not inputs.faults:
        messages.note(f"exported {counted(len(written), 'finding')}")
    return Exit.BAD_INPUT if inputs.faults else Exit.OK


def _safe_name(name: str | int | None) -> str:
    """A name that stays in its folder, is not hidden, and is not taken for a flag."""
    return "" if name is None else re.sub(r"[^A-Za-z0-9_]+", "-", str(name)).strip("-")[:MAX_NAME_CHARACTERS]


def _save(folder: Path, stem: str, suffix: str, content: bytes, written: set[Path]) -> Path:
    """Nothing is overwritten. A file from an earlier run that has this very content is taken as done."""
    folder.mkdir(parents=True, exist_ok=True)
    copies = count(2)
    path = folder / f"{stem}{suffix}"
    while True:
        try:
            with path.open("xb") as file:
                file.write(content)
            return path
        except FileExistsError:
            if path not in written and path.is_file() and path.read_bytes() == content:
                return path
        path = folder / f"{stem}-{next(copies)}{suffix}"
