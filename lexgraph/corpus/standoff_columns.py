"""Stand-off lines without trees as tables, with no record for each line.

Lines repeat each other's parts: some thousands of rolesets, places and pointers make up a corpus. So Arrow
splits the lines, and each distinct part goes once through the function that reads it in a single line.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexgraph.annotations.formats import ReadingOptions
from lexgraph.annotations.instances import label_fields, line_labelling, own_link
from lexgraph.annotations.records import OnError
from lexgraph.annotations.standoff import (
    FEWEST_COLUMNS,
    FIRST_POINTER_COLUMN,
    LineLabel,
    Pointer,
    parse_line,
    parse_line_label,
    parse_place,
    parse_pointer,
)
from lexgraph.archives import InputFile
from lexgraph.corpus.columns import BATCH_INSTANCES, SCHEMA, table_of, values_of
from lexgraph.errors import InputError
from lexgraph.listing import runs

T = TypeVar("T")

_CHARACTERS_AT_ONCE = 2**23
_LABELLING = "roleset", "release", "language", "lemma", "pos", "voice"


class _Block(NamedTuple):
    file: InputFile
    first: int  # the number of its first line
    lines: list[str]


class _Part(NamedTuple, Generic[T]):
    """One part of many lines."""

    distinct: list[T]
    which: np.ndarray  # for each line, its place in `distinct`

    def each(self, values: Iterable[object], kind: type = bool) -> np.ndarray:
        """From a value for each distinct part, one for each line."""
        return np.take(np.fromiter(values, kind), self.which)

    def texts(self, names: Sequence[str], rows: Iterable[Sequence[str]]) -> dict[str, pa.Array]:
        columns = zip(names, zip(*rows, strict=True), strict=False)
        return {name: pa.array(column, pa.string()).take(self.which) for name, column in columns}

    def only(self, kept: np.ndarray) -> "_Part[Any]":
        """Of these lines, and without the parts that only the others have."""
        which = self.which[kept]
        is_used = np.bincount(which, minlength=len(self.distinct)) > 0
        return _Part(list(compress(self.distinct, is_used.tolist())), (is_used.cumsum() - 1)[which])


class _Lines(NamedTuple):
    """The sound ones."""

    rows: np.ndarray  # their places among all the lines
    documents: pa.Array
    places: _Part[tuple[int, int]]
    labels: _Part[LineLabel]
    pointers: _Part[Pointer]  # of arguments
    owners: np.ndarray  # the line of each of those


def standoff_tables(
    files: Iterable[InputFile], options: ReadingOptions, on_error: OnError
) -> Iterator[pa.Table]:
    """The same tables as `tables_of` makes of their instances."""
    rest = SCHEMA.empty_table()
    for blocks in runs(_sized_blocks(files), _CHARACTERS_AT_ONCE):
        rest = pa.concat_tables([rest, _table(blocks, options, on_error)])
        while len(rest) >= BATCH_INSTANCES:
            yield rest.slice(0, BATCH_INSTANCES)
            rest = rest.slice(BATCH_INSTANCES)
    if len(rest):
        yield rest


def _sized_blocks(files: Iterable[InputFile]) -> Iterator[tuple[_Block, int]]:
    for file in files:
        first = 1
        for lines in file.blocks_of_lines():
            yield _Block(file, first, lines), sum(map(len, lines), len(lines))
            first += len(lines)


def _table(blocks: list[_Block], options: ReadingOptions, on_error: OnError) -> pa.Table:
    texts = list(chain.from_iterable(block.lines for block in blocks))
    sizes = np.array([len(block.lines) for block in blocks])
    files = _Part([block.file for block in blocks], np.repeat(np.arange(len(blocks)), sizes))
    numbers = _ranges(np.array([block.first for block in blocks]), sizes)

    def place(row: int) -> tuple[InputFile, int]:
        return files.distinct[files.which[row]], int(numbers[row])

    lines, bad_rows = _read(texts)
    for row in bad_rows:
        file, number = place(row)
        on_error(InputError(file.name, number, _fault(texts[row])))
    firsts = np.full(len(lines.labels.distinct), len(texts))
    np.minimum.at(firsts, lines.labels.which, lines.rows)
    labellings = (
        line_labelling(*place(row), dialect, roleset, inflection, stated, options)
        for row, (dialect, _, roleset, inflection, stated) in zip(
            firsts.tolist(), lines.labels.distinct, strict=True
        )
    )
    trees, tokens = (lines.places.each(map(itemgetter(at), lines.places.distinct), np.int32) for at in (0, 1))
    instances = {
        "file": pa.array([file.name for file in files.distinct], pa.string()).take(files.which[lines.rows]),
        "line": pa.array(numbers[lines.rows], pa.int32()),
        "document": lines.documents,
        "sentence": pa.array(trees),
        "position": pa.array(tokens + 1),
        "token": pa.array(tokens).cast(pa.string()),
        **lines.labels.texts(_LABELLING, labellings),
    }
    arguments = _arguments(lines, tokens, instances["voice"]) if len(lines.owners) else {}
    return table_of(instances, arguments, np.bincount(lines.owners, minlength=len(tokens)).cumsum())


def _read(texts: list[str]) -> tuple[_Lines, list[int]]:
    """Also the places of the lines that are at fault."""
    trimmed = pc.utf8_trim_whitespace(pa.array(texts, pa.string()))
    is_unread = np.array(pc.and_not(pc.not_equal(trimmed, ""), pc.starts_with(trimmed, "#")))
    split = pc.utf8_split_whitespace(trimmed)
    cells, offsets = split.values, split.offsets.to_numpy()
    rows = np.flatnonzero(is_unread & (np.diff(offsets) >= FEWEST_COLUMNS))
    starts, ends = offsets[rows], offsets[rows + 1]

    places = _parsed(_place, cells.take(starts + 1), cells.take(starts + 2))
    seventh = cells.take(pa.array(starts + 6, mask=starts + 6 == ends))
    colons = pc.if_else(pc.match_substring(seventh, ":").fill_null(False), ":", "")
    labels = _parsed(_label, *(cells.take(starts + at) for at in (3, 4, 5)), colons)
    firsts = starts + labels.each(
        (FIRST_POINTER_COLUMN[one.dialect] if one else 0 for one in labels.distinct), int
    )
    counts = np.maximum(ends - firsts, 0) * labels.each(map(bool, labels.distinct))
    pointers = _parsed(parse_pointer, cells.take(_ranges(firsts, counts)))
    owners = np.repeat(np.arange(len(rows)), counts)

    is_sound = places.each(map(bool, places.distinct)) & (counts > 0)
    is_sound[owners[~pointers.each(map(bool, pointers.distinct))]] = False
    is_unread[rows[is_sound]] = False
    is_kept = is_sound[owners] & pointers.each(one and one.label.is_argument for one in pointers.distinct)
    parts = places.only(is_sound), labels.only(is_sound), pointers.only(is_kept)
    lines = _Lines(
        rows[is_sound], cells.take(starts[is_sound]), *parts, (is_sound.cumsum() - 1)[owners[is_kept]]
    )
    return lines, np.flatnonzero(is_unread).tolist()


def _arguments(lines: _Lines, tokens: np.ndarray, voices: pa.Array) -> dict[str, pa.Array]:
    pointers = lines.pointers
    links = list(map(Pointer.starts, pointers.distinct))
    starts = pointers.each(map(itemgetter(0), links), np.int32)
    chains = np.flatnonzero(pointers.each(map(len, links), int) > 1)
    owners, linked = lines.owners[chains], map(links.__getitem__, pointers.which[chains].tolist())
    starts[chains] = list(map(own_link, linked, tokens[owners].tolist(), values_of(voices.take(owners))))
    fields = [(nodes, *label_fields(label)) for nodes, label in pointers.distinct]
    return {"start": pa.array(starts + 1), **pointers.texts(("pointer", "role", "suffix", "marker"), fields)}


def _parsed(parse: Callable[[str], T], *columns: pa.Array) -> _Part[T | None]:
    """None stands for a part that is at fault."""
    encoded = (pc.binary_join_element_wise(*columns, " ") if columns[1:] else columns[0]).dictionary_encode()
    found: list[T | None] = []
    for written in values_of(encoded.dictionary):
        try:
            found.append(parse(written))
        except ValueError:
            found.append(None)
    return _Part(found, encoded.indices.to_numpy())


def _place(written: str) -> tuple[int, int]:
    return parse_place(*written.split())


def _label(written: str) -> LineLabel:
    fourth, fifth, sixth, colon = written.split(" ")
    return parse_line_label(fourth, fifth, sixth, bool(colon))


def _fault(line: str) -> str:
    try:
        parse_line(0, line, line.split())
    except ValueError as error:
        return str(error)
    raise AssertionError(f"a sound line was refused: {line!r}")


def _ranges(firsts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """One after another, each of so many numbers from its first."""
    return np.asarray(np.arange(sizes.sum()) + np.repeat(firsts + sizes - sizes.cumsum(), sizes))
