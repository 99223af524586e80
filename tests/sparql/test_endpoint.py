"""The real server, through the clients that people use."""

import http.client
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import quote, urlsplit

import httpx
import psutil
import pytest
import rdflib
from pyoxigraph import QueryResultsFormat, RdfFormat, parse, parse_query_results
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import JSON, POST, POSTDIRECTLY, SPARQLWrapper
from starlette.testclient import TestClient

import lexgraph
from evaluation.servers import serving
from lexgraph.sparql.running import Limits
from lexgraph.web.app import create_app
from lexgraph.web.site import Site

ID = "https://w3id.org/lexgraph/id/"
LABEL = "SELECT ?label { fi:myydä.1 rdfs:label ?label }"
LABEL_TRIPLE = "CONSTRUCT WHERE { fi:myydä.1 rdfs:label ?label }"
FRIEND = "https://friend.example"


@pytest.fixture(scope="module")
def server(sample_graph_folder):
    with serving("--graph", sample_graph_folder, "--time-limit", 600, "--row-limit", 5000) as running:
        yield running


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.root, timeout=60, trust_env=False) as opened:
        yield opened


def in_process(folder, hosts=(), origins=(), **limits):
    app = create_app(Site(folder, limits=Limits(**limits)), hosts, origins)
    return TestClient(app, base_url="http://localhost", follow_redirects=False)


def test_it_listens_on_loopback(server):
    assert {c.laddr.ip for c in server.process.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}


def test_sparqlwrapper_by_get_and_both_posts(server):
    wrapper = SPARQLWrapper(server.url)
    wrapper.setQuery(LABEL)
    assert wrapper.queryAndConvert().getElementsByTagName("literal")[0].firstChild.data == "myydä.1"
    wrapper.setReturnFormat(JSON)
    for change in (list, lambda: wrapper.setMethod(POST), lambda: wrapper.setRequestMethod(POSTDIRECTLY)):
        change()
        assert wrapper.queryAndConvert()["results"]["bindings"][0]["label"]["value"] == "myydä.1"
    wrapper.resetQuery()
    wrapper.setQuery(LABEL_TRIPLE)
    assert list(wrapper.queryAndConvert().objects()) == [rdflib.Literal("myydä.1")]


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflib_as_a_store(server, method):
    graph = rdflib.Graph(SPARQLStore(server.url, method=method))
    assert graph.value(rdflib.URIRef(f"{ID}fi/myydä.1"), rdflib.RDFS.label) == rdflib.Literal("myydä.1")
    assert [
        row.label.value for row in graph.query(f"SELECT ?label {{ <{ID}pb/buy.01> rdfs:label ?label }}")
    ] == ["buy.01"]


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_curl(server):
    command = [
        "curl",
        "-sf",
        "--noproxy",
        "*",
        "-H",
        "Accept: text/csv",
        "--data-urlencode",
        f"query={LABEL}",
    ]
    assert subprocess.check_output([*command, server.url]) == "label\r\nmyydä.1\r\n".encode()


def test_verb_classes_are_studied_at_an_endpoint_as_in_a_folder(server, sample_graph):
    remote = lexgraph.open(server.url)
    for ask, id in (("valence", "buy.01"), ("alternations", "sell"), ("table", "Commerce_buy")):
        there, here = (getattr(graph, ask)(id).to_pandas() for graph in (remote, sample_graph))
        assert len(here) and there.equals(here), ask
    assert remote.valence("buy.01").notes[0].startswith("Corpora are left out")


def test_lexgraph_itself_as_a_client(server, sample_graph):
    remote = lexgraph.open(server.url)
    assert remote.align("myydä.1", "buy.01").as_dict() == sample_graph.align("myydä.1", "buy.01").as_dict()
    assert list(remote.query("class-roles", verb_class="68")) == list(
        sample_graph.query("class-roles", verb_class="68")
    )


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("*/*", "application/sparql-results+json"),
        ("application/sparql-results+xml", "application/sparql-results+xml"),
        ("text/csv;q=0.2, text/tab-separated-values; q=0.9", "text/tab-separated-values"),
        ("text/*, text/csv;q=0", "text/tab-separated-values"),
        ("application/json, */*", "application/json"),
        ("application/xml", "application/xml"),
    ],
)
def test_solutions_are_negotiated(client, accept, expected):
    response = client.get("/sparql", params={"query": LABEL}, headers={"Accept": accept})
    assert response.headers["content-type"].partition(";")[0] == expected
    assert response.headers["vary"] == "Accept"
    (row,) = parse_query_results(response.content, QueryResultsFormat.from_media_type(expected))
    assert row["label"].value == "myydä.1"


