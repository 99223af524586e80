"""Known answers on the real graph."""

import random
from pathlib import Path

import pytest

from lexgraph.sparql.catalogue import catalogue

# For each query and its parameters: how rows begin that must be there, and rows that must not.
KNOWN = [
    ("align", {}, [("ARG0", "ARG2"), ("ARG1", "ARG1"), ("ARG2", "ARG0")], [("ARG0", "ARG0")]),
    ("alternation-contrast", {}, [("cut", "cut-21.1-1")], [("break", "break-45.1")]),
    ("alternation-verbs", {"alternation": "Dative"}, [("give", "give-13.1-1")], [("donate",)]),
    (
        "verb-alternations",
        {},
        [("locative", "spray-9.7-2", "Jessica loaded boxes into the wagon.")],
        [("dative",)],
    ),
    (
        "class-differences",
        {},
        [("locative", "left"), ("causative-inchoative", "left")],
        [("locatum-subject",)],
    ),
    ("nearest-classes", {}, [("fill-9.8",)], [("spray-9.7",)]),
    ("shared-verbs", {}, [("pull", "carry-11.4", "push-12-1")], [("carry",)]),
    ("amr-rolesets", {}, [("buy.01",), ("have-org-role.91",)], [("ostaa.1",)]),
    ("batch-mates", {}, [("jolkotella.1",), ("rynnätä.1",), ("sännätä.1",)], [("juosta.1",)]),
    ("class-in-finnish", {}, [("ostaa.1", "buy.01", "get-13.5.1")], [("myydä.1",)]),
    ("class-in-language", {"language": "FI"}, [("ostaa.1", "buy.01", "get-13.5.1")], [("buy.01",)]),
    (
        "class-numbering",
        {"verb_class": "13.5.1"},
        [("Source", "ARG2", "buy.01"), ("Agent", "ARG0", "buy.01")],
        [("Agent", "ARG0", "nb:buy.01")],
    ),
    (
        "class-roles",
        {},
        [(1, "Agent", "animate or organization", "give-13.1"), (4, "Asset", None, None)],
        [(5,)],
    ),
    ("class-roles", {"verb_class": "pay-68"}, [(1, "Agent", "animate or organization", None)], []),
    ("class-rolesets", {}, [("sell.01", "give-13.1-1", "stated")], [("buy.01", "get-13.5.1")]),
    (
        "classes-by-predicate",
        {},
        [("murder-42.1", "alive(e1, Patient)"), ("murder-42.1", "not alive(e3, Patient)")],
        [("get-13.5.1",)],
    ),
    ("classes-by-restriction", {"feature": "Comestible"}, [("chew-39.2", "Patient")], [("pay-68",)]),
    (
        "classes-by-restriction",
        {"feature": "-animate"},
        [("wipe_instr-10.4.2", "Instrument", "concrete and not animate")],
        [("pay-68", "Agent")],
    ),
    ("classes-by-syntax", {}, [("get-13.5.1", "Agent VERB Theme {for} Asset")], [("murder-42.1",)]),
    (
        "derived-pairs",
        {},
        [("liikuttaa.1", "causative", "liikkua.1"), ("pukeutua.1", "reflexive", "pukea.1")],
        [("ostaa.1",)],
    ),
    ("disagreements", {}, [("sell.01", "ARG3"), ("pucker.01", "ARG0")], [("buy.01",)]),
    ("frame-in-finnish", {}, [("myydä.1", "sell.01")], [("ostaa.1",)]),
    ("frame-in-language", {"language": "en"}, [("sell.01", None)], [("myydä.1",)]),
    (
        "frame-roles",
        {"frame": "commerce_buy"},
        [("buy.01", "ARG2", "Seller", "stated"), ("buy.01", "ARG3", "Money")],
        [("sell.01",)],
    ),
    ("frame-rolesets", {}, [("buy.01", "purchase", "stated"), ("purchase.01",)], [("sell.01",)]),
    ("missing-links", {}, [("ARG3", "framenet", "never linked")], [("ARG0",), ("ARG3", "verbnet")]),
    ("missing-links", {"roleset": "destroy.01"}, [("ARG1", "framenet", "target gone")], []),
    (
        "multiword-predicates",
        {},
        [("jump on bandwagon", "propbank", "jump_on_bandwagon.09"), ("jump in", "propbank")],
        [("jump",)],
    ),
    (
        "participant",
        {"argument": "a0"},
        [("sell.01", "ARG0"), ("buy.01", "ARG2"), ("ostaa.1", "ARG2")],
        [("buy.01", "ARG0"), ("eat.01",)],
    ),
    ("related-rolesets", {}, [("sell.01",), ("myydä.1",)], [("buy.01",), ("ostaa.1",)]),
    ("renumbered-pairs", {}, [("liikkua.1", "ARG0", "move.01", "ARG1")], [("ostaa.1",)]),
    (
        "role-links",
        {"roleset": "sell.01"},
        [("ARG0", "framenet", "Commerce_sell", "Seller", "stated")],
        [("ARG0", "framenet", "Commerce_buy", "Buyer")],
    ),
    (
        "role-links",
        {"roleset": "take.10"},
        [("ARG0", "verbnet", "cost-54.2", "Theme")],
        [],
    ),
    ("roles-without-example", {}, [("address.01", "ARG3")], [("buy.01", "ARG0"), ("ostaa.1",)]),
    ("sense-classes", {}, [("get-13.5.1", "buy")], [("give-13.1",)]),
    ("sense-classes", {"sense": "buy%2:40:00::"}, [("get-13.5.1", "buy")], []),
    (
        "stated-links",
        {"roleset": "buy.01"},
        [("pb:buy.01.ARG0", "lg:thematicRole", "vn:get-13.5.1.Agent", "semlink")],
        [("pb:buy.01.ARG3", "lg:frameElement")],
    ),
    ("valence-patterns", {}, [("Filling", "load.v", "Agent.NP.Ext Goal.NP.Obj Theme.PP[with].Dep", 6)], []),
    ("units-by-valence", {}, [("buy.v", 17)], [("buyer.n",)]),
    ("wordnet-frames", {}, [(8, "Somebody ----s something")], [(26,)]),
    (
        "class-table",
        {},
        [
            ("give.01", "en", "give-13.1-1", "argument", "Recipient", "ARG2", "stated"),
            ("give.01", "en", "give-13.1-1", "alternation", "dative"),
            ("antaa.1", "fi"),
        ],
        [("buy.01",), ("nb:gift.01",)],
    ),
    ("uneven-numbering", {}, [("amuse-31.1", "Experiencer")], []),
    ("unified-words", {}, [("fear.01", "afraid", "j"), ("fear.01", "fear", "n")], [("fear.01", "fear", "v")]),
    ("verbs-without-roleset", {}, [("December", "weekend-56")], [("buy",)]),
    ("versions", {}, [("verbnet", "3.4"), ("framenet", "1.7", "CC BY 3.0")], [("inferred",)]),
    ("word-senses", {"word": "Buy"}, [("propbank", "buy.01", "v"), ("verbnet", "get-13.5.1", "v")], []),
]


