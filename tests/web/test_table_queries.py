"""Each table links to a query that gives its rows: as many, and each with values that its own row shows."""

import csv
import io
import random
import re
from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import networkx
import pytest

from lexgraph.graph import browse
from lexgraph.sparql.catalogue import table_queries
from lexgraph.sparql.child import lines_of
from lexgraph.sparql.results import Result
from lexgraph.sparql.running import prepared_for
from lexgraph.web.pages.addresses import address, page

# Python works these out, from the workspace's files or by rules that no query has.
WITHOUT_QUERY = {"valence", "differences", "common", "reviews"}
# The page words these columns in its own way, or shows them by the row's place.
REWORDED = {"in_class", "kind", "its_place", "relation", "lexicon", "part_of_speech"}
SAMPLE_PAGES = [
    *(
        f"/roleset/{id}"
        for id in ("buy.01", "sell.01", "fi:myydä.1", "nb:sale.01", "feed.01", "foot_bill.02", "eat.01")
    ),
    *(f"/class/{id}" for id in ("give-13.1", "get-13.5.1", "get-13.5.1?lexicon=fi", "eat-39.1", "pay-68")),
    *(f"/frame/{id}" for id in ("Commerce_buy", "Commerce_goods-transfer", "Commerce_sell?lexicon=fi")),
    *(f"/word/{word}" for word in ("buy", "sale", "myydä", "purchase", "gobble")),
    *("/metaframes", "/metaframes?q=INGES", "/metaframe/fn.Ingestion?roleset=pb:eat.01"),
    "/metaframe/fn.Ingestion?roleset=pb:eat.01&relation=same&lexicon=fi",
    "/membership?key=mf:fn.Ingestion/pb:eat.01",
    *("/align?left=buy.01&right=myydä.1", "/batch/fi:a1b2c3d", "/thing?key=pb:buy.01.ARG0", "/coverage"),
    *("/compare?left=13.1", "/alternations", "/alternation/dative", "/alternation/dative?without=middle"),
]


def words(text):
    return re.findall(r"[^\W_]+", text.casefold())


def shows(text, value):
    """A long text may be cut short, and a number rounded."""
    if isinstance(value, float):
        return any(abs(float(number) - value) < 0.0051 for number in re.findall(r"\d*\.\d+|\d+", text))
    own = set(words(re.sub(r"(?<=\d),(?=\d{3})", "", text))) | set(words(text))
    parts = str(value).split("; ")[:20]
    return all(word in own for part in parts for word in words(re.sub(r"^\w+:(?! )|\S+[/#]", "", part))[:4])


def table_rows(reader, path, document, name):
    """The text of each row, with what the download adds. Of a table in several pages, the download alone."""
    shown = [" ".join(row.itertext()) for row in document.xpath(f"//table[@data-csv='{name}']/tbody/tr")]
    response = reader.get(f"{path}{'&' if '?' in path else '?'}csv={name}")
    header, *saved = csv.reader(io.StringIO(response.content.decode("utf-8-sig")))
    saved = [
        " ".join(f"{column} {cell}" for column, cell in zip(header, row, strict=True) if cell)
        for row in saved
    ]
    if len(saved) == len(shown):
        return list(map(" ".join, zip(shown, saved, strict=True)))
    is_cut = document.xpath(
        f"//table[@data-csv='{name}']/../following-sibling::*[1][self::nav or contains(@class, 'rest')]"
    )
    return saved if is_cut else shown


def compare(reader, graph, paths):
    """Returns how many tables each query was compared with."""
    compared = Counter()
    for path in paths:
        document = reader.page(path)
        links = {link.get("data-table"): link.get("href") for link in document.xpath("//a[@data-table]")}
        assert set(document.xpath("//table/@data-csv")) - WITHOUT_QUERY == links.keys(), path
        for name, link in links.items():
            fields = dict(parse_qsl(urlsplit(link).query))
            query = table_queries()[fields.pop("table")]
            values = query.typed(query.examples | {key[1:]: value for key, value in fields.items()})
            text = prepared_for(graph.connection, query, values).text
            result = Result(*lines_of(graph.connection.query(text)), graph.connection.iris)
            rows = table_rows(reader, path, document, name)
            assert len(result) == len(rows), (path, name)
            fits = networkx.Graph()
            fits.add_nodes_from(range(len(rows)))
            for number, found in enumerate(result):
                known = [result.short(v) for column, v in found.items() if v and column not in REWORDED]
                fits.add_edges_from(
                    (number, -1 - n) for n, row in enumerate(rows) if all(shows(row, v) for v in known)
                )
            matched = networkx.bipartite.maximum_matching(fits, range(len(rows)))
            assert [row for number, row in enumerate(result) if number not in matched] == [], (path, name)
            compared[query.name] += 1
    return compared


def test_on_the_sample(sample, graph, corpora):
    with sample:
        unit, synset, finding = (
            sample.page(path).xpath(f"//a[starts-with(@href, '{start}')]/@href")[0]
            for path, start in [
                ("/frame/Commerce_buy", "/unit"),
                ("/roleset/buy.01", "/synset"),
                ("/coverage", "/findings?"),
            ]
        )
        compared = compare(sample, graph, [*SAMPLE_PAGES, unit, synset, finding])
    # No verb of the sample is in two classes.
    assert table_queries().keys() - compared.keys() == {"shared-verbs"}


def test_after_a_review_and_a_draft(sample, graph):
    graph.reviews.reject("buy.01", "get-13.5.1")
    graph.reviews.reject("buy.01.ARG3", "sell.01.ARG3", misplaced="buy.01")
    graph.drafts.create("comprar", copy="buy.01", language="es")
    metaframe = page(graph.metaframes("buy.01")[0].key)
    paths = [
        "/roleset/buy.01",
        "/class/get-13.5.1",
        "/word/comprar",
        "/frame/Commerce_buy?lexicon=draft",
        metaframe,
    ]
    assert compare(sample, graph, paths)["word-rolesets"] == 1


@pytest.mark.parametrize("kind", ["rolesets", "classes", "frames", "metaframes"])
def test_on_pages_of_the_real_graph(real, real_graph, kind):
    things = getattr(browse, kind)(real_graph.connection)
    keys = [getattr(each, "key", each) for each in random.Random(0).sample(things, 3)]
    assert compare(real, real_graph, map(page, keys)).total() >= 3


def test_on_a_class_with_shared_verbs_and_subclasses(real, real_graph):
    compared = compare(real, real_graph, ["/compare?left=carry-11.4", "/class/push-12"])
    assert compared.keys() >= {"shared-verbs", "class-members", "class-others"}


def test_the_link_opens_the_console_with_the_rows(sample):
    (link,) = sample.page("/frame/Commerce_buy").xpath("//a[@data-table = 'rolesets']/@href")
    console = sample.page(link)
    assert "lg:frameElement" in console.get_element_by_id("query").text
    assert sample.table(link, "results").keys() == sample.table("/frame/Commerce_buy", "rolesets").keys()
    sample.page(address("/query", table="nothing"), 404)
