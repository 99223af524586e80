"""Other tools read each export back, and `--only` lets nothing of a left-out source through."""

import csv
import gzip
import shutil
import subprocess

import networkx
import pyoxigraph
import pytest
import rdflib

import lexgraph
from lexgraph.errors import LexgraphError
from lexgraph.export import chosen_parts
from lexgraph.ontology.schema import schema_lines
from lexgraph.ontology.terms import DEFAULT_BASE, Iris
from lexgraph.sparql.catalogue import find

RDFLIB = {"nq": "nquads", "nt": "nt", "ttl": "turtle", "jsonld": "json-ld", "rdf": "xml"}
RAPPER = {"nq": "nquads", "nt": "ntriples", "ttl": "turtle", "rdf": "rdfxml"}
MARKUP = '=1+1 <b>"&amp;</b> \\ . ä'


def read(data, syntax):
    dataset = rdflib.Dataset()
    dataset.parse(data=data, format=syntax)
    return {quad[:3] for quad in dataset.quads() if not any(isinstance(t, rdflib.BNode) for t in quad[:3])}


def data_in(path):
    lines = path.read_bytes().removeprefix(schema_lines())
    return {quad.triple for quad in pyoxigraph.parse(lines, pyoxigraph.RdfFormat.N_TRIPLES)}


@pytest.fixture(scope="module")
def graph(tmp_path_factory, sample_sources):
    folder = tmp_path_factory.mktemp("export")
    finnish = shutil.copytree(sample_sources["finnish"], folder / "finnish")
    [definitions] = finnish.rglob("pb-defs.tsv")
    with definitions.open("a", encoding="utf-8") as file:
        file.write("\t".join(["o<u>do·lla ½", "1", MARKUP, *["NULL"] * 8]) + "\n")
    # A second sense that gives the seller another number.
    propbank = shutil.copytree(sample_sources["propbank"], folder / "propbank")
    text = (propbank / "frames/buy.xml").read_text("utf-8")
    (propbank / "frames/buy2.xml").write_text(
        text.replace("buy.0", "buy.9").replace('n="2"', 'n="5"'), "utf-8"
    )
    return lexgraph.build(
        folder / "graph", source=sample_sources | {"finnish": finnish, "propbank": propbank}
    )


@pytest.fixture(scope="module")
def stored(graph):
    triples = read(graph.build.store.dump(format=pyoxigraph.RdfFormat.N_QUADS), "nquads")
    triples |= read(schema_lines(), "nt")
    assert (rdflib.URIRef(f"{DEFAULT_BASE}pb/buy.01"), rdflib.RDFS.label, rdflib.Literal("buy.01")) in triples
    return triples


@pytest.mark.parametrize("extension", RDFLIB)
def test_rdflib_reads_back_the_same_triples(graph, stored, tmp_path, extension):
    graph.export(tmp_path / f"graph.{extension}.gz")
    assert (
        read(gzip.decompress((tmp_path / f"graph.{extension}.gz").read_bytes()), RDFLIB[extension]) == stored
    )


@pytest.mark.skipif(not shutil.which("rapper"), reason="needs rapper, from raptor2-utils")
@pytest.mark.parametrize("extension", RAPPER)
def test_rapper_reads_back_the_same_triples(graph, stored, tmp_path, extension):
    graph.export(tmp_path / f"graph.{extension}")
    command = ["rapper", "-q", "-i", RAPPER[extension], "-o", "ntriples", tmp_path / f"graph.{extension}"]
    lines = subprocess.run(command, capture_output=True, check=True).stdout
    assert read(lines, "nt") == stored
    assert extension == "nq" or sum(b"_:" not in line for line in lines.splitlines()) == len(stored)


def test_nquads_has_a_graph_for_each_source_with_its_licence(graph, tmp_path):
    graph.export(tmp_path / "graph.nq")
    quads = list(pyoxigraph.parse(path=tmp_path / "graph.nq"))
    graphs = {quad.graph_name.value.rpartition("/")[2] for quad in quads}
    assert {"propbank", "verbnet", "framenet", "semlink", "finnish", "inferred", "metadata"} <= graphs
    licences = {q.subject.value: q.object.value for q in quads if q.predicate.value.endswith("terms/license")}
    assert "by-sa/4.0" in licences[f"{DEFAULT_BASE}source/propbank"]


@pytest.mark.parametrize("extension", ["nq", "sssom.tsv", "csv", "graphml"])
@pytest.mark.parametrize(
    ("left_out", "telltales"),
    [
        ("framenet", ["Commerce_", "/fn/C", "fn.Death"]),
        ("verbnet", ["13.5.1", "/vn/g"]),
        ("finnish", ["ostaa.1", "/fi/m"]),
    ],
)
def test_only_lets_nothing_of_another_source_through(
    graph, sample_sources, tmp_path, extension, left_out, telltales
):
    path = tmp_path / f"part.{extension}"
    graph.export(path, only=set(sample_sources) - {left_out})
    text = path.read_text("utf-8")
    assert [word for word in telltales if word in text] == []
    assert "buy.01" in text
    graph.export(path)
    assert any(word in path.read_text("utf-8") for word in telltales)


