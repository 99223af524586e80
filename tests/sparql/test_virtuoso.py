"""Publishing to a real Virtuoso, and asking it."""

import shutil

import pytest
import requests

import lexgraph
from evaluation.servers import PASSWORD, ROW_CAP, USER, virtuoso
from lexgraph.errors import GraphError, QueryError, UnknownIdError
from lexgraph.export import distinct_chunks
from lexgraph.ontology.terms import quoted
from lexgraph.sparql.catalogue import catalogue
from lexgraph.sparql.publishing import WritableStore, publish
from lexgraph.sparql.remote import REGISTER

pytestmark = pytest.mark.skipif(
    not shutil.which("virtuoso-t"), reason="needs Virtuoso 7: Debian's virtuoso-opensource-7-bin"
)

SAMPLE_VALUES = {
    "batch-mates": {"roleset": "ostaa.1"},
    "class-differences": {"left": "give-13.1", "right": "get-13.5.1"},
    "nearest-classes": {"verb_class": "give-13.1"},
    "shared-verbs": {"left": "give-13.1", "right": "give-13.1-1"},
    "valence-patterns": {"roleset": "buy.01"},
    "verb-alternations": {"verb": "sell"},
    "class-numbering": {"verb_class": "get-13.5.1"},
    "multiword-predicates": {"verb": "look"},
    "unified-words": {"verb": "sell"},
}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with virtuoso(tmp_path_factory.mktemp("virtuoso")) as endpoint:
        yield endpoint


@pytest.fixture(autouse=True)
def _credentials(monkeypatch):
    monkeypatch.setenv("LEXGRAPH_PUBLISH_USER", USER)
    monkeypatch.setenv("LEXGRAPH_PUBLISH_PASSWORD", PASSWORD)


def put(url, graph, chunks=None):
    chunks = chunks or distinct_chunks(graph.triples, graph.triples.parts)
    return publish(WritableStore(url), graph.connection.iris, chunks)[0]


def publications(url):
    query = "SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } FILTER CONTAINS(STR(?g), '/dataset/lexgraph/') }"
    return (
        requests.get(url, {"query": query}, headers={"Accept": "text/csv"}).text.replace('"', "").split()[1:]
    )


def test_both_stores_give_the_same_answers(url, sample_graph):
    put(url, sample_graph)
    remote = lexgraph.open(url)
    for name, query in catalogue().items():
        values = query.examples | SAMPLE_VALUES.get(name, {})
        assert list(remote.query(name, **values)) == list(sample_graph.query(name, **values)), name
    for ask in (
        lambda g: g.align("myydä.1", "buy.01").as_dict(),
        lambda g: [g.identify(id).thing.as_dict() for id in ("myydä.1", "pay-68", "Commerce_pay")],
        lambda g: [[hit.id for hit in g.search(text)] for text in ("myydä", "byu", "look up")],
        lambda g: [bool(g.query(f"ASK {{ fi:myydä.1 a {kind} }}")) for kind in ("lg:Roleset", "lg:Role")],
        lambda g: set(g.query("CONSTRUCT WHERE { fi:myydä.1 ?p ?o }")),
        lambda g: list(g.query("align", left="myydä.1", right="myydä.1")),
        lambda g: list(g.query("align", left="pukeutua.1", right="myydä.1")),
        lambda g: list(g.query("align", left="ostaa.1", right="myydä.1")),
        lambda g: list(g.query("align", left="sell.01", right="myydä.1")),
        lambda g: list(g.query("align", left="kill.01", right="die.01")),
        lambda g: list(g.query("align", left="eat.01", right="swallow.02")),
        lambda g: list(g.query("related-rolesets", of="myydä.1", relation="same")),
        lambda g: [table.as_dict() for table in g.metaframes("syödä.1")],
        lambda g: [each.as_dict() for each in g.translate("myydä.1", min_confidence=0)],
        lambda g: [link.as_dict() for link in g.frame("Commerce_pay").backlinks],
        lambda g: list(g.query("stated-links", roleset="myydä.1")),
        lambda g: list(g.query("SELECT ?x {}", x='ä"\\u0022 } \n#')),
    ):
        assert ask(remote) == ask(sample_graph)


