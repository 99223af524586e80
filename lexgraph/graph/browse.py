"""Lists of all of one kind, such as the classes, the lexicons and their languages."""

from collections.abc import Iterable
from typing import NamedTuple

from lexgraph.graph.connection import Connection, once
from lexgraph.graph.lexicon import Roleset
from lexgraph.ids import SOURCE_OF, prefix_of
from lexgraph.languages import language_name
from lexgraph.listing import Listing
from lexgraph.ontology.terms import DCT, LG, PMOFN, PMOVN, RDF, RDFS, SKOS, VOID, quoted
from lexgraph.text import natural_order


def existing(connection: Connection, keys: Iterable[str]) -> set[str]:
    return {connection.iris.key(iri) for (iri,) in connection.select_each("?x", keys, f"?x {RDF.type} ?kind")}


def labelled(connection: Connection, id: str) -> str:
    """The key of the roleset, class or frame that has exactly this id, if there is one."""
    rows = connection.select(f"SELECT ?c WHERE {{ ?c {RDFS.label} {quoted(id)} . ?c {LG.file} ?file }}")
    return min((connection.iris.key(iri) for (iri,) in rows), default="")


def references_to(connection: Connection, key: str, limit: int | None) -> Listing[tuple[str, str]]:
    """The things that point to this one, each as the property's IRI and its own, in the store's order."""
    where = f"WHERE {{ ?s ?p {connection.iris.term(key)} }}"
    ((total,),) = connection.select(f"SELECT (COUNT(*) AS ?n) {where}")
    return Listing(connection.select(f"SELECT ?p ?s {where} {f'LIMIT {limit}' if limit else ''}"), int(total))


class ListedClass(NamedTuple):
    key: str
    number: str
    parent: str
    members: int


class ListedMetaframe(NamedTuple):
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


@once
def classes(connection: Connection) -> list[ListedClass]:
    """In the order of their numbers."""
    sizes = dict(connection.select(f"SELECT ?c (COUNT(*) AS ?n) WHERE {{ ?c {LG.member} ?m }} GROUP BY ?c"))
    rows = connection.select(
        f"""SELECT ?c ?number ?parent WHERE {{ ?c {RDF.type} {PMOVN.VerbClass}
            OPTIONAL {{ ?c {LG.classNumber} ?number }} OPTIONAL {{ ?c {PMOVN.subclassOf} ?parent }} }}"""
    )
    key = connection.iris.key
    found = [ListedClass(key(c), n or "", key(parent or ""), int(sizes.get(c, 0))) for c, n, parent in rows]
    return sorted(found, key=lambda entry: (natural_order(entry.number), entry.key))


@once
def frames(connection: Connection) -> list[str]:
    return _instances(connection, PMOFN.Frame)


@once
def metaframes(connection: Connection) -> list[ListedMetaframe]:
    """Largest first."""
    rows = connection.select(
        f"SELECT ?f ?text ?n WHERE {{ ?f {LG.memberCount} ?n OPTIONAL {{ ?f {SKOS.definition} ?text }} }}"
    )
    found = [ListedMetaframe(connection.iris.key(iri), text or "", int(n)) for iri, text, n in rows]
    return sorted(found, key=lambda entry: (-entry.members, entry.key))


@once
def rolesets(connection: Connection) -> list[str]:
    return _instances(connection, LG.Roleset)


def _instances(connection: Connection, kind: str) -> list[str]:
    rows = connection.select(f"SELECT ?x WHERE {{ ?x {RDF.type} {kind} }}")
    return sorted((connection.iris.key(iri) for (iri,) in rows), key=str.casefold)


@once
def wordnet_languages(connection: Connection) -> list[str]:
    rows = connection.select(
        f"""SELECT ?tag WHERE {{ {connection.iris.term("source:omw")} {VOID.subset} ?part .
            ?part {LG.language} ?tag }}"""
    )
    return sorted({"en", *(tag.lower() for (tag,) in rows)})


class Lexicon(NamedTuple):
    """A source of rolesets."""

    prefix: str
    title: str
    languages: list[str]  # only the drafts have several


@once
def lexicons(connection: Connection) -> dict[str, Lexicon]:
    """By prefix: PropBank, the other languages' lexicons, the drafts, and NomBank."""
    found = []
    pattern = f"?p {VOID['class']} {LG.Roleset} . ?s {VOID.classPartition} ?p . ?s {DCT.title} ?title"
    for source, title in connection.select(f"SELECT ?s ?title WHERE {{ {pattern} }}"):
        is_drafts = connection.iris.key(source) == f"source:{SOURCE_OF['draft']}"
        rows = list(
            connection.select(
                f"""SELECT ?r ?tag WHERE {{ ?r {LG.source} <{source}> . ?r {LG.language} ?tag }}
                    {"" if is_drafts else "LIMIT 1"}"""
            )
        )
        tags = sorted({tag for _, tag in rows})
        for iri, tag in rows[:1]:
            prefix = prefix_of(connection.iris.key(iri))
            # One that was added with no title has its name for one.
            found.append(
                Lexicon(prefix, f"{title}: {language_name(tag)}" if title == prefix else title, tags)
            )
    found.sort(
        key=lambda each: (each.prefix != "pb", each.prefix == "nb", each.prefix == "draft", each.title)
    )
    return {each.prefix: each for each in found}


def language_of(connection: Connection, roleset: str) -> str:
    """A lexicon of one language saves a look-up."""
    tags = lexicons(connection)[prefix_of(roleset)].languages
    return Roleset.of(connection, roleset).language if tags[1:] else tags[0]


def is_lexicon(connection: Connection, prefix: str) -> bool:
    """Whether keys of rolesets, classes or frames begin so."""
    return prefix != "wn" if prefix in SOURCE_OF else prefix in connection.lexicons


def languages(connection: Connection) -> list[str]:
    """Those that a word can be looked up in."""
    own = (tag.lower() for lexicon in lexicons(connection).values() for tag in lexicon.languages)
    return sorted({*own, *wordnet_languages(connection)})


def coverage(connection: Connection) -> list[Coverage]:
    rows = connection.select(
        f"""SELECT ?source ?relation ?total ?stated ?curated ?inferred WHERE {{
            ?c {LG.countedRelation} ?relation . ?c {LG.source} ?source ; {LG.totalCount} ?total ;
               {LG.statedCount} ?stated ; {LG.curatedCount} ?curated ; {LG.inferredCount} ?inferred }}"""
    )
    return [Coverage(iri.rpartition("/")[2], relation, *map(int, counts)) for iri, relation, *counts in rows]
