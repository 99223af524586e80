"""What comes twice counts once: FrameNet's `lu/` repeats its full text, and files are saved in part."""

import re
from collections.abc import Iterable
from pathlib import Path

from lexgraph.annotations.formats import root_of
from lexgraph.archives import InputFile
from lexgraph.corpus.inputs import Source
from lexgraph.corpus.workspace import Corpus

_UNIT, _FULL_TEXT = "lexUnit", "fullTextAnnotation"
# Fewer can be in two texts by chance: "Thanks", "See the attached file".
_FEWEST_IN_A_PART = 10
_ANNOTATION_ID = re.compile(r'<annotationSet\b[^>]*\sID="(\d+)"')


def repeated_annotations(fresh: list[Source], earlier: Corpus | None) -> frozenset[str]:
    """The `Instance.id`s to pass over: those that the other kind of file has brought, or brings now."""
    roots = {source.file: root_of(source.file) for source in fresh if source.format == "framenet"}
    full_texts = [file for file, root in roots.items() if root == _FULL_TEXT]
    stored = _stored_ids(earlier) if earlier and roots else {}
    has_units = _UNIT in roots.values()
    coming = _ids_in(full_texts) if has_units or _UNIT in stored else set()
    repeated = {f"{_FULL_TEXT}/{id}" for id in coming & stored.get(_UNIT, set())}
    if has_units:
        repeated.update(f"{_UNIT}/{id}" for id in coming | stored.get(_FULL_TEXT, set()))
    return frozenset(repeated)


def parts_of_files(paths: list[Path]) -> list[tuple[str, str]]:
    """Each (part, whole) of these segments' files, where the whole has every instance that the part has."""
    from lexgraph.corpus import database

    labelled = f"(FROM {database.parquet(paths)} WHERE release != '' AND id = '')"
    # One sentence or document of each file rules out nearly every pair, and is far quicker to read.
    candidates = database.rows(f"""
        WITH texts AS MATERIALIZED (
            SELECT DISTINCT file, hash(if(token = '', text, document)) AS text FROM {labelled}
        ), probes AS (SELECT file, min(text) AS text FROM texts GROUP BY file)
        SELECT probes.file, texts.file FROM probes JOIN texts USING (text) WHERE probes.file != texts.file
    """)
    if not candidates:
        return []
    files = database.listed({file for pair in candidates for file in pair})
    # A stand-off line says where it is; a sentence's number changes when its file is cut.
    place = "if(token = '', hash(text, position, head), hash(document, sentence, token, pointer))"
    return database.rows(f"""
        WITH instances AS MATERIALIZED (
            SELECT DISTINCT file, hash({place}, roleset, release, role) AS instance
            FROM {labelled} WHERE file IN {files}
        ), files AS (
            SELECT file, count(*) AS size, min(instance) AS probe FROM instances
            GROUP BY file HAVING size >= {_FEWEST_IN_A_PART}
        ), candidates AS (
            SELECT files.file AS part, instances.file AS whole, size
            FROM files JOIN instances ON instance = probe AND instances.file != files.file
        )
        SELECT part, whole FROM candidates
        JOIN instances AS own ON own.file = part
        JOIN instances AS other ON other.file = whole AND other.instance = own.instance
        GROUP BY part, whole, size HAVING count(*) = size ORDER BY part, whole
    """)


def _ids_in(files: Iterable[InputFile]) -> set[str]:
    return {id for file in files for line in file.lines() for id in _ANNOTATION_ID.findall(line)}


def _stored_ids(corpus: Corpus) -> dict[str, set[str]]:
    from lexgraph.corpus import database

    stored: dict[str, set[str]] = {}
    for (id,) in database.rows(f"SELECT id FROM {database.parquet(corpus.instance_paths())} WHERE id != ''"):
        root, _, number = id.partition("/")
        stored.setdefault(root, set()).add(number)
    return stored
