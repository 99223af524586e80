import random

import pytest
from click.testing import CliRunner

import lexgraph
from lexgraph import patterns
from lexgraph.cli import lexgraph as command
from lexgraph.graph import browse, cases
from lexgraph.graph.links import Threshold
from lexgraph.graph.verb_table import NOT_LISTED, VerbTable
from lexgraph.slots import slots_of

CORPUS = """\
1\tAino\tAino\tPROPN\tNNP\t_\t2\tnsubj\t_\t_\t_\tARG0
2\tbought\tbuy\tVERB\tVBD\t_\t0\troot\t_\t_\tbuy.01\tV
3\tit\tit\tPRON\tPRP\t_\t2\tobj\t_\t_\t_\tARG1
4\tfrom\tfrom\tADP\tIN\t_\t5\tcase\t_\t_\t_\t_
5\tEero\tEero\tPROPN\tNNP\t_\t2\tobl\t_\t_\t_\tARG2

"""
FINNISH = """\
1\tAino\tAino\tPROPN\t_\tCase=Nom\t2\tnsubj\t2:PBArg_0\t_
2\tosti\tostaa\tVERB\t_\t_\t0\troot\t_\tPBSENSE=ostaa.1
3\tEerolta\tEero\tPROPN\t_\tCase=Abl\t2\tobl\t2:PBArg_2\t_

"""


@pytest.fixture
def graph(sample_graph_folder, tmp_path):
    return lexgraph.open(sample_graph_folder, workspace=tmp_path / "workspace")


def by_pattern(valence):
    return {row.pattern: row for row in valence.side_by_side()}


def by_roleset(table):
    return {row.roleset: row for row in table}


def test_each_source_stands_in_the_row_of_its_pattern(graph, tmp_path):
    (tmp_path / "news.conllu").write_text(CORPUS, "utf-8")
    graph.corpora.add("news", tmp_path / "news.conllu", jobs=1)
    found = graph.valence("buy.01")
    rows = by_pattern(found)
    assert (rows["ARG0 V ARG1 ARG2[from]"].framenet, rows["ARG0 V ARG1 ARG2[from]"].corpus_news) == (1, 1)
    assert rows["NP V NP"][1:] == (None, None, "Somebody ----s something", None)
    assert rows["ARG0 V ARG1 ARG2[from] ARG3[for]"].verbnet == "get-13.5.1"
    assert str(found.sentences[1]) == "[ARG0 Aino] BOUGHT [ARG1 a canoe] [ARG2 from Piet] ."


def test_a_pattern_is_as_trusted_as_its_weakest_link(graph):
    origins = {
        row.pattern: row.of("framenet")[0].origin
        for row in graph.valence("buy.01").rows
        if row.of("framenet")
    }
    assert origins == {"ARG0 V ARG1 ARG3[for]": "curated", "ARG0 V ARG1 ARG2[from]": "stated"}
    assert "ARG0 V ARG1 Money[for]" not in by_pattern(graph.valence("buy.01"))


def test_a_review_counts_and_an_element_with_no_number_keeps_its_name(graph):
    graph.reviews.reject("buy.01.ARG1", "Commerce_buy.Goods")
    found = graph.valence("buy.01")
    assert by_pattern(found)["ARG0 V Goods ARG2[from]"].framenet == 1
    assert "No argument is linked to Goods of Commerce_buy" in found.notes
    assert by_roleset(graph.table("Commerce_buy"))["buy.01"].Goods is None
    graph.reviews.reject("buy.01", "Commerce_buy")
    assert not any(row.framenet for row in graph.valence("buy.01").side_by_side())
    assert "buy.01" not in by_roleset(graph.table("Commerce_buy"))


@pytest.mark.parametrize(
    ("units", "expected"),
    [
        ("Agent.NP.Ext Agent.NP.Ext Theme.NP.Obj Time.AVP.Dep", "ARG0 V ARG1"),
        ("Agent.CNI Theme.NP.Ext", "ARG1 V-passive"),
        ("Agent.PP[by].Dep Theme.NP.Ext", "ARG1 V-passive ARG0[by]"),
        ("Goal.PP[by].Dep Theme.NP.Ext", "ARG1 V Goal[by]"),
        ("Agent.CNI Theme.NP.Obj Goal.DNI", "V ARG1"),
        ("Agent.NP.Ext Goal.NP.Dep Theme.NP.Obj", "ARG0 V ARG1 Goal"),
        ("Agent.NP.Ext Theme.VPto.Dep Goal.Sfin.Dep", "ARG0 V ARG1[to-inf] Goal[comp]"),
        ("Instrument.NP.Ext Theme.NP.Obj", "Instrument V ARG1"),
    ],
)
def test_framenets_notation(units, expected):
    parts = [(*unit.split("."), "")[:3] for unit in units.split()]
    assert (
        str(patterns.of_framenet(parts, {"Agent": "ARG0", "Theme": "ARG1"}, {"Goal"}, {"Agent"})) == expected
    )


