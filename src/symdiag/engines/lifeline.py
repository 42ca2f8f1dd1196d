"""The start of every worker written in Python. It ends the worker once its parent is gone, even in mid-query."""

import _thread
import os
import runpy
import select
import time

_GRACE_SECONDS = 0.5
"""An idle worker needs less to end in good order."""


def run(module: str) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # With a buffer for every core, NumPy would not fit the memory limit.
    _thread.start_new_thread(_exit_when_input_closes, ())
    runpy.run_module(module, run_name="__main__")


def _exit_when_input_closes() -> None:
    watch = select.poll()
    watch.register(0, select.POLLHUP)
    watch.poll()
    time.sleep(_GRACE_SECONDS)
    os._exit(1)
