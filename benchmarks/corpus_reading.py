"""Reading stand-off lines beside NLTK, and CoNLL-U beside the `conllu` package, in CPU time."""

import argparse
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

from benchmarks.timing import report
from evaluation import data
from lexgraph.annotations.conllu import read_conllu
from lexgraph.annotations.standoff import read_standoff
from lexgraph.archives import InputFile, files_in
from lexgraph.corpus.api import Corpora

TARGET = 3


def cpu_seconds(call):
    """The best of two."""
    times = []
    for _ in range(2):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def measure(name, unit, count, peer, read, path):
    theirs, ours = cpu_seconds(lambda: deque(peer(), 0)), cpu_seconds(lambda: deque(read(InputFile(path)), 0))
    figure = f"{count / ours:,.0f} {unit} a second, {theirs / ours:.1f}× the peer's {count / theirs:,.0f}"
    met = report(f"{name}: reading", figure, f"{TARGET}×", theirs / ours >= TARGET)
    with tempfile.TemporaryDirectory() as workspace:
        names = iter("abc")
        adding = cpu_seconds(lambda: Corpora(workspace).add(next(names), path, jobs=1))
    report(
        f"{name}: the whole of `corpus add`, one core",
        f"{count / adding:,.0f} a second, {theirs / adding:.1f}×",
    )
    return met


def standoff(scratch):
    import nltk
    from nltk.corpus.reader.propbank import PropbankCorpusReader

    # NLTK reads only PropBank 1.0's columns and pointers, so the release's lines are cut down to those.
    path = scratch / "release.prop"
    files = [
        f for f in files_in(data.file("corpora/propbank-release-4abade0.zip")) if "/ontonotes/" in f.name
    ]
    lines = [
        " ".join([*columns[:4], columns[5], "-----", *columns[7:]])
        for file in files
        for columns in (line.replace(";", ",").split() for line in file.lines())
        if sum(column.endswith("-rel") for column in columns) == 1
    ]
    path.write_text("\n".join(lines), "utf-8")

    def peer():
        nltk.data.path.append(str(scratch))
        return PropbankCorpusReader(str(scratch), path.name, [], path.name).instances()

    return measure("Stand-off", "lines", len(lines), peer, read_standoff, path)


def dependencies(scratch):
    import conllu

    path = scratch / "train.conllu"
    lines = list(InputFile(data.file("corpora/en_ewt-train.conllu.gz")).lines())
    path.write_text("\n".join(lines) + "\n", "utf-8")

    def peer():
        with path.open(encoding="utf-8") as file:
            yield from conllu.parse_incr(file)

    return measure("CoNLL-U", "words", sum(line[:1].isdigit() for line in lines), peer, read_conllu, path)


def main(arguments=None):
    argparse.ArgumentParser(description=__doc__).parse_args(arguments)
    with tempfile.TemporaryDirectory() as scratch:
        return standoff(Path(scratch)) & dependencies(Path(scratch))


if __name__ == "__main__":
    sys.exit(not main())
