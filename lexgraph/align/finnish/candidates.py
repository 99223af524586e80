"""The English rolesets that may translate a frameset, each with the evidence for it as named features."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import NamedTuple

from rapidfuzz import fuzz

from lexgraph.align.finnish.choice import Features
from lexgraph.align.finnish.dictionary import Dictionary, Entry
from lexgraph.align.finnish.glosses import Glossary, clauses, phrase_of
from lexgraph.align.finnish.roles import RoleMatcher
from lexgraph.align.finnish.wording import Bag, Wording, likeness
from lexgraph.model import Lexicon, Link, Roleset, Synset

MOST_DICTIONARY_VERBS = 6


class Candidate(NamedTuple):
    english: Roleset
    features: Features
    clause: str  # of the description, that names it
    synset: Synset | None  # that holds both verbs


class _Profile(NamedTuple):
    """What is compared of a roleset, in either language."""

    description: Bag
    roles: dict[str, Bag]  # numbered ones, by label
    all_roles: Bag
    verbs: tuple[str, ...]


class Candidates:
    def __init__(
        self, lexicon: Lexicon, links: Iterable[Link], wording: Wording, matcher: RoleMatcher
    ) -> None:
        self._wording, self._matcher = wording, matcher
        self._rolesets = {roleset.key: roleset for roleset in lexicon.rolesets}
        english = [roleset for roleset in lexicon.rolesets if roleset.key.startswith("pb:")]
        known = (lemma for synset in lexicon.synsets for lemma in synset.lemmas)
        self._glossary = Glossary(english, wording, known)
        self.dictionary = Dictionary(lexicon)
        self._senses: dict[str, set[str]] = defaultdict(set)
        for link in links:
            if link.relation == "synset" and link.status == "accepted":
                self._senses[link.subject].add(link.object)
        self._batches = Counter(roleset.batch for roleset in lexicon.rolesets if roleset.batch)
        self._profile = cache(self._profile_of)
        self._standing = cache(self._standing_of)

    def is_borrowed(self, frameset: Roleset) -> bool:
        """Whether its description and tags may have been written for another verb, of its batch or original."""
        if frameset.copy_group:
            return True
        return frameset.seed != frameset.lemma if frameset.seed else self._batches[frameset.batch] > 1

    def of(self, frameset: Roleset, also: Iterable[Roleset] = ()) -> dict[str, Candidate]:
        """Those that its description or FinnWordNet offers. Any in `also` is weighed too."""
        found: dict[str, Features] = defaultdict(dict)
        named_by: dict[str, str] = {}
        english, finnish = clauses(frameset.description), clauses(frameset.native_description.lower())
        for position, clause in enumerate(english):
            for how, roleset in self._glossary.offers(clause):
                features = found[roleset.key]
                if not features or (how == "whole" and "first whole" not in features):
                    features[f"{'later' if position else 'first'} {how}"] = 1
                    named_by[roleset.key] = clause
                # "Categorize, class" beside "Luokitella, luokittaa": luokittaa is class.
                if (
                    how != "aside"
                    and len(english) > 1
                    and finnish[position : position + 1] == [frameset.lemma]
                ):
                    features["beside its lemma"] = 1
        entries = self.dictionary.translations(frameset.lemma)
        offered = [
            r for verb in islice(entries, MOST_DICTIONARY_VERBS) for r in self._glossary.verbs.get(verb, ())
        ]
        for roleset in (*offered, *also):
            found.setdefault(roleset.key, {})
        glossed = [self.dictionary.translations(clause) for clause in finnish if clause != frameset.lemma]
        candidates = {}
        for key, features in found.items():
            synset = self._weigh_dictionary(frameset, key, entries, glossed, features)
            self._weigh_wording(frameset, key, features)
            candidates[key] = Candidate(
                self._rolesets[key], features | self._standing(key), named_by.get(key, ""), synset
            )
        return candidates

    def _weigh_dictionary(
        self,
        frameset: Roleset,
        key: str,
        entries: dict[str, Entry],
        glossed: list[dict[str, Entry]],
        out: Features,
    ) -> Synset | None:
        own, other = self._profile(frameset.key), self._profile(key)
        if shares := [gloss[verb].forward for gloss in glossed for verb in other.verbs if verb in gloss]:
            out["translates the Finnish description"] = math.sqrt(max(shares))
        entry = next((entries[verb] for verb in other.verbs if verb in entries), None)
        if entry is None:
            if entries:
                out["not in dictionary"] = 1
            return None
        out["dictionary forward"] = math.sqrt(entry.forward)
        out["dictionary backward"] = math.sqrt(entry.backward)
        senses = self._senses.get(key, ())
        shared = [synset for synset in entry.synsets if synset.key in senses]
        if senses:
            out["same synset" if shared else "other synset"] = 1
        glosses = [
            self._wording.bag(f"{' '.join(s.lemmas)} {s.gloss.partition(';')[0]}") for s in entry.synsets
        ]
        out["gloss like English"] = max(likeness(other.description, gloss) for gloss in glosses)
        out["gloss like Finnish"] = max(likeness(own.description, gloss) for gloss in glosses)
        return (shared or entry.synsets)[0]

    def _weigh_wording(self, frameset: Roleset, key: str, out: Features) -> None:
        own, other = self._profile(frameset.key), self._profile(key)
        out["descriptions alike"] = likeness(own.description, other.description)
        out["role words alike"] = likeness(own.all_roles, other.all_roles)
        both = [label for label in own.roles if label in other.roles]
        if both:
            out["roles alike"] = sum(likeness(own.roles[n], other.roles[n]) for n in both) / len(own.roles)
        if any(self._wording.stem(verb.partition(" ")[0]) in own.all_roles for verb in other.verbs):
            out["verb in roles"] = 1
        extra, lacking = len(own.roles) - len(both), len(other.roles) - len(both)
        out["extra roles" if extra else "lacking roles" if lacking else "same roles"] = 1
        out["roles apart"] = extra + lacking
        if len(frameset.lemma) > 6 and other.verbs and fuzz.ratio(frameset.lemma[:-3], other.verbs[0]) > 66:
            out["loanword"] = 1

    def _profile_of(self, key: str) -> _Profile:
        roleset, bag = self._rolesets[key], self._wording.bag
        roles = {role.label: role.description for role in roleset.roles if not role.label.startswith("ARGM")}
        verbs = [alias.lemma for alias in roleset.aliases if alias.pos in ("v", "m")]
        return _Profile(
            bag(roleset.description),
            {label: bag(description) for label, description in roles.items()},
            bag(" ".join(roles.values())),
            tuple(map(phrase_of, verbs or [roleset.lemma])),
        )

    def _standing_of(self, key: str) -> Features:
        """How central a sense of its verb an English roleset is."""
        roleset = self._rolesets[key]
        verb = self._profile(key).verbs[0]
        senses = self._glossary.verbs.get(verb, [])
        return {
            "first sense": float(bool(senses) and roleset.id == min(sense.id for sense in senses)),
            "rival senses": math.log(max(len(senses), 1)),
            "examples": math.log1p(len(roleset.examples)),
            "no verb": float(not any(alias.pos == "v" for alias in roleset.aliases)),
            "releases": sum(usage.in_use for usage in roleset.usage) / max(len(roleset.usage), 1),
        }
