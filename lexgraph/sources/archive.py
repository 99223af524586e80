"""A source's files, read alike from a folder or a zip. Nothing is ever unpacked to disk."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lexgraph.errors import InputError
from lexgraph.model import Finding, Location
from lexgraph.sources.pins import Repair

MAX_FILE_BYTES = 256 * 2**20


class File(NamedTuple):
    name: str
    data: bytes


class Archive:
    """`version` is the pinned release's, or empty for a user's own copy, whose reader works it out."""

    def __init__(
        self,
        source: str,
        path: Path,
        version: str = "",
        repairs: Iterable[Repair] = (),
        skip_bad_files: bool = False,
    ) -> None:
        self.source, self.path, self.version = source, path, version
        self.findings: list[Finding] = []
        self._repairs = tuple(repairs)
        self._skip_bad_files = skip_bad_files
        self._digest = hashlib.sha256()
        self._zip: zipfile.ZipFile | None = None
        if path.is_dir():
            paths = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
            top = ""
        else:
            try:
                self._zip = zipfile.ZipFile(path)
            except (OSError, zipfile.BadZipFile) as error:
                raise InputError(str(path), 0, f"not a folder or a whole zip archive ({error})") from error
            paths = [name for name in self._zip.namelist() if not name.endswith("/")]
            paths = [name for name in paths if not name.startswith("__MACOSX/")]
            tops = {name.partition("/")[0] + "/" for name in paths}
            top = tops.pop() if len(tops) == 1 else ""
        self._paths = {name.removeprefix(top): name for name in sorted(paths) if "/." not in "/" + name}

    def names(self, *patterns: str) -> list[str]:
        """The files that end as the first pattern does that matches any: `frames/*.xml`, then `*.xml`."""
        for pattern in patterns:
            if found := [name for name in self._paths if PurePosixPath(name).match(pattern)]:
                return found
        return []

    def files(self, *patterns: str) -> Iterator[File]:
        """Those files, repaired, in the order of their names. It is an error if there is none."""
        names = self.names(*patterns)
        if not names:
            cause = f"holds no {patterns[0]}, so it is not a copy of {self.source}"
            raise InputError(str(self.path), 0, cause)
        return map(self.read, names)

    def texts(self, *patterns: str) -> Iterator[tuple[str, str]]:
        """The name and text of each of those files."""
        for name, data in self.files(*patterns):
            try:
                text = data.decode("utf-8-sig")
            except UnicodeDecodeError as error:
                self.reject(Location(name, data.count(b"\n", 0, error.start) + 1), "not UTF-8 text")
            else:
                yield name, text

    def read(self, name: str) -> File:
        data = self.peek(name)
        self._digest.update(data)
        for repair in self._repairs:
            if name.endswith(repair.file):
                data = self._repaired(name, data, repair)
        return File(name, data)

    def peek(self, name: str) -> bytes:
        """A file as it is, left out of the digest."""
        try:
            member = self._paths[name]
            with self._zip.open(member) if self._zip else (self.path / member).open("rb") as stream:
                size = (
                    self._zip.getinfo(member).file_size if self._zip else (self.path / member).stat().st_size
                )
                if size > MAX_FILE_BYTES:
                    raise InputError(f"{self.path}/{name}", 0, f"over the limit of {MAX_FILE_BYTES >> 20} MB")
                return stream.read()
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{self.path}/{name}", 0, f"cannot be read ({error})") from error

    def reject(self, location: Location, cause: str) -> None:
        """Stop the build at a file or row that cannot be read, or record it if the user asked to skip those."""
        if not self._skip_bad_files:
            advice = f"{cause}; mend it, or build with --skip-bad-files"
            raise InputError(f"{self.path}/{location.file}", location.line, advice)
        self.findings.append(Finding("file-skipped", self.source, location, "", cause))

    def digest(self) -> str:
        """SHA-256 of the files read so far: the same for a folder and for any zip of it."""
        return self._digest.hexdigest()

    def _repaired(self, name: str, data: bytes, repair: Repair) -> bytes:
        # XML reads CRLF as LF, and a repair may span lines.
        data, old = data.replace(b"\r\n", b"\n"), repair.old.encode()
        if data.count(old) != 1:
            return data
        line = data.count(b"\n", 0, data.index(old) + len(old)) + 1
        message = f"ill-formed XML: {repair.old!r} should be {repair.new!r}"
        self.findings.append(Finding("file-repaired", self.source, Location(name, line), "", message))
        return data.replace(old, repair.new.encode())
