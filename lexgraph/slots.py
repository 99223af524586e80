"""A VerbNet frame as slots: who stands where, and with which preposition. Its label plays no part.

`NP V NP PP.theme` and `NP V NP.destination PP.theme` are both `Agent V Destination {with} Theme`.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from lexgraph import data

if TYPE_CHECKING:
    from lexgraph.model import Restriction

Kind = Literal["verb", "noun phrase", "oblique", "clause", "word"]


class Slot(NamedTuple):
    kind: Kind
    name: str  # a role; or `V`, `ADV`, `ADJ` or a word such as `there`
    marker: str = ""  # prepositions or their classes, as VerbNet gives them: `to towards`, `+path -dest_dir`
    features: frozenset[str] = frozenset()  # such as `+plural` and `+that_comp`

    @property
    def role(self) -> str:
        return "" if self.kind in ("verb", "word") else self.name

    def __str__(self) -> str:
        shown = sorted(feature for feature in self.features if feature.startswith("+"))
        marker = f"{{{self.marker}}} " if self.marker else ""
        return marker + self.name + (f"[{' '.join(shown)}]" if shown else "")


Slots = tuple[Slot, ...]
ANY_PREPOSITION = "*"


def features_of(restriction: "Restriction | None") -> list[str]:
    """Each with its sign, whatever logic joins them."""
    if restriction and restriction.feature:
        return [("+" if restriction.present else "-") + restriction.feature]
    return [feature for part in restriction.parts for feature in features_of(part)] if restriction else []


def slots_of(constituents: Iterable[tuple[str, str, Iterable[str]]]) -> Slots:
    """From the category, value and restrictions of each of a frame's constituents."""
    parts = [(category, value.lstrip("?"), frozenset(features)) for category, value, features in constituents]
    slots: list[Slot] = []
    marker = ""
    for place, (category, value, features) in enumerate(parts):
        precedes_phrase = [part[0] for part in parts[place + 1 : place + 2]] == ["NP"]
        # VerbNet writes some prepositions as plain words: the `at` of `cut at`, and most uses of `as`.
        if category == "PREP" or (category == "LEX" and precedes_phrase):
            words = sorted(set(_words(value)))
            marker = " ".join(words or sorted(features)) or ANY_PREPOSITION
            if not precedes_phrase:
                slots.append(Slot("word", f"{{{marker}}}"))
                marker = ""
        elif category == "VERB":
            slots.append(Slot("verb", "V"))
        elif category == "LEX" or not value:
            slots.append(Slot("word", value or category))
        else:
            slots.append(Slot(_kind(category, marker, features), value, marker, features))
            marker = ""
    return tuple(slots)


def _words(value: str) -> list[str]:
    """VerbNet puts a space both between prepositions and inside one: `off off of from`."""
    for compound in data.words("alternations", "compounds"):
        value = re.sub(rf"\b{compound.replace('_', ' ')}\b", compound, value)
    return re.findall(r"[\w']+", value)


def _kind(category: str, marker: str, features: frozenset[str]) -> Kind:
    if category == "VP" or not features.isdisjoint(data.words("alternations", "clauses")):
        return "clause"
    return "oblique" if marker or category != "NP" or "+adv_loc" in features else "noun phrase"


def spelt(slots: Slots, names: Mapping[str, str] | None = None) -> str:
    """`Agent V Theme {to} Recipient`. A role that `names` has is given that name, such as its number."""
    names = names or {}
    return " ".join(str(slot._replace(name=names.get(slot.role, slot.name))) for slot in slots)


def skeleton(slots: Slots) -> str:
    """A frame without its choice of prepositions: `Agent V Theme {*} Recipient`."""
    return spelt(tuple(slot._replace(marker=slot.marker and ANY_PREPOSITION) for slot in slots))


@cache
def prepositions(marker: str) -> frozenset[str]:
    """Those that a marker allows: `+dest -dest_dir` allows `into` and `onto`."""
    classes = data.table("alternations")["prepositions"]
    allowed: set[str] = set()
    barred: set[str] = set()
    for item in marker.split():
        words = prepositions(classes.get(item[1:], item[1:])) if item[0] in "+-" else {item}
        (barred if item[0] == "-" else allowed).update(words)
    return frozenset(allowed - barred)
