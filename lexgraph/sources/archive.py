"""One source's files: found by pattern, repaired, hashed, and reported if they are passed over."""

import glob
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from lexgraph.archives import File, FileSet
from lexgraph.errors import InputError
from lexgraph.model import Finding, Location
from lexgraph.sources.pins import Repair

MAX_SOURCE_BYTES = 2**30
MAX_FOLDER_DEPTH = 3


class Archive:
    """`version` is the pinned release's, or empty for a user's own copy, whose reader works it out.

    `path` may go on into a zip, as `nltk_data.zip/corpora/wordnet` does.
    """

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
        self._files = FileSet(path)
        self._opened: set[str] = set()
        self._searches: set[tuple[str, str]] = set()  # a folder, as a pattern, and the names sought in it

    def names(self, *patterns: str) -> list[str]:
        """The files that end as the first pattern does that matches any: `frames/*.xml`, then `*.xml`.

        Only those nearest the top count, so that a backup in a subfolder is not read as well.
        """
        return self._find(patterns)[2]

    def files(self, *patterns: str) -> Iterator[File]:
        """Those files, repaired, in the order of their names. It is an error if there is none."""
        matched, depth, names = self._find(patterns)
        if not names:
            cause = f"holds no {patterns[0]}, so it is not a copy of {self.source}"
            raise InputError(str(self.path), 0, cause)
        copies = sorted({"/".join(name.split("/")[:depth]) for name in names})
        if len(copies) > 1:
            cause = f"both {copies[0]} and {copies[1]} could be {self.source}; give the path of one"
            raise InputError(str(self.path), 0, cause)
        if sum(map(self._files.size, names)) > MAX_SOURCE_BYTES:
            raise InputError(
                str(self.path), 0, f"its files are over the limit of {MAX_SOURCE_BYTES >> 20} MB"
            )
        top = glob.escape(f"{copies[0]}/") if depth else ""
        if "*" in matched:
            folder, slash, name = matched.rpartition("/")
            self._searches |= {(top + folder + slash + "*/" * n, name) for n in range(MAX_FOLDER_DEPTH + 1)}
            if name in patterns:  # which a copy may hold at its top
                self._searches.add((top, name))
        return map(self.read, names)

    def unread(self) -> list[Finding]:
        """What looks like the files that were read and lies near them, but was not read itself."""
        names = {
            entry
            for folder, sought in self._searches
            for entry in self._files.entries(folder + "*")
            if entry not in self._opened
            and fnmatchcase(entry.rpartition("/")[2].lower(), sought.lower() + "*")
        }
        read_folders = {name.rpartition("/")[0] for name in self._opened} | {""}
        folders = Counter(name.rpartition("/")[0] for name in names)
        cause = "not read: it is no plain file, or is not named or placed as the source's files are"
        messages = {name: cause for name in names if name.rpartition("/")[0] in read_folders}
        for folder in folders.keys() - read_folders:
            messages[f"{folder}/"] = f"not read, with {folders[folder]:,} files in it like the source's own"
        return [
            Finding("file-unread", self.source, Location(n, 0), "", messages[n]) for n in sorted(messages)
        ]

    def texts(self, *patterns: str) -> Iterator[tuple[str, str]]:
        """The name and text of each of those files."""
        for name, data in self.files(*patterns):
            try:
                text = data.decode("utf-8-sig")
            except UnicodeDecodeError as error:
                line = data.count(b"\n", 0, error.start) + 1
                self.reject(Location(name, line), "not UTF-8 text")
            else:
                yield name, text

    def read(self, name: str) -> File:
        data = self.peek(name)
        self._digest.update(data)
        for repair in self._repairs:
            if name.rpartition("/")[2] == repair.file:
                data = self._repaired(name, data, repair)
        return File(name, data)

    def peek(self, name: str) -> bytes:
        """A file as it is, left out of the digest."""
        self._opened.add(name)
        return self._files.read(name)

    def beginning(self, name: str, until: bytes) -> File:
        """A file up to where `until` first occurs, or all of it. The rest is never unpacked."""
        data = self._files.read(name, until)
        self._digest.update(data)
        return File(name, data)

    def reject(self, location: Location, cause: str) -> None:
        """Stop the build at a file or row that cannot be read, or record it if the user asked to go on."""
        if not self._skip_bad_files:
            advice = f"{cause}; mend it, or build with --skip-bad-files"
            raise InputError(f"{self.path}/{location.file}", location.line, advice)
        self.findings.append(Finding("file-skipped", self.source, location, "", cause))

    def digest(self) -> str:
        """SHA-256 of the files read so far: the same for a folder and for any zip of it."""
        return self._digest.hexdigest()

    def _find(self, patterns: Iterable[str]) -> tuple[str, int, list[str]]:
        for pattern in patterns:
            for depth in range(MAX_FOLDER_DEPTH + 1):
                if names := self._files.glob("*/" * depth + pattern):
                    return pattern, depth, names
        return "", 0, []

    def _repaired(self, name: str, data: bytes, repair: Repair) -> bytes:
        # XML reads CRLF as LF, and a repair may span lines.
        data, old = data.replace(b"\r\n", b"\n"), repair.old.encode()
        if data.count(old) != 1:
            return data
        line = data.count(b"\n", 0, data.index(old) + len(old)) + 1
        message = f"ill-formed XML: {repair.old!r} should be {repair.new!r}"
        self.findings.append(Finding("file-repaired", self.source, Location(name, line), "", message))
        return data.replace(old, repair.new.encode())
