"""Seat rolesets in metaframes through their links to frames and classes."""

from collections import defaultdict

from lexgraph.align.inventory import Inventory
from lexgraph.align.situations import homes
from lexgraph.keys import id_of, name_of, owner_of
from lexgraph.model import Binding, Link, Membership, Metaframe


def build(inventory: Inventory, links: list[Link]) -> list[Metaframe]:
    views = homes(inventory)
    targets: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        if link.status == "accepted":
            targets[link.subject].append(link)
    seats: dict[str, dict[str, Membership]] = defaultdict(dict)
    for roleset in inventory.rolesets.values():
        for link in targets[roleset.key]:
            if link.relation not in ("frame", "verbClass"):
                continue
            view = views.get(link.object)
            bindings: dict[str, Binding] = {}
            for role in roleset.roles:
                ends = [end.object for end in targets[role.key] if owner_of(end.object) == link.object]
                if view and not ends:
                    words = role.description.casefold().split()
                    ends = [key for key in view.metaroles if name_of(key).casefold() in words]
                for end in ends[:1]:
                    name = view.metaroles[end] if view else name_of(end)
                    bindings.setdefault(
                        name, Binding(role.key, name, 0.9, f"{id_of(role.key)} is {id_of(end)}")
                    )
            if bindings:
                anchor = view.anchor if view else inventory.top(link.object)
                sources = tuple(sorted({*link.sources, "framenet" if view else "verbnet"}))
                closeness = 0.9 if view else 0.8
                seat = Membership(
                    roleset.key, tuple(bindings.values()), next(iter(bindings)), closeness, "stated", sources
                )
                seats[anchor].setdefault(roleset.key, seat)
    return [
        Metaframe(
            anchor.replace(":", "."),
            anchor,
            tuple(dict.fromkeys(b.metarole for seat in members.values() for b in seat.bindings)),
            tuple(members.values()),
        )
        for anchor, members in sorted(seats.items())
    ]
