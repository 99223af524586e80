"""What every page needs of the workspace: its reviews, and the outcome of the edit that led to the page."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urlencode

from starlette.requests import Request

from lexgraph.curate import review_file
from lexgraph.curate.entities import SAME_PARTICIPANT
from lexgraph.curate.proposal_file import Decision
from lexgraph.curate.review_file import Review, ReviewFile, Triple
from lexgraph.curate.reviews import Change, Question, Reviews, Standing
from lexgraph.errors import InputError, LexgraphError
from lexgraph.graph import GraphReader
from lexgraph.graph.lexicon import VerbClass
from lexgraph.ids import whole_of

MAX_OUTCOMES = 500


class Outcome(NamedTuple):
    """Of one press of a button. It has both a change and an error if the graph could not take the change."""

    change: Change | None = None
    error: LexgraphError | None = None
    is_undo: bool = False
    notes: Mapping[Triple, str] = {}  # typed in the queue, and not yet saved
    order: Sequence[Triple] = ()  # the queue's items, as the page had them
    following: Sequence[Triple] = ()  # the confirmation stands before the first of these
    # For the queue of proposals: their unsaved fields, those that follow the confirmation, and the change.
    typed: Mapping[str, Mapping[str, str]] = {}
    next_proposals: Sequence[str] = ()
    decision: Decision | None = None


_outcomes: dict[str, Outcome] = {}


def row_id(triple: Triple) -> str:
    """Ends the names of a link's fields, so that a browser never restores one link's note to another."""
    return ",".join(quote(part, safe=":") for part in triple)


def remember(outcome: Outcome, address: str) -> str:
    """The address at which a page shows this outcome. It holds a token, so no link can forge a message."""
    if error := outcome.error:  # whose frames would hold the graph as it was
        error.__traceback__ = error.__cause__ = error.__context__ = None
    _outcomes[token := secrets.token_urlsafe(6)] = outcome
    if len(_outcomes) > MAX_OUTCOMES:
        del _outcomes[next(iter(_outcomes))]
    path, _, query = address.partition("#")[0].partition("?")
    return f"{path}?{_without_outcome(query, ('done', token))}#done"


def _without_outcome(query: str, *more: tuple[str, str]) -> str:
    return urlencode([*(pair for pair in parse_qsl(query, True) if pair[0] != "done"), *more])


class Curation:
    """One for each request. If the review file cannot be read, `file` is empty and `error` says why."""

    def __init__(self, request: Request, graph: GraphReader) -> None:
        self.reviews = Reviews(graph)
        self.editable: bool = request.app.state.site.editable
        self.here = f"{request.url.path}?{_without_outcome(request.url.query)}".removesuffix("?")
        self.outcome = _outcomes.get(request.query_params.get("done", "")) if self.editable else None
        self.problem = graph.problem  # why the graph lacks the latest changes to the workspace
        self.read_again()

    def read_again(self) -> None:
        try:
            self.file, self.error = review_file.current(self.reviews.workspace), ""
        except InputError as error:
            self.file, self.error = ReviewFile(), str(error)

    @cached_property
    def questions(self) -> list[Question]:
        """Those that the outcome's change raised, and that are still open."""
        if not self.outcome or self.outcome.change is None or self.error:
            return []
        raised = {question.review.triple for question in self.outcome.change.questions}
        return [question for question in self.reviews.questions() if question.review.triple in raised]

    def is_open(self, review: Review) -> bool:
        """Whether lexgraph asks which of its roles is misplaced."""
        return review.triple in self._open

    @cached_property
    def _open(self) -> set[Triple]:
        return {question.review.triple for question in self.reviews.questions()}

    def about(self, key: str) -> list[Review]:
        """The reviews of this roleset, class or frame, or of its parts."""
        return self.file.by_owner.get(key, [])

    def among(self, keys: Iterable[str]) -> list[Review]:
        """The reviews of aligned roles that are both of these rolesets."""
        wholes = self.file.by_owner.keys() & set(keys)
        return [
            review
            for key in sorted(wholes)
            for review in self.about(key)
            if review.relation == SAME_PARTICIPANT
            and whole_of(review.subject) == key
            and whole_of(review.object) in wholes
        ]

    def standing(self, review: Review) -> Standing:
        return self._standings.get(review.triple) or self.reviews.standing(review)

    @cached_property
    def _standings(self) -> dict[Triple, Standing]:
        """All at once, which is quick while the graph follows the workspace."""
        found = () if self.problem or self.error else self.reviews.standings()
        return {review.triple: standing for review, standing in found}

    def roles(self, key: str) -> dict[str, str]:
        """Labels by key. A class's members are left out: it may have hundreds."""
        if isinstance(node := self.reviews.graph.node(key), VerbClass):
            return {role.key: role.name for role in node.roles}
        return self.reviews.entities.parts(key)

    def is_part(self, key: str) -> bool:
        return whole_of(key) != key
