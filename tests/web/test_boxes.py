"""Wherever an id is asked for, a word will do."""

import pytest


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
