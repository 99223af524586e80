"""The store as a read-only rdflib graph. rdflib reads the store's own indexes, so nothing is copied."""

import io
from collections.abc import Generator, Iterator, Mapping
from functools import cached_property
from typing import Any, NoReturn

import pyoxigraph
import rdflib
from rdflib.plugins.stores.memory import SimpleMemory
from rdflib.query import Result
from rdflib.term import Node

from lexgraph.errors import GraphError
from lexgraph.graph.connection import Embedded
from lexgraph.ontology.terms import DATASET
from lexgraph.sparql.results import RDF_FORMATS, RESULT_FORMATS
from lexgraph.sparql.running import run

_STRING = str(rdflib.XSD.string)


def as_rdflib(connection: Embedded) -> rdflib.Graph:
    graph = _View(connection).graph
    for prefix, namespace in connection.iris.prefixes().items():
        graph.bind(prefix, namespace)
    return graph


class _View(SimpleMemory):
    """Its base class keeps the prefixes, and no triple. It has one graph, which answers to any name."""

    context_aware = graph_aware = True  # or else pySHACL, which wraps it in a Dataset, refuses it

    def __init__(self, connection: Embedded) -> None:
        super().__init__()
        self._connection = connection
        self.graph = rdflib.Graph(self, connection.iris.iri(DATASET), bind_namespaces="core")

    def triples(self, triple_pattern: Any, context: Any = None) -> Iterator[Any]:
        try:
            quads = self._connection.build.store.quads_for_pattern(*map(_to_store, triple_pattern))
        except (TypeError, ValueError):  # a literal as subject, or a malformed IRI: neither is in any triple
            return
        for quad in quads:
            yield (
                (to_rdflib(quad.subject), to_rdflib(quad.predicate), to_rdflib(quad.object)),
                self.contexts(),
            )

    def contexts(self, triple: Any = None) -> Generator[rdflib.Graph, None, None]:
        yield self.graph

    def add_graph(self, graph: rdflib.Graph) -> None:
        """A Dataset announces its default graph so, which adds no triple."""

    def __len__(self, context: Any = None) -> int:
        return self._size

    @cached_property
    def _size(self) -> int:
        return len(self._connection.build.store)

    def add(self, *arguments: Any, **options: Any) -> NoReturn:
        raise GraphError(
            "this graph is read-only: to change a part of it, add that part to an rdflib.Graph()"
        )

    addN = remove = remove_graph = update = add

    def query(
        self,
        query: Any,
        initNs: Mapping[str, Any],
        initBindings: Mapping[str, Any],
        queryGraph: Any,
        **options: Any,
    ) -> Result:
        """Oxigraph answers, as it is many times faster and fetches nothing that a query names."""
        if initBindings or not isinstance(query, str):
            raise NotImplementedError  # which hands the query to rdflib's own engine
        known = self._connection.iris.prefixes()
        own = (
            f"PREFIX {prefix}: <{iri}> " for prefix, iri in initNs.items() if known.get(prefix) != str(iri)
        )
        base = f"BASE <{options['base']}> " if options.get("base") else ""
        found = run(self._connection, base + "".join(own) + query, {})
        if found.kind != "triples":
            return Result.parse(io.BytesIO(found.serialize(RESULT_FORMATS["json"])), format="json")
        result = Result("CONSTRUCT")
        result.graph = rdflib.Graph().parse(data=found.serialize(RDF_FORMATS["ntriples"]), format="nt")
        return result


def _to_store(term: Node | None) -> Any:
    if term is None:
        return None
    if isinstance(term, rdflib.Literal):
        datatype = term.datatype and pyoxigraph.NamedNode(term.datatype)
        return pyoxigraph.Literal(str(term), language=term.language, datatype=datatype or None)
    return (pyoxigraph.BlankNode if isinstance(term, rdflib.BNode) else pyoxigraph.NamedNode)(str(term))


def to_rdflib(term: Any) -> Node:
    if not isinstance(term, pyoxigraph.Literal):
        return (rdflib.BNode if isinstance(term, pyoxigraph.BlankNode) else rdflib.URIRef)(term.value)
    if term.language or term.datatype.value == _STRING:
        return rdflib.Literal(term.value, term.language)
    return rdflib.Literal(term.value, datatype=term.datatype.value, normalize=False)
