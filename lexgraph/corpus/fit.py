"""Thematic fit, as a log: about 0 when the noun is as likely in this role as in any other.

Take `eat ARG1 pizza`, with no pizza in the corpora. The role has its own fillers (food, meat), and borrows
those of the same participant in its metaframes, VerbNet classes and frames. Foods are far commoner among
these than among fillers in general, and WordNet says that a pizza is a food: that is the preference. It is
then corrected by how often the noun itself was seen against how often that predicts, which decides the score
once counts are large. Last comes what WordNet's definitions say of the two words together.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import dropwhile, takewhile
from typing import NamedTuple

from lexgraph import data
from lexgraph.corpus import database
from lexgraph.corpus.database import LABELLING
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
from lexgraph.ids import is_modifier, prefix_of, shown_id
from lexgraph.store.source_tables import SourceTables
from lexgraph.text import clean, regular_forms, regular_stems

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

# How many of the commonest fillers are read: for one role, for a neighbour's, and for all roles together.
_OF_ROLE, _NEIGHBOUR, _GENERAL = 20_000, 50, 20_000
_NOUNS = "kind = 'filler' AND detail IN ('noun', 'plural', 'name', 'pronoun')"
_BOUNDARIES = data.words("thematic-fit", "phrase_boundaries")
_PLACEHOLDERS = data.words("thematic-fit", "placeholders")
_LONGEST_PHRASE = 5


PERSON, NAME = "#person", "#name"

_PEOPLE = data.words("thematic-fit", "people")
_STAND_INS: dict[str, dict[str, float]] = data.table("thematic-fit")["stand_ins"]
_SENSES = 6
# The weight of fillers in general, beside a role's own, in any one class.
_SMOOTHING = 0.3

Bag = Mapping[str, float]

_WORD = re.compile("[a-z]{3,}")
_HYPERNYM_WEIGHTS = (1.0, 0.6, 0.36)
# Rarity is estimated from one definition in so many. Words in over 4,000 definitions count for nothing.
_SAMPLE, _COMMON = 6, 4000
# These bring the two measures to one scale, with about 1 for a noun and a verb that belong together.
_SHARED_SCALE, _OVERLAP_SCALE = 1 / 6.4, 1 / 0.32


class Nouns:
    """Fillers as WordNet classes, so that having seen `bread` and `meat` says something about `pizza`."""

    def __init__(self, sources: SourceTables) -> None:
        self._sources = sources
        self._classes: dict[str, Bag] = {}
        self._lineages: dict[str, tuple[str, ...]] = {}

    def filler(self, word: str, word_class: str, language: str = "en") -> str:
        """What a head counts as; empty when it is no noun. Another language's has a prefix: `fi:talo`."""
        if language != "en":
            return f"{language}:{word}" if word_class == "noun" else ""
        if word in _PEOPLE:
            return PERSON
        if word_class == "plural":
            return self._sources.singular(word)
        return NAME if word_class == "name" else word if word_class == "noun" else ""

    def senses(self, word: str) -> dict[str, float]:
        """Its synsets, the commoner ones weighing more."""
        if word in _STAND_INS:
            lemmas = _STAND_INS[word].items()
            return {sense: share for lemma, share in lemmas for sense in self._sources.noun_senses(lemma)[:1]}
        weights = {
            sense: rank**-1.5 for rank, sense in enumerate(self._sources.noun_senses(word)[:_SENSES], 1)
        }
        total = sum(weights.values())
        return {sense: weight / total for sense, weight in weights.items()}

    def classes(self, word: str) -> Bag:
        """Each hypernym and topic, with the weight of the word's senses that are under it."""
        if word not in self._classes:
            weights: dict[str, float] = defaultdict(float)
            for sense, weight in self.senses(word).items():
                for name in (*self._lineage(sense), self._sources.synset(sense).topic):
                    weights[name] += weight
            self._classes[word] = weights
        return self._classes[word]

    def _lineage(self, synset: str) -> tuple[str, ...]:
        if synset not in self._lineages:
            self._lineages[synset] = ()  # in case a wordnet has a cycle
            above = [
                name for parent in self._sources.synset(synset).hypernyms for name in self._lineage(parent)
            ]
            self._lineages[synset] = (synset, *dict.fromkeys(above))
        return self._lineages[synset]

    def shares(self, bag: Bag) -> Bag:
        """The share of a bag's fillers that is in each class, among those that WordNet has."""
        known = [(senses, weight) for word, weight in bag.items() if (senses := self.senses(word))]
        total = sum(weight for _, weight in known)
        # Each synset hands its share on to its classes once, however many words have it.
        synsets: dict[str, float] = defaultdict(float)
        for senses, weight in known:
            _add(synsets, senses, weight / total)
        shares: dict[str, float] = defaultdict(float)
        for synset, share in synsets.items():
            for name in (*self._lineage(synset), self._sources.synset(synset).topic):
                shares[name] += share
        return shares

    def preference(self, word: str, role: Bag, general: Bag, floor: float) -> float:
        """The mean log of how much commoner the word's classes are in the role than in general."""
        classes = self.classes(word)
        logs = (
            weight * log_lift(role.get(name, 0), general.get(name, 0) + floor)
            for name, weight in classes.items()
        )
        return sum(logs) / sum(classes.values())


