"""What `expand` asks about a verb and its neighbours. Verbs are spelt with spaces: `look up`."""

from collections.abc import Iterator
from typing import NamedTuple

from pyoxigraph import Literal

from lexgraph.graph.links import Synset
from lexgraph.ontology.terms import GWN, LG, ONTOLEX
from lexgraph.sparql.connection import Connection


class Sense(NamedTuple):
    """One of a verb's WordNet senses."""

    key: str
    gloss: str
    synonyms: frozenset[str]
    hypernyms: frozenset[str]
    antonyms: frozenset[str]


def evoked(connection: Connection, verb: str) -> list[str]:
    """The keys of the rolesets, classes and frames that an English verb evokes."""
    entry = connection.iris.iri(f"entry:en/{verb.replace(' ', '_')}-v")
    found = (value.value for predicate, value in connection.properties(entry) if predicate == ONTOLEX.evokes)
    return sorted(map(connection.iris.key, found))


def class_verbs(connection: Connection) -> set[str]:
    return {
        verb for (verb,) in connection.select(f"SELECT ?v WHERE {{ ?c {LG.member} ?m . ?m {LG.lemma} ?v }}")
    }


def wordnet_verbs(connection: Connection) -> set[str]:
    return {_word(key) for (key,) in connection.select(f"SELECT ?k WHERE {{ ?s {LG.senseKey} ?k }}")}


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
