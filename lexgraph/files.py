"""The one way to write: lexgraph removes or replaces only what it wrote, and a file is whole or as it was.

`output` is for a path that the user names. `replacing` is for a file whose name lexgraph chose, in a folder
that it made. Both work under a hidden name, which `scratch` gives and a later run clears after a kill.
"""

import hashlib
import os
import platform
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

from lexgraph import places
from lexgraph.errors import OutputExistsError

_MACHINE = hashlib.sha256(platform.node().encode()).hexdigest()[:8]
_SCRATCH_NAME = re.compile(rf"\.lexgraph-{_MACHINE}-(\d+)-[0-9a-f]{{8}}\.part")


@contextmanager
def output(path: Path, *, command: str = "", force: bool = False) -> Iterator[BinaryIO]:
    """Write a file that the user named.

    Without `force`, an existing file is replaced only if this same `command` wrote it and nobody has changed
    it since. With no `command`, nothing is replaced.
    """
    path = path.resolve()
    if not force:
        check_output(path, command)
    with scratch(path) as unfinished:
        with _durable(unfinished, like=path) as file:
            yield file
        if force or _is_written_by(path, command):
            unfinished.replace(path)
        else:
            move_to_free_name(unfinished, path)
    if command:
        with suppress(OSError):  # without its receipt, the file only needs `force` next time
            _receipt(path).parent.mkdir(parents=True, exist_ok=True)
            _receipt(path).write_text(_fingerprint(path, command), "utf-8")


def check_output(path: Path, command: str = "") -> None:
    """Refuse now what `output` would refuse, before any long work."""
    if path.exists() and not _is_written_by(path.resolve(), command):
        raise OutputExistsError(path, command)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write one of lexgraph's own files. It takes the old one's place only if the block ends well."""
    path = path.resolve()
    with scratch(path) as unfinished:
        with _durable(unfinished, like=path) as file:
            yield file
        unfinished.replace(path)


@contextmanager
def scratch(target: Path) -> Iterator[Path]:
    """An unused hidden name beside the target, for a file or a folder. Whatever is left there is removed."""
    _clear_after_killed_runs(target.parent)
    unfinished = target.with_name(f".lexgraph-{_MACHINE}-{os.getpid()}-{os.urandom(4).hex()}.part")
    try:
        yield unfinished
    except OSError as error:
        if error.filename in (None, str(unfinished)):
            error.filename = str(target)
        raise
    finally:
        _remove(unfinished)


def move_to_free_name(finished: Path, target: Path) -> None:
    """Of two commands that want one name, only one gets it."""
    try:
        if finished.is_dir():
            target.mkdir()
            if os.name == "nt":  # which renames onto no folder, not even an empty one
                target.rmdir()
        else:
            target.touch(exist_ok=False)
    except FileExistsError:
        raise OutputExistsError(target) from None
    finished.replace(target)


@contextmanager
def _durable(path: Path, like: Path) -> Iterator[BinaryIO]:
    with path.open("xb") as file:
        if like.exists():
            path.chmod(like.stat().st_mode)
        yield file
        file.flush()
        os.fsync(file.fileno())


def _receipt(path: Path) -> Path:
    return places.receipts_folder() / hashlib.sha256(os.fsencode(path)).hexdigest()


def _fingerprint(path: Path, command: str) -> str:
    status = path.stat()
    return f"{command} {status.st_size} {status.st_mtime_ns} {status.st_ino}"


def _is_written_by(path: Path, command: str) -> bool:
    try:
        return bool(command) and _receipt(path).read_text("utf-8") == _fingerprint(path, command)
    except OSError:
        return False


@cache  # once a process, or a batch of drafts would list its folder for each file
def _clear_after_killed_runs(folder: Path) -> None:
    for path in folder.glob(".lexgraph-*.part"):
        import psutil

        if (name := _SCRATCH_NAME.fullmatch(path.name)) and not psutil.pid_exists(int(name[1])):
            _remove(path)


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
