"""Cutting work into parts of a bounded size."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def runs(sizes: Iterable[tuple[T, int]], limit: int) -> Iterator[list[T]]:
    """Neighbours that together are within the limit, or one that alone is over it."""
    run: list[T] = []
    total = 0
    for item, size in sizes:
        if run and total + size > limit:
            yield run
            run, total = [], 0
        run.append(item)
        total += size
    if run:
        yield run
