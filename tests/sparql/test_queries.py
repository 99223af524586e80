"""A user's own SPARQL, from Python."""

import contextlib
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import rdflib
from hypothesis import example, given
from hypothesis import strategies as st
from pyoxigraph import Store

import lexgraph
from lexgraph.errors import QueryError, UnknownIdError
from lexgraph.sparql.catalogue import read
from lexgraph.sparql.running import LimitError, Limits, run
from lexgraph.sparql.syntax import QuerySyntaxError

ID = "https://w3id.org/lexgraph/id/"


def test_rows_answer_by_position_and_name_with_natural_values(sample_graph):
    result = sample_graph.query(
        """SELECT ?role ?label (2 AS ?count) (0.5 AS ?half) (true AS ?yes) ?none
        { pb:buy.01 pmo:semRole ?role . ?role rdfs:label ?label } ORDER BY ?label"""
    )
    row = result[0]
    assert row == (f"{ID}pb/buy.01.ARG0", "ARG0", 2, 0.5, True, None)
    assert (row.label, row["label"], row[1], row.count) == ("ARG0", "ARG0", "ARG0", 2)
    assert result.as_dicts()[1]["label"] == "ARG1"
    assert result.short(row.role) == "pb:buy.01.ARG0"


def test_ask_is_true_or_false_and_construct_is_a_graph(sample_graph):
    assert sample_graph.query("ASK { pb:buy.01 a pmopb:Roleset }")
    assert not sample_graph.query("ASK { pb:buy.01 a pmofn:Frame }")
    graph = sample_graph.query("CONSTRUCT WHERE { fi:myydä.1 rdfs:label ?label }").to_rdflib()
    assert list(graph) == [(rdflib.URIRef(f"{ID}fi/myydä.1"), rdflib.RDFS.label, rdflib.Literal("myydä.1"))]


def test_oxigraph_still_splits_a_name_at_its_second_dot():
    rows = Store().query("SELECT ?c { VALUES ?c { vn:get-13.5.1 } }", prefixes={"vn": f"{ID}vn/"})
    assert len(list(rows)) == 2


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT ?x { VALUES ?x { vn:get-13.5.1 } }", f"{ID}vn/get-13.5.1"),
        (r"SELECT ?x { VALUES ?x { vn:get-13\.5\.1 } }", f"{ID}vn/get-13.5.1"),
        ("SELECT ?x { ?x pmo:semRole vn:get-13.5.1.Agent.}", f"{ID}vn/get-13.5.1"),
        ("SELECT ?x { BIND(pb:overhang.01~2 AS ?x) }", f"{ID}pb/overhang.01~2"),
        ("prefix vn: <urn:own:> SELECT ?x { BIND(vn:a.b.c AS ?x) }", "urn:own:a.b.c"),
        ("SELECT ?x { BIND('vn:get-13.5.1 # x' AS ?x) } # it's vn:a.b.c", "vn:get-13.5.1 # x"),
        ('SELECT ?x { BIND("""a "vn:a.b.c"\n""" AS ?x) }', 'a "vn:a.b.c"\n'),
        ("SELECT ?x { BIND(<urn:vn:a.b.c#d> AS ?x) }", "urn:vn:a.b.c#d"),
        ("\ufeffSELECT ?x {\r\n BIND(1<2 AS ?x) }\r\n", True),
    ],
)
def test_dotted_names_name_what_they_seem_to_and_nothing_else_changes(sample_graph, query, expected):
    assert list(sample_graph.query(query)) == [(expected,)]


