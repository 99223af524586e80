"""Links, the things that have them, and the reasons why one is missing."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lexgraph.errors import LexgraphError
from lexgraph.graph.node import Node, any_node, decimal, inverse, many, name, names, number, one, text, texts
from lexgraph.ids import SOURCE_OF
from lexgraph.ontology.terms import DCT, LG, PROV, RDFS, SKOS, VOID
from lexgraph.precedence import ORIGINS, STATED_ORIGINS


def shown_origin(origin: str) -> str:
    """For people to read: `curated` alone would suggest that a person did it."""
    return "curated (model-labelled)" if origin == "curated" else origin


def rank(status: str, origin: str, confidence: float | None) -> tuple[bool, bool, int, float]:
    """Sorts the most trustworthy first."""
    place = next(place for place, known in enumerate(ORIGINS) if known == origin)
    return status != "accepted", status != "suggested", place, -(confidence or 0)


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
        is_sure = confidence is None or confidence >= (self.min_confidence or 0)
        return is_sure and (not self.stated_only or origin in STATED_ORIGINS)


class Link(Node, kind=LG.Link):
    shown = (
        "relation",
        "object",
        "origin",
        "status",
        "sources",
        "versions",
        "confidence",
        "method",
        "evidence",
    )

    subject = any_node(LG.subject)
    object = any_node(LG.object)
    relation = name(LG.relation)
    origin = name(LG.origin)
    status = name(LG.status)
    sources = names(LG.source)
    versions = texts(LG.targetVersion)
    confidence = decimal(LG.confidence)
    method = text(LG.method)
    evidence = text(LG.evidence)

    def _holds(self, other: Node) -> bool:
        return False

    @property
    def rank(self) -> tuple[bool, bool, int, float]:
        return rank(self.status, self.origin, self.confidence)


class Gap(Node, kind=LG.Gap):
    source = text(LG.targetSource)
    reason = text(LG.reason)
    details = texts(LG.evidence)


class Linked(Node):
    """Something that links lead from and to. Both lists end with the links that are not accepted."""

    gaps = many(LG.gap, lambda: Gap)
    _outgoing = inverse(LG.subject, lambda: Link)
    _incoming = inverse(LG.object, lambda: Link)

    @cached_property
    def links(self) -> list[Link]:
        return sorted(self._outgoing, key=lambda link: link.rank)

    @cached_property
    def backlinks(self) -> list[Link]:
        return sorted(self._incoming, key=lambda link: link.rank)

    def linked(self, relation: str) -> list[Link]:
        """The links of one relation that hold."""
        return [link for link in self.links if link.relation == relation and link.status == "accepted"]

    def why_unlinked(self, source: str) -> str:
        """Why no link to a source is stated, or an empty string if one is."""
        within = tuple(self.connection.iris.iri(f"{p}:") for p, held in SOURCE_OF.items() if held == source)
        links = [link for link in self.links if link.values(LG.object)[0].startswith(within)]
        if any(link.status == "accepted" and link.origin in STATED_ORIGINS for link in links):
            return ""
        reasons = [f"{gap.reason}: {'; '.join(gap.details)}" for gap in self.gaps if gap.source == source]
        reasons += [f"{k.status}: {k.object.id}" for k in links if k.status in ("contradicted", "rejected")]
        return "; ".join(reasons) or "never linked"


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

    def _holds(self, other: Node) -> bool:
        return not isinstance(other, Concept | Source)


class Synset(Concept, kind=LG.Synset):
    shown = ("id", "source", "version", "description", "sense_keys")

    sense_keys = texts(LG.senseKey)
    label = text(RDFS.label)

    def words(self, language: str = "en") -> list[str]:
        words = self.properties.get(LG.word, ())
        return sorted(word.value for word in words if getattr(word, "language", None) == language.lower())
