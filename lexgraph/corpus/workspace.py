"""Corpora in the workspace. Replacing `corpus.json` is the one step that changes what a corpus holds.

corpora/NAME/corpus.json            the format version, and the segments and counts that are the corpus
corpora/NAME/counts-ID.parquet      sorted by roleset
corpora/NAME/counts-ID.json         the predicates in those counts, for reading without DuckDB
corpora/NAME/segments/ID.parquet    instances
corpora/NAME/segments/ID.bad        a line of JSON for each bad record
corpora/NAME/segments/ID.json       its files and totals; written last, so it marks a finished segment

The folder may hold the user's own files as well, so files are removed by these names alone.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from lexgraph.errors import InputError, LexgraphError
from lexgraph.files import clear_unfinished, replacing
from lexgraph.tabular import RecordStream

FORMAT_VERSION = 2

_NAME = re.compile(r"\w[\w.-]{0,63}")
_COUNTS_FILE = re.compile(r"counts-[0-9a-f]{16}\.(parquet|json)")
_SEGMENT_FILE = re.compile(r"[0-9a-f]{20}\.(parquet|bad|json)")


class Totals(NamedTuple):
    files: int = 0
    instances: int = 0
    arguments: int = 0
    bad_records: int = 0

    def plus(self, other: "Totals") -> "Totals":
        return Totals(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


class StoredFile(NamedTuple):
    name: str
    digest: str
    instances: int


class Segment(NamedTuple):
    id: str
    totals: Totals
    files: list[StoredFile]
    options: list[str]  # release, language and the digest of the trees
    without_trees: int  # stand-off lines that have no words


class BadRecord(NamedTuple):
    file: str
    line: int
    cause: str


class Corpus(NamedTuple):
    folder: Path
    segment_ids: tuple[str, ...]
    counts_names: tuple[str, ...]
    totals: Totals

    @property
    def name(self) -> str:
        return self.folder.name

    def counts_paths(self) -> list[Path]:
        return [self.folder / name for name in self.counts_names]

    def predicates(self) -> list[str] | None:
        """The ids that it uses, or without senses the verbs. None if its counts came without that list."""
        try:
            lists = [json.loads(path.with_suffix(".json").read_bytes()) for path in self.counts_paths()]
        except (OSError, ValueError):
            return None
        return [name for names in lists for name in names]

    def segments(self) -> Iterator[Segment]:
        return (read_segment(self.folder, id) for id in self.segment_ids)

    def instance_paths(self) -> list[Path]:
        return [segment_path(self.folder, id, "parquet") for id in self.segment_ids]

    def bad_records(self) -> RecordStream[BadRecord]:
        return RecordStream(
            lambda: (record for id in self.segment_ids for record in bad_records(self.folder, id)),
            BadRecord._fields,
        )

    def save(self) -> None:
        fields = {"segments": self.segment_ids, "counts": self.counts_names, "totals": self.totals._asdict()}
        write_json(self.folder / "corpus.json", {"format": FORMAT_VERSION, **fields})


def corpus_folder(workspace: Path, name: str) -> Path:
    if not _NAME.fullmatch(name):
        rule = "up to 64 letters, digits, dots, hyphens and underscores"
        raise LexgraphError(f"{name[:80]!r} cannot name a corpus: use {rule}, as in `corpus add NAME PATH`")
    return workspace.absolute() / "corpora" / name


def read_corpus(folder: Path) -> Corpus | None:
    """None if nothing has been added under that name, or the first add has not finished."""
    path = folder / "corpus.json"
    if has_foreign_manifest(folder):
        return None
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT_VERSION:
            raise InputError(str(path), 0, "was written by a later lexgraph; upgrade to read it")
        return Corpus(folder, tuple(fields["segments"]), tuple(fields["counts"]), Totals(**fields["totals"]))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path, error) from error


def has_foreign_manifest(folder: Path) -> bool:
    """Whether `corpus.json` is the user's own. One that lies beside lexgraph's counts is only damaged."""
    path = folder / "corpus.json"
    if not path.exists() or _named(folder, _COUNTS_FILE):
        return False
    try:
        return not {"format", "segments", "counts"} <= json.loads(path.read_bytes()).keys()
    except (OSError, ValueError, AttributeError):
        return True


def damaged(path: Path, cause: object) -> InputError:
    return InputError(str(path), 0, f"is damaged ({cause}); add its files again with --replace")


def corpora_in(workspace: Path) -> list[Corpus]:
    folders = sorted((workspace.absolute() / "corpora").glob("[!.]*"))
    return [corpus for folder in folders if (corpus := read_corpus(folder))]


def corpus_named(workspace: Path, name: str) -> Corpus:
    corpus = read_corpus(corpus_folder(workspace, name)) if _NAME.fullmatch(name) else None
    if not corpus:
        known = ", ".join(corpus.name for corpus in corpora_in(workspace))
        advice = f"there are {known}" if known else "add one with `lexgraph corpus add NAME PATH`"
        raise LexgraphError(f"no corpus is called {name!r}; {advice}")
    return corpus


def remove_corpus(workspace: Path, name: str) -> list[Path]:
    """An unfinished or damaged one too. Returns what stays in its folder, since lexgraph did not write it."""
    folder = corpus_folder(workspace, name)
    manifest = folder / "corpus.json"
    has_manifest = manifest.exists() and not has_foreign_manifest(folder)
    if not (has_manifest or _own_files(folder) or any(folder.glob("segments/.lexgraph-*"))):
        corpus_named(workspace, name)
    with locked(folder):
        if has_manifest:
            manifest.unlink(missing_ok=True)
        remove_unused(folder, None)
        with suppress(OSError):
            folder.rmdir()
    return sorted(folder.glob("*"))


def remove_unused(folder: Path, corpus: Corpus | None) -> None:
    """Remove those of lexgraph's files that the corpus does not use. Only within `locked`."""
    used = {*corpus.segment_ids, *(path.stem for path in corpus.counts_paths())} if corpus else set()
    # Without their marks, segments that a killed removal leaves are not taken for finished.
    for path in sorted(_own_files(folder), key=lambda path: path.suffix != ".json"):
        if path.stem not in used:
            with suppress(OSError if corpus else FileNotFoundError):  # on Windows a reader may hold it
                path.unlink()
    clear_unfinished(folder, locked=True)
    clear_unfinished(folder / "segments", locked=True)
    with suppress(OSError):
        (folder / "segments").rmdir()


