"""`symdiag diagnose`."""

from argparse import Namespace
from contextlib import closing
from itertools import chain
from pathlib import Path

from symdiag.batch.runner import Settings, Waiting, diagnose_records
from symdiag.cli.destination import Destination
from symdiag.cli.inputs import chain_records
from symdiag.cli.install import prepare_engines
from symdiag.cli.messages import Exit
from symdiag.cli.models import explain_wait, model_name, open_named
from symdiag.cli.results import Results


def run(options: Namespace) -> Exit:
    inputs, records = chain_records(options)
    name = model_name(options)
    with Destination(options.output, options.files) as destination:
        if (first := next(records, None)) is None:
            return Exit.BAD_INPUT
        prepare_engines(options)
        results = Results(options, destination, noun="chain", hold=options.batch_dir is not None)
        waiting = 0
        with open_named(name, options) as model:
            settings = Settings(engine=options.engine, model=model, judge_unchecked=options.judge_unchecked)
            workers = options.jobs if model is None else options.concurrency
            with closing(diagnose_records(chain([first], records), settings, workers=workers)) as outcomes:
                for outcome in outcomes:
                    if isinstance(outcome, Waiting):
                        waiting += 1
                    else:
                        results.add(outcome)
            if waiting and model is not None:
                explain_wait(waiting, model.flush() or Path(options.batch_dir))
                return Exit.WAITING
        code = results.finish()
    return Exit.BAD_INPUT if inputs.faults else code
