"""Mappings as SSSOM TSV, for exports and for the user's reviews.

The predicates are our own: SSSOM's tools merge whatever `skos:closeMatch` or `skos:exactMatch` joins.
"""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TextIO
from urllib.parse import quote

from lexgraph.files import inert
from lexgraph.ids import SOURCE_OF
from lexgraph.ontology.terms import LG, Iris

UNSPECIFIED_LICENCE = "https://w3id.org/sssom/license/unspecified"
COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "predicate_modifier", "object_id", "object_label"),
    *("mapping_justification", "confidence", "comment"),
)
_PLAIN_KEY = re.compile(r"\w+:[\w.~-]+", re.ASCII)


class MappingRow(NamedTuple):
    subject: str  # key
    relation: str
    object: str  # key
    justification: str  # a term of SEMAPV, such as ManualMappingCuration or CompositeMatching
    confidence: float | None = None  # SSSOM reads none as 1
    negated: bool = False
    comment: str = ""
    subject_label: str = ""
    object_label: str = ""
    more: Sequence[str] = ()  # a cell for each of `more_columns`


def write_sssom(
    file: TextIO,
    rows: Iterable[MappingRow],
    iris: Iris,
    metadata: Mapping[str, object],
    more_columns: Sequence[str] = (),
) -> None:
    """Stream the rows, one line each. `metadata` holds the set's slots: `mapping_set_id` at least."""
    import yaml

    prefixes = {prefix: iris.iri(f"{prefix}:") for prefix in (*SOURCE_OF, *iris.lexicons)} | {"lg": LG.iri}
    own_prefixes = metadata.get("curie_map")
    header = {"license": UNSPECIFIED_LICENCE, **metadata}
    header["curie_map"] = (own_prefixes if isinstance(own_prefixes, dict) else {}) | prefixes
    for line in yaml.safe_dump(header, allow_unicode=True, width=2**30).splitlines():
        file.write(f"#{line}\n")
    writer = csv.writer(file, delimiter="\t", lineterminator="\n")
    writer.writerow(map(inert, (*COLUMNS, *more_columns)))
    one_line = lru_cache(maxsize=4096)(lambda cell: inert(" ".join(cell.split())))  # most cells recur
    for row in rows:
        cells = (
            *(curie(iris, row.subject), row.subject_label, f"lg:{row.relation}"),
            *("Not" if row.negated else "", curie(iris, row.object), row.object_label),
            *(f"semapv:{row.justification}", "" if row.confidence is None else str(row.confidence)),
            *(row.comment, *row.more),
        )
        writer.writerow(map(one_line, cells))


def curie(iris: Iris, key: str) -> str:
    """In ASCII, as the `sssom` package drops any other row without a word."""
    if _PLAIN_KEY.fullmatch(key):
        return key
    return quote(iris.iri(key).removeprefix(iris.base).replace("/", ":", 1), safe=":/%")
