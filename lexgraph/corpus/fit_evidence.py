"""What the sources say of thematic fit, which the build works out once: fillers, vectors and mentions."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from lexgraph.corpus.nouns import Nouns
from lexgraph.corpus.resolving import NAMES_OF_MODIFIER
from lexgraph.corpus.text_words import TextWords
from lexgraph.corpus.word_vectors import word_vectors
from lexgraph.model import AnnotatedSentence, Lexicon
from lexgraph.store.source_tables import ANY_ROLE, SourceTables, write_fit_tables

_GENERAL_WORDS, _MODIFIER_WORDS = 2000, 300
# A word that is in more of WordNet's entries than this says nothing by being in one.
_MOST_MENTIONS = 4000
_DOES = re.compile(r"\b(?:who|that|to|or|and) (?:\w+ly )?(\w+)")
_UNDERGOES = re.compile(r"\b(?:is|are|was|been|being) (?:\w+ly )?(\w+(?:ed|en))\b")


def write_evidence(
    build_folder: Path, lexicon: Lexicon, sentences: Sequence[tuple[str, str, AnnotatedSentence]]
) -> None:
    """Once the other source tables are written. Each of FrameNet's sentences has its frame and its verb."""
    nouns = Nouns(SourceTables(build_folder))
    head, words = cache(nouns.head), TextWords(lexicon)
    fillers: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for roleset in (roleset for roleset in lexicon.rolesets if roleset.key.startswith("pb:")):
        for span in (span for example in roleset.examples for span in example.spans):
            if span.label != "rel" and (word := head(span.text)):
                fillers[roleset.key, span.label, ""][word] += 1
    for frame, verb, (text, spans) in sentences:
        for start, end, element in spans:
            if word := head(text[start:end]):
                fillers[frame, element, verb][word] += 1
    general = _commonest(fillers.values(), _GENERAL_WORDS)
    for label, names in NAMES_OF_MODIFIER.items():
        bags = [bag for (_, role, _), bag in fillers.items() if role in (label, *names)]
        fillers["", label, ""] = _commonest(bags, _MODIFIER_WORDS)
    fillers[*ANY_ROLE, ""] = general
    for verb, label, person in _people(lexicon, words):
        fillers[verb, label, ""][person] = 1
    classes = nouns.classes({word: math.sqrt(count) for word, count in general.items()})
    texts = dict.fromkeys(sentence.text for *_, sentence in sentences)
    vectors = list(word_vectors(lexicon, texts, words))
    write_fit_tables(
        build_folder, fillers, classes, vectors, _mentions(words, (word for _, word, _ in vectors))
    )


def _commonest(bags: Iterable[Counter[str]], limit: int) -> Counter[str]:
    """A word counts once for each role that it fills, or pronouns would be all."""
    return Counter(dict(Counter(word for bag in bags for word in bag).most_common(limit)))


def _mentions(words: TextWords, lemmas: Iterable[str]) -> dict[str, list[int]]:
    """The places of the synsets that have each word."""
    synsets = words.of_synsets().tocsc()
    places = np.split(synsets.indices, synsets.indptr[1:-1])
    found = ((word, places[words.columns[word]]) for word in lemmas)
    return {word: each.tolist() for word, each in found if 1 < len(each) < _MOST_MENTIONS}


def _people(lexicon: Lexicon, words: TextWords) -> Iterator[tuple[str, str, str]]:
    """A verb, a label, and a kind of person that WordNet derives from the verb or defines by it."""
    verbs = {synset.key: synset.lemmas for synset in lexicon.synsets if synset.key[-1] == "v"}
    known = {verb for lemmas in verbs.values() for verb in lemmas}
    for synset in lexicon.synsets:
        person, definition = synset.lemmas[0], synset.gloss.partition('"')[0]
        if synset.topic != "noun.person" or not person.islower():
            continue
        label = "ARG1" if any(word.endswith("ee") for word in synset.lemmas) else "ARG0"
        for name, key in synset.pointers:
            yield from ((verb, label, person) for verb in verbs.get(key, ()) if name == "derivation")
        for label, pattern in (("ARG0", _DOES), ("ARG1", _UNDERGOES)):
            named = map(words.lemma, pattern.findall(definition))
            yield from ((verb, label, person) for verb in named if verb in known)
