"""Converts ids and annotation files of an earlier PropBank to the release that is built.

A converted file is written whole or not at all, and never over its input.
"""

import gzip
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import nullcontext
from copy import copy
from os import PathLike
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple

from lexgraph.annotations.amr import roleset_spellings
from lexgraph.annotations.formats import patched, release_name
from lexgraph.archives import InputFile, is_container, is_hidden, walk, zip_members
from lexgraph.errors import GraphError, InputError, LexgraphError, UnknownIdError
from lexgraph.files import move_to_free_name, output, scratch
from lexgraph.graph import GraphReader
from lexgraph.graph.extracts import Inventory
from lexgraph.ids import RELEASES, id_of
from lexgraph.model import FormerRoleset
from lexgraph.releases.conversion import HISTORY, Conversion, convert_use, is_recorded
from lexgraph.releases.rewriting import Edits, Migration, Rewriter
from lexgraph.text import clean


class Successor(NamedTuple):
    old_id: str
    pos: str  # of the old roleset; empty from 3.1 on
    id: str  # empty when there is none
    arguments: tuple[tuple[str, str], ...]  # (old, new or empty when deleted); an ambiguous one has several
    evidence: str


class Converter:
    """From `release` to `target`, the PropBank that the graph holds."""

    def __init__(self, graph: GraphReader, release: str) -> None:
        self._inventory = Inventory(graph)
        self._inventory.require("pb")
        self.release = release_name(release)
        self.target = self._inventory.versions["propbank"]
        earlier = RELEASES[: RELEASES.index(self.target) if self.target in RELEASES else -1]
        if self.release not in earlier:
            known = (
                f"the releases before it are {', '.join(earlier)}" if earlier else "no release is before it"
            )
            cause = f"the graph holds PropBank {self.target}, and {known}"
            raise LexgraphError(f"cannot migrate from {release!r}: {cause}")
        if self.release != "3.1" and HISTORY not in self._inventory.versions:
            cause = f"migrating from {self.release} needs the role histories, which the graph lacks"
            raise GraphError(f"{cause}; run `lexgraph build` with the source {HISTORY}")
        self._conversions: dict[tuple[str, tuple[str, ...], str], Conversion] = {}

    def successors(self, id: str) -> list[Successor]:
        """All that an id became. It may be written `run.02`, `run-02`, or `run.02-n` for the noun alone."""
        match = re.fullmatch(r"(?:pb:)?(.*?)(?:-([vnj]))?", clean(id), re.DOTALL)
        spelt, pos = match.groups("") if match else (id, "")
        old = self.known_spelling([spelt, spelt.lower(), *roleset_spellings(spelt.lower())])
        found = [
            Successor(old, f.pos, id_of(f.current), f.arguments if is_recorded(f) else (), f.evidence)
            for f in self._formers(old)
            if not (pos and f.pos) or pos == f.pos
        ]
        if not found:
            others = sorted({former.release for former in self._inventory.formers(old)} - {self.release})
            advice = f"that id is in {', '.join(others)}" if others else "try `lexgraph search`"
            raise UnknownIdError(f"no roleset {id.strip()} is recorded for PropBank {self.release}; {advice}")
        return found

    def convert(self, id: str, labels: Iterable[str] = (), pos: str = "") -> Conversion:
        """One use of a roleset, with these arguments. `pos` (v, n or j) is the predicate's, if known."""
        use = id, tuple(labels), pos
        if use not in self._conversions:
            self._conversions[use] = convert_use(self._formers(id), id, self.release, use[1], pos)
        return self._conversions[use]

    def known_spelling(self, spellings: list[str]) -> str:
        """The first that the release had, or else the first."""
        return next((id for id in spellings if self._formers(id)), spellings[0])

    def _formers(self, id: str) -> list[FormerRoleset]:
        return [former for former in self._inventory.formers(id) if former.release == self.release]


_FORMATS = "AMR or UMR graphs, CoNLL-U or .prop lines"


