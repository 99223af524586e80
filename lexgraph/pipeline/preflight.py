"""What is checked around a build: whether it would only make the last graph again, and what it leaves out.

An input counts as changed if it was touched at all. What may be left out unawares is an earlier build's
option, or a misplaced file in the workspace.
"""

import hashlib
import logging
import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from stat import S_ISDIR
from typing import NamedTuple

import psutil

from lexgraph.corpus.workspace import corpora_in
from lexgraph.curate import draft_file, lexicon_file, review_file
from lexgraph.curate.workspace import unread_by_curation
from lexgraph.errors import GraphError
from lexgraph.listing import some
from lexgraph.pipeline.following import SETTLING_S
from lexgraph.sources import Archive
from lexgraph.store.builds import LastBuild

_FILE_NAME = ".stamp"
_LIBRARIES = ("duckdb", "lxml", "numpy", "pyoxigraph", "rocksdict", "scipy", "sklearn")
_MAX_DEPTH = 10  # deeper than any reader looks


class _FileStatus(NamedTuple):
    path: str
    size: int = 0
    modified: float = 0
    changed: float = 0  # which even a program that restores `modified` moves on


def digest_of_inputs(archives: Sequence[Archive], options: object) -> str | None:
    """A digest of all that the graph depends on, taken before any is read. None if any is too new."""
    now = time.time()
    # A source's path may go on into a zip.
    sources = [next(path for path in (a.path, *a.path.parents) if path.exists()) for a in archives]
    libraries = [Path(spec.origin) for spec in map(find_spec, _LIBRARIES) if spec and spec.origin]
    data, code = list(_statuses(sources)), list(_statuses([Path(__file__).parents[1], *libraries]))
    # Code that changed after this process began may not be the code that it runs.
    for entries, moment in ((data, now), (code, psutil.Process().create_time())):
        if any(max(entry.modified, entry.changed) > moment - SETTLING_S for entry in entries):
            return None
    editions = [(archive.source, archive.version, str(archive.path)) for archive in archives]
    return _digest(sys.version, options, editions, data, code)


def stamp_build(build_folder: Path, inputs: str) -> None:
    with suppress(OSError):  # the graph is whole without it, and another build may have replaced it
        (build_folder / _FILE_NAME).write_bytes(_stamp(build_folder, inputs))


def has_stamp(build_folder: Path, inputs: str) -> bool:
    try:
        return (build_folder / _FILE_NAME).read_bytes() == _stamp(build_folder, inputs)
    except OSError:
        return False


def _stamp(build_folder: Path, inputs: str) -> bytes:
    """The graph's own files count too, so that a damaged one is built again."""
    # A new hard link to a file counts as a change to it.
    return _digest(inputs, [entry[:3] for entry in _statuses([build_folder])]).encode()


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def _statuses(paths: Iterable[Path], depth: int = 0) -> Iterator[_FileStatus]:
    """The paths and all below them but hidden files, which no build reads. Links are followed."""
    for path in paths:
        name = str(path.absolute())
        try:
            status = path.stat()
            inside = sorted(path.iterdir()) if S_ISDIR(status.st_mode) and depth < _MAX_DEPTH else []
        except OSError as error:
            yield _FileStatus(f"{name}: {error.errno}, {os.path.lexists(path)}")
            continue
        if S_ISDIR(status.st_mode):
            yield _FileStatus(f"{name}/")
            shown = (one for one in inside if not one.name.startswith(".") and one.name != "__pycache__")
            yield from _statuses(shown, depth + 1)
        else:
            yield _FileStatus(name, status.st_size, status.st_mtime, status.st_ctime)


_UNREAD_NAMED = 50

_log = logging.getLogger("lexgraph")


def check_named_workspace(workspace: Path, last: LastBuild) -> None:
    """A mistyped name must not take the user's work out of the graph."""
    if workspace.is_dir():
        return
    if workspace.exists():
        raise GraphError(f"the workspace {workspace} is a file: give the folder that holds it")
    if last.has_edits:
        raise GraphError(
            f"the workspace {workspace} does not exist, and the last build had reviews, drafts or corpora: "
            "correct the name, or make the folder to build without them"
        )
    _log.warning(f"The workspace {workspace} does not exist, so there are no reviews, drafts or corpora.")


def check_readable(workspace: Path) -> None:
    """Refuse a bad file now, and not after a minute's work."""
    review_file.current(workspace)
    draft_file.load_all(workspace)
    corpora_in(workspace)
    for path in lexicon_file.paths_in(workspace):
        lexicon_file.description_in(path)


def report_dropped_options(last: LastBuild, options: Mapping[str, str]) -> None:
    """Both give each option as it is typed, under its name."""
    dropped = [typed for name, typed in last.options.items() if name not in options]
    if last.has_edits and last.options.get("workspace") not in (None, options["workspace"]):
        dropped.append(last.options["workspace"])
    if dropped:
        _log.warning(f"The last build had {' '.join(dropped)}, and this one does not.")


def report_unread(workspace: Path, own_folders: Sequence[Path]) -> None:
    """Name what the build passed over in the workspace. The graph and the sources may be kept there."""
    corpora = workspace / "corpora"
    paths = [path for path in unread_by_curation(workspace) if path != corpora or not path.is_dir()]
    read = {corpus.name for corpus in corpora_in(workspace)}
    paths += [path for path in sorted(corpora.glob("[!.]*")) if path.name not in read]
    own = {folder.resolve() for folder in own_folders}
    names = [
        path.relative_to(workspace).as_posix() + "/" * path.is_dir()
        for path in paths
        if path.resolve() not in own
    ]
    if names:
        # In a crowded folder, those that were meant to be read come first.
        names.sort(key=lambda name: not any(word in name.lower() for word in ("review", "draft", "corp")))
        _log.warning(
            f"Not read in the workspace {workspace}: {some(names, _UNREAD_NAMED)}. "
            "The graph takes in reviews.sssom.tsv, drafts/*.xml, and the corpora and lexicons that you add."
        )
