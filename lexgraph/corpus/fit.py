"""Thematic fit, as a log: about 0 when the noun is as likely in this role as in any other.

Take `arrest ARG0 sheriff`, with no sheriff in the corpora. The role has fillers of its own (police, officer),
and borrows those of the same participant in its metaframes, VerbNet classes and frames. The score is a sum:

kind         people are commoner among these than among fillers in general, and WordNet says a sheriff is one
likeness     by its word vector, `sheriff` is nearer to these than to fillers in general
counts       how often the noun itself was seen, against what those two predict. Large counts decide
rivalry      a thief has to do with arrests too, but loses for being like those who are arrested
association  how near the noun's vector is to the verb's, whatever the role
definitions  for instruments and places, how often WordNet names both words, as a knife's definition has `cut`
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexgraph import data
from lexgraph.corpus import database
from lexgraph.corpus.database import LABELLING
from lexgraph.corpus.nouns import Bag, Nouns, add
from lexgraph.corpus.profiles import counts_of, read_rows, sense_counts
from lexgraph.corpus.resolving import (
    NAMES_OF_MODIFIER,
    Resolver,
    RoleRef,
    general_label,
    labels_of,
    neighbours,
    verb_rolesets,
)
from lexgraph.corpus.workspace import Corpus
from lexgraph.graph.lexicon_index import LexiconIndex
from lexgraph.ids import prefix_of, shown_id
from lexgraph.store.source_tables import ANY_ROLE, SourceTables
from lexgraph.text import clean

MAX_WORD_LENGTH = 100

_OWN, _ANY_VERB = "the verb's own", "any verb's"
_EXAMPLES, _BORROWED_EXAMPLES = "its examples", "its neighbours' examples"
_SENTENCES, _BORROWED_SENTENCES = "its sentences in FrameNet", "its frames' other sentences"
_DEFINED, _DESCRIBED = "WordNet's people", "the role's descriptions"
_GROUPS = {"mf": "its metaframes", "vn": "its VerbNet classes", "fn": "its frames"}
_WEIGHTS = {
    **dict.fromkeys((_OWN, _EXAMPLES, _SENTENCES, _DEFINED, _DESCRIBED, _BORROWED_SENTENCES), 1.0),
    **dict.fromkeys((_BORROWED_EXAMPLES, *_GROUPS.values()), 0.5),
    _ANY_VERB: 0.1,
}
# A source with this many fillers has half its full weight.
_THIN = 10
# Repeats count for less, or a few pronouns and one talkative document would decide everything.
_DAMPING = 0.6
_NEIGHBOURS = 200
_LEAST_SENSE_SHARE = 0.05
# The weight of fillers in general, beside a role's own.
_SMOOTHING = 0.3
# A filler counts for the exponential of so many times its cosine with the noun.
_SHARPNESS = 7
# So many of a role's weightiest fillers are compared by their classes, and by their vectors.
_CLASSED, _COMPARED = 300, 1000
_LEAST_CLASS_SHARE = 1e-4
_ROLES_KEPT = 256
_ENTRIES = 117_000  # about as many as WordNet has

# How many of the commonest fillers are read: for one role, for a neighbour's, and for all roles together.
_OF_ROLE, _NEIGHBOUR, _GENERAL = 20_000, 50, 20_000
_NOUNS = "kind = 'filler' AND detail IN ('noun', 'plural', 'name', 'pronoun')"
_VAGUE = data.words("thematic-fit", "vague")


class _Parts(NamedTuple):
    kind: float
    likeness: float
    rivalry: float
    association: float
    definitions: float


_SHOWN = (
    "likeness to these fillers",
    "likeness to the other participant's fillers",
    "association with the verb",
    "association in WordNet's definitions",
)
# The parts' weights for most roles, and for instruments and places, which text seldom names.
_CORE, _PERIPHERAL = _Parts(0.4, 0.6, 0.6, 2, 0), _Parts(0.2, 0, 0, 5, 0.25)
_PERIPHERAL_LABELS = (general_label("instrument"), general_label("location"))


def _log_lift(share: float, usual: float, smoothing: float = _SMOOTHING) -> float:
    return math.log((share / usual + smoothing) / (1 + smoothing))


class _Vectors:
    """Those of a bag's words, at unit length. `word_vectors` has packed two dimensions into a byte."""

    def __init__(self, sources: SourceTables, bag: Bag, pos: str = "n") -> None:
        found = sources.vectors(pos, bag)
        self._weights = np.array([bag[word] for word in found])
        self.weight = float(self._weights.sum())
        rows = np.frombuffer(b"".join(found.values()), np.uint8).reshape(len(found), -1 if found else 0)
        self._rows: NDArray[np.float32] = np.hstack([rows >> 4, rows & 15]) - np.float32(7.5)
        self._rows /= np.linalg.norm(self._rows, axis=1, keepdims=True)

    def _cosines(self, word: "_Vectors") -> NDArray[np.float32]:
        return np.asarray((self._rows * word._rows).sum(axis=1))

    def cosine(self, word: "_Vectors") -> float:
        return float(self._cosines(word)[0]) if self.weight and word.weight else 0.0

    def likeness(self, word: "_Vectors", general: "_Vectors") -> float:
        """The log of how much more densely these words lie around the one than words in general do."""
        if not (self.weight and word.weight and general.weight):
            return 0.0
        return _log_lift(self._density(word), general._density(word), _SMOOTHING / self.weight)

    def _density(self, word: "_Vectors") -> float:
        return float(np.average(np.exp(_SHARPNESS * self._cosines(word)), weights=self._weights))


