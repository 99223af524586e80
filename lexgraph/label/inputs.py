"""What is to be labelled, a batch at a time: plain text, or the words of a file of annotation."""

import io
import os
import shutil
import sys
import tempfile
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple, TypeVar

from lexgraph.annotations import plain_text
from lexgraph.annotations.conllu import Sentence
from lexgraph.annotations.formats import LABELLED, format_of, not_read, read_annotations, why_not_plain_text
from lexgraph.annotations.records import FORM, Annotation, OnError, words_of
from lexgraph.annotations.words import Words
from lexgraph.archives import InputFile
from lexgraph.errors import InputError

S = TypeVar("S", Annotation, Sentence)


class StandardInput(InputFile):
    @property
    def name(self) -> str:
        return "standard input"

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        yield sys.stdin.buffer


class TypedText(InputFile):
    """A sentence on the command line."""

    @classmethod
    def of(cls, text: str) -> "TypedText":
        return cls(Path("sentence"), text)

    @property
    def name(self) -> str:
        return "sentence"

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        yield io.BytesIO(os.fsencode(self.member))


class _Copy(InputFile):
    @property
    def name(self) -> str:
        return "standard input" if self.path.name == "-" else self.path.name


@contextmanager
def rereadable(file: InputFile) -> Iterator[InputFile]:
    """Telling a format reads the file's start, which a pipe would then have lost."""
    if isinstance(file, TypedText) or (file.path.is_file() and not isinstance(file, StandardInput)):
        yield file
        return
    with tempfile.TemporaryDirectory() as folder:
        with file.open() as stream, (copy := Path(folder, file.path.name)).open("wb") as target:
            shutil.copyfileobj(stream, target)
        yield _Copy(copy)


class Tokenising(NamedTuple):
    language: str
    prefixes: Container[str] | None  # as `annotations_of` takes them
    by_line: bool = False

    def of(self, text: str | Iterable[str], document: str = "") -> Iterator[Annotation]:
        return plain_text.annotations_of(text, self.language, document, self.by_line, self.prefixes)


def read_words(
    file: InputFile, tokenising: Tokenising, words: Words | None, on_error: OnError
) -> Iterator[Annotation]:
    if (format := format_of(file)) in LABELLED and format != "standoff":
        annotations = read_annotations(file, format, on_error, words)
        return _with_words(file, annotations, tokenising, on_error)
    if format:
        raise not_read(file.path, [file], (name for name in LABELLED if name != "standoff"), "plain text")
    if cause := why_not_plain_text(file):
        raise InputError(file.name, 0, f"{cause}; save it as plain text")
    return tokenising.of(file.texts(), "_".join(Path(file.name).name.removesuffix(".gz").split()))


def _with_words(
    file: InputFile, annotations: Iterable[Annotation], tokenising: Tokenising, on_error: OnError
) -> Iterator[Annotation]:
    for number, annotation in enumerate(annotations):
        if annotation.layout == "graph":
            # Its sentence is text, in which its concepts have no place.
            found = tokenising._replace(by_line=True).of(" ".join(word[FORM] for word in annotation.words))
            words = next((each.words for each in found), words_of(()))
            annotation = annotation._replace(words=words, predicates=(), layout="")
        if annotation.has_words:
            yield annotation
        elif number or not annotation.words:
            on_error(InputError(file.name, annotation.line, "this sentence has no words"))
        else:
            raise InputError(file.name, annotation.line, "has no words; give its CoNLL-U with --words")


def in_batches(sentences: Iterable[S], words: int) -> Iterator[list[S]]:
    """Of about so many words. What was read before a fatal fault is still given."""
    batch: list[S] = []
    count = 0
    try:
        for sentence in sentences:
            batch.append(sentence)
            if (count := count + len(sentence.words)) >= words:
                yield batch
                batch, count = [], 0
    except InputError:
        yield batch
        raise
    yield batch
