"""Reviews of alignments.

Rejecting buy.01 ARG3 = sell.01 ARG3 does not say which of the two is misplaced, so their shared metaframe
stays as it is. The two rolesets get a metaframe of their own, closer than any other, which holds their pairs
with the verdicts applied. Whatever aligns rolesets in their nearest metaframe then gives the reviewed answer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from lexgraph.align.reviews.links import SOURCES
from lexgraph.keys import id_of, name_of, owner_of, unused
from lexgraph.model import Binding, Membership, Metaframe, Review

REVIEWED_CLOSENESS = 2.0

_Seats = dict[str, dict[str, Membership]]  # by roleset key, then by metaframe id
_Pair = tuple[Binding, Binding]


def seat_accepted(metaframes: list[Metaframe], reviews: list[Review]) -> list[Metaframe]:
    """Give a role with no place its accepted partner's, if that is free. It then aligns with others too."""
    accepted = [review for review in reviews if review.relation == "sameParticipant" and review.accepted]
    if not accepted:
        return metaframes
    seats = _seats(metaframes, accepted)
    for review in accepted:
        for role, partner in (review.subject, review.object), (review.object, review.subject):
            ours, theirs = seats[owner_of(role)], seats[owner_of(partner)]
            if id := _nearest(ours, theirs):
                ours[id] = _with_role(ours[id], role, [b for b in theirs[id].bindings if b.role == partner])
    return [
        metaframe._replace(
            members=tuple(seats.get(m.roleset, {}).get(metaframe.id, m) for m in metaframe.members)
        )
        for metaframe in metaframes
    ]


def _with_role(seat: Membership, role: str, partners: list[Binding]) -> Membership:
    if len(partners) != 1 or any(b.role == role or b.metarole == partners[0].metarole for b in seat.bindings):
        return seat
    evidence = f"{_named(role)} is {_named(partners[0].role)}, as a review says"
    binding = Binding(role, partners[0].metarole, partners[0].confidence, evidence)
    return seat._replace(bindings=(*seat.bindings, binding), sources=_merged(seat.sources, SOURCES))


def settle_pairs(metaframes: list[Metaframe], reviews: list[Review]) -> list[Metaframe]:
    """The metaframes, and one more for each two rolesets whose roles were reviewed."""
    between: dict[tuple[str, str], list[Review]] = defaultdict(list)
    for review in reviews:
        if review.relation == "sameParticipant":
            left, right = sorted((review.subject, review.object), key=owner_of)
            between[owner_of(left), owner_of(right)].append(review._replace(subject=left, object=right))
    if not between:
        return metaframes
    seats = _seats(metaframes, (review for some in between.values() for review in some))
    return metaframes + [_settled(*ends, between[ends], seats) for ends in sorted(between)]


def _settled(left: str, right: str, reviews: list[Review], seats: _Seats) -> Metaframe:
    nearest = _nearest(seats[left], seats[right])
    before = [seats[roleset][nearest] for roleset in (left, right) if nearest]
    found = product(*(seat.bindings for seat in before)) if before else ()
    computed = [(one, other) for one, other in found if one.metarole == other.metarole]
    pairs = list(_kept_apart(_with_verdicts(computed, reviews)))
    metaroles = tuple(dict.fromkeys(one.metarole for one, _ in pairs))
    sources = _merged(SOURCES, *(seat.sources for seat in before))
    evidence = "reviewed" + (f"; pairs without a review come from {nearest}" if nearest else "")
    members = []
    for side, roleset in enumerate((left, right)):
        subject = before[side].subject if before and before[side].subject in metaroles else ""
        bindings = _marked([pair[side] for pair in pairs])
        members.append(
            Membership(roleset, bindings, subject, REVIEWED_CLOSENESS, "reviewed", sources, evidence)
        )
    id = f"review.{left}.{right}".replace(":", ".")
    description = f"{id_of(left)} and {id_of(right)}, as reviewed"
    return Metaframe(id, left, metaroles, tuple(members), description, pairwise=True)


def _with_verdicts(computed: list[_Pair], reviews: list[Review]) -> list[_Pair]:
    """An added pair displaces those that its roles were in, unless they are accepted too."""
    metaroles = {(one.role, other.role): one.metarole for one, other in computed}
    judged = {(review.subject, review.object) for review in reviews}
    accepted = [review for review in reviews if review.accepted]
    added = [(r.subject, r.object) for r in accepted if (r.subject, r.object) not in metaroles]
    moved = {role for ends in added for role in ends}
    pairs = [
        (one, other)
        for one, other in computed
        if (one.role, other.role) not in judged and moved.isdisjoint((one.role, other.role))
    ]
    for left, right in added:
        metaroles[left, right] = unused(f"{name_of(left)}-{name_of(right)}", metaroles.values())
    for review in accepted:
        left, right = review.subject, review.object
        said = f"A review accepts {_named(left)} as {_named(right)}"
        noted = f"Its note: {review.note}" if review.note else f"{_named(right)} needs no other evidence"
        name = metaroles[left, right]
        pairs.append((Binding(left, name, 1.0, said), Binding(right, name, 1.0, noted)))
    return pairs


def _kept_apart(pairs: list[_Pair]) -> Iterator[_Pair]:
    """Pairs share a metarole only if sharing it implies no further pair, and no other confidence."""
    groups: dict[str, list[_Pair]] = defaultdict(list)
    for pair in pairs:
        groups[pair[0].metarole].append(pair)
    taken = set(groups)
    for name, group in groups.items():
        if len({one for one, _ in group}) * len({other for _, other in group}) == len(group):
            yield from group
            continue
        for one, other in group:
            taken.add(own := unused(name, taken))
            yield one._replace(metarole=own), other._replace(metarole=own)


def _marked(bindings: list[Binding]) -> tuple[Binding, ...]:
    distinct = list(dict.fromkeys(bindings))
    roles, metaroles = Counter(b.role for b in distinct), Counter(b.metarole for b in distinct)
    return tuple(
        b._replace(
            exception="exclusive" if metaroles[b.metarole] > 1 else "reflexive" if roles[b.role] > 1 else ""
        )
        for b in distinct
    )


def _seats(metaframes: list[Metaframe], reviews: Iterable[Review]) -> _Seats:
    seats: _Seats = {owner_of(end): {} for review in reviews for end in (review.subject, review.object)}
    for metaframe in metaframes:
        for member in metaframe.members:
            if member.roleset in seats:
                seats[member.roleset][metaframe.id] = member
    return seats


def _nearest(left: dict[str, Membership], right: dict[str, Membership]) -> str:
    """As the graph chooses, from closeness stored in thousandths."""

    def distance(id: str) -> tuple[int, str]:
        return -round(left[id].closeness * 1000) * round(right[id].closeness * 1000), id

    return min(left.keys() & right.keys(), key=distance, default="")


def _merged(*sources: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(set().union(*sources)))


def _named(role: str) -> str:
    return f"{id_of(owner_of(role))} {name_of(role)}"
