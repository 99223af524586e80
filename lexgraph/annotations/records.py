"""The one record of annotated text: a sentence or graph with its predicates.

Every format of PropBank's labels is read into an `Annotation` and written from one. Words count from 1.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from types import MappingProxyType
from typing import Any, NamedTuple, NoReturn

from lexgraph.annotations.marks import is_mark
from lexgraph.errors import InputError
from lexgraph.ids import Label, headword_of, parse_label, spell_label
from lexgraph.text import irregular_lemma

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
MAX_SENTENCE_LINES = 5000
BLANK = ("_", "")
NOTHING: Mapping[Any, Any] = MappingProxyType({})

# Readers pass each bad record to one of these, and go on if it returns.
OnError = Callable[[InputError], None]


class MalformedRecord(InputError):
    """A sentence or graph that is passed over whole. `first_row` is its first line after the comments."""

    def __init__(self, file: str, line: int, cause: str, first_row: int = 0) -> None:
        super().__init__(file, line, cause)
        self.first_row = first_row


def stop(error: InputError) -> NoReturn:
    raise error


class Filler(NamedTuple):
    """An argument. A format gives its head, its span, both, or a pointer."""

    label: Label
    head: int = 0
    span: tuple[int, int] | None = None  # its first and last word
    pointer: str = ""  # the nodes of a tree, or a graph's concept
    line: int = 0  # if it is not the predicate's


class Predicate(NamedTuple):
    word: int  # 0 in a graph or a stand-off line
    roleset: str  # `buy.01`, or `pb:buy.01` in another lexicon's file; empty where no sense is given
    fillers: tuple[Filler, ...] = ()
    parts: tuple[int, ...] = ()  # its other words, labelled `V` or `C-V`
    line: int = 0
    lexicon: str = "pb"  # the prefix of its key; empty once it has a frame or class in place of a roleset
    pos: str = ""  # v, n, j or r, where the file tells that of the English roleset
    lemma: str = ""  # where the file gives one in place of a sense
    release: str = ""  # if the file states one for this predicate alone
    variable: str = ""  # in a graph
    spellings: tuple[str, ...] = ()  # the ids that a graph's concept may stand for
    is_negated: bool = False  # in a graph; other formats have ARGM-NEG

    @property
    def name(self) -> str:
        """What a comment calls it."""
        return self.variable or str(self.word)

    @property
    def id(self) -> str:
        return self.roleset.rpartition(":")[2]

    @property
    def key(self) -> str:
        return self.roleset if ":" in self.roleset else f"{self.lexicon}:{self.roleset}"


class Annotation(NamedTuple):
    words: Sequence[Sequence[str]]  # each as the ten columns of CoNLL-U, with `_` for what is not known
    predicates: tuple[Predicate, ...]
    line: int = 0  # its first after the comments
    document: str = ""
    number: int = 0  # in the document, or in the file
    id: str = ""  # the sentence's own
    language: str = "en"
    release: str = ""  # of PropBank, if the file states one here
    usual_release: str = "3.1"  # of files like this one
    layout: str = ""  # where the format has several
    comments: Sequence[str] = ()  # whole lines
    columns: Mapping[str, Sequence[str]] = NOTHING  # any others, by name, with a cell for each word
    tree: Any = None  # the `conllu.Sentence` that holds its dependencies
    source: Any = None  # what its reader keeps in order to rewrite it

    @property
    def has_words(self) -> bool:
        return bool(self.words) and (self.words[0][FORM] != "_" or any(w[FORM] != "_" for w in self.words))

    def lemma_of(self, predicate: Predicate) -> str:
        """Where only an English word is given, a regular ending stays: it takes a lexicon to remove one."""
        if predicate.lemma or not predicate.word:
            return predicate.lemma or _headword(predicate)
        word = self.words[predicate.word - 1]
        if word[LEMMA] != "_":
            return lemma_in(word)
        return _headword(predicate) or irregular_lemma(word[FORM].lower())


def _headword(predicate: Predicate) -> str:
    return headword_of(predicate.id)


def lemma_in(row: Sequence[str]) -> str:
    """Failing a lemma, the form. In lower case, and without the `#` between a Finnish compound's parts."""
    lemma = row[FORM] if row[LEMMA] == "_" else row[LEMMA]
    return (lemma.replace("#", "") or lemma).lower()


def words_of(forms: Iterable[str], tags: Iterable[str] | None = None) -> list[list[str]]:
    """An annotation's words, from their forms and any Penn tags."""
    words = [[str(id), form, "_", "_", "_", "_", "_", "_", "_", "_"] for id, form in enumerate(forms, 1)]
    for word, tag in zip(words, tags or (), strict=False):
        word[XPOS] = tag
    return words


def pos_of_tag(tag: str) -> str:
    """PropBank's letter for a Penn tag."""
    return {"V": "v", "N": "n", "J": "j"}.get(tag[:1], "")


