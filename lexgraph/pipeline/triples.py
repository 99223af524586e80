"""The triples that an edit can change, as a function of the records. A build and an edit both write by it."""

import gc
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from lexgraph.align.state import Corrected, Links, Load, Records
from lexgraph.curate.workspace import DraftFileRecords, DraftRecords, LexiconRecords, WorkspaceState
from lexgraph.ids import owner_of, prefix_of
from lexgraph.model import DirectMapping, Finding, Lexicon, Link, Metaframe
from lexgraph.ontology.corpus import write_corpus
from lexgraph.ontology.links import (
    coverage_of,
    revealed_by,
    write_coverage,
    write_gaps,
    write_links,
    write_mappings,
    write_membership,
    write_metaframe,
    write_relation,
    write_unsettled,
)
from lexgraph.ontology.premon import Words, write_premon_mappings
from lexgraph.ontology.provenance import Datasets, Edition, write_datasets, write_findings, write_line
from lexgraph.ontology.rolesets import write_rolesets
from lexgraph.ontology.surveys import write_renumbered, write_uneven
from lexgraph.ontology.terms import RDF, Iris
from lexgraph.ontology.writer import COMMON_PREFIXES, Parts
from lexgraph.store.parts import Identity
from lexgraph.text import search_key
from lexgraph.usage import Summary

# A function that writes some triples, and its arguments after the parts. No two write the same triple,
# unless it is a common one.
WriteCall = tuple[Any, ...]

# The lexicons that links join, and so those that a finding about a link may quote.
_LINKED_SOURCES = ("propbank", "verbnet", "framenet")


