"""Fillers as WordNet classes, so that having seen `bread` and `meat` says something about `pizza`."""

import math
from collections import defaultdict
from collections.abc import Mapping

from lexgraph.store.source_tables import SourceTables

PERSON, NAME = "#person", "#name"

_PEOPLE = frozenset(
    [
        "i",
        "me",
        "my",
        "myself",
        "we",
        "us",
        "our",
        "you",
        "your",
        "he",
        "him",
        "his",
        "himself",
        "she",
        "her",
        "herself",
        "they",
        "them",
        "their",
        "who",
        "whom",
        "someone",
        "somebody",
        "anyone",
        "anybody",
        "everyone",
        "everybody",
        "nobody",
    ]
)
# Most fillers are pronouns and names, which WordNet lacks or mistakes.
_STAND_INS = {PERSON: {"person": 1.0}, NAME: {"person": 0.55, "organization": 0.3, "location": 0.15}}
_SENSES = 6
# The weight of fillers in general, beside a role's own, in any one class.
_SMOOTHING = 0.3

Bag = Mapping[str, float]


class Nouns:
    def __init__(self, sources: SourceTables) -> None:
        self._sources = sources
        self._classes: dict[str, Bag] = {}
        self._lineages: dict[str, tuple[str, ...]] = {}

    def filler(self, word: str, word_class: str, language: str = "en") -> str:
        """What a head counts as; empty when it is no noun. Another language's has a prefix: `fi:talo`."""
        if language != "en":
            return f"{language}:{word}" if word_class == "noun" else ""
        if word in _PEOPLE:
            return PERSON
        if word_class == "plural":
            return self._sources.singular(word)
        return NAME if word_class == "name" else word if word_class == "noun" else ""

    def senses(self, word: str) -> dict[str, float]:
        """Its synsets, the commoner ones weighing more."""
        if word in _STAND_INS:
            lemmas = _STAND_INS[word].items()
            return {sense: share for lemma, share in lemmas for sense in self._sources.noun_senses(lemma)[:1]}
        weights = {
            sense: rank**-1.5 for rank, sense in enumerate(self._sources.noun_senses(word)[:_SENSES], 1)
        }
        total = sum(weights.values())
        return {sense: weight / total for sense, weight in weights.items()}

    def classes(self, word: str) -> Bag:
        """Each hypernym and topic, with the weight of the word's senses that are under it."""
        if word not in self._classes:
            weights: dict[str, float] = defaultdict(float)
            for sense, weight in self.senses(word).items():
                for name in (*self._lineage(sense), self._sources.synset(sense).topic):
                    weights[name] += weight
            self._classes[word] = weights
        return self._classes[word]

    def _lineage(self, synset: str) -> tuple[str, ...]:
        if synset not in self._lineages:
            self._lineages[synset] = ()  # in case a wordnet has a cycle
            above = [
                name for parent in self._sources.synset(synset).hypernyms for name in self._lineage(parent)
            ]
            self._lineages[synset] = (synset, *dict.fromkeys(above))
        return self._lineages[synset]

    def shares(self, bag: Bag) -> Bag:
        """The share of a bag's fillers that is in each class, among those that WordNet has."""
        known = {word: weight for word, weight in bag.items() if self.classes(word)}
        total = sum(known.values())
        shares: dict[str, float] = defaultdict(float)
        for word, weight in known.items():
            for name, part in self.classes(word).items():
                shares[name] += part * weight / total
        return shares

    def preference(self, word: str, role: Bag, general: Bag, floor: float) -> float:
        """The mean log of how much commoner the word's classes are in the role than in general."""
        classes = self.classes(word)
        logs = (
            weight * log_lift(role.get(name, 0), general.get(name, 0) + floor)
            for name, weight in classes.items()
        )
        return sum(logs) / sum(classes.values())


def log_lift(share: float, usual: float) -> float:
    return math.log((share / usual + _SMOOTHING) / (1 + _SMOOTHING))
