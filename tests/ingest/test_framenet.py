import shutil
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexgraph
from evaluation import data
from lexgraph import ingest
from lexgraph.errors import InputError
from lexgraph.ingest.framenet import split_definition
from lexgraph.model import Span
from lexgraph.sources import Archive

SAMPLE = Path(lexgraph.__file__).with_name("sample") / "framenet"


def read(path):
    return ingest.read(Archive("framenet", path))


def read_edited(tmp_path, name, old, new):
    copy = shutil.copytree(SAMPLE, tmp_path / "framenet")
    (copy / name).write_text((copy / name).read_text("utf-8").replace(old, new, 1), "utf-8")
    return read(copy)


def test_a_frame_has_plain_definitions_and_labelled_examples():
    frame = next(frame for frame in read(SAMPLE).frames if frame.id == "Commerce_buy")
    assert frame.definition == "A trade told from the side of the Buyer, who gets the Goods."
    assert frame.examples[0].text == "Aino bought a canoe from her neighbour."
    assert frame.examples[0].spans == (
        Span("Buyer", "Aino", (0,)),
        Span("rel", "bought", (1,)),
        Span("Goods", "a canoe", (2, 3)),
        Span("Seller", "from her neighbour", (4, 5, 6)),
    )
    assert frame.lexical_units[-1][1:4] == ("purchase [act].n", "purchase", "n")


def test_a_relation_runs_from_the_super_frame():
    relation = next(found for found in read(SAMPLE).frame_relations if found.child == "fn:Commerce_sell")
    assert (relation.kind, relation.parent) == ("Perspective_on", "fn:Commerce_goods-transfer")
    assert ("fn:Commerce_goods-transfer.Buyer", "fn:Commerce_sell.Buyer") in relation.elements


def test_a_relation_to_nothing_is_a_finding_and_does_not_dangle(tmp_path):
    lexicon = read_edited(tmp_path, "frRelation.xml", 'subFEName="Buyer"', 'subFEName="Byer"')
    assert [(found.code, found.location) for found in lexicon.findings] == [
        ("relation-end-missing", ("frRelation.xml", 5))
    ]
    assert len(lexicon.frame_relations[0].elements) == 3


def test_an_endless_definition_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"Ingestion\.xml:3: a definition is over the limit"):
        read_edited(tmp_path, "frame/Ingestion.xml", "swallows", "word " * 20_000)


pieces = [
    "<ex>",
    "</ex>",
    "<t>",
    "</t>",
    '<fex name="A">',
    "<fex>",
    "</fex>",
    "<",
    ">",
    "go",
    "on",
    " ",
    "\n",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(pieces), max_size=30))
def test_however_broken_the_markup_a_span_lies_on_its_words(markup):
    for example in split_definition("<ex>" + "".join(markup), {})[1]:
        words = example.text.split()
        for span in example.spans:
            assert span.text in " ".join(words[token] for token in span.tokens)


def test_counts_of_release_1_7():
    lexicon = read(data.source("framenet"))
    frames, relations = lexicon.frames, lexicon.frame_relations
    assert lexicon.versions == {"framenet": "1.7"}
    assert (len(frames), len(relations), len(lexicon.semantic_types)) == (1221, 2070, 109)
    assert Counter(element.core_type for frame in frames for element in frame.elements) == {
        "Core": 3501,
        "Core-Unexpressed": 123,
        "Peripheral": 5023,
        "Extra-Thematic": 2781,
    }
    assert sum(len(frame.core_sets) for frame in frames) == 381
    assert sum(len(relation.elements) for relation in relations) == 12393
    units = Counter(unit.pos for frame in frames for unit in frame.lexical_units)
    assert (units.total(), units["n"], units["v"], units["a"]) == (13631, 5537, 5210, 2401)
    assert {(found.code, found.subject) for found in lexicon.findings} == {
        ("element-undeclared", "fn:Measurable_attributes")
    }


@pytest.mark.parametrize("ending", ["</valences>", "<FEGroupRealization><never-read"])
def test_a_verbs_valence_is_the_table_of_single_elements(tmp_path, ending):
    frames = read_edited(tmp_path, "lu/lu22.xml", "</valences>", ending).frames
    (buy,) = (unit for frame in frames for unit in frame.lexical_units if unit.number == "22")
    assert buy.valence[1:3] == (("Goods", "Obj", "NP", 3), ("Seller", "Dep", "PP[from]", 1))


def test_a_valence_table_that_is_cut_short_is_refused(tmp_path):
    copy = shutil.copytree(SAMPLE, tmp_path / "framenet")
    unit = copy / "lu/lu22.xml"
    unit.write_text(unit.read_text("utf-8").partition("</pattern>")[0], "utf-8")
    with pytest.raises(InputError, match=r"lu22\.xml:\d+: ill-formed XML"):
        read(copy)
