"""The graph's folder: each build is written beside the last, and one rename switches readers over to it.

current                 the name of the build that answers
build-3f9a…/store/      Oxigraph
build-3f9a…/triples/    the same triples as N-Triples in Zstandard, a file for each part
build-3f9a…/manifest.json, words.txt
build-3f9a…/.stamp      a digest of what it was built from
"""

import io
import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple, cast

import pyoxigraph

from lexgraph.errors import GraphError, OutputExistsError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

# Raise this whenever the triples or the folder change shape.
FORMAT_VERSION = 2

# Oxigraph holds a whole batch in memory, several times over, and sorts a small one faster.
_BATCH_BYTES = 32 * 2**20
_BUILD_NAME = re.compile(r"build-[0-9a-f]{16}(\.old)?")
# Unicode keeps these two for a program's own use. They enclose a private note in a part's file, wherever the
# build has quoted it, and never reach the store or an export.
_NOTE_START, _NOTE_END = "\ufdd0", "\ufdd1"
_NOTE = rb'\xef\xb7\x90(?:\\.|[^"\\])*?(?:\xef\xb7\x91|(?="))'
_WHOLE_NOTE = re.compile(rb'^\S+ \S+ "\xef\xb7\x90.*\xef\xb7\x91"\S* \.\n', re.MULTILINE)


class Part(NamedTuple):
    """A file of triples. It may be shared only together with every source that it reveals."""

    file: str
    graph: str  # a source's name, `inferred`, `findings`, `metadata` and so on
    reveals: tuple[str, ...]
    triples: int
    overlaps: bool = False  # whether another part may hold some of the same triples
    with_notes: bool = False  # whether `Build.chunks` gives the private notes in it


def private(note: str) -> str:
    """Mark a note of the user's, so that it is shared only when they ask."""
    bare = note.replace(_NOTE_START, "").replace(_NOTE_END, "")
    return f"{_NOTE_START}{bare}{_NOTE_END}" if bare else ""


def _unmarked(lines: bytes) -> bytes:
    return lines.replace(_NOTE_START.encode(), b"").replace(_NOTE_END.encode(), b"")


def _without_notes(lines: bytes) -> bytes:
    return re.sub(_NOTE, b"[private]", _WHOLE_NOTE.sub(b"", lines))


class Build:
    """The current build, open read-only. While this object lives, a rebuild leaves its files alone."""

    def __init__(self, graph_folder: Path) -> None:
        self.folder, self._manifest_file = _hold_current(graph_folder)
        try:
            manifest = json.load(self._manifest_file)
            if manifest["format"] != FORMAT_VERSION:
                raise ValueError("another version of lexgraph built it")
            self.store = pyoxigraph.Store.read_only(str(self.folder / "store"))
        except (OSError, ValueError, KeyError, RuntimeError) as error:
            message = f"the graph in {graph_folder} cannot be read ({error}): run `lexgraph build`"
            raise GraphError(message) from error
        self.base: str = manifest["base"]
        self.files_with_notes: set[str] = set(manifest.get("files_with_notes", ()))
        self.parts = [
            Part(file, graph, tuple(reveals), *rest) for file, graph, reveals, *rest in manifest["parts"]
        ]

    def __del__(self) -> None:
        if hasattr(self, "_manifest_file"):
            self._manifest_file.close()

    def is_current(self) -> bool:
        return _current_name(self.folder.parent) == self.folder.name

    def chunks(self, part: Part) -> Iterator[bytes]:
        """A part's N-Triples, a few megabytes of whole lines at a time."""
        import zstandard

        compressed = (self.folder / "triples" / part.file).open("rb")
        stream = zstandard.ZstdDecompressor().stream_reader(compressed, read_across_frames=True, closefd=True)
        with io.BufferedReader(cast(io.RawIOBase, stream)) as file:
            while chunk := file.read(2**22):
                chunk += file.readline()
                if part.file in self.files_with_notes:
                    chunk = _unmarked(chunk) if part.with_notes else _without_notes(chunk)
                yield chunk

    def words(self) -> list[str]:
        return (self.folder / "words.txt").read_text("utf-8").split("\n")


class NewBuild:
    """A build under way. No reader sees it until `new_build` switches to it."""

    def __init__(self, folder: Path, loader: "Executor") -> None:
        self.folder = folder
        (folder / "triples").mkdir(parents=True)
        # The threads that compact the store give way too, as they inherit from the one that opens it.
        self._store = loader.submit(pyoxigraph.Store, folder / "store").result()
        self._loader = loader
        self._loads: list[Future[None]] = []
        self._files_with_notes: set[str] = set()
        self.options: Mapping[str, str] = {}  # for the next build to compare with its own

    def append(self, file: str, lines: bytes) -> None:
        """Add N-Triples to a part's file and to the store."""
        import zstandard

        with (self.folder / "triples" / file).open("ab") as part:
            part.write(zstandard.compress(lines, 1))
        mark = _NOTE_START.encode()
        if mark[0] in lines and mark in lines:  # one byte is sought many times faster
            self._files_with_notes.add(file)
            lines = _unmarked(lines)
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

    def finish(self, base: str, parts: Iterable[Part], words: Iterable[str]) -> None:
        self.load_pending()
        for load in self._loads:
            load.result()
        self._store.optimize()
        self._store.flush()
        del self._store  # reading beside a writer is undefined
        _write(self.folder / "words.txt", "\n".join(sorted(words)))
        manifest = {
            "format": FORMAT_VERSION,
            "base": base,
            "parts": list(parts),
            "options": self.options,
            "files_with_notes": sorted(self._files_with_notes),
        }
        _write(self.folder / "manifest.json", json.dumps(manifest))


