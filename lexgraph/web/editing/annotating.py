"""The pages of one annotator, or of a task's adjudicator. A server has the routes of only one of them.

The script `annotate.js` shows an occurrence at a time, and posts each step as it is taken.
"""

import gc
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial, wraps
from typing import Concatenate, ParamSpec
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from lexgraph.annotate.adjudicating import Adjudicator
from lexgraph.annotate.agreement import Agreement, sides_of
from lexgraph.annotate.inventory import MODIFIER_KEYS, spelt
from lexgraph.annotate.readings import Place, place_of, reading_of
from lexgraph.annotate.task_file import ADJUDICATED, SETTINGS, TaskFile, is_parsed, task_names
from lexgraph.annotate.work import Annotator, Work
from lexgraph.annotations.dependencies import DependencyTree
from lexgraph.annotations.records import FORM, MISC
from lexgraph.curate.saving import SaveError
from lexgraph.data import table
from lexgraph.errors import InputError, LexgraphError, UnknownIdError
from lexgraph.text import clean
from lexgraph.web.editing.forms import Form, go_to, posted, status_of
from lexgraph.web.pages.rendering import Paged, graph_of, parameters, render, templates

P = ParamSpec("P")

LEMMAS_A_PAGE = 200
OCCURRENCES_A_PAGE = 50
VERBS_A_PAGE = 100
EXAMPLES_A_ROLESET = 6


class OpenTasks:
    """One person's work, held in memory. `adjudicated` names a task; else it is that of the `annotator`."""

    def __init__(self, annotator: str, adjudicated: str) -> None:
        self.annotator, self.adjudicated = annotator, adjudicated
        self.root = "/adjudicate" if adjudicated else "/annotate"
        self._works: dict[str, tuple[int, Work]] = {}
        self._lock = threading.Lock()

    @contextmanager
    def work(self, request: Request, name: str = "") -> Iterator[Work]:
        """As the files and the graph are now. Requests take turns."""
        name = clean(name or request.path_params["task"])
        if self.adjudicated not in ("", name):
            raise UnknownIdError(f"this server adjudicates {self.adjudicated} alone")
        with self._lock:
            made, work = self._works.get(name, (0, None))
            if not work or made != _made(work.task):
                task = TaskFile(request.app.state.site.workspace, name)
                if self.adjudicated:
                    work = Adjudicator(graph_of(request), task)
                else:
                    work = Annotator(graph_of(request), task, task.annotator(self.annotator))
                # Searching a large task's records for garbage would hold up a step for half a second.
                gc.freeze()
                self._works[name] = _made(task), work
            work.graph = graph_of(request)
            work.refresh()
            yield work

    def address(self, work: Work) -> str:
        return f"{self.root}/{quote(work.task.name)}"


def _made(task: TaskFile) -> int:
    """A task may be removed, and made anew under its name."""
    with suppress(OSError):
        return (task.folder / SETTINGS).stat().st_mtime_ns
    return 0


def routes(annotator: str, adjudicated: str) -> list[Route]:
    tasks = OpenTasks(annotator, adjudicated)
    task = tasks.root + "/{task}"
    found = [
        Route(tasks.root, partial(tasks_page, tasks)),
        Route(task, partial(lemmas_page, tasks)),
        Route(f"{task}/list", partial(list_page, tasks)),
        Route(f"{task}/work", partial(work_page, tasks)),
        Route(f"{task}/occurrence", partial(occurrence, tasks)),
        Route(f"{task}/rolesets", partial(rolesets, tasks)),
        Route(f"{task}/step", posted(partial(step, tasks)), methods=["POST"]),
        Route(f"{task}/undo", posted(partial(undo, tasks)), methods=["POST"]),
    ]
    return [*found, Route(f"{task}/agreement", partial(agreement_page, tasks))] if adjudicated else found


def _unstored(response: Response) -> Response:
    """Back must not show an old state, nor that of whoever had this address before."""
    response.headers["Cache-Control"] = "no-store"
    return response


def _page(tasks: OpenTasks, request: Request, template: str, work: Work, **context: object) -> Response:
    shared = {"work": work, "task": work.task, "base": tasks.address(work), "root": tasks.root}
    page = render(
        request, f"annotate/{template}.html", 200, **shared, adjudicates=bool(tasks.adjudicated), **context
    )
    return _unstored(page)


