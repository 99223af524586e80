"""A piece of the graph that stands alone: nothing in it points to something that it lacks.

A subset about `get-13.5.1` holds that class, its subclasses and the rolesets linked to them *in full*: with
their examples, links, memberships, findings and the direct mappings among them. Whatever these point to, such
as the frame Commerce_buy, comes *in outline*: with its own words and its roles, and nothing further.

The store finds what might belong. The same search then runs on those of its triples that the chosen parts
hold, so a left-out source has no say even in what is selected.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from pyoxigraph import Literal, NamedNode, RdfFormat, Store

from lexgraph.errors import LexgraphError
from lexgraph.graph import GraphReader
from lexgraph.graph.links import Concept
from lexgraph.graph.metaframes import Metaframe
from lexgraph.ids import owner_of
from lexgraph.ontology.terms import DATASET, DCT, LG, NIF, ONTOLEX, PMO, PMOVN, RDF, VOID, Iris, integer, text
from lexgraph.store.parts import Identity, Part, Triples
from lexgraph.text import clean, search_key

# What an outline follows from its roleset, class, frame or metaframe.
_OUTLINE = {PMO.semRole, PMOVN.subclassOf, PMOVN.frame, LG.framePair, LG.alias, LG.metarole, LG.anchor}
# By these, a span, link, frame relation, membership, headword or former roleset points to what it is about.
_BELONGING = {NIF.referenceContext, LG.subject, LG.object, LG.parent, LG.child, LG.roleset, LG.became}
_BETWEEN_GROUPS = {LG[name] for name in ("same", "converse", "causes", "caused-by", "opposite")}
_COUNTS = tuple(
    f" {term} ".encode() for term in (VOID.triples, VOID.classPartition, VOID["class"], VOID.entities)
)
_PROPERTY_START = b" <http"


def subset(graph: GraphReader, triples: Triples, parts: Sequence[Part], about: Sequence[str]) -> Triples:
    """`about` holds ids and words, as people type them."""
    if not about:
        raise LexgraphError("name a class, frame, metaframe, roleset or word for the subset to be about")
    iris = graph.connection.iris
    named = {given: _named(graph, given) for given in about}
    starts = {term for terms in named.values() for term in terms}
    chosen = _Selection(graph.build.store, iris, starts)
    held = _lines_of(chosen, triples, parts)
    if len(parts) < len(triples.parts):
        allowed = Store()
        allowed.load(b"".join(line for lines in held.values() for line in lines), RdfFormat.N_TRIPLES)
        chosen = _Selection(allowed, iris, starts)
        held = {part: kept for part, lines in held.items() if (kept := list(filter(chosen.holds, lines)))}
    for given, terms in named.items():
        if chosen.terms.isdisjoint(terms):
            raise LexgraphError(f"--only leaves out {given!r}: add the sources that it rests on")

    size = len({line for lines in held.values() for line in lines})
    revealed = {name for _, reveals, _ in held for name in reveals}
    for part in parts:
        if part.graph == "metadata" and revealed.issuperset(part.reveals):
            # The counts are those of the whole graph.
            lines = (line for chunk in triples.chunks(part) for line in chunk.splitlines(True))
            kept = [line for line in lines if not any(term in line for term in _COUNTS)]
            held.setdefault(part.identity, []).extend(kept)
    held["metadata", (), False] += _description(iris, sorted(set(map(clean, about))), chosen.in_full, size)
    return Triples(Path(), triples.base, [], {}, held, triples.lexicons)


def _named(graph: GraphReader, given: str) -> set[str]:
    """The terms of what an id names, or of a word's aliases, members and lexical units."""
    connection, typed = graph.connection, clean(given)
    for key in typed, f"mf:{typed}", f"fn:{typed}":  # `Motion` is the frame, and `motion` the word
        if isinstance(node := graph.node(key), Concept | Metaframe):
            return {f"<{node.iri}>"}
    spelt_so = connection.subjects(LG.searchKey, Literal(search_key(typed)))
    senses = {f"<{iri}>" for iri in spelt_so if connection.values(iri, PMO.evokedConcept)}
    return senses or {f"<{graph.identify(given).thing.iri}>"}


def _lines_of(
    selection: "_Selection", triples: Triples, parts: Iterable[Part]
) -> dict[Identity, list[bytes]]:
    subjects, found = {term.encode() for term in selection.terms}, defaultdict[Identity, list[bytes]](list)
    # Most of the ten million lines can be told by their first bytes, which is quicker than splitting them.
    width = min(map(len, subjects), default=0) + len(_PROPERTY_START)
    heads = {(subject + _PROPERTY_START)[:width] for subject in subjects}
    for part in parts:
        for chunk in triples.chunks(part):
            likely = [line for line in BytesIO(chunk) if line[:width] in heads]
            lines = (line for line in likely if line.partition(b" ")[0] in subjects)
            if kept := list(filter(selection.holds, lines)):
                found[part.identity] += kept
    return dict(found)


