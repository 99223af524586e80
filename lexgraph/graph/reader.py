"""Every question that the graph answers by itself. `lexgraph.Graph` adds the capabilities."""

from __future__ import annotations

from dataclasses import asdict
from typing import cast

from lexgraph.errors import GraphError, LexgraphError
from lexgraph.graph.alignments import Alignment, Translations, align, translate
from lexgraph.graph.alternations import (
    Alternation,
    Alternations,
    alternation,
    alternations_of,
    find_alternation,
    index,
)
from lexgraph.graph.comparing import Comparison, class_meant, nearest_classes, shared_verbs
from lexgraph.graph.connection import Connection, Embedded
from lexgraph.graph.corpus_usage import CorpusUsage, usages
from lexgraph.graph.findings import Finding, finding_counts, findings
from lexgraph.graph.lexicon import Frame, Roleset, VerbClass
from lexgraph.graph.links import Concept, Source, Threshold
from lexgraph.graph.metaframes import memberships
from lexgraph.graph.names import find_metaframe
from lexgraph.graph.node import Node, node_at
from lexgraph.graph.search import Hit, identify, search
from lexgraph.graph.tables import Table, Tables, checked_relation, metaframes_of
from lexgraph.graph.valence import unit_table, units_called
from lexgraph.graph.verb_rows import Verbs
from lexgraph.graph.verb_table import VerbTable
from lexgraph.languages import language_tag
from lexgraph.listing import Listing, cut
from lexgraph.ontology.terms import LG
from lexgraph.places import PathLike
from lexgraph.store.builds import Build
from lexgraph.tabular import FlatTable, PairCounts, RecordList


