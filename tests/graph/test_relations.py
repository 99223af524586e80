"""Relations, origins, thresholds and tables, on the sample."""

import csv
import io
import json

import pytest

import lexgraph
from lexgraph import ingest, precedence
from lexgraph.align import foreign
from lexgraph.align.curated import Wordings
from lexgraph.mappings import RELATIONS
from lexgraph.model import ArgumentPair, Binding, DirectMapping, Lexicon, Link, Membership
from lexgraph.pipeline import build as pipeline
from lexgraph.resolve.inventory import Inventory
from lexgraph.sources import Archive


def ids(rows):
    return [row.roleset.id for row in rows]


def test_the_samples_labels_fit_its_entries(sample_sources):
    lexicon = Lexicon()
    for name, folder in sample_sources.items():
        lexicon.add(ingest.read(Archive(name, folder, "sample")))
    digest = Wordings(Inventory(lexicon)).digest
    labels = [(label, label[:1]) for label in lexicon.roleset_labels]
    labels += [
        (label, label[:2]) for label in lexicon.link_labels + lexicon.pair_labels + lexicon.scenario_labels
    ]
    stale = [
        f"{label.location.file}:{label.location.line} needs the wording {digest(*keys)}"
        for label, keys in labels
        if digest(*keys) != label.wording
    ]
    assert labels
    assert not stale, "\n".join(stale)


@pytest.mark.parametrize(
    ("left", "right", "relation", "pairs"),
    [
        ("sell.01", "vend.01", "same", "ARG0=ARG0 ARG1=ARG1 ARG2=ARG2"),
        ("eat.01", "eat.01", "same", "ARG0=ARG0 ARG1=ARG1"),
        ("buy.01", "sell.01", "converse", "ARG0=ARG2 ARG1=ARG1 ARG2=ARG0 ARG3=ARG3"),
        ("ostaa.1", "myydä.1", "converse", "ARG0=ARG2 ARG1=ARG1 ARG2=ARG0 ARG3=ARG3"),
        ("kill.01", "die.01", "causes", "ARG1=ARG1"),
        ("die.01", "kill.01", "caused-by", "ARG1=ARG1"),
        ("feed.01", "eat.01", "causes", "ARG1=ARG1 ARG2=ARG0"),
        ("love.01", "hate.01", "opposite", "ARG0=ARG0 ARG1=ARG1"),
        ("syödä.1", "drink.01", "sibling", "ARG0=ARG0 ARG1=ARG1"),
        ("eat.01", "swallow.02", None, ""),
    ],
)
def test_each_relation(sample_graph, left, right, relation, pairs):
    found = sample_graph.align(left, right)
    assert (found.relation, found.summary) == (relation, pairs)


def test_a_direct_mapping_names_the_participants_where_there_are_any(sample_graph):
    within, apart = sample_graph.align("sell.01", "buy.01"), sample_graph.align("feed.01", "eat.01")
    assert (within.metaframe.id, within[0].metarole) == ("fn.Commercial_transaction", "Seller")
    assert within[0].origin == "curated"
    assert within[0].evidence.startswith("sell.01 ARG0 “seller” is buy.01 ARG2 “seller”. A curated label")
    assert (apart.metaframe, apart[0].metarole) == (None, "")


def test_an_empty_answer_says_why(sample_graph):
    assert sample_graph.align("buy.01", "sell.01").reason == ""
    assert sample_graph.align("syödä.1", "ostaa.1").reason == "they share no metaframe"
    assert "(model-labelled) judges them unrelated" in sample_graph.align("eat.01", "swallow.02").reason
    assert "confidence 0.99 or more" in sample_graph.align("love.01", "hate.01", min_confidence=0.99).reason


def test_stated_only_passes_over_the_label_for_what_the_sources_state(sample_graph):
    found = sample_graph.align("buy.01", "sell.01", stated_only=True)
    assert (found.summary, found.relation) == ("ARG0=ARG2 ARG1=ARG1 ARG2=ARG0", None)
    assert {pair.origin for pair in found} == {"stated"}
    assert found.unpaired[0][1:] == ("ARG3", "its pair is not stated or reviewed")
    assert not sample_graph.align("love.01", "hate.01", stated_only=True)
    assert sample_graph.align("syödä.1", "eat.01", stated_only=True, min_confidence=1).relation == "same"
    assert [found.id for found in sample_graph.translate("eat.01", stated_only=True)] == ["syödä.1"]
    assert ids(sample_graph.metaframes("love.01", stated_only=True)[0].rows) == ["love.01"]


