"""Which roles of two rolesets correspond, when nothing states it.

The descriptions are weighed as the stated links teach, with the numbers hidden. Only then does an equal
number count, and it counts as far as a note leaves room for it.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from lexgraph.align.finnish.choice import Features, Lesson, chances, fit, score
from lexgraph.align.finnish.wording import Wording, likeness, words
from lexgraph.align.inventory import numbered
from lexgraph.model import Role, Roleset

LEAST_CONFIDENCE = 0.6

Hints = Mapping[tuple[str, str], float]  # log odds for (own label, other's label), from numbers and notes

_PRIOR: Features = {
    "none": 1,
    "words": 4,
    "tag": 0.5,
    "label": 0.5,
    "same preposition": 1,
    "same voice": 0.5,
    "named tag": 1,
}
_NONE: Features = {"none": 1}
_PREPOSITIONS = frozenset(("from", "to", "with", "for", "about", "against", "into", "as", "on", "at"))
_FINNISH_WEIGHT = (
    3  # a Finnish role's wording says more about another Finnish role than an English one's does
)
_LEAST_CUE_COUNT = 15  # a rarer word would give away the very role it was counted from


class Pair(NamedTuple):
    own: Role
    other: Role
    confidence: float


def has_causer(roleset: Roleset) -> bool:
    return any(re.search("caus|agent", role.description, re.I) for role in roleset.roles[:1])


class _Classifier:
    """Naive Bayes, giving how much likelier each class is for some cues than in general."""

    def __init__(self, cases: Iterable[tuple[tuple[str, ...], str, int]]) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._classes: Counter[str] = Counter()
        for cues, kind, weight in cases:
            self._classes[kind] += weight
            for cue in cues:
                self._counts[cue][kind] += weight
        self._lifts = cache(self._lifts_of)

    def lift(self, cues: tuple[str, ...], kind: str) -> float:
        return sum(self._lifts(cue).get(kind, 0) for cue in cues) / math.sqrt(len(cues) or 1)

    def _lifts_of(self, cue: str) -> dict[str, float]:
        counts, total = self._counts[cue], self._classes.total()
        seen = counts.total()
        if seen < _LEAST_CUE_COUNT:
            return {}
        return {
            kind: math.log((counts[kind] * total / size + _LEAST_CUE_COUNT) / (seen + _LEAST_CUE_COUNT))
            for kind, size in self._classes.items()
        }


class RoleMatcher:
    def __init__(
        self, english: Iterable[Roleset], stated: Sequence[tuple[Role, Role, Roleset]], wording: Wording
    ):
        """`stated` holds a Finnish role, its English counterpart and that one's roleset."""
        self._wording = wording
        self._cues = cache(self._cues_of)
        cases = [(self._cues(role.description), role, 1) for roleset in english for role in numbered(roleset)]
        cases += [(self._cues(own.description), other, _FINNISH_WEIGHT) for own, other, _ in stated]
        self._tags = _Classifier((cues, role.tag, weight) for cues, role, weight in cases)
        self._labels = _Classifier((cues, role.label, weight) for cues, role, weight in cases)
        lessons = []
        for index, (own, other, roleset) in enumerate(stated):
            # One lesson in five lacks its answer, to learn how a role without a counterpart looks.
            options = [role for role in numbered(roleset) if role != other or index % 5]
            right = options.index(other) if other in options else len(options)
            lessons.append(Lesson([*(self._features(own, role) for role in options), _NONE], [right]))
        self._weights = fit(lessons, _PRIOR)

    def odds(self, own: Role, other: Role) -> float:
        """Log odds, by the descriptions alone, that they correspond rather than that `own` has no match."""
        return score(self._features(own, other), self._weights) - self._weights["none"]

    def pairs(self, own: Sequence[Role], others: Sequence[Role], hints: Hints) -> list[Pair]:
        """The likeliest one-to-one pairs, without the doubtful ones."""
        if not own or not others:
            return []
        odds = np.array([[self.odds(a, b) + hints.get((a.label, b.label), 0) for b in others] for a in own])
        chosen, total = _assignment(odds)
        pairs = []
        for row, column in chosen:
            barred = odds.copy()
            barred[row, column] = 0
            confidence = chances([total, _assignment(barred)[1]])[0]
            if confidence >= LEAST_CONFIDENCE:
                pairs.append(Pair(own[row], others[column], confidence))
        return pairs

    def _features(self, own: Role, other: Role) -> Features:
        cues, others = self._cues(own.description), self._cues(other.description)
        named = re.findall(r"\b(?:CAU|DIR|EXT|LOC|MNR|PRD|PRP|TMP)\b", own.description)
        shared = set(cues).intersection(others)
        return {
            "words": likeness(self._wording.bag(own.description), self._wording.bag(other.description)),
            "tag": self._tags.lift(cues, other.tag) if other.tag else 0,
            "label": self._labels.lift(cues, other.label),
            "named tag": (1 if other.tag in named else -1) if named else 0,
            "same preposition": not shared.isdisjoint(_PREPOSITIONS),
            "same voice": not shared.isdisjoint(("-active", "-passive")),
        }

    def _cues_of(self, description: str) -> tuple[str, ...]:
        """Its words, and whether it describes one who acts ("seller", "entity selling") or is acted on."""
        tokens = words(description)
        cues = [token if token in _PREPOSITIONS else self._wording.stem(token) for token in tokens]
        for position, token in enumerate(tokens[:5]):
            if token.endswith("ed") or (position and token in self._wording.irregular and token != "is"):
                return tuple(dict.fromkeys([*cues, "-passive"]))
            if re.fullmatch(r"(?!being|.*thing)\w\w+ing|\w{3,}[eo]r|agent", token):
                return tuple(dict.fromkeys([*cues, "-active"]))
        return tuple(dict.fromkeys([*cues, *(["-active"] if {"who", "that"} & set(tokens[:4]) else [])]))


def _assignment(odds: np.ndarray) -> tuple[list[tuple[int, int]], float]:
    rows, columns = linear_sum_assignment(np.maximum(odds, 0), maximize=True)
    chosen = [
        (int(row), int(column)) for row, column in zip(rows, columns, strict=True) if odds[row, column] > 0
    ]
    return chosen, float(sum(odds[cell] for cell in chosen))