def tasks_page(tasks: OpenTasks, request: Request) -> Response:
    if tasks.adjudicated:
        return go_to(f"{tasks.root}/{quote(tasks.adjudicated)}")
    rows, problems = [], []
    for name in task_names(request.app.state.site.workspace):
        try:
            with tasks.work(request, name) as work:
                rows.append((work.task, tasks.address(work), len(work.states), work.all_left()))
        except InputError as error:
            problems.append(str(error))
        except UnknownIdError:
            pass  # it is other annotators'
    return _unstored(
        render(request, "annotate/tasks.html", rows=rows, problems=problems, name=tasks.annotator)
    )


def lemmas_page(tasks: OpenTasks, request: Request) -> Response:
    with tasks.work(request) as work:
        wanted = spelt(request.query_params.get("q", ""))
        paged = Paged(request, [row for row in work.progress() if wanted in row["lemma"]], LEMMAS_A_PAGE)
        return _page(tasks, request, "lemmas", work, paged=paged, wanted=wanted)


def list_page(tasks: OpenTasks, request: Request) -> Response:
    lemma, state = parameters(request, "lemma", "state")
    with tasks.work(request) as work:
        paged = Paged(request, work.chosen(lemma, state.split()), OCCURRENCES_A_PAGE)
        rows = [
            (work.listed(place), work.reading(place) if work.states[place] != "open" else None)
            for place in paged.items
        ]
        return _page(tasks, request, "list", work, paged=paged, rows=rows, lemma=lemma, state=state)


def work_page(tasks: OpenTasks, request: Request) -> Response:
    meanings = table("propbank-labels")["meanings"]
    with tasks.work(request) as work:
        modifiers = [(key, tag, meanings[tag]) for tag, key in MODIFIER_KEYS.items()]
        return _page(tasks, request, "work", work, modifiers=modifiers)


def agreement_page(tasks: OpenTasks, request: Request) -> Response:
    with tasks.work(request) as work:
        assert isinstance(work, Adjudicator)
        sides = sides_of(work)
    agreement = Agreement(sides)
    pairs = [" and ".join(pair) for pair in agreement.comparisons]
    shown = pair if (pair := request.query_params.get("pair")) in pairs else next(iter(pairs), "")
    comparison = dict(zip(pairs, agreement.comparisons.values(), strict=True)).get(shown)
    paged = Paged(request, comparison.table("verb") if comparison else [], VERBS_A_PAGE)
    context = {
        "agreement": agreement,
        "pairs": pairs,
        "shown": shown,
        "comparison": comparison,
        "paged": paged,
    }
    return _page(tasks, request, "agreement", work, **context)


# What the script asks for.


def _answering(
    handler: Callable[Concatenate[Work, Request, P], dict[str, object]],
) -> Callable[Concatenate[OpenTasks, Request, P], Response]:
    """A status of 500 or more tells the script to keep its step and try again."""

    @wraps(handler)
    def answer(tasks: OpenTasks, request: Request, /, *arguments: P.args, **options: P.kwargs) -> Response:
        status = 503
        try:
            with tasks.work(request) as work:
                # A page may outlive its server, and another person's may then have the address.
                if request.query_params.get("by") != f"{work.task.id}/{work.author}":
                    raise SaveError(
                        "this page was opened for another annotator or task than the server has now"
                    )
                status = 0
                return _unstored(JSONResponse(handler(work, request, *arguments, **options)))
        except LexgraphError as error:
            status = 503 if isinstance(error, InputError) else status or status_of(error)
            return _unstored(JSONResponse({"error": str(error)}, status))

    return answer


