"""Place rolesets in FrameNet's frames, and their roles in its elements."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from lexgraph.align import profiles
from lexgraph.align.english import English, Use
from lexgraph.align.evoking import Evocation
from lexgraph.align.filling import fill
from lexgraph.align.inventory import Inventory, Known, words_of
from lexgraph.align.placing import Placement, chance_with, filled, role_evidence, said_by, sources_of
from lexgraph.align.profiles import Profile
from lexgraph.align.situations import Situations
from lexgraph.keys import id_of, role_key

LEAST_CHANCE = 0.2
# A roleset's best guesses at a frame that lacks its word are kept at a lower chance.
GUESSES = 2
LEAST_GUESS = 0.1
BORROW = 1


def place(
    inventory: Inventory,
    known: Known,
    english: English,
    situations: Situations,
    roles: Mapping[str, Sequence[Profile]],
    evocations: list[Evocation],
) -> list[Placement]:
    placements = list(_chosen(inventory, known, evocations))
    uses = {key: profiles.uses_in(frame, english) for key, frame in inventory.frames.items()}
    slots = {
        key: list(profiles.of_elements(frame, uses[key], situations, english))
        for key, frame in inventory.frames.items()
    }
    if BORROW:
        _lend_causers(situations, slots)
    evidence = role_evidence(inventory, known, "frameElement")._replace(
        own_verb=_by_own_verb(inventory, placements, roles, uses),
        related=situations.related(),
        metaroles=situations.of_elements(),
        noisy=True,
    )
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
            yield Placement(roleset, frame, chance, why, link, sources_of(inventory, known, roleset, "framenet"))


def _lend_causers(situations: Situations, slots: dict[str, list[Profile]]) -> None:
    """One roleset covers `the price rose` and `they raised it`. In the first frame its causer needs a slot too."""
    causers: dict[str, Profile] = {}
    causatives = set()
    for key, steps in situations.steps.items():
        for step in steps:
            if (
                step.kind == "Causative_of"
                and situations.views[step.end].anchor == situations.views[key].anchor
            ):
                causatives.add(key)
                added = [
                    s
                    for s in slots[key]
                    if "Core" in s.cues and situations.participant[s.key] not in step.elements
                ]
                if added := [slot for slot in added if "agent" in slot.thematic or "cause" in slot.thematic]:
                    causer = max(added, key=lambda slot: slot.positions.get("subject", 0))
                    causers.setdefault(situations.views[key].anchor, causer._replace(behind_place=0))
    for key, view in situations.views.items():
        if (causer := causers.get(view.anchor)) and key not in causatives:
            has_one = any("Core" in s.cues and {"agent", "cause"} & s.thematic.keys() for s in slots[key])
            if not has_one and situations.metarole(causer.key) not in view.metaroles.values():
                slots[key].append(causer._replace(positions={"subject": 1.0}, kinds={}))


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
