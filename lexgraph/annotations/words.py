"""`--words`: filling a stand-off or masked file from its treebank in CoNLL-U.

A sentence is found by its id, or by its document and number. A file that has neither in common with the
treebank is taken in order, but only if every sentence has as many words as the one in its place.
"""

import hashlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from lexgraph.annotations.conllu import (
    COLUMNS_COMMENT,
    POS_OF_UPOS,
    Sentence,
    checked_tree,
    language_in_name,
    read_conllu,
    without_layer,
)
from lexgraph.annotations.marks import is_mark
from lexgraph.annotations.records import FORM, UPOS, XPOS, Annotation, MalformedRecord, OnError
from lexgraph.archives import InputFile, files_in, is_container
from lexgraph.errors import InputError

Paths = Iterable[str | PathLike[str]] | str | PathLike[str]

MAX_WORDS = 10_000_000  # they are held in memory


class Words(NamedTuple):
    files: tuple[InputFile, ...]
    digest: str  # of their names, sizes and times


class WithoutWords(MalformedRecord):
    """A sentence that the treebank lacks, or has with other words."""

    annotation: Annotation  # as it was read


class _Entry(NamedTuple):
    length: int
    rows: str  # as one string, which takes a tenth of the memory
    comments: list[str]
    language: str


class _Treebank(NamedTuple):
    by_id: dict[str, list[_Entry]]
    by_place: dict[tuple[str, int], list[_Entry]]  # by document and number
    by_file: list[list[_Entry]]


def find_words(paths: Paths) -> Words | None:
    """CoNLL-U files, or folders or zips of them."""
    files: list[InputFile] = []
    for path in map(Path, [paths] if isinstance(paths, str | PathLike) else paths):
        found = files_in(path.absolute())
        if is_container(path):
            found = [file for file in found if file.name.lower().removesuffix(".gz").endswith(".conllu")]
        if not found:
            raise InputError(str(path), 0, "holds no .conllu files to take the words from")
        files += found
    listing = [(file.name, file.size(), file.path.stat().st_mtime_ns) for file in files]
    return Words(tuple(files), hashlib.sha256(repr(listing).encode()).hexdigest()) if files else None


@lru_cache(maxsize=1)
def _treebank(words: Words) -> _Treebank:
    treebank, total = _Treebank({}, {}, []), 0
    for file in words.files:
        language, document, number, entries = language_in_name(file), "", 0, []
        for sentence in read_conllu(file, propositions=False):
            if (total := total + len(sentence.words)) > MAX_WORDS:
                raise InputError(file.name, 0, f"--words takes up to {MAX_WORDS:,} words; give it in parts")
            if all(word[FORM] == "_" for word in sentence.words):
                raise InputError(file.name, sentence.line, "has no words itself; give --words the treebank")
            rows = "\n".join("\t".join(without_layer(row, sentence.layout)) for row in sentence.rows)
            comments = [
                line for line in sentence.comments if not is_mark(line) and not COLUMNS_COMMENT.match(line)
            ]
            entries.append(entry := _Entry(len(sentence.words), rows, comments, language))
            new, id = sentence.comment("newdoc id"), sentence.comment("sent_id")
            document, number = (new, 1) if new else (document, number + 1)
            treebank.by_id.setdefault(id, []).append(entry)
            # The English Web Treebank's ids are GENRE-DOCUMENT-NUMBER.
            name, _, last = id.rpartition("-")
            name, place = (name, int(last)) if name and last.isdecimal() else (document, number)
            for alias in {_stem(name), name.partition("-")[2]} - {""}:
                treebank.by_place.setdefault((alias, place), []).append(entry)
        treebank.by_file.append(entries)
    treebank.by_id.pop("", None)
    return treebank


def _stem(document: str) -> str:
    return document.rpartition("/")[2].removesuffix(".xml")


def filled(
    file: InputFile, annotations: Iterator[Annotation], words: Words, on_error: OnError
) -> Iterator[Annotation]:
    """A file that has its own words stays as it is. A sentence that the treebank lacks is a bad record."""
    if not (first := next(annotations, None)) or first.has_words:
        yield from chain([first] if first else [], annotations)
        return
    treebank, everything = _treebank(words), [first, *annotations]
    found = [
        treebank.by_id.get(each.id) or treebank.by_place.get((_stem(each.document), each.number), [])
        for each in everything
    ]
    if not any(found):
        counts = [len(annotation.words) for annotation in everything]
        alike = [entries for entries in treebank.by_file if [entry.length for entry in entries] == counts]
        if alike:
            found = [list(entries) for entries in zip(*alike, strict=True)]
        elif not (first.id or first.document):
            cause = "it has no sentence ids, and its sentences are not as many or as long as those of --words"
            raise InputError(file.name, 0, cause)
    for annotation, entries in zip(everything, found, strict=True):
        fitting = {entry.rows: entry for entry in entries if entry.length == len(annotation.words)}
        if len(fitting) == 1:
            yield _with_words(annotation, *fitting.values())
            continue
        name = annotation.id or f"{annotation.number} of {annotation.document or 'the file'}"
        cause = f"--words has {'more than one' if fitting else 'no'} sentence {name}"
        if entries and not fitting:
            cause = f"sentence {name} has {len(annotation.words)} words, but {entries[0].length} in --words"
        error = WithoutWords(file.name, annotation.line, cause, annotation.line)
        error.annotation = annotation
        on_error(error)


def _with_words(annotation: Annotation, entry: _Entry) -> Annotation:
    rows = [line.split("\t") for line in entry.rows.split("\n")]
    words, heads = checked_tree(rows)
    for word, own in zip(words, annotation.words, strict=True):
        word[XPOS] = word[XPOS] if own[XPOS] == "_" else own[XPOS]
    predicates, language = annotation.predicates, entry.language or annotation.language
    if language == "en":
        predicates = tuple(
            p._replace(pos=p.pos or POS_OF_UPOS.get(words[p.word - 1][UPOS], "")) for p in predicates
        )
    comments = list(dict.fromkeys([*annotation.comments, *entry.comments]))
    tree = Sentence(annotation.line, [], rows, words, heads, "plain", ())
    return annotation._replace(
        words=words, predicates=predicates, language=language, comments=comments, tree=tree
    )
