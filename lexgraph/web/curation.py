"""What the reading pages need of the workspace. Saved reviews show with or without `--edit`."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from starlette.requests import Request

from lexgraph.api import Graph
from lexgraph.curate import relations, review_file
from lexgraph.curate.review_file import Review, ReviewFile
from lexgraph.curate.reviews import Reviews, Standing
from lexgraph.errors import InputError
from lexgraph.graph.lexicon import VerbClass
from lexgraph.ids import whole_of


class Curation:
    """One for each request. A review file that cannot be read is a notice on the page, in `error`."""

    def __init__(self, request: Request) -> None:
        self._site = request.app.state.site
        self.editable: bool = self._site.editable
        self.here = f"{request.url.path}?{request.url.query}".removesuffix("?")
        try:
            self.file, self.error = review_file.current(self._site.workspace), ""
        except InputError as error:
            self.file, self.error = ReviewFile(), str(error)

    @cached_property
    def reviews(self) -> Reviews:
        return _reviews_of(self._site.graph())

    def verdict(self, subject: str, relation: str, object: str) -> Review | None:
        """The saved review of a link or of two roles, unless its ends have changed since."""
        review = self.file.reviews.get(relations.canonical(subject, relation, object))
        return review if review and not review.fault(self.reviews.ends.label) else None

    def about(self, key: str) -> list[Review]:
        """The reviews with an end in this roleset, class or frame."""
        return self.file.by_owner.get(key, [])

    def added(self, key: str) -> list[Review]:
        """Those of them that accept a link which the graph will have from the next build."""
        links = (r for r in self.about(key) if r.accepted and r.relation != relations.SAME_PARTICIPANT)
        return [r for r in links if self.standing(r).state == "pending" and not self.reviews.link(r.triple)]

    def among(self, keys: Iterable[str]) -> list[Review]:
        """The reviews of aligned roles with both ends in these rolesets."""
        wholes = self.file.by_owner.keys() & set(keys)
        return [
            review
            for key in sorted(wholes)
            for review in self.about(key)
            if review.relation == relations.SAME_PARTICIPANT
            and whole_of(review.subject) == key
            and whole_of(review.object) in wholes
        ]

    def standing(self, review: Review) -> Standing:
        return self.reviews.standing(review)

    def roles(self, key: str) -> dict[str, str]:
        """Labels by key. A class's members are left out: it may have hundreds."""
        if isinstance(node := self.reviews.graph.node(key), VerbClass):
            return {role.key: role.name for role in node.roles}
        return self.reviews.ends.parts(key)

    def is_part(self, key: str) -> bool:
        return whole_of(key) != key


@lru_cache(maxsize=1)
def _reviews_of(graph: Graph) -> Reviews:
    """Shared by the requests on one build, since it remembers what it has looked up."""
    return Reviews(graph)
