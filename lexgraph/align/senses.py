"""Which of its verb's WordNet senses a roleset covers.

VerbNet lists the senses of its members, and PropBank names a roleset's class. Those pairs teach a model how
far a gloss that echoes the roleset's description, or a sense's rank, can be trusted for all the others.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from lexgraph.align.english import English, damped
from lexgraph.align.inventory import Inventory, Known, folded, words_of
from lexgraph.align.learning import Floats, best_in_group, fit_odds, paired_products, unit_vectors
from lexgraph.keys import id_of
from lexgraph.model import Link, Roleset, Synset

Senses = dict[str, dict[str, float]]  # by roleset, the chance of each synset

LIKELY = 0.4
# A roleset with no likely sense is still linked to its best, down to this chance.
LEAST_CHANCE = 0.15
# VerbNet does not divide a member's senses among the rolesets that share it, so its list is no proof.
LISTED_LOG_ODDS = 2.0
UNLISTED_LOG_ODDS = -1.0
_PRIOR = {"constant": -1.0, "first sense": 1.0, "log rank": -0.5, "synonym described": 1.5, "gloss": 2.0}


class _Candidate(NamedTuple):
    roleset: Roleset
    word: str
    rank: int
    synset: Synset


def infer(inventory: Inventory, known: Known, english: English) -> tuple[Senses, list[Link]]:
    candidates = _candidates(inventory, known)
    if not candidates:
        return {}, []
    listed = {key: _listed(known, key) for key in inventory.rolesets}
    features = _by_rank(inventory, candidates) | _by_words(inventory, english, candidates)
    features["class topic"] = _by_class(inventory, known, candidates)
    table = np.column_stack(list(features.values()))
    is_listed = np.array([c.synset.key in listed[c.roleset.key] for c in candidates])
    has_list = np.array([bool(listed[c.roleset.key]) for c in candidates])
    weights = fit_odds(table[has_list], is_listed[has_list], np.array([_PRIOR.get(n, 0) for n in features]))
    chances = expit(table @ weights + np.where(is_listed, LISTED_LOG_ODDS, UNLISTED_LOG_ODDS * has_list))
    senses: Senses = defaultdict(dict)
    for candidate, chance in zip(candidates, chances.tolist(), strict=True):
        reviewed = candidate.synset.key in known.of(candidate.roleset.key, "synset")
        senses[candidate.roleset.key][candidate.synset.key] = 1.0 if reviewed else chance
    links = []
    for candidate in candidates:
        key, synset = candidate.roleset.key, candidate.synset.key
        least = min(LIKELY, max(LEAST_CHANCE, *senses[key].values()))
        if senses[key][synset] >= least and synset not in known.of(key, "synset"):
            links.append(_link(known, candidate, senses[key][synset], listed[key].get(synset)))
    return dict(senses), links


def _link(known: Known, candidate: _Candidate, chance: float, member: Link | None) -> Link:
    roleset, word, rank, synset = candidate
    sources = {"propbank", "wordnet"}
    for link in known.of(roleset.key, "verbClass").values():
        sources |= {"verbnet", *link.sources}
    why = f"sense {rank} of {word}, “{synset.gloss.partition(';')[0].strip()}”"
    why += f", is listed for {id_of(member.object)}" if member else f", fits “{roleset.description}”"
    return Link(
        roleset.key,
        "synset",
        synset.key,
        "inferred",
        tuple(sorted(sources)),
        why,
        round(chance, 3),
        "sense model",
    )


def _listed(known: Known, roleset: str) -> dict[str, Link]:
    members = known.of(roleset, "classMember")
    return {synset: link for member, link in members.items() for synset in known.of(member, "synset")}


def _candidates(inventory: Inventory, known: Known) -> list[_Candidate]:
    found: dict[tuple[str, str], _Candidate] = {}
    for roleset in inventory.rolesets.values():
        for word in words_of(roleset, "vlm"):
            # The verb of `make a decision` is an alias of decide.01, but lends it none of its senses.
            if "_" in word or word in words_of(roleset, "v"):
                for rank, synset in inventory.verb_senses.get(word, ()):
                    if (roleset.key, synset.key) not in known.barred:
                        found.setdefault((roleset.key, synset.key), _Candidate(roleset, word, rank, synset))
    return list(found.values())


def _by_rank(inventory: Inventory, candidates: list[_Candidate]) -> dict[str, Floats]:
    bearers = Counter(word for word, _ in {(c.word, c.roleset.key) for c in candidates})
    ranks = np.array([c.rank for c in candidates])
    return {
        "constant": np.ones(len(candidates)),
        "first sense": 1.0 * (ranks == 1),
        "log rank": np.log1p(np.maximum(ranks - 1, 0)),
        "log senses": np.log([len(inventory.verb_senses[c.word]) for c in candidates]),
        "only roleset": np.array([bearers[c.word] == 1 for c in candidates], float),
        "both first": np.array([c.rank == 1 and c.roleset.id.endswith(".01") for c in candidates], float),
    }


def _by_words(inventory: Inventory, english: English, candidates: list[_Candidate]) -> dict[str, Floats]:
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
        vectors = unit_vectors([*bags, *glosses], by_rarity=True)
        return np.sqrt(paired_products(vectors[left], vectors[right]))

    def shared(mine: dict[str, set[str]], theirs: dict[str, list[str]]) -> Floats:
        return np.array(
            [len(mine[c.roleset.key].intersection(theirs[c.synset.key])) for c in candidates], float
        )

    described = {key: set(words(key, [roleset.description])) for key, roleset in rolesets.items()}
    gloss = cosines(lambda r: [r.description] * 3 + [role.description for role in r.roles])
    sense = np.unique([f"{c.word} {c.synset.key}" for c in candidates], return_inverse=True)[1]
    return {
        "synonym described": np.minimum(shared(described, lemmas), 1),
        "hypernym described": np.minimum(shared(described, above), 1),
        "other aliases": 1.0 * (shared(own, lemmas) > 1),
        "gloss": gloss,
        "gloss, against the best sense": gloss - best_in_group(gloss, left),
        "gloss, against the best roleset": gloss - best_in_group(gloss, sense),
        "examples": cosines(lambda r: [span.text for example in r.examples[:6] for span in example.spans]),
    }


def _by_class(inventory: Inventory, known: Known, candidates: list[_Candidate]) -> Floats:
    """The share of the senses in the roleset's class that have this one's topic, or else the mean share."""
    topics: dict[str, Counter[str]] = defaultdict(Counter)
    for key, verb_class in inventory.classes.items():
        senses = (synset for member in verb_class.members for synset in known.of(member.key, "synset"))
        topics[inventory.top(key)].update(inventory.synsets[synset].topic for synset in senses)
    shares = []
    for candidate in candidates:
        counts = [topics[inventory.top(key)] for key in known.of(candidate.roleset.key, "verbClass")]
        shares.append(max((own[candidate.synset.topic] / (own.total() + 5) for own in counts), default=-1))
    found = np.array(shares, float)
    return np.where(found < 0, found[found >= 0].mean() if found.max() >= 0 else 0, found)
