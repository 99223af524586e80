"""The English rolesets that may translate a frameset, each with the evidence for it as named features."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from lexgraph.align.finnish.choice import Features
from lexgraph.align.finnish.dictionary import Dictionary, Entry
from lexgraph.align.finnish.glosses import Glossary, clauses
from lexgraph.align.finnish.profiles import Profiles
from lexgraph.align.finnish.roles import has_causer
from lexgraph.align.finnish.wording import Bag, Wording, likeness
from lexgraph.model import Alignment, Lexicon, Link, Roleset, Synset

MOST_DICTIONARY_VERBS = 8
MOST_SIBLINGS = 12

Entries = dict[str, Entry]


class Candidate(NamedTuple):
    english: Roleset
    naming: Features  # how the frameset's description names it
    features: Features  # the rest
    clause: str  # of the description, that names it
    synset: Synset | None  # that holds both verbs
    is_offered: bool  # by anything but a tag


class Candidates:
    def __init__(self, lexicon: Lexicon, alignment: Alignment, wording: Wording) -> None:
        self._wording = wording
        self._english = {
            roleset.key: roleset for roleset in lexicon.rolesets if roleset.key.startswith("pb:")
        }
        known = (lemma for synset in lexicon.synsets for lemma in synset.lemmas)
        self._glossary = Glossary(self._english.values(), wording, known)
        self._profiles = Profiles(lexicon, alignment, wording)
        self._senses = _senses(alignment.links)
        self._synsets = {synset.key: synset for synset in lexicon.synsets}
        self.dictionary = Dictionary(lexicon)
        self._kin: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for roleset in lexicon.rolesets:
            if roleset.key.startswith("fi:"):
                for group in _groups(roleset):
                    self._kin[group].add(roleset.lemma)

    def of(self, frameset: Roleset, out_of_sync: bool, also: Iterable[Roleset] = ()) -> dict[str, Candidate]:
        """Those that its description or FinnWordNet offers. Any in `also` is weighed too."""
        entries = self.dictionary.translations(frameset.lemma)
        named = self._named(frameset)
        verbs = islice(entries, MOST_DICTIONARY_VERBS)
        offered = [roleset for verb in verbs for roleset in self._glossary.verbs.get(verb, ())]
        kin = sorted({lemma for group in _groups(frameset) for lemma in self._kin[group]} - {frameset.lemma})
        siblings = self._known(kin[:MOST_SIBLINGS])
        glosses = self._known(c for c in clauses(frameset.native_description.lower()) if c != frameset.lemma)
        offered += [r for clause in clauses(frameset.description) for r in self._glossary.glossed_as(clause)]
        offered += [r for role in frameset.roles[:2] for r in self._glossary.named_by_role(role.description)]
        keys = list(dict.fromkeys([*named, *(roleset.key for roleset in offered)]))
        out_of_sync = out_of_sync or not any(self._profiles.has_same_roles(frameset.key, key) for key in keys)
        caused = {self._english[key].lemma for key, (naming, _) in named.items() if "first caused" in naming}
        carriers = {self._english[key].lemma for key, (naming, _) in named.items() if "first light" in naming}
        candidates = {}
        for key in dict.fromkeys([*keys, *(roleset.key for roleset in also)]):
            english = self._english[key]
            naming, clause = named.get(key, ({}, ""))
            features = self._profiles.compare(frameset.key, key, out_of_sync)
            synset = self._weigh_dictionary(frameset, key, entries, features)
            # "Make laugh" is not laugh, though "cause to sink" is sink.
            is_effect = not synset and english.lemma in caused and not has_causer(english)
            # "Become independent" is not become, nor "take heed" take.
            is_carrier = english.lemma in carriers and (not synset or "phrasal" in frameset.flags)
            if clause:
                naming["particle unnamed"] = "_" in english.lemma and " " not in clause
                naming["named, and in roles"] = features["verb in roles"]
            if siblings:
                shares = [self._share(key, sibling) for sibling in siblings]
                features["translates its siblings"] = sum(shares) / len(shares)
            if glosses:
                features["translates its Finnish description"] = max(self._share(key, one) for one in glosses)
            candidates[key] = Candidate(
                english, naming, features, clause, synset, key in keys and not (is_effect or is_carrier)
            )
        return candidates

    def _named(self, frameset: Roleset) -> dict[str, tuple[Features, str]]:
        english, finnish = clauses(frameset.description), clauses(frameset.native_description.lower())
        is_own = finnish[:1] == [frameset.lemma]
        is_shared = not is_own and len(self._kin[_groups(frameset)[0]]) > 1
        named: dict[str, tuple[Features, str]] = {}
        for position, clause in enumerate(english):
            for how, roleset in self._glossary.offers(clause):
                if roleset.key not in named:
                    named[roleset.key] = {f"{'later' if position else 'first'} {how}": 1}, clause
                elif how == "whole" and not named[roleset.key][0].keys() & {"first whole", "later whole"}:
                    named[roleset.key] = named[roleset.key][0] | {"later whole": 1}, clause
                naming = named[roleset.key][0]
                naming["only clause"], naming["shared description"] = len(english) == 1, is_shared
                # "Categorize, class" beside "Luokitella, luokittaa": luokittaa is class.
                if how != "aside" and finnish[position : position + 1] == [frameset.lemma]:
                    naming["beside its lemma"] = 1
        return named

    def _known(self, lemmas: Iterable[str]) -> list[Entries]:
        return [entries for lemma in lemmas if (entries := self.dictionary.translations(lemma))]

    def _share(self, key: str, entries: Entries) -> float:
        for verb in self._profiles.of(key).verbs:
            if verb in entries:
                return math.sqrt(entries[verb].share)
        return 0

    def _weigh_dictionary(
        self, frameset: Roleset, key: str, entries: Entries, out: Features
    ) -> Synset | None:
        own, other = self._profiles.of(frameset.key), self._profiles.of(key)
        out["senses of the verb"] = math.log1p(self.dictionary.breadth(other.verbs[0]))
        senses = [
            self._synsets[sense] for sense in sorted(self._senses.get(key, ())) if sense in self._synsets
        ]
        out["own gloss like its description"] = self._gloss_likeness(own.description, senses)
        entry = next((entries[verb] for verb in other.verbs if verb in entries), None)
        if entry is None:
            out["not in dictionary"] = bool(entries)
            return None
        out["dictionary share"] = math.sqrt(entry.share)
        out["dictionary's first"] = entry is next(iter(entries.values()))
        shared = [synset for synset in entry.synsets if synset in senses]
        if senses:
            out["same synset" if shared else "other synset"] = 1
        out["gloss like its description"] = self._gloss_likeness(own.description, entry.synsets)
        out["gloss like the English one"] = self._gloss_likeness(other.description, entry.synsets)
        return max(shared or entry.synsets, key=entry.synsets.__getitem__)

    def _gloss_likeness(self, description: Bag, synsets: Iterable[Synset]) -> float:
        glosses = (f"{' '.join(synset.lemmas)} {synset.gloss.partition(';')[0]}" for synset in synsets)
        return max((likeness(description, self._wording.bag(gloss)) for gloss in glosses), default=0)


def _groups(frameset: Roleset) -> list[tuple[str, ...]]:
    """What a frameset may share with others: its descriptions, its batch, its original."""
    made = [("batch", frameset.batch), ("copy", frameset.copy_group)]
    return [
        ("text", frameset.description, frameset.native_description),
        *(group for group in made if group[1]),
    ]


def _senses(links: Iterable[Link]) -> dict[str, set[str]]:
    """Each roleset's synsets: its own, or failing those its VerbNet members'."""
    accepted = [link for link in links if link.status == "accepted"]
    own: dict[str, set[str]] = defaultdict(set)
    through_members: dict[str, set[str]] = defaultdict(set)
    for link in accepted:
        if link.relation == "synset":
            own[link.subject].add(link.object)
    for link in accepted:
        if link.relation == "classMember":
            through_members[link.subject] |= own.get(link.object, set())
    return through_members | own