@contextmanager
def new_build(graph_folder: Path, force: bool = False) -> Iterator[NewBuild]:
    """Make the build current if the block ends well. A second build of one folder waits its turn."""
    from concurrent.futures import ThreadPoolExecutor

    if not force:
        check_folder(graph_folder)
    graph_folder.mkdir(parents=True, exist_ok=True)
    with _turn(graph_folder):
        # Oxigraph loads without Python's lock, so it keeps pace with the build on another core.
        # One load alone leaves a core idle while it sorts and ingests.
        loader = ThreadPoolExecutor(2, initializer=_give_way)
        try:
            build = NewBuild(graph_folder / f"build-{os.urandom(8).hex()}", loader)
            yield build
            _write(build.folder / "current", build.folder.name)
            (build.folder / "current").replace(graph_folder / "current")
        finally:
            loader.shutdown(cancel_futures=True)
            _remove_unused(graph_folder)


def settled_build(graph_folder: Path) -> Path | None:
    """The current build's folder, once any build under way has ended and old ones are cleared."""
    with suppress(OSError):  # a build will meet the same error, and report it
        if _current_name(graph_folder):
            with _turn(graph_folder):
                name = _current_name(graph_folder)
                return graph_folder / name if name else None
    return None


@contextmanager
def _turn(graph_folder: Path) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(graph_folder / ".lexgraph.lock"):
        _remove_unused(graph_folder)
        yield


class LastBuild(NamedTuple):
    """What a rebuild must not forget in silence."""

    base: str = ""
    options: Mapping[str, str] = {}
    sources: frozenset[str] = frozenset()  # the user's reviews, drafts and corpora among them


def last_build(graph_folder: Path) -> LastBuild:
    """Also of a graph that is too old to open."""
    if name := _current_name(graph_folder):
        with suppress(OSError, ValueError, LookupError, TypeError):
            manifest = json.loads((graph_folder / name / "manifest.json").read_bytes())
            sources = frozenset(source for part in manifest["parts"] for source in part[2])
            return LastBuild(manifest["base"], manifest.get("options", {}), sources)
    return LastBuild()


def check_folder(graph_folder: Path) -> None:
    """Refuse a folder in which a build would replace a file of the user's."""
    if os.path.lexists(graph_folder / "current") and not _current_name(graph_folder):
        raise OutputExistsError(graph_folder / "current", "build")


def _give_way() -> None:
    """The loader's threads would otherwise crowd out the one that feeds them."""
    if sys.platform == "linux":  # elsewhere this would lower the whole process
        os.nice(8)


def _write(path: Path, text: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())


def _current_name(graph_folder: Path) -> str | None:
    try:
        with (graph_folder / "current").open("rb") as file:
            name = file.read(64).decode("ascii", "replace").strip()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    return name if _BUILD_NAME.fullmatch(name) else None


def _hold_current(graph_folder: Path) -> tuple[Path, IO[bytes]]:
    while name := _current_name(graph_folder):
        with suppress(FileNotFoundError, BlockingIOError):
            manifest = _locked(graph_folder / name / "manifest.json", shared=True)
            if _current_name(graph_folder) == name:
                return graph_folder / name, manifest
            manifest.close()
        # Either a rebuild switched just now, and the next turn finds it, or the build is lost.
        if _current_name(graph_folder) == name:
            break
    raise GraphError(f"no graph in {graph_folder}: run `lexgraph build`, or `lexgraph demo` for a sample")


def _locked(path: Path, shared: bool) -> IO[bytes]:
    file = path.open("rb")
    if sys.platform != "win32":  # Windows itself refuses to rename a folder that is in use
        import fcntl

        try:
            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except OSError:
            file.close()
            raise
    return file


def _remove_unused(graph_folder: Path) -> None:
    """Remove failed builds, and old ones that no reader holds."""
    for folder in list(graph_folder.iterdir()):
        if _BUILD_NAME.fullmatch(folder.name) and folder.name != _current_name(graph_folder):
            with suppress(OSError):
                if (folder / "manifest.json").exists():
                    _locked(folder / "manifest.json", shared=False).close()
                shutil.rmtree(folder.rename(folder.with_suffix(".old")))
