"""Filling a new store and its parts, while the build goes on making triples.

Oxigraph sorts each batch of triples into table files of RocksDB, its storage engine. Given one store for all
the batches, it merges those files again after every second batch, on one core, and leaves the result
uncompressed; it has no setting for either. So each batch gets a store of its own, and RocksDB itself merges
them once, with the LZ4 compression that Oxigraph's own batches have. The keys pass through unread.
"""

import os
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph

if TYPE_CHECKING:
    from concurrent.futures import Future

    import rocksdict

# Oxigraph holds a whole batch in memory, several times over, and sorts a small one faster.
BATCH_BYTES = 12 * 2**20
# A merge keeps its files open, and macOS allows a process 256.
MAX_MERGED_FILES = 128
_THREADS = min(os.cpu_count() or 1, 4)  # more would only wait for triples
_FILE_NUMBER = re.compile(r"^ (\d+):", re.MULTILINE)


class Loader:
    def __init__(self, folder: Path) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self.folder = folder
        (folder / "triples").mkdir(parents=True)
        # Oxigraph loads without Python's lock, so it keeps pace with the build on other cores.
        self._pool = ThreadPoolExecutor(_THREADS, initializer=_give_way)
        self._loads: list[Future[Path]] = []
        self._batch: list[bytes] = []  # compressed, as many batches may be waiting
        self._batch_bytes = 0

    def append(self, file: str, lines: bytes) -> None:
        """Add N-Triples to a part's file and to the store."""
        self.append_compressed(file, compressed(lines))

    def append_repeated(self, file: str, lines: bytes) -> None:
        """To the file alone, as the store gets them from another part."""
        self._write(file, compressed(lines))

    def append_compressed(self, file: str, frame: bytes) -> None:
        import zstandard

        self._write(file, frame)
        self._batch.append(frame)
        self._batch_bytes += zstandard.frame_content_size(frame)
        if self._batch_bytes > BATCH_BYTES:
            self.start_load()

    def _write(self, file: str, frame: bytes) -> None:
        with (self.folder / "triples" / file).open("ab") as part:
            part.write(frame)

    def start_load(self) -> None:
        """Of the triples so far, which may be less than a batch."""
        if self._batch:
            store = self.folder / f"batch-{len(self._loads)}"
            self._loads.append(self._pool.submit(_load, store, self._batch))
            self._batch, self._batch_bytes = [], 0

    @contextmanager
    def merging(self) -> Iterator[None]:
        """Waits for the loads. RocksDB's threads merge them during the block, and the store is then whole."""
        self.start_load()
        batches = [load.result() for load in self._loads]
        with _merging(batches, self.folder / "store"):
            for batch in batches:
                shutil.rmtree(batch)
            yield

    def stop(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def compressed(lines: bytes) -> bytes:
    import zstandard

    return zstandard.compress(lines, 1)


def _give_way() -> None:
    """The loader's threads would otherwise crowd out the one that feeds them."""
    if sys.platform == "linux":  # elsewhere this would lower the whole process
        os.nice(8)


def _load(store: Path, frames: list[bytes]) -> Path:
    import zstandard

    lines = b"".join(map(zstandard.decompress, frames))
    # N-Triples are also Turtle. Under their own name, a machine with many cores would split them into
    # several batches, and start to merge those.
    pyoxigraph.Store(store).bulk_load(lines, pyoxigraph.RdfFormat.TURTLE, lenient=True)
    return store


@contextmanager
def _merging(batches: list[Path], store: Path) -> Iterator[None]:
    import rocksdict

    pyoxigraph.Store(store)  # Oxigraph names the column families, and notes its own version
    with _as_os_errors():
        files = _table_files(batches)
        with _open(store, rocksdict.AccessType.read_write()) as database, ExitStack() as stack:
            families = [stack.enter_context(database.get_column_family(name)) for name in files]
            for family, paths in zip(families, files.values(), strict=True):
                for start in range(0, len(paths), MAX_MERGED_FILES):
                    _finish_merge(family)
                    _add_files(family, paths[start : start + MAX_MERGED_FILES])
            # `compact_range` holds Python's lock, so it only finishes what RocksDB does unasked.
            for family in families:
                family.set_options({"disable_auto_compactions": "false"})
            yield
            for family in families:
                _finish_merge(family)


def merge(store: Path) -> None:
    """Merge an edited store's files, which nobody has open. Oxigraph would leave them uncompressed.

    It has to merge the terms' text, though: after an edit that is in a newer format than `rocksdict` reads.
    """
    import rocksdict

    with _as_os_errors(), ExitStack() as stack:
        database = stack.enter_context(_open(store, rocksdict.AccessType.read_write(), checks_files=False))
        for name in rocksdict.Rdict.list_cf(str(store))[1:]:
            if name != "id2str":
                _finish_merge(stack.enter_context(database.get_column_family(name)))
    pyoxigraph.Store(store).optimize()  # which passes over what is merged already


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if type(error) is not Exception:  # rocksdict has no class for its errors
            raise
        raise OSError(str(error)) from error


def _table_files(stores: Iterable[Path]) -> dict[str, list[str]]:
    """By column family: Oxigraph has one for each index, and one for the text of the terms."""
    import rocksdict

    files = defaultdict(list)
    for store in stores:
        with _open(store, rocksdict.AccessType.read_only()) as database:
            for name in rocksdict.Rdict.list_cf(str(store))[1:]:  # the first holds only the version
                listed = database.get_column_family(name).property_value("rocksdb.sstables") or ""
                for number in _FILE_NUMBER.findall(listed):
                    files[name].append(str(store / f"{number:0>6}.sst"))
    return files


def _add_files(family: "rocksdict.Rdict", paths: list[str]) -> None:
    import rocksdict

    linked = rocksdict.IngestExternalFileOptions()
    linked.set_move_files(True)
    try:
        family.ingest_external_file(paths, linked)
    except Exception:  # a file system without hard links; any other error comes again
        family.ingest_external_file(paths)


def _finish_merge(family: "rocksdict.Rdict") -> None:
    family.compact_range(None, None)
    if family.property_int_value("rocksdb.num-files-at-level0"):  # `compact_range` reports no errors
        raise OSError("the store's files could not be merged: the disk may be full")


def _open(store: Path, access: "rocksdict.AccessType", checks_files: bool = True) -> "rocksdict.Rdict":
    import rocksdict

    names = rocksdict.Rdict.list_cf(str(store))
    families = {name: _options(name) for name in names}
    options = _options("default")
    options.set_paranoid_checks(checks_files)
    return rocksdict.Rdict(str(store), options, families, access)


def _options(family: str) -> "rocksdict.Options":
    """Oxigraph's own layout of a file, but compressed."""
    import rocksdict

    table = rocksdict.BlockBasedOptions()
    table.set_format_version(5)
    if family == "id2str":
        table.set_bloom_filter(10, False)
        table.set_data_block_index_type(rocksdict.DataBlockIndexType.binary_and_hash())
    else:
        table.set_index_block_restart_interval(16)
        if family != "dspo":  # which look-ups read most
            table.set_block_size(8192)  # twice the default, which saves 8% of the disk
    options = rocksdict.Options(raw_mode=True)
    options.set_block_based_table_factory(table)
    options.set_compression_type(rocksdict.DBCompressionType.lz4())
    if family in ("id2str", "dspo"):  # their blocks have much in common: the starts of IRIs, and predicates
        options.set_compression_options(w_bits=-14, level=0, strategy=0, max_dict_bytes=2**14)
    options.set_disable_auto_compactions(True)
    options.set_max_open_files(MAX_MERGED_FILES)
    options.set_max_subcompactions(_THREADS)
    options.set_target_file_size_base(32 * 2**20)  # no thread is given less than one file to write
    return options
