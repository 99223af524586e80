"""The page that labels a typed sentence, on a server that has a model."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lexgraph.api import Graph
from lexgraph.graph.lexicon import Role
from lexgraph.graph.links import Link
from lexgraph.label.readings import ArgumentReading, PropositionReading, Reader, SentenceReading
from lexgraph.web.pages.rendering import graph_of, parameters, render
from lexgraph.web.pages.sentences import Marked, with_spans

MAX_CHARACTERS = 1000


def label_page(request: Request) -> Response:
    if not (labeller := request.app.state.site.labeller):
        raise HTTPException(404, "This server has no model. Start it with `lexgraph serve --model FILE`.")
    graph, (text,) = graph_of(request), parameters(request, "text")
    if len(text) > MAX_CHARACTERS:
        problem = f"This box takes up to {MAX_CHARACTERS:,} characters. `lexgraph label` takes any length."
        return render(request, "label.html", 400, text=text, problem=problem, propositions=[])
    # A reader of its own, so that the meanings follow the latest review.
    sentences = map(Reader(graph).read, labeller.annotate_text(text))
    propositions = [
        (each, _marked(sentence, each), [(argument, *_links(graph, argument)) for argument in each.arguments])
        for sentence in sentences
        for each in sentence.propositions
    ]
    return render(request, "label.html", text=text, problem="", propositions=propositions)


def _marked(sentence: SentenceReading, proposition: PropositionReading) -> Marked:
    spans = [
        ("rel", proposition.start, proposition.end),
        *(("rel", part.start, part.end) for part in proposition.parts),
        *((a.label, a.start, a.end) for a in proposition.arguments),
    ]
    return with_spans(
        sentence.text, [(label, a - sentence.start, b - sentence.start) for label, a, b in spans]
    )


def _links(graph: Graph, argument: ArgumentReading) -> list[list[Link]]:
    role = Role.of(graph.connection, argument.meaning.key) if argument.meaning.key else None
    return [list(role.linked(relation)) if role else [] for relation in ("thematicRole", "frameElement")]
