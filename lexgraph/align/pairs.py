"""How two rolesets are related, if at all, and which of their arguments are one participant.

Three models are asked in turn: whether the two are related; which roles pair up if they are; and, knowing
whether the subjects do, what the relation is.
"""

from typing import get_args

import numpy as np
from scipy import sparse

from lexgraph.align.context import Context
from lexgraph.align.curated import Labels
from lexgraph.align.learning import (
    ACCEPTED,
    FOLDS,
    UNKNOWN,
    Classifier,
    Features,
    Floats,
    Integers,
    every_pair,
    lead,
)
from lexgraph.align.pair_features import SENTENCES, PairFeatures
from lexgraph.keys import name_of, role_key
from lexgraph.model import ArgumentPair, PairLabel, RolesetRelation
from lexgraph.precedence import inverse

RELATIONS: tuple[RolesetRelation, ...] = get_args(RolesetRelation)
INVERSES = [RELATIONS.index(inverse(relation)) for relation in RELATIONS]

# What the model of roles is told of their rolesets.
_HINTS = (
    "meaning",
    "antonyms",
    "causes",
    "causes, reversed",
    "paraphrase of a converse",
    "paraphrase of a causes",
    "paraphrase of a causes, reversed",
    "subject is a causer, difference",
    "subject is ARG0, difference",
    "roles, difference",
    "roles, least",
)


class Comparisons:
    """The candidate pairs of rolesets, each once, with the lower row on the left."""

    def __init__(self, context: Context, labels: Labels, features: PairFeatures) -> None:
        self._context, self._features, count = context, features, len(context.rolesets)
        cells = features.candidates()
        self.left, self.right = sparse.triu(cells + cells.T, 1, format="csr").sorted_indices().nonzero()
        self._codes = self.left.astype(int) * count + self.right
        known = features.of_rolesets(self.left, self.right)
        self._reasons = {name: known[name] >= ACCEPTED for name in SENTENCES}

        examples = [*labels.pairs, *map(_turned, labels.pairs)]
        ends = np.array([(context.row[p.left], context.row[p.right]) for p in examples], int).reshape(-1, 2).T
        taught, folds = features.of_rolesets(*ends), (context.folds[ends[0]] + context.folds[ends[1]]) % FOLDS
        is_related = np.array([label.relation is not None for label in examples], bool)
        # Pairs that were sought out as converses or opposites say nothing of how many are related.
        is_drawn = np.array([label.chosen_by != "frequency" for label in examples], bool)
        relatedness = Classifier(taught, np.where(is_drawn, is_related, UNKNOWN), folds)
        self.relatedness = relatedness.probabilities(known)[:, 1]

        likely = np.flatnonzero(self.relatedness >= ACCEPTED)
        pair, own, other, table, rivals = self._role_rows(*ends, taught)
        right = {
            (n, role_key(p.left, a), role_key(p.right, b)) for n, p in enumerate(examples) for a, b in p.roles
        }
        keys = [role.key for role in context.roles]
        answers = np.array([(n, keys[a], keys[b]) in right for n, a, b in zip(pair, own, other, strict=True)])
        roles = Classifier(table, np.where(is_related[pair], answers, UNKNOWN), folds[pair], rivals)
        taught |= _of_subjects(pair, table, roles.probabilities(table, rivals)[:, 1], len(examples))
        numbers = np.array([RELATIONS.index(p.relation) if p.relation else UNKNOWN for p in examples], int)
        relations = Classifier(taught, numbers, folds, classes=len(RELATIONS), rounds=40)

        known = {name: values[likely] for name, values in known.items()}
        pair, own, other, table, rivals = self._role_rows(self.left[likely], self.right[likely], known)
        paired = roles.probabilities(table, rivals)[:, 1]
        self.relations = np.zeros((len(self.left), len(RELATIONS)))
        self.relations[likely] = relations.probabilities(
            known | _of_subjects(pair, table, paired, len(likely))
        )
        # Each role keeps its best partner, if that has no better one.
        kept = (paired >= ACCEPTED) & (lead(paired, rivals[0]) > 0) & (lead(paired, rivals[1]) > 0)
        self._starts = np.searchsorted(likely[pair[kept]], np.arange(len(self.left) + 1)).tolist()
        self._paired = own[kept].tolist(), other[kept].tolist(), paired[kept].tolist()

    def find(self, left: Integers, right: Integers) -> Integers:
        """The numbers of pairs that are among the candidates, in either order."""
        count = len(self._context.rolesets)
        return np.searchsorted(self._codes, np.minimum(left, right) * count + np.maximum(left, right))

    def pairs(self, number: int) -> tuple[ArgumentPair, ...]:
        """Each with the probability that the rolesets are related and that it is right."""
        cells, roles = slice(*self._starts[number : number + 2]), self._context.roles
        related = float(self.relatedness[number])
        return tuple(
            ArgumentPair(name_of(roles[a].key), name_of(roles[b].key), round(related * p, 2), "inferred")
            for a, b, p in zip(*(column[cells] for column in self._paired), strict=True)
            if related * p >= ACCEPTED
        )

    def evidence(self, number: int) -> str:
        ids = [self._context.rolesets[side[number]].id for side in (self.left, self.right)]
        sentences = [text.format(*ids) for name, text in SENTENCES.items() if self._reasons[name][number]]
        return " ".join(sentences[:2]) or "They are described in like words, and have like roles."

    def _role_rows(
        self, left: Integers, right: Integers, of_rolesets: Features
    ) -> tuple[Integers, Integers, Integers, Features, list[Integers]]:
        first, counts = self._context.first_role, self._context.role_counts
        pair, own, other = every_pair(first[left], counts[left], first[right], counts[right])
        table = self._features.of_roles(own, other) | {name: of_rolesets[name][pair] for name in _HINTS}
        return pair, own, other, table, [pair * len(self._context.roles) + side for side in (own, other)]


def _of_subjects(pair: Integers, table: Features, paired: Floats, count: int) -> Features:
    """Converses have each other's subject in another place, and a causative has a subject to spare."""
    left, right = table["left subject"], table["right subject"]
    cells = {
        "subjects pair up": left * right,
        "left subject pairs otherwise": left * (1 - right),
        "right subject pairs otherwise": (1 - left) * right,
        "roles paired": 1,
    }
    return {name: np.bincount(pair, paired * weight, count) for name, weight in cells.items()}


def _turned(label: PairLabel) -> PairLabel:
    roles = tuple((b, a) for a, b in label.roles)
    return label._replace(left=label.right, right=label.left, relation=inverse(label.relation), roles=roles)