def test_a_link_that_two_sources_state_outlives_one_of_them(graph, tmp_path):
    graph.export(tmp_path / "part.nt", only="propbank,verbnet")
    text = (tmp_path / "part.nt").read_text("utf-8")
    assert f"<{DEFAULT_BASE}pb/buy.01> <https://w3id.org/lexgraph/ontology#verbClass>" in text
    assert "semlink" not in text


@pytest.mark.parametrize("only", [None, "propbank,verbnet", "propbank,verbnet,semlink,finnish"])
def test_an_export_of_some_sources_knows_where_their_numbers_differ(graph, tmp_path, only):
    graph.export(tmp_path / "part.nt", only=only)
    store = pyoxigraph.Store()
    store.load(path=tmp_path / "part.nt")

    def answer(query):
        return {tuple(term.value for term in row) for row in store.query(query, prefixes=Iris().prefixes())}

    uneven = """SELECT ?verb_class ?role {
        ?class rdfs:label ?verb_class ; ^pmovn:subclassOf*/pmo:semRole ?target . ?target rdfs:label ?role .
        ?own lg:thematicRole ?target ; rdfs:label ?number FILTER STRSTARTS(STR(?own), STR(pb:))
    } GROUP BY ?verb_class ?role HAVING (COUNT(DISTINCT ?number) > 1)"""
    assert (
        answer(f"SELECT ?verb_class ?role {{ {find('uneven-numbering').text} }}") == answer(uneven) != set()
    )
    renumbered = """SELECT ?roleset ?argument {
        ?from lg:translation/pmo:semRole ?to ; rdfs:label ?roleset ; pmo:semRole ?role .
        ?role lg:counterpart ?to ; rdfs:label ?argument . ?to rdfs:label ?other FILTER (?argument != ?other)
    }"""
    assert answer(f"SELECT ?roleset ?argument {{ {find('renumbered-pairs').text} }}") == answer(renumbered)
    assert only or answer(renumbered)


def test_the_sssom_package_accepts_the_mappings(graph, tmp_path):
    from sssom.parsers import parse_sssom_table
    from sssom.validators import validate

    graph.export(tmp_path / "links.sssom.tsv")
    mappings = parse_sssom_table(tmp_path / "links.sssom.tsv")
    validate(mappings)
    [(claims,)] = graph.query(
        """SELECT (COUNT(*) AS ?n) { { ?l lg:status ?status FILTER (?status != lg:suggested) }
           UNION { ?m lg:answer ?answer } UNION { ?m lg:pair ?pair } }"""
    )
    assert len(mappings.df) == claims
    rows = set(mappings.df[["subject_id", "predicate_id", "object_id"]].itertuples(index=False, name=None))
    assert ("pb:buy.01.ARG2", "lg:frameElement", "fn:Commerce_buy.Seller") in rows
    assert ("pb:die.01", "lg:caused-by", "pb:kill.01") in rows
    assert ("pb:buy.01.ARG2", "lg:sameParticipant", "pb:sell.01.ARG0") in rows
    assert ("pb:feed.01", "lg:frame", "fn:Ingestion") not in rows
    (unrelated,) = mappings.df.query(
        "subject_id == 'pb:eat.01' and object_id == 'pb:swallow.02'"
    ).itertuples()
    assert (unrelated.predicate_modifier, "model-labelled" in unrelated.comment) == ("Not", True)


def test_curated_has_a_graph_of_its_own_and_can_be_left_out(graph, tmp_path):
    graph.export(tmp_path / "all.nq")
    said = [
        line
        for line in (tmp_path / "all.nq").read_text("utf-8").splitlines()
        if "/mapping/pb:buy.01/pb:sell.01>" in line
    ]
    assert {line.split()[-2] for line in said} == {f"<{DEFAULT_BASE}source/curated>"}
    others = [source.id for source in graph.sources() if source.version and source.id != "curated"]
    graph.export(tmp_path / "rest.nt", only=others)
    text = (tmp_path / "rest.nt").read_bytes().removeprefix(schema_lines()).decode()
    assert "/pb/hate.01>" in text
    assert [line for line in text.splitlines() if "curated" in line.lower()] == []


