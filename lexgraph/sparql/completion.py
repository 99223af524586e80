"""What a name that is half typed may go on as: a prefix, a term of a vocabulary, or an id."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from pyoxigraph import RdfFormat, parse

from lexgraph import places
from lexgraph.graph import browse
from lexgraph.graph.connection import Connection, once
from lexgraph.graph.node import Node
from lexgraph.ids import owner_of
from lexgraph.ontology.terms import DCT, LG, PMO, RDF, RDFS, SKOS, VOID
from lexgraph.sparql.results import prefixed_name

MOST = 12
_SAMPLED = 200  # things of each kind, whose properties show which foreign terms the graph uses


class Completion(NamedTuple):
    text: str
    description: str


def completions(connection: Connection, typed: str) -> list[Completion]:
    """Letter case aside. What begins as typed comes before the terms that merely hold it."""
    prefix, colon, local = typed.partition(":")
    prefixes, terms = connection.iris.prefixes(), _terms(connection)
    if not colon:
        found = [Completion(f"{p}:", iri) for p, iri in prefixes.items() if p.startswith(typed.lower())]
        names = _matching((name for name in terms if len(typed) > 2), typed)
        return [*found, *(Completion(name, terms[name]) for name in names)][:MOST]
    if prefixes.get(prefix, "").startswith(connection.iris.base):
        keys = (key for key in _keys(connection, typed) if key.casefold().startswith(typed.casefold()))
        nodes = (Node.of(connection, key) for key in islice(keys, MOST))
        return [
            Completion(f"{prefix}:{node.iri.removeprefix(prefixes[prefix])}", _description(node))
            for node in nodes
        ]
    own = (name for name in terms if name.startswith(prefix + colon))
    return [Completion(name, terms[name]) for name in _matching(own, local)[:MOST]]


def _matching(names: Iterable[str], typed: str) -> list[str]:
    places = {name: name.partition(":")[2].casefold().find(typed.casefold()) for name in names}
    found = (name for name, place in places.items() if place >= 0)
    return sorted(found, key=lambda name: (places[name] > 0, name.casefold(), typed not in name))


def _description(node: Node) -> str:
    return node.first(SKOS.definition) or node.first(DCT.title)


def _keys(connection: Connection, typed: str) -> Iterator[str]:
    """Of the things that may be meant. Roles are offered once their owner's id and a dot are typed."""
    prefix = typed.partition(":")[0]
    if prefix == "vn":
        yield from sorted(each.key for each in browse.classes(connection))
    elif prefix == "fn":
        yield from browse.frames(connection)
    elif prefix == "mf":
        yield from (each.key for each in browse.metaframes(connection))
    elif prefix in browse.lexicons(connection):
        yield from browse.rolesets(connection)
    else:
        kind = LG.Source if prefix == "source" else LG.Alternation
        yield from map(connection.iris.key, sorted(connection.instances(kind)))
    if "." in typed:
        owner = Node.of(connection, owner_of(typed))
        yield from map(connection.iris.key, owner.values(PMO.semRole) + owner.values(LG.metarole))


@once
def _terms(connection: Connection) -> dict[str, str]:
    """Ours with their meanings, and those of other vocabularies that the graph uses."""
    used = set()
    for (kind,) in connection.select(f"SELECT DISTINCT ?kind WHERE {{ ?part {VOID['class']} ?kind }}"):
        some = f"{{ SELECT ?x WHERE {{ ?x {RDF.type} <{kind}> }} LIMIT {_SAMPLED} }}"
        for pattern in ("?x ?term ?value", f"?x {RDF.type} ?term"):
            rows = connection.select(f"SELECT DISTINCT ?term WHERE {{ {some} {pattern} }}")
            used |= {iri for (iri,) in rows}
    meanings = dict.fromkeys(used, "") | _comments()
    return {prefixed_name(connection.iris, iri): meaning for iri, meaning in meanings.items()}


@cache
def _comments() -> dict[str, str]:
    triples = parse(path=places.shipped("ontology") / "lexgraph.ttl", format=RdfFormat.TURTLE)
    return {
        subject.value: value.value
        for subject, predicate, value, _ in triples
        if str(predicate) == RDFS.comment and subject.value.startswith(LG.iri)
    }
