import shutil
import sqlite3
from contextlib import closing

import pytest

import lexgraph
from evaluation.fit import correlation
from lexgraph.corpus.api import Corpora
from lexgraph.errors import GraphError
from lexgraph.store.source_tables import SourceTables


def test_the_build_keeps_the_fillers_of_each_source(sample_graph):
    sources = SourceTables(sample_graph.build.folder)
    assert sources.fillers("fn:Commerce_buy", "Buyer")["buy"]["#person"] == 1  # We bought it
    assert sources.fillers("buy", "ARG0") == {"": {"buyer": 1}}  # someone who buys
    assert set(sources.vectors("n", ["canoe", "zzz"])) == {"canoe"}


def test_a_nouns_definition_ties_it_to_a_verb(empty):
    assert empty.fit("eat", "location", "food").score > empty.fit("eat", "location", "boat").score


def test_a_graph_without_the_evidence_names_the_command_that_makes_it(sample_graph_folder, tmp_path):
    folder = shutil.copytree(sample_graph_folder, tmp_path / "graph")
    with closing(sqlite3.connect(next(folder.glob("build-*/sources.sqlite")))) as database:
        database.execute("DROP TABLE fillers")
    with pytest.raises(GraphError, match="run `lexgraph build`"):
        lexgraph.open(folder, workspace=tmp_path / "none").fit("buy", "agent", "baker")


def test_people_are_told_apart_by_role_with_no_corpus(real_graph, tmp_path):
    corpora = Corpora(tmp_path, real_graph)

    def fit(*case):
        return corpora.fit(*case).score

    assert fit("arrest", "agent", "sheriff") > fit("arrest", "agent", "thief")
    assert fit("arrest", "patient", "thief") > fit("arrest", "patient", "sheriff")
    rho, coverage = correlation(fit, "thematic-fit", origin="written")
    assert rho >= 0.5 and coverage == 1
