"""Borrow seats and links, then anchor a metaframe wherever a tie would be misreported."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from lexgraph.align.counterparts.carried import carried_links
from lexgraph.align.counterparts.seats import anchored, as_anchor, borrowed
from lexgraph.align.counterparts.ties import Tie, counterparts_first, ties_of
from lexgraph.keys import prefix_of
from lexgraph.model import Alignment, Lexicon, Link, Membership, Metaframe, Roleset

# A shared metaframe discounts a pair by the doubt in the counterpart's seat, which has no bearing on the tie.
LEAST_SHARE_OF_CONFIDENCE = 0.8

# Each seat costs triples, and a roleset nearly always aligns in its nearest few. A draft borrows them all.
MOST_SEATS = {"fi": 6, "nb": 2}
MOST_SEATS_BY_DERIVATION = 2

Seats = dict[str, dict[str, Membership]]  # by roleset key, then by metaframe id


def join(lexicon: Lexicon, alignment: Alignment) -> Alignment:
    """The alignment, with seats for each roleset that has a counterpart. The rest align as before."""
    rolesets = {roleset.key: roleset for roleset in lexicon.rolesets}
    ties = ties_of(rolesets, alignment.links)
    seats: Seats = defaultdict(dict)
    for metaframe in alignment.metaframes:
        for member in metaframe.members:
            seats[member.roleset][metaframe.id] = member
    links: dict[str, list[Link]] = defaultdict(list)
    for link in alignment.links:
        links[link.subject].append(link)

    new_links: list[Link] = []
    for key in counterparts_first(ties):
        for tie in _lenders(ties[key], seats):
            for id, lender in _nearest(seats[tie.link.object], tie):
                if id not in seats[key] and (seat := borrowed(rolesets[key], tie, lender)).bindings:
                    seats[key][id] = seat
        if ties[key][0].keeps_meaning:
            # A reflexive role may reach one element by both of its counterparts.
            for link in {link[:3]: link for link in carried_links(ties[key][0], links)}.values():
                links[link.subject].append(link)
                new_links.append(link)
    new_metaframes = _anchor(rolesets, [tie for own in ties.values() for tie in own], seats)
    metaframes = _filled(alignment.metaframes + new_metaframes, seats)
    return replace(alignment, links=alignment.links + new_links, metaframes=metaframes)


def _lenders(ties: list[Tie], seats: Seats) -> list[Tie]:
    """The best counterpart that has seats to lend, and any roleset that this one is derived from."""
    seated = [tie for tie in ties if tie.pairs and seats[tie.link.object]]
    return seated[:1] + [tie for tie in seated[1:] if tie.is_derivation]


def _nearest(seats: Mapping[str, Membership], tie: Tie) -> list[tuple[str, Membership]]:
    most = MOST_SEATS_BY_DERIVATION if tie.is_derivation else MOST_SEATS.get(prefix_of(tie.link.subject))
    return sorted(seats.items(), key=lambda item: (-item[1].closeness, item[0]))[:most]


def _anchor(rolesets: Mapping[str, Roleset], ties: list[Tie], seats: Seats) -> list[Metaframe]:
    ties_to: dict[str, list[Tie]] = defaultdict(list)
    for tie in ties:
        ties_to[tie.link.object].append(tie)
    made: dict[str, Metaframe] = {}
    # Two rolesets seated at one anchor may have a tie of their own, which that seat now misreports.
    while True:
        waiting = []
        for tie in ties:
            left, right = tie.link.subject, tie.link.object
            if _is_reported(tie, seats[left], seats[right]):
                waiting.append(tie)
                continue
            if right not in made:
                seat = as_anchor(rolesets[right], ties_to[right])
                made[right] = _metaframe(rolesets[right], seat)
                seats[right][made[right].id] = seat
            id = made[right].id
            seats[left][id] = anchored(rolesets[left], tie, seats[right][id])
        if len(waiting) == len(ties):
            return sorted(made.values())
        ties = waiting


def _is_reported(tie: Tie, left: Mapping[str, Membership], right: Mapping[str, Membership]) -> bool:
    """Whether the metaframe in which the two rolesets align gives exactly the tie's pairs."""
    shared = sorted((-left[id].closeness * right[id].closeness, id) for id in left.keys() & right.keys())
    if not shared:
        return not tie.pairs
    id = shared[0][1]
    given = {
        (one.role, other.role): one.confidence * other.confidence
        for one in left[id].bindings
        for other in right[id].bindings
        if one.metarole == other.metarole
    }
    due = {(pair.subject, pair.object): tie.confidence(pair) for pair in tie.pairs}
    return given.keys() == due.keys() and all(
        LEAST_SHARE_OF_CONFIDENCE * due[ends] <= given[ends] <= due[ends] + 0.001 for ends in due
    )


def _metaframe(roleset: Roleset, seat: Membership) -> Metaframe:
    id = f"{roleset.key.replace(':', '.', 1)}.counterparts"
    metaroles = tuple(dict.fromkeys(binding.metarole for binding in seat.bindings))
    description = f"{roleset.id} and its counterparts"
    return Metaframe(id, roleset.key, metaroles, (seat,), description, pairwise=True)


def _filled(metaframes: list[Metaframe], seats: Seats) -> list[Metaframe]:
    members: dict[str, list[Membership]] = defaultdict(list)
    for key in sorted(seats):
        for id, seat in seats[key].items():
            members[id].append(seat)
    filled = []
    for metaframe in metaframes:
        seated = {member.roleset for member in metaframe.members}
        new = (member for member in members[metaframe.id] if member.roleset not in seated)
        filled.append(metaframe._replace(members=(*metaframe.members, *new)))
    return filled