@pytest.mark.parametrize(
    ("query", "line", "column", "cause"),
    [
        ("SELECT * { vn:get-13.5.1 ?p ?o . FILTR(?o) }", 1, 34, "near 'FILTR'"),
        ("# ä\nSELECT * {\n pb:buy.01 ?p ?o ?extra ?a ?b . ?a ?b ?c }", 3, 18, "near '?extra'"),
        ("SELECT * {\n ?s foo:bar ?o }", 2, 5, "the prefix foo: is not declared"),
        ("SELECT * {\n ?s ?p ?o\n", 2, 10, "ends too early"),
        ("SELECT * { ?s ?p ?o } LIMT 1", 1, 23, "near 'LIMT'"),
        ("SELECT * {\n ?s ?p }\nLIMIT 1", 2, 8, "near '}'"),
        ("SELECT * { pb:service.05 ?p ?o ?extra ?a ?b . ?a ?b ?c }", 1, 32, "near '?extra'"),
        ("SELECT ?r\n  ?f (COUNT(*) AS ?n) { ?r lg:frame ?f } GROUP BY ?r\n\n", 2, 3, "?f is not grouped"),
        ("SELECT ?r (COUNT(?f) AS ?n) { ?r lg:frame ?f }\n", 1, 8, "?r is not grouped"),
        ("SELECT (STR(?f) AS ?s) (MAX(?r) AS ?m) { ?r ?p ?f } GROUP BY STR(?f)", 1, 13, "?f is not grouped"),
        ("ASK { { SELECT ?r ?f { ?r ?p ?f } GROUP BY (?r) }\n?r ?q ?x }", 1, 19, "?f is not grouped"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?r ?p ?f } GROUP BY (STR(?f) AS ?s) LIMIT many", 1, 72, "near 'many'"),
        ("SELECT * { ?r ?p ?f } GROUP BY ?r\n", 1, 1, "SELECT * is not authorized"),
        ("SELECT * { ?r ?p ?f BIND (1 AS ?f) }\n", 1, 32, "?f already has a value"),
        ('SELECT * { BIND (CONCAT("a", COALESCE (?b)) AS ?c)\n?s ?p ;; }', 2, 7, "near ';'"),
        ("show me verbs", 1, 1, "starts with SELECT"),
    ],
)
def test_an_error_is_at_its_place_in_the_text_as_written(sample_graph, query, line, column, cause):
    with pytest.raises(QuerySyntaxError) as caught:
        sample_graph.query(query)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert cause in caught.value.cause


@pytest.mark.parametrize(
    "query",
    [
        "ASK { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { service silent<URL>{} }",
        "ASK { SERVICESILENT <URL> {} }",
        "ASK { ?s lg:position 1SERVICE <URL> {} }",
        "PREFIX : <URL> ASK { SERVICE:x {} }",
        "PREFIX : <URL> PREFIX trueSERAICE: <URL> ASK { ?s ?p trueSERVICE:x {} }",
        "PREFIX : <URL> PREFIX trueservice: <URL> ASK { ?s ?p trueSERVICE:x {} }",
        "ASK { FILTER EXISTS { SERVICE <URL> {} } }",
        "LOAD <URL>",
        "INSERT DATA { <URL> <URL> 1 }",
    ],
)
def test_no_query_makes_a_request_or_writes(sample_graph, listener, query):
    with pytest.raises(QueryError, match=r"is refused|is not declared"):
        run(sample_graph.connection, query.replace("URL", listener.url), {}, Limits(seconds=10))
    assert not listener.was_called()


def test_a_space_may_follow_any_functions_name(sample_graph):
    query = 'SELECT (concat ("a", COALESCE\n(?x, "b")) AS ?y) (isBLANK (BNODE ( )) AS ?z) {}'
    assert list(sample_graph.query(query)) == [("ab", True)]


def test_the_word_service_is_otherwise_harmless(sample_graph):
    rows = sample_graph.query("SELECT ?service { VALUES ?service { pb:service.05 'SERVICE' } } # service")
    assert [row.service for row in rows] == [f"{ID}pb/service.05", "SERVICE"]


def test_from_fetches_nothing_and_no_triple_counts_twice(sample_graph, listener):
    for clause in (
        f"FROM <{listener.url}> {{",
        f"FROM NAMED <{listener.url}> {{",
        "{ GRAPH source:propbank {}",
    ):
        with pytest.raises(QueryError, match="no named graphs here"):
            sample_graph.query(f"SELECT * {clause} ?s ?p ?o }}")
    assert not listener.was_called()
    assert not sample_graph.query("ASK { GRAPH ?g { ?s ?p ?o } }")
    assert len(sample_graph.query("SELECT * { ?s ?p ?o }")) == len(
        sample_graph.query("SELECT DISTINCT * { ?s ?p ?o }")
    )


