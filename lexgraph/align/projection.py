"""Counterparts: a roleset that translates, copies or derives from another aligns through it.

`ostaa.1` translates as `buy.01`, role by role. That is a direct mapping between the two. It also projects
`ostaa.1` into the metaframes of `buy.01`, where it aligns with `sell.01`. An English roleset with no frame
is projected in the same way from a labelled paraphrase that has one, or else anchors a metaframe of its own.
The roleset that another is projected from is its base.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from lexgraph import precedence
from lexgraph.align.correspondences import Correspondences
from lexgraph.align.memberships import metaframe
from lexgraph.align.scenarios import Scenarios
from lexgraph.ids import name_of, owner_of, role_key, shown_id, shown_role, source_of
from lexgraph.model import (
    ACCEPTED,
    PART_OF,
    ArgumentPair,
    Binding,
    DirectMapping,
    Link,
    Membership,
    Relation,
    Roleset,
    RolesetRelation,
)
from lexgraph.resolve.inventory import Inventory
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
_KEEP_MEANING = ("copyOf", "sourceVerb", "translation")


class _OwnLinks:
    """What is known of a roleset's own links, which a projection must not undo."""

    def __init__(self, inventory: Inventory, scenarios: Scenarios, links: Mapping[str, list[Link]]) -> None:
        self._inventory, self._scenarios, self._links = inventory, scenarios, links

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
            if link.relation in PART_OF or link.relation in PART_OF.values():
                whole = link.object if link.relation in PART_OF else owner_of(link.object)
                top = self._inventory.top(whole) if whole in self._inventory.classes else whole
                if self._scenarios.of.get(whole, top) == anchor:
                    yield top + link.object.removeprefix(whole), link


def project(
    inventory: Inventory,
    scenarios: Scenarios,
    correspondences: Correspondences,
    links: list[Link],
    subjects: Mapping[str, str],
) -> list[Link]:
    """Adds the counterparts' mappings and memberships, and returns the links that they carry over."""
    by_subject: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        by_subject[link.subject].append(link)
    own_links = _OwnLinks(inventory, scenarios, by_subject)
    _from_paraphrases(inventory, correspondences, own_links, subjects)
    counterparts = {
        key: own
        for key, roleset in inventory.any_roleset.items()
        if (own := _counterparts(roleset, by_subject))
    }
    labelled: dict[str, list[DirectMapping]] = defaultdict(list)
    for mapping in correspondences.mappings.values():
        if mapping.origin == "curated" and mapping.relation != "sibling":
            labelled[mapping.left].append(mapping)
            labelled[mapping.right].append(precedence.turned(mapping))
    carried: list[Link] = []
    for key in _counterparts_first(counterparts):
        for _, mapping in reversed(counterparts[key]):
            if mapping.pairs:
                correspondences.put(mapping)
        roleset, (link, _) = inventory.any_roleset[key], counterparts[key][0]
        bases = (
            m for _, m in counterparts[key] if m.relation and m.pairs and correspondences.memberships[m.right]
        )
        if base := next(bases, None):
            _join(correspondences, own_links, roleset, base, _lowest(roleset))
            for theirs in labelled[base.right] if base.relation == "same" else ():
                _map_through(correspondences, base, theirs, subjects)
        if link.relation in _KEEP_MEANING:
            # A reflexive role may reach one element by both of its counterparts.
            for new in {one[:3]: one for one in _carried(*counterparts[key][0], by_subject)}.values():
                by_subject[new.subject].append(new)
                carried.append(new)
    return carried


def _counterparts(roleset: Roleset, links: Mapping[str, list[Link]]) -> list[tuple[Link, DirectMapping]]:
    """One for each roleset that it is linked to, best first."""
    own = [link for link in links.get(roleset.key, ()) if link.relation in _COUNTERPARTS]
    parts = (
        [
            k
            for r in roleset.roles
            for k in links.get(r.key, ())
            if k.relation == "counterpart" and k.status == "accepted"
        ]
        if own
        else []
    )
    # A user who rejects a translation does not want its pairs back by way of the model tag.
    refused = {link.object for link in own if link.status == "rejected"}
    found: dict[str, tuple[Link, DirectMapping]] = {}
    for link in sorted(own, key=_rank):
        is_refused = link.relation not in _KEEP_MEANING and link.object in refused
        if link.status == "accepted" and link.object != roleset.key and not is_refused:
            relation, phrase = _COUNTERPARTS[link.relation]
            if source_of(roleset.key) == "drafts":  # the user chose its model so that it would align
                relation = relation or "sibling"
            used = [part for part in parts if owner_of(part.object) == link.object]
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
            sources = _merged(one.sources for one in (link, *used))
            found.setdefault(
                link.object,
                (link, DirectMapping(*link[:3:2], relation, pairs, link.origin, sources, evidence)),
            )
    return list(found.values())


def _rank(link: Link) -> tuple[int, int, float, str]:
    return (
        list(_COUNTERPARTS).index(link.relation),
        precedence.ORIGINS.index(link.origin),
        -_certainty(link),
        link.object,
    )


def _counterparts_first(counterparts: Mapping[str, list[tuple[Link, DirectMapping]]]) -> Iterator[str]:
    """A draft may copy a frameset that translates a roleset. Each comes once, even in a ring of copies."""
    seen: set[str] = set()
    stack = [(key, False) for key in sorted(counterparts, reverse=True)]
    while stack:
        key, ready = stack.pop()
        if ready:
            yield key
        elif key in counterparts and key not in seen:
            seen.add(key)
            stack += [(key, True), *((link.object, False) for link, _ in counterparts[key])]


