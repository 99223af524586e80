"""The verb × role × filler tensor."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from lexgraph.corpus import database
from lexgraph.corpus.counts import LABELLING
from lexgraph.corpus.profiles import counts_of
from lexgraph.corpus.resolving import Labelling, Resolver
from lexgraph.corpus.workspace import Corpus
from lexgraph.errors import LexgraphError
from lexgraph.keys import shown_id

# Against the three being independent, within one language.
_PMI = "log2(count * total::DOUBLE * total / verb_total / role_total / filler_total)"
WEIGHTS = {"count": "", "pmi": f", {_PMI} AS pmi", "lmi": f", count * {_PMI} AS lmi"}


def write_tensor(
    corpora: Sequence[Corpus], resolver: Resolver, path: Path, weight: str, by_sense: bool, min_count: int
) -> int:
    """Returns the number of cells. By sense it has every predicate, and otherwise only the verbs."""
    if weight not in WEIGHTS:
        raise LexgraphError(f"{weight!r} is not a weight: use {', '.join(WEIGHTS)}")
    if path.suffix.lower() not in (".parquet", ".pq"):
        raise LexgraphError(f"the tensor is written as Parquet: name the file {path.stem}.parquet")
    fillers = f"(FROM {counts_of(corpora)} WHERE kind = 'filler' AND ({by_sense} OR pos = 'v'))"
    roles = []
    for *fields, role in database.rows(f"SELECT DISTINCT {LABELLING}, role FROM {fillers}"):
        labelling = Labelling(*fields)
        key, guessed, _ = resolver.resolve(labelling)
        verb = shown_id(key) if by_sense and not guessed else labelling.lemma
        roles.append((*fields, role, verb, resolver.role(labelling, role)))
    if not roles:
        raise LexgraphError("these corpora have no words: add stand-off lines with --trees")
    plurals = database.rows(f"SELECT DISTINCT value FROM {fillers} WHERE detail = 'plural'")
    singulars = [(plural, "plural", resolver.catalogue.singular(plural)) for (plural,) in plurals]
    with tempfile.TemporaryDirectory() as scratch:
        renamed = _table(Path(scratch, "roles"), f"{LABELLING}, role, verb, today", roles)
        lemmas = _table(Path(scratch, "plurals"), "value, detail, singular", singulars)
        cells = f"""
            SELECT language, verb, today, coalesce(singular, value) AS filler, sum(n)::BIGINT AS count
            FROM {fillers} JOIN {renamed} USING ({LABELLING}, role) LEFT JOIN {lemmas} USING (value, detail)
            GROUP BY ALL"""
        margins = "".join(
            f" JOIN (SELECT {by}, sum(count) AS {name} FROM cells GROUP BY ALL) USING ({by})"
            for name, by in _MARGINS.items()
            if WEIGHTS[weight]
        )
        query = f"""
            WITH cells (language, verb, role, filler, count) AS ({cells})
            SELECT language, verb, role, filler, count {WEIGHTS[weight]}
            FROM cells {margins} WHERE count >= {int(min_count)} ORDER BY language, verb, role, filler"""
        return database.copy(query, path)


_MARGINS = {
    "total": "language",
    "verb_total": "language, verb",
    "role_total": "language, role",
    "filler_total": "language, filler",
}


def _table(path: Path, header: str, rows: Sequence[tuple[str, ...]]) -> str:
    names = header.split(", ")
    columns = [pa.array([row[place] for row in rows], pa.string()) for place in range(len(names))]
    pq.write_table(pa.table(columns, names), path)
    return database.parquet([path])
