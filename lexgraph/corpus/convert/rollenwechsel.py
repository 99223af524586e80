"""Rollenwechsel-English, a column at a time: a Python object for each filler would treble the time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexgraph.annotations.formats import OnError
from lexgraph.annotations.rollenwechsel import Batch, read_rollenwechsel
from lexgraph.annotations.tags import WORD_CLASS, penn_letter
from lexgraph.archives import InputFile
from lexgraph.corpus.inputs import Options
from lexgraph.corpus.records import table_of
from lexgraph.errors import InputError
from lexgraph.ids import parse_label

_TOKEN = r"^.+/[^/]+/[0-9]{1,6}$"


class _Tokens(NamedTuple):
    word: pa.Array
    tag: pa.Array
    place: pa.Array  # as text
    is_valid: pa.Array


def tables(file: InputFile, options: Options, on_error: OnError) -> Iterator[pa.Table]:
    for batch in read_rollenwechsel(file, on_error):
        ends = np.array(batch.ends)
        owners = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0))
        verbs = _tokens(pc.ascii_trim_whitespace(_strings(batch.governors)))
        arguments, is_valid = _arguments(batch)
        table = table_of(_instances(file, options, batch, verbs, arguments, owners), arguments, batch.ends)
        sound = verbs.is_valid.to_numpy(zero_copy_only=False)
        sound[owners[~is_valid.to_numpy(zero_copy_only=False)]] = False
        for index in np.flatnonzero(~sound):
            cause = "a dep without a known type, or a token that is not word/pos/N"
            on_error(InputError(file.name, batch.lines[index], cause))
        yield table if sound.all() else table.filter(sound)


def _arguments(batch: Batch) -> tuple[dict[str, pa.Array], pa.Array]:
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
    options: Options,
    batch: Batch,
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
