"""`convert`, on the sample lexicon and then on the real one."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import lexgraph
from evaluation import conversion
from lexgraph.checker import check
from lexgraph.cli import lexgraph as command
from lexgraph.errors import InputError, LexgraphError

INPUTS = Path(__file__).parents[1] / "inputs"
FINNISH = """1 Aino Aino PROPN N _ 2 nsubj 2:PBArg_0 _
2 osti ostaa VERB V _ 0 root _ PBSENSE=ostaa.1
3 veneen vene NOUN N _ 2 dobj 2:PBArg_1|2:xsubj _
""".replace(" ", "\t")
SPANS = """d 0 0 Boys  NNS * -   -      (ARG0*)
d 0 1 who   WP  * -   -      (R-ARG0*)
d 0 2 buy   VBP * buy buy.01 (V*)
d 0 3 today NN  * -   -      (ARGM-TMP*)
d 0 4 too   RB  * -   -      (C-ARG0*)
"""


@pytest.fixture
def converted(sample_graph, tmp_path):
    def convert(text, graph=sample_graph, **options):
        (tmp_path / "in").write_bytes(text.encode())
        return graph.convert(tmp_path / "in", **options)

    return convert


def codes(result):
    return [case.code for case in result.cases]


@pytest.mark.parametrize(
    ("to", "name", "role"),
    [
        ("framenet", "Commerce_buy", "Buyer"),
        ("verbnet", "get-13.5.1", "Agent"),
        ("sell.01", "sell.01", "ARG2"),
    ],
)
def test_only_labels_change_references_and_continuations_too(converted, to, name, role):
    text = "\ufeff" + SPANS.replace("\n", "\r\n")
    header = "" if to == "sell.01" else f"# lexgraph_labels = {to}\r\n"
    wanted = "\ufeff" + header + text[1:].replace("ARG0", role).replace("buy.01", name)
    assert converted(text, to=to).text == wanted


def test_both_sides_of_an_event_get_the_same_metaroles(converted):
    bought, sold = (
        converted(f"(x / {event} (b / boy))", to="metaroles").text
        for event in ("buy-01 :ARG0", "sell-01 :ARG2")
    )
    assert bought == sold and ":Buyer (b / boy)" in sold


def test_a_restated_graph_has_its_inverse_roles_renumbered(converted):
    result = converted(
        "(b / boy :ARG0-of (x / buy-01~e.2 :ARG2 (g / girl)) :mod (c / covid-19))", to="sell.01"
    )
    assert result.text == "(b / boy :ARG2-of (x / sell-01~e.2 :ARG0 (g / girl)) :mod (c / covid-19))"


@pytest.mark.parametrize(
    ("concept", "to"), [("hate-01", "love.01"), ("drink-01", "eat.01"), ("kill-01", "die.01")]
)
def test_an_opposite_a_sibling_or_a_cause_is_never_restated(converted, concept, to):
    result = converted(text := f"(x / {concept} :ARG1 (b / boy))", to=to, doubtful=True)
    assert (result.text, result.unrelated, result.cases) == (text, 1, [])


def test_what_cannot_be_mapped_is_left_marked_and_counted(converted):
    text = "(b / buy-01 :ARG0 (x / zorble-01 :ARG0 b) :ARG6 (y / boy))"
    result = converted(text, to="framenet")
    assert result.text.splitlines()[1:] == [
        "# lexgraph_unmapped = b:buy.01:ARG6 x:zorble.01",
        "(b / Commerce_buy :Buyer (x / zorble-01 :ARG0 b) :ARG6 (y / boy))",
    ]
    assert (result.converted, result.left, result.arguments, result.unmapped_arguments) == (1, 1, 2, 1)
    assert codes(result) == ["argument-unmapped", "roleset-unknown"]
    restated = converted(text, to="sell.01")
    assert (restated.text, restated.left) == (f"# lexgraph_unmapped = b:buy.01\n{text}", 1)


@pytest.mark.parametrize("name", ["conll2009.conll09", "bio-json.json", "amr-corpus.amr"])
def test_a_file_with_frames_is_not_taken_for_propbanks(converted, name):
    text = converted((INPUTS / name).read_text(), to="framenet").text
    with pytest.raises(InputError, match="labels of framenet"):
        converted(text, to="verbnet")


def test_a_stand_off_line_is_marked_in_its_annotators_column(converted):
    lines = [
        "a.parse 0 1 gold buy buy.01 ----- 0:1-ARG0 1:0-rel",
        "a.parse 1 1 gold have have.LV ----- 1:0-rel",
    ]
    assert converted("\n".join(lines), to="framenet").text.splitlines() == [
        "a.parse 0 1 gold@labels-framenet buy Commerce_buy ----- 0:1-Buyer 1:0-rel",
        "a.parse 1 1 gold@unmapped-framenet have have.LV ----- 1:0-rel",
    ]


def test_finnish_converts_and_an_english_roleset_keeps_its_prefix_there(converted, sample_graph, tmp_path):
    assert "2:PBArg_Goods|2:xsubj" in converted(FINNISH, to="framenet").text
    text = converted(FINNISH, to="sell.01").text
    assert text == FINNISH.replace("ostaa.1", "pb:sell.01").replace("PBArg_0", "PBArg_2")
    (tmp_path / "sold.conllu").write_text(text)
    assert check(sample_graph, tmp_path / "sold.conllu") == []


def test_thresholds_only_narrow(converted):
    result = converted(FINNISH, to="framenet", stated_only=True)
    assert (result.converted, codes(result)) == (0, ["below-threshold"])
    assert converted(SPANS, to="framenet", stated_only=True).converted == 1


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("conll2012.gold_conll", "bio-json", "would lose .*trees.* NE; .*--drop documents,ne,parse,xpos"),
        ("conll2012.gold_conll", "conll2009", "needs the arguments' heads"),
        ("conll2005.props", "bio-json", "needs the words.*--words"),
        ("conllup-merged.conllup", "conllu", "would lose the arguments' spans"),
        ("amr-corpus.amr", "conllu", "cannot become another format"),
        ("bio-json.json", "xml", "no format that is written"),
    ],
)
def test_a_format_that_would_lose_something_is_refused(sample_graph, tmp_path, name, format, message):
    with pytest.raises(LexgraphError, match=message):
        sample_graph.convert(INPUTS / name, tmp_path / "out", format=format)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "format", "through"),
    [
        ("conll2012.gold_conll", "conll2012", "conllup"),
        ("conll2009.conll09", "conll2009", "conllu"),
        ("conll2005.props", "conll2005", "conll2012"),
    ],
)
def test_nothing_is_lost_on_the_way_through_another_format(converted, name, format, through):
    text = (INPUTS / name).read_text()
    between = converted(text, format=through).text
    back = converted(between, format=format).text
    assert "# propbank_release = " in between
    assert [
        word for line in back.splitlines() if "propbank_" not in line for word in line.split()
    ] == text.split()


def test_words_merge_a_stand_off_file_with_its_treebank(sample_graph, tmp_path):
    merged = (INPUTS / "conllup-merged.conllup").read_text()
    rows = ("\t".join(line.split("\t")[:10]) for line in merged.splitlines()[1:])
    (tmp_path / "de.conllu").write_text("\n".join(rows))
    assert sample_graph.convert(INPUTS / "conllup-up2.conllup", words=tmp_path / "de.conllu").text == merged


def test_the_command_converts_a_folder_and_lists_its_cases(sample_graph_folder, tmp_path):
    (folder := tmp_path / "old").mkdir()
    (folder / "a.txt").write_text(SPANS + "\n" + SPANS.replace("buy.01", "buy.99"))
    (folder / "notes.md").write_text("Ours.")
    options = ["--to", "framenet", "--format", "conllup", "--format", "json", "--graph", sample_graph_folder]
    result = CliRunner().invoke(command, [*map(str, ["convert", folder, "-o", tmp_path / "new", *options])])
    assert [(case["line"], case["code"]) for case in json.loads(result.stdout)] == [(9, "roleset-unknown")]
    assert "1 predicate converted to framenet" in result.stderr
    assert "Commerce_buy\tBuyer:1-1|R-Buyer:2-2" in (tmp_path / "new/a.conllup").read_text()
    assert (tmp_path / "new/notes.md").read_text() == "Ours."


@pytest.mark.parametrize(
    ("to", "restated", "doubtful"),
    [
        ("sell.01", ["buy-01", "purchase-01"], ["get-01", "bribe-01", "compensate-01"]),
        ("kill.01", ["murder-01"], []),
        ("murder.01", [], ["kill-01"]),
        ("lend.01", ["borrow-01"], ["give-01"]),
    ],
)
def test_a_more_general_or_merely_inferred_event_is_not_restated(
    converted, real_graph, to, restated, doubtful
):
    text = "\n\n".join(f"(x / {concept} :ARG0 (b / boy))" for concept in restated + doubtful)
    result = converted(text, real_graph, to=to)
    assert (result.converted, codes(result)) == (len(restated), ["doubtful"] * len(doubtful))
    assert converted(text, real_graph, to=to, doubtful=True).left == 0


def test_a_use_gets_the_frame_of_its_usual_sense_or_none(converted, real_graph):
    graphs = [
        "(k / kill-01 :ARG0 (b / boy))",
        "(b / be-01 :ARG1 (x / boy))",
        "(f / found-01 :ARG0 (b / boy))",
    ]
    text = converted("\n\n".join(graphs), real_graph, to="framenet").text
    assert all(part in text for part in ("Killing :Killer", "be-01 :ARG1", "Intentionally_create :Creator"))


def test_a_causative_frame_and_its_inchoative_are_told_apart(converted, real_graph):
    rows = "d 0 0 Costs NNS * - - ({}*)\nd 0 1 increased VBD * increase increase.01 (V*)\n"
    frames = [
        converted(rows.format(role), real_graph, to="framenet").text.split()[-2] for role in ("ARG0", "ARG1")
    ]
    assert frames == ["Cause_change_of_position_on_a_scale", "Change_position_on_a_scale"]


def test_a_verb_whose_senses_differ_is_guessed_only_on_request(converted, real_graph):
    text = json.dumps({"verbs": [{"tags": ["B-ARG0", "B-V"]}], "words": ["We", "bought"]})
    assert codes(converted(text, real_graph, to="framenet")) == ["sense-unassigned"]
    assert '"B-Buyer"' in converted(text, real_graph, to="framenet", doubtful=True).text


def test_the_labelled_sample_is_still_converted_as_well(real_graph):
    counts = conversion.score(real_graph)
    assert counts.total() == conversion.SIZE and counts["right"] >= 135
    assert counts["wrong frame"] + counts["wrong element"] <= 42


def test_a_column_that_some_sentences_lack_comes_back_blank(converted):
    text = f"{SPANS.replace('buy buy.01', 'buyer buy.01')}\n{SPANS}"
    back = converted(converted(text, format="conllup").text, format="conll2012").text
    assert {line.split()[6] for line in back.splitlines() if line.startswith("d ")} == {"-", "buy"}


def test_a_review_of_two_rolesets_admits_an_event_and_one_of_two_roles_does_not(
    converted, sample_sources, tmp_path
):
    graph = lexgraph.build(tmp_path / "graph", source=sample_sources, workspace=tmp_path / "workspace")
    text = "(p / pay-01 :ARG0 (b / boy))"
    graph.reviews.reject("pay.01.ARG2", "sell.01.ARG0")
    assert codes(converted(text, graph, to="sell.01")) == ["doubtful"]
    graph.reviews.accept("pay.01", "sell.01")
    assert converted(text, graph, to="sell.01").text == "(p / sell-01 :ARG2 (b / boy))"