@pytest.mark.parametrize(
    "accept",
    [f"application/{name}" for name in ("ld+json", "n-triples", "rdf+xml", "n-quads", "trig")]
    + ["text/turtle"],
)
def test_triples_are_negotiated(client, accept):
    response = client.get("/sparql", params={"query": LABEL_TRIPLE}, headers={"Accept": accept})
    assert response.headers["content-type"].startswith(accept)
    assert [quad.object.value for quad in parse(response.content, RdfFormat.from_media_type(accept))] == [
        "myydä.1"
    ]


def test_a_catalogue_query_by_name_and_a_long_get(client):
    fields = {"name": "align", "$left": "buy.01", "$right": "sell.01", "format": "csv"}
    assert client.get("/sparql", params=fields).text.splitlines()[1].startswith("ARG0,ARG2,")
    assert client.get("/sparql", params={"query": "ASK {}" + " " * 60_000}).json()["boolean"] is True


def test_a_get_may_be_as_long_as_a_query_and_no_longer(server):
    def status(path, **headers):
        with closing(http.client.HTTPConnection(urlsplit(server.root).netloc, timeout=60)) as connection:
            try:
                connection.request("GET", path, headers=headers)
                return connection.getresponse().status
            except ConnectionError:  # the server hung up before all was sent
                return 400

    assert [status("/sparql?query=ASK{}" + "%20" * kb * 1024) for kb in (250, 260, 2000)] == [200, 413, 400]
    assert status("/sparql?query=ASK{}", Cookie="x" * 2**22) == 400


def test_an_offer_to_upgrade_is_declined_and_the_query_answered(client):
    """Java's HttpClient, which Jena uses, makes this offer with each request over http://."""
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABk"}
    assert client.get("/sparql", params={"query": "ASK {}"}, headers=offer).json()["boolean"]
    for padding in "", " " * 200_000:
        assert client.post("/sparql", data={"query": f"ASK {{{padding}}}"}, headers=offer).json()["boolean"]


@pytest.mark.parametrize(
    "request_",
    [
        b"CONNECT localhost:80 HTTP/1.1\r\nHost: localhost\r\n\r\n",
        b"POST /sparql HTTP/1.1\r\nContent-Type: application/sparql-query\r\n"
        b"Transfer-Encoding: chunked\r\n\r\n5\r\nASK{}\r\n0\r\nHost: localhost\r\n\r\n",
    ],
    ids=["a tunnel", "a Host after the body"],
)
def test_what_is_no_ordinary_request_is_refused(server, request_):
    address = urlsplit(server.root)
    with socket.create_connection((address.hostname, address.port), 60) as connection:
        connection.sendall(request_)
        assert connection.recv(1000).startswith(b"HTTP/1.1 400")


def test_a_catalogue_parameter_needs_no_dollar(client):
    bare, marked = (client.get(f"/sparql?name=role-links&{sign}roleset=sell.01") for sign in ("", "$"))
    assert (bare.status_code, bare.text) == (200, marked.text)
    assert "Seller" in bare.text


def test_a_number_in_a_url_is_a_number(client):
    fields = {"query": "ASK { FILTER(?low<1&&?high>3) }", "$low": "0.5", "$high": "4"}
    assert client.get("/sparql", params=fields).json()["boolean"] is True


def test_the_service_describes_itself(client, server):
    graph = rdflib.Graph().parse(data=client.get("/sparql").text)
    endpoint = rdflib.URIRef("http://www.w3.org/ns/sparql-service-description#endpoint")
    assert list(graph.objects(None, endpoint)) == [rdflib.URIRef(server.url)]
    assert client.get("/sparql", headers={"Accept": "text/html,*/*;q=0.8"}).headers["location"] == "/query"


