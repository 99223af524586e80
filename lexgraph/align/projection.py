"""Counterparts: a roleset that translates, copies or derives from another aligns through it.

`ostaa.1` translates as `buy.01`, role by role. That is a direct mapping between the two. It also projects
`ostaa.1` into the metaframes of `buy.01`, where it aligns with `sell.01`. An English roleset with no frame
is projected in the same way from a labelled paraphrase that has one, or else anchors a metaframe of its own.
The roleset that another is projected from is its base.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from lexgraph import precedence
from lexgraph.align.memberships import id_under, main_of, with_closeness
from lexgraph.align.state import Placed, Placement, State
from lexgraph.ids import name_of, owner_of, prefix_of, role_key, shown_id, shown_role, source_of
from lexgraph.model import (
    ACCEPTED,
    PART_OF,
    SAME_MEANING,
    ArgumentPair,
    Binding,
    DirectMapping,
    Link,
    Membership,
    Relation,
    Roleset,
    RolesetRelation,
)
from lexgraph.resolve.reviews import SOURCES

# The links that join two rolesets, closest first: how the two are related, and how evidence says it.
_COUNTERPARTS: dict[Relation, tuple[RolesetRelation | None, str]] = {
    "copyOf": ("sibling", "is a copy of"),
    "sourceVerb": ("same", "is the noun of"),
    "translation": ("same", "translates as"),
    "reflexiveOf": ("same", "is the reflexive of"),
    "automativeOf": ("caused-by", "is the automative of"),
    "causativeOf": ("causes", "is the causative of"),
    # A model lends the pattern of its roles, which says nothing of the meaning.
    "modelledOn": (None, "is modelled on"),
}
_BECAUSE = {
    "reviewed": ", as a review says",
    "stated": "",
    "curated": ", as a curated label says",
    "inferred": ", by inference",
}
_INTO_ANCHORS = {*PART_OF, *PART_OF.values()}


def counterparts(roleset: Roleset, links: Iterable[Link]) -> tuple[tuple[Link, DirectMapping], ...]:
    """One for each roleset that it is linked to, best first."""
    links = list(links)
    own = [link for link in links if link.relation in _COUNTERPARTS]
    parts = [link for link in links if link.relation == "counterpart" and link.status == "accepted"]
    # A user who rejects a translation does not want its pairs back by way of the model tag.
    refused = {link.object for link in own if link.status == "rejected"}
    found: dict[str, tuple[Link, DirectMapping]] = {}
    for link in sorted(own, key=_rank):
        is_refused = link.relation not in SAME_MEANING and link.object in refused
        if link.status == "accepted" and link.object != roleset.key and not is_refused:
            relation, phrase = _COUNTERPARTS[link.relation]
            if source_of(roleset.key) == "drafts":  # the user chose its model so that it would align
                relation = relation or "sibling"
            used = sorted(part for part in parts if owner_of(part.object) == link.object)
            pairs = tuple(
                ArgumentPair(
                    name_of(p.subject),
                    name_of(p.object),
                    min(_certainty(p), _certainty(link)),
                    precedence.weakest([p.origin, link.origin]),
                )
                for p in used
            )
            evidence = f"{shown_id(link.subject)} {phrase} {shown_id(link.object)}."
            sources = merged(one.sources for one in (link, *used))
            found.setdefault(
                link.object,
                (link, DirectMapping(*link[:3:2], relation, pairs, link.origin, sources, evidence)),
            )
    return tuple(found.values())


def _rank(link: Link) -> tuple[int, int, float, str]:
    return (
        list(_COUNTERPARTS).index(link.relation),
        precedence.ORIGINS.index(link.origin),
        -_certainty(link),
        link.object,
    )


def with_subjects_compared(state: State, mapping: DirectMapping) -> DirectMapping:
    """A draft whose subject is its origin's object, as gustar's is like's, is the converse of its origin."""
    rolesets = [state.rolesets[key] for key in mapping[:2]]
    own, theirs = (name_of(state.subjects.get(r.key, "")) or lowest_role(r) if r else "" for r in rolesets)
    pairs = {pair.left: pair.right for pair in mapping.pairs}
    is_crossed = pairs.get(own, theirs) != theirs and theirs in pairs.values() and pairs[own] != own
    return mapping._replace(relation="converse") if is_crossed and mapping.relation == "same" else mapping


