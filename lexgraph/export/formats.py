"""One export: the file's extension picks the format. All the RDF formats stream."""

import gzip
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

from pyoxigraph import RdfFormat, parse, serialize

from lexgraph.errors import LexgraphError
from lexgraph.export import tabular
from lexgraph.export.selection import chosen_parts, distinct_chunks, report
from lexgraph.files import output
from lexgraph.ontology.terms import VOCABULARIES, Iris
from lexgraph.store.parts import Part, Triples

_ESCAPE = re.compile(rb"\\(?:([bfu])|.)")


def write_nquads(triples: Triples, parts: Sequence[Part], file: BinaryIO) -> None:
    for part in parts:
        ending = f" {Iris(triples.base).term(f'source:{part.graph}')} .\n".encode()
        # A line break inside a literal is escaped, so each one in the file ends a triple.
        file.writelines(chunk.replace(b" .\n", ending) for chunk in triples.chunks(part))


def write_ntriples(triples: Triples, parts: Sequence[Part], file: BinaryIO) -> None:
    file.writelines(distinct_chunks(triples, parts))


def write_syntax(syntax: RdfFormat, triples: Triples, parts: Sequence[Part], file: BinaryIO) -> None:
    pieces = distinct_chunks(triples, parts)
    if syntax == RdfFormat.RDF_XML:
        pieces = map(_fit_for_xml, pieces)
    parsed = chain.from_iterable(parse(piece, RdfFormat.N_TRIPLES, lenient=True) for piece in pieces)
    # Instances stay whole IRIs: parsers disagree on the dots and slashes in their prefixed names.
    serialize(parsed, file, syntax, prefixes=VOCABULARIES)


def _fit_for_xml(chunk: bytes) -> bytes:
    for escape in _ESCAPE.finditer(chunk):
        if escape[1]:
            subject = chunk[chunk.rfind(b"\n", 0, escape.start()) + 1 :].partition(b" ")[0].decode()
            raise LexgraphError(f"XML cannot hold the control character in {subject}: export another format")
    return chunk


FORMATS: dict[str, Callable[[Triples, Sequence[Part], BinaryIO], None]] = {
    ".nq": write_nquads,
    ".nt": write_ntriples,
    ".ttl": partial(write_syntax, RdfFormat.TURTLE),
    ".jsonld": partial(write_syntax, RdfFormat.JSON_LD),
    ".rdf": partial(write_syntax, RdfFormat.RDF_XML),
    ".tsv": tabular.write_sssom,
    ".csv": tabular.write_table,
    ".graphml": tabular.write_graphml,
}
# N-Triples repeats itself so much that higher levels are not worth their time.
_GZIP_LEVEL = 3


def export(
    triples: Triples,
    path: Path,
    only: Iterable[str] | str | None,
    corpora: Iterable[str],
    notes: bool,
    force: bool,
) -> None:
    name = path.name.lower()
    write = FORMATS.get(Path(name.removesuffix(".gz")).suffix)
    if not write:
        raise LexgraphError(
            f"{path}: unknown format; end the name with {', '.join(FORMATS)}, and .gz if you like"
        )
    parts = chosen_parts(triples, only, list(corpora), notes)
    try:
        with output(path, command="export", force=force) as file:
            if name.endswith(".gz"):
                with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as compressed:
                    write(triples, parts, cast(BinaryIO, compressed))
            else:
                write(triples, parts, file)
    except OSError as error:
        raise LexgraphError(f"cannot write {path}: {error.strerror or error}") from error
    report(triples, parts)
