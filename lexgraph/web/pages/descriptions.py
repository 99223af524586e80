"""A page as RDF.

A template sets `described` to the keys of the things that it is about, or `listed` to those that it is
an index of. Any other page stands for the dataset.
"""

from collections.abc import Iterable, Iterator

from pyoxigraph import NamedNode

from lexgraph.graph.connection import Connection
from lexgraph.ontology.terms import DATASET, LG, NIF, RDF, RDFS, SKOS
from lexgraph.sparql.results import Result

_NAMING = (RDF.type, RDFS.label, SKOS.definition)
_HELD = (LG.answer, LG.pair, LG.usage)  # parts whose IRIs are of another kind than their owner's
# What points to a thing and is shown with it: links, memberships, and the spans of an example.
_ATTACHED = (LG.subject, LG.object, LG.roleset, LG.metaframe)
_ATTACHED_TO_EXAMPLE = (NIF.referenceContext,)


def page_triples(connection: Connection, described: Iterable[str], listed: Iterable[str]) -> Result:
    whole, named = list(described), list(map(connection.iris.iri, listed))
    lines = [*_described(connection, map(connection.iris.iri, whole if whole or named else [DATASET]))]
    for iri in named:
        lines += (f"<{iri}> {name} {value}" for name, value in connection.properties(iri) if name in _NAMING)
    return as_result(connection, lines)


def _described(connection: Connection, iris: Iterable[str]) -> Iterator[str]:
    """Each with its parts, whose IRIs go on from its own, and with what is attached to any of them."""
    waiting = [(iri, iri, True) for iri in iris]
    seen = set()
    while waiting:
        iri, whole, is_own = waiting.pop()
        if iri in seen:
            continue
        seen.add(iri)
        for predicate, value in connection.properties(iri):
            yield f"<{iri}> {predicate} {value}"
            if predicate in _HELD:
                waiting.append((value.value, value.value, False))
            elif isinstance(value, NamedNode) and value.value.startswith((f"{whole}.", f"{whole}/")):
                waiting.append((value.value, whole, is_own))
        if is_own:
            for predicate in _ATTACHED_TO_EXAMPLE if "/example/" in iri else _ATTACHED:
                waiting += [(other, other, False) for other in connection.subjects(predicate, NamedNode(iri))]


def own_triples(connection: Connection, iri: str) -> list[str]:
    """Those whose subject it is. Each thing that they name has an address of its own."""
    return [f"<{iri}> {predicate} {value}" for predicate, value in connection.properties(iri)]


def as_result(connection: Connection, triples: Iterable[str]) -> Result:
    return Result("triples", "".join(f"{triple} .\n" for triple in triples).encode(), connection.iris)
