"""Templates, and what every one of them can use."""

import gc
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from urllib.parse import quote
from zlib import crc32

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from lexgraph import ids
from lexgraph.api import Graph
from lexgraph.errors import InputError
from lexgraph.graph.links import shown_origin
from lexgraph.web.curation import Curation
from lexgraph.web.pages import addresses
from lexgraph.web.pages.downloads import csv_response
from lexgraph.web.pages.paging import is_download

STATIC = Path(__file__).parents[1] / "static"
COLOURS = [f"p{number}" for number in range(8)]  # CSS classes
LEXICONS = {
    "pb": "PropBank",
    "fi": "Finnish PropBank",
    "nb": "NomBank",
    "vn": "VerbNet",
    "fn": "FrameNet",
    "wn": "WordNet",
    "draft": "Draft",
}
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
    number = label.removeprefix("ARG").partition("~")[0]
    return colour(int(number)) if number.isdecimal() else COLOURS[-1] if number == "A" else "pm"


def colours_of(names: Iterable[str]) -> dict[str, str]:
    return {name: colour(position) for position, name in enumerate(names)}


@pass_context
def _brief(context: Context, text: str, length: int) -> str:
    """A download has the whole text."""
    if len(text) <= length or is_download(context["request"]):
        return text
    return (text[:length].rpartition(" ")[0] or text[:length]).rstrip(",;:. ") + "…"


def _has_corpora(request: Request) -> bool:
    """One that cannot be read counts: the corpus pages say what is wrong, and the others still answer."""
    try:
        return len(graph_of(request).corpora) > 0
    except InputError:
        return True


def _static(name: str) -> str:
    """The address changes with the content, so a browser never keeps an old copy."""
    return f"/static/{name}?{crc32((STATIC / name).read_bytes()):x}"


def _changed(request: Request, **changes: object) -> str:
    """This page's address, with other values for some parameters."""
    return addresses.address(quote(request.scope["path"], safe="/:~"), **{**request.query_params, **changes})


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
    changed=_changed,
    has_corpora=_has_corpora,
    parts_of_speech=PARTS_OF_SPEECH,
    lexicon_names=LEXICONS,
    static={name: _static(name) for name in ("site.css", "edit.css", "site.js", "icon.svg")},
)
templates.filters.update(
    page=addresses.page,
    part=addresses.part,
    word=addresses.word,
    thing=addresses.thing,
    evidence=lambda edge: addresses.link(edge.subject, edge.relation, edge.object),
    confidence=lambda value: f"{value:.2f}".removeprefix("0"),
    origin=shown_origin,
    shown_id=ids.shown_id,
    name_of=ids.name_of,
    owner_of=ids.owner_of,
    prefix_of=ids.prefix_of,
    lexicon=lambda key: LEXICONS[ids.prefix_of(key)],
    argument_colour=argument_colour,
    colour=colour,
    brief=_brief,
    number="{:,}".format,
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
        request.state.curation = Curation(request)
    curation: Curation = request.state.curation
    return curation


def render(request: Request, template: str, /, status: int = 200, **context: object) -> Response:
    """The page, or with `?csv=NAME` its table that has `data-csv="NAME"`."""
    curation = curation_of(request)
    shared = {"request": request, "curation": curation, "editable": curation.editable}
    page = templates.get_template(template).render(shared | context)
    if status == 200 and (table := request.query_params.get("csv")):
        return csv_response(page, table, request.url.path.rpartition("/")[2])
    return HTMLResponse(page, status)
