"""A segment: the instances of some files as one Parquet file, with a list of the bad records beside it."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexgraph.annotations.formats import AnnotationFile, ReadingOptions
from lexgraph.annotations.heads import WORD_CLASS, penn_letter
from lexgraph.annotations.instances import read_instances
from lexgraph.annotations.records import OnError
from lexgraph.annotations.rollenwechsel import PredicateColumns, read_rollenwechsel
from lexgraph.archives import InputFile
from lexgraph.corpus.columns import SCHEMA, table_of, tables_of
from lexgraph.corpus.standoff_columns import standoff_tables
from lexgraph.corpus.workspace import FORMAT_VERSION, Segment, StoredFile, Totals, segment_path, write_json
from lexgraph.errors import InputError
from lexgraph.files import replacing
from lexgraph.ids import parse_label

_TOKEN = r"^.+/[^/]+/[0-9]{1,6}$"


def tables(
    sources: Iterable[AnnotationFile], options: ReadingOptions, on_error: OnError
) -> Iterator[pa.Table]:
    for name, group in groupby(sources, lambda source: source.format):
        files = (source.file for source in group)
        if name == "rollenwechsel":
            yield from chain.from_iterable(_rollenwechsel_tables(file, options, on_error) for file in files)
        elif name == "standoff" and not options.trees:
            yield from standoff_tables(files, options, on_error)
        else:
            yield from tables_of(
                chain.from_iterable(read_instances(f, name, options, on_error) for f in files)
            )


def write_segment(folder: Path, id: str, sources: list[AnnotationFile], options: ReadingOptions) -> None:
    """Running it twice, even at once, does no harm."""
    instances: Counter[str] = Counter()
    arguments = bad = without_trees = 0
    with (
        replacing(segment_path(folder, id, "parquet")) as parquet_file,
        replacing(segment_path(folder, id, "bad")) as bad_file,
        pq.ParquetWriter(parquet_file, SCHEMA, compression="zstd", write_statistics=["roleset"]) as writer,
    ):

        def list_bad(error: InputError) -> None:
            nonlocal bad
            bad += 1
            bad_file.write(json.dumps([error.file, error.line, error.cause]).encode() + b"\n")

        for table in tables(sources, options, list_bad):
            writer.write_table(table)
            instances.update(
                {row["values"]: row["counts"] for row in table["file"].value_counts().to_pylist()}
            )
            arguments += len(pc.list_flatten(table["role"]))
            without_trees += (
                pc.sum(pc.and_(pc.not_equal(table["token"], ""), pc.equal(table["text"], ""))).as_py() or 0
            )
        writer.add_key_value_metadata({"lexgraph.format": str(FORMAT_VERSION)})
    files = [StoredFile(s.file.name, s.digest, instances[s.file.name]) for s in sources]
    totals = Totals(len(files), instances.total(), arguments, bad)
    segment = Segment(id, totals, files, options.stored, without_trees)
    write_json(segment_path(folder, id, "json"), segment)


class _Tokens(NamedTuple):
    word: pa.Array
    tag: pa.Array
    place: pa.Array  # as text
    is_valid: pa.Array


def _rollenwechsel_tables(file: InputFile, options: ReadingOptions, on_error: OnError) -> Iterator[pa.Table]:
    """A column at a time: a Python object for each filler would treble the time."""
    for batch in read_rollenwechsel(file, on_error):
        ends = np.array(batch.ends)
        owners = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0))
        verbs = _tokens(pc.ascii_trim_whitespace(_strings(batch.governors)))
        arguments, is_valid = _arguments(batch)
        table = table_of(_instances(file, options, batch, verbs, arguments, owners), arguments, ends)
        sound = verbs.is_valid.to_numpy(zero_copy_only=False)
        sound[owners[~is_valid.to_numpy(zero_copy_only=False)]] = False
        for index in np.flatnonzero(~sound):
            cause = "a dep without a known type, or a token that is not word/pos/N"
            on_error(InputError(file.name, batch.lines[index], cause))
        yield table if sound.all() else table.filter(sound)


def _arguments(batch: PredicateColumns) -> tuple[dict[str, pa.Array], pa.Array]:
    sources = pc.ascii_trim_whitespace(_strings(batch.sources))
    rules = _each_distinct(_strings(batch.algorithms), _rule)
    first = _tokens(_first_word(sources))
    content = pc.ascii_trim_whitespace(_strings(batch.heads))
    head = _tokens(_first_word(content))
    failed = pc.or_(pc.equal(rules, "FAILED"), pc.match_substring(content, " "))
    roles = _each_distinct(_strings(batch.types), _role)
    start = first.place.cast(pa.int32())
    end = pc.add(start, pc.count_substring(sources, " "))
    is_marked = pc.and_(pc.is_in(pc.ascii_upper(first.tag), pa.array(["IN", "TO"])), pc.less(start, end))
    span = pc.binary_join_element_wise(first.place, end.cast(pa.string()), "-")
    columns = {
        "role": roles,
        "start": start,
        "span": pc.if_else(pc.less(start, end), span, first.place),
        "head": pc.if_else(failed, pa.scalar(0, pa.int32()), head.place.cast(pa.int32())),
        "word": pc.if_else(failed, "", pc.utf8_lower(head.word)),
        "word_class": pc.if_else(failed, "", _each_distinct(head.tag, _word_class)),
        "rule": rules,
        "marker": pc.if_else(is_marked, pc.ascii_lower(first.word), ""),
        "tokens": sources,
    }
    return columns, pc.and_(pc.and_(first.is_valid, head.is_valid), pc.not_equal(roles, ""))


def _instances(
    file: InputFile,
    options: ReadingOptions,
    batch: PredicateColumns,
    verbs: _Tokens,
    arguments: dict[str, pa.Array],
    owners: np.ndarray,
) -> dict[str, pa.Array]:
    count, lemmas, positions = len(batch.ends), pc.utf8_lower(verbs.word), verbs.place.cast(pa.int32())
    # A past participle is taken as passive unless its agent stands before it.
    is_agent = pc.equal(arguments["role"], "ARG0").to_numpy(zero_copy_only=False)
    passive = pc.match_substring_regex(verbs.tag, "^V.N$", ignore_case=True).to_numpy(zero_copy_only=False)
    passive[owners[is_agent & (arguments["start"].to_numpy() < positions.to_numpy()[owners])]] = False
    return {
        "file": pa.repeat(file.name, count),
        "line": pa.array(batch.lines, pa.int32()),
        "document": _strings(batch.documents),
        "sentence": pa.array(batch.sentences, pa.int32()),
        "position": positions,
        "roleset": pc.binary_join_element_wise("pb:", lemmas, ""),
        "language": pa.repeat(options.language or "en", count),
        "lemma": lemmas,
        "pos": pa.repeat("v", count),
        "voice": pc.if_else(passive, "passive", "active"),
    }


def _strings(values: list[str | None] | list[str]) -> pa.Array:
    return pa.array(values, pa.string()).fill_null("")


def _first_word(spans: pa.Array) -> pa.Array:
    return pc.list_element(pc.split_pattern(spans, " ", max_splits=1), 0)


def _tokens(written: pa.Array) -> _Tokens:
    is_valid = pc.match_substring_regex(written, _TOKEN)
    if is_valid.false_count:
        written = pc.if_else(is_valid, written, "//0")
    # From the right, since the word may hold a slash.
    parts = pc.split_pattern(written, "/", max_splits=2, reverse=True)
    return _Tokens(pc.list_element(parts, 0), pc.list_element(parts, 1), pc.list_element(parts, 2), is_valid)


def _each_distinct(values: pa.Array, convert: Callable[[str], str]) -> pa.Array:
    encoded = values.dictionary_encode()
    return pa.array(map(convert, encoded.dictionary.to_pylist()), pa.string()).take(encoded.indices)


def _rule(written: str) -> str:
    """The corpus writes `malt_span`, and its manual `MALT-SPAN`."""
    return written.strip().upper().replace("_", "-")


def _role(written: str) -> str:
    label = parse_label(written)
    return "C-V" if label.role == "rel" else label.prefix + label.role if label.is_argument else ""


def _word_class(tag: str) -> str:
    return WORD_CLASS[penn_letter(tag, "")]
