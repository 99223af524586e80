"""The links and aligned pairs that a page shows: the graph's, with the reviews that were saved since."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from starlette.requests import Request

from lexgraph.curate.relations import SAME_PARTICIPANT, whole_of
from lexgraph.graph import browse
from lexgraph.graph.alignments import Alignment, Pair
from lexgraph.graph.browse import Edge
from lexgraph.graph.rolesets import Roleset
from lexgraph.keys import name_of, owner_of, prefix_of, role_key
from lexgraph.web.pages.rendering import curation_of, graph_of


class Tie(NamedTuple):
    """An aligned pair, and how far to trust it: stated, inferred, reviewed or rejected."""

    pair: Pair
    standing: str


class Links:
    """Each list of links has the best first."""

    def __init__(self, request: Request) -> None:
        self.graph = graph_of(request)
        self.connection = self.graph.connection
        self._curation = curation_of(request)
        self._stated: dict[Roleset, set[tuple[str, str]]] = {}

    def out_of(self, keys: Iterable[str]) -> list[Edge]:
        ends = set(keys)
        added = [edge for edge in self._added(ends) if edge.subject in ends]
        return self._reviewed(browse.edges_from(self.connection, ends) + added)

    def into(self, keys: Iterable[str], relation: str = "", lexicons: Collection[str] = ()) -> list[Edge]:
        ends = set(keys)
        added = [
            edge
            for edge in self._added(ends)
            if edge.object in ends
            and relation in ("", edge.relation)
            and (not lexicons or prefix_of(edge.subject) in lexicons)
        ]
        return self._reviewed(browse.edges_to(self.connection, ends, relation, lexicons) + added)

    def ties(self, alignment: Alignment) -> list[Tie]:
        left, right = alignment.left.key, alignment.right.key
        origins = {membership.origin for membership in alignment.memberships or ()}
        origin = next((each for each in ("inferred", "reviewed") if each in origins), "stated")
        stated = self._stated_pairs(alignment.left) if alignment else set()
        ties = {
            pair[:2]: Tie(pair, "stated" if (pair.left, role_key(right, pair.right)) in stated else origin)
            for pair in alignment
        }
        for review in self._curation.among([left, right]) if left != right else ():
            ends = {owner_of(end): name_of(end) for end in (review.subject, review.object)}
            labels = ends[left], ends[right]
            if self._curation.verdict(
                role_key(left, labels[0]), SAME_PARTICIPANT, role_key(right, labels[1])
            ):
                pair = ties[labels].pair if labels in ties else Pair(*labels, "", 1.0, review.note)
                if review.accepted or labels in ties:
                    ties[labels] = Tie(pair, "reviewed" if review.accepted else "rejected")
        return sorted(ties.values())

    def _stated_pairs(self, roleset: Roleset) -> set[tuple[str, str]]:
        """Its roles' names, each with the key of a role that a source says is its counterpart."""
        if roleset not in self._stated:
            roles = [role.key for role in roleset.roles]
            ends = [(edge.subject, edge.object, edge) for edge in self.out_of(roles)]
            ends += [(edge.object, edge.subject, edge) for edge in self.into(roles)]
            self._stated[roleset] = {
                (name_of(own), other) for own, other, e in ends if e.standing == "stated"
            }
        return self._stated[roleset]

    def _added(self, ends: set[str]) -> set[Edge]:
        wholes = set(map(whole_of, ends)) if self._curation.file.reviews else ()
        reviews = (review for whole in wholes for review in self._curation.added(whole))
        return {
            Edge(each.subject, each.relation, each.object, "reviewed", "accepted", None) for each in reviews
        }

    def _reviewed(self, edges: list[Edge]) -> list[Edge]:
        if self._curation.file.reviews:
            edges = list(map(self._with_verdict, edges))
        return sorted(edges, key=lambda edge: (edge.rank, edge.subject, edge.object))

    def _with_verdict(self, edge: Edge) -> Edge:
        if review := self._curation.verdict(edge.subject, edge.relation, edge.object):
            return edge._replace(origin="reviewed", status="accepted" if review.accepted else "rejected")
        return edge


def by_subject(edges: Iterable[Edge]) -> dict[tuple[str, str], list[Edge]]:
    """By subject and relation."""
    found: dict[tuple[str, str], list[Edge]] = {}
    for edge in edges:
        found.setdefault((edge.subject, edge.relation), []).append(edge)
    return found


def by_object(edges: Iterable[Edge]) -> dict[tuple[str, str], list[Edge]]:
    """By object and relation."""
    found: dict[tuple[str, str], list[Edge]] = {}
    for edge in edges:
        found.setdefault((edge.object, edge.relation), []).append(edge)
    return found
