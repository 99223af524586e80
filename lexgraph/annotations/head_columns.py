"""Formats that mark an argument by its head word: CoNLL-U, CoNLL-U Plus and CoNLL-2009.

CoNLL-2009 has ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED, and then a
column for each predicate. A column that starts with P holds a parser's guess.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from lexgraph.annotations.conllu import (
    COLUMNS_COMMENT,
    POS_OF_UPOS,
    ROLESET_COLUMN,
    SENSE,
    STANDARD_COLUMNS,
    Layout,
    Proposition,
    RowFault,
    Sentence,
    checked_tree,
    from_columns,
    read_conllu,
    with_language,
    without_layer,
    write_sentence,
)
from lexgraph.annotations.marks import StatedReleases, is_mark
from lexgraph.annotations.records import (
    BLANK,
    COLUMN_LAYERS,
    DEPREL,
    DEPS,
    FEATS,
    FORM,
    HEAD,
    ID,
    LAYERS,
    LEMMA,
    MISC,
    NOTHING,
    UPOS,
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
)
from lexgraph.annotations.span_columns import Block, blocks
from lexgraph.archives import InputFile
from lexgraph.ids import Label, spell_label

_LAYER_COLUMNS = ("PRED", "ARGHEADS", "ARGSPANS")
# The columns of CoNLL-U that CoNLL-2009 has twice from its third, by the name of the second.
PREDICTED = {"plemma": LEMMA, "ppos": XPOS, "pfeat": FEATS, "phead": HEAD, "pdeprel": DEPREL}
_PRED_2009 = 13


def read_conllu_annotations(
    file: InputFile, on_error: OnError, stated: StatedReleases
) -> Iterator[Annotation]:
    language, sentences = with_language(file, read_conllu(file, on_error, stated=stated))
    document = ""
    for number, sentence in enumerate(sentences, 1):
        comments, first_row = sentence.comments, sentence.line + len(sentence.comments)
        for comment in comments:
            if "doc" in comment[:8]:
                document = sentence.comment("newdoc id", "doc-name") or document
                break
        is_finnish, words, id, others = sentence.layout == "finnish", sentence.words, "", NOTHING
        if is_finnish or sentence.layout == "up":
            words = [without_layer(row, sentence.layout) for row in words]
        if sentence.columns:
            comments = [comment for comment in comments if not COLUMNS_COMMENT.match(comment)]
            others = {
                name.lower(): [row[at] for row in words]
                for at, name in enumerate(sentence.columns.names, 10)
                if name not in STANDARD_COLUMNS
                and name not in _LAYER_COLUMNS
                and any(row[at] != "_" for row in words)
            }
        if words[0][FORM] == "_":
            id = sentence.comment("sent_id") or sentence.comment("source_sent_id").rpartition(" ")[2]
        lexicon, usual = ("fi", "unversioned") if is_finnish else ("pb", "3.1")
        predicates = _predicates(sentence, first_row, lexicon, language)
        place = first_row, document, number, id, language, sentence.release, usual, sentence.layout
        yield tuple.__new__(Annotation, (words, predicates, *place, comments, others, sentence, sentence))


def _predicates(sentence: Sentence, first_row: int, lexicon: str, language: str) -> tuple[Predicate, ...]:
    words, has_lists, predicates = sentence.words, sentence.layout == "plus", []
    lines: Sequence[int] = range(first_row - 1, first_row + len(words))  # by each word's id
    if len(sentence.rows) != len(words):
        lines = [0, *(line for line, row in enumerate(sentence.rows, first_row) if row[ID].isdecimal())]
    for word, roleset, arguments, particles, spans in sentence.propositions:
        fillers = _with_spans(arguments, spans) if has_lists else []
        for head, label in () if has_lists else arguments:
            fillers.append(tuple.__new__(Filler, (label, head, None, "", lines[head])))
        # In other languages, the word's part of speech is not that of the English roleset.
        pos = POS_OF_UPOS.get(words[word - 1][UPOS], "") if language == "en" else ""
        release = sentence.unconverted_release(word) if sentence.unconverted else ""
        fields = (
            word,
            roleset,
            tuple(fillers),
            particles,
            lines[word],
            lexicon,
            pos,
            "",
            release,
            "",
            (),
            False,
        )
        predicates.append(tuple.__new__(Predicate, fields))
    return tuple(predicates)


def _with_spans(heads: Iterable[tuple[int, Label]], spans: Iterable[tuple[int, int, Label]]) -> list[Filler]:
    """CoNLL-U Plus lists the two apart. Of several spans with its label, a head takes the one around it."""
    fillers, free = [], list(spans)
    for head, label in heads:
        alike = [span for span in free if span[2] == label]
        if span := min(alike, key=lambda span: not span[0] <= head <= span[1], default=None):
            free.remove(span)
        fillers.append(Filler(label, head, span[:2] if span else None))
    return fillers + [Filler(label, 0, (first, last)) for first, last, label in free]


def rewrite_conllu(
    annotation: Annotation, changes: Mapping[int, Change], _marks: Sequence[str]
) -> list[Edit]:
    sentence: Sentence = annotation.source
    rows: dict[int, list[str]] = {}  # the words that change, by their lines

    def row_of(word: int, line: int) -> list[str]:
        return rows.get(line) or rows.setdefault(line, sentence.words[word - 1].copy())

    for index, (roleset, roles, _, _) in changes.items():
        predicate = annotation.predicates[index]
        if not (roleset or roles):
            continue
        row, old = row_of(predicate.word, predicate.line), predicate.roleset
        if sentence.layout == "plus" and sentence.columns:
            _rewrite_lists(row, sentence.columns.names, roleset or old, roles)
            continue
        if sentence.layout == "finnish":
            row[MISC] = row[MISC].replace(SENSE + old, SENSE + (roleset or old))
            column, start = DEPS, f"{predicate.word}:"
        else:
            at = ROLESET_COLUMN[sentence.layout]
            row[at] = row[at].replace(old, roleset or old)
            column, start = at + 1 + index, ""
        for head, line in {
            (head, line) for label, head, _, _, line in predicate.fillers if label.role in roles
        }:
            row = row_of(head, line)
            row[column] = _renamed_cell(row[column], roles, start)
    return [tuple.__new__(Edit, (line, sentence.written(row), 0, None)) for line, row in rows.items()]


def _renamed_cell(cell: str, roles: Mapping[str, str], start: str = "") -> str:
    """Its labels, or those of them that follow `start`."""
    if not start and "|" not in cell:
        return renamed(cell, roles)
    items = cell.split("|")
    return "|".join(start + renamed(i[len(start) :], roles) if i.startswith(start) else i for i in items)


def _rewrite_lists(row: list[str], names: list[str], roleset: str, roles: Mapping[str, str]) -> None:
    for at, name in enumerate(names, 10):
        if name == "PRED":
            row[at] = roleset
        elif name in _LAYER_COLUMNS:
            items = [item.partition(":") for item in row[at].split("|")]
            row[at] = "|".join(renamed(label, roles) + colon + rest for label, colon, rest in items)


def write_conllu(annotations: Iterable[Annotation], layers: Collection[str]) -> Iterator[str]:
    """In the Finnish PropBank's layout if it was read from that, and else in Universal PropBank's English."""
    for annotation, comments in _with_comments(annotations, layers):
        rows = _rows(annotation, layers)
        sentence = Sentence(0, comments, rows, [], [], "plain", ())
        layout: Layout = "finnish" if annotation.layout == "finnish" else "up-english"
        propositions = [
            Proposition(
                predicate.word,
                predicate.roleset if layout == "finnish" else _id_in_english_file(predicate),
                tuple((filler.head, filler.label) for filler in predicate.fillers),
                predicate.parts,
            )
            for predicate in annotation.predicates
        ]
        yield write_sentence(sentence, propositions, layout if propositions else "plain")


def write_conllup(annotations: Iterable[Annotation], layers: Collection[str]) -> Iterator[str]:
    """As Universal PropBank 2.0, merged with its treebank if there are words."""
    standard = range(10) if any(name in layers for name in COLUMN_LAYERS.values()) else range(1)
    others = sorted(name for name in layers if name not in LAYERS or name == "parse")
    lists = [name for name in ("heads", "spans") if name in layers]
    names = [STANDARD_COLUMNS[at] for at in standard] + [f"LEXGRAPH:{name.upper()}" for name in others]
    names += "UP:PRED", *(f"UP:ARG{name.upper()}" for name in lists)
    yield f"# global.columns = {' '.join(names)}\n"
    for annotation, comments in _with_comments(annotations, layers):
        by_id = {str(predicate.word): predicate for predicate in annotation.predicates}
        lines = []
        for row in _rows(annotation, layers):
            word, predicate = int(row[ID]) if row[ID].isdecimal() else 0, by_id.get(row[ID])
            cells = row[: len(standard)]
            cells += [
                annotation.columns[n][word - 1] if word and n in annotation.columns else "_" for n in others
            ]
            cells.append(_id_in_english_file(predicate) if predicate else "_")
            cells += [_list(predicate, name) if predicate else "_" for name in lists]
            lines.append("\t".join(cells))
        yield "\n".join([*comments, *lines, "\n"])


def _list(predicate: Predicate, layer: str) -> str:
    if layer == "heads":
        items = [(filler.label, str(filler.head)) for filler in predicate.fillers if filler.head]
        items += [(Label("V", "C-"), str(word)) for word in predicate.parts]
    else:
        spans = labelled_spans(predicate)
        items = [(label, f"{a}-{b}") for a, b, label in spans if label.role != "V" or predicate.parts]
    return "|".join(f"{spell_label(label, 'up')}:{place}" for label, place in items) or "_"


def _id_in_english_file(predicate: Predicate) -> str:
    """Another lexicon's id keeps its prefix, or it would be read as PropBank's."""
    return predicate.roleset if predicate.lexicon in ("pb", "") else predicate.key


def _with_comments(
    annotations: Iterable[Annotation], layers: Collection[str]
) -> Iterator[tuple[Annotation, list[str]]]:
    document = ""
    for annotation in annotations:
        comments = [line for line in annotation.comments if "comments" in layers or is_mark(line)]
        is_new, document = annotation.document != document, annotation.document
        if is_new and "documents" in layers and not any(line.endswith(f" {document}") for line in comments):
            comments.insert(0, f"# newdoc id = {document}")
        yield annotation, comments


def _rows(annotation: Annotation, layers: Collection[str]) -> list[list[str]]:
    """Ten columns each, with multiword tokens and empty nodes in their places."""
    words = iter(annotation.words)
    rows = annotation.tree.rows if annotation.tree and "tokens" in layers else annotation.words
    dropped = [at for at, name in COLUMN_LAYERS.items() if name not in layers]
    kept = [[*(next(words) if row[ID].isdecimal() else row)[:10], "_", "_"][:10] for row in rows]
    for row in kept:
        for at in dropped:
            row[at] = "_"
    return kept


def read_conll2009(file: InputFile, on_error: OnError, stated: StatedReleases) -> Iterator[Annotation]:
    def sentences() -> Iterator[Sentence]:
        for block in blocks(file, stated):
            cells = [line.rstrip().split("\t") if "\t" in line else line.split() for line in block.lines]
            rows: list[list[str]] = []
            try:
                rows += map(_as_conllu, cells)
                words, heads = checked_tree(rows)
                propositions = from_columns(cells, _PRED_2009)
            except RowFault as fault:
                row, cause = fault.args
                at = cells.index(row) if row in cells else rows.index(row)
                on_error(MalformedRecord(file.name, block.line + at, cause, block.line))
            else:
                read.append((block, cells))
                yield Sentence(
                    block.line,
                    [],
                    words,
                    words,
                    heads,
                    "plain",
                    propositions,
                    block.release,
                    block.unconverted,
                )

    read: list[tuple[Block, list[list[str]]]] = []  # the sentences that telling the language has read ahead
    language, parsed = with_language(file, sentences())
    for sentence in parsed:
        block, cells = read.pop(0)
        guesses = {
            name: [row[place] for row in cells]
            for place, (name, at) in zip(range(3, 12, 2), PREDICTED.items(), strict=True)
            if any(row[place] not in (word[at], "_") for row, word in zip(cells, sentence.words, strict=True))
        }
        predicates = tuple(
            _of_2009(sentence, p, language) for p in _predicates(sentence, sentence.line, "pb", language)
        )
        place = block.line, "", block.number, "", language, block.release, "1.0", "conll2009"
        yield Annotation(sentence.words, predicates, *place, block.comments, guesses, sentence, block.lines)


def _as_conllu(cells: list[str]) -> list[str]:
    """A parser's guess stands where there is no gold value."""
    if len(cells) <= _PRED_2009:
        raise RowFault(cells, f"{len(cells)} columns, where CoNLL-2009 has at least {_PRED_2009 + 1}")
    if not cells[0].isdecimal():
        raise RowFault(cells, f"word id {cells[0][:20]!r}, where CoNLL-2009 has only whole numbers")
    if (fill := cells[_PRED_2009 - 1]) not in ("Y", "-", *BLANK):
        raise RowFault(cells, f"{fill[:20]!r} in FILLPRED, which is Y or _; is a column missing?")
    if fill == "Y" and cells[_PRED_2009] in BLANK:
        raise RowFault(cells, "FILLPRED marks a predicate that has no roleset in PRED")
    lemma, tag, features, head, relation = (cells[at + (cells[at] in BLANK)] for at in range(2, 12, 2))
    return [cells[0], cells[1], lemma, "_", tag, features, head, relation, "_", "_"]