def reachable(state: State, key: str) -> set[str]:
    """Its counterparts, theirs, and so on."""
    found: set[str] = set()
    waiting = [key]
    while waiting:
        new = {link.object for link, _ in state.links[waiting.pop()].counterparts} - found
        found |= new
        waiting += new
    return found


def _possible_bases(state: State, key: str) -> list[tuple[Link, DirectMapping]]:
    """In a ring of copies only the links that follow the order of the keys count, so none is its own base."""
    own = state.links[key].counterparts
    return [one for one in own if key < one[0].object or key not in reachable(state, one[0].object)]


def carried(state: State, key: str) -> list[Link]:
    """The links that it takes over from its best counterpart, if the two mean the same."""
    bases = _possible_bases(state, key)
    if not bases or bases[0][0].relation not in SAME_MEANING:
        return []
    link, mapping = bases[0]
    links = _by_subject((*state.links[key].reviewed, *state.links[link.object].all))
    # A reflexive role may reach one element by both of its counterparts.
    return list({one[:3]: one for one in _carried(link, mapping, links)}.values())


def _by_subject(links: Iterable[Link]) -> dict[str, list[Link]]:
    found: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        found[link.subject].append(link)
    return found


def _carried(link: Link, mapping: DirectMapping, links: Mapping[str, list[Link]]) -> Iterator[Link]:
    """A roleset with classes or frames of its own keeps to those, and gains the role links that it lacks."""

    def over(subject: str, confidence: float, theirs: Link) -> Iterator[Link]:
        both = round(confidence * _certainty(theirs), 3)
        if theirs.status == "accepted" and both >= ACCEPTED:
            evidence = (
                f"{mapping.evidence} {shown_id(theirs.subject)} is linked to {shown_id(theirs.object)}."
            )
            sources = merged([mapping.sources, theirs.sources])
            yield Link(
                subject, theirs.relation, theirs.object, "inferred", sources, evidence, both, "counterpart"
            )

    for whole, part in PART_OF.items():
        own = {one.object: one for one in links.get(link.subject, ()) if one.relation == whole}
        targets = {target for target, one in own.items() if one.status == "accepted"}
        # To confirm one carried link in a review is no verdict on the others.
        has_own = any(own[target].origin != "reviewed" for target in targets)
        for theirs in [] if has_own else links.get(link.object, []):
            if theirs.relation == whole and theirs.object not in own:
                for new in over(link.subject, _certainty(link), theirs):
                    targets.add(new.object)
                    yield new
        for pair in mapping.pairs:
            role = role_key(link.subject, pair.left)
            lacking = targets - {owner_of(one.object) for one in links.get(role, ()) if one.relation == part}
            for theirs in links.get(role_key(link.object, pair.right), ()):
                if theirs.relation == part and owner_of(theirs.object) in lacking:
                    yield from over(role, pair.confidence, theirs)


def placed(state: State, key: str) -> Placed:
    """Its metaframes: by its own links, by a paraphrase or as an anchor, and by its best counterpart."""
    roleset = state.rolesets[key]
    if not roleset:
        return Placed()
    by_links = _by_own_links(state, key)
    is_english = prefix_of(key) == "pb"
    if is_english and by_links:
        # A projection from a few reviewed pairs could be nearer than these, and so hide their pairs.
        return Placed(by_links)
    own = _without_links(state, roleset) if is_english else {}
    bases = (m for _, m in _possible_bases(state, key) if m.relation and m.pairs)
    base = next((mapping for mapping in bases if state.placed[mapping.right].placements), None)
    if base:
        own = _joined(state, roleset, base, state.placed[base.right].placements, lowest_role(roleset)) | own
    anchors = {one.anchor for one in own.values()}
    return Placed(own | {id: one for id, one in by_links.items() if one.anchor not in anchors}, base)