@pytest.mark.parametrize(
    ("method", "request_", "status", "said"),
    [
        ("GET", {"params": {"query": "SELECT * {\n?s foo:x ?o }"}}, 400, "line 2"),
        ("GET", {"params": {"query": ""}}, 400, "empty"),
        ("GET", {"params": {"query": [LABEL, LABEL]}}, 400, "give one"),
        ("GET", {"params": {"query": LABEL, "default-graph-uri": "urn:x"}}, 400, "no named graphs"),
        ("GET", {"params": {"query": LABEL}, "headers": {"Accept": "image/png"}}, 406, "text/csv"),
        ("GET", {"params": {"query": "SELECT * { ?s ?p ?o }"}}, 500, "row limit of 5,000"),
        ("POST", {"data": {"other": "1"}}, 400, "give one"),
        ("POST", {"data": {"query": "DROP ALL"}}, 400, "read-only"),
        ("POST", {"data": {"update": "DROP ALL"}}, 403, "read-only"),
        (
            "POST",
            {"content": "DROP ALL", "headers": {"Content-Type": "application/sparql-update"}},
            403,
            "read",
        ),
        ("POST", {"content": b"\xff", "headers": {"Content-Type": "application/sparql-query"}}, 400, "UTF-8"),
        ("POST", {"content": LABEL, "headers": {"Content-Type": "text/plain"}}, 415, "sparql-query"),
        ("POST", {"data": {"query": "ASK {}" + " " * 300_000}}, 413, "length limit of 256 kB"),
        ("POST", {"data": {"query": "ASK " + "{" * 120_000 + "}" * 120_000}}, 500, "crashed"),
        ("PUT", {"content": LABEL}, 405, ""),
        ("GET", {"headers": {"Host": "rebound.example"}}, 400, "--allow-host"),
        ("GET", {"headers": {"Host": "localhost.rebound.example"}}, 400, "--allow-host"),
        ("GET", {"headers": {"Origin": FRIEND}}, 403, "--allow-origin"),
        ("POST", {"data": {"query": LABEL}, "headers": {"Origin": "http://127.0.0.1:1"}}, 403, "origin"),
        ("POST", {"data": {"query": LABEL}, "headers": {"Origin": "null"}}, 403, "origin"),
        ("GET", {"headers": {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}}, 403, "origin"),
    ],
)
def test_refusals_say_why(client, method, request_, status, said):
    response = client.request(method, "/sparql", **request_)
    assert (response.status_code, said in response.text) == (status, True), response.text
    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert "access-control-allow-origin" not in response.headers


def test_service_is_refused(client, listener):
    response = client.post("/sparql", data={"query": f"ASK {{ SERVICE <{listener.url}> {{}} }}"})
    assert (response.status_code, listener.was_called()) == (400, False)


def test_named_hosts_and_origins_are_let_in(sample_graph_folder):
    site = in_process(sample_graph_folder, ["Lexicon.example"], [FRIEND])
    headers = {"Host": "lexicon.example:8000", "Origin": FRIEND}
    response = site.post("/sparql", data={"query": LABEL}, headers=headers)
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, FRIEND)
    assert site.post("/edit/review", headers=headers).status_code == 403


@pytest.mark.parametrize(
    ("limits", "limit"), [({"seconds": 0.2}, "time"), ({"result_mb": 0.01, "seconds": 60}, "size")]
)
def test_a_query_past_a_limit_is_told_which(sample_graph_folder, runaway, limits, limit):
    query = runaway if limit == "time" else "SELECT * { ?s ?p ?o }"
    response = in_process(sample_graph_folder, **limits).get("/sparql", params={"query": query})
    assert (response.status_code, response.headers["x-limit"]) == (500, limit)
    assert f"{limit} limit" in response.text


@pytest.mark.parametrize("full", ["lexgraph.web.site.MAX_WAITING", "lexgraph.sparql.running.MAX_RUNNING"])
def test_a_full_server_says_to_come_back(sample_graph_folder, runaway, busy_child, monkeypatch, full):
    monkeypatch.setattr(full, 1)
    with in_process(sample_graph_folder, seconds=600) as client, ThreadPoolExecutor() as pool:
        site = client.app.state.site
        pool.submit(client.get, "/sparql", params={"query": runaway})
        try:
            busy_child(psutil.Process())
            site.limits = Limits(seconds=0.05)  # also how long a query waits for its turn
            refused = client.get("/sparql", params={"query": LABEL})
            page = client.get("/query", params={"query": LABEL})
        finally:
            site.stop_queries()
    assert (refused.status_code, refused.headers["retry-after"], page.status_code) == (503, "5", 503)
    assert "try again shortly" in refused.text
    assert "try again shortly" in page.text


def test_a_runaway_holds_nobody_up_and_ends_when_its_client_leaves(server, client, runaway, busy_child):
    leaver = http.client.HTTPConnection(urlsplit(server.root).netloc)
    leaver.request("GET", f"/sparql?query={quote(runaway)}")
    child = busy_child(server.process)
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: client.get("/sparql", params={"query": LABEL}).status_code, range(20))
        assert set(answers) == {200}
    leaver.close()
    assert psutil.wait_procs([child], timeout=30)[1] == []


