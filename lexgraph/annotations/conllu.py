"""Reading and writing CoNLL-U, plain or with a PropBank layer in one of four layouts.

finnish     `PBSENSE=ostaa.1` in MISC, and `3:PBArg_1` among the edges in DEPS
up-english  the ten columns, the roleset, then a column for each predicate: `ARG0`, `V`
up          eight columns, `Y`, the roleset, then a column for each predicate: `A0`
plus        the columns that `# global.columns` names, with the roleset in PRED and `A0:1|A1:4` in ARGHEADS
"""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from types import MappingProxyType
from typing import Literal, NamedTuple

from lexgraph.annotations.marks import StatedReleases
from lexgraph.annotations.records import (
    BLANK,
    DEPS,
    HEAD,
    ID,
    MAX_SENTENCE_LINES,
    MISC,
    MalformedRecord,
    OnError,
    lemma_in,
    stop,
)
from lexgraph.archives import InputFile
from lexgraph.errors import InputError
from lexgraph.ids import Label, headword_of, parse_label, spell_label

SENSE = "PBSENSE="
# PropBank's letter for each part of speech that a predicate may have.
POS_OF_UPOS = {"VERB": "v", "AUX": "v", "NOUN": "n", "PROPN": "n", "ADJ": "j", "ADV": "r"}

Layout = Literal["plain", "finnish", "up-english", "up", "plus"]
ROLESET_COLUMN = {"up-english": 10, "up": 9}

_NUMBER = {str(number): number for number in range(MAX_SENTENCE_LINES + 1)} | {"_": 0}

COLUMNS_COMMENT = re.compile(r"#\s*global\.columns\s*=(.*)", re.IGNORECASE)
STANDARD_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
# `A0`, `A0:1`, `2:ARG0` or `Role=ARG0`, but not `Level=A1`.
_STRAY_LABEL = re.compile(r"(?:(?:^|\||\d:)(?:[RC]-)?A(?:RG)?|=ARG)(?:\d|M-[A-Z]{3})(?:$|[|:])")
# Treebanks name their files `de-up-dev.conllu` or `es_ancora-ud-test.conllu`.
_LANGUAGE_IN_NAME = re.compile(r"(?:^|[/\\])([a-z]{2,3})(?:_\w+)?-u[dp]-[^/\\]*$")
SENTENCES_FOR_LANGUAGE = 100
_PAST_THE_TENTH = itemgetter(slice(10, None))


class Columns(NamedTuple):
    """What `# global.columns` says. A row is then held as the ten usual columns, then those written."""

    names: list[str]  # without their namespaces
    standard: list[int | None]  # where each of the ten is written

    def place(self, name: str) -> int | None:
        """In a row as it is held."""
        return 10 + self.names.index(name) if name in self.names else None


class Proposition(NamedTuple):
    """Words are named by their ids, which start at 1."""

    predicate: int
    roleset: str
    arguments: tuple[tuple[int, Label], ...]  # in the order of their words
    particles: tuple[int, ...] = ()  # the predicate's other words, labelled `C-V`
    spans: tuple[tuple[int, int, Label], ...] = ()  # of CoNLL-U Plus: the first and last word of each


class Sentence(NamedTuple):
    line: int  # of its first comment or row
    comments: list[str]  # whole lines
    rows: list[list[str]]  # every column as written, ranges (`4-5`) and empty nodes (`8.1`) included
    words: list[list[str]]  # the rows with plain ids: word 1 is `words[0]`
    heads: list[int]  # of each word; 0 for the root, or for `_`
    layout: Layout  # one without predicates may look plain
    propositions: tuple[Proposition, ...]
    release: str = ""  # that the file states here
    unconverted: Mapping[str, str] = MappingProxyType({})
    columns: Columns | None = None

    def release_of(self, predicate: int) -> str:
        """Empty if the file does not say."""
        return self.unconverted_release(predicate) or self.release

    def unconverted_release(self, predicate: int) -> str:
        """Empty unless a migration left it."""
        return self.unconverted.get(str(predicate)) or self.unconverted.get("", "")

    def written(self, row: list[str]) -> str:
        return "\t".join(row[10:] if self.columns else row)

    def line_of(self, word: int) -> int:
        return self.line + len(self.comments) + self.rows.index(self.words[word - 1], word - 1)

    def comment(self, *names: str) -> str:
        """The value of the first comment like `# name = value`, `# name: value` or `# name value`."""
        for comment in self.comments:
            text = comment.lstrip("# ")
            for name in names:
                if text.startswith(name) and text[len(name) : len(name) + 1] in (" ", "=", ":"):
                    value = text[len(name) :].strip()
                    return value[1:].strip() if value[:1] in ("=", ":") else value
        return ""


