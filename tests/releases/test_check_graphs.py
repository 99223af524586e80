"""The structure of AMR and UMR, and text in other languages."""

from pathlib import Path

import pytest

import lexgraph
from lexgraph.checker import check

INPUTS = Path(__file__).parents[1] / "inputs"
FRAME = """<frameset><predicate lemma="comprar"><roleset id="comprar.01" name="adquirir" framnet="buy.01">
<roles><role n="0" descr="buyer"/><role n="1" descr="thing bought"/></roles>
</roleset></predicate></frameset>"""


@pytest.fixture(scope="module")
def graph(sample_graph_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("portuguese")
    (folder / "comprar.xml").write_text(FRAME)
    graph = lexgraph.open(sample_graph_folder, workspace=tmp_path_factory.mktemp("workspace"))
    graph.lexicons.add("pt", folder, language="pt-BR")
    return graph


@pytest.fixture
def problems(graph, tmp_path):
    def run(name, text, **options):
        (tmp_path / name).write_text(text, "utf-8")
        return [(p.line, p.code, *p.suggestions) for p in check(graph, tmp_path / name, **options)]

    return run


def test_each_structural_fault_is_found_on_its_line(sample_graph):
    found = check(sample_graph, INPUTS / "amr-structure.amr")
    assert [(problem.line, problem.code, problem.severity) for problem in found] == [
        (1, "variable-duplicate", "fault"),
        (3, "variable-undefined", "fault"),
        (5, "relation-unknown", "fault"),
        (7, "argument-repeated", "fault"),
    ]
    assert found[2].message.endswith("did you mean :location?")


@pytest.mark.parametrize(
    ("edges", "code"),
    [
        (
            ":ARG0 k :ARG1 (k / kid :ARG0-of (w / eat-01))",
            None,
        ),  # a variable may be used before it is defined
        (':polarity - :mode imperative :li a :value "x9" :time (d / date-entity :year 2001 :era BC)', None),
        (
            ":prep-despite (k / kid :consist-of (m / mud) :part-of~e.2 e~e.3) :mod (o / old) :mod (r / red)",
            None,
        ),
        (":ARG0 (p / person :name (n / name :op1 de :op2 Vries)) :ARG1 (r / #Recip)", None),
        (":ARG0 kid", "variable-undefined"),
        (":location-of m2", "variable-undefined"),
        (":ARG0 (kid)", "concept-missing"),
        (":ARG0 (k / kid) :mod (o / old :ARG0-of e)", "argument-repeated"),
        (":ARG1 (a / and :op1 (f / fig) :op1 (n / nut))", "argument-repeated"),
        (":agent (k / kid)", "relation-unknown"),
        (":ARG0 (e / elk)", "variable-duplicate"),
    ],
)
def test_amr_structure(problems, edges, code):
    assert problems("x.amr", f"(e / eat-01\n    {edges})") == ([(2, code)] if code else [])


@pytest.mark.parametrize(
    ("edges", "code"),
    [
        (":Aspect Performance :refer-person 3rd :actor s1k :ARG1 #Recip", None),
        (":ARG0 s2k", "variable-undefined"),
        (":asspect state", "relation-unknown"),
        (":evidential hearsay", "relation-unlisted"),
        (":co-undergoer -", "relation-unlisted"),
    ],
)
def test_umr_has_more_relations_and_may_point_to_earlier_sentences(problems, edges, code):
    assert problems("x.umr", f"(s2e / eat-01\n    {edges})") == ([(2, code)] if code else [])


def test_umr_without_a_lexicon_is_checked_for_its_shared_rolesets(problems, graph):
    assert [problem.code for problem in check(graph, INPUTS / "umr-other-language.umr")] == [
        "lexicon-missing"
    ]
    text = "(s1e / eat-01 :ARG7 (s1p / puella)\n    :ARG1 (s1h / have-org-role-91 :ARG9 s1p))"
    latin = [(1, "lexicon-missing"), (2, "argument-undefined")]
    assert problems("latin_umr-0001.umr", text) == problems("x.umr", text, language="lat") == latin
    assert problems("x.umr", text) == [(1, "argument-undefined"), (2, "argument-undefined")]


def conllu(roleset, label):
    rows = f"1 Ana Ana PROPN _ _ 2 nsubj _ _ _ {label}\n2 comprou comprar VERB _ _ 0 root _ _ {roleset} V\n\n"
    return rows.replace(" ", "\t")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.umr", "(s1c / comprar-01 :ARG{} (s1a / Ana))"),
        ("x.umr", "(s1c / ostaa-01 :ARG{} (s1a / Aino))"),
        ("x.conllu", conllu("comprar.01", "ARG{}")),
        ("pt-up-dev.conllu", conllu("buy.01", "ARG{}")),
        (
            "x.conllu",
            "1\tAna\tAna\tX\t_\t_\t2\tx\t2:PBArg_{}\t_\n2\tc\tcomprar\tX\t_\t_\t0\tx\t_\tPBSENSE=comprar.1",
        ),
        ("x.gold_conll", "d 0 0 Ana N * - - - - * (ARG{}*) -\nd 0 1 comprou V * comprar 01 - - * (V*) -"),
        ("x.prop", "doc 0 1 gold comprar-v comprar.01 ----- 0:1-ARG{} 1:0-rel"),
    ],
)
def test_each_format_finds_its_languages_lexicon(problems, name, text):
    assert (problems(name, text.format(0)), problems(name, text.format(7))) == (
        [],
        [(1, "argument-undefined")],
    )


def test_an_unknown_roleset_is_missed_in_its_languages_lexicon(problems):
    assert problems("x.umr", "(s1c / comprar-02)", language="pt") == [(1, "roleset-unknown", "comprar-01")]
    text = conllu("comprar.01", "ARG0") + conllu("comprar.02", "ARG0")
    assert problems("x.conllu", text) == [(5, "roleset-unknown", "comprar.01")]


def test_a_verb_without_a_sense_is_of_the_texts_language(problems, graph, tmp_path):
    assert problems("x.props", "- (A7*)\ncomprar (V*)\n", language="pt") == [(1, "argument-undefined")]
    (tmp_path / "y.props").write_text("- (A0*)\ncomprar (V*)\n\n- (A0*)\nsell (V*)\n")
    (event,) = graph.corpora.events("buy.01", files=tmp_path / "y.props", language="pt")
    assert (event.roleset, event.guessed, event.language.lower()) == ("pt:comprar.01", True, "pt-br")


def test_fit_and_stats_take_an_added_lexicons_language(graph, tmp_path):
    (tmp_path / "x.conllu").write_text(conllu("comprar.01", "ARG0").replace("PROPN", "NOUN"))
    graph.corpora.add("pt", tmp_path / "x.conllu", language="pt", jobs=1)
    assert "seen 1.0 times" in graph.corpora.fit("comprar", "ARG0", "ana").evidence[3]
    (statistics,) = graph.corpora.stats()
    assert (statistics.dependents_without_copula.basic, statistics.published) == (1, [])
    assert statistics.releases[0].value == "pt"
