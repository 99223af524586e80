"""FrameNet's frames."""

from itertools import groupby
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.graph import browse_indexes, findings
from lexgraph.graph.framenet import Frame, FrameRelation
from lexgraph.graph.tables import metaframes_of
from lexgraph.ids import id_of
from lexgraph.web.pages.links import Links
from lexgraph.web.pages.lookup import concept
from lexgraph.web.pages.matrix import MAIN, frame_matrix
from lexgraph.web.pages.rendering import graph_of, render
from lexgraph.web.pages.sentences import marked_example

# What a relation's parent is to its child, and its child to its parent.
_KINSHIP = {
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
    kinship: str
    relation: FrameRelation


def frames_page(request: Request) -> Response:
    keys = browse_indexes.frames(graph_of(request).connection)
    letters = {letter: list(group) for letter, group in groupby(keys, lambda key: id_of(key)[:1].upper())}
    return render(request, "frames.html", letters=letters, total=len(keys))


def frame_page(request: Request) -> Response:
    links = Links(request)
    frame = concept(request, links.graph, Frame)
    incoming = links.into([frame.key], "frame")
    lexicon = request.query_params.get("lexicon", MAIN)
    matrix = frame_matrix(links, incoming, [element.key for element in frame.elements], lexicon)
    core = [element for element in frame.elements if element.core_type.startswith("Core")]
    peripheral = [element for element in frame.elements if element not in core]
    class_keys = {entry.key for entry in browse_indexes.classes(links.connection)}
    filled = {column for row in matrix.rows for column in row.cells}
    return render(
        request,
        "frame.html",
        frame=frame,
        core=core,
        peripheral=peripheral,
        colours=matrix.colours([e.name for e in core + peripheral if e in core or e.name in matrix.usual]),
        matrix=matrix,
        columns=[element.name for element in core + peripheral if element in core or element.name in filled],
        classes=[edge for edge in incoming if edge.subject in class_keys],
        parents=_neighbours(frame, upward=True),
        children=_neighbours(frame, upward=False),
        examples=[(example, marked_example(example)) for example in frame.examples],
        metaframes=metaframes_of(frame),
        findings=findings.findings(links.connection, None, None, frame.key),
    )


def _neighbours(frame: Frame, upward: bool) -> list[Neighbour]:
    order = {kind: position for position, kind in enumerate(_KINSHIP)}
    found = [
        Neighbour(
            each.parent if upward else each.child, _KINSHIP.get(each.kind, (each.kind,) * 2)[not upward], each
        )
        for each in frame.relations
        if (each.child if upward else each.parent) == frame
    ]
    return sorted(found, key=lambda each: (order.get(each.relation.kind, len(order)), each.frame.id))
