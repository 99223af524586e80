"""Alternations, fillers, concordances and agreement, on corpora of this format and of the first."""

import csv
import io
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

import lexgraph
from lexgraph.corpus.alternations import alternations
from lexgraph.corpus.api import Corpora
from lexgraph.corpus.valences import read_pattern
from lexgraph.errors import GraphError, UnknownIdError

# A workspace as release 0.1.0 wrote it, and the file that it was made of.
FORMAT_1 = Path(__file__).with_name("format-1")
CLAUSES = FORMAT_1 / "clauses.conllu"
SENTENCES = CLAUSES.read_text("utf-8").strip().split("\n\n")


@pytest.fixture(scope="module", params=["stored in format 1", "added now"])
def clauses(request, tmp_path_factory, sample_graph):
    corpora = Corpora(tmp_path_factory.mktemp("clauses"), sample_graph)
    if request.param == "added now":
        corpora.add("clauses", CLAUSES, jobs=1)
    else:
        shutil.copytree(FORMAT_1 / "corpora", corpora.workspace / "corpora")
    return corpora


def written(path, sentences):
    path.write_text("\n\n".join(sentences) + "\n\n", "utf-8")
    return path


def fillers(profile, name):
    return next(usage.fillers for usage in profile.roles if usage.role == name)


def test_a_clause_is_neither_an_omitted_object_nor_an_oblique(clauses):
    profile = clauses.profile("pay.01")
    assert profile.patterns == [("ARG0 V ARG3[to]", 3), ("ARG0 V", 1), ("ARG0 V ARG3", 1)]
    assert profile.alternations == [
        ("object omission", ("ARG0 V ARG3", 1), ("ARG0 V", 1)),
        ("object-oblique", ("ARG0 V ARG3", 1), ("ARG0 V ARG3[to]", 1)),
    ]


def test_files_can_be_added_to_a_corpus_of_format_1(empty, tmp_path):
    shutil.copytree(FORMAT_1 / "corpora", empty.workspace / "corpora")
    empty.add("clauses", written(tmp_path / "more.conllu", SENTENCES[1:4]), jobs=1)
    profile = empty.profile("pay.01")
    assert (profile.instances, empty.senses("pay")[0].count, empty.concordance("pay.01", limit=1).total) == (
        8,
        8,
        8,
    )
    assert [found.second for found in profile.alternations] == [("ARG0 V", 1), ("ARG0 V ARG3[to]", 2)]


@pytest.mark.parametrize(
    ("pos", "voice", "stored", "kinds"),
    [
        ("v", "active", ["ARG0 < \tARG1 > ", "ARG1 < "], {"causative-inchoative"}),
        ("v", "active", ["ARG0 < \tARG1 > ", "ARG1 ^ "], set()),  # the thing to do
        ("", "", ["ARG0 < \tARG1 > ", "ARG1 < "], set()),  # the second may be a noun
        ("v", "", ["ARG1 < \tARG4 > ", "ARG1 < "], set()),  # without a tree, `to Rome` looks like an object
        ("v", "active", ["ARG0 < \tARG1 > ", "ARG0 < \tARG9 > "], set()),  # a class has no name for ARG9
        (
            "v",
            "active",
            ["ARG0 < \tARG2 > \tARG1 > ", "ARG0 < \tARG2 > \tARG1 ~ that", "ARG0 < \tARG2 > "],
            set(),
        ),
        ("v", "active", ["ARG0 < \tARG2 > \tARG1 > ", "ARG0 < "], set()),
    ],
)
def test_what_makes_an_alternation(pos, voice, stored, kinds):
    patterns = Counter(
        read_pattern(each, pos, voice, lambda role: role.replace("ARG9", "")) for each in stored
    )
    assert {found.kind for found in alternations(patterns)[0]} == kinds


