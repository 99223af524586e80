"""Loading the graph into another store, the way that a build replaces the last: beside it, then a switch.

Each publication has a named graph of its own. The register calls it staged while it loads, published once
its triples are counted, and retired when the next takes its place. Readers ask only the published one.
"""

import os
from array import array
from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy

from lexgraph.errors import GraphError
from lexgraph.ontology.iris import Iris
from lexgraph.ontology.provenance import DATASET
from lexgraph.ontology.terms import LG
from lexgraph.sparql.remote import REGISTER
from lexgraph.sparql.writable import WritableStore


def publish(
    store: WritableStore, iris: Iris, chunks: Iterable[bytes], progress: Callable[[int], object] = int
) -> tuple[str, int]:
    """`chunks` are whole lines of N-Triples. Returns the named graph, and how many triples it has."""
    register = _Register(store, iris.iri(DATASET))
    graph = f"{iris.iri(DATASET)}/{os.urandom(8).hex()}"
    register.stage(graph)
    try:
        triples = _load(store, graph, chunks, progress)
    except GraphError:
        with suppress(GraphError):  # or else the next publication drops it
            store.drop(graph)
        raise
    register.switch_to(graph)
    return graph, triples


def _load(
    store: WritableStore, graph: str, chunks: Iterable[bytes], progress: Callable[[int], object]
) -> int:
    hashes = array("q")
    for chunk in chunks:
        if lines := chunk.splitlines(keepends=True):
            store.add(graph, lines)
            hashes.extend(map(hash, lines))
            progress(len(lines))
    sent = len(numpy.unique(hashes))
    (counted,) = store.select(f"SELECT (COUNT(*) AS ?n) WHERE {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}")
    if int(counted["n"]) != sent:
        raise GraphError(
            f"{store.url} holds {counted['n']} of the {sent} triples sent, so nothing was replaced"
        )
    return sent


class _Register:
    def __init__(self, store: WritableStore, dataset: str) -> None:
        self._store, self._dataset = store, f"<{dataset}>"

    def stage(self, graph: str) -> None:
        """Whatever else is staged was interrupted, or must give way."""
        staged = self._says(LG.stagedAs, "?old")
        self._store.update(
            f"DELETE {{ {staged} }} INSERT {{ {self._says(LG.retiredAs, '?old')} }} WHERE {{ {staged} }}"
        )
        self._drop_retired()
        self._store.update(f"INSERT DATA {{ {self._says(LG.stagedAs, f'<{graph}>')} }}")

    def switch_to(self, graph: str) -> None:
        staged, old = self._says(LG.stagedAs, f"<{graph}>"), self._says(LG.publishedAs, "?old")
        changed = f"{self._says(LG.publishedAs, f'<{graph}>')} {self._says(LG.retiredAs, '?old')}"
        self._store.update(
            f"DELETE {{ {staged} {old} }} INSERT {{ {changed} }} WHERE {{ {staged} OPTIONAL {{ {old} }} }}"
        )
        if self._graphs(LG.publishedAs) != [graph]:
            self._store.drop(graph)
            raise GraphError(f"another publication to {self._store.url} began meanwhile, and took over")
        self._drop_retired()

    def _drop_retired(self) -> None:
        for graph in self._graphs(LG.retiredAs):
            self._store.drop(graph)
            self._store.update(f"DELETE DATA {{ {self._says(LG.retiredAs, f'<{graph}>')} }}")

    def _graphs(self, state: str) -> list[str]:
        return [row["g"] for row in self._store.select(f"SELECT ?g WHERE {{ {self._says(state, '?g')} }}")]

    def _says(self, state: str, graph: str) -> str:
        return f"GRAPH {REGISTER} {{ {self._dataset} {state} {graph} }}"
