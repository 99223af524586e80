"""Filling a new store and its parts, while the build goes on making triples."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph

if TYPE_CHECKING:
    from concurrent.futures import Future


# Oxigraph holds a whole batch in memory, several times over, and sorts a small one faster.
_BATCH_BYTES = 32 * 2**20


class Loader:
    def __init__(self, folder: Path) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self.folder = folder
        (folder / "triples").mkdir(parents=True)
        # Oxigraph loads without Python's lock, so it keeps pace with the build on another core.
        # One load alone leaves a core idle while it sorts and ingests.
        self._loader = ThreadPoolExecutor(2, initializer=_give_way)
        # The threads that compact the store give way too, as they inherit from the one that opens it.
        self._store = self._loader.submit(pyoxigraph.Store, folder / "store").result()
        self._loads: list[Future[None]] = []

    def append(self, file: str, lines: bytes) -> None:
        """Add N-Triples to a part's file and to the store."""
        import zstandard

        with (self.folder / "triples" / file).open("ab") as part:
            part.write(zstandard.compress(lines, 1))
        with self._batch.open("ab") as batch:
            batch.write(lines)
            is_full = batch.tell() > _BATCH_BYTES
        if is_full:
            self.load_pending()

    def load_pending(self) -> None:
        """Start to load what has been appended, without waiting for a full batch."""
        if self._batch.exists():
            self._loads.append(self._loader.submit(self._load, self._batch))

    @property
    def _batch(self) -> Path:
        return self.folder / f"{len(self._loads)}.nt"

    def _load(self, batch: Path) -> None:
        self._store.bulk_load(path=batch, lenient=True)
        batch.unlink()

    def loaded(self) -> pyoxigraph.Store:
        """The store, once it holds all that has been appended."""
        self.load_pending()
        for load in self._loads:
            load.result()
        return self._store

    def finish(self) -> None:
        self.loaded()
        self._store.optimize()
        self._store.flush()
        del self._store  # reading beside a writer is undefined

    def stop(self) -> None:
        self._loader.shutdown(cancel_futures=True)


def _give_way() -> None:
    """The loader's threads would otherwise crowd out the one that feeds them."""
    if sys.platform == "linux":  # elsewhere this would lower the whole process
        os.nice(8)
