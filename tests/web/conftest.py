import csv
import io

import pytest
from lxml import html
from starlette.testclient import TestClient

import lexgraph
from lexgraph.web.app import create_app
from lexgraph.web.site import Site

SENTENCES = """\
# text = Aino bought a canoe from Eero
1\tAino\tAino\tPROPN\tNNP\t_\t2\tnsubj\t_\t_\t_\tARG0
2\tbought\tbuy\tVERB\tVBD\t_\t0\troot\t_\t_\tbuy.01\tV
3\ta\ta\tDET\tDT\t_\t4\tdet\t_\t_\t_\t_
4\tcanoe\tcanoe\tNOUN\tNN\t_\t2\tobj\t_\t_\t_\tARG1
5\tfrom\tfrom\tADP\tIN\t_\t6\tcase\t_\t_\t_\t_
6\tEero\tEero\tPROPN\tNNP\t_\t2\tobl\t_\t_\t_\tARG2

# text = Eero sold <i>paddles</i>
1\tEero\tEero\tPROPN\tNNP\t_\t2\tnsubj\t_\t_\t_\tARG0
2\tsold\tsell\tVERB\tVBD\t_\t0\troot\t_\t_\tsell.01\tV
3\t<i>paddles</i>\t<i>paddle</i>\tNOUN\tNNS\t_\t2\tobj\t_\t_\t_\tARG1

"""


class Reader(TestClient):
    """Reads pages as a person would: their text, and their tables as downloaded."""

    def page(self, address, status=200):
        response = self.get(address)
        assert response.status_code == status, response.text
        return html.fromstring(response.text)

    def text(self, address, status=200):
        return " ".join(self.page(address, status).find(".//main").text_content().split())

    def table(self, address, name):
        """By the first cell of each row."""
        response = self.get(f"{address}{'&' if '?' in address else '?'}csv={name}")
        assert response.headers["content-type"].startswith("text/csv"), response.text
        rows = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
        return {row[rows.fieldnames[0]]: row for row in rows}


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "workspace"


@pytest.fixture
def reader_of(workspace):
    def reader(graph_folder, **options):
        return Reader(create_app(Site(graph_folder, workspace, **options)), "http://localhost")

    return reader


@pytest.fixture
def sample(reader_of, sample_graph_folder):
    return reader_of(sample_graph_folder)


@pytest.fixture
def real(reader_of, real_graph_folder):
    return reader_of(real_graph_folder)


@pytest.fixture
def graph(sample_graph_folder, workspace):
    """The sample, with the workspace that `sample` serves."""
    return lexgraph.open(sample_graph_folder, workspace=workspace)


@pytest.fixture
def corpora(graph, tmp_path):
    """Two annotations of one text, which disagree on one argument."""
    for name, text in (("gold", SENTENCES), ("other", SENTENCES.replace("ARG2", "ARG3"))):
        (tmp_path / f"{name}.conllu").write_text(text, "utf-8")
        graph.corpora.add(name, tmp_path / f"{name}.conllu", jobs=1)
