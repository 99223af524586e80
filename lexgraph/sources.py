"""Where the lexicons come from: their pins in `data/pins.toml`, their files, and finding or fetching them.

A source is the user's own copy, or is in the sources folder or an nltk_data folder, or is downloaded. An
nltk_data folder belongs to NLTK: lexgraph reads it and adds nothing.
"""

import glob
import hashlib
import sys
import time
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from lexgraph.archives import File, FileSet
from lexgraph.data import FOLDER, table
from lexgraph.errors import InputError, OutputExistsError, SourceError
from lexgraph.files import clear_unfinished, move_to_free_name, scratch
from lexgraph.model import Finding, Location


class Repair(NamedTuple):
    """Mends an ill-formed upstream file. It applies only where `old` occurs exactly once."""

    file: str
    old: str
    new: str


class Pin(NamedTuple):
    name: str
    title: str
    version: str
    licence: str
    credit: str
    file: str = ""  # its name in the sources folder; empty for a source that ships with lexgraph
    address: str = ""
    homepage: str = ""
    licence_url: str = ""
    grants_licence: bool = True  # to pass the source on
    md5: str = ""  # of a download; a file that is already there is taken as it is
    nltk: tuple[str, ...] = ()
    repairs: tuple[Repair, ...] = ()


def _pin(name: str, facts: dict[str, Any]) -> Pin:
    repairs = tuple(Repair(**repair) for repair in facts.get("repairs", ()))
    return Pin(name, **facts)._replace(nltk=tuple(facts.get("nltk", ())), repairs=repairs)


PINS: dict[str, Pin] = {name: _pin(name, facts) for name, facts in table("pins").items()}


MAX_SOURCE_BYTES = 2**30
MAX_FOLDER_DEPTH = 3


class Archive:
    """One source's files: found by pattern, repaired, hashed, and reported if they are passed over.

    `version` is the pinned release's, or empty for a user's own copy, whose reader works it out.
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

    def __reduce__(self) -> tuple[object, ...]:
        """Another process opens it anew."""
        return Archive, (self.source, self.path, self.version, self._repairs, self._skip_bad_files)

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


TIMEOUT_SECONDS = 30
RETRIES = 2
PAUSE_SECONDS = 1  # before a retry


def archives(
    folder: Path, only: Iterable[str] | None, own: Mapping[str, Path], skip_bad_files: bool = False
) -> list[Archive]:
    """The sources to build from, in build order. `only` limits them, and `own` gives the user's copies.

    What `folder` lacks is downloaded into it. If it is NLTK's, what it lacks is left out instead.
    """
    wanted = set(PINS if only is None else only)
    if unknown := sorted((wanted | set(own)) - set(PINS)):
        raise SourceError(f"there is no source {unknown[0]!r}; the sources are {', '.join(PINS)}")
    if not wanted:
        raise SourceError(f"no source is named; the sources are {', '.join(PINS)}")
    if outside := sorted(set(own) - wanted):
        raise SourceError(
            f"--source gives {outside[0]}, which --only leaves out; add it to --only, or drop it"
        )
    pins = [pin for pin in PINS.values() if pin.name in wanted]
    copies = {name: _own_copy(name, path.expanduser()) for name, path in own.items()}
    if missing := [pin for pin in pins if pin.name not in copies and not _pinned(folder, pin)]:
        copies |= _supply(folder, missing, asked_for=only is not None)
    return [
        Archive(pin.name, path, "" if pin.name in copies else pin.version, pin.repairs, skip_bad_files)
        for pin in pins
        if (path := copies.get(pin.name) or _pinned(folder, pin))
    ]


def _pinned(folder: Path, pin: Pin) -> Path | None:
    """The pinned zip, or the folder that it was unpacked into."""
    if not pin.file:
        return FOLDER / pin.name
    zipped = folder / pin.file
    return next((path for path in (zipped, zipped.with_suffix("")) if path.exists()), None)


def _own_copy(name: str, path: Path) -> Path:
    if not path.exists():
        raise SourceError(f"{path} does not exist; give {name} as a folder or a zip")
    packages = _nltk_packages(path)
    if packages is not None and name not in packages:
        raise SourceError(f"{path} is NLTK's data, and has no {name}; {_how_to_add(PINS[name])}")
    return packages[name] if packages else path


def _supply(folder: Path, missing: list[Pin], asked_for: bool) -> dict[str, Path]:
    """NLTK's copies of the missing sources. Any other folder gets the pinned ones, so there are no copies."""
    packages = _nltk_packages(folder)
    if packages is None:
        download(missing, folder)
        return {}
    lacking = [pin for pin in missing if pin.name not in packages]
    if lacking and (asked_for or len(lacking) == sum(bool(pin.file) for pin in PINS.values())):
        raise SourceError(f"{folder} is NLTK's data, and has no {lacking[0].name}; {_how_to_add(lacking[0])}")
    if lacking:
        names = ", ".join(pin.name for pin in lacking)
        print(
            f"Building without {names}: not in {folder}. Add each with --source NAME=PATH.", file=sys.stderr
        )
    return {pin.name: packages[pin.name] for pin in missing if pin.name in packages}


