"""Rolesets, verb classes and frames, with their parts and example sentences."""

from __future__ import annotations

import re
from functools import cached_property
from typing import ClassVar

from pyoxigraph import Literal

from lexgraph.graph.connection import Connection
from lexgraph.graph.links import Concept, Linked
from lexgraph.graph.node import (
    Node,
    flag,
    inverse,
    many,
    names,
    number,
    one,
    optional,
    ordered,
    referrers,
    text,
    texts,
)
from lexgraph.ids import name_of, owner_of, prefix_of
from lexgraph.ontology.terms import LG, NIF, PMO, PMOFN, PMOVN, RDFS, SKOS, quoted
from lexgraph.slots import Slots, slots_of
from lexgraph.text import natural_order


class Span(Node, kind=PMO.Markable):
    shown = ("label", "text", "ranges")

    label = text(RDFS.label)

    @property
    def text(self) -> str:
        """Its own words, without any that stand between them."""
        return self.first(LG.spanText) or self.first(NIF.anchorOf)

    @cached_property
    def ranges(self) -> list[tuple[int, int]]:
        """Where it stands in the sentence, as slices. Empty when the source does not say."""
        if tokens := self.values(LG.tokens):
            sentence = Example(self.connection, self.values(NIF.referenceContext)[0]).text
            words = [word.span() for word in re.finditer(r"\S+", sentence)]
            return [words[int(token)] for token in tokens[0].split()]
        bounds = zip(self.values(NIF.beginIndex), self.values(NIF.endIndex), strict=True)
        return [(int(begin), int(end)) for begin, end in bounds]


class Example(Node, kind=PMO.Example):
    shown = ("name", "text", "citation", "spans", "amr", "umr")
    tabulated = ("name", "text", "citation")

    name = text(RDFS.label)
    citation = text(LG.citation)
    amr = texts(LG.amrGraph)
    umr = texts(LG.umrGraph)
    spans = inverse(NIF.referenceContext, lambda: Span)
    text = text(NIF.isString)


class Role(Linked, kind=LG.Role):
    shown = ("label", "description", "native_description", "tag", "note", "native_note", "links", "unlinked")
    tabulated = ("label", "description", "native_description", "tag", "note", "native_note")

    label = text(RDFS.label)
    description = text(SKOS.definition)
    native_description = text(LG.nativeDefinition)
    tag = text(LG.functionTag)
    note = text(SKOS.note)
    native_note = text(LG.nativeNote)

    @property
    def name(self) -> str:
        """Its label, with `~2` if its roleset uses that label twice."""
        return name_of(self.key)

    @cached_property
    def roleset(self) -> Roleset:
        return Roleset.of(self.connection, owner_of(self.key))

    @property
    def unlinked(self) -> dict[str, str]:
        """For each of VerbNet and FrameNet to which no link is stated, the reason."""
        return {source: why for source in ("verbnet", "framenet") if (why := self.why_unlinked(source))}


class Alias(Node, kind=LG.Alias):
    shown: ClassVar[tuple[str, ...]] = ("lemma", "pos")

    lemma = text(LG.lemma)
    pos = text(LG.partOfSpeech)


class ArgumentAlias(Alias, kind=LG.ArgumentAlias):
    shown = ("lemma", "pos", "argument")

    argument = text(LG.argument)


class Token(Node, kind=LG.Token):
    shown = ("slot", "word", "pos", "head", "dependency", "argument")

    slot = text(LG.slot)
    word = text(RDFS.label)
    pos = text(LG.partOfSpeech)
    head = text(LG.headSlot)
    dependency = text(LG.dependency)
    argument = text(LG.argument)


class Metaphor(Node, kind=LG.Metaphor):
    shown = ("literal", "idiomatic")

    literal = text(LG.literalGraph)
    idiomatic = text(LG.idiomaticGraph)


class Pattern(Node, kind=LG.MultiwordPattern):
    shown = ("name", "slots", "tokens", "metaphors")
    tabulated = ("name", "slots")

    name = text(RDFS.label)
    slots = text(LG.slots)
    tokens = many(LG.token, lambda: Token)
    metaphors = many(LG.metaphor, lambda: Metaphor)


class Group(Node):
    name = text(RDFS.label)


class Batch(Group, kind=LG.Batch):
    """Rolesets that were created together."""

    shown = ("name",)
    rolesets = inverse(LG.batch, lambda: Roleset)


class CopyGroup(Group, kind=LG.CopyGroup):
    """Rolesets that were copied from one original."""

    shown = ("name",)
    rolesets = inverse(LG.copyGroup, lambda: Roleset)


