"""The English rolesets: their links, their metaframes and their direct mappings. All the models are here."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from lexgraph.align import identification, memberships, metaframes, roles, senses
from lexgraph.align.context import Context
from lexgraph.align.correspondences import Correspondences
from lexgraph.align.curated import SOURCES, Labels
from lexgraph.align.english import English, vocabulary_of
from lexgraph.align.pair_features import PairFeatures
from lexgraph.align.pairs import LEAST_RELATED, RELATIONS, Comparisons, named
from lexgraph.align.scenarios import Scenarios
from lexgraph.align.vectors import flags, products
from lexgraph.align.verdicts import judge
from lexgraph.ids import owner_of
from lexgraph.model import PART_OF, ArgumentPair, DirectMapping, Judged, Link, PairLabel
from lexgraph.resolve.inventory import Inventory, Known


class Inference:
    """What the sources and the labels lead to. No review has a say in it, so none changes what is learnt."""

    def __init__(
        self,
        inventory: Inventory,
        labels: Labels,
        scenarios: Scenarios,
        stated: list[Link],
        also: Sequence[tuple[str, str]] = (),
    ) -> None:
        """`also` has rolesets with frames or classes that reviews accept, whose roles will need mapping."""
        self._inventory, self._stated = inventory, stated
        known, english = Known(stated), English(vocabulary_of(inventory))
        self._scenarios = scenarios
        synsets = list(
            judge(inventory, known, labels, "synset", senses.estimates(inventory, known, english, labels))
        )
        context = Context(inventory, known, english, {j.link[:3:2]: j.probability for j in synsets})
        self.subjects = roles.subjects(context, labels)
        self.wholes = [
            *judge(inventory, known, labels, "frame", identification.frames(context, labels)),
            *judge(inventory, known, labels, "verbClass", identification.classes(context, labels)),
        ]
        holding = [whole.link[:3:2] for whole in self.wholes if whole.link.status == "accepted"]
        self.role_model = roles.RoleModel(context, labels, self._scenarios, holding)
        self._context, self._labels, self._synsets = context, labels, synsets
        self.judged = self.with_roles(self.wholes)

    def correspondences(self) -> Correspondences:
        """The metaframes and direct mappings. No link depends on them."""
        context, labels = self._context, self._labels
        members = self.memberships(self.judged)
        mappings = {label[:2]: _curated(label, labels) for label in labels.pairs}
        if not mappings:
            return Correspondences(metaframes.uncompared(self._inventory, members))
        features = PairFeatures(context, labels.pairs, self._scenarios, self.judged, members, self.subjects)
        comparisons = Comparisons(context, labels, features)
        clustered = list(metaframes.compared(context, members, comparisons, mappings))
        found = Correspondences(metaframes.calibrated(clustered, context, comparisons, labels.pairs))
        for mapping in chain(list(_exceptions(context, comparisons, found)), mappings.values()):
            found.put(mapping)
        return found

    def with_roles(self, wholes: list[Judged]) -> list[Judged]:
        """All the English rolesets' links, given those to frames and classes."""
        holding = {whole.link[:3:2]: whole.probability for whole in wholes if whole.link.status == "accepted"}
        parts = chain.from_iterable(self.role_model.judge(holding).values())
        return [*self._synsets, *wholes, *parts, *self._fallen(wholes)]

    def memberships(self, judged: list[Judged]) -> memberships.Memberships:
        return memberships.from_links(self._inventory, self._scenarios, judged, self.subjects)

    def _fallen(self, wholes: list[Judged]) -> Iterator[Judged]:
        """What was stated of the roles, and of the verb as a member, falls with the link above it."""
        fallen = {whole.link[:3:2]: whole.link for whole in wholes if whole.link.status == "contradicted"}
        top = self._inventory.top
        trees = {
            (key, top(target)): link for (key, target), link in fallen.items() if link.relation == "verbClass"
        }
        for link in self._stated:
            cause = None
            if link.relation in PART_OF.values():
                cause = fallen.get((owner_of(link.subject), owner_of(link.object)))
            elif link.relation == "classMember":
                cause = trees.get((link.subject, top(self._inventory.class_of[link.object])))
            if cause:
                yield Judged(link._replace(status="contradicted", evidence=cause.evidence), 0)


def _curated(label: PairLabel, labels: Labels) -> DirectMapping:
    confidence = labels.confidence("sibling pair" if label.relation == "sibling" else "argument pair")
    pairs = tuple(ArgumentPair(*ends, confidence, "curated") for ends in label.roles)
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
    columns = (
        column[numbers].tolist() for column in (comparisons.left, comparisons.right, relations, is_shared)
    )
    for number, a, b, name, has_answer in zip(numbers.tolist(), *columns, strict=True):
        left, right, relation, pairs = keys[a], keys[b], RELATIONS[name], comparisons.pairs(number)
        if pairs and not (has_answer and correspondences.answer(left, right).says(relation, pairs)):
            yield DirectMapping(
                left, right, relation, pairs, "inferred", sources, comparisons.evidence(number)
            )
