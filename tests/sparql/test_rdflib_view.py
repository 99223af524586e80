"""`to_rdflib()` is the store itself, as rdflib's users expect a graph to behave."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib
from rdflib import RDFS, Literal, URIRef

from lexgraph.errors import LexgraphError
from lexgraph.ontology.terms import DEFAULT_BASE, LG

BUY, OURS = URIRef(f"{DEFAULT_BASE}pb/buy.01"), rdflib.Namespace(LG.iri)


@pytest.fixture(scope="module")
def view(sample_graph):
    return sample_graph.to_rdflib()


def test_it_has_the_triples_that_rdflib_would_read(view, sample_graph):
    copy = rdflib.Graph().parse(
        data=sample_graph.query("CONSTRUCT WHERE { ?s ?p ?o }").serialize("application/n-triples"),
        format="nt",
    )
    assert set(view) == set(copy) and len(view) == len(copy)
    assert all(triple in view for triple in sorted(copy)[::25])


def test_patterns_and_paths_work_in_any_thread(view):
    with ThreadPoolExecutor() as pool:
        assert pool.submit(view.value, None, RDFS.label, Literal("buy.01")).result() == BUY
    assert Literal("Commerce_buy") in set(view.objects(BUY, OURS.frame / RDFS.label))
    assert (Literal("buy.01"), None, None) not in view and (None, None, URIRef("no-iri")) not in view
    assert view.qname(OURS.frame) == "lg:frame"


def test_queries_give_rdflibs_results(view):
    query = "SELECT ?label { ?x rdfs:label ?label }"
    assert [row.label for row in view.query(query.replace("?x", "vn:get-13.5.1"))] == [Literal("get-13.5.1")]
    assert [row.label for row in view.query(query, initBindings={"x": BUY})] == [Literal("buy.01")]
    assert view.query("ASK { my:buy.01 a lg:Roleset }", initNs={"my": f"{DEFAULT_BASE}pb/"}).askAnswer
    assert (BUY, RDFS.label, None) in view.query("DESCRIBE pb:buy.01").graph


def test_it_cannot_be_changed(view):
    triple = BUY, RDFS.label, Literal("buy.01")
    for change in view.add, view.remove, view.set, lambda _: view.update("CLEAR ALL"):
        with pytest.raises(LexgraphError, match="read-only"):
            change(triple)


def test_a_query_takes_a_base(sample_graph):
    base = sample_graph.connection.iris.iri("pb:")
    assert sample_graph.to_rdflib().query("ASK { <buy.01> a lg:Roleset }", base=base).askAnswer
