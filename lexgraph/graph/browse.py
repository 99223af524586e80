"""Many things at a time, as plain records: one query where the lazy views would read thousands of nodes."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from lexgraph.graph.links import rank
from lexgraph.ids import id_of, link_key, name_of, owner_of
from lexgraph.listing import Listing
from lexgraph.ontology.terms import LG, PMO, RDF, RDFS, SKOS, quoted
from lexgraph.sparql.connection import Connection
from lexgraph.text import natural_order

_RELATION = re.compile(r"/(\w+)/(?=\w+:)")


class Edge(NamedTuple):
    """A link without its evidence. Its ends are keys."""

    subject: str
    relation: str
    object: str
    origin: str
    status: str
    confidence: float | None

    @property
    def key(self) -> str:
        return link_key(self.subject, self.relation, self.object)

    @property
    def holds(self) -> bool:
        return self.status == "accepted"

    @property
    def standing(self) -> str:
        """The one word that says how far to trust it."""
        return self.origin if self.holds else self.status

    @property
    def rank(self) -> tuple[bool, bool, int, float]:
        return rank(self.status, self.origin, self.confidence)


def edges_from(connection: Connection, keys: Iterable[str]) -> list[Edge]:
    return _edges(connection, LG.subject, keys, "")


def edges_to(
    connection: Connection, keys: Iterable[str], relation: str = "", lexicons: Iterable[str] = ()
) -> list[Edge]:
    """`lexicons` are the prefixes of the subjects that are wanted; by default all are."""
    starts = (quoted(connection.iris.iri(f"link:{prefix}:")) for prefix in lexicons)
    wanted = " || ".join(f"STRSTARTS(STR(?l), {start})" for start in starts)
    condition = relation and f"?l {LG.relation} {LG[relation]} ."
    return _edges(connection, LG.object, keys, f"FILTER({wanted}) {condition}" if wanted else condition)


def _edges(connection: Connection, end: str, keys: Iterable[str], condition: str) -> list[Edge]:
    # A link's key spells its ends and its relation, which saves half of the look-ups.
    rows = _each(
        connection,
        "?l ?origin ?status ?confidence",
        keys,
        f"""?l {end} ?x . {condition} ?l {LG.origin} ?origin ; {LG.status} ?status
            OPTIONAL {{ ?l {LG.confidence} ?confidence }}""",
    )
    edges, name = [], len(LG.iri)
    for link, origin, status, confidence in rows:
        subject, relation, target = _RELATION.split(id_of(connection.iris.key(link)), maxsplit=1)
        edges.append(
            Edge(subject, relation, target, origin[name:], status[name:], confidence and float(confidence))
        )
    return edges


def descriptions(connection: Connection, keys: Iterable[str]) -> dict[str, str]:
    """A key that has no description gets an empty one."""
    found = dict.fromkeys(keys, "")
    rows = _each(connection, "?x ?text", list(found), f"?x {SKOS.definition} ?text")
    return found | {connection.iris.key(iri): text for iri, text in rows}


def existing(connection: Connection, keys: Iterable[str]) -> set[str]:
    return {connection.iris.key(iri) for (iri,) in _each(connection, "?x", keys, f"?x {RDF.type} ?kind")}


def roles(connection: Connection, rolesets: Iterable[str]) -> dict[str, dict[str, str]]:
    """For each roleset, its roles' descriptions by name."""
    found: dict[str, dict[str, str]] = {key: {} for key in rolesets}
    pattern = f"?x {PMO.semRole} ?role OPTIONAL {{ ?role {SKOS.definition} ?text }}"
    for iri, text in sorted(_each(connection, "?role ?text", list(found), pattern), key=lambda row: row[0]):
        key = connection.iris.key(iri)
        found[owner_of(key)][name_of(key)] = text or ""
    return found


def members(connection: Connection, classes: Iterable[str]) -> dict[str, str]:
    """The lemmas of the classes' members, by key."""
    rows = _each(connection, "?m ?lemma", classes, f"?x {LG.member} ?m . ?m {LG.lemma} ?lemma")
    return {connection.iris.key(iri): lemma for iri, lemma in rows}


def namesakes(connection: Connection, lemma: str, prefix: str) -> list[str]:
    """The rolesets of one lexicon that stand under this lemma."""
    rows = connection.select(f"SELECT ?r WHERE {{ ?r {LG.lemma} {quoted(lemma)} . ?r {LG.file} ?file }}")
    keys = [connection.iris.key(iri) for (iri,) in rows]
    return sorted((key for key in keys if key.startswith(f"{prefix}:")), key=natural_order)


def labelled(connection: Connection, id: str) -> str:
    """The key of the roleset, class or frame that has exactly this id, if there is one."""
    rows = connection.select(f"SELECT ?c WHERE {{ ?c {RDFS.label} {quoted(id)} . ?c {LG.file} ?file }}")
    return min((connection.iris.key(iri) for (iri,) in rows), default="")


def former_bearers(connection: Connection, id: str) -> list[str]:
    """The IRIs of the older releases' rolesets that had this id."""
    rows = connection.select(f"SELECT ?f WHERE {{ ?f {LG.formerId} {quoted(id)} }}")
    return sorted(iri for (iri,) in rows)


def referrers(connection: Connection, key: str, limit: int | None) -> Listing[tuple[str, str]]:
    """The things that point to this one, each as the property's IRI and its own, in the store's order."""
    where = f"WHERE {{ ?s ?p {connection.iris.term(key)} }}"
    ((total,),) = connection.select(f"SELECT (COUNT(*) AS ?n) {where}")
    return Listing(connection.select(f"SELECT ?p ?s {where} {f'LIMIT {limit}' if limit else ''}"), int(total))


def _each(connection: Connection, columns: str, keys: Iterable[str], pattern: str) -> list[tuple[Any, ...]]:
    """The pattern's rows, with `?x` bound to each key in turn."""
    terms = " ".join(map(connection.iris.term, dict.fromkeys(keys)))
    if not terms:
        return []
    return list(connection.select(f"SELECT {columns} WHERE {{ VALUES ?x {{ {terms} }} {pattern} }}"))
