"""Loading the graph into another store, the way that a build replaces the last: beside it, then a switch.

Each publication has a named graph of its own. The register calls it staged while it loads, published once
its triples are counted, and retired when the next takes its place. Readers ask only the published one.
"""

import os
import time
from array import array
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import numpy
import requests
from requests.auth import HTTPDigestAuth

from lexgraph.errors import GraphError
from lexgraph.ontology.terms import DATASET, LG, Iris
from lexgraph.sparql.remote import REGISTER, SOLUTIONS, checked_url, is_virtuoso, portable

USER, PASSWORD, TOKEN = (f"LEXGRAPH_PUBLISH_{name}" for name in ("USER", "PASSWORD", "TOKEN"))

_TIMEOUT_SECONDS = (30, 3600)  # to connect, and to wait: dropping a graph takes minutes
_TRIES = 4
_TRIPLES_IN_AN_UPDATE = 2000  # Virtuoso's compiler gives up at a few thousand


class WritableStore:
    """Credentials go to its own origin alone, and follow no redirect."""

    def __init__(
        self,
        url: str,
        update_url: str | None = None,
        graph_store_url: str | None = None,
        plain_http: bool = False,
    ) -> None:
        self.url = checked_url(url)
        origin = urlsplit(url)[:2]
        if any(
            urlsplit(checked_url(other))[:2] != origin for other in (update_url, graph_store_url) if other
        ):
            raise GraphError("the update and graph store URLs must be on the endpoint's own host and port")
        self._is_private = plain_http or origin[0] == "https" or _is_loopback(urlsplit(url).hostname or "")
        self._session = requests.Session()
        self._session.trust_env = origin[0] == "https"  # a proxy could read plain HTTP
        self._session.auth = lambda request: request  # and not whatever ~/.netrc holds
        if token := os.environ.get(TOKEN, "").strip():
            self._require_privacy()
            if not (token.isascii() and token.isprintable()):
                raise GraphError(f"{TOKEN} has a character that no token has")
            self._session.headers["Authorization"] = f"Bearer {token}"

        self._is_virtuoso = is_virtuoso(self._post(url, data={"query": "ASK {}"}).headers.get("Server"))
        self._update_url, self._graph_store_url = update_url or url, graph_store_url
        # Virtuoso asks who is there only at addresses of their own.
        root, _, last = url.rpartition("/")
        if self._is_virtuoso and last in ("sparql", "sparql-auth") and USER in os.environ and not update_url:
            self._update_url = f"{root}/sparql-auth"
            self._graph_store_url = graph_store_url or f"{root}/sparql-graph-crud-auth"

    def select(self, query: str) -> list[dict[str, str]]:
        response = self._post(self.url, data={"query": query}, headers={"Accept": SOLUTIONS})
        try:
            rows = response.json()["results"]["bindings"]
            return [{name: term["value"] for name, term in row.items()} for row in rows]
        except (ValueError, KeyError, TypeError) as error:
            raise GraphError(f"{self.url} sent no SPARQL result: give the endpoint's own URL") from error

    def update(self, update: str | bytes) -> None:
        self._post(self._update_url, data={"update": update})

    def add(self, graph: str, triples: list[bytes]) -> None:
        """`triples` are lines of N-Triples."""
        if self._graph_store_url:
            turtle = {"Content-Type": "text/turtle; charset=utf-8"}
            self._post(self._graph_store_url, params={"graph": graph}, data=b"".join(triples), headers=turtle)
            return
        for start in range(0, len(triples), _TRIPLES_IN_AN_UPDATE):
            batch = b"".join(triples[start : start + _TRIPLES_IN_AN_UPDATE])
            self.update(b"INSERT DATA { GRAPH <%b> {\n%b} }" % (graph.encode(), portable(batch)))

    def drop(self, graph: str) -> None:
        # As one transaction, a whole graph would overflow Virtuoso's log.
        self.update(
            ("DEFINE sql:log-enable 3 " if self._is_virtuoso else "") + f"DROP SILENT GRAPH <{graph}>"
        )

    def _post(self, url: str, **request: Any) -> requests.Response:
        """Every request that we send can be repeated without harm."""
        for attempt in range(_TRIES):
            try:
                response = self._session.post(url, allow_redirects=False, timeout=_TIMEOUT_SECONDS, **request)
            except requests.RequestException as error:
                failure = (
                    f"cannot reach {url} ({type(error).__name__}): check the URL, and that the store runs"
                )
            else:
                if 200 <= response.status_code < 300:
                    return response
                failure = _failure(url, response)
                # Some stores never ask who is there, and simply forbid a stranger.
                if response.status_code in (401, 403) and self._log_in(response):
                    continue
                if response.status_code not in (429, 502, 503, 504):
                    break
            time.sleep(0.25 * 2**attempt * (attempt + 1 < _TRIES))
        raise GraphError(failure)

    def _log_in(self, challenge: requests.Response) -> bool:
        if USER not in os.environ or "Authorization" in challenge.request.headers:
            return False
        user, password = os.environ[USER], os.environ.get(PASSWORD, "")
        if challenge.headers.get("WWW-Authenticate", "").lower().startswith("digest"):
            self._session.auth = HTTPDigestAuth(user, password)
        else:
            self._require_privacy()
            self._session.auth = (user.encode(), password.encode())  # type: ignore[assignment]
        return True

    def _require_privacy(self) -> None:
        if not self._is_private:
            raise GraphError("credentials would cross the network readable: use https://, or --plain-http")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _failure(url: str, response: requests.Response) -> str:
    if response.is_redirect:
        return f"{url} redirects to {response.headers['Location']}: if you trust that, publish there"
    # Virtuoso's code for a missing permission.
    if response.status_code in (401, 403) or b"SR186" in response.content[:100]:
        return f"{url} refused to be written to: set {USER} and {PASSWORD} (or {TOKEN}) to a user who may"
    said = response.text.strip().partition("\n")[0]
    for secret in filter(None, map(os.environ.get, (PASSWORD, TOKEN))):
        said = said.replace(secret, "…")
    return f"{url} answered {response.status_code}" + ("" if said.startswith("<") else f": {said[:300]}")


