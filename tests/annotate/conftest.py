import json

import pytest
from starlette.testclient import TestClient

import lexgraph
from lexgraph.web.app import create_app
from lexgraph.web.site import Site

# Its occurrences are 1:2 buy, 2:2 have, 2:3 sell, 3:2 buy and 4:2 rent, which the sample has no roleset for.
TEXT = """\
1 Aino Aino PROPN _ _ 2 nsubj _ _
2 bought buy VERB _ _ 0 root _ _
3 a a DET _ _ 4 det _ _
4 canoe canoe NOUN _ _ 2 obj _ _
5 from from ADP _ _ 6 case _ _
6 Eero Eero PROPN _ _ 2 obl _ _

1 Eero Eero PROPN _ _ 3 nsubj _ _
2 had have AUX _ _ 3 aux _ _
3 sold sell VERB _ _ 0 root _ _
4 <i>paddles</i> paddle NOUN _ _ 3 obj _ _

1 We we PRON _ _ 2 nsubj _ _
2 buy buy VERB _ _ 0 root _ _
3 food food NOUN _ _ 2 obj _ _
4 for for ADP _ _ 5 case _ _
5 eating eating NOUN _ _ 2 obl _ _

1 They they PRON _ _ 2 nsubj _ _
2 rent rent VERB _ _ 0 root _ _
3 tents tent NOUN _ _ 2 obj _ _

""".replace(" ", "\t")


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "workspace"


@pytest.fixture
def graph(sample_graph_folder, workspace):
    return lexgraph.open(sample_graph_folder, workspace=workspace)


@pytest.fixture
def text(tmp_path):
    (tmp_path / "harbour.conllu").write_text(TEXT, "utf-8")
    return tmp_path / "harbour.conllu"


@pytest.fixture
def task(graph, text):
    return graph.tasks.new("harbour", text, "ann,ben", language="en")


@pytest.fixture
def ann(task):
    return task.annotator("ann")


@pytest.fixture
def ben(task):
    return task.annotator("ben")


class Person(TestClient):
    """Asks what the page's script asks."""

    by = ""

    def ask(self, path="occurrence", **query):
        return self.get(path, params={"by": self.by, **query})

    def step(self, at, id, seen="", **reading):
        form = {"at": at, "id": id, "seen": seen, "reading": json.dumps({"verdict": "predicate", **reading})}
        return self.post("step", params={"by": self.by}, data=form)


@pytest.fixture
def person(sample_graph_folder, workspace, task):
    """An annotator's server, or with no name the adjudicator's."""

    def serve(name=""):
        site = Site(sample_graph_folder, workspace, editable=True, annotator=name or None)
        site.adjudicated = "" if name else task.name
        client = Person(
            create_app(site), f"http://localhost/{'annotate' if name else 'adjudicate'}/{task.name}"
        )
        client.by = f"{task.annotator('ann').task.id}/{name or 'adjudicated'}"
        return client

    return serve
