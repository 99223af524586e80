"""How much of PropBank 1.0's prop.txt migrates by itself, and how fast annotations are checked.

python -m benchmarks.migration --prop NLTK_DATA/corpora/propbank/prop.txt [--graph FOLDER]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

import lexgraph
from benchmarks.timing import if_data_is_at_hand, run
from evaluation import data
from lexgraph.annotations.formats import format_of
from lexgraph.archives import files_in
from lexgraph.checker import check
from lexgraph.migration import Converter, migrate_file

CONVERTED_TARGET = 0.90
CHECK_TARGET_SECONDS = 10


def measure_migration(graph, prop):
    """A line counts if it is not listed, and `check` finds its new roleset and all its arguments defined."""
    with tempfile.TemporaryDirectory() as folder:
        migrated = Path(folder, "migrated.prop")
        migration = migrate_file(Converter(graph, "1.0"), prop, migrated)
        wrong = {p.line for p in check(graph, migrated) if p.code != "label-unknown"}
    total = sum(1 for line in prop.read_text(encoding="utf-8").splitlines() if line.strip())
    listed = {case.line for case in migration.cases}
    unlisted = len(wrong - listed) + total - migration.converted - len(listed)
    share = (total - len(listed | wrong)) / total
    print(
        f"converted: {share:.1%} of {total:,} (target {CONVERTED_TARGET:.0%}); {migration.changed:,} changed"
    )
    print(f"neither converted nor listed: {unlisted} (target 0)")
    for code, count in Counter(case.code for case in migration.cases).most_common():
        print(f"  {count:6,} {code}")
    return share >= CONVERTED_TARGET and not unlisted


def measure_check(graph_folder, corpus):
    """The whole command, beside the least that any checker must do: unpack each line and split it."""
    start = time.process_time()
    files = [file for file in files_in(corpus) if format_of(file) == "standoff"]
    lines = sum(bool(line.split()) for file in files for line in file.lines())
    floor = time.process_time() - start
    before, start = psutil.Process().cpu_times(), time.perf_counter()
    places = ["--graph", graph_folder] if graph_folder else []
    command = [sys.executable, "-m", "lexgraph", "check", corpus, *places]
    summary = subprocess.run(command, capture_output=True, text=True, check=False).stderr.strip()
    after, wall = psutil.Process().cpu_times(), time.perf_counter() - start
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"check: {lines:,} lines in {wall:.1f} s, {cpu:.1f} s of CPU (target {CHECK_TARGET_SECONDS} s)")
    print(f"  {cpu / floor:.1f} times the CPU of unpacking and splitting them; {summary}")
    return "predicates" in summary and wall <= CHECK_TARGET_SECONDS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prop", type=Path, help="PropBank 1.0's prop.txt, from NLTK's `propbank` package")
    parser.add_argument("--graph", help="a built graph; by default, the usual one")
    options = parser.parse_args()
    met = True
    with if_data_is_at_hand():
        met = measure_check(options.graph, data.file("corpora/propbank-release-4abade0.zip"))
    if options.prop:
        met &= measure_migration(lexgraph.open(options.graph), options.prop)
    else:
        print("migration not measured: give --prop")
    return met


if __name__ == "__main__":
    run(main)
