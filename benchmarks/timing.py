"""Clocks, report lines and exit statuses that the benchmarks share."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from evaluation.data import MissingDataError

LEXGRAPH = [sys.executable, "-m", "lexgraph"]
LACKS_DATA = 3  # the exit status when no target was missed, but some could not be measured
_not_measured = []


def seconds(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def process(command, **options):
    """Wall seconds and peak megabytes of a command that must succeed."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options
    )
    errors = child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    child.stderr.close()
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise RuntimeError(f"{command} failed: {errors.decode()}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def report(name, figure, target="", met=True):
    """Print one line, and pass on whether its target was met."""
    print(
        f"{name:<46} {figure:<52} {target and f'target {target}'}{'' if met else '  MISSED'}".rstrip(),
        flush=True,
    )
    return met


def report_times(name, times, target_ms=None):
    median = statistics.median(times) * 1000
    figure = f"median {median:.2f} ms, worst {max(times) * 1000:.1f} ms"
    return report(name, figure, f"{target_ms} ms" if target_ms else "", not target_ms or median <= target_ms)


@contextmanager
def if_data_is_at_hand():
    try:
        yield
    except MissingDataError as error:
        _not_measured.append(error)
        print(f"Not measured: {error}", flush=True)


def run_parts(parts, names):
    """Run the named parts, or all. A part is a list of measurements, and each is given an empty folder."""
    if unknown := set(names) - set(parts):
        sys.exit(f"There is no part {min(unknown)}; the parts are {', '.join(parts)}.")
    met = True
    for name in names or parts:
        for measure in parts[name]:
            with if_data_is_at_hand(), tempfile.TemporaryDirectory() as folder:
                met &= measure(Path(folder))
    return met


def run(main):
    """Exit with a benchmark's status. `main` returns whether its targets were met."""
    met = True
    with if_data_is_at_hand():
        met = main()
    sys.exit(1 if not met else LACKS_DATA if _not_measured else 0)
