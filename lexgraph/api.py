"""The ways in: `open`, `build` and their `Graph`. What each needs is imported when it is called."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from lexgraph import places
from lexgraph.errors import GraphError, LexgraphError, warn
from lexgraph.graph import GraphReader
from lexgraph.graph.connection import Connection, Embedded
from lexgraph.graph.links import Threshold
from lexgraph.graph.valence import Valence, valence
from lexgraph.listing import some
from lexgraph.ontology.terms import DEFAULT_BASE, Iris
from lexgraph.pipeline import following
from lexgraph.places import PathLike
from lexgraph.store.builds import Build, clear_old_generations
from lexgraph.tabular import RecordList

if TYPE_CHECKING:
    from typing import BinaryIO

    import rdflib

    from lexgraph.annotate.api import Tasks
    from lexgraph.conversion.converting import Converted
    from lexgraph.corpus.api import Corpora
    from lexgraph.curate.drafts import Drafts
    from lexgraph.curate.expand import Proposal
    from lexgraph.curate.lexicons import Lexicons
    from lexgraph.curate.proposals import Proposals
    from lexgraph.curate.reviews import Reviews
    from lexgraph.export.mapping import PropBankMapping
    from lexgraph.label.api import Labeller
    from lexgraph.sparql.results import Result
    from lexgraph.store.parts import Triples
    from lexgraph.validation import Validation


class Graph(GraphReader):
    """The lexicon, with your reviews, drafts and corpora. Ids may be spelt as people type them."""

    def __init__(
        self, connection: Connection, workspace: PathLike | None = None, corpora: bool = True
    ) -> None:
        self._given_workspace, self._has_corpora = workspace, corpora
        if isinstance(connection, Embedded):
            workspace = following.workspace_of(connection.build, workspace)
        super().__init__(connection, workspace)
        self._passed_over: list[str] = []

    def refresh(self) -> None:
        """Answer from the newest build, with the workspace as it is now. Your own edits call this."""
        if not isinstance(self.connection, Embedded):
            return
        old = self.connection.build
        newest = old if old.is_current() else Build(old.folder.parent)
        new = following.in_step(newest, self._given_workspace, self._has_corpora)
        self.problem = ""
        if new is not old:
            self.connection = Embedded(new)
            vars(self).pop("triples", None)
            del old, newest  # each holds its generation open
            clear_old_generations(new)
            self._report_passed_over()

    def _report_passed_over(self) -> None:
        """Or else a renamed file would bring rejected links back in silence."""
        workspace = places.workspace_folder(self.workspace)
        reported, self._passed_over = self._passed_over, following.passed_over(workspace)
        if self._passed_over and self._passed_over != reported:
            warn(
                f"Not read in the workspace {workspace}: {some(self._passed_over)}. "
                f"The graph takes in {places.REVIEWS_FILE} and {places.DRAFTS_FOLDER}/*.xml."
            )

    def query(self, name_or_text: str, /, **params: object) -> Result:
        """Run a query from the catalogue, or SPARQL of your own. Parameters are bound, never pasted in."""
        from lexgraph.sparql.running import run

        return run(self.connection, name_or_text, params)

    @cached_property
    def triples(self) -> Triples:
        """What `export` and `publish` start from."""
        from lexgraph.pipeline.generation import triples_of

        if self.problem:
            raise GraphError(self.problem)
        named = self._given_workspace
        if named and not self.build.generation and not places.workspace_folder(named).is_dir():
            warn(f"The workspace {named} does not exist, so there are no reviews, drafts or corpora.")
        return triples_of(self.build)

    @property
    def reviews(self) -> Reviews:
        """Your verdicts on links and alignments, which outrank the sources and the model."""
        from lexgraph.curate.reviews import Reviews

        return Reviews(self)

    @property
    def drafts(self) -> Drafts:
        """The rolesets that you are writing."""
        from lexgraph.curate.drafts import Drafts

        return Drafts(self)

    @property
    def lexicons(self) -> Lexicons:
        """The PropBanks of other languages that you have added."""
        from lexgraph.curate.lexicons import Lexicons

        return Lexicons(self)

    @property
    def proposals(self) -> Proposals:
        """Start a lexicon: rolesets proposed for another language, for you to accept, correct or reject."""
        from lexgraph.curate.proposals import Proposals

        return Proposals(self, self.corpora.verb_uses)

    def expand(self, verbs: Iterable[str] = (), verb_class: str | None = None) -> RecordList[Proposal]:
        """Propose rolesets for verbs that lack one."""
        from lexgraph.curate.expand import Proposal, expand

        return RecordList(expand(self, verbs, verb_class), Proposal._fields)

    @cached_property
    def corpora(self) -> Corpora:
        """The workspace's annotated text: add it, and ask for profiles, concordances and statistics."""
        from lexgraph.corpus.api import Corpora

        return Corpora(self.workspace if self._has_corpora else os.devnull, self)

    @property
    def tasks(self) -> Tasks:
        """Annotation tasks: make one, label and adjudicate its occurrences, and export the result."""
        from lexgraph.annotate.api import Tasks

        return Tasks(self)

    def valence(
        self,
        id: str,
        *,
        corpora: Iterable[str] | str = (),
        stated_only: bool = False,
        min_confidence: float | None = None,
    ) -> Valence:
        """A roleset's patterns in VerbNet, FrameNet, WordNet and the corpora, all in its own numbers."""
        roleset = self.roleset(id)
        threshold = Threshold(stated_only, min_confidence)
        if self.connection.is_remote and not corpora:
            return valence(
                roleset, [], threshold, "Corpora are left out, as an endpoint has only their summaries"
            )
        return valence(roleset, self.corpora.patterns(roleset.key, corpora), threshold)

    def fit(self, verb: str, role: str, noun: str) -> float | None:
        """How well the noun suits the verb's role: higher is better, None is no evidence."""
        return self.corpora.fit(verb, role, noun).score

    def convert(
        self,
        source: PathLike,
        target: PathLike | BinaryIO | None = None,
        *,
        to: str = "",
        format: str = "",
        words: Iterable[PathLike] | PathLike = (),
        drop: Iterable[str] | str = (),
        stated_only: bool = False,
        min_confidence: float | None = None,
        doubtful: bool = False,
        release: str = "",
        language: str = "",
        force: bool = False,
    ) -> Converted:
        """Relabel annotation `to` framenet, verbnet, metaroles or a roleset, or write it in another `format`.

        Without a `target`, the new file is the result's `text`.
        """
        from lexgraph.conversion.converting import convert_file

        threshold = Threshold(stated_only, min_confidence)
        return convert_file(
            self, source, target, to, format, words, drop, threshold, doubtful, release, language, force
        )

    def export(
        self,
        path: PathLike,
        only: Iterable[str] | str | None = None,
        corpora: Iterable[str] = (),
        *,
        about: Iterable[str] | str | None = None,
        notes: bool = False,
        force: bool = False,
    ) -> None:
        """Write a file, in the format of its extension. Corpora's words and your notes go only if asked.

        `about` names the classes, frames, metaframes, rolesets or words of a subset that stands alone.
        """
        from lexgraph.curate.review_file import check_is_not_reviews
        from lexgraph.export import export

        check_is_not_reviews(Path(path).expanduser(), self.workspace)
        ids = None if about is None else [about] if isinstance(about, str) else list(about)
        export(self, self.triples, Path(path).expanduser(), only, corpora, ids, notes, force)

    def mapping(
        self,
        *,
        stated_only: bool = False,
        min_confidence: float | None = None,
        only: Iterable[str] | str | None = None,
    ) -> PropBankMapping:
        """PropBank's links to FrameNet and VerbNet, roles included: a table that can `.write(folder)`."""
        from lexgraph.curate.review_file import check_is_not_reviews
        from lexgraph.export.mapping import PropBankMapping

        check_path = partial(check_is_not_reviews, workspace=self.workspace)
        return PropBankMapping(self.triples, Threshold(stated_only, min_confidence), only, check_path)

    def validate(self) -> Validation:
        """Check every triple against the shapes and the ontology."""
        from lexgraph.validation import validate_graph

        return validate_graph(self.triples)

    def to_rdflib(self) -> rdflib.Graph:
        """The whole graph as it is now, read-only. rdflib reads the store itself, so nothing is copied."""
        from lexgraph.sparql.rdflib_view import as_rdflib

        return as_rdflib(Embedded(self.build))


