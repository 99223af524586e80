"""Where things come from: VoID and PROV for each source, a file and line for each record and defect."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple
from zlib import crc32

from lexgraph import data
from lexgraph.ids import shown_id, source_of
from lexgraph.model import Finding, Location
from lexgraph.ontology.terms import (
    DATASET,
    DCT,
    LG,
    ONTOLEX,
    PMO,
    PROV,
    RDFS,
    VOID,
    XSD,
    integer,
    quoted,
    text,
    under,
)
from lexgraph.ontology.writer import Parts, Writer
from lexgraph.store.builds import FORMAT_VERSION
from lexgraph.store.parts import Identity, Part


class Edition(NamedTuple):
    """The copy of a source that a build read."""

    name: str
    title: str
    version: str = ""
    digest: str = ""
    licence: str = ""
    licence_url: str = ""
    homepage: str = ""
    credit: str = ""
    language: str = ""  # of a lexicon that the user has added


class Datasets(NamedTuple):
    """What the graph was made from, and how much it holds."""

    editions: tuple[Edition, ...] = ()
    triples: Mapping[Identity, int] = {}
    instances: Mapping[tuple[str, str], int] = {}  # by named graph and type

    def plus(self, triples: Mapping[Identity, int], instances: Mapping[tuple[str, str], int]) -> "Datasets":
        sums = Counter(self.triples), Counter(self.instances)
        sums[0].update(triples)
        sums[1].update(instances)
        return Datasets(self.editions, *({key: n for key, n in counts.items() if n} for counts in sums))  # type: ignore[arg-type]


def write_concept(out: Writer, key: str, types: tuple[str, ...], location: Location) -> None:
    """What a roleset, a class and a frame have in common."""
    out.node(
        out.term(key),
        (*types, PMO.SemanticClass, ONTOLEX.LexicalConcept),
        (RDFS.label, quoted(shown_id(key))),
        (LG.source, out.term(f"source:{source_of(key)}")),
        (LG.file, text(location.file)),
    )
    if location.line:
        out.add(out.term(key), (LG.line, integer(location.line)))


def write_line(parts: Parts, key: str, line: int) -> None:
    parts.source(source_of(key)).add(parts.term(key), (LG.line, integer(line)))


def write_findings(parts: Parts, findings: Iterable[Finding], quoting: Sequence[str] = ()) -> None:
    """`quoting` names the other sources that their messages may quote."""
    for finding in findings:
        out = parts.writer("findings", finding.source, *quoting)
        file, line = finding.location
        key = f"finding:{finding.source}/{finding.code}/{file}/{line}"
        if finding.source in ("drafts", "reviews"):  # each is written alone, and may share its line
            key += f"/{crc32(f'{finding.subject} {finding.message}'.encode()):08x}"
        out.node(
            parts.fresh_term(key),
            (LG.Finding,),
            (LG.code, quoted(finding.code)),
            (LG.source, out.term(f"source:{finding.source}")),
            (LG.file, quoted(file)),
            (LG.line, integer(line)),
            (LG.concerns, quoted(finding.subject)),
            (LG.message, quoted(finding.message)),
        )


def write_datasets(parts: Parts, datasets: Datasets) -> None:
    editions = datasets.editions
    out, whole = parts.writer("metadata"), parts.term(DATASET)
    out.node(
        whole,
        (LG.Graph, VOID.Dataset, PROV.Entity),
        (VOID.uriSpace, quoted(parts.iris.base)),
        (VOID.vocabulary, f"<{LG.iri.rstrip('#')}>"),
        (LG.formatVersion, integer(FORMAT_VERSION)),
    )
    _write_citation(out, whole, editions)
    read = {edition.name for edition in editions}
    made = [Edition(graph, graph) for graph in sorted({part[0] for part in datasets.triples} - read)]
    for edition in [*editions, *made]:
        own = [
            Part("", g, reveals, n) for (g, reveals, _), n in datasets.triples.items() if g == edition.name
        ]
        # A derived graph is named wherever any of it goes; its counts only where all of it does.
        shared = set.intersection(*(set(part.reveals) for part in own)) if own else set()
        node = _write_edition(parts.writer("metadata", *({edition.name} & read or shared)), edition)
        if edition.name in read:
            licence = f"<{edition.licence_url}>" if edition.licence_url else None
            parts.writer("metadata", edition.name).add(whole, (PROV.wasDerivedFrom, node))
            parts.writer("metadata", edition.name).shared.add(whole, (DCT.license, licence))
        reveals = {source for part in own for source in part.reveals} | {edition.name} & read
        counts = Counter(
            {kind: n for (graph, kind), n in datasets.instances.items() if graph == edition.name}
        )
        _write_counts(parts.writer("metadata", *reveals), node, counts, sum(part.triples for part in own))


def _write_citation(out: Writer, dataset: str, editions: Iterable[Edition]) -> None:
    """Its version is lexgraph's, and a digest of the sources that were read."""
    from importlib.metadata import version  # slow, and look-ups import this module

    about, creator = data.table("dataset"), under(dataset, "creator")
    digests = sorted(f"{edition.name} {edition.digest}" for edition in editions if edition.digest)
    number = f"{version('lexgraph')}+{sha256(' '.join(digests).encode()).hexdigest()[:8]}"
    citation = f"{about['creator']} ({about['date'][:4]}). {about['title']}, version {number} [Data set]."
    out.add(
        dataset,
        (DCT.title, quoted(about["title"])),
        (DCT.description, text(about["description"], "en")),
        (LG.version, quoted(number)),
        (DCT.issued, f'"{about["date"]}"^^{XSD.date}'),
        (DCT.creator, creator),
        (DCT.rights, text(about["rights"], "en")),
        (DCT.bibliographicCitation, quoted(citation)),
    )
    out.node(creator, (DCT.Agent,), (RDFS.label, quoted(about["creator"])))


def _write_edition(out: Writer, edition: Edition) -> str:
    node = out.term(f"source:{edition.name}")
    out.add(out.term(DATASET), (VOID.subset, node))
    out.node(
        node,
        (LG.Source, VOID.Dataset, PROV.Entity),
        (RDFS.label, quoted(edition.name)),
        (DCT.title, text(edition.title)),
        (LG.version, text(edition.version)),
        (LG.lexiconLanguage, text(edition.language)),
        (LG.digest, text(edition.digest)),
        (DCT.rights, text(edition.licence)),
        (DCT.license, f"<{edition.licence_url}>" if edition.licence_url else None),
        (PROV.hadPrimarySource, f"<{edition.homepage}>" if edition.homepage else None),
        (DCT.bibliographicCitation, text(edition.credit)),
    )
    return node


def _write_counts(out: Writer, dataset: str, instances: Counter[str], triples: int) -> None:
    out.add(dataset, (VOID.triples, integer(triples)))
    for number, (kind, count) in enumerate(sorted(instances.items()), 1):
        partition = under(dataset, f"partition/{number}")
        out.add(dataset, (VOID.classPartition, partition))
        out.add(partition, (VOID["class"], kind), (VOID.entities, integer(count)))
