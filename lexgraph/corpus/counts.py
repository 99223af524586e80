"""A corpus's counts: everything that a profile needs, sorted so that one roleset's rows lie together.

kind     role  value                                                         detail
valence        the arguments in order, each `role side marker`, between tabs  the voice
shape    ARG1  function, marker, case, edge and rule, between tabs
filler   ARG1  the head word                                                 its class

Every instance has one valence, so those rows also count the instances. Each row also has the labelling:
roleset, release, language, lemma and pos. The side is `<` for a subject, or without a parse for whatever
precedes the predicate; `^` for what precedes it and is not parsed as its subject; `>` for an object or an
oblique; and `~` for a clause, a predicative or an adverb.

Format 1 has `pattern` rows in place of `valence`, with only `<` and `>`. They still count the instances, and
`valences_of` makes the rest again from the segments.
"""

import os
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from lexgraph.corpus import database
from lexgraph.corpus.batches import runs

LABELLING = "roleset, release, language, lemma, pos"
COUNTS_INSTANCES = "kind IN ('valence', 'pattern')"
_ROW_GROUP = 16_384
_INSTANCES_AT_ONCE = 300_000
_ROWS_MERGED_AT_ONCE = 800_000

# References (R-) and continuations (C-) are parts of an argument that is counted already.
_WHOLE = "role[1:2] NOT IN ('R-', 'C-')"
# Without a parse, a clause is known by its head.
_IS_NOT_NOMINAL = """(function[i] IN ('clause', 'complement')
    OR function[i] IN ('', 'modifier') AND word_class[i] IN ('verb', 'adjective', 'adverb'))"""
# `the money that we gave her` is `gave her the money`, and no third way to use the verb.
_ORDER = "[if(function[j] = 'indirect object', 0, word) FOR word, j IN start]"
_VALENCES = f"""
SELECT {LABELLING}, 'valence' AS kind, '' AS role, coalesce(array_to_string([
    role[i] || CASE
        WHEN function[i] = 'subject' THEN ' < '
        WHEN function[i] IN ('', 'modifier') AND start[i] < position AND marker[i] = ''
            THEN if(function[i] = '' AND edge[i] = '', ' < ', ' ^ ')
        WHEN function[i] IN ('object', 'indirect object') THEN ' > '
        ELSE if({_IS_NOT_NOMINAL}, ' ~ ', ' > ') || if(marker[i] = '', noun_case[i], marker[i]) END
    FOR i IN list_grade_up({_ORDER})
    IF role[i][1:2] NOT IN ('R-', 'C-') AND NOT starts_with(role[i], 'ARGM')
        AND function[i] NOT IN ('understood', 'second layer')
], chr(9)), '') AS value, voice AS detail, count(*) AS n
FROM {{instances}} GROUP BY ALL
"""
_SHAPES = f"""
SELECT {LABELLING}, 'shape', role, concat_ws(chr(9), function, marker, noun_case, edge, rule), '', count(*)
FROM (
    SELECT {LABELLING}, unnest(role) AS role, unnest(function) AS function, unnest(marker) AS marker,
        unnest(noun_case) AS noun_case, unnest(edge) AS edge, unnest(rule) AS rule
    FROM {{instances}}
) WHERE {_WHOLE} GROUP BY {LABELLING}, role, function, marker, noun_case, edge, rule
"""
_FILLERS = f"""
SELECT {LABELLING}, 'filler', role, word, word_class, count(*)
FROM (
    SELECT {LABELLING}, unnest(role) AS role, unnest(word) AS word, unnest(word_class) AS word_class
    FROM {{instances}}
) WHERE word != '' AND {_WHOLE} GROUP BY ALL
"""


def write_counts(segments: list[Path], earlier: list[Path], folder: Path) -> list[Path]:
    """The counts of these segments, added to the earlier ones, as new files that share no roleset.

    DuckDB runs out of memory on one large grouping although it may spill, so each step is kept small.
    """
    names = (folder / f"counts-{os.urandom(8).hex()}.parquet" for _ in count())
    parts = []
    for instances in _chunks(segments):
        counts = " UNION ALL ".join(
            query.format(instances=instances) for query in (_VALENCES, _SHAPES, _FILLERS)
        )
        parts.append(_write(counts, next(names)))
    if len(parts) == 1 and not earlier:
        return parts
    everything = database.parquet(earlier + parts)
    sizes: list[tuple[str, int]] = database.rows(
        f"SELECT roleset, count(*) FROM {everything} GROUP BY ALL ORDER BY ALL"
    )
    merged = []
    for rolesets in runs(sizes, _ROWS_MERGED_AT_ONCE):
        between = f"roleset BETWEEN {database.literal(rolesets[0])} AND {database.literal(rolesets[-1])}"
        sums = f"SELECT * EXCLUDE n, sum(n)::BIGINT AS n FROM {everything} WHERE {between} GROUP BY ALL"
        merged.append(_write(sums, next(names)))
    return merged


def valences_of(segments: list[Path], rolesets: Iterable[str]) -> str:
    """SQL for the `valence` rows of these rolesets, from the instances themselves."""
    return _VALENCES.format(
        instances=f"(FROM {database.parquet(segments)} WHERE roleset IN {database.listed(rolesets)})"
    )


def predicates_in(counts: list[Path]) -> list[str]:
    name = "if(release = '', replace(lemma, ' ', '_'), roleset[instr(roleset, ':') + 1:])"
    query = f"SELECT DISTINCT {name} FROM {database.parquet(counts)} WHERE {COUNTS_INSTANCES} ORDER BY 1"
    return [name for (name,) in database.rows(query)]


def _chunks(segments: list[Path]) -> Iterator[str]:
    """SQL for the instances, a part at a time. A very large segment is cut up."""
    query = f"SELECT file_name, num_rows FROM {database.parquet(segments, 'parquet_file_metadata')}"
    sizes = {Path(name): size for name, size in database.rows(query) if size}
    for paths in runs(sizes.items(), _INSTANCES_AT_ONCE):
        for first in range(0, sizes[paths[0]], _INSTANCES_AT_ONCE):
            rows = f"file_row_number >= {first} AND file_row_number < {first + _INSTANCES_AT_ONCE}"
            yield f"(FROM {database.parquet(paths)} WHERE {rows})"


def _write(query: str, path: Path) -> Path:
    database.copy(f"FROM ({query}) ORDER BY roleset", path, _ROW_GROUP, threads=1)
    return path
