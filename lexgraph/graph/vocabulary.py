"""The words that each language's rolesets are for, all at once, as a text is searched for them."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from lexgraph.graph.connection import Connection
from lexgraph.ontology.terms import LG, NIF, RDF, RDFS, quoted


class RolesetWord(NamedTuple):
    key: str
    word: str
    pos: str


def roleset_languages(connection: Connection) -> list[str]:
    query = f"SELECT DISTINCT ?language {{ ?r {RDF.type} {LG.Roleset} ; {LG.language} ?language }}"
    return sorted(language for (language,) in connection.select(query))


def roleset_words(connection: Connection, languages: Collection[str]) -> Iterator[RolesetWord]:
    """Their aliases, drafts' included."""
    for language in languages:
        aliases = f"?r {LG.alias} ?a . ?a {LG.lemma} ?word ; {LG.partOfSpeech} ?pos"
        query = f"SELECT ?r ?word ?pos {{ ?r {LG.language} {quoted(language)} . {aliases} }}"
        for iri, word, pos in connection.select(query):
            yield RolesetWord(connection.iris.key(iri), word, pos)


def example_forms(connection: Connection, languages: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each predicate of an example as it is inflected there, with its roleset's lemma."""
    for language in languages:
        rolesets = f"?r {LG.language} {quoted(language)} . ?r {LG.example} ?e . ?r {LG.lemma} ?lemma"
        spans = f"?m {NIF.referenceContext} ?e . ?m {RDFS.label} ?label . ?m {NIF.anchorOf} ?form"
        rows = connection.select(f"SELECT ?form ?lemma ?label {{ {rolesets} . {spans} }}")
        yield from ((form, lemma) for form, lemma, label in rows if label == "rel")
