"""Place rolesets in FrameNet's frames, and their roles in its elements."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lexgraph.align import profiles
from lexgraph.align.english import English, Use
from lexgraph.align.evoking import Evocation
from lexgraph.align.filling import fill
from lexgraph.align.inventory import Inventory, Known, folded, words_of
from lexgraph.align.placing import Placement, chance_with, filled, role_evidence, said_by, sources_of
from lexgraph.align.profiles import Profile
from lexgraph.align.senses import Senses
from lexgraph.align.situations import Situations, is_core
from lexgraph.keys import id_of, role_key

LEAST_CHANCE = 0.2
# A roleset's best guesses at a frame that lacks its word are kept at a lower chance.
GUESSES = 2
LEAST_GUESS = 0.1
LIKELY_SENSE = 0.4
_CAUSE_TO = re.compile(r"^(?:to )?cause (?:\S+ ){0,2}?to (?:be |become )?(\w+)")


def place(
    inventory: Inventory,
    known: Known,
    english: English,
    situations: Situations,
    senses: Senses,
    roles: Mapping[str, Sequence[Profile]],
    evocations: list[Evocation],
) -> list[Placement]:
    placements = list(_chosen(inventory, known, evocations))
    uses = {key: profiles.uses_in(frame, english) for key, frame in inventory.frames.items()}
    slots = {
        key: list(profiles.of_elements(frame, uses[key], situations, english))
        for key, frame in inventory.frames.items()
    }
    evidence = role_evidence(inventory, known, "frameElement")._replace(
        own_verb=_by_own_verb(inventory, placements, roles, uses),
        related=situations.related(),
        noisy=True,
    )
    for placement in placements:
        for role, slot in _causers(inventory, senses, placement):
            evidence.certain[role].setdefault(slot, -1.0)
    fillings = fill([placement.seat for placement in placements], roles, slots, evidence)
    return filled(placements, fillings, roles, slots, known, "frameElement")


def _chosen(inventory: Inventory, known: Known, evocations: list[Evocation]) -> Iterator[Placement]:
    guesses: Counter[str] = Counter()
    for evocation in sorted(evocations, key=lambda evocation: -evocation.chance):
        roleset, frame = evocation.roleset, evocation.heading
        if (roleset, frame) in known.barred:
            continue
        link = known.of(roleset, "frame").get(frame)
        chance = chance_with(link, evocation.chance)
        is_guess = not link and not evocation.entry
        guesses[roleset] += is_guess
        if chance >= (LEAST_GUESS if is_guess and guesses[roleset] <= GUESSES else LEAST_CHANCE):
            why = said_by(link) if link else evocation.why(id_of(frame))
            yield Placement(
                roleset, frame, chance, why, link, sources_of(inventory, known, roleset, "framenet")
            )


def _causers(inventory: Inventory, senses: Senses, placement: Placement) -> Iterator[tuple[str, str]]:
    """To feed is to make eat. In the frame of `eat` the feeder is a subject, and yet fills no element."""
    roleset, frame = inventory.rolesets[placement.roleset], inventory.frames[placement.owner]
    described = set(_CAUSE_TO.findall(roleset.description))
    glossed = set()
    for key, chance in senses.get(roleset.key, {}).items():
        if chance >= LIKELY_SENSE:
            glossed.update(_CAUSE_TO.findall(inventory.synsets[key].gloss))
            for kind, result in inventory.synsets[key].pointers:
                if kind == "cause" and result in inventory.synsets:
                    glossed.update(inventory.synsets[result].lemmas)
    if not (described or glossed) or any(e.name in ("Agent", "Cause") for e in frame.elements if is_core(e)):
        return
    own = words_of(roleset, "v")
    verbs = {folded(unit.lemma) for unit in frame.lexical_units}
    if (described & verbs).difference(own) or (glossed & verbs and verbs.isdisjoint(own)):
        yield from ((role_key(roleset.key, "ARG0"), element.key) for element in frame.elements)


def _by_own_verb(
    inventory: Inventory,
    placements: list[Placement],
    roles: Mapping[str, Sequence[Profile]],
    uses: dict[str, list[Use]],
) -> dict[str, dict[str, float]]:
    """Where FrameNet has examples of the roleset's own verb, what they call the thing in each role's position."""
    labels: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for frame, own in uses.items():
        for use in own:
            labels[frame, use.verb, use.position][role_key(frame, use.label)] += 1
    shares: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for placement in placements:
        for verb in profiles.bare_verbs(words_of(inventory.rolesets[placement.roleset], "v")):
            for role in roles[placement.roleset]:
                for position, root in role.positions.items():
                    if counts := labels.get((placement.owner, verb, position)):
                        share = root**2 / sum(other**2 for other in role.positions.values())
                        for element, count in counts.items():
                            shares[role.key][element] += share * count / (counts.total() + 0.5)
    return shares
