"""Role mapping: which element of its frame, or thematic role of its class, a role is. It may be none."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from lexgraph.align import profiles
from lexgraph.align.context import Context
from lexgraph.align.curated import YES, Labels
from lexgraph.align.learning import UNKNOWN, Features, Floats, assignment, estimate, numbers_of
from lexgraph.align.role_features import RoleFeatures
from lexgraph.align.scenarios import Scenarios
from lexgraph.align.verdicts import Estimate, by_tree, contradicted, curated, inferred
from lexgraph.ids import id_of, name_of, owner_of, role_key, shown_role
from lexgraph.model import ACCEPTED, PART_OF, SUGGESTED, Judged, Link

_Ends = tuple[str, str]  # a roleset, and its frame or class


class RoleMapper:
    """Estimates once for all the links that may hold, so that judging some of them again needs no model."""

    def __init__(
        self, context: Context, labels: Labels, scenarios: Scenarios, links: Iterable[_Ends]
    ) -> None:
        self._context, self._labels, self._scenarios = context, labels, scenarios
        self._links = list(dict.fromkeys(links))
        self._labelled = dict(self._read_labels())
        features = RoleFeatures(context, scenarios, self._links)
        self._targets_of, runs = features.targets_of, features.cells.run
        found = self._estimate(features) if len(runs) else np.zeros(0)
        ends = np.searchsorted(runs, np.arange(len(self._links) + 1))
        self._tables = {
            (key, owner): found[start:end].reshape(
                context.role_counts[context.row[key]], len(self._targets_of[owner])
            )
            for (key, owner), start, end in zip(self._links, ends, ends[1:], strict=False)
        }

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
                    claim = f"{shown_role(role.key)} is not {id_of(link.object)}"
                    yield contradicted(link, f"By its description and examples, {claim}.")
                else:
                    standing |= probability >= ACCEPTED
                    yield Judged(link, probability)
            target = targets[chosen[row]] if row in chosen else None
            if target and not standing and target.key not in (*taken, *(link.object for link in stated)):
                found = Estimate(float(best) * _certainty(whole), profiles.in_common(role, target))
                if found.probability < SUGGESTED:
                    continue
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
        label = f"A curated label says that {shown_role(role)} is "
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

    def _estimate(self, rows: RoleFeatures) -> Floats:
        """Without labels, the sources' own links are the examples."""
        context, known, cells = self._context, self._context.known, rows.cells
        stated = {
            r.key: [t for part in PART_OF.values() for t in known.of(r.key, part)] for r in context.roles
        }
        is_stated = rows.among(stated)
        stated_count = np.bincount(cells.row, is_stated)[cells.row]
        features = rows.by_similarity()
        if self._labelled:
            right: dict[str, list[str]] = defaultdict(list)
            judged: dict[str, list[str]] = defaultdict(list)
            for (_, owner), own in self._labelled.items():
                for role, target in own.items():
                    right[role].append(target)
                    judged[role] += [target.key for target in self._targets_of[owner]]
            answers = np.where(rows.among(judged), rows.among(right), UNKNOWN)
            features |= {"stated": is_stated / np.maximum(stated_count, 1), "links stated": stated_count}
        else:
            answers = np.where(stated_count > 0, is_stated, UNKNOWN)
        features |= rows.by_examples(answers == 1)
        return estimate(features, answers, context.role_folds[cells.left], [cells.row, cells.column])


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
