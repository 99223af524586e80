"""The process that runs queries. It imports nothing of lexgraph, so that it starts in a few milliseconds.

It first writes a line with its process id. Then a request is one line of JSON. A reply is a line with an
outcome and a length, then that many bytes.
"""

import io
import json
import os
import sys
import threading
import time
from queue import SimpleQueue
from typing import Any

from pyoxigraph import (
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Store,
    parse,
    parse_query_results,
    serialize,
)

_STACK_BYTES = 64 * 2**20


class _PastLimit(Exception):
    pass


class _Capped(io.BytesIO):
    def __init__(self, lines: float, size: float) -> None:
        super().__init__()
        self._lines_left, self._size = lines, size

    def write(self, data: Any) -> int:
        self._lines_left -= data.count(b"\n")
        if self._lines_left < 0:
            raise _PastLimit("rows")
        if self.tell() + len(data) > self._size:
            raise _PastLimit("size")
        return super().write(data)


def lines_of(
    result: QuerySolutions | QueryBoolean | QueryTriples,
    rows: float = float("inf"),
    size: float = float("inf"),
) -> tuple[str, bytes]:
    """The result's kind, and the result as TSV or N-Triples: in both, a line is a row."""
    output = _Capped(rows + (not isinstance(result, QueryTriples)), size)
    if isinstance(result, QueryTriples):
        result.serialize(output, RdfFormat.N_TRIPLES)
        return "triples", output.getvalue()
    result.serialize(output, QueryResultsFormat.TSV)
    return "boolean" if isinstance(result, QueryBoolean) else "solutions", output.getvalue()


def convert(kind: str, lines: bytes, media_type: str, prefixes: dict[str, str]) -> bytes:
    if kind != "triples":
        results = parse_query_results(lines, QueryResultsFormat.TSV)
        return results.serialize(format=QueryResultsFormat.from_media_type(media_type)) or b""
    # Sorted, each subject is written once.
    triples = parse(b"\n".join(sorted(set(lines.split(b"\n")))), RdfFormat.N_TRIPLES)
    used = {prefix: iri for prefix, iri in prefixes.items() if iri.encode() in lines}
    return serialize(triples, format=RdfFormat.from_media_type(media_type), prefixes=used) or b""


def _reply(store: Store, request: dict[str, Any]) -> tuple[str, bytes]:
    try:
        if request["without_service"]:
            Store().query(request["without_service"])
        kind, data = lines_of(store.query(request["text"]), request["rows"], request["size"])
        if request["media_type"]:
            data = convert(kind, data, request["media_type"], request["prefixes"])
        return ("size", b"") if len(data) > request["size"] else (kind, data)
    except _PastLimit as limit:
        return str(limit), b""
    except SyntaxError as error:
        return "syntax", str(error).encode()
    except (RuntimeError, ValueError) as error:
        return "refused", str(error).encode()


def _open(path: str) -> Store:
    if not path.endswith(".nt"):
        return Store.read_only(path)
    store = Store()
    store.bulk_load(path=path)
    return store


def _serve(path: str, requests: "SimpleQueue[bytes]") -> None:
    try:
        store = _open(path)
        while line := requests.get():
            outcome, data = _reply(store, json.loads(line))
            sys.stdout.buffer.writelines([f"{outcome} {len(data)}\n".encode(), data])
            sys.stdout.buffer.flush()
            del data
    finally:
        os._exit(0)


def _listen(requests: "SimpleQueue[bytes]") -> None:
    """Ends the process, even in the middle of a query, once nobody holds the other end of its input."""
    try:
        for line in sys.stdin.buffer:
            requests.put(line)
    finally:
        os._exit(0)


def main() -> None:
    parent = os.getppid()
    print(os.getpid(), flush=True)
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,)).start()
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=_serve, args=(sys.argv[1], requests)).start()
    # A parent that is killed cannot stop its query, so this process notices for itself. On Windows only
    # the end of the input shows it. Elsewhere a fork of the parent may keep that open, but the id changes.
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(0)


if __name__ == "__main__":
    main()