def _how_to_add(pin: Pin) -> str:
    if pin.nltk:
        return f"run `python -m nltk.downloader {pin.nltk[0]}`, or give a copy with --source {pin.name}=PATH"
    return f"download {pin.address} and give it with --source {pin.name}=PATH"


def _nltk_packages(path: Path) -> dict[str, Path] | None:
    """Each source's best package, or None if the path is not nltk_data, its `corpora`, or a zip of either."""
    named = path.resolve().name.removesuffix(".zip")
    corpora = path if named == "corpora" else path / "corpora"
    present = _in_zip(path, corpora) if path.is_file() else _in_folder(corpora)
    found = {
        name: next(present[package] for package in pin.nltk if package in present)
        for name, pin in PINS.items()
        if present.keys() & pin.nltk
    }
    return found if found or named == "nltk_data" else None


def _in_folder(corpora: Path) -> dict[str, Path]:
    """NLTK keeps a package's zip beside its folder, and itself prefers the folder."""
    zips = {entry.stem: entry for entry in corpora.glob("*.zip")}
    return zips | {entry.name: entry for entry in corpora.glob("*") if entry.is_dir()}


def _in_zip(path: Path, corpora: Path) -> dict[str, Path]:
    tree = FileSet(corpora)
    folders = {name.partition("/")[0] for name in tree.glob("*/*") + tree.glob("*/*/*")}
    zipped = {name.removesuffix(".zip") for name in tree.glob("*.zip")} - folders
    if nested := sorted(zipped & {package for pin in PINS.values() for package in pin.nltk}):
        raise InputError(str(path), 0, f"holds {nested[0]}.zip, a zip within a zip; unpack the outer one")
    return {folder: corpora / folder for folder in folders}


_BUILD_ADVICE = "`lexgraph demo` needs no download. To build the real graph, try again"


def download(pins: Sequence[Pin], folder: Path, advice: str = _BUILD_ADVICE) -> None:
    """Fetch those that the folder lacks. A second build waits for the first, and fetches nothing twice."""
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".download.lock"):
            clear_unfinished(folder, locked=True)
            for pin in pins:
                if not (folder / pin.file).exists():
                    _fetch(pin, folder)
    except (OSError, ValueError) as error:
        missing = [pin for pin in pins if not (folder / pin.file).exists()]
        files = ", ".join(f"{pin.file} (from {pin.address})" for pin in missing)
        raise SourceError(
            f"cannot download {missing[0].title}: {_cause(error)}. "
            f"{advice}, or put these files in {folder}: {files}"
        ) from error


def _fetch(pin: Pin, folder: Path) -> None:
    """The file gets its name only once it is whole."""
    print(f"Downloading {pin.file} from {pin.address} to {folder}", file=sys.stderr)
    with scratch(folder / pin.file) as unfinished:
        for retries_left in range(RETRIES, -1, -1):
            try:
                _save(pin, unfinished)
                break
            except (OSError, ValueError):
                if not retries_left:
                    raise
                time.sleep(PAUSE_SECONDS)
        with suppress(OutputExistsError):  # the user has put a copy there meanwhile
            move_to_free_name(unfinished, folder / pin.file)


def _save(pin: Pin, path: Path) -> None:
    import requests  # slow to import, and seldom needed
    from tqdm import tqdm

    digest = hashlib.md5(usedforsecurity=False)
    with requests.get(pin.address, stream=True, timeout=TIMEOUT_SECONDS) as response, path.open("wb") as file:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0))
        with tqdm(total=size, unit="B", unit_scale=True, disable=None) as bar:
            for block in response.iter_content(2**16):
                digest.update(block)
                bar.update(file.write(block))
    # With no checksum to go by, this is what tells a proxy's log-in page or half a file from the source.
    if not zipfile.is_zipfile(path):
        raise ValueError("the server's answer is not a whole zip archive")
    if pin.md5 not in ("", digest.hexdigest()):
        raise ValueError(f"its MD5 is {digest.hexdigest()}, not the pinned {pin.md5}")


def _cause(error: OSError | ValueError) -> str:
    import requests

    if isinstance(error, requests.HTTPError):
        return f"the server answered {error.response.status_code}"
    if isinstance(error, requests.Timeout):
        return f"no answer in {TIMEOUT_SECONDS} s"
    if isinstance(error, requests.exceptions.SSLError):
        return "no trusted TLS connection could be made"
    if isinstance(error, requests.RequestException):
        return "there is no connection, or it broke"
    if isinstance(error, OSError):
        return f"the folder cannot be written to ({error.strerror or 'permission denied'})"
    return str(error)