def _of_2009(sentence: Sentence, predicate: Predicate, language: str) -> Predicate:
    """The shared task's English nouns are NomBank's. PropBank has had nouns of its own since 1.0."""
    pos = pos_of_tag(sentence.words[predicate.word - 1][XPOS]) if language == "en" else ""
    is_nombank = pos == "n" and sentence.release_of(predicate.word) in ("", "1.0")
    return predicate._replace(pos=pos, lexicon="nb" if is_nombank else "pb")


def rewrite_conll2009(
    annotation: Annotation, changes: Mapping[int, Change], _marks: Sequence[str]
) -> Iterator[Edit]:
    lines: list[str] = annotation.source
    rows = [line.split("\t") if "\t" in line else line.split() for line in lines]
    cells: dict[int, dict[int, str]] = {}
    for index, (roleset, roles, _, _) in changes.items():
        predicate, column = annotation.predicates[index], _PRED_2009 + 1 + index
        if roleset:
            cells.setdefault(predicate.word - 1, {})[_PRED_2009] = roleset
        for label, head, *_ in predicate.fillers:
            if label.role in roles:
                cells.setdefault(head - 1, {})[column] = _renamed_cell(rows[head - 1][column], roles)
    for at, new in cells.items():
        tabbed = "\t".join([new.get(column, cell) for column, cell in enumerate(rows[at])])
        yield Edit(annotation.line + at, tabbed if "\t" in lines[at] else with_cells(lines[at], new))


