"""Every event of one kind, with a column for each participant."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from lexgraph.graph.names import find_metaframe
from lexgraph.mappings import RELATIONS
from lexgraph.web.pages import addresses, boxes
from lexgraph.web.pages.rendering import (
    Paged,
    colours_of,
    csv_file,
    graph_of,
    is_download,
    parameters,
    render,
)
from lexgraph.web.pages.usage import heading

_EVENTS_A_PAGE = 50


def events_page(request: Request) -> Response:
    """Without a corpus, the events are those of the lexicon's examples."""
    graph = graph_of(request)
    id, corpus, relation, roleset, examples, doubtful = parameters(
        request, "id", "corpus", "relation", "roleset", "examples", "doubtful"
    )
    box = boxes.ask(request, graph, "id")
    thing = find_metaframe(graph.connection, id) or box.thing
    if not thing:
        return render(request, "events.html", boxes.status([box]), box=box, thing=None)
    in_examples = bool(examples) or not len(graph.corpora)
    names = "" if in_examples else corpus
    events = graph.corpora.events(
        thing.key, names, examples=in_examples, relation=relation, roleset=roleset, doubtful=bool(doubtful)
    )
    if request.query_params.get("csv") == "rolesets":
        return csv_file(f"{thing.id}-rolesets", *events.summary().cells())
    if is_download(request):
        return csv_file(f"{thing.id}-events", *events.cells())
    paged = Paged(request, events.first, _EVENTS_A_PAGE)
    filled = {name for event in paged.items for name in event.participants}
    set_aside = [each for each in events.counts(left_out=True) if each[0].key in events.doubtful]
    return render(
        request,
        "events.html",
        **heading(request, thing),
        box=box,
        in_examples=in_examples,
        relation=relation,
        relations=RELATIONS,
        roleset=roleset,
        counts=events.counts(),
        doubtful=bool(doubtful),
        set_aside=sorted(set_aside, key=lambda each: -each[1]),
        paged=paged,
        colours={name: colour for name, colour in colours_of(events.participants).items() if name in filled},
    )


def purchases_page(request: Request) -> Response:
    """The catalogue's query asks labelled text, which a server never has. These are its rows here."""
    return RedirectResponse(addresses.address("/events", id="pb:buy.01"), 303)
