"""Which English rolesets a verb of another language can mean, by that language's wordnet.

Spanish *comprar* is in two synsets, and buy.01 is linked to both. A logistic regression weighs such overlap
against the verb's other synsets and the roleset's other verbs. Its weights are in `data/verb-senses.toml`.
"""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import exp, log
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from lexgraph import data
from lexgraph.errors import LexgraphError
from lexgraph.graph import browse
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.links import Link, Synset, Threshold
from lexgraph.ids import headword_of, id_of, link_key, prefix_of, sense_of, shown_id
from lexgraph.languages import covers, language_tag
from lexgraph.ontology.terms import LG, quoted

Features = dict[str, float]

_UNRELATED_SPELLING = 0.5  # the similarity that two words of one alphabet reach by chance
_GLOSSES_SHOWN = 2


def probability(model: str, features: Mapping[str, float]) -> float:
    weights = data.table("verb-senses")[model]
    score = weights["intercept"] + sum(weights[name] * value for name, value in features.items())
    return 1 / (1 + exp(-score))


def prior_features(verb: str, roleset: Roleset) -> Features:
    """What needs neither a wordnet nor a corpus: how common the roleset is, and whether it is a cognate."""
    from rapidfuzz.distance import Indel

    letters = "".join(c for c in unicodedata.normalize("NFD", verb.lower()) if not unicodedata.combining(c))
    similarity = Indel.normalized_similarity(letters, _headword(roleset.key))
    return {
        "first_sense": sense_of(roleset.id) == "01",
        "examples": log(1 + len(roleset.values(LG.example))),
        "releases": len(roleset.used_in),
        "cognate": max(0.0, similarity - _UNRELATED_SPELLING),
    }


def _headword(roleset: str) -> str:
    return headword_of(id_of(roleset)).replace("_", " ")


class Overlap(NamedTuple):
    """What a verb shares with one roleset."""

    synsets: tuple[str, ...]  # keys, the roleset's most confident first
    features: Features


def wordnet_of(connection: Connection, language: str) -> Wordnet | None:
    """That of the nearest tag: `pt` serves `pt-br`."""
    tags = [tag for tag in browse.wordnet_languages(connection) if covers(tag, language)]
    return Wordnet(connection, min(tags, key=lambda tag: abs(len(tag) - len(language)))) if tags else None


