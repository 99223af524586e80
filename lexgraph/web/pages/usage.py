"""What the workspace's corpora say. These pages answer from the corpora as they are now, with no rebuild."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.api import Graph
from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import browse
from lexgraph.graph.lexicon import Frame, Roleset, VerbClass
from lexgraph.graph.metaframes import Metaframe
from lexgraph.graph.names import find_metaframe
from lexgraph.graph.node import Node
from lexgraph.ids import is_argument
from lexgraph.listing import Listing, cut
from lexgraph.usage import Attestation
from lexgraph.web.pages import addresses
from lexgraph.web.pages.addresses import Cell
from lexgraph.web.pages.rendering import (
    Paged,
    argument_colour,
    colours_of,
    csv_file,
    graph_of,
    is_download,
    limit_for,
    parameters,
    render,
)

_ITEMS_A_LIST = 12
_LINES_A_PAGE = 50
_DISAGREEMENTS_A_PAGE = 200
_CONCORDANCE_COLUMNS = (
    "Before",
    "Predicate",
    "After",
    "Arguments",
    "Roleset",
    "Corpus",
    "Document",
    "Sentence",
)


def corpora_page(request: Request) -> Response:
    return render(request, "corpora.html", corpora=list(graph_of(request).corpora))


def corpus_page(request: Request) -> Response:
    corpora = graph_of(request).corpora
    (statistics,) = corpora.stats([corpora[request.path_params["name"]].name])
    return render(request, "corpus.html", statistics=statistics)


def usage_page(request: Request) -> Response:
    graph = graph_of(request)
    thing, (corpus, pronouns, whole) = asked_thing(request), parameters(request, "corpus", "pronouns", "all")
    limit = None if whole else limit_for(request, _ITEMS_A_LIST)
    profile = graph.corpora.profile(thing.key, corpus, limit, pronouns != "no")
    if request.query_params.get("csv") == "fillers":
        rows = ((role.role, *filler) for role in profile.roles for filler in role.fillers)
        return csv_file(f"{thing.id}-fillers", ("Role", "Filler", "Language", "Count"), rows)
    if request.query_params.get("csv") == "roles":
        columns, cells = profile.cells()
        return csv_file(f"{thing.id}-roles", columns, (row for row in cells if row[1]))
    # A roleset's senses are its word's; those of anything else are its members.
    is_word = isinstance(thing, Roleset)
    senses = cut(profile.senses, limit)
    return render(
        request,
        "usage.html",
        **heading(request, thing),
        profile=profile,
        has_pronouns=pronouns != "no",
        is_whole=bool(whole),
        senses=Listing([(_id_cell(graph, id), count) for id, count in senses], senses.total),
        senses_total=sum(dict(profile.senses).values()) if is_word else profile.instances - profile.guessed,
    )


def concordance_page(request: Request) -> Response:
    thing = asked_thing(request)
    corpus, role, filler = parameters(request, "corpus", "role", "filler")
    try:
        lines = graph_of(request).corpora.lines(thing.key, corpus, role, filler)
    except UnknownIdError as error:
        return _concordance(request, thing, 400, problem=str(error))
    if is_download(request):
        return csv_file(f"{thing.id}-concordance", _CONCORDANCE_COLUMNS, map(_concordance_row, lines))
    return _concordance(
        request, thing, 200, problem="", label=lines.role, paged=Paged(request, lines.first, _LINES_A_PAGE)
    )


def _concordance(request: Request, thing: Node, status: int, **context: object) -> Response:
    role, filler = parameters(request, "role", "filler")
    asked = {"role": role, "roles": _own_roles(thing), "filler": filler}
    return render(request, "concordance.html", status, **heading(request, thing), **asked, **context)


def _concordance_row(line: Attestation) -> tuple[object, ...]:
    arguments = "; ".join(f"{role} {words}".rstrip() for role, words in line.arguments)
    place = line.roleset, line.corpus, line.document, line.sentence
    return line.left, line.predicate, line.right, arguments, *place


def fit_page(request: Request) -> Response:
    asked = verb, role, nouns = parameters(request, "verb", "role", "nouns")
    corpora = graph_of(request).corpora
    wanted = list(dict.fromkeys(filter(None, map(str.strip, nouns.split(","))))) if all(asked) else []
    if len(wanted) > _ITEMS_A_LIST:
        raise LexgraphError(f"give at most {_ITEMS_A_LIST} nouns at a time")
    fits = [(noun, corpora.fit(verb, role, noun)) for noun in wanted]
    fits.sort(key=lambda each: (each[1].score is None, -(each[1].score or 0)))
    return render(request, "fit.html", asked=asked, fits=fits)


def agreement_page(request: Request) -> Response:
    corpora = graph_of(request).corpora
    # `compare` also takes paths, which a request must never choose.
    names = [corpora[name].name for name in parameters(request, "first", "second")]
    comparison = corpora.compare(*names)
    if (by := request.query_params.get("csv")) in ("role", "verb", "decision"):
        return csv_file(f"agreement-by-{by}", *comparison.table(by).cells())
    paged = Paged(request, comparison.disagreements, _DISAGREEMENTS_A_PAGE)
    return render(
        request,
        "agreement.html",
        names=names,
        comparison=comparison,
        verbs=cut(comparison.table("verb"), _ITEMS_A_LIST),
        paged=paged,
    )


def sense_counts(graph: Graph, word: str) -> dict[str, int]:
    """By id. Empty when there is no corpus that can be read, or no roleset has the word."""
    try:
        return dict(graph.corpora.senses(word)) if len(graph.corpora) else {}
    except LexgraphError:
        return {}


def asked_thing(request: Request) -> Node:
    graph, id = graph_of(request), request.query_params.get("id", "").strip()
    return find_metaframe(graph.connection, id) or graph.identify(id).thing


def heading(request: Request, thing: Node) -> dict[str, Any]:
    """What the usage page, the concordance and the events share."""
    own = colours_of(_own_roles(thing))
    return {
        "thing": thing,
        "corpus": request.query_params.get("corpus", ""),
        "names": [corpus.name for corpus in graph_of(request).corpora],
        "colour": lambda name: argument_colour(name) if is_argument(name) else own.get(name, "pm"),
    }


def _own_roles(thing: Node) -> list[str]:
    if isinstance(thing, Metaframe):
        return thing.metaroles
    if isinstance(thing, Frame):
        return [element.name for element in thing.elements if element.is_core]
    return [role.name for role in thing.roles] if isinstance(thing, VerbClass | Roleset) else []


def _id_cell(graph: Graph, id: str) -> Cell:
    key = browse.labelled(graph.connection, id)
    return Cell(id, key and addresses.address("/usage", id=key))
