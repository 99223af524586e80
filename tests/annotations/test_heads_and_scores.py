import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexgraph.annotations.conllu import Proposition
from lexgraph.annotations.heads import WORD_CLASS, claws_letter, find_head, penn_letter
from lexgraph.annotations.scoring import score
from lexgraph.ids import Label


def tagged(text):
    pairs = [token.split("/") for token in text.split()]
    return [word for word, _ in pairs], "".join(penn_letter(tag, word) for word, tag in pairs)


@pytest.mark.parametrize(
    ("text", "head"),
    [
        ("in/IN the/DT garden/NN doorway/NN", "doorway"),
        ("the/DT baker/NN 's/POS old/JJ boat/NN of/IN oak/NN", "boat"),
        ("the/DT man/NN who/WP sold/VBD it/PRP", "man"),
        ("that/IN the/DT man/NN has/VBZ sold/VBN it/PRP", "sold"),
        ("if/IN it/PRP is/VBZ very/RB cheap/JJ", "cheap"),
        ("to/TO paddle/VB home/RB", "paddle"),
    ],
)
def test_heads_by_part_of_speech(text, head):
    words, tags = tagged(text)
    assert find_head(tags, range(len(words))) == (words.index(head), "LINEAR")


def test_each_rule_is_tried_in_turn():
    _, tags = tagged("stood/VBD in/IN the/DT garden/NN doorway/NN")
    assert find_head(tags, [1, 2, 3, 4], 0, [-1, 0, 4, 4, 1]) == (4, "MALT")
    assert find_head(tags, [1, 2, 3, 4], 0, [-1, -1, 4, 4, 1]) == (4, "MALT-SPAN")
    assert find_head(tags, [1, 2, 3, 4], 0, [-1] * 5) == (4, "LINEAR")
    assert find_head(tags, [1], 0, [-1, 0, 4, 4, 1]) == (None, "FAILED")


def test_one_tag_means_different_things_in_two_tag_sets():
    assert (penn_letter("PRP", "she"), claws_letter("PRP"), claws_letter("NN2-VVZ")) == ("R", "p", "S")


@given(st.text(sorted(WORD_CLASS), min_size=1, max_size=200), st.data())
def test_a_head_is_inside_its_span(tags, data):
    words = st.integers(0, len(tags) - 1)
    span = sorted(data.draw(st.sets(words, min_size=1)))
    assert find_head(tags, span, data.draw(words)).word in (*span, None)


def proposition(predicate, roleset, **arguments):
    return Proposition(
        predicate, roleset, tuple((w, Label(r.replace("_", "-"))) for r, w in arguments.items())
    )


def test_a_wrong_sense_costs_one_or_strictly_its_numbered_arguments():
    gold = [proposition(2, "buy.01", ARG0=1, ARG1=3, ARGM_TMP=4), proposition(6, "eat.01", ARG1=7)]
    predicted = [proposition(2, "buy.05", ARG0=1, ARG2=3, ARGM_TMP=4)]
    scores = score([(gold, predicted)])
    assert (scores["conll2009"][:3], scores["strict"][:3]) == ((2, 6, 4), (1, 6, 4))
    assert (scores["conll2009"].precision, scores["conll2009"].f1) == (0.5, 0.4)


def test_kappa():
    labels = ["aa"] * 20 + ["ab"] * 5 + ["ba"] * 10 + ["bb"] * 15
    pairs = [([proposition(1, first)], [proposition(1, second)]) for first, second in labels]
    assert score(pairs)["senses"].kappa == pytest.approx(0.4)
