"""uvicorn, set up for short requests: with httptools' parser and, where it exists, uvloop."""

import socket
from contextlib import suppress
from typing import ClassVar

import httptools
import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from lexgraph.errors import LexgraphError
from lexgraph.web.site import Site

_HEADER_BYTES = 2**16


class _Protocol(HttpToolsProtocol):
    """By itself, httptools would buffer headers of any length, and refuse an address of over 64 kB.

    It would also drop the body of a request that offers an upgrade to HTTP/2, as Java's clients do.
    """

    head_limit: ClassVar[float]  # in bytes, for a request's address and headers
    _unparsed = 0  # bytes since the parser last passed something on

    def data_received(self, data: bytes) -> None:
        self._unparsed += len(data)
        self._unset_keepalive_if_required()
        try:
            while data:
                data = self._parse(data)
        except httptools.HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        if self._unparsed > self.head_limit and not self.transport.is_closing():
            self.send_400_response("The address and the headers are too long.")

    def _parse(self, data: bytes) -> bytes:
        """Gives what is left to parse: after an offer to upgrade, the same request without the offer."""
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as upgrade:
            kept = [b"%s: %s\r\n" % header for header in self.headers if header[0] != b"upgrade"]
            if len(kept) == len(self.headers):  # CONNECT
                raise httptools.HttpParserError from None
            start = self.parser.get_method(), self.url, self.parser.get_http_version().encode()
            self.parser = httptools.HttpRequestParser(self)
            return b"".join([b"%s %s HTTP/%s\r\n" % start, *kept, b"\r\n", data[upgrade.args[0] :]])
        return b""

    def on_headers_complete(self) -> None:
        if self.parser.should_upgrade():
            return
        self._unparsed = 0
        self.url, _, query = self.url.partition(b"?")
        super().on_headers_complete()  # the application starts only after this returns
        self.scope["query_string"] = query
        self.headers = []  # or else the fields after a chunked body would count as headers

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise LexgraphError(f"cannot listen on {host}:{port} ({cause}): try another --port") from error
    # Connections inherit this. Without it, each answer on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(app: ASGIApp, site: Site, listener: socket.socket) -> None:
    """Until Ctrl-C or SIGTERM, which also stop the queries that are running."""

    class Protocol(_Protocol):
        head_limit = site.limits.request_bytes + _HEADER_BYTES

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            site.stop_queries()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app,
        http=Protocol,
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    with suppress(KeyboardInterrupt):
        Server(config).run([listener])
