"""The SPARQL console without a browser, and pages as RDF."""

import pytest
from pyoxigraph import RdfFormat, parse

from lexgraph.web.app import create_app
from lexgraph.web.pages.addresses import address
from lexgraph.web.site import Site
from tests.web.conftest import Reader

ID = "https://w3id.org/lexgraph/id/"
LABEL = "# @param of roleset buy.01\nSELECT ?id { $of rdfs:label ?id }"


@pytest.fixture(scope="module")
def sample(sample_graph_folder, tmp_path_factory):
    """Nothing here edits, so one serves all."""
    site = Site(sample_graph_folder, tmp_path_factory.mktemp("workspace"))
    with Reader(create_app(site), "http://localhost") as reader:
        yield reader


def submitted(reader, page, edit=str, **typed):
    """The page that Run leads to, after editing the query and typing in its fields."""
    fields = dict(page.get_element_by_id("console").form_values())
    fields |= {"query": edit(fields["query"].removeprefix("\n"))} | {f"${n}": v for n, v in typed.items()}
    return reader.page(address("/query", **fields))


def answers(page):
    return [row.text_content() for row in page.xpath("//table[@data-csv='results']/tbody/tr")]


def test_the_field_or_the_declaration_counts_whichever_was_changed(sample):
    page = sample.page(address("/query", query=LABEL, **{"$of": "sell.01"}))
    assert answers(page) == answers(submitted(sample, page)) == ["sell.01"]
    page = submitted(sample, page, lambda text: text.replace("buy.01", "eat.01"))
    assert answers(page) == answers(submitted(sample, page)) == ["eat.01"]
    assert answers(submitted(sample, page, of="PAY.1")) == ["pay.01"]


def test_a_field_outlives_its_declaration_until_it_is_cleared(sample):
    page = sample.page(address("/query", query=LABEL, **{"$of": "sell.01"}))
    page = submitted(sample, page, lambda text: text.partition("\n")[2])
    assert answers(page) == answers(submitted(sample, page)) == ["sell.01"]
    assert "@param" not in page.get_element_by_id("query").text
    (download,) = page.xpath("//a[. = 'JSON']/@href")
    assert [row["id"]["value"] for row in sample.get(download).json()["results"]["bindings"]] == ["sell.01"]
    assert len(answers(submitted(sample, page, of=""))) > 100
    # Another query's variable of the same name is no parameter.
    assert len(answers(submitted(sample, page, lambda text: "SELECT ?of { ?of a lg:Roleset }"))) > 10


def test_results_keep_their_language_tags(sample):
    query = address("/query", query="SELECT ?w ?n { VALUES (?w ?n) { ('ostaa'@fi 'a'@en) ('buy' 'b'@en) } }")
    assert answers(sample.page(query)) == ["ostaa@fia@en", "buyb@en"]
    assert sample.table(query, "results") == {
        "ostaa": {"w": "ostaa", "w language": "fi", "n": "a"},
        "buy": {"w": "buy", "w language": "", "n": "b"},
    }


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/sparql?name=versions&format=json", "versions.json"),
        ("/sparql?query=ASK{}&format=tsv", "query.tsv"),
        ("/sparql?query=DESCRIBE pb:buy.01&format=turtle", "query.ttl"),
        ("/sparql?query=DESCRIBE pb:buy.01&format=xml", "query.rdf"),
        ("/id/fi/myydä.1?format=jsonld", "myyd_.1.jsonld"),
        ("/class/give-13.1?format=turtle", "give-13.1.ttl"),
        ("/query?query=DESCRIBE pb:buy.01&format=turtle", "query.ttl"),
    ],
)
def test_a_download_has_a_name_and_an_extension(sample, path, name):
    assert sample.get(path).headers["content-disposition"] == f'inline; filename="{name}"'


@pytest.mark.parametrize(
    ("typed", "first", "others"),
    [
        ("pmo", "pmo:", ["pmovn:"]),
        ("verbclass", "lg:verbClass", ["pmovn:VerbClass"]),
        ("lg:Metaf", "lg:Metaframe", ["lg:metaframe"]),
        ("lg:element", None, ["lg:frameElement"]),
        ("pmo:sem", None, ["pmo:semRole"]),
        ("vn:get-13.", "vn:get-13.5.1", []),
        ("pb:BUY", "pb:buy.01", []),
        ("fi:myydä.1.", "fi:myydä.1.ARG0", ["fi:myydä.1.ARG1"]),
        ("fn:Commerce_buy.S", "fn:Commerce_buy.Seller", []),
        ("mf:fn.Ing", "mf:fn.Ingestion", []),
        ("source:prop", "source:propbank", []),
    ],
)
def test_completions_are_names_that_a_query_finds(sample, sample_graph, typed, first, others):
    found = [each["text"] for each in sample.get(address("/complete", q=typed)).json()]
    assert first in (None, found[0]) and set(others) <= set(found)
    for name in (name for name in (found[0], *others) if not name.endswith(":")):
        assert sample_graph.query(
            f"ASK {{ {{ {name} ?p ?o }} UNION {{ ?s {name} ?o }} UNION {{ ?s a {name} }} }}"
        )