def labelled_spans(predicate: Predicate) -> list[tuple[int, int, Label]]:
    """Its own words and its arguments, each before those inside it."""
    runs: list[list[int]] = []
    for word in sorted({predicate.word, *predicate.parts}):
        if runs and runs[-1][1] == word - 1:
            runs[-1][1] = word
        else:
            runs.append([word, word])
    spans = [(*filler.span, filler.label) for filler in predicate.fillers if filler.span]
    spans += [(a, b, Label("V", "" if a <= predicate.word <= b else "C-")) for a, b in runs]
    return sorted(spans, key=lambda span: (span[0], -span[1]))


# Changing the labels.


class Change(NamedTuple):
    """Of one predicate. Its roles are renamed all at once: `{"ARG0": "ARG2", "ARG2": "ARG0"}`."""

    roleset: str = ""  # empty to keep it
    roles: Mapping[str, str] = NOTHING
    mark: str = ""  # for a format without comments: `propbank-3.4`
    is_roleset: bool = True  # and not a frame, class or metaframe


class Edit(NamedTuple):
    """Text in place of a line of the file, or of some of its characters."""

    line: int
    text: str
    start: int = 0
    end: int | None = None


def changed(annotation: Annotation, predicate: Predicate, change: Change) -> Predicate:
    fillers = tuple(
        filler._replace(label=filler.label._replace(role=change.roles[filler.label.role]))
        if filler.label.role in change.roles
        else filler
        for filler in predicate.fillers
    )
    if not change.is_roleset:
        predicate = predicate._replace(lexicon="", lemma=annotation.lemma_of(predicate))
    return predicate._replace(roleset=change.roleset or predicate.roleset, fillers=fillers)


def renamed(written: str, roles: Mapping[str, str]) -> str:
    """A label with its new role, spelt as it was: `R-A0` may become `R-A2` or `R-Buyer`."""
    role = roles.get(parse_label(written.strip()).role)
    return _respelt(written, role) if role else written


@lru_cache(maxsize=2**13)
def _respelt(written: str, role: str) -> str:
    label, upper = parse_label(written.strip())._replace(role=role), written.upper()
    if "PBARG" not in upper:
        return str(label) if "ARG" in upper else spell_label(label, "up")
    # Without its prefix, a Finnish file's label would pass for a syntactic edge.
    return spell_label(label if label.is_argument else label._replace(role=f"PBArg_{role}"), "finnish")


def with_cells(line: str, cells: Mapping[int, str]) -> str:
    """A line of columns that spaces part, with some cells replaced and its spacing kept."""
    pieces = re.split(r"(\S+)", line)
    for column, text in cells.items():
        pieces[2 * column + 1] = text
    return "".join(pieces)


# What an annotation holds, so that a format which cannot hold it all is not written.

COLUMN_LAYERS = {
    FORM: "words",
    LEMMA: "lemmas",
    UPOS: "upos",
    XPOS: "xpos",
    FEATS: "features",
    HEAD: "dependencies",
    DEPREL: "dependencies",
    DEPS: "deps",
    MISC: "misc",
}
LAYERS = {
    "words": "the words",
    "lemmas": "the lemmas",
    "upos": "the universal parts of speech",
    "xpos": "the treebank's parts of speech",
    "features": "the morphological features",
    "dependencies": "the dependency trees",
    "deps": "the enhanced dependencies",
    "misc": "the MISC column",
    "tokens": "multiword tokens and empty nodes",
    "comments": "the comments",
    "documents": "the documents' names",
    "parse": "the phrase-structure trees",
    "senses": "the predicates' senses",
    "heads": "the arguments' heads",
    "spans": "the arguments' spans",
    "nesting": "spans inside other spans",
    "crossing": "spans that cross",
    "sharing": "two predicates on one word",
}


def layers_of(annotation: Annotation) -> set[str]:
    """Those of `LAYERS` that it has, and the names of its other columns."""
    cells = list(zip(*annotation.words, strict=False))
    layers = {name for at, name in COLUMN_LAYERS.items() if cells and set(cells[at]).difference(BLANK)}
    layers.update(annotation.columns)
    fillers = [filler for predicate in annotation.predicates for filler in predicate.fillers]
    found = {
        "tokens": annotation.tree and len(annotation.tree.rows) > len(annotation.words),
        "comments": any(not (is_mark(c) or c.startswith("# newdoc id")) for c in annotation.comments),
        "documents": annotation.document,
        "senses": any(predicate.roleset for predicate in annotation.predicates),
        "heads": any(filler.head for filler in fillers),
        "spans": any(filler.span for filler in fillers),
        "sharing": len({p.word for p in annotation.predicates}) < len(annotation.predicates),
    }
    for predicate in annotation.predicates if found["spans"] else ():
        for outer, inner in combinations(labelled_spans(predicate), 2):
            if inner[0] <= outer[1]:
                layers.add("nesting" if inner[1] <= outer[1] else "crossing")
    return layers.union(name for name, is_there in found.items() if is_there)


def layers_lacking(annotation: Annotation) -> set[str]:
    """Of those that a format may need throughout."""
    fillers = [filler for predicate in annotation.predicates for filler in predicate.fillers]
    found = {
        "words": annotation.has_words,
        "senses": all(predicate.roleset for predicate in annotation.predicates),
        "heads": all(filler.head for filler in fillers),
        "spans": all(filler.span for filler in fillers),
    }
    return {name for name, is_there in found.items() if not is_there}
