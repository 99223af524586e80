"""A corpus's counts: everything that a profile needs, sorted so that one roleset's rows lie together.

kind     role  value                                                         detail
pattern        the arguments in order, each `role side marker`, between tabs  the voice
shape    ARG1  function, marker, case, edge and rule, between tabs
filler   ARG1  the head word                                                 its class

Every instance has one pattern, so those rows also count the instances. Each row also has the labelling:
roleset, release, language, lemma and pos.
"""

from pathlib import Path

from lexgraph.corpus import database

LABELLING = "roleset, release, language, lemma, pos"
_ROW_GROUP = 16_384
_SEGMENTS_A_THREAD = 100

# References (R-) and continuations (C-) are parts of an argument that is counted already.
_WHOLE = "role[1:2] NOT IN ('R-', 'C-')"
_PATTERNS = f"""
SELECT {LABELLING}, 'pattern' AS kind, '' AS role, coalesce(array_to_string([
    role[i] || CASE
        WHEN function[i] = 'subject' THEN ' < '
        WHEN function[i] IN ('', 'modifier') AND start[i] < position AND marker[i] = '' THEN ' < '
        WHEN function[i] IN ('object', 'indirect object') THEN ' > '
        ELSE ' > ' || CASE WHEN marker[i] = '' THEN noun_case[i] ELSE marker[i] END END
    FOR i IN list_grade_up(start)
    IF role[i][1:2] NOT IN ('R-', 'C-') AND NOT starts_with(role[i], 'ARGM') AND function[i] != 'understood'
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


def write_counts(segments: list[Path], earlier: Path | None, path: Path) -> None:
    """The counts of these segments, added to the earlier ones."""
    queries = [query.format(instances=database.parquet(segments)) for query in (_PATTERNS, _SHAPES, _FILLERS)]
    counts = " UNION ALL ".join(queries)
    if earlier:
        counts += f" UNION ALL FROM {database.parquet([earlier])}"
        counts = f"SELECT * EXCLUDE n, sum(n)::BIGINT AS n FROM ({counts}) GROUP BY ALL"
    # One thread needs the least memory and processor time; more only pay on a large corpus.
    threads = 1 + len(segments) // _SEGMENTS_A_THREAD
    database.copy(f"FROM ({counts}) ORDER BY roleset", path, _ROW_GROUP, threads)
