"""Wherever an id is asked for, a word will do."""

import pytest
from lxml import html


def choices(page):
    return {link.text: link.get("href") for link in page.xpath("//*[@class='choices']//li/a")}


def test_each_word_offers_its_senses_and_a_choice_keeps_the_rest(real):
    first = choices(real.page("/align?left=give&right=take"))
    assert {"give.01", "take.01"} <= first.keys()
    second = choices(real.page(first["give.01"]))
    assert "give.01" not in second
    assert real.page(second["take.01"]).findtext(".//h1") == "give.01 and take.01"


def test_a_word_with_one_sense_needs_no_choice(real):
    assert real.page("/align?left=pb:borrowed&right=lend.01").findtext(".//h1") == "borrow.01 and lend.01"


@pytest.mark.parametrize(
    ("address", "sense"),
    [("/roleset/give", "give.01"), ("/class/give", "give-13.1"), ("/usage?id=gave&pronouns=no", "give.01")],
)
def test_any_page_that_takes_an_id_offers_a_words_senses(real, address, sense):
    offered = choices(real.page(address))
    assert ("pronouns=no" in offered[sense]) == ("pronouns" in address)


@pytest.mark.parametrize("address", ["/align?left=buy.01&right=zzzzz", "/usage?id=zzzzz", "/frame/zzzzz"])
def test_what_is_unknown_stays_in_a_form(sample, address):
    assert sample.page(address, 404).xpath("//main//form//input[@value='zzzzz']")


def test_a_class_box_suggests_the_class_that_is_named_after_the_word(real):
    assert real.get("/suggest?q=give&kind=class").json()[0]["id"] == "give-13.1"


def test_a_querys_parameter_takes_a_word(real):
    offered = choices(real.page("/query/align?$left=give&$right=receive.01"))
    assert "ARG0" in real.text(offered["give.01"])


def test_a_word_finds_the_metaframes_of_its_senses(real):
    assert "buy.01" in real.table("/metaframes?q=bought", "metaframes")["fn.Commerce_scenario"]["Senses"]
    assert real.get("/metaframe/bought").url.path == "/metaframes"


@pytest.mark.parametrize(
    "address",
    ["/edit/queue?id=give", "/edit/review?subject=give+ARG0&object=Giving", "/edit/expand?verb_class=give"],
)
def test_the_editors_boxes_take_words(reader_of, real_graph_folder, address):
    offered = choices(reader_of(real_graph_folder, editable=True).page(address))
    assert {"give.01", "give-13.1"} & offered.keys()
    assert all(("ARG0" in choice) == ("ARG0" in address) for choice in offered.values())


def test_a_drafts_origin_offers_a_words_senses(reader_of, real_graph_folder):
    reader = reader_of(real_graph_folder, editable=True)
    fields = dict(reader.page("/edit/drafts/new").xpath("//form[@method='post']")[0].form_values())
    sent = fields | {"copy": "give", "action": "take"}
    page = html.fromstring(
        reader.post("/edit/drafts/new", data=sent, headers={"Origin": "http://localhost"}).text
    )
    assert "pb:give.01" in page.xpath("//select[@name='copy']/option/@value")


@pytest.mark.parametrize(
    ("typed", "sense"), [("stole", "steal.01"), ("saw", "see.01"), ("leer", "read.01"), ("taken", "take.01")]
)
def test_a_words_page_says_what_else_the_word_is(real, typed, sense):
    assert f"/roleset/{sense}" in real.page(f"/search?q={typed}").xpath("//main//@href")


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("02207206-v", "/synset/02207206-v"),
        ("fn.Commerce_scenario", "/metaframe/fn.Commerce_scenario"),
        ("Initial_State", "/name/Initial_State"),
        ("ARGM-TMP", "/name/ARGM-TMP"),
        ("buy.01.ARG0", "/roleset/buy.01"),
        ("class-numbering", "/query/class-numbering"),
        ("roleset-duplicate", "/findings"),
        ("causative-inchoative", "/alternation/causative-inchoative"),
    ],
)
def test_any_id_leads_to_its_page(real, typed, address):
    response = real.get("/search", params={"q": typed})
    assert (response.status_code, response.url.path) == (200, address)
