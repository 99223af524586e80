"""What every page uses: templates, long lists a page at a time, CSV downloads and error pages."""

import gc
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from http import HTTPStatus
from io import StringIO
from itertools import chain, islice
from math import ceil
from pathlib import Path
from typing import Generic, TypeVar
from zlib import crc32

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from lxml import html
from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse

from lexgraph import ids
from lexgraph.api import Graph
from lexgraph.curate import review_file
from lexgraph.errors import GraphError, InputError, LexgraphError, UnknownIdError
from lexgraph.files import write_csv
from lexgraph.graph import browse
from lexgraph.graph.links import shown_origin
from lexgraph.ids import first_bearer
from lexgraph.languages import language_name
from lexgraph.listing import Listing
from lexgraph.text import counted, shortened
from lexgraph.web.curation import Curation, row_id
from lexgraph.web.negotiation import EXACT_RDF_TYPES, VARY, negotiated, plain_name, preferred
from lexgraph.web.pages import addresses, boxes, sentences
from lexgraph.web.pages.descriptions import page_triples
from lexgraph.web.pages.table_cells import cells_of

T = TypeVar("T")


class Paged(Generic[T]):
    """`items` are those of `?page=N`. A download has them all.

    Where finding them all is slow, `source` is a function that finds the first N, or all for None.
    """

    def __init__(
        self, request: Request, source: Sequence[T] | Callable[[int | None], Listing[T]], size: int
    ) -> None:
        asked = request.query_params.get("page", "")[:9]
        number = max(1, int(asked) if asked.isdecimal() else 1)
        found = source(limit_for(request, number * size)) if callable(source) else source
        self.total = found.total if isinstance(found, Listing) else len(found)
        self.last = max(1, ceil(self.total / size))
        self.number = min(number, self.last)
        start = (self.number - 1) * size
        self.items = (
            Listing(found)
            if is_download(request)
            else Listing(found[start : start + size], self.total, start)
        )


def parameters(request: Request, *names: str) -> list[str]:
    """Each is empty if the address lacks it."""
    return [request.query_params.get(name, "").strip() for name in names]


def is_download(request: Request) -> bool:
    return bool(request.query_params.get("csv"))


def limit_for(request: Request, limit: int) -> int | None:
    """How many items of a list to show: a download has no limit."""
    return None if is_download(request) else limit


_ROWS_A_CHUNK = 5000


def csv_response(page: str, table_id: str, name: str) -> Response:
    """A table is read from the page itself, so the two cannot disagree."""
    tables = html.fromstring(page).xpath("//table[@data-csv = $id]", id=table_id)
    if not tables:
        raise HTTPException(404, f"This page has no table called {table_id!r}.")
    return csv_file(f"{name}-{table_id}", *cells_of(tables[0]))


