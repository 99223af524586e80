"""Two annotations of one text, each a corpus or a file, paired sentence by sentence and scored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from lexgraph.annotations.conllu import Proposition
from lexgraph.annotations.files import stop
from lexgraph.annotations.labels import Label, split_prefix
from lexgraph.annotations.scoring import Agreement, Score
from lexgraph.corpus.convert import tables
from lexgraph.corpus.inputs import Options, find_sources
from lexgraph.corpus.workspace import corpora_in, corpus_named, damaged
from lexgraph.errors import LexgraphError
from lexgraph.keys import id_of
from lexgraph.places import PathLike

# Both annotations are held in memory.
MAX_PREDICATES = 2_000_000
_COLUMNS = (
    *("file", "line", "document", "sentence", "text", "position", "token", "roleset", "lemma"),
    *("role", "suffix", "pointer", "span", "head", "rule"),
)


class Difference(NamedTuple):
    file: str
    line: int  # of the predicate, in the first annotation if that has it
    predicate: str
    kind: str  # sense or argument
    place: str  # the argument's word, span or pointer
    first: str  # empty when that side has nothing there
    second: str


class Comparison(NamedTuple):
    """The first annotation is taken as gold."""

    scores: dict[str, Score]
    disagreements: list[Difference]
    shared_sentences: int
    unshared_sentences: int  # with predicates on one side only


class _Sentence(NamedTuple):
    text: str
    propositions: list[Proposition]
    origins: dict[int, tuple[str, int, str]]  # by predicate: file, line and lemma


# What says which sentence it is, then its file and its number there.
_Key = tuple[str, str, int]


def compare(workspace: Path, first: PathLike, second: PathLike) -> Comparison:
    places: dict[str, int] = {}
    left, right = _paired(*(_sentences(_tables(workspace, side), places) for side in (first, second)))
    shared = len(left.keys() & right.keys())
    if left and right and not shared:
        raise LexgraphError(
            f"{first} and {second} have no sentence in common, so they annotate different texts"
        )
    agreement, differences = Agreement(), []
    names, nothing = list(places), _Sentence("", [], {})
    for key in left | right:
        gold, predicted = left.get(key, nothing), right.get(key, nothing)
        for found in agreement.add(gold.propositions, predicted.propositions):
            origin = gold.origins.get(found.predicate) or predicted.origins[found.predicate]
            place = (
                _shown(names[found.where], gold.text or predicted.text) if found.kind == "argument" else ""
            )
            differences.append(Difference(*origin, found.kind, place, found.gold, found.predicted))
    return Comparison(agreement.scores(), differences, shared, len(left) + len(right) - 2 * shared)


def _tables(workspace: Path, side: PathLike) -> Iterator[pa.Table | pa.RecordBatch]:
    if side in [corpus.name for corpus in corpora_in(workspace)] or (
        Path(side).name == side and "." not in str(side) and not Path(side).exists()
    ):
        for path in corpus_named(workspace, str(side)).instance_paths():
            try:
                yield from pq.ParquetFile(path).iter_batches(columns=list(_COLUMNS))
            except (OSError, pa.ArrowInvalid) as error:
                raise damaged(path, error) from error
    else:
        yield from tables(find_sources([Path(side)])[0], Options(), stop)


def _sentences(batches: Iterable[pa.Table], places: dict[str, int]) -> dict[_Key, _Sentence]:
    """`places` numbers the arguments' places, the same for both sides."""
    sentences: dict[_Key, _Sentence] = {}
    count = 0
    for batch in batches:
        if (count := count + len(batch)) > MAX_PREDICATES:
            raise LexgraphError(
                f"compare holds up to {MAX_PREDICATES:,} predicates a side: compare the parts"
            )
        for row in zip(*(batch[name].to_pylist() for name in _COLUMNS), strict=True):
            file, line, document, number, text, position, token, roleset, lemma, *columns = row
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
                for role, suffix, pointer, span, head, rule in zip(*columns, strict=True)
            )
            sentence = sentences.setdefault(key, _Sentence(text, [], {}))
            sentence.propositions.append(Proposition(position, id_of(roleset), arguments))
            sentence.origins[position] = file, line, lemma
    return sentences


def _label(role: str, suffix: str) -> Label:
    """`R-ARGM-LOC` is a modifier too."""
    prefix, bare = split_prefix(role)
    return Label(bare, prefix, suffix)


def _paired(*sides: dict[_Key, _Sentence]) -> list[dict[tuple[str, int], _Sentence]]:
    """A sentence that occurs several times is told by its number, if the two sides number theirs alike."""
    numbers: list[dict[str, list[int]]] = [defaultdict(list) for _ in sides]
    for side, found in zip(sides, numbers, strict=True):
        for text, _, number in side:
            found[text].append(number)
    left, right = numbers
    alike = all(own == right[text] for text, own in left.items() if len(own) == len(right.get(text, ())) == 1)
    keyed: list[dict[tuple[str, int], _Sentence]] = []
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
    return place if word == place else f"{word} {text.split(' ')[int(word) - 1]}"
