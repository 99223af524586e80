"""The build, beside Oxigraph's own load of the finished triples.

python -m benchmarks.build
"""

import sys
import tempfile
from pathlib import Path

import pyoxigraph

import lexgraph
from benchmarks.timing import LEXGRAPH, process, report, seconds
from evaluation import data

# The sources, the most that the build may take as a multiple of the load, and the most megabytes.
BUILDS = [("propbank,verbnet,framenet,semlink,finnish,curated", 2, 2048), (None, 3, 3072)]


def load(triples, folder):
    store = pyoxigraph.Store(folder)
    store.bulk_load(path=triples, lenient=True)
    store.optimize()


def measure(only, ratio_target, memory_target):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        places = [
            "--graph",
            folder / "graph",
            "--sources",
            data.sources(),
            "--workspace",
            folder / "none",
        ]
        built, memory = process([*LEXGRAPH, "build", *places, *(["--only", only] if only else [])])
        graph = lexgraph.open(folder / "graph")
        graph.export(folder / "all.nt")
        loaded = seconds(load, folder / "all.nt", folder / "store")
        label = f"build, {'six' if only else 'all'} sources, {len(graph.build.store):,} triples"
    ratio = built / loaded
    figure = f"{built:.0f} s, {ratio:.2f}x Oxigraph's {loaded:.0f} s"
    fast = report(label, figure, f"{ratio_target}x", ratio <= ratio_target)
    return report("  peak memory", f"{memory:.0f} MB", f"{memory_target} MB", memory < memory_target) and fast


def main():
    results = [measure(*build) for build in BUILDS]
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
