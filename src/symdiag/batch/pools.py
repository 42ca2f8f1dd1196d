"""Parallel maps that keep the input's order and read only a little ahead, so memory stays flat."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

LOOK_AHEAD = 32
"""Items in flight for each worker: enough that the others keep busy behind one slow chain."""


def map_in_threads(work: Callable[[Item], Result], items: Iterable[Item], count: int) -> Generator[Result, None, None]:
    pool = ThreadPoolExecutor(count, thread_name_prefix="symdiag-chain")
    source = iter(items)
    try:
        window = deque(pool.submit(work, item) for item in islice(source, count * LOOK_AHEAD))
        while window:
            yield window.popleft().result()
            window.extend(pool.submit(work, item) for item in islice(source, 1))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # A thread may be minutes away from a model's reply.


def map_in_processes(
    work: Callable[[Item], Result], items: Iterable[Item], count: int, *, on_crash: Callable[[Item], Result]
) -> Generator[Result, None, None]:
    """An item that kills its process even when it runs alone gets `on_crash`'s result. No other item is lost."""
    pool = _Processes(work, count)
    source = iter(items)
    try:
        window = deque((item, pool.submit(item)) for item in islice(source, count * LOOK_AHEAD))
        while window:
            item, future = window.popleft()
            if _crashed(future):
                # One death breaks the whole pool, so this item may be a bystander.
                pool.restart()
                future = pool.submit(item)
                if _crashed(future):
                    pool.restart()
                window = deque((other, pool.submit(other) if _crashed(old) else old) for other, old in window)
            yield on_crash(item) if _crashed(future) else future.result()
            window.extend((item, pool.submit(item)) for item in islice(source, 1))
    finally:
        pool.close()


def _crashed(future: Future[Result]) -> bool:
    return future.cancelled() or isinstance(future.exception(), BrokenProcessPool)


class _Processes(Generic[Item, Result]):
    def __init__(self, work: Callable[[Item], Result], count: int) -> None:
        self._work, self._count = work, count
        self._pool = self._start()

    def submit(self, item: Item) -> Future[Result]:
        try:
            return self._pool.submit(self._work, item)
        except BrokenProcessPool as error:
            refused: Future[Result] = Future()
            refused.set_exception(error)
            return refused

    def restart(self) -> None:
        self.close()
        self._pool = self._start()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _start(self) -> ProcessPoolExecutor:
        # A forked child would share the pipes to its parent's engines.
        return ProcessPoolExecutor(self._count, multiprocessing.get_context("spawn"), initializer=_follow_parent)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
