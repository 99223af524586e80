"""What reviews do to alignments. The user's word is final, and no model is asked again."""

from collections import defaultdict
from collections.abc import Iterable

from lexgraph.align.correspondences import Correspondences
from lexgraph.align.inventory import Inventory
from lexgraph.align.memberships import Memberships
from lexgraph.align.metaframes import metaframe, with_closeness
from lexgraph.align.reviewed_links import SOURCES
from lexgraph.keys import name_of, owner_of, shown_role
from lexgraph.model import ArgumentPair, Binding, DirectMapping, Membership, Review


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
    # What the model made of two rolesets rested on the links that they shared.
    for ends, mapping in list(correspondences.mappings.items()) if moved else ():
        shared = (other in before.get(a, ()) for key, other in (ends, ends[::-1]) for a in moved.get(key, ()))
        if mapping.origin == "inferred" and any(shared):
            del correspondences.mappings[ends]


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
