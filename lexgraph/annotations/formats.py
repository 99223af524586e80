"""What the readers of annotation share: telling a file's format, bad records, and replacing lines."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NoReturn

from lexgraph.archives import InputFile
from lexgraph.errors import InputError

Format = Literal["standoff", "conllu", "framenet", "rollenwechsel", "frames", "brackets", ""]
# Readers pass each bad record to one of these, and go on if it returns.
OnError = Callable[[InputError], None]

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
