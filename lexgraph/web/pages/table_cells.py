"""A page's table as cells with one value each, for its CSV.

What a page shows beside a value, such as a link's origin, has `data-column="origin"`, and goes to a column of
its own: `VerbNet origin`, after `VerbNet`. It belongs to the element that holds it. Where a cell has several
of those, the second goes to `VerbNet 2` and `VerbNet 2 origin`. A name with a capital stands without the
heading. What has `data-no-csv`, or is only a picture, is left out.
"""

import re

from lxml.html import HtmlElement

from lexgraph.tabular import Cells

_BREAK = "\N{PARAGRAPH SEPARATOR}"
_THOUSANDS = re.compile(r"-?\d{1,3}(,\d{3})+")

# The number of a value in its cell, or 0 for the whole cell; and what is said of it, or nothing for itself.
Place = tuple[int, str]


def cells_of(table: HtmlElement) -> Cells:
    for decoration in table.xpath(".//*[@aria-hidden or @data-no-csv]"):
        decoration.drop_tree()
    header, *rows = [list(row.iter("th", "td")) for row in table.iter("tr")]
    split = [dict(enumerate(map(_parts, row))) for row in rows]
    columns: list[tuple[int, Place]] = []
    for number in range(len(header)):
        places = dict.fromkeys([(1, ""), *(place for row in split for place in row.get(number, ()))])
        columns += [(number, place) for place in sorted(places, key=lambda place: (not place[0], place[0]))]
    headings = list(map(_text, header))
    names = [_name(headings[number], place) for number, place in columns]
    return (
        [f"{name} {n + 1}" if (n := names[:at].count(name)) else name for at, name in enumerate(names)],
        [[row.get(number, {}).get(place, "") for number, place in columns] for row in split],
    )


def _parts(cell: HtmlElement) -> dict[Place, str]:
    holders: dict[HtmlElement, dict[str, list[str]]] = {}
    for part in cell.xpath(".//*[@data-column]"):
        holders.setdefault(part.getparent(), {}).setdefault(part.get("data-column"), []).append(_text(part))
        part.drop_tree()
    whole = holders.pop(cell, {})
    values = [(_text(holder), said) for holder, said in holders.items()]
    for holder in holders:
        holder.drop_tree()
    if rest := _text(cell):
        is_number = "numeric" in cell.classes and _THOUSANDS.fullmatch(rest)
        values.append((rest.replace(",", "") if is_number else rest, {}))
    parts = {(number, ""): value for number, (value, _) in enumerate(values, 1)}
    for number, said in enumerate([whole, *(said for _, said in values)]):
        parts |= {(number, name): "; ".join(filter(None, texts)) for name, texts in said.items()}
    return parts


def _name(heading: str, place: Place) -> str:
    number, name = place
    if name[:1].isupper():
        return name if number < 2 else f"{name} {number}"
    return " ".join(filter(None, (heading, str(number) if number > 1 else "", name)))


def _text(element: HtmlElement) -> str:
    """What stands on lines of its own is joined by semicolons."""
    for block in element.iterdescendants("li", "br", "summary", "details"):
        block.tail = _BREAK + (block.tail or "")
    lines = (" ".join(line.split()) for line in element.text_content().split(_BREAK))
    return "; ".join(filter(None, lines))
