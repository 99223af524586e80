"""Instances read back from a corpus's segments a block at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexgraph.annotations.arguments import Argument
from lexgraph.annotations.instances import Instance
from lexgraph.corpus.columns import values_of
from lexgraph.corpus.resolving import Labelling
from lexgraph.corpus.workspace import Corpus, damaged

_OWN_FIELDS = [name for name in Instance._fields if name != "arguments"]


class Block(NamedTuple):
    """A row group of a segment. It has some thousands of instances, however large the segment is."""

    path: Path
    number: int

    def read(self, columns: Sequence[str] | None = None) -> pa.Table:
        try:
            with pq.ParquetFile(self.path) as file:
                return file.read_row_group(self.number, columns, use_threads=False)
        except (OSError, pa.ArrowInvalid) as error:
            raise damaged(self.path, error) from error


def blocks(corpus: Corpus) -> Iterator[Block]:
    """In the order of the text."""
    for path in corpus.instance_paths():
        try:
            count = pq.read_metadata(path).num_row_groups
        except (OSError, pa.ArrowInvalid) as error:
            raise damaged(path, error) from error
        yield from (Block(path, number) for number in range(count))


def instances_in(table: pa.Table) -> Iterator[Instance]:
    """A few become records at a time, since a record takes ten times the memory of a row."""
    for batch in table.to_batches(1000):
        own = zip(*(values_of(batch[name]) for name in _OWN_FIELDS), strict=True)
        columns = (values_of(batch[name].flatten()) for name in Argument._fields)
        arguments = map(Argument._make, zip(*columns, strict=True))
        for fields, count in zip(own, values_of(batch["role"].value_lengths()), strict=True):
            yield Instance._make((*fields, tuple(islice(arguments, count))))


def labelling_of(instance: Instance) -> Labelling:
    return Labelling(instance.roleset, instance.release, instance.language, instance.lemma, instance.pos)


def rolesets_in(table: pa.Table, keys: Iterable[str]) -> pa.ChunkedArray:
    """Which rows were labelled with one of these keys."""
    return pc.is_in(table["roleset"], pa.array(keys, pa.string()))
