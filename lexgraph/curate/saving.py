"""Saving what users type in the workspace. Writers take turns; a reader sees a file whole, old or new."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

from lexgraph.archives import MAX_FILE_BYTES, File
from lexgraph.errors import InputError, LexgraphError
from lexgraph.files import clear_unfinished, replacing
from lexgraph.text import clean

LOCK_TIME_LIMIT_S = 30
MAX_TEXT_LENGTH = 5000

# What XML cannot hold, a terminal would obey, or UTF-8 cannot encode.
UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class ConflictError(LexgraphError):
    """An edit that would overwrite one that its author has not seen."""


class SaveError(LexgraphError):
    """An edit that could not be written. The file is as it was."""


class GraphBehindError(LexgraphError):
    """An edit that was written, but that the graph could not take. `saved` is what the edit would return."""

    def __init__(self, saved: Any, done: str, cause: LexgraphError) -> None:
        super().__init__(f"{done}, but the graph is as it was: {cause}")
        self.saved = saved


def read(path: Path) -> File:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(str(path), 0, f"over the limit of {MAX_FILE_BYTES >> 20} MB")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(str(path), 0, f"cannot be read ({error.strerror})") from error
    if (start := (b"\n" + data).find(b"\n<<<<<<< ")) >= 0:
        cause = "a merge conflict starts here: keep the lines that you want, and delete its markers"
        raise InputError(str(path), data.count(b"\n", 0, start) + 1, cause)
    return File(str(path), data)


@contextmanager
def changing(workspace: Path) -> Iterator[None]:
    """Hold this from reading a file to writing it back."""
    from filelock import FileLock, Timeout

    try:
        workspace.mkdir(parents=True, exist_ok=True)
        with FileLock(workspace / ".edit.lock", timeout=LOCK_TIME_LIMIT_S):
            yield
    except Timeout as error:
        raise SaveError(f"another edit has held {workspace} for {LOCK_TIME_LIMIT_S} s; try again") from error
    except OSError as error:
        cause = error.strerror or error
        raise SaveError(f"cannot save in {workspace} ({cause}); nothing was changed") from error


def write(path: Path, data: bytes) -> None:
    """Only within `changing`."""
    if len(data) > MAX_FILE_BYTES:
        raise SaveError(f"{path} would be over the limit of {MAX_FILE_BYTES >> 20} MB; nothing was changed")
    path.parent.mkdir(exist_ok=True)
    clear_unfinished(path.parent)  # a server lives through other commands' kills
    with replacing(path) as file:
        file.write(data)


def revision(content: object) -> str:
    """What a form sends back, to show which state its author saw."""
    return sha256(repr(content).encode()).hexdigest()[:16]


def one_line(text: str, what: str) -> str:
    if len(text) > MAX_TEXT_LENGTH:
        raise LexgraphError(f"{what} is over the limit of {MAX_TEXT_LENGTH} characters")
    text = " ".join(clean(text).split())
    if match := UNWRITABLE.search(text):
        raise LexgraphError(f"{what} holds U+{ord(match[0]):04X}, which is not text")
    return text
