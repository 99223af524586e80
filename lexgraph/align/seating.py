"""Seats in metaframes: each roleset keeps the closest one it is offered in each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lexgraph.align.inventory import Inventory
from lexgraph.align.placing import Fill, Placement
from lexgraph.align.profiles import Profile
from lexgraph.keys import id_of, owner_of
from lexgraph.model import Binding, Membership, Metaframe, Origin

# The power of a placement's chance that enters a binding's confidence. It is small because a roleset
# placed in a neighbour of its true frame still has most of its roles paired rightly.
DOUBT = 0.25


class Table(NamedTuple):
    """A metaframe before it has members."""

    anchor: str
    nearness: float  # the closeness of a member that is certain to belong and binds all its roles
    suffix: str = ""  # tells apart two metaframes of one anchor


class Bound(NamedTuple):
    fill: Fill
    metarole: str
    route: str = ""  # the way from the slot to the metarole, as a clause


class Seating:
    def __init__(self, inventory: Inventory, roles: Mapping[str, Sequence[Profile]]) -> None:
        self._inventory, self._roles = inventory, roles
        self.seats: dict[str, dict[Table, Membership]] = {key: {} for key in inventory.rolesets}

    def offer(self, table: Table, placement: Placement, bound: list[Bound]) -> None:
        roles = self._roles[placement.roleset]
        fit = sum(one.fill.chance for one in bound) / max(len(roles), 1)
        closeness = max(round(table.nearness * placement.chance * fit**0.5, 3), 0.001)
        rival = self.seats[placement.roleset].get(table)
        if not bound or (rival and rival.closeness >= closeness):
            return
        sureness = placement.chance**DOUBT
        bindings = tuple(
            Binding(fill.role, metarole, round(fill.chance * sureness, 3), self._sentence(fill) + route)
            for fill, metarole, route in bound
        )
        subject = _subject(roles)
        links = [placement.link, *(one.fill.link for one in bound)]
        origins = {link.origin if link else "inferred" for link in links}
        weakest: tuple[Origin, ...] = ("inferred", "reviewed", "stated")
        self.seats[placement.roleset][table] = Membership(
            placement.roleset,
            bindings,
            next((binding.metarole for binding in bindings if binding.role == subject), ""),
            closeness,
            next(origin for origin in weakest if origin in origins),
            tuple(
                sorted({*placement.sources, *(source for link in links if link for source in link.sources)})
            ),
            f"{id_of(placement.owner)}: {placement.why}",
        )

    def _sentence(self, fill: Fill) -> str:
        role = self._inventory.roles[fill.role]
        said = f"{id_of(owner_of(role.key))} {role.label} “{role.description}”"
        return said if fill.slot == fill.role else f"{said} is {id_of(fill.slot)} ({fill.why})"

    def metaframes(self) -> Iterator[Metaframe]:
        tables: dict[Table, list[Membership]] = defaultdict(list)
        for seats in self.seats.values():
            for table, seat in seats.items():
                tables[table].append(seat)
        for table, members in sorted(tables.items()):
            members.sort(key=lambda seat: (-seat.closeness, seat.roleset))
            weights: dict[str, float] = defaultdict(float)
            for member in members:
                for binding in member.bindings:
                    weights[binding.metarole] += member.closeness
            metaroles = tuple(sorted(weights, key=lambda name: -weights[name]))
            name = table.anchor.replace(":", ".", 1) + table.suffix
            yield Metaframe(name, table.anchor, metaroles, tuple(members), self._description(table))

    def _description(self, table: Table) -> str:
        if frame := self._inventory.frames.get(table.anchor):
            first_sentence = frame.definition.partition(". ")[0].rstrip(".")
            return f"{frame.id} and the frames directly below it" if table.suffix else first_sentence
        if roleset := self._inventory.rolesets.get(table.anchor):
            return roleset.description
        rest = "the classes that describe the same change" if table.suffix else "its subclasses"
        return f"{id_of(table.anchor)} and {rest}"


def _subject(roles: Sequence[Profile]) -> str:
    """The lowest role that the examples show as a subject: ARG1 of `rise.01`, whose ARG0 never is one."""
    ordered = sorted(roles, key=lambda role: role.key)
    return next((role for role in ordered if "subject" in role.positions), ordered[0]).key
