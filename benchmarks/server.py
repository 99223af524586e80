"""`lexgraph serve` as a process of its own, for the tests and the benchmarks."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

import psutil


class Server(NamedTuple):
    root: str
    process: psutil.Process

    @property
    def url(self):
        return f"{self.root}/sparql"


@contextmanager
def serving(*options):
    command = [sys.executable, "-m", "lexgraph", "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            greeting = process.stderr.readline()
            if not (root := re.search(r"http://[\w.:]+", greeting)):
                raise RuntimeError(greeting + process.stderr.read())
            yield Server(root[0], psutil.Process(process.pid))
        finally:
            process.send_signal(signal.SIGTERM)
            sys.stderr.write(process.communicate(timeout=60)[1])
