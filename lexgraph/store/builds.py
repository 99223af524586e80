"""The graph's folder. Nothing that a reader has open ever changes: the new is written beside the old, and one
rename switches readers over to it.

current                     the name of the build that answers
build-3f9a…/                the graph of the sources alone
    store/                  Oxigraph
    triples/                the same triples as N-Triples in Zstandard, a file for each part
    records.sqlite          what an edit needs of the lexicon, its alignment and the models
    manifest.json, words.txt
    .stamp                  a digest of what it was built from
    .workspace              the path of the workspace that it was built with
    .edits/81c4…/           for one workspace
        current             the name of the generation that answers
        build-07be…/        that generation: the build with the workspace's files
            store/          hard links to the files of the one before it, and a few small ones
            records.sqlite  those that differ from the build's
            manifest.json
"""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple

import pyoxigraph

from lexgraph.errors import GraphError, OutputExistsError
from lexgraph.store.loading import Loader
from lexgraph.store.parts import Part

# Raise this whenever the triples, the records or the folder change shape.
FORMAT_VERSION = 2
_WRITERS_LOCK = ".lexgraph.lock"

_BUILD_NAME = re.compile(r"build-[0-9a-f]{16}(\.old)?")
_WORKSPACE = ".workspace"


class Held:
    """A build or a generation. While this object lives, nobody removes its folder."""

    def __init__(self, folder: Path, manifest_file: IO[bytes]) -> None:
        self.folder, self._manifest_file = folder, manifest_file
        try:
            self.manifest: dict[str, Any] = json.load(manifest_file)
            if self.manifest["format"] != FORMAT_VERSION:
                raise ValueError("another version of lexgraph built it")
        except (OSError, ValueError, KeyError) as error:
            raise _unreadable(folder.parent, error) from error

    def __del__(self) -> None:
        self._manifest_file.close()

    def is_current(self) -> bool:
        return _current_name(self.folder.parent) == self.folder.name


class Build:
    """The current build, open read-only: alone, or in a `generation` that has a workspace's edits."""

    def __init__(self, graph_folder: Path) -> None:
        if not (held := hold_current(graph_folder)):
            raise GraphError(
                f"no graph in {graph_folder}: run `lexgraph build`, or `lexgraph demo` for a sample"
            )
        self._held, self.folder = held, held.folder
        self.base: str = held.manifest["base"]
        self.generation: Held | None = None

    def in_generation(self, generation: Held | None) -> Build:
        if (generation and generation.folder) == (self.generation and self.generation.folder):
            return self
        other = copy(self)
        other.generation = generation
        for name in ("store", "lexicons"):
            vars(other).pop(name, None)
        return other

    @property
    def store_folder(self) -> Path:
        return (self.generation or self._held).folder / "store"

    @cached_property
    def store(self) -> pyoxigraph.Store:
        try:
            return pyoxigraph.Store.read_only(str(self.store_folder))
        except (OSError, RuntimeError) as error:
            raise _unreadable(self.folder.parent, error) from error

    @cached_property
    def lexicons(self) -> dict[str, str]:
        """The language of each that the user has added, by its name."""
        return self.generation.manifest["lexicons"] if self.generation else {}

    @property
    def parts(self) -> list[Part]:
        """Those of the build alone."""
        listed = self._held.manifest["parts"]
        return [Part(file, graph, tuple(reveals), *rest) for file, graph, reveals, *rest in listed]

    def is_current(self) -> bool:
        """Whether no other build has taken its place."""
        return self._held.is_current()

    def words(self) -> list[str]:
        """Every search key, sorted."""
        words = (self.folder / "words.txt").read_text("utf-8").split("\n")
        added = self.generation.manifest["words"] if self.generation else ()
        return sorted({*words, *added}) if added else words


def _unreadable(folder: Path, error: Exception) -> GraphError:
    return GraphError(f"the graph in {folder} cannot be read ({error}): run `lexgraph build`")


def built_workspace(build_folder: Path) -> Path | None:
    try:
        return Path(os.fsdecode((build_folder / _WORKSPACE).read_bytes()))
    except FileNotFoundError:
        return None


def set_workspace(build_folder: Path, workspace: Path) -> None:
    from lexgraph.files import replacing

    if built_workspace(build_folder) != workspace.resolve():
        with replacing(build_folder / _WORKSPACE) as file:
            file.write(os.fsencode(workspace.resolve()))


def edits_folder(build_folder: Path, workspace: Path, corpora: bool = True) -> Path:
    """Where the generations for one workspace are kept. Those without its corpora are kept apart."""
    from hashlib import sha256

    name = sha256(os.fsencode(workspace.resolve())).hexdigest()[:16]
    return build_folder / ".edits" / (name if corpora else f"{name}-without-corpora")