def migrate_file(
    converter: Converter,
    source: str | PathLike[str],
    target: str | PathLike[str] | BinaryIO,
    replace: bool = False,
) -> Migration:
    """Convert a file into a new file or a stream, or a folder or zip into a new folder.

    `replace` allows a target file that exists, but never the source.
    """
    path, rewriter = Path(source), Rewriter(converter)
    if not path.exists():
        raise InputError(str(path), 0, "no such file or folder")
    if isinstance(target, str | PathLike):
        target = Path(target)
        _refuse_to_overwrite(path, target, replace)
    if is_container(path):
        if not isinstance(target, Path):
            raise LexgraphError(
                f"{path} holds several files; name a new folder to write them to, with --output"
            )
        with scratch(target.absolute()) as unfinished:
            unfinished.mkdir()
            (_write_folder if path.is_dir() else _unpack)(rewriter, path, unfinished)
            if not rewriter.files_read:
                raise InputError(str(path), 0, f"holds no {_FORMATS}")
            move_to_free_name(unfinished, target)
    elif (edits := rewriter.edits(file := InputFile(path))) is None:
        raise InputError(str(path), 0, f"is not {_FORMATS}")
    elif isinstance(target, Path):
        with output(target, force=replace) as stream:
            _write_converted(stream, file, edits, target.suffix.lower() == ".gz")
    else:
        with tempfile.TemporaryFile() as whole:
            _write_converted(whole, file, edits, False)
            whole.seek(0)
            shutil.copyfileobj(whole, target)
    return rewriter.result()


def _refuse_to_overwrite(source: Path, target: Path, replace: bool) -> None:
    if (target.exists() and target.samefile(source)) or source.resolve() in target.resolve().parents:
        raise LexgraphError(f"{target} is the input, or inside it; write the result somewhere else")
    is_replaceable = target.is_file() and not is_container(source)
    if target.exists() and not (replace and is_replaceable):
        advice = ", or replace it with --force" if is_replaceable else ""
        raise LexgraphError(f"{target} exists; choose another name{advice}")
    if not target.absolute().parent.is_dir():
        raise LexgraphError(f"cannot write {target}: there is no folder {target.parent}")


def _write_folder(rewriter: Rewriter, source: Path, target: Path) -> None:
    """A link to annotations becomes a converted copy, or it would lead back to the old labels."""
    for path, kind in list(walk(source)):
        new = target / path.relative_to(source)
        if kind == "folder":
            new.mkdir()
        elif kind == "not a regular file":
            rewriter.unread(str(path), f"{kind}, and so not copied")
        elif kind != "file":
            _copy_unopened(rewriter, path, new, kind)
        elif is_container(path):
            _write_zip(rewriter, path, new)
        elif (edits := _edits(rewriter, InputFile(path))) is None:
            shutil.copy2(path, new)
        else:
            with new.open("xb") as stream:
                _write(stream, InputFile(path), edits)
            shutil.copymode(path, new)


def _copy_unopened(rewriter: Rewriter, path: Path, new: Path, kind: str) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.copytree(path, new, symlinks=True)
    else:
        shutil.copy2(path, new, follow_symlinks=path.is_file())
    if path.is_file():
        rewriter.pass_over(InputFile(path), is_hidden=True)
    else:
        rewriter.pass_over_unopened(f"{path} ({kind})")


def _write_zip(rewriter: Rewriter, source: Path, target: Path) -> None:
    """A zip in a folder stays a zip."""
    try:
        members = zip_members(source)
    except InputError as error:
        rewriter.unread(error.file, error.cause)
        members = []
    files = [InputFile(source, member.filename) for member in members]
    jobs = [
        None if member.is_dir() else _edits(rewriter, file)
        for member, file in zip(members, files, strict=True)
    ]
    if all(edits is None for edits in jobs):
        shutil.copy2(source, target)
        return
    with zipfile.ZipFile(target, "x") as archive:
        for member, file, edits in zip(members, files, jobs, strict=True):
            # Writing changes the entry, which the source's reader still needs.
            with archive.open(copy(member), "w") as stream:
                _write(stream, file, edits)


def _unpack(rewriter: Rewriter, source: Path, target: Path) -> None:
    for member in zip_members(source):
        file, name = InputFile(source, member.filename), Path(member.filename)
        if name.anchor or ".." in name.parts:
            raise InputError(file.name, 0, "its name leads outside the archive")
        (target / (name if member.is_dir() else name.parent)).mkdir(parents=True, exist_ok=True)
        if not member.is_dir():
            with (target / name).open("xb") as stream:
                _write(stream, file, _edits(rewriter, file))


def _edits(rewriter: Rewriter, file: InputFile) -> Edits | None:
    """None for a file that is to be copied, which is then named."""
    hidden = is_hidden(file.member)
    edits = None if hidden else rewriter.edits(file)
    if edits is None:
        rewriter.pass_over(file, hidden)
    return edits


def _write(stream: IO[bytes], file: InputFile, edits: Edits | None) -> None:
    if edits is None:
        with file.open_stored() as original:
            shutil.copyfileobj(original, stream)
    else:
        _write_converted(stream, file, edits, file.is_gzipped())


def _write_converted(stream: IO[bytes], file: InputFile, edits: Edits, gzipped: bool) -> None:
    with gzip.GzipFile("", "wb", 6, stream, mtime=0) if gzipped else nullcontext(stream) as out:
        out.writelines(patched(file, edits))
