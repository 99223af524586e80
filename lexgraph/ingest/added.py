"""A lexicon that a user adds: frame files in any of PropBank's formats, or tables like the Finnish ones."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from lexgraph.archives import File
from lexgraph.errors import InputError
from lexgraph.ingest import finnish, table, xml
from lexgraph.ingest.propbank import read_frame_files
from lexgraph.model import Finding, Lexicon, Location

FRAME_SUFFIXES, TABLE_SUFFIXES = (".xml",), (".tsv", ".csv", ".txt")
MAX_ROLESETS = 50_000

# A slash parts a roleset's key from those of its aliases and examples.
_NOT_IN_AN_ID = re.compile(r"[/\x00-\x1f]")


def kind_of_file(file: File) -> str:
    """`frames`, `framesets` or `roles`. It is empty for a file that is no part of a lexicon."""
    if file.name.lower().endswith(FRAME_SUFFIXES):
        return "frames"
    if file.name.lower().endswith(TABLE_SUFFIXES):
        for kind, columns in ("roles", finnish.ROLE_COLUMNS), ("framesets", finnish.FRAMESET_COLUMNS):
            if table.has_header(file, columns):
                return kind
    return ""


def read(name: str, language: str, files: Sequence[File], skip_bad_files: bool = False) -> Lexicon:
    """All the files are frame files, or all are tables."""
    skipped: list[Finding] = []

    def reject(location: Location, cause: str) -> None:
        if not skip_bad_files:
            raise InputError(*location, f"{cause}; mend it, or add the lexicon with --skip-bad-files")
        skipped.append(Finding("file-skipped", name, location, "", cause))

    def rows(kind: str, columns: tuple[str, ...]) -> list[finnish.IdAndRow]:
        own = (file for file in files if kind_of_file(file) == kind)
        return [row for file in own for row in finnish.rows(file, columns, reject)]

    if kind_of_file(files[0]) == "frames":
        renamed: list[tuple[Location, str]] = []
        lexicon = read_frame_files(name, _documents(files, reject, renamed), reject)
        for location, id in renamed:
            message = f"{id}: an id cannot hold a slash, so it is read as {(new := id.replace('/', '_'))}"
            lexicon.findings.append(Finding("roleset-id-irregular", name, location, f"{name}:{new}", message))
        lexicon.rolesets = [roleset._replace(language=language) for roleset in lexicon.rolesets]
    else:
        tables = rows("framesets", finnish.FRAMESET_COLUMNS), rows("roles", finnish.ROLE_COLUMNS)
        lexicon = finnish.read_tables(name, "", language, *tables, reject)
    for roleset in lexicon.rolesets:
        if match := _NOT_IN_AN_ID.search(roleset.id):
            raise InputError(*roleset.location, f"the id {roleset.id!r} holds {match[0]!r}: rename it")
    if len(lexicon.rolesets) > MAX_ROLESETS:
        cause = f"from here on the lexicon is over the limit of {MAX_ROLESETS:,} rolesets"
        raise InputError(*lexicon.rolesets[MAX_ROLESETS].location, cause)
    lexicon.versions, lexicon.findings = {name: ""}, lexicon.findings + skipped
    return lexicon


def _documents(
    files: Sequence[File], reject: table.Reject, renamed: list[tuple[Location, str]]
) -> Iterator[tuple[str, xml.Element]]:
    """`renamed` gets the ids that hold a slash, as a pair of aspects may."""
    for file in files:
        try:
            root = xml.parse(file)
        except InputError as error:
            reject(Location(error.file, error.line), error.cause)
            continue
        # Some editors store a letter apart from its accent, and nobody types it so.
        for element in root.iter("predicate", "roleset", "alias"):
            element.text = element.text and unicodedata.normalize("NFC", element.text)
            for attribute in {"lemma", "id"}.intersection(element.attrib):
                element.set(attribute, unicodedata.normalize("NFC", element.attrib[attribute]))
            if "/" in (id := element.get("id", "").strip()):
                renamed.append((Location(file.name, element.sourceline or 0), id))
                element.set("id", id.replace("/", "_"))
        yield file.name, root
