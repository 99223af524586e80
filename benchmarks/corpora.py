"""`corpus add` and a profile on synthetic Rollenwechsel-English, with a projection to the whole corpus."""

import argparse
import gzip
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

from lxml import etree

import lexgraph
from benchmarks import synthetic
from benchmarks.timing import LEXGRAPH, process, report, report_times, seconds
from lexgraph.corpus.inputs import Options, find_sources
from lexgraph.corpus.segment import Task, write_segment

WHOLE_FILLERS = 704_000_000
SEGMENT_FILLERS = 200_000
TARGET_RATIO, TARGET_MB, TARGET_PROFILE_MS = 2.5, 1024, 200


def bare_seconds(paths):
    start = time.process_time()
    for path in paths:
        with gzip.open(path) as stream:
            for _, element in etree.iterparse(stream):
                element.clear()
    return time.process_time() - start


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def one_segment(paths, workspace):
    """What each core or worker does, without the start of the command and the adding up of the counts."""
    folder = workspace / "corpus"
    (folder / "segments").mkdir(parents=True)
    ours, bare = [], []
    for source in find_sources(paths)[0]:
        bare.append(bare_seconds([source.file.path]))
        start = time.process_time()
        write_segment(Task(folder, [source], Options()))
        ours.append(time.process_time() - start)
    ratio = statistics.median(ours) / statistics.median(bare)
    figure = f"{SEGMENT_FILLERS / statistics.median(ours):,.0f} fillers a second, {ratio:.2f}× iterparse"
    return report("One synthetic segment, XML to Parquet", figure, f"{TARGET_RATIO}×", ratio <= TARGET_RATIO)


def measure(paths, workspace):
    fillers = len(paths) * SEGMENT_FILLERS
    name = f"{fillers / 1e6:g} million synthetic fillers"
    bare, start = bare_seconds(paths), children_seconds()
    wall, peak = process([*LEXGRAPH, "corpus", "add", "rw", *paths, "--jobs", 1, "--workspace", workspace])
    cpu = children_seconds() - start
    figure = f"{cpu:.1f} s of CPU, {cpu / bare:.2f}× iterparse's {bare:.1f} s; {wall:.1f} s"
    met = report(f"Add {name}", figure, f"{TARGET_RATIO}×", cpu / bare <= TARGET_RATIO)
    met &= report("  peak memory", f"{peak:.0f} MB", f"{TARGET_MB} MB", peak <= TARGET_MB)
    corpora = lexgraph.open(workspace=workspace).corpora
    first = seconds(corpora.profile, "take.01")
    times = [seconds(corpora.profile, "take.01") for _ in range(7)]
    met &= report_times("  profile of the commonest verb", times, TARGET_PROFILE_MS)
    command, _ = process([*LEXGRAPH, "corpus", "profile", "take.01", "--workspace", workspace])
    report("  the first profile; as a command", f"{first * 1000:.0f} ms; {command * 1000:.0f} ms")
    size = sum(path.stat().st_size for path in workspace.rglob("*.parquet"))
    scale = WHOLE_FILLERS / fillers
    report("  projected to 704 million", f"{cpu * scale / 3600:.1f} core-hours, {size * scale / 1e9:.0f} GB")
    return met


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=int, nargs="+", default=[1, 10], help="the sizes to measure")
    sizes = parser.parse_args(arguments).millions
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{n}.xml.gz") for n in range(max(sizes) * 10**6 // SEGMENT_FILLERS)]
        for seed, path in enumerate(paths):
            synthetic.write_segment(path, SEGMENT_FILLERS, seed)
        met = [
            measure(paths[: size * 10**6 // SEGMENT_FILLERS], Path(scratch, f"ws{size}")) for size in sizes
        ]
        met.append(one_segment(paths[:5], Path(scratch, "one")))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
