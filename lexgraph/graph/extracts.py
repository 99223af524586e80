"""What drafting, the role labeller and corpora need of many rolesets at once, where nodes are too slow."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, wraps
from itertools import product
from typing import Any, NamedTuple, TypeVar, cast

from pyoxigraph import Literal, NamedNode

from lexgraph.graph.connection import Connection
from lexgraph.graph.links import Source, Synset
from lexgraph.graph.node import Node
from lexgraph.graph.reader import GraphReader
from lexgraph.graph.readings import stems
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
from lexgraph.ontology.terms import GWN, LG, NIF, ONTOLEX, PMO, PMOVN, RDF, RDFS, SKOS
from lexgraph.store.source_tables import Outline, SourceTables
from lexgraph.text import closed_spelling, natural_order, search_key


class WordnetSense(NamedTuple):
    """One of a verb's WordNet senses."""

    key: str
    gloss: str
    synonyms: frozenset[str]
    hypernyms: frozenset[str]
    antonyms: frozenset[str]


class RoleTags(NamedTuple):
    key: str
    verbs: frozenset[str]
    tags: dict[str, str]  # each role's function tag, by its name and in that order


def evoked(connection: Connection, verb: str) -> list[str]:
    """The keys of the rolesets, classes and frames that an English verb evokes."""
    entry = Node.of(connection, f"entry:en/{verb.replace(' ', '_')}-v")
    return sorted(map(connection.iris.key, entry.values(ONTOLEX.evokes)))


def rolesets_of_verb(connection: Connection, word: str) -> list[str]:
    """The keys of PropBank's rolesets of an English verb, which may be inflected."""
    for lemma in (word, *stems(connection, word)):
        if keys := [key for key in evoked(connection, lemma) if prefix_of(key) == "pb"]:
            return keys
    return []


def rolesets_otherwise(connection: Connection, verb: str, prefix: str = "pb") -> list[str]:
    """A lexicon's rolesets that have the verb in another spelling, as an idiom, or through a class member."""
    found = {
        iri
        for sense in _spelt_like(connection, verb)
        for iri in sense.values(PMO.evokedConcept) + connection.subjects(LG.classMember, NamedNode(sense.iri))
    }
    return sorted(key for key in map(connection.iris.key, found) if prefix_of(key) == prefix)


def member_spelling(connection: Connection, verb: str) -> str:
    """How VerbNet spells the verb, if it lists it: `pan-fry` for `Pan fry`."""
    members = (sense for sense in _spelt_like(connection, verb) if prefix_of(sense.key) == "vn")
    return min((lemma for member in members for lemma in member.values(LG.lemma)), default="")


def _spelt_like(connection: Connection, verb: str) -> list[Node]:
    iris = connection.subjects(LG.closedSpelling, Literal(closed_spelling(verb)))
    return [Node(connection, iri) for iri in iris]


def class_verbs(connection: Connection, unlinked: bool = False) -> set[str]:
    """VerbNet's verbs, or those of them with a membership that no roleset is linked to."""
    minus = f"MINUS {{ ?r {LG.classMember} ?m }}" if unlinked else ""
    members = f"SELECT ?m WHERE {{ ?c {LG.member} ?m {minus} }}"
    rows = connection.select(f"SELECT ?v WHERE {{ {{ {members} }} ?m {LG.lemma} ?v }}")
    return {verb for (verb,) in rows}


def prefixed_verbs(connection: Connection) -> set[str]:
    """WordNet's verbs that begin with re or un."""
    query = f'SELECT ?k WHERE {{ ?s {LG.senseKey} ?k FILTER(STRSTARTS(?k, "re") || STRSTARTS(?k, "un")) }}'
    return {_word(key) for (key,) in connection.select(query)}


def role_tags(connection: Connection, rolesets: Collection[str]) -> list[RoleTags]:
    """In two queries, which for the hundreds of a class take half as long as their nodes."""
    tags: dict[str, dict[str, str]] = {key: {} for key in rolesets}
    verbs: dict[str, set[str]] = {key: set() for key in rolesets}
    roles = f"?x {PMO.semRole} ?r OPTIONAL {{ ?r {LG.functionTag} ?tag }}"
    for iri, tag in connection.select_each("?r ?tag", rolesets, roles):
        key = connection.iris.key(iri)
        tags[owner_of(key)][name_of(key)] = tag or ""
    aliases = f"?x {LG.alias} ?a . ?a {LG.lemma} ?lemma ; {LG.partOfSpeech} ?pos"
    for iri, lemma, pos in connection.select_each("?x ?lemma ?pos", rolesets, aliases):
        if pos == "v":
            verbs[connection.iris.key(iri)].add(lemma)
    return [RoleTags(key, frozenset(verbs[key]), dict(sorted(tags[key].items()))) for key in rolesets]


def senses(connection: Connection, verb: str) -> list[WordnetSense]:
    found = []
    for iri in sorted(connection.subjects(LG.word, Literal(verb, language="en"))):
        synset = Synset(connection, iri)
        near = ([iri], synset.values(GWN.hypernym), synset.values(GWN.antonym))
        # From the sense keys, since a synset's words are those of thirty languages.
        words = [frozenset(_word(k) for i in iris for k in Synset(connection, i).sense_keys) for iris in near]
        found.append(WordnetSense(synset.key, synset.description, *words))
    return found


