"""The score, as a log: about 0 when the noun is as likely in this role as in any other.

Take `eat ARG1 pizza`, with no pizza in the corpora. The role has its own fillers (food, meat), and borrows
those of the same participant in its metaframes, VerbNet classes and frames. Foods are far commoner among
these than among fillers in general, and WordNet says that a pizza is a food: that is the preference. It is
then corrected by how often the noun itself was seen against how often that predicts, which decides the score
once counts are large. Last comes what WordNet's definitions say of the two words together.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from lexgraph.corpus.fit.fillers import Fillers
from lexgraph.corpus.fit.glosses import Glosses
from lexgraph.corpus.fit.nouns import Bag, Nouns, log_lift
from lexgraph.corpus.fit.roles import Slot, general_label, labels_of, neighbours, verb_rolesets
from lexgraph.corpus.profiles import sense_counts
from lexgraph.corpus.resolving import Resolver
from lexgraph.corpus.workspace import Corpus
from lexgraph.ids import prefix_of, shown_id
from lexgraph.text import clean

MAX_WORD_LENGTH = 100

_OWN, _EXAMPLES, _BORROWED_EXAMPLES = "the verb's own", "its examples", "its neighbours' examples"
_ANY_VERB = "any verb's"
_GROUPS = {"mf": "its metaframes", "vn": "its VerbNet classes", "fn": "its frames"}
_WEIGHTS = {_OWN: 1.0, _EXAMPLES: 1.0, _BORROWED_EXAMPLES: 0.5, _ANY_VERB: 0.1} | dict.fromkeys(
    _GROUPS.values(), 0.5
)
# A source with this many fillers has half its full weight.
_THIN = 3
# Repeats count for less, or a few pronouns and one talkative document would decide everything.
_DAMPING = 0.6
_NEIGHBOURS = 200
_GENERAL_WORDS = 2500
_LEAST_SENSE_SHARE = 0.05
# The weights of preference and of association: for numbered arguments, then for instruments and places.
_CORE, _PERIPHERAL = (1.0, 0.4), (0.3, 1.5)


class Fit(NamedTuple):
    score: float | None
    evidence: list[str]  # what the score rests on, or why there is none


class _Role(NamedTuple):
    slots: list[Slot]
    own: Bag  # counts
    mixture: Bag  # shares of words
    classes: Bag  # shares of WordNet classes
    sizes: dict[str, float]  # of each source of fillers


class FitModel:
    def __init__(self, corpora: Sequence[Corpus], resolver: Resolver) -> None:
        self._corpora, self._resolver, self._lexicon = corpora, resolver, resolver.lexicon
        self._nouns = Nouns(resolver.sources)
        self._fillers = Fillers(corpora, resolver, self._nouns)
        self._glosses = Glosses(self._lexicon, self._nouns)
        self._role = cache(self._gather)
        self._of_any_verb = cache(self._fillers.of_any_verb)

    def fit(self, verb: str, role: str, noun: str) -> Fit:
        verb, role, noun = (
            "_".join(clean(text[:MAX_WORD_LENGTH]).lower().split()) for text in (verb, role, noun)
        )
        lemma, keys = verb_rolesets(self._lexicon, verb)
        found = self._role(tuple(keys or [f"pb:{verb}"]), role)
        if not keys and not found.own:
            return Fit(None, [f"neither the graph nor a corpus has the verb {verb!r}"])
        if not found.slots:
            return Fit(
                None, [f"{lemma} has no role {role!r}; give a label such as ARG1, or a name such as agent"]
            )
        word = self._spelling(noun, found, "fi" if keys and prefix_of(keys[0]) == "fi" else "")
        if not word:
            return Fit(None, [f"neither WordNet nor a corpus has the noun {noun!r}"])
        is_peripheral = any(label.startswith("ARGM") for _, label in found.slots)
        for_preference, for_association = _PERIPHERAL if is_peripheral else _CORE
        usual = (self._fillers.of_all_roles[word] + 0.5) / (self._general_total + 1)
        preference = for_preference * self._preference(word, found, usual)
        seen, expected = found.own.get(word, 0), sum(found.own.values()) * usual * math.exp(preference)
        association = self._glosses.association(lemma, word) if self._nouns.senses(word) else 0.0
        score = preference + math.log((seen + 1) / (expected + 1)) + for_association * association
        sources = ", ".join(f"{name} {size:,.0f}" for name, size in found.sizes.items() if size >= 0.5)
        evidence = [
            "roles: " + ", ".join(f"{shown_id(key)} {label}" for key, label in found.slots),
            f"fillers, weighted: {sources or 'none'}",
            f"preference for {word}'s kind: {preference:+.2f}",
            f"seen {seen:,.1f} times where {expected:,.1f} were expected",
            f"association in WordNet's definitions: {for_association * association:+.2f}",
        ]
        return Fit(round(score, 6), evidence)

    def _spelling(self, noun: str, role: _Role, language: str) -> str:
        """As it is, in the singular, or by its last word; empty if none of those is known."""
        last = noun.replace("-", "_").rpartition("_")[2]
        forms = [form for word in (noun, noun.replace("-", "_"), last) for form in self._forms(word)]
        forms = [f"{language}:{noun}", *forms] if language else forms
        known = (
            f for f in forms if self._nouns.senses(f) or f in role.mixture or f in self._fillers.of_all_roles
        )
        return next(known, "")

    def _forms(self, word: str) -> tuple[str, str]:
        return self._nouns.filler(word, "noun"), self._resolver.sources.singular(word)

    def _preference(self, word: str, role: _Role, usual: float) -> float:
        if not role.mixture:
            return 0.0
        if not self._nouns.senses(word):
            return log_lift(role.mixture.get(word, 0), usual)
        return self._nouns.preference(word, role.classes, *self._general_classes)

    @cached_property
    def _general_total(self) -> int:
        return self._fillers.of_all_roles.total()

    @cached_property
    def _general_classes(self) -> tuple[Bag, float]:
        """Their shares, and the least share that a class is taken to have."""
        bag = {word: math.sqrt(n) for word, n in self._fillers.of_all_roles.most_common(_GENERAL_WORDS)}
        return self._nouns.shares(bag), 1 / (sum(bag.values()) + 1)

    def _gather(self, keys: tuple[str, ...], role: str) -> _Role:
        uses = dict(sense_counts(self._corpora, self._resolver, set(keys)))
        slots = {
            (key, label): uses[shown_id(key)] + 1
            for key in keys
            for label in labels_of(self._lexicon, key, role)
        }
        total = sum(uses[shown_id(key)] + 1 for key in {key for key, _ in slots})
        bags = self._bags({slot: weight / total for slot, weight in slots.items()})
        if label := general_label(role):
            _add(bags[_ANY_VERB], self._of_any_verb(label), 1)
        mixture: dict[str, float] = defaultdict(float)
        for name, bag in bags.items():
            damped = {word: n**_DAMPING if n > 1 else n for word, n in bag.items()}
            _add(mixture, damped, _WEIGHTS[name] / (sum(damped.values()) + _THIN))
        whole = sum(mixture.values())
        shares = {word: weight / whole for word, weight in mixture.items()}
        sizes = {name: sum(bag.values()) for name, bag in bags.items()}
        return _Role(list(slots), bags[_OWN], shares, self._nouns.shares(mixture), sizes)

    def _bags(self, slots: dict[Slot, float]) -> dict[str, dict[str, float]]:
        """Fillers by their source. `slots` has each sense's share of the verb's uses."""
        bags: dict[str, dict[str, float]] = {name: defaultdict(float) for name in _WEIGHTS}
        weights: dict[tuple[str, Slot], float] = defaultdict(float)
        for slot, share in slots.items():
            for kind, other, weight in (
                neighbours(self._lexicon, *slot) if share >= _LEAST_SENSE_SHARE else ()
            ):
                weights[kind, other] += share * weight
        nearest = Counter(weights).most_common(_NEIGHBOURS)
        frames = {key for (kind, (key, _)), _ in nearest if kind == "fn"}
        own = self._fillers.attested({key for key, _ in slots} | frames, is_own=True)
        borrowed = self._fillers.attested({key for (_, (key, _)), _ in nearest} - frames, is_own=False)
        for slot, share in slots.items():
            _add(bags[_OWN], own[slot], math.sqrt(share))
            _add(bags[_EXAMPLES], self._fillers.exemplified(slot), math.sqrt(share))
        for (kind, slot), weight in nearest:
            _add(bags[_GROUPS[kind]], (own if kind == "fn" else borrowed)[slot], weight)
            _add(bags[_BORROWED_EXAMPLES], self._fillers.exemplified(slot), weight)
        return bags


def _add(bag: dict[str, float], other: Bag, weight: float) -> None:
    for word, count in other.items():
        bag[word] += count * weight
