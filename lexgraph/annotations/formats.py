"""Files of annotation: finding them, telling their format and release, bad records, and replacing lines.

A file says in comments which release of PropBank its labels follow:

    # propbank_release = 3.4             from here to the end of the file
    # propbank_unconverted = 2.1.5 2 7   but not these predicates of the next sentence or graph

The second names words by their ids and concepts by their variables. With no names, it covers them all.
"""

import codecs
import hashlib
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, NoReturn

from lexgraph.archives import BLOCK_BYTES, InputFile, files_in, is_container
from lexgraph.errors import InputError, LexgraphError
from lexgraph.ids import RELEASES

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

RELEASE_COMMENT = "propbank_release"
UNCONVERTED_COMMENT = "propbank_unconverted"
_COMMENT = re.compile(rf"\s*#+\s*({RELEASE_COMMENT}|{UNCONVERTED_COMMENT})[\s=:]+(\S+)(.*)", re.IGNORECASE)
TREE_SUFFIXES = (".mrg", ".parse", ".tree")
FORMATS = ("standoff", "conllu", "framenet", "rollenwechsel")
_FRAMENET_RELEASES = ("1.5", "1.6", "1.7")
_KNOWN = "stand-off lines, CoNLL-U, FrameNet annotation or Rollenwechsel-English XML"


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


def release_name(written: str) -> str:
    """`v1` is 1.0, and `3.4.0` is 3.4."""
    name = written.strip().lower().removeprefix("v")
    return next((known for known in RELEASES if known in (name + ".0", name.removesuffix(".0"))), name)


def is_before(release: str, other: str) -> bool:
    """One that is not listed is taken as later than all that are."""
    return release in RELEASES[: RELEASES.index(other) if other in RELEASES else None]


def release_comment(release: str) -> str:
    return f"# {RELEASE_COMMENT} = {release}"


def unconverted_comment(release: str, predicates: Iterable[object] = ()) -> str:
    return " ".join(["#", UNCONVERTED_COMMENT, "=", release, *map(str, predicates)])


def is_release_comment(line: str) -> bool:
    """Of either kind."""
    return bool(_COMMENT.match(line))


class StatedReleases:
    """What the comments that a reader has met so far say."""

    def __init__(self) -> None:
        self.release = ""
        self.lines: list[int] = []  # of the comments that named it
        self._unconverted: dict[str, str] = {}

    def read(self, number: int, comment: str) -> None:
        if not (match := _COMMENT.match(comment)):
            return
        if match[1].lower() == RELEASE_COMMENT:
            self.release = release_name(match[2])
            self.lines.append(number)
        else:
            self._unconverted |= dict.fromkeys(match[3].split() or [""], release_name(match[2]))

    def take_unconverted(self) -> dict[str, str]:
        """The release of each such predicate of the sentence that ends here. The key "" stands for all."""
        taken, self._unconverted = self._unconverted, {}
        return taken


class Treebanks(NamedTuple):
    paths: tuple[Path, ...]
    digest: str  # of their files' names and sizes


class ReadingOptions(NamedTuple):
    release: str = ""  # empty for the usual one of each format
    language: str = ""
    trees: Treebanks | None = None
    repeated: frozenset[str] = frozenset()  # ids of the instances that other files hold too

    @property
    def stored(self) -> list[str]:
        """What a corpus remembers of them."""
        return [self.release, self.language, self.trees.digest if self.trees else ""]


class AnnotationFile(NamedTuple):
    file: InputFile
    format: Format
    size: int
    digest: str = ""


class FoundFiles(NamedTuple):
    sources: list[AnnotationFile]
    trees: Treebanks | None
    passed_over: list[str]


def find_sources(paths: Iterable[Path], trees: Iterable[Path] = ()) -> FoundFiles:
    """Trees may lie among the annotation files. A folder's other files, such as a README, are passed over."""
    sources: list[AnnotationFile] = []
    passed_over: list[str] = []
    tree_paths = [path.absolute() for path in trees]
    for path in paths:
        files = files_in(path.absolute(), passed_over)
        found = [AnnotationFile(file, format_of(file), file.size()) for file in files if not _is_trees(file)]
        passed_over += [source.file.name for source in found if source.format not in FORMATS]
        found = [source for source in found if source.format in FORMATS]
        if any(map(_is_trees, files)):
            tree_paths.append(path.absolute())
        elif not found:
            raise InputError(str(path), 0, f"{'holds no' if is_container(path) else 'is not'} {_KNOWN}")
        sources += found
    if not sources:
        raise LexgraphError("no annotation files were given")
    return FoundFiles(sources, _treebanks(tree_paths) if tree_paths else None, passed_over)


def release_number(typed: str, sources: Iterable[AnnotationFile] = ()) -> str:
    release, is_framenet = release_name(typed), {source.format for source in sources} == {"framenet"}
    lexicon, known = ("FrameNet", _FRAMENET_RELEASES) if is_framenet else ("PropBank", RELEASES)
    if release and release not in known:
        raise LexgraphError(f"{typed!r} is not a release of {lexicon}: give one of {', '.join(known)}")
    return release


def stated_release(file: InputFile, line: int, stated: str, options: ReadingOptions) -> str:
    """Refuses a release that never was, and a `--release` that would have labels converted again."""
    if stated not in RELEASES and stated[:1].isdecimal() and stated < RELEASES[-1]:
        raise InputError(file.name, line, f"PropBank has no release {stated}; it has {', '.join(RELEASES)}")
    if is_before(options.release, stated) and options.release != RELEASES[-1]:
        cause = f"says that it follows PropBank {stated}, not {options.release}; leave out --release"
        raise InputError(file.name, line, cause)
    return stated


def _treebanks(paths: list[Path]) -> Treebanks:
    listing = []
    for path in paths:
        files = [(_base_name(file.name), file.size()) for file in files_in(path) if _is_trees(file)]
        if not files:
            raise InputError(str(path), 0, f"holds no trees in files that end in {', '.join(TREE_SUFFIXES)}")
        listing += files
    return Treebanks(tuple(paths), hashlib.sha256(repr(sorted(listing)).encode()).hexdigest())


def _is_trees(file: InputFile) -> bool:
    return _base_name(file.name).endswith(TREE_SUFFIXES)


def _base_name(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".gz")


@lru_cache(maxsize=1024)
def tree_file(treebanks: Treebanks, document: str) -> InputFile | None:
    """The file of that name; of several, the one whose folders are most like the document's."""
    folders = set(document.split("/"))
    candidates = _tree_files(treebanks).get(_base_name(document), [])
    return max(candidates, key=lambda file: len(folders & set(Path(file.name).parts)), default=None)


@lru_cache(maxsize=1)
def _tree_files(treebanks: Treebanks) -> dict[str, list[InputFile]]:
    by_name: dict[str, list[InputFile]] = {}
    for path in treebanks.paths:
        for file in filter(_is_trees, files_in(path)):
            by_name.setdefault(_base_name(file.name), []).append(file)
    return by_name


def with_digests(sources: list[AnnotationFile]) -> list[AnnotationFile]:
    return [source._replace(digest=_digest(source.file)) for source in sources]


def _digest(file: InputFile) -> str:
    """The same for a file's content whatever its name, compression, byte order mark and line endings."""
    digest = hashlib.sha256()
    with file.open() as stream:
        block = stream.read(BLOCK_BYTES).removeprefix(b"\xef\xbb\xbf")
        while block:
            digest.update(block.replace(b"\r", b""))
            block = stream.read(BLOCK_BYTES)
    return digest.hexdigest()[:32]
