"""What every request shares. A handler finds it at `request.app.state.site`."""

import asyncio
import gc
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from typing import TypeVar

from starlette.requests import Request

import lexgraph
from lexgraph import places
from lexgraph.api import Graph
from lexgraph.errors import LexgraphError
from lexgraph.pipeline.following import Watch
from lexgraph.sparql.results import Result
from lexgraph.sparql.running import LimitError, Limits, run
from lexgraph.store.builds import clear_old_generations

T = TypeVar("T")

MAX_WAITING = 128
CLEARING_DELAY_S = 2.0  # by when the requests that began before an edit have mostly ended
_LISTENING_DELAY_S = 0.02  # most queries end sooner, and then it does not matter whether their client left


class Site:
    def __init__(
        self,
        graph: places.PathLike | None = None,
        workspace: places.PathLike | None = None,
        *,
        editable: bool = False,
        limits: Limits | None = None,
        annotator: str | None = None,
        model: places.PathLike | None = None,
    ) -> None:
        self.graph_folder = places.graph_folder(graph)
        self.editable = editable
        self.limits = limits or Limits()
        # A corpus may be an export of another annotator's work, or the same text's gold.
        self._graph = lexgraph.open(self.graph_folder, workspace=workspace, corpora=annotator is None)
        self.annotator = "" if annotator is None else self._graph.tasks.annotator(annotator)
        self.labeller = lexgraph.labeller(model) if model else None
        if self.labeller and not self.labeller.reads_text:
            raise LexgraphError(
                f"{model} needs parsed sentences; the explorer takes a model trained with --encoder"
            )
        self.adjudicated = ""  # the task whose adjudicator it serves instead
        self.workspace = places.workspace_folder(self._graph.workspace)
        self._given_workspace = workspace
        self._refreshing = threading.Lock()
        self._watch: Watch | None = None
        self._signals: set[threading.Event] = set()  # one for each query; setting it stops the query
        self._is_clearing_due = False
        # Threads of their own, so that slow queries leave the pages theirs.
        self._query_threads = ThreadPoolExecutor(MAX_WAITING)

    def graph(self) -> Graph:
        """With the workspace as it is now. A request takes it once, and so sees one state."""
        with self._refreshing:
            graph, watch, self._watch = self._graph, self._watch, None
            try:
                if watch and watch.is_unchanged():
                    self._watch = watch
                    return graph
                graph = copy(graph)
                vars(graph).pop("corpora", None)  # which would go on asking the old one
                watch = Watch(graph.build, self._given_workspace)  # first, so that it misses no change
                graph.refresh()
                self._watch = watch if graph.connection is self._graph.connection else None
            except LexgraphError as error:  # the last good state goes on answering
                graph.problem = str(error)
            if graph.connection is not self._graph.connection:
                self._graph = graph
                if not self._is_clearing_due:
                    self._is_clearing_due = True
                    timer = threading.Timer(CLEARING_DELAY_S, self._clear_old_states)
                    timer.daemon = True
                    timer.start()
            self._graph.problem = graph.problem
            return self._graph

    def _clear_old_states(self) -> None:
        """Rendered pages leave cycles, which hold a state's folder and query processes until collected."""
        self._is_clearing_due = False
        gc.collect()
        clear_old_generations(self._graph.build)

    async def query_for(
        self, request: Request, name_or_text: str, values: Mapping[str, object] | None = None
    ) -> Result:
        """Run it under the limits. It is stopped if the client goes away. Read the request's body first."""
        return await self.while_connected(
            request, lambda gone: run(self.graph().connection, name_or_text, values or {}, self.limits, gone)
        )

    async def while_connected(self, request: Request, work: Callable[[threading.Event], T]) -> T:
        """Do the work in a thread. The event that it is given is set when nobody waits for it any more."""

        async def notice() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            gone.set()

        if len(self._signals) >= MAX_WAITING:
            raise LimitError("busy", self.limits)
        loop, gone = asyncio.get_running_loop(), threading.Event()
        pending: list[asyncio.TimerHandle | asyncio.Task[None]] = [
            loop.call_later(_LISTENING_DELAY_S, lambda: pending.append(loop.create_task(notice())))
        ]
        self._signals.add(gone)
        try:
            return await loop.run_in_executor(self._query_threads, work, gone)
        finally:
            self._signals.discard(gone)
            gone.set()
            while pending:
                pending.pop().cancel()

    def stop_queries(self) -> None:
        for signal in self._signals.copy():
            signal.set()
