"""What the graph holds beside the lexicon: findings, summaries of corpora, and lists of all of one kind."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from lexgraph.errors import LexgraphError
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import VerbClass
from lexgraph.graph.node import Node, read_together
from lexgraph.ids import SOURCE_OF, prefix_of
from lexgraph.languages import language_name
from lexgraph.listing import Listing
from lexgraph.ontology.terms import DCT, LG, NIF, PMO, PMOFN, PMOVN, RDF, RDFS, SKOS, VOID, quoted
from lexgraph.text import clean, natural_order
from lexgraph.usage import Attestation, Count, Filler, Profile, RoleUsage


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


class Finding(NamedTuple):
    source: str
    file: str
    line: int
    code: str
    id: str
    message: str


def findings(
    connection: Connection, code: str | None = None, source: str | None = None, about: Node | None = None
) -> list[Finding]:
    """What is filed under a thing's roles, members and subclasses is about it too."""
    code = code and clean(code).lower()
    conditions = {
        LG.code: code and quoted(code),
        LG.source: source and connection.iris.term(f"source:{source}"),
    }
    filters = " ".join(f"?f {predicate} {value} ." for predicate, value in conditions.items() if value)
    if about:
        keys = " ".join(map(quoted, _with_parts(about)))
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
    for each in thing.with_subclasses if isinstance(thing, VerbClass) else [thing]:
        yield each.key
        yield from map(each.connection.iris.key, each.values(PMO.semRole) + each.values(LG.member))


def finding_counts(connection: Connection) -> Counter[tuple[str, str]]:
    """By source and code."""
    rows = connection.select(
        f"""SELECT ?source ?code (COUNT(*) AS ?n) WHERE {{ ?f {LG.code} ?code ; {LG.source} ?source }}
            GROUP BY ?source ?code"""
    )
    return Counter(dict(sorted(((iri.rpartition("/")[2], code), int(n)) for iri, code, n in rows)))


T = TypeVar("T")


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


def once(read: Callable[[Connection], T]) -> Callable[[Connection], T]:
    """A connection answers from one state of the graph, so what is slow to read is read once for each."""
    known: WeakKeyDictionary[Connection, T] = WeakKeyDictionary()

    @wraps(read)
    def remembered(connection: Connection) -> T:
        if connection not in known:
            known[connection] = read(connection)
        return known[connection]

    return remembered


counted_findings = once(finding_counts)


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


class CorpusUsage(NamedTuple):
    """A corpus's stored summary, which an endpoint has too. The profile has no senses or alternations."""

    corpus: str
    profile: Profile
    attestations: list[Attestation]


def usages(thing: Node) -> list[CorpusUsage]:
    """Of a roleset or a frame: one for each corpus that has it, the largest first."""
    found = [_usage(thing.id, node) for node in _linked(thing, LG.usage)]
    return sorted(found, key=lambda usage: (-usage.profile.instances, usage.corpus))


def _usage(id: str, node: Node) -> CorpusUsage:
    corpus = node.key_at(LG.source).removeprefix("source:corpus-")
    instances, guessed = int(node.first(LG.frequency)), int(node.first(LG.guessedFrequency) or 0)
    roles = [_role(role) for role in _linked(node, LG.roleUsage)]
    profile = Profile(
        id,
        instances,
        guessed,
        [Count(corpus, instances)],
        Listing(),
        _counts(node, "valence"),
        Listing(),
        roles,
    )
    return CorpusUsage(
        corpus, profile, [_attestation(corpus, id, each) for each in _linked(node, LG.attestation)]
    )


def _role(node: Node) -> RoleUsage:
    fillers = [
        Filler(filler.first(RDFS.label), filler.first(LG.language), int(filler.first(LG.frequency)))
        for filler in _linked(node, LG.filler)
    ]
    ways = (_counts(node, relation) for relation in ("function", "preposition", "case"))
    return RoleUsage._make((*_count(node), *ways, Listing(fillers, _total(node, "filler"))))


def _attestation(corpus: str, id: str, node: Node) -> Attestation:
    arguments = (argument.partition(": ") for argument in node.values(LG.attestedArgument))
    return Attestation(
        corpus,
        node.first(LG.document),
        int(node.first(LG.sentenceNumber)),
        id,
        node.first(LG.language),
        node.first(NIF.before),
        node.first(NIF.anchorOf),
        node.first(NIF.after),
        [(role, words) for role, _, words in arguments],
    )


def _counts(node: Node, relation: str) -> Listing[Count]:
    return Listing(map(_count, _linked(node, LG[relation])), _total(node, relation))


def _total(node: Node, relation: str) -> int | None:
    return next(map(int, node.values(LG[f"{relation}Total"])), None)


def _count(node: Node) -> Count:
    return Count(node.first(RDFS.label), int(node.first(LG.frequency)))


def _linked(node: Node, relation: str) -> list[Node]:
    found = [Node(node.connection, iri) for iri in sorted(node.values(relation), key=natural_order)]
    read_together(found)
    return found