def test_fillers_come_commonest_first_and_pronouns_can_be_hidden(clauses):
    assert fillers(clauses.profile("sell.01"), "ARG2") == [("i", "en", 2), ("aino", "en", 1)]
    first = clauses.profile("sell.01", limit=1)
    assert (fillers(first, "ARG2"), fillers(first, "ARG2").total, first.patterns.total) == (
        [("i", "en", 2)],
        2,
        2,
    )
    nouns = fillers(clauses.profile("sell.01", pronouns=False), "ARG2")
    assert (nouns, nouns.total) == ([("aino", "en", 1)], 1)


@pytest.mark.parametrize(
    ("id", "role", "filler", "predicates"),
    [
        ("sell.01", "ARG2", "me", ["They sold"]),
        ("sell.01", "ARG2", "I", ["They sold", "I was sold"]),
        ("sell.01", "", "Bakers", ["bakers who sell"]),
        ("sell.01", "ARG1", "me", []),
        ("sell.01", "R-ARG0", "", ["bakers who sell"]),
        ("sell.01", "r-a0", "who", ["bakers who sell"]),
        ("sell.01", "2", "aino", ["bakers who sell"]),
        ("sell.01", "recipient", "aino", ["bakers who sell"]),
        ("sell.01", "buyer", "aino", ["bakers who sell"]),
        ("give-13.1", "recipient", "aino", ["bakers who sell"]),
        ("give-13.1", "ARG2", "aino", ["bakers who sell"]),
        ("give-13.1", "R-Agent", "", ["bakers who sell"]),
    ],
)
def test_a_concordance_takes_roles_and_fillers_as_people_write_them(clauses, id, role, filler, predicates):
    lines = clauses.concordance(id, role=role, filler=filler)
    assert [f"{line.left} {line.predicate}" for line in lines] == predicates
    assert clauses.concordance(id, role=role, filler=filler, limit=1).total == len(predicates)


def test_a_role_that_the_roleset_lacks_is_an_error(clauses):
    with pytest.raises(UnknownIdError, match=r"no role called 'eater'; it has ARG0 \("):
        clauses.concordance("sell.01", role="eater")


def test_the_commands_give_totals_and_whole_csvs(cli, empty, sample_graph_folder, tmp_path):
    many = [SENTENCES[5].replace("bread", f"loaf{number}") for number in range(60)]
    empty.add("many", written(tmp_path / "many.conllu", many), jobs=1)

    def run(*arguments):
        return cli("corpus", *arguments, graph=sample_graph_folder, workspace=empty.workspace)

    def rows(*arguments):
        return list(csv.reader(io.StringIO(run(*arguments, "--format", "csv").stdout)))[1:]

    assert "(the first 10 of 60)" in run("profile", "sell.01").stdout
    assert [row[1] for row in rows("profile", "sell.01", "--no-pronouns") if row[0] == "filler"] == [
        "ARG1"
    ] * 60
    assert ["total", "ARG1", "filler", "60"] in rows("profile", "sell.01", "--limit", "1")
    assert json.loads(run("profile", "sell.01", "--format", "json").stdout)["roles"][1]["fillers_total"] == 60
    notes = run("concordance", "sell.01", "--role", "recipient").stderr
    assert ("recipient as ARG2" in notes, "the first 50 of 60 instances" in notes) == (True, True)
    assert len(rows("concordance", "sell.01")) == 60
    for command in ("profile", "concordance"):
        assert "`lexgraph events Commerce_sell`" in run(command, "Commerce_sell").stderr


@pytest.mark.parametrize("part", [SENTENCES[:3], SENTENCES[4:], SENTENCES[::4]])
def test_a_text_agrees_with_any_part_of_itself(clauses, tmp_path, part):
    path, rest = written(tmp_path / "part.conllu", part), len(SENTENCES) - len(part)
    for sides, only in ((("clauses", path), (rest, 0)), ((path, CLAUSES), (0, rest))):
        found = clauses.compare(*sides)
        assert (found.scores["strict"].f1, found.disagreements, found.shared_sentences) == (1, [], len(part))
        assert (found.only_first, found.only_second) == only
        modifiers = found.scores["modifiers"]
        assert (modifiers.precision, modifiers.recall, modifiers.f1) == (None, None, None)