def test_a_verbnet_frame_allows_only_its_own_prepositions():
    parts = [("NP", "Agent", ()), ("VERB", "", ()), ("PREP", "", ["+src"]), ("NP", "Source", ())]
    frame = patterns.of_verbnet(slots_of(parts), {"Agent": "ARG0"})
    assert str(frame) == "ARG0 V Source[+src]"
    allowed = [
        word for word in ("from", "to", "comp") if frame.allows(frame._replace(marked=(("Source", word),)))
    ]
    assert allowed == ["from"]


@pytest.mark.parametrize(
    ("subject", "marker", "numbers"), [("ARG0", "comp", [26]), ("It", "comp", [34]), ("ARG0", "to", [22, 27])]
)
def test_a_wordnet_frame_fits_only_its_own_shape(subject, marker, numbers):
    row = patterns.Pattern((subject,), "V", (), (("ARG1", marker),))
    assert [n for n in (8, 13, 22, 26, 27, 28, 34) if row.has_shape_of(patterns.of_wordnet(n))] == numbers


def test_a_units_own_patterns(sample_graph):
    assert sample_graph.valence_patterns("Buy.V") == sample_graph.valence_patterns("Commerce_buy")
    (unit,) = (each for each in sample_graph.frame("Commerce_buy").lexical_units if each.name == "buy.v")
    assert [(each.pattern, each.sentences) for each in unit.patterns] == [
        (row.pattern, row.sentences) for row in sample_graph.valence_patterns("buy.v")
    ]
    assert unit.patterns[1].units[2] == ("Seller", "PP[from]", "Dep")


def test_a_table_has_every_language_with_its_cases(graph, tmp_path):
    assert by_roleset(graph.table("get-13.5.1"))["buy.01"].frequency is None
    (tmp_path / "fi.conllu").write_text(FINNISH, "utf-8")
    graph.corpora.add("fi", tmp_path / "fi.conllu", jobs=1)
    table = graph.table("get-13.5.1")
    buy, ostaa = table[:2]
    assert (buy.roleset, buy.Source, buy.Source_origin, buy.translation_fi) == (
        "buy.01",
        "ARG2",
        "stated",
        "ostaa.1",
    )
    assert (ostaa.language, ostaa.translation_en, ostaa.Source) == ("fi", "buy.01", "ARG2")
    assert (ostaa.Source_case, ostaa.Source_case_origin, ostaa.Source_case_instances) == ("Abl", "corpus", 1)
    assert (buy.frequency, ostaa.frequency) == (None, 1)  # no corpus is English


@pytest.mark.parametrize(
    ("description", "case"),
    [
        ("Asia, josta kerrotaan", "Ela"),
        ("Taho, joka kertoo jollekin", ""),
        ("Asia, josta puhutaan", ""),
        ("Taho, jolle tai josta kerrotaan", ""),
    ],
)
def test_a_description_gives_a_case_only_with_its_own_verb(description, case):
    assert cases.described_case(description, "kertoa", "fi") == case
    assert cases.described_case(description, "kertoa", "pt") == ""


def test_an_added_lexicon_and_a_draft_have_rows(graph, sample_sources):
    graph.lexicons.add("eesti", sample_sources["finnish"], language="et")
    graph.drafts.create(["snaffle"], copy="buy.01")
    rows = by_roleset(graph.table("Commerce_buy"))
    assert (rows["buy.01"].translation_et, rows["buy.01"].translation_fi) == ("eesti:ostaa.1", "ostaa.1")
    assert (rows["eesti:ostaa.1"].language, rows["eesti:ostaa.1"].Seller) == ("et", "ARG2")
    assert (rows["snaffle.01"].Seller, rows["snaffle.01"].is_member) == ("ARG2", False)
    assert "Commerce_buy does not list the verb" in graph.valence("snaffle.01").notes


