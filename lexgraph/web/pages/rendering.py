"""Templates, and what every one of them can use."""

from pathlib import Path
from zlib import crc32

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from lexgraph import keys
from lexgraph.graph import Graph
from lexgraph.web.pages import addresses
from lexgraph.web.pages.downloads import csv_response

STATIC = Path(__file__).parents[1] / "static"
COLOURS = 8
LEXICONS = {
    "pb": "PropBank",
    "fi": "Finnish PropBank",
    "nb": "NomBank",
    "vn": "VerbNet",
    "fn": "FrameNet",
    "wn": "WordNet",
    "draft": "Draft",
}


def argument_colour(label: str) -> str:
    """The CSS class of a numbered argument. Modifiers share a grey one."""
    number = label.removeprefix("ARG").partition("~")[0]
    return f"p{int(number) % COLOURS}" if number.isdecimal() else "p7" if number == "A" else "pm"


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
    static={name: _static(name) for name in ("site.css", "site.js", "icon.svg")},
)
templates.filters.update(
    page=addresses.page,
    part=addresses.part,
    word=addresses.word,
    thing=addresses.thing,
    shown_id=keys.shown_id,
    name_of=keys.name_of,
    owner_of=keys.owner_of,
    prefix_of=keys.prefix_of,
    lexicon=lambda key: LEXICONS[keys.prefix_of(key)],
    argument_colour=argument_colour,
    colour=lambda position: f"p{position % COLOURS}",
    number="{:,}".format,
    percent="{:.0%}".format,
)


def graph_of(request: Request) -> Graph:
    graph: Graph = request.app.state.site.graph()
    return graph


def render(request: Request, template: str, /, status: int = 200, **context: object) -> Response:
    """The page, or with `?csv=NAME` its table that has `data-csv="NAME"`."""
    editable = request.app.state.site.editable
    page = templates.get_template(template).render(request=request, editable=editable, **context)
    if status == 200 and (table := request.query_params.get("csv")):
        return csv_response(page, table, request.url.path.rpartition("/")[2])
    return HTMLResponse(page, status)