class GraphState(WorkspaceState):
    """With the counts and summaries that the graph stores because a query would be slow to work them out."""

    def __init__(self, load: Load = lambda table, key: None) -> None:
        super().__init__(load)
        # By top class, the links from PropBank's roles into its tree.
        self.class_links: Records[tuple[Link, ...]] = self.table("class links", ())
        self.corpora: Records[Summary | None] = self.table("corpora", None)  # by name
        # These two have one record each, with an empty key.
        self.coverage: Records[tuple[tuple[str, ...], Mapping[tuple[str, ...], int]]] = self.table(
            "coverage", ((), {})
        )
        self.datasets = self.table("datasets", Datasets())
        # By line, how many calls of each part have written it since the build.
        self.common: Records[Mapping[Identity, int]] = self.table("common", {})

        self.written: dict[str, Callable[[str, Any], Collection[WriteCall]]] = {
            "links": self._of_links,
            "class links": lambda key, links: [(write_uneven, self.inventory.classes, links)],
            "metaframes": self._of_metaframe,
            "corrections": self._of_corrections,
            "mappings": self._of_mapping,
            "lexicons": self._of_lexicon,
            "drafts": self._of_draft,
            "draft files": self._of_draft_file,
            "stale reviews": lambda key, findings: {(write_findings, (finding,)) for finding in findings},
            "coverage": lambda key, coverage: [(write_coverage, *coverage)],
            "corpora": lambda key, summary: [(write_corpus, summary)] if summary else [],
            "datasets": lambda key, datasets: [(write_datasets, datasets)],
        }

    def calls(self, table: str, key: str, record: Any) -> Collection[WriteCall]:
        return self.written[table](key, record)

    def write(self, parts: Parts, *tables: str) -> None:
        """All of a new build's records in these tables."""
        for name in tables:
            table = self.tables[name]
            for key in sorted(table.before):
                for write, *arguments in self.calls(name, key, table[key]):
                    write(parts, *arguments)

    def changes(self) -> Iterator[tuple[str, str, object]]:
        return ((name, key, table[key]) for name, table in self.tables.items() for key in table.before)

    def quoted_by(self, finding: Finding) -> tuple[str, ...]:
        """The sources that a finding about a link may quote."""
        quoted = tuple(name for name in _LINKED_SOURCES if name in self.targets.versions)
        return quoted + self.learnt_from if finding.code.endswith("-contradicted") else quoted

    def editions(self) -> tuple[Edition, ...]:
        built = (edition for edition in self.datasets[""].editions if edition.name in self.targets.versions)
        added = (
            Edition(
                name,
                one.title or name,
                one.version,
                digest,
                one.licence,
                credit=one.credit,
                language=one.language,
            )
            for name, (one, digest) in sorted(self.added[""].items())
        )
        return (*built, *added, *(Edition(name, f"Your {name}") for name in self.own_sources()))

    def count_links(self) -> None:
        """Bring `coverage` and `class_links` up to date."""
        counts = Counter(self.coverage[""][1])
        for key in {*self.rolesets.before, *self.links.before, *self.placed.before, *self.corrected.before}:
            was_member = any({**self.placed.old(key).placements, **self.corrected.old(key)}.values())
            counts.subtract(coverage_of(self.rolesets.old(key), self.links.old(key).all, was_member))
            counts.update(coverage_of(self.rolesets[key], self.links[key].all, bool(self.members(key))))
        self.coverage.put("", ((*self.targets.versions, *self.languages, *self.own_sources()), dict(+counts)))

        trees: dict[str, list[Link]] = defaultdict(list)
        for key, old in self.links.before.items():
            for is_new, links in enumerate((old.all, self.links[key].all)) if prefix_of(key) == "pb" else ():
                for link in links:
                    if link.relation == "thematicRole" and link.status == "accepted":
                        trees[self.inventory.top(owner_of(link.object))] += [link] * is_new
        for top, new in trees.items():
            kept = [link for link in self.class_links[top] if owner_of(link.subject) not in self.links.before]
            self.class_links.put(top, tuple(sorted(kept + new)))

    def _of_links(self, key: str, links: Links) -> list[WriteCall]:
        return [
            (write_links, links.all, self.learnt_from),
            (write_premon_mappings, links.all, self._words),
            (write_renumbered, links.all),
        ]

    @cached_property
    def _words(self) -> Words:
        def verb_unit(frame: str, lemma: str) -> str:
            return str(self.fixed["verb units"].get((frame, search_key(lemma)), ""))

        return Words(self.inventory.classes, self.rolesets.__getitem__, verb_unit)

    def _of_metaframe(self, id: str, metaframe: Metaframe | None) -> Collection[WriteCall]:
        if not metaframe:
            return ()
        reveals, members = revealed_by(metaframe, self.learnt_from), metaframe.members
        sources = {member.roleset: member.sources for member in members}
        bare = metaframe._replace(members=(), relations=())
        return dict.fromkeys(
            [
                (write_metaframe, bare, len(members), reveals),
                *((write_membership, id, member, reveals) for member in members),
                *(
                    (
                        write_relation,
                        id,
                        left,
                        relation,
                        right,
                        reveals + sources.get(left, ()) + sources.get(right, ()),
                    )
                    for left, relation, right in metaframe.relations
                ),
            ]
        )

    def _of_corrections(self, id: str, corrected: Corrected) -> set[WriteCall]:
        return {(write_unsettled, *keys) for keys in corrected.unsettled}

    def _of_mapping(self, key: str, own: tuple[DirectMapping, ...] | None) -> list[WriteCall]:
        if own is None:
            own = tuple(filter(None, [self.unreviewed_mapping(*key.split("\t"))]))
        return [(write_mappings, own)]

    def _of_lexicon(self, name: str, lexicon: LexiconRecords | None) -> list[WriteCall]:
        if not lexicon:
            return []
        quoted = tuple(name for name in _LINKED_SOURCES if name in self.targets.versions)
        rolesets = _write_rolesets, lexicon.rolesets, lexicon.predicates
        return [rolesets, (write_gaps, lexicon.gaps), (write_findings, lexicon.findings, quoted)]

    def _of_draft(self, key: str, draft: DraftRecords | None) -> set[WriteCall]:
        if not draft:
            return set()
        # Its line stands apart, as an edit to one draft of a batch moves all those below it.
        roleset, line = draft.roleset, draft.roleset.location.line
        return {
            (_write_rolesets, (roleset._replace(location=roleset.location._replace(line=0)),), ()),
            (write_line, key, line),
            (write_gaps, draft.gaps),
            *((write_findings, (finding,), self.quoted_by(finding)) for finding in draft.findings),
        }

    def _of_draft_file(self, name: str, file: DraftFileRecords) -> set[WriteCall]:
        findings = {(write_findings, (finding,)) for finding in file.findings}
        return findings | {(_write_rolesets, (), (predicate,)) for predicate in file.predicates}


def _write_rolesets(parts: Parts, rolesets: tuple[Any, ...], predicates: tuple[Any, ...]) -> None:
    write_rolesets(parts, Lexicon(rolesets=list(rolesets), predicates=list(predicates)))


