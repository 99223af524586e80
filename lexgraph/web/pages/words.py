"""The ways in: the first page, the search box, a word's senses, and the index of rolesets."""

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response

from lexgraph.errors import UnknownIdError
from lexgraph.graph import browse
from lexgraph.graph.links import by_object, by_subject, links_from, links_to, without_suggestions
from lexgraph.graph.search import MAX_TEXT_LENGTH, Hit, completions, exact, search
from lexgraph.ids import id_of, prefix_of
from lexgraph.text import clean, search_key
from lexgraph.web.pages import addresses, boxes
from lexgraph.web.pages.rendering import LEXICONS, Paged, graph_of, parameters, render
from lexgraph.web.pages.usage import sense_counts

_HITS_A_PAGE = 50
_SUGGESTIONS = 9
_SUGGESTED_WORDS = 3
_NAMING_A_WORD = ("word", "inflection", "prefix", "typo")


def home_page(request: Request) -> Response:
    graph = graph_of(request)
    # A graph may be built from some of the sources alone, so each example is shown only if it is there.
    return render(
        request,
        "home.html",
        has=lambda *keys: all(map(graph.node, keys)),
        sources=[source for source in graph.sources() if source.version],
    )


def search_page(request: Request) -> Response:
    """An id or a word leads straight to its page, unless `all` is asked for."""
    text, language = parameters(request, "q", "lang")
    hits = graph_of(request).search(text, language or None, limit=None)
    if hits and not language and "all" not in request.query_params:
        if ":" not in text and any(hit.match == "word" for hit in hits) and not _is_id(hits[0].word):
            return RedirectResponse(addresses.word(clean(text).casefold()), 303)
        if hits[0].match == "id":
            return RedirectResponse(addresses.page(hits[0].thing.key), 303)
    return render(
        request,
        "search.html",
        searched=text,
        language=language,
        hits=hits,
        paged=(paged := Paged(request, hits, _HITS_A_PAGE)),
        words=_words(paged.items),
        languages=browse.languages(graph_of(request).connection),
    )


def suggestions(request: Request) -> Response:
    text, kind = (request.query_params.get(name, "") for name in ("q", "kind"))
    hits = search(graph_of(request).connection, text[:MAX_TEXT_LENGTH], None, 20, boxes.kind_named(kind))
    words = [] if kind else _words(hits)[:_SUGGESTED_WORDS]
    rows = [(word, "all its senses", "word", addresses.word(word)) for word in words]
    rows += [
        (hit.id, _summary(hit), LEXICONS[prefix_of(hit.thing.key)], addresses.page(hit.thing.key))
        for hit in hits[: _SUGGESTIONS - len(rows)]
    ]
    return JSONResponse(
        [dict(zip(("id", "description", "source", "address"), row, strict=True)) for row in rows]
    )


def word_page(request: Request) -> Response:
    graph, word = graph_of(request), clean(request.path_params["word"])
    key = search_key(word)
    hits = list({(hit.thing, hit.argument): hit for hit in exact(graph.connection, key)}.values())
    if not hits:
        raise UnknownIdError(f"no lexicon has the word {word[:100]!r}")
    senses = {hit.thing.key: hit.thing for hit in hits if hit.kind == "roleset" and not hit.argument}
    outgoing = without_suggestions(links_from(graph.connection, senses))
    incoming = without_suggestions(links_to(graph.connection, senses, "translation"))
    reached = {link.object_key for link in outgoing if link.holds}
    return render(
        request,
        "word.html",
        word=word,
        searched=word,
        senses=senses,
        counts=sense_counts(graph, word),
        links=by_subject(outgoing),
        backlinks=by_object(incoming),
        named=[hit for hit in hits if hit.argument],
        unlinked=[hit for hit in hits if hit.kind != "roleset" and hit.thing.key not in reached],
        phrases=_phrases(graph.connection.words, key),
    )


def rolesets_page(request: Request) -> Response:
    index: dict[str, dict[str, list[str]]] = {}
    for key in browse.rolesets(graph_of(request).connection):
        initial = id_of(key)[:1].upper()
        index.setdefault(prefix_of(key), {}).setdefault(initial if initial.isalpha() else "#", []).append(key)
    lexicons = [prefix for prefix in LEXICONS if prefix in index]
    lexicon = request.query_params.get("lexicon", lexicons[0] if lexicons else "")
    letters = index.get(lexicon, {})
    letter = request.query_params.get("letter", next(filter(str.isalpha, letters), "#"))
    return render(
        request, "rolesets.html", lexicons=lexicons, lexicon=lexicon, letters=letters, letter=letter
    )


def _is_id(key: str) -> bool:
    return key[-1:].isdigit()


def _words(hits: list[Hit]) -> list[str]:
    named = [hit for hit in hits if hit.match in _NAMING_A_WORD and hit.word == search_key(hit.word)]
    return list(dict.fromkeys(hit.word for hit in named if not _is_id(hit.word)))


def _summary(hit: Hit) -> str:
    return hit.note if hit.match in ("former id", "argument") else hit.description[:100]


def _phrases(words: list[str], key: str) -> list[str]:
    phrases = sorted(completions(words, key, whole_words=True))
    return [phrase for phrase in phrases if not any(map(str.isdigit, phrase)) and not phrase.endswith(" lv")]
