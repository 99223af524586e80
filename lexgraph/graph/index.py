"""The lexicon as a corpus asks it: the same few things of thousands of rolesets, each read once.

Where a key spells what is wanted, as a binding's spells its role and metarole, that saves a look-up.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

from pyoxigraph import Literal, NamedNode

from lexgraph.graph.reader import GraphReader
from lexgraph.ids import first_bearer, headword_of, id_of, link_key, name_of, owner_of, prefix_of, role_key
from lexgraph.ontology.terms import LG, ONTOLEX, PMO, PMOVN, SKOS
from lexgraph.store.source_tables import Outline, SourceTables
from lexgraph.text import natural_order, search_key

_ROLESETS = ("pb:", "fi:", "nb:", "draft:")
_LINKS = {"vn": ("verbClass", "thematicRole"), "fn": ("frame", "frameElement")}
_MARGINAL_SHARE = 0.8

Method = TypeVar("Method", bound=Callable[..., Any])


def _read_once(method: Method) -> Method:
    """A `cache` of a bound method makes a cycle, which would keep the store open after its last use."""

    @wraps(method)
    def kept(index: "LexiconIndex", *arguments: object) -> Any:
        if (key := (method, *arguments)) not in index._kept:
            index._kept[key] = method(index, *arguments)
        return index._kept[key]

    return cast(Method, kept)


class LexiconIndex:
    """Of one state of the graph, by keys. With no graph it is empty.

    A *group* is a class with its subclasses, a frame or a metaframe. Its members are rolesets.
    """

    def __init__(self, graph: GraphReader | None) -> None:
        self.connection = graph.connection if graph else None
        self.sources = SourceTables(graph.build.folder if graph else None)
        self._kept: dict[tuple[object, ...], Any] = {}

    def __bool__(self) -> bool:
        return self.connection is not None

    @_read_once
    def _values(self, key: str, predicate: str) -> list[str]:
        return self.connection.values(self.connection.iris.iri(key), predicate) if self.connection else []

    @_read_once
    def _subjects(self, predicate: str, value: str | Literal) -> list[str]:
        """The keys of the things that point to this key, or have this literal."""
        if not self.connection:
            return []
        term = NamedNode(self.connection.iris.iri(value)) if isinstance(value, str) else value
        return sorted(map(self.connection.iris.key, self.connection.subjects(predicate, term)))

    def _objects(self, key: str, predicate: str) -> list[str]:
        return sorted(map(self.connection.iris.key, self._values(key, predicate))) if self.connection else []

    def _text(self, key: str, predicate: str) -> str:
        return "".join(self._values(key, predicate)[:1])

    def is_roleset(self, key: str) -> bool:
        return bool(self.sources.outline(key) or key in self.drafts)

    def is_frame(self, key: str) -> bool:
        return key.startswith("fn:") and bool(self._values(key, LG.line))

    @cached_property
    def drafts(self) -> set[str]:
        return set(self._subjects(LG.source, "source:drafts"))

    def outline(self, key: str) -> Outline:
        """Of a roleset or a frame."""
        if known := self.sources.outline(key):
            return known
        return Outline({pos for _, pos in self.words(key)}, self.roles(key), in_amr=False)

    @_read_once
    def words(self, key: str) -> list[tuple[str, str]]:
        """A roleset's aliases as (lemma, pos). Those that it is named after come first."""
        entries = self._subjects(ONTOLEX.evokes, key) if key.startswith(_ROLESETS) else ()
        spelt = (entry.partition("/")[2].lower().rpartition("-") for entry in entries)
        headword = headword_of(id_of(key))
        return sorted(((lemma, pos) for lemma, _, pos in spelt), key=lambda word: word[0] != headword)

    @_read_once
    def rolesets_of(self, lemma: str, pos: str = "") -> list[str]:
        """Those named after the word come first, in the order of their numbers. NomBank's come last."""
        found = {
            alias.partition("/alias/")[0]
            for alias in self._subjects(LG.searchKey, Literal(search_key(lemma)))
            if "/alias/" in alias
            and (not pos or pos == self._text(alias, LG.partOfSpeech))
            and self._text(alias, LG.lemma).lower() == lemma.replace("_", " ")
        }
        return sorted(found, key=lambda k: (k[:3] == "nb:", headword_of(id_of(k)) != lemma, natural_order(k)))

    def roles(self, key: str) -> list[str]:
        """The keys of a roleset's or a class's roles, or of a frame's elements."""
        return self._objects(key, PMO.semRole)

    def described_roles(self, key: str) -> dict[str, tuple[str, str]]:
        """By label, the function tag and the description."""
        return {
            first_bearer(name_of(role)): (
                self._text(role, LG.functionTag),
                self._text(role, SKOS.definition),
            )
            for role in self.roles(key)
        }

    def is_optional(self, frame: str, element: str) -> bool:
        """Whether the frame has it, and not as a core element."""
        core_type = self._text(role_key(frame, element), LG.coreType)
        return bool(core_type) and "Core" not in core_type

    def frames(self, key: str) -> list[str]:
        return self._objects(key, LG.frame)

    def groups(self, key: str) -> list[str]:
        classes = self._objects(key, LG.verbClass)
        for verb_class in classes:
            classes += self._objects(verb_class, PMOVN.subclassOf)
        return [*dict.fromkeys(classes), *self.frames(key), *self._metaframes(key)]

    def _metaframes(self, key: str) -> list[str]:
        return [m.removesuffix(f"/{key}") for m in self._subjects(LG.roleset, key) if m.startswith("mf:")]

    @_read_once
    def members(self, group: str) -> dict[str, str]:
        """Each with the group itself, or with the subclass that it is linked to."""
        if prefix_of(group) == "mf":
            return {key.removeprefix(f"{group}/"): group for key in self._subjects(LG.metaframe, group)}
        if prefix_of(group) not in _LINKS:
            return {}
        linked = self._subjects(LG[_LINKS[prefix_of(group)][0]], group)
        found = dict.fromkeys((key for key in linked if key.startswith(_ROLESETS)), group)
        for subclass in self._subjects(PMOVN.subclassOf, group):
            found |= {key: own for key, own in self.members(subclass).items() if key not in found}
        return found

    @_read_once
    def role_names(self, group: str, member: str) -> list[tuple[str, str]]:
        """Each of the member's labels, with the role's name in the group."""
        if prefix_of(group) == "mf":
            bindings = (binding.rsplit("/", 2) for binding in self._objects(f"{group}/{member}", LG.binding))
            return [(label, metarole) for _, label, metarole in bindings]
        return sorted(self._linked_roles(self.members(group)[member]).get(member, ()))

    @_read_once
    def _linked_roles(self, group: str) -> dict[str, list[tuple[str, str]]]:
        found = defaultdict(list)
        for role in self.roles(group):
            for linked in self._subjects(LG[_LINKS[prefix_of(group)][1]], role):
                found[owner_of(linked)].append((name_of(linked), name_of(role)))
        return found

    @_read_once
    def closeness(self, group: str, member: str) -> float:
        """In a class or a frame it is the link's confidence, and 1 if the link is stated."""
        if prefix_of(group) == "mf":
            return float(self._text(f"{group}/{member}", LG.closeness))
        link = link_key(member, _LINKS[prefix_of(group)][0], self.members(group)[member])
        return float(self._text(link, LG.confidence) or 1)

    @_read_once
    def _closest(self, metaframe: str) -> float:
        return max(self.closeness(metaframe, member) for member in self.members(metaframe))

    def is_marginal(self, group: str, member: str) -> bool:
        """Whether it is far closer to another metaframe. None is in its main one, nor the closest member."""
        if prefix_of(group) != "mf":
            return False
        closeness = self.closeness(group, member)
        return (
            closeness < _MARGINAL_SHARE * self._closest(group)
            and f"{group}/{member}" not in self._objects(member, LG.mainMembership)
            and any(closeness < _MARGINAL_SHARE * self.closeness(m, member) for m in self._metaframes(member))
        )
