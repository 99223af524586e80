"""Records by table and key, in SQLite.

A build's are in one file. A generation has those that edits have changed in two more: a small one of recent
changes, which each edit copies, and one of older changes, which generations share until it next grows.
"""

import io
import os
import pickle
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import zstandard

from lexgraph.errors import GraphError

_Record = tuple[str, str, object]  # a table's name, a key and a value

_FILE, _OLDER_FILE = "records.sqlite", "older-records.sqlite"
_MAX_RECENT_BYTES = 8 * 2**20
_SAMPLES, _SAMPLE_BYTES = 100, 2000
# A graph may come from a colleague, so loading makes records, containers and arrays, and runs nothing else.
_RECORD_MODULES = (
    *("lexgraph.model", "lexgraph.mappings", "lexgraph.usage", "lexgraph.listing", "lexgraph.align."),
    *(
        "lexgraph.curate.draft",
        "lexgraph.curate.lexicon_file",
        "lexgraph.curate.workspace",
        "lexgraph.ontology.",
        "scipy.sparse.",
    ),
)
_OTHERS = {
    *(("builtins", name) for name in ("dict", "list", "set", "frozenset", "range")),
    *(("collections", name) for name in ("Counter", "defaultdict")),
    *(("numpy", name) for name in ("dtype", "ndarray")),
    *(("numpy._core.multiarray", name) for name in ("_reconstruct", "scalar")),
    ("numpy._core.numeric", "_frombuffer"),
    ("lexgraph.tabular", "RecordList"),
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _OTHERS:
            return super().find_class(module, name)
        if module.startswith(_RECORD_MODULES):
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is no record")


class StoredRecords:
    def __init__(self, build: Path, generation: Path | None = None) -> None:
        self._build, self._generation = build, generation
        changes = [generation / _FILE, *generation.glob(_OLDER_FILE)] if generation else []
        addresses = (f"{path.absolute().as_uri()}?immutable=1&mode=ro" for path in [*changes, build / _FILE])
        try:
            self._databases = [sqlite3.connect(address, uri=True) for address in addresses]
            (samples,) = self._databases[-1].execute("SELECT samples FROM dictionary").fetchone()
        except sqlite3.Error as error:
            raise self._unreadable(error) from error
        self._dictionary = _dictionary(samples)
        self._decompress = zstandard.ZstdDecompressor(self._dictionary).decompress

    def close(self) -> None:
        for database in self._databases:
            database.close()

    def load(self, table: str, key: str) -> Any:
        """None if there is no such record."""
        try:
            for database in self._databases:
                for (value,) in database.execute(
                    "SELECT value FROM records WHERE kind = ? AND key = ?", (table, key)
                ):
                    return _Unpickler(io.BytesIO(self._decompress(value))).load()
        except (
            sqlite3.Error,
            zstandard.ZstdError,
            pickle.PickleError,
            ImportError,
            AttributeError,
            TypeError,
        ) as error:
            raise self._unreadable(error) from error
        return None

    def keys(self, table: str) -> list[str]:
        """Those that the generation has changed or, with none, all of the build's."""
        query, databases = "SELECT key FROM records WHERE kind = ?", self._databases[:-1] or self._databases
        return sorted({key for database in databases for (key,) in database.execute(query, [table])})

    def save_with(self, folder: Path, changes: Iterable[_Record]) -> None:
        """Write a generation's files: the changes to the build so far, and these."""
        recent, older = folder / _FILE, folder / _OLDER_FILE
        if self._generation:
            shutil.copyfile(self._generation / _FILE, recent)
        _save(recent, _compressed(changes, self._dictionary), self._dictionary)
        is_full = recent.stat().st_size > _MAX_RECENT_BYTES
        for last in self._generation.glob(_OLDER_FILE) if self._generation else ():
            try:
                (shutil.copyfile if is_full else os.link)(last, older)
            except OSError:  # no hard links here; any other error comes again
                shutil.copyfile(last, older)
        if is_full:
            with closing(sqlite3.connect(recent)) as database:
                _save(older, database.execute("SELECT * FROM records"), self._dictionary)
            recent.unlink()
            _save(recent, (), self._dictionary)

    def _unreadable(self, error: Exception) -> GraphError:
        return GraphError(
            f"the records in {self._build} cannot be read ({error}): run `lexgraph build --force`"
        )


def save_records(folder: Path, records: Sequence[_Record]) -> None:
    """A build's. Each is compressed alone, so a few of them are kept as a dictionary of what all repeat."""
    chosen = records[:: len(records) // _SAMPLES + 1]
    dictionary = _dictionary(b"".join(pickle.dumps(value, 5)[:_SAMPLE_BYTES] for _, _, value in chosen))
    _save(folder / _FILE, _compressed(records, dictionary), dictionary)


def _dictionary(samples: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(samples, zstandard.DICT_TYPE_RAWCONTENT)


def _compressed(records: Iterable[_Record], dictionary: zstandard.ZstdCompressionDict) -> Iterator[_Record]:
    compress = zstandard.ZstdCompressor(1, dictionary).compress
    return ((table, key, compress(pickle.dumps(value, 5))) for table, key, value in records)


def _save(path: Path, rows: Iterable[_Record], dictionary: zstandard.ZstdCompressionDict) -> None:
    is_new = not path.exists()
    try:
        with closing(sqlite3.connect(path)) as database:
            database.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; BEGIN")
            if is_new:
                database.execute("CREATE TABLE records (kind, key, value, UNIQUE (kind, key))")
                database.execute("CREATE TABLE dictionary AS SELECT ? AS samples", [dictionary.as_bytes()])
            database.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", rows)
            database.commit()
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OSError(str(error)) from error
