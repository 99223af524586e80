"""What WordNet tells thematic fit about a noun: its classes, and the definitions that use it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache, cached_property

from lexgraph import data
from lexgraph.graph.index import LexiconIndex
from lexgraph.store.source_tables import SourceTables
from lexgraph.text import regular_forms, regular_stems

PERSON, NAME = "#person", "#name"

_PEOPLE = data.words("thematic-fit", "people")
# Most fillers are pronouns and names, which WordNet lacks or mistakes.
_STAND_INS = {PERSON: {"person": 1.0}, NAME: {"person": 0.55, "organization": 0.3, "location": 0.15}}
_SENSES = 6
# The weight of fillers in general, beside a role's own, in any one class.
_SMOOTHING = 0.3

Bag = Mapping[str, float]

_WORD = re.compile("[a-z]{3,}")
_HYPERNYM_WEIGHTS = (1.0, 0.6, 0.36)
# Rarity is estimated from one definition in so many. Words in over 4,000 definitions count for nothing.
_SAMPLE, _COMMON = 6, 4000
# These bring the two measures to one scale, with about 1 for a noun and a verb that belong together.
_SHARED_SCALE, _OVERLAP_SCALE = 1 / 6.4, 1 / 0.32


class Nouns:
    """Fillers as WordNet classes, so that having seen `bread` and `meat` says something about `pizza`."""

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


class Glosses:
    """How closely WordNet's definitions tie a noun to a verb, as that of a knife mentions cutting.

    Instruments and places are so seldom expressed that a small corpus says next to nothing about them.
    """

    def __init__(self, lexicon: LexiconIndex, nouns: Nouns) -> None:
        self._lexicon, self._sources, self._nouns = lexicon, lexicon.sources, nouns
        self._stem, self._rarity = cache(self._stem_of), cache(self._rarity_of)
        self._mentions = cache(self._mentions_of)
        self._context = cache(self._context_of)

    def association(self, verb: str, noun: str) -> float:
        """From 0: the definitions that they share, and how like those that use the verb the noun's own is."""
        of_verb, of_noun = self._mentions(verb), self._mentions(noun)
        shared = len(of_verb & of_noun) * len(self._lines) / (len(of_verb) + 5) / (len(of_noun) + 5)
        context = self._context(verb)
        overlap = sum(weight * context.get(word, 0) for word, weight in self._definition(noun).items())
        return _SHARED_SCALE * math.log1p(shared) + _OVERLAP_SCALE * overlap

    @cached_property
    def _text(self) -> str:
        return self._sources.glosses()

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    @cached_property
    def _sampled(self) -> Counter[str]:
        return Counter(_WORD.findall(" ".join(self._lines[::_SAMPLE])))

    def _rarity_of(self, word: str) -> float:
        frequency = _SAMPLE * sum(self._sampled[form] for form in regular_forms(word))
        return max(0, math.log(_COMMON / (frequency + 10)))

    def _stem_of(self, word: str) -> str:
        stems = (stem for stem in regular_stems(word) if len(stem) > 2)
        known = (
            stem for stem in stems if self._sources.noun_senses(stem) or self._lexicon.rolesets_of(stem, "v")
        )
        return next(known, word)

    def _words(self, text: str) -> set[str]:
        return set(map(self._stem, _WORD.findall(text)))

    def _mentions_of(self, word: str) -> frozenset[str]:
        """The lines that have the word or a regular form of it."""
        text, lines = self._text, set()
        stem = word[:-1] or word
        endings = "|".join(
            re.escape(form.removeprefix(stem)) for form in regular_forms(word) if form.startswith(stem)
        )
        for match in re.finditer(rf"{re.escape(stem)}(?:{endings})\b", text):
            if not text[match.start() - 1].isalpha():
                lines.add(text[text.rfind("\n", 0, match.start()) + 1 : text.find("\n", match.start())])
        return frozenset(lines)

    def _context_of(self, verb: str) -> dict[str, float]:
        """The words of the nouns' definitions that use the verb."""
        definitions = (self._words(line.partition('"')[0]) for line in self._mentions(verb) if line[0] == "n")
        counts = Counter(word for words in definitions if verb in words for word in words)
        return self._unit({word: count**0.7 for word, count in counts.items()})

    def _definition(self, noun: str) -> dict[str, float]:
        weights: dict[str, float] = {}
        for sense, share in self._nouns.senses(noun).items():
            synsets = [self._sources.synset(sense)]
            for weight in _HYPERNYM_WEIGHTS:
                for synset in synsets:
                    for word in self._words(self._lines[synset.line].partition('"')[0]):
                        weights[word] = weights.get(word, 0) + share * weight
                synsets = [self._sources.synset(parent) for synset in synsets for parent in synset.hypernyms]
        return self._unit(weights)

    def _unit(self, weights: dict[str, float]) -> dict[str, float]:
        rare = {word: weight * self._rarity(word) for word, weight in sorted(weights.items())}
        length = math.hypot(*rare.values()) or 1
        return {word: weight / length for word, weight in rare.items()}
