"""A table with a header, as a program, Windows or a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lexgraph.archives import File
from lexgraph.errors import InputError
from lexgraph.model import Location

SEPARATORS = "\t,;|"
MAX_LINES_ABOVE_HEADER = 100

# A spreadsheet quotes each cell that holds a quotation mark, a plain TSV none. One bare mark tells which.
_CELL = r'(?:"(?:[^"]|"")*+"|[^"\t\n]*+)'
_QUOTED_TSV = re.compile(rf"{_CELL}(?:[\t\n]{_CELL})*+")


class ParsedRow(NamedTuple):
    location: Location
    # Stripped, under every column of the header: by `column_name`, or `column_3` if it has none.
    cells: dict[str, str]


def column_name(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.strip().strip('"').strip().lower())


Reject = Callable[[Location, str], None]  # takes what cannot be read, with the cause, and may raise


def refuse(location: Location, cause: str) -> None:
    raise InputError(location.file, location.line, cause)


def rows(file: File, required: Sequence[str], reject: Reject = refuse) -> Iterator[ParsedRow]:
    """The rows that are not empty, below the first line that names every required column.

    A row that overruns the header, or ends before a required column, goes to `reject`, which may raise.
    """
    lines = io.StringIO(_text(file), newline=None).readlines()
    start, separator = _header(file.name, lines, required)
    plain = separator == "\t" and not (
        '"' in (body := "".join(lines[start:])) and _QUOTED_TSV.fullmatch(body)
    )
    reader = csv.reader(
        lines[start:],
        delimiter=separator,
        quoting=csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    location = Location(file.name, start + 1)
    try:
        headings = [column_name(heading) for heading in next(reader)]
        header = [name or f"column_{number}" for number, name in enumerate(headings, 1)]
        if repeated := [name for name in header if header.count(name) > 1]:
            refuse(location, f"the column {repeated[0]} is named twice")
        shortest = 1 + max(header.index(name) for name in required)
        first_word, blanks = headings[0].partition("_")[0], [""] * len(header)
        location = Location(file.name, start + reader.line_num + 1)
        for cells in reader:
            cells = list(map(str.strip, cells))
            # Tables that were joined end to end repeat their header.
            is_header = (
                len(cells) >= shortest
                and first_word in cells[0].lower()
                and list(map(column_name, cells[:shortest])) == headings[:shortest]
            )
            if any(cells) and not is_header:
                if len(cells) < shortest or any(cells[len(header) :]):
                    reject(location, f"the row has {len(cells)} cells, but the header has {len(header)}")
                else:
                    yield ParsedRow(location, dict(zip(header, cells + blanks, strict=False)))
            location = Location(file.name, start + reader.line_num + 1)
    except csv.Error as error:
        raise InputError(file.name, location.line, f"ill-formed row: {error}") from error


def has_header(file: File, required: Sequence[str]) -> bool:
    """Whatever the encoding of its rows, and also in UTF-16, so that `rows` can say what is wrong."""
    text = file.data[: 2**16].replace(b"\0", b"").removeprefix(b"\xff\xfe").decode("utf-8-sig", "ignore")
    try:
        _header(file.name, text.splitlines(), required)
    except InputError:
        return False
    return True


def _text(file: File) -> str:
    try:
        return unicodedata.normalize("NFC", file.data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = file.data.count(b"\n", 0, error.start) + 1
        raise InputError(file.name, line, "not UTF-8 text; save it as UTF-8") from error


def _header(name: str, lines: list[str], required: Sequence[str]) -> tuple[int, str]:
    """The index of the header among the lines, and its separator."""
    closest_line, closest_lacks = 0, list(required)
    for index, line in enumerate(lines[: MAX_LINES_ABOVE_HEADER + 1]):
        for separator in SEPARATORS:
            headings = {column_name(heading) for heading in line.split(separator)}
            lacks = [column for column in required if column not in headings]
            if not lacks:
                return index, separator
            if len(lacks) < len(closest_lacks):
                closest_line, closest_lacks = index + 1, lacks
    raise InputError(name, closest_line, f"no header with the columns {', '.join(closest_lacks)}")
