"""VerbNet's classes and FrameNet's frames, each with a matrix of its rolesets against its roles."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import cycle, groupby
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from lexgraph import data
from lexgraph.graph import browse
from lexgraph.graph.alternations import of_class
from lexgraph.graph.browse import ListedClass
from lexgraph.graph.comparing import nearest_classes
from lexgraph.graph.lexicon import Frame, FrameRelation, Member, Roleset, SyntacticFrame, VerbClass
from lexgraph.graph.links import Link, by_object, by_subject, links_from, links_to, without_suggestions
from lexgraph.graph.tables import metaframes_of
from lexgraph.ids import id_of, kind_of, levin_number, name_of, owner_of, prefix_of
from lexgraph.text import natural_order
from lexgraph.web.pages.addresses import concept
from lexgraph.web.pages.rendering import COLOURS, argument_colour, graph_of, render

MAIN = "pb"
# Fewer rolesets than this set no pattern that another could break.
_LEAST_PATTERN = 2


class MatrixRow(NamedTuple):
    owner: str  # the key of the class, subclass or frame
    member: Member | None  # None when the roleset's verb is no member
    link: Link | None  # from the roleset; None when the member has none
    description: str
    cells: dict[str, list[Link]]
    translations: list[Link]


class Matrix(NamedTuple):
    """The rolesets of one lexicon."""

    lexicon: str
    lexicons: list[str]  # those that have some
    rows: list[MatrixRow]
    others: list[MatrixRow]  # linked to a class, and to none of its members
    usual: dict[str, str]  # for a column, the argument that most of the rows put there
    suggested: list[Link]  # from rolesets of this lexicon, which get no row

    def is_odd(self, column: str, link: Link) -> bool:
        return link.holds and self.usual.get(column, name_of(link.subject_key)) != name_of(link.subject_key)

    def colours(self, columns: Sequence[str]) -> dict[str, str]:
        """A column has its usual argument's colour, where it is the first to claim it."""
        claims = {argument_colour(self.usual[name]): name for name in reversed(columns) if name in self.usual}
        own = {name: colour for colour, name in claims.items()}
        spare = cycle([colour for colour in COLOURS if colour not in claims] or COLOURS)
        return {name: own.get(name) or next(spare) for name in columns}

    @property
    def odd_rows(self) -> list[MatrixRow]:
        return [
            row
            for row in self.rows
            if any(self.is_odd(column, link) for column, links in row.cells.items() for link in links)
        ]


def _matrix(request: Request, owners: Sequence[VerbClass | Frame], incoming: Sequence[Link]) -> Matrix:
    """A row for each roleset that `incoming` links to an owner.

    In a class, PropBank's stand under its members, and a member that has none gets a row too.
    """
    lexicon = request.query_params.get("lexicon", MAIN)
    own = [link for link in incoming if prefix_of(link.subject_key) == lexicon]
    linked = _rows(owners, without_suggestions(own), lexicon)
    classes = [each for each in owners if isinstance(each, VerbClass)]
    rows = _member_rows(classes, linked) if classes and lexicon == MAIN else list(linked.values())
    shown = {row.link for row in rows}
    others = [row for row in linked.values() if row.link not in shown]
    present = {MAIN, *(prefix_of(link.subject_key) for link in incoming)}
    lexicons = [p for p in dict.fromkeys([MAIN, *browse.lexicons(owners[0].connection)]) if p in present]
    return Matrix(lexicon, lexicons, rows, others, _usual(rows), [k for k in own if k.status == "suggested"])


def _member_rows(
    classes: Sequence[VerbClass], linked: Mapping[tuple[str, str], MatrixRow]
) -> list[MatrixRow]:
    members = [member for each in classes for member in each.members]
    rows = []
    for member in sorted(members, key=lambda member: (member.lemma.casefold(), member.key)):
        owner = owner_of(member.key)
        rolesets = sorted(member.linked_from("classMember"), key=natural_order)
        own = [linked[key, owner] for key in rolesets if (key, owner) in linked]
        rows += [row._replace(member=member) for row in own] or [MatrixRow(owner, member, None, "", {}, [])]
    return rows


def _rows(
    owners: Sequence[VerbClass | Frame], links: Sequence[Link], lexicon: str
) -> dict[tuple[str, str], MatrixRow]:
    """By roleset and what it is linked to."""
    connection, rolesets = owners[0].connection, [link.subject_key for link in links]
    finnish = by_object(link for link in links_to(connection, rolesets, "translation", ["fi"]) if link.holds)
    rows = {}
    for link in sorted(links, key=lambda link: (link.subject_key, link.object_key)):
        description = Roleset.of(connection, link.subject_key).description
        translations = finnish.get((link.subject_key, "translation"), [])
        row = MatrixRow(link.object_key, None, link, description, {}, translations)
        rows[link.subject_key, link.object_key] = row
    roles = [role.key for o in owners for role in (o.elements if isinstance(o, Frame) else o.roles)]
    for link in without_suggestions(links_to(connection, roles, lexicons=[lexicon])):
        if (pair := (owner_of(link.subject_key), owner_of(link.object_key))) in rows:
            rows[pair].cells.setdefault(name_of(link.object_key), []).append(link)
    return rows


