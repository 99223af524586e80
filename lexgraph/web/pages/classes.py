"""VerbNet's classes and FrameNet's frames, each with a matrix of its rolesets against its roles."""

import re
from itertools import groupby
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from lexgraph import data
from lexgraph.graph import browse
from lexgraph.graph.alternations import of_class
from lexgraph.graph.browse import ListedClass
from lexgraph.graph.comparing import nearest_classes
from lexgraph.graph.findings import findings
from lexgraph.graph.lexicon import Frame, FrameRelation, SyntacticFrame, VerbClass
from lexgraph.graph.links import by_subject, links_from, links_to
from lexgraph.graph.tables import anchored_at, metaframes_of
from lexgraph.ids import id_of, kind_of, levin_number
from lexgraph.web.pages.addresses import concept
from lexgraph.web.pages.matrix import Matrix
from lexgraph.web.pages.rendering import graph_of, render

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
    matrix = Matrix(request, family)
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
        metaframes=anchored_at(verb_class),
        timeline=timeline,
        alternations=of_class(verb_class, subclasses=True),
        nearest=nearest_classes(verb_class),
        findings=findings(graph.connection, about=verb_class),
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
    matrix = Matrix(request, [frame])
    core = [element for element in frame.elements if element.is_core]
    peripheral = [element for element in frame.elements if not element.is_core]
    used = {column for row in matrix.rows for column in row.cells}
    return render(
        request,
        "frame.html",
        frame=frame,
        core=core,
        peripheral=peripheral,
        colours=matrix.colours(
            [e.name for e in core + peripheral if e in core or e.name in matrix.commonest]
        ),
        matrix=matrix,
        columns=[element.name for element in core + peripheral if element in core or element.name in used],
        classes=[
            link
            for link in links_to(graph.connection, [frame.key], "frame", ["vn"])
            if kind_of(link.subject_key) == "class"
        ],
        parents=_neighbours(frame, upward=True),
        children=_neighbours(frame, upward=False),
        metaframes=anchored_at(frame) or metaframes_of(frame),
        findings=findings(graph.connection, about=frame),
    )


def _neighbours(frame: Frame, upward: bool) -> list[Neighbour]:
    order = {kind: position for position, kind in enumerate(_WORDINGS)}
    found = [
        Neighbour(r.parent if upward else r.child, _WORDINGS.get(r.kind, (r.kind, r.kind))[not upward], r)
        for r in frame.relations
        if (r.child if upward else r.parent) == frame
    ]
    return sorted(found, key=lambda each: (order.get(each.relation.kind, len(order)), each.frame.id))
