"""Running a catalogue query or a user's own, on the embedded store or a remote one."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from threading import Event
from weakref import WeakKeyDictionary, finalize

from pyoxigraph import RdfFormat, Store

from lexgraph.errors import InputError, QueryError
from lexgraph.ontology.terms import DATASET, Iris
from lexgraph.sparql.catalogue import Query, find
from lexgraph.sparql.child import lines_of
from lexgraph.sparql.connection import Connection, Embedded, RawResult
from lexgraph.sparql.results import Result
from lexgraph.sparql.text import Prepared, prepare
from lexgraph.sparql.workers import UNLIMITED, LimitError, Limits, Workers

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
