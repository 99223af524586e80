"""Finding the same sentence, predicate and argument in two annotations, whatever their formats give."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lexgraph.annotations.scoring import AnnotatedPredicate, Place
from lexgraph.corpus.resolving import Labelling, Resolver
from lexgraph.errors import LexgraphError
from lexgraph.ids import Label, id_of, split_prefix
from lexgraph.text import irregular_lemma
from lexgraph.usage import span_runs

COLUMNS = (
    *("file", "line", "document", "sentence", "text", "position", "token"),
    *Labelling._fields,
    *("role", "suffix", "pointer", "span", "head", "rule"),
)


@dataclass(slots=True)
class Sentence:
    name: str = ""  # what it has in common with the other side's
    text: str = ""
    file: str = ""  # empty for stand-off lines, which say nothing of the sentences between them
    number: int = 0
    predicates: list[AnnotatedPredicate] = field(default_factory=list)
    origins: dict[int, tuple[str, int, str]] = field(default_factory=dict)  # file, line and lemma


# By its name and which of that name it is.
Side = dict[tuple[str, int], Sentence]


@dataclass
class Identity:
    """What two annotations both give, by which their parts are told."""

    by_nodes: bool  # both are stand-off lines
    by_place: bool  # one has no words, so a sentence is told by its number
    by_document: bool
    by_file: bool
    are_graphs: bool
    is_mixed: bool  # one has heads, and the other spans
    has_senses: bool
    has_target_verbs: bool  # both name their predicates by lemma alone, as CoNLL-2005 does
    concepts: dict[str, int] = field(default_factory=dict)  # numbers for the predicates of graphs

    def name(self, file: str, document: str, number: int, text: str) -> str:
        if self.by_nodes:
            return f"{document.rpartition('/')[2].partition('.parse')[0]} {number}"
        if not self.by_place:
            return text
        within = PureWindowsPath(file).name.partition(".")[0] if self.by_file else ""
        # A graph's id is its own, wherever it stands.
        return f"{document} {'' if self.are_graphs else number}" if self.by_document else f"{within} {number}"


class _Gives(NamedTuple):
    nodes: bool
    words: bool
    documents: bool
    files: int
    rules: set[str]
    senses: bool
    lemmas: bool


def identity_of(sides: Sequence[list[pa.Table]]) -> Identity:
    first, second = map(_gives, sides)
    graphs = ["CONCEPT" in side.rules for side in (first, second) if side.rules]
    if any(graphs) and not all(graphs):
        raise LexgraphError(
            "a graph's concepts are no words or spans: compare it with another AMR or UMR file"
        )
    by_nodes = first.nodes and second.nodes
    heads = ["GIVEN" in side.rules for side in (first, second) if side.rules]
    spans = any(side.rules - {"GIVEN", ""} for side in (first, second))
    return Identity(
        by_nodes,
        by_place=not by_nodes and not (first.words and second.words),
        by_document=first.documents and second.documents,
        by_file=first.files > 1 and second.files > 1,
        are_graphs=any(graphs),
        is_mixed=any(heads) and spans,
        has_senses=first.senses and second.senses,
        has_target_verbs=all(side.lemmas and not side.senses for side in (first, second)),
    )


def _gives(batches: list[pa.Table]) -> _Gives:
    def filled(column: str) -> list[bool]:
        return [value for batch in batches for value in pc.not_equal(batch[column], "").unique().to_pylist()]

    # A labeller's JSON has no lemmas, and the predicate's word stands in for one.
    lemmas = (
        not text or lemma != irregular_lemma(text.split(" ")[position - 1].lower())
        for batch in batches
        for text, position, lemma in _rows(batch, ("text", "position", "lemma"))
    )
    return _Gives(
        nodes=all(filled("token")),
        words=any(filled("text")) or not batches,
        documents=all(filled("document")),
        files=len({name for batch in batches for name in batch["file"].unique().to_pylist()}),
        rules={rule for batch in batches for rule in pc.list_flatten(batch["rule"]).unique().to_pylist()},
        senses=any(filled("release")) or not batches,
        lemmas=any(lemmas),
    )


def _rows(batch: pa.Table, columns: Iterable[str]) -> Iterator[tuple[Any, ...]]:
    return zip(*(batch[name].to_pylist() for name in columns), strict=True)


def sentences_of(
    batches: Iterable[pa.Table], identity: Identity, resolver: Resolver | None
) -> list[Sentence]:
    """With a `resolver`, in today's labels."""
    sentences: dict[tuple[str, str, str, int], Sentence] = {}
    for row in (row for batch in batches for row in _rows(batch, COLUMNS)):
        file, line, document, number, text, position, token = row[:7]
        labelling, (roles, *columns) = Labelling._make(row[7:12]), row[12:]
        roleset = resolver.resolve(labelling).key if resolver else labelling.roleset
        if resolver:
            roles = [resolver.role(labelling, role) for role in roles]
        name = identity.name(file, document, number, text)
        if not (text or identity.by_place or identity.by_nodes):
            name = f"{document} {number}"
        if identity.by_nodes:
            position = int(token)
        elif identity.are_graphs:
            position = identity.concepts.setdefault(labelling.lemma, len(identity.concepts))
        arguments = [
            (_place(identity, *place), Label(split_prefix(role)[1], split_prefix(role)[0], suffix))
            for role, suffix, *place in zip(roles, *columns, strict=True)
        ]
        key = (name, "", "", 0) if token else (name, file, document, number)
        if key not in sentences:
            sentences[key] = Sentence(name, text, "" if token else file, 0 if identity.by_nodes else number)
        sense = id_of(roleset) if identity.has_senses and labelling.release else ""
        sentences[key].predicates.append(AnnotatedPredicate(position, sense, arguments, labelling.lemma))
        sentences[key].origins[position] = file, line, labelling.lemma
    found = list(sentences.values())
    if identity.by_place and len({sentence.name for sentence in found}) < len(found):
        raise LexgraphError(
            "without words, sentences are paired by their numbers, and one side has a number twice: "
            "compare one file or document at a time, or give the text with --words"
        )
    return found


