"""Rollenwechsel-English XML. Segments are large, so predicates come in batches, a list for each field."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from lexgraph.annotations.files import InputFile, OnError, stop
from lexgraph.errors import InputError

BATCH_PREDICATES = 20_000
MAX_SENTENCE_BYTES = 2**24

_BLOCK_BYTES = 2**15
_PROLOGUE = re.compile(rb"(\xef\xbb\xbf)?(\s*)(<\?xml\s[^>]*>)?(\s*<!DOCTYPE[^>\[]*>)?")


@dataclass
class Batch:
    """A token is written `word/pos/N`, and is not checked here."""

    # One item a predicate.
    lines: list[int | None] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)  # counted from 1 in each document
    governors: list[str | None] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)  # how many fillers it and the predicates before it have
    # One item a filler. The verb's own `dep` is left out.
    types: list[str | None] = field(default_factory=list)
    algorithms: list[str | None] = field(default_factory=list)
    sources: list[str | None] = field(default_factory=list)
    heads: list[str | None] = field(default_factory=list)


def read_rollenwechsel(file: InputFile, on_error: OnError = stop) -> Iterator[Batch]:
    batch, document, sentence = Batch(), "", 0
    for event, element in _events(file):
        if element.tag == "text":
            if event == "start":
                document, sentence = element.get("id") or next(iter(element.values()), ""), 0
                _forget_those_before(element)
        elif event == "end":
            sentence += 1
            for line in _add_sentence(batch, element, document, sentence):
                on_error(InputError(file.name, line, "a predicate needs a governor, then its dependencies"))
            element.clear()
            _forget_those_before(element)
            if len(batch.ends) >= BATCH_PREDICATES:
                yield batch
                batch = Batch()
    if batch.ends:
        yield batch


def _add_sentence(batch: Batch, element: etree._Element, document: str, sentence: int) -> list[int]:
    """Returns the lines of the predicates that it had to leave out."""
    faults = []
    types, algorithms, sources, heads = batch.types, batch.algorithms, batch.sources, batch.heads
    for predicate in element:
        parts = predicate[:]
        if len(parts) != 2 or parts[0].tag != "governor":
            if predicate.tag == "predicate":
                faults.append(predicate.sourceline or 0)
            continue
        for dep in parts[1][:]:
            role = dep.get(b"type")
            if role != "V":
                types.append(role)
                algorithms.append(dep.get(b"algorithm"))
                sources.append(dep.get(b"source"))
                heads.append(dep.text)
        batch.lines.append(predicate.sourceline)
        batch.documents.append(document)
        batch.sentences.append(sentence)
        batch.governors.append(parts[0].text)
        batch.ends.append(len(types))
    return faults


def _forget_those_before(element: etree._Element) -> None:
    while element.getprevious() is not None:
        del element.getparent()[0]  # type: ignore[union-attr]


def _events(file: InputFile) -> Iterator[tuple[str, etree._Element]]:
    parser = etree.XMLPullParser(
        ("start", "end"), tag=("s", "text"), remove_comments=True, remove_pis=True, remove_blank_text=True
    )
    with file.open() as stream:
        try:
            # A segment may be a bare run of documents, so it is given a root.
            block, unended = _PROLOGUE.sub(rb"\3\2<segment>", stream.read(_BLOCK_BYTES), count=1), 0
            while block:
                parser.feed(block)
                events = list(parser.read_events())
                unended = 0 if events else unended + len(block)
                if unended > MAX_SENTENCE_BYTES:
                    raise InputError(file.name, 0, f"a sentence is over {MAX_SENTENCE_BYTES >> 20} MB")
                yield from events
                block = stream.read(_BLOCK_BYTES)
            parser.feed(b"</segment>")
            parser.close()
        except etree.XMLSyntaxError as error:
            cause = "the file ends inside an element" if "segment" in error.msg else error.msg
            raise InputError(file.name, error.lineno or 0, f"ill-formed XML: {cause}") from error
