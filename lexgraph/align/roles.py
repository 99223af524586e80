"""Role mapping: which element of its frame, or thematic role of its class, a role is. It may be none."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from lexgraph.align.curated import YES, Estimate, Labels, by_tree, contradicted, curated, inferred
from lexgraph.align.english import PREPOSITIONS, RoleProfile, of_elements, of_thematic_roles
from lexgraph.align.learning import (
    UNKNOWN,
    Bags,
    Cells,
    Classifier,
    Features,
    Flags,
    Floats,
    Shares,
    assignment,
    estimate,
    every_pair,
    numbers_of,
)
from lexgraph.ids import id_of, name_of, owner_of, prefix_of, role_key, shown_role
from lexgraph.model import ACCEPTED, PART_OF, SUGGESTED, Judged, Link, Relation
from lexgraph.resolve.inventory import folded, numbered

if TYPE_CHECKING:  # an edit loads this module, and has no time for SciPy and networkx
    from lexgraph.align.context import Context
    from lexgraph.align.scenarios import Scenarios

Linked = tuple[str, str]  # the keys of a roleset, and of its frame or class

_COMPARED = ("names", "words", "functions", "supersenses", "thematic")  # the bags of two profiles


class RoleModel:
    """It maps any roleset's roles to any frame's or class's. It holds all that it needs, mostly as arrays.

    Its rows are the roles of all rolesets, and then the target roles of all frames and classes.
    """

    def __init__(
        self, context: Context, labels: Labels, scenarios: Scenarios, links: Sequence[Linked]
    ) -> None:
        """It learns from those of the `links` that are labelled or, if none is, from what is stated."""
        import networkx

        inventory, english, roles = context.inventory, context.english, context.roles
        above: networkx.DiGraph[str] = networkx.DiGraph()
        above.add_nodes_from(inventory.elements)
        above.add_edges_from((key, upper) for key, own in scenarios.related_elements.items() for upper in own)
        by_owner = {
            key: list(of_elements(frame, above, english)) for key, frame in inventory.frames.items()
        } | {key: list(of_thematic_roles(inventory, key, english)) for key in inventory.classes}
        rows = [*roles, *(target for own in by_owner.values() for target in own)]
        self._keys = [row.key for row in rows]
        self._owners = {key: number for number, key in enumerate([*context.row, *by_owner])}
        self._starts = np.cumsum([0, *context.role_counts, *map(len, by_owner.values())])
        self._folds = context.role_folds.astype(np.int8)
        self._sources, self._top = inventory.sources, {key: inventory.top(key) for key in inventory.classes}
        self._bags = {name: Bags(getattr(row, name) for row in rows) for name in _COMPARED}
        self._vectors = {name: bags.unit() for name, bags in self._bags.items()}
        self._of_role, self._of_target = _facts_of_roles(roles), _facts_of_targets(rows)
        self._alternatives = Bags(_alternatives(key, context, scenarios) for key in self._keys)
        self._keep_stated(context)
        self._keep_labels(context, labels)
        self._train(context, list(dict.fromkeys(links)))

    def parts(self, links: Sequence[Linked]) -> dict[Linked, list[Judged]]:
        """The links of the roles, under each link that a review accepts."""
        return self.judge(dict.fromkeys(links, 1.0))

    def judge(self, links: dict[Linked, float]) -> dict[Linked, list[Judged]]:
        """The same, given each link's probability. That of a role's link takes the whole link as given."""
        labelled = {keys: self._labelled(*keys) for keys in links}
        asked = [keys for keys, own in labelled.items() if len(own) < len(self._rows(keys[0]))]
        cells = self._cells(asked)
        found = self._classifier.probabilities(self._features(cells), [cells.row, cells.column])[:, 1]
        stops = np.searchsorted(cells.run, np.arange(1, len(asked) + 1))
        tables = dict(zip(asked, np.split(found, stops), strict=False))
        return {
            keys: list(self._links(*keys, certainty, labelled[keys], tables.get(keys)))
            for keys, certainty in links.items()
        }

    def _links(
        self, key: str, owner: str, certainty: float, labelled: dict[str, str], found: Floats | None
    ) -> Iterator[Judged]:
        relation: Relation = "frameElement" if prefix_of(owner) == "fn" else "thematicRole"
        roles, targets = self._rows(key), self._rows(owner)
        table = np.zeros((0, 0)) if found is None else found.reshape(len(roles), len(targets))
        keys, chosen = self._keys[targets.start : targets.stop], dict(assignment(table))
        for number, row in enumerate(roles):
            role = self._keys[row]
            stated = [
                Link(role, relation, target, *self._statements[int(statement)][3:])
                for target, statement in self._stated[row].items()
                if target in keys
            ]
            if role in labelled:
                yield from self._by_label(role, relation, owner, certainty, labelled, stated)
                continue
            standing = False
            for link in stated:
                probability = float(table[number, keys.index(link.object)])
                if probability < SUGGESTED and self._has_labels:
                    claim = f"{shown_role(role)} is not {id_of(link.object)}"
                    yield contradicted(link, f"By its description and examples, {claim}.")
                else:
                    standing |= probability >= ACCEPTED
                    yield Judged(link, probability)
            if number in chosen and not standing:
                target, best = keys[chosen[number]], float(table[number, chosen[number]])
                is_free = target not in (*labelled.values(), *(link.object for link in stated))
                if is_free and best * certainty >= SUGGESTED:
                    guess = Estimate(best * certainty, self._in_common(row, targets[chosen[number]]))
                    yield Judged(inferred(role, relation, target, guess, "role model", self._sources), best)

    def _by_label(
        self,
        role: str,
        relation: Relation,
        owner: str,
        certainty: float,
        labelled: dict[str, str],
        stated: list[Link],
    ) -> Iterator[Judged]:
        """A role may be the `Message` in one use and the `Topic` in another, so a second link can stand."""
        target, confidence = labelled[role], self._confidence[relation]
        label = f"A curated label says that {shown_role(role)} is "
        label += f"{id_of(target)}." if target else f"no role of {id_of(owner)}."
        for link in stated:
            if link.object == target:
                yield Judged(link, confidence)
            elif target and link.object not in labelled.values() and self._may_alternate(link.object, target):
                yield Judged(link, SUGGESTED)
            else:
                yield contradicted(link, label)
        if target and target not in [link.object for link in stated]:
            yield Judged(curated(role, relation, target, label, round(confidence * certainty, 3)), confidence)

    def _may_alternate(self, one: str, other: str) -> bool:
        start = self._rows(owner_of(one)).start
        ours, theirs = (self._alternatives[self._keys.index(key, start)] for key in (one, other))
        return not ours.keys().isdisjoint(theirs)

    def _in_common(self, row: int, target: int) -> str:
        """What a reader can check of why a role maps to a target, as a sentence."""

        def shared(name: str) -> dict[str, float]:
            ours, theirs = self._bags[name][row], self._bags[name][target]
            return {word: value * theirs[word] for word, value in ours.items() if word in theirs}

        reasons = [f"are called “{word}”" for word in shared("names")][:1]
        if functions := shared("functions"):
            best = max(functions, key=functions.__getitem__)
            reasons.append(f"follow “{best}”" if best in PREPOSITIONS else f"occur as the {best}")
        reasons += [f"are a kind of {name.title()}" for name in shared("thematic")][:1]
        return f"Both {' and '.join(reasons)}." if reasons else "Roles with a like description map to it."

    def _rows(self, owner: str) -> range:
        return range(*self._starts[self._owners[owner] : self._owners[owner] + 2].tolist())

    def _labelled(self, key: str, owner: str) -> dict[str, str]:
        """By the label of a link, if it has one: each numbered role's target, or an empty string for none."""
        labelled_owner, pairs = self._labels.get(f"{key} {self._top.get(owner, owner)}", (owner, ()))
        own = {role_key(key, role): name and role_key(owner, name) for role, name in pairs}
        if labelled_owner == owner:
            return own
        # Another class of the tree may have a role more or less than the labelled one.
        targets = [self._keys[row] for row in self._rows(owner)]
        return {role: target for role, target in own.items() if target in targets}

    def _cells(self, links: Sequence[Linked]) -> Cells:
        """Each role of each link's roleset against each target role of its frame or class."""
        ours, theirs = (np.array([self._owners[keys[side]] for keys in links], int) for side in (0, 1))
        sizes = np.diff(self._starts)
        return every_pair(self._starts[ours], sizes[ours], self._starts[theirs], sizes[theirs])

    def _features(self, cells: Cells) -> Features:
        left, right = cells.left, cells.right
        features: Features = {name: bags.products(left, right) for name, bags in self._vectors.items()}
        features |= {name: values[left] for name, values in self._of_role.items()}
        features |= {name: values[right] for name, values in self._of_target.items()}
        if self._has_labels:  # without them, what is stated is the answer
            is_stated = self._is_stated(cells)
            count = np.bincount(cells.row, is_stated)[cells.row]
            features |= {"stated": is_stated / np.maximum(count, 1), "links stated": count}
        # How often roles with the same cues map to the target, as compared with the role's other targets.
        for cue, shares in self._shares.items():
            by_kind = shares.of(self._cues[cue], self._folds, left, self._kinds[:, right])
            for kind, share in zip(("itself", "its name"), by_kind, strict=True):
                total = np.bincount(cells.row, share**2)[cells.row]
                features[f"{cue}, {kind}"] = share / np.sqrt(total + 1e-5)
        return features

    def _is_stated(self, cells: Cells) -> Flags:
        return self._stated.pick(cells.left, cells.right) > 0

    def _keep_stated(self, context: Context) -> None:
        """Stated links differ in little but their two keys. By target, a role keeps a number for the rest."""
        numbers: dict[Link, int] = {Link("", "frame", "", "stated", ()): 0}  # 0 is for no link
        self._stated = Bags(
            (
                {
                    target: numbers.setdefault(Link("", "frame", "", *link[3:]), len(numbers))
                    for relation in PART_OF.values()
                    for target, link in context.known.of(role.key, relation).items()
                }
                for role in context.roles
            ),
            self._keys,
        )
        self._statements = list(numbers)

    def _keep_labels(self, context: Context, labels: Labels) -> None:
        """By roleset and frame or top class: what was labelled, and each role's target, by their names."""
        self._confidence = {relation: labels.confidence(relation) for relation in PART_OF.values()}
        self._labels: dict[str, tuple[str, tuple[tuple[str, str], ...]]] = {}
        distinct: dict[object, tuple[str, tuple[tuple[str, str], ...]]] = {}  # a pickle holds each once
        frames, classes = labels.links_to("fn"), labels.links_to("vn")
        for key, roleset in context.inventory.rolesets.items():
            unmapped = {name_of(role.key): "" for role in numbered(roleset)}
            for top, label in (
                frames.get(key, {}) | by_tree(context.inventory, classes.get(key, {}))
            ).items():
                if label.verdict in YES:
                    kept = label.target, tuple((unmapped | dict(label.roles)).items())
                    self._labels[f"{key} {top}"] = distinct.setdefault(kept, kept)

    def _train(self, context: Context, links: list[Linked]) -> None:
        labelled = {keys: own for keys in links if (own := self._labelled(*keys))}
        self._has_labels = bool(labelled)
        cells = self._cells(list(labelled) or links)
        if labelled:
            row = {key: number for number, key in enumerate(self._keys)} | {"": len(self._keys)}
            dues = [
                row[own[role]] if (role := self._keys[number]) in own else UNKNOWN
                for (key, owner), own in labelled.items()
                for number in self._rows(key)
            ]
            target = np.array(dues, int)[cells.row]
            answers = np.where(target == UNKNOWN, UNKNOWN, target == cells.right)
        else:
            is_stated = self._is_stated(cells)
            answers = np.where(np.bincount(cells.row, is_stated)[cells.row] > 0, is_stated, UNKNOWN)
        wordings = numbers_of(context.inventory.roles[key].description.casefold() for key in context.role_row)
        self._cues = {name: self._bags[name] for name in ("functions", "supersenses", "thematic")} | {
            "words": self._vectors["words"],
            "cues": Bags(role.cues for role in context.roles),
            "wording": Bags({str(number): 1} for number in wordings.tolist()),
        }
        # A target counts as itself anywhere in its tree of classes, and as its name anywhere in its lexicon.
        names = [(owner_of(key), folded(name_of(key))) for key in self._keys]
        itself = numbers_of((self._top.get(owner, owner), name) for owner, name in names)
        self._kinds = np.array([itself, numbers_of((owner[:2], name) for owner, name in names)], np.int32)
        examples, due = cells.left[answers == 1].astype("i"), self._kinds[:, cells.right[answers == 1]]
        self._shares = {cue: Shares(cues, self._folds, examples, due) for cue, cues in self._cues.items()}
        rivals = [cells.row, cells.column]
        self._classifier = Classifier(self._features(cells), answers, self._folds[cells.left], rivals)


