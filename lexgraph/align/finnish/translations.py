"""Choose each frameset's English rolesets, with weights learnt from the links that the lexicon states.

A frameset that was made in a batch, or by copying, carries the description and the model tag of another verb:
`rakastaa.1` (love) is described as "to like". Where FinnWordNet does not bear that verb out, a second model
chooses without hearing the description's verbs.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexgraph.align.finnish.candidates import Candidate, Candidates
from lexgraph.align.finnish.choice import Features, Lesson, chances, fit, score
from lexgraph.align.finnish.stated import Mention, Stated
from lexgraph.align.finnish.wording import words
from lexgraph.model import Roleset

# By how many of the two, the description and FinnWordNet, plainly offer the verb.
LEAST_CONFIDENCE = (0.5, 0.35, 0.25)
LEAST_FURTHER_CONFIDENCE = 0.6  # for a second or third translation
MOST_CONFIDENCE = 0.98
MOST_BORROWED_CONFIDENCE = 0.95  # so that from English, a copy comes after its original
MOST_TRANSLATIONS = 3
STIFFNESS = 2.0

# Where learning starts, and what a lexicon too small to learn from goes by.
_NAMINGS = {"whole": 4, "head": 2.5, "complement": 2.5, "caused": 2, "part": 0.5, "light": 0, "aside": 0}
_PRIOR: Features = {
    "none": 3,
    **{f"first {how}": weight for how, weight in _NAMINGS.items()},
    **{f"later {how}": weight * 0.6 for how, weight in _NAMINGS.items()},
    "only clause": 0.5,
    "beside its lemma": 0.5,
    "shared description": -1,
    "particle unnamed": -1,
    "named, and in roles": -0.5,
    "own tag": 5,
    "borrowed tag": 1,
    "dictionary share": 2,
    "dictionary's first": 0.5,
    "not in dictionary": -0.5,
    "senses of the verb": -0.5,
    "same synset": 0.5,
    "other synset": -0.5,
    "gloss like its description": 1,
    "own gloss like its description": 1,
    "gloss like the English one": 0.5,
    "translates its siblings": 0.5,
    "translates its Finnish description": 1,
    "loanword": 1,
    "descriptions alike": 1.5,
    "a clause alike": 0.5,
    "roles alike": 1.5,
    "copied roles": 0.5,
    "other role words alike": 1,
    "verb in roles": 1.5,
    "same roles": 1,
    "roles apart": -0.5,
    "extra roles": -1,
    "roles alike, out of sync": 1,
    "copied roles, out of sync": 0,
    "same roles, out of sync": 0,
    "roles apart, out of sync": -0.2,
    "extra roles, out of sync": -0.3,
    "sense number": -0.5,
    "examples": 0.2,
    "has a class": 0.5,
    "in the older release": 0.5,
    "no verb": -1,
}
_PLAINLY_NAMED = ("first whole", "later whole", "first complement", "named, and in roles", "own tag")
_NONE: Features = {"none": 1}

Options = dict[str, Features]  # by English key


class Translation(NamedTuple):
    candidate: Candidate
    confidence: float


class _Case(NamedTuple):
    frameset: Roleset
    mentions: list[Mention]
    found: dict[str, Candidate]

    @property
    def is_borrowed(self) -> bool:
        return bool(self.frameset.copy_group) or self.frameset.seed not in ("", self.frameset.lemma)

    def named(self, *kinds: str) -> set[str]:
        return {m.english.key for m in self.mentions if m.kind in kinds and not m.is_other_sense}

    def untagged(self) -> Options:
        return {key: c.features | c.naming for key, c in self.found.items() if c.is_offered}

    def tagged(self) -> Options:
        tag, tagged = "borrowed tag" if self.is_borrowed else "own tag", self.named("model", "not-in-sync")
        return {
            key: c.features | c.naming | {tag: key in tagged}
            for key, c in self.found.items()
            if c.is_offered or key in tagged
        }

    def undescribed(self) -> Options:
        return {key: c.features for key, c in self.found.items() if c.synset}


def translations(
    framesets: Sequence[Roleset], stated: Stated, candidates: Candidates
) -> dict[str, list[Translation]]:
    """Each frameset's inferred translations, best first. Doubtful ones are left out."""
    cases = []
    for frameset in framesets:
        mentions = stated.mentions[frameset.key]
        out_of_sync = frameset.key in stated.unmatched or any(m.kind == "not-in-sync" for m in mentions)
        found = candidates.of(frameset, out_of_sync, [mention.english for mention in mentions])
        denied = {m.english.key for m in mentions if m.is_other_sense}
        cases.append(_Case(frameset, mentions, {key: c for key, c in found.items() if key not in denied}))

    senses = Counter(frameset.lemma for frameset in framesets)
    lessons: list[Lesson] = []
    dictionary_lessons: list[Lesson] = []
    for case in cases:
        linked, tagged = case.named("link"), case.named("model", "not-in-sync")
        if answers := linked or (case.named("model") if case.is_borrowed else tagged):
            lessons.append(_lesson(case.untagged(), answers))
        if linked and tagged:
            lessons.append(_lesson(case.tagged(), linked))
        answers, options = linked or (set() if case.is_borrowed else tagged), case.undescribed()
        # Where FinnWordNet lacks the authors' verb, it has a synonym, unless the lemma has other senses.
        if answers and options and (answers & options.keys() or senses[case.frameset.lemma] > 1):
            dictionary_lessons.append(_lesson(options, answers))
    weights = fit(lessons, _PRIOR, STIFFNESS)
    dictionary_weights = fit(dictionary_lessons, _PRIOR, STIFFNESS)
    return {case.frameset.key: _best(case, weights, dictionary_weights) for case in cases}


