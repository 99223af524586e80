from pathlib import Path

import pytest

from lexgraph.corpus.api import Corpora

DATA = Path(__file__).with_name("data")


@pytest.fixture(scope="session")
def data():
    return DATA


@pytest.fixture
def empty(tmp_path, sample_graph):
    return Corpora(tmp_path / "a [work's] space", sample_graph)


@pytest.fixture(scope="session")
def corpora(tmp_path_factory, sample_graph):
    """One corpus of each format, which tests leave as it is."""
    corpora = Corpora(tmp_path_factory.mktemp("corpora"), sample_graph)
    corpora.add("en", DATA / "english.conllu")
    corpora.add("fi", DATA / "finnish.conllu")
    corpora.add("old", DATA / "prop.txt", trees=DATA / "harbour.mrg")
    corpora.add("fn", DATA / "fulltext.xml")
    corpora.add("rw", DATA / "rollenwechsel.xml")
    return corpora
