"""The evidence that an English roleset translates a frameset, as features for `translation_model`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from lexgraph.align.candidates import (
    NAMINGS,
    Candidates,
    EnglishRolesets,
    Entry,
    Equivalent,
    Naming,
    clauses,
    letters,
    phrase_of,
    role_terms,
    similarities,
    wording,
)
from lexgraph.align.context import flags, products, unit_rows
from lexgraph.align.counterparts import descriptions, trigrams
from lexgraph.align.learning import Features, Floats, Integers, numbers_of
from lexgraph.ids import is_modifier
from lexgraph.model import Roleset, Synset
from lexgraph.resolve.inventory import numbered, words_of

_OLDER_RELEASE = "2.1.5"
_OTHER_SENSE = re.compile(r"\bsenses?\b|different (?:kind|semantic)", re.I)  # in a note


class Candidate(NamedTuple):
    entry: Entry
    english: Roleset
    namings: list[Naming]
    synsets: list[Synset]  # in which a wordnet has both verbs
    is_offered: bool  # by more than a link, a tag or a note


class Translations:
    """A row for each candidate of each frameset."""

    def __init__(self, entries: Sequence[Entry], targets: EnglishRolesets, candidates: Candidates) -> None:
        self._english, self._candidates, self._targets = candidates.english, candidates, targets
        self._verbs = cache(lambda key: [phrase_of(word) for word in words_of(targets.rolesets[key], "vm")])
        self.rows: list[Candidate] = []
        for entry, offered in zip(entries, candidates.of([one.frameset for one in entries]), strict=True):
            for key in dict.fromkeys([*offered, *(mention.english.key for mention in entry.mentions)]):
                equivalent = self._equivalent(entry.frameset.lemma, key)
                evidence = offered.get(key, []), equivalent.synsets if equivalent else [], key in offered
                self.rows.append(Candidate(entry, targets.rolesets[key], *evidence))
        self.left = numbers_of(row.entry.frameset.key for row in self.rows)
        self._right = numbers_of(row.english.key for row in self.rows)
        self._entries = list({row.entry.frameset.key: row.entry for row in self.rows}.values())
        self._framesets = [entry.frameset for entry in self._entries]
        self._rolesets = list({row.english.key: row.english for row in self.rows}.values())
        self._both = [*self._framesets, *self._rolesets]
        self.features = self._naming() | self._wordnet() | self._wording() | self._roles()
        self.features |= self._copying() | self._grouping()
        for name in ("all words", "roles by number", "share"):
            self.features[f"{name}, at best"] = self.best(self.features[name])
        words = self.features["all words"]
        self.features["another frameset is nearer"] = _greatest(words, self._right) - words
        self.features["named, and in roles"] = self.features["named"] * self.features["verb in roles"]

    def notes(self) -> Features:
        """What the frameset's model tag and notes say of the roleset. Those of a copy are worth less."""

        def notes(row: Candidate) -> Iterable[str]:
            for mention in row.entry.mentions:
                if mention.english is row.english:
                    whose = "copied" if row.entry.is_copy else "own"
                    is_other = _OTHER_SENSE.search(mention.statement.note)
                    yield "other sense" if is_other else f"{whose} {mention.statement.kind}"

        names = ["own model", "copied model", "own not-in-sync", "copied not-in-sync", "other sense"]
        out_of_sync = self._of_entry(lambda entry: entry.is_out_of_sync)
        by_number = ("same roles", "roles apart", "extra roles")
        return _columns(map(notes, self.rows), names) | {
            "out of sync": out_of_sync,
            "has a model": self._of_entry(lambda entry: "model" in entry.kinds),
            **{f"{name}, out of sync": self.features[name] * out_of_sync for name in by_number},
        }

    def _naming(self) -> Features:
        """How the description names the roleset's verb, and whether the wordnet bears that out."""
        names = [f"{where} {how}" for where in ("first", "later") for how in NAMINGS]
        hows = ([f"{'later' if n.position else 'first'} {n.how}" for n in row.namings] for row in self.rows)
        found = _columns(hows, names)
        named = np.max([found[name] for name in names if name.endswith(NAMINGS[:4])], axis=0)
        in_wordnet = self._of_row(lambda row: bool(row.synsets))
        alternatives = self._of_frameset(lambda frameset: len(clauses(frameset.description)))
        is_copy = self._of_entry(lambda entry: entry.is_copy)
        # "Categorize, class" beside "Luokitella, luokittaa": luokittaa is class.
        places = {
            one.key: [n for n, clause in enumerate(clauses(one.native_description)) if clause == one.lemma]
            for one in self._framesets
        }
        is_own = self._of_frameset(lambda frameset: bool(places[frameset.key]))

        def is_beside_its_lemma(row: Candidate) -> bool:
            return any(n.position in places[row.entry.frameset.key] for n in row.namings if n.how != "aside")

        return found | {
            "named": named,
            "named beside its lemma": self._of_row(is_beside_its_lemma),
            "named alone": named * (alternatives == 1),
            "named by a copy": named * is_copy * (1 - is_own),
            "named by its own description": named * is_own,
            "named, and in the wordnet": named * in_wordnet,
            "named, but not in the wordnet": named * (self.best(in_wordnet) - in_wordnet),
            "named without its particle": self._of_row(
                lambda row: "_" in row.english.lemma and any(" " not in n.clause for n in row.namings)
            ),
            "in the wordnet, which has no named verb": in_wordnet * (1 - self.best(named * in_wordnet)),
            "in the wordnet, for a copy": in_wordnet * is_copy * (1 - is_own),
            "in the wordnet, for an idiom": in_wordnet * self._of_frameset(lambda f: "phrasal" in f.flags),
            "another is named whole": self.best(found["first whole"]) - found["first whole"],
            "any is named": self.best(named),
            "any is in the wordnet": self.best(in_wordnet),
            "alternatives": alternatives,
            "copy": is_copy,
        }

    def _wordnet(self) -> Features:
        """The verb's share of the frameset's equivalents, and whether this sense is in their synsets."""
        links, synsets = self._targets.links, self._targets.synsets
        senses = {one.key: [synsets[k] for k in links[one.key] if k in synsets] for one in self._rolesets}
        described: dict[str, list[str]] = defaultdict(list)
        for frameset in self._framesets:
            described[frameset.description or frameset.key].append(frameset.lemma)
        framesets = Counter(frameset.lemma for frameset in self._framesets)
        verbs = Counter(verb for lemma in framesets for verb in self._candidates.equivalents(lemma))

        def shares(lemmas: Callable[[Roleset], list[str]]) -> Floats:
            """The roleset's share among the equivalents of some verbs, on average."""
            known = [list(filter(self._candidates.equivalents, lemmas(one))) for one in self._framesets]
            found = (
                sum(one.share**0.5 for word in known[n] if (one := self._equivalent(word, row.english.key)))
                / (len(known[n]) or 1)
                for n, row in zip(self.left.tolist(), self.rows, strict=True)
            )
            return np.fromiter(found, float)

        def glosses(roleset: Roleset) -> str:
            return " ".join(f"{' '.join(s.lemmas)} {s.gloss.partition(';')[0]}" for s in senses[roleset.key])

        def has_synonyms_synset(row: Candidate) -> bool:
            found = (self._equivalent(word, row.english.key) for word in native[row.entry.frameset.key])
            return any(synset in senses[row.english.key] for one in found if one for synset in one.synsets)

        native = {frameset.key: self._candidates.synonyms(frameset) for frameset in self._framesets}
        share = shares(lambda frameset: [frameset.lemma])
        synonyms = shares(lambda frameset: native[frameset.key])
        same = self._of_row(lambda row: sum(one in senses[row.english.key] for one in row.synsets))
        is_shared = self._of_frameset(lambda frameset: len(described[frameset.description]) > 1)
        of_verb = self._of_english(lambda roleset: self._targets.senses.get(roleset.lemma, 0))
        own = self._of_english(lambda roleset: len(senses[roleset.key]))
        return {
            "share": share,
            "best share": (share > 0) & (share == self.best(share)),
            "share, of the only frameset": share * self._of_frameset(lambda one: framesets[one.lemma] == 1),
            "share, with a shared description": share * is_shared,
            "share of its copies": shares(lambda frameset: described[frameset.description]),
            "share of its synonyms": synonyms,
            "share of its synonyms, with no English": synonyms
            * self._of_frameset(lambda one: not one.description),
            "share of both": np.sqrt(share * synonyms),
            "synset of a synonym": self._of_row(has_synonyms_synset),
            "synsets with both verbs": np.log1p(self._of_row(lambda row: len(row.synsets))),
            "same synset": same > 0,
            "same synsets": same / np.maximum(own, 1),
            "other synset": (same == 0) & (share > 0) & (own > 0),
            "synsets of the verb": np.log1p(of_verb),
            "equivalents of the verb": np.log1p(self._of_english(lambda one: verbs[phrase_of(one.lemma)])),
            "glosses": self._alike(self._english.lemmas, lambda frameset: frameset.description, glosses),
        }

    def _wording(self) -> Features:
        """The words and letters that the two descriptions share."""

        def roles(roleset: Roleset) -> str:
            return "; ".join(descriptions(roleset)[1:])

        lemmas = self._english.lemmas
        in_roles = {one.key: " " + " ".join(lemmas(roles(one))) for one in self._framesets}
        parts = {one.key: set(map(phrase_of, clauses(one.description))) for one in self._both}
        stems = {one.key: " " + one.lemma.partition("_")[0].removesuffix("e") for one in self._rolesets}
        pairs = [(row.entry.frameset.key, row.english) for row in self.rows]
        return {
            "all words": self._alike(lemmas, lambda roleset: " ".join(descriptions(roleset))),
            "descriptions": self._alike(lemmas, lambda roleset: roleset.description),
            "descriptions, by letters": self._alike(trigrams, lambda roleset: roleset.description),
            "loanword": self._alike(letters, lambda roleset: roleset.lemma),
            "same clause": np.array([len(parts[key] & parts[one.key] - {one.lemma}) for key, one in pairs]),
            "verb in roles": np.array([stems[one.key] in in_roles[key] for key, one in pairs]),
        }

    def _roles(self) -> Features:
        """How alike the two sets of roles are, and how prominent the roleset is among its verb's."""
        # Many lexicons were written against an older release, whose rolesets often had fewer roles.
        former: dict[str, list[set[str]]] = defaultdict(list)
        for old in self._targets.former:
            if old.release == _OLDER_RELEASE and old.pos == "v":
                former[old.current].append({label for label, _ in old.arguments if not is_modifier(label)})
        roles = {one.key: {role.label: role.description for role in numbered(one)} for one in self._both}
        pairs = [
            (roles[r.entry.frameset.key], roles[r.english.key], former[r.english.key]) for r in self.rows
        ]
        apart = np.array([min(len(ours.keys() ^ own) for own in (now, *old)) for ours, now, old in pairs])
        cells = [(n, label) for n, (ours, theirs, _) in enumerate(pairs) for label in ours if label in theirs]
        alike = similarities([(pairs[n][0][label], pairs[n][1][label]) for n, label in cells], trigrams)
        owners, sizes = np.array([n for n, _ in cells], int), self._of_frameset(lambda f: len(f.roles) or 1)
        number = self._of_english(lambda one: int(one.id[-2:]) if one.id[-2:].isdecimal() else 99)
        senses = Counter(roleset.lemma for roleset in self._targets.rolesets.values())
        return {
            "same roles": apart == 0,
            "same roles then": np.array([set(ours) in old for ours, _, old in pairs]),
            "roles apart": apart,
            "extra roles": np.array([not ours.keys() <= theirs.keys() for ours, theirs, _ in pairs]),
            "lacks the agent": np.array(["ARG0" in now and "ARG0" not in ours for ours, now, _ in pairs]),
            "roles by number": np.bincount(owners, alike, len(pairs)) / sizes,
            "copied roles": np.bincount(owners, alike**3, len(pairs)) / sizes,
            "sense number": np.log1p(number),
            "rolesets of the verb": np.log(self._of_english(lambda roleset: senses[roleset.lemma])),
            "examples": np.log1p(self._of_english(lambda roleset: self._targets.examples[roleset.key])),
            "has a class": self._of_english(lambda roleset: roleset.key in self._targets.classed),
            "in the older release": self._of_english(lambda roleset: bool(former[roleset.key])),
            "no verb": self._of_english(lambda roleset: not words_of(roleset, "v")),
        }

    def _copying(self) -> Features:
        """Many lexicons copy their roles from English. The rarer the wording, the more a copy says."""
        worded = {
            key: {role.label: text for role in numbered(one) if (text := wording(role.description))}
            for key, one in (self._targets.rolesets | {one.key: one for one in self._framesets}).items()
        }
        bearers = Counter(text for key in self._targets.rolesets for text in set(worded[key].values()))
        pairs = [(worded[row.entry.frameset.key], worded[row.english.key]) for row in self.rows]
        copied = [[text for text in ours.values() if text in theirs.values()] for ours, theirs in pairs]
        share = np.array(list(map(len, copied))) / self._of_frameset(lambda one: len(worded[one.key]) or 1)
        rarity = np.array([max((1 / bearers[text] for text in own), default=0) for own in copied])
        vectors = unit_rows(flags(map(role_terms, self._both)))
        found = {
            "share of roles copied": share,
            "rarest role copied": rarity,
            "all roles copied": np.array([bool(ours) and ours == theirs for ours, theirs in pairs]),
            "wording of roles": products(vectors, self.left, vectors, self._right + len(self._framesets)),
        }
        return (
            found
            | {f"{name}, behind": self.best(values) - values for name, values in found.items()}
            | {
                "described in English": self._of_frameset(lambda one: bool(one.description)),
                "roles in English": self._of_frameset(lambda one: bool(worded[one.key])),
            }
        )

    def _grouping(self) -> Features:
        """Whether the roleset is in a class or a frame that the frameset names."""
        groups = {one.key: self._targets.groups(one.key) for one in self._rolesets}
        shared = self._of_row(lambda row: not row.entry.groups.isdisjoint(groups[row.english.key]))
        return {
            "same group": shared,
            "other group": self._of_entry(lambda entry: bool(entry.groups)) - shared,
        }

    def _equivalent(self, lemma: str, key: str) -> Equivalent | None:
        equivalents = self._candidates.equivalents(lemma)
        for verb in self._verbs(key):
            if verb in equivalents:
                return equivalents[verb]
        return None

    def _of_entry(self, value: Callable[[Entry], float]) -> Floats:
        return np.array(list(map(value, self._entries)), np.float32)[self.left]

    def _of_frameset(self, value: Callable[[Roleset], float]) -> Floats:
        return self._of_entry(lambda entry: value(entry.frameset))

    def _of_english(self, value: Callable[[Roleset], float]) -> Floats:
        return np.array(list(map(value, self._rolesets)), np.float32)[self._right]

    def _of_row(self, value: Callable[[Candidate], float]) -> Floats:
        return np.array(list(map(value, self.rows)), np.float32)

    def _alike(
        self,
        terms: Callable[[str], Iterable[str]],
        text: Callable[[Roleset], str],
        english: Callable[[Roleset], str] | None = None,
    ) -> Floats:
        texts = [*map(text, self._framesets), *map(english or text, self._rolesets)]
        vectors, rows = unit_rows(flags(map(terms, dict.fromkeys(texts)))), numbers_of(texts)
        return products(vectors, rows[self.left], vectors, rows[self._right + len(self._framesets)])

    def best(self, values: Floats) -> Floats:
        """The greatest value among the candidates of each row's frameset."""
        return _greatest(values, self.left)


def _greatest(values: Floats, groups: Integers) -> Floats:
    """For each row, the greatest value in its group."""
    best = np.zeros(len(groups), np.float32)
    np.maximum.at(best, groups, np.asarray(values, np.float32))
    return best[groups]


def _columns(rows: Iterable[Iterable[str]], names: Sequence[str]) -> Features:
    table = flags(rows, {name: number for number, name in enumerate(names)})
    return dict(zip(names, table.toarray().T, strict=True))
