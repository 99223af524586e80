"""An added lexicon as the workspace keeps it: one zip, so that it is replaced whole or not at all.

lexicons/NAME.zip
    lexicon.json    the format version, and what the user said of it
    files/…         the user's files, byte for byte
"""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lexgraph import data, ids
from lexgraph.archives import File, FileSet, InputFile, files_in
from lexgraph.curate import saving
from lexgraph.errors import InputError, LexgraphError
from lexgraph.languages import covers, language_tag
from lexgraph.ontology.terms import VOCABULARIES
from lexgraph.places import LEXICONS_FOLDER

FORMAT_VERSION = 1
UNKNOWN = "unknown"
MAX_LEXICON_BYTES = 2**28

_MANIFEST, _FILES = "lexicon.json", "files/"
_FIRST_NAME_AT = 30  # bytes into a zip
# The graph's other sources and named graphs.
_OTHER_NAME = re.compile(r"drafts|reviews|inferred|findings|metadata|ontology|alternations|(corpus|words)-.*")


class Description(NamedTuple):
    """What the user said of a lexicon."""

    name: str
    language: str
    title: str = ""
    version: str = UNKNOWN
    licence: str = UNKNOWN
    credit: str = ""
    skip_bad_files: bool = False


def checked_name(typed: str) -> str:
    name = typed.strip().lower()
    if not re.fullmatch(ids.LEXICON_NAME, name):
        rule = "up to 32 letters from a to z, digits, hyphens and underscores, starting with a letter"
        raise LexgraphError(f"{typed[:80]!r} cannot name a lexicon: use {rule}, as in `lexicon add pt PATH`")
    is_taken = name in VOCABULARIES or name in data.table("pins") or _OTHER_NAME.fullmatch(name)
    if is_taken or not ids.is_added(f"{name}:"):
        raise LexgraphError(
            f"{name!r} already names something in the graph: choose another, such as my-{name}"
        )
    return name


def checked_language(typed: str) -> str:
    language = language_tag(typed)
    if covers(language, "en"):
        raise LexgraphError(
            "an added lexicon is another language's: give your own English frame files with "
            "`lexgraph build --source propbank=PATH`, or keep a few as drafts"
        )
    return language


def path_of(workspace: Path, name: str) -> Path:
    return workspace / LEXICONS_FOLDER / f"{name}.zip"


def paths_in(workspace: Path) -> list[Path]:
    return sorted((workspace / LEXICONS_FOLDER).glob("[!.]*.zip"))


def is_stored_lexicon(path: Path) -> bool:
    """As opposed to a file of the user's own that lies in the folder. A damaged one is known by its start."""
    try:
        return _MANIFEST in FileSet(path).glob(_MANIFEST)
    except InputError:
        return not (start := saving.read(path).data) or start[_FIRST_NAME_AT:].startswith(_MANIFEST.encode())


def packed(description: Description, files: Sequence[File]) -> bytes:
    """The same files give the same bytes."""
    manifest = {"format": FORMAT_VERSION, **description._asdict()}
    del manifest["name"]  # which is the file's, so that it may be renamed
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MANIFEST), json.dumps(manifest, ensure_ascii=False, indent=2))
        for file in files:
            archive.writestr(zipfile.ZipInfo(_FILES + file.name), file.data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def description_in(path: Path) -> Description:
    if not is_stored_lexicon(path):
        advice = "move it out of this folder, and give it to `lexgraph lexicon add`"
        raise InputError(str(path), 0, f"was not written by lexgraph: {advice}")
    try:
        fields = json.loads(FileSet(path).read(_MANIFEST))
        if fields.pop("format") > FORMAT_VERSION:
            raise ValueError("a later lexgraph wrote it, and an upgrade would read it")
        description = Description(path.stem, **fields)
        if not all(isinstance(text, str) for text in description[:-1]):
            raise TypeError("a field is no text")
        if (checked_name(path.stem), checked_language(description.language)) != description[:2]:
            raise ValueError("its name or language is not as `lexicon add` writes it")
    except (LexgraphError, ValueError, KeyError, TypeError, AttributeError) as error:
        cause = error.cause if isinstance(error, InputError) else error
        raise InputError(str(path), 0, f"cannot be used ({cause}): {_advice(path)}") from error
    return description


def _advice(path: Path) -> str:
    return f"add the lexicon again with --replace, or run `lexgraph lexicon remove {path.stem}`"


def stored_files(path: Path) -> list[File]:
    own = [file for file in files_in(path) if file.member.startswith(_FILES)]
    if not own:
        raise InputError(str(path), 0, f"holds no files: {_advice(path)}")
    return read_all(path, own, [file.member.removeprefix(_FILES) for file in own])


def read_all(path: Path, files: Sequence[InputFile], names: Sequence[str]) -> list[File]:
    found, size = [], 0
    for file, name in zip(files, names, strict=True):
        found.append(File(name, file.read().data))
        if (size := size + len(found[-1].data)) > MAX_LEXICON_BYTES:
            raise InputError(str(path), 0, f"its files are over the limit of {MAX_LEXICON_BYTES >> 20} MB")
    return found


def digest(files: Sequence[File]) -> str:
    return hashlib.sha256(b"".join(file.data for file in files)).hexdigest()
