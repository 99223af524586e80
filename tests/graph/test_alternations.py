"""Alternations and compared classes, in Python and by command."""

import csv
import io
import json

import pytest
from click.testing import CliRunner

import lexgraph
from evaluation.alternations import scores
from lexgraph.cli import lexgraph as command
from lexgraph.errors import UnknownIdError
from lexgraph.graph import browse
from lexgraph.slots import spelt


def test_a_verb_a_roleset_and_a_class_have_the_same_alternation(sample_graph):
    for asked in ("sell", "Sold", "sell.01", "give-13.1-1", "13.1"):
        (dative,) = sample_graph.alternations(asked)
        assert dative.name == "dative"
        assert dative.examples == ("Eero lent a ladder to the painter.", "Eero lent the painter a ladder.")
        assert dative.arguments == ("ARG0 V ARG1 {to} ARG2", "ARG0 V ARG2 ARG1")
    (unnumbered,) = sample_graph.alternations("lend")
    assert (unnumbered.roleset, unnumbered.second[1:3]) == (None, ("Agent V Recipient Theme", ""))


def test_an_empty_answer_says_why(sample_graph):
    assert sample_graph.alternations("glorp").note == "'glorp' is not listed in VerbNet"
    assert "no English verb" in sample_graph.alternations("myydä.1").note
    eating = sample_graph.alternations("eat")
    assert (eating, [each.id for each in eating.classes_without]) == ([], ["eat-39.1"])
    with pytest.raises(UnknownIdError, match=r"sell\.01"):
        sample_graph.alternations("sell.99")
    with pytest.raises(UnknownIdError, match="did you mean dative"):
        sample_graph.alternation("datival")


def test_an_alternation_is_found_by_its_other_names_and_a_slip_is_named(sample_graph):
    assert sample_graph.alternation("Spray/load alternation").name == "locative"
    assert sample_graph.alternation("causative").name == "causative-inchoative"
    assert sample_graph.alternations("datve").note.endswith("with such a name: dative")
    assert sample_graph.alternations("to sell").names == ["dative"]


def test_a_verb_that_takes_two_alternations_in_two_senses_is_named(real_graph):
    dative = real_graph.alternation("dative")
    assert not dative.table(also="benefactive")
    assert "rent" in dative.in_other_senses("benefactive")


def test_an_idiom_and_a_verb_in_another_spelling_are_listed(real_graph):
    for asked in ("take place", "take_place.03"):
        assert {(each.name, each.roleset.id) for each in real_graph.alternations(asked)} == {
            ("there-insertion", "take_place.03")
        }
    for asked in ("email", "e-mail", "email.01"):
        assert [(each.name, each.roleset.id) for each in real_graph.alternations(asked)] == [
            ("dative", "email.01")
        ]
    assert "e-mail.v (Contacting)" in real_graph.valence("email.01").units
    (row,) = (row for row in real_graph.table("occur-48.3") if row.verb == "take place")
    assert (row.roleset, row.is_member) == ("take_place.03", True)


def test_reviews_count_at_once(sample_graph_folder, tmp_path):
    graph = lexgraph.open(sample_graph_folder, workspace=tmp_path)
    graph.reviews.reject("sell.01.ARG2", "give-13.1-1.Recipient")
    assert graph.alternations("sell.01")[0].second.arguments == "ARG0 V Recipient ARG1"
    graph.reviews.reject("sell.01", "give-13.1-1")
    assert graph.alternations("sell.01") == []
    assert [(each.name, each.roleset) for each in graph.alternations("sell")] == [("dative", None)]


def test_the_commands_give_pythons_tables(sample_graph, sample_graph_folder):
    def run(*arguments):
        result = CliRunner().invoke(command, [*arguments, "--graph", str(sample_graph_folder)])
        assert result.exit_code == 0, result.output
        return result.stdout

    for arguments, table in [
        (["alternations"], sample_graph.alternation_index()),
        (["alternations", "sell"], sample_graph.alternations("sell")),
        (["alternations", "Dative"], sample_graph.alternation("dative").table()),
        (
            ["alternations", "dative", "--without", "middle"],
            sample_graph.alternation("dative").table(without="middle"),
        ),
        (["compare", "sell", "pay"], sample_graph.compare("give-13.1", "pay-68")),
        (["compare", "13.1"], sample_graph.nearest_classes("13.1")),
    ]:
        columns, rows = table.cells()
        header, *printed = csv.reader(io.StringIO(run(*arguments, "--format", "csv")))
        assert (header, [row[:2] for row in printed]) == ([*columns], [[str(v) for v in r[:2]] for r in rows])
        assert printed and json.loads(run(*arguments, "--format", "json"))
        assert printed[0][0] in run(*arguments)
    assert "None is listed in VerbNet for eat-39.1." in run("alternations", "eat")


