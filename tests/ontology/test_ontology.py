"""The ontology is consistent, the graph fits the shapes, and every term in use is declared."""

import io
import shutil

import owlready2
import pyshacl
import pytest
import rdflib
from rdflib import OWL, RDF, RDFS

from evaluation import data
from lexgraph.ontology.terms import LG, VOCABULARIES
from lexgraph.places import shipped

OURS = rdflib.Namespace(LG.iri)
needs_java = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")


def ontology(extra=""):
    return rdflib.Graph().parse(data=(shipped("ontology") / "lexgraph.ttl").read_text("utf-8") + extra)


def unsatisfiable(graph):
    world = owlready2.World()
    text = io.BytesIO(graph.serialize(format="xml", encoding="utf-8"))
    world.get_ontology(LG.iri).load(fileobj=text)
    owlready2.sync_reasoner(world, debug=0)
    return {found.name for found in world.inconsistent_classes()} - {"Nothing"}


@needs_java
def test_it_is_consistent():
    assert unsatisfiable(ontology()) == set()


@needs_java
def test_a_planted_class_that_can_have_no_member_is_caught():
    assert unsatisfiable(ontology("lg:Both a owl:Class ; rdfs:subClassOf lg:Role, lg:Roleset .")) == {"Both"}


@needs_java
def test_a_planted_contradiction_is_caught():
    with pytest.raises(owlready2.OwlReadyInconsistentOntologyError):
        unsatisfiable(ontology("lg:odd a owl:NamedIndividual, lg:Link ; lg:origin lg:stated, lg:inferred ."))


def test_every_term_of_ours_is_documented():
    graph = ontology()
    terms = {term for triple in graph for term in triple if str(term).startswith(LG.iri)}
    assert OURS.Link in terms
    assert [
        t for t in terms if not all(graph.value(t, p) for p in (RDF.type, RDFS.label, RDFS.comment))
    ] == []
    assert not list(graph.triples((None, OWL.imports, None)))


@pytest.fixture(scope="module")
def sample(sample_graph, tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "sample.nt"
    sample_graph.export(path)
    return rdflib.Graph().parse(path)


def validate(graph):
    conforms, _, report = pyshacl.validate(graph, shacl_graph=str(shipped("ontology") / "shapes.ttl"))
    return conforms, report


def test_the_sample_fits_the_shapes(sample):
    conforms, report = validate(sample)
    assert conforms, report


def test_the_shapes_catch_a_dangling_link(sample):
    broken = sample + rdflib.Graph()
    broken.set(
        (next(broken.subjects(RDF.type, OURS.Link)), OURS.object, rdflib.URIRef("https://example.org/gone"))
    )
    assert not validate(broken)[0]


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
