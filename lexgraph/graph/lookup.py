"""From an id, however it is spelt, to the one thing that it names."""

import re
from itertools import chain, count, takewhile

from lexgraph.errors import UnknownIdError
from lexgraph.graph.framenet import Frame
from lexgraph.graph.links import Concept
from lexgraph.graph.rolesets import Roleset
from lexgraph.graph.search import MAX_TEXT_LENGTH, VIEWS, Hit, exact, search, split_prefix
from lexgraph.graph.verbnet import VerbClass
from lexgraph.ids import id_of, prefix_of
from lexgraph.sparql.connection import Connection
from lexgraph.text import search_key

_KINDS: dict[type[Concept], str] = {Roleset: "roleset", VerbClass: "verb class", Frame: "frame"}
_SUGGESTIONS = 6


def identify(connection: Connection, text: str, kind: type[Concept] = Concept) -> Hit:
    """The hit's note says so when the id is a former one."""
    prefix, bare = split_prefix(text[:MAX_TEXT_LENGTH])
    prefixes = [p for p, view in VIEWS.items() if issubclass(view, kind) and (p == prefix or not prefix)]
    for candidate in prefixes if prefix else [p for p in prefixes if p != "nb"]:
        thing = VIEWS[candidate](connection, connection.iris.iri(f"{candidate}:{bare}"))
        if thing.file:
            return Hit(thing, "id", bare)

    hits = [hit for hit in exact(connection, search_key(bare)) if prefix_of(hit.thing.key) in prefixes]
    named = [hit for hit in hits if hit.match == "id" and (prefix or prefix_of(hit.thing.key) != "nb")]
    # A search key does not tell class 13.1-1 from class 13.1.1.
    spelt_so = [hit for hit in named if id_of(hit.thing.key).casefold().endswith(bare.casefold())]
    renamed = list({hit.thing: hit for hit in hits if hit.match == "former id"}.values())
    choices = spelt_so or named or renamed
    if len(choices) == 1:
        return choices[0]
    if choices:
        ids = ", ".join(hit.id for hit in choices)
        raise UnknownIdError(
            f"{bare!r} {'could be' if named else 'is a former id, split into'} {ids}: name one"
        )
    raise _unknown(connection, f"{prefix}:{bare}" if prefix else bare, kind)


def twins(thing: Concept) -> list[Concept]:
    """The others that its source gives the same id."""
    first = re.sub(r"~\d+$", "", thing.key)
    keys = chain([first], (f"{first}~{number}" for number in count(2)))
    bearers = (type(thing)(thing.connection, thing.connection.iris.iri(key)) for key in keys)
    return [
        other for other in takewhile(lambda other: other == thing or other.file, bearers) if other != thing
    ]


def _unknown(connection: Connection, text: str, kind: type[Concept]) -> UnknownIdError:
    wanted = _KINDS.get(kind, "roleset, verb class or frame")
    text = text[:MAX_TEXT_LENGTH]
    hits = search(connection, text, None, 50)
    if hits and hits[0].match == "id" and not isinstance(hits[0].thing, kind):
        return UnknownIdError(f"{text!r} is a {_KINDS[type(hits[0].thing)]}, not a {wanted}")
    # Of `buy.99`, the word is more likely to be right than the number.
    word = text.rstrip("0123456789.-_ ")
    by_word = search(connection, word, None, 50) if word != text else []
    hits = [hit for hit in by_word if hit.match == "word"] + hits + by_word
    near = list(dict.fromkeys(hit.id for hit in hits if isinstance(hit.thing, kind)))[:_SUGGESTIONS]
    advice = f"did you mean {', '.join(near)}?" if near else "try `lexgraph search`"
    return UnknownIdError(f"no {wanted} is called {text!r}; {advice}")
