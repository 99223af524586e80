"""A role that fits no element of its frame follows the situation's roles that are described just like it.

`Commerce_sell` has nothing for the benefactive, which in `Commerce_buy` is the `Recipient`.
"""

from collections import defaultdict
from collections.abc import Iterator

from lexgraph.align.inventory import Inventory, Known
from lexgraph.align.placing import LEAST_ROLE_CHANCE, Fill, Placement
from lexgraph.align.situations import Situations
from lexgraph.keys import id_of, owner_of

LEAST_PRECEDENT_CHANCE = 0.5


def completed(
    placements: list[Placement], situations: Situations, inventory: Inventory, known: Known
) -> Iterator[Placement]:
    precedents: dict[tuple[str, str], list[Fill]] = defaultdict(list)
    for placement in placements:
        for fill in placement.fills if placement.chance >= LEAST_PRECEDENT_CHANCE else ():
            if description := inventory.roles[fill.role].description.casefold():
                precedents[situations.views[placement.owner].anchor, description].append(fill)
    for placement in placements:
        anchor = situations.views[placement.owner].anchor
        fills = {situations.metarole(fill.slot): fill for fill in placement.fills}
        for role in inventory.rolesets[placement.roleset].roles:
            alike = precedents.get((anchor, role.description.casefold()))
            if not alike or any(fill.role == role.key for fill in placement.fills):
                continue
            model = max(alike, key=lambda fill: (fill.link is not None, fill.chance))
            name = situations.metarole(model.slot)
            chance = sum(f.chance for f in alike if situations.metarole(f.slot) == name) / (len(alike) + 1)
            barred = any((role.key, element) in known.barred for element in situations.elements[anchor, name])
            if chance >= LEAST_ROLE_CHANCE and owner_of(model.slot) != placement.owner and not barred:
                why = f"described like {id_of(model.role)}"
                fills.setdefault(name, Fill(role.key, model.slot, chance, why, None))
        yield placement._replace(fills=tuple(sorted(fills.values(), key=lambda fill: fill.role)))
