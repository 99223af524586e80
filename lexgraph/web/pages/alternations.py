"""The pages for studying verb classes: alternations, and two classes compared."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from lexgraph.graph.alternations import all_alternations, find_alternation, members_called
from lexgraph.graph.comparing import by_class, nearest_classes, shared_verbs
from lexgraph.graph.lexicon import VerbClass
from lexgraph.web.pages import addresses, boxes
from lexgraph.web.pages.rendering import csv_file, graph_of, is_download, parameters, render


def alternations_page(request: Request) -> Response:
    """All of them, or with `?of=` those of a verb, roleset or class."""
    graph = graph_of(request)
    (asked,) = parameters(request, "of")
    if not asked:
        index = graph.alternation_index()
        if is_download(request):
            return csv_file("alternations", *index.cells())
        return render(request, "alternations.html", asked="", index=index, found=None)
    named = find_alternation(graph.connection, asked)
    if named and not members_called(graph.connection, asked):
        return RedirectResponse(addresses.page(named.key), 303)
    found = graph.alternations(asked, subclasses=True)
    if is_download(request):
        return csv_file(f"{asked[:100]}-alternations", *found.cells())
    return render(request, "alternations.html", asked=asked, found=found, named=named)


def alternation_page(request: Request) -> Response:
    graph = graph_of(request)
    alternation = graph.alternation(request.path_params["name"])
    also, without = (
        [
            graph.alternation(name).name
            for name in request.query_params.getlist(parameter)[:20]
            if name.strip()
        ]
        for parameter in ("also", "without")
    )
    verbs = alternation.table(also=also, without=without)
    if is_download(request):
        return csv_file(f"{alternation.name}-verbs", *verbs.cells())
    return render(
        request,
        "alternation.html",
        alternation=alternation,
        groups=alternation.groups(verbs),
        count=len({row["verb"] for row in verbs}),
        apart=alternation.in_other_senses(also, without) if also else [],
        also=also,
        without=without,
        names=[each.name for each in all_alternations(graph.connection) if each != alternation],
    )


def comparison_page(request: Request) -> Response:
    graph = graph_of(request)
    left, right = asked = [boxes.ask(request, graph, name, VerbClass) for name in ("left", "right")]
    if left.thing and right.thing:
        comparison = graph.compare(left.thing.key, right.thing.key)
        name = f"{left.thing.id}-{right.thing.id}"
        if request.query_params.get("csv") == "verbs":
            return csv_file(f"{name}-verbs", *graph.shared_verbs(left.thing.key, right.thing.key).cells())
        if is_download(request):
            return csv_file(name, *comparison.cells())
        return render(request, "compare.html", boxes=asked, comparison=comparison)
    one = left.thing or right.thing
    if not isinstance(one, VerbClass) or left.error or right.error:
        return render(request, "compare.html", boxes.status(asked), boxes=asked, comparison=None, one=None)
    if is_download(request):
        is_verbs = request.query_params["csv"] == "verbs"
        table = shared_verbs(one) if is_verbs else nearest_classes(one)
        return csv_file(f"{one.id}-{'verbs' if is_verbs else 'nearest'}", *table.cells())
    nearest, shared = nearest_classes(one), by_class(shared_verbs(one))
    return render(
        request, "compare.html", boxes=asked, comparison=None, one=one, nearest=nearest, shared=shared
    )
