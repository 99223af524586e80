"""The ASGI application: its addresses, and the guard that keeps other sites' pages from reaching it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lexgraph.web import endpoint
from lexgraph.web.pages import (
    alternations,
    classes,
    events,
    labelling,
    metaframes,
    queries,
    rolesets,
    searching,
    things,
    usage,
    valence,
    words,
)
from lexgraph.web.pages.rendering import STATIC, exception_handlers
from lexgraph.web.site import Site

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_RAW_HEADERS = [(name.lower().encode(), value.encode()) for name, value in _HEADERS.items()]


class Guard:
    """`hosts` are names that the server goes by. Pages of `origins` may read, and post to the endpoint."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str], origins: Iterable[str]) -> None:
        self._app = app
        self._hosts = {"localhost", *(host.lower() for host in hosts)}
        self._origins = set(origins)
        self._is_ours = lru_cache(16)(self._names_us)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_RAW_HEADERS]
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"][::-1]}
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_ours(host, (scope.get("server") or [""])[0]):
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

    def _names_us(self, host: str, address: str) -> bool:
        """A stranger's DNS can point a name at this machine, so a name must be one that we know."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if "@" in host or "/" in host:
                return False
            if name in self._hosts:
                return True
            return ip_address(name).is_loopback or name == address
        except ValueError:
            return False


# An id may hold a slash, so each takes the rest of the path.
_PAGES: list[BaseRoute] = [
    Route("/", words.home_page),
    Route("/search", searching.search_page),
    Route("/suggest", searching.suggestions),
    Route("/name/{name:path}", searching.name_page),
    Route("/word/{word:path}", words.word_page),
    Route("/rolesets", words.rolesets_page),
    Route("/roleset/{id:path}", rolesets.roleset_page),
    Route("/batch/{id:path}", rolesets.group_page),
    Route("/copies/{id:path}", rolesets.group_page),
    Route("/valence", valence.valence_page),
    Route("/unit", valence.unit_page),
    Route("/table", valence.table_page),
    Route("/classes", classes.classes_page),
    Route("/class/{id:path}", classes.class_page),
    Route("/compare", alternations.comparison_page),
    Route("/alternations", alternations.alternations_page),
    Route("/alternation/{name}", alternations.alternation_page),
    Route("/frames", classes.frames_page),
    Route("/frame/{id:path}", classes.frame_page),
    Route("/metaframes", metaframes.metaframes_page),
    Route("/metaframe/{id:path}", metaframes.metaframe_page),
    Route("/membership", metaframes.membership_page),
    Route("/align", metaframes.alignment_page),
    Route("/synset/{id}", things.synset_page),
    Route("/link", things.link_page),
    Route("/thing", things.thing_page),
    Route("/go", things.go_page),
    Route("/corpora", usage.corpora_page),
    Route("/corpus/{name}", usage.corpus_page),
    Route("/usage", usage.usage_page),
    Route("/concordance", usage.concordance_page),
    Route("/events", events.events_page),
    Route("/label", labelling.label_page),
    Route("/fit", usage.fit_page),
    Route("/agreement", usage.agreement_page),
    Route("/query", queries.own_query_page),
    Route("/query/purchases", events.purchases_page),
    Route("/query/{name}", queries.catalogue_query_page),
    Route("/complete", queries.completion_list),
    Route("/coverage", things.coverage_page),
    Route("/findings", things.findings_page),
    Mount("/static", StaticFiles(directory=STATIC)),
]


def create_app(site: Site, hosts: Sequence[str] = (), origins: Sequence[str] = ()) -> Starlette:
    """`hosts` are its names other than localhost; `origins` are the sites whose pages may query it."""
    routes: list[BaseRoute] = list(endpoint.routes)
    if site.editable:
        from lexgraph.web import editing

        routes += editing.routes
    if site.annotator or site.adjudicated:
        from lexgraph.web.editing import annotating

        routes += annotating.routes(site.annotator, site.adjudicated)
    middleware = [Middleware(Guard, hosts, origins)]
    if origins:
        middleware.append(Middleware(CORSMiddleware, allow_origins=origins, allow_methods=("GET", "POST")))
    app = Starlette(routes=[*routes, *_PAGES], middleware=middleware, exception_handlers=exception_handlers)
    app.state.site = site
    return app
