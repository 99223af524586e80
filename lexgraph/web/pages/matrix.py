"""Rolesets against the roles of a class or the elements of a frame."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from lexgraph.graph import browse
from lexgraph.graph.browse import Edge
from lexgraph.ids import name_of, owner_of, prefix_of
from lexgraph.text import natural_order
from lexgraph.web.pages.links import Links, by_object, suggestions, without_suggestions
from lexgraph.web.pages.rendering import COLOURS, LEXICONS, argument_colour

MAIN = "pb"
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
    """The rolesets of one lexicon."""

    lexicon: str
    lexicons: list[str]  # those that have some
    rows: list[Row]
    others: list[Row]  # linked to a class, and to none of its members
    usual: dict[str, str]  # for a column, the argument that most of the rows put there
    suggested: list[Edge]  # from rolesets of this lexicon, which get no row

    def is_odd(self, column: str, edge: Edge) -> bool:
        return edge.holds and self.usual.get(column, name_of(edge.subject)) != name_of(edge.subject)

    def colours(self, columns: Sequence[str]) -> dict[str, str]:
        """A column has its usual argument's colour, where it is the first to claim it."""
        claims = {argument_colour(self.usual[name]): name for name in reversed(columns) if name in self.usual}
        own = {name: colour for colour, name in claims.items()}
        spare = cycle([colour for colour in COLOURS if colour not in claims] or COLOURS)
        return {name: own.get(name) or next(spare) for name in columns}

    @property
    def odd_rows(self) -> list[Row]:
        return [
            row
            for row in self.rows
            if any(self.is_odd(column, edge) for column, edges in row.cells.items() for edge in edges)
        ]


def class_matrix(links: Links, classes: Sequence[str], roles: Sequence[str], lexicon: str) -> Matrix:
    """For PropBank, a row for each member and roleset of it. For another lexicon, one for each roleset."""
    incoming = links.into(classes, "verbClass")
    linked = _rows(links, incoming, roles, lexicon)
    rows = _member_rows(links, classes, linked) if lexicon == MAIN else list(linked.values())
    shown = {row.link for row in rows}
    others = [row for row in linked.values() if row.link not in shown]
    return Matrix(lexicon, _lexicons(incoming), rows, others, _usual(rows), _suggested(incoming, lexicon))


def frame_matrix(links: Links, incoming: Sequence[Edge], elements: Sequence[str], lexicon: str) -> Matrix:
    edges = [edge for edge in incoming if prefix_of(edge.subject) != "vn"]
    rows = list(_rows(links, edges, elements, lexicon).values())
    return Matrix(lexicon, _lexicons(edges), rows, [], _usual(rows), _suggested(edges, lexicon))


def _suggested(edges: Sequence[Edge], lexicon: str) -> list[Edge]:
    return [edge for edge in suggestions(edges) if prefix_of(edge.subject) == lexicon]


def _lexicons(edges: Sequence[Edge]) -> list[str]:
    present = {MAIN, *(prefix_of(edge.subject) for edge in edges)}
    return [prefix for prefix in LEXICONS if prefix in present]


def _member_rows(links: Links, classes: Sequence[str], linked: Mapping[tuple[str, str], Row]) -> list[Row]:
    members = browse.members(links.connection, classes)
    matched = by_object(links.into(members, "classMember", [MAIN]))
    rows = []
    for key in sorted(members, key=lambda key: (members[key].casefold(), key)):
        edges = [edge for edge in matched.get((key, "classMember"), ()) if edge.holds]
        rolesets = sorted((edge.subject for edge in edges), key=natural_order)
        own = [linked[r, owner_of(key)] for r in rolesets if (r, owner_of(key)) in linked]
        blank = Row(owner_of(key), "", "", None, "", {}, [])
        rows += [row._replace(member=key, lemma=members[key]) for row in own or [blank]]
    return rows


def _rows(
    links: Links, incoming: Sequence[Edge], columns: Sequence[str], lexicon: str
) -> dict[tuple[str, str], Row]:
    """By roleset and what it is linked to."""
    edges = sorted(edge for edge in without_suggestions(incoming) if prefix_of(edge.subject) == lexicon)
    rolesets = [edge.subject for edge in edges]
    glosses = browse.descriptions(links.connection, rolesets)
    finnish = by_object(edge for edge in links.into(rolesets, "translation", ["fi"]) if edge.holds)
    rows = {}
    for edge in edges:
        translations = finnish.get((edge.subject, "translation"), [])
        rows[edge.subject, edge.object] = Row(
            edge.object, "", "", edge, glosses[edge.subject], {}, translations
        )
    for edge in without_suggestions(links.into(columns, lexicons=[lexicon])):
        if row := rows.get((owner_of(edge.subject), owner_of(edge.object))):
            row.cells.setdefault(name_of(edge.object), []).append(edge)
    return rows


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
