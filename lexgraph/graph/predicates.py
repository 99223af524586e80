"""A whole lexicon of rolesets at once, with what each shares with others, for the role labeller."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from lexgraph.graph.links import Source
from lexgraph.ontology.terms import LG, NIF, PMO, RDF, RDFS, SKOS
from lexgraph.sparql.connection import Connection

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
    release = Source(connection, connection.iris.iri("source:propbank")).version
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
        ?m {NIF.referenceContext} ?e ; {RDFS.label} ?label ; {NIF.anchorOf} ?text
        OPTIONAL {{ ?m {NIF.beginIndex} ?start }}"""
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