def test_an_added_lexicons_prefix_works_like_ours(reader_of, graph, sample_graph_folder, tmp_path):
    roles = '<roles><role n="0" descr="buyer"/><role n="1" descr="thing bought"/></roles>'
    roleset = f'<roleset id="comprar.01" name="obter" framnet="buy.01">{roles}</roleset>'
    (tmp_path / "comprar.xml").write_text(
        f'<frameset><predicate lemma="comprar">{roleset}</predicate></frameset>'
    )
    reader = reader_of(sample_graph_folder)
    assert reader.get("/complete?q=pt").json() == []
    graph.lexicons.add("pt-br", tmp_path / "comprar.xml", language="pt-BR")
    for typed, name in [
        ("pt", "pt-br:"),
        ("pt-br:c", "pt-br:comprar.01"),
        ("pt-br:comprar.01.", "pt-br:comprar.01.ARG0"),
    ]:
        assert reader.get(address("/complete", q=typed)).json()[0]["text"] == name
    query = """SELECT ?role ?id {
        pt-br:comprar.01 pmo:semRole ?role . $of pmo:semRole ?role ; rdfs:label ?id } ORDER BY ?role"""
    page = reader.page(address("/query", query=query, **{"$of": "pt-br:comprar.01"}))
    role, id = page.xpath("//tbody/tr[1]//a")
    assert (role.text, id.get("href")) == ("pt-br:comprar.01.ARG0", "/roleset/pt-br:comprar.01")
    rows = reader.table("/query/frame-in-language?$frame=Commerce_buy&$language=pt", "results")
    assert [(id, row["english"]) for id, row in rows.items()] == [("pt-br:comprar.01", "buy.01")]
    assert "ARG2" in reader.text("/query/participant?$of=pt-br:comprar.01&$argument=0")


@pytest.mark.parametrize("typed", ["nothing:", "lg:zzz", "pb:> <\n.x", "wn:0", ":"])
def test_nothing_else_is_completed(sample, typed):
    assert sample.get(address("/complete", q=typed)).json() == []


@pytest.mark.parametrize(
    ("path", "present", "absent"),
    [
        ("/roleset/buy.01", ["pb/buy.01", "pb/buy.01.ARG2", "pb/buy.01/example/1/1"], ["pb/sell.01"]),
        ("/class/give-13.1", ["vn/give-13.1.Agent", "vn/give-13.1-1"], ["vn/get-13.5.1"]),
        ("/frame/Commerce_buy", ["fn/Commerce_buy.Buyer"], ["fn/Commerce_sell"]),
        ("/metaframe/fn.Ingestion", ["mf/fn.Ingestion", "mf/fn.Ingestion/pb:eat.01"], ["pb/buy.01"]),
        ("/word/sell", ["pb/sell.01.ARG0"], ["pb/buy.01"]),
        ("/align?left=kill.01&right=die.01", ["pb/die.01", "mapping/pb:die.01/pb:kill.01"], ["pb/buy.01"]),
        ("/frames", ["fn/Commerce_buy", "fn/Death"], ["fn/Commerce_buy.Buyer"]),
        ("/classes", ["vn/give-13.1", "vn/give-13.1-1"], ["pb/buy.01"]),
        ("/", ["dataset/lexgraph"], ["pb/buy.01"]),
    ],
)
def test_a_page_links_to_its_turtle_and_answers_with_it(sample, path, present, absent):
    links = sample.page(path).xpath("//*[@type = 'text/turtle']/@href")
    asked = sample.get(path, headers={"Accept": "text/turtle"})
    assert [sample.get(link).text for link in links] == [asked.text] * 2
    assert asked.headers["content-type"].startswith("text/turtle")
    assert asked.headers["vary"] == sample.get(path).headers["vary"] == "Accept"
    subjects = {quad.subject.value.removeprefix(ID) for quad in parse(asked.content, RdfFormat.TURTLE)}
    assert subjects >= set(present) and not subjects & set(absent)


def test_a_rolesets_turtle_has_its_links_with_their_origins(sample):
    text = sample.get("/roleset/buy.01?format=ntriples").text
    link = f"<{ID}link/pb:buy.01.ARG2/frameElement/fn:Commerce_buy.Seller>"
    assert f"{link} <https://w3id.org/lexgraph/ontology#origin>" in text


def test_a_browser_gets_the_page_and_an_error_stays_one(sample):
    browser = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
    for accept in (browser, "*/*", "application/json"):
        assert sample.get("/roleset/buy.01", headers={"Accept": accept}).text.lstrip().startswith("<!doctype")
    assert sample.get("/roleset/buy.99", headers={"Accept": "text/turtle"}).status_code == 404
