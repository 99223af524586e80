"""Choose each frameset's English rolesets, with weights learnt from the links that the lexicon states."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexgraph.align.finnish.candidates import Candidate, Candidates
from lexgraph.align.finnish.choice import Features, Lesson, chances, fit, score
from lexgraph.align.finnish.stated import Mention, Stated
from lexgraph.model import Roleset

LEAST_CONFIDENCE = 0.3
LEAST_FURTHER_CHANCE = 0.6
MOST_CONFIDENCE = 0.98
MOST_TRANSLATIONS = 3

# Where learning starts, and what a lexicon too small to learn from goes by.
_PRIOR: Features = {
    "none": 2,
    **{
        "first whole": 4,
        "first head": 3,
        "first complement": 2.5,
        "first part": 1,
        "first light": 0,
        "first aside": 0.5,
    },
    **{
        "later whole": 2.5,
        "later head": 1.5,
        "later complement": 1,
        "later part": 0,
        "later light": 0,
        "later aside": 0,
    },
    "beside its lemma": 0.5,
    "dictionary forward": 2,
    "dictionary backward": 1,
    "not in dictionary": -0.5,
    "same synset": 0.5,
    "other synset": -0.5,
    "gloss like English": 1,
    "gloss like Finnish": 1,
    "translates the Finnish description": 1,
    "loanword": 1,
    "descriptions alike": 2,
    "role words alike": 1,
    "roles alike": 2,
    "verb in roles": 0.5,
    "same roles": 1,
    "lacking roles": 0,
    "extra roles": -1,
    "roles apart": -0.2,
    "same roles, though marked none.01": -1,
    "first sense": 0.5,
    "rival senses": -0.3,
    "examples": 0.2,
    "no verb": -1,
    "releases": 0,
    "own tag": 5,
    "borrowed tag": 1,
    "borrowed description": 0,
    "borrowed, dictionary": 0,
    "borrowed, not in dictionary": 0,
}
_NONE: Features = {"none": 1}


class Translation(NamedTuple):
    candidate: Candidate
    confidence: float


def translations(
    framesets: Sequence[Roleset], stated: Stated, candidates: Candidates
) -> dict[str, list[Translation]]:
    """Each frameset's inferred translations, best first. Doubtful ones are left out."""
    hidden, shown = {}, {}
    lessons: list[Lesson] = []
    for frameset in framesets:
        key, borrowed = frameset.key, candidates.is_borrowed(frameset)
        mentions = stated.mentions.get(key, [])
        found = candidates.of(frameset, [mention.english for mention in mentions])
        for candidate in found.values():
            _weigh_circumstances(candidate, borrowed, key in stated.unmatched)
        hidden[key] = {k: c for k, c in found.items() if c.clause or c.synset}
        shown[key] = _with_tags(found, mentions, borrowed)
        linked = {mention.english.key for mention in mentions if mention.kind == "link"}
        tagged = {m.english.key for m in mentions if m.kind != "link" and not m.is_other_sense}
        if answers := linked or (set() if borrowed else tagged):
            lessons.append(_lesson(hidden[key], answers))
        if linked and tagged:
            lessons.append(_lesson(shown[key], linked))
    weights = fit(lessons, _PRIOR)
    global W
    W = weights
    return {key: list(_chosen(found, stated.mentions.get(key, []), weights)) for key, found in shown.items()}


def _weigh_circumstances(candidate: Candidate, borrowed: bool, unmatched: bool) -> None:
    features = candidate.features
    if unmatched and "same roles" in features:
        features["same roles, though marked none.01"] = 1
    if borrowed:
        features["borrowed description"] = float(bool(candidate.clause))
        features["borrowed, dictionary"] = features.get("dictionary forward", 0)
        features["borrowed, not in dictionary"] = features.get("not in dictionary", 0)


def _with_tags(found: dict[str, Candidate], mentions: list[Mention], borrowed: bool) -> dict[str, Candidate]:
    shown = dict(found)
    for mention in mentions:
        key = mention.english.key
        if mention.is_other_sense:
            shown.pop(key, None)
        elif mention.kind != "link":
            tag = {"borrowed tag" if borrowed else "own tag": 1.0}
            shown[key] = found[key]._replace(features=found[key].features | tag)
    return shown


def _lesson(found: dict[str, Candidate], answers: set[str]) -> Lesson:
    right = [position for position, key in enumerate(found) if key in answers]
    return Lesson([*(candidate.features for candidate in found.values()), _NONE], right or [len(found)])


def _chosen(found: dict[str, Candidate], mentions: list[Mention], weights: Features) -> Iterator[Translation]:
    """The best, unless one is stated; then other verbs that the description and FinnWordNet both offer."""
    scores = {key: score(candidate.features, weights) for key, candidate in found.items()}
    ranked = sorted(found, key=lambda key: (-scores[key], key))
    chosen = [mention.english for mention in mentions if mention.kind == "link"]
    ceiling = MOST_CONFIDENCE
    while len(chosen) < MOST_TRANSLATIONS:
        # Senses of one verb are rivals, so the winner takes the others out of the next round.
        verbs = {roleset.lemma for roleset in chosen}
        ranked = [key for key in ranked if found[key].english.lemma not in verbs]
        if not ranked:
            return
        best = found[ranked[0]]
        chance = chances([*(scores[key] for key in ranked), weights["none"]])[0]
        confidence = round(min(chance, ceiling), 2)
        supported = best.synset and (best.clause or "own tag" in best.features)
        if confidence < LEAST_CONFIDENCE or (chosen and not (supported and chance >= LEAST_FURTHER_CHANCE)):
            return
        yield Translation(best, confidence)
        chosen.append(best.english)
        ceiling = confidence - 0.01