class NewBuild:
    """A build under way. No reader sees it until `new_build` switches to it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.loader = folder, Loader(folder)
        self.options: Mapping[str, str] = {}  # for the next build to compare with its own

    def finish(self, base: str, parts: Iterable[Part], words: Iterable[str]) -> None:
        """Once the loader has finished."""
        _write(self.folder / "words.txt", "\n".join(sorted(words)))
        write_manifest(self.folder, base=base, parts=list(parts), options=self.options)


def write_manifest(folder: Path, **fields: object) -> None:
    _write(folder / "manifest.json", json.dumps({"format": FORMAT_VERSION, **fields}))


@contextmanager
def new_build(graph_folder: Path, force: bool = False) -> Iterator[NewBuild]:
    """Make the build current if the block ends well. A second build of one folder waits its turn."""
    if not force:
        check_folder(graph_folder)
    with turn(graph_folder), successor(graph_folder) as folder, ExitStack() as afterwards:
        build = NewBuild(folder)
        afterwards.callback(build.loader.stop)
        yield build


@contextmanager
def turn(parent: Path) -> Iterator[None]:
    """Those who write builds, or one workspace's generations, take turns and clear up before and after."""
    from filelock import FileLock

    parent.mkdir(parents=True, exist_ok=True)
    with FileLock(parent / _WRITERS_LOCK):
        remove_unused(parent)
        try:
            yield
        finally:
            remove_unused(parent)


def clear_old_generations(build: Build) -> None:
    """And old builds, after a reader has let go of one. A writer that is at work clears them itself."""
    from filelock import FileLock, Timeout

    for parent in (build.folder.parent, *(build.folder / ".edits").glob("*")):
        with suppress(OSError, Timeout), FileLock(parent / _WRITERS_LOCK, timeout=0):
            remove_unused(parent)


@contextmanager
def successor(parent: Path) -> Iterator[Path]:
    """A new folder, which becomes the current one if the block ends well. Only within a `turn`."""
    folder = parent / f"build-{os.urandom(8).hex()}"
    folder.mkdir()
    yield folder
    _write(folder / "current", folder.name)
    (folder / "current").replace(parent / "current")


def drop_generations(edits: Path) -> None:
    """Each goes as soon as no reader holds it."""
    if _current_name(edits):
        with turn(edits):
            (edits / "current").unlink(missing_ok=True)


def settled_build(graph_folder: Path) -> Path | None:
    """The current build's folder, once any build under way has ended and old ones are cleared."""
    with suppress(OSError):  # a build will meet the same error, and report it
        if _current_name(graph_folder):
            with turn(graph_folder):
                name = _current_name(graph_folder)
                return graph_folder / name if name else None
    return None


class LastBuild(NamedTuple):
    """What a rebuild must not forget in silence."""

    base: str = ""
    options: Mapping[str, str] = {}
    has_edits: bool = False  # reviews, drafts or corpora


def last_build(graph_folder: Path) -> LastBuild:
    """Also of a graph that is too old to open."""
    if name := _current_name(graph_folder):
        with suppress(OSError, ValueError, LookupError, TypeError):
            manifest = json.loads((graph_folder / name / "manifest.json").read_bytes())
            options, workspace = manifest.get("options", {}), built_workspace(graph_folder / name)
            if workspace:
                has_edits = bool(_current_name(edits_folder(graph_folder / name, workspace)))
                return LastBuild(
                    manifest["base"], options | {"workspace": f"--workspace {workspace}"}, has_edits
                )
            sources = (source for part in manifest["parts"] for source in part[2])
            return LastBuild(
                manifest["base"],
                options,
                any(s.startswith(("reviews", "drafts", "corpus-")) for s in sources),
            )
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


def _current_name(parent: Path) -> str | None:
    try:
        with (parent / "current").open("rb") as file:
            name = file.read(64).decode("ascii", "replace").strip()
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    return name if _BUILD_NAME.fullmatch(name) else None


def hold_current(parent: Path) -> Held | None:
    while name := _current_name(parent):
        with suppress(FileNotFoundError, BlockingIOError):
            manifest = _locked(parent / name / "manifest.json", shared=True)
            if _current_name(parent) == name:
                return Held(parent / name, manifest)
            manifest.close()
        # Either a writer switched just now, and the next round finds its folder, or this one is lost.
        if _current_name(parent) == name:
            break
    return None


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


def remove_unused(parent: Path) -> None:
    """Remove what failed, and what is old and held by no reader."""
    for folder in list(parent.iterdir()):
        if _BUILD_NAME.fullmatch(folder.name) and folder.name != _current_name(parent):
            with suppress(OSError):
                if (folder / "manifest.json").exists():
                    _locked(folder / "manifest.json", shared=False).close()
                shutil.rmtree(folder.rename(folder.with_suffix(".old")))
