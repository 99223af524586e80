"""Corpora in the workspace. Replacing `corpus.json` is the one step that changes what a corpus holds.

corpora/NAME/corpus.json            the format version, and the segments and counts that are the corpus
corpora/NAME/counts-ID.parquet      sorted by roleset
corpora/NAME/segments/ID.parquet    instances
corpora/NAME/segments/ID.bad        a line of JSON for each bad record
corpora/NAME/segments/ID.json       its files and totals; written last, so it marks a finished segment
"""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from lexgraph.errors import InputError, LexgraphError
from lexgraph.files import replacing

FORMAT_VERSION = 1

_NAME = re.compile(r"\w[\w.-]{0,63}")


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

    def segments(self) -> Iterator[Segment]:
        return (read_segment(self.folder, id) for id in self.segment_ids)

    def instance_paths(self) -> list[Path]:
        return [segment_path(self.folder, id, "parquet") for id in self.segment_ids]

    def bad_records(self) -> Iterator[BadRecord]:
        return (record for id in self.segment_ids for record in bad_records(self.folder, id))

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
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] > FORMAT_VERSION:
            raise InputError(str(path), 0, "was written by a later lexgraph; upgrade to read it")
        return Corpus(folder, tuple(fields["segments"]), tuple(fields["counts"]), Totals(**fields["totals"]))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path, error) from error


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


def remove_corpus(workspace: Path, name: str) -> None:
    """An unfinished or damaged one too."""
    folder = corpus_folder(workspace, name)
    if not folder.is_dir():
        corpus_named(workspace, name)
    with locked(folder):
        (folder / "corpus.json").unlink(missing_ok=True)
        # Without their marks, segments that a killed removal leaves are not taken for finished.
        for mark in folder.glob("segments/*.json"):
            mark.unlink()
        shutil.rmtree(folder)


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
