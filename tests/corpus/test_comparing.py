import json

import pytest
from click.testing import CliRunner

from lexgraph.annotations.scoring import AnnotatedPredicate, Scorer
from lexgraph.cli import lexgraph as command
from lexgraph.errors import InputError, LexgraphError

GOLD = "(A1* *) (V*) (A0*) (C-A1* *)"
BIO = {"words": ["Figs", "Ann", "wanted"], "verbs": [{"verb": "wanted", "tags": ["B-ARG1", "B-ARG0", "B-V"]}]}


def props(*sentences):
    """Each is its target verb, or `-`, and its column."""
    lines = []
    for verb, column in sentences:
        lines += [
            f"{verb if '(V' in cell else '-'} {cell}" if verb != "-" else "-" for cell in column.split()
        ]
        lines.append("")
    return "\n".join(lines)


@pytest.fixture
def compared(empty, tmp_path):
    def compare(first, second, suffixes=("props", "props")):
        paths = [tmp_path / f"{name}.{suffix}" for name, suffix in zip("ab", suffixes, strict=True)]
        for path, text in zip(paths, (first, second), strict=True):
            path.write_text(text)
        return empty.compare(*paths)

    return compare


@pytest.mark.parametrize(
    ("verb", "column", "counts"),
    [
        ("say", GOLD, (3, 3, 3)),
        ("say", "(A1* *) (V*) (A0*) * *", (2, 3, 3)),  # a piece is missing
        ("say", "(A1* *) (V*) (A0*) (A1* *)", (2, 3, 4)),  # two arguments are not one in two pieces
        ("say", "(C-A1* *) (V*) (A0*) (C-A1* *)", (3, 3, 3)),  # a continuation of nothing begins one
        ("say", "(A1* *) (V*) (C-V*) (C-A1* *)", (2, 3, 2)),
        ("tell", GOLD, (1, 3, 1)),
        ("-", GOLD, (1, 3, 1)),
    ],
)
def test_spans_are_scored_by_the_rules_of_conll_2005(compared, verb, column, counts):
    other = ("go", "(A0*) (V*)")
    comparison = compared(props(other, ("say", GOLD)), props(other, (verb, column)))
    assert comparison.scores["conll2005"][:3] == counts
    assert comparison.scores["conll2005-perfect"].f1 == (1 if counts == (3, 3, 3) else 0.5)
    assert comparison.scores["senses"].f1 is None
    for scores in (comparison.by_role, comparison.by_verb):
        assert tuple(sum(score[field] for score in scores.values()) for field in range(3)) == counts


def test_a_predicate_that_the_gold_lacks_costs_nothing_in_conll_2005(compared):
    other = ("go", "(A0*) (V*)")
    scores = compared(props(other, ("-", GOLD)), props(other, ("say", GOLD))).scores
    assert (scores["conll2005"][:3], scores["numbered"][:3]) == ((1, 1, 1), (1, 1, 4))


def test_files_without_words_must_have_sentences_of_one_length(compared):
    with pytest.raises(InputError, match=r"b.props:1: this sentence has 2 words.*has 6"):
        compared(props(("say", GOLD)), props(("say", "(A0*) (V*)")))


def test_a_labellers_json_is_scored_against_gold_that_has_lemmas_and_no_words(compared):
    comparison = compared(props(("want", "(A1*) (A0*) (V*)")), json.dumps(BIO), ("props", "json"))
    assert (comparison.scores["conll2005"].f1, list(comparison.by_verb)) == (1, ["want"])


def test_a_head_is_right_anywhere_in_the_other_sides_span(compared, data):
    words = ["Aino", "bought", "a", "canoe", "from", "the", "baker"]
    tags = ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "B-ARG3", "I-ARG3", "I-ARG3"]
    labelled = json.dumps({"words": words, "verbs": [{"verb": "bought", "tags": tags}]})
    comparison = compared((data / "english.conllu").read_text(), labelled, ("conllu", "json"))
    assert [each[3:] for each in comparison.disagreements] == [("argument", "7 baker", "ARG2", "ARG3")]
    assert (comparison.heads_in_spans, comparison.scores["conll2005"].f1) == (True, None)
    assert [comparison.by_role[role][:3] for role in ("ARG1", "ARG2", "ARG3")] == [
        (1, 1, 1),
        (0, 1, 0),
        (0, 0, 1),
    ]


def test_graphs_are_paired_by_their_concepts_in_any_order(compared):
    first = "(w / want-01 :ARG0 (g / girl) :ARG1 (s / sell-01 :ARG0 g))"
    second = "(s / sell-01 :ARG2 (g / girl) :ARG1-of (w / want-01 :ARG0 g))"
    differences = compared(first, second, ("amr", "amr")).disagreements
    assert [each[2:] for each in differences] == [("sell", "argument", "girl", "ARG0", "ARG2")]
    with pytest.raises(LexgraphError, match="another AMR"):
        compared(first, json.dumps(BIO), ("amr", "json"))


def test_kappa_is_split_into_identification_and_classification():
    """Of ten words both mark three, and one a fourth. They agree on two of the three labels."""
    scorer = Scorer()
    first = AnnotatedPredicate(5, "buy.01", [(1, "A0"), (2, "A1"), (3, "AM-TMP"), (4, "A2")])
    second = AnnotatedPredicate(5, "buy.01", [(1, "ARG0"), (2, "ARG1"), (3, "ARGM-LOC")])
    scorer.add([first, AnnotatedPredicate(9, "eat.01", [(1, "A0")])], [second], words=10)
    kappas = {each[:2]: each[2:] for each in scorer.kappas()}
    assert kappas["identification", True] == pytest.approx((10, 0.9, 0.35**2 + 0.65**2, 0.355 / 0.455))
    assert kappas["classification", True] == pytest.approx((3, 2 / 3, 10 / 36, 14 / 26))
    assert kappas["combined", True][:2] == (10, 0.8)
    assert kappas["classification", False] == (2, 1, 0.5, 1)
    assert kappas["identification", False][:3] == pytest.approx((10, 0.9, 0.25**2 + 0.75**2))
    scorer.add([first], [second])
    assert [each.kappa is None for each in scorer.kappas()[:3]] == [True, False, True]


def test_the_command_scores_by_role_by_verb_and_by_decision(data, tmp_path):
    other = tmp_path / "other.conllu"
    other.write_text(
        (data / "english.conllu").read_text().replace("sell.01", "pay.01").replace("ARG2", "ARG3")
    )

    def run(*options):
        arguments = ["corpus", "compare", str(data / "english.conllu"), str(other), *options]
        return CliRunner().invoke(command, arguments, catch_exceptions=False).stdout

    assert "ARG2,,0.0,0.0,0,1,0" in run("--by", "role", "--format", "csv")
    verbs = {row["verb"]: row for row in json.loads(run("--by", "verb", "--format", "json"))}
    assert (verbs["sell"]["f1"], verbs["sell"]["senses_f1"], verbs["buy"]["correct"]) == (1, 0, 5)
    whole = json.loads(run("--format", "json"))
    assert (whole["by_role"]["ARG0"]["f1"], whole["kappas"][0]["kappa"]) == (1, 1)
    assert "identification" in run()
