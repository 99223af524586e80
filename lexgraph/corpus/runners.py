"""Running one function over many tasks: here, on local processes, or on a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from lexgraph.errors import LexgraphError

CONNECT_TIMEOUT_SECONDS = 10
WORKER_WAIT_SECONDS = 60

# Yields the results as they come, in any order.
Runner = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]
_RESUME = "finished segments are kept, so run the command again"


def runner(jobs: int | None, scheduler: str | None) -> AbstractContextManager[Runner]:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return _cluster(scheduler) if scheduler else _local(jobs or usable)


@contextmanager
def _local(jobs: int) -> Iterator[Runner]:
    pools: list[ProcessPoolExecutor] = []

    def run(function: Callable[[Any], Any], tasks: Sequence[Any]) -> Iterator[Any]:
        if min(jobs, len(tasks)) <= 1:
            yield from map(function, tasks)
            return
        if not pools:
            pools.append(ProcessPoolExecutor(min(jobs, len(tasks)), initializer=_start_worker))
        for future in as_completed([pools[0].submit(function, task) for task in tasks]):
            yield future.result()

    thresholds = gc.get_threshold()
    _collect_rarely()
    try:
        yield run
    except BrokenProcessPool as error:
        raise LexgraphError(f"a worker process died, perhaps for want of memory; {_RESUME}") from error
    finally:
        gc.set_threshold(*thresholds)
        for pool in pools:
            pool.shutdown(cancel_futures=True)


def _collect_rarely() -> None:
    """Batches are many small tuples, which the collector would otherwise walk again and again."""
    gc.set_threshold(500_000, 2, 2)


def _start_worker() -> None:
    _collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Or the workers of a killed add would wait for ever, holding its lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def _cluster(address: str) -> Iterator[Runner]:
    try:
        import distributed
    except ImportError as error:
        raise LexgraphError(
            "--scheduler needs the extra `cluster`: in lexgraph's clone, run pip install '.[cluster]'"
        ) from error

    def run(function: Callable[[Any], Any], tasks: Sequence[Any]) -> Iterator[Any]:
        # Dask would take a task's tuples and lists for parts of its own graph.
        futures = [client.submit(_Call(function, task), pure=False) for task in tasks]
        for future in distributed.as_completed(futures, loop=client.loop):
            if future.status == "cancelled":
                raise LexgraphError(f"lost the Dask scheduler at {address}; {_RESUME}")
            yield future.result()

    try:
        client = distributed.Client(address, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexgraphError(f"cannot reach a Dask scheduler at {address} ({error})") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except TimeoutError as error:
            raise LexgraphError(f"the Dask scheduler at {address} has no workers") from error
        try:
            yield run
        except distributed.KilledWorker as error:
            raise LexgraphError(f"one segment killed several Dask workers; {_RESUME}") from error


class _Call:
    def __init__(self, function: Callable[[Any], Any], task: object) -> None:
        self.function, self.task = function, task

    def __call__(self) -> Any:
        return self.function(self.task)
