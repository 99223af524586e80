"""Answers on standard output, as a table, JSON or CSV."""

import json
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

# A source's text must not drive the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_WIDEST_PADDED_CELL = 60
_WIDTH = 110


def answer(
    output_format: str, header: Sequence[str], rows: Iterable[Sequence[object]], document: object = None
) -> None:
    """JSON is `document`, or failing that an object for each row."""
    if output_format == "json":
        print_json([dict(zip(header, row, strict=True)) for row in rows] if document is None else document)
    elif output_format == "csv":
        from lexgraph.files import write_csv

        write_csv(sys.stdout, header, rows)
    else:
        say(table(header, rows))


def print_json(document: object) -> None:
    print(json.dumps(document, ensure_ascii=False, indent=2))


def print_json_list(documents: Iterable[object]) -> None:
    """One a line, as they come, so that they need not fit in memory."""
    sys.stdout.write("[")
    for number, document in enumerate(documents):
        sys.stdout.write(f"{',' if number else ''}\n  {json.dumps(document, ensure_ascii=False)}")
    sys.stdout.write("\n]\n")


def say(text: str = "") -> None:
    print(_CONTROL.sub("\N{REPLACEMENT CHARACTER}", text))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], indent: str = "") -> str:
    """Aligned columns. A table library takes longer to import than a look-up takes to answer."""
    lines = [[_cell(value) for value in row] for row in ([header, *rows] if header else rows)]
    widths = [min(max(map(len, column)), _WIDEST_PADDED_CELL) for column in zip(*lines, strict=True)]
    if header:
        lines.insert(1, ["-" * width for width in widths])
    return "\n".join(indent + "  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def paragraph(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, _WIDTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )


def word_list(words: Iterable[str], indent: str = "  ") -> str:
    """With commas between them. A phrase such as `look up` stays on one line."""
    return paragraph(", ".join(word.replace(" ", "\0") for word in words), indent).replace("\0", " ")


def facts(named: Iterable[tuple[str, str]]) -> str:
    """An indented line for each that has a value."""
    return table((), [fact for fact in named if fact[1]], "  ")


def wrapped(rows: Iterable[Sequence[object]]) -> Iterator[Sequence[object]]:
    """The rows, with each long cell carried on in the rows below, so that the columns stay aligned."""
    for row in rows:
        cells = (textwrap.wrap(_cell(value), _WIDEST_PADDED_CELL, break_on_hyphens=False) for value in row)
        yield from zip_longest(*cells, fillvalue="")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    return "" if value is None else " ".join(str(value).split())