@pytest.mark.parametrize(("name", "values", "present", "absent"), KNOWN, ids=[case[0] for case in KNOWN])
def test_known_answers(real_graph, name, values, present, absent):
    result = real_graph.query(name, **catalogue()[name].examples | values)
    beginnings = {tuple(map(result.short, row[:n])) for row in result for n in range(1, len(row) + 1)}
    assert set(present) - beginnings == set()
    assert set(absent) & beginnings == set()


def test_every_query_asks_a_question_and_has_known_answers():
    # `purchases` asks labelled text, and is tested with the labeller.
    assert catalogue().keys() - {"purchases"} == {case[0] for case in KNOWN}
    assert [query.name for query in catalogue().values() if "?" not in query.question] == []


def test_a_query_for_labelled_text_says_why_the_graph_has_no_rows(sample_graph, caplog):
    sample_graph.query("versions")
    assert not caplog.messages
    assert not sample_graph.query("purchases") and "--data" in caplog.text and "events" in caplog.text


def test_a_special_case_is_the_general_query_under_its_own_names(sample_graph):
    special = catalogue()["frame-in-finnish"]
    assert special.examples == {"frame": "Commerce_sell"} and "SELECT" in special.text
    rows = sample_graph.query("frame-in-finnish", frame="Commerce_sell")
    assert rows.columns == ["finnish", "english", "origin", "confidence"]
    assert list(rows) == list(sample_graph.query("frame-in-language", frame="Commerce_sell", language="fin"))
    assert list(rows) == list(sample_graph.query(special.text, frame="Commerce_sell")) != []


def test_the_manual_lists_every_query():
    manual = (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")
    assert [name for name in catalogue() if f"| `{name}` |" not in manual] == []


def assert_align_agrees(graph, pairs):
    for left, right in pairs:
        rows = graph.query("align", left=left, right=right)
        found = graph.align(left, right)
        assert sorted(map(tuple, rows)) == sorted((*pair, found.relation or "") for pair in found), (
            left,
            right,
        )


def test_align_gives_what_python_does_on_the_sample(sample_graph):
    result = sample_graph.query("SELECT ?r { ?r a lg:Roleset }")
    keys = [result.short(row.r) for row in result]
    assert_align_agrees(sample_graph, [(left, right) for left in keys for right in keys if left <= right])


def test_align_gives_what_python_does_on_the_real_graph(real_graph):
    def keys(query, **values):
        result = real_graph.query(query, **values)
        return sorted(result.short(row[0]) for row in result)

    rng = random.Random(0)
    reflexive = keys("SELECT ?r { ?b lg:exception 'reflexive' ; lg:role ?role . ?r pmo:semRole ?role }")
    pairs = [("buy.01", "eat.01"), ("have-org-role.91", "have-org-role.91")]
    for left in rng.sample(keys("SELECT ?r { ?r a lg:Roleset }"), 100) + reflexive[:20]:
        related = keys(
            "SELECT ?r { ?m lg:roleset ?left ; lg:metaframe/^lg:metaframe/lg:roleset ?r }", left=left
        )
        pairs += [(left, right) for right in rng.sample(related, min(2, len(related)))]
        mapped = keys(
            "SELECT ?r { { ?m lg:left ?of ; lg:right ?r } UNION { ?m lg:right ?of ; lg:left ?r } }", of=left
        )
        pairs += [(left, right) for right in rng.sample(mapped, min(2, len(mapped)))]
    assert len(pairs) > 250
    assert_align_agrees(real_graph, pairs)
