"""The English stages in order: links, then metaframes, then direct mappings where those do not suffice.

A frame such as `Experiencer_obj`, or a class such as `other_cos-45.4`, holds verbs that have little to do
with each other. So its members are clustered by how likely each two are to be related, and each cluster is a
metaframe. The largest takes the anchor's name, and any other adds that of its commonest member.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from lexgraph import precedence
from lexgraph.align import identification, roles
from lexgraph.align.context import Context, flags, products
from lexgraph.align.curated import SOURCES, Labels, contradicted, judge
from lexgraph.align.english import English
from lexgraph.align.learning import Floats, Integers
from lexgraph.align.memberships import Memberships, by_subjects, from_links, metaframe, with_closeness
from lexgraph.align.pairs import INVERSES, LEAST_RELATED, LEAST_SAME, Comparisons, PairFeatures, named
from lexgraph.align.scenarios import Scenarios
from lexgraph.ids import owner_of
from lexgraph.mappings import RELATIONS
from lexgraph.model import (
    PART_OF,
    ArgumentPair,
    DirectMapping,
    Judged,
    Link,
    Membership,
    Metaframe,
    PairLabel,
    RolesetRelation,
)
from lexgraph.resolve.inventory import Inventory, Known

OnStage = Callable[[str], None]  # told the name of each stage of `pipeline.progress` as it begins

# Two clusters join if, on average, their members are at least this likely to be related.
_COHESION = 0.65
_TIE_BREAK = 1e-5  # well under the thousandths in which probabilities are given


class Correspondences:
    """The metaframes and direct mappings, indexed by roleset, so that they can be asked."""

    def __init__(self, metaframes: Iterable[Metaframe], mappings: Iterable[DirectMapping] = ()) -> None:
        self.metaframes: dict[str, Metaframe] = {}
        self.memberships: dict[str, dict[str, Membership]] = defaultdict(dict)  # by roleset and metaframe
        self.mappings: dict[tuple[str, str], DirectMapping] = {}  # by their two keys, in order
        self._relations: dict[str, dict[tuple[str, str], RolesetRelation]] = {}
        for one in metaframes:
            self.metaframes[one.id] = one
            self._relations[one.id] = {(a, b): relation for a, relation, b in one.relations}
            for member in one.members:
                self.memberships[member.roleset][one.id] = member
        for mapping in mappings:
            self.put(mapping)

    def put(self, mapping: DirectMapping) -> None:
        """It takes the place of any other between the same two rolesets."""
        if mapping.left > mapping.right:
            mapping = precedence.turned(mapping)
        self.mappings[mapping.left, mapping.right] = mapping

    def answer(self, left: str, right: str) -> precedence.Answer:
        direct = self.mappings.get((left, right))
        if opposed := self.mappings.get((right, left)):
            direct = precedence.turned(opposed)
        return precedence.answer(
            direct,
            self.memberships[left],
            self.memberships[right],
            lambda id, *keys: self._relations[id].get(keys),
        )


class Inference:
    """What the sources and the labels lead to. No review has a say in it, so none changes what is learnt."""

    def __init__(
        self,
        inventory: Inventory,
        labels: Labels,
        scenarios: Scenarios,
        stated: list[Link],
        on_stage: OnStage,
    ) -> None:
        self._inventory, self._labels, self._scenarios = inventory, labels, scenarios
        on_stage("synsets")
        known, english = Known(stated), English.of(inventory)
        senses = identification.synsets(inventory, known, english, labels)
        synsets = list(judge(inventory, known, labels, "synset", senses))
        self._context = Context(inventory, known, english, {j.link[:3:2]: j.probability for j in synsets})
        on_stage("frames")
        self.subjects = roles.subjects(self._context, labels)
        wholes = [
            *judge(inventory, known, labels, "frame", identification.frames(self._context, labels)),
            *judge(inventory, known, labels, "verbClass", identification.classes(self._context, labels)),
        ]
        holding = {whole.link[:3:2]: whole.probability for whole in wholes if whole.link.status == "accepted"}
        on_stage("roles")
        self.role_model = roles.RoleModel(self._context, labels, scenarios, list(holding))
        parts = chain.from_iterable(self.role_model.judge(holding).values())
        self.judged = [*synsets, *wholes, *parts, *_contradicted_parts(inventory, stated, wholes)]

    def correspondences(self, on_stage: OnStage) -> Correspondences:
        """The metaframes and direct mappings. No link depends on them."""
        context, labels = self._context, self._labels
        members = from_links(self._inventory, self._scenarios, self.judged, self.subjects)
        mappings = {label[:2]: _curated(label, labels) for label in labels.pairs}
        if not mappings:
            return Correspondences(_by_scenario(self._inventory, members))
        features = PairFeatures(context, labels.pairs, self._scenarios, self.judged, members, self.subjects)
        on_stage("compare")
        comparisons = Comparisons(context, labels, features)
        on_stage("cluster")
        clustered = list(_clustered(context, members, comparisons, mappings))
        found = Correspondences(_calibrated(clustered, context, comparisons, labels.pairs))
        for mapping in chain(list(_exceptions(context, comparisons, found)), mappings.values()):
            found.put(mapping)
        return found


def _contradicted_parts(inventory: Inventory, stated: list[Link], wholes: list[Judged]) -> Iterator[Judged]:
    """What was stated of the roles, and of the verb as a member, is contradicted with the link above it."""
    fallen = {whole.link[:3:2]: whole.link for whole in wholes if whole.link.status == "contradicted"}
    trees = {(k.subject, inventory.top(k.object)): k for k in fallen.values() if k.relation == "verbClass"}
    for link in stated:
        cause = None
        if link.relation in PART_OF.values():
            cause = fallen.get((owner_of(link.subject), owner_of(link.object)))
        elif link.relation == "classMember":
            cause = trees.get((link.subject, inventory.top(inventory.class_of[link.object])))
        if cause:
            yield contradicted(link, cause.evidence)


def _curated(label: PairLabel, labels: Labels) -> DirectMapping:
    confidence = labels.confidence("sibling pair" if label.relation == "sibling" else "argument pair")
    pairs = tuple(ArgumentPair(*names, confidence, "curated") for names in label.roles)
    evidence = "A curated label says so." if pairs else "A curated label says that they are unrelated."
    return DirectMapping(label.left, label.right, label.relation, pairs, "curated", SOURCES, evidence)


def _exceptions(
    context: Context, comparisons: Comparisons, correspondences: Correspondences
) -> Iterator[DirectMapping]:
    """The model's own answer for two rolesets, where their metaframes would give none or a worse one."""
    keys, sources = list(context.row), context.inventory.sources
    members = flags(correspondences.memberships[key] for key in keys)
    is_shared = products(members, comparisons.left, members, comparisons.right) > 0
    is_related, relations = comparisons.relatedness >= LEAST_RELATED, named(comparisons.relations)
    for number in np.flatnonzero(is_shared & ~is_related):
        left, right = keys[comparisons.left[number]], keys[comparisons.right[number]]
        evidence = "They share a metaframe, but their meanings are too far apart."
        yield DirectMapping(left, right, None, (), "inferred", sources, evidence)
    numbers = np.flatnonzero(is_related & (~is_shared | (relations != RELATIONS.index("sibling"))))
    columns = (comparisons.left, comparisons.right, relations, is_shared, comparisons.evidence)
    rows = zip(comparisons.pairs(numbers), *(column[numbers].tolist() for column in columns), strict=True)
    for pairs, a, b, name, has_answer, evidence in rows:
        left, right, relation = keys[a], keys[b], RELATIONS[name]
        if pairs and not (has_answer and correspondences.answer(left, right).says(relation, pairs)):
            yield DirectMapping(left, right, relation, pairs, "inferred", sources, evidence)


