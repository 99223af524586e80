"""One notation for the patterns of VerbNet, FrameNet, WordNet and corpora, so that they can share a row.

It is that of corpus profiles: `ARG0 V ARG1 ARG2[to]`. The subject comes first, then the objects in their
order, then the rest by name. `[to-inf]` is an infinitive with `to`, and `[comp]` any other clause, a
predicative or an adverb: a corpus tells no more of those apart. A role that has no number keeps its name.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from lexgraph import data
from lexgraph.slots import ANY_PREPOSITION, Slot, Slots, prepositions

ACTIVE, PASSIVE = "V", "V-passive"
INFINITIVE, COMPLEMENT = "to-inf", "comp"

ValenceUnit = tuple[str, str, str]  # FrameNet's element, phrase type and grammatical function


class Pattern(NamedTuple):
    before: tuple[str, ...]
    predicate: str
    objects: tuple[str, ...]
    marked: tuple[tuple[str, str], ...]  # sorted: a role with its marker, or a word such as ADV with none

    def __str__(self) -> str:
        marked = (f"{name}[{marker}]" if marker else name for name, marker in self.marked)
        return " ".join((*self.before, self.predicate, *self.objects, *marked))

    def allows(self, other: "Pattern") -> bool:
        """VerbNet's `ARG2[+loc]` allows `ARG2[on]`."""
        return (
            self[:3] == other[:3]
            and len(self.marked) == len(other.marked)
            and all(
                name == other_name and _allows(marker, other_marker)
                for (name, marker), (other_name, other_marker) in zip(self.marked, other.marked, strict=True)
            )
        )

    def has_shape_of(self, unnamed: "Pattern") -> bool:
        """Whatever its roles, which WordNet does not name."""
        mine, theirs = ([marker for _, marker in each.marked] for each in (self, unnamed))
        return (
            self.predicate == unnamed.predicate
            and (len(self.before), len(self.objects), len(mine)) == (1, len(unnamed.objects), len(theirs))
            and _subject_kind(self.before[0]) == unnamed.before[0]
            and any(all(map(_overlap, theirs, order)) for order in permutations(mine))
        )


def _subject_kind(subject: str) -> str:
    return subject.lower() if subject.lower() in ("it", "there") or "[" in subject else "NP"


def _allows(marker: str, other: str) -> bool:
    is_preposition = other not in ("", INFINITIVE, COMPLEMENT)
    return other in {marker, *prepositions(marker)} or (marker == ANY_PREPOSITION and is_preposition)


def _overlap(one: str, other: str) -> bool:
    return _allows(one, other) or _allows(other, one)


def of_verbnet(slots: Slots, numbers: Mapping[str, str]) -> Pattern:
    before, objects, marked, is_after = [], [], [], False
    for slot in slots:
        name, marker = numbers.get(slot.role, slot.name), _marker(slot)
        if slot.kind == "verb":
            is_after = True
        elif not is_after:
            before.append(f"{name}[{marker}]" if marker else name)
        elif slot.kind == "noun phrase":
            objects.append(name)
        else:
            marked.append((name, marker))
    return Pattern(tuple(before), ACTIVE, tuple(objects), tuple(sorted(marked)))


def _marker(slot: Slot) -> str:
    if slot.marker or slot.kind not in ("clause", "oblique"):
        return slot.marker
    is_infinitive = any(feature[0] == "+" and feature.endswith("_to_inf") for feature in slot.features)
    return INFINITIVE if is_infinitive else COMPLEMENT


def of_framenet(
    units: Sequence[ValenceUnit], numbers: Mapping[str, str], core: Container[str], subjects: Container[str]
) -> Pattern:
    """Less what is not expressed, and less modifiers: elements that are neither core nor numbered.

    `subjects` are the elements that the word has as the subject of a transitive pattern.
    """
    before, objects, marked = set(), dict[str, None](), set()
    for element, phrase, function in sorted(units, key=lambda unit: unit[2] != "Obj"):
        name, marker = numbers.get(element, element), _phrase_marker(phrase)
        if function == "Ext":
            before.add(f"{name}[{marker}]" if marker else name)
        elif function == "Obj" or (function and (element in core or element in numbers)):
            if marker:
                marked.add((name, marker))
            else:
                objects[name] = None
    predicate = PASSIVE if is_passive(units, subjects) else ACTIVE
    return Pattern(tuple(sorted(before)), predicate, tuple(objects), tuple(sorted(marked)))


def _phrase_marker(phrase: str) -> str:
    kind, _, preposition = phrase.removesuffix("]").partition("[")
    if kind in ("NP", "N", "Poss", "Num"):
        return ""
    if kind.startswith("PP"):
        return preposition.lower() or ANY_PREPOSITION
    return INFINITIVE if kind in ("VPto", "Sto") else COMPLEMENT


def is_passive(units: Sequence[ValenceUnit], subjects: Container[str]) -> bool:
    """FrameNet marks no voice. A passive has a subject, and its agent follows `by` or is left out as CNI."""
    own = {element for element, _, function in units if function == "Ext"}
    return bool(own) and any(
        element not in own and (phrase == "CNI" or (phrase == "PP[by]" and element in subjects))
        for element, phrase, _ in units
    )


def transitive_subjects(patterns: Iterable[Sequence[ValenceUnit]]) -> set[str]:
    """Also those left out as CNI, since some verbs are annotated only in the passive."""
    return {
        element
        for units in patterns
        for element, phrase, function in units
        if phrase == "CNI" or (function == "Ext" and any(other == "Obj" for *_, other in units))
    }


def of_wordnet(number: int) -> Pattern:
    """`Somebody ----s something to somebody` is `NP V NP NP[to]`."""
    wording, shape = data.table("wordnet-frames")["frames"][str(number)]
    subject, parts = _subject_kind(wording.split()[0]), shape.split()
    marked = (("XP" if part in (INFINITIVE, COMPLEMENT) else "NP", part) for part in parts if part != "NP")
    return Pattern((subject,), ACTIVE, ("NP",) * parts.count("NP"), tuple(marked))