def _description(iris: Iris, about: list[str], in_full: set[str], size: int) -> list[bytes]:
    node = iris.term(f"{DATASET}/subset/{sha256(repr(about).encode()).hexdigest()[:8]}")
    facts = [
        (RDF.type, VOID.Dataset),
        (DCT.title, text(f"A subset of lexgraph about {', '.join(about)}", "en")),
        (
            DCT.description,
            text("Each dct:subject is here in full, and what they point to is in outline.", "en"),
        ),
        (DCT.isPartOf, iris.term(DATASET)),
        (VOID.triples, integer(size)),
        *((DCT.subject, term) for term in sorted(in_full)),
    ]
    return [f"{node} {predicate} {value} .\n".encode() for predicate, value in facts]


class _Selection:
    """`terms` are the nodes of a subset of a store. More triples in the store never give fewer."""

    def __init__(self, store: Store, iris: Iris, starts: Iterable[str]) -> None:
        self._store, self._iris = store, iris
        self._own, self._sources = f"<{iris.base}", iris.term("source:")[:-1]
        self._is_concept, self._owner = cache(self._has_concept_type), cache(self._find_owner)
        starts = [term for term in starts if any(self._values(term, RDF.type))]
        self.in_full = {term for start in starts for term in self._brought_by(start)}
        self.terms: set[str] = set()
        self._complete: set[str] = set()
        self._add([*starts, *self.in_full])
        # No shortcut goes without the link that says how far to trust it.
        outlined = self.terms - self._complete
        links = (link for term in outlined for link in self._subjects(LG.subject, term))
        self._add([link for link in links if self.terms.issuperset(self._values(link, LG.object))])

    def holds(self, line: bytes) -> bool:
        subject, _, value = line.decode().removesuffix(" .\n").split(" ", 2)
        is_node = value.startswith(self._own) and not value.startswith(self._sources)
        return subject in self.terms and (value in self.terms or not is_node)

    def _brought_by(self, start: str) -> Iterator[str]:
        """What comes in full with something that the user named."""
        if concepts := list(self._values(start, PMO.evokedConcept)):
            yield from (one for one in concepts if LG.Roleset in self._values(one, RDF.type))
            return
        yield start
        for relation in LG.verbClass, LG.frame, LG.synset:
            yield from (s for s in self._subjects(relation, start) if LG.Roleset in self._values(s, RDF.type))
        for membership in self._subjects(LG.metaframe, start):
            yield from self._values(membership, LG.roleset)
        for subclass in self._subjects(PMOVN.subclassOf, start):
            yield from self._brought_by(subclass)

    def _add(self, terms: Iterable[str]) -> None:
        waiting = [(term, True) for term in terms]
        while waiting:
            term, is_complete = waiting.pop()
            if term not in (self._complete if is_complete else self.terms):
                self.terms.add(term)
                if is_complete:
                    self._complete.add(term)
                waiting += self._with_complete(term) if is_complete else self._with_outlined(term)

    def _with_complete(self, term: str) -> Iterator[tuple[str, bool]]:
        for _, value in self._edges(term):
            yield value, value.startswith(f"{term[:-1]}/") or self._owner(value) in self.in_full
        for quad in self._store.quads_for_pattern(None, None, _node(term)):
            other, predicate = str(quad.subject), str(quad.predicate)
            if predicate == LG.left and self.in_full.issuperset(self._values(other, LG.right)):
                yield other, True
            elif predicate in _BELONGING:
                # A headword's other rolesets are none of the subset's business.
                yield other, LG.Predicate not in self._values(other, RDF.type)
        key = Literal(self._iris.key(term[1:-1]))
        for quad in self._store.quads_for_pattern(None, _node(LG.concerns), key):
            yield str(quad.subject), True

    def _with_outlined(self, term: str) -> Iterator[tuple[str, bool]]:
        owner = self._owner(term)
        if owner:
            yield owner, False
        for predicate, value in self._edges(term):
            is_needed = predicate in _OUTLINE if term == owner else self._owner(value) in ("", owner)
            if is_needed:
                yield value, False

    def _edges(self, term: str) -> Iterator[tuple[str, str]]:
        for quad in self._store.quads_for_pattern(_node(term), None, None):
            if isinstance(quad.object, NamedNode):
                predicate, value = str(quad.predicate), str(quad.object)
                if predicate not in _BETWEEN_GROUPS and not value.startswith(self._sources):
                    yield predicate, value

    def _find_owner(self, term: str) -> str:
        """The roleset, class, frame, synset or metaframe that it is, or is a part of. Entries have none."""
        if not term.startswith(self._own):
            return ""
        key = self._iris.key(term[1:-1]).partition("/")[0]
        return next(filter(self._is_concept, map(self._iris.term, (key, owner_of(key)))), "")

    def _has_concept_type(self, term: str) -> bool:
        return not {ONTOLEX.LexicalConcept, LG.Metaframe}.isdisjoint(self._values(term, RDF.type))

    def _values(self, term: str, predicate: str) -> Iterator[str]:
        return (str(q.object) for q in self._store.quads_for_pattern(_node(term), _node(predicate), None))

    def _subjects(self, predicate: str, term: str) -> Iterator[str]:
        return (str(q.subject) for q in self._store.quads_for_pattern(None, _node(predicate), _node(term)))


def _node(term: str) -> NamedNode:
    return NamedNode(term[1:-1])
