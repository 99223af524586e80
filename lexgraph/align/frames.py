"""Place rolesets in FrameNet's frames, and their roles in its elements."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lexgraph.align import causers, profiles
from lexgraph.align.english import English, Use
from lexgraph.align.evoking import Evocation
from lexgraph.align.filling import fill
from lexgraph.align.inventory import Inventory, Known, words_of
from lexgraph.align.placing import Placement, chance_with, filled, role_evidence, said_by, sources_of
from lexgraph.align.profiles import Profile
from lexgraph.align.senses import Senses
from lexgraph.align.situations import Situations
from lexgraph.keys import id_of, owner_of, role_key

LEAST_CHANCE = 0.3
# A roleset's best guesses at a frame that lacks its word are kept at a lower chance:
# more of them the more examples it has, as those grow with the breadth of its use, up to this many.
GUESSES = 3
LEAST_GUESS = 0.1


def place(
    inventory: Inventory,
    known: Known,
    english: English,
    situations: Situations,
    senses: Senses,
    roles: Mapping[str, Sequence[Profile]],
    evocations: list[Evocation],
) -> list[Placement]:
    placements = causers.in_results(inventory, known, situations, list(_chosen(inventory, known, evocations)))
    uses = {key: profiles.uses_in(frame, english) for key, frame in inventory.frames.items()}
    slots = {
        key: list(profiles.of_elements(frame, uses[key], situations, english))
        for key, frame in inventory.frames.items()
    }
    impossible = [
        *causers.impossible(inventory, situations, senses, roles, placements),
        *_barred_elsewhere(known, situations),
    ]
    evidence = role_evidence(inventory, known, "frameElement", impossible)._replace(
        own_verb=_by_own_verb(inventory, placements, roles, uses),
        alike=_described_alike(inventory, known, situations),
        related=situations.related(),
        noisy=True,
    )
    # A roleset's roles look different from the frame of its participle, so there it goes by another key.
    seen, seats = dict(roles), {}
    for placement in placements:
        seat = placement.seat
        if passive := causers.as_participle(inventory, known, english, placement, roles[seat.roleset]):
            seat = seat._replace(roleset=f"{seat.roleset} as a participle")
            seen[seat.roleset] = passive
        seats[seat] = placement.seat
    fillings = {seats[seat]: chances for seat, chances in fill(list(seats), seen, slots, evidence).items()}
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
        allowed = min(GUESSES, max(len(inventory.rolesets[roleset].examples) - 1, 1))
        if chance >= (LEAST_GUESS if is_guess and guesses[roleset] <= allowed else LEAST_CHANCE):
            why = said_by(link) if link else evocation.why(id_of(frame))
            sources = sources_of(inventory, known, roleset, "framenet")
            yield Placement(roleset, frame, chance, why, link, sources, is_guess=is_guess)


def _barred_elsewhere(known: Known, situations: Situations) -> Iterator[tuple[str, str]]:
    """A role that is not `Commerce_buy.Seller` is not `Commerce_sell.Seller` either."""
    for role, element in known.barred:
        if element in situations.participant:
            anchor, metarole = situations.views[owner_of(element)].anchor, situations.metarole(element)
            same = situations.elements[anchor, metarole]
            yield from ((role, other) for other in same if owner_of(other) != owner_of(element))


def _described_alike(
    inventory: Inventory, known: Known, situations: Situations
) -> dict[str, dict[str, float]]:
    """The `price paid` of `sell.01` is stated to be `Money`: a hint for that of `buy.01`."""
    hints: dict[str, dict[str, float]] = defaultdict(dict)
    for key, role in inventory.roles.items():
        stated = list(known.of(key, "frameElement"))
        if len(stated) == 1 and role.description:
            [element] = stated
            same = situations.elements[
                situations.views[owner_of(element)].anchor, situations.metarole(element)
            ]
            hints[role.description.casefold()] |= {other: 1.0 for other in same if other != element}
    return {key: hints.get(role.description.casefold(), {}) for key, role in inventory.roles.items()}


def _by_own_verb(
    inventory: Inventory,
    placements: list[Placement],
    roles: Mapping[str, Sequence[Profile]],
    uses: dict[str, list[Use]],
) -> dict[str, dict[str, float]]:
    """What FrameNet's examples of the roleset's own verb call the thing in each role's position."""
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
