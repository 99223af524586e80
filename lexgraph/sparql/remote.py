"""The graph on another SPARQL 1.1 store. An answer is whole, or it is an error."""

import re
from email.message import Message
from http.client import HTTPException
from typing import cast
from urllib.error import HTTPError
from urllib.parse import parse_qsl, urlsplit

from pyoxigraph import QueryResultsFormat, QuerySolutions, RdfFormat, Store, parse_query_results
from SPARQLWrapper import POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed, SPARQLWrapperException

from lexgraph.errors import GraphError, QueryError
from lexgraph.graph.connection import Connection, RawResult
from lexgraph.ids import is_added
from lexgraph.ontology.terms import LG, RDFS, VOID, Iris
from lexgraph.sparql.child import lines_of
from lexgraph.sparql.syntax import Token, form_of, tokens
from lexgraph.store.builds import FORMAT_VERSION

# The named graph that says which other holds a whole publication.
REGISTER = "<https://w3id.org/lexgraph/publications>"
SOLUTIONS = "application/sparql-results+json, application/sparql-results+xml;q=0.9"

_TIMEOUT_SECONDS = 300
_TRIPLES = "application/n-triples, text/turtle;q=0.9, application/rdf+xml;q=0.8"
_ESCAPED_BACKSLASH = re.compile(rb"\\\\([uU]?)")
_LONGEST_GET = 1500
_VIRTUOSO_ASK = b"?__ASK_RETVAL\n"


class Remote(Connection):
    is_remote = True  # so its own server guards it against a query

    def __init__(self, url: str) -> None:
        address = urlsplit(checked_url(url))
        self.url = address._replace(query="", fragment="").geturl()
        self._parameters = parse_qsl(address.query)
        self._dataset = self.graph = None
        if "default-graph-uri" not in dict(self._parameters):
            self._dataset, self.graph = self._publication()
        base = self._base()
        added = f"SELECT ?name ?language WHERE {{ ?s {LG.lexiconLanguage} ?language ; {RDFS.label} ?name }}"
        # Each becomes a prefix in every query.
        self.lexicons = {name: language for name, language in self.select(added) if is_added(f"{name}:")}
        self.iris = Iris(base, self.lexicons)

    def query(self, text: str) -> RawResult:
        while True:
            result = self._whole(text)
            # A publication is dropped only once the next has its place: if ours still stands, it was whole.
            if not self.graph or (graph := self._publication()[1]) == self.graph:
                return result
            self.graph = graph
            self.__dict__.pop("words", None)
            self._base()

    def _publication(self) -> tuple[str | None, str | None]:
        query = f"SELECT ?dataset ?state ?graph WHERE {{ GRAPH {REGISTER} {{ ?dataset ?state ?graph }} }}"
        entries = list(cast(QuerySolutions, _parsed(self._lines(query, in_graph=False)[0])))
        graphs = {
            dataset.value: graph.value for dataset, state, graph in entries if str(state) == LG.publishedAs
        }
        # Where the default graph is the union of all, half of a first publication would answer there.
        if entries and not graphs:
            raise GraphError(f"{self.url} holds no whole graph yet: `lexgraph publish` has not finished")
        if self._dataset:
            return self._dataset, graphs.get(self._dataset)
        if len(graphs) > 1:
            names = ", ".join(graphs.values())
            raise GraphError(f"{self.url} holds several graphs: add ?default-graph-uri= and one of {names}")
        return next(iter(graphs.items()), (None, None))

    def _base(self) -> str:
        pattern = f"?dataset {LG.formatVersion} ?version ; {VOID.uriSpace} ?base"
        found = set(self.select(f"SELECT ?base ?version WHERE {{ {pattern} }}"))
        if len(found) != 1:
            raise GraphError(f"{self.url} holds no whole graph of lexgraph's: run `lexgraph publish`")
        base, version = found.pop()
        if version != str(FORMAT_VERSION):
            raise GraphError(f"another version of lexgraph published {self.url}: run `lexgraph publish`")
        return str(base)

    def _whole(self, text: str) -> RawResult:
        form = form_of(tokens(text))
        if form in ("CONSTRUCT", "DESCRIBE"):
            return self._triples(text)
        lines, cap = self._lines(text)
        if lines.startswith(_VIRTUOSO_ASK):
            lines = b"true" if lines.removeprefix(_VIRTUOSO_ASK).strip() == b"1" else b"false"
        return _parsed(self._paged(text, lines.partition(b"\n")[0], cap) if cap else lines)

    def _paged(self, text: str, header: bytes, cap: int) -> bytes:
        pages = Pages(text, header.decode().split())
        total = int(next(cast(QuerySolutions, _parsed(self._lines(pages.count())[0])))[0].value)
        queries = (pages.page(offset, min(cap, total - offset)) for offset in range(0, total, cap))
        rows = b"".join(self._lines(query)[0].partition(b"\n")[2] for query in queries)
        if rows.count(b"\n") != total:
            raise QueryError(f"{self.url} gives {cap:,} rows at most, and its pages do not add up: add LIMIT")
        return header + b"\n" + rows

    def _triples(self, text: str) -> RawResult:
        body, headers = self._send(text, _TRIPLES)
        found = Store()
        try:
            found.load(body, RdfFormat.from_media_type(headers.get_content_type()))
        except (SyntaxError, ValueError) as error:
            raise self._unreadable(headers) from error
        # Virtuoso cuts triples at its cap on rows without a word, but owns up to cutting as many rows.
        probe = f"SELECT (1 AS ?one) WHERE {{ ?s ?p ?o }} LIMIT {len(found) + 1}"
        if is_virtuoso(headers.get("Server")) and len(found) and 0 < self._lines(probe)[1] <= len(found):
            raise QueryError(f"{self.url} cut the result at its cap on triples: use SELECT, or add LIMIT")
        return found.query("CONSTRUCT WHERE { ?s ?p ?o }")

    def _lines(self, text: str, in_graph: bool = True) -> tuple[bytes, int]:
        """The result as TSV, and the cap on rows if it was cut there."""
        body, headers = self._send(text, SOLUTIONS, in_graph)
        try:
            results = parse_query_results(
                body, QueryResultsFormat.from_media_type(headers.get_content_type())
            )
            return lines_of(results)[1], int(headers.get("X-SPARQL-MaxRows", 0))
        except (SyntaxError, ValueError) as error:
            raise self._unreadable(headers) from error

    def _send(self, text: str, accept: str, in_graph: bool = True) -> tuple[bytes, Message]:
        client = SPARQLWrapper(self.url, defaultGraph=self.graph if in_graph else None, agent="lexgraph")
        # `setQuery` guesses the form by a pattern, and would send some queries as updates.
        client.queryString = portable(text.encode()).decode()
        client.setOnlyConneg(True)
        client.addCustomHttpHeader("Accept", accept)
        client.setTimeout(_TIMEOUT_SECONDS)
        for name, value in self._parameters:
            client.addParameter(name, value)
        if len(text) > _LONGEST_GET:
            client.setMethod(POST)
        try:
            with client.query().response as response:
                body, headers = response.read(), response.headers
        except QueryBadFormed as error:
            raise QueryError(f"{self.url} refused the query: {_gist(error.__context__, error)}") from error
        except (SPARQLWrapperException, HTTPError) as error:
            raise GraphError(f"{self.url} could not answer: {_gist(error.__context__, error)}") from error
        except (OSError, HTTPException, ValueError) as error:
            raise GraphError(f"cannot reach {self.url}: {getattr(error, 'reason', error)}") from error
        # Past its time limit Virtuoso sends what it has so far, even half a count, as a success.
        if headers.get("X-SQL-State") == "S1TAT":
            raise QueryError(f"{self.url} stopped at its time limit with a partial result: narrow the query")
        return body, headers

    def _unreadable(self, headers: Message) -> GraphError:
        return GraphError(f"{self.url} sent {headers.get_content_type()} that is no whole SPARQL result")