def test_stopping_the_server_stops_its_queries(sample_graph_folder, runaway, busy_child, capsys):
    with ThreadPoolExecutor(1) as pool, serving("--graph", sample_graph_folder) as server:
        pending = pool.submit(httpx.post, server.url, data={"query": runaway}, timeout=60, trust_env=False)
        child = busy_child(server.process)
    assert (pending.result().status_code, child.is_running()) == (503, False)
    assert capsys.readouterr().err == ""


def test_a_rebuild_is_picked_up_even_with_another_base(tmp_path, sample_sources):
    def build(base):
        source = {"propbank": sample_sources["propbank"]}
        lexgraph.build(tmp_path / "graph", source=source, only="propbank", base=base)

    build("https://first.example/words/")
    site = in_process(tmp_path / "graph")
    query = {"query": "SELECT ?r { ?r rdfs:label 'buy.01' }", "format": "csv"}
    assert "https://first.example/words/pb/buy.01" in site.get("/sparql", params=query).text
    assert site.get("/words/pb/buy.01").status_code == 200
    build("https://second.example/")
    assert "https://second.example/pb/buy.01" in site.get("/sparql", params=query).text
    assert [site.get(path).status_code for path in ("/pb/buy.01", "/words/pb/buy.01", "/")] == [200, 404, 200]


def test_a_server_at_rest_sees_the_next_edit(sample_graph_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("lexgraph.pipeline.following.SETTLING_S", 0)
    site, editor = (
        Site(sample_graph_folder, tmp_path / "w"),
        lexgraph.open(sample_graph_folder, workspace=tmp_path / "w"),
    )

    def frames():
        before, after = (
            {link.object.id for link in site.graph().roleset("buy.01").linked("frame")} for _ in "12"
        )
        assert before == after and site.graph() is site.graph()
        return after

    assert frames() == {"Commerce_buy"}
    editor.reviews.reject("buy.01", "Commerce_buy")
    assert frames() == set()
    (tmp_path / "w" / "reviews.sssom.tsv").unlink()
    assert frames() == {"Commerce_buy"}


def test_a_taken_port_is_a_clear_error(cli, server, sample_graph_folder):
    failed = cli("serve", "--port", urlsplit(server.root).port, graph=sample_graph_folder, timeout=60)
    assert (failed.returncode, "try another --port" in failed.stderr) == (1, True)


def test_every_kind_of_minted_iri_dereferences(client, sample_graph):
    # One for each property, as subject and as object, and all that need escaping.
    query = """SELECT (MIN(STR(?thing)) AS ?iri) {
        { ?thing ?p ?o BIND(1 AS ?side) } UNION { ?s ?p ?thing }
        FILTER(isIRI(?thing) && STRSTARTS(STR(?thing), ?base)) BIND(REGEX(STR(?thing), "[%~ä]") AS ?odd)
    } GROUP BY ?p ?side ?odd"""
    iris = {row.iri for row in sample_graph.query(query, base=ID)}
    assert len(iris) > 50
    for iri in iris:
        response = client.get(urlsplit(iri).path)
        assert response.status_code == 200, iri
        assert {quad.subject.value for quad in parse(response.content, RdfFormat.TURTLE)} == {iri}


def test_an_iri_comes_as_json_ld_or_leads_to_its_page(client):
    path = "/id/pb/buy.01.ARG0"
    data = client.get(path, headers={"Accept": "application/ld+json"}).text
    assert rdflib.Literal("ARG0") in set(rdflib.Graph().parse(data=data, format="json-ld").objects())
    page = client.get(path, headers={"Accept": "text/html"})
    assert (page.status_code, page.headers["location"]) == (303, "/roleset/buy.01#ARG0")
    assert [client.get(path).status_code for path in ("/id/pb/buy.99", "/id/%3E%20%00")] == [404, 404]


def test_our_terms_dereference(client):
    term = rdflib.URIRef("https://w3id.org/lexgraph/ontology#Metaframe")
    for accept in ("text/turtle", "application/ld+json", "application/rdf+xml"):
        data = client.get("/ontology", headers={"Accept": accept}).text
        comment = rdflib.Graph().parse(data=data, format=accept).value(term, rdflib.RDFS.comment)
        assert comment
    page = client.get("/ontology", headers={"Accept": "text/html"}).text
    assert 'id="Metaframe"' in page
    assert comment[:15] in page