def _lesson(options: Options, answers: set[str]) -> Lesson:
    right = [position for position, key in enumerate(options) if key in answers]
    return Lesson([*options.values(), _NONE], right or [len(options)])


def _best(case: _Case, weights: Features, dictionary_weights: Features) -> list[Translation]:
    chosen = list(_chosen(case, case.tagged(), weights))
    is_described = case.frameset.lemma in words(case.frameset.native_description)
    first = chosen[0].candidate if chosen else None
    is_unnamed = not first or not (first.clause or first.english.key in case.named("model", "not-in-sync"))
    is_misnamed = first and case.is_borrowed and not is_described and not first.synset
    if (is_unnamed or is_misnamed) and not case.named("link"):
        return list(_chosen(case, case.undescribed(), dictionary_weights)) or chosen
    return chosen


def _chosen(case: _Case, options: Options, weights: Features) -> Iterator[Translation]:
    """The best, unless one is stated; then other verbs that the description and FinnWordNet both offer."""
    scores = {key: score(features, weights) for key, features in options.items()}
    ranked = sorted(options, key=lambda key: (-scores[key], key))
    verbs = {mention.english.lemma for mention in case.mentions if mention.kind == "link"}
    clauses = {case.found[key].clause for key in case.named("link") if key in case.found}
    ceiling = MOST_BORROWED_CONFIDENCE if case.is_borrowed else MOST_CONFIDENCE
    # Senses of one verb are rivals, so the winner takes the others out of the next round.
    while ranked := [key for key in ranked if case.found[key].english.lemma not in verbs]:
        best, features = case.found[ranked[0]], options[ranked[0]]
        chance = chances([*(scores[key] for key in ranked), weights["none"]])[0]
        is_named = any(features.get(name) for name in _PLAINLY_NAMED)
        if verbs:
            is_whole = any(features.get(name) for name in ("first whole", "later whole", "own tag"))
            is_further = best.synset and is_whole and best.clause not in clauses - {""}
            least = LEAST_FURTHER_CONFIDENCE if is_further and len(verbs) < MOST_TRANSLATIONS else 1
        else:
            least = LEAST_CONFIDENCE[bool(best.synset) + is_named]
        confidence = round(min(chance, ceiling), 2)
        if confidence < least:
            return
        yield Translation(best, confidence)
        verbs.add(best.english.lemma)
        clauses.add(best.clause)
        ceiling = confidence - 0.01
