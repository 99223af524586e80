"""Formats that mark an argument's span with brackets, in a column for each predicate: `(ARG1*`, `*`, `*)`.

CoNLL-2005  any of the word, tag, tree, names and sense, then the predicate's lemma. `.props` has that alone
ontonotes   CoNLL-2012: document, part, number, word, tag, tree, lemma, sense, word sense, speaker and names
            come before the predicates' columns, and coreference after them
release     PropBank's own CoNLL-2012: document, sentence, number, word, tag, tree, frame file, roleset

A `.gold_skel` file has `[WORD]` for each word.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from lexgraph.annotations.marks import StatedReleases, is_mark
from lexgraph.annotations.records import (
    FORM,
    MAX_SENTENCE_LINES,
    XPOS,
    Annotation,
    Change,
    Edit,
    Filler,
    MalformedRecord,
    OnError,
    Predicate,
    labelled_spans,
    pos_of_tag,
    renamed,
    with_cells,
    words_of,
)
from lexgraph.archives import InputFile
from lexgraph.errors import InputError
from lexgraph.ids import Label, headword_of, parse_label, sense_of, spell_label

ONTONOTES_RELEASE = "2.1.5"
ONTONOTES_COLUMNS = ("part", "framefile", "wordsense", "speaker", "coref")
MASK = "[WORD]"

# CoNLL-2004 repeats the label before the closing bracket.
_CELL = re.compile(r"((?:\([^*()]+)*)\*((?:[^*()]*\))*)")
_LABEL = re.compile(r"[^*()]+")
_SENSE = re.compile(r"-|\d{1,3}|XX|LV|yy")
WRITABLE_ID = re.compile(rf"\S+\.(?!-)(?:{_SENSE.pattern})")
_TREE_START = re.compile(r"\((S1|TOP|ROOT|S)\b")
_DOCUMENT_COMMENT = re.compile(r"#\s*(begin|end) document")
# A word may start with `#` too. Then the Penn Treebank's tag follows, or the line ends as a row does.
_POUND_SIGN = re.compile(r"#\s+[#-](\s|$)|#(?!.*\s=\s).*\s(-|(\([^*()\s]+)*\*\)*)\s*$")


class Block(NamedTuple):
    """A sentence's lines."""

    line: int  # of the first
    number: int
    lines: list[str]
    comments: list[str]
    release: str
    unconverted: Mapping[str, str]


class _Source(NamedTuple):
    lines: list[str]
    rows: list[list[str]]
    lemma: int  # the column
    sense: int | None  # the column of senses, or of whole ids
    first: int  # the first predicate's column


class _Fault(Exception):
    """Its arguments are the place of the row at fault and the cause."""


def blocks(file: InputFile, stated: StatedReleases) -> Iterator[Block]:
    lines: list[str] = []
    comments: list[str] = []
    count = 0
    for number, text in enumerate(chain(file.lines(), [""]), 1):
        is_comment = text[:1] == "#" and not _POUND_SIGN.match(text)
        if text and not is_comment and not text.isspace():
            lines.append(text)
            if len(lines) > MAX_SENTENCE_LINES:
                cause = (
                    f"sentence is over the limit of {MAX_SENTENCE_LINES:,} lines; are blank lines missing?"
                )
                raise InputError(file.name, number - MAX_SENTENCE_LINES, cause)
            continue
        if lines:
            count += 1
            yield Block(
                number - len(lines), count, lines, comments, stated.release, stated.take_unconverted()
            )
            lines, comments = [], []
        if is_comment and not _DOCUMENT_COMMENT.match(text):
            comments.append(text)
            stated.read(number, text)


def read_conll2005(file: InputFile, on_error: OnError, stated: StatedReleases) -> Iterator[Annotation]:
    for block in blocks(file, stated):
        try:
            yield _of_2005(block)
        except _Fault as fault:
            on_error(MalformedRecord(file.name, block.line + fault.args[0], fault.args[1], block.line))