class RowFault(Exception):
    """Its arguments are the row at fault and the cause."""


def read_conllu(
    file: InputFile, on_error: OnError = stop, propositions: bool = True, stated: StatedReleases | None = None
) -> Iterator[Sentence]:
    """With `propositions=False` the PropBank layer is neither read nor checked."""
    comments: list[str] = []
    rows: list[list[str]] = []
    start, columns, stated = 1, None, stated or StatedReleases(file.name)
    for number, text in enumerate(chain(file.lines(), [""]), 1):
        if text and text[0] != "#" and not text.isspace():
            rows.append(text.split("\t"))
            if number - start < MAX_SENTENCE_LINES:
                continue
        elif rows:
            unconverted = stated.take_unconverted()
            try:
                parts = _parts(rows, columns, propositions)
            except RowFault as fault:
                row, cause = fault.args
                first_row = start + len(comments)
                on_error(MalformedRecord(file.name, first_row + rows.index(row), cause, first_row))
            else:
                yield Sentence(start, comments, rows, *parts, stated.release, unconverted, columns)
            comments, rows, start = ([text], [], number) if text[:1] == "#" else ([], [], number + 1)
        elif text[:1] == "#":
            comments.append(text)
        elif comments:
            # Comments that a blank line parts from their sentence still belong to it.
            start += 1
        else:
            start = number + 1
        if not rows and text:
            stated.read(number, text)
            if declared := COLUMNS_COMMENT.match(text):
                columns = _columns(file, number, declared[1])
        if number - start >= MAX_SENTENCE_LINES and len(rows) + len(comments) > MAX_SENTENCE_LINES:
            cause = f"sentence is over the limit of {MAX_SENTENCE_LINES:,} lines; are blank lines missing?"
            raise InputError(file.name, start, cause)


def language_in_name(file: InputFile) -> str:
    return named[1] if (named := _LANGUAGE_IN_NAME.search(file.name)) else ""


def with_language(file: InputFile, sentences: Iterator[Sentence]) -> tuple[str, Iterator[Sentence]]:
    """The text's language or `und`, and the sentences again.

    A treebank's name gives it. Otherwise it is the lexicon's, if most predicates begin like their rolesets:
    other languages are labelled with English rolesets too, and in any layout.
    """
    if named := language_in_name(file):
        return named, sentences
    first = list(islice(sentences, SENTENCES_FOR_LANGUAGE))
    alike = [
        lemma_in(sentence.words[predicate - 1]).startswith(headword_of(roleset).partition("_")[0])
        for sentence in first
        for predicate, roleset, *_ in sentence.propositions
    ]
    of_lexicon = "fi" if any(sentence.layout == "finnish" for sentence in first) else "en"
    return of_lexicon if alike and 2 * sum(alike) >= len(alike) else "und", chain(first, sentences)


def predicate_words(sentence: Sentence) -> list[int]:
    """Where the predicates are marked, whatever the marks say."""
    rows = list(enumerate(sentence.words, 1))
    if sentence.layout == "finnish":
        return [word for word, row in rows if SENSE in row[MISC]]
    if sentence.layout == "up":
        return [word for word, row in rows if row[8] == "Y" or row[ROLESET_COLUMN["up"]] not in BLANK]
    at = sentence.columns.place("PRED") if sentence.columns else ROLESET_COLUMN["up-english"]
    if at is None:
        return []
    return [word for word, row in rows if "".join(row[at : at + 1]).strip() not in BLANK]


