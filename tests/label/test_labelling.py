import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.labelling import as_v2
from lexgraph.annotations.dependencies import HarmonisedTree
from lexgraph.label.trees.labelling import label_sentences
from lexgraph.label.trees.learning import FeatureRows, bag, load
from tests.label.texts import FINNISH, sentences


@pytest.fixture(scope="module")
def english(models):
    return load(models / "up-english.model")


@pytest.fixture(scope="module")
def finnish(models):
    return load(models / "finnish.model")


def assert_labels(model, text, keep=False):
    (sentence,) = sentences(text)
    positions = [[proposition.predicate for proposition in sentence.propositions]] if keep else None
    (found,) = label_sentences(model, [sentence], positions)
    assert [p[:3] for p in found] == [p[:3] for p in sentence.propositions]


@pytest.mark.parametrize(
    "text",
    [
        "Jo/Jo/PROPN/2/nsubj sold/sell/VERB/0/root hats/hat/NOUN/2/obj ; 2 sell.01 1=ARG0 3=ARG1",
        "Hats/hat/NOUN/3/nsubj:pass were/be/AUX/3/aux:pass bought/buy/VERB/0/root ; 3 buy.01 1=ARG1",
        "Hats/hat/NOUN/3/nsubjpass were/be/AUX/3/auxpass bought/buy/VERB/0/root ; 3 buy.01 1=ARG1",
        "A/a/DET/2/det sale/sale/NOUN/0/root of/of/ADP/4/case hats/hat/NOUN/2/nmod ; 2 sell.01 4=ARG1",
        "Jo/Jo/PROPN/2/nsubj looks/look/VERB/0/root it/it/PRON/2/obj up/up/ADP/2/compound:prt"
        " ; 2 look_up.05 1=ARG0 3=ARG1",
        "Jo/Jo/PROPN/2/nsubj makes/make/VERB/0/root payments/payment/NOUN/2/obj"
        " ; 2 make.LV 3=ARGM-PRR ; 3 pay.01 1=ARG0 2=ARGM-LVB",
        "Jo/Jo/PROPN/2/nsubj eats/eat/VERB/0/root figs/fig/NOUN/2/obj ; 2 eat.01 1=ARG0 3=ARG1",
        "Jo/Jo/PROPN/2/nsubj blorps/blorp/VERB/0/root",
    ],
    ids=["verb", "passive", "v1", "noun", "particle", "light verb", "unseen", "no alias"],
)
def test_english(english, text):
    assert_labels(english, text)


def test_an_idiom_that_the_corpus_lacks_needs_all_its_words(english):
    text = "Jo/Jo/PROPN/2/nsubj footed/foot/VERB/0/root the/the/DET/4/det {0}/{0}/NOUN/2/obj\n"
    idiom, other = label_sentences(english, list(sentences(text.format("bill") + text.format("ball"))))
    assert ([p.roleset for p in idiom], other) == (["foot_bill.02"], [])


def test_a_kept_predicate_without_a_roleset_says_so(english):
    assert_labels(english, "Jo/Jo/PROPN/2/nsubj blorps/blorp/VERB/0/root ; 2 blorp.00 1=ARG0", keep=True)


def test_finnish_conjuncts_share_a_role_as_in_its_corpus(finnish):
    text = """Jo/Jo/PROPN/2/nsubj/Case=Nom ahmi/ahmia/VERB/0/root kakkua/kakku/NOUN/2/obj/Case=Par
    ja/ja/CCONJ/5/cc pullaa/pulla/NOUN/3/conj/Case=Par ; 2 ahmia.1 1=ARG0 3=ARG1 5=ARG1"""
    assert_labels(finnish, text)


@pytest.mark.parametrize(("noun", "roleset"), [("ostaminen", "ostaa.1"), ("syöminen", "syödä.1")])
def test_a_finnish_action_noun_evokes_its_verb(finnish, noun, roleset):
    assert_labels(finnish, f"{noun}/{noun}/NOUN/0/root ; 1 {roleset}", keep=True)


def analysis(sentence):
    tree = HarmonisedTree(sentence)
    return tree.heads, tree.children, tree.relations, tree.tags, [*map(tree.morphology, tree.words)]


def test_v1_and_v2_give_one_tree():
    olla = """
Anulla/Anu/PROPN/3/nmod:own/Case=Ade ei/ei/VERB/3/neg/Negative=Neg ole/olla/VERB/0/root
    kalaa/kala/NOUN/3/nsubj/Case=Par
Kala/kala/NOUN/2/nsubj/Case=Nom on/olla/VERB/0/root isossa/iso/ADJ/4/amod talossa/talo/NOUN/2/nmod/Case=Ine
"""
    for sentence in sentences(FINNISH + olla):
        assert as_v2(sentence).words != sentence.words
        assert analysis(as_v2(sentence)) == analysis(sentence)


@st.composite
def any_tree(draw):
    order = draw(st.permutations(range(1, draw(st.integers(2, 9)))))
    heads = {word: draw(st.sampled_from([0, *order[:n]])) for n, word in enumerate(order)}
    lemmas = st.sampled_from(["sell", "look", "up", "olla", "ostaa", "who", "_", "#", "make", "payment"])
    tags = st.sampled_from(["VERB", "NOUN", "AUX", "ADV", "_"])
    relations = st.sampled_from(
        ["cop", "cop:own", "cc", "conj", "obj", "nsubj", "punct", "acl:relcl", "nmod"]
    )
    cases = st.sampled_from(["_", "Case=Ine"])
    words = (
        f"x/{draw(lemmas)}/{draw(tags)}/{heads[w]}/{draw(relations)}/{draw(cases)}" for w in sorted(heads)
    )
    return next(sentences(" ".join(words)))


@given(st.lists(any_tree(), max_size=6))
def test_any_tree_gets_only_roles_that_its_rolesets_have(english, finnish, trees):
    positions = [range(1, len(sentence.words) + 1) for sentence in trees]
    for model in (english, finnish):
        for words, found in zip(positions, label_sentences(model, trees, positions), strict=True):
            assert [proposition.predicate for proposition in found] == list(words)
            for _, id, arguments, _, _ in found:
                roles = model.senses[id].roles.keys() if id in model.senses else {"ARG0", "ARG1"}
                assert {label.role for _, label in arguments if label.is_numbered} <= roles


@given(st.lists(st.lists(st.tuples(*[st.lists(st.sampled_from("abc"), max_size=3)] * 2), max_size=3)))
def test_a_product_of_bags_is_all_their_pairs(table):
    whole, single = FeatureRows(), FeatureRows()
    for row in table:
        whole.add(*((bag(left), bag(right), 1) for left, right in row))
        single.add(*((bag([a]), bag([b]), 1) for left, right in row for a in left for b in right))
    assert [part.tolist() for part in whole.entries()] == [part.tolist() for part in single.entries()]
