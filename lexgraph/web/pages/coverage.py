"""What the graph holds, how much of it is linked, and the defects that the build found."""

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.graph import browse, browse_indexes
from lexgraph.web.pages.paging import Paged
from lexgraph.web.pages.rendering import graph_of, render

_FINDINGS_A_PAGE = 200
_COUNTED = {
    "verbClass": "Rolesets with a VerbNet class",
    "frame": "Rolesets with a FrameNet frame",
    "synset": "Rolesets with a WordNet synset",
    "translation": "Rolesets with an English translation",
    "sourceVerb": "Rolesets with a source verb",
    "metaframe": "Rolesets in a metaframe",
    "thematicRole": "Roles with a thematic role",
    "frameElement": "Roles with a frame element",
    "counterpart": "Roles with a counterpart",
}


def coverage_page(request: Request) -> Response:
    graph = graph_of(request)
    sources = {source.id: source for source in graph.sources()}
    order = list(_COUNTED)
    rows = sorted(browse_indexes.coverage(graph.connection), key=lambda row: order.index(row.relation))
    lexicons = sorted({row.source for row in rows}, key=lambda name: (name != "propbank", name))
    return render(
        request,
        "coverage.html",
        sources=sources,
        coverage=[(_COUNTED[row.relation], row) for name in lexicons for row in rows if row.source == name],
        findings=browse_indexes.counted_findings(graph.connection),
    )


def findings_page(request: Request) -> Response:
    graph = graph_of(request)
    code, source = (request.query_params.get(name, "").strip() for name in ("code", "source"))
    counts = browse_indexes.counted_findings(graph.connection)
    found = graph.findings(code or None, source or None) if code else []
    paged = Paged(request, found, _FINDINGS_A_PAGE)
    return render(
        request,
        "findings.html",
        paged=paged,
        known=browse.existing(graph.connection, [finding.id for finding in paged.items if finding.id]),
        code=code,
        source=source,
        codes=sorted({name for _, name in counts}),
        sources=sorted({name for name, _ in counts}),
    )
