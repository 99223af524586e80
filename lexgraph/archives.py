"""The one way to read what users bring: files, gzipped or not, folders and zips. Nothing is unpacked to disk.

Annotation is streamed: `files_in` lists it, and an `InputFile` yields its lines. A lexicon's files are small
and many: a `FileSet` finds them by pattern, and reads each whole, within a limit.
"""

import codecs
import glob
import gzip
import io
import lzma
import os
import re
import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import filter as matching
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import IO, Literal, NamedTuple, cast

from lexgraph.errors import InputError

BLOCK_BYTES = 2**18
MAX_LINE_CHARACTERS = 2**20
MAX_FILE_BYTES = 64 * 2**20  # of a file that is read whole
MAX_ZIP_ENTRIES = 500_000  # of a `FileSet`

Kind = Literal["file", "folder", "hidden", "circular link", "broken link", "not a regular file"]

_BEGINNING_BYTES = 2**13
_LOCAL_HEADER = struct.Struct("<26xHH")  # of a zip's member: it ends in the lengths of two fields that follow
_DOTTED = re.compile(r"/(?:\.[^/]|__MACOSX)")
# zipfile raises NotImplementedError for a kind of compression that it lacks.
_UNREADABLE = (
    OSError,
    EOFError,
    NotImplementedError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)


class File(NamedTuple):
    """A file that has been read whole."""

    name: str
    data: bytes


