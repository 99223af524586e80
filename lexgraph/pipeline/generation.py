"""A new generation of the graph: the last one, with what follows from the workspace's changed files."""

import logging
import shutil
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import ExitStack, closing
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyoxigraph

from lexgraph import places
from lexgraph.align.update import update
from lexgraph.curate.workspace import take_drafts, take_lexicons, take_reviews
from lexgraph.errors import GraphError
from lexgraph.graph import GraphReader
from lexgraph.graph.connection import Embedded
from lexgraph.model import Roleset
from lexgraph.ontology.terms import Iris
from lexgraph.pipeline.triples import Difference, GraphState, code_digest, no_cycle_collection
from lexgraph.store.builds import Build
from lexgraph.store.loading import merge
from lexgraph.store.parts import Triples, unmarked
from lexgraph.store.records import StoredRecords

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

_N_TRIPLES = pyoxigraph.RdfFormat.N_TRIPLES
# The store keeps changes in small files, and merges those quickly. Past this many triples it would merge them
# into its large ones, in the background and too slowly for a command to see the end of it. Its small
# files then pile up, and at twenty it stalls. So we merge, but a few edits later: the first is long as it is,
# and the next may well undo it.
_MAX_UNMERGED_TRIPLES, _EDITS_BEFORE_MERGING = 300_000, 12
_LINES_AT_ONCE, _LEAST_FOR_A_BULK_LOAD = 150_000, 20_000
_MANY_ROLESETS = 500

_log = logging.getLogger("lexgraph")


def write_generation(folder: Path, last: Build, workspace: Path, changed: Collection[str]) -> dict[str, Any]:
    """`changed` has paths within the workspace. Returns what the generation's manifest needs."""
    earlier = last.generation.folder if last.generation else None
    facts: dict[str, Any] = (
        last.generation.manifest if last.generation else {"words": {}, "unmerged": 0, "overdue": 0}
    )
    with closing(StoredRecords(last.folder, earlier)) as records, no_cycle_collection(), ExitStack() as stack:
        state = _state_of(records, last)
        added = take_lexicons(state, workspace, [n for n in changed if n.startswith(places.LEXICONS_FOLDER)])
        drafts = take_drafts(
            state, workspace, [n for n in changed if n.startswith(places.DRAFTS_FOLDER)], added
        )
        rolesets = added | drafts
        reviewed = (
            take_reviews(state, workspace, rolesets) if rolesets or places.REVIEWS_FILE in changed else set()
        )
        if len(rolesets | reviewed) > _MANY_ROLESETS:
            _log.warning(
                f"Taking in the changes to {len(rolesets | reviewed):,} rolesets; a thousand take about 7 s."
            )
        # It is opened before the long work, during which it merges the last generations' small files.
        edited = stack.enter_context(closing(_EditedStore(folder / "store", last, state)))
        update(state, rolesets | reviewed)
        state.count_links()
        edited.write(name for name in state.written if name not in ("corpora", "datasets"))

        corpora = {name.split("/")[1] for name in changed if name.startswith("corpora/")}
        redrafted = [one for key in rolesets for one in (state.rolesets.old(key), state.rolesets[key]) if one]
        if corpora or (redrafted and (workspace / "corpora").is_dir()):
            _summarise(state, edited.reader(), workspace, corpora, redrafted)
            edited.write(["corpora"])
        edited.describe()

        unmerged = facts["unmerged"] + edited.triples
        # A large load makes several files, and so counts as several edits.
        overdue = facts["overdue"] + max(1, edited.loads) if unmerged > _MAX_UNMERGED_TRIPLES else 0
        edited.finish()
        if overdue > _EDITS_BEFORE_MERGING:
            _log.warning("Merging the changes so far into the graph, which takes about 15 s.")
            merge(folder / "store")
            unmerged = overdue = 0
        records.save_with(folder, state.changes())
        lexicons = state.languages
    words: Counter[str] = Counter(facts["words"])
    words.update(edited.words)
    return {"words": +words, "lexicons": lexicons, "unmerged": unmerged, "overdue": overdue}


def _state_of(records: StoredRecords, build: Build) -> GraphState:
    state = GraphState(records.load)
    if state.fixed["code"] != code_digest():
        raise GraphError(
            f"another version of lexgraph built the graph in {build.folder.parent}, so it cannot follow your "
            "workspace: run `lexgraph build`"
        )
    return state


