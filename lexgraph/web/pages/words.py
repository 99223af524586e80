"""The first page, a word's senses, and the index of rolesets."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.graph import browse
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.links import by_object, by_subject, links_from, links_to, without_suggestions
from lexgraph.graph.readings import completions
from lexgraph.graph.search import exact
from lexgraph.ids import id_of, prefix_of
from lexgraph.languages import language_name
from lexgraph.text import clean, search_key
from lexgraph.web.pages import searching
from lexgraph.web.pages.rendering import graph_of, render
from lexgraph.web.pages.usage import sense_counts
from lexgraph.web.pages.valence import valence_of


def home_page(request: Request) -> Response:
    graph = graph_of(request)
    lexicons = browse.lexicons(graph.connection).values()
    foreign = (each for each in lexicons if each.languages != ["en"])
    # A graph may be built from some of the sources alone, so each example is shown only if it is there.
    return render(
        request,
        "home.html",
        foreign_words=[word for each in foreign if (word := _example(graph.connection, each.prefix))],
        has=lambda *keys: all(map(graph.node, keys)),
        sources=[source for source in graph.sources() if source.version],
    )


def _example(connection: Connection, prefix: str) -> str:
    """A lexicon's verb for *sell*, which the page's other examples are about too."""
    own = links_to(connection, ["pb:sell.01"], "translation", [prefix])
    return next((Roleset.of(connection, link.subject_key).lemma for link in own if link.holds), "")


def word_page(request: Request) -> Response:
    graph, word = graph_of(request), clean(request.path_params["word"])
    key = search_key(word)
    hits = list({(hit.thing, hit.argument): hit for hit in exact(graph.connection, key)}.values())
    if not hits:
        return searching.unlisted(request, word)
    senses = {hit.thing.key: hit.thing for hit in hits if hit.kind == "roleset" and not hit.argument}
    outgoing = without_suggestions(links_from(graph.connection, senses))
    incoming = without_suggestions(links_to(graph.connection, senses, "translation"))
    reached = {link.object_key for link in outgoing if link.holds}
    counts = sense_counts(graph, word)
    verbs = [each for each in senses.values() if isinstance(each, Roleset) and _has_verb(each, key)]
    commonest = max(verbs, key=lambda each: counts.get(each.id, 0), default=None)
    return render(
        request,
        "word.html",
        word=word,
        searched=word,
        senses=senses,
        counts=counts,
        verbs=verbs,
        valence=commonest and valence_of(graph, commonest),
        links=by_subject(outgoing),
        backlinks=by_object(incoming),
        counterparts=partial(_counterparts, graph.connection),
        readings=searching.other_readings(graph.connection, word),
        named=[hit for hit in hits if hit.argument],
        unlinked=[hit for hit in hits if hit.kind != "roleset" and hit.thing.key not in reached],
        phrases=_phrases(graph.connection.words, key),
    )


def _has_verb(roleset: Roleset, key: str) -> bool:
    return roleset.language == "en" and any(
        a.pos == "v" and search_key(a.lemma) == key for a in roleset.aliases
    )


def _counterparts(connection: Connection, prefix: str) -> str:
    """The heading over what a lexicon's rolesets are linked to in other lexicons."""
    tags = {tag for lexicon in browse.lexicons(connection).values() for tag in lexicon.languages} - {"en"}
    if prefix == "pb" and len(tags) == 1:
        return language_name(*tags)
    return {"nb": "Source verb", "pb": "Translations", "draft": "Translations"}.get(prefix, "English")


def rolesets_page(request: Request) -> Response:
    index: dict[str, dict[str, list[str]]] = {}
    for key in browse.rolesets(graph_of(request).connection):
        initial = id_of(key)[:1].upper()
        index.setdefault(prefix_of(key), {}).setdefault(initial if initial.isalpha() else "#", []).append(key)
    lexicons = [prefix for prefix in browse.lexicons(graph_of(request).connection) if prefix in index]
    lexicon = request.query_params.get("lexicon", lexicons[0] if lexicons else "")
    letters = index.get(lexicon, {})
    letter = request.query_params.get("letter", next(filter(str.isalpha, letters), "#"))
    return render(
        request, "rolesets.html", lexicons=lexicons, lexicon=lexicon, letters=letters, letter=letter
    )


def _phrases(words: list[str], key: str) -> list[str]:
    phrases = sorted(completions(words, key, whole_words=True))
    return [phrase for phrase in phrases if not any(map(str.isdigit, phrase)) and not phrase.endswith(" lv")]
