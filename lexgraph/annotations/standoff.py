"""Stand-off lines, a proposition each, and the Penn Treebank brackets that they point into.

release    nw/wsj_0001.parse 0 8 gold join join.01 ----- 0:2-ARG0 8:0-rel
propbank1  wsj_0001.mrg 0 8 gold join.01 vf--a 0:2-ARG0 8:0-rel
nombank    wsj_0001.mrg 0 14 director 01 14:0-rel 13:0-ARG2

The format has no comments, so a migrated line names its release after its annotator: `gold@propbank-3.4`.
The marks of `convert` follow in the same way: `gold@labels-framenet`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from lexgraph import data
from lexgraph.annotations.heads import penn_letter
from lexgraph.annotations.marks import StatedReleases, why_not_propbank
from lexgraph.annotations.records import (
    NOTHING,
    Annotation,
    Change,
    Edit,
    Filler,
    OnError,
    Predicate,
    stop,
    with_cells,
)
from lexgraph.archives import InputFile
from lexgraph.errors import InputError
from lexgraph.ids import Label, headword_of, parse_label, pos_suffix, sense_of

Dialect = Literal["release", "propbank1", "nombank"]

_POINTER = re.compile(r"(\d{1,6}:\d{1,4}(?:[*,;]\d{1,6}:\d{1,4})*)-(\S+)", re.ASCII)
_SENSE_COLUMN = {"release": 5, "propbank1": 4, "nombank": 4}
FIRST_POINTER_COLUMN = {"release": 7, "propbank1": 6, "nombank": 5}
FEWEST_COLUMNS = 6
RELEASE_MARK, LABELS_MARK, UNMAPPED_MARK = "propbank-", "labels-", "unmapped-"
# The release that each dialect's files were labelled with, and what their predicates are.
DIALECTS = {"release": ("3.1", ""), "propbank1": ("1.0", "v"), "nombank": ("1.0", "n")}
_NOMBANK_LEMMAS: dict[str, str] = data.table("propbank-labels")["nombank_lemmas"]

MAX_DEPTH = 500
_PIECE = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\)|([^\s()]+)")
_INDEX = re.compile(r"-(\d+)(?:=\d+)?$")
_HEAD_PATTERNS = {
    kind: [re.compile(names) for names in ranks] for kind, ranks in data.table("tags")["phrase_heads"].items()
}


class Pointer(NamedTuple):
    nodes: str  # `token:height`; `*` joins the links of a trace chain, `,` and `;` the parts of a split one
    label: Label

    def chain(self) -> list[list[tuple[int, int]]]:
        """Each link of the chain, as the (token, height) of its parts."""
        links = [re.findall(r"(\d+):(\d+)", link) for link in self.nodes.split("*")]
        return [[(int(token), int(height)) for token, height in link] for link in links]

    def starts(self) -> list[int]:
        """The first token of each link."""
        return [int(link.partition(":")[0]) for link in self.nodes.split("*")]


class StandoffLine(NamedTuple):
    line: int
    text: str
    dialect: Dialect
    document: str
    tree: int
    token: int  # from 0, empty elements included
    lemma: str  # the word's in `release` (sale), else the roleset's
    roleset: str  # `director.01` in NomBank too
    pointers: tuple[Pointer, ...]  # `rel`, `Support` and `LINK-…` included
    inflection: str = ""  # PropBank 1.0's form, tense, aspect, person and voice
    release: str = ""  # if the line names one


class LineLabel(NamedTuple):
    """What a line says between its token and its pointers."""

    dialect: Dialect
    lemma: str
    roleset: str
    inflection: str
    release: str


def read_standoff(file: InputFile, on_error: OnError = stop) -> Iterator[StandoffLine]:
    for number, text in enumerate(file.lines(), 1):
        columns = text.split()
        if not columns or columns[0][0] == "#":
            continue
        try:
            record = parse_line(number, text, columns)
        except ValueError as error:
            on_error(InputError(file.name, number, str(error)))
        else:
            yield record


def parse_line(number: int, text: str, columns: list[str]) -> StandoffLine:
    """Like the three that parse its parts, it raises a `ValueError` with the cause."""
    if len(columns) < FEWEST_COLUMNS:
        raise ValueError(f"{len(columns)} columns, too few for a stand-off line")
    document, tree, token, fourth, fifth, sixth = columns[:6]
    place = parse_place(tree, token)
    dialect, lemma, roleset, inflection, release = parse_line_label(
        fourth, fifth, sixth, len(columns) > 6 and ":" in columns[6]
    )
    pointers = tuple(map(parse_pointer, columns[FIRST_POINTER_COLUMN[dialect] :]))
    if not pointers:
        raise ValueError("no pointers, such as 8:0-rel")
    # Calling the class itself takes a fifth of the time spent on a line.
    fields = number, text, dialect, document, *place, lemma, roleset, pointers, inflection, release
    return tuple.__new__(StandoffLine, fields)


def parse_place(tree: str, token: str) -> tuple[int, int]:
    if not (tree.isdecimal() and token.isdecimal() and len(tree) + len(token) < 11):
        raise ValueError(f"the tree and token should be numbers, not {tree[:20]!r} and {token[:20]!r}")
    return int(tree), int(token)


@lru_cache(maxsize=2**14)
def parse_line_label(fourth: str, fifth: str, sixth: str, seventh_has_colon: bool) -> LineLabel:
    release = ""
    if "@" in fourth:
        if labels := _mark(fourth, LABELS_MARK):
            raise ValueError(why_not_propbank(labels))
        release, fourth = _mark(fourth, RELEASE_MARK), fourth.partition("@")[0]
    if "." in sixth:
        if seventh_has_colon:
            raise ValueError("the column of dashes before the pointers is missing")
        return LineLabel("release", fifth, sixth, "", release)
    if ":" in sixth and fifth.isdecimal():
        return LineLabel("nombank", fourth, f"{fourth}.{fifth}", "", release)
    if "." in fifth and ":" not in sixth:
        return LineLabel("propbank1", headword_of(fifth), fifth, sixth, release)
    raise ValueError("no roleset, such as buy.01, where PropBank or NomBank has it")


def _mark(column: str, kind: str) -> str:
    return column.partition(f"@{kind}")[2].partition("@")[0]


@lru_cache(maxsize=2**15)
def parse_pointer(column: str) -> Pointer:
    match = _POINTER.fullmatch(column)
    if not match:
        raise ValueError(f"{column[:40]!r} is not a labelled pointer, such as 0:2-ARG0")
    return tuple.__new__(Pointer, (match[1], parse_label(match[2])))


def frame_file_id(roleset: str) -> str:
    """NomBank's annotations spell two lemmas otherwise than its frame files do."""
    lemma = headword_of(roleset)
    return _NOMBANK_LEMMAS.get(lemma, lemma) + roleset.removeprefix(lemma)


