"""The build: sources to records, records to alignments, both to triples, and triples into a new store."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from lexgraph import ingest
from lexgraph.align.pipeline import align
from lexgraph.errors import GraphError, SourceError
from lexgraph.ids import prefix_of
from lexgraph.model import Lexicon
from lexgraph.ontology.entries import write_wordnets
from lexgraph.ontology.framenet import write_framenet
from lexgraph.ontology.links import write_gaps, write_mappings
from lexgraph.ontology.provenance import Datasets, Edition, write_findings
from lexgraph.ontology.rolesets import write_former_rolesets, write_rolesets
from lexgraph.ontology.terms import Iris
from lexgraph.ontology.verbnet import write_verbnet
from lexgraph.ontology.writer import Parts
from lexgraph.pipeline.progress import Progress
from lexgraph.pipeline.triples import GraphState, no_cycle_collection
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
            lexicon = Lexicon()
            for number, archive in enumerate(archives):
                step(f"Reading {archive.source}", "read", number / len(archives))
                lexicon.add(ingest.read(archive))
            _check_wordnet_release(lexicon)
            if workspace:
                set_workspace(build.folder, workspace)
            parts = Parts(build.loader.append, iris)

            step("Writing the sources' triples", "write")
            _write_lexicon(parts, lexicon)
            parts.close()

            step("Resolving links and aligning arguments", "link")
            _align(build.folder, parts, lexicon, _editions(archives, lexicon), step)
            del lexicon

            step("Loading the store", "load")
            build.loader.finish(
                lambda n, total: step(f"Merging index {n + 1} of {total}", "merge", n / total)
            )
            build.finish(iris.base, parts.closed, parts.words)
    except OSError as error:
        raise GraphError(
            f"cannot write the graph in {folder} ({error}); the last build is untouched"
        ) from error
    step("Opening the graph", "merge", 1)
    return build.folder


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


def _align(
    folder: Path, parts: Parts, lexicon: Lexicon, editions: tuple[Edition, ...], step: Progress
) -> None:
    """Write the alignment's triples, and the records from which edits will go on."""

    def write_links() -> None:
        state.write(parts, "links")  # they load while the rolesets are compared
        step("Comparing rolesets", "compare")

    state = GraphState()
    alignment = align(lexicon, state, write_links)
    step("Writing the alignment's triples", "write alignment")
    state.count_links()
    state.write(parts, "metaframes", "class links", "coverage")
    write_mappings(parts, alignment.mappings)
    write_gaps(parts, alignment.gaps)
    write_former_rolesets(parts, alignment.former_rolesets)
    for finding in alignment.findings:
        write_findings(parts, [finding], state.quoted_by(finding))
    parts.close()

    triples: Counter[Identity] = Counter()
    for part in parts.closed:
        triples[part.identity] += part.triples
    instances = {(graph, kind): n for graph, kinds in parts.instances.items() for kind, n in kinds.items()}
    state.datasets.put("", Datasets(editions).plus(triples, instances))
    state.write(parts, "datasets")
    parts.close()

    state.fixed.put("ids", {search_key(r.id): r.key for r in lexicon.rolesets if prefix_of(r.key) != "nb"})
    state.fixed.put("glosses", {s.key: s.gloss for s in lexicon.synsets if s.key.endswith("-v")})
    save_records(folder, list(state.changes()))
    write_source_tables(folder, lexicon, alignment.former_rolesets)


def _editions(archives: Sequence[Archive], lexicon: Lexicon) -> tuple[Edition, ...]:
    editions = []
    for archive in archives:
        pin, version = PINS[archive.source], lexicon.versions[archive.source]
        terms = pin.licence, pin.licence_url, pin.homepage, pin.credit
        editions.append(Edition(pin.name, pin.title, version, archive.digest(), *terms))
    return tuple(editions)
