"""Queries in child processes, under limits.

Oxigraph has no timeout, holds signals back and can overflow its stack.
"""

import json
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import IO, NamedTuple, cast

from lexgraph.errors import QueryError
from lexgraph.sparql import child


class Limits(NamedTuple):
    """The defaults are the server's."""

    seconds: float = 30
    memory_mb: float = 1024
    rows: float = 500_000
    result_mb: float = 128
    query_kb: float = 256


UNLIMITED = Limits(inf, inf, inf, inf, inf)


class LimitError(QueryError):
    """A query that was stopped, and gave no part of its result. `limit` says by what."""

    def __init__(self, limit: str, limits: Limits) -> None:
        super().__init__(limit, limits)
        self.limit, self.limits = limit, limits

    def __str__(self) -> str:
        seconds, memory_mb, rows, result_mb, query_kb = self.limits
        page = "narrow it, or ask for it in pages with ORDER BY, LIMIT and OFFSET"
        return {
            "time": f"the query passed the time limit of {seconds:g} s: start from a known id, or add LIMIT",
            "memory": f"the query passed the memory limit of {memory_mb:g} MB: sort or join fewer rows",
            "rows": f"the result passed the row limit of {rows:,.0f}: {page}",
            "size": f"the result passed the size limit of {result_mb:g} MB: {page}",
            "length": f"the query passed the length limit of {query_kb:g} kB: send it in several parts",
            "busy": "the server is running as many queries as it can: try again shortly",
            "cancelled": "the query was cancelled",
            "crash": "the query crashed the engine: it may be nested too deeply, or need too much memory",
        }[self.limit]


MAX_RUNNING = 16
_CHECK_EVERY_SECONDS = 0.05
# A process keeps the memory that a big query took, so one that has grown past this is replaced.
_KEPT_UNDER_MB = 300


class _Job(NamedTuple):
    limits: Limits
    started: float
    cancelled: threading.Event | None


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
        # As the child gives it: in a venv on Windows, `process` is only the launcher that started it.
        self._pid = 0
        self._job: _Job | None = None
        self._judging = threading.Lock()
        # One thread for good: to start one for each query would take longer than most queries do.
        threading.Thread(target=_watch, args=(weakref.ref(self),), daemon=True).start()

    def ask(self, request: bytes, limits: Limits, cancelled: threading.Event | None) -> tuple[str, bytes]:
        requests, replies = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self._job = _Job(limits, time.monotonic(), cancelled)
        try:
            with suppress(OSError, ValueError):
                requests.write(request)
                requests.flush()
                self._pid = self._pid or int(replies.readline())
                outcome, length = replies.readline().split()
                if len(data := replies.read(int(length))) == int(length):
                    return outcome.decode(), data
            raise LimitError(self.stopped_by or "crash", limits)
        finally:
            with self._judging:
                self._job = None

    def is_reusable(self) -> bool:
        return not self.stopped_by and self.peak_mb < _KEPT_UNDER_MB and self.process.poll() is None

    def enforce_limits(self) -> None:
        with self._judging:
            job = self._job
            if not job or (seconds := time.monotonic() - job.started) < _CHECK_EVERY_SECONDS:
                return
            self.peak_mb = max(self.peak_mb, _resident_mb(self._pid or self.process.pid))
            passed = {
                "cancelled": job.cancelled and job.cancelled.is_set(),
                "memory": self.peak_mb > job.limits.memory_mb,
                "time": seconds > job.limits.seconds,
            }
            if limit := next((name for name, is_passed in passed.items() if is_passed), None):
                self.stopped_by = limit
                self.process.kill()
                with suppress(OSError):  # which also ends a child that outlives its launcher
                    cast(IO[bytes], self.process.stdin).close()


def _watch(reference: "weakref.ref[_Worker]") -> None:
    while (worker := reference()) and worker.stop.alive:
        worker.enforce_limits()
        del worker  # so that it can be dropped meanwhile
        time.sleep(_CHECK_EVERY_SECONDS)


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
