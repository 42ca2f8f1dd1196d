"""`symdiag feedback`."""

import json
from argparse import Namespace

from symdiag.cli import messages
from symdiag.cli.inputs import Inputs
from symdiag.cli.messages import Exit
from symdiag.revision.advice import feedback


def run(options: Namespace) -> Exit:
    inputs = Inputs(options.files)
    for _, diagnosis in inputs.stored_results():
        advice = feedback(diagnosis)
        messages.say(json.dumps({"id": diagnosis.id, "feedback": advice.to_dict() if advice else None}))
    return Exit.BAD_INPUT if inputs.faults else Exit.OK
