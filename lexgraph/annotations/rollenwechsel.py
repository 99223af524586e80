"""Rollenwechsel-English XML. Segments are large, so predicates come in batches, a list for each field."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from lxml import etree

from lexgraph.annotations.records import OnError, stop
from lexgraph.archives import InputFile
from lexgraph.errors import InputError

BATCH_PREDICATES = 20_000
MAX_SENTENCE_BYTES = 2**24

_BLOCK_BYTES = 2**15
_PROLOGUE = re.compile(rb"(\xef\xbb\xbf)?(\s*)(<\?xml\s[^>]*>)?(\s*<!DOCTYPE[^>\[]*>)?")


class PredicateColumns(NamedTuple):
    """A token is written `word/pos/N`, and is not checked here. What is missing is None."""

    # One item a predicate.
    lines: list[int]
    documents: list[str]
    sentences: list[int]  # counted from 1 in each document
    governors: list[str | None]
    ends: list[int]  # how many fillers it and the predicates before it have
    # One item a filler. The verb's own `dep` is left out.
    types: list[str | None]
    algorithms: list[str | None]
    sources: list[str | None]
    heads: list[str | None]


def read_rollenwechsel(file: InputFile, on_error: OnError = stop) -> Iterator[PredicateColumns]:
    # The fields of each in a row: one flat list grows much faster than nine.
    predicates: list[Any] = []
    fillers: list[Any] = []
    document, sentence = "", 0
    for event, element in chain.from_iterable(_events(file)):
        if event == "start":
            if element.tag == "text":
                document, sentence = element.get("id") or next(iter(element.values()), ""), 0
                _forget_those_before(element)
            continue
        if element.tag == "text":
            continue
        sentence += 1
        for predicate in element[:]:
            parts = predicate[:]
            if len(parts) == 2 and parts[0].tag == "governor":
                for dep in parts[1][:]:
                    # lxml would encode a name that is a string on every call.
                    if (role := dep.get(b"type")) not in ("V", "v"):
                        fillers += role, dep.get(b"algorithm"), dep.get(b"source"), dep.text
                predicates += predicate.sourceline, document, sentence, parts[0].text, len(fillers) // 4
            else:
                cause = "a predicate needs a governor, then its dependencies"
                if predicate.tag != "predicate":
                    cause = f"<{predicate.tag}> in a sentence, where only <predicate> is read"
                on_error(InputError(file.name, predicate.sourceline or 0, cause))
        element.clear()
        if sentence % 32 == 0:
            _forget_those_before(element)
        if len(predicates) >= 5 * BATCH_PREDICATES:
            yield _batch(predicates, fillers)
            predicates, fillers = [], []
    if predicates:
        yield _batch(predicates, fillers)


def _batch(predicates: list[Any], fillers: list[Any]) -> PredicateColumns:
    return PredicateColumns(
        *(predicates[field::5] for field in range(5)), *(fillers[field::4] for field in range(4))
    )


def _forget_those_before(element: etree._Element) -> None:
    while element.getprevious() is not None:
        del element.getparent()[0]  # type: ignore[union-attr]


def _events(file: InputFile) -> Iterator[list[Any]]:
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
                yield events
                block = stream.read(_BLOCK_BYTES)
            parser.feed(b"</segment>")
            parser.close()
            yield list(parser.read_events())
        except etree.XMLSyntaxError as error:
            cause = "the file ends inside an element" if "segment" in error.msg else error.msg
            raise InputError(file.name, error.lineno or 0, f"ill-formed XML: {cause}") from error