def _word(sense_key: str) -> str:
    return sense_key.partition("%")[0].replace("_", " ")


_OF_ROLESET = {
    "role": PMO.semRole,
    "class": LG.verbClass,
    "frame": LG.frame,
    "metaframe": f"{LG.mainMembership}/{LG.metaframe}",
    "batch": LG.batch,
    "copy": LG.copyGroup,
    "english": f"{LG.translation}|{LG.modelledOn}",
    "topic": f"{LG.synset}/{LG.topic}",
    "flag": LG.flag,
    "used": LG.usedIn,
    "gloss": SKOS.definition,
    "native": LG.nativeDefinition,
    "note": LG.nativeNote,
}
_OF_ROLE = {
    "tag": LG.functionTag,
    "thematic": LG.thematicRole,
    "element": LG.frameElement,
    "counterpart": LG.counterpart,
    "gloss": SKOS.definition,
    "native": LG.nativeDefinition,
}

# By the key of a roleset or role, then by the kind of fact: sorted keys or texts.
Facts = dict[str, dict[str, list[str]]]


class ExampleSpan(NamedTuple):
    label: str
    text: str
    start: int  # -1 when it is not known


class Predicates(NamedTuple):
    rolesets: list[str]
    facts: Facts  # the kinds above, and `metarole`
    aliases: list[tuple[str, str, str]]  # (roleset, words, part of speech), multi-word patterns included
    examples: dict[str, list[list[ExampleSpan]]]
    renamed: dict[str, str]  # an id that is gone, and the key of its only successor
    release: str  # PropBank's


def predicates(connection: Connection) -> Predicates:
    """Of every lexicon, since one borrows from another."""
    rolesets = sorted(key for (key,) in _rows(connection, "?s", f"?s {RDF.type} {LG.Roleset}"))
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for kind, key, value in sorted(set(_facts(connection))):
        found[key][kind].append(value)
    aliases = _rows(
        connection, "?s ?lemma ?pos", f"?s {LG.alias} ?a . ?a {LG.lemma} ?lemma ; {LG.partOfSpeech} ?pos"
    )
    spellings = {*aliases, *_patterns(connection)}
    release = Source.of(connection, "source:propbank").version
    return Predicates(
        rolesets, found, sorted(spellings), _examples(connection), _renamed(connection), release
    )


def _rows(connection: Connection, variables: str, pattern: str) -> Iterator[Any]:
    """With keys in place of the graph's own IRIs."""
    iris = connection.iris
    for row in connection.select(f"SELECT {variables} WHERE {{ {pattern} }}"):
        yield tuple([iris.key(value) if value and value.startswith(iris.base) else value for value in row])


def _facts(connection: Connection) -> Iterator[tuple[str, str, str]]:
    for kind_of_thing, paths in ((LG.Roleset, _OF_ROLESET), (LG.Role, _OF_ROLE)):
        for kind, path in paths.items():
            rows = _rows(connection, "?s ?o", f"?s {RDF.type} {kind_of_thing} ; {path} ?o")
            yield from ((kind, key, value) for key, value in rows)
    bindings = f"?s {LG.mainMembership}/{LG.binding} ?b . ?b {LG.role} ?r ; {LG.fills} ?f"
    yield from (("metarole", role, metarole) for role, metarole in _rows(connection, "?r ?f", bindings))


def _patterns(connection: Connection) -> Iterator[tuple[str, str, str]]:
    """Each way of filling a pattern's slots."""
    slots: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    tokens = f"?s {LG.pattern} ?p . ?p {LG.token} ?t . ?t {LG.slot} ?slot ; {RDFS.label} ?word"
    for roleset, pattern, slot, word in sorted(_rows(connection, "?s ?p ?slot ?word", tokens)):
        slots[roleset, pattern][slot].append(word)
    for (roleset, _), words in slots.items():
        if len(words) > 1:
            yield from ((roleset, " ".join(phrase), "m") for phrase in product(*words.values()))


def _examples(connection: Connection) -> dict[str, list[list[ExampleSpan]]]:
    spans: dict[tuple[str, str], list[ExampleSpan]] = defaultdict(list)
    pattern = f"""?s {RDF.type} {LG.Roleset} ; {LG.example} ?e .
        ?m {NIF.referenceContext} ?e ; {RDFS.label} ?label ; {NIF.anchorOf} ?anchor
        OPTIONAL {{ ?m {NIF.beginIndex} ?start }} OPTIONAL {{ ?m {LG.spanText} ?own }}
        BIND (COALESCE(?own, ?anchor) AS ?text)"""
    for roleset, example, label, text, start in _rows(connection, "?s ?e ?label ?text ?start", pattern):
        spans[roleset, example].append(ExampleSpan(label, text, int(start or -1)))
    examples = defaultdict(list)
    for (roleset, _), found in sorted(spans.items()):
        examples[roleset].append(sorted(found, key=lambda span: (span.start, span)))
    return examples


def _renamed(connection: Connection) -> dict[str, str]:
    successors = defaultdict(set)
    pattern = f'?f {LG.release} "3.1" ; {LG.formerId} ?id ; {LG.became} ?s'
    for id, successor in _rows(connection, "?id ?s", pattern):
        successors[id].add(successor)
    return {id: keys.pop() for id, keys in successors.items() if len(keys) == 1}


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
    """The lexicon as a corpus asks it, by keys, with each fact read once. With no graph it is empty.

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