class Difference:
    """Between the triples of some calls before an edit, and after it.

    A *common* triple is one that several calls may write, such as those of a lexical entry.
    """

    def __init__(self, iris: Iris) -> None:
        self._iris, self._term = iris, cache(iris.term)
        self._common_starts = tuple(iris.term(prefix)[:-1].encode() for prefix in COMMON_PREFIXES)
        self._old: dict[Identity, list[bytes]] = defaultdict(list)
        self._new: dict[Identity, list[bytes]] = defaultdict(list)
        self._common: dict[bytes, Counter[Identity]] = defaultdict(Counter)
        self._kinds: dict[bytes, str] = {}  # for a common line that gives a counted type, that type
        self.waiting = 0  # lines since `take_lines`
        self.triples: Counter[Identity] = Counter()
        self.instances: Counter[tuple[str, str]] = Counter()  # by graph and type
        self.words: Counter[str] = Counter()

    def add(self, old: Collection[WriteCall], new: Collection[WriteCall]) -> None:
        for sign, calls, others in (-1, old, new), (1, new, old):
            for call in calls:
                if call not in others:
                    self._write(call, sign)

    def _write(self, call: WriteCall, sign: int) -> None:
        files: dict[str, list[bytes]] = defaultdict(list)
        parts = Parts(lambda file, lines: files[file].extend(lines.splitlines(True)), self._iris)
        parts.term = self._term
        call[0](parts, *call[1:])
        parts.close()
        self.words.update(dict.fromkeys(parts.words, sign))
        for graph, kinds in parts.instances.items():
            self.instances.update({(graph, kind): sign * count for kind, count in kinds.items()})
        is_common = call[0] is write_unsettled
        for part in parts.closed:
            identity, own = part.identity, (self._new if sign > 0 else self._old)[part.identity]
            start = len(own)
            for line in files[part.file]:
                if not (is_common or line.startswith(self._common_starts)):
                    own.append(line)
                    continue
                self._common[line][identity] += sign
                kind = line.decode().partition(f" {RDF.type} ")[2].removesuffix(" .\n")
                if kind in parts.instances[part.graph]:
                    self._kinds[line] = kind
                    self.instances[part.graph, kind] -= sign
            self.triples[identity] += sign * (len(own) - start)
            self.waiting += len(own) - start

    def take_lines(self) -> tuple[set[bytes], set[bytes]]:
        """Those that go and those that come, but for the common ones. They are then forgotten."""
        old, new = ({line for lines in side.values() for line in lines} for side in (self._old, self._new))
        self._old.clear()
        self._new.clear()
        self.waiting = 0
        return old - new, new - old

    def settle_common(self, writers: Records[Mapping[Identity, int]]) -> dict[bytes, bool]:
        """Count the common lines' writers. Returns those that now have some and had none, or the reverse."""
        found = {}
        for line, changes in self._common.items():
            before = writers[line.decode()]
            after = Counter(before)
            after.update(changes)
            writers.put(line.decode(), {part: count for part, count in after.items() if count})
            for part in changes:
                change = (after[part] > 0) - (before.get(part, 0) > 0)
                self.triples[part] += change
                if line in self._kinds:
                    self.instances[part[0], self._kinds[line]] += change
            if (is_needed := max(after.values()) > 0) != (max(before.values(), default=0) > 0):
                found[line] = is_needed
        return found

    def by_part(self) -> tuple[dict[Identity, set[bytes]], dict[Identity, list[bytes]]]:
        """What to leave out of each of the build's parts, and what to add. No common line is left out."""
        removed = {part: set(lines).difference(self._new[part]) for part, lines in self._old.items()}
        added = defaultdict(
            list, {part: sorted(set(lines).difference(self._old[part])) for part, lines in self._new.items()}
        )
        for line, changes in sorted(self._common.items()):
            for (graph, reveals, overlaps), count in changes.items():
                if count > 0:
                    added[graph, reveals, overlaps].append(line)
        return removed, added


@cache
def code_digest() -> str:
    """Of the code that makes records and their triples. By other code, an edit would remove wrong ones."""
    package, patterns = (
        Path(__file__).parents[1],
        ("align/*.py", "ontology/*.py", "model.py", "mappings.py", "pipeline/triples.py"),
    )
    files = sorted(file for pattern in patterns for file in package.glob(pattern))
    return sha256(b"".join(file.read_bytes().replace(b"\r", b"") for file in files)).hexdigest()


@contextmanager
def no_cycle_collection() -> Iterator[None]:
    """Records come in millions and make few cycles: looking for those would only take time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
