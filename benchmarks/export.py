"""Each export of the whole graph, beside Oxigraph's own dump.

python -m benchmarks.export
"""

import sys
import tempfile
from pathlib import Path

import lexgraph
from benchmarks.timing import LEXGRAPH, process, report, seconds
from lexgraph.export.formats import FORMATS

NQUADS_TARGET = 1.5


def main():
    results = []
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder, "dump.nq")
        peer = seconds(lexgraph.open().build.store.dump, dump)
        dump.unlink()
        report("Oxigraph's dump as N-Quads", f"{peer:.1f} s")
        for extension in [*FORMATS, ".nq.gz"]:
            path = Path(folder, f"graph{extension}")
            took, memory = process([*LEXGRAPH, "export", path])
            figure = f"{took:.1f} s, {took / peer:.2f}x; {memory:.0f} MB; file {path.stat().st_size >> 20} MB"
            judged = extension == ".nq"
            met = not judged or took <= NQUADS_TARGET * peer
            results.append(report(f"lexgraph export {extension}", figure, f"{NQUADS_TARGET}x" * judged, met))
            path.unlink()
    return all(results)


if __name__ == "__main__":
    sys.exit(not main())
