"""What `corpus add` was given: annotation files, treebanks, and how to read them."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lexgraph.annotations.formats import Format, format_of
from lexgraph.annotations.releases import is_before, release_name
from lexgraph.annotations.trees import TREE_SUFFIXES
from lexgraph.archives import BLOCK_BYTES, InputFile, files_in, is_container
from lexgraph.errors import InputError, LexgraphError
from lexgraph.ids import RELEASES

FORMATS = ("standoff", "conllu", "framenet", "rollenwechsel")
_FRAMENET_RELEASES = ("1.5", "1.6", "1.7")
_KNOWN = "stand-off lines, CoNLL-U, FrameNet annotation or Rollenwechsel-English XML"


class Treebanks(NamedTuple):
    paths: tuple[Path, ...]
    digest: str  # of their files' names and sizes


class Options(NamedTuple):
    release: str = ""  # empty for the usual one of each format
    language: str = ""
    trees: Treebanks | None = None
    repeated: frozenset[str] = frozenset()  # ids of the instances that other files hold too


class Source(NamedTuple):
    file: InputFile
    format: Format
    size: int
    digest: str = ""


class Found(NamedTuple):
    sources: list[Source]
    trees: Treebanks | None
    passed_over: list[str]


def find_sources(paths: Iterable[Path], trees: Iterable[Path] = ()) -> Found:
    """Trees may lie among the annotation files. A folder's other files, such as a README, are passed over."""
    sources: list[Source] = []
    passed_over: list[str] = []
    tree_paths = [path.absolute() for path in trees]
    for path in paths:
        files = files_in(path.absolute(), passed_over)
        found = [Source(file, format_of(file), file.size()) for file in files if not _is_trees(file)]
        passed_over += [source.file.name for source in found if source.format not in FORMATS]
        found = [source for source in found if source.format in FORMATS]
        if any(map(_is_trees, files)):
            tree_paths.append(path.absolute())
        elif not found:
            raise InputError(str(path), 0, f"{'holds no' if is_container(path) else 'is not'} {_KNOWN}")
        sources += found
    if not sources:
        raise LexgraphError("no annotation files were given")
    return Found(sources, _treebanks(tree_paths) if tree_paths else None, passed_over)


def release_number(typed: str, sources: Iterable[Source] = ()) -> str:
    release, is_framenet = release_name(typed), {source.format for source in sources} == {"framenet"}
    lexicon, known = ("FrameNet", _FRAMENET_RELEASES) if is_framenet else ("PropBank", RELEASES)
    if release and release not in known:
        raise LexgraphError(f"{typed!r} is not a release of {lexicon}: give one of {', '.join(known)}")
    return release


def stated_release(file: InputFile, line: int, stated: str, options: Options) -> str:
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


def with_digests(sources: list[Source]) -> list[Source]:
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
