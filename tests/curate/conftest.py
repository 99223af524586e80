import re
import subprocess
import sys

import pytest
from starlette.testclient import TestClient

import lexgraph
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
