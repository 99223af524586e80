"""Whether a build would only make the last graph again. A file counts as changed if it was touched at all."""

import hashlib
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from stat import S_ISDIR
from typing import NamedTuple

import psutil

from lexgraph.pipeline.following import SETTLING_S
from lexgraph.sources.archive import Archive

_FILE_NAME = ".stamp"
_LIBRARIES = ("duckdb", "lxml", "numpy", "pyoxigraph", "rocksdict", "scipy", "sklearn")
_MAX_DEPTH = 10  # deeper than any reader looks


class _Entry(NamedTuple):
    path: str
    size: int = 0
    modified: float = 0
    changed: float = 0  # which even a program that restores `modified` moves on


def of_inputs(archives: Sequence[Archive], options: object) -> str | None:
    """A digest of all that the graph depends on, taken before any is read. None if any is too new."""
    now = time.time()
    # A source's path may go on into a zip.
    sources = [next(path for path in (a.path, *a.path.parents) if path.exists()) for a in archives]
    libraries = [Path(spec.origin) for spec in map(find_spec, _LIBRARIES) if spec and spec.origin]
    data, code = list(_entries(sources)), list(_entries([Path(__file__).parents[1], *libraries]))
    # Code that changed after this process began may not be the code that it runs.
    for entries, moment in ((data, now), (code, psutil.Process().create_time())):
        if any(max(entry.modified, entry.changed) > moment - SETTLING_S for entry in entries):
            return None
    editions = [(archive.source, archive.version, str(archive.path)) for archive in archives]
    return _digest(sys.version, options, editions, data, code)


def record(build_folder: Path, inputs: str) -> None:
    with suppress(OSError):  # the graph is whole without it, and another build may have replaced it
        (build_folder / _FILE_NAME).write_bytes(_stamp(build_folder, inputs))


def matches(build_folder: Path, inputs: str) -> bool:
    try:
        return (build_folder / _FILE_NAME).read_bytes() == _stamp(build_folder, inputs)
    except OSError:
        return False


def _stamp(build_folder: Path, inputs: str) -> bytes:
    """The graph's own files count too, so that a damaged one is built again."""
    # A new hard link to a file counts as a change to it.
    return _digest(inputs, [entry[:3] for entry in _entries([build_folder])]).encode()


def _digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def _entries(paths: Iterable[Path], depth: int = 0) -> Iterator[_Entry]:
    """The paths and all below them but hidden files, which no build reads. Links are followed."""
    for path in paths:
        name = str(path.absolute())
        try:
            status = path.stat()
            inside = sorted(path.iterdir()) if S_ISDIR(status.st_mode) and depth < _MAX_DEPTH else []
        except OSError as error:
            yield _Entry(f"{name}: {error.errno}, {os.path.lexists(path)}")
            continue
        if S_ISDIR(status.st_mode):
            yield _Entry(f"{name}/")
            shown = (one for one in inside if not one.name.startswith(".") and one.name != "__pycache__")
            yield from _entries(shown, depth + 1)
        else:
            yield _Entry(name, status.st_size, status.st_mtime, status.st_ctime)
