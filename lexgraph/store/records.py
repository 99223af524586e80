"""Records by table and key, in SQLite: a build's in one file, and in another those that edits changed."""

import io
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

_FILE = "records.sqlite"
_SAMPLES, _SAMPLE_BYTES = 100, 2000
# A graph may come from a colleague, so loading makes records, containers and arrays, and runs nothing else.
_RECORD_MODULES = (
    *("lexgraph.model", "lexgraph.mappings", "lexgraph.usage", "lexgraph.listing", "lexgraph.align."),
    *("lexgraph.curate.draft", "lexgraph.curate.workspace", "lexgraph.ontology.", "scipy.sparse."),
)
_OTHERS = {
    *(("builtins", name) for name in ("dict", "list", "set", "frozenset", "range")),
    *(("collections", name) for name in ("Counter", "defaultdict")),
    *(("numpy", name) for name in ("dtype", "ndarray")),
    *(("numpy._core.multiarray", name) for name in ("_reconstruct", "scalar")),
    ("numpy._core.numeric", "_frombuffer"),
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
    """Those in an earlier folder hide those in a later one."""

    def __init__(self, *folders: Path) -> None:
        self._folders = folders
        addresses = (f"{(folder / _FILE).absolute().as_uri()}?immutable=1&mode=ro" for folder in folders)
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

    def keys(self, table: str) -> Iterator[str]:
        """Of the first folder alone."""
        return (
            key for (key,) in self._databases[0].execute("SELECT key FROM records WHERE kind = ?", [table])
        )

    def save_with(self, folder: Path, changes: Iterable[_Record]) -> None:
        """Write a generation's file: the changes to the build so far, and these."""
        if len(self._folders) > 1:
            shutil.copyfile(self._folders[0] / _FILE, folder / _FILE)
        _save(folder, changes, self._dictionary)

    def _unreadable(self, error: Exception) -> GraphError:
        return GraphError(
            f"the records in {self._folders[-1]} cannot be read ({error}): run `lexgraph build --force`"
        )


def save_records(folder: Path, records: Sequence[_Record]) -> None:
    """A build's. Each is compressed alone, so a few of them are kept as a dictionary of what all repeat."""
    chosen = records[:: len(records) // _SAMPLES + 1]
    _save(folder, records, _dictionary(b"".join(pickle.dumps(r[2], 5)[:_SAMPLE_BYTES] for r in chosen)))


def _dictionary(samples: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(samples, zstandard.DICT_TYPE_RAWCONTENT)


def _save(folder: Path, records: Iterable[_Record], dictionary: zstandard.ZstdCompressionDict) -> None:
    compress = zstandard.ZstdCompressor(1, dictionary).compress
    rows = ((table, key, compress(pickle.dumps(value, 5))) for table, key, value in records)
    is_new = not (folder / _FILE).exists()
    try:
        with closing(sqlite3.connect(folder / _FILE)) as database:
            database.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; BEGIN")
            if is_new:
                database.execute("CREATE TABLE records (kind, key, value, UNIQUE (kind, key))")
                database.execute("CREATE TABLE dictionary AS SELECT ? AS samples", [dictionary.as_bytes()])
            database.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", rows)
            database.commit()
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OSError(str(error)) from error
