"""The verb × role × filler tensor, made a few verbs at a time so that memory stays bounded."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow.parquet as pq

from lexgraph import files
from lexgraph.corpus import database
from lexgraph.corpus.database import LABELLING
from lexgraph.corpus.profiles import counts_of, singulars
from lexgraph.corpus.resolving import Labelling, Resolver
from lexgraph.corpus.workspace import Corpus
from lexgraph.errors import LexgraphError
from lexgraph.ids import shown_id
from lexgraph.listing import runs

# Against the three being independent, within one language.
_PMI = "log2(count * total::DOUBLE * total / verb_total / role_total / filler_total)"
WEIGHTS = {"count": "", "pmi": f", {_PMI} AS pmi", "lmi": f", count * {_PMI} AS lmi"}
_MARGINS = {
    "total": "language",
    "verb_total": "language, verb",
    "role_total": "language, role",
    "filler_total": "language, filler",
}
_ROWS_AT_ONCE = 800_000

# A labelling's fields and a role as it was labelled, then its verb and its role in the tensor.
_Renaming = tuple[str, ...]


def write_tensor(
    corpora: Sequence[Corpus],
    resolver: Resolver,
    path: Path,
    weight: str,
    by_sense: bool,
    min_count: int,
    force: bool = False,
) -> int:
    """Returns the number of cells. By sense it has every predicate, and otherwise only the verbs."""
    if weight not in WEIGHTS:
        raise LexgraphError(f"{weight!r} is not a weight: use {', '.join(WEIGHTS)}")
    if path.suffix.lower() not in (".parquet", ".pq"):
        raise LexgraphError(f"the tensor is written as Parquet: name the file {path.stem}.parquet")
    # Beside the result, since the system's temporary folder may be in memory.
    with files.output(path, command="corpus tensor", force=force) as file, files.scratch(path) as scratch:
        scratch.mkdir()
        parts = list(_cells(corpora, resolver, by_sense, scratch))
        if not parts:
            raise LexgraphError("these corpora have no words: add stand-off lines with --trees")
        margins = "".join(_margins(parts, scratch)) if WEIGHTS[weight] else ""
        cells, finished = 0, [part.with_suffix(".done") for part in parts]
        for part, done in zip(parts, finished, strict=True):
            query = f"""
                SELECT language, verb, role, filler, count {WEIGHTS[weight]}
                FROM {database.parquet([part])} {margins}
                WHERE count >= {int(min_count)} ORDER BY language, verb, role, filler"""
            cells += database.copy(query, done, threads=1)
        with pq.ParquetWriter(file, pq.read_schema(finished[0]), compression="zstd") as writer:
            for done in finished:
                writer.write_table(pq.ParquetFile(done).read())
    return cells


def _cells(corpora: Sequence[Corpus], resolver: Resolver, by_sense: bool, scratch: Path) -> Iterator[Path]:
    """Files of cells that share no verb, in the verbs' order."""
    wanted = f"kind = 'filler' AND ({bool(by_sense)} OR pos = 'v')"
    fillers = f"(FROM {counts_of(corpora)} WHERE {wanted})"
    lemmas = singulars(fillers, resolver)
    for number, verbs in enumerate(runs(_verbs(fillers, resolver, by_sense), _ROWS_AT_ONCE)):
        renamings = [renaming for verb in verbs for renaming in verb]
        renamed = database.table(f"{LABELLING}, role, verb, today", renamings)
        query = f"""
            SELECT language, verb, today AS role, coalesce(singular, value) AS filler, sum(n)::BIGINT AS count
            FROM (FROM {counts_of(corpora, {renaming[0] for renaming in renamings})} WHERE {wanted})
            JOIN {renamed} USING ({LABELLING}, role) LEFT JOIN {lemmas} USING (value, detail) GROUP BY ALL"""
        database.copy(query, part := scratch / f"cells-{number}", threads=1)
        yield part


def _verbs(fillers: str, resolver: Resolver, by_sense: bool) -> list[tuple[list[_Renaming], int]]:
    """Each verb's renamings, and how many rows of counts it has."""
    renamings: dict[tuple[str, str], list[_Renaming]] = defaultdict(list)
    sizes: dict[tuple[str, str], int] = defaultdict(int)
    for *fields, role, size in database.rows(
        f"SELECT {LABELLING}, role, count(*) FROM {fillers} GROUP BY ALL"
    ):
        labelling = Labelling(*fields)
        key, guessed, _ = resolver.resolve(labelling)
        verb = shown_id(key) if by_sense and not guessed else labelling.lemma
        renamings[labelling.language, verb].append((*fields, role, verb, resolver.role(labelling, role)))
        sizes[labelling.language, verb] += size
    return [(renamings[verb], sizes[verb]) for verb in sorted(sizes)]


def _margins(parts: list[Path], scratch: Path) -> Iterator[str]:
    for name, by in _MARGINS.items():
        sums = f"SELECT {by}, sum(count)::BIGINT AS {name} FROM {database.parquet(parts)} GROUP BY ALL"
        database.copy(sums, scratch / name, threads=1)
        yield f" JOIN {database.parquet([scratch / name])} AS {name}s USING ({by})"
