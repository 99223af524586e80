"""Two annotations of one text, each a corpus or a file, paired sentence by sentence and scored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexgraph.annotations.conllu import Proposition
from lexgraph.annotations.formats import LABELLED, ReadingOptions, find_sources, read_annotations
from lexgraph.annotations.framenet import UnannotatedTarget
from lexgraph.annotations.records import FORM
from lexgraph.annotations.scoring import Score, Scorer
from lexgraph.annotations.words import WithoutWords, Words
from lexgraph.corpus.resolving import Labelling, Resolver
from lexgraph.corpus.segments import tables
from lexgraph.corpus.workspace import corpora_in, corpus_named, damaged
from lexgraph.errors import GraphError, InputError, LexgraphError
from lexgraph.ids import Label, id_of, split_prefix
from lexgraph.places import PathLike
from lexgraph.tabular import Cells, RecordList, data_frame, html_table

if TYPE_CHECKING:
    import pandas

# Both annotations are held in memory.
MAX_PREDICATES = 2_000_000
_COLUMNS = (
    *("file", "line", "document", "sentence", "text", "position", "token"),
    *Labelling._fields,
    *("role", "suffix", "pointer", "span", "head", "rule"),
)

# What says which sentence it is, then its file and its number there.
_Key = tuple[str, str, int]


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

    def cells(self) -> Cells:
        """The scores."""
        fields = "precision", "recall", "f1", "kappa", "correct", "gold", "predicted"
        rows = [(name, *(getattr(score, field) for field in fields)) for name, score in self.scores.items()]
        return ("measure", *fields), rows

    def to_pandas(self) -> "pandas.DataFrame":
        return data_frame(*self.cells())

    def _repr_html_(self) -> str:
        return html_table(*self.cells())


class _Annotated(NamedTuple):
    text: str
    file: str
    number: int
    propositions: list[Proposition]
    origins: dict[int, tuple[str, int, str]]  # by predicate: file, line and lemma


_Side = dict[tuple[str, int], _Annotated]


def compare(
    workspace: Path, first: PathLike, second: PathLike, resolver: Resolver, words: Words | None = None
) -> Comparison:
    places: dict[str, int] = {}
    passed_over: list[str] = []
    batches = [_read(workspace, side, passed_over, words) for side in (first, second)]
    migrator = resolver if _needs_migrating(batches, resolver) else None
    left, right = _paired(*(_sentences(side, places, migrator) for side in batches))
    both = left.keys() & right.keys()
    if len(left) > len(both):
        both |= _unlabelled(left, right, _without_predicates(workspace, second))
    if right.keys() - both:
        both |= _unlabelled(right, left, _without_predicates(workspace, first))
    if (left or right) and not both:
        raise LexgraphError(
            f"{first} and {second} have no sentence in common, so they annotate different texts"
        )
    agreement, differences = Scorer(), RecordList[LocatedDisagreement]((), LocatedDisagreement._fields)
    names, nothing = list(places), _Annotated("", "", 0, [], {})
    for key in filter(both.__contains__, left | right):
        gold, predicted = left.get(key, nothing), right.get(key, nothing)
        for found in agreement.add(gold.propositions, predicted.propositions):
            origin = gold.origins.get(found.predicate) or predicted.origins[found.predicate]
            place = (
                _shown(names[found.where], gold.text or predicted.text) if found.kind == "argument" else ""
            )
            differences.append(LocatedDisagreement(*origin, found.kind, place, found.gold, found.predicted))
    only = len(left.keys() - both), len(right.keys() - both)
    release = resolver.sources.version("propbank") if migrator else ""
    unread = list(dict.fromkeys(passed_over))
    return Comparison(agreement.scores(), differences, len(both), sum(only), *only, release, unread)


def _is_corpus(workspace: Path, side: PathLike) -> bool:
    return side in [corpus.name for corpus in corpora_in(workspace)] or (
        Path(side).name == side and "." not in str(side) and not Path(side).exists()
    )


def _tables(
    workspace: Path, side: PathLike, passed_over: list[str], words: Words | None
) -> Iterator[pa.Table | pa.RecordBatch]:
    def on_error(error: InputError) -> None:
        if not isinstance(error, UnannotatedTarget | WithoutWords):
            raise error
        why = "not in --words" if isinstance(error, WithoutWords) else "not annotated"
        passed_over.append(f"{error.file}:{error.line} ({why})")

    if _is_corpus(workspace, side):
        for path in corpus_named(workspace, str(side)).instance_paths():
            try:
                yield from pq.ParquetFile(path).iter_batches(columns=list(_COLUMNS))
            except (OSError, pa.ArrowInvalid) as error:
                raise damaged(path, error) from error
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
        batches.append(batch.select(_COLUMNS))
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


def _sentences(
    batches: Iterable[pa.Table], places: dict[str, int], resolver: Resolver | None
) -> dict[_Key, _Annotated]:
    """`places` numbers the arguments' places, the same for both sides."""
    sentences: dict[_Key, _Annotated] = {}
    for batch in batches:
        for row in zip(*(batch[name].to_pylist() for name in _COLUMNS), strict=True):
            file, line, document, number, text, position, token = row[:7]
            labelling, (roles, *columns) = Labelling._make(row[7:12]), row[12:]
            roleset = resolver.resolve(labelling).key if resolver else labelling.roleset
            if resolver:
                roles = [resolver.role(labelling, role) for role in roles]
            key: _Key = (text, file, number) if text else (f"{document} {number}", "", 0)
            if token:
                key, position = (
                    (f"{document.rpartition('/')[2].partition('.parse')[0]} {number}", "", 0),
                    int(token),
                )
            arguments = tuple(
                (
                    places.setdefault(pointer or (f"#{head}" if rule == "GIVEN" else span), len(places)),
                    _label(role, suffix),
                )
                for role, suffix, pointer, span, head, rule in zip(roles, *columns, strict=True)
            )
            sentence = sentences.setdefault(key, _Annotated(text, *key[1:], [], {}))
            sentence.propositions.append(Proposition(position, id_of(roleset), arguments))
            sentence.origins[position] = file, line, labelling.lemma
    return sentences


