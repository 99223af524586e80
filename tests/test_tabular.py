import csv
import sys

import pytest
from click.testing import CliRunner

import lexgraph
from lexgraph import LexgraphError
from lexgraph.cli import lexgraph as root_command
from lexgraph.tabular import FlatTable


def test_a_data_frame_has_the_tables_columns_even_with_no_rows():
    assert list(FlatTable(["verb", "count"]).to_pandas().columns) == ["verb", "count"]
    table = FlatTable(["verb", "count"], [("buy", 3)])
    assert table.to_pandas().to_dict("records") == [{"verb": "buy", "count": 3}]
    assert table[0].count == table[0]["count"] == 3


def test_a_notebook_shows_text_as_text_and_says_what_it_leaves_out():
    shown = FlatTable(["<i>"], [("<script>",)] * 60)._repr_html_()
    assert "<script>" not in shown and "<i>" not in shown
    assert "the first 50 of 60" in shown


def test_without_pandas_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(LexgraphError, match=r"\[pandas\]"):
        FlatTable([]).to_pandas()


def test_counts_stay_whole_numbers_when_one_is_missing():
    frame = FlatTable(["verb", "count"], [("buy", 3), ("vend", None)]).to_pandas()
    assert frame.to_csv(index=False, lineterminator="\n") == "verb,count\nbuy,3\nvend,\n"


ANSWERS = {
    "g.search('buy')": ("id", "buy.01"),
    "g.align('buy.01', 'sell.01')": ("relation", "converse"),
    "g.translate('buy.01')": ("id", "ostaa.1"),
    "g.metaframes('buy.01')": ("metarole", "Seller"),
    "g.metaframes('buy.01')[0]": ("Seller", "ARG2"),
    "g.metaframes('buy.01')[0].rows": ("roleset", "sell.01"),
    "g.metaframes('buy.01')[0].members": ("roleset", "sell.01"),
    "g.findings()": ("source", "propbank"),
    "g.finding_counts()": ("source", "propbank"),
    "g.alternation('dative').classes": ("id", "give-13.1"),
    "g.alternation('dative').members": ("lemma", "sell"),
    "g.compare('give-13.1', 'get-13.5.1').differences": ("name", "dative"),
    "g.sources()": ("id", "verbnet"),
    "g.reviews.queue()": ("reason", "suggested"),
    "g.roleset('buy.01').roles": ("label", "ARG0"),
    "g.roleset('buy.01').links": ("object", "Commerce_buy"),
    "g.roleset('buy.01').backlinks": ("subject", "ostaa.1"),
    "g.roleset('buy.01').aliases": ("lemma", "buy"),
    "g.roleset('buy.01').senses": ("id", "buy.01"),
    "g.verb_class('give-13.1').with_subclasses": ("id", "give-13.1"),
    "g.verb_class('get-13.5.1').members": ("lemma", "buy"),
    "g.verb_class('get-13.5.1').roles": ("name", "Agent"),
    "g.frame('Commerce_buy').elements": ("name", "Goods"),
    "g.frame('Commerce_buy').relations": ("child", "Commerce_buy"),
    "g.frame('Commerce_buy').lexical_units": ("name", "buy.v"),
}


@pytest.mark.parametrize("asked", ANSWERS)
def test_every_list_of_records_is_a_table_of_plain_values(sample_graph, asked):
    answer, (column, value) = eval(asked, {"g": sample_graph}), ANSWERS[asked]
    assert value in list(answer.to_pandas()[column])
    assert all(isinstance(cell, str | int | float | None) for row in answer.cells()[1] for cell in row)
    assert "<td>" in answer._repr_html_()


@pytest.mark.parametrize(
    "asked",
    [
        *("g.search('qqqqqq')", "g.align('buy.01', 'die.01')", "g.translate('look.01')", "g.usage('buy.01')"),
        *("g.findings(id='die.01')", "g.reviews", "g.drafts", "g.corpora", "g.corpora.stats()"),
        *("g.corpora.concordance('buy.01')", "g.corpora.lines('buy.01')"),
    ],
)
def test_an_empty_answer_has_its_columns(sample_graph, asked):
    frame = eval(asked, {"g": sample_graph}).to_pandas()
    assert frame.empty and len(frame.columns) > 1


@pytest.mark.parametrize(
    ("command", "asked"),
    [
        ("align buy.01 sell.01", "g.align('buy.01', 'sell.01')"),
        ("translate buy.01", "g.translate('buy.01')"),
        ("metaframe buy.01 --all", "g.metaframes('buy.01')"),
        ("findings", "g.findings()"),
    ],
)
def test_a_data_frame_is_its_commands_csv(cli, sample_graph_folder, sample_graph, command, asked):
    printed = cli(*command.split(), "--format", "csv", graph=sample_graph_folder).stdout
    assert printed == eval(asked, {"g": sample_graph}).to_pandas().to_csv(index=False, lineterminator="\n")


def test_a_cut_list_says_so(sample_graph, caplog):
    hits = sample_graph.search("buy", limit=1)
    assert len(hits.to_pandas()) == 1 and hits.extent in caplog.text and hits.extent in hits._repr_html_()


@pytest.mark.parametrize(
    ("id", "shown"), [("buy.01", "ostaa.1"), ("get-13.5.1", "Source"), ("Commerce_buy", "buy.v")]
)
def test_things_show_in_a_notebook(sample_graph, id, shown):
    page = sample_graph.identify(id).thing._repr_html_()
    assert id in page and shown in page and "<table" in page


def test_what_a_workspace_holds_is_tables_too(sample_graph_folder, tmp_path):
    graph = lexgraph.open(sample_graph_folder, workspace=tmp_path / "workspace")
    line = "1\twugs\twug\tVERB\tVBZ\t_\t{}\troot\t_\t_\twug.01\tV\n\n"
    (tmp_path / "a.conllu").write_text(line.format(0) * 2 + line.format("x"), "utf-8")
    graph.corpora.add("a", tmp_path / "a.conllu", jobs=1)
    graph.reviews.reject("buy.01", "Commerce_buy")
    assert graph.corpora.unresolved("a").to_pandas()[["id", "instances"]].values.tolist() == [["wug.01", 2]]
    bad = graph.corpora["a"].bad_records()
    assert [next(bad).line] == list(bad.to_pandas().line) == [5]
    states = graph.reviews.standings().to_pandas()
    assert states[["verdict", "state"]].values.tolist() == [["rejected", "applied"]]


def test_shows_csv_keeps_ids_apart_from_their_origins(sample_graph_folder):
    def rows(id):
        arguments = ["show", id, "--format", "csv", "--graph", str(sample_graph_folder)]
        return list(csv.DictReader(CliRunner().invoke(root_command, arguments).stdout.splitlines()))

    price = next(row for row in rows("buy.01") if row["role"] == "ARG3")
    assert (price["FrameNet"], price["FrameNet origin"]) == ("Commerce_buy.Money", "curated")
    found = {(row["element"], row["roleset"], row["role"], row["origin"]) for row in rows("Commerce_buy")}
    assert found >= {("Money", "buy.01", "ARG3", "curated"), ("Seller", "buy.01", "ARG2", "stated")}
