"""Many things at a time: one query where reading them node by node would take thousands."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from lexgraph.errors import LexgraphError
from lexgraph.graph.links import rank
from lexgraph.graph.node import Node, referrers
from lexgraph.ids import id_of, link_key, name_of, owner_of
from lexgraph.listing import Listing
from lexgraph.ontology.terms import LG, LIME, PMO, PMOFN, PMOVN, RDF, RDFS, SKOS, VOID, quoted
from lexgraph.sparql.connection import Connection
from lexgraph.text import clean, natural_order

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


def references_to(connection: Connection, key: str, limit: int | None) -> Listing[tuple[str, str]]:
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


class Finding(NamedTuple):
    source: str
    file: str
    line: int
    code: str
    id: str
    message: str


def findings(
    connection: Connection, code: str | None, source: str | None, about: str | None
) -> list[Finding]:
    """`about` is a key. What is filed under its roles, members and subclasses is about it too."""
    code = code and clean(code).lower()
    conditions = {
        LG.code: code and quoted(code),
        LG.source: source and connection.iris.term(f"source:{source}"),
    }
    filters = " ".join(f"?f {predicate} {value} ." for predicate, value in conditions.items() if value)
    if about:
        keys = " ".join(map(quoted, _with_parts(Node(connection, connection.iris.iri(about)))))
        filters = f"VALUES ?id {{ {keys} }} ?f {LG.concerns} ?id . {filters}"
    rows = connection.select(
        f"""SELECT ?source ?file ?line ?code ?id ?message WHERE {{ {filters}
            ?f {LG.code} ?code ; {LG.source} ?source ; {LG.file} ?file ; {LG.line} ?line ;
               {LG.concerns} ?id ; {LG.message} ?message }}"""
    )
    found = [
        Finding(iri.rpartition("/")[2], file, int(line), name, key, message)
        for iri, file, line, name, key, message in rows
    ]
    if code and not found and code not in (known := {name for _, name in finding_counts(connection)}):
        raise LexgraphError(f"no finding has the code {code!r}; the codes are {', '.join(sorted(known))}")
    return sorted(found)


def _with_parts(thing: Node) -> Iterator[str]:
    yield thing.key
    yield from map(thing.connection.iris.key, thing.values(PMO.semRole) + thing.values(LG.member))
    for subclass in referrers(thing, PMOVN.subclassOf, Node):
        yield from _with_parts(subclass)


def finding_counts(connection: Connection) -> Counter[tuple[str, str]]:
    """By source and code."""
    rows = connection.select(
        f"""SELECT ?source ?code (COUNT(*) AS ?n) WHERE {{ ?f {LG.code} ?code ; {LG.source} ?source }}
            GROUP BY ?source ?code"""
    )
    return Counter(dict(sorted(((iri.rpartition("/")[2], code), int(n)) for iri, code, n in rows)))


T = TypeVar("T")


class ClassEntry(NamedTuple):
    key: str
    number: str
    parent: str
    members: int


class MetaframeEntry(NamedTuple):
    key: str
    description: str
    members: int


class Coverage(NamedTuple):
    source: str
    relation: str
    total: int
    stated: int
    curated: int
    inferred: int


def _once(read: Callable[[Connection], T]) -> Callable[[Connection], T]:
    known: WeakKeyDictionary[Connection, T] = WeakKeyDictionary()

    @wraps(read)
    def remembered(connection: Connection) -> T:
        if connection not in known:
            known[connection] = read(connection)
        return known[connection]

    return remembered


counted_findings = _once(finding_counts)


@_once
def classes(connection: Connection) -> list[ClassEntry]:
    """In the order of their numbers."""
    sizes = dict(connection.select(f"SELECT ?c (COUNT(*) AS ?n) WHERE {{ ?c {LG.member} ?m }} GROUP BY ?c"))
    rows = connection.select(
        f"""SELECT ?c ?number ?parent WHERE {{ ?c {RDF.type} {PMOVN.VerbClass}
            OPTIONAL {{ ?c {LG.classNumber} ?number }} OPTIONAL {{ ?c {PMOVN.subclassOf} ?parent }} }}"""
    )
    key = connection.iris.key
    found = [ClassEntry(key(c), n or "", key(parent or ""), int(sizes.get(c, 0))) for c, n, parent in rows]
    return sorted(found, key=lambda entry: (natural_order(entry.number), entry.key))


@_once
def frames(connection: Connection) -> list[str]:
    return _instances(connection, PMOFN.Frame)


@_once
def metaframes(connection: Connection) -> list[MetaframeEntry]:
    """Largest first."""
    rows = connection.select(
        f"SELECT ?f ?text ?n WHERE {{ ?f {LG.memberCount} ?n OPTIONAL {{ ?f {SKOS.definition} ?text }} }}"
    )
    found = [MetaframeEntry(connection.iris.key(iri), text or "", int(n)) for iri, text, n in rows]
    return sorted(found, key=lambda entry: (-entry.members, entry.key))


@_once
def rolesets(connection: Connection) -> list[str]:
    return _instances(connection, LG.Roleset)


def _instances(connection: Connection, kind: str) -> list[str]:
    rows = connection.select(f"SELECT ?x WHERE {{ ?x {RDF.type} {kind} }}")
    return sorted((connection.iris.key(iri) for (iri,) in rows), key=str.casefold)


@_once
def languages(connection: Connection) -> list[str]:
    """Those that a word can be looked up in."""
    rows = connection.select(
        f"""SELECT ?tag WHERE {{ {connection.iris.term("source:omw")} {VOID.subset} ?part .
            ?part {LIME.language} ?tag }}"""
    )
    return sorted({"en", "fi", *(tag.lower() for (tag,) in rows)})


def coverage(connection: Connection) -> list[Coverage]:
    rows = connection.select(
        f"""SELECT ?source ?relation ?total ?stated ?curated ?inferred WHERE {{
            ?c {LG.countedRelation} ?relation . ?c {LG.source} ?source ; {LG.totalCount} ?total ;
               {LG.statedCount} ?stated ; {LG.curatedCount} ?curated ; {LG.inferredCount} ?inferred }}"""
    )
    return [Coverage(iri.rpartition("/")[2], relation, *map(int, counts)) for iri, relation, *counts in rows]
