"""A store that is not Virtuoso: Oxigraph behind a small server that wants a password, and can misbehave."""

import base64
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode, QueryResultsFormat, Store

import lexgraph
from lexgraph.errors import GraphError
from lexgraph.export import distinct_chunks
from lexgraph.ontology.terms import quoted
from lexgraph.sparql.publishing import WritableStore, publish
from lexgraph.sparql.remote import portable

SECRET = "sälasana"
LOGINS = ("Basic " + base64.b64encode(f"ada:{SECRET}".encode()).decode(), "Bearer token")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fields = {name: values[0] for name, values in parse_qs(body or urlsplit(self.path).query).items()}
        self.server.logins.add(self.headers.get("Authorization"))
        if self.server.canned:
            return self.reply(*self.server.canned)
        if "query" in fields:
            graph = NamedNode(fields["default-graph-uri"]) if "default-graph-uri" in fields else None
            result = self.server.store.query(fields["query"], default_graph=graph)
            return self.reply(200, {}, result.serialize(format=QueryResultsFormat.JSON))
        if self.headers.get("Authorization") not in LOGINS:
            return self.reply(*self.server.refusal)
        if not (self.server.loses_triples and "ARG0" in fields["update"]):
            self.server.store.update(self.server.prepare(fields["update"]))
        return self.reply(204, {})

    do_POST = do_GET

    def reply(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/sparql-results+json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setenv("LEXGRAPH_PUBLISH_USER", "ada")
    monkeypatch.setenv("LEXGRAPH_PUBLISH_PASSWORD", SECRET)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.store, server.logins, server.canned, server.loses_triples = Store(), set(), None, False
        server.refusal, server.prepare = (401, {"WWW-Authenticate": 'Basic realm="store"'}), str
        server.url = f"http://127.0.0.1:{server.server_port}/data"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def put(store, graph):
    chunks = distinct_chunks(graph.triples, graph.triples.parts)
    return publish(WritableStore(store.url), graph.connection.iris, chunks)


@pytest.mark.parametrize("token", ["", "token"])
def test_a_standard_store_takes_the_graph_and_readers_send_no_password(
    store, sample_graph, monkeypatch, token
):
    monkeypatch.setenv("LEXGRAPH_PUBLISH_TOKEN", token)
    put(store, sample_graph)
    _, triples = put(store, sample_graph)
    assert triples == len(sample_graph.build.store) == len(store.store) - 1
    store.logins.clear()
    assert lexgraph.open(store.url).align("buy.01", "sell.01").summary.startswith("ARG0=ARG2")
    assert store.logins == {None}


def expanded(sparql):
    """As SPARQL 1.1 §19.2 has it: before parsing, and wherever the escape stands."""
    return re.sub(r"\\u([\dA-Fa-f]{4})|\\U([\dA-Fa-f]{8})", lambda m: chr(int(m[1] or m[2], 16)), sparql)


@given(st.lists(st.sampled_from(["\\", "u", "U", "0101", "0000", '"', "\n", "\x01", "ā"])).map("".join))
def test_a_string_is_the_same_whenever_a_store_expands_escapes(text):
    query = portable(f"SELECT ({quoted(text)} AS ?text) {{}}".encode()).decode()
    assert [next(Store().query(form))[0].value for form in (query, expanded(query))] == [text, text]


def test_a_store_that_expands_escapes_first_takes_a_backslash_before_u(store, sample_graph):
    store.prepare, text = expanded, r"Latin \u0101"
    publish(
        WritableStore(store.url), sample_graph.connection.iris, [f"<a:s> <a:p> {quoted(text)} .\n".encode()]
    )
    assert [q.object.value for q in store.store.quads_for_pattern(NamedNode("a:s"), None, None)] == [text]


def test_a_store_that_answers_403_gets_the_password(store, sample_graph, monkeypatch):
    store.refusal = 403, {}
    assert put(store, sample_graph)[1] == len(sample_graph.build.store)
    monkeypatch.setenv("LEXGRAPH_PUBLISH_PASSWORD", "wrong")
    with pytest.raises(GraphError, match="refused to be written to"):
        put(store, sample_graph)


def test_notes_are_published_only_when_asked_for(store, cli, sample_graph_folder, sample_sources, tmp_path):
    lexgraph.open(sample_graph_folder, workspace=tmp_path).drafts.create(
        "acquire", copy="buy.01", notes=["Zebulon"]
    )
    lexgraph.build(tmp_path / "graph", source=sample_sources, workspace=tmp_path)
    for options in (["--notes"], []):
        assert "no licence" in cli("publish", store.url, *options, graph=tmp_path / "graph").stderr
        assert ("Zebulon" in str(list(store.store))) == bool(options)


def test_a_store_that_loses_triples_publishes_nothing(store, sample_graph):
    store.loses_triples = True
    with pytest.raises(GraphError, match="nothing was replaced"):
        put(store, sample_graph)
    with pytest.raises(GraphError, match="no whole graph"):
        lexgraph.open(store.url)


def test_credentials_go_nowhere_else(store, sample_graph, listener):
    with pytest.raises(GraphError, match="own host and port"):
        WritableStore(store.url, update_url=listener.url)
    with pytest.raises(GraphError, match="leave credentials out") as caught:
        WritableStore(store.url.replace("//", f"//ada:{SECRET}@"))
    assert SECRET not in str(caught.value)
    store.canned = 307, {"Location": listener.url}
    with pytest.raises(GraphError, match="redirects to"):
        put(store, sample_graph)
    assert not listener.was_called()
    store.canned = 500, {}, f"no luck with {SECRET}".encode()
    with pytest.raises(GraphError, match="500: no luck with …"):
        put(store, sample_graph)


@pytest.mark.parametrize("status", [401, 403])
def test_a_password_does_not_cross_a_network_readable(store, sample_graph, monkeypatch, status):
    store.refusal = status, {}
    monkeypatch.setattr("lexgraph.sparql.publishing._is_loopback", lambda host: False)
    with pytest.raises(GraphError, match="--plain-http"):
        put(store, sample_graph)
    assert store.logins == {None}


@pytest.mark.parametrize(
    ("canned", "message"),
    [
        ((200, {"Content-Type": "text/html"}, b"<p>Welcome"), "text/html"),
        ((200, {}, b'{"head":{"vars":["a"]},"results":{"bindings":[{},'), "no whole SPARQL result"),
        ((200, {"Content-Length": "999"}, b"{"), "cannot reach"),
        ((404, {}), "404"),
        ((503, {}), "503"),
    ],
)
def test_a_wrong_answer_is_a_clear_error(store, canned, message):
    store.canned = canned
    with pytest.raises(GraphError, match=message):
        lexgraph.open(store.url)


def test_a_corpus_s_words_are_published_only_while_it_is_named(store, cli, sample_sources, tmp_path):
    tokens = [
        "1\tZebulon\tZebulon\tPROPN\tNNP\t_\t2\tnsubj\t_\t_\t_\tARG0",
        "2\tbought\tbuy\tVERB\tVBD\t_\t0\troot\t_\t_\tbuy.01\tV",
    ]
    (tmp_path / "diary.conllu").write_text("\n".join(tokens) + "\n\n")
    places = {"graph": tmp_path / "graph", "workspace": tmp_path / "workspace"}
    assert cli("corpus", "add", "diary", tmp_path / "diary.conllu", **places).returncode == 0
    lexgraph.build(places["graph"], source=sample_sources, workspace=places["workspace"])
    for options in (["--corpus", "diary"], []):
        assert cli("publish", store.url, *options, **places).returncode == 0
        published = str(list(store.store)).lower()
        assert "corpus-diary" in published
        assert ("zebulon" in published) == bool(options)
