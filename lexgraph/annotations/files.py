"""Annotation files, read alike whether plain, gzipped, in a folder or in a zip."""

import codecs
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import IO, Literal, NamedTuple, NoReturn, cast

from isal import igzip, isal_zlib

from lexgraph.errors import InputError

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
_FORMAT_OF_SUFFIX: dict[str, Format] = {"prop": "standoff", "conllu": "conllu"}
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
        try:
            with ExitStack() as stack:
                raw = _zip(self.path).open(self.member) if self.member else self.path.open("rb")
                stream = stack.enter_context(raw)
                if cast(io.BufferedReader, stream).peek(2)[:2] == b"\x1f\x8b":
                    # Three times as fast as `gzip`, and an add unpacks each file twice.
                    stream = stack.enter_context(igzip.open(stream))  # type: ignore[no-untyped-call]
                yield stream
        except _UNREADABLE as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(self.name, 0, f"cannot be read ({cause})") from error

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


def _zip(path: Path) -> zipfile.ZipFile:
    # Forked processes must not share one file position.
    return _open_zip(path.absolute(), path.stat().st_mtime_ns, os.getpid())


@lru_cache(maxsize=4)
def _open_zip(path: Path, _modified: int, _process: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def is_container(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def files_in(path: Path) -> list[InputFile]:
    """The file itself, or the files of a folder or zip in the order of their names, hidden ones left out."""
    if not path.exists():
        raise InputError(str(path), 0, "no such file or folder")
    if not is_container(path):
        return [InputFile(path)]
    if path.is_dir():
        found: list[InputFile] = []
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if _is_visible(name))
            for file in (Path(folder, name) for name in sorted(names) if _is_visible(name)):
                found += files_in(file) if file.suffix.lower() == ".zip" else [InputFile(file)]
        return found
    try:
        members = _zip(path).infolist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
        raise InputError(str(path), 0, f"not a whole zip archive ({error})") from error
    if any(member.flag_bits & 1 for member in members):
        raise InputError(str(path), 0, "the archive has a password; unpack it first")
    names = sorted(member.filename for member in members if not member.is_dir())
    return [InputFile(path, name) for name in names if all(map(_is_visible, name.split("/")))]


def _is_visible(name: str) -> bool:
    return name == "." or not (name.startswith((".", "__MACOSX")) or name.endswith("~"))


def format_of(file: InputFile) -> Format:
    """By its suffix or else by how it starts; empty if unknown. `brackets` is trees or PENMAN graphs."""
    suffix = file.name.lower().removesuffix(".gz").rpartition(".")[2]
    if suffix in _FORMAT_OF_SUFFIX:
        return _FORMAT_OF_SUFFIX[suffix]
    start = _start(file)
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
    return next(iter(_tags(_start(file))), "")


def _start(file: InputFile) -> str:
    with file.open() as stream:
        start = stream.read(2**14)
    # UTF-16 must be refused by its reader, not passed over as one of a folder's other files.
    return start.decode(
        "utf-16" if start.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig", "replace"
    ).lstrip()


def _tags(xml: str) -> list[str]:
    return re.findall(r"<([A-Za-z]\w*)", re.sub(r"<!--.*?-->", "", xml, flags=re.DOTALL))


def patched(file: InputFile, edits: Iterable[tuple[int, str]]) -> Iterator[bytes]:
    """The file's decompressed bytes with some lines replaced: (line number, new text), in rising order.

    Line endings and a byte order mark stay as they were.
    """
    pending = iter(edits)
    edit = next(pending, None)
    with file.open() as stream:
        text = io.TextIOWrapper(stream, "utf-8", "surrogateescape", newline="")
        for number, line in enumerate(text, 1):
            if edit and edit[0] == number:
                mark = "\ufeff" if number == 1 and line.startswith("\ufeff") else ""
                line = mark + edit[1] + line[len(line.rstrip("\r\n")) :]
                edit = next(pending, None)
            yield line.encode("utf-8", "surrogateescape")
