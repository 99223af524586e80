"""The commands that write or that read a user's files, as whole processes in an empty workspace.

python -m benchmarks.commands
"""

import os
import random
import sys
import tempfile
from pathlib import Path

import lexgraph
from benchmarks.timing import LEXGRAPH, process, report
from evaluation import data


def commands(graph):
    roleset, verb_class = (
        random.choice([row[0] for row in graph.query(f"SELECT ?id {{ {pattern} ; rdfs:label ?id }}")])
        for pattern in ("?r lg:usedIn 'PropBank 2.1.5' ; lg:verbClass []", "?c a pmovn:VerbClass")
    )
    english, finnish = (
        data.file(f"corpora/{name}") for name in ("en_ewt-train.conllu.gz", "finnish-corpus-77a694a.zip")
    )
    return [
        ["--help"],
        ["demo", "--into", "sample"],
        ["migrate", "--from", "2.1.5", "ambulation.01"],
        ["check", finnish],
        ["review", "reject", "buy.01.ARG3", "sell.01.ARG3"],
        ["review", "list"],
        ["review", "queue"],
        ["review", "queue", roleset],
        ["draft", "new", "zorble", "--copy", roleset],
        ["draft", "list"],
        ["expand", "--class", verb_class],
        ["expand"],
        ["corpus", "add", "small", finnish],
        ["corpus", "add", "large", english],
        ["corpus", "list"],
        ["corpus", "stats"],
        ["corpus", "senses", "take"],
        ["corpus", "profile", roleset],
        ["corpus", "profile", "other_cos-45.4"],
        ["corpus", "concordance", "be.01"],
        ["corpus", "compare", "large", "large"],
        ["corpus", "tensor", "tensor.parquet"],
        ["fit", "cut", "instrument", "knife"],
        ["corpus", "remove", "large"],
    ]


def main():
    with tempfile.TemporaryDirectory() as folder:
        graph = lexgraph.open()
        env = os.environ | {
            "LEXGRAPH_WORKSPACE": folder,
            "LEXGRAPH_GRAPH": str(graph.build.folder.parent.resolve()),
        }
        for command in commands(graph):
            took, memory = process([*LEXGRAPH, *command], cwd=folder, env=env)
            report(" ".join(Path(part).name for part in command), f"{took:.2f} s, {memory:.0f} MB")
    return True


if __name__ == "__main__":
    sys.exit(not main())
