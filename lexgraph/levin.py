"""Levin's alternations, as `data/alternations.toml` defines them, and the pairs of frames that make them.

The dative is `Agent V transferred {to} receiver` beside `Agent V receiver transferred`. In give-13.1,
`Agent V Theme {to} Recipient` fits the first pattern and `Agent V Recipient Theme` the second, with Theme as
`transferred` and Recipient as `receiver` in both. So the class takes it. The build asks this of each class's
frames, and a corpus profile of the patterns that it has counted.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple

from lexgraph import data
from lexgraph.slots import ANY_PREPOSITION, Slot, Slots, prepositions

_SLOT = r'(?:\{([^}]+)\} )?("?[\w-]+"?)(?:\[([^\]]+)\])?'
_UNDERSTOOD = r"\((\w+)\)"
_NAME = r"(?<![\w+-])[a-z]+\b"
_MORE = "..."
_PASSIVE = Slot("verb", "V-passive")

Binding = dict[str, str]  # the role that each of a pattern's names stands for
Restrictions = Mapping[str, frozenset[str]]  # what a class asks of each role, such as `+animate`


class Pattern(NamedTuple):
    text: str
    slots: Slots
    is_open: bool  # whether further obliques and particles may follow
    understood: tuple[str, ...]  # names of what is left out


class Definition(NamedTuple):
    name: str
    description: str
    section: str  # of Levin (1993)
    patterns: tuple[tuple[Pattern, Pattern], ...]  # any one of these pairs makes the alternation
    has: Pattern | None  # a third frame that it needs
    lacks: Pattern | None  # and one that rules it out

    def spelt(self) -> list[str]:
        """Each pair, with `Theme|Topic` for a name that stands for either."""
        conditions = [(", with ", self.has), (", without ", self.lacks)]
        ending = "".join(words + third.text for words, third in conditions if third)
        texts = (f"{first.text} ~ {second.text}{ending}" for first, second in self.patterns)
        return [re.sub(_NAME, lambda name: "|".join(_roles_of(name[0])), text) for text in texts]


class Frame(NamedTuple):
    slots: Slots
    understood: frozenset[str] = frozenset()  # the roles that it leaves out, though they take part


class Match(NamedTuple):
    """Two frames, by their places among those that were given."""

    first: int
    second: int
    patterns: tuple[Pattern, Pattern]
    binding: Binding


@cache
def definitions(table: str = "alternations") -> dict[str, Definition]:
    """By name, in Levin's order."""
    return {
        name: Definition(
            name,
            entry["description"],
            entry.get("levin", ""),
            tuple((pattern(first), pattern(second)) for first, second in entry["patterns"]),
            *(pattern(entry[key]) if key in entry else None for key in ("has", "lacks")),
        )
        for name, entry in data.table("alternations")[table].items()
    }


def pattern(text: str) -> Pattern:
    slots = []
    for marker, name, features in re.findall(_SLOT, re.sub(_UNDERSTOOD, "", text)):
        if name in ("V", "V-passive"):
            slots.append(Slot("verb", name))
        elif name == "ADV" or name.startswith('"'):
            slots.append(Slot("word", name.strip('"')))
        else:
            slots.append(
                Slot("oblique" if marker else "noun phrase", name, marker, frozenset(features.split()))
            )
    return Pattern(text, tuple(slots), text.endswith(_MORE), tuple(re.findall(_UNDERSTOOD, text)))


def matches(definition: Definition, frames: Sequence[Frame], restrictions: Restrictions) -> Iterator[Match]:
    if applies(definition, frames, restrictions):
        yield from pairs(definition.patterns, frames, restrictions)


def applies(definition: Definition, frames: Sequence[Frame], restrictions: Restrictions) -> bool:
    """Whether a class has the third frame that the alternation needs, and none that rules it out."""
    if definition.has and not any(fits(definition.has, frames, restrictions)):
        return False
    return not (definition.lacks and any(fits(definition.lacks, frames, restrictions)))


def pairs(
    wanted: Iterable[tuple[Pattern, Pattern]], frames: Sequence[Frame], restrictions: Restrictions
) -> Iterator[Match]:
    for patterns in wanted:
        firsts = list(fits(patterns[0], frames, restrictions))
        for second, other, after in fits(patterns[1], frames, restrictions) if firsts else ():
            for first, one, before in firsts:
                binding = one | other
                roles = set(binding.values())
                if (
                    first != second
                    and one.items() <= binding.items()
                    and len(roles) == len(binding)
                    # `cut at it` omits nothing, but a passive may name its agent.
                    and (_PASSIVE in frames[second].slots or roles.isdisjoint(s.role for s in before + after))
                    and all(binding[name] in frames[first].understood for name in patterns[0].understood)
                    and all(binding[name] in frames[second].understood for name in patterns[1].understood)
                ):
                    yield Match(first, second, patterns, binding)


def plainest(definition: Definition, frames: Sequence[Frame], restrictions: Restrictions) -> Match | None:
    """The pair that shows it best: by its own restrictions, and with the least else to tell the two apart."""

    def rank(match: Match) -> tuple[int, ...]:
        sides = frames[match.first], frames[match.second]
        needs_class = not any(pairs(definition.patterns, sides, {}))
        one, other = ({slot.name for slot in side.slots} for side in sides)
        place = definition.patterns.index(match.patterns)
        return needs_class, len(one ^ other), place, len(one | other), match.first, match.second

    return min(matches(definition, frames, restrictions), key=rank, default=None)


def fits(
    pattern: Pattern, frames: Sequence[Frame], restrictions: Restrictions
) -> Iterator[tuple[int, Binding, Slots]]:
    """Each frame that has the pattern, with its roles and its other slots. Only obliques' order is free."""
    fixed, free = _split(pattern.slots)
    for place, frame in enumerate(frames):
        own_fixed, own_free = _split(frame.slots)
        if len(own_fixed) != len(fixed) or (len(own_free) != len(free) and not pattern.is_open):
            continue
        for chosen in permutations(own_free, len(free)):
            filled = list(zip(fixed + free, own_fixed + chosen, strict=True))
            if all(_accepts(wanted, slot, restrictions) for wanted, slot in filled):
                binding = {wanted.name: slot.name for wanted, slot in filled if wanted.role}
                yield place, binding, tuple(slot for slot in own_free if slot not in chosen)


@cache
def _split(slots: Slots) -> tuple[Slots, Slots]:
    """The obliques and particles after the verb are set apart."""
    verb = next((place for place, slot in enumerate(slots) if slot.kind == "verb"), len(slots))
    free = tuple(s for s in slots[verb:] if s.kind == "oblique" or (s.kind == "word" and s.name.islower()))
    return slots[:verb] + tuple(slot for slot in slots[verb:] if slot not in free), free


def _accepts(wanted: Slot, slot: Slot, restrictions: Restrictions) -> bool:
    if wanted.kind != slot.kind:
        return False
    if not wanted.role:
        return wanted.name.lower() == slot.name.lower()
    features = slot.features | restrictions.get(slot.name, frozenset())
    return (
        not {slot.name, "*"}.isdisjoint(_roles_of(wanted.name))
        and all((f"+{feature[1:]}" in features) == (feature[0] == "+") for feature in wanted.features)
        and (
            wanted.marker == slot.marker
            or (wanted.marker == ANY_PREPOSITION and bool(slot.marker))
            or not prepositions(wanted.marker).isdisjoint(prepositions(slot.marker))
        )
    )


@cache
def _roles_of(name: str) -> tuple[str, ...]:
    """The roles that a name in a pattern stands for."""
    return tuple(data.table("alternations")["roles"].get(name, name).split())