def _parsed(lines: bytes) -> RawResult:
    return parse_query_results(lines, QueryResultsFormat.TSV)


def portable(sparql: bytes) -> bytes:
    r"""The same SPARQL, with no escaped backslash before a `u`.

    SPARQL 1.1 §19.2 has a store expand `\\u0101` to `\ā` before it parses, and many stores instead expand
    escapes within each string. With the `u` itself escaped, both read a backslash and `u0101`.
    """
    return _ESCAPED_BACKSLASH.sub(lambda m: rb"\\\U%08X" % ord(m[1]) if m[1] else m[0], sparql)


def checked_url(url: str) -> str:
    if not re.match(r"https?://[^/?#\s\[\]]*(\[[\da-fA-F:.]+\](:\d+)?)?([/?#]|$)", url):
        raise GraphError("give the URL of a SPARQL endpoint, starting with http:// or https://")
    if "@" in urlsplit(url).netloc:
        raise GraphError(
            "leave credentials out of the URL: `lexgraph publish` reads them from the environment"
        )
    return url


def is_virtuoso(server_header: str | None) -> bool:
    return (server_header or "").startswith("Virtuoso")


def _gist(cause: BaseException | None, error: Exception) -> str:
    """The status, and the first line of what the server said."""
    said = re.search(r"""Response:\s*b['"](.*?)(\\n|['"]$)""", str(error))
    return f"{cause or error}" + (f": {said[1][:300]}" if said and "<" not in said[1][:1] else "")


class Pages:
    """Pages fit together only under a total order, so every column breaks the ties of the query's own."""

    def __init__(self, text: str, variables: list[str]) -> None:
        self._columns = " ".join(variables)
        outer = _outside_brackets(tokens(text))
        words = [token[0].upper() for token in outer]
        select = outer[words.index("SELECT")].start()
        # A subquery takes no FROM, so those clauses move out.
        datasets = [
            (outer[n].start(), outer[n + 1 + (words[n + 1] == "NAMED")].end())
            for n, word in enumerate(words)
            if word == "FROM"
        ]
        first, last = (datasets[0][0], datasets[-1][1]) if datasets else (select, select)
        after_order = (t.start() for t in outer if t[0].upper() in ("LIMIT", "OFFSET", "VALUES"))
        order = f"\n{'' if 'ORDER' in words else 'ORDER BY'} {self._columns} "
        values = text[outer[words.index("VALUES")].start() :] if "VALUES" in words else ""
        self._prologue, self._dataset = text[:select], text[first:last]
        self._plain = f"{text[select:first]}{text[last:]}\n"
        self._ordered = f"{text[select:first]}{text[last : next(after_order, None)]}{order}{values}\n"
        self._skipped = int(words[words.index("OFFSET") + 1]) if "OFFSET" in words else 0

    def count(self) -> str:
        return f"{self._prologue}SELECT (COUNT(*) AS ?rows__) {self._dataset} WHERE {{ {self._plain} }}"

    def page(self, offset: int, size: int) -> str:
        # Virtuoso refuses ORDER BY beside an OFFSET past its cap, and keeps a subquery's order.
        body = f"WHERE {{ {{ {self._ordered} }} }} OFFSET {self._skipped + offset} LIMIT {size}"
        return f"{self._prologue}SELECT {self._columns} {self._dataset} {body}"


def _outside_brackets(found: list[Token]) -> list[Token]:
    outer, depth = [], 0
    for token in found:
        depth += (token[0] in ("{", "(")) - (token[0] in ("}", ")"))
        if depth == 0:
            outer.append(token)
    return outer