class Fit(NamedTuple):
    score: float | None
    evidence: list[str]  # what the score rests on, or why there is none


class _Role(NamedTuple):
    refs: list[RoleRef]
    own: Bag  # counts
    mixture: Bag  # shares of words
    classes: Bag  # shares of WordNet classes
    vectors: _Vectors
    rivals: _Vectors  # the agent's fillers, or for the agent those of ARG1
    sizes: dict[str, float]  # of each source of fillers


class FitModel:
    def __init__(self, corpora: Sequence[Corpus], resolver: Resolver) -> None:
        self._corpora, self._resolver, self._lexicon = corpora, resolver, resolver.lexicon
        self._sources = resolver.sources
        self._nouns = Nouns(self._sources)
        self._fillers = Fillers(corpora, resolver, self._nouns)
        self._role = lru_cache(_ROLES_KEPT)(self._gather)
        self._of_any_verb = cache(self._fillers.of_any_verb)
        general = self._fillers.exemplified(ANY_ROLE)
        self._general = _Vectors(self._sources, {word: math.sqrt(n) for word, n in general.items()})
        self._general_classes = self._sources.general_classes()

    def fit(self, verb: str, role: str, noun: str) -> Fit:
        verb, role, noun = (
            "_".join(clean(text[:MAX_WORD_LENGTH]).lower().split()) for text in (verb, role, noun)
        )
        lemma, keys = verb_rolesets(self._lexicon, verb)
        found = self._role(lemma, tuple(keys or [f"pb:{verb}"]), role)
        if not keys and not found.own:
            return Fit(None, [f"neither the graph nor a corpus has the verb {verb!r}"])
        if not found.refs:
            return Fit(
                None, [f"{lemma} has no role {role!r}; give a label such as ARG1, or a name such as agent"]
            )
        word = self._spelling(noun, found, _language(self._lexicon, keys[0]) if keys else "en")
        if not word:
            return Fit(None, [f"neither WordNet nor a corpus has the noun {noun!r}"])
        usual = (self._fillers.of_all_roles[word] + 0.5) / (self._general_total + 1)
        parts = self._parts(lemma, found, word, usual)
        expected = sum(found.own.values()) * usual * math.exp(parts.kind + parts.likeness)
        seen = found.own.get(word, 0)
        sources = ", ".join(f"{name} {size:,.0f}" for name, size in found.sizes.items() if size > 0.5)
        evidence = [
            "roles: " + ", ".join(f"{shown_id(key)} {label}" for key, label in found.refs),
            f"fillers, weighted: {sources or 'none'}",
            f"preference for {word}'s kind: {parts.kind:+.2f}",
            f"seen {seen:,.1f} times where {expected:,.1f} were expected",
        ]
        evidence += [f"{text}: {part:+.2f}" for text, part in zip(_SHOWN, parts[1:], strict=True) if part]
        return Fit(round(sum(parts) + math.log((seen + 1) / (expected + 1)), 6), evidence)

    def _parts(self, verb: str, role: _Role, word: str, usual: float) -> _Parts:
        weights = _PERIPHERAL if _is_peripheral(role.refs) else _CORE
        vector = _Vectors(self._sources, {word: 1})
        return _Parts(
            weights.kind * self._preference(word, role, usual),
            weights.likeness * role.vectors.likeness(vector, self._general),
            weights.rivalry * min(0, -role.rivals.likeness(vector, self._general)),
            weights.association * _Vectors(self._sources, {verb: 1}, "v").cosine(vector),
            weights.definitions * self._together(verb, word),
        )

    def _together(self, verb: str, noun: str) -> float:
        """From 0: the log of how much more often than by chance one of WordNet's entries has both."""
        of_verb, of_noun = self._sources.mentions(verb), self._sources.mentions(noun)
        return math.log1p(len(of_verb & of_noun) * _ENTRIES / (len(of_verb) + 5) / (len(of_noun) + 5))

    def _spelling(self, noun: str, role: _Role, language: str) -> str:
        """As it is, in the singular, or by its last word; empty if none of those is known."""
        last = noun.replace("-", "_").rpartition("_")[2]
        forms = [form for word in (noun, noun.replace("-", "_"), last) for form in self._forms(word)]
        forms = forms if language == "en" else [self._nouns.filler(noun, "noun", language), *forms]
        known = (
            f for f in forms if self._nouns.senses(f) or f in role.mixture or f in self._fillers.of_all_roles
        )
        return next(known, "")

    def _forms(self, word: str) -> tuple[str, str]:
        return self._nouns.filler(word, "noun"), self._sources.singular(word)

    def _preference(self, word: str, role: _Role, usual: float) -> float:
        """The mean log of how much commoner the word's classes are in the role than in general."""
        if not role.mixture:
            return 0.0
        if not (classes := self._nouns.classes({word: 1})):
            return _log_lift(role.mixture.get(word, 0), usual)
        logs = (
            weight
            * _log_lift(role.classes.get(name, 0), self._general_classes.get(name, 0) + _LEAST_CLASS_SHARE)
            for name, weight in classes.items()
        )
        return sum(logs) / sum(classes.values())

    @cached_property
    def _general_total(self) -> int:
        return self._fillers.of_all_roles.total()

    def _gather(self, verb: str, keys: tuple[str, ...], role: str) -> _Role:
        counts = dict(sense_counts(self._corpora, self._resolver, set(keys)))
        uses = {key: counts[shown_id(key)] + 1 for key in keys}
        labels = {key: found for key in keys if (found := labels_of(self._lexicon, key, role))}
        total = sum(uses[key] for key in labels)
        refs = {(key, label): uses[key] / total for key in labels for label in labels[key]}
        rivals = {
            (key, rival): share
            for (key, label), share in (() if _is_peripheral(refs) else refs.items())
            for rival in labels_of(self._lexicon, key, "ARG1" if label == "ARG0" else "ARG0")
        }
        bags, rival_bags = self._bags(verb, refs, rivals)
        if label := general_label(role):
            add(bags[_ANY_VERB], self._of_any_verb(label), 1)
        mixture = _mixture(bags)
        whole = sum(mixture.values())
        return _Role(
            list(refs),
            bags[_OWN],
            {word: weight / whole for word, weight in mixture.items()},
            self._nouns.classes(_weightiest(mixture, _CLASSED)),
            _Vectors(self._sources, _weightiest(mixture, _COMPARED)),
            _Vectors(self._sources, _weightiest(_mixture(rival_bags), _COMPARED)),
            {name: sum(bag.values()) for name, bag in bags.items()},
        )

    def _bags(self, verb: str, *roles: Mapping[RoleRef, float]) -> Iterator[dict[str, dict[str, float]]]:
        """Each role's fillers by their source. A role has each sense's share of the verb's uses."""
        nearest = [self._nearest(refs) for refs in roles]
        keys = {key for each in nearest for _, (key, _) in each}
        frames = {key for key in keys if prefix_of(key) == "fn"}
        own = self._fillers.attested({key for refs in roles for key, _ in refs} | frames, is_own=True)
        borrowed = self._fillers.attested(keys - frames, is_own=False)
        for refs, others in zip(roles, nearest, strict=True):
            bags: dict[str, dict[str, float]] = {name: defaultdict(float) for name in _WEIGHTS}
            for ref, share in refs.items():
                add(bags[_OWN], own[ref], math.sqrt(share))
                add(bags[_EXAMPLES], self._fillers.exemplified(ref), math.sqrt(share))
                add(bags[_DEFINED], self._fillers.exemplified((verb, ref[1])), share)
                if share >= _LEAST_SENSE_SHARE:
                    add(bags[_DESCRIBED], self._fillers.described(ref), share)
            for (kind, ref), weight in others.items():
                add(bags[_GROUPS[kind]], (own if kind == "fn" else borrowed)[ref], weight)
                for unit, counts in self._sources.fillers(*ref).items():
                    name = _SENTENCES if unit == verb else _BORROWED_SENTENCES if unit else _BORROWED_EXAMPLES
                    add(bags[name], counts, weight)
            yield bags

    def _nearest(self, refs: Mapping[RoleRef, float]) -> dict[tuple[str, RoleRef], float]:
        weights: dict[tuple[str, RoleRef], float] = defaultdict(float)
        for ref, share in refs.items():
            for kind, other, weight in neighbours(self._lexicon, *ref) if share >= _LEAST_SENSE_SHARE else ():
                weights[kind, other] += share * weight
        return dict(Counter(weights).most_common(_NEIGHBOURS))


