"""The build: sources to records, records to alignments, both to triples, and triples into a new store."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import cast

from lexgraph import ingest
from lexgraph.align import align
from lexgraph.corpus.summaries import summarise
from lexgraph.corpus.workspace import corpora_in
from lexgraph.curate.workspace import read_workspace
from lexgraph.errors import GraphError, SourceError
from lexgraph.graph import GraphReader
from lexgraph.model import Alignment, Lexicon, Link
from lexgraph.ontology.corpus import write_corpus
from lexgraph.ontology.coverage import write_coverage
from lexgraph.ontology.entries import write_wordnets
from lexgraph.ontology.framenet import write_framenet
from lexgraph.ontology.iris import Iris
from lexgraph.ontology.links import write_gaps, write_links
from lexgraph.ontology.metaframes import write_mappings, write_metaframes
from lexgraph.ontology.numbering import write_numbering
from lexgraph.ontology.provenance import Edition, write_datasets, write_findings
from lexgraph.ontology.rolesets import write_former_rolesets, write_rolesets
from lexgraph.ontology.verbnet import write_verbnet
from lexgraph.ontology.writer import Parts
from lexgraph.pipeline.progress import Progress
from lexgraph.sources.archive import Archive
from lexgraph.sources.pins import PINS
from lexgraph.sparql.connection import Embedded
from lexgraph.store.builds import Build, NewBuild, new_build
from lexgraph.store.source_tables import write_source_tables

# The lexicons that links join, and so those that a finding about a link may quote.
_LINKED_SOURCES = ("propbank", "verbnet", "framenet")


def build_graph(
    folder: Path,
    archives: Sequence[Archive],
    workspace: Path | None,
    iris: Iris,
    progress: Callable[[str], None],
    force: bool = False,
    options: Mapping[str, str] | None = None,
) -> Path:
    """Returns the new build's own folder."""
    step = Progress(progress)
    try:
        with new_build(folder, force) as build, _no_cycle_collection():
            build.options = options or {}
            lexicon = Lexicon()
            for number, archive in enumerate(archives):
                step(f"Reading {archive.source}", "read", number / len(archives))
                lexicon.add(ingest.read(archive))
            _check_wordnet_release(lexicon)
            if workspace:
                lexicon.add(read_workspace(workspace, lexicon))
            parts = Parts(build.loader.append, iris)

            step("Writing the sources' triples", "write")
            _write_lexicon(parts, lexicon)
            parts.close()
            build.loader.load_pending()

            step("Resolving links and aligning arguments", "link")
            # Most links are final early, and the store loads them while rolesets are being compared.
            alignment = align(lexicon, _link_writer(parts, lexicon, step))
            step("Writing the alignment's triples", "write alignment")
            _write_alignment(parts, lexicon, alignment)
            write_source_tables(build.folder, lexicon, alignment.former_rolesets)
            parts.close()
            for corpus in corpora_in(workspace) if workspace else ():
                write_corpus(parts, summarise(corpus, GraphReader(_Unfinished(build, iris))))
            parts.close()
            write_datasets(parts, _editions(archives, lexicon))
            parts.close()
            del lexicon, alignment

            step("Loading the store", "load")
            build.finish(iris.base, parts.closed, parts.words)
    except OSError as error:
        raise GraphError(
            f"cannot write the graph in {folder} ({error}); the last build is untouched"
        ) from error
    step("Opening the graph", "merge", 1)
    return build.folder


class _Unfinished(Embedded):
    """Reads what a build has written so far."""

    def __init__(self, build: NewBuild, iris: Iris) -> None:
        self.build, self.iris = cast(Build, build), iris
        self._match = build.loader.loaded().quads_for_pattern


def build_sample(folder: Path, force: bool = False) -> None:
    """The sample lexicon, through the same pipeline, and without the user's workspace."""
    sample = Path(__file__).parents[1] / "sample"
    archives = [Archive(name, sample / name, "sample") for name in PINS]
    build_graph(folder, archives, None, Iris(), lambda step: None, force)


def _check_wordnet_release(lexicon: Lexicon) -> None:
    version = lexicon.versions.get("wordnet", "3.0")
    if "omw" in lexicon.versions and version not in ("3.0", "sample"):
        raise SourceError(
            f"omw numbers its synsets as WordNet 3.0 does, not {version}: leave it out with --only"
        )


def _write_lexicon(parts: Parts, lexicon: Lexicon) -> None:
    for write in (write_rolesets, write_verbnet, write_framenet, write_wordnets):
        write(parts, lexicon)
    write_findings(parts, lexicon.findings)


def _learnt_from(lexicon: Lexicon) -> list[str]:
    return ["curated"] if "curated" in lexicon.versions else []


def _link_writer(parts: Parts, lexicon: Lexicon, step: Progress) -> Callable[[list[Link]], None]:
    calls = count()

    def write(links: list[Link]) -> None:
        if not next(calls):
            step("Comparing rolesets", "compare")
        write_links(parts, links, _learnt_from(lexicon))

    return write


def _write_alignment(parts: Parts, lexicon: Lexicon, alignment: Alignment) -> None:
    learnt_from = _learnt_from(lexicon)
    write_gaps(parts, alignment.gaps)
    write_metaframes(parts, alignment.metaframes, learnt_from)
    write_mappings(parts, alignment.mappings)
    write_former_rolesets(parts, alignment.former_rolesets)
    write_coverage(parts, lexicon, alignment)
    write_numbering(parts, lexicon, alignment.links)
    quoted = [name for name in _LINKED_SOURCES if name in lexicon.versions]
    for finding in alignment.findings:
        write_findings(
            parts, [finding], quoted + learnt_from if finding.code.endswith("-contradicted") else quoted
        )


def _editions(archives: Sequence[Archive], lexicon: Lexicon) -> list[Edition]:
    editions = []
    for archive in archives:
        pin, version = PINS[archive.source], lexicon.versions[archive.source]
        terms = pin.licence, pin.licence_url, pin.homepage, pin.credit
        editions.append(Edition(pin.name, pin.title, version, archive.digest(), *terms))
    return editions + [Edition(name, f"Your {name}") for name in lexicon.versions if name not in PINS]


@contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """The build makes millions of records and few cycles: looking for them would only slow it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
