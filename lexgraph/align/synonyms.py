"""Place a roleset beside a WordNet synonym with which it shares no frame and no class.

The synonyms that do share one show how the roles of two rolesets pair up, and teach a model for the rest.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from lexgraph.align.filling import Evidence, fill
from lexgraph.align.inventory import Inventory, Known
from lexgraph.align.placing import Placement, filled, sources_of
from lexgraph.align.profiles import Profile
from lexgraph.align.seating import Table
from lexgraph.align.senses import LIKELY, Senses
from lexgraph.model import Membership

# A seat this close, or a product of two, is good enough to need no synonym, and to learn from.
SURE_SEAT = 0.4


def place(
    inventory: Inventory,
    known: Known,
    senses: Senses,
    roles: Mapping[str, Sequence[Profile]],
    seats: Mapping[str, Mapping[Table, Membership]],
) -> list[Placement]:
    teachers, pupils = [], []
    stated: dict[str, dict[str, float]] = defaultdict(dict)
    for placement in _candidates(inventory, known, senses, roles, seats):
        mine, theirs = seats[placement.roleset], seats[placement.owner]
        shared = [(mine[key].closeness * theirs[key].closeness, key) for key in mine if key in theirs]
        if not shared:
            pupils.append(placement)
        elif max(shared)[0] >= SURE_SEAT:
            teachers.append(placement)
            partners = {binding.metarole: binding.role for binding in theirs[max(shared)[1]].bindings}
            for binding in mine[max(shared)[1]].bindings:
                if binding.metarole in partners:
                    stated[binding.role][partners[binding.metarole]] = 1.0
    if not pupils:
        return []
    fillings = fill([p.seat for p in teachers + pupils], roles, roles, Evidence(stated), among_mates=False)
    return [p for p in filled(pupils, fillings, roles, roles, known, "counterpart") if p.fills]


def _candidates(
    inventory: Inventory,
    known: Known,
    senses: Senses,
    roles: Mapping[str, Sequence[Profile]],
    seats: Mapping[str, Mapping[Table, Membership]],
) -> list[Placement]:
    """The surest roleset of a synset anchors it. One with no good seat yet also tries the synset above."""
    likely = [
        (chance, key, synset)
        for key, own in senses.items()
        for synset, chance in own.items()
        if chance >= LIKELY and roles[key]
    ]
    anchors = {synset: (chance, key) for chance, key, synset in sorted(likely)}
    found: dict[tuple[str, str], Placement] = {}
    for chance, key, synset in sorted(likely, reverse=True):
        homeless = all(seat.closeness < SURE_SEAT for seat in seats[key].values())
        for target in [synset, *(inventory.hypernyms(synset) if homeless else ())]:
            sureness, anchor = anchors.get(target, (0, key))
            if inventory.rolesets[anchor].lemma != inventory.rolesets[key].lemma:
                gloss = inventory.synsets[target].gloss.partition(";")[0]
                why = f"{'a synonym' if target == synset else 'a hyponym'} in WordNet, “{gloss}”"
                sources = {*sources_of(inventory, known, key), *sources_of(inventory, known, anchor)}
                placement = Placement(key, anchor, chance * sureness, why, None, tuple(sorted(sources)))
                found.setdefault((key, anchor), placement)
    return list(found.values())