def test_stated_only_gains_no_pair_that_a_label_is_against():
    def member(key):
        bindings = tuple(Binding(f"{key}.ARG{n}", f"Role{n}", 1.0, "", "stated") for n in range(2))
        return {"vn.send": Membership(key, bindings, "", 1.0, "stated", ())}

    pairs = ArgumentPair("ARG0", "ARG2", 0.9, "curated"), ArgumentPair("ARG1", "ARG1", 0.9, "curated")
    label = DirectMapping("pb:import.01", "pb:export.01", "converse", pairs, "curated", (), "")
    found = precedence.answer(label, *map(member, label[:2]), lambda *_: None, stated_only=True)
    assert found[:2] == (None, (ArgumentPair("ARG1", "ARG1", 1.0, "stated"),))


@pytest.mark.parametrize(
    "options", [{"min_confidence": 50}, {"min_confidence": float("nan")}, {"relation": "x"}]
)
def test_a_bad_choice_is_refused(sample_graph, options):
    with pytest.raises(lexgraph.LexgraphError, match=r"from 0 to 1|one of same, converse"):
        sample_graph.metaframes("buy.01", **options)


def test_a_table_is_grouped_by_relation_to_the_asked_roleset(sample_graph):
    groups = sample_graph.metaframes("sell.01")[0].groups
    assert ids(groups["same"])[:2] == ["sell.01", "vend.01"]
    assert {"buy.01", "ostaa.1"} <= set(ids(groups["converse"]))
    (table,) = sample_graph.metaframes("die.01", relation="Causes")
    assert ids(table.rows) == ids(table.members) == ["kill.01"]
    (feed,) = sample_graph.metaframes("eat.01", relation="causes")[0].rows
    assert (feed.roleset.id, feed.membership) == ("feed.01", None)
    assert [binding[:2] for binding in feed.bindings] == [("ARG1", "Ingestibles"), ("ARG2", "Ingestor")]


@pytest.mark.parametrize("options", [{}, {"stated_only": True}, {"min_confidence": 0.9}], ids=str)
def test_every_row_is_what_align_says(sample_graph, options):
    result = sample_graph.query("SELECT ?r { ?r a lg:Roleset }")
    compared = 0
    for key in (result.short(row.r) for row in result):
        for table in sample_graph.metaframes(key, **options):
            own, *others = table.rows
            compared += len(others)
            for row in others:
                found = sample_graph.align(row.roleset.key, key, **options)
                columns = {
                    (a.role, b.role) for a in row.bindings for b in own.bindings if a.metarole == b.metarole
                }
                assert row.relation == found.relation
                assert columns <= {pair[:2] for pair in found}, (key, row.roleset)
    assert compared


def test_a_tables_own_row_stays_whole_under_any_confidence(sample_graph):
    whole, strict = (sample_graph.metaframes("buy.01", min_confidence=n)[0].rows[0] for n in (None, 1))
    assert strict.bindings == whole.bindings != []


def test_the_catalogue_gives_a_tables_groups(sample_graph):
    for id in ("buy.01", "myydä.1", "eat.01", "kill.01", "die.01", "hate.01", "liikkua.1"):
        groups = sample_graph.metaframes(id)[0].groups
        for relation in RELATIONS:
            rows = sample_graph.query("related-rolesets", of=id, relation=relation)
            assert [row.roleset for row in rows] == sorted(ids(groups.get(relation, ()))), (id, relation)


def test_a_frame_or_class_leads_to_its_metaframe(sample_graph, sample_graph_folder, cli):
    (table,) = sample_graph.metaframes("Commerce_buy")
    assert (table.id, table.roleset.id) == ("fn.Commercial_transaction", "buy.01")
    assert [table.id for table in sample_graph.metaframes("eat-39.1")] == ["vn.eat-39.1"]
    assert "`lexgraph show pay-68` lists them" in cli("metaframe", "pay-68", graph=sample_graph_folder).stderr