def log_lift(share: float, usual: float) -> float:
    return math.log((share / usual + _SMOOTHING) / (1 + _SMOOTHING))


class Glosses:
    """How closely WordNet's definitions tie a noun to a verb, as that of a knife mentions cutting.

    Instruments and places are so seldom expressed that a small corpus says next to nothing about them.
    """

    def __init__(self, lexicon: LexiconIndex, nouns: Nouns) -> None:
        self._lexicon, self._sources, self._nouns = lexicon, lexicon.sources, nouns
        self._stem, self._rarity = cache(self._stem_of), cache(self._rarity_of)
        self._mentions = cache(self._mentions_of)
        self._context = cache(self._context_of)

    def association(self, verb: str, noun: str) -> float:
        """From 0: the definitions that they share, and how like those that use the verb the noun's own is."""
        of_verb, of_noun = self._mentions(verb), self._mentions(noun)
        shared = len(of_verb & of_noun) * len(self._lines) / (len(of_verb) + 5) / (len(of_noun) + 5)
        context = self._context(verb)
        overlap = sum(weight * context.get(word, 0) for word, weight in self._definition(noun).items())
        return _SHARED_SCALE * math.log1p(shared) + _OVERLAP_SCALE * overlap

    @cached_property
    def _text(self) -> str:
        return self._sources.glosses()

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    @cached_property
    def _sampled(self) -> Counter[str]:
        return Counter(_WORD.findall(" ".join(self._lines[::_SAMPLE])))

    def _rarity_of(self, word: str) -> float:
        frequency = _SAMPLE * sum(self._sampled[form] for form in regular_forms(word))
        return max(0, math.log(_COMMON / (frequency + 10)))

    def _stem_of(self, word: str) -> str:
        stems = (stem for stem in regular_stems(word) if len(stem) > 2)
        known = (
            stem for stem in stems if self._sources.noun_senses(stem) or self._lexicon.rolesets_of(stem, "v")
        )
        return next(known, word)

    def _words(self, text: str) -> set[str]:
        return set(map(self._stem, _WORD.findall(text)))

    def _mentions_of(self, word: str) -> frozenset[str]:
        """The lines that have the word or a regular form of it."""
        text, lines = self._text, set()
        stem = word[:-1] or word
        endings = "|".join(
            re.escape(form.removeprefix(stem)) for form in regular_forms(word) if form.startswith(stem)
        )
        for match in re.finditer(rf"{re.escape(stem)}(?:{endings})\b", text):
            if not text[match.start() - 1].isalpha():
                lines.add(text[text.rfind("\n", 0, match.start()) + 1 : text.find("\n", match.start())])
        return frozenset(lines)

    def _context_of(self, verb: str) -> dict[str, float]:
        """The words of the nouns' definitions that use the verb."""
        definitions = (self._words(line.partition('"')[0]) for line in self._mentions(verb) if line[0] == "n")
        counts = Counter(word for words in definitions if verb in words for word in words)
        return self._unit({word: count**0.7 for word, count in counts.items()})

    def _definition(self, noun: str) -> dict[str, float]:
        weights: dict[str, float] = {}
        for sense, share in self._nouns.senses(noun).items():
            synsets = [self._sources.synset(sense)]
            for weight in _HYPERNYM_WEIGHTS:
                for synset in synsets:
                    for word in self._words(self._lines[synset.line].partition('"')[0]):
                        weights[word] = weights.get(word, 0) + share * weight
                synsets = [self._sources.synset(parent) for synset in synsets for parent in synset.hypernyms]
        return self._unit(weights)

    def _unit(self, weights: dict[str, float]) -> dict[str, float]:
        rare = {word: weight * self._rarity(word) for word, weight in sorted(weights.items())}
        length = math.hypot(*rare.values()) or 1
        return {word: weight / length for word, weight in rare.items()}


class Fit(NamedTuple):
    score: float | None
    evidence: list[str]  # what the score rests on, or why there is none


