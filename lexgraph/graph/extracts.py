"""What drafting, the role labeller and events need of many rolesets at once, where nodes are too slow."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from lexgraph.graph.connection import Connection
from lexgraph.graph.links import Source, Synset
from lexgraph.graph.node import Node
from lexgraph.graph.readings import stems
from lexgraph.ids import (
    name_of,
    owner_of,
    prefix_of,
    sense_word,
)
from lexgraph.ontology.terms import GWN, LG, NIF, ONTOLEX, PMO, RDF, RDFS, SKOS
from lexgraph.text import closed_spelling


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
    return {sense_word(key) for (key,) in connection.select(query)}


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


def example_counts(connection: Connection, rolesets: Iterable[str]) -> Counter[str]:
    """By roleset, how many of its examples have some span marked."""
    pattern = f"?x {LG.example} ?e FILTER EXISTS {{ ?span {NIF.referenceContext} ?e }}"
    return Counter(connection.iris.key(iri) for (iri,) in connection.select_each("?x", rolesets, pattern))


def senses(connection: Connection, verb: str) -> list[WordnetSense]:
    found = []
    for iri in sorted(connection.subjects(LG.word, Literal(verb, language="en"))):
        synset = Synset(connection, iri)
        near = ([iri], synset.values(GWN.hypernym), synset.values(GWN.antonym))
        words = [frozenset(w for i in iris for w in Synset(connection, i).english_words) for iris in near]
        found.append(WordnetSense(synset.key, synset.description, *words))
    return found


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


class PlacedExample(NamedTuple):
    roleset: str
    text: str
    spans: list[tuple[int, int, str]]  # by characters, with their labels


def placed_examples(connection: Connection) -> list[PlacedExample]:
    """The rolesets' examples in which every span has its place. A predicate with gaps comes word by word."""
    examples: dict[str, PlacedExample] = {}
    unplaced = set()
    pattern = f"""?s {RDF.type} {LG.Roleset} ; {LG.example} ?e . ?e {NIF.isString} ?text .
        ?m {NIF.referenceContext} ?e ; {RDFS.label} ?label
        OPTIONAL {{ ?m {NIF.beginIndex} ?start ; {NIF.endIndex} ?end }}
        OPTIONAL {{ ?m {LG.tokens} ?tokens }}"""
    rows = _rows(connection, "?s ?e ?text ?label ?start ?end ?tokens", pattern)
    for roleset, key, text, label, start, end, tokens in rows:
        spans = examples.setdefault(key, PlacedExample(roleset, text, [])).spans
        if start is None or (tokens and label != "rel"):
            unplaced.add(key)
        elif tokens:
            words = [word.span() for word in re.finditer(r"\S+", text)]
            spans += [(*words[int(token)], label) for token in tokens.split()]
        else:
            spans.append((int(start), int(end), label))
    return [
        examples[key]._replace(spans=sorted(examples[key].spans))
        for key in sorted(examples.keys() - unplaced)
    ]


def irregular_forms(connection: Connection) -> list[tuple[str, str]]:
    """WordNet's, each with its lemma."""
    return sorted(_rows(connection, "?form ?lemma", f"?s {LG.formOf} ?lemma ; {RDFS.label} ?form"))


def _renamed(connection: Connection) -> dict[str, str]:
    successors = defaultdict(set)
    pattern = f'?f {LG.release} "3.1" ; {LG.formerId} ?id ; {LG.became} ?s'
    for id, successor in _rows(connection, "?id ?s", pattern):
        successors[id].add(successor)
    return {id: keys.pop() for id, keys in successors.items() if len(keys) == 1}
