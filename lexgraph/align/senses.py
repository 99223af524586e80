"""Which of its verb's WordNet senses a roleset covers.

VerbNet lists the senses of its members, and PropBank names a roleset's class. Those pairs teach a model how
far a gloss that echoes the roleset's description, or a sense's rank, can be trusted for all the others.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from lexgraph.align.english import English, damped
from lexgraph.align.inventory import Inventory, Known, folded, words_of
from lexgraph.align.learning import best_in_group, fit_odds, paired_products, unit_vectors
from lexgraph.model import Link, Roleset, Synset

Senses = dict[str, dict[str, float]]  # by roleset, the chance of each synset

LEAST_CHANCE = 0.4
_PRIOR = {
    "constant": -1.0,
    "first sense": 1.0,
    "log rank": -0.5,
    "log senses": -0.3,
    "only roleset": 0.5,
    "first roleset and sense": 0.5,
    "synonym in description": 1.5,
    "hypernym in description": 0.5,
    "gloss": 2.0,
    "gloss, behind best sense": -1.0,
    "gloss, behind best roleset": -2.0,
    "examples": 1.0,
    "other aliases": 0.5,
    "other class": -1.0,
    "class topic": 1.0,
}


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
    features = _features(inventory, known, english, candidates)
    is_listed = np.array([c.synset.key in listed[c.roleset.key] for c in candidates])
    has_list = np.array([bool(listed[c.roleset.key]) for c in candidates])
    weights = fit_odds(features[has_list], is_listed[has_list], np.array(list(_PRIOR.values())))
    # VerbNet does not divide a member's senses among the rolesets that share it, so its list is no proof.
    chances = expit(features @ weights + np.where(is_listed, 2.0, -1.0 * has_list))
    senses: Senses = defaultdict(dict)
    for candidate, chance in zip(candidates, chances.tolist(), strict=True):
        reviewed = candidate.synset.key in known.of(candidate.roleset.key, "synset")
        senses[candidate.roleset.key][candidate.synset.key] = 1.0 if reviewed else chance
    links = []
    for roleset, word, rank, synset in candidates:
        chance = senses[roleset.key][synset.key]
        if chance >= min(LEAST_CHANCE, max(0.15, *senses[roleset.key].values())):
            member = listed[roleset.key].get(synset.key)
            why = f"sense {rank} of {word}, “{_definition(synset)}”, fits “{roleset.description}”"
            sources = {"propbank", "wordnet"}
            if member:
                why, sources = (
                    f"VerbNet lists this sense for {word} in its class",
                    {*sources, *member.sources},
                )
            if known.of(roleset.key, "verbClass"):
                sources.add("verbnet")
            link = Link(roleset.key, "synset", synset.key, "inferred", tuple(sorted(sources)), why)
            links.append(link._replace(confidence=round(chance, 3), method="sense model"))
    return dict(senses), [link for link in links if link.object not in known.of(link.subject, "synset")]


def _definition(synset: Synset) -> str:
    return synset.gloss.partition(";")[0].strip()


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


def _features(
    inventory: Inventory, known: Known, english: English, candidates: list[_Candidate]
) -> np.ndarray:
    rolesets = {c.roleset.key: c.roleset for c in candidates}
    synsets = {c.synset.key: c.synset for c in candidates}
    row = {key: number for number, key in enumerate([*rolesets, *synsets])}
    left = np.array([row[c.roleset.key] for c in candidates])
    right = np.array([row[c.synset.key] for c in candidates])
    own = {key: set(words_of(roleset)) for key, roleset in rolesets.items()}
    described = {
        key: [w for w in english.lemmas(r.description) if w not in own[key]] for key, r in rolesets.items()
    }
    lemmas = {key: [folded(lemma) for lemma in synset.lemmas] for key, synset in synsets.items()}
    above = {
        key: [
            folded(w)
            for kind, to in s.pointers
            if kind == "hypernym" and to in inventory.synsets
            for w in inventory.synsets[to].lemmas
        ]
        for key, s in synsets.items()
    }

    def cosines(of_rolesets: list[list[str]], of_synsets: list[list[str]]) -> np.ndarray:
        bags = [
            damped([w for w in words if w not in own[key]])
            for key, words in zip(rolesets, of_rolesets, strict=True)
        ]
        vectors = unit_vectors([*bags, *map(damped, of_synsets)], by_rarity=True)
        return np.sqrt(paired_products(vectors[left], vectors[right]))

    glosses = [english.lemmas(s.gloss) + lemmas[key] + above[key] for key, s in synsets.items()]
    roles = [english.lemmas(" ".join(role.description for role in r.roles)) for r in rolesets.values()]
    gloss = cosines([described[key] * 3 + words for key, words in zip(rolesets, roles, strict=True)], glosses)
    fillers = [" ".join(span.text for e in r.examples[:6] for span in e.spans) for r in rolesets.values()]
    examples = cosines([english.lemmas(text) for text in fillers], glosses)

    bearers: dict[str, dict[str, None]] = defaultdict(dict)
    for candidate in candidates:
        bearers[candidate.word][candidate.roleset.key] = None
    classes_of: dict[tuple[str, str], set[str]] = defaultdict(set)
    topics: dict[str, list[str]] = defaultdict(list)
    for verb_class in inventory.classes.values():
        top = inventory.top(verb_class.key)
        for member in verb_class.members:
            for key in known.of(member.key, "synset"):
                classes_of[folded(member.lemma), key].add(top)
                topics[top].append(inventory.synsets[key].topic)
    tops = {key: {inventory.top(c) for c in known.of(key, "verbClass")} for key in rolesets}
    rows = [
        (
            1,
            rank == 1,
            np.log(rank),
            np.log(len(inventory.verb_senses[word])),
            len(bearers[word]) == 1,
            rank == 1 and roleset.id.endswith(".01"),
            any(lemma in described[roleset.key] for lemma in lemmas[synset.key]),
            any(lemma in described[roleset.key] for lemma in above[synset.key]),
            0,
            0,
            0,
            0,
            len(own[roleset.key].intersection(lemmas[synset.key])) > 1,
            0,
            max(
                (topics[t].count(synset.topic) / (len(topics[t]) + 5) for t in tops[roleset.key]), default=0.4
            ),
        )
        for roleset, word, rank, synset in candidates
    ]
    features = np.array(rows, float)
    sense = np.unique([f"{c.word} {c.synset.key}" for c in candidates], return_inverse=True)[1]
    features[:, 8:12] = np.c_[
        gloss, best_in_group(gloss, left) - gloss, best_in_group(gloss, sense) - gloss, examples
    ]
    return features