class FormerRoleset(Node, kind=LG.FormerRoleset):
    shown = ("former_id", "release", "pos", "arguments", "evidence")

    former_id = text(LG.formerId)
    release = text(LG.release)
    pos = text(LG.partOfSpeech)
    evidence = text(LG.evidence)
    sources = names(LG.source)
    became = optional(LG.became, lambda: Roleset)

    @property
    def arguments(self) -> list[tuple[str, str]]:
        """Each old label with its current one, which is empty if it was deleted."""
        changes = (change.partition(">") for change in self.values(LG.argumentChange))
        return [(old, new) for old, _, new in changes]


def former_rolesets(connection: Connection, id: str) -> list[FormerRoleset]:
    """Those that had this id in an older release."""
    return [FormerRoleset(connection, iri) for iri in sorted(connection.subjects(LG.formerId, Literal(id)))]


class Roleset(Concept, kind=LG.Roleset):
    shown = (
        *("id", "source", "version", "language", "lemma", "description", "native_description", "roles"),
        *("aliases", "argument_aliases", "patterns", "links", "examples", "used_in", "flags", "batch"),
        *("copy_group", "seed", "former_rolesets", "notes", "native_notes", "file", "line"),
    )
    tabulated = ("id", "language", "lemma", "description", "native_description")

    language = text(LG.language)
    lemma = text(LG.lemma)
    native_description = text(LG.nativeDefinition)
    roles = many(PMO.semRole, lambda: Role)
    aliases = many(LG.alias, lambda: Alias)
    argument_aliases = many(LG.argumentAlias, lambda: ArgumentAlias)
    patterns = many(LG.pattern, lambda: Pattern)
    examples = many(LG.example, lambda: Example)
    used_in = texts(LG.usedIn)
    not_used_in = texts(LG.notUsedIn)
    flags = texts(LG.flag)
    batch = optional(LG.batch, lambda: Batch)
    copy_group = optional(LG.copyGroup, lambda: CopyGroup)
    seed = text(LG.seed)
    notes = texts(SKOS.note)
    native_notes = texts(LG.nativeNote)

    @cached_property
    def former_rolesets(self) -> list[FormerRoleset]:
        """The rolesets of older releases that became this one."""
        return referrers(self, LG.became, FormerRoleset)

    @cached_property
    def senses(self) -> list[Roleset]:
        """The rolesets of its lexicon that stand under its lemma, itself among them."""
        pattern = f"?r {LG.lemma} {quoted(self.lemma)} . ?r {LG.file} ?file"
        found = [
            Roleset(self.connection, iri) for (iri,) in self.connection.select(f"SELECT ?r {{ {pattern} }}")
        ]
        own = (each for each in found if prefix_of(each.key) == prefix_of(self.key))
        return Roleset.list_of(sorted(own, key=lambda each: natural_order(each.key)))

    @property
    def meaning(self) -> str:
        """Its description in English, or else in its own language."""
        return self.description or self.native_description

    def role(self, label: str) -> Role | None:
        return next((role for role in self.roles if role.name == label.strip().upper()), None)


class ThematicRole(Linked, kind=PMOVN.SemanticRole):
    shown = ("name", "restriction", "inherited_from", "links")
    tabulated = ("name", "restriction", "inherited_from")

    name = text(RDFS.label)
    restriction = text(LG.formula)
    features = texts(LG.restrictedBy)
    inherited_from = optional(LG.inheritedFrom, lambda: VerbClass)

    @cached_property
    def verb_class(self) -> VerbClass:
        return VerbClass.of(self.connection, owner_of(self.key))

    def _nests(self, other: Node) -> bool:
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
    features = texts(LG.restrictedBy)


class SemanticPredicate(Node, kind=PMOVN.Pred):
    shown = ("name", "negated", "formula")

    name = text(RDFS.label)
    negated = flag(PMOVN.negPred)
    formula = text(LG.formula)


class SyntacticFrame(Node, kind=PMOVN.VerbNetFrame):
    shown = ("primary", "secondary", "sentences", "syntax", "semantics")
    tabulated = ("primary", "secondary", "syntax_formula", "semantics_formula", "sentences")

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

    @property
    def sentence(self) -> str:
        """Its first example, if it has one."""
        return self.examples[0].text if self.examples else ""

    @cached_property
    def slots(self) -> Slots:
        """Its roles in their positions, which is what frames are compared by."""
        return slots_of((part.category, part.value, part.features) for part in self.syntax)