@_answering
def occurrence(work: Work, request: Request) -> dict[str, object]:
    """The one `at` a place, or where a `move` from there leads. With no place, the first pending one."""
    at, lemma, move = parameters(request, "at", "lemma", "move")
    place = work.own(at) if at else None
    lemma = work.lemma(place) if place else spelt(lemma)
    if not place:
        is_finished = lemma in work.places and not work.left(lemma)
        place = work.places[lemma][0] if is_finished else work.next_pending(lemma)
    elif move == "pending":
        place = work.next_pending(lemma, place)
    elif move == "lemma":
        place = work.next_pending(work.next_lemma(lemma))
    elif move in ("next", "previous"):
        places, position = work.places.get(lemma, []), work.position(place)
        position += -1 if move == "previous" else place in work.states
        place = places[position] if 0 <= position < len(places) else None
    return _described(work, place) if place else {}


def _described(work: Work, place: Place) -> dict[str, object]:
    sentence, task = work.task.sentence(place.sentence), work.task
    readings = work.readings(place) if isinstance(work, Adjudicator) else {}
    words = range(1, len(sentence.words) + 1)
    tree = DependencyTree(sentence.tree) if is_parsed(sentence) else None
    neighbours = (number for number in (place.sentence - 1, place.sentence + 1))
    return {
        "at": str(place),
        "word": place.word,
        "words": [(row[FORM], "SpaceAfter=No" not in row[MISC]) for row in sentence.words],
        "around": [task.spelt(number) for number in neighbours],
        "phrases": [tree.extent(w, place.word, [place.word]) if w != place.word else (w, w) for w in words]
        if tree
        else [],
        "stops": _stops(tree, place.word) if tree else [],
        "others": [
            w for w in words if (place.sentence, w) in task.occurrences or (place.sentence, w) in work.states
        ],
        "is_added": place not in task.occurrences,
        "is_begun": place in work.file.current,
        "reading": work.reading(place).as_json(),
        "start": work.start(place).as_json(),
        "is_guessed": bool(task.guess(place)) and work.author != ADJUDICATED,
        "readings": {name: reading.as_json() for name, reading in readings.items()},
        "awaited": work.awaited(place) if isinstance(work, Adjudicator) else [],
        "position": work.position(place) + 1,
        **_standing(work, place),
    }


def _stops(tree: DependencyTree, word: int) -> list[int]:
    """The words that are likely to be arguments: its dependents, its head, and any that it shares."""
    head, shares = tree.heads[word], tree.relations[word].startswith(("cop", "aux", "xcomp", "conj"))
    near = [*tree.children[word], head, *(tree.children[head] if shares and head else ())]
    return sorted({each for each in near if each not in (0, word) and tree.relations[each] != "punct"})


def _standing(work: Work, place: Place) -> dict[str, object]:
    lemma = work.lemma(place)
    total = len(work.places.get(lemma, ()))
    return {
        "lemma": lemma,
        "seen": work.seen(place),
        "state": work.states.get(place, ""),
        "total": total,
        "left": work.left(lemma),
    }


@_answering
def rolesets(work: Work, request: Request) -> dict[str, object]:
    """A lemma's, and any `also` that a reading names. Those that the page `has` as they are get no card."""
    inventory, has = work.inventory, request.query_params.get("has")
    keys = [*inventory.rolesets(spelt(*parameters(request, "lemma"))), *request.query_params.getlist("also")]
    wordings = {key: inventory.wording(key) for key in keys if inventory.definition(key)}
    if has == (state := " ".join(f"{key}={wording}" for key, wording in wordings.items())):
        return {"state": state}
    cards = templates.get_template("annotate/rolesets.html").render(
        request=request,
        rolesets=[(inventory.roleset(key), wording) for key, wording in wordings.items()],
        language=inventory.language,
        examples=EXAMPLES_A_ROLESET,
    )
    return {"state": state, "cards": cards}


@_answering
def step(work: Work, request: Request, form: Form) -> dict[str, object]:
    place = place_of(form.get("at"))
    try:
        reading = reading_of(json.loads(form.get("reading", "")))
    except (ValueError, AttributeError, RecursionError):
        raise HTTPException(400, "a step's reading is an object in JSON") from None
    saved = work.save(place, reading, form.get("id", ""), form.get("seen", ""))
    # If it was sent before, a later step may stand, which the page has not seen.
    return {"reading": saved.reading.as_json(), **_standing(work, place), "seen": work.seen(place, saved)}


@_answering
def undo(work: Work, request: Request, form: Form) -> dict[str, object]:
    return _described(work, work.undo(form.get("id", "")))