def _columns(file: InputFile, line: int, declared: str) -> Columns | None:
    names = [name.rpartition(":")[2].upper() for name in declared.split()]
    # Tools that add a column for each predicate leave the treebank's own declaration in place.
    if names == STANDARD_COLUMNS:
        return None
    if "ID" not in names:
        raise InputError(file.name, line, "global.columns names no ID column")
    for name in ("PRED", "ARGHEADS", "ARGSPANS"):
        if names.count(name) > 1:
            raise InputError(file.name, line, f"global.columns names {name} twice; keep one PropBank layer")
    return Columns(names, [names.index(name) if name in names else None for name in STANDARD_COLUMNS])


def _parts(
    rows: list[list[str]], columns: Columns | None, with_layer: bool
) -> tuple[list[list[str]], list[int], Layout, tuple[Proposition, ...]]:
    if columns:
        for row in rows:
            width = len(columns.names)
            if len(row) < width or any(cell.strip("_ ") for cell in row[width:]):
                raise RowFault(row, f"{len(row)} tab-separated columns, where global.columns names {width}")
            row[:0] = ["_" if place is None else row[place] for place in columns.standard]
    words, heads = checked_tree(rows)
    layout = _layout(words, columns)
    propositions: tuple[Proposition, ...] = ()
    if with_layer:
        if layout == "plain":
            _refuse_stray_labels(words)
        elif layout == "finnish":
            propositions = _from_edges(words)
        else:
            propositions = (
                _from_lists(words, columns) if columns else from_columns(words, ROLESET_COLUMN[layout])
            )
    return words, heads, layout, propositions


def checked_tree(rows: list[list[str]]) -> tuple[list[list[str]], list[int]]:
    """The words, and their heads."""
    words: list[list[str]] = []
    heads = []
    number = _NUMBER.get
    for row in rows:
        if len(row) >= 10 and number(row[ID]) == len(words) + 1:
            words.append(row)
            heads.append(number(row[HEAD], MAX_SENTENCE_LINES + 1))
        elif len(row) < 8 or not row[ID].replace("-", ".").partition(".")[2].isdecimal():
            if len(row) < 10:
                raise RowFault(row, f"{len(row)} tab-separated columns, where CoNLL-U has 10")
            raise RowFault(row, f"word id {row[ID][:20]!r}, where {len(words) + 1} was expected")
    if not words:
        raise RowFault(rows[0], "a sentence without words")
    if max(heads) > len(words):
        row = words[heads.index(max(heads))]
        raise RowFault(row, f"head {row[HEAD][:20]!r} is not a word of the sentence")
    # Each word is marked with the first walk to the root that passed it.
    walks = [-1] + [0] * len(words)
    for first in range(1, len(walks)):
        word = first
        while not walks[word]:
            walks[word] = first
            word = heads[word - 1]
        if walks[word] == first:
            raise RowFault(words[word - 1], "the heads form a cycle")
    return words, heads


def _layout(words: list[list[str]], columns: Columns | None) -> Layout:
    if columns and "PRED" in columns.names:
        return "plus"
    for row in words:
        if row[8] == "Y" and not columns:
            return "up"
        if SENSE in row[MISC] or "PBArg" in row[DEPS]:
            return "finnish"
    return "up-english" if not columns and any(map(any, map(_PAST_THE_TENTH, words))) else "plain"


def _refuse_stray_labels(words: list[list[str]], read: Container[int | None] = ()) -> None:
    for row in words:
        for at, cell in enumerate(row[DEPS:], DEPS):
            if "A" in cell and at not in read and cell not in row[:DEPS] and _STRAY_LABEL.search(cell):
                raise RowFault(row, f"{cell[:30]!r} looks like an argument, in a layout that is not read")


