"""Running one function over many tasks on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lexgraph.errors import LexgraphError, import_extra

CONNECT_TIMEOUT_SECONDS = 10
WORKER_WAIT_SECONDS = 60

Runner = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]


@contextmanager
def cluster(address: str, advice: str) -> Iterator[Runner]:
    """Results come as they are ready. `advice` says how to go on after the cluster has failed."""
    distributed = import_extra("distributed", "cluster", "--scheduler")

    def run(function: Callable[[Any], Any], tasks: Sequence[Any]) -> Iterator[Any]:
        # Dask would take a task's tuples and lists for parts of its own graph.
        futures = [client.submit(_Call(function, task), pure=False) for task in tasks]
        for future in distributed.as_completed(futures, loop=client.loop):
            if future.status == "cancelled":
                raise LexgraphError(f"lost the Dask scheduler at {address}; {advice}")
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
            raise LexgraphError(f"one task killed several Dask workers; {advice}") from error


class _Call:
    def __init__(self, function: Callable[[Any], Any], task: object) -> None:
        self.function, self.task = function, task

    def __call__(self) -> Any:
        return self.function(self.task)