def _by_own_links(state: State, key: str) -> dict[str, Placement]:
    """A member keeps its cluster and its closeness when a review moves its roles."""
    compared, reviewed = state.compared[key].placements, state.links[key].memberships
    if reviewed is None:
        return dict(compared)
    found = {}
    for id, (old, anchor, *_) in compared.items():
        if new := reviewed.get(anchor):
            member = with_closeness(new, old.closeness)._replace(paraphrase_of=old.paraphrase_of)
            found[id] = Placement(member, anchor)
    clustered = {one.anchor for one in compared.values()}
    for anchor, new in reviewed.items():
        # One that the build left out of every cluster stays out, unless a review has a part in it.
        if anchor not in clustered and (prefix_of(key) == "draft" or SOURCES[0] in new.sources):
            member = with_closeness(new, new.closeness)._replace(paraphrase_of=key)
            found[id_under(anchor)] = Placement(member, anchor)
    return found


def _without_links(state: State, roleset: Roleset) -> dict[str, Placement]:
    """Nothing is projected from a projected membership, so no chain of paraphrases forms.

    Of two paraphrases that both lack links, the one with more examples is the anchor.
    """

    def rank(key: str) -> tuple[int, str]:
        return -state.compared[key].examples, key

    key, subject = roleset.key, name_of(state.subjects.get(roleset.key, ""))
    options = []
    for other in state.compared[key].paraphrases:
        theirs = {
            id: one
            for id, one in state.placed[other].placements.items()
            if not one.projected_by and (one.anchor != other or rank(other) < rank(key))
        }
        if theirs and (mapping := state.unreviewed_mapping(key, other)):
            options.append((sum(pair.confidence for pair in mapping.pairs), other, mapping, theirs))
    if options:
        *_, mapping, theirs = max(options)
        main = main_of({id: one.member for id, one in theirs.items()})
        if found := _joined(state, roleset, mapping, {main: theirs[main]}, subject):
            return found
    return {id_under(key): Placement(_as_anchor(roleset, subject), key)} if roleset.roles else {}


def _as_anchor(roleset: Roleset, subject: str) -> Membership:
    bindings = tuple(
        Binding(
            role.key,
            name_of(role.key),
            1.0,
            f"{roleset.id} {role.label} is “{role.description}”.",
            "stated",
            role.key,
        )
        for role in roleset.roles
    )
    evidence = f"{roleset.id} is the anchor."
    return Membership(
        roleset.key, bindings, subject, 1.0, "stated", (source_of(roleset.key),), evidence, roleset.key
    )


def _joined(
    state: State, roleset: Roleset, mapping: DirectMapping, theirs: Mapping[str, Placement], subject: str
) -> dict[str, Placement]:
    own_links = _OwnLinks(state, roleset.key, mapping.right)
    main, found = main_of({id: one.member for id, one in theirs.items()}), {}
    for id, (base, anchor, *_) in theirs.items():
        if own_links.forbid(roleset.key, base.roleset, anchor):
            continue
        reviewed = tuple(own_links.reviewed(roleset, anchor))
        pairs = tuple(
            pair
            for pair in mapping.pairs
            if not own_links.forbid(
                role_key(mapping.left, pair.left), role_key(mapping.right, pair.right), anchor
            )
            and all(name_of(binding.role) != pair.left for binding in reviewed)
        )
        closeness = round(base.closeness * max(pair.confidence for pair in mapping.pairs), 3)
        empty = Membership(roleset.key, (), "", closeness, "stated", (), is_main=id == main)
        placement = Placement(empty, anchor, mapping._replace(pairs=pairs), reviewed, subject)
        if member := projected(roleset, placement, base):
            found[id] = placement._replace(member=member)
    return found


def projected(roleset: Roleset, placement: Placement, base: Membership) -> Membership | None:
    """The membership that follows from its base's. None if no role of it is left."""
    mapping, reviewed = placement.projected_by, placement.reviewed
    if not mapping or not (bindings := _with_exceptions(roleset, [*reviewed, *_projected(mapping, base)])):
        return None
    filled = [binding.metarole for binding in bindings if name_of(binding.role) == placement.subject]
    return placement.member._replace(
        bindings=bindings,
        subject=base.subject if base.subject in filled else next(iter(filled), ""),
        origin=precedence.weakest([base.origin, mapping.origin, *(binding.origin for binding in bindings)]),
        sources=merged(
            [[source_of(roleset.key)], mapping.sources, base.sources, SOURCES if reviewed else ()]
        ),
        evidence=f"It is here by way of {shown_id(mapping.right)}. {mapping.evidence}",
        paraphrase_of=base.paraphrase_of if mapping.relation == "same" else roleset.key,
    )