def read_annotations(file: InputFile, on_error: OnError, _stated: StatedReleases) -> Iterator[Annotation]:
    for record in read_standoff(file, on_error):
        line, _, dialect, document, tree, _, lemma, roleset, pointers, _, release = record
        id, lexicon, pos, usual = _labelling(dialect, lemma, roleset)
        fields = 0, id, tuple(map(_filler, pointers)), (), line, lexicon, pos, "", release, "", (), False
        place = line, document, tree, "", "en", "", usual, dialect
        yield tuple.__new__(
            Annotation, ((), (tuple.__new__(Predicate, fields),), *place, (), NOTHING, None, record)
        )


@lru_cache(maxsize=2**14)
def _labelling(dialect: str, lemma: str, roleset: str) -> tuple[str, str, str, str]:
    usual, pos = DIALECTS[dialect]
    lexicon, id = ("nb", frame_file_id(roleset)) if dialect == "nombank" else ("pb", roleset)
    # OntoNotes writes the lemma with its part of speech: `run-n`.
    return id, lexicon, pos_suffix(lemma) or pos, usual


@lru_cache(maxsize=2**15)
def _filler(pointer: Pointer) -> Filler:
    return Filler(pointer.label, pointer=pointer.nodes)


def rewrite(annotation: Annotation, changes: Mapping[int, Change], _marks: Sequence[str]) -> list[Edit]:
    return [Edit(annotation.line, rewrite_line(annotation.source, change)) for change in changes.values()]


def rewrite_line(record: StandoffLine, change: Change) -> str:
    """Everything else stays, spacing and the labels' suffixes included."""
    roleset, roles, mark, is_roleset = change
    text, cells = record.text, {}
    if roleset and record.dialect == "nombank" and is_roleset:
        cells[3], cells[4] = headword_of(roleset), sense_of(roleset)
    elif roleset:
        cells[_SENSE_COLUMN[record.dialect]] = roleset
    pointers = record.pointers if roles else ()
    for column, (nodes, label) in enumerate(pointers, FIRST_POINTER_COLUMN[record.dialect]):
        if (role := roles.get(label.role, label.role)) != label.role:
            cells[column] = f"{nodes}-{label.prefix}{role}{label.suffix}"
    return _marked(with_cells(text, cells) if cells else text, mark)


