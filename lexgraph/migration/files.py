"""Writes converted files: whole or not at all, and never over their input."""

import gzip
import shutil
import tempfile
import zipfile
from contextlib import nullcontext
from copy import copy
from os import PathLike
from pathlib import Path
from typing import IO, BinaryIO

from lexgraph.annotations.formats import patched
from lexgraph.archives import InputFile, is_container, is_hidden, walk, zip_members
from lexgraph.errors import InputError, LexgraphError
from lexgraph.files import move_to_free_name, output, scratch
from lexgraph.migration.converter import Converter
from lexgraph.migration.rewriter import Edits, Migration, Rewriter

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
