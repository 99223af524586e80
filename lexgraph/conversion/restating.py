"""Which uses of other rolesets can be said with one: *buy* as *sell*, with the arguments renumbered."""

from functools import cached_property

from lexgraph.conversion.labels import Naming
from lexgraph.conversion.uses import Clues
from lexgraph.graph.alignments import align
from lexgraph.graph.implication import SAME_EVENT, doubt
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.links import Threshold
from lexgraph.graph.metaframes import by_metaframe, direct_mappings
from lexgraph.ids import is_numbered, shown_id
from lexgraph.precedence import is_weak

UNRELATED = Naming(code="unrelated")


class Restatements:
    def __init__(self, target: Roleset, threshold: Threshold, doubtful: bool) -> None:
        self.target, self._threshold, self._doubtful = target, threshold, doubtful
        self._namings = {target.key: Naming(target.key, {role.name: role.name for role in target.roles})}

    def naming(self, key: str, clues: Clues) -> Naming:
        """A use is restated whole or not at all, as an old number would mean another participant."""
        if key not in self._namings:
            self._namings[key] = self._find(key) if key in self._candidates else UNRELATED
        naming = self._namings[key]
        lost = [role for role in clues.roles if is_numbered(role) and role not in naming.roles]
        if naming.code or not lost or key == self.target.key:
            return naming
        wanted = f" that is {self._threshold}" if self._threshold else ""
        message = f"{lost[0]} of {shown_id(key)} has no counterpart in {self.target.id}{wanted}"
        return Naming(code="argument-unmapped", message=message)

    @cached_property
    def _candidates(self) -> set[str]:
        """All that `align` can relate to the target."""
        members = (m.roleset_key for own in by_metaframe(self.target).values() for m in own.metaframe.listed)
        return {*members, *(mapping.right for mapping in direct_mappings(self.target))}

    def _find(self, key: str) -> Naming:
        whole = align(roleset := Roleset.of(self.target.connection, key), self.target)
        if whole.relation not in SAME_EVENT or is_weak(whole.pairs):
            return UNRELATED
        if not self._doubtful and (why := doubt(whole, keeps_object=True)):
            return Naming(code="doubtful", message=f"{roleset.id} may not imply {self.target.id}: {why}")
        pairs = align(roleset, self.target, self._threshold).pairs if self._threshold else whole.pairs
        if not pairs:
            return Naming(
                code="below-threshold",
                message=f"no pair of {roleset.id} and {self.target.id} is {self._threshold}",
            )
        # A reflexive role has two counterparts, and can be neither.
        lefts, rights = [pair.left for pair in whole.pairs], [pair.right for pair in whole.pairs]
        single = (pair for pair in pairs if lefts.count(pair.left) == rights.count(pair.right) == 1)
        return Naming(self.target.key, {pair.left: pair.right for pair in single})
