"""`symdiag diagnose`."""

import os
from argparse import Namespace
from contextlib import AbstractContextManager, closing, nullcontext
from itertools import chain
from pathlib import Path

from symdiag.batch.runner import Settings, Waiting, diagnose_records
from symdiag.chains.records import read_records
from symdiag.cli import messages
from symdiag.cli.destination import Destination
from symdiag.cli.inputs import Inputs
from symdiag.cli.install import prepare_engines
from symdiag.cli.messages import Exit
from symdiag.cli.results import Results
from symdiag.errors import InputError
from symdiag.llm import Model, open_model
from symdiag.report.wording import counted

_NEED_A_MODEL = ("base_url", "batch_dir", "judge_unchecked", "max_tokens")


def run(options: Namespace) -> Exit:
    inputs = Inputs(options.files)
    name = _model_name(options)
    with Destination(options.output, options.files) as destination:
        records = inputs.read(read_records)
        if (first := next(records, None)) is None:
            return Exit.BAD_INPUT
        prepare_engines(options)
        results = Results(options, destination, noun="chain", hold=options.batch_dir is not None)
        waiting = 0
        with _open(name, options) as model:
            settings = Settings(engine=options.engine, model=model, judge_unchecked=options.judge_unchecked)
            workers = options.jobs if model is None else options.concurrency
            with closing(diagnose_records(chain([first], records), settings, workers=workers)) as outcomes:
                for outcome in outcomes:
                    if isinstance(outcome, Waiting):
                        waiting += 1
                    else:
                        results.add(outcome)
            if waiting and model is not None:
                _explain_wait(waiting, model.flush() or Path(options.batch_dir))
                return Exit.WAITING
        code = results.finish()
    return Exit.BAD_INPUT if inputs.faults else code


def _model_name(options: Namespace) -> str:
    """Empty for none. Only these two settings name a model: a key that happens to be set is no consent."""
    name: str = (os.environ.get("SYMDIAG_MODEL", "") if options.model is None else options.model).strip()
    for setting in _NEED_A_MODEL:
        flag = f"--{setting.replace('_', '-')}"
        if getattr(options, setting) == "":
            raise InputError(f"{flag} is empty; give it a value or leave it out")
        if getattr(options, setting) and not name:
            raise InputError(f"{flag} needs a model; name one with --model or SYMDIAG_MODEL")
    return name


def _open(name: str, options: Namespace) -> AbstractContextManager[Model | None]:
    if not name:
        return nullcontext()
    return open_model(
        name,
        base_url=options.base_url,
        batch_dir=options.batch_dir,
        cache=not options.no_cache,
        concurrency=options.concurrency,
        max_tokens=options.max_tokens,
    )


def _explain_wait(chains: int, requests: Path) -> None:
    results = requests.with_name(requests.name.replace("requests", "results"))
    messages.note(f"waiting for batch results for {counted(chains, 'chain')}, so no results were written")
    messages.note(f"next: run {requests} as a batch, save its output as {results}, and repeat this command")
