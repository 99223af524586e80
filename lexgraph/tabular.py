"""Tables with one value in a cell, which are the same as CSV, in pandas and in a notebook."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar

from lexgraph.errors import import_extra

if TYPE_CHECKING:
    import pandas

Cells = tuple[Sequence[str], Iterable[Sequence[object]]]  # the columns' names, and the rows

_NOTEBOOK_ROWS = 50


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
        columns, rows = self.cells()
        return import_extra("pandas", "pandas", "to_pandas()").DataFrame(list(rows), columns=list(columns))

    def _repr_html_(self) -> str:
        return html_table(*self.cells())


def html_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    from html import escape

    def line(tag: str, values: Sequence[object]) -> str:
        shown = ("" if v is None else f"{v:.2f}" if isinstance(v, float) else str(v) for v in values)
        return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in shown)}</tr>"

    every = list(rows)
    body = "".join(line("td", row) for row in every[:_NOTEBOOK_ROWS])
    extent = f"<p>the first {_NOTEBOOK_ROWS} of {len(every):,}</p>" if every[_NOTEBOOK_ROWS:] else ""
    # Without these classes, a notebook sets what stands between two dollar signs as a formula.
    table = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{table}<thead>{line('th', columns)}</thead><tbody>{body}</tbody></table>{extent}"


class FlatTable(list[Row], Tabular):
    """Rows whose columns are known only when they are asked for, such as one for each participant."""

    def __init__(self, columns: Iterable[str], rows: Iterable[Iterable[object]] = ()) -> None:
        self.columns = tuple(columns)
        super().__init__(map(row_class(self.columns), rows))

    def cells(self) -> Cells:
        return self.columns, self
