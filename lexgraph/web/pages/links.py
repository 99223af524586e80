"""The links and aligned pairs that a page shows: the graph's, with the reviews that were saved since."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from starlette.requests import Request

from lexgraph.curate.relations import SAME_PARTICIPANT
from lexgraph.graph.alignments import Alignment, Pair
from lexgraph.graph.links import Link, links_from, links_to
from lexgraph.ids import link_key, name_of, owner_of, prefix_of, role_key, whole_of
from lexgraph.web.pages.rendering import curation_of, graph_of


class Tie(NamedTuple):
    """An aligned pair, and how far to trust it: its origin, or rejected."""

    pair: Pair
    standing: str


class Links:
    """Each list of links has the best first."""

    def __init__(self, request: Request) -> None:
        self.graph = graph_of(request)
        self.connection = self.graph.connection
        self._curation = curation_of(request)

    def out_of(self, keys: Iterable[str]) -> list[Link]:
        ends = set(keys)
        added = [edge for edge in self._added(ends) if edge.subject_key in ends]
        return self._reviewed(links_from(self.connection, ends) + added)

    def into(self, keys: Iterable[str], relation: str = "", lexicons: Collection[str] = ()) -> list[Link]:
        ends = set(keys)
        added = [
            edge
            for edge in self._added(ends)
            if edge.object_key in ends
            and relation in ("", edge.relation)
            and (not lexicons or prefix_of(edge.subject_key) in lexicons)
        ]
        return self._reviewed(links_to(self.connection, ends, relation, lexicons) + added)

    def ties(self, alignment: Alignment) -> list[Tie]:
        left, right = alignment.left.key, alignment.right.key
        ties = {pair[:2]: Tie(pair, pair.origin) for pair in alignment}
        for review in self._curation.among([left, right]) if left != right else ():
            ends = {owner_of(end): name_of(end) for end in (review.subject, review.object)}
            labels = ends[left], ends[right]
            if self._curation.verdict(
                role_key(left, labels[0]), SAME_PARTICIPANT, role_key(right, labels[1])
            ):
                pair = (
                    ties[labels].pair if labels in ties else Pair(*labels, "", 1.0, review.note, "reviewed")
                )
                if review.accepted or labels in ties:
                    ties[labels] = Tie(pair, "reviewed" if review.accepted else "rejected")
        return sorted(ties.values())

    def _added(self, ends: set[str]) -> set[Link]:
        wholes = set(map(whole_of, ends)) if self._curation.file.reviews else ()
        reviews = (review for whole in wholes for review in self._curation.added(whole))
        return {Link.of(self.connection, link_key(*each.triple)) for each in reviews}

    def _reviewed(self, edges: list[Link]) -> list[Link]:
        if self._curation.file.reviews:
            edges = list(map(self._with_verdict, edges))
            edges.sort(key=lambda edge: (edge.rank, edge.subject_key, edge.object_key))
        return edges

    def _with_verdict(self, edge: Link) -> Link:
        if review := self._curation.verdict(edge.subject_key, edge.relation, edge.object_key):
            edge.origin, edge.status = "reviewed", "accepted" if review.accepted else "rejected"
        return edge


def without_suggestions(edges: Iterable[Link]) -> list[Link]:
    """For tables and counts."""
    return [edge for edge in edges if edge.status != "suggested"]


def suggestions(edges: Iterable[Link]) -> list[Link]:
    return [edge for edge in edges if edge.status == "suggested"]


def by_subject(edges: Iterable[Link]) -> dict[tuple[str, str], list[Link]]:
    """By subject and relation."""
    found: dict[tuple[str, str], list[Link]] = {}
    for edge in edges:
        found.setdefault((edge.subject_key, edge.relation), []).append(edge)
    return found


def by_object(edges: Iterable[Link]) -> dict[tuple[str, str], list[Link]]:
    """By object and relation."""
    found: dict[tuple[str, str], list[Link]] = {}
    for edge in edges:
        found.setdefault((edge.object_key, edge.relation), []).append(edge)
    return found
