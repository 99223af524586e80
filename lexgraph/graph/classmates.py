"""What `expand` asks about a verb and its neighbours. Verbs are spelt with spaces: `look up`."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from lexgraph.graph.links import Synset
from lexgraph.graph.node import Node
from lexgraph.ids import name_of, owner_of, prefix_of
from lexgraph.ontology.terms import GWN, LG, ONTOLEX, PMO
from lexgraph.sparql.connection import Connection
from lexgraph.text import closed_spelling


class Sense(NamedTuple):
    """One of a verb's WordNet senses."""

    key: str
    gloss: str
    synonyms: frozenset[str]
    hypernyms: frozenset[str]
    antonyms: frozenset[str]


class Outline(NamedTuple):
    key: str
    verbs: frozenset[str]
    tags: dict[str, str]  # each role's function tag, by its name and in that order


def evoked(connection: Connection, verb: str) -> list[str]:
    """The keys of the rolesets, classes and frames that an English verb evokes."""
    entry = connection.iris.iri(f"entry:en/{verb.replace(' ', '_')}-v")
    found = (value.value for predicate, value in connection.properties(entry) if predicate == ONTOLEX.evokes)
    return sorted(map(connection.iris.key, found))


def rolesets_otherwise(connection: Connection, verb: str) -> list[str]:
    """PropBank's rolesets that have the verb in another spelling, as an idiom, or through a class member."""
    found = {
        iri
        for sense in _spelt_like(connection, verb)
        for iri in sense.values(PMO.evokedConcept) + connection.subjects(LG.classMember, NamedNode(sense.iri))
    }
    return sorted(key for key in map(connection.iris.key, found) if prefix_of(key) == "pb")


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


def outlines(connection: Connection, rolesets: Collection[str]) -> list[Outline]:
    """In two queries, as a class may have hundreds."""
    each = f"VALUES ?x {{ {' '.join(map(connection.iris.term, rolesets))} }}"
    tags: dict[str, dict[str, str]] = {key: {} for key in rolesets}
    verbs: dict[str, set[str]] = {key: set() for key in rolesets}
    for iri, tag in connection.select(
        f"SELECT ?r ?tag WHERE {{ {each} ?x {PMO.semRole} ?r OPTIONAL {{ ?r {LG.functionTag} ?tag }} }}"
    ):
        key = connection.iris.key(iri)
        tags[owner_of(key)][name_of(key)] = tag or ""
    for iri, lemma, pos in connection.select(
        f"SELECT ?x ?w ?pos WHERE {{ {each} ?x {LG.alias} ?a . ?a {LG.lemma} ?w ; {LG.partOfSpeech} ?pos }}"
    ):
        if pos == "v":
            verbs[connection.iris.key(iri)].add(lemma)
    return [Outline(key, frozenset(verbs[key]), dict(sorted(tags[key].items()))) for key in rolesets]


def senses(connection: Connection, verb: str) -> list[Sense]:
    found = []
    for iri in sorted(connection.subjects(LG.word, Literal(verb, language="en"))):
        synset = Synset(connection, iri)
        near = ([iri], synset.values(GWN.hypernym), synset.values(GWN.antonym))
        words = [frozenset(w for other in iris for w in _english(connection, other)) for iris in near]
        found.append(Sense(synset.key, synset.description, *words))
    return found


def _english(connection: Connection, synset: str) -> Iterator[str]:
    """From its sense keys, since its words are those of thirty languages."""
    return (_word(key) for (key,) in connection.select(f"SELECT ?k WHERE {{ <{synset}> {LG.senseKey} ?k }}"))


def _word(sense_key: str) -> str:
    return sense_key.partition("%")[0].replace("_", " ")
