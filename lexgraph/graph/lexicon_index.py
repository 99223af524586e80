"""The lexicon as corpora, checks and conversion ask it: by keys, with each fact read once."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

from pyoxigraph import Literal, NamedNode

from lexgraph.graph.reader import GraphReader
from lexgraph.ids import (
    UMR,
    first_bearer,
    headword_of,
    id_of,
    is_added,
    kind_of,
    link_key,
    name_of,
    owner_of,
    prefix_of,
    role_key,
    sense_spellings,
)
from lexgraph.languages import covers
from lexgraph.ontology.terms import LG, ONTOLEX, PMO, PMOVN, SKOS
from lexgraph.store.source_tables import Outline, SourceTables
from lexgraph.text import natural_order, search_key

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
    """With no graph it is empty.

    Where a key spells what is wanted, as a binding's spells its role and metarole, that saves a look-up.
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
        return bool(
            self.sources.outline(key)
            or key in self.drafts
            or (is_added(key) and self._values(key, LG.source))
        )

    @property
    def languages(self) -> dict[str, str]:
        """Of each lexicon that is not English, by its prefix."""
        return {"fi": "fi", **(self.connection.lexicons if self.connection else {})}

    def language(self, key: str) -> str:
        """Of a roleset."""
        return self._text(key, LG.language)

    def meant(self, key: str, language: str = "", lemma: str = "") -> str:
        """`in_other_language` for an id that has the prefix of its file's layout."""
        prefix = prefix_of(key)
        if prefix == "fi" and language == "fi":  # as any text in the Finnish layout is taken to be
            language = ""
        if prefix not in ("pb", "fi", UMR) or (language in ("", "en") and self.is_roleset(key)):
            return ""
        return self.in_other_language(id_of(key), language, lemma)

    @cached_property
    def languages_of_ids(self) -> dict[str, str]:
        """Each way to write an id that an added lexicon has and no source, with that lexicon's language."""
        found = {}
        for name, language in self.connection.lexicons.items() if self.connection else ():
            for key in (key for key in self._subjects(LG.source, f"source:{name}") if prefix_of(key) == name):
                found[key] = language
                if self.in_other_language(id_of(key)) == key:
                    found |= dict.fromkeys(sense_spellings(id_of(key)), language)
        return found

    def in_other_language(self, id: str, language: str = "", lemma: str = "") -> str:
        """The key of the roleset in another language's lexicon that annotation means by this id, or empty.

        Universal PropBank gives verbs of any language English ids. So where English has the id too, the text
        must be of the lexicon's language, and the id named after the verb. With no `language`, only one
        lexicon may have the id.
        """
        if is_added(id):
            return id if self.is_roleset(id) else ""
        if language in ("en", "und"):  # which is what a file that names no language is taken for
            language = ""
        is_english = self.sources.formers(id, "3.1") or self.is_roleset(f"pb:{id}")
        if is_english and not (language and lemma.lower() in ("", headword_of(id))):
            return ""
        keys = [
            key
            for name, own in self.languages.items()
            if not language or covers(language, own)
            for key in list(filter(self.is_roleset, (f"{name}:{one}" for one in sense_spellings(id))))[:1]
        ]
        return keys[0] if keys and (language or len(keys) == 1) else ""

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
        entries = self._subjects(ONTOLEX.evokes, key) if self.is_roleset(key) else ()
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
        found = dict.fromkeys((key for key in linked if kind_of(key) == "roleset"), group)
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
