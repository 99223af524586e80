import json
import signal
import subprocess
import sys

import psutil
import pytest
import rdflib

from lexgraph.sparql.catalogue import catalogue

LABEL = "SELECT ?label {\n fi:myydä.1 rdfs:label ?label }"


@pytest.fixture
def query(cli, sample_graph_folder):
    return lambda *arguments, **options: cli("query", *arguments, graph=sample_graph_folder, **options)


def test_no_argument_lists_the_catalogue_and_needs_no_graph(cli):
    listed = json.loads(cli("query", "--format", "json").stdout)
    assert [entry["name"] for entry in listed] == list(catalogue())
    assert "$left" in cli("query", "align", "--show").stdout


def test_a_name_takes_parameters(query):
    table = query("align", "-p", "left=Buy.01", "-p", "right=sell-01", "--format", "csv").stdout
    assert table.splitlines()[1].startswith("ARG0,ARG2,")


def test_text_a_file_and_standard_input_agree(query, tmp_path):
    file = tmp_path / "my query.rq"
    file.write_text(LABEL, encoding="utf-8-sig", newline="\r\n")
    outputs = {query(*a, "--format", "json", input=LABEL).stdout for a in ([LABEL], [file], ["-"])}
    (output,) = outputs
    assert json.loads(output)["results"]["bindings"] == [{"label": {"type": "literal", "value": "myydä.1"}}]


def test_a_table_has_prefixed_names_and_csv_runs_no_formula(query):
    text = "SELECT * { VALUES (?a ?b ?c) { (vn:get-13.5.1 '=1+1' 0.957) } }"
    assert query(text).stdout.splitlines()[2].split() == ["vn:get-13.5.1", "=1+1", "0.957"]
    assert ",'=1+1," in query(text, "--format", "csv").stdout


def test_triples_come_as_rdf(query):
    turtle = query("DESCRIBE pb:buy.01.ARG0", "--format", "turtle").stdout
    assert rdflib.Literal("ARG0") in set(rdflib.Graph().parse(data=turtle).objects())


def test_a_file_of_triples_is_guarded_like_the_graph(query, tmp_path, listener):
    (tmp_path / "text.ttl").write_text("<urn:a> <urn:b> 'ä' .", encoding="utf-8")
    assert query("SELECT ?o { ?s ?p ?o }", "--data", tmp_path / "text.ttl").stdout.split() == ["o", "-", "ä"]
    refused = query(f"ASK {{ SERVICE <{listener.url}> {{}} }}", "--data", tmp_path / "text.ttl", timeout=60)
    assert ("SERVICE is refused" in refused.stderr, listener.was_called()) == (True, False)


def test_an_error_is_one_line_with_file_and_line(query, tmp_path):
    (tmp_path / "bad.rq").write_text("SELECT * {\n ?s foo:bar ?o }")
    failed = query("bad.rq", cwd=tmp_path)
    assert failed.returncode == 1
    assert failed.stderr == "lexgraph: bad.rq:2: column 5: the prefix foo: is not declared\n"
    assert query("absent.rq").stderr == "lexgraph: absent.rq: no such file\n"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_long_query_stops_with_its_command(sample_graph_folder, runaway, busy_child, eventually, stop):
    command = [sys.executable, "-m", "lexgraph", "query", runaway, "--graph", sample_graph_folder]
    # A shell starts a background job with Ctrl-C ignored.
    restore = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **restore) as process:
        try:
            child = busy_child(psutil.Process(process.pid))
            process.send_signal(stop)
            errors = process.communicate(timeout=30)[1]
        finally:
            process.kill()
    if stop == signal.SIGINT:
        assert (process.returncode, errors.strip()) == (130, "lexgraph: interrupted")
    eventually(lambda: _has_ended(child))


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