def test_answers_are_whole_past_the_cap_on_rows(url, real_graph, sample_graph):
    """The sample, with every roleset of the real graph as one that AMR uses."""
    triples = real_graph.query("CONSTRUCT { ?r lg:amrId ?id } { ?r a pmopb:Roleset ; rdfs:label ?id }")
    chunks = [*distinct_chunks(sample_graph.triples, sample_graph.triples.parts)]
    put(url, sample_graph, [*chunks, triples.serialize("application/n-triples")])
    labels = {row.object for row in triples}
    labels |= {row.roleset for row in sample_graph.query("amr-rolesets")}
    remote = lexgraph.open(url)
    assert len(labels) > ROW_CAP
    assert [row.roleset for row in remote.query("amr-rolesets")] == sorted(labels)
    with pytest.raises(QueryError, match="cut the result"):
        remote.query("CONSTRUCT WHERE { ?s ?p ?o }")


def test_pages_keep_duplicates_order_and_limit(url, sample_graph):
    put(url, sample_graph)
    remote = lexgraph.open(url)
    pattern = "{ ?s rdfs:label ?label . ?source a lg:Source . ?other a pmovn:VerbClass }"
    for query in (f"SELECT ?label {pattern} # last", f"SELECT ?label {pattern} ORDER BY DESC(?label)"):
        ours, theirs = list(sample_graph.query(query)), list(remote.query(query))
        assert len(ours) > ROW_CAP
        assert (theirs == ours) if "ORDER" in query else (sorted(theirs) == sorted(ours))
    assert len(remote.query(f"SELECT ?label {pattern} OFFSET 3 LIMIT {ROW_CAP + 5}")) == ROW_CAP + 5


def test_a_partial_result_and_a_bad_query_are_errors(url, sample_graph):
    put(url, sample_graph)
    remote = lexgraph.open(f"{url}?timeout=1000")
    with pytest.raises(QueryError, match="partial result"):
        remote.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o . ?a ?b ?c FILTER(STR(?c) < STR(?o)) }")
    with pytest.raises(QueryError, match="line 2: syntax error"):
        remote.query("SELECT * {\n pb:buy.01 ?p }")


def test_an_interrupted_publication_leaves_the_last_one_answering(url, sample_graph):
    first = put(url, sample_graph)
    reader = lexgraph.open(url)
    count = "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }"

    def interrupted():
        yield next(distinct_chunks(sample_graph.triples, sample_graph.triples.parts))
        assert list(reader.query(count)) == list(sample_graph.query(count))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        put(url, sample_graph, interrupted())
    assert list(lexgraph.open(url).query(count)) == list(sample_graph.query(count))
    second = put(url, sample_graph)
    assert publications(url) == [second] != [first]
    assert list(reader.query(count)) == list(sample_graph.query(count))


def test_half_of_a_first_publication_does_not_answer(url, sample_graph):
    WritableStore(url).drop(REGISTER[1:-1])
    for graph in publications(url):
        WritableStore(url).drop(graph)

    def unfinished():
        yield from list(distinct_chunks(sample_graph.triples, sample_graph.triples.parts))[1:]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        put(url, sample_graph, unfinished())
    with pytest.raises(GraphError, match="has not finished"):
        lexgraph.open(url)


def test_of_two_publications_at_once_the_later_wins(url, sample_graph):
    later = []

    def overtaken():
        later.append(put(url, sample_graph))
        yield from distinct_chunks(sample_graph.triples, sample_graph.triples.parts)

    with pytest.raises(GraphError, match="took over"):
        put(url, sample_graph, overtaken())
    assert publications(url) == later


def test_the_commands(url, cli, sample_graph_folder, monkeypatch):
    done = cli("publish", url, "--only", "propbank", "--update-url", f"{url}-auth", graph=sample_graph_folder)
    assert done.stdout.startswith("Published "), done.stderr
    assert "buy.01" in cli("show", "buy.01", "--endpoint", url).stdout
    with pytest.raises(UnknownIdError):
        lexgraph.open(url).verb_class("get-13.5.1")

    monkeypatch.setenv("LEXGRAPH_PUBLISH_PASSWORD", "not-this-one")
    refused = cli("publish", url, graph=sample_graph_folder)
    assert (refused.returncode, "LEXGRAPH_PUBLISH_PASSWORD" in refused.stderr) == (1, True)
    assert "not-this-one" not in refused.stderr


def test_a_backslash_before_u_arrives_as_it_is(url):
    store, text = WritableStore(url, f"{url}-auth"), r"Latin \u0101"
    store.add("urn:latin", [f"<urn:s> <urn:p> {quoted(text)} .\n".encode()])
    found = store.select("SELECT ?text { GRAPH <urn:latin> { ?s ?p ?text } }")
    store.drop("urn:latin")
    assert found == [{"text": text}]