class Wordnet:
    """One language's verbs, in one state of the graph. Each fact is read once."""

    def __init__(self, connection: Connection, language: str) -> None:
        self.connection, self.language = connection, language
        self._words = f"?x {LG.word} ?verb FILTER(LANG(?verb) = {quoted(language)})"
        self._verbs: dict[str, list[str]] = {}
        self._synsets: dict[str, list[str]] = {}
        self._rolesets: dict[str, list[str]] = {}
        self._links: dict[str, dict[str, float]] = {}
        self._synset_nodes: dict[str, Synset] = {}
        self._nodes: dict[str, Roleset] = {}

    def read_verbs(self) -> list[str]:
        """All of them. One query for this saves one for each synset later."""
        verbs, synsets = defaultdict(list), defaultdict(list)
        for iri, verb in sorted(self.connection.select(f"SELECT ?x ?verb WHERE {{ {self._words} }}")):
            verbs[key := self.connection.iris.key(iri)].append(verb)
            synsets[verb].append(key)
        self._verbs |= verbs
        self._synsets |= synsets
        return sorted(synsets)

    def verbs_of(self, synset: str) -> list[str]:
        self._read_verbs_of([synset])
        return self._verbs[synset]

    def _read_verbs_of(self, synsets: Iterable[str]) -> None:
        """The store picks out the one language, as a synset has words in thirty."""
        if unread := [key for key in synsets if key not in self._verbs]:
            self._verbs |= {key: [] for key in unread}
            for iri, verb in sorted(self.connection.select_each("?x ?verb", unread, self._words)):
                self._verbs[self.connection.iris.key(iri)].append(verb)

    def synsets_of(self, verb: str) -> list[str]:
        if verb not in self._synsets:
            iris = self.connection.subjects(LG.word, Literal(verb, language=self.language))
            self._synsets[verb] = sorted(map(self.connection.iris.key, iris))
        return self._synsets[verb]

    def links_of(self, roleset: str) -> dict[str, float]:
        """A roleset's synsets, each with its link's confidence, and the most confident first."""
        if roleset not in self._links:
            keys = map(self.connection.iris.key, self.roleset(roleset).values(LG.synset))
            links = {key: Link.of(self.connection, link_key(roleset, "synset", key)) for key in keys}
            confidences = {key: link.confidence or 1.0 for key, link in links.items()}
            self._links[roleset] = dict(sorted(confidences.items(), key=lambda item: -item[1]))
        return self._links[roleset]

    def roleset(self, key: str) -> Roleset:
        if key not in self._nodes:
            self._nodes[key] = Roleset.of(self.connection, key)
        return self._nodes[key]

    def overlaps(self, verb: str) -> dict[str, Overlap]:
        """By the key of each English roleset that shares a synset with the verb."""
        shared = self._shared(verb)
        return {roleset: self._overlap(verb, roleset, shared) for roleset in shared}

    def overlap(self, verb: str, roleset: str) -> Overlap:
        """With one of those rolesets."""
        return self._overlap(verb, roleset, self._shared(verb))

    def _shared(self, verb: str) -> dict[str, dict[str, float]]:
        """By roleset, its links to the verb's synsets."""
        own = self.synsets_of(verb)
        return {
            roleset: {key: weight for key, weight in self.links_of(roleset).items() if key in own}
            for roleset in sorted({roleset for synset in own for roleset in self._rolesets_of(synset)})
        }

    def _overlap(self, verb: str, roleset: str, shared: Mapping[str, Mapping[str, float]]) -> Overlap:
        most = max(sum(weights.values()) for weights in shared.values())
        return Overlap(tuple(shared[roleset]), self._features(verb, roleset, shared[roleset], most))

    def evidence(self, verb: str, synsets: tuple[str, ...]) -> str:
        glosses = (self._synset(key).description for key in synsets[:_GLOSSES_SHOWN])
        shown = "; ".join("“" + gloss.partition('"')[0].strip("; ") + "”" for gloss in glosses)
        total = len(self.synsets_of(verb))
        share = "its only synset" if total == 1 else f"{len(synsets)} of its {total} synsets"
        return f"In the wordnet it has this sense in {share}: {shown}."

    def _features(self, verb: str, roleset: str, shared: Mapping[str, float], most: float) -> Features:
        own, word, weight = self.synsets_of(verb), _headword(roleset), sum(shared.values())
        self._read_verbs_of(self.links_of(roleset))
        translated = sum(link for key, link in self.links_of(roleset).items() if self.verbs_of(key))

        def mean(values: Iterator[float]) -> float:
            return sum(value * link for value, link in zip(values, shared.values(), strict=True)) / weight

        return prior_features(verb, self.roleset(roleset)) | {
            "shared_synsets": log(weight),
            "share_of_verb": weight / len(own),
            "share_of_roleset": weight / translated,
            "share_of_best": weight / most,
            "polysemy": log(len(own)),
            "share_with_its_word": sum(word in self._synset(key).english_words for key in own) / len(own),
            "link_confidence": max(shared.values()),
            "heads_synset": mean(self._synset(key).first(LG.headword) == word for key in shared),
            "verbs_in_synset": mean(log(len(self.verbs_of(key))) for key in shared),
            "rolesets_in_synset": mean(log(len(self._rolesets_of(key))) for key in shared),
        }

    def _rolesets_of(self, synset: str) -> list[str]:
        if synset not in self._rolesets:
            iris = self.connection.subjects(LG.synset, NamedNode(self.connection.iris.iri(synset)))
            keys = map(self.connection.iris.key, iris)
            self._rolesets[synset] = [key for key in keys if prefix_of(key) == "pb"]
        return self._rolesets[synset]

    def _synset(self, key: str) -> Synset:
        if key not in self._synset_nodes:
            self._synset_nodes[key] = Synset.of(self.connection, key)
        return self._synset_nodes[key]