def _of_2005(block: Block) -> Annotation:
    rows, columns = _table(block)
    first = len(columns)
    while first > 1 and _is_bracketed(columns[first - 1]):
        first -= 1
    lemma = first - 1
    sense = lemma - 1 if lemma > 1 and all(map(_SENSE.fullmatch, columns[lemma - 1])) else None
    before = columns[: sense or lemma]
    tags = before[1] if len(before) > 1 and not _is_bracketed(before[1]) else None
    rest = dict(enumerate(before[1 + bool(tags) :], 2 + bool(tags)))
    tree = max((at for at, cells in rest.items() if _TREE_START.match(cells[0])), default=0)
    names = {max(rest, default=0): "ne", tree: "parse"}
    others = {names.get(at, f"column{at}"): cells for at, cells in rest.items() if set(cells) != {"*"}}
    words = _words(before[0] if before else [MASK] * len(rows), tags)
    source = _Source(block.lines, rows, lemma, sense, first)
    marked = [at for at, cell in enumerate(columns[lemma]) if cell != "-"]
    predicates = _predicates(block, source, columns[first:], marked, words, "v")
    place = block.line, "", block.number, "", "en", block.release, "1.0", "conll2005"
    return Annotation(words, predicates, *place, block.comments, others, None, source)


def read_conll2012(file: InputFile, on_error: OnError, stated: StatedReleases) -> Iterator[Annotation]:
    document, number = "", 0
    for block in blocks(file, stated):
        name = block.lines[0].split(None, 1)[0]
        document, number = name, number + 1 if name == document else 1
        try:
            yield _of_2012(block, number)
        except _Fault as fault:
            on_error(MalformedRecord(file.name, block.line + fault.args[0], fault.args[1], block.line))


def _of_2012(block: Block, number: int) -> Annotation:
    rows, columns = _table(block)
    if len(columns) < 8 or not rows[0][1].isdecimal() or len(rows[0][1]) > 9:
        raise _Fault(0, "CoNLL-2012 has a document, two numbers, a word, a tag, a tree, a lemma and a sense")
    for at, id in enumerate(columns[2]):
        if id != str(at):
            raise _Fault(at, f"word number {id[:20]!r}, where {at} was expected")
    is_ontonotes = len(columns) > 10 and "*" not in rows[0][8]
    others = {"parse": columns[5], "framefile": columns[6]}
    first, end = 8, len(columns)
    if is_ontonotes:
        first, end = 11, end - (end > 11 and "*" not in rows[0][-1])
        others |= {"wordsense": columns[8], "speaker": columns[9], "ne": columns[10]}
        others |= {"coref": columns[-1]} if end < len(columns) else {}
        others |= {"part": columns[1]} if int(rows[0][1]) else {}
    else:
        number = int(rows[0][1]) + 1
    words, source = _words(columns[3], columns[4]), _Source(block.lines, rows, 6, 7, first)
    marked = [at for at, cell in enumerate(columns[7]) if cell != "-"]
    if len(marked) < end - first:
        # A predicate may have a lemma and no sense. So may other words, which then have a word sense.
        has_verb = {at for cells in columns[first:end] for at, cell in enumerate(cells) if "(V*" in cell}
        marked = [at for at, row in enumerate(rows) if row[7] != "-" or (row[6] != "-" and at in has_verb)]
    predicates = _predicates(block, source, columns[first:end], marked, words, "")
    if _lemmas(len(rows), predicates) == list(columns[6]):
        del others["framefile"]
    others = {name: cells for name, cells in others.items() if not set(cells) <= {"*", "-"}}
    layout = "ontonotes" if is_ontonotes else "release"
    # Whole ids came with the unified release, whatever columns stand beside them.
    usual = ONTONOTES_RELEASE if is_ontonotes and "." not in "".join(columns[7]) else "3.1"
    place = (
        block.line,
        "" if rows[0][0] == "-" else rows[0][0],
        number,
        "",
        "en",
        block.release,
        usual,
        layout,
    )
    return Annotation(words, predicates, *place, block.comments, others, None, source)


def _table(block: Block) -> tuple[list[list[str]], list[tuple[str, ...]]]:
    rows = [line.split() for line in block.lines]
    try:
        return rows, list(zip(*rows, strict=True))
    except ValueError:
        at = next(at for at, row in enumerate(rows) if len(row) != len(rows[0]))
        raise _Fault(
            at, f"{len(rows[at])} columns, where the sentence's first line has {len(rows[0])}"
        ) from None


def _is_bracketed(cells: Sequence[str]) -> bool:
    return 2 * sum("*" in cell for cell in cells) > len(cells)


def _words(forms: Sequence[str], tags: Sequence[str] | None) -> list[list[str]]:
    is_masked, has_tags = set(forms) == {MASK}, tags and set(tags) != {"-"}
    return words_of("_" * len(forms) if is_masked else forms, tags if has_tags else None)