def publish(
    store: WritableStore, iris: Iris, chunks: Iterable[bytes], progress: Callable[[int], object] = int
) -> tuple[str, int]:
    """`chunks` are whole lines of N-Triples. Returns the named graph, and how many triples it has."""
    register = _Register(store, iris.iri(DATASET))
    graph = f"{iris.iri(DATASET)}/{os.urandom(8).hex()}"
    register.stage(graph)
    try:
        triples = _load(store, graph, chunks, progress)
    except GraphError:
        with suppress(GraphError):  # or else the next publication drops it
            store.drop(graph)
        raise
    register.switch_to(graph)
    return graph, triples


def _load(
    store: WritableStore, graph: str, chunks: Iterable[bytes], progress: Callable[[int], object]
) -> int:
    hashes = array("q")
    for chunk in chunks:
        if lines := chunk.splitlines(keepends=True):
            store.add(graph, lines)
            hashes.extend(map(hash, lines))
            progress(len(lines))
    sent = len(numpy.unique(hashes))
    (counted,) = store.select(f"SELECT (COUNT(*) AS ?n) WHERE {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}")
    if int(counted["n"]) != sent:
        raise GraphError(
            f"{store.url} holds {counted['n']} of the {sent} triples sent, so nothing was replaced"
        )
    return sent


class _Register:
    def __init__(self, store: WritableStore, dataset: str) -> None:
        self._store, self._dataset = store, f"<{dataset}>"

    def stage(self, graph: str) -> None:
        """Whatever else is staged was interrupted, or must give way."""
        staged = self._says(LG.stagedAs, "?old")
        self._store.update(
            f"DELETE {{ {staged} }} INSERT {{ {self._says(LG.retiredAs, '?old')} }} WHERE {{ {staged} }}"
        )
        self._drop_retired()
        self._store.update(f"INSERT DATA {{ {self._says(LG.stagedAs, f'<{graph}>')} }}")

    def switch_to(self, graph: str) -> None:
        staged, old = self._says(LG.stagedAs, f"<{graph}>"), self._says(LG.publishedAs, "?old")
        changed = f"{self._says(LG.publishedAs, f'<{graph}>')} {self._says(LG.retiredAs, '?old')}"
        self._store.update(
            f"DELETE {{ {staged} {old} }} INSERT {{ {changed} }} WHERE {{ {staged} OPTIONAL {{ {old} }} }}"
        )
        if self._graphs(LG.publishedAs) != [graph]:
            self._store.drop(graph)
            raise GraphError(f"another publication to {self._store.url} began meanwhile, and took over")
        self._drop_retired()

    def _drop_retired(self) -> None:
        for graph in self._graphs(LG.retiredAs):
            self._store.drop(graph)
            self._store.update(f"DELETE DATA {{ {self._says(LG.retiredAs, f'<{graph}>')} }}")

    def _graphs(self, state: str) -> list[str]:
        return [row["g"] for row in self._store.select(f"SELECT ?g WHERE {{ {self._says(state, '?g')} }}")]

    def _says(self, state: str, graph: str) -> str:
        return f"GRAPH {REGISTER} {{ {self._dataset} {state} {graph} }}"
