"""The ontology's axioms: declared terms, the kinds of values, and classes that exclude each other.

HermiT says whether some data is consistent, and not where it is not. So each combination of types, domains
and ranges that some node has becomes a class of its own, and HermiT names those that can have no member.
"""

import io
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import rdflib
from rdflib import OWL, RDF, RDFS, XSD, URIRef

from lexgraph.errors import import_extra
from lexgraph.ontology.schema import ONTOLOGY
from lexgraph.ontology.terms import LG
from lexgraph.validation.table import Fault, Table, among, as_rdflib

_COMBINATION = f"{ONTOLOGY}/combination#"


def read_axioms(table: Table) -> rdflib.Graph:
    """What the data itself says of classes and properties, as an export does."""
    structural = among(
        (term.n3() for term in (RDFS.subClassOf, RDFS.domain, RDFS.range, RDF.first, RDF.rest)), ""
    )
    found = table.find(
        f"""SELECT * FROM chunk WHERE p IN {structural} OR starts_with(p, '<{OWL}')
        OR p = '{RDF.type.n3()}' AND (starts_with(o, '<{OWL}') OR starts_with(s, '<{LG.iri}'))"""
    )
    axioms = rdflib.Graph()
    axioms += as_rdflib(found)
    return axioms


def term_faults(table: Table, schema: rdflib.Graph, ours: rdflib.Graph) -> Iterator[Fault]:
    """Each `node` is a hash. `ours` is the ontology that lexgraph ships."""
    for (name,) in table.run("SELECT name FROM names WHERE starts_with(name, ?)", f"<{LG.iri}"):
        if (URIRef(name[1:-1]), RDF.type, None) not in ours:
            yield _fault(table, "id($1) IN (p, o)", name, "is not a term of the ontology")
    forms = table.run("SELECT p, form, example FROM forms")
    examples = as_rdflib((name, name, example) for name, _, example in forms)
    for (name, form, _), (_, term, value) in zip(forms, examples, strict=True):
        if wanted := _wanted_instead(schema, term, value):
            yield _fault(
                table, f"p = id($1) AND form = {form}", name, f"takes {wanted}, not {value.n3()[:60]}"
            )
    functional = among(term.n3() for term in schema.subjects(RDF.type, OWL.FunctionalProperty))
    for name, node, count in table.run(
        f"""SELECT name, min(s), count(*) FROM names JOIN (
            SELECT s, p FROM triples WHERE p IN {functional} GROUP BY s, p HAVING min(o) != max(o)
        ) ON p = id(name) GROUP BY name"""
    ):
        yield Fault("ontology", str(node), name, "takes one value, and has more", count)


def _wanted_instead(schema: rdflib.Graph, term: Any, value: Any) -> str:
    is_literal = isinstance(value, rdflib.Literal)
    if (term, RDF.type, OWL.ObjectProperty) in schema:
        return "an IRI" if is_literal else ""
    if (term, RDF.type, OWL.DatatypeProperty) not in schema:
        return ""
    if not is_literal or value.ill_typed:
        return "a well-formed literal"
    datatype = RDF.langString if value.language else value.datatype or XSD.string
    fits = {datatype, RDFS.Literal, *([XSD.decimal] if datatype == XSD.integer else [])}
    return next((kind.n3() for kind in schema.objects(term, RDFS.range) if kind not in fits), "")


def _fault(table: Table, condition: str, name: str, message: str) -> Fault:
    [(node, count)] = table.run(f"SELECT min(s), count(DISTINCT s) FROM triples WHERE {condition}", name)
    return Fault("ontology", str(node), name, message, count)


def combinations(table: Table, schema: rdflib.Graph) -> list[tuple[int, int, frozenset[str]]]:
    """For each set of classes that some nodes are said or implied to have: one such node, and how many."""
    table.run("CREATE TABLE implied (p VARCHAR, is_range BOOLEAN, name VARCHAR)")
    pairs = [
        (term.n3(), axiom == RDFS.range, kind.n3())
        for axiom in (RDFS.domain, RDFS.range)
        for term, kind in schema.subject_objects(axiom)
        if isinstance(kind, URIRef) and (kind, RDF.type, OWL.Class) in schema
    ]
    table.run("INSERT INTO implied SELECT unnest(?), unnest(?), unnest(?)", *zip(*pairs, strict=True))
    table.run(
        """CREATE TABLE classes AS
        SELECT s AS node, o AS class FROM triples WHERE p = id(?)
        UNION SELECT if(is_range, o, s), id(name)
            FROM triples JOIN implied ON triples.p = id(implied.p)""",
        RDF.type.n3(),
    )
    rows = table.run(
        """SELECT node, size, name FROM (
            SELECT min(node) AS node, count(*) AS size
            FROM (SELECT node, sum(class) AS classes FROM classes GROUP BY node) GROUP BY classes
        ) JOIN classes USING (node)
        JOIN (SELECT name FROM names UNION SELECT name FROM implied) ON class = id(name)"""
    )
    found = defaultdict(set)
    for node, size, name in rows:
        if name.startswith("<") and not name.startswith((f"<{OWL}", f"<{RDF}", f"<{RDFS}")):
            found[node, size].add(name)
    return [(node, size, frozenset(names)) for (node, size), names in sorted(found.items())]


def reasoned_faults(schema: rdflib.Graph, combined: list[tuple[int, int, frozenset[str]]]) -> Iterator[Fault]:
    """A `node` that is a number is a hash."""
    owlready2 = import_extra("owlready2", "validate", "validate")
    graph = rdflib.Graph()
    graph += (triple for triple in schema if triple[1] != OWL.imports and triple[2] != OWL.Ontology)
    graph.add((URIRef(ONTOLOGY), RDF.type, OWL.Ontology))
    for number, (*_, names) in enumerate(combined):
        for kind in (own := URIRef(f"{_COMBINATION}{number}")), *(URIRef(name[1:-1]) for name in names):
            graph.add((kind, RDF.type, OWL.Class))
            graph += [(own, RDFS.subClassOf, kind)] if kind != own else []
    world = owlready2.World()
    try:
        world.get_ontology(ONTOLOGY).load(fileobj=io.BytesIO(graph.serialize(format="xml", encoding="utf-8")))
        owlready2.sync_reasoner(world, debug=0)
        empty = sorted(found.iri for found in world.inconsistent_classes() if found is not owlready2.Nothing)
    except owlready2.OwlReadyInconsistentOntologyError:
        empty = []
        yield Fault("ontology", f"<{ONTOLOGY}>", "", "is inconsistent", 1)
    except (owlready2.OwlReadyError, owlready2.OwlReadyJavaError) as error:
        empty = []
        yield Fault(
            "ontology", f"<{ONTOLOGY}>", "", f"HermiT cannot read it: {' '.join(str(error).split())[:200]}", 1
        )
    finally:
        world.close()
    for iri in empty:
        if iri.startswith(_COMBINATION):
            node, size, names = combined[int(iri.removeprefix(_COMBINATION))]
            message = (
                f"by its types and properties is all of {', '.join(sorted(names))}, which nothing can be"
            )
            yield Fault("ontology", str(node), "", message, size)
        else:
            yield Fault("ontology", f"<{iri}>", "", "is a class that can have no member", 1)
