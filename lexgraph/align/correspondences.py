"""The metaframes and direct mappings, indexed by roleset, so that they can be asked."""

from collections import defaultdict
from collections.abc import Iterable

from lexgraph import precedence
from lexgraph.model import DirectMapping, Membership, Metaframe, RolesetRelation


class Correspondences:
    def __init__(self, metaframes: Iterable[Metaframe], mappings: Iterable[DirectMapping] = ()) -> None:
        self.metaframes: dict[str, Metaframe] = {}
        self.memberships: dict[str, dict[str, Membership]] = defaultdict(dict)  # by roleset and metaframe
        self.mappings: dict[tuple[str, str], DirectMapping] = {}  # by their ends, in order
        self._relations: dict[str, dict[tuple[str, str], RolesetRelation]] = {}
        for metaframe in metaframes:
            self.add(metaframe)
        for mapping in mappings:
            self.put(mapping)

    def add(self, metaframe: Metaframe) -> None:
        self.metaframes[metaframe.id] = metaframe
        self._relations[metaframe.id] = {(a, b): relation for a, relation, b in metaframe.relations}
        for member in metaframe.members:
            self.memberships[member.roleset][metaframe.id] = member

    def put(self, mapping: DirectMapping) -> None:
        """It takes the place of any other between the same two rolesets."""
        if mapping.left > mapping.right:
            mapping = precedence.turned(mapping)
        self.mappings[mapping.left, mapping.right] = mapping

    def answer(self, left: str, right: str) -> precedence.Answer:
        direct = self.mappings.get((left, right))
        if opposed := self.mappings.get((right, left)):
            direct = precedence.turned(opposed)
        return precedence.answer(
            direct,
            self.memberships[left],
            self.memberships[right],
            lambda id, *ends: self._relations[id].get(ends),
        )
