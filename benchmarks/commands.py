"""Whole commands, each as a process: `python -m benchmarks.commands [workspace] [export]`.

workspace  those that write or that read a user's files, in an empty workspace
export     each export of the whole graph, beside Oxigraph's own dump
"""

import os
import random
import sys
from pathlib import Path

import lexgraph
from benchmarks.timing import LEXGRAPH, process, report, run, run_parts, seconds
from evaluation import data
from lexgraph.export import FORMATS

NQUADS_TARGET = 1.5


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


def workspace(folder):
    graph = lexgraph.open()
    env = os.environ | {
        "LEXGRAPH_WORKSPACE": str(folder),
        "LEXGRAPH_GRAPH": str(graph.build.folder.parent.resolve()),
    }
    for command in commands(graph):
        took, memory = process([*LEXGRAPH, *command], cwd=folder, env=env)
        report(" ".join(Path(part).name for part in command), f"{took:.2f} s, {memory:.0f} MB")
    return True


def export(folder):
    results = []
    dump = folder / "dump.nq"
    peer = seconds(lexgraph.open().build.store.dump, dump)
    dump.unlink()
    report("Oxigraph's dump as N-Quads", f"{peer:.1f} s")
    for extension in [*FORMATS, ".nq.gz"]:
        path = folder / f"graph{extension}"
        took, memory = process([*LEXGRAPH, "export", path])
        figure = f"{took:.1f} s, {took / peer:.2f}x; {memory:.0f} MB; file {path.stat().st_size >> 20} MB"
        judged = extension == ".nq"
        met = not judged or took <= NQUADS_TARGET * peer
        results.append(report(f"lexgraph export {extension}", figure, f"{NQUADS_TARGET}x" * judged, met))
        path.unlink()
    return all(results)


def main():
    return run_parts({"workspace": [workspace], "export": [export]}, sys.argv[1:])


if __name__ == "__main__":
    run(main)