@pytest.mark.parametrize(
    "query",
    [
        f"SELECT ?r FROM <{ID}dataset/lexgraph> {{ ?r a lg:Roleset }}",
        f"PREFIX d: <{ID}dataset/> SELECT ?r from d:lexgraph WHERE {{ ?r a lg:Roleset }}",
        f"SELECT ?r {{ GRAPH<{ID}dataset/lexgraph>{{ ?r a lg:Roleset }} }}",
    ],
)
def test_the_datasets_own_name_is_the_default_graph(sample_graph, query):
    assert set(sample_graph.query(query)) == set(sample_graph.query("SELECT ?r { ?r a lg:Roleset }")) != set()


@pytest.mark.parametrize(
    "query",
    ["ASK " + "{" * 200_000 + "}" * 200_000, "ASK { FILTER(" + "1+" * 150_000 + "1) }"],
    ids=["braces", "sum"],
)
def test_deep_nesting_costs_only_its_own_query(sample_graph, query):
    with pytest.raises(LimitError, match="nested too deeply"):
        sample_graph.query(query)
    assert sample_graph.query("ASK {}")


def test_a_result_can_be_read_in_another_thread(sample_graph):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: sample_graph.query("SELECT ?n {}", n=n), range(8)))
    assert [result[0].n for result in results] == list(range(8))


@given(st.text(st.characters(codec="utf-8") | st.sampled_from("\"'\\{}#\n>u")))
def test_a_parameter_stays_one_value(sample_graph, text):
    text = f"a{text}"
    assert list(sample_graph.query("SELECT ?x ?y { BIND(?x AS ?y) }", x=text)) == [(text, text)]


@given(
    st.lists(st.sampled_from(["SELECT", "*", "?x", "{", "}", "(", ")", "'", '"""', "<", "pb:a.b.c", "\n"]))
)
def test_any_text_gives_a_result_or_our_own_error(sample_graph, pieces):
    with contextlib.suppress(QueryError):
        assert sample_graph.query(" ".join(pieces)).kind == "solutions"


def test_a_parameter_is_bound_wherever_its_variable_stands(sample_graph):
    query = """SELECT ?of (COUNT(*) AS ?n) { $of pmo:semRole ?role FILTER(BOUND(?of) && "?of" = '?of') }
        GROUP BY ?of ORDER BY ?of"""
    expected = [(f"{ID}pb/buy.01", len(sample_graph.roleset("buy.01").roles))]
    for value in ("pb:buy.01", f"<{ID}pb/buy.01>", sample_graph.roleset("buy.01")):
        assert list(sample_graph.query(query, of=value)) == expected
    assert list(sample_graph.query(f"# @param of roleset x\n{query}", of=" Buy-01 ")) == expected
    assert sample_graph.query("ASK { ?form ontolex:writtenRep ?word }", word='"ostaa"@fi')


