"""What the sources show of a role, and of a slot that it might fill: a frame element or a thematic role."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexgraph.align.english import PREPOSITIONS, English, Use, broad_kinds, damped, tokens
from lexgraph.align.inventory import Inventory, Known, folded, words_of
from lexgraph.align.learning import NOTHING, Bag
from lexgraph.align.situations import Situations, is_core
from lexgraph.keys import name_of, owner_of
from lexgraph.model import Frame, Role, Roleset, SyntacticFrame

# A description, or an element's name and semantic type, tells as much of its kind as this many examples.
EXAMPLES_WORTH = 2
_KIND_OF_TYPE = {
    "Sentient": "person",
    "Human": "person",
    "Animate_being": "animal",
    "Physical_object": "object",
    "State_of_affairs": "state",
    "Event": "event",
    "Message": "communication",
    "Content": "cognition",
    "Location": "location",
}


class Profile(NamedTuple):
    """Counts are kept as their square roots."""

    key: str
    names: Bag  # the words of a slot's name, or of a role's description
    words: Bag  # the same, with those of a slot's definition
    positions: Bag  # subject, object, from… in the examples
    kinds: Bag  # person, artifact… in the examples
    thematic: Bag  # a role's thematic roles; a slot's name, and the names of those it descends from
    cues: Bag  # anything else that is known of it
    number: Bag = NOTHING
    tag: Bag = NOTHING
    wording: Bag = NOTHING  # a role's whole description: PropBank copies it among rolesets that are alike
    behind_place: int = 0  # slots that exclude each other are one place: how far back the first of them is


def _tallied(uses: Iterable[Use]) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    positions: dict[str, list[str]] = defaultdict(list)
    kinds: dict[str, list[str]] = defaultdict(list)
    for use in uses:
        if use.position:
            positions[use.label].append(use.position)
        if use.kind:
            kinds[use.label].append(use.kind)
    return positions, kinds


def bare_verbs(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(word.partition("_")[0] for word in words))


def of_roles(roleset: Roleset, known: Known, english: English) -> Iterator[Profile]:
    verbs = bare_verbs(words_of(roleset, "vm"))
    positions, kinds = _tallied(use for example in roleset.examples for use in english.uses(example, verbs))
    first = min((role.label for role in roleset.roles), default="")
    for role in roleset.roles:
        aliases = [alias.lemma for alias in roleset.aliases if alias.argument == role.label]
        words = damped(english.nouns(" ".join([role.description, *aliases])))
        marked = [word for word in tokens(role.description)[1:] if word in PREPOSITIONS and word != "of"]
        cues = list(_shapes(role, verbs, english))
        if first != "ARG0" and role.label != first:
            cues.append(f"{role.label} without ARG0")
        yield Profile(
            role.key,
            words,
            words,
            damped(positions[role.label] + marked[-1:]),
            damped(
                broad_kinds(kinds[role.label] + [english.described_kind(role.description)] * EXAMPLES_WORTH)
            ),
            damped([folded(name_of(key)) for key in known.of(role.key, "thematicRole")]),
            dict.fromkeys(cues, 1.0),
            dict.fromkeys([role.label, "lowest"] if role.label == first else [role.label], 1.0),
            {f"tag {role.tag}": 1.0},
            {f"{role.tag} {role.description.casefold()}": 1.0},
        )


def _shapes(role: Role, verbs: list[str], english: English) -> Iterator[str]:
    """How a description uses the roleset's verb: `buyer`, `thing bought`, `entity rising`, `given to`."""
    words = tokens(role.description)
    stems = tuple(verb[: max(3, len(verb) - 1)] for verb in verbs)
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word.startswith(stems) or english.verb(word) in verbs:
            ending = "er" if word.endswith(("er", "or")) else "ing" if word.endswith("ing") else "ed"
            yield f"verb-{ending}" + (" and preposition" if following in PREPOSITIONS else "")