class GraphReader:
    """Answers from one state of the graph until it is refreshed. Ids may be spelt as people type them."""

    # Why the graph is as it last was, and lacks the latest changes to the workspace. Empty if it has them.
    problem = ""

    def __init__(self, connection: Connection, workspace: PathLike | None = None) -> None:
        self.connection = connection
        self.workspace = workspace

    def refresh(self) -> None:
        """Answer from the graph as it is now. Whatever changes the workspace calls this afterwards."""

    def roleset(self, id: str) -> Roleset:
        return cast(Roleset, identify(self.connection, id, Roleset).thing)

    def verb_class(self, id: str) -> VerbClass:
        return cast(VerbClass, identify(self.connection, id, VerbClass).thing)

    def frame(self, id: str) -> Frame:
        return cast(Frame, identify(self.connection, id, Frame).thing)

    def identify(self, id: str) -> Hit[Concept]:
        """A roleset, class or frame as `.thing`, with a `.note` if the id has been renamed."""
        return identify(self.connection, id)

    def node(self, key: str) -> Node | None:
        """Anything at all by its exact key, such as `pb:buy.01.ARG0` or `mf:fn.Commerce_buy`."""
        return node_at(self.connection, self.connection.iris.iri(key))

    def search(self, text: str, lang: str | None = None, limit: int | None = 50) -> Listing[Hit[Node]]:
        """Exact matches first. With `lang`, the text is a word of that language."""
        fields = "id", "kind", "source", "match", "word", "argument", "note", "description"
        return cut(search(self.connection, text, lang), limit, fields=fields)

    def align(
        self, left: str, right: str, *, stated_only: bool = False, min_confidence: float | None = None
    ) -> Alignment:
        """How two rolesets are related, and the arguments that name the same participant."""
        return align(self.roleset(left), self.roleset(right), Threshold(stated_only, min_confidence))

    def metaframes(
        self,
        id: str,
        *,
        relation: str | None = None,
        stated_only: bool = False,
        min_confidence: float | None = None,
    ) -> Tables:
        """The metaframes of a roleset, class or frame, nearest first; or the one with this id.

        Their rows are grouped by relation to the roleset, or else to the metaframe's leading member.
        """
        relation, threshold = checked_relation(relation), Threshold(stated_only, min_confidence)
        if named := find_metaframe(self.connection, id):
            return Tables([Table(named, None, relation, threshold)])
        thing = self.identify(id).thing
        found = (
            [m.metaframe for m in memberships(thing)] if isinstance(thing, Roleset) else metaframes_of(thing)
        )
        return Tables(Table(metaframe, thing, relation, threshold) for metaframe in found)

    def translate(
        self,
        id: str,
        to: str | None = None,
        *,
        stated_only: bool = False,
        min_confidence: float | None = None,
    ) -> Translations:
        """Best first. `min_confidence` < 0.5 adds suggestions.

        Without `to`, English is translated into every other language, and another language into English.
        For a language that has no lexicon, these are its wordnet's verbs, which have no roles.
        """
        language = language_tag(to) if to else None
        return translate(self.roleset(id), language, Threshold(stated_only, min_confidence))

    def alternations(
        self,
        verb_or_class: str,
        *,
        subclasses: bool = False,
        stated_only: bool = False,
        min_confidence: float | None = None,
    ) -> Alternations:
        """Those that VerbNet lists for a word, a roleset or a class. `subclasses` adds those below it."""
        threshold = Threshold(stated_only, min_confidence)
        return alternations_of(self.connection, verb_or_class, subclasses, threshold)

    def alternation(self, name: str) -> Alternation:
        """One of Levin's alternations, with its classes and verbs."""
        return alternation(self.connection, name)

    def alternation_index(self) -> FlatTable:
        """Every alternation, in Levin's order."""
        return index(self.connection)

    def compare(self, left: str, right: str) -> Comparison:
        """What tells two verb classes apart, and what they share. Subclasses are counted in."""
        return Comparison(class_meant(self.connection, left), class_meant(self.connection, right))

    def nearest_classes(self, verb_class: str) -> FlatTable:
        """The top classes that are most like it in frames, alternations, roles and semantic predicates."""
        return nearest_classes(class_meant(self.connection, verb_class))

    def shared_verbs(self, verb_class: str, other: str | None = None) -> FlatTable:
        """Its verbs that are also in the other class, or without one, in any other top class."""
        return shared_verbs(
            *(class_meant(self.connection, id) for id in (verb_class, other) if id is not None)
        )

    def valence_patterns(self, unit_or_frame: str) -> FlatTable:
        """FrameNet's own patterns, of the lexical units with a name such as `buy.v`, or of a frame's."""
        units = units_called(self.connection, unit_or_frame) if "." in unit_or_frame else []
        return unit_table(units or self.frame(unit_or_frame).lexical_units)

    def table(self, id: str, *, stated_only: bool = False, min_confidence: float | None = None) -> VerbTable:
        """A row for each verb of a class, frame, metaframe or alternation. A roleset means its metaframe."""
        verbs = self.listed_verbs(id, Threshold(stated_only, min_confidence))
        return VerbTable(verbs, verbs.english)

    def listed_verbs(self, id: str, threshold: Threshold) -> Verbs:
        """What `table` starts from, for those who want only some of its rows."""
        name = id.strip()
        if found := find_alternation(self.connection, name):
            return Verbs(found, threshold)
        thing = find_metaframe(self.connection, id) or self.identify(id).thing
        if isinstance(thing, VerbClass | Frame):
            return Verbs(thing, threshold)
        for table in self.metaframes(id, **asdict(threshold)):
            return Verbs(table, threshold)
        raise LexgraphError(
            f"{name} is in no metaframe: give a class, a frame, a metaframe or an alternation"
        )

    def usage(self, id: str) -> RecordList[CorpusUsage]:
        """The graph's summary of a roleset or frame in each corpus."""
        fields = "corpus", "profile.id", "profile.instances", "profile.guessed"
        return RecordList(usages(self.identify(id).thing), fields)

    @property
    def build(self) -> Build:
        """The local build, whose files exports and corpus answers start from."""
        if not isinstance(self.connection, Embedded):
            raise GraphError("this needs the built graph's own files: give its folder instead of an endpoint")
        return self.connection.build

    def sources(self) -> RecordList[Source]:
        """Versions, licences and counts: of each source, and of what the build derived."""
        iris = self.connection.instances(LG.Source)
        found = (Source(self.connection, iri) for iri in iris)
        return Source.list_of(sorted(found, key=lambda source: (not source.version, source.id)))

    def findings(
        self, code: str | None = None, source: str | None = None, id: str | None = None
    ) -> RecordList[Finding]:
        """Defects in the sources, by file and line. `id` keeps those of one thing and its parts."""
        source = source and source.strip().lower()
        if source and source not in (known := [found.id for found in self.sources()]):
            raise LexgraphError(f"the graph has no source {source!r}; it has {', '.join(known)}")
        about = self.identify(id).thing if id else None
        return RecordList(findings(self.connection, code, source, about), Finding._fields)

    def finding_counts(self) -> PairCounts:
        return PairCounts(finding_counts(self.connection)).named("source", "code", "findings")