def test_tables_of_a_metaframe_and_an_alternation(sample_graph):
    rows = by_roleset(sample_graph.table("buy.01"))
    assert (rows["sell.01"].relation, rows["sell.01"].Buyer, rows["buy.01"].Buyer) == (
        "converse",
        "ARG2",
        "ARG0",
    )
    assert (rows["sell.01"].dative, rows["buy.01"].dative, rows["ostaa.1"].dative) == (
        "yes",
        "not listed",
        None,
    )
    sell = by_roleset(sample_graph.table("dative"))["sell.01"]
    assert (sell.first_frame, sell.second_frame) == ("ARG0 V ARG1 {to} ARG2", "ARG0 V ARG2 ARG1")


def test_stated_only_keeps_no_guess(sample_graph):
    assert by_roleset(sample_graph.table("Commerce_sell"))["vend.01"].origin == "inferred"
    table = sample_graph.table("Commerce_sell", stated_only=True)
    assert {value for row in table for name, value in row.items() if name.endswith("origin")} == {
        "stated",
        None,
    }


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("table", "give-13.1"),
        ("table", "Commerce_buy"),
        ("table", "dative"),
        ("table", "sell.01"),
        ("valence", "buy.01"),
    ],
)
def test_the_command_and_pandas_give_one_table(sample_graph, sample_graph_folder, name, id):
    result = CliRunner().invoke(command, [name, id, "--format", "csv", "--graph", str(sample_graph_folder)])
    frame = getattr(sample_graph, name)(id).to_pandas()
    assert len(frame) and result.stdout == frame.to_csv(index=False, lineterminator="\n")


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        ("valence bought", "[ARG2 from Piet]"),
        ("valence buy.v", "Seller.PP[from].Dep"),
        ("valence Commerce_sell", "Buyer.PP[to].Dep"),
        ("valence ostaa.1", "only corpora"),
        ("valence buy.01 --format json", '"source_pattern"'),
        ("table give-13.1", "myydä.1"),
    ],
)
def test_commands(sample_graph_folder, arguments, shown):
    result = CliRunner().invoke(command, [*arguments.split(), "--graph", str(sample_graph_folder)])
    assert shown in result.stdout, result.exception


def test_load_in_both_variants_of_the_locative(real_graph):
    rows = by_pattern(real_graph.valence("load.01"))
    assert rows["ARG0 V ARG2 ARG1[into]"][1:3] == ("spray-9.7-2", 8)
    assert rows["ARG0 V ARG1 ARG2[with]"][1:3] == ("spray-9.7-2", 7)
    assert rows["ARG1 V-passive ARG2[with]"][1:3] == (None, 4)


def test_no_annotated_sentence_is_lost_or_counted_twice(real_graph):
    rolesets = [key for key in browse.rolesets(real_graph.connection) if key.startswith("pb:")]
    total = 0
    for key in random.Random(0).sample(rolesets, 40):
        found = real_graph.valence(key)
        own = sum(pattern.sentences for unit in found.units.values() for pattern in unit.patterns)
        assert sum(row.count("framenet") for row in found.rows) == own
        total += own
    assert total


def test_a_table_agrees_with_each_verbs_own_alternations(real_graph):
    checked = 0
    for id in ("Filling", "Giving"):
        table = real_graph.table(id)
        for row in (row for row in table if row.roleset and row.language == "en"):
            listed = {each.name for each in table.alternations if row[each.name] == "yes"}
            assert listed == set(real_graph.alternations(row.roleset).names), row.roleset
            checked += bool(listed)
    assert checked > 20


def test_a_subclass_whose_id_is_misspelt_has_its_members(real_graph):
    members = {member.lemma for member in real_graph.verb_class("odge-46-1").members}
    assert members and {row.verb for row in real_graph.table("odge-46-1") if row.is_member} == members
    (camp,) = (row for row in real_graph.table("odge-46-1") if row.verb == "camp")
    assert (camp.roleset, camp.Theme) == ("camp.02", "ARG0")
    assert {each.roleset.id for each in real_graph.alternations("camp")} == {"camp.02"}


@pytest.mark.parametrize("id", ["give-13.1", "Commerce_buy", "sell.01", "dative"])
def test_a_table_read_a_verb_at_a_time_is_the_whole_table(sample_graph, id):
    def filled(rows):
        return [
            {name: value for name, value in row.items() if value not in (None, NOT_LISTED)} for row in rows
        ]

    listed = sample_graph.listed_verbs(id, Threshold())
    assert len(listed.english) > 1
    parts = [row for verb in listed.english for row in VerbTable(listed, [verb])]
    assert filled(parts) == filled(sample_graph.table(id))