def _predicates(
    block: Block,
    source: _Source,
    columns: Sequence[Sequence[str]],
    marked: list[int],
    words: list[list[str]],
    pos: str,
) -> tuple[Predicate, ...]:
    if len(marked) != len(columns):
        raise _Fault(0, f"{len(marked)} predicates, but {len(columns)} columns of arguments")
    predicates = []
    for at, cells in zip(marked, columns, strict=True):
        fillers, own = [], set[int]()
        for first, last, label in _spans(cells):
            if label.role == "rel":
                own.update(range(first, last + 1))
            else:
                fillers.append(Filler(label, 0, (first, last), "", block.line + first - 1))
        if own and at + 1 not in own:
            raise _Fault(
                at, f"this predicate's column has its V on word {min(own)}; are the columns in order?"
            )
        row = source.rows[at]
        lemma, sense = row[source.lemma], row[source.sense] if source.sense else "-"
        roleset = "" if sense == "-" else sense if "." in sense else f"{lemma}.{sense}"
        release = block.unconverted.get(str(at + 1)) or block.unconverted.get("", "")
        parts, tag = tuple(sorted(own - {at + 1})), pos or pos_of_tag(words[at][XPOS])
        predicates.append(
            Predicate(
                at + 1,
                roleset,
                tuple(fillers),
                parts,
                block.line + at,
                "pb",
                tag,
                "" if roleset else lemma,
                release,
            )
        )
    return tuple(predicates)


def _spans(cells: Sequence[str]) -> list[tuple[int, int, Label]]:
    spans, opened = [], list[tuple[int, Label]]()
    for word, cell in enumerate(cells, 1):
        if cell == "*":
            continue
        labels, closed, fault = _cell(cell)
        for label in labels:
            opened.append((word, label))
        if fault or closed > len(opened):
            raise _Fault(word - 1, fault or f"{cell[:20]!r} closes a span that is not open")
        for _ in range(closed):
            first, label = opened.pop()
            spans.append((first, word, label))
    if opened:
        raise _Fault(opened[0][0] - 1, f"the span of {opened[0][1]} is not closed")
    return sorted(spans)


@lru_cache(maxsize=1024)
def _cell(cell: str) -> tuple[tuple[Label, ...], int, str]:
    """The labels that it opens, how many spans it closes, and what is wrong with it."""
    if not (match := _CELL.fullmatch(cell)):
        return (), 0, f"{cell[:20]!r} is not part of a span, such as (ARG0* or *)"
    labels = tuple(map(parse_label, match[1].split("(")[1:]))
    if any(not label.is_argument and label.role != "rel" and label.role[:5] != "LINK-" for label in labels):
        return (), 0, f"{cell[:20]!r} is not an argument label"
    return labels, match[2].count(")"), ""


def rewrite(annotation: Annotation, changes: Mapping[int, Change], _marks: Sequence[str]) -> Iterator[Edit]:
    source: _Source = annotation.source
    cells: dict[int, dict[int, str]] = {}
    for index, (roleset, roles, _, is_roleset) in changes.items():
        predicate, column = annotation.predicates[index], source.first + index
        if roleset:
            cells.setdefault(predicate.word - 1, {}).update(_naming(annotation, roleset, is_roleset))
        for label, _, span, _, _ in predicate.fillers:
            for word in span if span and label.role in roles else ():
                if (cell := source.rows[word - 1][column]) != "*)":
                    cells.setdefault(word - 1, {})[column] = _LABEL.sub(lambda m: renamed(m[0], roles), cell)  # noqa: B023
    return (Edit(annotation.line + at, with_cells(source.lines[at], new)) for at, new in cells.items())


def _naming(annotation: Annotation, roleset: str, is_roleset: bool) -> dict[int, str]:
    """The cells that name a predicate."""
    lemma, sense = annotation.source.lemma, annotation.source.sense
    if not is_roleset or annotation.layout == "release":
        return {sense or lemma: roleset}
    return {lemma: headword_of(roleset)} | ({sense: sense_of(roleset)} if sense else {})