def _from_paraphrases(
    inventory: Inventory, correspondences: Correspondences, own_links: _OwnLinks, subjects: Mapping[str, str]
) -> None:
    """Nothing is projected from a projected membership, so no chain of paraphrases forms."""
    paraphrases: dict[str, list[DirectMapping]] = {
        key: [] for key in inventory.rolesets if not correspondences.memberships[key]
    }
    for mapping in correspondences.mappings.values():
        # The model mistakes a sibling for a paraphrase too often for one to stand in for the other.
        if mapping.relation == "same" and mapping.origin == "curated":
            for turn in (mapping, precedence.turned(mapping)):
                paraphrases.get(turn.left, []).append(turn)
    projected: set[str] = set()
    for key in sorted(paraphrases, key=lambda key: (-len(inventory.rolesets[key].examples), key)):
        roleset, subject = inventory.rolesets[key], name_of(subjects.get(key, ""))
        bases = [
            m for m in paraphrases[key] if correspondences.memberships[m.right] and m.right not in projected
        ]
        if bases:
            best = max(bases, key=lambda m: (sum(pair.confidence for pair in m.pairs), m.right))
            _join(correspondences, own_links, roleset, best, subject, main_only=True)
        if correspondences.memberships[key]:
            projected.add(key)
        elif roleset.roles:
            correspondences.add(metaframe(inventory, key, [_as_anchor(roleset, subject)], []))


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


def _join(
    correspondences: Correspondences,
    own_links: _OwnLinks,
    roleset: Roleset,
    mapping: DirectMapping,
    subject: str,
    main_only: bool = False,
) -> None:
    own, theirs = correspondences.memberships[roleset.key], correspondences.memberships[mapping.right]
    main = correspondences.main(mapping.right)
    for id, base in theirs.items():
        anchor = correspondences.metaframes[id].anchor
        if id in own or (main_only and id != main) or own_links.forbid(roleset.key, base.roleset, anchor):
            continue
        reviewed = list(own_links.reviewed(roleset, anchor))
        pairs = tuple(
            pair
            for pair in mapping.pairs
            if not own_links.forbid(
                role_key(mapping.left, pair.left), role_key(mapping.right, pair.right), anchor
            )
            and all(name_of(binding.role) != pair.left for binding in reviewed)
        )
        bindings = _with_exceptions(roleset, [*reviewed, *_projected(mapping._replace(pairs=pairs), base)])
        if not bindings:
            continue
        filled = [binding.metarole for binding in bindings if name_of(binding.role) == subject]
        own[id] = Membership(
            roleset.key,
            bindings,
            base.subject if base.subject in filled else next(iter(filled), ""),
            round(base.closeness * max(pair.confidence for pair in mapping.pairs), 3),
            precedence.weakest([base.origin, mapping.origin, *(binding.origin for binding in bindings)]),
            _merged([[source_of(roleset.key)], mapping.sources, base.sources, SOURCES if reviewed else ()]),
            f"It is here by way of {shown_id(mapping.right)}. {mapping.evidence}",
            base.paraphrase_of if mapping.relation == "same" else roleset.key,
            id == main,
        )
        if mapping.relation != "same":
            correspondences.branch(id, own[id], mapping.relation, base)


def _map_through(
    correspondences: Correspondences, own: DirectMapping, theirs: DirectMapping, subjects: Mapping[str, str]
) -> None:
    """A label of buy.01 and sell.01 holds for ostaa.1 too, unless its metaframes say the same already."""
    pairs = [
        ArgumentPair(
            a.left, b.right, round(a.confidence * b.confidence, 2), precedence.weakest([a.origin, b.origin])
        )
        for a in own.pairs
        for b in theirs.pairs
        if a.right == b.left
    ]
    relation, found = theirs.relation, correspondences.answer(own.left, theirs.right)
    # The label is of drown.02 with its causer, whom hukkua.1 lacks: hukkua.1 is no paraphrase of kill.01.
    lost = [pair for pair in theirs.pairs if all(pair.left != one.right for one in own.pairs)]
    subject, their_subject = (name_of(subjects.get(key, "")) for key in theirs[:2])
    if relation == "same" and any(pair.right == their_subject == "ARG0" for pair in lost):
        relation = "caused-by"
    elif relation == "causes" and subject and all(pair.right != subject for pair in own.pairs):
        relation = "sibling"
    if not found.direct and bool(pairs) == bool(theirs.pairs) and not found.says(relation, pairs):
        origin, sources = (
            precedence.weakest([own.origin, theirs.origin]),
            _merged([own.sources, theirs.sources]),
        )
        evidence = f"{own.evidence} A curated label relates that to {shown_id(theirs.right)}."
        correspondences.put(
            DirectMapping(own.left, theirs.right, relation, tuple(pairs), origin, sources, evidence)
        )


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


def _lowest(roleset: Roleset) -> str:
    labels = [role.label for role in roleset.roles]
    return "ARGA" if "ARGA" in labels else min(labels, default="")


def _carried(link: Link, mapping: DirectMapping, links: Mapping[str, list[Link]]) -> Iterator[Link]:
    """A roleset with classes or frames of its own keeps to those, and gains the role links that it lacks."""

    def over(subject: str, confidence: float, theirs: Link) -> Iterator[Link]:
        both = round(confidence * _certainty(theirs), 3)
        if theirs.status == "accepted" and both >= ACCEPTED:
            evidence = (
                f"{mapping.evidence} {shown_id(theirs.subject)} is linked to {shown_id(theirs.object)}."
            )
            sources = _merged([mapping.sources, theirs.sources])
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


def _certainty(link: Link) -> float:
    return 1.0 if link.confidence is None else link.confidence


def _merged(sources: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(sorted({source for some in sources for source in some}))