# `HERE` marks where VALUES would give ?r its value in standard SPARQL.
WITH_MINUS = [
    "ASK { HERE ?r a lg:Roleset MINUS { ?r lg:batch ?b } }",
    "ASK { HERE ?r a lg:Roleset.minus{?r lg:verbClass ?c}}",
    "SELECT * { HERE ?r pmo:semRole ?role MINUS { ?r lg:verbClass ?c } }",
    "SELECT ?r (COUNT(*) AS ?n) { HERE ?r pmo:semRole ?x MINUS { ?r lg:batch ?b } } GROUP BY ?r ORDER BY ?r",
    "SELECT ?r { HERE ?r a lg:Roleset MINUS { SELECT ?r { ?r lg:verbClass ?c } } }",
    "SELECT ?r { { SELECT ?r { HERE ?r a lg:Roleset } } MINUS { {?r lg:batch ?b} UNION {?r lg:seed ?s} } }",
    "SELECT ?x { HERE ?r pmo:semRole ?x MINUS { ?r pmo:semRole ?x . ?x rdfs:label 'ARG0' } }",
    "SELECT ?r { HERE ?r a lg:Roleset MINUS { ?r a lg:Roleset MINUS { ?r lg:verbClass ?c } } }",
    "SELECT ?r { HERE ?r a lg:Roleset MINUS { ?r lg:batch ?b } MINUS { ?r lg:flag ?f } }",
    "SELECT ?x { ?x a pmofn:Frame MINUS { HERE ?r lg:verbClass ?c } }",
    "SELECT ?x { ?x a pmofn:Frame MINUS { HERE ?r lg:frame ?x } }",
    "CONSTRUCT { ?r a lg:Roleset } { HERE ?r a lg:Roleset MINUS { ?r lg:batch ?b } }",
]


@pytest.mark.parametrize("query", WITH_MINUS)
@pytest.mark.parametrize("value", ["pb:buy.01", "fi:ostaa.1", "pb:dress.01"])
def test_a_parameter_beside_minus_means_what_values_would(sample_graph, query, value):
    def answer(result):
        return bool(result), [
            row.items() for row in sorted(result.as_dicts(), key=lambda r: sorted(r.items()))
        ]

    standard = sample_graph.query(query.replace("HERE", f"VALUES ?r {{ {value} }}"))
    assert answer(sample_graph.query(query.replace("HERE", ""), r=value)) == answer(standard)


def test_minus_removes_a_parameters_own_solution(sample_graph):
    assert not sample_graph.query("ASK { ?r a lg:Roleset MINUS { ?r lg:frame ?f } }", r="pb:buy.01")


CONDITIONS = st.lists(
    st.tuples(
        st.sampled_from(["?n", "?hi", "2", "(?hi)", "ABS(?n)"]),
        st.sampled_from(["<", ">", "<=", ">=", "!="]),
        st.sampled_from(["?n", "?hi", "3", "?hi-1"]),
        st.sampled_from(["&&", "||"]),
    ),
    min_size=2,
    max_size=4,
).map(lambda parts: [piece for part in parts for piece in part][:-1])
PLACES = [
    "SELECT ?n { NUMBERS FILTER(TEST) }",
    "SELECT ?n { NUMBERS FILTER COALESCE(TEST) }",
    "SELECT ?n { NUMBERS FILTER xsd:boolean(TEST) }",
    "SELECT ?n ?t { NUMBERS BIND(TEST AS ?t) }",
    "SELECT ?n (IF(TEST,1,0) AS ?t) { NUMBERS }",
    "SELECT ?n { NUMBERS } GROUP BY ?n HAVING(TEST)",
]


@given(CONDITIONS, st.sampled_from(PLACES))
@example(["?n", "<", "?hi", "&&", "?n", ">", "1"], PLACES[0])
def test_spaces_in_an_expression_change_nothing(sample_graph, pieces, place):
    query = place.replace("NUMBERS", "VALUES ?n { 1 2 3 4 5 }").replace("?n", "?n ?hi", 1)
    tight = sample_graph.query(query.replace("TEST", "".join(pieces)), hi=4)
    written = query.replace("TEST", " ".join(pieces).replace("?hi", "4")).replace("?hi", "(4 AS ?hi)")
    assert sorted(tight) == sorted(sample_graph.query(written))


def test_an_iri_that_looks_like_a_comparison_stays_whole(sample_graph):
    query = """SELECT ?a ?b ?hi { FILTER(?a=<urn:x?hi&&y>||?hi)
        VALUES (?n ?a) { (1 <urn:x?hi&&y>) } BIND(<urn:?hi> AS ?b) }"""
    assert list(sample_graph.query(query, hi=0)) == [("urn:x?hi&&y", "urn:?hi", 0)]


