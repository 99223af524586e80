"""The search box: its results and suggestions, what else a word may be, and the bearers of a shared name."""

from functools import partial
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from lexgraph.errors import UnknownIdError
from lexgraph.graph import browse
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.names import shared_names
from lexgraph.graph.node import Node
from lexgraph.graph.search import MAX_TEXT_LENGTH, Hit, search, senses
from lexgraph.ids import owner_of, prefix_of, whole_of
from lexgraph.languages import language_name
from lexgraph.listing import Listing, cut
from lexgraph.text import clean, natural_order, search_key, shortened
from lexgraph.web.pages import addresses, boxes
from lexgraph.web.pages.rendering import Paged, graph_of, lexicon_names, parameters, render

_HITS_A_PAGE = 50
_SUGGESTIONS = 9
_SUGGESTED_WORDS = 3
_SENSES_OF_A_READING = 6
_BEARERS_A_PAGE = 600
_NAMING_A_WORD = ("word", "inflection", "spelling", "phrase", "prefix", "typo")


def search_page(request: Request) -> Response:
    """An id or a word leads straight to its page, unless `all` is asked for."""
    text, language = parameters(request, "q", "lang")
    hits = graph_of(request).search(text, language or None, limit=None)
    if hits and not language and "all" not in request.query_params:
        if ":" not in text and any(hit.match == "word" for hit in hits) and not _is_id(hits[0].word):
            return RedirectResponse(addresses.word(clean(text).casefold()), 303)
        named = [hit for hit in hits if hit.match in ("id", "name")]
        is_alone = len(named) == 1 and not any(hit.match in ("phrase", "inflection") for hit in hits)
        if hits[0] in named and (is_alone or [hit for hit in named if hit.id == text] == hits[:1]):
            return RedirectResponse(addresses.address_of_node(hits[0].thing), 303)
    return _results(request, text, language, hits)


def unlisted(request: Request, word: str) -> Response:
    """In place of the page of a word that no lexicon lists as it is spelt."""
    hits = graph_of(request).search(word, limit=None)
    if senses(graph_of(request).connection, word):
        return _results(request, word, "", hits)
    return _results(request, word, "", hits, f"No lexicon has the word {word[:100]!r}.")


def _results(
    request: Request, text: str, language: str, hits: list[Hit[Node]], problem: str = ""
) -> Response:
    paged = Paged(request, hits, _HITS_A_PAGE)
    return render(
        request,
        "search.html",
        404 if problem else 200,
        searched=text,
        language=language,
        hits=hits,
        paged=paged,
        problem=problem,
        words=_words(paged.items),
        whose=partial(_whose, lexicon_names(graph_of(request))),
        languages=sorted(browse.languages(graph_of(request).connection), key=language_name),
    )


def suggestions(request: Request) -> Response:
    text, kind = (request.query_params.get(name, "") for name in ("q", "kind"))
    hits = search(graph_of(request).connection, text[:MAX_TEXT_LENGTH], None, 20, boxes.kind_named(kind))
    words = [] if kind else _words(hits)[:_SUGGESTED_WORDS]
    rows = [(word, "all its senses", "word", addresses.word(word)) for word in words]
    rows += [
        (
            hit.id,
            _summary(hit),
            _whose(lexicon_names(graph_of(request)), hit),
            addresses.address_of_node(hit.thing),
        )
        for hit in hits[: _SUGGESTIONS - len(rows)]
    ]
    return JSONResponse(
        [dict(zip(("id", "description", "source", "address"), row, strict=True)) for row in rows]
    )


def _whose(titles: dict[str, str], hit: Hit[Node]) -> str:
    title = titles.get(prefix_of(hit.thing.key), "") if hit.source else ""
    return title if hit.kind in ("roleset", "class", "frame") else f"{title} {hit.kind}".strip()


def _is_id(key: str) -> bool:
    return key[-1:].isdigit()


def _words(hits: list[Hit[Node]]) -> list[str]:
    named = [hit for hit in hits if hit.match in _NAMING_A_WORD and hit.word == search_key(hit.word)]
    return list(dict.fromkeys(hit.word for hit in named if not _is_id(hit.word)))


def _summary(hit: Hit[Node]) -> str:
    return hit.note if hit.match in ("former id", "argument") else shortened(hit.gloss, 100)


class Reading(NamedTuple):
    """What else a word is, and its first senses as that."""

    match: str
    word: str
    hits: Listing[Hit[Node]]

    @property
    def languages(self) -> list[str]:
        return sorted({language_name(tag) for hit in self.hits for tag in hit.languages})


def other_readings(connection: Connection, word: str) -> list[Reading]:
    """*stole* is a garment and a form of *steal*; *leer* is also a Spanish verb, and *agent* a role."""
    groups: dict[tuple[str, str], list[Hit[Node]]] = {}
    for hit in senses(connection, word):
        if hit.match in ("inflection", "spelling", "phrase", "wordnet", "name"):
            groups.setdefault((hit.match, hit.word), []).append(hit)
    return [
        Reading(*group, cut([h for h in hits if isinstance(h.thing, Roleset)] or hits, _SENSES_OF_A_READING))
        for group, hits in groups.items()
    ]


def name_page(request: Request) -> Response:
    text = clean(request.path_params["name"])[:MAX_TEXT_LENGTH]
    name = next(shared_names(graph_of(request).connection, text), None)
    if not name:
        raise UnknownIdError(f"no role, predicate or feature is called {text[:100]!r}")
    places = {(kind, *_place(key)) for kind, keys in name.bearers.items() for key in keys}
    rows = sorted(places, key=lambda place: (place[0], natural_order(place[1]), place[2]))
    return render(request, "name.html", name=name, paged=Paged(request, rows, _BEARERS_A_PAGE))


def _place(bearer: str) -> tuple[str, str]:
    """The key of its class, frame or roleset, and where on that one's page it stands."""
    owner, slash, _ = bearer.partition("/")
    if slash:
        return whole_of(owner), f"{addresses.page(whole_of(owner))}#frames"
    return owner_of(bearer), addresses.part(bearer)
