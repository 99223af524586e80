"""Giving a file new labels in its own format, with every other byte as it was: for `migrate` and `convert`.

A file is written whole or not at all, and never over its input.
"""

import gzip
import io
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from copy import copy
from itertools import groupby
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple

from lexgraph.annotations.formats import FORMATS, LABELLED, format_of, not_read, read_annotations, why_unread
from lexgraph.annotations.marks import StatedReleases, is_release_comment
from lexgraph.annotations.records import Annotation, Change, Edit, MalformedRecord
from lexgraph.annotations.words import Words
from lexgraph.archives import BLOCK_BYTES, InputFile, files_in, is_container, is_hidden, walk, zip_members
from lexgraph.errors import InputError, LexgraphError
from lexgraph.files import move_to_free_name, output, scratch
from lexgraph.tabular import RecordList

Content = Iterator[bytes]
Target = str | PathLike[str] | BinaryIO


class Case(NamedTuple):
    """A predicate, or a record or file that cannot be read, which was left as it was."""

    file: str
    line: int
    code: str
    message: str
    roleset: str = ""
    candidates: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.code} {self.message}"


class Relabelled(NamedTuple):
    changes: Mapping[int, Change]  # by each predicate's place in the annotation
    marks: Sequence[str] = ()  # comments to stand above it


class Rewriter:
    """Rewrites files as `relabel` says, and lists what it cannot read."""

    header = ""  # the comment that a file gains if any predicate has a `Change`, even an empty one
    mark_of_malformed = ""

    def __init__(self, words: Words | None = None) -> None:
        self.words = words
        self.cases = RecordList[Case]((), Case._fields)
        self.copied: list[str] = []  # a folder's other files, which show no annotation
        self.files_read = 0

    def relabel(self, file: InputFile, annotation: Annotation) -> Relabelled:
        raise NotImplementedError

    def new_name(self, name: str) -> str:
        """Of a folder's file that is rewritten."""
        return name

    def content(self, file: InputFile) -> Content | None:
        """None if the file holds no annotation."""
        if (format := format_of(file)) not in LABELLED:
            return None
        self.files_read += 1
        return self.rewritten(file, format)

    def rewritten(self, file: InputFile, format: str) -> Content:
        return patched(file, self._edits(file, format))

    def _edits(self, file: InputFile, format: str) -> Iterator[Edit]:
        rewrite, has_comments = FORMATS[format].rewrite, FORMATS[format].has_comments
        assert rewrite
        stated, edits, above, has_changes = (
            StatedReleases(file.name),
            list[Edit](),
            dict[int, list[str]](),
            False,
        )

        def on_error(error: InputError) -> None:
            self.cases.append(Case(error.file, error.line, "malformed", error.cause))
            if isinstance(error, MalformedRecord) and has_comments:
                above[error.first_row] = list(filter(None, [self.mark_of_malformed]))

        for annotation in read_annotations(file, format, on_error, self.words, stated):
            changes, marks = self.relabel(file, annotation)
            if has_comments:
                has_changes = has_changes or bool(changes)
                above[annotation.line] = list(marks)
                edits += rewrite(annotation, changes, ()) if changes else ()
            elif changes or marks:
                marks = [self.header, *marks] if self.header else marks
                yield from rewrite(annotation, changes, marks)
        if has_changes and self.header:
            first, is_release = min(above), is_release_comment(self.header)
            edits += [Edit(line, self.header) for line in stated.lines if is_release]
            if not (is_release and any(line < first for line in stated.lines)):
                above[first].insert(0, self.header)
        if has_changes or not self.header:
            comments = [Edit(line, "\n".join([*marks, ""]), 0, 0) for line, marks in above.items() if marks]
            yield from sorted(comments + edits, key=_PLACE)

    def pass_over(self, file: InputFile, is_hidden: bool) -> None:
        """Name a file that is copied as it is."""
        try:
            cause = why_unread(file)
        except InputError as error:
            cause = error.cause
        if cause:
            self.unread(file.name, "hidden files and backups are not read" if is_hidden else cause)
        else:
            self.copied.append(file.name)

    def unread(self, name: str, cause: str) -> None:
        self.cases.append(Case(name, 1, "unread", f"not converted: {cause}"))


_PLACE = attrgetter("line", "start")


