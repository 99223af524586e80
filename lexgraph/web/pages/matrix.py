"""Rolesets against the roles of a class or the elements of a frame."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lexgraph.graph import browse
from lexgraph.graph.browse import Edge
from lexgraph.keys import name_of, owner_of, prefix_of
from lexgraph.spelling import natural_order
from lexgraph.web.pages.links import Links, by_object

OTHERS_A_PAGE = 60
# Fewer rolesets than this set no pattern that another could break.
_LEAST_PATTERN = 2


class Row(NamedTuple):
    owner: str  # the class, subclass or frame
    member: str  # key; empty when the roleset's verb is no member
    lemma: str
    link: Edge | None  # from the roleset; None when the member has none
    description: str
    cells: dict[str, list[Edge]]
    translations: list[Edge]


class Matrix(NamedTuple):
    """`usual` gives, for a column, the argument that most of the main rows put there."""

    rows: list[Row]
    others: list[Row]
    usual: dict[str, str]

    def is_odd(self, column: str, edge: Edge) -> bool:
        return edge.holds and self.usual.get(column, name_of(edge.subject)) != name_of(edge.subject)

    @property
    def odd_rows(self) -> list[Row]:
        return [
            row
            for row in self.rows
            if any(self.is_odd(column, edge) for column, edges in row.cells.items() for edge in edges)
        ]


def class_matrix(links: Links, classes: Sequence[str], roles: Sequence[str]) -> Matrix:
    """A row for each member and roleset of it. `others` are the rolesets that match no member."""
    members = browse.members(links.connection, classes)
    linked = _rows(links, links.into(classes, "verbClass"), roles)
    matched = by_object(links.into(members, "classMember"))
    rows = []
    for key in sorted(members, key=lambda key: (members[key].casefold(), key)):
        rolesets = sorted((edge.subject for edge in matched.get((key, "classMember"), ())), key=natural_order)
        own = [linked[r, owner_of(key)] for r in rolesets if (r, owner_of(key)) in linked]
        blank = Row(owner_of(key), "", "", None, "", {}, [])
        rows += [row._replace(member=key, lemma=members[key]) for row in own or [blank]]
    return _matrix(rows, linked)


def frame_matrix(links: Links, incoming: Sequence[Edge], elements: Sequence[str]) -> Matrix:
    """A row for each PropBank roleset. `others` are those of the other lexicons."""
    linked = _rows(links, [edge for edge in incoming if prefix_of(edge.subject) != "vn"], elements)
    return _matrix([row for (roleset, _), row in linked.items() if prefix_of(roleset) == "pb"], linked)


def _rows(links: Links, edges: Sequence[Edge], columns: Sequence[str]) -> dict[tuple[str, str], Row]:
    """By roleset and what it is linked to."""
    rolesets = [edge.subject for edge in edges]
    glosses = browse.descriptions(links.connection, rolesets)
    english = [key for key in rolesets if prefix_of(key) == "pb"]
    translations = by_object(edge for edge in links.into(english, "translation") if edge.holds)
    rows = {
        (edge.subject, edge.object): Row(
            edge.object,
            "",
            "",
            edge,
            glosses[edge.subject],
            {},
            translations.get((edge.subject, "translation"), []),
        )
        for edge in sorted(edges, key=lambda edge: _lexicon_order(edge.subject))
    }
    for edge in links.into(columns):
        if row := rows.get((owner_of(edge.subject), owner_of(edge.object))):
            row.cells.setdefault(name_of(edge.object), []).append(edge)
    return rows


def _lexicon_order(key: str) -> tuple[bool, bool, list[str]]:
    """English verbs first, then other languages, then nouns."""
    return prefix_of(key) == "nb", prefix_of(key) != "pb", natural_order(key)


def _matrix(rows: list[Row], linked: Mapping[tuple[str, str], Row]) -> Matrix:
    shown = {row.link for row in rows}
    return Matrix(rows, [row for row in linked.values() if row.link not in shown], _usual(rows))


def _usual(rows: Sequence[Row]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = {}
    for row in rows:
        for column, edges in row.cells.items():
            counts.setdefault(column, Counter()).update(name_of(edge.subject) for edge in edges if edge.holds)
    return {
        column: label
        for column, labels in counts.items()
        for label, count in labels.most_common(1)
        if count >= _LEAST_PATTERN and count * 2 > labels.total()
    }
