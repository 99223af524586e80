"""Metaframes: the situations in which the arguments of different rolesets are the same participants.

The buyer is ARG0 of `buy.01` and ARG2 of `sell.01`. Each is placed in its frame's `Buyer`, and the two frames
are views of one situation, so the roles are bound to one metarole there. Nothing is ever chained through a
third roleset: two rolesets align in one metaframe, that in which the product of their closeness is greatest.
So the nearest situation wins. `sell.01` and `pay.01` are both kin of `Giving`, where the seller would be the
payer, but both are closer to `Commerce_scenario`.
"""

from collections import defaultdict
from collections.abc import Mapping

from lexgraph.align.changes import Change
from lexgraph.align.inventory import Inventory
from lexgraph.align.merging import Merger
from lexgraph.align.placing import Fill, Placement
from lexgraph.align.seating import Bound, Seating, Table
from lexgraph.align.situations import Situations, Step
from lexgraph.keys import name_of, owner_of

# How close a member is at best, in each kind of metaframe.
IN_SITUATION = 0.99
IN_CLASS = 0.6
IN_CHANGE = 0.4
AMONG_KIN = 0.4
BESIDE_SYNONYM = 0.3
# A frame's kin are only the rolesets that are this likely in their frame, and no guesses.
SURE = 0.75
LEAST_IN_CLASS = 0.6
# A frame with more frames than this directly below it, such as `Intentionally_act`, says too little of them.
MOST_KIN = 25
# A change joins many classes, so it takes only the stated links that the models agree with.
SURE_STATED = 0.95


def in_situations(
    seating: Seating,
    placements: list[Placement],
    situations: Situations,
    merged: Mapping[tuple[str, str], Merger],
) -> None:
    for placement in placements:
        anchor = situations.views[placement.owner].anchor
        names = [situations.metarole(fill.slot) for fill in placement.fills]
        routes = [
            _route(
                fill, name, situations.views[owner_of(fill.slot)].routes[situations.participant[fill.slot]]
            )
            for fill, name in zip(placement.fills, names, strict=True)
        ]
        for at, fill in enumerate(placement.fills):
            merger = merged.get((anchor, names[at]))
            if merger and (merger.metarole not in names or name_of(fill.role) == merger.label):
                if merger.metarole in names:
                    rival = names.index(merger.metarole)
                    names[rival] = names[at]
                    routes[rival] += f"; {merger.metarole} is taken by {merger.label}"
                names[at] = merger.metarole
                routes[at] += f"; like roles are {merger.metarole}"
        bound = list(map(Bound, placement.fills, names, routes))
        seating.offer(Table(anchor, IN_SITUATION), placement, bound)


def among_kin(seating: Seating, placements: list[Placement], situations: Situations) -> None:
    """A frame's kin are the rolesets that are sure to be in it, or in a frame one relation below it."""
    kin: dict[str, list[tuple[Placement, Step | None]]] = defaultdict(list)
    for placement in placements:
        if placement.chance >= SURE and not placement.is_guess:
            kin[placement.owner].append((placement, None))
            for step in situations.steps[placement.owner]:
                if situations.below[step.end] <= MOST_KIN and situations.shared_core(step) >= 2:
                    kin[step.end].append((placement, step))
    for frame, own in kin.items():
        if len({situations.views[placement.owner].anchor for placement, _ in own}) < 2:
            continue
        for placement, way in own:
            bound = []
            for fill in placement.fills:
                participant = situations.participant[fill.slot]
                above = way.elements.get(participant, "") if way else participant
                if owner_of(above) == frame:
                    bound.append(
                        Bound(fill, name_of(above), _route(fill, name_of(above), (way.kind,) if way else ()))
                    )
            if len(bound) >= min(2, len(placement.fills)):
                seating.offer(Table(frame, AMONG_KIN, ".kin"), placement, bound)


def _route(fill: Fill, metarole: str, kinds: tuple[str, ...]) -> str:
    if kinds:
        return f", and so {metarole} by {', '.join(dict.fromkeys(kinds))}"
    return "" if metarole == name_of(fill.slot) else f", an alternative to {metarole}"


def in_classes(
    seating: Seating, placements: list[Placement], inventory: Inventory, changes: Mapping[str, Change]
) -> None:
    for placement in placements:
        if placement.chance < LEAST_IN_CLASS:
            continue
        top = inventory.top(placement.owner)
        seating.offer(Table(top, IN_CLASS), placement, _by_name(placement))
        if placement.link and placement.chance >= SURE_STATED and (change := changes.get(top)):
            bound: dict[str, Bound] = {}
            for fill in placement.fills:
                name = name_of(fill.slot)
                if part := change.parts.get(name):
                    metarole = change.metaroles.get(part, part.title())
                    which = "what moves" if part == "thing" else f"where it is {part}"
                    bound.setdefault(metarole, Bound(fill, metarole, f", {which} ({change.predicate})"))
                elif name not in change.metaroles.values():
                    bound.setdefault(name, Bound(fill, name))
            seating.offer(Table(change.anchor, IN_CHANGE, ".change"), placement, list(bound.values()))


def beside_synonyms(seating: Seating, placements: list[Placement], inventory: Inventory) -> None:
    """Also seats each anchor, and gives a roleset that has no other seat a metaframe of its own."""
    for placement in placements:
        seating.offer(Table(placement.owner, BESIDE_SYNONYM), placement, _by_name(placement))
    anchors = {placement.owner for placement in placements}
    for key, roleset in inventory.rolesets.items():
        if key in anchors or not seating.seats[key]:
            fills = tuple(Fill(role.key, role.key, 1.0, "", None) for role in roleset.roles)
            itself = Placement(key, key, 1.0, "it is the anchor", None, ("propbank",), fills)
            seating.offer(Table(key, BESIDE_SYNONYM), itself, _by_name(itself))


def _by_name(placement: Placement) -> list[Bound]:
    return [Bound(fill, name_of(fill.slot)) for fill in placement.fills]
