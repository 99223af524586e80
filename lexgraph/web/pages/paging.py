"""Long lists, a page at a time."""

from collections.abc import Sequence
from math import ceil
from typing import Generic, TypeVar

from starlette.requests import Request

T = TypeVar("T")


class Paged(Generic[T]):
    """`items` are those of `?page=N`. A download has them all."""

    def __init__(self, request: Request, everything: Sequence[T], size: int) -> None:
        asked = request.query_params.get("page", "")[:9]
        self.total = len(everything)
        self.last = max(1, ceil(self.total / size))
        self.number = min(max(1, int(asked) if asked.isdecimal() else 1), self.last)
        start = (self.number - 1) * size
        self.items = everything if "csv" in request.query_params else everything[start : start + size]