@pytest.mark.parametrize(
    ("asked", "has", "lacks"),
    [
        ("load", {"locative"}, {"dative", "causative-inchoative"}),
        ("donate", set(), {"dative"}),
        ("break.01", {"causative-inchoative", "middle", "instrument-subject", "resultative"}, {"conative"}),
        ("cut-21.1", {"conative", "middle"}, {"causative-inchoative"}),
        ("hit-18.1-1", {"conative", "with-against"}, {"middle", "causative-inchoative"}),
        ("hit-18.1", {"with-against"}, {"conative"}),
        ("touch-20", set(), {"conative", "middle", "causative-inchoative"}),
        ("appear", {"there-insertion", "locative-inversion"}, {"causative-inchoative"}),
        ("swarm", {"swarm"}, set()),
        ("dub-29.3.2", set(), {"resultative"}),
        ("devour", set(), {"unspecified-object"}),
    ],
)
def test_levins_own_examples(real_graph, asked, has, lacks):
    names = set(real_graph.alternations(asked).names)
    assert has <= names and not lacks & names


def test_each_roleset_has_its_own_numbers(real_graph):
    found = (each for id in ("load.01", "spray.01") for each in real_graph.alternations(id))
    load, spray = (each.second.arguments for each in found if each.name == "locative")
    assert (load, spray) == ("ARG0 V ARG1 {with} ARG2", "ARG0 V ARG2 {with} ARG1")


def test_every_alternation_has_verbs_and_is_inherited(real_graph):
    index = real_graph.alternation_index()
    assert len(index) >= 20
    for row in index:
        alternation = real_graph.alternation(row.name)
        assert len(alternation.verbs) == row.verbs > 0
        assert {sub for each in alternation.classes for sub in each.subclasses} <= set(alternation.classes)


def test_a_verb_that_lacks_an_alternation_in_one_class_may_have_it_in_another(real_graph):
    rows = real_graph.alternation("middle").table(also="conative", without="causative-inchoative")
    assert ("cut", "cut-21.1-1", "split-23.2") in rows and ("saw", "cut-21.1-1", "split-23.2") in rows
    assert {row.verb_class for row in rows} == {"cut-21.1-1"}


def test_alternations_agree_with_lava(real_graph):
    assert scores(real_graph)["all"] >= 0.85


def test_spray_and_fill_differ_first_in_the_locative(real_graph):
    comparison = real_graph.compare("spray", "fill")  # fill is in three classes, and one is named after it
    assert (comparison.left.id, comparison.right.id) == ("spray-9.7", "fill-9.8")
    found = {trait.name: (str(trait.left), str(trait.right)) for trait in comparison.traits}
    assert comparison.differences[0].name == "locative"
    assert found["Agent V Destination {with} Theme"] == ("yes", "yes")
    assert found["Theme V Destination"] == ("only in spray-9.7-1-1", "yes")
    assert found["Agent V Destination {in} Theme"] == ("not listed", "only in fill-9.8-1")


def test_a_class_compared_with_itself_loses_no_frame_and_has_no_difference(real_graph):
    tops = [entry.key for entry in browse.classes(real_graph.connection) if not entry.parent]
    for key in tops[::8]:
        comparison = real_graph.compare(key, key)
        frames = {spelt(f.slots) for each in comparison.left.with_subclasses for f in each.frames}
        shown = {each.text for t in comparison.traits if t.kind == "frame" for each in t.left.occurrences}
        assert (shown, comparison.differences) == (frames, [])


def test_nearest_classes_and_shared_verbs(real_graph):
    assert real_graph.nearest_classes("break-45.1")[0].verb_class == "bend-45.2"
    shared = real_graph.shared_verbs("carry-11.4")
    pushing = [row.verb for row in shared if row.verb_class == shared[0].verb_class == "push-12"]
    assert "shove" in pushing
    assert pushing == [row.verb for row in real_graph.shared_verbs("carry-11.4", "push-12")]
    assert pushing == real_graph.compare("carry-11.4", "push-12").shared_verbs