def _place(identity: Identity, pointer: str, span: str, head: int, rule: str) -> Place:
    if identity.by_nodes or identity.are_graphs or (pointer and not span):
        return pointer
    if rule == "GIVEN":
        return head
    return tuple(word for run in span_runs(span) for word in run)


def heads_in_spans(*sides: list[AnnotatedPredicate]) -> list[list[AnnotatedPredicate]]:
    """Each span as the other side's head that lies in it, or failing one as its first word."""
    found = []
    for own, other in (sides, sides[::-1]):
        heads = {each.predicate: each.arguments for each in other}
        found.append(
            [
                each._replace(
                    arguments=[(_head(*one, heads.get(each.predicate, ())), one[1]) for one in each.arguments]
                )
                for each in own
            ]
        )
    return found


def _head(span: Place, label: Label | str, others: Iterable[tuple[Place, Label | str]]) -> Place:
    if not span or not isinstance(span, tuple):
        return span
    pieces = list(zip(span[::2], span[1::2], strict=True))
    inside = [
        (other != label, head)
        for head, other in others
        if isinstance(head, int) and any(first <= head <= last for first, last in pieces)
    ]
    return min(inside)[1] if inside else span[0]


def paired(*sides: list[Sentence]) -> list[Side]:
    """A sentence that occurs several times is told by its number, if the two sides number theirs alike."""
    numbers: list[dict[str, list[int]]] = [defaultdict(list) for _ in sides]
    for side, found in zip(sides, numbers, strict=True):
        for sentence in side:
            found[sentence.name].append(sentence.number)
    left, right = numbers
    alike = all(own == right[name] for name, own in left.items() if len(own) == len(right.get(name, ())) == 1)
    keyed: list[Side] = []
    for side in sides:
        seen: Counter[str] = Counter()
        keyed.append({})
        for sentence in side:
            name = f"{sentence.number} {sentence.name}" if alike else sentence.name
            keyed[-1][name, seen[name]] = sentence
            seen[name] += 1
    return keyed


def unlabelled(own: Side, other: Side, blanks: set[tuple[int, str]]) -> set[tuple[str, int]]:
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
            elif (sentence.number + offset, sentence.name) in blanks:
                found.add(key)
            else:
                between.append(key)
    return found