def _summarise(
    state: GraphState, graph: GraphReader, workspace: Path, changed: set[str], drafts: list[Roleset]
) -> None:
    from lexgraph.corpus.summaries import concerns, summarise
    from lexgraph.corpus.workspace import corpora_in

    present = {corpus.name: corpus for corpus in corpora_in(workspace)}
    for name in changed - present.keys():
        state.corpora.put(name, None)
    for name, corpus in present.items():
        if name in changed or (state.corpora[name] and concerns(corpus, drafts)):
            state.corpora.put(name, summarise(corpus, graph))


class _EditedStore:
    """A copy of the last generation's store, open for writing."""

    def __init__(self, folder: Path, last: Build, state: GraphState) -> None:
        try:
            last.store.backup(folder)
        except OSError:
            # Oxigraph copies where a file system says that it has no hard links, but FAT denies permission.
            folder.mkdir(exist_ok=True)
            for file in last.store_folder.iterdir():  # `copytree` would go on past a full disk
                shutil.copyfile(file, folder / file.name)
        self._store, self._last, self._state = pyoxigraph.Store(folder), last, state
        self._unedited, self._iris = last.in_generation(None), Iris(last.base)
        self._datasets = state.datasets[""]
        self.triples = self.loads = 0
        self.words: Counter[str] = Counter()
        self._loading: tuple[ThreadPoolExecutor, Future[None]] | None = None

    def write(self, tables: Iterable[str]) -> None:
        """Bring the triples into line with these tables' changes."""
        state, difference = self._state, Difference(self._iris)
        for name in tables:
            table = state.tables[name]
            for key, old in table.before.items():
                difference.add(state.calls(name, key, old), state.calls(name, key, table[key]))
                if difference.waiting > _LINES_AT_ONCE:
                    self._apply(*difference.take_lines())
        removed, added = difference.take_lines()
        for line, is_needed in difference.settle_common(state.common).items():
            # The build's own stay, since the build's records that need them were never counted.
            if next(pyoxigraph.parse(unmarked(line), _N_TRIPLES, lenient=True)) not in self._unedited.store:
                (added if is_needed else removed).add(line)
        self._datasets = self._datasets.plus(difference.triples, difference.instances)
        self.words.update(difference.words)
        self._apply(removed, added)

    def _apply(self, removed: set[bytes], added: set[bytes]) -> None:
        """A large load goes on in another thread, while the next lines are written."""
        self._wait()
        for quad in pyoxigraph.parse(unmarked(b"".join(removed)), _N_TRIPLES, lenient=True):
            self._store.remove(quad)
        lines = unmarked(b"".join(added))
        if len(added) > _LEAST_FOR_A_BULK_LOAD:
            from concurrent.futures import ThreadPoolExecutor

            pool = ThreadPoolExecutor(1)
            self._loading = pool, pool.submit(self._store.bulk_load, lines, _N_TRIPLES, lenient=True)
            self.loads += 1
        else:
            self._store.load(lines, _N_TRIPLES, lenient=True)
        self.triples += len(removed) + len(added)

    def _wait(self) -> None:
        """For the thread too, which holds the store open until it ends."""
        if self._loading:
            (pool, load), self._loading = self._loading, None
            pool.shutdown()
            load.result()

    def describe(self) -> None:
        """The counts of all that has been written."""
        self._state.datasets.put("", self._datasets._replace(editions=self._state.editions()))
        self.write(["datasets"])

    def reader(self) -> GraphReader:
        self._wait()
        build = copy(self._last)
        build.store, build.lexicons = self._store, self._state.languages
        return GraphReader(Embedded(build))

    def finish(self) -> None:
        self._wait()
        self._store.flush()
        self.close()

    def close(self) -> None:
        """Nothing may still write when the folder is read or, after an error, removed."""
        if self._loading:
            self._loading[0].shutdown()
        vars(self).pop("_store", None)


def triples_of(build: Build) -> Triples:
    """The generation's triples, from the build's files and the records that edits have changed."""
    difference = Difference(Iris(build.base))
    if build.generation:
        with (
            closing(StoredRecords(build.folder)) as built,
            closing(StoredRecords(build.folder, build.generation.folder)) as edited,
            no_cycle_collection(),
        ):
            old, new = _state_of(built, build), GraphState(edited.load)
            for name in new.written:
                for key in edited.keys(name):
                    before = old.calls(name, key, old.tables[name][key])
                    difference.add(before, new.calls(name, key, new.tables[name][key]))
    return Triples(build.folder, build.base, build.parts, *difference.by_part(), build.lexicons)
