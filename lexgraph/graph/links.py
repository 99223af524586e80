"""Links, the things that have them, and the reasons why one is missing."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pyoxigraph import Literal, NamedNode

from lexgraph.errors import LexgraphError
from lexgraph.graph.connection import Connection
from lexgraph.graph.node import (
    Node,
    decimal,
    many,
    name,
    names,
    number,
    one,
    text,
    texts,
    typed,
)
from lexgraph.ids import id_of, sense_word, shown_id, source_of
from lexgraph.ontology.terms import DCT, LG, PMO, PROV, RDFS, SKOS, VOID, quoted
from lexgraph.precedence import ORIGINS, STATED_ORIGINS
from lexgraph.text import natural_order

_RELATION = re.compile(r"/(\w+)/(?=[\w-]+:)")
_TRUST: dict[str, int] = {origin: place for place, origin in enumerate(ORIGINS)}


def shown_origin(origin: str, brief: bool = False) -> str:
    """For people to read: `curated` alone would suggest that a person did it."""
    return origin if origin != "curated" else "model-labelled" if brief else "curated (model-labelled)"


@dataclass(frozen=True)
class Threshold:
    """What a link or a pair must be for the user to want it. It is false if the user asked for nothing."""

    stated_only: bool = False
    min_confidence: float | None = None

    def __post_init__(self) -> None:
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise LexgraphError(f"a confidence is from 0 to 1, not {self.min_confidence}")

    def __bool__(self) -> bool:
        return self.stated_only or bool(self.min_confidence)

    def __str__(self) -> str:
        wanted = ["stated or reviewed"] if self.stated_only else []
        wanted += [f"of confidence {self.min_confidence:g} or more"] if self.min_confidence else []
        return " and ".join(wanted)

    def admits(self, origin: str, confidence: float | None) -> bool:
        """A stated or reviewed link has no confidence, and counts as certain."""
        is_confident = confidence is None or confidence >= (self.min_confidence or 0)
        return is_confident and (not self.stated_only or origin in STATED_ORIGINS)

    def held(self, links: Iterable[Link]) -> list[Link]:
        """Those that hold, and that it admits."""
        return [link for link in links if link.holds and self.admits(link.origin, link.confidence)]


class Link(Node, kind=LG.Link):
    """Its key spells its subject, relation and object, so these need no look-up."""

    shown = (
        *("relation", "object", "origin", "status", "sources", "versions", "confidence", "method"),
        "evidence",
    )
    tabulated = (
        "subject",
        "relation",
        "object",
        "origin",
        "status",
        "confidence",
        "sources",
        "method",
        "evidence",
    )

    origin = name(LG.origin)
    status = name(LG.status)
    sources = names(LG.source)
    versions = texts(LG.targetVersion)
    confidence = decimal(LG.confidence)
    method = text(LG.method)
    evidence = text(LG.evidence)

    def __init__(self, connection: Connection, iri: str) -> None:
        super().__init__(connection, iri)
        self.key = connection.iris.key(iri)
        self.subject_key, self.relation, self.object_key = _RELATION.split(id_of(self.key), maxsplit=1)

    @cached_property
    def subject(self) -> Node:
        return typed(self.connection, self.connection.iris.iri(self.subject_key))

    @cached_property
    def object(self) -> Node:
        return typed(self.connection, self.connection.iris.iri(self.object_key))

    @property
    def triple(self) -> tuple[str, str, str]:
        return self.subject_key, self.relation, self.object_key

    @property
    def holds(self) -> bool:
        return self.status == "accepted"

    @property
    def standing(self) -> str:
        """The one word that says how far to trust it: its origin if it holds, or else its status."""
        return self.origin if self.status == "accepted" else self.status

    @property
    def rank(self) -> tuple[bool, bool, int, float]:
        """Sorts the most trustworthy first."""
        status = self.status
        return status != "accepted", status != "suggested", _TRUST[self.origin], -(self.confidence or 0)

    def _nests(self, other: Node) -> bool:
        return False


def links_from(connection: Connection, keys: Iterable[str], relation: str = "") -> list[Link]:
    """Best first."""
    return _links(connection, f"?l {LG.subject} ?x", keys, relation, (), True)


def links_of_roles(connection: Connection, rolesets: Iterable[str], relation: str) -> list[Link]:
    """Those from the rolesets' roles, best first."""
    pattern = f"?x {PMO.semRole} ?role . ?l {LG.subject} ?role"
    return _links(connection, pattern, rolesets, relation, (), True)


def links_to(
    connection: Connection,
    keys: Iterable[str],
    relation: str = "",
    lexicons: Iterable[str] = (),
    ranked: bool = True,
) -> list[Link]:
    """`lexicons` are the prefixes of the subjects that are wanted; by default all are.

    Unless they are `ranked`, best first, their confidences are not read ahead, which is a third quicker.
    """
    return _links(connection, f"?l {LG.object} ?x", keys, relation, lexicons, ranked)


def _links(
    connection: Connection,
    ends: str,
    keys: Iterable[str],
    relation: str,
    lexicons: Iterable[str],
    ranked: bool,
) -> list[Link]:
    """One query reads what ranks them. Their evidence is read when it is asked for."""
    starts = (quoted(connection.iris.iri(f"link:{prefix}:")) for prefix in lexicons)
    # A test of the IRI is quicker than a look-up.
    tests = [" || ".join(f"STRSTARTS(STR(?l), {start})" for start in starts)]
    tests += [relation and f"CONTAINS(STR(?l), {quoted(f'/{relation}/')})"]
    pattern = f"""{ends} . {" ".join(f"FILTER({test})" for test in tests if test)}
        ?l {LG.origin} ?origin ; {LG.status} ?status"""
    pattern += f" OPTIONAL {{ ?l {LG.confidence} ?confidence }}" * ranked
    found, start = [], len(LG.iri)
    for iri, origin, status, confidence in connection.select_each(
        "?l ?origin ?status ?confidence", keys, pattern
    ):
        link = Link(connection, iri)
        link.origin, link.status = origin[start:], status[start:]
        if ranked:
            link.confidence = confidence and float(confidence)
        found.append(link)
    return sorted(found, key=lambda link: (ranked and link.rank, link.subject_key, link.object_key))


