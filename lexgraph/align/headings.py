"""Frames and verb classes as one kind of thing: a heading, under which a lexicon lists words."""

from collections import defaultdict
from typing import NamedTuple

from lexgraph.align.inventory import Inventory, Known, folded, words_of
from lexgraph.model import Roleset

_LETTERS = {"v": "vm", "a": "j", "n": "n", "idio": "m"}  # PropBank's for each of FrameNet's parts of speech


class Entry(NamedTuple):
    """A lexical unit, or a member of a class."""

    word: str
    pos: str
    name: str
    holder: str  # key of its frame, or of its very class
    definition: str
    frequency: int
    mapped: tuple[str, ...]  # the headings of the other lexicon that SemLink pairs it with


class Headings(NamedTuple):
    definitions: dict[str, str]  # by the key of each frame, or of each top class
    entries: dict[str, list[Entry]]
    stated: dict[str, list[str]]  # by roleset

    def listing(self, rolesets: list[Roleset]) -> list[dict[str, Entry]]:
        """For each roleset, the headings that list one of its words, with the entry: a verb if any is."""
        by_word: dict[str, list[tuple[str, Entry]]] = defaultdict(list)
        for key, entries in self.entries.items():
            for entry in entries:
                by_word[entry.word].append((key, entry))
        found = []
        for roleset in rolesets:
            own = [
                (key, entry)
                for word in words_of(roleset)
                for key, entry in by_word.get(word, ())
                if word in words_of(roleset, _LETTERS.get(entry.pos, "-"))
            ]
            found.append(dict(sorted(own, key=lambda pair: pair[1].pos != "v")[::-1]))
        return found


def of_frames(inventory: Inventory, known: Known) -> Headings:
    classes: dict[tuple[str, str], list[str]] = defaultdict(list)
    for word, members in inventory.memberships.items():
        for verb_class, member in members:
            for key in known.of(member.key, "frame"):
                classes[word, key].append(inventory.top(verb_class.key))
    headings = Headings({}, {}, {key: list(known.of(key, "frame")) for key in inventory.rolesets})
    for key, frame in inventory.frames.items():
        names = [frame.id, *(element.name for element in frame.elements if element.core_type == "Core")]
        headings.definitions[key] = " ".join([*names * 3, frame.definition])
        headings.entries[key] = [
            Entry(
                word := folded(u.lemma),
                u.pos,
                u.name,
                key,
                u.definition,
                u.annotated_sentences,
                tuple(classes[word, key]),
            )
            for u in frame.lexical_units
        ]
    return headings


def of_classes(inventory: Inventory, known: Known) -> Headings:
    stated = {key: [inventory.top(c) for c in known.of(key, "verbClass")] for key in inventory.rolesets}
    headings = Headings(defaultdict(str), defaultdict(list), stated)
    for key, verb_class in inventory.classes.items():
        top = inventory.top(key)
        names = [predicate.name for frame in verb_class.frames for predicate in frame.semantics]
        headings.definitions[top] += " ".join(
            ["", verb_class.id, *names, *(role.name for role in verb_class.roles)]
        )
        headings.entries[top] += (
            Entry(
                folded(member.lemma),
                "v",
                member.lemma,
                key,
                " ".join(inventory.synsets[synset].gloss for synset in known.of(member.key, "synset")),
                len(member.sense_keys),
                tuple(known.of(member.key, "frame")),
            )
            for member in verb_class.members
        )
    return headings
