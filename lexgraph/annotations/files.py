"""Annotation files, read alike whether plain, gzipped, in a folder or in a zip."""

import codecs
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import IO, Literal, NamedTuple, NoReturn, cast

from lexgraph.errors import InputError

try:
    from isal import igzip, isal_zlib
except ImportError:  # it has no wheel for Windows on ARM
    import gzip as igzip  # type: ignore[no-redef]
    import zlib as isal_zlib  # type: ignore[no-redef]

BLOCK_BYTES = 2**18
MAX_LINE_CHARACTERS = 2**20

Format = Literal["standoff", "conllu", "framenet", "rollenwechsel", "frames", "brackets", ""]
# Readers pass each bad record to one of these, and go on if it returns.
OnError = Callable[[InputError], None]

# zipfile raises NotImplementedError for a kind of compression that it lacks.
_UNREADABLE = (
    OSError,
    EOFError,
    NotImplementedError,
    zipfile.BadZipFile,
    zlib.error,
    cast(type[Exception], isal_zlib.error),
    lzma.LZMAError,
)
_FORMAT_OF_SUFFIX: dict[str, Format] = {"prop": "standoff", "conllu": "conllu", "conllup": "conllu"}
_FORMAT_OF_ROOT: dict[str, Format] = {
    "fullTextAnnotation": "framenet",
    "lexUnit": "framenet",
    "frameset": "frames",
}
_FORMAT_OF_LINE: tuple[tuple[re.Pattern[str], Format], ...] = (
    (re.compile(r"\d+(-\d+)?(\t[^\t]*){7}"), "conllu"),
    (re.compile(r"\s*\S+\s+\d+\s+\d+\s.*\s\d+:\d[\d:*,;]*-"), "standoff"),
    (re.compile(r"\s*\("), "brackets"),
)
_ARCHIVE_NAME = re.compile(r"\.(zip|tar|tgz|tbz2?|txz|bz2|xz|zst|7z|rar)$")
_ANNOTATION_NAME = re.compile(r"[._](skel|conll\w*|props?|amr|umr|penman)$")
_PROSE_SUFFIXES = (".md", ".rst", ".org", ".py", ".html", ".dtd")
_ARGUMENT_LABEL = re.compile(r"\bARG[0-5M]\b|\(V\*|[\t(]A[0-5][\t\r\n*:]|<governor>")


class MalformedRecord(InputError):
    """A sentence or graph that is passed over whole. `first_row` is its first line after the comments."""

    def __init__(self, file: str, line: int, cause: str, first_row: int = 0) -> None:
        super().__init__(file, line, cause)
        self.first_row = first_row


def stop(error: InputError) -> NoReturn:
    raise error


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
                # Three times as fast as `gzip`, and an add unpacks each file twice.
                with igzip.open(stream) as unpacked:  # type: ignore[no-untyped-call]
                    yield unpacked
            else:
                yield stream

    @contextmanager
    def open_stored(self) -> Iterator[IO[bytes]]:
        """Its bytes before gzip is undone."""
        try:
            with _zip(self.path).open(self.member) if self.member else self.path.open("rb") as stream:
                yield stream
        except _UNREADABLE as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(self.name, 0, f"cannot be read ({cause})") from error

    def is_gzipped(self) -> bool:
        with self.open_stored() as stream:
            return _is_gzip(stream)

    def size(self) -> int:
        """Bytes before gzip is undone."""
        return _zip(self.path).getinfo(self.member).file_size if self.member else self.path.stat().st_size

    def lines(self) -> Iterator[str]:
        """Its lines, without their endings or a byte order mark."""
        return chain.from_iterable(self._blocks_of_lines())

    def _blocks_of_lines(self) -> Iterator[list[str]]:
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), translate=True)
        count, rest, block = 0, "", b"start"
        with self.open() as stream:
            while block:
                block = stream.read(BLOCK_BYTES)
                try:
                    lines = (rest + decoder.decode(block, final=not block)).split("\n")
                except UnicodeDecodeError as error:
                    line = count + error.object.count(b"\n", 0, error.start) + 1
                    raise InputError(self.name, line, "not UTF-8 text; save it as UTF-8") from error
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


