"""Frames and their parts."""

from __future__ import annotations

from functools import cached_property

from lexgraph.graph.examples import Example
from lexgraph.graph.links import Concept, Linked
from lexgraph.graph.node import Node, many, names, number, one, ordered, referrers, text, texts
from lexgraph.ids import name_of, owner_of
from lexgraph.ontology.terms import LG, PMO, PMOFN, RDFS, SKOS


class FrameElement(Linked, kind=PMOFN.FrameElement):
    shown = ("name", "core_type", "description", "semantic_types", "examples")

    name = text(RDFS.label)
    core_type = text(LG.coreType)
    description = text(SKOS.definition)
    semantic_types = names(PMOFN.semType)
    examples = texts(SKOS.example)

    @cached_property
    def frame(self) -> Frame:
        return Frame(self.connection, self.connection.iris.iri(owner_of(self.key)))


class LexicalUnit(Node, kind=PMOFN.LexicalUnit):
    shown = ("name", "description", "status", "annotated_sentences")

    name = text(RDFS.label)
    lemma = text(LG.lemma)
    pos = text(LG.partOfSpeech)
    description = text(SKOS.definition)
    status = text(LG.unitStatus)
    annotated_sentences = number(LG.annotatedSentences)


class FrameRelation(Node, kind=LG.FrameRelation):
    """`parent` is what FrameNet calls the super frame: for Causative_of, the causative."""

    shown = ("kind", "parent", "child", "elements")

    kind = text(RDFS.label)
    parent = one(LG.parent, lambda: Frame)
    child = one(LG.child, lambda: Frame)
    _pairs = many(LG.elementRelation, lambda: _ElementRelation)

    @property
    def elements(self) -> list[tuple[str, str]]:
        """The names of the parent's elements, each with the child's."""
        return [(name_of(pair.parent.key), name_of(pair.child.key)) for pair in self._pairs]

    def _holds(self, other: Node) -> bool:
        return False


class _ElementRelation(Node):
    parent = one(LG.parent, lambda: FrameElement)
    child = one(LG.child, lambda: FrameElement)


class _CoreSet(Node):
    elements = many(PMO.item, lambda: FrameElement)


class Frame(Concept, kind=PMOFN.Frame):
    shown = (
        *("id", "source", "version", "description", "elements", "core_sets", "lexical_units"),
        *("semantic_types", "relations", "examples", "file"),
    )

    elements = ordered(PMO.semRole, lambda: FrameElement)
    semantic_types = names(PMOFN.semType)
    examples = many(LG.example, lambda: Example)
    _units = many(LG.lexicalUnit, lambda: LexicalUnit)
    _core_sets = many(PMOFN.feCoreSet, lambda: _CoreSet)

    @cached_property
    def lexical_units(self) -> list[LexicalUnit]:
        return sorted(self._units, key=lambda unit: unit.name)

    @property
    def core_sets(self) -> list[list[str]]:
        return [[element.name for element in core_set.elements] for core_set in self._core_sets]

    @cached_property
    def relations(self) -> list[FrameRelation]:
        return [relation for end in (LG.child, LG.parent) for relation in referrers(self, end, FrameRelation)]