def _marked(text: str, mark: str) -> str:
    """The mark follows the fourth column, in place of any of its kind."""
    if not mark:
        return text
    *_, fourth, rest = text.split(None, 4)
    end = len(text[: -len(rest)].rstrip())
    kept = re.sub(f"@{mark.partition('-')[0]}-[^@]*", "", fourth) if "@" in fourth else fourth
    return f"{text[: end - len(fourth)]}{kept}@{mark}{text[end:]}"


@dataclass(slots=True, eq=False)
class PennNode:
    label: str
    parent: PennNode | None
    start: int  # its words are `start` up to but without `end`; an empty element has none
    end: int = 0
    children: list[PennNode] = field(default_factory=list)
    trace: str = ""  # an empty element's text: `*T*-1`
    head: int = -1

    @property
    def category(self) -> str:
        return self.label.partition("-")[0].partition("=")[0]


@dataclass(slots=True)
class PennTree:
    words: list[str] = field(default_factory=list)
    tags: str = ""  # a letter for each word, as in `data/tags.toml`
    parents: list[int] = field(default_factory=list)  # the word that each word depends on, or -1
    terminals: list[PennNode] = field(default_factory=list)  # empty elements included, as pointers count them
    indexed: dict[str, PennNode] = field(default_factory=dict)

    def node(self, token: int, height: int) -> PennNode | None:
        node = self.terminals[token] if token < len(self.terminals) else None
        while node and height:
            node, height = node.parent, height - 1
        return node

    def antecedent(self, node: PennNode) -> PennNode:
        """The words that a trace stands for, by way of its index; any other node is itself."""
        for _ in range(len(self.indexed)):
            leaf = node
            while leaf.start == leaf.end and leaf.children:
                leaf = leaf.children[-1]
            index = _INDEX.search(leaf.trace)
            if not index or index[1] not in self.indexed:
                break
            node = self.indexed[index[1]]
        return node


def read_trees(file: InputFile) -> Iterator[PennTree]:
    text = "\n".join("" if line.startswith("*x*") else line for line in file.lines())
    tree, path = PennTree(), list[PennNode]()
    for piece in _PIECE.finditer(text):
        tag, word, label, stray = piece.groups()
        if stray or len(path) > MAX_DEPTH or (not path and label is None):
            cause = (
                f"nested over {MAX_DEPTH} deep" if len(path) > MAX_DEPTH else "the brackets are not a tree"
            )
            raise InputError(file.name, text.count("\n", 0, piece.start()) + 1, cause)
        if tag:
            _add_terminal(tree, path[-1], tag, word)
        elif label is not None:
            path.append(PennNode(label, path[-1] if path else None, len(tree.words)))
        else:
            _close(tree, path.pop())
            if not path:
                yield tree
                tree = PennTree()
    if path:
        raise InputError(file.name, text.count("\n") + 1, "the last tree is not closed")


def _add_terminal(tree: PennTree, parent: PennNode, tag: str, word: str) -> None:
    node = PennNode(tag, parent, len(tree.words))
    if tag == "-NONE-":
        node.trace = word
    else:
        node.head = node.start
        tree.words.append(word)
        tree.tags += penn_letter(tag, word)
        tree.parents.append(-1)
    node.end = len(tree.words)
    tree.terminals.append(node)
    parent.children.append(node)


def _close(tree: PennTree, node: PennNode) -> None:
    node.end = len(tree.words)
    if node.parent:
        node.parent.children.append(node)
    if index := _INDEX.search(node.label):
        tree.indexed[index[1]] = node
    if overt := [child for child in node.children if child.head >= 0]:
        node.head = _head_child(tree, node, overt).head
        for child in overt:
            if child.head != node.head:
                tree.parents[child.head] = node.head


def _head_child(tree: PennTree, node: PennNode, children: list[PennNode]) -> PennNode:
    kind = node.label.removeprefix("WH")[:1]
    for rank, pattern in enumerate(_HEAD_PATTERNS.get(kind, ())):
        # A noun phrase ends in its noun, but is headed by the first of the phrases inside it.
        for child in reversed(children) if kind == "N" and rank != 1 else children:
            if pattern.fullmatch(child.category) or (pattern.pattern == "PRD" and "-PRD" in child.label):
                return child
    return next((child for child in children if tree.tags[child.head] != ","), children[0])
