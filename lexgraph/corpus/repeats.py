"""FrameNet's files of lexical units repeat its full-text annotation, which must count only once."""

import re
from collections.abc import Iterable

from lexgraph.annotations.files import InputFile, root_of
from lexgraph.corpus.inputs import Source
from lexgraph.corpus.workspace import Corpus

_UNIT, _FULL_TEXT = "lexUnit", "fullTextAnnotation"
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


def _ids_in(files: Iterable[InputFile]) -> set[str]:
    return {id for file in files for line in file.lines() for id in _ANNOTATION_ID.findall(line)}


def _stored_ids(corpus: Corpus) -> dict[str, set[str]]:
    from lexgraph.corpus import database

    stored: dict[str, set[str]] = {}
    for (id,) in database.rows(f"SELECT id FROM {database.parquet(corpus.instance_paths())} WHERE id != ''"):
        root, _, number = id.partition("/")
        stored.setdefault(root, set()).add(number)
    return stored
