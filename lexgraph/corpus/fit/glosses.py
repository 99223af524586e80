"""How closely WordNet's definitions tie a noun to a verb, as that of a knife mentions cutting.

Instruments and places are so seldom expressed that a small corpus says next to nothing about them.
"""

import math
import re
from collections import Counter
from functools import cache, cached_property

from lexgraph.corpus.fit.nouns import Nouns
from lexgraph.graph.index import LexiconIndex
from lexgraph.text import regular_forms, regular_stems

_WORD = re.compile("[a-z]{3,}")
_HYPERNYM_WEIGHTS = (1.0, 0.6, 0.36)
# Rarity is estimated from one definition in so many. Words in over 4,000 definitions count for nothing.
_SAMPLE, _COMMON = 6, 4000
# These bring the two measures to one scale, with about 1 for a noun and a verb that belong together.
_SHARED_SCALE, _OVERLAP_SCALE = 1 / 6.4, 1 / 0.32


class Glosses:
    def __init__(self, lexicon: LexiconIndex, nouns: Nouns) -> None:
        self._lexicon, self._sources, self._nouns = lexicon, lexicon.sources, nouns
        self._stem, self._rarity = cache(self._stem_of), cache(self._rarity_of)
        self._mentions = cache(self._mentions_of)
        self._company = cache(self._company_of)

    def association(self, verb: str, noun: str) -> float:
        """From 0: the definitions that they share, and how like those that use the verb the noun's own is."""
        of_verb, of_noun = self._mentions(verb), self._mentions(noun)
        shared = len(of_verb & of_noun) * len(self._lines) / (len(of_verb) + 5) / (len(of_noun) + 5)
        company = self._company(verb)
        overlap = sum(weight * company.get(word, 0) for word, weight in self._definition(noun).items())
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

    def _company_of(self, verb: str) -> dict[str, float]:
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
