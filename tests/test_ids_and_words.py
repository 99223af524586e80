import pytest

from lexgraph import ids, text


def test_a_class_id_is_taken_apart():
    parts = (ids.class_number, ids.top_class_number, ids.top_class_id, ids.levin_number)
    assert [part("give-13.1-1-1") for part in parts] == ["13.1-1-1", "13.1", "give-13.1", "13"]
    assert [part("other_cos-45-1") for part in parts] == ["45-1", "45", "other_cos-45", "45"]


@pytest.mark.parametrize(
    ("key", "kind", "whole"),
    [
        ("pb:buy.01~2", "roleset", "pb:buy.01~2"),
        ("pb:buy.01.ARGM-LOC", "role", "pb:buy.01"),
        ("vn:get-13.5.1", "class", "vn:get-13.5.1"),
        ("vn:get-13.5.1.Agent", "class part", "vn:get-13.5.1"),
        ("fn:Commerce_buy.Buyer", "frame element", "fn:Commerce_buy"),
    ],
)
def test_a_key_says_what_it_names(key, kind, whole):
    assert (ids.kind_of(key), ids.whole_of(key)) == (kind, whole)


def test_only_a_number_marks_a_second_bearer():
    assert [ids.first_bearer(key) for key in ("ARG1~2", "ARG1", "a~b", "12")] == ["ARG1", "ARG1", "a~b", "12"]


def test_a_person_may_type_a_label_in_any_spelling():
    assert {ids.typed_label(t).role for t in ("2", "a2", "Arg2-to", "PBArg_2", ":ARG2", "arg 2")} == {"ARG2"}
    assert {ids.typed_label(t).role for t in ("m loc", "AM-LOC", "argm_loc")} == {"ARGM-LOC"}
    assert not any(ids.typed_label(name).is_argument for name in ("agent", "manner", "Amount"))


@pytest.mark.parametrize(
    ("lemma", "form"), [("stop", "stopped"), ("try", "tries"), ("bake", "baking"), ("agree", "agreeing")]
)
def test_inflection_goes_both_ways(lemma, form):
    assert form in text.regular_forms(lemma)
    assert text.lemma_of(form, lemma.__eq__) == lemma


def test_a_plural_is_undone_only_where_there_is_one():
    nouns = {"fireman", "bos", "cookie", "cooky", "goose", "build"}
    plurals = ["firemen", "boss", "cookies", "building"]
    singulars = [text.lemma_of(word, nouns.__contains__, paradigm="english plural") for word in plurals]
    assert singulars == ["fireman", "boss", "cookie", "building"]
    assert text.lemma_of("geese", nouns.__contains__, ["goose"]) == "goose"


def test_a_finnish_action_noun_leads_to_its_verb():
    assert "ostaa" in text.regular_stems("ostaminen", "finnish action noun")