def _facts_of_roles(roles: list[RoleProfile]) -> Features:
    cues = {cue: np.array([cue in role.cues for role in roles]) for cue in ("ARG0", "ARG1", "ARG2", "lowest")}
    return cues | {f"role as {function}": _share_as(function, roles) for function in ("subject", "object")}


def _facts_of_targets(targets: list[RoleProfile]) -> Features:
    """`mentioned 0` is the core element that the frame's definition names first."""
    cues = ("Core", "Peripheral", "thematic role", "mentioned 0", "mentioned 1")
    return {
        **{cue: np.array([cue in target.cues for target in targets]) for cue in cues},
        **{f"target as {function}": _share_as(function, targets) for function in ("subject", "object")},
        "target in sentences": np.log1p([sum(target.functions.values()) for target in targets], dtype="f"),
    }


def _share_as(function: str, rows: list[RoleProfile]) -> Floats:
    return np.array([row.functions.get(function, 0) / (sum(row.functions.values()) + 1) for row in rows], "f")


def _alternatives(key: str, context: Context, scenarios: Scenarios) -> dict[str, float]:
    """Two elements of a frame are alternatives if they are one participant, or are in one core set."""
    if key not in scenarios.participant:
        return {}
    core_sets = enumerate(context.inventory.frames[owner_of(key)].core_sets)
    return dict.fromkeys([scenarios.participant[key], *(f"set {n}" for n, own in core_sets if key in own)], 1)


def subjects(context: Context, labels: Labels) -> dict[str, str]:
    """By roleset, the key of the role that is its subject: by its label, or else by a model of the labels."""
    owners = [owner_of(role.key) for role in context.roles]
    due = {key: role_key(key, label.subject) for key, label in labels.rolesets.items()}
    answers = [
        role == due[key] if key in due else UNKNOWN
        for role, key in zip(context.role_row, owners, strict=True)
    ]
    cues = ("ARG0", "ARG1", "lowest", "tag PAG", "tag PPT", "tag CAU", "verb-er", "verb-ing", "verb-ed")
    features: Features = {cue: [cue in role.cues for role in context.roles] for cue in cues}
    features |= {f: [role.functions.get(f, 0) for role in context.roles] for f in ("subject", "object")}
    features["causer"] = [any(word.startswith("caus") for word in role.words) for role in context.roles]
    found = estimate(features, np.array(answers, int), context.role_folds, [numbers_of(owners)])
    best: dict[str, tuple[float, bool, str]] = {}
    for role, key, probability in zip(context.roles, owners, found.tolist(), strict=True):
        best[key] = max(best.get(key, (0, False, "")), (probability, "lowest" in role.cues, role.key))
    return {key: role for key, (_, _, role) in best.items()} | due
