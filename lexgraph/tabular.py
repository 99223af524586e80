"""Tables with one value in a cell, which are the same as CSV, in pandas and in a notebook."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast

from lexgraph.errors import import_extra

if TYPE_CHECKING:
    import pandas

Cells = tuple[Sequence[str], Iterable[Sequence[object]]]  # the columns' names, and the rows

T = TypeVar("T")

NOTEBOOK_ROWS = 50
# Without these classes, a notebook sets what stands between two dollar signs as a formula.
NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


class Row(tuple[Any, ...]):
    """`row[0]`, `row["role"]` and `row.role` are the same value. One that is missing is None."""

    columns: ClassVar[tuple[str, ...]] = ()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, str):
            return dict(self.items())[index]
        return super().__getitem__(index)

    def __repr__(self) -> str:
        return f"Row({', '.join(f'{name}={value!r}' for name, value in self.items())})"

    def items(self) -> Iterator[tuple[str, Any]]:
        return zip(type(self).columns, self, strict=True)


@lru_cache(maxsize=256)
def row_class(columns: tuple[str, ...]) -> type[Row]:
    # As properties, columns called `count` and `index` win over the tuple's methods.
    named = {name: property(itemgetter(n)) for n, name in enumerate(columns) if name.isidentifier()}
    allowed = {name: named[name] for name in named if name not in vars(Row) and name[:2] != "__"}
    return type("Row", (Row,), allowed | {"columns": columns})


class Tabular:
    """An answer that is a table. Its CSV, its data frame and its look in a notebook all come from `cells`."""

    def cells(self) -> Cells:
        """Each cell is text, a number, a truth value or None."""
        raise NotImplementedError

    def to_pandas(self) -> pandas.DataFrame:
        return data_frame(*self.cells())

    def _repr_html_(self) -> str:
        return html_table(*self.cells())


def data_frame(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> pandas.DataFrame:
    every = [tuple(row) for row in rows]
    frame = import_extra("pandas", "pandas", "to_pandas()").DataFrame(every, columns=list(columns))
    for place, values in enumerate(zip(*every, strict=True)):
        # pandas would turn a column of counts into floats, if one is missing.
        if set(map(type, values)) == {int, type(None)} and frame.dtypes.iloc[place] == "float64":
            frame.isetitem(place, frame.iloc[:, place].astype("Int64"))
    return frame


def html_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    from html import escape

    def line(tag: str, values: Sequence[object]) -> str:
        shown = ("" if v is None else f"{v:.2f}" if isinstance(v, float) else str(v) for v in values)
        return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in shown)}</tr>"

    every = list(rows)
    body = "".join(line("td", row) for row in every[:NOTEBOOK_ROWS])
    extent = f"<p>the first {NOTEBOOK_ROWS} of {len(every):,}</p>" if every[NOTEBOOK_ROWS:] else ""
    table = f'<table class="{NO_FORMULAS}">'
    return f"{table}<thead>{line('th', columns)}</thead><tbody>{body}</tbody></table>{extent}"


class FlatTable(list[Row], Tabular):
    """Rows whose columns are known only when they are asked for, such as one for each participant."""

    def __init__(self, columns: Iterable[str], rows: Iterable[Iterable[object]] = ()) -> None:
        self.columns = tuple(columns)
        super().__init__(map(row_class(self.columns), rows))

    def cells(self) -> Cells:
        return self.columns, self


class RecordList(list[T], Tabular):
    """A list of records or things, which is also a table of their attributes.

    `fields` names those, so that an empty list has columns too. `link.origin` makes the column `origin`.
    """

    def __init__(self, records: Iterable[T] = (), fields: Sequence[str] = ()) -> None:
        super().__init__(records)
        self.fields = fields

    def cells(self) -> Cells:
        fields = self.fields or (list(_fields_of(self[0])) if self else [])
        if self and not fields:
            return ["value"], [[_cell(record)] for record in self]
        last = [field.rpartition(".")[2] for field in fields]
        columns = [
            n if last.count(n) == 1 else f.replace(".", "_") for n, f in zip(last, fields, strict=True)
        ]
        getters = list(map(attrgetter, fields))
        return columns, ([_cell(get(record)) for get in getters] for record in self)


class RecordStream(Iterator[T], Tabular):
    """Tuples that may be too many for a list, and so are read as they are wanted. A table reads them anew."""

    def __init__(self, read: Callable[[], Iterator[T]], fields: Sequence[str]) -> None:
        self._read, self._records, self.fields = read, read(), fields

    def __next__(self) -> T:
        return next(self._records)

    def cells(self) -> Cells:
        return self.fields, cast(Iterator[Sequence[object]], self._read())


class PairCounts(Counter[tuple[str, str]], Tabular):
    """A counter of pairs, which is also a table, the commonest first."""

    columns = ("first", "second", "count")

    def named(self, first: str, second: str, count: str) -> Self:
        self.columns = first, second, count
        return self

    def cells(self) -> Cells:
        return self.columns, ((*pair, count) for pair, count in self.most_common())


def _fields_of(record: object) -> Iterator[str]:
    for name in getattr(record, "_fields", ()):
        inner = [f"{name}.{field}" for field in _fields_of(getattr(record, name))]
        yield from inner or [name]


def _cell(value: object, separators: Sequence[str] = ("; ", ": ", " ")) -> object:
    """A thing is its id, and a list is its items with semicolons between them."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        items = (_cell(item, separators[1:] or separators) for item in value)
        return separators[0].join(str(item) for item in items if item not in ("", None))
    return getattr(value, "id", None) or str(value)