def without_suggestions(links: Iterable[Link]) -> list[Link]:
    """For tables and counts."""
    return [link for link in links if link.status != "suggested"]


def by_subject(links: Iterable[Link]) -> dict[tuple[str, str], list[Link]]:
    """By subject and relation."""
    found: dict[tuple[str, str], list[Link]] = {}
    for link in links:
        found.setdefault((link.subject_key, link.relation), []).append(link)
    return found


def by_object(links: Iterable[Link]) -> dict[tuple[str, str], list[Link]]:
    """By object and relation."""
    found: dict[tuple[str, str], list[Link]] = {}
    for link in links:
        found.setdefault((link.object_key, link.relation), []).append(link)
    return found


class Gap(Node, kind=LG.Gap):
    source = text(LG.targetSource)
    reason = text(LG.reason)
    details = texts(LG.evidence)


class Linked(Node):
    """Something that links lead from and to. Both lists end with the links that are not accepted."""

    gaps = many(LG.gap, lambda: Gap)

    @cached_property
    def links(self) -> list[Link]:
        return Link.list_of(sorted(links_from(self.connection, [self.key]), key=_in_natural_order))

    @cached_property
    def backlinks(self) -> list[Link]:
        return Link.list_of(sorted(links_to(self.connection, [self.key]), key=_in_natural_order))

    def linked(self, relation: str) -> list[Link]:
        """The links of one relation that hold."""
        return Link.list_of(link for link in self.links if link.relation == relation and link.holds)

    def linked_from(self, relation: str) -> list[str]:
        """The keys of those whose link to it holds. This reads the shortcuts, and no link."""
        iris = self.connection.subjects(LG[relation], NamedNode(self.iri))
        return list(map(self.connection.iris.key, iris))

    def why_unlinked(self, source: str) -> str:
        """Why no link to a source is stated, or an empty string if one is."""
        links = [link for link in self.links if source_of(link.object_key) == source]
        if any(link.holds and link.origin in STATED_ORIGINS for link in links):
            return ""
        reasons = [f"{gap.reason}: {'; '.join(gap.details)}" for gap in self.gaps if gap.source == source]
        refuted = (link for link in links if link.status in ("contradicted", "rejected"))
        reasons += [f"{link.status}: {shown_id(link.object_key)}" for link in refuted]
        return "; ".join(reasons) or "never linked"


def _in_natural_order(link: Link) -> tuple[object, ...]:
    return link.rank, natural_order(link.key)


class Source(Node, kind=LG.Source):
    shown = ("id", "title", "version", "licence", "licence_url", "homepage", "credit", "digest", "triples")

    title = text(DCT.title)
    version = text(LG.version)
    digest = text(LG.digest)
    licence = text(DCT.rights)
    licence_url = text(DCT.license)
    homepage = text(PROV.hadPrimarySource)
    credit = text(DCT.bibliographicCitation)
    triples = number(VOID.triples)
    _partitions = many(VOID.classPartition, lambda: _Partition)

    @property
    def release(self) -> str:
        """`PropBank 3.4`. An added lexicon may have no version."""
        return self.title if self.version in ("", "unknown") else f"{self.title} {self.version}"

    @property
    def counts(self) -> dict[str, int]:
        """How many things of each class it holds."""
        return dict(sorted((partition.kind, partition.entities) for partition in self._partitions))

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"counts": self.counts}


class _Partition(Node):
    kind = name(VOID["class"])
    entities = number(VOID.entities)


class Concept(Linked):
    """A roleset, a verb class, a frame or a synset."""

    description = text(SKOS.definition)
    source = one(LG.source, lambda: Source)
    file = text(LG.file)
    line = number(LG.line)

    @property
    def version(self) -> str:
        return self.source.version

    def _repr_html_(self) -> str:
        from lexgraph.graph.notebook import as_html

        return as_html(self)

    def _nests(self, other: Node) -> bool:
        return not isinstance(other, Concept | Source)


class VerbFrame(Node, kind=LG.VerbFrame):
    """One of WordNet's. `only_for` names the one verb of its synset that takes it, unless all do."""

    shown = ("number", "text", "only_for")

    number = number(LG.position)
    only_for = text(LG.onlyFor)
    text = text(RDFS.label)


class Synset(Concept, kind=LG.Synset):
    shown = ("id", "source", "version", "description", "sense_keys")

    sense_keys = texts(LG.senseKey)
    label = text(RDFS.label)
    verb_frames = many(LG.verbFrame, lambda: VerbFrame)

    @cached_property
    def words_by_language(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for predicate, word in self.connection.properties(self.iri):
            if predicate == LG.word and isinstance(word, Literal):
                found.setdefault(word.language or "", []).append(word.value)
        return found

    @cached_property
    def english_words(self) -> frozenset[str]:
        """From the sense keys, which is quicker than to read the words of thirty languages."""
        return frozenset(map(sense_word, self.sense_keys))

    def words(self, language: str = "en") -> list[str]:
        return sorted(self.words_by_language.get(language.lower(), ()))
