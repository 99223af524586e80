"""Every format arrives as the one record."""

from pathlib import Path

import pyarrow.parquet as pq
import pytest

from lexgraph.annotations.arguments import Argument
from lexgraph.annotations.instances import Instance
from lexgraph.corpus.api import Corpora
from lexgraph.errors import InputError
from lexgraph.text import may_be_form

INPUTS = Path(__file__).parents[1] / "inputs"


def instances_of(table):
    for row in table.to_pylist():
        arguments = tuple(map(Argument, *(row.pop(name) for name in Argument._fields)))
        yield Instance(**row, arguments=arguments)


def stored(corpora, name):
    return [
        instance for path in corpora[name].instance_paths() for instance in instances_of(pq.read_table(path))
    ]


def described(instance):
    return [(a.role, a.span, a.word, a.rule, a.function, a.marker) for a in instance.arguments]


def test_a_dependent_spans_its_subtree_without_the_predicate(corpora):
    first, *_, relative = stored(corpora, "en")
    assert (first.roleset, first.release, first.document, first.line) == ("pb:buy.01", "3.1", "harbour", 3)
    assert described(first)[2] == ("ARG2", "5-7", "baker", "GIVEN", "oblique", "from")
    assert described(relative)[0] == ("ARG1", "1-2", "zither", "GIVEN", "object", "")


def test_finnish_arguments_have_cases_and_whole_lemmas(corpora):
    [instance] = stored(corpora, "fi")
    assert (instance.roleset, instance.language) == ("fi:ostaa.1", "fi")
    assert [(a.word, a.noun_case) for a in instance.arguments][1:] == [
        ("soutuvene", "Gen"),
        ("leipuri", "Abl"),
    ]


def test_pointers_resolve_through_chains_and_indexed_traces(corpora):
    passive, phrasal, fronted, treeless = stored(corpora, "old")
    assert (passive.release, passive.voice) == ("1.0", "passive")
    assert described(passive) == [
        ("ARG1", "1-3", "canoes", "MALT", "subject", ""),
        ("ARG2", "6-7", "aino", "MALT", "oblique", "from"),
    ]
    assert phrasal.text == "She looked up the word"
    assert described(fronted)[1] == ("ARG1", "1-2", "boat", "MALT", "object", "")
    assert (treeless.text, treeless.arguments[0].pointer) == ("", "0:1")


def test_a_pointer_outside_its_tree_is_a_bad_record(empty, data, tmp_path):
    lines = tmp_path / "x.prop"
    lines.write_text(
        "harbour.mrg 1 1 gold look look.01 ----- 1:0-rel 9:0-ARG1\nharbour.mrg 1 4 word 01 4:0-rel\n"
    )
    added = empty.add("x", lines, data / "harbour.mrg")
    assert (added.totals.instances, stored(empty, "x")[0].roleset) == (1, "nb:word.01")
    assert "no node 9:0" in added.first_bad_records[0].cause


def test_a_word_that_is_no_form_of_the_predicate_is_a_bad_record(empty):
    with pytest.raises(InputError, match=r"news\.prop:1: .* no form of 'buy' at token 1, but 'chased'"):
        empty.add("t", INPUTS / "wrong-trees/news.prop", trees=INPUTS / "wrong-trees/doc1.mrg")


def test_forms_of_a_predicate():
    verbs = {"Bought": "buy", "’s": "be", "underwent": "undergo", "re-sold": "sell", "dying": "die_off"}
    assert all(may_be_form(word, lemma, is_verb=True) for word, lemma in verbs.items())
    assert may_be_form("sale", "sell", is_verb=False)
    assert not any(may_be_form(word, "buy", is_verb=True) for word in ("borrowed", "sold", "the", ","))


def test_an_argument_leaves_out_the_clause_that_its_noun_heads(empty, tmp_path):
    layer = {"1": "_ ARG1 _", "2": "be.01 V _", "4": "_ ARG2 ARG0", "5": "hold.01 _ V"}
    rows = (INPUTS / "copula-span.conllu").read_text().strip().splitlines()[1:]
    labelled = ["\t".join([row, *layer.get(row[0], "_ _ _").split()]) for row in rows]
    (tmp_path / "x.conllu").write_text("\n".join(labelled))
    empty.add("x", tmp_path / "x.conllu")
    assert [[a.span for a in i.arguments] for i in stored(empty, "x")] == [["1", "3-7"], ["3-4"]]


