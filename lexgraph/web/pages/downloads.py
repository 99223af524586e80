"""Any table of a page as CSV. It is read from the page itself, so the two cannot disagree."""

import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain, islice

from lxml import html
from starlette.exceptions import HTTPException
from starlette.responses import Response, StreamingResponse

from lexgraph.spreadsheet import write_csv

_ROWS_A_CHUNK = 5000
_BREAK = "\N{PARAGRAPH SEPARATOR}"


def csv_response(page: str, table_id: str, name: str) -> Response:
    tables = html.fromstring(page).xpath("//table[@data-csv = $id]", id=table_id)
    if not tables:
        raise HTTPException(404, f"This page has no table called {table_id!r}.")
    for decoration in tables[0].xpath(".//*[@aria-hidden or @data-no-csv]"):
        decoration.drop_tree()
    header, *rows = [[_text(cell) for cell in row.iter("th", "td")] for row in tables[0].iter("tr")]
    return csv_file(f"{name}-{table_id}", header, rows)


def csv_file(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    """It is sent as the rows come, so it may be larger than memory."""
    filename = re.sub(r"[^A-Za-z0-9.-]+", "_", name)
    headers = {"Content-Disposition": f'attachment; filename="{filename}.csv"'}
    return StreamingResponse(_chunks(chain([header], rows)), media_type="text/csv", headers=headers)


def _chunks(rows: Iterator[Sequence[object]]) -> Iterator[str]:
    # Without the byte order mark, Excel misreads ä and ö.
    yield "\ufeff"
    for first in rows:
        write_csv(file := StringIO(), first, islice(rows, _ROWS_A_CHUNK))
        yield file.getvalue()


def _text(cell: html.HtmlElement) -> str:
    """What stands on lines of its own is joined by semicolons."""
    for block in cell.iterdescendants("li", "br", "summary", "details"):
        block.tail = _BREAK + (block.tail or "")
    lines = (" ".join(line.split()) for line in cell.text_content().split(_BREAK))
    return "; ".join(filter(None, lines))
