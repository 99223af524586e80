"""Search on whole lists, and on every id that commands and pages print. `benchmarks.search` has the rest."""

import re
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from lxml import html
from starlette.testclient import TestClient

import lexgraph
from evaluation import search as cases
from lexgraph.cli import lexgraph as command_line
from lexgraph.errors import UnknownIdError
from lexgraph.web.app import create_app
from lexgraph.web.site import Site


@pytest.fixture(scope="module")
def listed(real_graph):
    return cases.aliases(real_graph)


def test_every_irregular_form_finds_its_verb(real_graph, listed):
    forms = cases.irregular_cases(listed)
    assert len(forms) > 1000
    assert cases.missed(real_graph, forms) == []


def test_every_multi_word_alias_finds_its_roleset(real_graph, listed):
    phrases = cases.phrase_cases(listed)["as listed"]
    assert len(phrases) > 1000
    assert cases.missed(real_graph, phrases) == []


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("take care of", "care.03"),
        ("put up with", "put_up.12"),
        ("came up with", "come_up.11"),
        ("pay attention to", "attend.02"),
        ("come down with", "come_down.22"),
        ("to buy", "buy.01"),
        ("looked it up", "look_up.05"),
        ("babysat", "babysit.01"),
        ("oir", "hear.01"),
        ("ensenar", "teach.01"),
        ("myyda", "myydä.1"),
        ("buy.01 A2", "buy.01.ARG2"),
        ("FN.commerce_scenario", "fn.Commerce_scenario"),
        ("initial state", "Initial_State"),
        ("A4", "ARG4"),
        ("AM-TMP", "ARGM-TMP"),
        ("dative alternation", "dative"),
    ],
)
def test_what_lexicons_spell_otherwise(real_graph, typed, first):
    assert first.casefold() in [hit.id.casefold() for hit in real_graph.search(typed)[:2]]


@pytest.mark.parametrize(
    ("word", "other"), [("bed", "be"), ("hoping", "hop"), ("seed", "see"), ("rates", "rat")]
)
def test_a_word_is_no_form_of_what_english_would_spell_otherwise(real_graph, word, other):
    assert other not in {hit.word for hit in real_graph.search(word, limit=None)}


def test_an_english_word_hides_no_other_languages_verb(real_graph):
    hits = real_graph.search("leer")
    assert hits[0].id == "leer.01"
    assert any(hit.id == "read.01" and "es" in hit.languages for hit in hits)


def test_a_word_in_place_of_an_id_is_told_its_senses(real_graph):
    with pytest.raises(UnknownIdError, match=r"is a word.*lend\.01 \("):
        real_graph.align("borrow.01", "lent")


def test_a_language_of_the_workspace_is_searched_like_any_other(sample_graph_folder, tmp_path):
    graph = lexgraph.open(sample_graph_folder, workspace=tmp_path)
    graph.drafts.create("kúpiť", copy="buy.01", language="sk")
    assert [hit.id for hit in graph.search("kupit", "sk")] == ["kúpiť.01"]
    assert not graph.search("kúpiť", "en")


# An id has a dot, an underscore or a number in it, or is a label. Files, numbers, syntax and notes are none.
_ID = re.compile(
    r"(?<![\w/.:%-])(?:\w[\w:~-]*(?:\.[\w~-]+)+|[A-Z]\w*_[\w-]+|ARG[\w-]+|\d{8}-v|\w+%[\d:]+)(?![\w/])"
)
_NO_ID = re.compile(r"[\d.]+|.*\.(xml|tsv|json|txt)|e\.g|i\.e|PP\..*|tags:.*|ReFraming_Mapping")
_PAGE_OF_AN_ID = re.compile(r"/(roleset|class|frame|metaframe|synset|alternation|query)/.+|/findings")


def unfound(graph, ids):
    return sorted(id for id in ids if all(hit.match in ("typo", "prefix") for hit in graph.search(id)))


def test_every_id_that_a_command_prints_can_be_searched(real_graph_folder, real_graph):
    commands = [
        *(["show", id] for id in ("buy.01", "ostaa.1", "nb:sale.01", "give-13.1", "Commerce_buy")),
        ["align", "buy.01", "myydä.1"],
        ["metaframe", "buy.01"],
        ["translate", "sell.01"],
        ["alternations", "spray"],
        ["search", "comprar", "--lang", "es"],
    ]
    ids = set()
    for command in commands:
        result = CliRunner().invoke(command_line, ["--graph", str(real_graph_folder), *command])
        assert result.exit_code == 0, result.output
        ids |= {id for id in _ID.findall(result.output.split("\nExamples\n")[0]) if not _NO_ID.fullmatch(id)}
    ids |= {key for member in real_graph.verb_class("give-13.1").members for key in member.sense_keys}
    assert len(ids) > 200
    assert unfound(real_graph, ids) == []


def test_every_id_that_a_page_links_or_labels_can_be_searched(real_graph_folder, real_graph, tmp_path):
    client = TestClient(create_app(Site(real_graph_folder, tmp_path)), "http://localhost")
    addresses = [
        *("/word/buy", "/roleset/take.10", "/roleset/fi:ostaa.1", "/class/spray-9.7", "/frame/Giving"),
        *("/metaframe/fn.Commerce_scenario", "/synset/02207206-v", "/coverage", "/alternations", "/query"),
    ]
    ids = set()
    for address in addresses:
        main = html.fromstring(client.get(address).text).find(".//main")
        for link in main.xpath(".//a[@href]"):
            path, text = urlsplit(link.get("href")).path, (link.text or "").strip()
            if (
                _PAGE_OF_AN_ID.fullmatch(path)
                and "csv=" not in link.get("href")
                and not link.get("aria-current")
            ):
                ids.add(path.rpartition("/")[2] if path.startswith("/query/") else text)
        ids |= set(main.xpath(".//*[contains(@class, 'chip')][not(ancestor::*[@class='legend'])]/text()[1]"))
        ids |= set(main.xpath(".//mark/small/text() | .//th[contains(@class, 'participant')]/text()"))
        ids |= set(main.xpath(".//table[@id='units-table']//th/a/text()"))
    ids = {id.strip() for id in ids if id.strip() and " " not in id.strip()}
    assert len(ids) > 400
    assert unfound(real_graph, ids) == []
