"""How alike a frameset and an English roleset are in their wording and their sets of roles."""

import math
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from rapidfuzz import fuzz

from lexgraph.align.finnish.choice import Features
from lexgraph.align.finnish.glosses import clauses, phrase_of
from lexgraph.align.finnish.wording import Bag, Wording, likeness, without
from lexgraph.align.inventory import numbered
from lexgraph.model import Alignment, Lexicon


class Profile(NamedTuple):
    """What is compared of a roleset, in either language."""

    verbs: tuple[str, ...]
    stem: str  # of its first verb
    stems: set[str]  # of its one-word aliases too
    description: Bag
    clauses: list[Bag]  # of the description
    roles: dict[str, Bag]  # by label
    all_roles: Bag


class Profiles:
    def __init__(self, lexicon: Lexicon, alignment: Alignment, wording: Wording) -> None:
        self._wording = wording
        self._rolesets = {roleset.key: roleset for roleset in lexicon.rolesets}
        self._classed = {link.subject for link in alignment.links if link.relation == "verbClass"}
        # The framesets were written against an older release, whose rolesets often had fewer roles.
        releases = {
            statement.object.version for statement in lexicon.statements if statement.source == "finnish"
        }
        self._former_labels: dict[str, list[set[str]]] = defaultdict(list)
        for former in alignment.former_rolesets:
            if former.release in releases and former.pos == "v":
                labels = {label for label, _ in former.arguments if not label.startswith("ARGM")}
                self._former_labels[former.current].append(labels)
        self.of = cache(self._profile)
        self._standings = cache(self._standing)

    def compare(self, frameset: str, english: str, out_of_sync: bool) -> Features:
        """Features that go by argument numbers have weights of their own where the numbers may differ."""
        own, other = self.of(frameset), self.of(english)
        alike = [
            likeness(bag, other.roles[label]) for label, bag in own.roles.items() if label in other.roles
        ]
        apart = self._roles_apart(own, english)
        by_number = {
            "roles alike": sum(alike) / max(len(own.roles), 1),
            "copied roles": sum(value > 0.75 for value in alike) / max(len(own.roles), 1),
            "same roles": not apart,
            "roles apart": apart,
            "extra roles": len(alike) < len(own.roles),
        }
        features = self._standings(english) | {
            **{f"{name}, out of sync" if out_of_sync else name: value for name, value in by_number.items()},
            "descriptions alike": likeness(own.description, other.description),
            # Every sense of a verb repeats the verb, so the other words are what tells them apart.
            "other role words alike": likeness(without(own.all_roles, other.stem), other.all_roles),
            "verb in roles": not other.stems.isdisjoint(own.all_roles),
        }
        if features["descriptions alike"]:
            mine, theirs = ([without(bag, other.stem) for bag in one.clauses] for one in (own, other))
            features["a clause alike"] = max((likeness(a, b) for a in mine for b in theirs), default=0)
        if len(own.verbs[0]) > 6 and fuzz.ratio(own.verbs[0][:-3], other.verbs[0]) > 66:
            features["loanword"] = 1
        return features

    def has_same_roles(self, frameset: str, english: str) -> bool:
        return not self._roles_apart(self.of(frameset), english)

    def _roles_apart(self, own: Profile, english: str) -> int:
        role_sets = [set(self.of(english).roles), *self._former_labels.get(english, ())]
        return min(len(own.roles.keys() ^ labels) for labels in role_sets)

    def _profile(self, key: str) -> Profile:
        roleset, bag = self._rolesets[key], self._wording.bag
        roles = {role.label: role.description for role in numbered(roleset)}
        lemmas = [alias.lemma for alias in roleset.aliases if alias.pos in ("v", "m")] or [roleset.lemma]
        verbs = tuple(map(phrase_of, sorted(lemmas, key=lambda lemma: lemma != roleset.lemma)))
        stem = self._wording.stem(verbs[0].partition(" ")[0])
        return Profile(
            verbs,
            stem,
            {stem, *(self._wording.stem(alias.lemma) for alias in roleset.aliases if not alias.argument)},
            bag(roleset.description),
            [bag(clause) for clause in clauses(roleset.description)],
            {label: bag(description) for label, description in roles.items()},
            bag(" ".join(roles.values())),
        )

    def _standing(self, key: str) -> Features:
        """How central a sense of its verb an English roleset is."""
        roleset = self._rolesets[key]
        number = roleset.id.rpartition(".")[2]
        return {
            "sense number": math.log(max(int(number), 1) if number.isdecimal() and len(number) < 4 else 99),
            "examples": math.log1p(len(roleset.examples)),
            "has a class": key in self._classed,
            "in the older release": key in self._former_labels,
            "no verb": not any(alias.pos == "v" for alias in roleset.aliases),
        }
