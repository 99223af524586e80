"""The metaframes and direct mappings so far, indexed by roleset, for later stages to ask and amend."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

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

    def branch(self, id: str, member: Membership, relation: RolesetRelation | None, base: Membership) -> None:
        """Relate a new group of one: to its base as given, and to the other groups as its base is."""
        relations = self._relations[id]
        if member.subject == base.subject:
            known = {other: own for (group, other), own in relations.items() if group == base.paraphrase_of}
            for other, own in known.items():
                self._relate(id, member.roleset, None if own == "same" else own, other)
        else:
            self.relate_by_subjects(id, member)
        self._relate(id, member.roleset, relation, base.paraphrase_of)

    def relate_by_subjects(self, id: str, member: Membership) -> None:
        for other in self.metaframes[id].members:
            if other.paraphrase_of == other.roleset:
                self._relate(id, member.roleset, by_subjects(member, other), other.roleset)

    def _relate(self, id: str, left: str, relation: RolesetRelation | None, right: str) -> None:
        if relation and relation != "sibling" and left != right:
            self._relations[id] |= {(left, right): relation, (right, left): precedence.inverse(relation)}

    def main(self, key: str) -> str:
        """That of its usual sense: a frame before a class, then the one labelled so, then the closest."""
        own = self.memberships[key]
        ranks = (
            (not id.startswith("fn."), not member.is_main, -member.closeness, id)
            for id, member in own.items()
        )
        return min(ranks, default=("",))[-1]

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

    def finished(self) -> Iterator[Metaframe]:
        """With members in order, metaroles by weight, and one main membership for each roleset."""
        members: dict[str, list[Membership]] = defaultdict(list)
        for key, own in self.memberships.items():
            main = self.main(key)
            for id, member in own.items():
                members[id].append(member._replace(is_main=id == main))
        for id in sorted(members):
            own_members = sorted(
                members[id], key=lambda m: (not m.roleset.startswith("pb:"), -m.closeness, m.roleset)
            )
            weights: dict[str, float] = defaultdict(float)
            for member in own_members:
                for binding in member.bindings:
                    weights[binding.metarole] += member.closeness
            groups = {member.paraphrase_of for member in own_members}
            yield self.metaframes[id]._replace(
                metaroles=tuple(sorted(weights, key=lambda name: -weights[name])),
                members=tuple(own_members),
                relations=tuple(
                    (a, r, b) for (a, b), r in self._relations[id].items() if a in groups and b in groups
                ),
            )


def by_subjects(left: Membership, right: Membership) -> RolesetRelation | None:
    """What two members' subjects alone show of their relation."""
    if not left.subject or not right.subject or left.subject == right.subject:
        return None
    has_theirs = any(binding.metarole == right.subject for binding in left.bindings)
    if any(binding.metarole == left.subject for binding in right.bindings):
        return "converse" if has_theirs else "caused-by"
    return "causes" if has_theirs else None
