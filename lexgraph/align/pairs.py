"""How two rolesets are related, if at all, and which of their arguments are one participant.

Three models are asked in turn: whether the two are related; which roles pair up if they are; and, knowing
whether the subjects do, what the relation is.
"""

from functools import cache
from itertools import starmap
from typing import Any, get_args

import numpy as np
from scipy import sparse

from lexgraph.align.context import Context
from lexgraph.align.curated import Labels
from lexgraph.align.learning import (
    FOLDS,
    UNKNOWN,
    Cells,
    Classifier,
    Features,
    Floats,
    Integers,
    every_pair,
    lead,
)
from lexgraph.align.pair_features import SENTENCES, PairFeatures
from lexgraph.ids import name_of
from lexgraph.model import ACCEPTED, ArgumentPair, PairLabel, RolesetRelation
from lexgraph.precedence import inverse

RELATIONS: tuple[RolesetRelation, ...] = get_args(RolesetRelation)
INVERSES = [RELATIONS.index(inverse(relation)) for relation in RELATIONS]

# Under this, two rolesets get no answer. It is below a half, as users ask about pairs that they suspect.
LEAST_RELATED = 0.35
# Whoever asks for paraphrases will put one in the place of another, so a mere majority is not enough.
LEAST_SAME = 0.75
_PAIRS_AT_ONCE = 40_000

# What the model of roles is told of their rolesets.
_HINTS = (
    "sought out",
    "paraphrase is its converse",
    "paraphrase causes it, which way",
    "subject is ARG0, difference",
    "roles, difference",
    "roles, least",
)


class _Models:
    def __init__(self, context: Context, labels: Labels, features: PairFeatures) -> None:
        self._context, self._features = context, features
        examples = [*labels.pairs, *map(_turned, labels.pairs)]
        left, right = np.array([(context.row[p.left], context.row[p.right]) for p in examples], int).T
        known, folds = features.of(left, right), (context.folds[left] + context.folds[right]) % FOLDS
        is_related = np.array([label.relation is not None for label in examples])
        # Pairs that were sought out as converses or opposites say nothing of how common any relation is.
        is_sought = np.array([label.chosen_by == "frequency" for label in examples])
        self.relatedness = Classifier(known, np.where(is_sought, UNKNOWN, is_related), folds)

        known["sought out"] = is_sought
        cells, table = self._roles(left, right, known)
        names = [name_of(role.key) for role in context.roles]
        rows = zip(cells.run.tolist(), cells.left.tolist(), cells.right.tolist(), strict=True)
        answers = np.where(
            is_related[cells.run], [(names[a], names[b]) in examples[n].roles for n, a, b in rows], UNKNOWN
        )
        self._pairing = Classifier(table, answers, folds[cells.run], cells[-2:])
        known |= _of_subjects(cells, table, self._pairing.probabilities(table, cells[-2:])[:, 1], len(left))
        numbers = np.array([RELATIONS.index(p.relation) if p.relation else UNKNOWN for p in examples], int)
        self._naming = Classifier(known, numbers, folds, classes=len(RELATIONS))

    def compare(self, left: Integers, right: Integers, known: Features) -> tuple[Floats, Cells, Floats]:
        """Of rolesets that are related: the probability of each relation, and that of each two roles."""
        known = known | {"sought out": np.zeros(len(left))}
        cells, table = self._roles(left, right, known)
        paired = self._pairing.probabilities(table, cells[-2:])[:, 1]
        subjects = _of_subjects(cells, table, paired, len(left))
        relations = self._naming.probabilities(known | subjects)
        # A name must not belie the pairs beside it: if the subjects change places, it is a converse.
        crossed = subjects["left subject renumbered"] + subjects["right subject renumbered"] > 1 + ACCEPTED
        for name in ("same", "causes", "caused-by"):
            relations[crossed, RELATIONS.index("converse")] += relations[crossed, RELATIONS.index(name)]
            relations[crossed, RELATIONS.index(name)] = 0
        return relations, cells, paired

    def _roles(self, left: Integers, right: Integers, known: Features) -> tuple[Cells, Features]:
        first, counts = self._context.first_role, self._context.role_counts
        cells = every_pair(first[left], counts[left], first[right], counts[right])
        hints = {name: known[name][cells.run] for name in _HINTS}
        return cells, self._features.roles.of(cells.left, cells.right) | hints