def _from_lists(words: list[list[str]], columns: Columns) -> tuple[Proposition, ...]:
    places = [columns.place(name) for name in ("PRED", "ARGHEADS", "ARGSPANS")]
    _refuse_stray_labels(words, places)
    propositions = []
    for predicate, row in enumerate(words, 1):
        roleset, heads, spans = ("" if at is None else row[at].strip("_ ") for at in places)
        if not roleset:
            if heads or spans:
                raise RowFault(row, "arguments on a word that has no roleset in PRED")
            continue
        arguments, particles = [], []
        for item in filter(None, heads.split("|")):
            written, _, head = item.strip().partition(":")
            label, word = parse_label(written), _NUMBER.get(head, 0)
            if not (0 < word <= len(words) and (label.is_argument or label.role == "rel")):
                raise RowFault(row, f"{item[:20]!r} is not a label and a word of the sentence, such as A0:1")
            if label.is_argument:
                arguments.append((word, label))
            elif word != predicate:
                particles.append(word)
        extents = []
        for item in filter(None, spans.split("|")):
            written, _, extent = item.strip().partition(":")
            label, ends = parse_label(written), [_NUMBER.get(end, 0) for end in extent.split("-")]
            if label.is_argument and places[1] and all(label.role != other.role for _, other in arguments):
                raise RowFault(row, f"the span {item[:20]!r} has no head in ARGHEADS")
            if not (0 < ends[0] <= ends[-1] <= len(words) and (label.is_argument or label.role == "rel")):
                raise RowFault(
                    row, f"{item[:20]!r} is not a label and a span of the sentence, such as A1:3-4"
                )
            if label.is_argument:
                extents.append((ends[0], ends[-1], label))
            else:
                particles += set(range(ends[0], ends[-1] + 1)) - {predicate, *particles}
        found = tuple(sorted(arguments)), tuple(sorted(particles)), tuple(extents)
        propositions.append(Proposition(predicate, roleset, *found))
    return tuple(propositions)


def from_columns(words: list[list[str]], at: int) -> tuple[Proposition, ...]:
    """`at` is the column of rolesets, which one for each predicate follows."""
    predicates = [word for word, row in enumerate(words, 1) if len(row) > at and row[at] not in BLANK]
    width = at + 1 + len(predicates)
    for row in words if set(map(len, words)) != {width} else ():
        if len(row) < width or any(cell.strip("_ ") for cell in row[width:]):
            raise RowFault(row, f"{len(row)} columns, where {len(predicates)} predicates need {width}")
    propositions = []
    columns = islice(zip(*words, strict=False), at + 1, None)
    for predicate, column in zip(predicates, columns, strict=False):
        arguments, particles = [], []
        for word, cell in enumerate(column, 1):
            if cell == "_":
                continue
            labels, is_relation, fault = _cell(cell)
            if fault:
                raise RowFault(words[word - 1], fault)
            for label in labels:
                arguments.append((word, label))
            if is_relation and word != predicate:
                particles.append(word)
        roleset = words[predicate - 1][at].strip()
        fields = predicate, roleset, tuple(arguments), tuple(particles), ()
        propositions.append(tuple.__new__(Proposition, fields))
    return tuple(propositions)


@lru_cache(maxsize=1024)
def _cell(cell: str) -> tuple[tuple[Label, ...], bool, str]:
    """Its arguments, whether it marks a word of the predicate, and what is wrong with it."""
    if ":" in cell:
        return (), False, f"{cell[:20]!r} needs a `# global.columns` line to be read"
    labels = [parse_label(written.strip()) for written in cell.split("|")]
    if any(not label.is_argument and label.role not in ("rel", *BLANK) for label in labels):
        return (), False, f"{cell[:20]!r} is not an argument label"
    is_relation = any(label.role == "rel" for label in labels)
    return tuple(label for label in labels if label.is_argument), is_relation, ""


