"""The two ends of a link, from what people type: `buy.01`, `buy.01 Arg2`, `Commerce_buy.Seller`."""

import re
from collections.abc import Callable
from functools import cache

from lexgraph.curate.labels import Owner, labels
from lexgraph.errors import UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.graph.links import Synset
from lexgraph.graph.search import MAX_TEXT_LENGTH
from lexgraph.ids import SOURCE_OF, name_of, prefix_of, source_of, whole_of
from lexgraph.listing import some
from lexgraph.text import clean, search_key

_WHOLE_AND_PART = re.compile(r"(.*[^\s.:/])[\s.:/]+([^\W\d][^\s.:/]*)")


class Ends:
    """Looks up the ends of links in one graph, and remembers them."""

    def __init__(self, graph: GraphReader) -> None:
        self.graph = graph
        self._labels: Callable[[str], dict[str, str]] = cache(self._read_labels)
        self._releases: Callable[[str], str] = cache(self._read_release)

    def label(self, key: str) -> str | None:
        """None if the graph has no such thing."""
        return self._labels(whole_of(key)).get(key)

    def parts(self, key: str) -> dict[str, str]:
        """The labels of a roleset's, class's or frame's parts, by key."""
        return {part: label for part, label in self._labels(key).items() if part != key}

    def release(self, key: str) -> str:
        return self._releases(source_of(key))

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

    def _read_labels(self, key: str) -> dict[str, str]:
        node = self.graph.node(key)
        if isinstance(node, Synset):
            return {key: node.description}
        return dict(labels(node)) if isinstance(node, Owner) else {}

    def _read_release(self, source: str) -> str:
        return f"{source} {getattr(self.graph.node(f'source:{source}'), 'version', '')}".strip()
