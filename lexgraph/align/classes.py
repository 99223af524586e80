"""Place rolesets in VerbNet's classes, and their roles in its thematic roles."""

from collections.abc import Mapping, Sequence

from lexgraph.align import profiles
from lexgraph.align.english import English
from lexgraph.align.evoking import Evocation
from lexgraph.align.filling import fill
from lexgraph.align.inventory import Inventory, Known
from lexgraph.align.placing import Placement, chance_with, filled, role_evidence, said_by, sources_of
from lexgraph.align.profiles import Profile
from lexgraph.keys import id_of

LEAST_CHANCE = 0.4


def place(
    inventory: Inventory,
    known: Known,
    english: English,
    roles: Mapping[str, Sequence[Profile]],
    evocations: list[Evocation],
) -> list[Placement]:
    """A roleset with a stated class gains another only if its own verb is a member there."""
    placements = []
    for evocation in evocations:
        roleset, entry = evocation.roleset, evocation.entry
        stated = known.of(roleset, "verbClass")
        sources = sources_of(inventory, known, roleset, "verbnet")
        links = [link for key, link in stated.items() if inventory.top(key) == evocation.heading]
        for link in links:
            chance = chance_with(link, evocation.chance)
            placements.append(Placement(roleset, link.object, chance, said_by(link), link, sources))
        key = entry.holder if entry else evocation.heading
        barred = any((roleset, verb_class.key) in known.barred for verb_class in inventory.lineage(key))
        if not links and not barred and evocation.chance >= LEAST_CHANCE and (entry or not stated):
            placements.append(
                Placement(roleset, key, evocation.chance, evocation.why(id_of(key)), None, sources)
            )
    slots = {key: list(profiles.of_thematic_roles(inventory, key, english)) for key in inventory.classes}
    # A role's stated thematic role is the answer here, so the model must not see it.
    blind = {key: [role._replace(thematic={}) for role in own] for key, own in roles.items()}
    evidence = role_evidence(inventory, known, "thematicRole")
    fillings = fill([placement.seat for placement in placements], blind, slots, evidence)
    return filled(placements, fillings, blind, slots, known, "thematicRole")
