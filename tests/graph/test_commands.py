"""The look-up commands, as a user runs them."""

import csv
import io
import json
import subprocess
import sys

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from lexgraph.cli import lexgraph as root_command
from lexgraph.cli.output import wrapped
from lexgraph.curate.expand import Expansion
from lexgraph.errors import LexgraphError
from lexgraph.ontology.terms import Iris
from lexgraph.text import search_key

ANSWERING = [
    ("show", "buy.01"),
    ("show", "get-13.5.1"),
    ("show", "Commerce_buy"),
    ("search", "buy"),
    ("align", "ostaa.1", "sell.01"),
    ("metaframe", "buy.01"),
    ("translate", "ostaa.1"),
    ("stats",),
    ("findings",),
]


@pytest.mark.parametrize("command", ANSWERING, ids=" ".join)
def test_every_answer_comes_in_three_formats(cli, sample_graph_folder, command):
    table, document, sheet = (
        cli(*command, "--format", name, graph=sample_graph_folder) for name in ("table", "json", "csv")
    )
    assert (table.returncode, document.returncode, sheet.returncode) == (0, 0, 0)
    assert table.stdout.strip() and json.loads(document.stdout)
    header, *rows = csv.reader(io.StringIO(sheet.stdout))
    assert rows and {len(row) for row in rows} == {len(header)}


def command_paths(group, path=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from command_paths(command, (*path, name))


def test_every_command_takes_every_place():
    places = {"graph": "G", "endpoint": "E", "sources": "S", "workspace": "W"}
    for path, command in command_paths(root_command):
        arguments = [f"--{name}={value}" for name, value in places.items()]
        context = command.make_context(path[-1], arguments, resilient_parsing=True)
        assert {name: context.meta.get(f"lexgraph.{name}") for name in places} == places, path


def test_places_work_before_and_after_the_command(cli, sample_graph_folder, tmp_path):
    places = "--graph", sample_graph_folder, "--workspace", tmp_path, "--sources", tmp_path
    before, after = cli(*places, "show", "buy.01"), cli("show", "buy.01", *places)
    assert (after.returncode, after.stdout) == (0, before.stdout)


def test_findings_of_an_id_include_those_of_its_parts(real_graph):
    found = real_graph.findings(id="take.10")
    assert len([finding for finding in found if finding.id.startswith("pb:take.10.ARG")]) >= 5
    everything = real_graph.findings(source="VerbNet")
    for id in ("other_cos-45.4", "run-51.3.2", "get-13.5.1"):
        keys = {each.key for each in real_graph.verb_class(id).with_subclasses}
        expected = [finding for finding in everything if {finding.id, finding.id.rpartition(".")[0]} & keys]
        assert real_graph.findings(source="verbnet", id=id) == expected


def test_show_quotes_semlink(cli, real_graph_folder):
    assert (
        "require-103 in the frame file; SemLink says Pivot"
        in cli("show", "take.10", graph=real_graph_folder).stdout
    )


def test_show_names_the_other_bearer_of_an_id(cli, real_graph_folder):
    first = cli("show", "overhang.01", graph=real_graph_folder)
    second = cli("show", "overhang.01~2", "--format", "csv", graph=real_graph_folder)
    assert "also to overhang.01~2 (frames/hang.xml:" in first.stdout
    assert "also to overhang.01 (frames/overhang.xml:" in second.stderr


def test_show_lists_the_rolesets_of_subclasses(cli, sample_graph_folder):
    assert "Rolesets in give-13.1-1\n  sell.01" in cli("show", "give-13.1", graph=sample_graph_folder).stdout


def test_expand_knows_a_verb_in_any_spelling(real_graph):
    expansion = Expansion(real_graph)
    for verb, roleset in [("give-up", "give_up.07"), ("e-mail", "email.01"), ("take place", "take_place.03")]:
        assert expansion.propose([verb]) == [] and roleset in expansion.why_none(verb)
    assert {proposal.verb for proposal in expansion.propose(["Pan fry", "december"])} == {
        "pan-fry",
        "December",
    }
    assert "resign.01" not in expansion.why_none("re-sign")


def test_align_gives_pairs_with_evidence(cli, sample_graph_folder):
    answer = json.loads(
        cli("--graph", sample_graph_folder, "align", "buy.01", "sell.01", "--format=json").stdout
    )
    pairs = {(pair["left"], pair["right"]) for pair in answer["pairs"]}
    assert {("ARG0", "ARG2"), ("ARG1", "ARG1"), ("ARG2", "ARG0")} <= pairs
    assert all(pair["evidence"] and 0 < pair["confidence"] <= 1 for pair in answer["pairs"])


def test_unrelated_rolesets_align_to_nothing_and_say_why(sample_graph):
    alignment = sample_graph.align("eat.01", "sell.01")
    assert not alignment and list(alignment) == []
    assert {why for _, _, why in alignment.unpaired} == {"they share no metaframe"}


def test_translation_goes_both_ways(sample_graph):
    [english, *_] = sample_graph.translate("myydä.1", to="en")
    assert english.id == "sell.01" and ("ARG0", "ARG0") in {(pair.left, pair.right) for pair in english}
    assert sample_graph.translate("sell.01", to="fi")[0].id == "myydä.1"
    assert sample_graph.translate("sell.01", to="en") == []


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        (("show", "buy.99"), 1, "did you mean buy.01"),
        (("align", "buy.01", "get-13.5.1"), 1, "is a verb class, not a roleset"),
        (("align", "buy.01"), 2, "Missing argument"),
        (("findings", "--code", "nonsense"), 1, "the codes are"),
        (("search", "x" * 501), 1, "limit of 500"),
        (("nonsense",), 2, "No such command"),
    ],
)
def test_an_error_is_one_line(cli, sample_graph_folder, command, status, cause):
    result = cli(*command, graph=sample_graph_folder)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1)
    assert cause in result.stderr


