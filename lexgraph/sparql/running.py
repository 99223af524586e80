"""Running a catalogue query or a user's own, on the embedded store or a remote one.

A user's own runs in a child process, under limits: Oxigraph has no timeout, holds signals back and can
overflow its stack.
"""

import json
import os
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Iterable, Mapping
from contextlib import suppress
from math import inf
from pathlib import Path
from threading import Event
from typing import IO, NamedTuple, cast
from weakref import WeakKeyDictionary, finalize

from pyoxigraph import RdfFormat, Store

from lexgraph.errors import InputError, QueryError, warn
from lexgraph.graph.connection import Connection, Embedded, RawResult
from lexgraph.ontology.terms import DATASET, Iris
from lexgraph.sparql import child
from lexgraph.sparql.catalogue import Query, find
from lexgraph.sparql.child import lines_of
from lexgraph.sparql.results import Result
from lexgraph.sparql.syntax import Prepared, prepare


class Limits(NamedTuple):
    """The defaults are the server's."""

    seconds: float = 30
    memory_mb: float = 1024
    rows: float = 500_000
    result_mb: float = 128
    query_kb: float = 256

    @property
    def request_bytes(self) -> float:
        """Percent-encoding can treble a query."""
        return 4 * 1024 * self.query_kb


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


# By process too, as a forked one must not share its parent's pipes.
_workers: WeakKeyDictionary[Connection, dict[int, Workers]] = WeakKeyDictionary()


def run(
    connection: Connection,
    name_or_text: str,
    values: Mapping[str, object],
    limits: Limits = UNLIMITED,
    cancelled: Event | None = None,
) -> Result:
    """The whole result, or an error. Limits hold for the embedded store: a remote one has its own."""
    query = find(name_or_text)
    prepared = prepared_for(connection, query, values, limits)
    is_trusted = query.name and limits is UNLIMITED
    if is_trusted and "lg:hasArgument" in query.text and isinstance(connection, Embedded):
        warn(
            f"{query.name} asks labelled text, which the graph does not hold: give it to `lexgraph query` "
            "with --data. For your corpora and the lexicons' examples, use `lexgraph events`."
        )
    if is_trusted or connection.is_remote:
        return Result(*lines_of(connection.query(prepared.text)), connection.iris)
    return Result(*run_guarded(connection, prepared, limits, cancelled), connection.iris)


def prepared_for(
    connection: Connection, query: Query, values: Mapping[str, object], limits: Limits = UNLIMITED
) -> Prepared:
    try:
        if len(query.text.encode()) > limits.query_kb * 1024:
            raise LimitError("length", limits)
    except UnicodeError as error:
        raise QueryError("the query is not UTF-8 text") from error
    iris, bindings = connection.iris, query.bindings(connection, values)
    return prepare(query.text, iris.prefixes(), bindings, iris.iri(DATASET), connection.is_remote)


def run_guarded(
    connection: Connection,
    query: Prepared,
    limits: Limits,
    cancelled: Event | None = None,
    media_type: str | None = None,
) -> tuple[str, bytes]:
    """The result's kind and bytes, from a child process."""

    def ask(query: Prepared) -> tuple[str, bytes]:
        request: dict[str, object] = {
            "text": query.text,
            "without_service": query.without_service(),
            "rows": limits.rows,
            "size": limits.result_mb * 2**20,
            "media_type": media_type,
            "prefixes": {} if query.form == "SELECT" else connection.iris.prefixes(),
        }
        return _workers_of(connection).ask(request, limits, cancelled)

    outcome, data = ask(query)
    if outcome in ("rows", "size"):
        raise LimitError(outcome, limits)
    if outcome == "syntax":
        spaced = query.spaced()
        again, complaint = ask(spaced)
        raise (
            spaced.syntax_error(complaint.decode())
            if again == "syntax"
            else query.syntax_error(data.decode())
        )
    if outcome == "refused":
        raise QueryError(" ".join(data.decode().split()))
    return outcome, data


def _workers_of(connection: Connection) -> Workers:
    by_process = _workers.setdefault(connection, {})
    if os.getpid() not in by_process:
        by_process.setdefault(os.getpid(), Workers(_store_of(connection)))
    return by_process[os.getpid()]


def _store_of(connection: Connection) -> Path:
    """The store's folder or, for one that is in memory, a file of its triples."""
    if isinstance(connection, Embedded):
        return connection.build.store_folder
    from tempfile import NamedTemporaryFile

    with NamedTemporaryFile(suffix=".nt", delete=False) as file:
        finalize(connection, os.unlink, file.name)
        file.write(lines_of(connection.query("CONSTRUCT WHERE { ?s ?p ?o }"))[1])
    return Path(file.name)


class Texts(Connection):
    """Turtle or N-Triples files, in memory."""

    def __init__(self, paths: Iterable[Path], iris: Iris) -> None:
        from lexgraph.archives import InputFile

        self.iris = iris
        self._store = Store()
        for file in map(InputFile, paths):
            try:
                self._store.load("\n".join(file.lines()), RdfFormat.TURTLE)
            except SyntaxError as error:
                cause = f"not Turtle, which `lexgraph label --format turtle` writes ({error.msg})"
                raise InputError(file.name, error.lineno or 0, cause) from error

    def query(self, text: str) -> RawResult:
        return self._store.query(text)
