"""CoNLL-U, plain or with a PropBank layer in one of three layouts.

finnish     `PBSENSE=ostaa.1` in MISC, and `3:PBArg_1` among the edges in DEPS
up-english  the ten columns, the roleset, then a column for each predicate: `ARG0`, `V`
up          eight columns, `Y`, the roleset, then a column for each predicate: `A0`
"""

from collections.abc import Iterator
from itertools import chain
from typing import Literal, NamedTuple

from lexgraph.annotations.files import InputFile, OnError, stop
from lexgraph.annotations.labels import Label, parse_label
from lexgraph.errors import InputError

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
MAX_SENTENCE_LINES = 5000
SENSE = "PBSENSE="
BLANK = ("_", "")

Layout = Literal["plain", "finnish", "up-english", "up"]
ROLESET_COLUMN = {"up-english": 10, "up": 9}

_NUMBER = {str(number): number for number in range(MAX_SENTENCE_LINES + 1)} | {"_": 0}

# A comment that names the release of the labels, from its sentence to the end of the file.
RELEASE_COMMENT = "propbank_release"


class Proposition(NamedTuple):
    """Words are named by their ids, which start at 1."""

    predicate: int
    roleset: str
    arguments: tuple[tuple[int, Label], ...]  # in the order of their words
    particles: tuple[int, ...] = ()  # the predicate's other words, labelled `C-V`


class Sentence(NamedTuple):
    line: int  # of its first comment or row
    comments: list[str]  # whole lines
    rows: list[list[str]]  # every column as written, ranges (`4-5`) and empty nodes (`8.1`) included
    words: list[list[str]]  # the rows with plain ids: word 1 is `words[0]`
    heads: list[int]  # of each word; 0 for the root, or for `_`
    layout: Layout  # one without predicates may look plain: ask `layout_of` the file
    propositions: tuple[Proposition, ...]

    def line_of(self, word: int) -> int:
        return self.line + len(self.comments) + self.rows.index(self.words[word - 1])

    def comment(self, *names: str) -> str:
        """The value of the first comment like `# name = value`, `# name: value` or `# name value`."""
        for comment in self.comments:
            text = comment.lstrip("# ")
            for name in names:
                if text.startswith(name) and text[len(name) : len(name) + 1] in (" ", "=", ":"):
                    value = text[len(name) :].strip()
                    return value[1:].strip() if value[:1] in ("=", ":") else value
        return ""


class _Fault(Exception):
    """Its arguments are the row at fault and the cause."""


def read_conllu(file: InputFile, on_error: OnError = stop, propositions: bool = True) -> Iterator[Sentence]:
    """With `propositions=False` the PropBank layer is neither read nor checked."""
    comments: list[str] = []
    rows: list[list[str]] = []
    start = 1
    for number, text in enumerate(chain(file.lines(), [""]), 1):
        if text and text[0] != "#" and not text.isspace():
            rows.append(text.split("\t"))
        elif rows:
            try:
                sentence = _sentence(start, comments, rows, propositions)
            except _Fault as fault:
                row, cause = fault.args
                on_error(InputError(file.name, start + len(comments) + rows.index(row), cause))
            else:
                yield sentence
            comments, rows, start = ([text], [], number) if text[:1] == "#" else ([], [], number + 1)
        elif text[:1] == "#":
            comments.append(text)
        elif comments:
            # Comments that a blank line parts from their sentence still belong to it.
            start += 1
        else:
            start = number + 1
        if number - start >= MAX_SENTENCE_LINES and len(rows) + len(comments) > MAX_SENTENCE_LINES:
            cause = f"sentence is over the limit of {MAX_SENTENCE_LINES:,} lines; are blank lines missing?"
            raise InputError(file.name, start, cause)


def layout_of(file: InputFile) -> Layout:
    """That of its first sentence with a predicate."""
    sentences = read_conllu(file, on_error=lambda error: None)
    return next((sentence.layout for sentence in sentences if sentence.propositions), "plain")


