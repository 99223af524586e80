"""RDF that describes one thing: the endpoint, or whatever an IRI names."""

from pyoxigraph import NamedNode

from lexgraph.graph import GraphReader
from lexgraph.ontology.provenance import DATASET
from lexgraph.ontology.terms import RDF, Namespace
from lexgraph.sparql.results import Result

SD = Namespace("http://www.w3.org/ns/sparql-service-description#")
_FORMATS = Namespace("http://www.w3.org/ns/formats/")
_RESULT_FORMATS = (
    *(f"SPARQL_Results_{name}" for name in ("JSON", "XML", "CSV", "TSV")),
    *("Turtle", "N-Triples", "N-Quads", "TriG", "JSON-LD", "RDF_XML"),
)


def service_description(graph: GraphReader, address: str) -> Result:
    service, whole = NamedNode(address), graph.connection.iris.iri(DATASET)
    dataset = NamedNode(f"{address}#dataset")
    triples = [
        f"{service} {RDF.type} {SD.Service}",
        f"{service} {SD.endpoint} {service}",
        f"{service} {SD.supportedLanguage} {SD.SPARQL11Query}",
        *(f"{service} {SD.resultFormat} {_FORMATS[name]}" for name in _RESULT_FORMATS),
        f"{service} {SD.defaultDataset} {dataset}",
        f"{dataset} {RDF.type} {SD.Dataset}",
        f"{dataset} {SD.defaultGraph} <{whole}>",
        f"<{whole}> {RDF.type} {SD.Graph}",
        *_about(graph, whole),
    ]
    return _result(graph, triples)


def description(graph: GraphReader, iri: str) -> Result:
    """The triples whose subject it is. Each thing that they name has an address of its own."""
    return _result(graph, _about(graph, iri))


def _about(graph: GraphReader, iri: str) -> list[str]:
    return [f"<{iri}> {predicate} {value}" for predicate, value in graph.connection.properties(iri)]


def _result(graph: GraphReader, triples: list[str]) -> Result:
    return Result("triples", "".join(f"{triple} .\n" for triple in triples).encode(), graph.connection.iris)