class _OwnLinks:
    """What is known of a roleset's own links, which a projection must not undo."""

    def __init__(self, state: State, key: str, base: str) -> None:
        self._inventory, self._scenarios = state.inventory, state.scenarios
        own = [link for link in state.links[key].reviewed if link.relation in _INTO_ANCHORS]
        theirs = [link for link in state.links[base].all if link.relation in _INTO_ANCHORS] if own else []
        self._links = _by_subject(own + theirs)

    def forbid(self, key: str, base: str, anchor: str) -> bool:
        """Whether each link that puts `base` under the anchor is rejected or contradicted for `key`."""
        own = self._into(key, anchor)
        refused = {target for target, link in own if link.status in ("rejected", "contradicted")}
        return bool(refused) and all(
            target in refused for target, link in self._into(base, anchor) if link.status == "accepted"
        )

    def reviewed(self, roleset: Roleset, anchor: str) -> Iterator[Binding]:
        """For each role whose element or thematic role a review accepts."""
        for role in roleset.roles:
            for target, link in self._into(role.key, anchor):
                if (link.origin, link.status) == ("reviewed", "accepted"):
                    metarole = self._scenarios.participant.get(target, name_of(target))
                    evidence = f"{shown_role(role.key)} is {shown_role(link.object)}, as a review says."
                    stated = self._scenarios.stated_element.get(target, target)
                    yield Binding(role.key, metarole, 1.0, evidence, "reviewed", stated)

    def _into(self, key: str, anchor: str) -> Iterator[tuple[str, Link]]:
        """Each with its target. A class stands for its whole tree."""
        for link in self._links.get(key, ()):
            whole = link.object if link.relation in PART_OF else owner_of(link.object)
            top = self._inventory.top(whole) if whole in self._inventory.classes else whole
            if self._scenarios.of.get(whole, top) == anchor:
                yield top + link.object.removeprefix(whole), link


def _projected(mapping: DirectMapping, base: Membership) -> Iterator[Binding]:
    for pair in mapping.pairs:
        for binding in base.bindings:
            if name_of(binding.role) == pair.right:
                step = f"{shown_id(mapping.left)} {pair.left} is {shown_role(binding.role)}"
                yield binding._replace(
                    role=role_key(mapping.left, pair.left),
                    confidence=round(pair.confidence * binding.confidence, 3),
                    evidence=f"{step}{_BECAUSE[pair.origin]}. {binding.evidence}",
                    origin=precedence.weakest([pair.origin, binding.origin]),
                )


def _with_exceptions(roleset: Roleset, bindings: Iterable[Binding]) -> tuple[Binding, ...]:
    """Roles fill distinct metaroles, unless they exclude each other. A role that fills two is reflexive."""
    exclusive = {"ARG0", "ARG1"} if "exclusive-arguments" in roleset.flags else set()

    def may_share(one: Binding, other: Binding) -> bool:
        inherited = one.exception == other.exception == "exclusive"
        return one.role != other.role and (inherited or {name_of(one.role), name_of(other.role)} == exclusive)

    kept: list[Binding] = []
    for binding in sorted(bindings, key=lambda binding: -binding.confidence):
        if all(may_share(binding, other) for other in kept if other.metarole == binding.metarole):
            kept.append(binding)
    metaroles, roles = Counter(b.metarole for b in kept), Counter(b.role for b in kept)
    return tuple(
        b._replace(
            exception="exclusive" if metaroles[b.metarole] > 1 else "reflexive" if roles[b.role] > 1 else ""
        )
        for b in sorted(kept)
    )


def lowest_role(roleset: Roleset) -> str:
    labels = [role.label for role in roleset.roles]
    return "ARGA" if "ARGA" in labels else min(labels, default="")


def _certainty(link: Link) -> float:
    return 1.0 if link.confidence is None else link.confidence


def merged(sources: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(sorted({source for some in sources for source in some}))
