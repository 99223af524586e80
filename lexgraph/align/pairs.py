"""How two English rolesets are related, if at all, and which of their arguments are one participant.

Three models are asked in turn: whether the two are related; which roles pair up if they are; and, knowing
whether the subjects do, what the relation is.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product

import numpy as np
from scipy import sparse

from lexgraph.align.context import (
    DIMENSIONS,
    Context,
    Matrix,
    Overlaps,
    embedding,
    flags,
    matrix,
    nearest,
    pick,
    products,
    scaled,
    unit_rows,
    unit_vectors,
)
from lexgraph.align.curated import Labels
from lexgraph.align.english import WORDS
from lexgraph.align.learning import (
    FOLDS,
    UNKNOWN,
    Cells,
    Classifier,
    Features,
    Floats,
    Integers,
    batches,
    every_pair,
    lead,
    numbers_of,
)
from lexgraph.align.memberships import Memberships
from lexgraph.align.scenarios import Scenarios
from lexgraph.ids import id_of, levin_number, name_of, role_key
from lexgraph.mappings import RELATIONS
from lexgraph.model import ACCEPTED, ArgumentPair, Judged, PairLabel
from lexgraph.precedence import inverse
from lexgraph.resolve.inventory import folded

INVERSES = [RELATIONS.index(inverse(relation)) for relation in RELATIONS]

# Under this, two rolesets get no answer. It is below a half, as users ask about pairs that they suspect.
LEAST_RELATED = 0.35
# Whoever asks for paraphrases will put one in the place of another, so a mere majority is not enough.
LEAST_SAME = 0.75
_PAIRS_AT_ONCE = 20_000  # of a million, whose features would take gigabytes
_LEAST_POINTER = 0.25  # the strength from which a pointer makes two rolesets worth comparing

# What the model of roles is told of their rolesets.
_HINTS = (
    "sought out",
    "paraphrase is its converse",
    "paraphrase causes it, which way",
    "subject is ARG0, difference",
    "roles, difference",
    "roles, least",
)
_NEIGHBOURS = 50  # nearest in meaning, with which each roleset is compared

# Evidence that a reader can check, strongest first. It names no roleset, so that many pairs can share it.
_SENTENCES = {
    "antonyms": "WordNet has them as antonyms.",
    "synonyms": "WordNet has them as synonyms.",
    "causes": "WordNet says that one causes the other.",
    "hypernym": "WordNet has one as a kind of the other.",
    "description names it": "The description of one names the other.",
    "scenario": "They have the same frame, or frames that are perspectives on one scenario.",
    "class tree": "They are in one VerbNet class.",
    "related frames": "Their frames are related in FrameNet.",
}


class _LinkTable:
    """The probability of each English link, for turning into rows."""

    def __init__(self, judged: Iterable[Judged]) -> None:
        self._targets: dict[tuple[str, str], list[tuple[str, float]]] = defaultdict(list)
        for link, probability, _ in sorted(judged, key=lambda one: one.probability):
            self._targets[link.subject, link.relation].append((link.object, probability))

    def rows(self, subjects: Iterable[str], relation: str, names: Callable[[str], Iterable[str]]) -> Matrix:
        """A column for each name of a target, with the greatest probability of the targets that have it."""
        own = (self._targets.get((subject, relation), ()) for subject in subjects)
        return matrix({name: p for target, p in targets for name in names(target)} for targets in own)


class PairFeatures:
    """What is known of two rolesets: how near their meanings are, which frames, classes and words they share,
    what points from the one to the other, and the traits of each. `roles` has the same for two roles.
    """

    def __init__(
        self,
        context: Context,
        labels: list[PairLabel],
        scenarios: Scenarios,
        judged: list[Judged],
        memberships: Memberships,
        subjects: Mapping[str, str],
    ) -> None:
        self._context, links = context, _LinkTable(judged)
        self.roles = _RolePairs(context, labels, scenarios, links, memberships, subjects)
        groups = _groups(context, scenarios, links)
        shared = groups | {name: context.views[name] for name in ("description", "roles", "senses", "topics")}
        for name in ("scenario", "related frames", "class tree"):
            # Sharing a group says more if it is small, and if its members are alike.
            sizes = groups[name].sum(axis=0) + 1
            cohesion = np.linalg.norm(groups[name].T @ context.vectors["context"], axis=1) / sizes
            shared[f"{name}, if small"] = scaled(groups[name].T, sizes**-0.25).T.tocsr()
            shared[f"{name}, if tight"] = scaled(groups[name].T, cohesion).T.tocsr()
        self._shared, self._linked = Overlaps(shared), _pointers(context)
        self._linked |= _through_paraphrases(context, labels, self._linked)
        views = [unit_rows(groups[name]) / 2 for name in ("scenario", "related frames", "class tree")]
        meaning = embedding([context.defining, context.views["senses"] / 2, *views], DIMENSIONS)
        self._vectors = {"meaning": meaning, "words": context.vectors["words"]}
        both = unit_vectors(np.hstack(list(self._vectors.values())))
        self._neighbours, cosines = nearest(both, both, 1 + _NEIGHBOURS)  # with each roleset itself
        self._members = flags(memberships.values(), context.row).T
        self._traits = {
            "density": cosines.mean(axis=1),  # among many near meanings, nearness says less
            "roles": context.role_counts,
            "examples": np.log1p([len(roleset.examples) for roleset in context.rolesets]),
            "has a frame": groups["frame"].sum(axis=1).clip(0, 1),
            "has a verb": context.has_verb,
            "subject is ARG0": self.roles.of_subjects("ARG0"),
            "subject is a causer": self.roles.of_subjects("causer"),
        }

    def candidates(self) -> Matrix:
        """A cell for each two rolesets that are worth comparing."""
        count, each = self._neighbours.shape
        near = _cells(np.column_stack([np.repeat(np.arange(count), each), self._neighbours.ravel()]), count)
        return (
            near
            + sum(table > _LEAST_POINTER for table in self._linked.values())
            + self._members @ self._members.T
        )

    def of(self, left: Integers, right: Integers) -> Features:
        features = {name: products(rows, left, rows, right) for name, rows in self._vectors.items()}
        features |= {name: np.sqrt(values) for name, values in self._shared.of(left, right).items()}
        for name, table in self._linked.items():
            there, back = pick(table, left, right).clip(0, 1), pick(table, right, left).clip(0, 1)
            features[name] = np.maximum(there, back)
            if name in ("hypernym", "causes", "description names it", "paraphrase causes it"):
                features[f"{name}, which way"] = there - back
        features["same lemma"] = self._context.lemmas[left] == self._context.lemmas[right]
        for name, values in self._traits.items():
            ours, theirs = values[left], values[right]
            features[f"{name}, least"], features[f"{name}, most"] = (
                np.minimum(ours, theirs),
                np.maximum(ours, theirs),
            )
            features[f"{name}, difference"] = ours - theirs
        return features | self.roles.where_subjects_are(left, right)


def _groups(context: Context, scenarios: Scenarios, links: _LinkTable) -> dict[str, Matrix]:
    """The groups that each roleset is in, from narrow to wide, with the probability that it is."""

    def frames(names: Callable[[str], Iterable[str]]) -> Matrix:
        return links.rows(context.row, "frame", names)

    def top_level_class(key: str) -> list[str]:
        return [levin_number(id_of(key))]

    return {
        "frame": frames(lambda key: [key]),
        "scenario": frames(lambda key: [scenarios.of[key]]),
        "related frames": frames(lambda key: [key, scenarios.of[key], *scenarios.related_frames[key]]),
        "class tree": links.rows(context.row, "verbClass", lambda key: [context.inventory.top(key)]),
        "top-level Levin class": links.rows(context.row, "verbClass", top_level_class),
    }


def _pointers(context: Context) -> dict[str, Matrix]:
    """From one roleset to another, by WordNet or by their words."""
    senses, own, vocabulary = context.senses, context.own_words, context.vocabulary
    kinds = {"hypernym": "hypernym", "antonyms": "antonym", "causes": "cause"}
    antonyms: dict[str, list[str]] = defaultdict(list)
    for synset in context.inventory.synsets.values():
        for kind, key in synset.pointers:
            if kind == "antonym" and (other := context.inventory.synsets.get(key)):
                antonyms[folded(synset.lemmas[0])].append(folded(other.lemmas[0]))
    prefixes = sorted(WORDS["negating-prefixes"])
    bases = ([w.removeprefix(prefix) for prefix in prefixes if w.startswith(prefix)] for w in vocabulary)
    # A word with many rolesets points to each of them only weakly.
    named = scaled(own.T, np.maximum(own.sum(axis=0), 1) ** -0.5)
    return {name: senses @ context.pointers(kind) @ senses.T for name, kind in kinds.items()} | {
        "synonyms": _off_diagonal(senses @ senses.T),
        "words are antonyms": own @ flags((antonyms[word] for word in vocabulary), vocabulary) @ named,
        "prefix negates it": own @ flags(bases, vocabulary) @ named,
        "description names it": context.words["description"] @ named,
    }


def _through_paraphrases(
    context: Context, labels: list[PairLabel], pointers: Mapping[str, Matrix]
) -> dict[str, Matrix]:
    """Purchase is a converse of sell if buy is. Such a path never runs along the pair's own label."""

    def labelled(relation: str) -> Matrix:
        cells = [(context.row[p.left], context.row[p.right]) for p in labels if p.relation == relation]
        return _cells(cells, len(context.row))

    same = labelled("same") + labelled("same").T + pointers["synonyms"] / 2
    steps = {
        "paraphrase is the same": labelled("same"),
        "paraphrase is its converse": labelled("converse"),
        "paraphrase is its opposite": labelled("opposite") + pointers["antonyms"] / 4,
        "paraphrase causes it": labelled("causes") + labelled("caused-by").T + pointers["causes"] / 2,
    }
    return {name: _off_diagonal(same @ step + step @ same) for name, step in steps.items()}


