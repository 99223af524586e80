"""What reviews do to alignments. The user's word is final, and no model is asked again."""

from collections import defaultdict
from collections.abc import Iterable

from lexgraph import precedence
from lexgraph.align.correspondences import Correspondences
from lexgraph.align.memberships import Memberships, metaframe, with_closeness
from lexgraph.ids import name_of, owner_of, shown_id, shown_role
from lexgraph.model import ArgumentPair, Binding, DirectMapping, Membership, Review
from lexgraph.resolve.inventory import Inventory
from lexgraph.resolve.reviews import SOURCES


def move_members(
    inventory: Inventory, correspondences: Correspondences, before: Memberships, after: Memberships
) -> None:
    """Bring the metaframes into line with the links, as reviews have changed them."""
    moved: dict[str, set[str]] = defaultdict(set)
    for anchor in sorted(before.keys() | after.keys()):
        olds, news = before.get(anchor, {}), after.get(anchor, {})
        for key in sorted(olds.keys() | news.keys()):
            if olds.get(key) != news.get(key):
                _move(inventory, correspondences, anchor, key, news.get(key))
                if _filled(olds.get(key)) != _filled(news.get(key)):
                    moved[key].add(anchor)
    # What the model or a label says of two rolesets gives way where they shared a link that has changed.
    for ends in [ends for ends in correspondences.mappings if ends[0] in moved or ends[1] in moved]:
        for key, other in (ends, ends[::-1]):
            for anchor in sorted(anchor for anchor in moved.get(key, ()) if other in before.get(anchor, ())):
                if mapping := correspondences.mappings.pop(ends, None):
                    mapping = mapping if mapping.left == key else precedence.turned(mapping)
                    news = after.get(anchor, {})
                    if kept := _amended(mapping, before[anchor].get(key), news.get(key), news.get(other)):
                        correspondences.put(kept)


def _amended(
    mapping: DirectMapping, old: Membership | None, new: Membership | None, partner: Membership | None
) -> DirectMapping | None:
    """A label, with the left roleset's moved roles where they are now. An inference just goes."""
    if mapping.origin != "curated" or not old or not mapping.pairs:
        return mapping if mapping.origin == "curated" else None
    roles = {name_of(role) for role, _ in set(_filled(old)) ^ set(_filled(new))}
    met = precedence.pairs_through(new.bindings, partner.bindings) if new and partner else []
    added = [pair for pair in met if pair.left in roles]
    kept = [p for p in mapping.pairs if p.left not in roles and all(p.right != pair.right for pair in added)]
    evidence = f"A curated label says so, but a review has moved a role of {shown_id(mapping.left)}."
    sources = tuple(sorted({*mapping.sources, *SOURCES}))
    pairs = tuple(sorted(kept + added))
    if pairs == tuple(sorted(mapping.pairs)):
        return mapping
    return mapping._replace(pairs=pairs, sources=sources, evidence=evidence) if pairs else None


def _filled(member: Membership | None) -> list[tuple[str, str]]:
    return [binding[:2] for binding in member.bindings] if member else []


def _move(
    inventory: Inventory, correspondences: Correspondences, anchor: str, key: str, new: Membership | None
) -> None:
    own = correspondences.memberships[key]
    id = next((id for id in own if correspondences.metaframes[id].anchor == anchor), "")
    if not new:
        own.pop(id, None)
    elif id:
        own[id] = with_closeness(new, own[id].closeness)._replace(paraphrase_of=own[id].paraphrase_of)
    else:
        empty = metaframe(inventory, anchor, [], [])
        if empty.id not in correspondences.metaframes:
            correspondences.add(empty)
        own[empty.id] = with_closeness(new, new.closeness)._replace(paraphrase_of=key)
        correspondences.relate_by_subjects(empty.id, own[empty.id])


def bind_accepted(correspondences: Correspondences, reviews: Iterable[Review]) -> None:
    """Give an unbound role its accepted partner's metarole, if free. It then aligns with others too."""
    for review in reviews:
        if review.relation == "sameParticipant" and review.accepted:
            for role, partner in (review.subject, review.object), (review.object, review.subject):
                ours, theirs = (
                    correspondences.memberships[owner_of(role)],
                    correspondences.memberships[owner_of(partner)],
                )
                if id := correspondences.answer(owner_of(role), owner_of(partner)).metaframe:
                    ours[id] = _with_role(
                        ours[id], role, [b for b in theirs[id].bindings if b.role == partner]
                    )


def _with_role(member: Membership, role: str, partners: list[Binding]) -> Membership:
    if len(partners) != 1 or any(
        b.role == role or b.metarole == partners[0].metarole for b in member.bindings
    ):
        return member
    evidence = f"{shown_role(role)} is {shown_role(partners[0].role)}, as a review says."
    binding = partners[0]._replace(role=role, evidence=evidence, exception="")
    return member._replace(
        bindings=(*member.bindings, binding), sources=tuple(sorted({*member.sources, *SOURCES}))
    )


def settle_pairs(correspondences: Correspondences, reviews: Iterable[Review]) -> None:
    """Two rolesets whose roles were reviewed get a direct mapping: their answer, with the verdicts applied.

    Rejecting buy.01 ARG3 = sell.01 ARG3 does not say which of the two is misplaced, so their metaframe stays.
    """
    between: dict[tuple[str, str], list[Review]] = defaultdict(list)
    for review in reviews:
        if review.relation == "sameParticipant":
            left, right = sorted((review.subject, review.object), key=owner_of)
            between[owner_of(left), owner_of(right)].append(review._replace(subject=left, object=right))
    for (left, right), own in between.items():
        found = correspondences.answer(left, right)
        verdicts = {(name_of(review.subject), name_of(review.object)): review.accepted for review in own}
        accepted = [ends for ends, verdict in verdicts.items() if verdict]
        # An added pair displaces those that its roles were in, unless they are accepted too.
        added = [ends for ends in accepted if ends not in [pair[:2] for pair in found.pairs]]
        kept = [
            p
            for p in found.pairs
            if p[:2] not in verdicts and not any(p.left == a or p.right == b for a, b in added)
        ]
        pairs = tuple(sorted(kept + [ArgumentPair(*ends, 1.0, "reviewed") for ends in accepted]))
        members = [
            correspondences.memberships[key][found.metaframe] for key in (left, right) if found.metaframe
        ]
        grounds = [found.direct] if found.direct else members
        sources = tuple(sorted({*SOURCES, *(source for ground in grounds for source in ground.sources)}))
        evidence = " ".join(map(_said, own))
        correspondences.put(
            DirectMapping(
                left, right, found.relation if pairs else None, pairs, "reviewed", sources, evidence
            )
        )


def _said(review: Review) -> str:
    verb = "accepts" if review.accepted else "rejects"
    note = f" Its note: {review.note}" if review.note else ""
    return f"A review {verb} {shown_role(review.subject)} as {shown_role(review.object)}.{note}"
