"""Stated links that the other evidence contradicts. They stay stated, become findings, and do not spread."""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from lexgraph.align.evoking import Evocation
from lexgraph.align.inventory import Inventory, Known, folded, words_of
from lexgraph.align.placing import Placement
from lexgraph.align.situations import Situations, is_core
from lexgraph.keys import id_of, name_of, owner_of
from lexgraph.model import Link

# Chances by company alone. Most right links are well above both.
NO_SUPPORT = 0.005
LITTLE_SUPPORT = 0.2
SURE_ROLE = 0.8
# A lexicon smaller than this gives a roleset too little company for the lack of it to mean anything.
LEAST_ROLESETS = 1000


def of_classes(inventory: Inventory, known: Known, evocations: list[Evocation]) -> Iterator[Link]:
    """A class that does not list the verb, and has little or nothing to do with its company."""
    if len(inventory.rolesets) < LEAST_ROLESETS:
        return
    for evocation in evocations:
        for key, link in known.of(evocation.roleset, "verbClass").items():
            if inventory.top(key) == evocation.heading and (why := _against(inventory, evocation, key)):
                yield from _with_parts(inventory, known, link, why)


def _against(inventory: Inventory, evocation: Evocation, key: str) -> str:
    verbs = words_of(inventory.rolesets[evocation.roleset], "v")
    members = [folded(member.lemma) for member in inventory.classes[key].members]
    if not verbs or evocation.by_company >= LITTLE_SUPPORT or set(verbs) & set(members):
        return ""
    if alike := [member for member in members if Levenshtein.distance(member, verbs[0]) == 1]:
        return f"{id_of(key)} is a class of “{alike[0]}”, not of “{verbs[0]}”"
    if not evocation.entry and evocation.by_company < NO_SUPPORT and verbs[0] in inventory.verb_senses:
        return f"{id_of(key)} does not list “{verbs[0]}”, and its synonyms point to other classes"
    return ""


def _with_parts(inventory: Inventory, known: Known, link: Link, why: str) -> Iterator[Link]:
    links = [link]
    for role in inventory.rolesets[link.subject].roles:
        links += [
            part for key, part in known.of(role.key, "thematicRole").items() if owner_of(key) == link.object
        ]
    top = inventory.top(link.object)
    if [inventory.top(key) for key in known.of(link.subject, "verbClass")].count(top) == 1:
        members = inventory.members_near(link.object, words_of(inventory.rolesets[link.subject]))
        links += filter(
            None, (known.of(link.subject, "classMember").get(member.key) for _, member in members)
        )
    if all(part.origin == "stated" for part in links):
        yield from (part._replace(status="contradicted", evidence=why) for part in links)


def of_elements(
    inventory: Inventory, known: Known, situations: Situations, placements: list[Placement]
) -> Iterator[Link]:
    """A role may be the `Message` in one use and the `Topic` in another, so a second core link can stand."""
    for placement in placements:
        sure = [fill for fill in placement.fills if fill.chance >= SURE_ROLE]
        holders = {situations.participant[fill.slot]: fill.role for fill in sure}
        for fill in sure:
            for key, link in known.of(fill.role, "frameElement").items():
                holder = holders.get(situations.participant[key])
                if owner_of(key) != placement.owner or holder == fill.role or link.origin != "stated":
                    continue
                why = f"{name_of(fill.role)} is {id_of(fill.slot)} ({fill.why})"
                if holder:
                    yield link._replace(
                        status="contradicted", evidence=f"{why}, and {name_of(key)} is {name_of(holder)}"
                    )
                elif not fill.link or not is_core(inventory.elements[key]):
                    yield link._replace(status="contradicted", evidence=f"{why}, not {name_of(key)}")
