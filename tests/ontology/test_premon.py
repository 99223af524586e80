"""PreMOn's and NIF's terms mean what their authors say, and the dataset can be cited."""

import tomllib
from pathlib import Path

import pytest
import yaml

import lexgraph
from evaluation import premon
from lexgraph.data import table
from lexgraph.sources import archives

ROOT = Path(__file__).resolve().parents[2]


def test_premons_own_queries_get_the_sources_answers(sample_graph, sample_sources, tmp_path):
    verdicts = premon.verdicts(sample_graph, archives(tmp_path, None, sample_sources))
    assert "syntax error" in verdicts.pop("listPrepSynItems")  # `SELECT (?prep)` is not SPARQL
    assert {name for name, verdict in verdicts.items() if verdict != "right"} == set()


@pytest.mark.parametrize(
    "pattern",
    [
        "?m nif:anchorOf ?a ; nif:beginIndex ?b ; nif:endIndex ?e ; nif:referenceContext/nif:isString ?s"
        " FILTER (SUBSTR(?s, ?b + 1, ?e - ?b) != ?a)",
        "?x lime:language ?tag FILTER NOT EXISTS { ?x a ontolex:LexicalEntry }",
        "?x lg:relation lg:frameElement ; lg:origin lg:stated ; lg:status lg:accepted"
        " FILTER NOT EXISTS { ?whole a pmo:SemanticClassMapping ; pmo:semRoleMapping ?x }",
        "?x pmo:next ?y ; lg:position ?n . ?y lg:position ?m FILTER (?m != ?n + 1)",
        "?m a pmo:ConceptualizationMapping ; pmo:item ?x FILTER NOT EXISTS { ?x a pmo:Conceptualization }",
    ],
)
def test_no_term_is_misused(sample_graph, pattern):
    assert not sample_graph.query(f"ASK {{ {pattern} }}")
    assert sample_graph.query(f"ASK {{ {pattern.partition(' FILTER')[0]} }}")


def test_a_word_is_mapped_across_the_lexicons(sample_graph):
    rows = sample_graph.query(
        """SELECT ?concept { ?m a pmo:ConceptualizationMapping ; pmo:item vn:get-13.5.1.buy, ?other .
        ?other pmo:evokingEntry/rdfs:label "buy" ; pmo:evokedConcept/lg:source/rdfs:label ?concept }"""
    )
    assert {row.concept for row in rows} == {"propbank", "verbnet", "framenet", "wordnet"}


def test_a_rejected_link_is_no_mapping(sample_graph_folder, tmp_path):
    graph = lexgraph.open(sample_graph_folder, workspace=tmp_path)
    mapped = "ASK { ?whole pmo:item pb:buy.01 ; pmo:semRoleMapping/pmo:item fn:Commerce_buy.Seller }"
    assert graph.query(mapped)
    graph.reviews.reject("buy.01.ARG2", "Commerce_buy.Seller")
    assert not graph.query(mapped)


def test_relations_point_as_premons_do(real_graph):
    for pattern in (
        '?r rdfs:label "ReFraming_Mapping" ; lg:child ?a ; lg:parent ?b'
        " FILTER NOT EXISTS { ?a pmofn:reFrameMapping ?b }",
        "?a pmofn:seeAlso ?b FILTER NOT EXISTS { ?b pmofn:seeAlso ?a }",
    ):
        assert not real_graph.query(f"ASK {{ {pattern} }}")
        assert real_graph.query(f"ASK {{ {pattern.replace('NOT ', '')} }}")


def test_a_span_keeps_its_own_words_and_sheds_punctuation(real_graph):
    (rel,) = (span for span in real_graph.roleset("wait_out.03").examples[0].spans if span.label == "rel")
    assert rel.text == "wait out"
    example = real_graph.frame("Avoiding").examples[0]
    assert "at all costs" in [example.text[a:b] for span in example.spans for a, b in span.ranges]


def test_the_graph_and_the_citation_file_agree(sample_graph):
    cited = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    [dataset] = sample_graph.query(
        """SELECT * { ?d a lg:Graph ; lg:version ?version ; dct:issued ?date ;
        dct:creator/rdfs:label ?creator ; dct:bibliographicCitation ?citation
        FILTER EXISTS { ?d dct:license ?licence } }"""
    )
    assert cited["version"] == project["version"] and dataset.version in dataset.citation
    assert (cited["date-released"], cited["authors"]) == (dataset.date, [{"name": dataset.creator}])
    assert cited["abstract"] == table("dataset")["description"] == project["description"]