class _RolePairs:
    """What is known of two roles: their metaroles, targets, words and functions, and the traits of each."""

    def __init__(
        self,
        context: Context,
        labels: list[PairLabel],
        scenarios: Scenarios,
        links: _LinkTable,
        memberships: Memberships,
        subjects: Mapping[str, str],
    ) -> None:
        roles, records = context.roles, [context.inventory.roles[key] for key in context.role_row]
        self._owned = flags(([role.key for role in own.roles] for own in context.rolesets), context.role_row)
        chosen = set(subjects.values())
        traits = {
            "subject": [role.key in chosen for role in roles],
            "ARG0": [role.label == "ARG0" for role in records],
            "ARG1": [role.label == "ARG1" for role in records],
            "causer": [any(word.startswith("caus") for word in role.words) for role in roles],
            "animate": [r.supersenses.get("animate", 0) / (sum(r.supersenses.values()) + 1) for r in roles],
        }
        self._traits = {name: np.array(values, np.float32) for name, values in traits.items()}
        self._numbers = {"number": numbers_of(r.label for r in records)}
        self._numbers["tag"] = numbers_of(r.tag for r in records)

        bound: dict[str, dict[str, float]] = {key: {} for key in context.role_row}
        for anchor, members in memberships.items():
            for binding in (binding for member in members.values() for binding in member.bindings):
                bound[binding.role][role_key(anchor, binding.metarole)] = binding.confidence
        filled = matrix(bound.values())
        self._held, self._subject_fills = (
            self._owned @ filled,
            self._owned @ scaled(filled, self._traits["subject"]),
        )

        def element_names(key: str) -> list[str]:
            return [name_of(key), scenarios.participant[key]]

        shared = {
            "element names": links.rows(context.role_row, "frameElement", element_names),
            "thematic names": links.rows(context.role_row, "thematicRole", lambda key: [name_of(key)]),
            "words": matrix(role.words for role in roles),
            "functions": matrix(role.functions for role in roles),
        }
        shared = {name: unit_rows(rows) for name, rows in shared.items()}
        self._shared = Overlaps(shared | {"same metarole": filled})
        more = [unit_rows(matrix(getattr(role, name) for role in roles)) for name in ("supersenses", "cues")]
        self._vectors = embedding([*shared.values(), *more], DIMENSIONS // 5)
        row = context.role_row
        cells = [(row[role_key(p.left, a)], row[role_key(p.right, b)]) for p in labels for a, b in p.roles]
        paired = _cells(cells, len(roles))
        self._paths = (paired + paired.T) @ (paired + paired.T)  # two labelled pairs that share a role

    def of(self, cells: Cells) -> Features:
        left, right = cells.left, cells.right
        features = self._shared.of(left, right) | {
            "alike": products(self._vectors, left, self._vectors, right)
        }
        same = features["same metarole"]
        for side, role in (("left", cells.row), ("right", cells.column)):
            features[f"{side} has another partner"] = np.bincount(role, same)[role] - same
        features["paired by way of a third"] = pick(self._paths, left, right).clip(0, 1)
        features |= {f"same {name}": values[left] == values[right] for name, values in self._numbers.items()}
        for name, values in self._traits.items():
            ours, theirs = values[left], values[right]
            features |= {f"left {name}": ours, f"right {name}": theirs, f"both {name}": ours * theirs}
        return features

    def of_subjects(self, trait: str) -> Floats:
        return np.asarray(self._owned @ (self._traits[trait] * self._traits["subject"]))

    def where_subjects_are(self, left: Integers, right: Integers) -> Features:
        """Of two rolesets: whether each one's subject fills a metarole that the other has."""
        fills, held = self._subject_fills, self._held
        alike = products(fills, left, fills, right)
        return {
            "subjects alike": alike.clip(0, 1),
            "left subject elsewhere": (products(fills, left, held, right) - alike).clip(0, 1),
            "right subject elsewhere": (products(held, left, fills, right) - alike).clip(0, 1),
        }


def _cells(cells: Integers | list[tuple[int, int]], size: int) -> Matrix:
    rows, columns = np.array(cells, int).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (size, size))