class _Pairwise(NamedTuple):
    """Each member against each other one."""

    relatedness: Floats
    relations: Floats  # the probability of each relation, as the last axis


def _clustered(
    context: Context,
    memberships: Memberships,
    comparisons: Comparisons,
    curated: dict[tuple[str, str], DirectMapping],
) -> Iterator[Metaframe]:
    partners: dict[str, list[DirectMapping]] = {key: [] for key in context.row}
    for mapping in curated.values():
        partners[mapping.left].append(mapping)
    # The commonest rolesets have the most labels, and make the plainest names.
    labelled = Counter(key for keys in curated for key in keys)
    for anchor, by_key in sorted(memberships.items()):
        members = [by_key[key] for key in sorted(by_key, key=context.row.__getitem__)]
        table = _table(context, members, comparisons, partners)
        clusters = clusters_of(table.relatedness, [labelled[member.roleset] for member in members])
        for number, cluster in enumerate(clusters):
            if len(cluster) > 1 or (number == 0 and anchor in context.inventory.frames):
                part = _Pairwise(*(values[np.ix_(cluster, cluster)] for values in table))
                own, relations = _grouped([members[at] for at in cluster], part, context.inventory)
                head = max((member.roleset for member in own), key=lambda key: (labelled[key], key))
                yield metaframe(context.inventory, anchor, own, relations, head if number else "")


def _calibrated(
    found: list[Metaframe], context: Context, comparisons: Comparisons, labels: list[PairLabel]
) -> Iterator[Metaframe]:
    """Members of one cluster are related more often than the model says of any two alone.

    So closeness is raised to the power that makes it fit the labels of co-members that were drawn at random.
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


def _by_scenario(inventory: Inventory, memberships: Memberships) -> Iterator[Metaframe]:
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
) -> _Pairwise:
    rows = np.array([context.row[member.roleset] for member in members], int)
    table = _Pairwise(np.eye(len(rows)), np.zeros((len(rows), len(rows), len(RELATIONS))))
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
                table.relations[other, at] = table.relations[at, other, INVERSES]
    return table


def clusters_of(relatedness: Floats, labels: list[int]) -> list[Integers]:
    """The members of each metaframe, given how many labelled pairs each member is in.

    Labelled pairs all tie at 1, and the order in which they join decides much. So the commonest members join
    first, and stay together whatever the model says of the rare ones.
    """
    ranks = np.argsort(np.argsort(np.negative(labels), kind="stable")) / len(labels)
    return _clusters(relatedness - _TIE_BREAK * (ranks + ranks[:, None]), _COHESION)


def _clusters(similarity: Floats, least: float) -> list[Integers]:
    """By average linkage, so that no chain joins two rolesets. The largest comes first."""
    joins = (similarity >= least).sum() - (similarity.diagonal() >= least).sum()
    if joins in (0, similarity.size - len(similarity)):  # most are this plain, and SciPy is slow to start
        return list(np.arange(len(similarity)).reshape((1, -1) if joins else (-1, 1)))
    tree = hierarchy.linkage(squareform(1 - similarity, checks=False), "average")
    clusters = {number: [number] for number in range(len(similarity))}
    merges = tree[tree[:, 2] <= 1 - least, :2].astype(int).tolist()
    for number, (one, other) in enumerate(merges, len(clusters)):
        clusters[number] = sorted(clusters.pop(one) + clusters.pop(other))
    return sorted(map(np.array, clusters.values()), key=lambda cluster: (-len(cluster), cluster[0]))


def _grouped(
    members: list[Membership], table: _Pairwise, inventory: Inventory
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
