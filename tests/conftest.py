"""Fixtures that every area shares. The real graph is built once, also when tests run in several processes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

import lexgraph
from evaluation import data
from lexgraph.pipeline.build import build_sample
from lexgraph.sources import PINS

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SAMPLE = Path(lexgraph.__file__).with_name("sample")


@pytest.fixture(scope="session", autouse=True)
def _no_user_folders(tmp_path_factory):
    """No test may read or write the user's own graph, sources or workspace."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("GRAPH", "SOURCES", "WORKSPACE"):
            patch.setenv(f"LEXGRAPH_{name}", str(tmp_path_factory.mktemp(name.lower())))
        for name in ("CACHE", "DATA"):
            patch.setenv(f"XDG_{name}_HOME", str(tmp_path_factory.mktemp(name.lower())))
        yield


@pytest.fixture(scope="session")
def real_lexicon():
    return data.lexicon()


@pytest.fixture(scope="session")
def real_graph_folder(tmp_path_factory):
    """LEXGRAPH_TEST_GRAPH names a graph that is already built, which saves a minute."""
    if built := os.environ.get("LEXGRAPH_TEST_GRAPH"):
        return Path(built)
    root = tmp_path_factory.getbasetemp()
    folder = (root.parent if "PYTEST_XDIST_WORKER" in os.environ else root) / "real-graph"
    with FileLock(f"{folder}.lock"):
        if not (folder / "current").exists():
            places = ["--graph", folder, "--sources", data.sources(), "--workspace", folder / "none"]
            subprocess.run([sys.executable, "-m", "lexgraph", "build", *places], check=True)
    return folder


@pytest.fixture(scope="session")
def real_graph(real_graph_folder):
    return lexgraph.open(real_graph_folder)


@pytest.fixture(scope="session")
def sample_graph_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample-graph")
    build_sample(folder)
    return folder


@pytest.fixture(scope="session")
def sample_graph(sample_graph_folder):
    return lexgraph.open(sample_graph_folder)


@pytest.fixture(scope="session")
def sample_sources():
    """For `lexgraph.build(folder, source=sample_sources, workspace=…)`."""
    return {name: SAMPLE / name for name in PINS}


@pytest.fixture
def cli():
    """`cli("show", "buy.01", graph=folder)` runs the real command. Other keywords go to `subprocess.run`."""

    def run(*arguments, graph=None, workspace=None, sources=None, **options):
        places = {"LEXGRAPH_GRAPH": graph, "LEXGRAPH_WORKSPACE": workspace, "LEXGRAPH_SOURCES": sources}
        env = os.environ | {name: str(value) for name, value in places.items() if value}
        command = [sys.executable, "-m", "lexgraph", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=env, check=False, **options)

    return run