class _Role(NamedTuple):
    refs: list[RoleRef]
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
        if not found.refs:
            return Fit(
                None, [f"{lemma} has no role {role!r}; give a label such as ARG1, or a name such as agent"]
            )
        word = self._spelling(noun, found, _language(self._lexicon, keys[0]) if keys else "en")
        if not word:
            return Fit(None, [f"neither WordNet nor a corpus has the noun {noun!r}"])
        is_peripheral = any(is_modifier(label) for _, label in found.refs)
        for_preference, for_association = _PERIPHERAL if is_peripheral else _CORE
        usual = (self._fillers.of_all_roles[word] + 0.5) / (self._general_total + 1)
        preference = for_preference * self._preference(word, found, usual)
        seen, expected = found.own.get(word, 0), sum(found.own.values()) * usual * math.exp(preference)
        association = self._glosses.association(lemma, word) if self._nouns.senses(word) else 0.0
        score = preference + math.log((seen + 1) / (expected + 1)) + for_association * association
        sources = ", ".join(f"{name} {size:,.0f}" for name, size in found.sizes.items() if size >= 0.5)
        evidence = [
            "roles: " + ", ".join(f"{shown_id(key)} {label}" for key, label in found.refs),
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
        forms = forms if language == "en" else [self._nouns.filler(noun, "noun", language), *forms]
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
        refs = {
            (key, label): uses[shown_id(key)] + 1
            for key in keys
            for label in labels_of(self._lexicon, key, role)
        }
        total = sum(uses[shown_id(key)] + 1 for key in {key for key, _ in refs})
        bags = self._bags({ref: weight / total for ref, weight in refs.items()})
        if label := general_label(role):
            _add(bags[_ANY_VERB], self._of_any_verb(label), 1)
        mixture: dict[str, float] = defaultdict(float)
        for name, bag in bags.items():
            damped = {word: n**_DAMPING if n > 1 else n for word, n in bag.items()}
            _add(mixture, damped, _WEIGHTS[name] / (sum(damped.values()) + _THIN))
        whole = sum(mixture.values())
        shares = {word: weight / whole for word, weight in mixture.items()}
        sizes = {name: sum(bag.values()) for name, bag in bags.items()}
        return _Role(list(refs), bags[_OWN], shares, self._nouns.shares(mixture), sizes)

    def _bags(self, refs: dict[RoleRef, float]) -> dict[str, dict[str, float]]:
        """Fillers by their source. `refs` has each sense's share of the verb's uses."""
        bags: dict[str, dict[str, float]] = {name: defaultdict(float) for name in _WEIGHTS}
        weights: dict[tuple[str, RoleRef], float] = defaultdict(float)
        for ref, share in refs.items():
            for kind, other, weight in neighbours(self._lexicon, *ref) if share >= _LEAST_SENSE_SHARE else ():
                weights[kind, other] += share * weight
        nearest = Counter(weights).most_common(_NEIGHBOURS)
        frames = {key for (kind, (key, _)), _ in nearest if kind == "fn"}
        own = self._fillers.attested({key for key, _ in refs} | frames, is_own=True)
        borrowed = self._fillers.attested({key for (_, (key, _)), _ in nearest} - frames, is_own=False)
        for ref, share in refs.items():
            _add(bags[_OWN], own[ref], math.sqrt(share))
            _add(bags[_EXAMPLES], self._fillers.exemplified(ref), math.sqrt(share))
        for (kind, ref), weight in nearest:
            _add(bags[_GROUPS[kind]], (own if kind == "fn" else borrowed)[ref], weight)
            _add(bags[_BORROWED_EXAMPLES], self._fillers.exemplified(ref), weight)
        return bags


def _language(lexicon: LexiconIndex, key: str) -> str:
    """Without its region. A frame, like a verb that has no roleset, is English."""
    return lexicon.language(key).partition("-")[0] or "en"


def _add(bag: dict[str, float], other: Bag, weight: float) -> None:
    for word, count in other.items():
        bag[word] += count * weight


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
        return self._heads(self._resolver.sources.examples(*ref))

    @cached_property
    def of_all_roles(self) -> Counter[str]:
        """With some of the lexicon's examples, so that the smallest corpus has something to differ from."""
        return self._commonest("true", _GENERAL) + self._heads(self._resolver.sources.example_sample())

    def of_any_verb(self, label: str) -> Counter[str]:
        roles = database.listed([label, *NAMES_OF_MODIFIER.get(label, ())])
        return self._commonest(f"role IN {roles}", _NEIGHBOUR * 10)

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

    def _heads(self, texts: Iterable[str]) -> Counter[str]:
        return Counter(filter(None, map(self._head, texts)))

    def _head(self, text: str) -> str:
        """Examples have no tags, so the head is taken to be the last word of the first short phrase."""
        words = dropwhile(lambda word: word.lower() in _BOUNDARIES, text.split())
        phrase = list(takewhile(lambda word: word.lower() not in _BOUNDARIES, words))
        if not 0 < len(phrase) <= _LONGEST_PHRASE or phrase[-1].lower() in _PLACEHOLDERS:
            return ""
        filler = self._nouns.filler(phrase[-1].lower(), "plural")
        if filler[0] != "#" and phrase[-1][0].isupper() and (len(phrase) > 1 or not phrase[-1].endswith("s")):
            return NAME
        return filler if len(filler) > 2 and self._nouns.senses(filler) else ""
