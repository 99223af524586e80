"""A subset stands alone, answers as the whole graph does, and holds nothing that it should not."""

import pyoxigraph
import pytest
from click.testing import CliRunner

import lexgraph
from lexgraph.cli import lexgraph as command
from lexgraph.errors import LexgraphError
from lexgraph.ontology.terms import DEFAULT_BASE, LG, Iris


@pytest.fixture
def subset(sample_graph, tmp_path):
    """Gives a function that answers queries from the subset alone."""

    def make(*about, **options):
        sample_graph.export(tmp_path / "subset.nt", about=about, **options)
        store = pyoxigraph.Store()
        store.load(path=tmp_path / "subset.nt")
        return lambda query: {
            tuple(term.value for term in row) for row in store.query(query, prefixes=Iris().prefixes())
        }

    return make


def in_full(ask):
    return {Iris().key(iri) for (iri,) in ask("SELECT ?x { ?subset dct:subject ?x }")}


@pytest.mark.parametrize(
    ("about", "held", "lacked"),
    [
        ("13.5.1", {"vn:get-13.5.1", "pb:buy.01"}, "pb:sell.01"),
        ("give-13.1", {"vn:give-13.1", "vn:give-13.1-1", "pb:sell.01"}, "pb:buy.01"),
        ("Commerce_buy", {"fn:Commerce_buy", "pb:buy.01", "fi:ostaa.1"}, "pb:sell.01"),
        ("fn.Death", {"mf:fn.Death", "pb:kill.01", "pb:die.01"}, "pb:buy.01"),
        ("Buy", {"pb:buy.01"}, "vn:get-13.5.1"),
        ("ostaa", {"fi:ostaa.1"}, "pb:buy.01"),
    ],
)
def test_it_holds_what_was_named_and_nothing_dangles(subset, about, held, lacked):
    ask = subset(about)
    assert held <= in_full(ask) and lacked not in in_full(ask)
    pointed_at = ask("SELECT ?o { ?s ?p ?o FILTER (isIRI(?o) && NOT EXISTS { ?o ?q ?v }) }")
    assert [iri for (iri,) in pointed_at if iri.startswith(DEFAULT_BASE) and "/group/" not in iri] == []
    assert not ask(
        """SELECT ?s { VALUES ?p { lg:frame lg:verbClass lg:frameElement } ?s ?p ?o
        FILTER NOT EXISTS { ?link lg:subject ?s ; lg:object ?o } }"""
    )


def test_it_says_all_that_the_graph_does_of_a_roleset(subset, sample_graph):
    ask = subset("buy.01", "sell.01")
    for query in (
        "SELECT ?p ?o { pb:buy.01 ?p ?o FILTER isIRI(?o) }",
        "SELECT ?text { ?span nif:annotation/pmo:valueObj/^pmo:semRole pb:buy.01 ; nif:anchorOf ?text }",
        "SELECT ?r ?f { ?m lg:roleset pb:sell.01 ; lg:binding [ lg:role ?r ; lg:fills/rdfs:label ?f ] }",
        "SELECT ?r { ?m lg:left pb:buy.01 ; lg:right pb:sell.01 ; lg:answer/lg:pair/lg:leftArgument ?r }",
        "SELECT ?name { pb:buy.01 lg:frame/pmo:semRole/rdfs:label ?name }",
    ):
        assert ask(query) == {tuple(row) for row in sample_graph.query(query)} != set(), query


def test_it_credits_its_own_sources_and_counts_itself(subset, caplog):
    ask = subset("hate.01", only="propbank,nombank,framenet")
    assert ("propbank",) in (named := ask("SELECT ?n { ?s lg:digest ?d ; rdfs:label ?n }"))
    assert ("nombank",) not in named and "no licence" not in caplog.text
    assert len(ask("SELECT ?s { ?s void:triples ?n }")) == 1
    assert ask("SELECT ?c { ?s dct:isPartOf/dct:bibliographicCitation ?c }")


def test_a_source_that_is_left_out_has_no_say_in_it(subset, tmp_path):
    assert "fi:ostaa.1" in in_full(subset("get-13.5.1"))
    ask = subset("get-13.5.1", only="propbank,verbnet,finnish")
    assert "pb:buy.01" in in_full(ask) and "fi:ostaa.1" not in in_full(ask)  # its link is inferred
    text = (tmp_path / "subset.nt").read_text("utf-8")
    assert [word for word in ("Commerce_", "semlink", "/id/mf/") if word in text] == []
    with pytest.raises(LexgraphError, match="--only leaves out 'Commerce_buy'"):
        subset("buy", "Commerce_buy", only="propbank")


def test_the_command_takes_several_ids_and_any_format(sample_graph_folder, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(command, ["export", *map(str, arguments), "--graph", sample_graph_folder])

    assert run(tmp_path / "a.csv", "--about", "kill", "die.01,buy", "--about", "sell").exit_code == 0
    text = (tmp_path / "a.csv").read_text("utf-8")
    assert (
        all(f",pb:{verb}.01,ARG" in text for verb in ("kill", "die", "buy", "sell")) and "pb:eat" not in text
    )
    assert "put --about before buy" in run(tmp_path / "b.nt", "buy").output
    assert isinstance(run(tmp_path / "b.nt", "--about", "xyzzy").exception, LexgraphError)
    assert not (tmp_path / "b.nt").exists()


def test_a_lexicon_of_the_users_is_credited_and_its_unknown_licence_named(
    sample_graph_folder, tmp_path, caplog
):
    (tmp_path / "pt").mkdir()
    (tmp_path / "pt/comprar.xml").write_text(
        """<frameset><predicate lemma="comprar"><roleset id="comprar.01" name="buy">
        <roles><role n="0" descr="buyer"/></roles></roleset></predicate></frameset>"""
    )
    graph = lexgraph.open(sample_graph_folder, workspace=tmp_path / "work")
    graph.lexicons.add("verbo", tmp_path / "pt", language="pt", version="7")
    graph.export(tmp_path / "some.nt", about="comprar", only="verbo")
    assert "no licence to pass them on: verbo." in caplog.text
    assert f'/source/verbo> {LG.version} "7"' in (tmp_path / "some.nt").read_text("utf-8")
