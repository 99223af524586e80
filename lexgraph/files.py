"""The one way to write: lexgraph removes or replaces only what it wrote, and a file is whole or as it was.

`output` is for a path that the user names. `replacing` is for a file whose name lexgraph chose, in a folder
that it made. Both work under a hidden name, which `scratch` gives and a later run clears after a kill.
`write_csv` keeps a spreadsheet from running any cell as a formula.
"""

import csv
import hashlib
import os
import platform
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO, TextIO

from lexgraph import places
from lexgraph.errors import LexgraphError, OutputExistsError

_MACHINE = hashlib.sha256(platform.node().encode()).hexdigest()[:8]
_SCRATCH_NAME = re.compile(r"\.lexgraph-([0-9a-f]{8})-(\d+)-[0-9a-f]{8}\.part")
# A file server's clock may lag behind this machine's.
_CLOCK_SKEW_S = 300


@contextmanager
def output(path: Path, *, command: str = "", force: bool = False, inputs: str = "") -> Iterator[BinaryIO]:
    """Write a file that the user named.

    Without `force`, an existing file is replaced only if this same `command` wrote it and nobody has changed
    it since. With no `command`, nothing is replaced. `inputs` is kept for `inputs_of`.
    """
    named, path = path, path.resolve()
    _check_is_file(named)
    if not force:
        check_output(named, command)
    replaced = _fingerprint(path, command)
    clear_unfinished(path.parent)
    with scratch(path) as unfinished:
        with _durable(unfinished, like=path) as file:
            yield file
        written = _fingerprint(unfinished, command)
        # Another writer may have come meanwhile, and what it wrote is not ours to replace.
        if force or (_is_written_by(path, command) and _fingerprint(path, command) == replaced):
            unfinished.replace(path)
        else:
            move_to_free_name(unfinished, path)
    if command:
        with suppress(OSError):  # without its receipt, the file only needs `force` next time
            _receipt(path).parent.mkdir(parents=True, exist_ok=True)
            _receipt(path).write_text(f"{written}\n{inputs}", "utf-8")


def check_output(path: Path, command: str = "") -> None:
    """Refuse now what `output` would refuse, before any long work."""
    if path.exists() and not _is_written_by(path.resolve(), command):
        raise OutputExistsError(path, command)


def _check_is_file(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise LexgraphError(f"{path} is {'a folder' if path.is_dir() else 'a device'}: give a file's name")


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
    _clear_once(target.parent)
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


def clear_unfinished(folder: Path, *, locked: bool = False) -> None:
    """Remove what killed runs left here. Under a lock that all its writers take, none is still at work."""
    for path in folder.glob(".lexgraph-*.part"):
        if (name := _SCRATCH_NAME.fullmatch(path.name)) and (
            locked or (name[1] == _MACHINE and not _is_at_work(int(name[2]), path))
        ):
            _remove(path)


# Once a process, or an add would list the corpus's folder for each of its segments.
_clear_once = cache(clear_unfinished)


def _is_at_work(pid: int, unfinished: Path) -> bool:
    import psutil

    try:
        process = psutil.Process(pid)
        # A process that is younger than the file only has the number of the one that wrote it.
        is_younger = process.create_time() > unfinished.lstat().st_ctime + _CLOCK_SKEW_S
        return not is_younger and process.status() != psutil.STATUS_ZOMBIE
    except (psutil.NoSuchProcess, FileNotFoundError):
        return False
    except psutil.AccessDenied:
        return True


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
    try:
        status = path.stat()
    except FileNotFoundError:
        return ""
    return f"{command} {status.st_size} {status.st_mtime_ns} {status.st_ino}"


def _is_written_by(path: Path, command: str) -> bool:
    return inputs_of(path, command) is not None


def inputs_of(path: Path, command: str) -> str | None:
    """What the command said that it made the file from. None unless it wrote the file as that now is."""
    try:
        written, _, inputs = _receipt(path.resolve()).read_text("utf-8").partition("\n")
        return inputs if command and written == _fingerprint(path, command) != "" else None
    except OSError:
        return None


def _remove(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_csv(file: TextIO, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(inert, header))
    writer.writerows(map(inert, row) for row in rows)
