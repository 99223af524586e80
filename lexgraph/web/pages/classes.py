"""VerbNet: from Levin's groups down to a class, and two classes side by side."""

import re
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.graph import browse, browse_indexes, findings
from lexgraph.graph.browse_indexes import ClassEntry
from lexgraph.graph.tables import metaframes_of
from lexgraph.graph.verbnet import SyntacticFrame, VerbClass
from lexgraph.web.pages.links import Links, by_subject
from lexgraph.web.pages.lookup import concept
from lexgraph.web.pages.matrix import MAIN, class_matrix
from lexgraph.web.pages.rendering import graph_of, render
from lexgraph.web.pages.semantics import statements, timeline

LEVIN_GROUPS: dict[str, str] = tomllib.loads(Path(__file__).with_name("levin.toml").read_text("utf-8"))


def classes_page(request: Request) -> Response:
    groups: dict[str, list[ClassEntry]] = {}
    children: dict[str, list[ClassEntry]] = {}
    entries = browse_indexes.classes(graph_of(request).connection)
    for entry in entries:
        if entry.parent:
            children.setdefault(entry.parent, []).append(entry)
        else:
            groups.setdefault(_group(entry.number), []).append(entry)
    return render(
        request, "classes.html", groups=groups, children=children, names=LEVIN_GROUPS, total=len(entries)
    )


def class_page(request: Request) -> Response:
    links = Links(request)
    verb_class = concept(request, links.graph, VerbClass)
    family, ancestors = verb_class.with_subclasses, _ancestors(verb_class)
    roles = [role for each in family for role in each.roles]
    group = _group(verb_class.number)
    columns = list(dict.fromkeys(role.name for role in roles))
    lexicon = request.query_params.get("lexicon", MAIN)
    matrix = class_matrix(links, [each.key for each in family], [role.key for role in roles], lexicon)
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
        links=by_subject(links.out_of([verb_class.key, *(role.key for role in verb_class.roles)])),
        metaframes=metaframes_of(verb_class),
        timeline=timeline,
        findings=findings.findings(links.connection, None, None, verb_class.key),
    )


def comparison_page(request: Request) -> Response:
    graph = graph_of(request)
    asked = [request.query_params.get(side, "").strip() for side in ("left", "right")]
    if not all(asked):
        return render(request, "compare.html", asked=asked, classes=[])
    classes = [graph.verb_class(id) for id in asked]

    def both(read: Callable[[VerbClass], Iterable[tuple[str, object]]]) -> list[tuple[str, object, object]]:
        """Each name with its value in either class, or None. What they share comes first."""
        left, right = (dict(read(each)) for each in classes)
        rows = [(name, left.get(name), right.get(name)) for name in left | right]
        return sorted(rows, key=lambda row: None in row)

    def verbs(verb_class: VerbClass) -> list[tuple[str, object]]:
        members = browse.members(graph.connection, [each.key for each in verb_class.with_subclasses])
        return sorted((lemma, key) for key, lemma in members.items())

    return render(
        request,
        "compare.html",
        asked=[each.id for each in classes],
        classes=classes,
        roles=both(lambda each: ((role.name, role) for role in each.roles)),
        frames=both(lambda each: ((frame.primary, frame) for frame in _frames(each))),
        predicates=both(lambda each: ((s.name, s) for frame in _frames(each) for s in statements(frame))),
        verbs=both(verbs),
    )


def _group(number: str) -> str:
    return re.split(r"[.-]", number)[0]


def _frames(verb_class: VerbClass) -> list[SyntacticFrame]:
    return [*verb_class.inherited_frames, *verb_class.frames]


def _ancestors(verb_class: VerbClass) -> list[VerbClass]:
    """From the top class down."""
    return [*_ancestors(verb_class.parent), verb_class.parent] if verb_class.parent else []
