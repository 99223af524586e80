"""The build: sources to records, records to alignments, both to triples, and triples into a new store."""

import gc
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from lexgraph import ingest
from lexgraph.errors import GraphError, SourceError
from lexgraph.ids import prefix_of
from lexgraph.model import AlignedLexicon, Lexicon
from lexgraph.ontology.links import write_gaps, write_mappings
from lexgraph.ontology.premon import verb_units
from lexgraph.ontology.provenance import Datasets, Edition, write_findings
from lexgraph.ontology.rolesets import write_former_rolesets
from lexgraph.ontology.terms import Iris
from lexgraph.ontology.writer import Parts
from lexgraph.pipeline.progress import Progress
from lexgraph.pipeline.second_process import writing_sources
from lexgraph.pipeline.triples import GraphState, code_digest, no_cycle_collection
from lexgraph.sources import PINS, Archive
from lexgraph.store.builds import new_build, set_workspace
from lexgraph.store.parts import Identity
from lexgraph.store.records import save_records
from lexgraph.store.source_tables import write_source_tables
from lexgraph.text import search_key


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
        with new_build(folder, force) as build, no_cycle_collection():
            build.options = options or {}
            if workspace:
                set_workspace(build.folder, workspace)
            parts, state = Parts(build.loader.append, iris, build.loader.append_repeated), GraphState()
            with writing_sources(archives, iris, build.loader) as written:
                lexicon = _read(archives, step)
                step("resolve")
                from lexgraph.align import pipeline as aligner  # slow, so the second process starts first
                from lexgraph.corpus.fit_evidence import write_evidence

                alignment, inference = aligner.link(lexicon, state, step)
                step("write links")
                parts.closed, parts.instances, parts.words, digests, sentences = written.result()
            _check_unchanged(archives, [shared for shared, _ in digests])

            # Each stage's triples are written as soon as they are final, and load during the next one.
            _write_links(parts, state, lexicon, alignment)
            step("fit")  # here, as its matrices would come on top of the peak of memory later
            write_source_tables(build.folder, lexicon, alignment.former_rolesets)
            write_evidence(build.folder, lexicon, sentences)
            del sentences, written
            step("describe")
            mappings = aligner.compare(lexicon, state, inference, step)
            del inference  # its features take much memory
            write_mappings(parts, mappings)
            del mappings
            step("place")
            aligner.place(state)
            step("write alignment")
            _write_alignment(parts, state)
            _write_datasets(parts, state, _editions(archives, [whole for _, whole in digests], lexicon))

            # What makes no triples comes last, while other threads load them and merge the indexes.
            step("load")
            build.loader.start_load()
            _keep_for_edits(state, lexicon)
            del lexicon, alignment
            with build.loader.merging():
                step("records")
                save_records(build.folder, list(state.changes()))
                for table in state.tables.values():
                    table.clear()
                    table.before.clear()
                gc.collect()  # it would otherwise happen after the merge
                step("merge")
            build.finish(iris.base, parts.closed, parts.words)
    except OSError as error:
        raise GraphError(
            f"cannot write the graph in {folder} ({error}); the last build is untouched"
        ) from error
    step("open")
    return build.folder


def build_sample(folder: Path, force: bool = False) -> None:
    """The sample lexicon, through the same pipeline, and without the user's workspace."""
    sample = Path(__file__).parents[1] / "sample"
    archives = [Archive(name, sample / name, "sample") for name in PINS]
    build_graph(folder, archives, None, Iris(), lambda step: None, force)


def _read(archives: Sequence[Archive], step: Progress) -> Lexicon:
    lexicon = Lexicon()
    for number, archive in enumerate(archives):
        step("read", archive.source, number / len(archives))
        lexicon.add(ingest.read(archive))
    version = lexicon.versions.get("wordnet", "3.0")
    if "omw" in lexicon.versions and version not in ("3.0", "sample"):
        raise SourceError(
            f"omw numbers its synsets as WordNet 3.0 does, not {version}: leave it out with --only"
        )
    return lexicon


def _check_unchanged(archives: Sequence[Archive], digests: Sequence[str]) -> None:
    for archive, digest in zip(archives, digests, strict=True):
        if archive.digest() != digest:
            raise SourceError(f"{archive.path} changed while it was read: build again")


def _write_links(parts: Parts, state: GraphState, lexicon: Lexicon, alignment: AlignedLexicon) -> None:
    state.fixed.put("verb units", verb_units(lexicon.frames))
    state.write(parts, "links")
    write_gaps(parts, alignment.gaps)
    write_former_rolesets(parts, alignment.former_rolesets)
    write_findings(parts, lexicon.findings)
    for finding in alignment.findings:
        write_findings(parts, [finding], state.quoted_by(finding))


def _write_alignment(parts: Parts, state: GraphState) -> None:
    state.write(parts, "metaframes", "mappings")
    state.count_links()
    state.write(parts, "class links", "coverage")
    parts.close()


def _write_datasets(parts: Parts, state: GraphState, editions: tuple[Edition, ...]) -> None:
    triples: Counter[Identity] = Counter()
    for part in parts.closed:
        triples[part.identity] += part.triples
    instances = {(graph, kind): n for graph, kinds in parts.instances.items() for kind, n in kinds.items()}
    state.datasets.put("", Datasets(editions).plus(triples, instances))
    state.write(parts, "datasets")
    parts.close()


def _keep_for_edits(state: GraphState, lexicon: Lexicon) -> None:
    state.fixed.put("code", code_digest())
    state.fixed.put("ids", {search_key(r.id): r.key for r in lexicon.rolesets if prefix_of(r.key) != "nb"})
    state.fixed.put("glosses", {s.key: s.gloss for s in lexicon.synsets if s.key.endswith("-v")})


def _editions(archives: Sequence[Archive], digests: Sequence[str], lexicon: Lexicon) -> tuple[Edition, ...]:
    editions = []
    for archive, digest in zip(archives, digests, strict=True):
        pin, version = PINS[archive.source], lexicon.versions[archive.source]
        terms = pin.licence, pin.licence_url, pin.homepage, pin.credit
        editions.append(Edition(pin.name, pin.title, version, digest, *terms))
    return tuple(editions)
