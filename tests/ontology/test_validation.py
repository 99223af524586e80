"""`validate` finds planted faults, and its groups hide none that pySHACL would find in the whole."""

import gzip
import random
import shutil

import pyshacl
import pytest
import rdflib
from click.testing import CliRunner
from rdflib import SH

from lexgraph.cli import lexgraph as command
from lexgraph.errors import InputError, LexgraphError
from lexgraph.ontology.terms import Iris
from lexgraph.validation import validate_file
from lexgraph.validation.shapes import load_shapes

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
PREFIXES = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in Iris().prefixes().items())


@pytest.fixture(scope="module")
def sound(sample_graph, tmp_path_factory):
    path = tmp_path_factory.mktemp("sound") / "buy.nt"
    sample_graph.export(path, about="buy.01")
    return path.read_text("utf-8")


@pytest.fixture
def validate(tmp_path):
    def run(turtle):
        (tmp_path / "some.ttl").write_text(PREFIXES + turtle, "utf-8")
        return validate_file(tmp_path / "some.ttl")

    return run


@pytest.fixture
def no_java(monkeypatch):
    monkeypatch.setenv("PATH", "")


def test_the_sample_is_valid(sample_graph):
    found = sample_graph.validate()
    assert found.faults == [] and found and "pySHACL" in found.checked[0]


def test_a_subset_is_valid(sample_graph, tmp_path, no_java):
    sample_graph.export(tmp_path / "some.nq.gz", about=["kill", "Commerce_sell", "get-13.5.1"])
    assert validate_file(tmp_path / "some.nq.gz").faults == []


def test_planted_faults_are_named(sound, validate, no_java):
    link = "<https://w3id.org/lexgraph/id/link/pb:buy.01/frame/fn:Commerce_buy>"
    found = validate(
        f"""{sound}
        {link} lg:confidence 1.5 ; lg:origin lg:inferred .
        pb:buy.01 lg:verbClass vn:gone-1 ; lg:frmae fn:Commerce_buy ; lg:line "ten" ; lg:alias "buy" .
        fn:Commerce_buy pmo:semRole pb:buy.01.ARG1 .
        <https://w3id.org/lexgraph/ontology> owl:imports <https://example.org/other> ."""
    )
    assert {
        (link, "lg:confidence", "fails sh:maxInclusive 1"),
        (link, "lg:origin", "takes one value, and has more"),
        ("pb:buy.01", "lg:verbClass", "fails sh:class pmovn:VerbClass"),
        ("pb:buy.01", "lg:frmae", "is not a term of the ontology"),
        ("pb:buy.01", "lg:line", 'takes xsd:integer, not "ten"'),
        ("pb:buy.01", "lg:alias", 'takes an IRI, not "buy"'),
        ("pb:buy.01.ARG1", "^pmo:semRole", "fails sh:maxCount 1"),
    } <= {fault[1:4] for fault in found.faults}
    assert not found and "needs Java" in found.unchecked[1] and "example.org/other" in found.unchecked[2]


def test_a_fault_is_found_in_one_node_among_its_like(validate, no_java):
    frames = (
        f'{node} a pmofn:Frame, pmo:SemanticClass ; rdfs:label "A" ; lg:source source:x ; lg:file "a" .'
        for node in ("_:nameless", *(f"fn:A{number}" for number in range(50)))
    )
    found = validate(
        f"""{" ".join(frames)} source:x a lg:Source .
        pb:a lg:relation lg:frmae ; lg:line 1 .
        pb:b lg:line "2"^^<http://www.w3.org/2002/XMLSchema#integer> ."""
    )
    assert {(fault.node, fault.message.partition(",")[0], fault.nodes) for fault in found.faults} == {
        ("_:nameless", "fails sh:nodeKind sh:IRI", 1),
        ("pb:a", "is not a term of the ontology", 1),
        ("pb:b", "takes xsd:integer", 1),
    }


@needs_java
def test_what_can_have_no_member_is_named(sound, validate):
    found = validate(
        f"""{sound} lg:Both a owl:Class ; rdfs:subClassOf lg:Role, lg:Roleset .
        pb:buy.01.ARG0 lg:alias pb:other ."""
    )
    reasoned = {
        fault.node for fault in found.faults if "no member" in fault.message or "nothing" in fault.message
    }
    assert reasoned == {"lg:Both", "pb:buy.01.ARG0"}


@needs_java
def test_a_contradiction_in_the_ontology_is_found(sound, validate):
    found = validate(f"{sound} lg:stated owl:sameAs lg:inferred .")
    assert "is inconsistent" in [fault.message for fault in found.faults]


@pytest.mark.parametrize("seed", range(2))
def test_groups_hide_nothing_from_pyshacl(sound, validate, no_java, seed):
    chance, lines = random.Random(seed), sound.splitlines(True)
    originals = list(lines)
    own = [n for n, line in enumerate(lines) if line.startswith(f"<{Iris().base}")]
    for n in chance.sample(own, 150):
        start, value = lines[n].split(" ", 2)[:2], originals[chance.choice(own)].split(" ", 2)[2]
        lines[n] = chance.choice(["", lines[n]]) + chance.choice(["", " ".join([*start, value])])
    whole, shapes = rdflib.Graph().parse(data="".join(lines), format="nt"), load_shapes()
    _, report, _ = pyshacl.validate(whole, shacl_graph=shapes)
    failures = {failure(report, result, shapes) for result in report.objects(None, SH.result)}
    found = [fault for fault in validate("".join(lines)).faults if fault.check == "shapes"]
    assert sum(fault.nodes for fault in found) == len(failures) > 10


def failure(report, result, shapes):
    """A node and a constraint, which two shapes may both have."""
    shape = report.value(result, SH.sourceShape)
    component = report.value(result, SH.sourceConstraintComponent).removesuffix("ConstraintComponent")
    [value] = [value for term, value in shapes.predicate_objects(shape) if term.lower() == component.lower()]
    constraint = shapes.value(shape, SH.path), component, tuple(shapes.items(value)) or value
    return report.value(result, SH.focusNode), constraint


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ttl", b"<a:b> <a:c> <a:d> .\n<a:b> oops .", r"a\.ttl:2: "),
        ("a.nt.gz", gzip.compress(b"<a:b> <a:c> <a:d> .\n" * 99)[:-9], "ended before"),
        ("a.nt.gz", b"plain", "Not a gzipped file"),
        ("a.csv", b"", "only RDF"),
        ("a.jsonld", b'{"@context": "https://example.org/context", "@id": "a:b"}', "remote context"),
    ],
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        validate_file(tmp_path / name)


def test_the_command_fails_on_a_file_without_our_data(tmp_path, no_java):
    (tmp_path / "empty.nt").write_bytes(b"\xef\xbb\xbf")
    result = CliRunner().invoke(command, ["validate", str(tmp_path / "empty.nt")])
    assert isinstance(result.exception, LexgraphError) and "none of lexgraph's data" in result.stdout
