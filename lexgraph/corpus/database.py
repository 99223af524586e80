"""DuckDB, and a corpus's counts: all that a profile needs, sorted so that one roleset's rows lie together.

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

import glob
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexgraph.errors import LexgraphError
from lexgraph.files import replacing, scratch
from lexgraph.listing import runs

if TYPE_CHECKING:
    import duckdb

# Beyond this DuckDB spills to disk.
MEMORY_MB = 500
_MB_A_FURTHER_THREAD = 250
_MAX_THREADS = 3


def _connect(spill: str, threads: int = _MAX_THREADS) -> "duckdb.DuckDBPyConnection":
    import duckdb  # slow, and an answer with no corpus does without it

    threads = min(threads, _MAX_THREADS)
    config: dict[str, Any] = {
        "memory_limit": f"{MEMORY_MB + _MB_A_FURTHER_THREAD * (threads - 1)}MB",
        "threads": min(threads, os.cpu_count() or 1),
        "temp_directory": spill,
        "autoinstall_known_extensions": False,
    }
    connection = duckdb.connect(config=config)
    connection.execute("SET enable_progress_bar = false")
    return connection


@contextmanager
def _explained() -> Iterator[None]:
    import duckdb

    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise LexgraphError(f"{str(error).splitlines()[0]}; ask fewer corpora at once") from error
    except (duckdb.IOException, duckdb.InvalidInputException) as error:
        if "Could not write" in str(error):
            raise LexgraphError(f"{str(error).splitlines()[0]}; is the disk full?") from error
        advice = "if a corpus is damaged, add its files again with --replace"
        raise LexgraphError(f"{str(error).splitlines()[0]}; {advice}") from error


@cache
def _shared(_process: int) -> "duckdb.DuckDBPyConnection":
    return _connect(str(Path(tempfile.gettempdir(), f"lexgraph-{os.urandom(8).hex()}")))


def rows(query: str) -> list[tuple[Any, ...]]:
    with _explained(), _shared(os.getpid()).cursor() as cursor:
        return cursor.execute(query).fetchall()


def copy(query: str, path: Path, row_group: int = 122_880, threads: int = _MAX_THREADS) -> int:
    """Write a query's rows as Parquet, spilling beside the file. Returns how many there were."""
    options = f"FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE {row_group}, USE_TMP_FILE false"
    with (
        replacing(path) as file,
        scratch(path) as spill,
        _explained(),
        _connect(str(spill), threads) as connection,
    ):
        [(written,)] = connection.execute(f"COPY ({query}) TO {literal(file.name)} ({options})").fetchall()
    return int(written)


def literal(value: str) -> str:
    """Values are written into the query, because binding one makes DuckDB import pandas."""
    return "'" + value.replace("'", "''").replace("\0", "").encode(errors="replace").decode() + "'"


def listed(values: Iterable[str]) -> str:
    return f"({', '.join(map(literal, values)) or 'NULL'})"


def table(header: str, values: Sequence[Sequence[str]]) -> str:
    """SQL for these rows, in one string: DuckDB is slow to parse thousands of VALUES."""
    columns = ", ".join(f"cells[{place}] AS {name}" for place, name in enumerate(header.split(", "), 1))
    text = literal("\x1e".join(map("\x1f".join, values)))
    cells = f"SELECT string_split(unnest(string_split({text}, chr(30))), chr(31)) AS cells"
    return f"(SELECT {columns} FROM ({cells}))"


def parquet(paths: Iterable[Path], function: str = "read_parquet") -> str:
    names = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"{function}([{names}]{', hive_partitioning = false' if function == 'read_parquet' else ''})"


LABELLING = "roleset, release, language, lemma, pos"
LANGUAGE = "split_part(language, '-', 1)"  # without its region
COUNTS_INSTANCES = "kind IN ('valence', 'pattern')"
_ROW_GROUP = 16_384
_INSTANCES_AT_ONCE = 300_000
_ROWS_MERGED_AT_ONCE = 800_000

# References (R-) and continuations (C-) are parts of an argument that is counted already.
_WHOLE = "NOT (starts_with({0}, 'R-') OR starts_with({0}, 'C-'))".format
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
    FOR i IN list_filter(list_grade_up({_ORDER}), lambda k: {_WHOLE("role[k]")}
        AND NOT starts_with(role[k], 'ARGM') AND function[k] NOT IN ('understood', 'second layer'))
], chr(9)), '') AS value, voice AS detail, count(*) AS n
FROM {{instances}} GROUP BY ALL
"""
_SHAPES = f"""
SELECT {LABELLING}, 'shape', role, concat_ws(chr(9), function, marker, noun_case, edge, rule), '', count(*)
FROM (
    SELECT {LABELLING}, unnest(role) AS role, unnest(function) AS function, unnest(marker) AS marker,
        unnest(noun_case) AS noun_case, unnest(edge) AS edge, unnest(rule) AS rule
    FROM {{instances}}
) WHERE {_WHOLE("role")} GROUP BY {LABELLING}, role, function, marker, noun_case, edge, rule
"""
_FILLERS = f"""
SELECT {LABELLING}, 'filler', role, word, word_class, count(*)
FROM (
    SELECT {LABELLING}, unnest(role) AS role, unnest(word) AS word, unnest(word_class) AS word_class
    FROM {{instances}}
) WHERE word != '' AND {_WHOLE("role")} GROUP BY ALL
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
    everything = parquet(earlier + parts)
    sizes: list[tuple[str, int]] = rows(
        f"SELECT roleset, count(*) FROM {everything} GROUP BY ALL ORDER BY ALL"
    )
    merged = []
    for rolesets in runs(sizes, _ROWS_MERGED_AT_ONCE):
        between = f"roleset BETWEEN {literal(rolesets[0])} AND {literal(rolesets[-1])}"
        sums = f"SELECT * EXCLUDE n, sum(n)::BIGINT AS n FROM {everything} WHERE {between} GROUP BY ALL"
        merged.append(_write(sums, next(names)))
    return merged


def valences_of(segments: list[Path], rolesets: Iterable[str]) -> str:
    """SQL for the `valence` rows of these rolesets, from the instances themselves."""
    return _VALENCES.format(instances=f"(FROM {parquet(segments)} WHERE roleset IN {listed(rolesets)})")


def predicates_in(counts: list[Path]) -> list[str]:
    name = "if(release = '', replace(lemma, ' ', '_'), roleset[instr(roleset, ':') + 1:])"
    query = f"SELECT DISTINCT {name} FROM {parquet(counts)} WHERE {COUNTS_INSTANCES} ORDER BY 1"
    return [name for (name,) in rows(query)]


def _chunks(segments: list[Path]) -> Iterator[str]:
    """SQL for the instances, a part at a time. A very large segment is cut up."""
    query = f"SELECT file_name, num_rows FROM {parquet(segments, 'parquet_file_metadata')}"
    sizes = {Path(name): size for name, size in rows(query) if size}
    for paths in runs(sizes.items(), _INSTANCES_AT_ONCE):
        for first in range(0, sizes[paths[0]], _INSTANCES_AT_ONCE):
            within = f"file_row_number >= {first} AND file_row_number < {first + _INSTANCES_AT_ONCE}"
            yield f"(FROM {parquet(paths)} WHERE {within})"


def _write(query: str, path: Path) -> Path:
    copy(f"FROM ({query}) ORDER BY roleset", path, _ROW_GROUP, threads=1)
    return path
