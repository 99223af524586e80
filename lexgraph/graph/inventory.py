"""The little that checking and migrating need of each roleset, read once however often a corpus names it."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from lexgraph.errors import GraphError
from lexgraph.graph import rolesets
from lexgraph.graph.framenet import Frame
from lexgraph.graph.reader import GraphReader
from lexgraph.graph.verbnet import VerbClass
from lexgraph.ids import SOURCE_OF, headword_of, id_of, prefix_of
from lexgraph.model import FormerRoleset
from lexgraph.ontology.terms import LG, RDF


class Entry(NamedTuple):
    key: str
    labels: tuple[str, ...]
    in_amr: bool | None  # None when its lexicon does not say


class Inventory:
    def __init__(self, graph: GraphReader) -> None:
        self._graph = graph
        self._sources = {source.id: source for source in graph.sources()}
        self.versions = {name: source.version for name, source in self._sources.items()}
        self.formers = cache(self._formers)
        self.ids_by_lemma = cache(self._ids_by_lemma)
        self.part_names = cache(self._part_names)

    def require(self, prefix: str) -> None:
        if (source := SOURCE_OF[prefix]) not in self.versions:
            raise GraphError(f"the graph was built without {source}; run `lexgraph build` with that source")

    def edition(self, prefix: str) -> str:
        source = self._sources[SOURCE_OF[prefix]]
        return f"{source.title} {source.version}"

    def roleset(self, key: str) -> Entry | None:
        roleset = self._graph.node(key)
        if not isinstance(roleset, rolesets.Roleset):
            return None
        flags = (roleset.used_in, roleset.values(LG.notUsedIn))
        used, unused = (any(name.startswith("AMR ") for name in names) for names in flags)
        labels = dict.fromkeys(role.name.partition("~")[0] for role in roleset.roles)
        return Entry(key, tuple(labels), used if used or unused else None)

    def _formers(self, id: str) -> list[FormerRoleset]:
        """What the rolesets with this id, in any earlier release, became."""
        connection = self._graph.connection
        iris = sorted(connection.subjects(LG.formerId, Literal(id)))
        return [_record(rolesets.FormerRoleset(connection, iri)) for iri in iris]

    def _ids_by_lemma(self, prefix: str) -> dict[str, list[str]]:
        connection = self._graph.connection
        keys = map(connection.iris.key, connection.subjects(RDF.type, NamedNode(LG.Roleset[1:-1])))
        ids = defaultdict(list)
        for id in sorted(id_of(key) for key in keys if prefix_of(key) == prefix and "~" not in key):
            ids[headword_of(id).lower()].append(id)
        return dict(ids)

    def _part_names(self, key: str) -> list[str] | None:
        """A class's thematic roles or a frame's elements; None if there is no such thing."""
        thing = self._graph.node(key)
        if isinstance(thing, VerbClass):
            return [role.name for role in thing.roles]
        return [element.name for element in thing.elements] if isinstance(thing, Frame) else None


def _record(former: rolesets.FormerRoleset) -> FormerRoleset:
    return FormerRoleset(
        former.release,
        former.former_id,
        former.pos,
        former.became.key if former.became else "",
        tuple(former.arguments),
        former.evidence,
        tuple(former.sources),
    )
