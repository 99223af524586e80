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
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple, cast

import pyoxigraph

from lexgraph.errors import GraphError, OutputExistsError

if TYPE_CHECKING:
    pass

from lexgraph.store.loading import Loader
from lexgraph.store.parts import Part, unmarked, without_notes

# Raise this whenever the triples or the folder change shape.
FORMAT_VERSION = 2

_BUILD_NAME = re.compile(r"build-[0-9a-f]{16}(\.old)?")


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
                    chunk = unmarked(chunk) if part.with_notes else without_notes(chunk)
                yield chunk

    def words(self) -> list[str]:
        return (self.folder / "words.txt").read_text("utf-8").split("\n")


class NewBuild:
    """A build under way. No reader sees it until `new_build` switches to it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.loader = folder, Loader(folder)
        self.options: Mapping[str, str] = {}  # for the next build to compare with its own

    def finish(self, base: str, parts: Iterable[Part], words: Iterable[str]) -> None:
        self.loader.finish()
        _write(self.folder / "words.txt", "\n".join(sorted(words)))
        manifest = {
            "format": FORMAT_VERSION,
            "base": base,
            "parts": list(parts),
            "options": self.options,
            "files_with_notes": sorted(self.loader.files_with_notes),
        }
        _write(self.folder / "manifest.json", json.dumps(manifest))


@contextmanager
def new_build(graph_folder: Path, force: bool = False) -> Iterator[NewBuild]:
    """Make the build current if the block ends well. A second build of one folder waits its turn."""
    if not force:
        check_folder(graph_folder)
    graph_folder.mkdir(parents=True, exist_ok=True)
    with _turn(graph_folder), ExitStack() as afterwards:
        afterwards.callback(_remove_unused, graph_folder)
        build = NewBuild(graph_folder / f"build-{os.urandom(8).hex()}")
        afterwards.callback(build.loader.stop)
        yield build
        _write(build.folder / "current", build.folder.name)
        (build.folder / "current").replace(graph_folder / "current")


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
