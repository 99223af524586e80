"""What a role's filler counts as in thematic fit: its head noun, and that noun's WordNet classes."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import dropwhile, takewhile

from lexgraph import data
from lexgraph.store.source_tables import SourceTables

PERSON, NAME = "#person", "#name"

_PEOPLE = data.words("thematic-fit", "people")
_STAND_INS: dict[str, dict[str, float]] = data.table("thematic-fit")["stand_ins"]
_BOUNDARIES = data.words("thematic-fit", "phrase_boundaries")
_PLACEHOLDERS = data.words("thematic-fit", "placeholders")
_LONGEST_PHRASE = 5
_SENSES = 6

Bag = Mapping[str, float]


def add(bag: dict[str, float], other: Bag, weight: float) -> None:
    for word, count in other.items():
        bag[word] += count * weight


def sense_weights(senses: list[str]) -> dict[str, float]:
    """Shares for a word's first synsets, which WordNet lists from the commonest."""
    weights = {sense: rank**-1.5 for rank, sense in enumerate(senses[:_SENSES], 1)}
    total = sum(weights.values())
    return {sense: weight / total for sense, weight in weights.items()}


class Nouns:
    """Fillers as WordNet classes, so that having seen `bread` and `meat` says something about `pizza`."""

    def __init__(self, sources: SourceTables) -> None:
        self._sources = sources
        self._lineages: dict[str, tuple[str, ...]] = {}
        self.senses = cache(self._senses)

    def filler(self, word: str, word_class: str, language: str = "en") -> str:
        """What a head counts as; empty when it is no noun. Another language's has a prefix: `fi:talo`."""
        if language != "en":
            return f"{language}:{word}" if word_class == "noun" else ""
        if word in _PEOPLE:
            return PERSON
        if word_class == "plural":
            return self._sources.singular(word)
        return NAME if word_class == "name" else word if word_class == "noun" else ""

    def head(self, text: str) -> str:
        """For English without tags: the last word of the first short phrase, or empty if that is no noun."""
        words = dropwhile(lambda word: word.lower() in _BOUNDARIES, text.split())
        phrase = list(takewhile(lambda word: word.lower() not in _BOUNDARIES, words))
        if not 0 < len(phrase) <= _LONGEST_PHRASE or phrase[-1].lower() in _PLACEHOLDERS:
            return ""
        filler = self.filler(phrase[-1].lower(), "plural")
        if filler[0] != "#" and phrase[-1][0].isupper() and (len(phrase) > 1 or not phrase[-1].endswith("s")):
            return NAME
        return filler if len(filler) > 2 and self.senses(filler) else ""

    def _senses(self, word: str) -> dict[str, float]:
        if word in _STAND_INS:
            lemmas = _STAND_INS[word].items()
            return {sense: share for lemma, share in lemmas for sense in self._sources.noun_senses(lemma)[:1]}
        return sense_weights(self._sources.noun_senses(word))

    def classes(self, bag: Bag) -> Bag:
        """The share of a bag's fillers under each hypernym and topic, among those that WordNet has."""
        known = [(senses, weight) for word, weight in bag.items() if (senses := self.senses(word))]
        total = sum(weight for _, weight in known)
        # Each synset hands its share on to its classes once, however many words have it.
        synsets: dict[str, float] = defaultdict(float)
        for senses, weight in known:
            add(synsets, senses, weight / total)
        shares: dict[str, float] = defaultdict(float)
        for synset, share in synsets.items():
            for name in (*self._lineage(synset), self._sources.synset(synset).topic):
                shares[name] += share
        return shares

    def _lineage(self, synset: str) -> tuple[str, ...]:
        if synset not in self._lineages:
            self._lineages[synset] = ()  # in case a wordnet has a cycle
            above = [
                name for parent in self._sources.synset(synset).hypernyms for name in self._lineage(parent)
            ]
            self._lineages[synset] = (synset, *dict.fromkeys(above))
        return self._lineages[synset]