def write_conll2009(annotations: Iterable[Annotation], layers: Collection[str]) -> Iterator[str]:
    for annotation in annotations:
        predicates = sorted(annotation.predicates, key=lambda predicate: predicate.word)
        rows = []
        for place, word in enumerate(_rows(annotation, set(layers) - {"tokens"})):
            guesses = (
                (
                    word[at],
                    annotation.columns[name][place]
                    if name in layers and name in annotation.columns
                    else word[at],
                )
                for name, at in PREDICTED.items()
            )
            rows.append([*islice(word, 2), *chain.from_iterable(guesses), *["_"] * (2 + len(predicates))])
        for column, predicate in enumerate(predicates, _PRED_2009 + 1):
            id = predicate.roleset if predicate.lexicon == "nb" else _id_in_english_file(predicate)
            rows[predicate.word - 1][_PRED_2009 - 1 : _PRED_2009 + 1] = "Y", id
            labels = [(filler.head, spell_label(filler.label, "up")) for filler in predicate.fillers]
            for head, label in labels + [(word, "C-V") for word in predicate.parts]:
                cell = rows[head - 1][column]
                rows[head - 1][column] = label if cell == "_" else f"{cell}|{label}"
        yield "\n".join([*filter(is_mark, annotation.comments), *map("\t".join, rows), "\n"])
