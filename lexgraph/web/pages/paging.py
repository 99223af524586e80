"""Long lists, a page at a time."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Generic, TypeVar

from starlette.requests import Request

from lexgraph.listing import Listing

T = TypeVar("T")


class Paged(Generic[T]):
    """`items` are those of `?page=N`. A download has them all.

    Where finding them all is slow, `source` is a function that finds the first N, or all for None.
    """

    def __init__(
        self, request: Request, source: Sequence[T] | Callable[[int | None], Listing[T]], size: int
    ) -> None:
        asked = request.query_params.get("page", "")[:9]
        number = max(1, int(asked) if asked.isdecimal() else 1)
        found = source(limit_for(request, number * size)) if callable(source) else source
        self.total = found.total if isinstance(found, Listing) else len(found)
        self.last = max(1, ceil(self.total / size))
        self.number = min(number, self.last)
        start = (self.number - 1) * size
        self.items = (
            Listing(found)
            if is_download(request)
            else Listing(found[start : start + size], self.total, start)
        )


def is_download(request: Request) -> bool:
    return bool(request.query_params.get("csv"))


def limit_for(request: Request, limit: int) -> int | None:
    """How many items of a list to show: a download has no limit."""
    return None if is_download(request) else limit
