"""Each check in turn, and an account of what was and was not checked."""

import gzip
import logging
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, cast

import rdflib
import zstandard
from pyoxigraph import RdfFormat, parse

from lexgraph.errors import InputError, import_extra
from lexgraph.export.choosing import distinct_chunks
from lexgraph.export.formats import extension
from lexgraph.ontology.schema import schema_lines
from lexgraph.ontology.terms import Iris
from lexgraph.places import PathLike
from lexgraph.store.parts import Triples
from lexgraph.tabular import Cells, Tabular
from lexgraph.validation.axioms import combinations, read_axioms, reasoned_faults, term_faults
from lexgraph.validation.shapes import ShapeCheck
from lexgraph.validation.table import Chunks, Fault, Table

_SYNTAXES = {
    ".nq": RdfFormat.N_QUADS,
    ".nt": RdfFormat.N_TRIPLES,
    ".ttl": RdfFormat.TURTLE,
    ".jsonld": RdfFormat.JSON_LD,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
}
_TRIPLES_AT_ONCE = 100_000
_BYTES_AT_ONCE = 2**24


@dataclass(frozen=True)
class Validation(Tabular):
    """It is true if no fault was found. As a table, it has a row for each kind of fault."""

    faults: list[Fault]
    checked: list[str]
    unchecked: list[str]

    def __bool__(self) -> bool:
        return not self.faults

    def cells(self) -> Cells:
        return Fault._fields, self.faults

    def as_dict(self) -> dict[str, Any]:
        faults = [fault._asdict() for fault in self.faults]
        return {"valid": bool(self), "faults": faults, "checked": self.checked, "unchecked": self.unchecked}


def validate_graph(triples: Triples) -> Validation:
    def chunks() -> Iterator[bytes]:
        batch = bytearray()
        for chunk in chain([schema_lines()], distinct_chunks(triples, triples.parts)):
            batch += chunk
            if len(batch) > _BYTES_AT_ONCE:
                yield bytes(batch)
                batch.clear()
        yield bytes(batch)

    with _workroom() as folder:
        return _validate(chunks, folder, Iris(triples.base))


def validate_file(path: PathLike) -> Validation:
    """An export in any of the RDF formats. No graph is needed, and nothing that it names is fetched."""
    file = Path(path).expanduser()
    if extension(file) not in _SYNTAXES:
        raise InputError(str(file), 0, f"only RDF can be validated: {', '.join(_SYNTAXES)}, and .gz of them")
    with _workroom() as folder:
        # Parsed once, and kept in one spelling for the later readings.
        pieces = []
        for number, lines in enumerate(_parsed(file)):
            pieces.append(folder / f"{number}.zst")
            pieces[-1].write_bytes(zstandard.compress(lines, 1))
        return _validate(
            lambda: (zstandard.decompress(piece.read_bytes()) for piece in pieces), folder, Iris()
        )


def _parsed(file: Path) -> Iterator[bytes]:
    try:
        with gzip.open(file) if file.name.lower().endswith(".gz") else file.open("rb") as stream:
            if stream.read(3) != b"\xef\xbb\xbf":
                stream.seek(0)
            quads = parse(
                cast(IO[bytes], stream), _SYNTAXES[extension(file)], base_iri=file.resolve().as_uri()
            )
            while lines := [f"{quad.triple} .\n" for quad in islice(quads, _TRIPLES_AT_ONCE)]:
                yield "".join(lines).encode()
    except SyntaxError as error:
        raise InputError(str(file), error.lineno or 0, error.msg) from error
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(str(file), 0, getattr(error, "strerror", None) or str(error)) from error


@contextmanager
def _workroom() -> Iterator[Path]:
    """A temporary folder, once the extra is known to be there. rdflib's complaints are ours to report."""
    for module in "pyshacl", "owlready2":
        import_extra(module, "validate", "validate")
    log = logging.getLogger("rdflib.term")
    was_disabled, log.disabled = log.disabled, True
    try:
        with TemporaryDirectory(prefix="lexgraph-") as folder:
            yield Path(folder)
    finally:
        log.disabled = was_disabled


def _validate(chunks: Chunks, folder: Path, iris: Iris) -> Validation:
    ours = rdflib.Graph().parse(data=schema_lines(), format="nt")
    unchecked = [
        "the axioms of PreMOn, OntoLex and the other vocabularies, beyond the hierarchy of their terms"
    ]
    with closing(Table(chunks, folder / "table")) as table:
        schema = ours + read_axioms(table)
        shapes = ShapeCheck(table, schema)
        faults = [*shapes.faults(), *term_faults(table, schema, ours)]
        if not shapes.nodes:
            faults.append(
                Fault("shapes", "", "", "no shape applies to anything: it holds none of lexgraph's data", 0)
            )
        [(size,)] = table.run("SELECT count(*) FROM triples")
        checked = [
            f"the shapes, by pySHACL, for all {shapes.nodes:,} nodes that they apply to "
            f"({shapes.groups:,} groups of like nodes)",
            f"the ontology's terms, kinds of values and single values, in all {size:,} triples",
        ]
        if shutil.which("java"):
            combined = combinations(table, schema)
            faults += reasoned_faults(schema, combined)
            checked.append(
                "the ontology's consistency, by owlready2 and HermiT, with the types, domains and ranges "
                f"of {sum(size for _, size, _ in combined):,} nodes ({len(combined):,} combinations)"
            )
        else:
            unchecked.append(
                "the ontology's consistency: owlready2's reasoner needs Java, which was not found"
            )
        unchecked += [f"the imported ontology {one.n3()}" for one in schema.objects(None, rdflib.OWL.imports)]
        return Validation(sorted(_readable(table, faults, iris)), checked, unchecked)


def _readable(table: Table, faults: list[Fault], iris: Iris) -> Iterator[Fault]:
    """With the nodes' own names in place of hashes, and prefixed names in place of IRIs."""
    names: dict[str, str] = {}
    if hashes := ", ".join(fault.node for fault in faults if fault.node.isdecimal()):
        query = "SELECT id(term)::VARCHAR, term FROM (SELECT unnest([s, o]) AS term FROM chunk)"
        names = dict(table.find(f"{query} WHERE id(term) IN ({hashes})"))
    prefixes = iris.prefixes() | {"sh": str(rdflib.SH), "shape": "https://w3id.org/lexgraph/shapes#"}

    def short(found: re.Match[str]) -> str:
        known = (
            f"{p}:{found[1].removeprefix(iri)}" for p, iri in prefixes.items() if found[1].startswith(iri)
        )
        return next(known, found[0])

    for fault in faults:
        texts = names.get(fault.node, fault.node), fault.property, fault.message
        node, name, message = (re.sub(r"<([^<> ]*)>", short, text) for text in texts)
        yield Fault(fault.check, node, name, message, fault.nodes)
