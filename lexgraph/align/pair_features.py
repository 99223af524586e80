"""What is known of two rolesets together, and of a role of each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse

from lexgraph.align.context import DIMENSIONS, Context, nearest
from lexgraph.align.curated import Labels
from lexgraph.align.inventory import class_number, folded, words_of
from lexgraph.align.learning import (
    Features,
    Integers,
    Matrix,
    embedding,
    flags,
    matrix,
    numbers_of,
    pick,
    products,
    scaled,
    unit_rows,
    unit_vectors,
)
from lexgraph.align.memberships import Memberships
from lexgraph.align.scenarios import Scenarios
from lexgraph.align.verdicts import Judged
from lexgraph.keys import id_of, name_of, owner_of, role_key

NEIGHBOURS = 50
_NEGATING_PREFIXES = ("un", "de", "dis", "in", "im", "mis", "non")

# Evidence that a reader can check, with the left roleset as {0} and the right as {1}.
SENTENCES = {
    "synonyms": "WordNet has them as synonyms.",
    "antonyms": "WordNet has them as antonyms.",
    "causes": "WordNet says that {0} causes {1}.",
    "causes, reversed": "WordNet says that {1} causes {0}.",
    "hypernym": "WordNet has {0} as a kind of {1}.",
    "hypernym, reversed": "WordNet has {1} as a kind of {0}.",
    "description names it": "The description of {0} names {1}.",
    "description names it, reversed": "The description of {1} names {0}.",
    "paraphrase of a same": "They have a paraphrase in common.",
    "scenario": "Their frames are views of one situation.",
    "class tree": "They are in one VerbNet class.",
}


class PairFeatures:
    """`shared` has rows whose product says what two rolesets share; `linked` has a cell for each two."""

    def __init__(
        self,
        context: Context,
        labels: Labels,
        scenarios: Scenarios,
        judged: list[Judged],
        memberships: Memberships,
        subjects: Mapping[str, str],
    ) -> None:
        self._context = context
        links: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
        for link, probability, _ in judged:
            links[link.relation][link.subject][link.object] = probability
        self._subjects = np.array(
            [context.role_row.get(subjects.get(key, ""), -1) for key in context.row], int
        )
        self._read_rolesets(links["frame"], links["verbClass"], scenarios)
        self._read_pointers(labels)
        self._read_roles(links["frameElement"], links["thematicRole"], scenarios, memberships, labels)
        self._members = flags([a for a, own in by.items() if own] for by in _by_roleset(context, memberships))

    def candidates(self) -> Matrix:
        """A cell for each two rolesets that are worth comparing."""
        count = len(self._context.rolesets)
        rows, columns = np.repeat(np.arange(count), self._neighbours.shape[1]), self._neighbours.ravel()
        near = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (count, count))
        pointed = sum(self.linked[name] > 0.25 for name in self.linked if name not in self._too_wide)
        return near + pointed + self._members @ self._members.T

    def of_rolesets(self, left: Integers, right: Integers) -> Features:
        context, features = self._context, {}
        for name, vectors in (
            ("context", context.vectors),
            ("meaning", self._vectors),
            ("words", self._by_words),
        ):
            features[name] = products(vectors, left, vectors, right)
        # A cosine says less among many near neighbours than where there are none.
        features["locally"] = (
            features["meaning"] + features["words"] - 2 * (self._density[left] + self._density[right]) / 2
        )
        features |= {name: np.sqrt(products(rows, left, rows, right)) for name, rows in self.shared.items()}
        for name, table in self.linked.items():
            features[name] = np.minimum(pick(table, left, right), 1)
            if name in self._directed:
                features[f"{name}, reversed"] = np.minimum(pick(table, right, left), 1)
        features["same lemma"] = context.lemmas[left] == context.lemmas[right]
        for name, values in self._traits.items():
            features[f"{name}, least"] = np.minimum(values[left], values[right])
            features[f"{name}, difference"] = values[left] - values[right]
        filled, held = self._subject_metaroles, self._metaroles_held
        features["subjects alike"] = products(filled, left, filled, right)
        features["left subject in the right"] = (
            products(filled, left, held, right) - features["subjects alike"]
        )
        features["right subject in the left"] = (
            products(held, left, filled, right) - features["subjects alike"]
        )
        return features

    def of_roles(self, left: Integers, right: Integers) -> Features:
        features = {name: products(rows, left, rows, right) for name, rows in self._role_shared.items()}
        owners = self._role_owners
        for name, (filled, held, member) in self._role_bindings.items():
            same = features[f"same {name}"] = products(filled, left, filled, right)
            for side, own, other in (("left", left, right), ("right", right, left)):
                placed = products(filled, own, held, owners[other])
                features[f"{side} has another partner by {name}"] = placed - same
                features[f"{side} has none by {name}"] = (
                    products(member[0], own, member[1], owners[other]) - placed
                )
        features["paired by way of a third"] = np.minimum(pick(self._role_paths, left, right), 1)
        for name, values in self._role_numbers.items():
            features[f"same {name}"] = values[left] == values[right]
        for name, values in self._role_traits.items():
            features[f"left {name}"], features[f"right {name}"] = values[left], values[right]
            features[f"both {name}"] = values[left] * values[right]
        return features

    def _read_rolesets(
        self,
        frames: Mapping[str, dict[str, float]],
        classes: Mapping[str, dict[str, float]],
        scenarios: Scenarios,
    ) -> None:
        context, inventory = self._context, self._context.inventory

        def table(links: Mapping[str, dict[str, float]], names: Mapping[str, Iterable[str]]) -> Matrix:
            return matrix(_renamed(links.get(key, {}), names) for key in context.row)

        lineages = {key: list(inventory.lineage(key)) for key in inventory.classes}
        predicates = {
            key: ["not " * p.negated + p.name for c in own for frame in c.frames for p in frame.semantics]
            for key, own in lineages.items()
        }
        groups = {
            "frame": table(frames, {key: [key] for key in inventory.frames}),
            "scenario": table(frames, {key: [anchor] for key, anchor in scenarios.of.items()}),
            "related frames": table(
                frames, {k: [k, a, *scenarios.related_frames[k]] for k, a in scenarios.of.items()}
            ),
            "class": table(classes, {key: [key] for key in lineages}),
            "class tree": table(classes, {key: [own[-1].key] for key, own in lineages.items()}),
            "Levin class": table(
                classes, {key: [class_number(id_of(key)).split(".")[0].split("-")[0]] for key in lineages}
            ),
        }
        features = {member.key: member.features for c in inventory.classes.values() for member in c.members}
        traits = flags(
            [f for m in context.known.of(k, "classMember") for f in features[m]] for k in context.row
        )
        self.shared = {
            name: context.views[name]
            for name in (
                "description",
                "synonyms",
                "gloss",
                "hypernyms",
                "roles",
                "senses",
                "topics",
                "shape",
            )
        }
        self.shared |= {
            "predicates": unit_rows(table(classes, predicates)),
            "member features": unit_rows(traits),
        }
        for name, rows in groups.items():
            self.shared[name] = rows
            if name in ("scenario", "class tree", "related frames"):
                # Sharing says more where the group is small, and where its members are alike.
                sizes = rows.sum(axis=0)
                spread = np.linalg.norm(rows.T @ context.vectors, axis=1) / (sizes + 1)
                self.shared[f"{name}, if small"] = scaled(rows.T, (sizes + 1) ** -0.25).T.tocsr()
                self.shared[f"{name}, if tight"] = scaled(rows.T, spread).T.tocsr()
        views = [unit_rows(groups[name]) * 0.5 for name in ("scenario", "related frames", "class tree")]
        self._vectors = embedding([context.defining, context.views["senses"] * 0.6, *views], DIMENSIONS)
        # Words are near if they define the same rolesets, synsets, scenarios or classes.
        texts = [unit_rows(groups[name].T) @ context.defining for name in ("scenario", "class tree")]
        words = embedding(
            [sparse.vstack([context.defining, context.synset_words, *texts]).T], DIMENSIONS // 2
        )
        by_words = unit_vectors(context.defining @ words)
        self._by_words = unit_vectors(by_words - by_words.mean(axis=0))
        everyone = np.arange(len(context.rolesets))
        self._neighbours, cosines = nearest(
            unit_vectors(np.hstack([self._vectors, self._by_words])), everyone, NEIGHBOURS, everyone
        )
        self._density = cosines.mean(axis=1)
        subjects = [context.roles[row] if row >= 0 else None for row in self._subjects]
        self._traits = {
            name: np.array(values, float)
            for name, values in {
                "roles": context.role_counts,
                "examples": np.log1p([len(roleset.examples) for roleset in context.rolesets]),
                "framed": groups["frame"].sum(axis=1) > 0.5,
                "has a verb": [bool(words_of(roleset, "v")) for roleset in context.rolesets],
                "subject is ARG0": [bool(role and "ARG0" in role.cues) for role in subjects],
                "subject is a causer": [bool(role and _is_causer(role.words)) for role in subjects],
                "described as causing": [
                    _is_causer(r.description.lower().split()[:2]) for r in context.rolesets
                ],
            }.items()
        }

    def _read_pointers(self, labels: Labels) -> None:
        context, count = self._context, len(self._context.rolesets)
        senses, own = context.senses.multiply(context.senses > 0.2).tocsr(), context.own_words
        self.linked = {"synonyms": _off_diagonal(senses @ senses.T)}
        for name, kind in (
            ("hypernym",) * 2,
            ("antonyms", "antonym"),
            ("causes", "cause"),
            ("entails", "entailment"),
        ):
            self.linked[name] = senses @ context.pointers(kind) @ senses.T
        antonyms: dict[str, list[str]] = defaultdict(list)
        for synset in context.inventory.synsets.values():
            for other in (
                context.inventory.synsets.get(key) for kind, key in synset.pointers if kind == "antonym"
            ):
                antonyms[folded(synset.lemmas[0])] += [folded(other.lemmas[0])] if other else []
        negated = flags(
            ([w.removeprefix(p) for p in _NEGATING_PREFIXES if w.startswith(p)] for w in context.vocabulary),
            context.vocabulary,
        )
        # A word with many rolesets points to each of them only weakly.
        named = scaled(own.T, 1 / np.maximum(own.sum(axis=0), 1) ** 0.5)
        self.linked["words are antonyms"] = (
            own @ flags((antonyms[w] for w in context.vocabulary), context.vocabulary) @ named
        )
        self.linked["prefix negates it"] = own @ (negated + negated.T) @ named
        self.linked["description names it"] = context.words["description"] @ named
        self.linked["note names it"] = context.words["notes"] @ named

        def labelled(*relations: str | None) -> Matrix:
            ends = [
                (context.row[p.left], context.row[p.right]) for p in labels.pairs if p.relation in relations
            ]
            rows, columns = np.array(ends, int).reshape(-1, 2).T
            return sparse.csr_array((np.ones(len(ends), np.float32), (rows, columns)), (count, count))

        # A path through a paraphrase never runs along the pair's own label.
        relations = {
            name: labelled(name) + labelled(name).T
            for name in ("same", "converse", "opposite", "sibling", None)
        }
        relations["causes"] = labelled("causes") + labelled("caused-by").T + self.linked["causes"] / 2
        relations["opposite"] += self.linked["antonyms"] / 2
        same = relations["same"] + self.linked["synonyms"] / 2
        for relation, table in relations.items():
            self.linked[f"paraphrase of a {relation}"] = _off_diagonal(same @ table + table @ same)
        self._directed = {
            "hypernym",
            "causes",
            "entails",
            "description names it",
            "note names it",
            "paraphrase of a causes",
        }
        self._too_wide = {"note names it", "paraphrase of a None", "paraphrase of a sibling"}

    def _read_roles(
        self,
        elements: Mapping[str, dict[str, float]],
        thematic: Mapping[str, dict[str, float]],
        scenarios: Scenarios,
        memberships: Memberships,
        labels: Labels,
    ) -> None:
        context, roles = self._context, self._context.roles
        self._role_owners = np.repeat(np.arange(len(context.rolesets)), context.role_counts)
        owned = sparse.csr_array(
            (np.ones(len(roles), np.float32), (self._role_owners, np.arange(len(roles)))),
            (len(context.rolesets), len(roles)),
        )
        self._role_bindings = {}
        for name, prefix in (("participant", "fn"), ("thematic role", "vn")):
            bags: dict[str, dict[str, float]] = {role.key: {} for role in roles}
            for anchor, members in memberships.items():
                for member in members.values() if anchor.startswith(prefix) else ():
                    for binding in member.bindings:
                        bags[binding.role][role_key(anchor, binding.metarole)] = binding.confidence
            anchors = matrix({owner_of(key): value for key, value in bag.items()} for bag in bags.values())
            filled = matrix(bags.values())
            self._role_bindings[name] = filled, owned @ filled, (anchors, (owned @ anchors).sign())
        is_subject = np.isin(np.arange(len(roles)), self._subjects)
        filled = sparse.hstack([own[0] for own in self._role_bindings.values()], format="csr")
        self._subject_metaroles, self._metaroles_held = (
            owned @ scaled(filled, 1.0 * is_subject),
            owned @ filled,
        )

        lineage = {key: [key, *scenarios.related_elements.get(key, ())] for key in scenarios.participant}
        named = {key: [name_of(key), name] for key, name in scenarios.participant.items()}
        shared = {
            "related elements": matrix(_renamed(elements.get(role.key, {}), lineage) for role in roles),
            "element names": matrix(_renamed(elements.get(role.key, {}), named) for role in roles),
            "thematic names": matrix(
                {name_of(k): p for k, p in thematic.get(role.key, {}).items()} for role in roles
            ),
        } | {
            aspect: matrix(getattr(r, aspect) for r in roles)
            for aspect in ("words", "functions", "supersenses", "cues")
        }
        self._role_shared = {name: unit_rows(rows) for name, rows in shared.items()}
        self._role_shared["roles alike"] = embedding(list(self._role_shared.values()), 32)
        records = [context.inventory.roles[role.key] for role in roles]
        self._role_numbers = {
            "number": numbers_of(r.label for r in records),
            "tag": numbers_of(r.tag for r in records),
        }
        self._role_traits = {
            name: np.array(values, np.float32)
            for name, values in {
                "subject": is_subject,
                "ARG0": [role.label == "ARG0" for role in records],
                "ARG1": [role.label == "ARG1" for role in records],
                "causer": [_is_causer(role.words) for role in roles],
                "animate": [
                    role.supersenses.get("animate", 0) / (sum(role.supersenses.values()) + 1)
                    for role in roles
                ],
            }.items()
        }
        ends = [
            (context.role_row[role_key(p.left, a)], context.role_row[role_key(p.right, b)])
            for p in labels.pairs
            for a, b in p.roles
        ]
        rows, columns = np.array(ends, int).reshape(-1, 2).T
        paired = sparse.csr_array((np.ones(len(ends), np.float32), (rows, columns)), (len(roles),) * 2)
        self._role_paths = (paired + paired.T) @ (paired + paired.T)


def _by_roleset(context: Context, memberships: Memberships) -> list[dict[str, bool]]:
    found: dict[str, dict[str, bool]] = {key: {} for key in context.row}
    for anchor, members in memberships.items():
        for key in members:
            found[key][anchor] = True
    return list(found.values())


def _renamed(bag: Mapping[str, float], names: Mapping[str, Iterable[str]]) -> dict[str, float]:
    """Each name gets the greatest value of the keys that have it."""
    return {
        name: value for key, value in sorted(bag.items(), key=lambda item: item[1]) for name in names[key]
    }


def _off_diagonal(table: Matrix) -> Matrix:
    return sparse.csr_array(table - sparse.diags_array(table.diagonal()))


def _is_causer(words: Iterable[str]) -> bool:
    return any("caus" in word or word == "make" for word in words)