def _sentence(line: int, comments: list[str], rows: list[list[str]], with_layer: bool) -> Sentence:
    words, heads = _tree(rows)
    layout = _layout(words)
    propositions: tuple[Proposition, ...] = ()
    if with_layer and layout != "plain":
        propositions = _from_edges(words) if layout == "finnish" else _from_columns(words, layout)
    return Sentence(line, comments, rows, words, heads, layout, propositions)


def _tree(rows: list[list[str]]) -> tuple[list[list[str]], list[int]]:
    words: list[list[str]] = []
    heads = []
    number = _NUMBER.get
    for row in rows:
        if len(row) >= 10 and number(row[ID]) == len(words) + 1:
            words.append(row)
            heads.append(number(row[HEAD], MAX_SENTENCE_LINES + 1))
        elif len(row) < 8 or not row[ID].replace("-", ".").partition(".")[2].isdecimal():
            if len(row) < 10:
                raise _Fault(row, f"{len(row)} tab-separated columns, where CoNLL-U has 10")
            raise _Fault(row, f"word id {row[ID][:20]!r}, where {len(words) + 1} was expected")
    if not words:
        raise _Fault(rows[0], "a sentence without words")
    if max(heads) > len(words):
        row = words[heads.index(max(heads))]
        raise _Fault(row, f"head {row[HEAD][:20]!r} is not a word of the sentence")
    # Each word is marked with the first walk to the root that passed it.
    walks = [-1] + [0] * len(words)
    for first in range(1, len(walks)):
        word = first
        while not walks[word]:
            walks[word] = first
            word = heads[word - 1]
        if walks[word] == first:
            raise _Fault(words[word - 1], "the heads form a cycle")
    return words, heads


def _layout(words: list[list[str]]) -> Layout:
    wide = len(words[0]) > 10
    for row in words:
        if row[8] == "Y":
            return "up"
        if SENSE in row[MISC] or "PBArg" in row[DEPS]:
            return "finnish"
    return "up-english" if wide and words[0][10:] != [""] else "plain"


def _from_columns(words: list[list[str]], layout: Layout) -> tuple[Proposition, ...]:
    at = ROLESET_COLUMN[layout]
    predicates = [word for word, row in enumerate(words, 1) if len(row) > at and row[at] not in BLANK]
    width = at + 1 + len(predicates)
    for row in words:
        if len(row) != width and (len(row) < width or any(cell.strip("_ ") for cell in row[width:])):
            raise _Fault(row, f"{len(row)} columns, where {len(predicates)} predicates need {width}")
    propositions = []
    for column, predicate in enumerate(predicates, at + 1):
        cells = [(word, row[column]) for word, row in enumerate(words, 1) if row[column] not in BLANK]
        arguments, particles = [], []
        for word, cell in cells:
            for written in cell.split("|"):
                label = parse_label(written.strip())
                if label.is_argument:
                    arguments.append((word, label))
                elif label.role == "rel":
                    particles += [word] if word != predicate else []
                elif label.role not in BLANK:
                    raise _Fault(words[word - 1], f"{cell[:20]!r} is not an argument label")
        roleset = words[predicate - 1][at].strip()
        propositions.append(Proposition(predicate, roleset, tuple(arguments), tuple(particles)))
    return tuple(propositions)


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
                raise _Fault(row, f"{edge[:30]!r} points to a word that has no PBSENSE")
            if not (label := parse_label(written)).is_argument:
                raise _Fault(row, f"{written[:20]!r} is not an argument label")
            arguments[_NUMBER[head]].append((word, label))
    return tuple(Proposition(word, roleset, tuple(arguments[word])) for word, roleset in rolesets.items())


def extra_edges(sentence: Sentence, word: int) -> list[tuple[int, str]]:
    """The (head, relation) of a word's syntactic edges in DEPS, without those from empty nodes."""
    cell = sentence.words[word - 1][DEPS]
    if cell == "_" or sentence.layout == "up":
        return []
    edges = (edge.partition(":") for edge in cell.split("|"))
    return [(_NUMBER[head], name) for head, _, name in edges if head in _NUMBER and "PBArg" not in name]
