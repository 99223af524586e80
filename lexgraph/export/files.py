"""One export: the file's extension picks the format."""

import gzip
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

from pyoxigraph import RdfFormat

from lexgraph.errors import LexgraphError
from lexgraph.export import mappings, metaframes, rdf
from lexgraph.export.selection import chosen_parts, report
from lexgraph.files import output
from lexgraph.store.builds import Build
from lexgraph.store.parts import Part

FORMATS: dict[str, Callable[[Build, Sequence[Part], BinaryIO], None]] = {
    ".nq": rdf.write_nquads,
    ".nt": rdf.write_ntriples,
    ".ttl": partial(rdf.write_syntax, RdfFormat.TURTLE),
    ".jsonld": partial(rdf.write_syntax, RdfFormat.JSON_LD),
    ".rdf": partial(rdf.write_syntax, RdfFormat.RDF_XML),
    ".tsv": mappings.write_sssom,
    ".csv": metaframes.write_table,
    ".graphml": metaframes.write_graphml,
}
# N-Triples repeats itself so much that higher levels are not worth their time.
_GZIP_LEVEL = 3


def export(
    build: Build,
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
    parts = chosen_parts(build, only, list(corpora), notes)
    try:
        with output(path, command="export", force=force) as file:
            if name.endswith(".gz"):
                with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as compressed:
                    write(build, parts, cast(BinaryIO, compressed))
            else:
                write(build, parts, file)
    except OSError as error:
        raise LexgraphError(f"cannot write {path}: {error.strerror or error}") from error
    report(build, parts)
