"""What every request shares. A handler finds it at `request.app.state.site`."""

import asyncio
import gc
import threading
from collections.abc import Callable, Mapping
from copy import copy
from typing import TypeVar
from weakref import WeakSet

import anyio
from starlette.requests import Request

import lexgraph
from lexgraph import places
from lexgraph.api import Graph
from lexgraph.errors import LexgraphError
from lexgraph.pipeline.following import clear_old_generations
from lexgraph.sparql.results import Result
from lexgraph.sparql.running import LimitError, Limits, run

T = TypeVar("T")

MAX_WAITING = 128
CLEARING_DELAY_S = 2.0  # by when the requests that began before an edit have mostly ended


class Site:
    def __init__(
        self,
        graph: places.PathLike | None = None,
        workspace: places.PathLike | None = None,
        *,
        editable: bool = False,
        limits: Limits | None = None,
    ) -> None:
        self.graph_folder = places.graph_folder(graph)
        self.editable = editable
        self.limits = limits or Limits()
        self._graph = lexgraph.open(self.graph_folder, workspace=workspace)
        self.workspace = places.workspace_folder(self._graph.workspace)
        self._lock, self._refreshing = threading.Lock(), threading.Lock()
        self._signals: WeakSet[threading.Event] = WeakSet()
        self._is_clearing_due = False
        # Threads of their own, so that slow queries leave the pages theirs.
        self._query_threads = anyio.CapacityLimiter(MAX_WAITING)

    def graph(self) -> Graph:
        """With the workspace as it is now. A request takes it once, and so sees one state."""
        with self._refreshing:
            graph = copy(self._graph)
            vars(graph).pop("corpora", None)  # which would go on asking the old one
            try:
                graph.refresh()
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

        if not self._query_threads.available_tokens:
            raise LimitError("busy", self.limits)
        gone, listener = self._new_signal(), asyncio.create_task(notice())
        try:
            return await anyio.to_thread.run_sync(work, gone, limiter=self._query_threads)
        finally:
            gone.set()
            listener.cancel()

    def stop_queries(self) -> None:
        with self._lock:
            for signal in self._signals:
                signal.set()

    def _new_signal(self) -> threading.Event:
        """Setting it stops the query that it is given to."""
        with self._lock:
            self._signals.add(signal := threading.Event())
        return signal
