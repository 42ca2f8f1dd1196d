"""A process that calls the functions that its parent sends it. Only the parent can write to its input."""

import gc
import json
import os
import pickle
import select
import sys
from base64 import b64decode, b64encode
from importlib import import_module
from typing import Any

from symdiag.engines.workers import end_all

IDLE_SECONDS = 300
"""A training loop comes back sooner than this. A notebook that has moved on gets its memory back."""


def pack(value: object) -> str:
    return b64encode(pickle.dumps(value, pickle.HIGHEST_PROTOCOL)).decode()


def unpack(text: str) -> Any:
    return pickle.loads(b64decode(text))


def relax_collector() -> None:
    """For a process that is SymDiag's own. Loads the pipeline, whose objects last, and then looks for cycles rarely."""
    import_module("symdiag.pipeline")
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


def _serve() -> None:
    with open(os.dup(1), "w") as replies:
        os.dup2(2, 1)  # A stray print must not be taken for a reply.
        print("{}", file=replies, flush=True)
        while select.select([0], [], [], IDLE_SECONDS)[0] and (line := sys.stdin.buffer.readline()):
            try:
                work, item = unpack(json.loads(line))
                reply = f'{{"result": "{pack(work(item))}"}}\n'
            except Exception as error:
                reply = f'{{"raised": "{pack(error)}"}}\n'
            replies.write(reply)
            replies.flush()


if __name__ == "__main__":
    relax_collector()
    _serve()
    end_all()
    os._exit(0)  # The parent is waiting, and nothing is left that needs Python's slow farewell.
