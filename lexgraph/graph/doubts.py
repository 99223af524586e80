"""What the build is least sure of."""

from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode

from lexgraph.ontology.terms import LG, XSD
from lexgraph.sparql.connection import Connection

_DECIMAL = NamedNode(XSD.decimal[1:-1])


def contradicted_links(connection: Connection) -> list[str]:
    return sorted(connection.subjects(LG.status, NamedNode(LG.contradicted[1:-1])))


def changed_subjects(connection: Connection) -> set[str]:
    """The subjects of the reviews that the build set aside because an end has changed."""
    query = f'SELECT ?key WHERE {{ ?f {LG.code} "review-target-changed" . ?f {LG.concerns} ?key }}'
    return {key for (key,) in connection.select(query)}


def least_certain(connection: Connection, prefix: str) -> Iterator[str]:
    """The IRIs of links (`link`) or of bindings (`mf`) by rising confidence, up to but without 1.

    Confidences are stored in thousandths, so the index gives them in order with no sort of them all.
    """
    within = connection.iris.iri(f"{prefix}:")
    for thousandths in range(1000):
        value = Literal(f"0.{thousandths:03}", datatype=_DECIMAL)
        yield from sorted(iri for iri in connection.subjects(LG.confidence, value) if iri.startswith(within))


def suggested_links(connection: Connection) -> list[str]:
    """The likeliest first."""
    rows = connection.select(
        f"SELECT ?l ?c WHERE {{ ?l {LG.status} {LG.suggested} . ?l {LG.confidence} ?c }}"
    )
    return [iri for iri, _ in sorted(rows, key=lambda row: (-float(row[1]), row[0]))]


def count_candidates(connection: Connection, kind: str) -> int:
    """The most items that a kind of review queue can have. Each curated or inferred link has a method."""
    pattern = {
        "suggested": f"?x {LG.status} {LG.suggested}",
        "links": f"?x {LG.method} ?method",
        "alignments": f"?x {LG.fills} ?metarole",
    }[kind]
    ((count,),) = connection.select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {pattern} }}")
    return int(count)


def surest_fillers(connection: Connection, metarole: str, limit: int) -> list[str]:
    """The keys of the PropBank roles that fill a metarole (an IRI) most surely."""
    rows = connection.select(
        f"""SELECT ?role WHERE {{ ?b {LG.fills} <{metarole}> . ?b {LG.role} ?role ; {LG.confidence} ?c .
            FILTER(STRSTARTS(STR(?role), "{connection.iris.iri("pb:")}")) }}
            ORDER BY DESC(?c) ?role LIMIT {limit}"""
    )
    return [connection.iris.key(role) for (role,) in rows]
