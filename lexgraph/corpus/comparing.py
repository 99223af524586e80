"""Two annotations of one text, each a corpus or a file, paired sentence by sentence and scored."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lexgraph.annotations.formats import LABELLED, ReadingOptions, find_sources, read_annotations
from lexgraph.annotations.framenet import UnannotatedTarget
from lexgraph.annotations.records import FORM
from lexgraph.annotations.scoring import Kappa, Place, Score, Scorer
from lexgraph.annotations.words import WithoutWords, Words
from lexgraph.corpus.pairing import (
    COLUMNS,
    Identity,
    Sentence,
    heads_in_spans,
    identity_of,
    paired,
    sentences_of,
    unlabelled,
)
from lexgraph.corpus.reading import blocks
from lexgraph.corpus.resolving import Resolver
from lexgraph.corpus.segments import tables
from lexgraph.corpus.workspace import corpora_in, corpus_named
from lexgraph.errors import GraphError, InputError, LexgraphError
from lexgraph.places import PathLike
from lexgraph.tabular import Cells, FlatTable, RecordList, data_frame, html_table

if TYPE_CHECKING:
    import pandas

# Both annotations are held in memory.
MAX_PREDICATES = 2_000_000
_FIELDS = ("precision", "recall", "f1", "kappa", "correct", "gold", "predicted")


class LocatedDisagreement(NamedTuple):
    file: str
    line: int  # of the predicate, in the first annotation if that has it
    predicate: str
    kind: str  # sense or argument
    place: str  # the argument's word, span or pointer
    first: str  # empty when that side has nothing there
    second: str


class Comparison(NamedTuple):
    """The first annotation is taken as gold. Only the sentences that both have are scored."""

    scores: dict[str, Score]
    disagreements: list[LocatedDisagreement]
    shared_sentences: int  # with a predicate on either side
    unshared_sentences: int
    only_first: int
    only_second: int
    migrated_to: str  # the release that both were brought to, if theirs differ
    passed_over: list[str]  # a folder's other files, and FrameNet's targets that are not annotated
    by_role: dict[str, Score]
    by_verb: dict[str, Score]  # of its arguments
    senses_by_verb: dict[str, Score]
    kappas: RecordList[Kappa]
    heads_in_spans: bool  # one side has heads and the other spans, so a head was right anywhere in its span

    def cells(self) -> Cells:
        """The scores."""
        return self.table().cells()

    def table(self, by: str = "measure") -> FlatTable:
        """The scores by `measure`, `role` or `verb`, or the kappas by `decision`."""
        if by == "decision":
            return FlatTable(Kappa._fields, self.kappas)
        if by not in (scores := {"measure": self.scores, "role": self.by_role, "verb": self.by_verb}):
            raise LexgraphError(f"scores are by measure, role, verb or decision, not by {by[:60]!r}")
        # One role's kappa would say nothing, as every item that it has is of that role.
        fields = [field for field in _FIELDS if by != "role" or field != "kappa"]
        rows = [[name, *(getattr(score, field) for field in fields)] for name, score in scores[by].items()]
        if by == "verb":
            fields.append("senses_f1")
            rows = [[*row, self.senses_by_verb.get(str(row[0]), Score(0, 0, 0, None)).f1] for row in rows]
        return FlatTable((by, *fields), rows)

    def to_pandas(self) -> "pandas.DataFrame":
        return data_frame(*self.cells())

    def _repr_html_(self) -> str:
        return html_table(*self.cells())


def compare(
    workspace: Path, first: PathLike, second: PathLike, resolver: Resolver, words: Words | None = None
) -> Comparison:
    passed_over: list[str] = []
    batches = [_read(workspace, side, passed_over, words) for side in (first, second)]
    migrator = resolver if _needs_migrating(batches, resolver) else None
    identity = identity_of(batches)
    left, right = paired(*(sentences_of(side, identity, migrator) for side in batches))
    outlines = cache(lambda side: _outline(workspace, (first, second)[side], identity, words))
    both = left.keys() & right.keys()
    if len(left) > len(both):
        both |= unlabelled(left, right, outlines(1).unlabelled)
    if right.keys() - both:
        both |= unlabelled(right, left, outlines(0).unlabelled)
    if (left or right) and not both:
        raise LexgraphError(
            f"{first} and {second} have no sentence in common, so they annotate different texts"
        )
    lengths = _lengths(outlines(0), outlines(1)) if identity.by_place else {}
    scorer = Scorer(same_lemmas=identity.has_target_verbs)
    differences, nothing = RecordList[LocatedDisagreement]((), LocatedDisagreement._fields), Sentence()
    for key in filter(both.__contains__, left | right):
        gold, predicted = left.get(key, nothing), right.get(key, nothing)
        text, sides = gold.text or predicted.text, (gold.predicates, predicted.predicates)
        length = text.count(" ") + 1 if text else lengths.get(gold.name or predicted.name, 0)
        ours, theirs = heads_in_spans(*sides) if identity.is_mixed else sides
        for found in scorer.add(ours, theirs, 0 if identity.are_graphs else length):
            origin = gold.origins.get(found.predicate) or predicted.origins[found.predicate]
            place = _shown(found.where, text) if found.kind == "argument" else ""
            differences.append(LocatedDisagreement(*origin, found.kind, place, found.gold, found.predicted))
    only = len(left.keys() - both), len(right.keys() - both)
    return Comparison(
        scorer.scores(),
        differences,
        len(both),
        sum(only),
        *only,
        resolver.sources.version("propbank") if migrator else "",
        list(dict.fromkeys(passed_over)),
        scorer.by_role(),
        scorer.by_verb(),
        scorer.senses_by_verb(),
        RecordList(scorer.kappas(), Kappa._fields),
        identity.is_mixed,
    )


def _is_corpus(workspace: Path, side: PathLike) -> bool:
    return side in [corpus.name for corpus in corpora_in(workspace)] or (
        Path(side).name == side and "." not in str(side) and not Path(side).exists()
    )


def _tables(
    workspace: Path, side: PathLike, passed_over: list[str], words: Words | None
) -> Iterator[pa.Table]:
    def on_error(error: InputError) -> None:
        if not isinstance(error, UnannotatedTarget | WithoutWords):
            raise error
        why = "not in --words" if isinstance(error, WithoutWords) else "not annotated"
        passed_over.append(f"{error.file}:{error.line} ({why})")

    if _is_corpus(workspace, side):
        yield from (block.read(COLUMNS) for block in blocks(corpus_named(workspace, str(side))))
    else:
        found = find_sources([Path(side)], (), bool(words))
        passed_over += found.passed_over
        yield from tables(found.sources, ReadingOptions(words=words), on_error)


def _read(workspace: Path, side: PathLike, passed_over: list[str], words: Words | None) -> list[pa.Table]:
    batches, count = [], 0
    for batch in _tables(workspace, side, passed_over, words):
        if (count := count + len(batch)) > MAX_PREDICATES:
            raise LexgraphError(
                f"compare holds up to {MAX_PREDICATES:,} predicates a side: compare the parts"
            )
        batches.append(batch.select(COLUMNS))
    return batches


def _needs_migrating(sides: list[list[pa.Table]], resolver: Resolver) -> bool:
    first, second = (
        {
            release
            for batch in batches
            for release in batch["release"]
            .filter(pc.starts_with(batch["roleset"], "pb:"))
            .unique()
            .to_pylist()
            if release
        }
        for batches in sides
    )
    if first == second or not (first and second):
        return False
    if not resolver.sources.version("propbank"):
        releases = " and ".join(sorted(first | second))
        raise GraphError(f"comparing labels of PropBank {releases} needs the graph: run `lexgraph build`")
    return True


class _Outline(NamedTuple):
    """What files show of their sentences, and a corpus does not keep."""

    unlabelled: set[tuple[int, str]]  # the number and name of each that has no predicate
    places: dict[str, tuple[str, int, int]]  # where they are told by place: file, line and length, by name


def _outline(workspace: Path, side: PathLike, identity: Identity, words: Words | None) -> _Outline:
    outline = _Outline(set(), {})
    sources = [] if _is_corpus(workspace, side) else find_sources([Path(side)], (), bool(words)).sources
    for source in (source for source in sources if source.format in LABELLED and source.format != "standoff"):
        # Any bad record has been reported by now.
        for each in read_annotations(source.file, source.format, lambda error: None, words):
            text = " ".join(row[FORM].replace(" ", "\N{NO-BREAK SPACE}") for row in each.words)
            document = each.document or ("" if each.has_words else each.id)
            name = identity.name(source.file.name, document, each.number, text)
            if not each.predicates:
                outline.unlabelled.add((each.number, name))
            if identity.by_place and not identity.are_graphs:
                outline.places[name] = source.file.name, each.line, len(each.words)
    return outline


def _lengths(first: _Outline, second: _Outline) -> dict[str, int]:
    """Without words, only their lengths can show that two sentences in one place are not the same."""
    for name, (file, line, length) in second.places.items():
        other, at, expected = first.places.get(name, ("", 0, length))
        if length != expected:
            cause = (
                f"this sentence has {length} words, and the one in its place has {expected} ({other}:{at})"
            )
            raise InputError(file, line, f"{cause}; are they of one text? If so, give it with --words")
    return {name: length for name, (_, _, length) in (first.places | second.places).items()}


def _shown(place: Place, text: str) -> str:
    if isinstance(place, tuple):
        pieces = zip(place[::2], place[1::2], strict=True)
        return ",".join(f"{first}-{last}" if first < last else str(first) for first, last in pieces)
    return f"{place} {text.split(' ')[place - 1]}" if isinstance(place, int) and text else str(place)
