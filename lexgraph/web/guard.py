"""Keeps other sites' pages from using a browser to reach this server."""

from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    """`hosts` are names that the server goes by. Pages of `origins` may read, and post to the endpoint."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str], origins: Iterable[str]) -> None:
        self._app = app
        self._hosts = {"localhost", *(host.lower() for host in hosts)}
        self._origins = set(origins)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_ours(host, scope):
            return PlainTextResponse("unknown Host: name it with `lexgraph serve --allow-host NAME`\n", 400)
        if origin is None:
            # An image or a script names no origin. A link from another site is welcome.
            is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
            is_allowed = not is_foreign or headers.get("sec-fetch-dest") == "document"
        else:
            only_reads = scope["path"] == "/sparql" or scope["method"] in ("GET", "HEAD", "OPTIONS")
            is_listed = not self._origins.isdisjoint((origin, "*"))
            is_allowed = origin.lower().partition("://")[2] == host or (is_listed and only_reads)
        if is_allowed:
            return None
        return PlainTextResponse("other origins are refused: see `lexgraph serve --allow-origin`\n", 403)

    def _is_ours(self, host: str, scope: Scope) -> bool:
        """A stranger's DNS can point a name at this machine, so a name must be one that we know."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if "@" in host or "/" in host:
                return False
            if name in self._hosts:
                return True
            return ip_address(name).is_loopback or name == (scope.get("server") or [""])[0]
        except ValueError:
            return False
