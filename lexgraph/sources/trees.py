"""A folder and a zip behind the same calls. Hidden files are no part of either."""

import glob
import zipfile
import zlib
from fnmatch import filter as matching
from pathlib import Path
from typing import IO

from lexgraph.errors import InputError

MAX_ZIP_ENTRIES = 500_000
# zipfile raises RuntimeError for a password, and ValueError for a bad offset or name.
READ_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


class Folder:
    """Lists only the subfolders that a pattern reaches, so FrameNet's `lu/` and a `.git` cost nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def glob(self, pattern: str) -> list[str]:
        return [name for name in self.entries(pattern) if (self._path / name).is_file()]

    def entries(self, pattern: str) -> list[str]:
        """Also what is no file, such as a link that leads nowhere."""
        found = glob.glob(pattern, root_dir=self._path)  # noqa: PTH207, as Path.glob enters hidden folders
        return sorted(Path(name).as_posix() for name in found)

    def size(self, name: str) -> int:
        return (self._path / name).stat().st_size

    def read(self, name: str) -> bytes:
        return (self._path / name).read_bytes()

    def open(self, name: str) -> IO[bytes]:
        return (self._path / name).open("rb")


class Zip:
    """The files under `inner`. If one top folder holds them all, their names leave it out."""

    def __init__(self, path: Path, inner: str) -> None:
        try:
            self._zip = zipfile.ZipFile(path)
        except READ_ERRORS as error:
            cause = f"not a folder or a whole zip archive ({error}); replace it, or unpack it if it is a tar"
            raise InputError(str(path), 0, cause) from error
        if len(self._zip.infolist()) > MAX_ZIP_ENTRIES:
            raise InputError(str(path), 0, f"over the limit of {MAX_ZIP_ENTRIES:,} files in a zip")
        entries = {}
        for entry in self._zip.infolist():
            name = entry.filename.replace("\\", "/").removeprefix("./")
            if name.startswith("/") or "/../" in f"/{name}":
                raise InputError(str(path), 0, f"the path {entry.filename!r} leads out of the archive")
            if (
                name
                and not name.endswith("/")
                and not name.startswith("__MACOSX/")
                and "/." not in f"/{name}"
            ):
                entries[name] = entry
        tops = {name.partition("/")[0] + "/" for name in entries}
        top = tops.pop() if len(tops) == 1 and inner not in tops else ""
        self._entries = {
            name.removeprefix(top).removeprefix(inner): entry
            for name, entry in sorted(entries.items())
            if name.removeprefix(top).startswith(inner)
        }

    def glob(self, pattern: str) -> list[str]:
        # fnmatch lets `*` match a slash, but then the name has more of them than the pattern.
        depth = pattern.count("/")
        return matching([name for name in self._entries if name.count("/") == depth], pattern)

    entries = glob

    def size(self, name: str) -> int:
        return self._entries[name].file_size

    def read(self, name: str) -> bytes:
        with self.open(name) as stream:
            return stream.read(self.size(name) + 1)

    def open(self, name: str) -> IO[bytes]:
        entry = self._entries[name]
        # zipfile bounds what it inflates only for these methods, and only when given a size. That size is
        # the archive's claim, and a false one fails the checksum.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("not compressed with Deflate; unpack the archive first")
        return self._zip.open(entry)


def open_tree(path: Path) -> Folder | Zip:
    """A folder, a zip, or a folder inside a zip."""
    if path.is_dir():
        return Folder(path)
    for outer in (path, *path.parents):
        if outer.is_file():
            return Zip(outer, "".join(f"{part}/" for part in path.relative_to(outer).parts))
    raise InputError(str(path), 0, "no such folder or zip archive")
