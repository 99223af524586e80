"""Metaframes: the rolesets of one scenario or class that do belong in one table, in groups of paraphrases.

A frame such as `Experiencer_obj`, or a class such as `other_cos-45.4`, holds verbs that have little to do
with each other. So its members are clustered by how likely each two are to be related. The largest cluster
takes the anchor's name, and any other adds that of its commonest member.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from lexgraph.align.context import Context
from lexgraph.align.correspondences import by_subjects
from lexgraph.align.learning import Floats, Integers
from lexgraph.align.memberships import Memberships, metaframe, with_closeness
from lexgraph.align.pairs import INVERSES, LEAST_RELATED, LEAST_SAME, RELATIONS, Comparisons, named
from lexgraph.model import DirectMapping, Membership, Metaframe, PairLabel, RolesetRelation
from lexgraph.precedence import inverse
from lexgraph.resolve.inventory import Inventory

# Two clusters join if, on average, their members are at least this likely to be related.
COHESION = 0.65


class _Table(NamedTuple):
    """Each member against each other one."""

    relatedness: Floats
    relations: Floats  # the probability of each relation, as the last axis


def compared(
    context: Context,
    memberships: Memberships,
    comparisons: Comparisons,
    curated: dict[tuple[str, str], DirectMapping],
) -> Iterator[Metaframe]:
    partners: dict[str, list[DirectMapping]] = {key: [] for key in context.row}
    for mapping in curated.values():
        partners[mapping.left].append(mapping)
    # The commonest rolesets have the most labels, and make the plainest names.
    labelled = Counter(key for ends in curated for key in ends)
    for anchor, by_key in sorted(memberships.items()):
        members = [by_key[key] for key in sorted(by_key, key=context.row.__getitem__)]
        table = _table(context, members, comparisons, partners)
        clusters = _clusters(table.relatedness, COHESION)
        for number, cluster in enumerate(clusters):
            if len(cluster) > 1 or (number == 0 and anchor in context.inventory.frames):
                part = _Table(*(values[np.ix_(cluster, cluster)] for values in table))
                own, relations = _grouped([members[at] for at in cluster], part, context.inventory)
                head = max((member.roleset for member in own), key=lambda key: (labelled[key], key))
                yield metaframe(context.inventory, anchor, own, relations, head if number else "")


def calibrated(
    found: list[Metaframe], context: Context, comparisons: Comparisons, labels: list[PairLabel]
) -> Iterator[Metaframe]:
    """Members of one cluster are related more often than the model says of any two alone.

    So closeness is raised to the power that makes it fit the labels of co-members that were drawn by chance.
    """
    closeness: dict[str, dict[str, float]] = defaultdict(dict)
    for one in found:
        for member in one.members:
            closeness[member.roleset][one.id] = member.closeness
    expected, related = [], []
    for label in (label for label in labels if label.chosen_by == "chance"):
        ours, theirs = closeness[label.left], closeness[label.right]
        if shared := ours.keys() & theirs.keys():
            number = comparisons.find(*(np.array(context.row[key]) for key in label[:2]))
            if comparisons.relatedness[number] >= LEAST_RELATED:
                expected.append(max(ours[id] * theirs[id] for id in shared))
                related.append(label.relation is not None)
    powers = np.linspace(0.25, 2, 36) if len(set(related)) > 1 else np.ones(1)
    power = min(powers, key=lambda power: abs(np.sum(np.array(expected) ** power) - sum(related)))
    for one in found:
        yield one._replace(members=tuple(with_closeness(m, float(m.closeness**power)) for m in one.members))


def uncompared(inventory: Inventory, memberships: Memberships) -> Iterator[Metaframe]:
    """With no labelled pairs to learn from, only scenarios are metaframes, and subjects show the relation."""
    for anchor, by_key in sorted(memberships.items()):
        if anchor in inventory.frames:
            members = [with_closeness(m, m.closeness)._replace(paraphrase_of=k) for k, m in by_key.items()]
            relations = [
                (a.roleset, r, b.roleset) for a in members for b in members if (r := by_subjects(a, b))
            ]
            yield metaframe(inventory, anchor, members, relations)


def _prominence(inventory: Inventory, key: str) -> tuple[int, int, str]:
    """PropBank gives the most examples to its commonest rolesets."""
    return len(inventory.rolesets[key].examples), -len(key), key


def _table(
    context: Context,
    members: list[Membership],
    comparisons: Comparisons,
    partners: dict[str, list[DirectMapping]],
) -> _Table:
    rows = np.array([context.row[member.roleset] for member in members], int)
    table = _Table(np.eye(len(rows)), np.zeros((len(rows), len(rows), len(RELATIONS))))
    a, b = np.triu_indices(len(rows), 1)
    numbers = comparisons.find(rows[a], rows[b])
    table.relatedness[a, b] = table.relatedness[b, a] = comparisons.relatedness[numbers]
    table.relations[a, b] = comparisons.relations[numbers]
    table.relations[b, a] = comparisons.relations[numbers][:, INVERSES]
    position = {member.roleset: at for at, member in enumerate(members)}
    for key, at in position.items():
        for mapping in partners[key]:
            if (other := position.get(mapping.right)) is not None:
                table.relatedness[at, other] = table.relatedness[other, at] = bool(mapping.pairs)
                table.relations[at, other] = [relation == mapping.relation for relation in RELATIONS]
                table.relations[other, at] = [relation == inverse(mapping.relation) for relation in RELATIONS]
    return table


def _clusters(similarity: Floats, least: float) -> list[Integers]:
    """By average linkage, so that no chain joins two rolesets. The largest comes first."""
    if len(similarity) == 1:
        return [np.zeros(1, int)]
    tree = hierarchy.linkage(squareform(1 - similarity, checks=False), "average")
    numbers = hierarchy.fcluster(tree, 1 - least, "distance")
    clusters = (np.flatnonzero(numbers == number) for number in np.unique(numbers))
    return sorted(clusters, key=lambda cluster: (-len(cluster), cluster[0]))


def _grouped(
    members: list[Membership], table: _Table, inventory: Inventory
) -> tuple[list[Membership], list[tuple[str, RolesetRelation, str]]]:
    """Closeness is such that the product of two members' is about the probability that they are related."""
    # Two members that are too far apart get no answer from the metaframe, and so do not count.
    counted = (table.relatedness >= LEAST_RELATED) & ~np.eye(len(members), dtype=bool)
    means = (table.relatedness * counted).sum(axis=1) / np.maximum(counted.sum(axis=1), 1)
    means[~counted.any(axis=1)] = 1
    closeness = np.minimum(means / np.sqrt(means.mean()), 1)
    groups = _clusters(table.relations[:, :, RELATIONS.index("same")] * table.relatedness, LEAST_SAME)
    heads = [max(group, key=lambda at: _prominence(inventory, members[at].roleset)) for group in groups]
    keys = [members[head].roleset for head in heads]
    grouped = [
        members[at]._replace(closeness=float(closeness[at]), paraphrase_of=key)
        for group, key in zip(groups, keys, strict=True)
        for at in group
    ]
    # Two groups are related as their heads are, which are the members most often labelled.
    between = named(table.relations[np.ix_(heads, heads)])
    cells = zip(*np.nonzero(between != RELATIONS.index("sibling")), strict=True)
    return grouped, [(keys[a], RELATIONS[between[a, b]], keys[b]) for a, b in cells]
