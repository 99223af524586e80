"""Values of the graph as table cells."""

from typing import NamedTuple

from lexgraph.ontology.iris import Iris
from lexgraph.ontology.terms import VOCABULARIES
from lexgraph.web.pages.addresses import address


class Cell(NamedTuple):
    text: str
    address: str = ""


def iri_cell(iris: Iris, iri: str) -> Cell:
    """Only the graph's own IRIs become links: a query can make up any other."""
    if iri.startswith(iris.base):
        return Cell(iris.key(iri), address("/go", key=iris.key(iri)))
    for prefix, namespace in VOCABULARIES.items():
        if iri.startswith(namespace):
            return Cell(f"{prefix}:{iri.removeprefix(namespace)}")
    return Cell(iri)
