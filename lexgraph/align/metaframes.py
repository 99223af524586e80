"""Gather placements into metaframes.

Two rolesets align in the one metaframe where the product of their closeness is greatest, so the nearest
situation wins. `sell.01` and `pay.01` are both guests in `Transfer`, where the seller would be the payer, but
both are closer to `Commerce_scenario`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lexgraph.align.inventory import Inventory
from lexgraph.align.placing import Fill, Placement
from lexgraph.align.profiles import Profile
from lexgraph.align.situations import Situations, Step
from lexgraph.keys import id_of, name_of, owner_of
from lexgraph.model import Binding, Membership, Metaframe

# How close a member is at best, in each kind of metaframe.
IN_FRAME = 0.99
IN_CLASS = 0.6
AS_GUEST = 0.4
AS_SYNONYM = 0.3
# Only a roleset that is this likely in its frame visits the frames above it,
GUEST_CHANCE = 0.75
# and only those that no more frames than this are directly related to.
NARROW = 25
SHARED_CORE = 2
KIN = ".kin"
DOUBT = 0.25


class Seating:
    """The best seat so far of each roleset in each metaframe."""

    def __init__(self, inventory: Inventory, roles: Mapping[str, Sequence[Profile]]) -> None:
        self._inventory, self._roles = inventory, roles
        self._seats: dict[str, dict[str, Membership]] = defaultdict(dict)  # by anchor, then roleset
        self.of_roleset: dict[str, dict[str, Membership]] = defaultdict(dict)  # the other way round

    def offer(
        self,
        anchor: str,
        placement: Placement,
        bound: Sequence[tuple[Fill, str, str]],
        nearness: float,
        why: str,
    ) -> None:
        """`bound` gives fills with their metaroles, and the way from the slot to the metarole as a clause."""
        roles = self._roles[placement.roleset]
        fit = sum(fill.chance for fill, _, _ in bound) / max(len(roles), 1)
        closeness = max(round(nearness * placement.chance * (1 + fit) / 2, 3), 0.001)
        rival = self._seats[anchor].get(placement.roleset)
        if not bound or (rival and rival.closeness >= closeness):
            return
        bindings = tuple(
            Binding(
                fill.role,
                metarole,
                round(fill.chance * placement.chance**DOUBT, 3),
                self._sentence(fill, route),
            )
            for fill, metarole, route in bound
        )
        links = [placement.link, *(fill.link for fill, _, _ in bound)]
        origins = {link.origin if link else "inferred" for link in links}
        origin = "inferred" if "inferred" in origins else "reviewed" if "reviewed" in origins else "stated"
        subject = _subject(roles)
        metarole = next((binding.metarole for binding in bindings if binding.role == subject), "")
        seat = Membership(placement.roleset, bindings, metarole, closeness, origin, placement.sources, why)
        self._seats[anchor][placement.roleset] = self.of_roleset[placement.roleset][anchor] = seat

    def _sentence(self, fill: Fill, route: str) -> str:
        role = self._inventory.roles[fill.role]
        said = f"{id_of(owner_of(role.key))} {role.label} “{role.description}”"
        return said if fill.slot == fill.role else f"{said} is {id_of(fill.slot)} ({fill.why}){route}"

    def in_frames(self, placements: list[Placement], situations: Situations) -> None:
        for placement in placements:
            view = situations.views[placement.owner]
            bound = []
            for fill in placement.fills:
                metarole = situations.metarole(fill.slot)
                kinds = situations.views[owner_of(fill.slot)].routes[situations.participant[fill.slot]]
                bound.append((fill, metarole, _route(metarole, kinds, fill)))
            self.offer(view.anchor, placement, bound, IN_FRAME, f"{id_of(placement.owner)}: {placement.why}")

    def among_kin(self, placements: list[Placement], situations: Situations) -> None:
        """A frame's kin are the rolesets that are sure to be in it, or in a frame one relation below it."""
        relatives = Counter(step.end for steps in situations.steps.values() for step in steps)
        kin: dict[str, list[tuple[Placement, Step | None]]] = defaultdict(list)
        for placement in placements:
            if placement.chance >= GUEST_CHANCE:
                kin[placement.owner].append((placement, None))
                for step in situations.steps[placement.owner]:
                    if relatives[step.end] <= NARROW and situations.shared_core(step) >= SHARED_CORE:
                        kin[step.end].append((placement, step))
        for frame, own in kin.items():
            if len({situations.views[placement.owner].anchor for placement, _ in own}) > 1:
                for placement, step in own:
                    self._as_kin(frame, placement, step, situations)

    def _as_kin(self, frame: str, placement: Placement, step: Step | None, situations: Situations) -> None:
        bound = []
        for fill in placement.fills:
            own = situations.participant[fill.slot]
            if (above := step.elements.get(own) if step else own) and owner_of(above) == frame:
                bound.append((fill, name_of(above), _route(name_of(above), (step.kind,) if step else (), fill)))
        if len(bound) >= min(2, len(placement.fills)):
            why = f"{id_of(placement.owner)}: {placement.why}"
            self.offer(frame + KIN, placement, bound, AS_GUEST, why)

    def in_classes(self, placements: list[Placement]) -> None:
        for placement in placements:
            bound = [(fill, name_of(fill.slot), "") for fill in placement.fills]
            why = f"{id_of(placement.owner)}: {placement.why}"
            self.offer(self._inventory.top(placement.owner), placement, bound, IN_CLASS, why)

    def beside_synonyms(self, placements: list[Placement]) -> None:
        for placement in placements:
            self.as_anchor(placement.owner)
            bound = [(fill, name_of(fill.slot), "") for fill in placement.fills]
            self.offer(placement.owner, placement, bound, AS_SYNONYM, placement.why)

    def as_anchor(self, key: str) -> None:
        fills = [Fill(role.key, role.key, 1.0, "", None) for role in self._roles[key]]
        placement = Placement(key, key, 1.0, "", None, ("propbank",))
        self.offer(
            key, placement, [(fill, name_of(fill.role), "") for fill in fills], AS_SYNONYM, "it is the anchor"
        )

    def metaframes(self) -> Iterator[Metaframe]:
        for name, seats in sorted(self._seats.items()):
            anchor = name.removesuffix(KIN)
            members = sorted(seats.values(), key=lambda seat: (-seat.closeness, seat.roleset))
            weights: Counter[str] = Counter()
            for member in members:
                weights.update({binding.metarole: member.closeness for binding in member.bindings})
            if members:
                metaroles = tuple(name for name, _ in weights.most_common())
                yield Metaframe(
                    name.replace(":", ".", 1), anchor, metaroles, tuple(members), self._description(anchor)
                )

    def _description(self, anchor: str) -> str:
        if frame := self._inventory.frames.get(anchor):
            return frame.definition.partition(". ")[0].rstrip(".") + "."
        if roleset := self._inventory.rolesets.get(anchor):
            return roleset.description
        return f"The verbs of {id_of(anchor)} and its subclasses."


def _route(metarole: str, kinds: tuple[str, ...], fill: Fill) -> str:
    if kinds:
        return f", and so {metarole} by {', '.join(dict.fromkeys(kinds))}"
    return "" if metarole == name_of(fill.slot) else f", an alternative to {metarole}"


def _subject(roles: Sequence[Profile]) -> str:
    """The lowest role that the examples show as a subject: ARG1 of `rise.01`, whose ARG0 never is one."""
    ordered = sorted(roles, key=lambda role: role.key)
    return next((role for role in ordered if "subject" in role.positions), ordered[0]).key
