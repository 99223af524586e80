"""Instances as Arrow tables, which is how a segment holds them."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa

from lexgraph.annotations.arguments import Argument
from lexgraph.annotations.instances import Instance

BATCH_INSTANCES = 20_000


def _fields(record: type[tuple[object, ...]]) -> dict[str, pa.DataType]:
    return {name: pa.int32() if kind is int else pa.string() for name, kind in record.__annotations__.items()}


_INSTANCE_FIELDS = {name: kind for name, kind in _fields(Instance).items() if name != "arguments"}
_ARGUMENT_FIELDS = _fields(Argument)
# A list for each field of the arguments, not a list of structs: DuckDB would read every field of those.
SCHEMA = pa.schema(_INSTANCE_FIELDS | {name: pa.list_(kind) for name, kind in _ARGUMENT_FIELDS.items()})


def table_of(instances: dict[str, pa.Array], arguments: dict[str, pa.Array], ends: np.ndarray) -> pa.Table:
    """From columns. `ends` counts the arguments up to each instance's last. A missing column is empty."""
    offsets = pa.array(np.insert(ends, 0, 0), pa.int32())
    columns = [_column(instances, name, kind, len(offsets) - 1) for name, kind in _INSTANCE_FIELDS.items()]
    for name, kind in _ARGUMENT_FIELDS.items():
        columns.append(pa.ListArray.from_arrays(offsets, _column(arguments, name, kind, offsets[-1].as_py())))
    return pa.Table.from_arrays(columns, schema=SCHEMA)


def _column(given: dict[str, pa.Array], name: str, kind: pa.DataType, length: int) -> pa.Array:
    return (
        given[name] if name in given else pa.repeat(pa.scalar(0 if kind == pa.int32() else "", kind), length)
    )


def tables_of(instances: Iterable[Instance]) -> Iterator[pa.Table]:
    stream = iter(instances)
    while batch := list(islice(stream, BATCH_INSTANCES)):
        *columns, argument_lists = zip(*batch, strict=True)
        arguments = zip(*chain.from_iterable(argument_lists), strict=True)
        ends = np.fromiter(map(len, argument_lists), np.int32).cumsum()
        yield table_of(_arrays(_INSTANCE_FIELDS, columns), _arrays(_ARGUMENT_FIELDS, arguments), ends)


def _arrays(fields: dict[str, pa.DataType], columns: Iterable[tuple[object, ...]]) -> dict[str, pa.Array]:
    return {
        name: pa.array(column, kind) for (name, kind), column in zip(fields.items(), columns, strict=False)
    }


def values_of(array: pa.Array) -> list[Any]:
    """Several times quicker than `to_pylist`."""
    return list(array.to_numpy(zero_copy_only=False).tolist())
