"""The RDF formats. All of them stream."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import BinaryIO

from pyoxigraph import RdfFormat, parse, serialize

from lexgraph.errors import LexgraphError
from lexgraph.export.selection import distinct_chunks
from lexgraph.ontology.iris import Iris
from lexgraph.ontology.terms import VOCABULARIES
from lexgraph.store.builds import Build
from lexgraph.store.parts import Part

_ESCAPE = re.compile(rb"\\(?:([bfu])|.)")


def write_nquads(build: Build, parts: Sequence[Part], file: BinaryIO) -> None:
    for part in parts:
        ending = f" {Iris(build.base).term(f'source:{part.graph}')} .\n".encode()
        # A line break inside a literal is escaped, so each one in the file ends a triple.
        file.writelines(chunk.replace(b" .\n", ending) for chunk in build.chunks(part))


def write_ntriples(build: Build, parts: Sequence[Part], file: BinaryIO) -> None:
    file.writelines(distinct_chunks(build, parts))


def write_syntax(syntax: RdfFormat, build: Build, parts: Sequence[Part], file: BinaryIO) -> None:
    pieces = distinct_chunks(build, parts)
    if syntax == RdfFormat.RDF_XML:
        pieces = map(_fit_for_xml, pieces)
    triples = chain.from_iterable(parse(piece, RdfFormat.N_TRIPLES, lenient=True) for piece in pieces)
    # Instances stay whole IRIs: parsers disagree on the dots and slashes in their prefixed names.
    serialize(triples, file, syntax, prefixes=VOCABULARIES)


def _fit_for_xml(chunk: bytes) -> bytes:
    for escape in _ESCAPE.finditer(chunk):
        if escape[1]:
            subject = chunk[chunk.rfind(b"\n", 0, escape.start()) + 1 :].partition(b" ")[0].decode()
            raise LexgraphError(f"XML cannot hold the control character in {subject}: export another format")
    return chunk
