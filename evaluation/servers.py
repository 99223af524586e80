"""`lexgraph serve` and Virtuoso 7, each as a process of its own on loopback."""

import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple
from urllib.request import urlopen

import psutil

USER = PASSWORD = "dba"  # what a new database has
ROW_CAP = 10_000  # as in the virtuoso.ini that it ships with

_SETTINGS = """
[Database]
DatabaseFile = virtuoso.db
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
NumberOfBuffers = {buffers}
MaxDirtyBuffers = {dirty}
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 10
MaxKeepAlives = 10
[SPARQL]
ResultSetMaxRows = {row_cap}
"""


class Server(NamedTuple):
    root: str
    process: psutil.Process

    @property
    def url(self):
        return f"{self.root}/sparql"


@contextmanager
def serving(*options, command=("serve",)):
    whole = [sys.executable, "-m", "lexgraph", *command, "--port", "0", *map(str, options)]
    with subprocess.Popen(whole, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Server(_announced_root(process.stderr), psutil.Process(process.pid))
        finally:
            process.send_signal(signal.SIGTERM)
            sys.stderr.write(process.communicate(timeout=60)[1])


def _announced_root(lines):
    """Notices about the workspace may come first."""
    earlier = []
    for line in lines:
        if root := re.match(r"Serving (http://[\w.:]+)", line):
            sys.stderr.writelines(earlier)
            return root[1]
        earlier.append(line)
    raise RuntimeError("".join(earlier))


def _free_ports():
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return first.getsockname()[1], second.getsockname()[1]


@contextmanager
def virtuoso(folder, memory_mb=200, keep=False):
    """Start it on the database in this folder, or a new one. Gives its endpoint's URL.

    With `keep`, it ends by saving the database, and so starts quickly the next time.
    """
    sql_port, http_port = _free_ports()
    buffers = memory_mb * 2**20 // 8192
    settings = {"buffers": buffers, "dirty": buffers * 3 // 4, "row_cap": ROW_CAP}
    (folder / "virtuoso.ini").write_text(_SETTINGS.format(sql_port=sql_port, http_port=http_port, **settings))
    with (folder / "output.log").open("w") as log:
        process = subprocess.Popen(
            ["virtuoso-t", "-f", "-c", "virtuoso.ini"], cwd=folder, stdout=log, stderr=log
        )
    try:
        url = f"http://127.0.0.1:{http_port}/sparql"
        _wait_for(url, process, folder / "output.log")
        yield url
    finally:
        process.send_signal(signal.SIGINT if keep else signal.SIGKILL)
        process.wait()


def _wait_for(url, process, log):
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        if "Server online at 127.0.0.1" in log.read_text():
            urlopen(url, timeout=60).close()
            return
        time.sleep(0.1)
    raise RuntimeError(f"Virtuoso did not start:\n{log.read_text()}")