@pytest.mark.parametrize(("bare", "is_stored"), [({0, 4}, True), ({7}, False), (set(range(8)), False)])
def test_a_sentence_left_without_predicates_is_a_miss(empty, tmp_path, bare, is_stored):
    sentences = [
        "\n".join("\t".join([*row.split("\t")[:10], "_"]) for row in sentence.splitlines())
        if number in bare
        else sentence
        for number, sentence in enumerate(SENTENCES)
    ]
    other = written(tmp_path / "other.conllu", sentences)
    if is_stored:
        empty.add("other", other, jobs=1)
    found = empty.compare(CLAUSES, "other" if is_stored else other)
    assert (found.scores["senses"][:3], found.unshared_sentences) == ((8 - len(bare), 8, 8 - len(bare)), 0)


def test_labels_of_different_releases_are_migrated_before_they_are_compared(
    cli, empty, sample_graph_folder, tmp_path
):
    for name, release, labels in (
        ("old", "2.1.5", "payment.01 ----- 2:1-ARG1"),
        ("new", "", "pay.01 ----- 2:1-ARG2"),
    ):
        (tmp_path / f"{name}.prop").write_text(f"a.parse 0 1 gold pay {labels} 1:0-rel\n")
        empty.add(name, tmp_path / f"{name}.prop", release=release, jobs=1)
    assert empty.compare("old", "new").scores["strict"][:3] == (2, 2, 2)
    with pytest.raises(GraphError, match=r"2\.1\.5 and 3\.1 needs the graph"):
        Corpora(empty.workspace).compare("old", "new")
    result = cli(
        "corpus",
        "compare",
        "old",
        "new",
        "--format",
        "csv",
        graph=sample_graph_folder,
        workspace=empty.workspace,
    )
    assert ("modifiers,,,,,0,0,0" in result.stdout, "releases differ" in result.stderr) == (True, True)


def test_a_draft_counts_the_instances_that_use_it(sample_graph_folder, sample_sources, tmp_path):
    before = lexgraph.open(sample_graph_folder, workspace=tmp_path / "work")
    before.drafts.create("wug", copy="sell.01")
    uses = [SENTENCES[5].replace("sell", "wug").replace("bread", f"loaf{number}") for number in range(7)]
    before.corpora.add("mine", written(tmp_path / "wug.conllu", uses), jobs=1)
    assert before.corpora.profile("wug.01").instances == 7
    graph = lexgraph.build(tmp_path / "graph", source=sample_sources, workspace=tmp_path / "work")
    corpora = graph.corpora
    assert (corpora.profile("wug.01").instances, corpora.senses("wug")) == (7, [("wug.01", 7)])
    assert (len(corpora.concordance("draft:wug.01", role="1")), corpora.unresolved("mine")) == (7, {})
    stored = fillers(graph.usage("wug.01")[0].profile, "ARG1")
    assert (len(stored), stored.total) == (5, 7)


def test_a_comparison_names_the_files_that_it_passes_over(cli, tmp_path):
    written(tmp_path / "a.conllu", SENTENCES)
    (tmp_path / "b.ann").write_text("T1\tBuyer 0 4\tAino\n")
    result = cli("corpus", "compare", tmp_path, CLAUSES)
    assert (result.returncode, f"Passed over: {tmp_path / 'b.ann'}." in result.stderr) == (0, True)


def test_a_review_and_a_removal_reach_the_answers_at_once(cli, data, sample_sources, tmp_path):
    places = {"graph": tmp_path / "graph", "workspace": tmp_path / "work"}
    places["workspace"].mkdir()
    graph = lexgraph.build(places["graph"], source=sample_sources, workspace=places["workspace"])
    graph.corpora.add("mine", data / "english.conllu", jobs=1)
    (bought,) = graph.usage("buy.01")
    before = graph.corpora.profile("get-13.5.1").instances
    graph.reviews.reject("buy.01", "get-13.5.1")
    assert graph.corpora.profile("get-13.5.1").instances == before - bought.profile.instances < before
    assert cli("corpus", "remove", "mine", **places).returncode == 0
    graph.refresh()
    assert graph.usage("buy.01") == []
