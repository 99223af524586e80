"""Records by table and key, in SQLite: a build's in one file, and in another those that edits changed."""

import io
import pickle
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import zstandard

from lexgraph.errors import GraphError

_FILE = "records.sqlite"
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
        self._folder, self._decompress = folders[-1], zstandard.ZstdDecompressor().decompress
        addresses = (f"{(folder / _FILE).absolute().as_uri()}?immutable=1&mode=ro" for folder in folders)
        try:
            self._databases = [sqlite3.connect(address, uri=True) for address in addresses]
        except sqlite3.Error as error:
            raise self._unreadable(error) from error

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

    def _unreadable(self, error: Exception) -> GraphError:
        return GraphError(
            f"the records in {self._folder} cannot be read ({error}): run `lexgraph build --force`"
        )


def save_records(
    folder: Path, records: Iterable[tuple[str, str, object]], earlier: Path | None = None
) -> None:
    """Each is a table's name, a key and a value. They are added to a copy of those in `earlier`."""
    if earlier:
        shutil.copyfile(earlier / _FILE, folder / _FILE)
    compress = zstandard.ZstdCompressor(1).compress
    rows = ((table, key, compress(pickle.dumps(value, 5))) for table, key, value in records)
    try:
        with closing(sqlite3.connect(folder / _FILE)) as database:
            database.executescript(
                "PRAGMA journal_mode = OFF; BEGIN;"
                "CREATE TABLE IF NOT EXISTS records (kind, key, value, UNIQUE (kind, key))"
            )
            database.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", rows)
            database.commit()
    except sqlite3.OperationalError as error:  # such as a full disk
        raise OSError(str(error)) from error