def _from_edges(words: list[list[str]]) -> tuple[Proposition, ...]:
    rolesets = {
        word: row[MISC].partition(SENSE)[2].partition("|")[0].strip()
        for word, row in enumerate(words, 1)
        if SENSE in row[MISC]
    }
    arguments: dict[int, list[tuple[int, Label]]] = {word: [] for word in rolesets}
    for word, row in enumerate(words, 1):
        if "PBArg" not in row[DEPS]:
            continue
        for edge in row[DEPS].split("|"):
            head, _, written = edge.partition(":")
            if "PBArg" not in written:
                continue
            if _NUMBER.get(head) not in arguments:
                raise RowFault(row, f"{edge[:30]!r} points to a word that has no PBSENSE")
            if not (label := parse_label(written)).is_argument:
                raise RowFault(row, f"{written[:20]!r} is not an argument label")
            arguments[_NUMBER[head]].append((word, label))
    return tuple(Proposition(word, roleset, tuple(arguments[word])) for word, roleset in rolesets.items())


def extra_edges(sentence: Sentence, word: int) -> Sequence[tuple[int, str]]:
    """The (head, relation) of a word's syntactic edges in DEPS, without those from empty nodes."""
    return [] if sentence.layout == "up" else _edges(sentence.words[word - 1][DEPS])


@lru_cache(maxsize=2**13)
def _edges(cell: str) -> list[tuple[int, str]]:
    edges = (edge.partition(":") for edge in cell.split("|"))
    return [(_NUMBER[head], name) for head, _, name in edges if head in _NUMBER and "PBArg" not in name]


def write_sentence(sentence: Sentence, propositions: Iterable[Proposition], layout: Layout) -> str:
    """The sentence and its closing blank line, with these propositions in place of any that it had.

    The `up` layout has no room for DEPS and MISC.
    """
    ordered = sorted(propositions)
    rows = [without_layer(row, sentence.layout) for row in sentence.rows]
    words = [row for row in rows if row[ID].isdecimal()]
    if layout == "finnish":
        _add_edges(words, ordered)
    elif layout != "plain":
        for row in rows:
            row[8 if layout == "up" else 10 :] = ["_"] * (len(ordered) + (2 if layout == "up" else 1))
        _add_columns(words, ordered, layout)
    comments = [line for line in sentence.comments if not COLUMNS_COMMENT.match(line)]
    return "\n".join([*comments, *map("\t".join, rows), "\n"])


def without_layer(row: list[str], layout: Layout) -> list[str]:
    bare = [*row[: 8 if layout == "up" else 10], "_", "_"][:10]
    if layout == "finnish":
        bare[DEPS] = "|".join(edge for edge in bare[DEPS].split("|") if "PBArg" not in edge) or "_"
        bare[MISC] = "|".join(item for item in bare[MISC].split("|") if not item.startswith(SENSE)) or "_"
    return bare


def _add_edges(words: list[list[str]], propositions: list[Proposition]) -> None:
    for predicate, roleset, arguments, *_ in propositions:
        row = words[predicate - 1]
        row[MISC] = SENSE + roleset + ("" if row[MISC] in BLANK else "|" + row[MISC])
        for word, label in arguments:
            row = words[word - 1]
            edges = [] if row[DEPS] in BLANK else row[DEPS].split("|")
            edges.append(f"{predicate}:{spell_label(label, 'finnish')}")
            row[DEPS] = "|".join(sorted(edges, key=_edge_order))


def _edge_order(edge: str) -> tuple[int, str, str]:
    head, _, relation = edge.partition(":")
    word, _, empty_node = head.partition(".")
    return len(word), f"{word}.{empty_node}", relation


def _add_columns(words: list[list[str]], propositions: list[Proposition], layout: Layout) -> None:
    at = ROLESET_COLUMN[layout]
    for column, (predicate, roleset, arguments, particles, _) in enumerate(propositions, at + 1):
        words[predicate - 1][at] = roleset
        if layout == "up":
            words[predicate - 1][8] = "Y"
        else:
            words[predicate - 1][column] = "V"
            for word in particles:
                words[word - 1][column] = "C-V"
        for word, label in arguments:
            cell, written = words[word - 1][column], spell_label(label, layout)
            words[word - 1][column] = written if cell in ("_", "V") else f"{cell}|{written}"