def uses_in(frame: Frame, english: English) -> list[Use]:
    verbs = set(bare_verbs(folded(unit.lemma) for unit in frame.lexical_units if unit.pos == "v"))
    defining = [*frame.examples, *(example for element in frame.elements for example in element.examples)]
    return [
        use
        for example in dict.fromkeys([*defining, *frame.sentences])
        for use in english.uses(example, verbs)
    ]


def of_elements(frame: Frame, uses: list[Use], situations: Situations, english: English) -> Iterator[Profile]:
    positions, kinds = _tallied(uses)
    core = [element.name for element in frame.elements if is_core(element)]
    mentioned = sorted((name for name in core if name in frame.definition), key=frame.definition.find)
    names = {word for element in frame.elements for word in english.nouns(element.name)}
    places = [situations.participant[element.key] for element in frame.elements]
    for at, element in enumerate(frame.elements):
        lineage = [element.key]
        for key in lineage:
            above = (
                step.elements.get(situations.participant[key]) for step in situations.steps[owner_of(key)]
            )
            lineage += [other for other in above if other and other not in lineage]
        name = english.nouns(element.name)
        words = [word for word in english.nouns(element.definition)[:25] if word not in names]
        cues = [element.core_type.removesuffix("-Unexpressed"), *element.semantic_types]
        if element.name in mentioned:
            cues.append(f"mentioned {min(mentioned.index(element.name), 3)}")
        if element.name.endswith(("er", "or", "ee", "_1", "_2")):
            cues.append(f"ends in {element.name[-2:]}")
        if len(element.excludes) > 1 and element.name.endswith("s"):
            cues.append("collective")
        yield Profile(
            element.key,
            damped(name),
            damped(words + 4 * name),
            damped(positions[element.name]),
            damped(
                broad_kinds(
                    kinds[element.name]
                    + [
                        english.described_kind(element.name),
                        *(_KIND_OF_TYPE.get(t, "") for t in element.semantic_types),
                    ]
                    * EXAMPLES_WORTH
                )
            ),
            {folded(name_of(key)): 1.0 for key in lineage},
            dict.fromkeys(cues, 1.0),
            behind_place=at - places.index(places[at]),
        )


def of_thematic_roles(inventory: Inventory, key: str, english: English) -> Iterator[Profile]:
    frames = [frame for ancestor in inventory.lineage(key) for frame in ancestor.frames]
    positions = Counter(pair for frame in frames for pair in _positions(frame))
    for role in inventory.classes[key].roles:
        words = damped(english.nouns(role.name))
        own = {where: count**0.5 for (name, where), count in positions.items() if name == role.name}
        yield Profile(role.key, words, words, own, {}, {folded(role.name): 1.0}, {"Core": 1.0})


def _positions(frame: SyntacticFrame) -> Iterator[tuple[str, str]]:
    expected = ["subject"]
    for constituent in frame.syntax:
        if constituent.category == "VERB":
            expected = ["object"]
        elif constituent.category == "PREP":
            expected = [word for word in tokens(constituent.value) if word in PREPOSITIONS]
        elif constituent.category == "NP":
            yield from ((constituent.value, position) for position in expected)
            expected = ["complement"]


def likeness(role: Profile, slot: Profile) -> str:
    """What a reader can check of why a role fills a slot."""
    reasons = []
    if word := next((word for word in role.names if word in slot.names), ""):
        reasons.append(f"both called “{word}”")
    if shared := [position for position in role.positions if position in slot.positions]:
        position = max(shared, key=lambda position: role.positions[position] * slot.positions[position])
        reasons.append(f"both after “{position}”" if position in PREPOSITIONS else f"both used as {position}")
    if name := next((name for name in role.thematic if name in slot.thematic), ""):
        reasons.append(f"VerbNet {name.title()}")
    return ", ".join(reasons) or "best match by number, tag and description"