def _is_peripheral(refs: Iterable[RoleRef]) -> bool:
    return any(label in _PERIPHERAL_LABELS for _, label in refs)


def _mixture(bags: dict[str, dict[str, float]]) -> Bag:
    mixture: dict[str, float] = defaultdict(float)
    for name, bag in bags.items():
        damped = {word: n**_DAMPING if n > 1 else n for word, n in bag.items()}
        add(mixture, damped, _WEIGHTS[name] / (sum(damped.values()) + _THIN))
    return mixture


def _weightiest(bag: Bag, limit: int) -> Bag:
    return dict(Counter(bag).most_common(limit))


def _language(lexicon: LexiconIndex, key: str) -> str:
    """Without its region. A frame, like a verb that has no roleset, is English."""
    return lexicon.language(key).partition("-")[0] or "en"


class Fillers:
    def __init__(self, corpora: Sequence[Corpus], resolver: Resolver, nouns: Nouns) -> None:
        self._corpora, self._resolver, self._nouns = corpora, resolver, nouns

    def attested(self, keys: Iterable[str], is_own: bool) -> dict[RoleRef, Counter[str]]:
        """For these rolesets and frames. A frame's instance also counts for the roleset of its word."""
        found: dict[RoleRef, Counter[str]] = defaultdict(Counter)
        if not self._corpora:
            return found
        spellings = {spelling for key in keys for spelling in self._resolver.spellings(key)}
        query = f"""
            FROM {counts_of(self._corpora, spellings)} WHERE {_NOUNS}
            QUALIFY row_number() OVER (PARTITION BY {LABELLING}, role ORDER BY n DESC, value, detail, corpus)
                <= {_OF_ROLE if is_own else _NEIGHBOUR} ORDER BY ALL"""
        for _, labelling, _, role, word, word_class, n in read_rows(query):
            key, _, problem = self._resolver.resolve(labelling)
            language = _language(self._resolver.lexicon, key)
            # Universal PropBank gives English rolesets to text whose nouns WordNet lacks.
            is_foreign = language == "en" != labelling.language.partition("-")[0]
            filler = "" if is_foreign else self._nouns.filler(word, word_class, language)
            if filler and (not problem or not labelling.release):
                found[key, self._resolver.role(labelling, role)][filler] += n
                is_frame = is_own and prefix_of(key) == "fn"
                if is_frame and (label := self._resolver.counterpart_label(labelling, role)):
                    found[self._resolver.counterpart(labelling), label][filler] += n
        return found

    def exemplified(self, ref: RoleRef) -> Counter[str]:
        return Counter(self._resolver.sources.fillers(*ref).get(""))

    def described(self, ref: RoleRef) -> Counter[str]:
        """The nouns that describe the role, or name it in a group: `police`, `Authorities`."""
        lexicon, (key, label) = self._resolver.lexicon, ref
        names = {
            name
            for group in lexicon.groups(key)
            for own, name in lexicon.role_names(group, key)
            if own == label
        }
        _, description = lexicon.described_roles(key).get(label, ("", ""))
        words = re.findall("[a-z]{3,}", " ".join([description, *sorted(names)]).lower())
        return Counter(word for word in words if word not in _VAGUE and self._nouns.senses(word))

    @cached_property
    def of_all_roles(self) -> Counter[str]:
        """With those of the sources, so that the smallest corpus has something to differ from."""
        return self._commonest("true", _GENERAL) + self.exemplified(ANY_ROLE)

    def of_any_verb(self, label: str) -> Counter[str]:
        """In the corpora, and for a modifier in the sources too."""
        roles = database.listed([label, *NAMES_OF_MODIFIER.get(label, ())])
        return self._commonest(f"role IN {roles}", _NEIGHBOUR * 10) + self.exemplified(("", label))

    def _commonest(self, condition: str, limit: int) -> Counter[str]:
        counts: Counter[str] = Counter()
        languages = {"en", *(tag.partition("-")[0] for tag in self._resolver.lexicon.languages.values())}
        query = f"""
            SELECT if(detail = 'name', '', value), detail, {database.LANGUAGE}, sum(n)::BIGINT
            FROM {counts_of(self._corpora)}
            WHERE {_NOUNS} AND {condition} AND {database.LANGUAGE} IN {database.listed(languages)}
            GROUP BY ALL ORDER BY 4 DESC, 1, 2, 3 LIMIT {limit}"""
        for word, word_class, language, n in database.rows(query) if self._corpora else ():
            counts[self._nouns.filler(word, word_class, language)] += n
        del counts[""]
        return counts
