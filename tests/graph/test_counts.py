"""The graph holds what an independent audit counted in the sources."""

import pytest

PB = "?r lg:source source:propbank ; a lg:Roleset ."
FI = "?r lg:source source:finnish ; a lg:Roleset ."
NB = "?r lg:source source:nombank ; a lg:Roleset ."
VN = "?r a pmovn:VerbClass ."

# PropBank's figures are those of frames/ plus those of the AMR file.
AUDIT = [
    (PB, "?r", 11_208 + 100),
    (PB + "?r pmo:semRole ?x", "?x", 28_622 + 264),
    (PB + "?r lg:alias ?x", "?x", 17_431 + 161),
    (PB + "?r lg:argumentAlias ?x", "?x", 215),
    (PB + "?r lg:example ?x", "?x", 23_434 + 165),
    (PB + "?r lg:example ?e . ?x nif:referenceContext ?e", "?x", 56_914 + 23_299 + 357 + 60),
    (PB + "?r lg:pattern ?x", "?x", 137),
    ("?x a lg:Token", "?x", 488),
    ("?x a lg:Metaphor", "?x", 51),
    ("?e lg:amrGraph ?x", "*", 447 + 88),
    ("?e lg:umrGraph ?x", "*", 134 - 4),  # four hold only a comment
    (FI, "?r", 2_898),
    (FI + "?r lg:lemma ?x", "?x", 2_434),
    (FI + "?r pmo:semRole ?x", "?x", 6_807 - 1),  # summata.1's blank row is a finding
    (FI + "?r lg:batch ?x", "?x", 624),
    (FI + "?r lg:copyGroup ?x", "?x", 462),
    (NB, "?r", 5_577),
    (NB + "?r pmo:semRole ?x", "?x", 14_970),
    (NB + "?r lg:example ?x", "?x", 9_585),
    (VN, "?r", 329 + 280),
    (VN + "?r pmovn:subclassOf ?x", "?r", 280),
    (VN + "?r lg:member ?x", "?x", 6_740),
    (VN + "?r pmo:semRole ?x", "?x", 1_782),
    (VN + "?r pmovn:definesSemRole ?x", "?x", 1_010 - 1),  # the repeated Pivot is a finding
    (VN + "?r pmovn:definesFrame ?x", "?x", 1_602),
    ("?f pmovn:frameExample ?x", "?x", 1_607),
    ("?x a pmovn:Pred", "?x", 6_744),
    ("?x a pmofn:Frame", "?x", 1_221),
    ("?x a pmofn:FrameElement", "?x", 11_428),
    ("?x a pmofn:CoreFrameElement", "?x", 3_501),
    ("?x a pmofn:FECoreSet", "?x", 381),
    ("?x a pmofn:LexicalUnit", "?x", 13_631),
    ("?x a pmofn:SemType", "?x", 109),
    ("?x a lg:FrameRelation", "?x", 2_070),
    ("?x a lg:ElementRelation", "?x", 12_393),
    ("?a pmofn:inheritsFrom ?b", "*", 781),
    ("?x a lg:Synset", "?x", 13_767),
]


def count(graph, pattern, counted):
    prefixes = graph.connection.iris.prefixes()
    declared = "".join(f"PREFIX {name}: <{iri}> " for name, iri in prefixes.items())
    [(found,)] = graph.connection.select(
        f"{declared} SELECT (COUNT(DISTINCT {counted}) AS ?n) {{ {pattern} }}"
    )
    return int(found)


@pytest.mark.parametrize(("pattern", "counted", "expected"), AUDIT)
def test_count_equals_the_audit(real_graph, pattern, counted, expected):
    assert count(real_graph, pattern, counted) == expected


def test_stats_agree_with_the_store(real_graph):
    sources = {source.id: source for source in real_graph.sources()}
    assert sources["propbank"].counts["Roleset"] == 11_308
    assert sources["propbank"].counts["Predicate"] == 9_090 + 99
    assert (sources["verbnet"].version, sources["framenet"].licence) == ("3.4", "CC BY 3.0")
    assert len(sources["framenet"].digest) == 64


@pytest.mark.parametrize("end", ["lg:subject", "lg:object", "lg:role", "lg:fills", "lg:anchor", "lg:became"])
def test_nothing_dangles(real_graph, end):
    pattern = f"{{ SELECT DISTINCT ?x {{ ?link {end} ?x }} }} FILTER NOT EXISTS {{ ?x a ?type }}"
    assert count(real_graph, pattern, "?x") == 0