@pytest.mark.parametrize(
    ("query", "typed", "rows"),
    [
        ("SELECT ?n { VALUES ?n { 0.2 0.9 } FILTER(?n >= ?p) }", "0.5", [(0.9,)]),
        ("SELECT ?n { VALUES ?n { 0.2 0.9 } FILTER(?p<?n) }", ".5", [(0.9,)]),
        ("SELECT ?n { VALUES ?n { 1 4 } FILTER(?n = ?p) }", "4", [(4,)]),
        ("SELECT ?id { ?c lg:classNumber ?p ; rdfs:label ?id }", "13.1", [("give-13.1",)]),
        ("SELECT ?n { VALUES ?n { '13.1' } FILTER(?n = ?p) }", "13.1", [("13.1",)]),
    ],
)
def test_a_typed_number_is_one_where_the_query_needs_it(sample_graph, query, typed, rows):
    assert list(sample_graph.query(query, **read(query).typed({"p": typed}))) == rows


def test_a_word_takes_the_graphs_own_spelling(real_graph):
    query = "# @param w word buy\nSELECT DISTINCT ?w { ?sense lg:lemma ?w }"
    found = [real_graph.query(query, w=typed)[0].w for typed in ("april", "BUY", "Pan fry")]
    assert found == ["April", "buy", "pan-fry"]


@pytest.mark.parametrize(
    ("query", "values", "message"),
    [
        ("aling", {}, "did you mean align"),
        ("align", {"left": "buy.01"}, "right=sell.01"),
        ("align", {"left": "buy.01", "rihgt": "sell.01"}, "no parameter 'rihgt'; it takes left, right"),
        ("align", {"left": "buy.01", "right": "sell.01> } #"}, "no roleset is called"),
        ("ASK { ?s ?p ?o }", {"x": 1}, r"no variable \?x"),
        ("ASK { VALUES ?x { 1 } }", {"x": 1}, r"gives \?x a value itself"),
        ("ASK { VALUES (?y ?x) { (1 2) } }", {"x": 1}, r"gives \?x a value itself"),
        ("ASK { BIND(2 AS ?x) }", {"x": 1}, r"gives \?x a value itself"),
        ("ASK { ?s ?p ?o }", {"s": "<a>b>"}, "is no term"),
        ("# @param o integer 1\nASK { ?s ?p ?o }", {"o": "many"}, "is no integer"),
        ("ASK { FILTER <urn:unknown>(1) }", {}, "urn:unknown"),
    ],
)
def test_mistakes_are_named(sample_graph, query, values, message):
    with pytest.raises((QueryError, UnknownIdError), match=message):
        sample_graph.query(query, **values)


@pytest.mark.parametrize("form", ["SELECT *", "CONSTRUCT { ?s ?p ?o }"])
def test_the_row_limit_is_exact(sample_graph, form):
    query = f"{form} {{ ?s ?p ?o }} LIMIT "
    assert len(run(sample_graph.connection, f"{query}50", {}, Limits(rows=50))) == 50
    with pytest.raises(LimitError, match="row limit of 50"):
        run(sample_graph.connection, f"{query}51", {}, Limits(rows=50))


def test_a_query_past_its_memory_is_stopped(sample_graph):
    query = "SELECT * { ?a ?b ?c . ?d ?e ?f } ORDER BY ?f"
    with pytest.raises(LimitError, match="memory limit of 120 MB"):
        run(sample_graph.connection, query, {}, Limits(memory_mb=120, seconds=120))


def test_a_cancelled_query_is_stopped(sample_graph, runaway):
    cancelled = threading.Event()
    cancelled.set()
    with pytest.raises(LimitError, match="cancelled"):
        run(sample_graph.connection, runaway, {}, Limits(), cancelled)


def test_the_child_process_ends_with_its_graph(sample_graph_folder, eventually):
    ourselves = psutil.Process(os.getpid())
    before = set(ourselves.children())
    graph = lexgraph.open(sample_graph_folder)
    assert graph.query("ASK {}")
    (child,) = set(ourselves.children()) - before
    del graph
    assert eventually(lambda: not child.is_running())