def test_metaframes_go_out_as_a_table_and_a_network(graph, tmp_path):
    graph.export(tmp_path / "metaframes.csv")
    graph.export(tmp_path / "metaframes.graphml")
    commerce = graph.align("buy.01", "sell.01").metaframe.key
    with (tmp_path / "metaframes.csv").open(encoding="utf-8") as file:
        rows = [
            row for row in csv.DictReader(file) if (row["metaframe"], row["metarole"]) == (commerce, "Seller")
        ]
    assert {("pb:buy.01", "ARG2"), ("pb:sell.01", "ARG0")} <= {(row["roleset"], row["role"]) for row in rows}
    network = networkx.read_graphml(tmp_path / "metaframes.graphml")
    assert {"pb:buy.01.ARG2", "pb:sell.01.ARG0"} <= set(network.predecessors(f"{commerce}.Seller"))
    assert "converse=pb:sell.01" in next(row for row in rows if row["roleset"] == "pb:buy.01")["relations"]
    assert network.edges["mf:fn.Death/group/pb:kill.01", "mf:fn.Death/group/pb:die.01"]["kind"] == "causes"


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("old.docx", {}, "unknown format"),
        ("old.nt", {"only": "propbnak"}, "no source 'propbnak'"),
        ("old.nt", {"corpora": ["mine"]}, "no corpus 'mine'"),
    ],
)
def test_a_refused_export_leaves_the_file_as_it_was(graph, tmp_path, name, options, cause):
    (tmp_path / name).write_text("precious")
    with pytest.raises(LexgraphError, match=cause):
        graph.export(tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize("typed", ["PropBank, VerbNet", "propbank verbnet", "propbank,verbnet,"])
def test_sources_are_named_as_people_type_them(sample_graph, typed):
    build = sample_graph.triples
    assert chosen_parts(build, typed) == chosen_parts(build, ["propbank", "verbnet"]) != build.parts


NOTES = ['Zebulon "doubts" this \\', "Zebulon agrees", "ask Zebulon"]


@pytest.fixture(scope="module")
def curated(tmp_path_factory, sample_graph_folder, sample_sources):
    folder = tmp_path_factory.mktemp("curated")
    graph = lexgraph.open(sample_graph_folder, workspace=folder / "work")
    graph.reviews.reject("buy.01.ARG2", "Commerce_buy.Seller", note=NOTES[0])
    graph.reviews.accept("buy.01.ARG0", "sell.01.ARG2", note=NOTES[1])
    graph.drafts.create("acquire", copy="buy.01", notes=NOTES[2:])
    return lexgraph.build(folder / "graph", source=sample_sources, workspace=folder / "work")


@pytest.mark.parametrize("extension", [*RDFLIB, "sssom.tsv", "csv", "graphml"])
def test_private_notes_stay_behind(curated, tmp_path, caplog, extension):
    curated.export(path := tmp_path / f"graph.{extension}")
    text = path.read_text("utf-8")
    assert [word for word in ("Zebulon", "doubts", "\ufdd0", "\ufdd1") if word in text] == []
    assert "acquire.01" in text and "--notes includes them" in caplog.text


def test_private_notes_leave_when_asked_for(cli, curated, tmp_path):
    result = cli("export", tmp_path / "all.nt", "--notes", graph=curated.build.folder.parent)
    exported = data_in(tmp_path / "all.nt")
    assert exported == {quad.triple for quad in curated.build.store} and "--notes" not in result.stderr
    assert all(any(note in triple.object.value for triple in exported) for note in NOTES)
    curated.export(tmp_path / "public.nt")
    public = data_in(tmp_path / "public.nt")
    assert len(exported - public) < len(exported & public)
    assert all("Zebulon" in triple.object.value for triple in exported - public)


def test_export_says_which_sources_give_no_licence(cli, sample_graph_folder, tmp_path):
    def said(*options):
        return cli("export", tmp_path / "graph.nt", *options, graph=sample_graph_folder).stderr

    assert "no licence to pass them on: verbnet, semlink, nombank, propbank-history." in said()
    assert "no licence" not in said("--only", "propbank,finnish")


def test_only_says_what_it_left_out_and_how_to_get_it(sample_graph, sample_sources, tmp_path, caplog):
    sample_graph.export(tmp_path / "x.csv", only="propbank,framenet")
    assert "Left out by --only: curated, finnish, " in caplog.text
    assert "`lexgraph build --only propbank,framenet --graph FOLDER`" in caplog.text
    caplog.clear()
    two = {name: sample_sources[name] for name in ("propbank", "framenet")}
    lexgraph.build(tmp_path / "graph", source=two, only=two).export(tmp_path / "x.csv", only=two)
    assert "pb:buy.01" in (tmp_path / "x.csv").read_text("utf-8") and not caplog.messages


@pytest.mark.parametrize("notes", [False, True])
def test_a_subset_has_private_notes_only_when_asked_for(curated, tmp_path, notes):
    curated.export(path := tmp_path / "buy.nt", about=["buy", "acquire.01"], notes=notes)
    text = path.read_text("utf-8")
    assert ("Zebulon" in text, "\ufdd0" in text, "#rejected>" in text.split("/id/", 1)[1]) == (
        notes,
        False,
        True,
    )


def test_the_mapping_follows_reviews(curated, sample_graph):
    seller = ("buy.01", "ARG2", "framenet", "Commerce_buy", "Seller")
    assert [seller in {row[:5] for row in one.mapping()} for one in (sample_graph, curated)] == [True, False]
