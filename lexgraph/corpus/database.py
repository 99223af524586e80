"""DuckDB, as every question here uses it."""

import glob
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

from lexgraph.errors import LexgraphError
from lexgraph.files import replacing, scratch

# Beyond this DuckDB spills to disk.
MEMORY_MB = 500
_MB_A_FURTHER_THREAD = 250
_MAX_THREADS = 3


def _connect(spill: str, threads: int = _MAX_THREADS) -> duckdb.DuckDBPyConnection:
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
def _shared(_process: int) -> duckdb.DuckDBPyConnection:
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


def parquet(paths: Iterable[Path], function: str = "read_parquet") -> str:
    names = ", ".join(literal(glob.escape(str(path))) for path in paths)
    return f"{function}([{names}]{', hive_partitioning = false' if function == 'read_parquet' else ''})"
