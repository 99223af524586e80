"""Which uses of other rolesets can be said with one roleset: *buy* as *sell*, with the arguments renumbered.

`align` must call the two the same or converses. That alone is too little, since `same` also joins a verb to
a more general one, and an inferred relation is often wrong. Every purchase is a getting, but few gettings
are sales. So a use is restated only where the sources or the labels show that it implies the other.
"""

from collections.abc import Collection, Iterable
from functools import cached_property

from lexgraph.conversion.labels import Naming, english_base
from lexgraph.graph.alignments import Alignment, align
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.links import Threshold
from lexgraph.graph.metaframes import by_metaframe, direct_mappings, memberships
from lexgraph.ids import is_numbered, prefix_of, shown_id
from lexgraph.ontology.terms import GWN, LG
from lexgraph.precedence import STATED_ORIGINS, is_weak, weakest

_RESTATED = ("same", "converse")
UNRELATED = Naming(code="unrelated")


class Restatements:
    def __init__(self, target: Roleset, threshold: Threshold, doubtful: bool) -> None:
        self.target, self._threshold, self._doubtful = target, threshold, doubtful
        self._namings = {target.key: Naming(target.key, {role.name: role.name for role in target.roles})}

    def naming(self, key: str, roles: Collection[str], lacks_causer: bool) -> Naming:
        """A use is restated whole or not at all, as an old number would mean another participant."""
        if key not in self._namings:
            self._namings[key] = self._find(key) if key in self._candidates else UNRELATED
        naming = self._namings[key]
        lost = [role for role in roles if is_numbered(role) and role not in naming.roles]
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
        if whole.relation not in _RESTATED or is_weak(whole.pairs):
            return UNRELATED
        if not self._doubtful and (doubt := _doubt(whole)):
            return Naming(code="doubtful", message=f"{roleset.id} may not imply {self.target.id}: {doubt}")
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


def _doubt(alignment: Alignment) -> str:
    """Why a use of the left roleset may be no event of the right one. Empty if nothing says so."""
    source, target, origin = alignment.left, alignment.right, alignment.mapping and alignment.mapping.origin
    if origin == "reviewed":
        # A verdict on one pair of arguments is none on the two events.
        origin = weakest(pair.origin for pair in alignment.pairs)
    if origin in STATED_ORIGINS:
        return ""
    if prefix_of(source.key) != "pb" or prefix_of(target.key) != "pb":
        return _doubt_in_english(source, target)
    is_same, is_alongside = alignment.relation == "same", _usual(source) == _usual(target)
    senses, theirs = source.values(LG.synset), set(target.values(LG.synset))
    within = sum(not theirs.isdisjoint({sense, *_hypernyms(source, [sense])}) for sense in senses)
    if is_same and 2 * within > len(senses):
        return ""
    if not _hypernyms(target, theirs).isdisjoint(senses):
        return "WordNet has it as the more general"
    # *pay* is about the money, and *sell* about the goods.
    pairs = [pair for pair in alignment.pairs if is_numbered(pair.left) and is_numbered(pair.right)]
    if len(pairs) > 2 and not within and pairs[1].right not in sorted(pair.right for pair in pairs)[:2]:
        return f"its {pairs[1].left} is a minor participant there"
    if origin != "curated" and not (is_same and within):
        return "only a model says so"
    if (
        is_same
        and not is_alongside
        and not (within and origin == "curated" and _situation(source) == _situation(target))
    ):
        return "its usual sense is in another metaframe"
    if _situation(source) != _situation(target) and any(map(_has_own_converse, (source, target))):
        return "its usual sense is another kind of situation"
    return ""


def _doubt_in_english(source: Roleset, target: Roleset) -> str:
    """Another lexicon's roleset is judged by the English one that it translates or is a noun of."""
    ours, theirs = english_base(source), english_base(target)
    if not (ours and theirs):
        return "it has no English roleset to be judged by"
    alignment = align(ours, theirs)
    if alignment.relation not in _RESTATED:
        return f"{ours.id} does not imply {theirs.id}"
    return "" if ours == theirs else _doubt(alignment)


def _has_own_converse(roleset: Roleset) -> bool:
    """As *sell* has *buy*. Then one from another situation, such as *get*, is only a loose one."""
    direct = (m for m in direct_mappings(roleset) if m.relation == "converse" and m.origin != "inferred")
    others = (Roleset.of(roleset.connection, m.right) for m in direct if prefix_of(m.right) == "pb")
    return _situation(roleset) in map(_situation, others)


def _usual(roleset: Roleset) -> str:
    return next((membership.metaframe_key for membership in memberships(roleset)), "")


def _situation(roleset: Roleset) -> str:
    """The frame, scenario or class of its usual sense."""
    return next((membership.metaframe.key_at(LG.anchor) for membership in memberships(roleset)), "")


def _hypernyms(roleset: Roleset, senses: Iterable[str]) -> set[str]:
    """Of these WordNet senses, at any distance."""
    found: set[str] = set()
    pending = list(senses)
    while pending:
        above = set(roleset.connection.values(pending.pop(), GWN.hypernym)) - found
        found |= above
        pending += above
    return found
