"""Lists of everything of one kind. A build never changes, so each is read once."""

from collections.abc import Callable
from functools import wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from lexgraph.graph.findings import finding_counts
from lexgraph.ontology.terms import LG, LIME, PMOFN, PMOVN, RDF, SKOS, VOID
from lexgraph.sparql.connection import Connection
from lexgraph.text import natural_order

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