def _off_diagonal(table: Matrix) -> Matrix:
    return sparse.csr_array(table - sparse.diags_array(table.diagonal()))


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
        return cells, self._features.roles.of(cells) | hints


class Comparisons:
    """The candidate pairs of rolesets, each once, with the lower row on the left."""

    def __init__(self, context: Context, labels: Labels, features: PairFeatures) -> None:
        self._context, models = context, _Models(context, labels, features)
        candidates = features.candidates()
        self.left, self.right = sparse.triu(candidates + candidates.T, 1, "csr").sorted_indices().nonzero()
        self._codes = self.left.astype(int) * len(context.rolesets) + self.right
        self.relatedness = np.zeros(len(self.left))
        self.relations = np.zeros((len(self.left), len(RELATIONS)), np.float32)
        reasons, found = np.zeros(len(self.left), np.int8), [np.zeros((4, 0), np.int32)]
        for batch in batches(len(self.left), _PAIRS_AT_ONCE):
            known = features.of(self.left[batch], self.right[batch])
            holds = [known[name] >= ACCEPTED for name in _SENTENCES]
            reasons[batch] = np.select(holds, range(len(holds)), len(holds))
            self.relatedness[batch] = models.relatedness.probabilities(known)[:, 1]
            likely = np.flatnonzero(self.relatedness[batch] >= LEAST_RELATED)
            rows, known = batch.start + likely, {name: values[likely] for name, values in known.items()}
            self.relations[rows], cells, paired = models.compare(self.left[rows], self.right[rows], known)
            # Each role keeps its best partner, if that has no better one.
            kept = np.flatnonzero(paired >= ACCEPTED)
            kept = kept[
                (lead(paired[kept], cells.row[kept]) > 0) & (lead(paired[kept], cells.column[kept]) > 0)
            ]
            numbers = rows[cells.run[kept]]
            # In twentieths, which is as fine as the labels can measure, and lets many pairs share one answer.
            twentieths = np.minimum((20 * paired[kept] * self.relatedness[numbers]).round(), 19)
            found.append(np.array([numbers, cells.left[kept], cells.right[kept], twentieths], np.int32))
        self.evidence = np.array([*_SENTENCES.values(), "They are described in related words."], object)[
            reasons
        ]
        numbers, own, other, twentieths = np.hstack(found)
        self._starts = np.searchsorted(numbers, np.arange(len(self.left) + 1))
        names, name = np.unique([name_of(role.key) for role in context.roles], return_inverse=True)
        distinct = product(names.tolist(), names.tolist(), range(20))
        pairs = np.fromiter((ArgumentPair(a, b, n / 20, "inferred") for a, b, n in distinct), object)
        self._paired = tuple(pairs[(name[own] * len(names) + name[other]) * 20 + twentieths].tolist())

    def find(self, left: Integers, right: Integers) -> Integers:
        """The numbers of pairs that are among the candidates, in either order."""
        count = len(self._context.rolesets)
        codes = np.minimum(left, right) * count + np.maximum(left, right)
        return np.asarray(np.searchsorted(self._codes, codes))

    def pairs(self, numbers: Integers) -> Iterator[tuple[ArgumentPair, ...]]:
        """Each with the probability that the rolesets are related and that it is right."""
        bounds = zip(self._starts[numbers].tolist(), self._starts[numbers + 1].tolist(), strict=True)
        return (self._paired[start:end] for start, end in bounds)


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