def test_the_commands_give_relations_and_origins_in_each_format(sample_graph_folder, cli):
    def run(*arguments):
        return cli(*arguments, graph=sample_graph_folder)

    shown = run("align", "kill.01", "die.01").stdout
    assert "Relation: causes" in shown
    assert "model-labelled" in shown
    assert json.loads(run("align", "die.01", "kill.01", "--format", "json").stdout)["relation"] == "caused-by"
    stated = run("align", "syödä.1", "eat.01", "--format", "csv", "--stated-only").stdout
    assert {(row["relation"], row["origin"]) for row in csv.DictReader(io.StringIO(stated))} == {
        ("same", "stated")
    }

    table = run("metaframe", "eat.01", "--relation", "causes", "--format", "csv")
    rows = {(r["roleset"], r["relation"], r["is_member"]) for r in csv.DictReader(io.StringIO(table.stdout))}
    assert rows == {("feed.01", "causes", "False")}
    assert "Also in vn.eat-39.1" in table.stderr
    assert "Also in vn.eat-39.1" in run("metaframe", "eat.01", "--format", "json").stderr
    assert (
        "no roleset has the relation opposite" in run("metaframe", "eat.01", "--relation", "opposite").stdout
    )


def test_a_suggestion_is_shown_and_leads_to_nothing(sample_graph, sample_graph_folder, cli):
    (link,) = [link for link in sample_graph.roleset("feed.01").links if link.relation == "frame"]
    assert (link.object.id, link.status) == ("Ingestion", "suggested")
    assert not sample_graph.query("ASK { pb:feed.01 lg:frame ?frame }")
    assert "feed.01" not in [row.roleset for row in sample_graph.query("frame-rolesets", frame="Ingestion")]
    assert "SUGGESTED; model-labelled" in cli("show", "feed.01", graph=sample_graph_folder).stdout
    before, _, suggested = cli("show", "Ingestion", graph=sample_graph_folder).stdout.partition("Suggested")
    assert ("feed.01" in before, "feed.01" in suggested) == (False, True)


def test_translate_gives_suggestions_only_when_asked(tmp_path, monkeypatch, cli):
    def with_a_suggestion(*arguments, link=foreign.link):
        alignment, *models = link(*arguments)
        weak = Link(
            "", "translation", "", "inferred", ("finnish",), "A guess.", 0.3, "test", status="suggested"
        )
        added = [
            weak._replace(subject="fi:tarkistaa.1", object="pb:love.01"),
            weak._replace(subject="fi:tarkistaa.1.ARG0", relation="counterpart", object="pb:love.01.ARG0"),
        ]
        alignment.links += added
        return alignment, *models

    monkeypatch.setattr(foreign, "link", with_a_suggestion)
    pipeline.build_sample(tmp_path)
    graph = lexgraph.open(tmp_path)
    assert graph.translate("love.01") == graph.translate("love.01", min_confidence=0.4) == []
    (found,) = graph.translate("love.01", min_confidence=0.2)
    assert (found.id, found.link.status, found.pairs.summary) == ("tarkistaa.1", "suggested", "ARG0=ARG0")
    assert "--min-confidence 0 gives the suggestions" in cli("translate", "love.01", graph=tmp_path).stderr
    assert "SUGGESTED" in cli("translate", "love.01", "--min-confidence", "0", graph=tmp_path).stdout


def test_what_is_curated_is_no_fact_for_premon(sample_graph):
    assert sample_graph.query("ASK { ?link a lg:Link ; lg:origin lg:curated }")
    assert not sample_graph.query("ASK { ?link a pmo:Mapping ; lg:origin lg:curated }")


@pytest.mark.parametrize("typed", ["mf:fn.Commercial_transaction", " fn.commercial_TRANSACTION "])
def test_whatever_takes_a_metaframe_finds_it_as_search_does(sample_graph, typed):
    found = (
        sample_graph.search(typed)[0],
        sample_graph.metaframes(typed)[0],
        sample_graph.table(typed).subject,
    )
    assert {each.id for each in (*found, sample_graph.corpora.profile(typed))} == {
        "fn.Commercial_transaction"
    }