def open(path: PathLike | None = None, *, workspace: PathLike | None = None, corpora: bool = True) -> Graph:
    """Open a built graph's folder, or the URL of a SPARQL endpoint that it was published to.

    With `corpora=False`, it has the workspace's reviews, drafts and lexicons, and nothing of its corpora.
    """
    if isinstance(path, str) and path.startswith(("http://", "https://")):
        from lexgraph.sparql.remote import Remote

        return Graph(Remote(path), workspace, corpora)
    build, problem = Build(places.graph_folder(path)), ""
    try:
        build = following.in_step(build, workspace, corpora)
    except LexgraphError as error:
        build, problem = following.as_it_last_was(build, workspace, corpora), str(error)
        warn(f"{problem}. Until that is mended, the graph answers as it last did.")
    graph = Graph(Embedded(build), workspace, corpora)
    graph.problem = problem
    graph._report_passed_over()
    return graph


def labeller(path: PathLike, graph: Graph | None = None) -> Labeller:
    """Load a model that `lexgraph train` wrote. With a graph, it also tells what each role means."""
    from lexgraph.label.api import Labeller

    return Labeller(Path(path).expanduser(), graph)


def open_as_it_was(path: PathLike | None = None, *, workspace: PathLike | None = None) -> Graph:
    """Without taking in the workspace's changes, for a command that is about to replace or remove a file."""
    return Graph(Embedded(following.as_it_last_was(Build(places.graph_folder(path)), workspace)), workspace)


