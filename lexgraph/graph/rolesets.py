"""Rolesets and their parts."""

from __future__ import annotations

from functools import cached_property
from typing import ClassVar

from lexgraph.graph.examples import Example
from lexgraph.graph.links import Concept, Linked
from lexgraph.graph.node import Node, inverse, many, names, optional, referrers, text, texts
from lexgraph.ids import name_of, owner_of
from lexgraph.ontology.terms import LG, LIME, PMO, RDFS, SKOS


class Role(Linked, kind=LG.Role):
    shown = ("label", "description", "native_description", "tag", "note", "native_note", "links", "unlinked")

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
        return Roleset(self.connection, self.connection.iris.iri(owner_of(self.key)))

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


class Roleset(Concept, kind=LG.Roleset):
    shown = (
        *("id", "source", "version", "language", "lemma", "description", "native_description", "roles"),
        *("aliases", "argument_aliases", "patterns", "links", "examples", "used_in", "flags", "batch"),
        *("copy_group", "seed", "former_rolesets", "notes", "native_notes", "file", "line"),
    )

    language = text(LIME.language)
    lemma = text(LG.lemma)
    native_description = text(LG.nativeDefinition)
    roles = many(PMO.semRole, lambda: Role)
    aliases = many(LG.alias, lambda: Alias)
    argument_aliases = many(LG.argumentAlias, lambda: ArgumentAlias)
    patterns = many(LG.pattern, lambda: Pattern)
    examples = many(LG.example, lambda: Example)
    used_in = texts(LG.usedIn)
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

    def role(self, label: str) -> Role | None:
        return next((role for role in self.roles if role.name == label.strip().upper()), None)
