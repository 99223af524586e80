"""The two ends of a link, from what people type: `buy.01`, `buy.01 Arg2`, `Commerce_buy.Seller`."""

import re
from weakref import WeakKeyDictionary

from lexgraph.curate.labels import Owner, labels
from lexgraph.errors import UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.graph.links import Synset
from lexgraph.graph.node import view
from lexgraph.graph.search import MAX_TEXT_LENGTH
from lexgraph.ids import SOURCE_OF, name_of, prefix_of, source_of, whole_of
from lexgraph.listing import some
from lexgraph.sparql.connection import Connection
from lexgraph.text import clean, search_key

_WHOLE_AND_PART = re.compile(r"(.*[^\s.:/])[\s.:/]+([^\W\d][^\s.:/]*)")

# Each state of the graph has its own, which goes when it does.
_known_labels: WeakKeyDictionary[Connection, dict[str, dict[str, str]]] = WeakKeyDictionary()


class Ends:
    """Looks up the ends of links in a graph as it is now."""

    def __init__(self, graph: GraphReader) -> None:
        self.graph = graph

    def label(self, key: str) -> str | None:
        """None if the graph has no such thing."""
        return self._labels(whole_of(key)).get(key)

    def parts(self, key: str) -> dict[str, str]:
        """The labels of a roleset's, class's or frame's parts, by key."""
        return {part: label for part, label in self._labels(key).items() if part != key}

    def release(self, key: str) -> str:
        source = source_of(key)
        return f"{source} {getattr(self.graph.node(f'source:{source}'), 'version', '')}".strip()

    def key(self, text: str) -> str:
        text = clean(text[:MAX_TEXT_LENGTH])
        for key in (text, f"wn:{text}"):
            if prefix_of(key) in SOURCE_OF and self.label(key) is not None:
                return key
        try:
            return self.graph.identify(text).thing.key
        except UnknownIdError:
            if not (match := _WHOLE_AND_PART.fullmatch(text)):
                raise
        return self._part(*match.groups())

    def _part(self, id: str, name: str) -> str:
        hit = self.graph.identify(id)
        if hit.match == "former id":
            raise UnknownIdError(f"{hit.note}, and its arguments may differ: use the new id")
        parts = list(self.parts(hit.thing.key))
        spelt_so = [key for key in parts if name_of(key) == name]
        if found := spelt_so or [key for key in parts if search_key(name_of(key)) == search_key(name)]:
            return found[0]
        names = some([name_of(part) for part in parts], 12)
        raise UnknownIdError(f"{hit.id} has no {name}; it has {names or 'no roles'}")

    def _labels(self, key: str) -> dict[str, str]:
        connection = self.graph.connection
        known = _known_labels.setdefault(connection, {})
        if key not in known:
            node = view(connection, connection.iris.iri(key))
            if not isinstance(node, Synset | Owner):
                return {}
            known[key] = {key: node.description} if isinstance(node, Synset) else dict(labels(node))
        return known[key]
