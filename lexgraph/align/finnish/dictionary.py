"""FinnWordNet as a dictionary: a Finnish verb translates as the English verbs of its synsets."""

from collections import defaultdict
from typing import NamedTuple

from lexgraph.align.finnish.glosses import phrase_of
from lexgraph.model import Lexicon, Synset


class Entry(NamedTuple):
    """One English verb for one Finnish verb."""

    share: float  # its share among the Finnish verb's translations
    synsets: dict[Synset, float]  # that hold both, each with how common a sense of the English verb it is


class Dictionary:
    def __init__(self, lexicon: Lexicon) -> None:
        synsets = {synset.key: synset for synset in lexicon.synsets if synset.key.endswith("-v")}
        self.synsets: dict[str, list[Synset]] = defaultdict(list)
        for wordnet in lexicon.wordnets:
            if wordnet.language == "fi":
                for key, lemma in dict.fromkeys(wordnet.verbs):
                    if key in synsets:
                        self.synsets[lemma.lower()].append(synsets[key])
        self._breadth: dict[str, float] = defaultdict(float)
        for synset in synsets.values():
            for lemma, weight in _senses(synset):
                self._breadth[lemma] += weight
        self._entries: dict[str, dict[str, Entry]] = {}

    def breadth(self, english: str) -> float:
        """How many senses an English verb has, the rarer ones counting less."""
        return self._breadth.get(english.replace(" ", "_"), 0)

    def translations(self, finnish: str) -> dict[str, Entry]:
        """By English phrase, likeliest first."""
        if finnish not in self._entries:
            found: dict[str, list[tuple[Synset, float]]] = defaultdict(list)
            for synset in self.synsets.get(finnish, ()):
                for lemma, weight in _senses(synset):
                    found[lemma].append((synset, weight))
            mass = {lemma: sum(w**0.5 / len(s.lemmas) for s, w in senses) for lemma, senses in found.items()}
            total = sum(mass.values())
            self._entries[finnish] = {
                phrase_of(lemma): Entry(
                    mass[lemma] / total,
                    dict(found[lemma]),
                )
                for lemma in sorted(found, key=lambda lemma: (-mass[lemma], lemma))
            }
        return self._entries[finnish]


def _senses(synset: Synset) -> list[tuple[str, float]]:
    numbers = synset.sense_numbers or (1,) * len(synset.lemmas)
    return [(lemma.lower(), 1 / max(number, 1)) for lemma, number in zip(synset.lemmas, numbers, strict=True)]