def _own_files(folder: Path) -> list[Path]:
    return _named(folder, _COUNTS_FILE) + _named(folder / "segments", _SEGMENT_FILE)


def _named(folder: Path, name: re.Pattern[str]) -> list[Path]:
    return [path for path in folder.glob("*") if name.fullmatch(path.name)]


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """A second writer of one corpus waits its turn."""
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / f".{folder.name}.lock"):
        yield


def segment_path(folder: Path, id: str, suffix: str) -> Path:
    return folder / "segments" / f"{id}.{suffix}"


def read_segment(folder: Path, id: str) -> Segment:
    path = segment_path(folder, id, "json")
    try:
        _, totals, files, options, without_trees = json.loads(path.read_bytes())
        return Segment(id, Totals(*totals), [StoredFile(*file) for file in files], options, without_trees)
    except (OSError, ValueError, TypeError) as error:
        raise damaged(path, error) from error


def bad_records(folder: Path, id: str) -> Iterator[BadRecord]:
    path = segment_path(folder, id, "bad")
    try:
        with path.open(encoding="utf-8") as lines:
            yield from (BadRecord(*json.loads(line)) for line in lines)
    except (OSError, ValueError, TypeError) as error:
        raise damaged(path, error) from error


def write_json(path: Path, document: object) -> None:
    with replacing(path) as file:
        file.write(json.dumps(document).encode())