def build(
    graph: PathLike | None = None,
    *,
    sources: PathLike | None = None,
    workspace: PathLike | None = None,
    only: Iterable[str] | str | None = None,
    source: Mapping[str, PathLike] | None = None,
    base: str | None = None,
    skip_bad_files: bool = False,
    force: bool = False,
    progress: Callable[[str], None] = lambda step: None,
) -> Graph:
    """Build the graph and open it. `source` maps a source's name to your own copy of it.

    Without `base`, the last build's is kept. What the build leaves out is logged as a warning.
    If nothing has changed since the last build, that one stays, unless you give `force`.
    `progress` is called with a line of text for each step. The steps' `done` rises from 0 to 1.
    """
    from lexgraph.pipeline import preflight
    from lexgraph.sources import archives
    from lexgraph.store.builds import (
        check_folder,
        drop_generations,
        edits_folder,
        last_build,
        set_workspace,
        settled_build,
    )

    folder, sources_folder = places.graph_folder(graph), places.sources_folder(sources)
    work, last = places.workspace_folder(workspace), last_build(folder)
    iris = Iris(last.base or DEFAULT_BASE if base is None else base)
    if not force:
        check_folder(folder)
    if places.is_named(workspace, "workspace"):
        preflight.check_named_workspace(work, last)
    own = {name: Path(path).expanduser() for name, path in (source or {}).items()}
    listed = only.split(",") if isinstance(only, str) else only
    names = None if listed is None else [name.strip() for name in listed]
    found = archives(sources_folder, names, own, skip_bad_files)

    options = {f"source {name}": f"--source {name}={path.absolute()}" for name, path in own.items()}
    options["workspace"] = f"--workspace {work.resolve()}"
    if names:
        options["only"] = f"--only {','.join(names)}"
    if places.is_named(sources, "sources"):
        options["sources"] = f"--sources {sources_folder.absolute()}"
    preflight.report_dropped_options(last, options)
    if base is None and iris.base != DEFAULT_BASE:
        progress(f"Keeping the base {iris.base}")
    current = settled_build(folder)
    inputs = preflight.digest_of_inputs(found, (iris.base, skip_bad_files))
    if current and inputs and not force and preflight.has_stamp(current, inputs):
        progress("Nothing has changed in the sources since the last build")
        set_workspace(current, work)
        if not work.is_dir():
            drop_generations(edits_folder(current, work))
    else:
        from lexgraph.pipeline.build import build_graph

        preflight.check_readable(work)
        built = build_graph(folder, found, work, iris, progress, force, options)
        if inputs:
            preflight.stamp_build(built, inputs)
    preflight.report_unread(work, [folder, sources_folder, *own.values()])
    return Graph(Embedded(following.in_step(Build(folder), work)), work)