def csv_file(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    """It is sent as the rows come, so it may be larger than memory."""
    headers = {"Content-Disposition": f'attachment; filename="{plain_name(name)}.csv"'}
    return StreamingResponse(_chunks(chain([header], rows)), media_type="text/csv", headers=headers)


def _chunks(rows: Iterator[Sequence[object]]) -> Iterator[str]:
    # Without the byte order mark, Excel misreads ä and ö.
    yield "\ufeff"
    for first in rows:
        write_csv(file := StringIO(), first, islice(rows, _ROWS_A_CHUNK))
        yield file.getvalue()


STATIC = Path(__file__).parents[1] / "static"
COLOURS = [f"p{number}" for number in range(8)]  # CSS classes
_TITLES = {"vn": "VerbNet", "fn": "FrameNet", "wn": "WordNet", "mf": "Metaframe", "draft": "Draft"}
_SIGNS = {"reviewed": "✓", "suggested": "?", "contradicted": "!", "rejected": "✕"}
PARTS_OF_SPEECH = {
    "v": "verb",
    "n": "noun",
    "j": "adjective",
    "r": "adverb",
    "p": "preposition",
    "l": "light verb",
    "m": "multi-word",
}


def colour(position: int) -> str:
    return COLOURS[position % len(COLOURS)]


@cache
def argument_colour(label: str) -> str:
    """The CSS class of a numbered argument. Modifiers share a grey one."""
    number = first_bearer(label).removeprefix("ARG")
    return colour(int(number)) if number.isdecimal() else COLOURS[-1] if number == "A" else "pm"


@pass_context
def _sign(context: Context, standing: str) -> Markup:
    return _marks(standing, bool(context.get("downloading")))


@cache
def _marks(standing: str, is_download: bool) -> Markup:
    """What marks a link that is not simply stated: words for a screen reader, and a sign for the eye."""
    if is_download:
        return Markup('<span data-column="origin">{}</span>').format(standing)
    words = Markup('<span class="unseen"> {} </span>').format(shown_origin(standing))
    sign = Markup('<span class="sign" aria-hidden="true">{}</span>').format(_SIGNS.get(standing))
    return Markup() if standing == "stated" else words + sign if standing in _SIGNS else words


def colours_of(names: Iterable[str]) -> dict[str, str]:
    return {name: colour(position) for position, name in enumerate(names)}


@pass_context
def _brief(context: Context, text: str, length: int) -> str:
    """A download has the whole text."""
    return text if is_download(context["request"]) else shortened(text, length)


def lexicon_names(graph: Graph) -> dict[str, str]:
    """By the prefix of their keys."""
    lexicons = browse.lexicons(graph.connection)
    return {prefix: lexicon.title for prefix, lexicon in lexicons.items()} | _TITLES


@pass_context
def _lexicon(context: Context, key: str, graph: Graph | None = None) -> str:
    """A macro that is imported without the page's context gives the graph."""
    names: dict[str, str] = lexicon_names(graph) if graph else context["lexicon_names"]
    return names.get(ids.prefix_of(key), "")


def _has_corpora(request: Request) -> bool:
    """One that cannot be read counts: the corpus pages say what is wrong, and the others still answer."""
    try:
        return len(graph_of(request).corpora) > 0
    except InputError:
        return True


def _static(name: str) -> str:
    """The address changes with the content, so a browser never keeps an old copy."""
    return f"/static/{name}?{crc32((STATIC / name).read_bytes()):x}"


templates = Environment(
    loader=FileSystemLoader(STATIC.with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(
    address=addresses.address,
    catalogue_query=addresses.catalogue_query,
    table_query=addresses.table_query,
    downloading=False,
    changed=addresses.changed,
    unidentified=boxes.unidentified,
    has_corpora=_has_corpora,
    parts_of_speech=PARTS_OF_SPEECH,
    static={file.name: _static(file.name) for file in STATIC.iterdir()},
)
templates.filters.update(
    page=addresses.page,
    part=addresses.part,
    word=addresses.word,
    thing=addresses.thing,
    evidence=lambda link: addresses.link(link.subject_key, link.relation, link.object_key),
    confidence=lambda value: f"{value:.2f}".removeprefix("0"),
    origin=shown_origin,
    marked=sentences.marked_example,
    with_spans=sentences.with_spans,
    colours=colours_of,
    pattern_parts=re.compile(r"([^\s[]+)(?:\[([^]]*)\])?").findall,
    row_id=row_id,
    revision=review_file.revision,
    sign=_sign,
    shown_id=ids.shown_id,
    mapping_key=lambda keys: ids.mapping_key(*keys),
    source_of=ids.source_of,
    name_of=ids.name_of,
    owner_of=ids.owner_of,
    prefix_of=ids.prefix_of,
    lexicon=_lexicon,
    language_name=language_name,
    own_page=addresses.address_of_node,
    argument_colour=argument_colour,
    colour=colour,
    brief=_brief,
    number="{:,}".format,
    counted=counted,
    relation=lambda name: re.sub("[A-Z]", r" \g<0>", name).lower(),
    percent="{:.1%}".format,
)
templates.tests.update(
    in_lexicon=lambda key, prefix: ids.prefix_of(key) == prefix,
    unchanged=lambda pair: pair[0] == pair[1],
)


def prepare() -> None:
    """Call it before opening a graph: what exists by now is never searched for garbage again."""
    for name in templates.list_templates():
        templates.get_template(name)
    gc.freeze()


def graph_of(request: Request) -> Graph:
    """One build for the whole request, also if a newer one becomes current meanwhile."""
    if not hasattr(request.state, "graph"):
        request.state.graph = request.app.state.site.graph()
    graph: Graph = request.state.graph
    return graph


def curation_of(request: Request) -> Curation:
    if not hasattr(request.state, "curation"):
        request.state.curation = Curation(request, graph_of(request))
    curation: Curation = request.state.curation
    return curation


def rdf_wanted(request: Request) -> str | None:
    """The media type, if the request prefers RDF to a page."""
    media_type = preferred(request, ("text/html", *EXACT_RDF_TYPES), request.query_params.get("format"))
    return None if media_type == "text/html" or request.method == "POST" else media_type


def render(request: Request, template: str, /, status: int = 200, **context: object) -> Response:
    """The page; with `?csv=NAME` its table that has `data-csv="NAME"`; or its things as RDF."""
    box = boxes.at_fault(request, context.get("error"))
    if box and box.thing:
        return RedirectResponse(box.address(box.thing.key), 303)
    if box and box.error and box.error.is_word:
        status = 200
    curation = curation_of(request)
    shared = {"request": request, "curation": curation, "editable": curation.editable}
    shared |= {"status": status, "at_fault": box, "downloading": is_download(request)}
    context.setdefault("lexicon_names", lexicon_names(graph_of(request)))
    page = templates.get_template(template).make_module(shared | context)
    chosen = [request.url.path.rpartition("/")[2], *parameters(request, "id", "left", "right", "lexicon")]
    name = "-".join(filter(None, chosen))[:150]
    if status == 200 and not box and (table := request.query_params.get("csv")):
        return csv_response(str(page), table, name)
    if status == 200 and not box and (media_type := rdf_wanted(request)):
        keys = (getattr(page, kind, ()) for kind in ("described", "listed"))
        triples = page_triples(graph_of(request).connection, *keys)
        return negotiated(triples.serialize(media_type), media_type, name or "lexgraph")
    return HTMLResponse(str(page), status, VARY)


def error_page(request: Request, error: Exception) -> Response:
    if boxes.at_fault(request, error):
        return render(request, "choose.html", 404, error=error)
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers or {}
    else:
        status = 404 if isinstance(error, UnknownIdError) else 503 if isinstance(error, GraphError) else 400
        message, headers = str(error), {}
    wanted = "".join(request.path_params.values())[:100] if status == 404 else None
    response = render(
        request, "error.html", status, title=HTTPStatus(status).phrase, message=message, wanted=wanted
    )
    response.headers.update(headers)
    return response


exception_handlers = {HTTPException: error_page, LexgraphError: error_page}
