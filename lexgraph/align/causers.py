"""A causer has no place in the frame of its result, though it is a subject like the one that has.

To feed is to make eat, and the feeder is not the `Ingestor`. `drop.01` covers both `prices dropped` and `they
dropped prices`, and its ARG0 is not the `Item` that falls.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from lexgraph.align.english import English
from lexgraph.align.inventory import Inventory, Known, folded, words_of
from lexgraph.align.placing import Placement
from lexgraph.align.profiles import Profile
from lexgraph.align.senses import LIKELY, Senses
from lexgraph.align.situations import Situations, is_core
from lexgraph.keys import id_of, owner_of, role_key
from lexgraph.model import Frame, Roleset

_CAUSE_TO = re.compile(r"^(?:to )?cause (?:\S+ ){0,2}?to (?:be |become )?(\w+)")


def in_results(
    inventory: Inventory, known: Known, situations: Situations, placements: list[Placement]
) -> list[Placement]:
    """A roleset without a causer, such as `add.03`, belongs in the result of its causative frame."""
    found = {(placement.roleset, placement.owner): placement for placement in placements}
    for placement in placements:
        if any(role.label == "ARG0" for role in inventory.rolesets[placement.roleset].roles):
            continue
        for step in situations.steps[placement.owner]:
            key = placement.roleset, step.end
            if step.kind == "Causative_of" and key not in known.barred:
                if key not in found:
                    why = f"it has no causer, and this is the result of {id_of(placement.owner)}"
                    found[key] = placement._replace(owner=step.end, why=why, link=None)
                chance, is_guess = (
                    max(found[key].chance, placement.chance),
                    found[key].is_guess and placement.is_guess,
                )
                found[key] = found[key]._replace(chance=chance, is_guess=is_guess)
                found[placement.roleset, placement.owner] = placement._replace(chance=placement.chance / 2)
    return list(found.values())


def impossible(
    inventory: Inventory,
    situations: Situations,
    senses: Senses,
    roles: Mapping[str, Sequence[Profile]],
    placements: list[Placement],
) -> Iterator[tuple[str, str]]:
    """The (role, element) pairs that this rules out."""
    results = {
        step.end for steps in situations.steps.values() for step in steps if step.kind == "Causative_of"
    }
    for placement in placements:
        roleset, frame = inventory.rolesets[placement.roleset], inventory.frames[placement.owner]
        if any(element.name in ("Agent", "Cause") for element in frame.elements if is_core(element)):
            continue
        alternates = frame.key in results and _alternates(roles[roleset.key])
        if alternates or _causes_a_verb_of(frame, roleset, inventory, senses):
            yield from ((role_key(roleset.key, "ARG0"), element.key) for element in frame.elements)


def as_participle(
    inventory: Inventory, known: Known, english: English, placement: Placement, roles: Sequence[Profile]
) -> list[Profile]:
    """The roles as in a passive, if the frame lists the verb only as a participle and has no causer.

    `Certainty` lists `convinced`, so its `Cognizer` is the object of `convince.01`, and ARG0 has no place.
    """
    frame, verbs = inventory.frames[placement.owner], words_of(inventory.rolesets[placement.roleset], "v")
    by_label = {label: role for role in roles for label in role.number}
    if not {"ARG0", "ARG1"} <= by_label.keys() or "object" not in by_label["ARG1"].positions:
        return []
    forms = [u for u in frame.lexical_units if u.pos in ("v", "a") and english.verb(u.lemma) in verbs]
    if not forms or any(unit.pos == "v" or not unit.lemma.endswith("ed") for unit in forms):
        return []
    causer, undergoer = by_label["ARG0"], by_label["ARG1"]
    # The two sides of a mutual relation are both in the state: `divorced`.
    if any(is_core(e) and e.name.endswith(("Agent", "Cause", "Stimulus", "_1")) for e in frame.elements):
        return []
    if any(owner_of(key) == frame.key for key in known.of(causer.key, "frameElement")):
        return []
    subject = undergoer._replace(positions={"subject": 1.0}, number=causer.number)
    return [subject if role is undergoer else role for role in roles if role is not causer]


def _alternates(roles: Sequence[Profile]) -> bool:
    """Whether ARG1 is often the subject, and is the object of ARG0 otherwise."""
    first, second = (
        next((role for role in roles if label in role.number), None) for label in ("ARG0", "ARG1")
    )
    if first is None or second is None:
        return False
    described = any(word.startswith("caus") for word in first.words)
    counts = {position: root**2 for position, root in second.positions.items()}
    return described or 3 * counts.get("subject", 0) > sum(counts.values())


def _causes_a_verb_of(frame: Frame, roleset: Roleset, inventory: Inventory, senses: Senses) -> bool:
    described = set(_CAUSE_TO.findall(roleset.description))
    glossed = set()
    for key, chance in senses.get(roleset.key, {}).items():
        if chance >= LIKELY:
            glossed.update(_CAUSE_TO.findall(inventory.synsets[key].gloss))
            for kind, result in inventory.synsets[key].pointers:
                if kind == "cause" and result in inventory.synsets:
                    glossed.update(inventory.synsets[result].lemmas)
    if not described and not glossed:
        return False
    own = words_of(roleset, "v")
    verbs = {folded(unit.lemma) for unit in frame.lexical_units}
    return bool((described & verbs).difference(own) or (glossed & verbs and verbs.isdisjoint(own)))
