"""Writes converted files: whole or not at all, and never over their input."""

import gzip
import shutil
import tempfile
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from lexgraph.annotations.files import InputFile, files_in, is_container, patched
from lexgraph.errors import InputError, LexgraphError
from lexgraph.files import replacing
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
    jobs = [(file, rewriter.edits(file)) for file in files_in(path)]
    if all(edits is None for _, edits in jobs):
        raise InputError(str(path), 0, f"{'holds no' if is_container(path) else 'is not'} {_FORMATS}")
    if isinstance(target, str | PathLike):
        _refuse_to_overwrite(path, Path(target), replace)
        if is_container(path):
            _write_folder(path, Path(target), jobs)
        else:
            with replacing(Path(target)) as stream:
                _write(stream, *jobs[0], Path(target))
    elif is_container(path):
        raise LexgraphError(f"{path} holds several files; name a new folder to write them to, with --output")
    else:
        with tempfile.TemporaryFile() as whole:
            _write(whole, *jobs[0], Path())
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


def _write_folder(source: Path, target: Path, jobs: list[tuple[InputFile, Edits | None]]) -> None:
    with tempfile.TemporaryDirectory(prefix=".migrate-", dir=target.parent) as scratch:
        unfinished = Path(scratch, target.name)
        for file, edits in jobs:
            name = file.path.relative_to(source) / file.member
            if name.is_absolute() or ".." in name.parts:
                raise InputError(file.name, 0, "its name leads outside the archive")
            (unfinished / name).parent.mkdir(parents=True, exist_ok=True)
            with (unfinished / name).open("xb") as stream:
                _write(stream, file, edits, name)
        unfinished.rename(target)


def _write(stream: BinaryIO, file: InputFile, edits: Edits | None, name: Path) -> None:
    is_packed = name.suffix.lower() == ".gz"
    with gzip.GzipFile(name.name, "wb", 6, stream, mtime=0) if is_packed else nullcontext(stream) as out:
        if edits is None:
            with file.open() as original:
                shutil.copyfileobj(original, out)
        else:
            out.writelines(patched(file, edits))
