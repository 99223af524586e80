"""The ontology is consistent, the graph fits the shapes, and every term in use is declared."""

import owlready2
import pyshacl
import pytest
import rdflib
from rdflib import OWL, RDF, RDFS

from evaluation import data
from lexgraph.ontology.schema import schema_lines
from lexgraph.ontology.terms import DEFAULT_BASE, LG, PMO, VOCABULARIES
from lexgraph.places import shipped

OURS = rdflib.Namespace(LG.iri)


def ontology():
    return rdflib.Graph().parse(data=(shipped("ontology") / "lexgraph.ttl").read_text("utf-8"))


def test_every_term_of_ours_is_documented():
    graph = ontology()
    terms = {term for triple in graph for term in triple if str(term).startswith(LG.iri)}
    assert OURS.Link in terms
    assert [
        t for t in terms if not all(graph.value(t, p) for p in (RDF.type, RDFS.label, RDFS.comment))
    ] == []
    assert not list(graph.triples((None, OWL.imports, None)))


def test_the_sample_fits_the_shapes(sample_graph):
    shapes = str(shipped("ontology") / "shapes.ttl")
    conforms, _, report = pyshacl.validate(sample_graph.to_rdflib(), shacl_graph=shapes)
    assert conforms, report


def test_every_class_and_property_in_use_is_declared_for_ontology_editors(sample_graph):
    schema = rdflib.Graph().parse(data=schema_lines(), format="nt")
    used = sample_graph.query("SELECT DISTINCT ?t { { ?s ?t ?o } UNION { ?s a ?t } }")
    undeclared = {term for (term,) in used if (rdflib.URIRef(term), RDF.type, None) not in schema}
    assert undeclared == {str(RDF.type), str(RDFS.label)}


def test_the_borrowed_hierarchy_is_its_authors():
    theirs = rdflib.Graph()
    for name in data.fetchable():
        if name.startswith("vocab/") and "lexinfo" not in name:
            theirs.parse(data.file(name))
    borrowed = rdflib.Graph().parse(shipped("ontology") / "borrowed.ttl")
    steps = {triple for triple in borrowed if triple[1] != RDF.type}
    assert len(steps) > 50 and steps <= set(theirs)


def test_every_term_in_the_real_graph_is_declared(real_graph):
    declared = ontology()
    for name in data.fetchable():
        if name.startswith("vocab/"):
            declared.parse(data.file(name))
    # These are the W3C's and Dublin Core's, whose terms rdflib lists.
    standard = [rdflib.RDF, rdflib.RDFS, rdflib.SKOS, rdflib.DCTERMS, rdflib.VOID, rdflib.PROV]
    used = set()
    for part in real_graph.triples.parts:
        for chunk in real_graph.triples.chunks(part):
            for line in chunk.splitlines():
                _, predicate, value = line.split(b" ", 2)
                used.add(predicate)
                if value.startswith(b"<") and not value.startswith(b"<https://w3id.org/lexgraph/id/"):
                    used.add(value[:-2])
    terms = {rdflib.URIRef(term[1:-1].decode()) for term in used}
    terms = {term for term in terms if str(term).startswith(tuple(VOCABULARIES.values()))}
    assert len(terms) > 200
    assert {
        t for t in terms if (t, None, None) not in declared and not any(t in ns for ns in standard)
    } == set()


@pytest.mark.parametrize("extension", ["rdf", "nt"])
def test_owlready2_opens_an_export_with_its_hierarchy(sample_graph, tmp_path, extension):
    sample_graph.export(path := tmp_path / f"buy.{extension}", about="buy")
    world = owlready2.World()
    ontology = world.get_ontology(path.as_uri()).load()
    assert not ontology.imported_ontologies
    buy = world[f"{DEFAULT_BASE}pb/buy.01"]
    assert {"Roleset", "SemanticClass", "LexicalConcept"} <= {
        c.name for c in world[LG.Roleset[1:-1]].ancestors()
    }
    assert buy in world[PMO.SemanticClass[1:-1]].instances()
    assert "ARG0" in [role.label.first() for role in buy.semRole]