class VerbClass(Concept, kind=PMOVN.VerbClass):
    shown = ("id", "source", "version", "parent", "subclasses", "roles", "members", "frames", "links", "file")
    tabulated = ("id", "parent")

    number = text(LG.classNumber)
    parent = optional(PMOVN.subclassOf, lambda: VerbClass)
    subclasses = inverse(PMOVN.subclassOf, lambda: VerbClass)
    members = many(LG.member, lambda: Member)
    roles = ordered(PMO.semRole, lambda: ThematicRole)  # declared and inherited
    frames = many(PMOVN.definesFrame, lambda: SyntacticFrame)

    @property
    def with_subclasses(self) -> list[VerbClass]:
        """The class itself, then all below it."""
        below = (each for subclass in self.subclasses for each in subclass.with_subclasses)
        return VerbClass.list_of([self, *below])

    @property
    def ancestors(self) -> list[VerbClass]:
        """From the top class down."""
        return VerbClass.list_of([*self.parent.ancestors, self.parent] if self.parent else [])

    @property
    def top(self) -> VerbClass:
        return self.parent.top if self.parent else self

    @property
    def inherited_frames(self) -> list[SyntacticFrame]:
        return SyntacticFrame.list_of(frame for ancestor in self.ancestors for frame in ancestor.frames)

    @property
    def all_frames(self) -> list[SyntacticFrame]:
        """Those that its verbs have: the inherited ones, then its own."""
        return SyntacticFrame.list_of(self.inherited_frames + self.frames)


class FrameElement(Linked, kind=PMOFN.FrameElement):
    shown = ("name", "core_type", "description", "semantic_types", "examples")

    name = text(RDFS.label)
    core_type = text(LG.coreType)
    description = text(SKOS.definition)
    semantic_types = names(PMOFN.semType)
    examples = texts(SKOS.example)

    @property
    def is_core(self) -> bool:
        return self.core_type.startswith("Core")

    @cached_property
    def frame(self) -> Frame:
        return Frame.of(self.connection, owner_of(self.key))


class ValencePattern(Node, kind=LG.ValencePattern):
    """`pattern` is in FrameNet's notation: `Buyer.NP.Ext Goods.NP.Obj Seller.PP[from].Dep Money.INI`."""

    shown = ("pattern", "sentences", "example", "spans")
    tabulated = ("pattern", "sentences", "example")

    pattern = text(RDFS.label)
    sentences = number(LG.annotatedSentences)
    example = text(SKOS.example)

    @property
    def units(self) -> list[tuple[str, str, str]]:
        """Each element with its phrase type and its function, which a null instantiation lacks."""
        parts = ([*unit.split("."), "", ""] for unit in self.pattern.split())
        return [(element, phrase, function) for element, phrase, function, *_ in parts]

    @property
    def spans(self) -> list[tuple[str, int, int]]:
        """Where each element, and the target as `rel`, stands in the example."""
        found = re.findall(r"(\S+):(\d+)-(\d+)", self.first(LG.exampleSpans))
        return [(element, int(start), int(end)) for element, start, end in found]


class LexicalUnit(Node, kind=PMOFN.LexicalUnit):
    shown = ("name", "description", "status", "annotated_sentences")

    name = text(RDFS.label)
    lemma = text(LG.lemma)
    pos = text(LG.partOfSpeech)
    description = text(SKOS.definition)
    status = text(LG.unitStatus)
    annotated_sentences = number(LG.annotatedSentences)
    patterns = many(LG.valencePattern, lambda: ValencePattern)  # the commonest first
    frame = one(PMO.evokedConcept, lambda: Frame)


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

    def _nests(self, other: Node) -> bool:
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
    tabulated = ("id", "description")

    elements = ordered(PMO.semRole, lambda: FrameElement)
    semantic_types = names(PMOFN.semType)
    examples = many(LG.example, lambda: Example)
    _units = many(LG.lexicalUnit, lambda: LexicalUnit)
    _core_sets = many(PMOFN.feCoreSet, lambda: _CoreSet)

    @cached_property
    def lexical_units(self) -> list[LexicalUnit]:
        return LexicalUnit.list_of(sorted(self._units, key=lambda unit: unit.name))

    @property
    def core_sets(self) -> list[list[str]]:
        return [[element.name for element in core_set.elements] for core_set in self._core_sets]

    @cached_property
    def relations(self) -> list[FrameRelation]:
        found = (each for end in (LG.child, LG.parent) for each in referrers(self, end, FrameRelation))
        return FrameRelation.list_of(found)