def write_conll2005(annotations: Iterable[Annotation], layers: Collection[str]) -> Iterator[str]:
    for annotation in annotations:
        count, predicates = len(annotation.words), _in_order(annotation)
        columns = [_column(annotation, layers, name, "*") for name in ("parse", "ne") if name in layers]
        if "xpos" in layers:
            columns.insert(0, _tags(annotation))
        if "senses" in layers:
            columns.append(_at_predicates(count, predicates, [_split(p)[1] for p in predicates]))
        if columns or "words" in layers:
            columns.insert(0, _forms(annotation, layers))
        columns += _lemmas(count, predicates), *(_brackets(count, p, "up") for p in predicates)
        yield _written(annotation, columns)


def write_conll2012(annotations: Iterable[Annotation], layers: Collection[str]) -> Iterator[str]:
    """In PropBank's layout if it was read from that, and else in that of OntoNotes."""
    opened = ""
    for annotation in annotations:
        count, predicates = len(annotation.words), _in_order(annotation)
        document = "_".join(annotation.document.split()) if "documents" in layers else ""
        is_release, lemmas = annotation.layout == "release", _lemmas(count, predicates)
        part = str(annotation.number - 1) if is_release else _column(annotation, layers, "part", "0")[0]
        if "framefile" in layers and "framefile" in annotation.columns:
            given = zip(annotation.columns["framefile"], lemmas, strict=True)
            lemmas = [file if is_release or lemma == "-" else lemma for file, lemma in given]
        senses = [p.roleset or "-" if is_release else _split(p)[1] for p in predicates]
        columns = [[document or "-"] * count, [part] * count, [*map(str, range(count))]]
        columns += _forms(annotation, layers), _tags(annotation) if "xpos" in layers else ["-"] * count
        columns += _column(annotation, layers, "parse", "*"), lemmas
        columns.append(_at_predicates(count, predicates, senses if "senses" in layers else ()))
        arguments = [_brackets(count, predicate, "") for predicate in predicates]
        if is_release:
            yield _written(annotation, columns + arguments)
            continue
        columns += (
            _column(annotation, layers, *each) for each in (("wordsense", "-"), ("speaker", "-"), ("ne", "*"))
        )
        if opened != (begin := f"#begin document ({columns[0][0]}); part {part.zfill(3)}\n"):
            yield ("#end document\n" if opened else "") + begin
            opened = begin
        yield _written(annotation, [*columns, *arguments, _column(annotation, layers, "coref", "-")])
    if opened:
        yield "#end document\n"


def _in_order(annotation: Annotation) -> list[Predicate]:
    """Each with a lemma."""
    predicates = (p._replace(lemma="_".join(annotation.lemma_of(p).split())) for p in annotation.predicates)
    return sorted(predicates, key=lambda predicate: predicate.word)


def _split(predicate: Predicate) -> tuple[str, str]:
    """Its lemma and sense. A frame's or class's name stands in place of the sense."""
    if predicate.lexicon and predicate.roleset:
        return headword_of(predicate.roleset), sense_of(predicate.roleset)
    return predicate.lemma, predicate.roleset or "-"


def _lemmas(count: int, predicates: Sequence[Predicate]) -> list[str]:
    return _at_predicates(count, predicates, [_split(predicate)[0] for predicate in predicates])


def _at_predicates(count: int, predicates: Sequence[Predicate], values: Iterable[str]) -> list[str]:
    cells = ["-"] * count
    for predicate, value in zip(predicates, values, strict=False):
        cells[predicate.word - 1] = value
    return cells


def _forms(annotation: Annotation, layers: Collection[str]) -> list[str]:
    has_words = "words" in layers and annotation.has_words
    return [word[FORM] if has_words else MASK for word in annotation.words]


def _tags(annotation: Annotation) -> list[str]:
    return ["-" if word[XPOS] == "_" else word[XPOS] for word in annotation.words]


def _column(annotation: Annotation, layers: Collection[str], name: str, blank: str) -> list[str]:
    cells = annotation.columns.get(name) if name in layers else None
    return list(cells) if cells else [blank] * len(annotation.words)


def _brackets(count: int, predicate: Predicate, spelling: str) -> list[str]:
    opening, closing = [""] * count, [""] * count
    for first, last, label in labelled_spans(predicate):
        opening[first - 1] += f"({spell_label(label, spelling)}"
        closing[last - 1] += ")"
    return [f"{before}*{after}" for before, after in zip(opening, closing, strict=True)]


def _written(annotation: Annotation, columns: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in columns]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*columns, strict=True))
    return "\n".join([*filter(is_mark, annotation.comments), *lines, "\n"])