class InputFile(NamedTuple):
    path: Path
    member: str = ""  # its name inside the zip at `path`

    @property
    def name(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Its bytes, decompressed. A fault met while reading them is an `InputError`."""
        with self.open_stored() as stream:
            if _is_gzip(stream):
                with gzip.open(stream) as unpacked:
                    yield cast(IO[bytes], unpacked)
            else:
                yield stream

    @contextmanager
    def open_stored(self) -> Iterator[IO[bytes]]:
        """Its bytes before gzip is undone."""
        try:
            with _zip(self.path).open(self.member) if self.member else self.path.open("rb") as stream:
                yield stream
        except _UNREADABLE as error:
            raise _unreadable(self.name, error) from error

    def is_gzipped(self) -> bool:
        with self.open_stored() as stream:
            return _is_gzip(stream)

    def size(self) -> int:
        """Bytes before gzip is undone."""
        return _zip(self.path).getinfo(self.member).file_size if self.member else self.path.stat().st_size

    def read(self) -> File:
        with self.open() as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
        _check_size(self.name, len(data))
        return File(self.name, data)

    def lines(self) -> Iterator[str]:
        """Its lines, without their endings or a byte order mark, of which joined files have several."""
        return chain.from_iterable(self.blocks_of_lines())

    def texts(self, translate: bool = False) -> Iterator[str]:
        """Its text in blocks, without a byte order mark. With `translate`, every line ends in a line feed."""
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), translate)
        count, block = 0, b"start"
        with self.open() as stream:
            while block:
                block = stream.read(BLOCK_BYTES)
                try:
                    text = decoder.decode(block, final=not block)
                except UnicodeDecodeError as error:
                    line = count + error.object.count(b"\n", 0, error.start) + 1
                    raise InputError(self.name, line, "not UTF-8 text; save it as UTF-8") from error
                count += text.count("\n")
                yield text

    def blocks_of_lines(self) -> Iterator[list[str]]:
        count, rest = 0, ""
        for text in self.texts(translate=True):
            lines = (rest + text).removeprefix("\ufeff").replace("\n\ufeff", "\n").split("\n")
            if len(lines[0]) > MAX_LINE_CHARACTERS:
                cause = f"line is over the limit of {MAX_LINE_CHARACTERS:,} characters"
                raise InputError(self.name, count + 1, cause)
            rest = lines.pop()
            count += len(lines)
            yield lines
        if rest:
            yield [rest]


def _is_gzip(stream: IO[bytes]) -> bool:
    return cast(io.BufferedReader, stream).peek(2)[:2] == b"\x1f\x8b"


def is_container(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def files_in(path: Path, passed_over: list[str] | None = None) -> list[InputFile]:
    """The file itself, or the files of a folder or zip in the order of their names.

    What is left out, such as hidden files, is added to `passed_over` with the reason.
    """
    passed_over = [] if passed_over is None else passed_over
    if not path.exists():
        raise InputError(str(path), 0, "no such file or folder")
    if not is_container(path):
        return [InputFile(path)]
    found: list[InputFile] = []
    if path.is_dir():
        for entry, kind in walk(path):
            if kind == "file":
                found += files_in(entry, passed_over) if is_container(entry) else [InputFile(entry)]
            elif kind != "folder":
                passed_over.append(f"{entry} ({kind})")
        return found
    for name in sorted(member.filename for member in zip_members(path) if not member.is_dir()):
        if is_hidden(name):
            passed_over.append(f"{path}/{name} (hidden)")
        else:
            found.append(InputFile(path, name))
    return found


def walk(folder: Path, _above: tuple[Path, ...] = ()) -> Iterator[tuple[Path, Kind]]:
    """All that a folder holds, files first. Links are followed, and hidden folders are not entered."""
    above = (*_above, folder.resolve())
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: (entry.is_dir(), entry.name))
    except OSError as error:
        raise InputError(str(folder), 0, f"cannot be read ({error.strerror})") from error
    for entry in entries:
        if is_hidden(entry.name):
            yield entry, "hidden"
        elif entry.is_file():
            yield entry, "file"
        elif not entry.is_dir():
            yield entry, "not a regular file" if entry.exists() else "broken link"
        elif entry.is_symlink() and any(place.is_relative_to(entry.resolve()) for place in above):
            yield entry, "circular link"
        else:
            yield entry, "folder"
            yield from walk(entry, above)


def is_hidden(name: str) -> bool:
    """Editors' backups count as hidden."""
    return _is_dotted(name) or "~/" in f"{name}/"


def _is_dotted(name: str) -> bool:
    return bool(_DOTTED.search(f"/{name}"))


class FileSet:
    """The files of a folder, of a zip, or of a folder in a zip, as `nltk_data.zip/corpora/wordnet` is.

    Hidden files are no part of it. If one top folder holds all of a zip, names leave it out.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._zip: zipfile.ZipFile | None = None
        self._members: dict[str, zipfile.ZipInfo] = {}
        self._at_depth: dict[int, list[str]] = defaultdict(list)
        if path.is_dir():
            return
        outer = next((outer for outer in (path, *path.parents) if outer.is_file()), None)
        if not outer:
            raise InputError(str(path), 0, "no such folder or zip archive")
        self._zip = _open_zip(outer)
        inner = "".join(f"{part}/" for part in path.relative_to(outer).parts)
        self._members = _members_under(outer, self._zip.infolist(), inner)
        for name in self._members:
            self._at_depth[name.count("/")].append(name)

    def glob(self, pattern: str) -> list[str]:
        """Lists only the subfolders that the pattern reaches, so that a `.git` costs nothing."""
        return [name for name in self.entries(pattern) if self._zip or (self.path / name).is_file()]

    def entries(self, pattern: str) -> list[str]:
        """Also what is no file, such as a link that leads nowhere."""
        if self._zip:  # fnmatch lets `*` match a slash, so only names of the pattern's depth are tried
            return matching(self._at_depth[pattern.count("/")], pattern)
        found = glob.glob(pattern, root_dir=self.path)  # noqa: PTH207, as Path.glob enters hidden folders
        return sorted(Path(name).as_posix() for name in found)

    def size(self, name: str) -> int:
        return self._members[name].file_size if self._zip else (self.path / name).stat().st_size

    def read(self, name: str, until: bytes = b"") -> bytes:
        """The file, or what precedes the first `until` in it. The rest is then never unpacked."""
        try:
            if until:
                return self._beginning(name, until)
            _check_size(f"{self.path}/{name}", size := self.size(name))
            return b"".join(self._blocks(name, max(size + 1, _BEGINNING_BYTES)))
        except (*_UNREADABLE, ValueError) as error:  # a bad offset is a ValueError
            raise _unreadable(f"{self.path}/{name}", error) from error

    def _beginning(self, name: str, until: bytes) -> bytes:
        data = bytearray()
        for block in self._blocks(name, _BEGINNING_BYTES):
            data += block
            if (end := data.find(until, -len(block) - len(until))) >= 0:
                return bytes(data[:end])
            _check_size(f"{self.path}/{name}", len(data))
        return bytes(data)

    def _blocks(self, name: str, size: int) -> Iterator[bytes]:
        if self._zip:
            yield from _inflated(cast(IO[bytes], self._zip.fp), self._members[name], size)
        else:
            with (self.path / name).open("rb") as stream:
                yield from iter(lambda: stream.read(size), b"")


def _inflated(archive: IO[bytes], member: zipfile.ZipInfo, block_bytes: int) -> Iterator[bytes]:
    """What `ZipFile.open` would read, in under two thirds of its time for thousands of small members."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("not compressed with Deflate; unpack the archive first")
    archive.seek(member.header_offset)
    header = archive.read(_LOCAL_HEADER.size)
    if len(header) < _LOCAL_HEADER.size or not header.startswith(b"PK\3\4"):
        raise zipfile.BadZipFile("its header is damaged")
    archive.seek(sum(_LOCAL_HEADER.unpack(header)), os.SEEK_CUR)
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    unread, size, checksum = member.compress_size, 0, 0
    while size <= member.file_size and not inflater.eof:
        if not (block := inflater.unconsumed_tail):
            block = archive.read(min(unread, block_bytes))
            unread -= len(block)
        is_last = not block
        if member.compress_type == zipfile.ZIP_DEFLATED:
            block = inflater.decompress(block, block_bytes)
        if is_last and not block:
            break
        size, checksum = size + len(block), zlib.crc32(block, checksum)
        yield block
    if (size, checksum) != (member.file_size, member.CRC):
        raise zipfile.BadZipFile("its size or checksum is not what the archive says")


def _check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(name, 0, f"over the limit of {MAX_FILE_BYTES >> 20} MB")


def _members_under(path: Path, members: list[zipfile.ZipInfo], inner: str) -> dict[str, zipfile.ZipInfo]:
    if len(members) > MAX_ZIP_ENTRIES:
        raise InputError(str(path), 0, f"over the limit of {MAX_ZIP_ENTRIES:,} files in a zip")
    files = {}
    for member in members:
        name = member.filename.replace("\\", "/").removeprefix("./")
        if name.startswith("/") or "/../" in f"/{name}":
            raise InputError(str(path), 0, f"the path {member.filename!r} leads out of the archive")
        if name and not name.endswith("/") and not _is_dotted(name):
            files[name] = member
    tops = {name[: name.find("/") + 1] for name in files}
    top = tops.pop() if len(tops) == 1 and inner not in tops else ""
    return {name[len(top + inner) :]: files[name] for name in sorted(files) if name.startswith(top + inner)}


def zip_members(path: Path) -> list[zipfile.ZipInfo]:
    return _zip(path).infolist()


def _zip(path: Path) -> zipfile.ZipFile:
    # Forked processes must not share one file position.
    try:
        return _kept_zip(path, path.absolute(), path.stat().st_mtime_ns, os.getpid())
    except OSError as error:
        raise _unreadable(str(path), error) from error


@lru_cache(maxsize=4)
def _kept_zip(path: Path, _place: Path, _modified: int, _process: int) -> zipfile.ZipFile:
    return _open_zip(path)


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except (*_UNREADABLE, ValueError) as error:
        cause = f"not a whole zip archive ({error}); replace it, or unpack it if it is a tar"
        raise InputError(str(path), 0, cause) from error
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError(str(path), 0, "the archive has a password; unpack it first")
    return archive


def _unreadable(name: str, error: Exception) -> InputError:
    return InputError(name, 0, f"cannot be read ({getattr(error, 'strerror', None) or error})")
