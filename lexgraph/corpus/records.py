"""The one record that every format is read into, and its Parquet schema. Words are numbered from 1."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

_BATCH_INSTANCES = 20_000


class Argument(NamedTuple):
    role: str  # ARG0, ARGM-TMP or a frame element; with `R-` or `C-` for a reference or a continuation
    suffix: str = ""  # the rest of its label: `-PRD`, `-to`
    start: int = 0  # where it stands, to be compared with the predicate's `position`
    span: str = ""  # `3-5,9`
    pointer: str = ""  # a stand-off line's
    head: int = 0  # 0 when it has none
    word: str = ""  # the head's lemma, or failing that its form; lower case
    word_class: str = ""  # noun, plural (a form and not a lemma), name, pronoun, verb and so on
    rule: str = ""  # what found the head: GIVEN, MALT, MALT-SPAN, LINEAR or FAILED
    # subject, object, indirect object, oblique, clause, complement, modifier, understood, second layer
    function: str = ""
    marker: str = ""  # its preposition, or a clause's subordinator
    noun_case: str = ""
    edge: str = ""  # `basic` or `extra` if it depends on the predicate, `none` if not; empty without a parse
    tokens: str = ""  # its words as `word/pos/N`, where the corpus has no whole sentences


class Instance(NamedTuple):
    file: str
    line: int
    document: str
    sentence: int  # its number in the document, or in the file
    text: str  # the sentence's words, with a space between each two
    position: int  # the predicate's word; without `text`, its token with empty elements counted
    token: str  # a stand-off line's
    roleset: str  # a key, as labelled: `pb:buy.01`, `fn:Commerce_buy`, or `pb:buy` where no sense is given
    release: str  # of the lexicon that it was labelled with; empty where no sense is given
    language: str
    lemma: str
    pos: str  # v, n, j, other; empty when unknown
    voice: str  # active, passive; empty when unknown
    id: str  # FrameNet's own, after the kind of file: `lexUnit/7`; empty in the other formats
    arguments: tuple[Argument, ...]


def _fields(record: type[tuple[object, ...]]) -> dict[str, pa.DataType]:
    return {name: pa.int32() if kind is int else pa.string() for name, kind in record.__annotations__.items()}


_INSTANCE_FIELDS = {name: kind for name, kind in _fields(Instance).items() if name != "arguments"}
_ARGUMENT_FIELDS = _fields(Argument)
# A list for each field of the arguments, not a list of structs: DuckDB would read every field of those.
SCHEMA = pa.schema(_INSTANCE_FIELDS | {name: pa.list_(kind) for name, kind in _ARGUMENT_FIELDS.items()})


def table_of(instances: dict[str, pa.Array], arguments: dict[str, pa.Array], ends: Iterable[int]) -> pa.Table:
    """From columns. `ends` counts the arguments up to each instance's last. A missing column is empty."""
    offsets = pa.array([0, *ends], pa.int32())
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
    while batch := list(islice(stream, _BATCH_INSTANCES)):
        *columns, argument_lists = zip(*batch, strict=True)
        arguments = list(chain.from_iterable(argument_lists))
        # Stand-off lines share their argument objects, so each is converted once.
        identities = list(map(id, arguments))
        distinct = dict(zip(identities, arguments, strict=True))
        places = pc.index_in(pa.array(identities, pa.uint64()), pa.array(list(distinct), pa.uint64()))
        fields = _arrays(_ARGUMENT_FIELDS, zip(*distinct.values(), strict=True))
        yield table_of(
            _arrays(_INSTANCE_FIELDS, columns),
            {name: array.take(places) for name, array in fields.items()},
            accumulate(map(len, argument_lists)),
        )


def _arrays(fields: dict[str, pa.DataType], columns: Iterable[tuple[object, ...]]) -> dict[str, pa.Array]:
    return {
        name: pa.array(column, kind) for (name, kind), column in zip(fields.items(), columns, strict=False)
    }
