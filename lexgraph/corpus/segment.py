"""The one function that handles one segment, wherever it runs."""

import hashlib
import json
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lexgraph.corpus.inputs import Options, Source
from lexgraph.corpus.workspace import (
    FORMAT_VERSION,
    Segment,
    StoredFile,
    Totals,
    segment_path,
    write_json,
)
from lexgraph.errors import InputError
from lexgraph.files import replacing


class Task(NamedTuple):
    folder: Path
    sources: list[Source]
    options: Options

    @property
    def id(self) -> str:
        """The same work has the same id, which is what lets an add resume."""
        files = [(source.file.name, source.digest) for source in self.sources]
        work = repr((FORMAT_VERSION, files, stored_options(self.options), _digest(self.options.repeated)))
        return hashlib.sha256(work.encode()).hexdigest()[:20]


@lru_cache(maxsize=1)
def _digest(ids: frozenset[str]) -> str:
    return hashlib.sha256(repr(sorted(ids)).encode()).hexdigest()


def stored_options(options: Options) -> list[str]:
    return [options.release, options.language, options.trees.digest if options.trees else ""]


def write_segment(task: Task) -> str:
    """Returns its id. Running it twice, even at once, does no harm."""
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    from lexgraph.corpus.convert import tables
    from lexgraph.corpus.records import SCHEMA

    id = task.id
    instances: Counter[str] = Counter()
    arguments = bad = without_trees = 0
    with (
        replacing(segment_path(task.folder, id, "parquet")) as parquet_file,
        replacing(segment_path(task.folder, id, "bad")) as bad_file,
        pq.ParquetWriter(parquet_file, SCHEMA, compression="zstd", write_statistics=["roleset"]) as writer,
    ):

        def list_bad(error: InputError) -> None:
            nonlocal bad
            bad += 1
            bad_file.write(json.dumps([error.file, error.line, error.cause]).encode() + b"\n")

        for table in tables(task.sources, task.options, list_bad):
            writer.write_table(table)
            instances.update(
                {row["values"]: row["counts"] for row in table["file"].value_counts().to_pylist()}
            )
            arguments += len(pc.list_flatten(table["role"]))
            without_trees += (
                pc.sum(pc.and_(pc.not_equal(table["token"], ""), pc.equal(table["text"], ""))).as_py() or 0
            )
        writer.add_key_value_metadata({"lexgraph.format": str(FORMAT_VERSION)})
    files = [StoredFile(s.file.name, s.digest, instances[s.file.name]) for s in task.sources]
    totals = Totals(len(files), instances.total(), arguments, bad)
    segment = Segment(id, totals, files, stored_options(task.options), without_trees)
    write_json(segment_path(task.folder, id, "json"), segment)
    return id
