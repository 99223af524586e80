"""From chances to decisions: where each roleset is placed, and what each of its roles is there."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from lexgraph.align.filling import Evidence, Fillings
from lexgraph.align.grid import Seat
from lexgraph.align.inventory import Inventory, Known
from lexgraph.align.profiles import Profile, likeness
from lexgraph.keys import owner_of
from lexgraph.model import Link, Relation

LEAST_ROLE_CHANCE = 0.3
# A stated link is right far more often than the models, which are blind to it, could know.
LEAST_STATED_CHANCE = 0.8


class Fill(NamedTuple):
    role: str
    slot: str
    chance: float  # given that the roleset belongs here
    why: str
    link: Link | None  # the stated or reviewed link that says the same


class Placement(NamedTuple):
    roleset: str
    owner: str  # a frame, a class or another roleset
    chance: float
    why: str
    link: Link | None
    sources: tuple[str, ...]
    fills: tuple[Fill, ...] = ()
    is_guess: bool = False  # the owner does not list the roleset's word, and no link names it

    @property
    def seat(self) -> Seat:
        return Seat(self.roleset, self.owner, self.chance)


def chance_with(link: Link | None, chance: float) -> float:
    if link is None:
        return chance
    return 1.0 if link.origin == "reviewed" else LEAST_STATED_CHANCE + (1 - LEAST_STATED_CHANCE) * chance


def said_by(link: Link) -> str:
    return "reviewed" if link.origin == "reviewed" else f"stated by {' and '.join(link.sources)}"


def sources_of(inventory: Inventory, known: Known, roleset: str, *more: str) -> tuple[str, ...]:
    """All that the models read about a roleset."""
    sources = {"propbank", *more}
    if inventory.synsets:
        sources.add("wordnet")
    for relation, lexicon in (("verbClass", "verbnet"), ("frame", "framenet")):
        for link in known.of(roleset, relation).values():
            sources |= {lexicon, *link.sources}
    return tuple(sorted(sources))


def role_evidence(
    inventory: Inventory, known: Known, relation: Relation, impossible: Iterable[tuple[str, str]] = ()
) -> Evidence:
    stated = {role: dict.fromkeys(known.of(role, relation), 1.0) for role in inventory.roles}
    certain: dict[str, dict[str, float]] = defaultdict(dict)
    for role, slot in chain(known.barred, impossible):
        certain[role][slot] = -1.0
    for role in inventory.roles:
        certain[role] |= {
            key: 1.0 for key, link in known.of(role, relation).items() if link.origin == "reviewed"
        }
    return Evidence(stated, certain)


def filled(
    placements: Iterable[Placement],
    fillings: Fillings,
    roles: Mapping[str, Sequence[Profile]],
    slots: Mapping[str, Sequence[Profile]],
    known: Known,
    relation: Relation,
) -> list[Placement]:
    """Each role takes its likeliest place, unless a surer role has it."""
    found = []
    for placement in placements:
        profiles = {profile.key: profile for profile in roles[placement.roleset]}
        own = slots[placement.owner]
        at = {slot.key: number for number, slot in enumerate(own)}
        places: dict[tuple[str, int], dict[str, float]] = defaultdict(dict)
        for (role, slot), chance in fillings.get(placement.seat, {}).items():
            places[role, at[slot] - own[at[slot]].behind_place][slot] = chance
        fills: dict[int, Fill] = {}
        for (role, place), chances in sorted(places.items(), key=lambda item: -sum(item[1].values())):
            chance = min(sum(chances.values()), 1.0)
            if (
                chance >= LEAST_ROLE_CHANCE
                and place not in fills
                and all(f.role != role for f in fills.values())
            ):
                slot = max(chances, key=chances.__getitem__)
                link = known.of(role, relation).get(slot)
                why = said_by(link) if link else likeness(profiles[role], own[at[slot]])
                fills[place] = Fill(role, slot, chance, why, link)
        found.append(placement._replace(fills=tuple(sorted(fills.values(), key=lambda fill: fill.role))))
    return found


def inferred_links(
    placements: Iterable[Placement], known: Known, whole: Relation, part: Relation
) -> list[Link]:
    """Links for what no source states. A role's confidence includes its roleset's."""
    links = []
    for placement in placements:
        if placement.link is None:
            link = Link(
                placement.roleset, whole, placement.owner, "inferred", placement.sources, placement.why
            )
            links.append(link._replace(confidence=round(placement.chance, 3), method="company model"))
        for fill in placement.fills:
            stated = any(owner_of(key) == placement.owner for key in known.of(fill.role, part))
            if not stated and fill.chance >= 0.5 and owner_of(fill.slot) == placement.owner:
                link = Link(fill.role, part, fill.slot, "inferred", placement.sources, fill.why)
                links.append(
                    link._replace(confidence=round(placement.chance * fill.chance, 3), method="role model")
                )
    return links
