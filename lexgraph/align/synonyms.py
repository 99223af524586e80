"""Place a roleset beside a WordNet synonym with which it shares no frame and no class.

The synonyms that do share one show how the roles of two rolesets pair up, and teach a model for the rest.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lexgraph.align.company import hypernyms
from lexgraph.align.filling import Evidence, fill
from lexgraph.align.inventory import Inventory, Known
from lexgraph.align.placing import Placement, filled
from lexgraph.align.profiles import Profile
from lexgraph.align.seating import Table
from lexgraph.align.senses import Senses
from lexgraph.keys import id_of
from lexgraph.model import Membership

LEAST_CHANCE = 0.4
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
    for placement in _candidates(inventory, senses, roles, seats):
        mine, theirs = seats.get(placement.roleset, {}), seats.get(placement.owner, {})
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
    senses: Senses,
    roles: Mapping[str, Sequence[Profile]],
    seats: Mapping[str, Mapping[Table, Membership]],
) -> Iterator[Placement]:
    """The surest roleset of a synset anchors it. One that has no good seat yet also tries the synset above."""
    bearers: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for key, own in senses.items():
        for synset, chance in own.items():
            if chance >= LEAST_CHANCE and roles[key]:
                bearers[synset].append((chance, key))
    anchors = {synset: max(own) for synset, own in bearers.items()}
    seen = set()
    for synset, own in bearers.items():
        for chance, key in own:
            homeless = all(seat.closeness < SURE_SEAT for seat in seats.get(key, {}).values())
            for target in [synset, *(hypernyms(inventory, synset) if homeless else ())]:
                sureness, anchor = anchors.get(target, (0, key))
                if (
                    inventory.rolesets[anchor].lemma != inventory.rolesets[key].lemma
                    and (key, anchor) not in seen
                ):
                    seen.add((key, anchor))
                    gloss = inventory.synsets[target].gloss.partition(";")[0]
                    why = f"WordNet: {'a synonym' if target == synset else 'a kind'} of {id_of(anchor)}, “{gloss}”"
                    sources = {"propbank", "wordnet"}.union(
                        *(s.sources for k in (key, anchor) for s in seats.get(k, {}).values())
                    )
                    yield Placement(key, anchor, chance * sureness, why, None, tuple(sorted(sources)))
