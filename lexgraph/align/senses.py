"""Which of its verb's WordNet senses a roleset covers."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from lexgraph.align.curated import YES, Labels
from lexgraph.align.english import English, damped
from lexgraph.align.learning import UNKNOWN, Features, Floats, estimate, folds_of, numbers_of
from lexgraph.align.vectors import matrix, products, unit_rows
from lexgraph.align.verdicts import Estimate, Estimates
from lexgraph.model import Roleset, Synset
from lexgraph.resolve.inventory import Inventory, Known, folded, words_of


class _Candidate(NamedTuple):
    roleset: Roleset
    word: str
    rank: int
    synset: Synset


def estimates(inventory: Inventory, known: Known, english: English, labels: Labels) -> Estimates:
    """Without curated labels, the senses that VerbNet lists for a roleset's member are the examples."""
    candidates = _candidates(inventory)
    if not candidates:
        return {}
    listed = {key: _listed(known, key) for key in inventory.rolesets}
    features = _by_rank(inventory, candidates) | _by_words(inventory, english, candidates)
    right = {key: own for key, own in listed.items() if own}
    if judged := labels.links_to("wn"):
        right = {key: {t for t, label in own.items() if label.verdict in YES} for key, own in judged.items()}
        features["listed"] = [c.synset.key in listed[c.roleset.key] for c in candidates]
        features["has a list"] = [bool(listed[c.roleset.key]) for c in candidates]
    answers = [
        c.synset.key in right[c.roleset.key] if c.roleset.key in right else UNKNOWN for c in candidates
    ]
    rivals = [
        numbers_of(c.roleset.key for c in candidates),
        numbers_of((c.word, c.synset.key) for c in candidates),
    ]
    found = estimate(features, np.array(answers, int), folds_of(c.roleset.lemma for c in candidates), rivals)
    return {
        (c.roleset.key, c.synset.key): Estimate(probability, _evidence(c, listed[c.roleset.key]))
        for c, probability in zip(candidates, found.tolist(), strict=True)
    }


def _evidence(candidate: _Candidate, listed: set[str]) -> str:
    roleset, word, rank, synset = candidate
    sense = f"Sense {rank} of “{word}”, “{synset.gloss.partition(';')[0].strip()}”,"
    if synset.key in listed:
        return f"{sense} is listed for the verb in its VerbNet class."
    return f"{sense} fits the description “{roleset.description}”."


def _listed(known: Known, roleset: str) -> set[str]:
    return {synset for member in known.of(roleset, "classMember") for synset in known.of(member, "synset")}


def _candidates(inventory: Inventory) -> list[_Candidate]:
    found: dict[tuple[str, str], _Candidate] = {}
    for roleset in inventory.rolesets.values():
        for word in words_of(roleset, "vlm"):
            # The verb of `make a decision` is an alias of decide.01, but lends it none of its senses.
            if "_" in word or word in words_of(roleset, "v"):
                for rank, synset in inventory.verb_senses.get(word, ()):
                    found.setdefault((roleset.key, synset.key), _Candidate(roleset, word, rank, synset))
    return list(found.values())


def _by_rank(inventory: Inventory, candidates: list[_Candidate]) -> Features:
    bearers = Counter(word for word, _ in {(c.word, c.roleset.key) for c in candidates})
    ranks = np.array([c.rank for c in candidates])
    return {
        "first sense": ranks == 1,
        "rank": np.log1p(np.maximum(ranks - 1, 0)),
        "senses": np.log([len(inventory.verb_senses[c.word]) for c in candidates]),
        "rolesets": np.log([bearers[c.word] for c in candidates]),
        "only roleset": [bearers[c.word] == 1 for c in candidates],
        "first roleset": [c.roleset.id.endswith(".01") for c in candidates],
        "own lemma": [c.word == c.roleset.lemma for c in candidates],
        "examples": np.log1p([len(c.roleset.examples) for c in candidates]),
    }


def _by_words(inventory: Inventory, english: English, candidates: list[_Candidate]) -> Features:
    """What the roleset's descriptions and examples share with the synset, other than the verb itself."""
    rolesets = {c.roleset.key: c.roleset for c in candidates}
    synsets = {c.synset.key: c.synset for c in candidates}
    row = {key: number for number, key in enumerate([*rolesets, *synsets])}
    left, right = np.array([(row[c.roleset.key], row[c.synset.key]) for c in candidates]).T
    own = {key: set(words_of(roleset)) for key, roleset in rolesets.items()}
    lemmas = {key: [folded(lemma) for lemma in synset.lemmas] for key, synset in synsets.items()}
    above = {
        key: [
            folded(lemma) for other in inventory.hypernyms(key) for lemma in inventory.synsets[other].lemmas
        ]
        for key in synsets
    }
    glosses = [damped(english.lemmas(s.gloss) + lemmas[key] + above[key]) for key, s in synsets.items()]

    def words(key: str, texts: Iterable[str]) -> list[str]:
        return [word for word in english.lemmas(" ".join(texts)) if word not in own[key]]

    def cosines(texts: Callable[[Roleset], Iterable[str]]) -> Floats:
        bags = [damped(words(key, texts(roleset))) for key, roleset in rolesets.items()]
        vectors = unit_rows(matrix([*bags, *glosses]))
        return np.sqrt(products(vectors, left, vectors, right))

    def shared(mine: dict[str, set[str]], theirs: dict[str, list[str]]) -> list[int]:
        return [len(mine[c.roleset.key].intersection(theirs[c.synset.key])) for c in candidates]

    described = {key: set(words(key, [roleset.description])) for key, roleset in rolesets.items()}
    return {
        "synonym described": np.minimum(shared(described, lemmas), 1),
        "hypernym described": np.minimum(shared(described, above), 1),
        "other aliases": np.greater(shared(own, lemmas), 1),
        "gloss like its description": cosines(lambda r: [r.description]),
        "gloss like its roles": cosines(lambda r: [role.description for role in r.roles]),
        "gloss like its examples": cosines(lambda r: [s.text for e in r.examples[:6] for s in e.spans]),
    }
