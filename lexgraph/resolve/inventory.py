"""A lexicon's English records, indexed for the aligner."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from lexgraph.ids import is_modifier, prefix_of
from lexgraph.model import (
    Frame,
    FrameElement,
    LexicalUnit,
    Lexicon,
    Link,
    Location,
    Member,
    Role,
    Roleset,
    Synset,
    VerbClass,
)

_ENGLISH_SOURCES = {"propbank", "verbnet", "framenet", "semlink", "wordnet", "curated"}


@lru_cache(maxsize=1 << 17)
def folded(name: str) -> str:
    """How names are compared: sources differ in case and separators (`co_agent`, `Co-Agent`)."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def numbered(roleset: Roleset) -> list[Role]:
    return [role for role in roleset.roles if not is_modifier(role.label)]


def words_of(roleset: Roleset, parts_of_speech: str = "") -> list[str]:
    """The lemmas that evoke a roleset, folded. One without aliases goes by its own lemma, as a verb."""
    aliases = [(alias.lemma, alias.pos) for alias in roleset.aliases if not alias.argument]
    return list(
        dict.fromkeys(
            folded(lemma)
            for lemma, pos in aliases or [(roleset.lemma, "v")]
            if not parts_of_speech or pos in parts_of_speech
        )
    )


def bare(roleset: Roleset) -> Roleset:
    """Without what no alignment depends on, once the models are trained."""
    return roleset._replace(examples=(), patterns=(), usage=(), notes=(), location=Location(""))


class Inventory:
    def __init__(self, lexicon: Lexicon) -> None:
        self.versions = lexicon.versions
        # What an inference rests on: every model reads them all.
        self.sources = tuple(sorted(lexicon.versions.keys() & _ENGLISH_SOURCES))
        self.rolesets = {r.key: r for r in lexicon.rolesets if prefix_of(r.key) == "pb"}
        self.any_roleset = {roleset.key: roleset for roleset in lexicon.rolesets}
        self.roles = {role.key: role for roleset in self.rolesets.values() for role in roleset.roles}
        self.classes = {verb_class.key: verb_class for verb_class in lexicon.classes}
        self.frames = {frame.key: frame for frame in lexicon.frames}
        self.elements: dict[str, FrameElement] = {e.key: e for f in lexicon.frames for e in f.elements}
        self.relations = lexicon.frame_relations
        self.synsets = {synset.key: synset for synset in lexicon.synsets}
        self.inflections = lexicon.inflections

        self.memberships: dict[str, list[tuple[VerbClass, Member]]] = defaultdict(list)
        self.class_of: dict[str, str] = {}  # by member
        for verb_class in lexicon.classes:
            for member in verb_class.members:
                self.class_of[member.key] = verb_class.key
                self.memberships[folded(member.lemma)].append((verb_class, member))
        self.units: dict[str, list[tuple[Frame, LexicalUnit]]] = defaultdict(list)
        for frame in lexicon.frames:
            for unit in frame.lexical_units:
                self.units[folded(unit.lemma)].append((frame, unit))
        self.senses: dict[str, Synset] = {key: s for s in lexicon.synsets for key in s.sense_keys}
        self.verb_senses: dict[str, list[tuple[int, Synset]]] = defaultdict(list)
        for synset in lexicon.synsets:
            if synset.key.endswith("v"):
                for lemma, number in zip(synset.lemmas, synset.sense_numbers, strict=True):
                    self.verb_senses[folded(lemma)].append((number, synset))

    def lineage(self, key: str) -> Iterator[VerbClass]:
        """A class, then its ancestors."""
        while key:
            yield self.classes[key]
            key = self.classes[key].parent

    def top(self, key: str) -> str:
        while parent := self.classes[key].parent:
            key = parent
        return key

    def hypernyms(self, synset: str) -> list[str]:
        pointers = self.synsets[synset].pointers
        return [key for kind, key in pointers if kind == "hypernym" and key in self.synsets]

    def members_near(self, key: str, words: list[str]) -> list[tuple[VerbClass, Member]]:
        """The members spelt like one of `words` in the class or, failing that, elsewhere in its tree."""
        top = self.top(key)
        found = [
            (verb_class, member)
            for word in words
            for verb_class, member in self.memberships.get(word, ())
            if self.top(verb_class.key) == top
        ]
        return [pair for pair in found if pair[0].key == key] or found


class Known:
    """The accepted links, by subject and relation."""

    def __init__(self, links: Iterable[Link]) -> None:
        self._links: dict[tuple[str, str], dict[str, Link]] = defaultdict(dict)
        for link in links:
            if link.status == "accepted":
                self._links[link.subject, link.relation][link.object] = link

    def of(self, subject: str, relation: str) -> dict[str, Link]:
        """By the key of their object."""
        return self._links.get((subject, relation), {})