@dataclass(frozen=True)
class WordnetVerb:
    """A translation that is a word without roles, so it has no roleset, no link and no pairs."""

    id: str
    language: str
    confidence: float
    evidence: str
    synsets: tuple[str, ...]

    kind = "word"
    roleset = link = None
    pairs = ()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.pairs)

    def __repr__(self) -> str:
        return f"WordnetVerb({self.id!r}: a word without roles)"

    def cells(self) -> tuple[object, ...]:
        return self.id, None, None, "inferred", self.confidence, self.evidence, "accepted", self.language

    def as_dict(self) -> dict[str, Any]:
        return {
            **{"id": self.id, "kind": self.kind, "language": self.language, "origin": "inferred"},
            **{"status": "accepted", "confidence": self.confidence, "sources": ["omw", "wordnet"]},
            **{"evidence": self.evidence, "pairs": [], "synsets": list(self.synsets)},
        }


def wordnet_verbs(roleset: Roleset, language: str, threshold: Threshold) -> list[WordnetVerb]:
    """Best first. A roleset of another language is taken through its English translations."""
    wordnet = wordnet_of(roleset.connection, language)
    if not wordnet or covers(language, "en"):
        return []
    found: dict[str, WordnetVerb] = {}
    for english, certainty in _in_english(roleset).items():
        way = "" if english == roleset.key else f"Through {id_of(english)}. "
        for verb in {verb for synset in wordnet.links_of(english) for verb in wordnet.verbs_of(synset)}:
            synsets, features = wordnet.overlap(verb, english)
            confidence = round(certainty * probability("translation", features), 3)
            if verb not in found or confidence > found[verb].confidence:
                evidence, ids = way + wordnet.evidence(verb, synsets), tuple(map(id_of, synsets))
                found[verb] = WordnetVerb(verb, wordnet.language, confidence, evidence, ids)
    admitted = (verb for verb in found.values() if threshold.admits("inferred", verb.confidence))
    return sorted(admitted, key=lambda verb: (-verb.confidence, verb.id))


def _in_english(roleset: Roleset) -> dict[str, float]:
    if prefix_of(roleset.key) == "pb":
        return {roleset.key: 1.0}
    links = (link for name in ("translation", "copyOf", "sourceVerb") for link in roleset.linked(name))
    return {link.object_key: link.confidence or 1.0 for link in links if prefix_of(link.object_key) == "pb"}


def _lexicons_in(connection: Connection, language: str) -> list[tuple[str, str]]:
    """Each one's prefix, and its own tag for the language."""
    tags = ((each.prefix, tag) for each in browse.lexicons(connection).values() for tag in each.languages)
    return [(prefix, tag) for prefix, tag in tags if covers(language_tag(tag), language)]


def has_lexicon(connection: Connection, language: str) -> bool:
    """Drafts alone make no lexicon. Raises if the graph knows nothing in this language."""
    prefixes = {prefix for prefix, _ in _lexicons_in(connection, language)}
    if not prefixes and not wordnet_of(connection, language):
        others = ", ".join(browse.languages(connection))
        raise LexgraphError(
            f"the graph has neither a lexicon nor a wordnet for {language}; it has {others}. "
            "`lexgraph lexicon --help` shows how to add or start a lexicon"
        )
    return bool(prefixes - {"draft"})


def translated_verbs(connection: Connection, language: str) -> dict[str, dict[str, str]]:
    """For each verb that has rolesets in the language: by an English id, the id of one that translates it."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for tag in sorted({tag for _, tag in _lexicons_in(connection, language)}):
        pattern = f"?r {LG.language} {quoted(tag)} . ?r {LG.translation} ?english ; {LG.lemma} ?verb"
        for *iris, verb in sorted(connection.select(f"SELECT ?r ?english ?verb WHERE {{ {pattern} }}")):
            own, english = map(connection.iris.key, iris)
            if prefix_of(english) == "pb":
                found[verb.replace(" ", "_")].setdefault(id_of(english), shown_id(own))
    return dict(found)