def test_the_demo_never_stands_in_for_the_real_graph(cli, tmp_path):
    demo = cli("demo", "--into", tmp_path / "sample", graph=tmp_path / "real")
    rows = {line.split()[0]: line.split()[1:] for line in demo.stdout.splitlines() if "ARG" in line}
    assert list(rows) == ["buy.01", "sell.01", "ostaa.1", "myydä.1"]
    assert rows["buy.01"] == rows["ostaa.1"] != rows["sell.01"] == rows["myydä.1"]
    assert "lexgraph build" in demo.stdout
    assert "run `lexgraph build`" in cli("show", "buy.01", graph=tmp_path / "real").stderr


@pytest.mark.parametrize("command", [*ANSWERING, ("--help",)], ids=" ".join)
def test_a_look_up_loads_no_heavy_library(sample_graph_folder, command):
    arguments = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "lexgraph",
        "--graph",
        sample_graph_folder,
        *command,
    ]
    imports = subprocess.run(arguments, capture_output=True, encoding="utf-8", check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "pyoxigraph" in loaded
    assert not loaded & {"rdflib", "networkx", "numpy", "lxml", "duckdb", "pyarrow", "starlette", "requests"}
    assert "lexgraph.model" not in loaded


@given(st.text(max_size=40))
def test_any_text_gives_hits_or_a_clear_error(sample_graph, typed):
    assert all(hit.id for hit in sample_graph.search(typed))
    try:
        assert sample_graph.identify(typed).thing.file
    except LexgraphError as error:
        assert "\n" not in str(error)


@given(st.text(min_size=1, max_size=30))
def test_any_id_has_an_iri_that_leads_back_to_it(id):
    assert Iris().key(NamedNode(Iris().iri(f"pb:{id}")).value) == f"pb:{id}"


def test_spellings_meet():
    assert {search_key(text) for text in ("look_up.05", "Look-Up-5", " look up 05 ")} == {"look up 5"}


def test_text_that_is_not_utf8_is_only_an_unknown_word(sample_graph):
    assert sample_graph.search("zzz\udcff") == []
    with pytest.raises(LexgraphError, match="no roleset"):
        sample_graph.identify("zzz\udcff")
    with pytest.raises(LexgraphError, match="no language"):
        sample_graph.search("buy", "\udcff")


def test_a_long_cell_goes_on_below_and_loses_nothing():
    names = ", ".join(f"self-mover.{number}.ARG0" for number in range(40))
    firsts, seconds = zip(*wrapped([("Goal", names)]), strict=True)
    assert "".join(firsts) == "Goal" and " ".join(seconds) == names and max(map(len, seconds)) <= 60
