"""Role mapping: which element of its frame, or thematic role of its class, a role is. It may be none."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lexgraph.align import profiles
from lexgraph.align.context import Context
from lexgraph.align.curated import YES, Labels
from lexgraph.align.inventory import folded, words_of
from lexgraph.align.learning import (
    ACCEPTED,
    SUGGESTED,
    UNKNOWN,
    Features,
    Floats,
    Integers,
    assignment,
    estimate,
    every_pair,
    flags,
    learnt_share,
    matrix,
    numbers_of,
    products,
    unit_rows,
)
from lexgraph.align.profiles import Profile
from lexgraph.align.scenarios import Scenarios
from lexgraph.align.verdicts import Estimate, Judged, by_tree, contradicted, curated, inferred
from lexgraph.keys import id_of, name_of, owner_of, role_key
from lexgraph.model import Link, Relation

PART_OF: dict[Relation, Relation] = {"frame": "frameElement", "verbClass": "thematicRole"}

_Ends = tuple[str, str]  # a roleset, and its frame or class


class _Rows(NamedTuple):
    """Each role of a link's roleset against each role of its target."""

    link: Integers
    role: Integers
    target: Integers


class RoleMapper:
    """Estimates once for all the links that may hold, so that judging some of them again needs no model."""

    def __init__(
        self, context: Context, labels: Labels, scenarios: Scenarios, links: Iterable[_Ends]
    ) -> None:
        self._context, self._labels, self._scenarios = context, labels, scenarios
        self._links = list(dict.fromkeys(links))
        self._labelled = dict(self._read_labels())
        by_owner = {owner: self._profiles(owner) for owner in dict.fromkeys(o for _, o in self._links)}
        self._targets = [target for own in by_owner.values() for target in own]
        sizes = {owner: len(own) for owner, own in by_owner.items()}
        starts = dict(zip(sizes, np.cumsum([0, *sizes.values()]).tolist(), strict=False))
        rolesets = np.array([context.row[key] for key, _ in self._links], int)
        rows = _Rows(
            *every_pair(
                context.first_role[rolesets],
                context.role_counts[rolesets],
                *(np.array([values[owner] for _, owner in self._links], int) for values in (starts, sizes)),
            )
        )
        found = self._estimate(rows) if len(rows.link) else np.zeros(0)
        ends = np.searchsorted(rows.link, np.arange(len(self._links) + 1))
        self._tables = {
            (key, owner): found[start:end].reshape(context.role_counts[context.row[key]], sizes[owner])
            for (key, owner), start, end in zip(self._links, ends, ends[1:], strict=False)
        }
        self._targets_of = by_owner

    def judge(self, whole: Judged) -> Iterator[Judged]:
        """The links of the roles, under a link that holds. A probability here takes that link as given."""
        key, owner, relation = whole.link.subject, whole.link.object, PART_OF[whole.link.relation]
        context, table, targets = self._context, self._tables[key, owner], self._targets_of[owner]
        first = context.first_role[context.row[key]]
        roles = context.roles[first : first + len(table)]
        labelled = self._labelled.get((key, owner))
        column = {target.key: number for number, target in enumerate(targets)}
        chosen = dict(assignment(table)) if labelled is None or len(labelled) < len(roles) else {}
        taken = {target for target in (labelled or {}).values() if target}
        for row, role in enumerate(roles):
            stated = [k for t, k in context.known.of(role.key, relation).items() if owner_of(t) == owner]
            if labelled is not None and role.key in labelled:
                yield from self._by_label(whole, role.key, labelled[role.key], stated, taken)
                continue
            best = table[row, chosen[row]] if row in chosen else 0
            standing = False
            for link in stated:
                probability = float(table[row, column[link.object]])
                if probability < SUGGESTED and self._labelled:
                    rival = f"is rather {name_of(targets[chosen[row]].key)}" if best >= ACCEPTED else "is not"
                    yield contradicted(
                        link,
                        f"By its description and its examples, {_named(role.key)} {rival}{'' if best >= ACCEPTED else ' ' + name_of(link.object)}.",
                    )
                else:
                    standing |= probability >= ACCEPTED
                    yield Judged(link, probability)
            target = targets[chosen[row]] if row in chosen else None
            if target and not standing and target.key not in (*taken, *(link.object for link in stated)):
                found = Estimate(float(best) * _certainty(whole), profiles.in_common(role, target))
                link = inferred(
                    role.key, relation, target.key, found, "role model", context.inventory.sources
                )
                yield Judged(link, float(best))

    def _by_label(
        self, whole: Judged, role: str, target: str, stated: list[Link], taken: set[str]
    ) -> Iterator[Judged]:
        """A role may be the `Message` in one use and the `Topic` in another, so a second link can stand."""
        relation = PART_OF[whole.link.relation]
        confidence = self._labels.confidence(relation)
        label = f"A curated label says that {_named(role)} is "
        label += f"{id_of(target)}." if target else f"no role of {id_of(whole.link.object)}."
        for link in stated:
            if link.object == target:
                yield Judged(link, confidence)
            elif target and link.object not in taken and self._are_alternatives(link.object, target):
                yield Judged(link, SUGGESTED)
            else:
                yield contradicted(link, label)
        if target and target not in [link.object for link in stated]:
            both = round(confidence * _certainty(whole), 3)
            yield Judged(curated(role, relation, target, label, both), confidence)

    def _are_alternatives(self, one: str, other: str) -> bool:
        frame, participant = self._context.inventory.frames.get(owner_of(one)), self._scenarios.participant
        if not frame:
            return False
        return participant[one] == participant[other] or any({one, other} <= set(s) for s in frame.core_sets)

    def _read_labels(self) -> Iterator[tuple[_Ends, dict[str, str]]]:
        """For each labelled link, each numbered role's target, or an empty string for none."""
        inventory, frames, classes = self._context.inventory, *map(self._labels.links_to, ("fn", "vn"))
        for key, owner in self._links:
            if owner in inventory.frames:
                label, names = frames.get(key, {}).get(owner), None
            else:
                label = by_tree(inventory, classes.get(key, {})).get(inventory.top(owner))
                names = {role.name for role in inventory.classes[owner].roles}
            if label and label.verdict in YES:
                own = {r.key: "" for r in inventory.rolesets[key].roles if not r.label.startswith("ARGM")}
                own |= {role_key(key, role): role_key(owner, name) for role, name in label.roles}
                if names is not None and label.target != owner:
                    # Another class of the tree may have a role more or less than the labelled one.
                    own = {role: target for role, target in own.items() if name_of(target) in names}
                yield (key, owner), own

    def _profiles(self, owner: str) -> list[Profile]:
        inventory, english = self._context.inventory, self._context.english
        if frame := inventory.frames.get(owner):
            return list(profiles.of_elements(frame, self._scenarios.related_elements, english))
        return list(profiles.of_thematic_roles(inventory, owner, english))

    def _estimate(self, rows: _Rows) -> Floats:
        """Without labels, the sources' own links are the examples."""
        context, known = self._context, self._context.known
        keys = [
            (context.roles[r].key, self._targets[t].key)
            for r, t in zip(rows.role.tolist(), rows.target.tolist(), strict=True)
        ]
        stated = {
            (role.key, t) for role in context.roles for r in PART_OF.values() for t in known.of(role.key, r)
        }
        is_stated = np.array([pair in stated for pair in keys])
        role_in_link = rows.link * len(context.roles) + rows.role
        rivals = [
            np.unique(group, return_inverse=True)[1]
            for group in (role_in_link, rows.link * len(self._targets) + rows.target)
        ]
        stated_count = np.bincount(rivals[0], is_stated)[rivals[0]]
        if self._labelled:
            due = {(role, owner): t for (_, owner), own in self._labelled.items() for role, t in own.items()}
            wanted = [
                due.get((role, self._links[link][1]))
                for (role, _), link in zip(keys, rows.link.tolist(), strict=True)
            ]
            answers = np.array(
                [UNKNOWN if w is None else w == t for w, (_, t) in zip(wanted, keys, strict=True)], int
            )
        else:
            answers = np.where(stated_count > 0, is_stated, UNKNOWN)
        features = self._by_likeness(rows) | self._by_examples(rows, answers == 1)
        through = {
            (role.key, element)
            for role in context.roles
            for thematic in known.of(role.key, "thematicRole")
            for element in known.of(thematic, "frameElement")
        }
        features["by way of VerbNet"] = [pair in through for pair in keys]
        if self._labelled:
            features |= {"stated": is_stated / np.maximum(stated_count, 1), "links stated": stated_count}
        return estimate(features, answers, context.role_folds[rows.role], rivals)

    def _by_likeness(self, rows: _Rows) -> Features:
        roles, targets = self._context.roles, self._targets
        features: Features = {}
        for aspect in ("names", "words", "functions", "supersenses", "thematic"):
            vectors = unit_rows(matrix(getattr(profile, aspect) for profile in (*roles, *targets)))
            features[aspect] = products(vectors, rows.role, vectors, rows.target + len(roles))
        for function in ("subject", "object"):
            for side, own, at in (("role", roles, rows.role), ("target", targets, rows.target)):
                shares = [p.functions.get(function, 0) / (sum(p.functions.values()) + 1) for p in own]
                features[f"{side} as {function}"] = np.array(shares)[at]
        features["target in sentences"] = np.log1p([sum(t.functions.values()) for t in targets])[rows.target]
        for cue in ("Core", "Peripheral", "thematic role", "mentioned 0", "mentioned 1"):
            features[cue] = np.array([cue in target.cues for target in targets])[rows.target]
        for cue in ("ARG0", "ARG1", "ARG2", "lowest"):
            features[cue] = np.array([cue in role.cues for role in roles])[rows.role]
        return features | self._by_valence(rows)

    def _by_valence(self, rows: _Rows) -> Features:
        """FrameNet's table for the very verb, since the verbs of one frame differ in what is their object."""
        inventory, roles = self._context.inventory, self._context.roles
        bags: dict[tuple[int, str], Mapping[str, float]] = {}
        for number, (key, owner) in enumerate(self._links):
            units = (
                u
                for w in words_of(inventory.rolesets[key], "v")
                for f, u in inventory.units.get(w, ())
                if f.key == owner
            )
            for name, counts in profiles.valence_functions(way for u in units for way in u.valence).items():
                bags[number, role_key(owner, name)] = {function: n**0.5 for function, n in counts.items()}
        row = {ends: number for number, ends in enumerate(bags, len(roles) + 1)}
        cells = zip(rows.link.tolist(), rows.target.tolist(), strict=True)
        at = np.array([row.get((link, self._targets[target].key), len(roles)) for link, target in cells])
        vectors = matrix([*(role.functions for role in roles), {}, *bags.values()])
        units = unit_rows(vectors)
        weight = vectors.sum(axis=1)[at]
        return {
            "functions with this verb": products(units, rows.role, units, at),
            "share with this verb": weight / (np.bincount(rows.link, weight)[rows.link] + 1),
        }

    def _by_examples(self, rows: _Rows, is_right: NDArray[np.bool_]) -> Features:
        """Where like roles went: to this very target, to one of its name, or to one that is described like it."""
        context, inventory = self._context, self._context.inventory
        cues = {
            a: matrix(getattr(r, a) for r in context.roles)
            for a in ("words", "functions", "supersenses", "thematic", "cues")
        }
        cues["words"] = unit_rows(cues["words"])
        cues["wording"] = flags([inventory.roles[role.key].description.casefold()] for role in context.roles)
        trees = (
            inventory.top(o) if (o := owner_of(t.key)) in inventory.classes else o for t in self._targets
        )
        kinds = {
            "itself": numbers_of(
                (tree, name_of(t.key)) for tree, t in zip(trees, self._targets, strict=True)
            ),
            "its name": numbers_of((t.key[:2], folded(name_of(t.key))) for t in self._targets),
            "its ancestor": numbers_of((t.key[:2], [*t.thematic][-1]) for t in self._targets),
        }
        features: Features = {}
        for kind, numbers in kinds.items():
            at, shape = numbers[rows.target], (len(context.roles), numbers.max() + 1)
            right = sparse.csr_array((np.ones(is_right.sum()), (rows.role[is_right], at[is_right])), shape)
            for aspect, table in cues.items():
                share = learnt_share(table, right, context.role_folds, rows.role, at)
                group = rows.link * len(context.roles) + rows.role
                total = np.bincount(np.unique(group, return_inverse=True)[1], share**2)
                features[f"{aspect}, {kind}"] = share / np.sqrt(
                    total[np.unique(group, return_inverse=True)[1]] + 1e-5
                )
        return features


def subjects(context: Context, labels: Labels) -> dict[str, str]:
    """By roleset, the key of the role that is its subject: by its label, or else by a model of the labels."""
    owners = [owner_of(role.key) for role in context.roles]
    due = {key: role_key(key, label.subject) for key, label in labels.rolesets.items()}
    answers = [
        role.key == due[key] if key in due else UNKNOWN
        for role, key in zip(context.roles, owners, strict=True)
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


def _certainty(whole: Judged) -> float:
    return 1.0 if whole.link.origin == "reviewed" else whole.probability


def _named(role: str) -> str:
    return f"{id_of(owner_of(role))} {name_of(role)}"