class Comparisons:
    """The candidate pairs of rolesets, each once, with the lower row on the left."""

    def __init__(self, context: Context, labels: Labels, features: PairFeatures) -> None:
        self._context, models = context, _Models(context, labels, features)
        candidates = features.candidates()
        self.left, self.right = sparse.triu(candidates + candidates.T, 1, "csr").sorted_indices().nonzero()
        self._codes = self.left.astype(int) * len(context.rolesets) + self.right
        self.relatedness = np.zeros(len(self.left))
        self.relations = np.zeros((len(self.left), len(RELATIONS)), np.float32)
        self._evidence: list[str] = []
        sentences = np.array([*SENTENCES.values(), "They are described in related words."], object)
        found: list[tuple[Any, ...]] = [([], [], [], [])]
        for start in range(0, len(self.left), _PAIRS_AT_ONCE):
            rows = np.arange(start, min(start + _PAIRS_AT_ONCE, len(self.left)))
            known = features.of(self.left[rows], self.right[rows])
            reasons = [*(known[name] >= ACCEPTED for name in SENTENCES), np.ones(len(rows), bool)]
            self._evidence += sentences[np.argmax(reasons, axis=0)].tolist()
            self.relatedness[rows] = models.relatedness.probabilities(known)[:, 1]
            is_likely = self.relatedness[rows] >= LEAST_RELATED
            rows, known = rows[is_likely], {name: values[is_likely] for name, values in known.items()}
            self.relations[rows], cells, paired = models.compare(self.left[rows], self.right[rows], known)
            # Each role keeps its best partner, if that has no better one.
            kept = (paired >= ACCEPTED) & (lead(paired, cells.row) > 0) & (lead(paired, cells.column) > 0)
            found.append((rows[cells.run[kept]], cells.left[kept], cells.right[kept], paired[kept]))
        numbers, own, other, paired = map(np.concatenate, zip(*found, strict=True))
        self._starts = np.searchsorted(numbers, np.arange(len(self.left) + 1)).tolist()
        names = np.array([name_of(role.key) for role in context.roles], object)
        # In twentieths, which is as fine as the labels can measure, and lets many pairs share one answer.
        confidences = np.minimum((20 * paired * self.relatedness[numbers.astype(int)]).round(), 19) / 20
        found_pairs = zip(names[own.astype(int)], names[other.astype(int)], confidences.tolist(), strict=True)
        pair = cache(lambda left, right, confidence: ArgumentPair(left, right, confidence, "inferred"))
        self._paired = list(starmap(pair, found_pairs))

    def find(self, left: Integers, right: Integers) -> Integers:
        """The numbers of pairs that are among the candidates, in either order."""
        count = len(self._context.rolesets)
        codes = np.minimum(left, right) * count + np.maximum(left, right)
        return np.asarray(np.searchsorted(self._codes, codes))

    def pairs(self, number: int) -> tuple[ArgumentPair, ...]:
        """Each with the probability that the rolesets are related and that it is right."""
        return tuple(self._paired[self._starts[number] : self._starts[number + 1]])

    def evidence(self, number: int) -> str:
        return self._evidence[number]


def named(relations: Floats) -> Integers:
    """The number of the relation that is likely enough, or else of `sibling`, which claims least."""
    best = relations.argmax(axis=-1)
    least = np.where(best == RELATIONS.index("same"), LEAST_SAME, ACCEPTED)
    return np.where(relations.max(axis=-1) >= least, best, RELATIONS.index("sibling"))


def _of_subjects(cells: Cells, table: Features, paired: Floats, count: int) -> Features:
    """Converses have each other's subject in another place, and a causative has a subject to spare."""
    left, right = table["left subject"], table["right subject"]
    weights = {
        "subjects pair up": left * right,
        "left subject pairs otherwise": left * (1 - right),
        "right subject pairs otherwise": (1 - left) * right,
        "left subject renumbered": left * (1 - right) * ~table["same number"],
        "right subject renumbered": (1 - left) * right * ~table["same number"],
        "roles paired": 1,
    }
    return {name: np.bincount(cells.run, paired * weight, count) for name, weight in weights.items()}


def _turned(label: PairLabel) -> PairLabel:
    roles = tuple((b, a) for a, b in label.roles)
    return label._replace(left=label.right, right=label.left, relation=inverse(label.relation), roles=roles)
