"""In a venv on Windows, `sys.executable` is a launcher, and Python is its child. A script stands in."""

import subprocess
import sys

import psutil
import pytest

import lexgraph
from lexgraph.sparql.running import LimitError, Limits, run


@pytest.fixture
def launcher(tmp_path):
    path = tmp_path / "python"
    path.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    path.chmod(0o755)
    return str(path)


def test_the_memory_limit_measures_python_and_not_its_launcher(sample_graph_folder, launcher, monkeypatch):
    monkeypatch.setattr(sys, "executable", launcher)
    query = "SELECT * { ?a ?b ?c . ?d ?e ?f } ORDER BY ?c ?f"
    with pytest.raises(LimitError, match="memory limit of 120 MB"):
        run(lexgraph.open(sample_graph_folder).connection, query, {}, Limits(memory_mb=120, seconds=30))


def test_a_query_ends_with_its_command_though_the_launcher_lives_on(
    sample_graph_folder, launcher, runaway, busy_child, eventually
):
    program = (
        "import sys, lexgraph; sys.executable = sys.argv[1]; lexgraph.open(sys.argv[2]).query(sys.argv[3])"
    )
    with subprocess.Popen([sys.executable, "-c", program, launcher, sample_graph_folder, runaway]) as command:
        try:
            child = busy_child(eventually(psutil.Process(command.pid).children)[0])
        finally:
            command.kill()
    try:
        eventually(lambda: not child.is_running())
    finally:
        if child.is_running():
            child.kill()
