"""Queries in child processes. Oxigraph has no timeout, holds signals back and can overflow its stack."""

import json
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from lexgraph.sparql import child
from lexgraph.sparql.limits import LimitError, Limits

MAX_RUNNING = 16
_CHECK_EVERY_SECONDS = 0.05
# A process keeps the memory that a big query took, so one that has grown past this is replaced.
_KEPT_UNDER_MB = 300


class _Worker:
    def __init__(self, store: Path) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", child.__file__, store],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the parent to act on
        )
        self.stop = weakref.finalize(self, _end, self.process)
        self.stopped_by = ""
        self.peak_mb = 0.0

    def ask(self, request: bytes, limits: Limits, cancelled: threading.Event | None) -> tuple[str, bytes]:
        requests, replies = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        done = threading.Event()
        watcher = threading.Thread(target=self._watch, args=(limits, done, cancelled), daemon=True)
        try:
            with suppress(OSError, ValueError):
                requests.write(request)
                requests.flush()
                watcher.start()
                outcome, length = replies.readline().split()
                if len(data := replies.read(int(length))) == int(length):
                    return outcome.decode(), data
            raise LimitError(self.stopped_by or "crash", limits)
        finally:
            done.set()
            if watcher.is_alive():
                watcher.join()

    def is_reusable(self) -> bool:
        return not self.stopped_by and self.peak_mb < _KEPT_UNDER_MB and self.process.poll() is None

    def _watch(self, limits: Limits, done: threading.Event, cancelled: threading.Event | None) -> None:
        deadline = time.monotonic() + limits.seconds
        while not done.wait(_CHECK_EVERY_SECONDS):
            self.peak_mb = max(self.peak_mb, _resident_mb(self.process.pid))
            passed = {
                "cancelled": cancelled and cancelled.is_set(),
                "memory": self.peak_mb > limits.memory_mb,
                "time": time.monotonic() > deadline,
            }
            if limit := next((name for name, is_passed in passed.items() if is_passed), None):
                self.stopped_by = limit
                self.process.kill()
                return


def _resident_mb(pid: int) -> float:
    import psutil

    try:
        return psutil.Process(pid).memory_info().rss / 2**20
    except psutil.Error:
        return 0


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError), process:  # closes the pipes, and waits
        pass


class Workers:
    """The processes that read one store. They start when needed, and end when this object is dropped."""

    def __init__(self, store: Path) -> None:
        self._store = store.absolute()
        self._idle: list[_Worker] = []
        self._free = threading.Semaphore(MAX_RUNNING)

    def ask(
        self, request: dict[str, object], limits: Limits, cancelled: threading.Event | None
    ) -> tuple[str, bytes]:
        if not self._free.acquire(timeout=min(limits.seconds, threading.TIMEOUT_MAX)):
            raise LimitError("busy", limits)
        try:
            worker = self._take()
            try:
                reply = worker.ask(json.dumps(request).encode() + b"\n", limits, cancelled)
            except BaseException:  # Ctrl-C too
                worker.stop()
                raise
            if worker.is_reusable():
                self._idle.append(worker)
            return reply
        finally:
            self._free.release()

    def _take(self) -> _Worker:
        with suppress(IndexError):
            while not (worker := self._idle.pop()).is_reusable():
                worker.stop()
            return worker
        return _Worker(self._store)
