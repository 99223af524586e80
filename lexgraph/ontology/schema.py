"""The ontology as triples, for exports and for validation."""

from functools import cache

from pyoxigraph import BlankNode, RdfFormat, parse

from lexgraph.ontology.terms import LG
from lexgraph.places import shipped

ONTOLOGY = LG.iri.rstrip("#")


@cache
def schema_lines() -> bytes:
    """Our terms and those that we borrow, as N-Triples that are the same each time."""
    turtle = b"".join((shipped("ontology") / name).read_bytes() for name in ("lexgraph.ttl", "borrowed.ttl"))
    blanks: dict[object, str] = {}

    def written(term: object) -> str:
        return blanks.setdefault(term, f"_:axiom{len(blanks)}") if isinstance(term, BlankNode) else str(term)

    triples = (quad.triple for quad in parse(turtle, RdfFormat.TURTLE))
    return "".join(dict.fromkeys(" ".join(map(written, triple)) + " .\n" for triple in triples)).encode()
