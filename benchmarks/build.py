"""A first build beside that of release 0.1.0, and a build with nothing changed.

python -m benchmarks.build

The release is taken from this repository's history, and runs with the libraries that are installed.
"""

import io
import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

from benchmarks.timing import LEXGRAPH, process, report, run
from evaluation import data

REPOSITORY = Path(__file__).resolve().parents[1]
RELEASE = "8e9854d"
MAX_TIME_RATIO, MAX_DISK_MB, MAX_MEMORY_MB, MAX_UNCHANGED_S = 0.75, 1000, 2500, 3


def check_out_release(folder):
    archive = subprocess.run(
        ["git", "archive", "--format=zip", RELEASE], cwd=REPOSITORY, capture_output=True, check=False
    )
    if archive.returncode:
        raise data.MissingDataError(f"this copy lacks commit {RELEASE}: run `git fetch --unshallow`")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder


def build(code, graph):
    """Seconds, and peak memory in millions of bytes."""
    places = ["--graph", graph, "--sources", data.sources(), "--workspace", graph.with_name("none")]
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(code), os.environ.get("PYTHONPATH", "")])}
    seconds, mebibytes = process([*LEXGRAPH, "build", *places], cwd=code, env=env)
    return seconds, mebibytes * 2**20 / 1e6


def disk_mb(folder):
    """Files that are hard links to one another count once."""
    statuses = [path.stat() for path in folder.rglob("*")]
    return sum({status.st_ino: status.st_size for status in statuses}.values()) / 1e6


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        released, released_memory = build(check_out_release(folder / "release"), folder / "released")
        first, memory = build(REPOSITORY, folder / "graph")
        disk, released_disk = disk_mb(folder / "graph"), disk_mb(folder / "released")
        unchanged, _ = build(REPOSITORY, folder / "graph")
    ratio = first / released
    figures = [
        (
            "first build",
            f"{first:.0f} s, {ratio:.2f}x the release's {released:.0f} s",
            ratio,
            MAX_TIME_RATIO,
            "x",
        ),
        ("  disk", f"{disk:.0f} MB; the release's {released_disk:.0f} MB", disk, MAX_DISK_MB, " MB"),
        (
            "  peak memory",
            f"{memory:.0f} MB; the release's {released_memory:.0f} MB",
            memory,
            MAX_MEMORY_MB,
            " MB",
        ),
        ("build with nothing changed", f"{unchanged:.1f} s", unchanged, MAX_UNCHANGED_S, " s"),
    ]
    met = [report(name, text, f"{most}{unit}", value <= most) for name, text, value, most, unit in figures]
    return all(met)


if __name__ == "__main__":
    run(main)