def _without_predicates(workspace: Path, side: PathLike) -> set[tuple[int, str]]:
    """The numbers and words of such sentences in files. A corpus does not keep them."""
    sources = [] if _is_corpus(workspace, side) else find_sources([Path(side)])[0]
    return {
        (annotation.number, "".join("".join(row[FORM] for row in annotation.words).split()))
        for source in sources
        if source.format in LABELLED
        for annotation in read_annotations(source.file, source.format)
        if not annotation.predicates
    }


def _unlabelled(own: _Side, other: _Side, blanks: set[tuple[int, str]]) -> set[tuple[str, int]]:
    """The sentences of `own` that the other side has too, but gave no predicate: those are its misses.

    Either its file shows them, or they lie between two shared sentences that are as far apart on both sides.
    """
    found, taken = set(), {(sentence.file, sentence.number) for sentence in other.values()}
    for file, keys in groupby(own, lambda key: own[key].file):
        offset, between = 0, list[tuple[str, int]]()
        for key in keys if file else ():
            sentence = own[key]
            if counterpart := other.get(key):
                if counterpart.number - sentence.number == offset:
                    found |= {k for k in between if (counterpart.file, own[k].number + offset) not in taken}
                offset, between = counterpart.number - sentence.number, []
            elif (sentence.number + offset, "".join(sentence.text.split())) in blanks:
                found.add(key)
            else:
                between.append(key)
    return found


def _label(role: str, suffix: str) -> Label:
    """`R-ARGM-LOC` is a modifier too."""
    prefix, bare = split_prefix(role)
    return Label(bare, prefix, suffix)


def _paired(*sides: dict[_Key, _Annotated]) -> list[_Side]:
    """A sentence that occurs several times is told by its number, if the two sides number theirs alike."""
    numbers: list[dict[str, list[int]]] = [defaultdict(list) for _ in sides]
    for side, found in zip(sides, numbers, strict=True):
        for text, _, number in side:
            found[text].append(number)
    left, right = numbers
    alike = all(own == right[text] for text, own in left.items() if len(own) == len(right.get(text, ())) == 1)
    keyed: list[_Side] = []
    for side in sides:
        seen: Counter[str] = Counter()
        keyed.append({})
        for (text, _, number), sentence in side.items():
            name = f"{number} {text}" if alike else text
            keyed[-1][name, seen[name]] = sentence
            seen[name] += 1
    return keyed


def _shown(place: str, text: str) -> str:
    word = place.removeprefix("#")
    return word if word == place or not text else f"{word} {text.split(' ')[int(word) - 1]}"
