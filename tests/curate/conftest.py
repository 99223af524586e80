import re
import subprocess
import sys
import zipfile

import pytest
from lxml import etree
from starlette.testclient import TestClient

import lexgraph
from evaluation import data
from lexgraph.web.app import create_app
from lexgraph.web.site import Site


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "workspace"


@pytest.fixture
def graph(sample_graph_folder, workspace):
    return lexgraph.open(sample_graph_folder, workspace=workspace)


@pytest.fixture
def reviews(graph):
    return graph.reviews


@pytest.fixture
def drafts(graph):
    return graph.drafts


@pytest.fixture
def rebuild(tmp_path, workspace, sample_sources):
    def build(**own):
        return lexgraph.build(tmp_path / "graph", source=sample_sources | own, workspace=workspace)

    return build


@pytest.fixture
def client(sample_graph_folder, workspace):
    app = create_app(Site(sample_graph_folder, workspace, editable=True))
    return TestClient(app, base_url="http://localhost", headers={"origin": "http://localhost"})


@pytest.fixture
def server(sample_graph_folder, workspace):
    """The address of a real `lexgraph serve --edit`."""
    places = ["--graph", sample_graph_folder, "--workspace", workspace]
    command = [sys.executable, "-m", "lexgraph", "serve", "--edit", "--port", "0", *places]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://[\d.:]+", process.stderr.readline())[0]
        finally:
            process.kill()


@pytest.fixture(scope="session")
def dtd():
    """PropBank's own."""
    with zipfile.ZipFile(data.source("propbank")) as archive:
        (name,) = [name for name in archive.namelist() if name.endswith("dtds/v3.4/frameset.dtd")]
        return etree.DTD(archive.open(name))


@pytest.fixture
def write_corpus(tmp_path):
    """In Universal PropBank's layout, from clauses of subject, verb, lemma, roleset and object."""

    def write(clauses, name="es-up-dev.conllu"):
        sentences = []
        for clause in clauses:
            subject, form, lemma, roleset, thing = clause.split()
            rows = [
                f"1 {subject} {subject} PROPN _ _ 2 nsubj _ _ A0",
                f"2 {form} {lemma} VERB _ _ 0 root Y {roleset} _",
                f"3 {thing} {thing} NOUN _ _ 2 obj _ _ A1",
                "4 . . PUNCT _ _ 2 punct _ _ _",
            ]
            sentences.append("\n".join(rows).replace(" ", "\t"))
        (tmp_path / name).write_text("\n\n".join(sentences) + "\n\n", "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def proposals(graph, write_corpus):
    """Spanish, started from a small corpus and the sample's wordnet."""
    clauses = [
        "Ana vende vender sell.01 pan",
        "Luis vendió vender sell.01 casas",
        "Eva vende vender vend.01 flores",
        "Ana toma tomar drink.01 agua",
        "Luis toma tomar drink.01 té",
        "Eva tomó tomar buy.01 vino",
        "Ana compra comprar buy.01 pan",
    ]
    graph.proposals.start("spa", write_corpus(clauses))
    return graph.proposals