def patched(file: InputFile, edits: Iterable[Edit]) -> Content:
    """The file's decompressed bytes with edits, which come in the order of their places.

    An edit's text may be several lines. Line endings and a byte order mark stay as they were.
    """
    pending = groupby(edits, attrgetter("line"))
    edited, own = next(pending, (0, iter(())))
    with file.open() as stream:
        text = io.TextIOWrapper(stream, "utf-8", "surrogateescape", newline="")
        ending, first = "\n", 1
        while lines := text.readlines(BLOCK_BYTES):
            # A last line without an ending takes that of the line before it.
            ending = _ending(lines[-1]) or _ending(lines[len(lines) - 2]) or ending
            while 0 < edited < first + len(lines):
                bare = (line := lines[edited - first]).rstrip("\r\n")
                has_mark, own_ending = bare.startswith("\ufeff"), line[len(bare) :]
                lines[edited - first] = _edited(bare, own, own_ending or ending, has_mark) + own_ending
                edited, own = next(pending, (0, iter(())))
            first += len(lines)
            yield "".join(lines).encode("utf-8", "surrogateescape")


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def _edited(line: str, edits: Iterable[Edit], ending: str, has_mark: bool) -> str:
    pieces, line, done = [line[:has_mark]], line[has_mark:], 0
    for _, text, start, end in edits:
        pieces += line[done:start], text.replace("\n", ending)
        done = len(line) if end is None else end
    return "".join(pieces) + line[done:]


def rewrite_path(
    rewriter: Rewriter, source: str | PathLike[str], target: Target, replace: bool = False
) -> None:
    """A file into a new file or a stream, or a folder or zip into a new folder.

    `replace` allows a target file that exists, but never the source.
    """
    path = Path(source)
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
                raise not_read(path, files_in(path), LABELLED)
            move_to_free_name(unfinished, target)
    elif (content := rewriter.content(file := InputFile(path))) is None:
        raise not_read(path, [file], LABELLED)
    elif isinstance(target, Path):
        with output(target, force=replace) as stream:
            _write_converted(stream, content, target.suffix.lower() == ".gz")
    else:
        with tempfile.TemporaryFile() as whole:
            _write_converted(whole, content, False)
            whole.seek(0)
            shutil.copyfileobj(whole, target)
    rewriter.cases.sort(key=lambda case: (case.file, case.line))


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
        elif (content := _content(rewriter, InputFile(path))) is None:
            shutil.copy2(path, new)
        else:
            new = new.with_name(rewriter.new_name(new.name))
            with new.open("xb") as stream:
                _write(stream, InputFile(path), content)
            shutil.copymode(path, new)


def _copy_unopened(rewriter: Rewriter, path: Path, new: Path, kind: str) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.copytree(path, new, symlinks=True)
    else:
        shutil.copy2(path, new, follow_symlinks=path.is_file())
    if path.is_file():
        rewriter.pass_over(InputFile(path), is_hidden=True)
    else:
        rewriter.copied.append(f"{path} ({kind})")


def _write_zip(rewriter: Rewriter, source: Path, target: Path) -> None:
    """A zip in a folder stays a zip."""
    try:
        members = zip_members(source)
    except InputError as error:
        rewriter.unread(error.file, error.cause)
        members = []
    files = [InputFile(source, member.filename) for member in members]
    jobs = [
        None if member.is_dir() else _content(rewriter, file)
        for member, file in zip(members, files, strict=True)
    ]
    if all(content is None for content in jobs):
        shutil.copy2(source, target)
        return
    with zipfile.ZipFile(target, "x") as archive:
        for member, file, content in zip(members, files, jobs, strict=True):
            # Writing changes the entry, which the source's reader still needs.
            entry = copy(member)
            entry.filename = member.filename if content is None else rewriter.new_name(member.filename)
            with archive.open(entry, "w") as stream:
                _write(stream, file, content)


def _unpack(rewriter: Rewriter, source: Path, target: Path) -> None:
    for member in zip_members(source):
        file, name = InputFile(source, member.filename), Path(member.filename)
        if name.anchor or ".." in name.parts:
            raise InputError(file.name, 0, "its name leads outside the archive")
        (target / (name if member.is_dir() else name.parent)).mkdir(parents=True, exist_ok=True)
        if not member.is_dir():
            content = _content(rewriter, file)
            with (target / (name if content is None else rewriter.new_name(str(name)))).open("xb") as stream:
                _write(stream, file, content)


def _content(rewriter: Rewriter, file: InputFile) -> Content | None:
    """None for a file that is to be copied, which is then named."""
    hidden = is_hidden(file.member)
    content = None if hidden else rewriter.content(file)
    if content is None:
        rewriter.pass_over(file, hidden)
    return content


def _write(stream: IO[bytes], file: InputFile, content: Content | None) -> None:
    if content is None:
        with file.open_stored() as original:
            shutil.copyfileobj(original, stream)
    else:
        _write_converted(stream, content, file.is_gzipped())


def _write_converted(stream: IO[bytes], content: Content, gzipped: bool) -> None:
    with gzip.GzipFile("", "wb", 6, stream, mtime=0) if gzipped else nullcontext(stream) as out:
        out.writelines(content)