@pytest.mark.parametrize(
    ("suffix", "record"),
    [
        ("prop", "d.parse {} 1 gold buy buy.01 ----- 0:1-ARG0 1:0-rel\n"),
        ("conllu", "1 Jo{} _ NOUN _ _ 2 nsubj _ _ _ ARG0\n2 buys buy VERB _ _ 0 root _ _ buy.01 V\n\n"),
    ],
)
def test_part_of_a_file_counts_once(empty, tmp_path, suffix, record):
    def file(name, numbers):
        (path := tmp_path / f"{name}.{suffix}").write_text(
            "".join(map(record.format, numbers)).replace(" ", "\t")
        )
        return path

    whole, part, shuffled = (
        file("whole", range(30)),
        file("part", range(5, 20)),
        file("again", range(29, -1, -1)),
    )
    together = empty.add("x", part, whole, shuffled)
    assert (together.totals.instances, together.known_files) == (30, 2)
    assert empty.add("x", part).corpus.totals.instances == 30
    assert empty.add("x", file("other", range(30, 45))).corpus.totals.instances == 45
    empty.add("y", part)
    with pytest.raises(InputError, match=r"repeats all of .*part"):
        empty.add("y", whole)
    assert empty["y"].totals.instances == 15


def test_rollenwechsel_in_lower_case(empty):
    empty.add("rw", INPUTS / "lower-case-rollenwechsel.xml")
    assert [(a.role, a.word, a.rule) for a in stored(empty, "rw")[0].arguments] == [
        ("ARG0", "we", "MALT"),
        ("ARG1", "", "FAILED"),
        ("ARG2", "porter", "MALT-SPAN"),
    ]


def test_frame_elements_get_heads_by_part_of_speech(corpora):
    [instance] = stored(corpora, "fn")
    assert (instance.roleset, instance.lemma, instance.pos) == ("fn:Commerce_buy", "buy", "v")
    assert described(instance)[1:] == [
        ("Goods", "3-5", "flour", "LINEAR", "object", ""),
        ("Seller", "", "", "", "understood", ""),
    ]


def test_a_lexical_unit_file_names_its_frame_once_and_may_repeat_the_full_text(empty, data, tmp_path):
    text = (data / "fulltext.xml").read_text().replace(' luName="buy.v" frameName="Commerce_buy"', "")
    text = text.replace("<fullTextAnnotation", '<lexUnit name="buy.v" frame="Commerce_buy"')
    (tmp_path / "lu1.xml").write_text(text.replace("/fullTextAnnotation", "/lexUnit"))
    empty.add("lu", tmp_path / "lu1.xml")
    assert stored(empty, "lu")[0].roleset == "fn:Commerce_buy"
    assert empty.add("both", tmp_path / "lu1.xml", data / "fulltext.xml").totals.instances == 1


def test_rollenwechsel_keeps_its_rules_and_slashed_words(corpora):
    [instance] = stored(corpora, "rw")
    assert (instance.roleset, instance.document, instance.position) == ("pb:buy", "harbour", 2)
    assert described(instance)[1:] == [
        ("ARG1", "3-4", "boat/car", "LINEAR", "", ""),
        ("ARG2", "5-6", "aino", "MALT-SPAN", "", "from"),
        ("ARGM-MNR", "8-9", "", "FAILED", "", ""),
    ]


@pytest.mark.parametrize("enclosing", [True, False])
@pytest.mark.parametrize("root", ["{}", '\ufeff<?xml version="1.0"?>\n<all>{}</all>'])
def test_documents_may_or_may_not_enclose_their_sentences(empty, data, tmp_path, enclosing, root):
    text = (data / "rollenwechsel.xml").read_text()
    if not enclosing:
        text = text.replace("</text>", "").replace('"harbour">', '"harbour"/>')
    (tmp_path / "s.xml").write_text(root.format(text + text.replace("harbour", "market")), "utf-8")
    empty.add("rw", tmp_path / "s.xml")
    assert [(i.document, i.sentence) for i in stored(empty, "rw")] == [("harbour", 1), ("market", 1)]


