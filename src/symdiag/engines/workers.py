"""Long-lived engine processes that speak JSON lines, and are killed and replaced when they overrun.

Nothing here uses signal handlers or starts a thread, so it is safe in any thread and after a fork.
"""

import atexit
import contextlib
import json
import os
import selectors
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from symdiag.engines.outcome import Answer, Outcome

MEMORY_LIMIT_BYTES = 2 << 30
"""Address space for one worker. Ordinary queries need a twentieth of it."""
_START_SECONDS = 60.0
_RETRY_START_SECONDS = 30.0
_QUERIES_PER_WORKER = 20_000
"""Engines keep caches that only grow, so a worker is retired after this many queries."""


_STARTING = threading.local()


def working_time() -> float:
    """A clock that stands still while this thread waits for a first worker, so a cold start changes no verdict."""
    waited: float = getattr(_STARTING, "seconds", 0.0)
    return time.monotonic() - waited


class WorkerError(Exception):
    """A worker gave no answer."""

    def __init__(self, reason: str, *, overran: bool = False) -> None:
        super().__init__(reason)
        self.overran = overran

    def outcome(self, engine: str) -> Outcome:
        return Outcome(Answer.UNKNOWN, engine, str(self), exhausted=self.overran, broken=not self.overran)


class _Worker:
    def __init__(self, name: str, command: Sequence[str]) -> None:
        self._name = name
        self.queries = 0
        try:
            # A session of its own keeps Ctrl-C from reaching it; it ends when its input closes.
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
            )
        except OSError as error:
            raise WorkerError(f"{name} could not be started: {error.strerror}") from None
        _limit_memory(self.process.pid)

    def exchange(self, request: object | None, seconds: float) -> dict[str, Any]:
        """Send `request`, if any, and read one line. Any failure, Ctrl-C included, leaves the worker dead."""
        try:
            line = self._transfer(b"" if request is None else json.dumps(request).encode() + b"\n", seconds)
            reply = json.loads(line)
            if not isinstance(reply, dict):
                raise ValueError(reply)
        except BaseException as error:
            self.stop()
            if isinstance(error, OSError | ValueError):
                raise WorkerError(f"{self._name} died (exit status {self.process.returncode})") from None
            raise
        self.queries += 1
        return reply

    def _transfer(self, outgoing: bytes, seconds: float) -> bytes:
        assert self.process.stdin
        assert self.process.stdout
        deadline = time.monotonic() + seconds
        incoming = bytearray()
        os.set_blocking(self.process.stdin.fileno(), False)
        with selectors.PollSelector() as selector:
            selector.register(self.process.stdout, selectors.EVENT_READ)
            if outgoing:
                selector.register(self.process.stdin, selectors.EVENT_WRITE)
            while not incoming.endswith(b"\n"):
                ready = selector.select(max(deadline - time.monotonic(), 0))
                if not ready:
                    raise WorkerError(f"{self._name} ran out of time and was stopped", overran=True)
                key, events = ready[0]
                if key.fileobj is self.process.stdin and events:
                    outgoing = outgoing[os.write(key.fd, outgoing[: 1 << 16]) :]
                    if not outgoing:
                        selector.unregister(key.fileobj)
                elif chunk := os.read(key.fd, 1 << 16):
                    incoming += chunk
                else:
                    raise BrokenPipeError
        return bytes(incoming)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.close_pipes()

    def close_pipes(self) -> None:
        for pipe in (self.process.stdin, self.process.stdout):
            if pipe:
                pipe.close()


def _limit_memory(pid: int) -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(OSError, ValueError):
            resource.prlimit(pid, resource.RLIMIT_AS, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))


class Pool:
    """Starts workers as they are needed: one for each thread that is asking at the same moment."""

    def __init__(self, name: str, command: Callable[[], Sequence[str]]) -> None:
        self._name = name
        self._command = command
        self._idle: list[_Worker] = []
        self._start_failure: tuple[float, str] | None = None
        self._replacing = False
        self.version = ""
        atexit.register(self.close)
        os.register_at_fork(after_in_child=self._disown)

    def ask(self, request: object, seconds: float) -> dict[str, Any]:
        worker = self._take()
        try:
            reply = worker.exchange(request, seconds)
        except WorkerError:
            self._replacing = True
            raise
        if worker.queries > _QUERIES_PER_WORKER or "error" in reply:
            worker.stop()
        else:
            self._idle.append(worker)
        if "error" in reply:
            raise WorkerError(f"{self._name} failed: {reply['error']}")
        return reply

    def _take(self) -> _Worker:
        with contextlib.suppress(IndexError):
            while (worker := self._idle.pop()).process.poll() is not None:
                worker.stop()
            return worker
        if self._start_failure and time.monotonic() < self._start_failure[0]:
            raise WorkerError(self._start_failure[1])
        began = working_time()
        try:
            worker = _Worker(self._name, self._command())
            self.version = str(worker.exchange(None, _START_SECONDS).get("ready", ""))
        except WorkerError as error:
            reason = f"{error}, before its first query; run `symdiag doctor`"
            self._start_failure = time.monotonic() + _RETRY_START_SECONDS, reason
            raise WorkerError(reason) from None
        if not self._replacing:
            _STARTING.seconds = time.monotonic() - began
        self._replacing = False
        return worker

    @property
    def pids(self) -> list[int]:
        return [worker.process.pid for worker in self._idle]

    def close(self) -> None:
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().stop()

    def _disown(self) -> None:
        """After a fork the workers still belong to the parent."""
        for worker in self._idle:
            worker.close_pipes()
            worker.process.returncode = 0
        self._idle = []


def python_worker(module: str) -> list[str]:
    """The command for a worker written in Python. It gets this process's import path, less the current folder."""
    path = [entry for entry in sys.path if entry and Path(entry) != Path.cwd()] + [str(Path(__file__).parents[2])]
    start = "import json, runpy, sys; sys.path[:] = json.loads(sys.argv[1]); "
    start += "runpy.run_module(sys.argv[2], run_name='__main__')"
    return [sys.executable, "-P", "-c", start, json.dumps(path), module]