def _usual(rows: Sequence[MatrixRow]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        for column, links in row.cells.items():
            counts[column].update([name_of(link.subject_key) for link in links if link.holds])
    return {
        column: label
        for column, labels in counts.items()
        for label, count in labels.most_common(1)
        if count >= _LEAST_PATTERN and count * 2 > labels.total()
    }


_FORMULA = re.compile(r"(?P<mode>(?:not )?(?:maybe )?)(?P<name>[^(;]*)\((?P<arguments>[^;]*)\)(?:; |$)")
# VerbNet 3.4 numbers its events, and older releases write phases of one: e2, ë2, during(E).
_EVENT = re.compile(r"[eëE]\d*|\w+\(E\d*\)")


class Predication(NamedTuple):
    mode: str  # not, maybe, or empty
    name: str
    arguments: list[str]


def statements(frame: SyntacticFrame) -> list[Predication]:
    return [
        Predication(match["mode"].strip(), match["name"], match["arguments"].split(", "))
        for match in _FORMULA.finditer(frame.semantics_formula)
    ]


def timeline(frame: SyntacticFrame) -> list[tuple[str, list[Predication]]]:
    """What is about no single event comes last, under an empty name."""
    events: dict[str, list[Predication]] = {}
    for statement in statements(frame):
        first, *others = statement.arguments
        if _EVENT.fullmatch(first) and not any(map(_EVENT.fullmatch, others)):
            events.setdefault(first, []).append(statement._replace(arguments=others))
        else:
            events.setdefault("", []).append(statement)
    return sorted(events.items(), key=lambda item: (not item[0], re.sub(r"\D", "", item[0]).zfill(3)))


LEVIN_GROUPS: dict[str, str] = data.table("levin")


def classes_page(request: Request) -> Response:
    groups: dict[str, list[ListedClass]] = {}
    children: dict[str, list[ListedClass]] = {}
    entries = browse.classes(graph_of(request).connection)
    for entry in entries:
        if entry.parent:
            children.setdefault(entry.parent, []).append(entry)
        else:
            groups.setdefault(levin_number(entry.number), []).append(entry)
    return render(
        request, "classes.html", groups=groups, children=children, names=LEVIN_GROUPS, total=len(entries)
    )


def class_page(request: Request) -> Response:
    graph = graph_of(request)
    verb_class = concept(request, graph, VerbClass)
    family, ancestors = verb_class.with_subclasses, verb_class.ancestors
    group = levin_number(verb_class.number)
    columns = list(dict.fromkeys(role.name for each in family for role in each.roles))
    matrix = _matrix(request, family, links_to(graph.connection, [each.key for each in family], "verbClass"))
    outgoing = links_from(graph.connection, [each.key for each in (verb_class, *verb_class.roles)])
    return render(
        request,
        "class.html",
        verb_class=verb_class,
        family=family,
        ancestors=ancestors,
        group=(group, LEVIN_GROUPS.get(group, "")),
        columns=columns,
        colours=matrix.colours(columns),
        matrix=matrix,
        links=by_subject(outgoing),
        metaframes=metaframes_of(verb_class),
        timeline=timeline,
        alternations=of_class(verb_class, subclasses=True),
        nearest=nearest_classes(verb_class),
        findings=browse.findings(graph.connection, about=verb_class),
    )


# What a relation's parent is to its child, and its child to its parent.
_WORDINGS = {
    "Inheritance": ("inherits from", "is inherited by"),
    "Perspective_on": ("is a perspective on", "has the perspective"),
    "Subframe": ("is a subframe of", "has the subframe"),
    "Causative_of": ("has the causative", "is the causative of"),
    "Inchoative_of": ("has the inchoative", "is the inchoative of"),
    "Precedes": ("follows", "precedes"),
    "Using": ("uses", "is used by"),
    "Metaphor": ("is a metaphor from", "is the source of the metaphor"),
    "See_also": ("see also", "see also"),
    "ReFraming_Mapping": ("was reframed from", "was reframed as"),
}


class Neighbour(NamedTuple):
    frame: Frame
    wording: str
    relation: FrameRelation


def frames_page(request: Request) -> Response:
    keys = browse.frames(graph_of(request).connection)
    letters = {letter: list(group) for letter, group in groupby(keys, lambda key: id_of(key)[:1].upper())}
    return render(request, "frames.html", letters=letters, total=len(keys))


def frame_page(request: Request) -> Response:
    graph = graph_of(request)
    frame = concept(request, graph, Frame)
    incoming = links_to(graph.connection, [frame.key], "frame")
    matrix = _matrix(request, [frame], [link for link in incoming if prefix_of(link.subject_key) != "vn"])
    core = [element for element in frame.elements if element.is_core]
    peripheral = [element for element in frame.elements if not element.is_core]
    used = {column for row in matrix.rows for column in row.cells}
    return render(
        request,
        "frame.html",
        frame=frame,
        core=core,
        peripheral=peripheral,
        colours=matrix.colours([e.name for e in core + peripheral if e in core or e.name in matrix.usual]),
        matrix=matrix,
        columns=[element.name for element in core + peripheral if element in core or element.name in used],
        classes=[link for link in incoming if kind_of(link.subject_key) == "class"],
        parents=_neighbours(frame, upward=True),
        children=_neighbours(frame, upward=False),
        metaframes=metaframes_of(frame),
        findings=browse.findings(graph.connection, about=frame),
    )


def _neighbours(frame: Frame, upward: bool) -> list[Neighbour]:
    order = {kind: position for position, kind in enumerate(_WORDINGS)}
    found = [
        Neighbour(r.parent if upward else r.child, _WORDINGS.get(r.kind, (r.kind, r.kind))[not upward], r)
        for r in frame.relations
        if (r.child if upward else r.parent) == frame
    ]
    return sorted(found, key=lambda each: (order.get(each.relation.kind, len(order)), each.frame.id))
