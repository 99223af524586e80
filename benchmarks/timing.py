"""Clocks and report lines that the benchmarks share."""

import os
import statistics
import subprocess
import sys
import time

LEXGRAPH = [sys.executable, "-m", "lexgraph"]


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