def _zip(path: Path) -> zipfile.ZipFile:
    # Forked processes must not share one file position.
    return _open_zip(path.absolute(), path.stat().st_mtime_ns, os.getpid())


@lru_cache(maxsize=4)
def _open_zip(path: Path, _modified: int, _process: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def is_container(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


Kind = Literal["file", "folder", "hidden", "circular link", "broken link", "not a regular file"]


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


def zip_members(path: Path) -> list[zipfile.ZipInfo]:
    try:
        members = _zip(path).infolist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
        raise InputError(str(path), 0, f"not a whole zip archive ({error})") from error
    if any(member.flag_bits & 1 for member in members):
        raise InputError(str(path), 0, "the archive has a password; unpack it first")
    return members


def is_hidden(name: str) -> bool:
    """Editors' backups count as hidden."""
    parts = (part for part in name.split("/") if part != ".")
    return any(part.startswith((".", "__MACOSX")) or part.endswith("~") for part in parts)


def why_unread(file: InputFile) -> str:
    """For a file that no reader took: why it may hold annotation all the same. Empty if nothing says so."""
    name = file.name.lower().removesuffix(".gz")
    if _ARCHIVE_NAME.search(name):
        return "an archive that is not opened; unpack it first"
    if _ANNOTATION_NAME.search(name) or (
        not name.endswith(_PROSE_SUFFIXES) and _ARGUMENT_LABEL.search(text_start(file))
    ):
        return "it seems to hold annotation, in a format that this command does not read"
    return ""


def format_of(file: InputFile) -> Format:
    """By its suffix or else by how it starts; empty if unknown. `brackets` is trees or PENMAN graphs."""
    suffix = file.name.lower().removesuffix(".gz").rpartition(".")[2]
    if suffix in _FORMAT_OF_SUFFIX:
        return _FORMAT_OF_SUFFIX[suffix]
    start = text_start(file)
    if start.startswith("# global.columns"):
        return "conllu"
    if start.startswith("<"):
        tags = _tags(start)
        if tags and tags[0] in _FORMAT_OF_ROOT:
            return _FORMAT_OF_ROOT[tags[0]]
        return "rollenwechsel" if "s" in tags[:3] or "governor" in tags else ""
    lines = [line for line in start.splitlines() if line.strip() and not line.startswith("#")]
    matches = (name for line in lines[:3] for pattern, name in _FORMAT_OF_LINE if pattern.match(line))
    return next(matches, "")


def root_of(file: InputFile) -> str:
    """The name of an XML file's first element."""
    return next(iter(_tags(text_start(file))), "")


def text_start(file: InputFile) -> str:
    """Empty for what is not text, such as a tar archive, though its files' lines show in it."""
    with file.open() as stream:
        start = stream.read(2**14)
    # UTF-16 must be refused by its reader, not passed over as one of a folder's other files.
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = start.decode("utf-16" if is_wide else "utf-8-sig", "replace").lstrip()
    return "" if "\0" in text else text


def _tags(xml: str) -> list[str]:
    return re.findall(r"<([A-Za-z]\w*)", re.sub(r"<!--.*?-->", "", xml, flags=re.DOTALL))


def patched(file: InputFile, edits: Iterable[tuple[int, str]]) -> Iterator[bytes]:
    """The file's decompressed bytes with some lines replaced: (line number, new text), in rising order.

    A new text may be several lines. Line endings and a byte order mark stay as they were.
    """
    pending = iter(edits)
    edit = next(pending, None)
    with file.open() as stream:
        text = io.TextIOWrapper(stream, "utf-8", "surrogateescape", newline="")
        previous = "\n"
        for number, line in enumerate(text, 1):
            if edit and edit[0] == number:
                mark = "\ufeff" if number == 1 and line.startswith("\ufeff") else ""
                ending = _ending(line)
                line = mark + edit[1].replace("\n", ending or _ending(previous)) + ending
                edit = next(pending, None)
            previous = line
            yield line.encode("utf-8", "surrogateescape")


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
