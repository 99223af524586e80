"""Verb classes and their parts."""

from __future__ import annotations

from functools import cached_property

from lexgraph.graph.examples import Example
from lexgraph.graph.links import Concept, Linked
from lexgraph.graph.node import Node, flag, inverse, many, one, optional, ordered, text, texts
from lexgraph.ids import owner_of
from lexgraph.ontology.terms import LG, PMO, PMOVN, RDFS


class ThematicRole(Linked, kind=PMOVN.SemanticRole):
    shown = ("name", "restriction", "inherited_from", "links")

    name = text(RDFS.label)
    restriction = text(LG.formula)
    inherited_from = optional(LG.inheritedFrom, lambda: VerbClass)

    @cached_property
    def verb_class(self) -> VerbClass:
        return VerbClass(self.connection, self.connection.iris.iri(owner_of(self.key)))

    def _holds(self, other: Node) -> bool:
        return not isinstance(other, Concept)


class Member(Linked, kind=LG.Member):
    shown = ("lemma", "verbnet_key", "sense_keys", "uncertain_sense_keys", "sense_groups", "features")

    lemma = text(LG.lemma)
    verb_class = one(PMO.evokedConcept, lambda: VerbClass)
    verbnet_key = text(LG.verbnetKey)
    sense_keys = texts(LG.senseKey)
    uncertain_sense_keys = texts(LG.uncertainSenseKey)
    sense_groups = texts(LG.senseGroup)
    features = texts(LG.feature)


class Constituent(Node, kind=PMOVN.SynItem):
    shown = ("category", "value", "restriction")

    category = text(RDFS.label)
    value = text(PMO.valueDt)
    restriction = text(LG.formula)


class SemanticPredicate(Node, kind=PMOVN.Pred):
    shown = ("name", "negated", "formula")

    name = text(RDFS.label)
    negated = flag(PMOVN.negPred)
    formula = text(LG.formula)


class SyntacticFrame(Node, kind=PMOVN.VerbNetFrame):
    shown = ("primary", "secondary", "sentences", "syntax", "semantics")

    primary = text(PMOVN.framePrimary)
    secondary = text(PMOVN.frameSecondary)
    syntax_formula = text(PMOVN.frameSyntaxDescription)
    semantics_formula = text(PMOVN.frameSemanticsDescription)
    syntax = many(LG.constituent, lambda: Constituent)
    semantics = many(LG.semanticPredicate, lambda: SemanticPredicate)
    examples = many(LG.example, lambda: Example)

    @property
    def sentences(self) -> list[str]:
        return [example.text for example in self.examples]


class VerbClass(Concept, kind=PMOVN.VerbClass):
    shown = ("id", "source", "version", "parent", "subclasses", "roles", "members", "frames", "links", "file")

    number = text(LG.classNumber)
    parent = optional(PMOVN.subclassOf, lambda: VerbClass)
    subclasses = inverse(PMOVN.subclassOf, lambda: VerbClass)
    members = many(LG.member, lambda: Member)
    roles = ordered(PMO.semRole, lambda: ThematicRole)  # declared and inherited
    frames = many(PMOVN.definesFrame, lambda: SyntacticFrame)

    @property
    def with_subclasses(self) -> list[VerbClass]:
        """The class itself, then all below it."""
        return [self, *(each for subclass in self.subclasses for each in subclass.with_subclasses)]

    @property
    def inherited_frames(self) -> list[SyntacticFrame]:
        return [*self.parent.inherited_frames, *self.parent.frames] if self.parent else []
