"""The one way to cut a list: what is kept knows how much there is."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from lexgraph.errors import LexgraphError, warn
from lexgraph.tabular import RecordList

if TYPE_CHECKING:
    import pandas

T = TypeVar("T")


class Listing(RecordList[T]):
    """Some of `total` items: those that follow the first `skip`.

    Where counting them all would take minutes, `is_exact` is false and `total` is the most there can be.
    """

    def __init__(
        self,
        items: Iterable[T] = (),
        total: int | None = None,
        skip: int = 0,
        is_exact: bool = True,
        fields: Sequence[str] = (),
    ) -> None:
        super().__init__(items, fields)
        self.total = skip + len(self) if total is None else total
        self.skip, self.is_exact = skip, is_exact

    @property
    def remaining(self) -> int:
        return max(0, self.total - self.skip - len(self))

    @property
    def is_cut(self) -> bool:
        return len(self) < self.total

    @property
    def extent(self) -> str:
        """`the first 20 of 87`, or `21–40 of 87`."""
        shown = f"the first {len(self):,}"
        if self.skip:
            shown = f"{self.skip + 1:,}–{self.skip + len(self):,}" if self else "none"
        return f"{shown} of {'' if self.is_exact else 'up to '}{self.total:,}"

    def __repr__(self) -> str:
        return super().__repr__() + (f" ({self.extent})" if self.is_cut else "")

    def to_pandas(self) -> "pandas.DataFrame":
        if self.is_cut:
            warn(f"The data frame has {self.extent} rows: `limit=None` gives them all.")
        return super().to_pandas()

    def _repr_html_(self) -> str:
        return super()._repr_html_() + (f"<p>The list has {self.extent}.</p>" if self.is_cut else "")


def cut(items: Iterable[T], limit: int | None, skip: int = 0, fields: Sequence[str] = ()) -> Listing[T]:
    """With no limit, all of them. A listing that is cut again keeps its total."""
    check_limit(limit)
    whole = items if isinstance(items, Listing) else Listing(items)
    kept = whole[skip : None if limit is None else skip + limit]
    return Listing(kept, whole.total, whole.skip + skip, whole.is_exact, fields or whole.fields)


def check_limit(limit: int | None) -> None:
    if limit is not None and limit < 1:
        raise LexgraphError(f"the limit must be at least 1, not {limit}")


def some(names: Sequence[str], limit: int | None = None) -> str:
    """For a sentence: `a, b, c and 4 more`."""
    shown = cut(names, limit)
    return ", ".join(shown) + (f" and {shown.remaining:,} more" if shown.remaining else "")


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
