"""Parallel maps that keep the input's order and read only a little ahead, so memory stays flat."""

import math
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from symdiag.batch.worker import pack, unpack
from symdiag.engines.workers import Pool, StartError, WorkerError, python_worker
from symdiag.errors import EngineUnavailableError

Item = TypeVar("Item")
Result = TypeVar("Result")

LOOK_AHEAD = 32
"""Results that each worker may have ready for a reader who is slow to take them."""
MAX_OVERTAKEN = 16_384
"""Results that may wait behind one slow item, so that the other workers go on meanwhile."""
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def cores() -> int:
    """How many cores this process may use, within its affinity and its container's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        count = min(count, math.ceil(quota / period))
    return count


def map_in_threads(work: Callable[[Item], Result], items: Iterable[Item], count: int) -> Generator[Result, None, None]:
    """The workers read `items`, one at a time, so a result never waits for input that is yet to come."""
    return _Window(work, items, count).results()


def map_in_processes(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    count: int,
    *,
    on_crash: Callable[[Item], Result],
    seconds: float = math.inf,
    on_overrun: Callable[[Item], Result] | None = None,
) -> Generator[Result, None, None]:
    """An item that kills two processes gets `on_crash`'s result, and one that outlasts `seconds` gets `on_overrun`'s.

    The processes are plain ones that never import `__main__`, so `work` must come from a package.
    """
    pool = _processes()

    def delegate(item: Item) -> Result:
        try:
            reply = pool.ask(pack((work, item)), seconds)
        except StartError as error:
            raise EngineUnavailableError(str(error)) from None
        except WorkerError as error:
            return on_overrun(item) if error.overran and on_overrun else on_crash(item)
        if "raised" in reply:
            raise unpack(reply["raised"])
        result: Result = unpack(reply["result"])
        return result

    return map_in_threads(delegate, items, count)


_WARM: dict[frozenset[tuple[str, str]], Pool] = {}


def _processes() -> Pool:
    """Workers stay warm for the next call, unless it has other settings in its environment."""
    settings = frozenset((name, value) for name, value in os.environ.items() if name.startswith(("SYMDIAG_", "PATH")))
    for other, pool in list(_WARM.items()):
        if other != settings:
            pool.close()
    if settings not in _WARM:
        _WARM[settings] = Pool("a worker process", lambda: python_worker("symdiag.batch.worker"), delegates=True)
    return _WARM[settings]


class _Window(Generic[Item, Result]):
    """The items in hand, in order. Its threads are daemons, as one may be minutes away from a model's reply."""

    def __init__(self, work: Callable[[Item], Result], items: Iterable[Item], count: int) -> None:
        self._work, self._source, self._count = work, iter(items), count
        self._threads = 0
        self._futures: deque[Future[Result]] = deque()
        self._ended = False
        self._reading = threading.Lock()
        self._changed = threading.Condition()

    def results(self) -> Generator[Result, None, None]:
        try:
            self._add_thread()
            while future := self._oldest():
                result = future.result()
                with self._changed:
                    self._futures.popleft()
                    self._changed.notify_all()
                yield result
        finally:
            self._end()

    def _oldest(self) -> Future[Result] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._futures or self._ended)
            return self._futures[0] if self._futures else None

    def _add_thread(self) -> None:
        if self._threads < self._count:
            self._threads += 1
            threading.Thread(target=self._drive, name="symdiag-chain", daemon=True).start()

    def _drive(self) -> None:
        _held = sys.stdin  # Python aborts if, as it exits, it frees a standard input that this thread is reading.
        while job := self._take():
            item, future = job
            try:
                future.set_result(self._work(item))
            except BaseException as error:
                future.set_exception(error)
                self._end()

    def _take(self) -> tuple[Item, Future[Result]] | None:
        with self._reading:
            with self._changed:
                self._changed.wait_for(self._has_room)
            if self._ended:
                return None
            future: Future[Result] = Future()
            try:
                item = next(self._source)
                self._add_thread()
            except BaseException as error:
                if not isinstance(error, StopIteration):
                    future.set_exception(error)
                    self._append(future)
                self._end()
                return None
            self._append(future)
            return item, future

    def _has_room(self) -> bool:
        if self._ended or len(self._futures) < self._count * LOOK_AHEAD:
            return True
        return len(self._futures) < MAX_OVERTAKEN and not self._futures[0].done()

    def _append(self, future: Future[Result]) -> None:
        with self._changed:
            self._futures.append(future)
            self._changed.notify_all()

    def _end(self) -> None:
        with self._changed:
            self._ended = True
            self._changed.notify_all()
