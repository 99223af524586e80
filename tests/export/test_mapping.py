"""The mapping is the graph's links, and whatever reads SemLink reads it."""

import csv
import json

import pytest
from click.testing import CliRunner

import lexgraph
from lexgraph.cli import lexgraph as command
from lexgraph.errors import LexgraphError
from lexgraph.ingest import semlink
from lexgraph.sources import archives


@pytest.fixture(scope="module")
def mapping(sample_graph):
    return sample_graph.mapping()


def test_the_table_has_each_link_that_holds(mapping, sample_graph):
    held = sample_graph.query(
        """SELECT ?s ?o { VALUES ?p { lg:frame lg:verbClass lg:frameElement lg:thematicRole }
        ?s ?p ?o FILTER STRSTARTS(STR(?s), STR(pb:)) }"""
    )
    listed = [
        (".".join(filter(None, row[:2])), ".".join(filter(None, (row.target, row.target_role))))
        for row in mapping
    ]
    assert sorted(listed) == sorted(tuple(iri.rpartition("/")[2] for iri in row) for row in held)
    assert ("buy.01", "ARG2", "framenet", "Commerce_buy", "Seller", "stated", None) in [
        r[:7] for r in mapping
    ]
    assert all((row.confidence is None) == (row.origin == "stated") for row in mapping)


def test_thresholds_keep_no_role_without_its_frame_or_class(mapping, sample_graph):
    assert {row.origin for row in sample_graph.mapping(stated_only=True)} == {"stated"}
    least = max(row.confidence or 0 for row in mapping)
    sure = sample_graph.mapping(min_confidence=least)
    assert len(sure) < len(mapping) and {row.confidence for row in sure} <= {None, least}
    wholes = {(row.roleset, row.target) for row in sure if not row.role}
    assert {(row.roleset, row.target) for row in sure} == wholes


def test_semlinks_own_examples_run_on_it(mapping, tmp_path):
    mapping.write(tmp_path)
    pb_vn, vn_fn, pb_fn = (
        json.loads((tmp_path / f"instances/{name}2.json").read_text("ascii"))
        for name in ("pb-vn", "vn-fn", "pb-fn")
    )
    vn_class = next(iter(pb_vn["buy.01"]))
    assert (vn_class, pb_vn["buy.01"][vn_class]["ARG2"]) == ("13.5.1", "source")
    assert vn_fn[f"{vn_class}-buy"] == ["Commerce_buy"]
    assert pb_fn["sell.01"]["Commerce_sell"]["ARG0"] == "Seller"
    credits = (tmp_path / "SOURCES.txt").read_text("utf-8")
    assert (
        "Cite: The lexgraph contributors" in credits
        and "model-labelled" in credits
        and "NomBank" not in credits
    )

    (archive,) = archives(tmp_path, ["semlink"], {"semlink": tmp_path})
    read = {
        (s.subject.id, s.subject.role, s.object.id, s.object.role) for s in semlink.read(archive).statements
    }
    assert {("buy.01", "ARG2", "13.5.1", "source"), ("13.5.1", "", "Commerce_buy", "")} <= read


def test_semlinks_layout_has_only_ids_that_annotated_text_has(sample_graph):
    mapping = sample_graph.mapping()
    twin = mapping.rows[0]._replace(roleset="buy.01~2", role="ARG1~2", lexicon="verbnet", target="put-9.1")
    mapping.rows.append(twin._replace(target_role="Theme"))
    written = mapping.semlink()["pb-vn2.json"]
    assert list(written["buy.01"]) == ["13.5.1", "9.1"] and written["buy.01"]["9.1"] == {"ARG1": "theme"}
    assert "~" not in json.dumps(written)


def test_only_leaves_a_source_out(sample_graph):
    some = sample_graph.mapping(only="propbank,framenet")
    assert {(row.lexicon, row.sources) for row in some} == {("framenet", "propbank")}
    assert some.semlink()["vn-fn2.json"] == some.semlink()["pb-vn2.json"] == {}
    with pytest.raises(LexgraphError, match="needs propbank"):
        sample_graph.mapping(only="verbnet")


def test_it_replaces_only_its_own_files(mapping, tmp_path):
    assert mapping.write(tmp_path / "out") == mapping.write(tmp_path / "out")
    (tmp_path / "theirs/instances").mkdir(parents=True)
    (tmp_path / "theirs/instances/vn-fn2.json").write_text("{}")
    with pytest.raises(LexgraphError, match="--force"):
        mapping.write(tmp_path / "theirs")
    assert [path.name for path in (tmp_path / "theirs").rglob("*.*")] == ["vn-fn2.json"]
    with pytest.raises(LexgraphError, match="name a folder"):
        mapping.write(tmp_path / "mapping.xlsx")


def test_the_command_prints_what_it_writes(sample_graph_folder, tmp_path):
    def run(*arguments):
        options = ["mapping", "--stated-only", "--graph", sample_graph_folder]
        return CliRunner().invoke(command, [*options, *map(str, arguments)], catch_exceptions=False)

    run(tmp_path / "map.tsv")
    with (tmp_path / "map.tsv").open(encoding="utf-8") as file:
        written = list(csv.reader(file, delimiter="\t"))
    assert written == list(csv.reader(run("--format", "csv").stdout.splitlines())) and len(written) > 20


def test_it_never_replaces_the_reviews_and_offers_no_notes(sample_graph_folder, tmp_path, caplog):
    graph = lexgraph.open(sample_graph_folder, workspace=tmp_path)
    graph.reviews.reject("buy.01.ARG3", "Commerce_buy.Money", note="mine")
    with pytest.raises(LexgraphError, match="keeps your reviews"):
        graph.mapping().write(tmp_path / "reviews.sssom.tsv", force=True)
    graph.mapping().write(tmp_path / "mapping.tsv")
    assert [review.note for review in graph.reviews] == ["mine"] and "--notes" not in caplog.text