@pytest.mark.parametrize(
    ("old", "new"),
    [("we/prp/1", "we"), ('type="A0"', ""), (">buy/VBD/2</gov", "></gov"), ("governor", "verb")],
)
def test_a_bad_predicate_is_listed_and_the_rest_kept(empty, data, tmp_path, old, new):
    text = (data / "rollenwechsel.xml").read_text()
    (tmp_path / "s.xml").write_text(text + text.replace(old, new))
    assert empty.add("rw", tmp_path / "s.xml").totals == (1, 1, 4, 1)
    assert [record.line for record in empty["rw"].bad_records()] == [17]


def test_entities_are_never_fetched(empty, data, tmp_path):
    (tmp_path / "private").write_text("secret")
    declaration = f'<!DOCTYPE text [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>\n'
    (tmp_path / "s.xml").write_text(
        declaration + (data / "rollenwechsel.xml").read_text().replace(">we/", ">&e;/")
    )
    with pytest.raises(InputError, match="ill-formed"):
        empty.add("rw", tmp_path / "s.xml")


@pytest.mark.parametrize(
    ("words", "voice"),
    [
        ("get/VB/0/root it/PRP/1/obj sell/VBN/1/xcomp", "passive"),
        ("have/VB/0/root it/PRP/3/nsubj sell/VBN/1/ccomp", "passive"),
        ("go/VB/0/root if/IN/3/mark sell/VBN/1/advcl", "passive"),
        ("be/VBD/2/aux:pass buy/VBN/0/root sell/VBN/2/conj", "passive"),
        ("have/VBZ/2/aux buy/VBN/0/root sell/VBN/2/conj", "active"),
        ("be/VBZ/2/aux:pass tire/VBN/0/root sell/VBN/2/conj it/PRP/3/obj", "active"),
        ("man/NN/0/root have/VBG/3/aux sell/VBN/1/acl", "active"),
        ("it/PRP/3/nsubj have/VBZ/3/aux sell/VBN/0/root", "active"),
    ],
)
def test_a_participle_is_passive_unless_it_is_a_perfect(empty, tmp_path, words, voice):
    rows = [
        f"{id}\t{word}\t{word}\tVERB\t{tag}\t_\t{head}\t{relation}\t_\t_\t"
        + ("sell.01\tV\n" if word == "sell" else "_\t_\n")
        for id, (word, tag, head, relation) in enumerate((each.split("/") for each in words.split()), 1)
    ]
    (tmp_path / "a.conllu").write_text("".join(rows))
    empty.add("a", tmp_path / "a.conllu")
    assert [instance.voice for instance in stored(empty, "a")] == [voice]


def test_an_element_of_the_second_layer_is_a_filler_but_no_part_of_the_pattern(empty, data, tmp_path):
    second = '<layer rank="2" name="FE"><label start="0" end="5" name="Recipient"/></layer>'
    text = (
        (data / "fulltext.xml")
        .read_text()
        .replace('<layer rank="1" name="GF">', second + '<layer rank="1" name="GF">')
    )
    (tmp_path / "a.xml").write_text(text)
    empty.add("a", tmp_path / "a.xml")
    assert described(stored(empty, "a")[0])[-1] == ("Recipient", "1", "bakers", "LINEAR", "second layer", "")
    assert Corpora(empty.workspace).profile("Commerce_buy").patterns == [("Buyer V Goods", 1)]


def test_a_target_that_is_not_annotated_is_named_and_not_counted(empty, data, tmp_path):
    target = '<layer rank="1" name="Target"><label start="20" end="24" name="Target"/></layer>'
    unannotated = f'<annotationSet status="UNANN" luName="flour.n" frameName="Food">{target}</annotationSet>'
    path = tmp_path / "a.xml"
    path.write_text((data / "fulltext.xml").read_text().replace("</sentence>", f"{unannotated}</sentence>"))
    added = empty.add("a", path)
    assert added.totals.instances == 1
    assert added.first_bad_records == [(str(path), 18, "the target flour.n is not annotated yet")]
    assert empty.compare(path, "a").passed_over == [f"{path}:18 (not annotated)"]
