"""Is this English roleset a translation of this frameset, and is it the one that the authors would choose?"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import optimize

from lexgraph.align.candidates import (
    NAMINGS,
    Candidates,
    Entry,
    Equivalent,
    Naming,
    clauses,
    phrase_of,
    similarities,
)
from lexgraph.align.context import flags, products, unit_rows
from lexgraph.align.counterparts import descriptions, trigrams
from lexgraph.align.curated import YES
from lexgraph.align.english import English
from lexgraph.align.learning import Classifier, Features, Flags, Floats, Integers, folds_of, numbers_of
from lexgraph.ids import is_modifier
from lexgraph.model import ACCEPTED, SUGGESTED, AlignedLexicon, LinkLabel, Roleset, Synset
from lexgraph.resolve.inventory import Inventory, numbered, words_of

_OTHER_SENSE = re.compile(r"\bsenses?\b|different (?:kind|semantic)", re.I)  # in a note
_KINDS = _LABELLED, _LINKED, _NOTES_HIDDEN = range(3)  # of training example
_LEAST_LOG_PROBABILITY = -8  # below which differences tell nothing
_PENALTY = 2  # on the squared weights of a `Choice`


class Candidate(NamedTuple):
    entry: Entry
    english: Roleset
    namings: list[Naming]
    synsets: list[Synset]  # in which a wordnet has both verbs
    is_offered: bool  # by more than a link, a tag or a note


class Translations:
    """A row for each candidate of each frameset."""

    def __init__(
        self,
        entries: Sequence[Entry],
        inventory: Inventory,
        english: English,
        candidates: Candidates,
        alignment: AlignedLexicon,
    ) -> None:
        self._english, self._candidates, self._inventory = english, candidates, inventory
        self._verbs = cache(lambda key: [phrase_of(word) for word in words_of(inventory.rolesets[key], "vm")])
        self._rows: list[Candidate] = []
        for entry, offered in zip(entries, candidates.of([one.frameset for one in entries]), strict=True):
            for key in dict.fromkeys([*offered, *(mention.english.key for mention in entry.mentions)]):
                equivalent = self._equivalent(entry.frameset.lemma, key)
                evidence = offered.get(key, []), equivalent.synsets if equivalent else [], key in offered
                self._rows.append(Candidate(entry, inventory.rolesets[key], *evidence))
        self._left = numbers_of(row.entry.frameset.key for row in self._rows)
        self._right = numbers_of(row.english.key for row in self._rows)
        self._entries = list({row.entry.frameset.key: row.entry for row in self._rows}.values())
        self._framesets = [entry.frameset for entry in self._entries]
        self._rolesets = list({row.english.key: row.english for row in self._rows}.values())
        self._both = [*self._framesets, *self._rolesets]
        self._features = self._naming() | self._wordnet(alignment) | self._wording() | self._roles(alignment)
        for name in ("all words", "roles by number", "share"):
            self._features[f"{name}, at best"] = self._best(self._features[name])
        words = self._features["all words"]
        self._features["another frameset is nearer"] = _greatest(words, self._right) - words
        self._features["named, and in roles"] = self._features["named"] * self._features["verb in roles"]

    def estimates(
        self, labels: Mapping[str, Mapping[str, LinkLabel]]
    ) -> dict[str, list[tuple[Candidate, float]]]:
        """By frameset, the candidates that are worth suggesting, best first, each with its probability.

        Of several translations, the best is the one that the lexicon's authors would choose.
        """
        found: dict[str, list[tuple[Candidate, float]]] = defaultdict(list)
        if not self._rows:
            return found
        right, preference = self._probabilities(labels)
        is_accepted = right >= ACCEPTED
        to_come = np.bincount(self._left, is_accepted)
        for n in np.lexsort((-right, -preference * is_accepted, ~is_accepted)):
            if right[n] >= SUGGESTED:
                own = found[self._rows[n].entry.frameset.key]
                # Answers are shown in order of confidence, so each must have more than the next.
                confidence = min(right[n], own[-1][1] - 0.001 if own else 0.999)
                if is_accepted[n]:
                    to_come[self._left[n]] -= 1
                    confidence = max(confidence, ACCEPTED + 0.001 * to_come[self._left[n]])
                own.append((self._rows[n], round(float(max(confidence, SUGGESTED)), 3)))
        return found

    def _probabilities(self, labels: Mapping[str, Mapping[str, LinkLabel]]) -> tuple[Floats, Floats]:
        """That a label would call each row a translation or, with none, that the authors would choose it.
        Then the logarithm of the probability that they would prefer it to the frameset's other candidates.

        Labels name every translation and the authors only one, so each feature has a second column that is
        filled for their examples alone. A link mostly comes with a model tag that gives it away, so their
        choices are learnt once more with the notes hidden.
        """
        rows, notes = self._rows, self._notes()
        is_offered = self._of_row(lambda row: row.is_offered)
        is_chosen = self._of_row(lambda row: row.english.key in row.entry.chosen()) > 0
        is_labelled = self._of_entry(lambda entry: entry.frameset.key in labels)
        is_linked = self._of_entry(lambda entry: bool(entry.named("link")))
        verbs = numbers_of(roleset.lemma.partition("_")[0] for roleset in self._rolesets)[self._right]
        # A frameset's candidates compete, and the senses of one verb most of all.
        groups = [self._left, self._left * len(rows) + verbs]

        def examples(labelled: Floats, answers: Flags) -> tuple[Integers, Integers]:
            """The row and the kind of each."""
            kinds, chosen = np.nonzero([labelled, is_linked, is_offered * self._best(is_offered * answers)])
            return chosen, kinds

        def rivals(chosen: Integers, kinds: Integers) -> list[Integers]:
            return [np.unique(own[chosen] * len(_KINDS) + kinds, return_inverse=True)[1] for own in groups]

        def evidence(chosen: Integers, kinds: Integers) -> Features:
            shown = {name: values[chosen] * (kinds != _NOTES_HIDDEN) for name, values in notes.items()}
            return {name: values[chosen] for name, values in self._features.items()} | shown

        # A note that only the numbers differ also shows which roleset the authors had in mind.
        is_meant = is_chosen | (notes["own not-in-sync"] * (1 - is_linked) > 0)
        taught = examples(np.zeros(len(rows)), is_meant)
        choice = Choice(evidence(*taught), rivals(*taught)[0], is_meant[taught[0]])

        def table(chosen: Integers, kinds: Integers) -> tuple[Features, list[Integers]]:
            own, competing, is_stated = evidence(chosen, kinds), rivals(chosen, kinds), kinds != _LABELLED
            second = {f"{name}, stated": own[name] * is_stated for name in self._features if labels}
            logs = choice.log_probabilities(own, competing[0]).clip(_LEAST_LOG_PROBABILITY)
            return own | second | {"preference": logs, "share": np.exp(logs), "stated": is_stated}, competing

        chosen, kinds = examples(is_labelled, is_chosen)
        answers = is_chosen[chosen].astype(int)
        labelled = (rows[n] for n in chosen[kinds == _LABELLED])
        verdicts = (labels[row.entry.frameset.key].get(row.english.key) for row in labelled)
        answers[kinds == _LABELLED] = [bool(label and label.verdict in YES) for label in verdicts]
        folds = folds_of(frameset.lemma for frameset in self._framesets)[self._left[chosen]]
        features, competing = table(chosen, kinds)
        model = Classifier(features, answers, folds, competing)
        asked = table(np.arange(len(rows)), np.full(len(rows), _LABELLED if labels else _LINKED))
        return model.probabilities(*asked)[:, 1], asked[0]["preference"]

    def _notes(self) -> Features:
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
        return _columns(map(notes, self._rows), names) | {
            "out of sync": out_of_sync,
            "has a model": self._of_entry(lambda entry: "model" in entry.kinds),
            **{f"{name}, out of sync": self._features[name] * out_of_sync for name in by_number},
        }

    def _naming(self) -> Features:
        """How the description names the roleset's verb, and whether the wordnet bears that out."""
        names = [f"{where} {how}" for where in ("first", "later") for how in NAMINGS]
        hows = ([f"{'later' if n.position else 'first'} {n.how}" for n in row.namings] for row in self._rows)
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
            "named, but not in the wordnet": named * (self._best(in_wordnet) - in_wordnet),
            "named without its particle": self._of_row(
                lambda row: "_" in row.english.lemma and any(" " not in n.clause for n in row.namings)
            ),
            "in the wordnet, which has no named verb": in_wordnet * (1 - self._best(named * in_wordnet)),
            "in the wordnet, for a copy": in_wordnet * is_copy * (1 - is_own),
            "in the wordnet, for an idiom": in_wordnet * self._of_frameset(lambda f: "phrasal" in f.flags),
            "another is named whole": self._best(found["first whole"]) - found["first whole"],
            "any is named": self._best(named),
            "any is in the wordnet": self._best(in_wordnet),
            "alternatives": alternatives,
            "copy": is_copy,
        }

    def _wordnet(self, alignment: AlignedLexicon) -> Features:
        """The verb's share of the frameset's equivalents, and whether this sense is in their synsets."""
        senses: dict[str, list[Synset]] = defaultdict(list)
        for link in alignment.links:
            if link.relation == "synset" and link.status == "accepted":
                senses[link.subject].append(self._inventory.synsets[link.object])
        described: dict[str, list[str]] = defaultdict(list)
        for frameset in self._framesets:
            described[frameset.description].append(frameset.lemma)
        framesets = Counter(frameset.lemma for frameset in self._framesets)
        verbs = Counter(verb for lemma in framesets for verb in self._candidates.equivalents(lemma))

        def shares(lemmas: Callable[[Roleset], list[str]]) -> Floats:
            """The roleset's share among the equivalents of some verbs, on average."""
            known = [list(filter(self._candidates.equivalents, lemmas(one))) for one in self._framesets]
            found = (
                sum(one.share**0.5 for word in known[n] if (one := self._equivalent(word, row.english.key)))
                / (len(known[n]) or 1)
                for n, row in zip(self._left.tolist(), self._rows, strict=True)
            )
            return np.fromiter(found, float)

        def glosses(roleset: Roleset) -> str:
            return " ".join(f"{' '.join(s.lemmas)} {s.gloss.partition(';')[0]}" for s in senses[roleset.key])

        share = shares(lambda frameset: [frameset.lemma])
        synonyms = shares(lambda one: [word for word in clauses(one.native_description) if word != one.lemma])
        same = self._of_row(lambda row: sum(one in senses[row.english.key] for one in row.synsets))
        is_shared = self._of_frameset(lambda frameset: len(described[frameset.description]) > 1)
        of_verb = self._of_english(lambda roleset: len(self._inventory.verb_senses.get(roleset.lemma, ())))
        own = self._of_english(lambda roleset: len(senses[roleset.key]))
        return {
            "share": share,
            "best share": (share > 0) & (share == self._best(share)),
            "share, of the only frameset": share * self._of_frameset(lambda one: framesets[one.lemma] == 1),
            "share, with a shared description": share * is_shared,
            "share of its copies": shares(lambda frameset: described[frameset.description]),
            "share of its synonyms": synonyms,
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
        pairs = [(row.entry.frameset.key, row.english) for row in self._rows]
        return {
            "all words": self._alike(lemmas, lambda roleset: " ".join(descriptions(roleset))),
            "descriptions": self._alike(lemmas, lambda roleset: roleset.description),
            "descriptions, by letters": self._alike(trigrams, lambda roleset: roleset.description),
            "loanword": self._alike(trigrams, lambda roleset: roleset.lemma),
            "same clause": np.array([len(parts[key] & parts[one.key] - {one.lemma}) for key, one in pairs]),
            "verb in roles": np.array([stems[one.key] in in_roles[key] for key, one in pairs]),
        }

    def _roles(self, alignment: AlignedLexicon) -> Features:
        """How alike the two sets of roles are, and how prominent the roleset is among its verb's."""
        # The framesets were written against an older release, whose rolesets often had fewer roles.
        releases = {mention.statement.object.version for entry in self._entries for mention in entry.mentions}
        former: dict[str, list[set[str]]] = defaultdict(list)
        for old in alignment.former_rolesets:
            if old.release in releases and old.pos == "v":
                former[old.current].append({label for label, _ in old.arguments if not is_modifier(label)})
        roles = {one.key: {role.label: role.description for role in numbered(one)} for one in self._both}
        pairs = [
            (roles[r.entry.frameset.key], roles[r.english.key], former[r.english.key]) for r in self._rows
        ]
        apart = np.array([min(len(ours.keys() ^ own) for own in (now, *old)) for ours, now, old in pairs])
        cells = [(n, label) for n, (ours, theirs, _) in enumerate(pairs) for label in ours if label in theirs]
        alike = similarities([(pairs[n][0][label], pairs[n][1][label]) for n, label in cells], trigrams)
        owners, sizes = np.array([n for n, _ in cells], int), self._of_frameset(lambda f: len(f.roles) or 1)
        number = self._of_english(lambda one: int(one.id[-2:]) if one.id[-2:].isdecimal() else 99)
        senses = Counter(roleset.lemma for roleset in self._inventory.rolesets.values())
        classed = {link.subject for link in alignment.links if link.relation == "verbClass"}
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
            "examples": np.log1p(self._of_english(lambda roleset: len(roleset.examples))),
            "has a class": self._of_english(lambda roleset: roleset.key in classed),
            "in the older release": self._of_english(lambda roleset: bool(former[roleset.key])),
            "no verb": self._of_english(lambda roleset: not words_of(roleset, "v")),
        }

    def _equivalent(self, lemma: str, key: str) -> Equivalent | None:
        equivalents = self._candidates.equivalents(lemma)
        for verb in self._verbs(key):
            if verb in equivalents:
                return equivalents[verb]
        return None

    def _of_entry(self, value: Callable[[Entry], float]) -> Floats:
        return np.array(list(map(value, self._entries)), np.float32)[self._left]

    def _of_frameset(self, value: Callable[[Roleset], float]) -> Floats:
        return self._of_entry(lambda entry: value(entry.frameset))

    def _of_english(self, value: Callable[[Roleset], float]) -> Floats:
        return np.array(list(map(value, self._rolesets)), np.float32)[self._right]

    def _of_row(self, value: Callable[[Candidate], float]) -> Floats:
        return np.array(list(map(value, self._rows)), np.float32)

    def _alike(
        self,
        terms: Callable[[str], Iterable[str]],
        text: Callable[[Roleset], str],
        english: Callable[[Roleset], str] | None = None,
    ) -> Floats:
        texts = [*map(text, self._framesets), *map(english or text, self._rolesets)]
        vectors, rows = unit_rows(flags(map(terms, dict.fromkeys(texts)))), numbers_of(texts)
        return products(vectors, rows[self._left], vectors, rows[self._right + len(self._framesets)])

    def _best(self, values: Floats) -> Floats:
        """The greatest value among the candidates of each row's frameset."""
        return _greatest(values, self._left)


def _greatest(values: Floats, groups: Integers) -> Floats:
    """For each row, the greatest value in its group."""
    best = np.zeros(len(groups), np.float32)
    np.maximum.at(best, groups, np.asarray(values, np.float32))
    return best[groups]


def _columns(rows: Iterable[Iterable[str]], names: Sequence[str]) -> Features:
    table = flags(rows, {name: number for number, name in enumerate(names)})
    return dict(zip(names, table.toarray().T, strict=True))


class Choice:
    """A conditional logit: which option is chosen, by a softmax over their weighted features.

    Options with the same number in `groups` compete. Each group of examples needs a chosen one.
    """

    def __init__(self, features: Features, groups: Integers, is_chosen: Flags) -> None:
        table = _table(features)
        due = is_chosen / np.bincount(groups, is_chosen)[groups]

        def loss(weights: Floats) -> tuple[float, Floats]:
            logs = _log_softmax(table @ weights, groups)
            slope = (np.exp(logs) - due) @ table + _PENALTY * weights
            return float(_PENALTY * weights @ weights / 2 - due @ logs), slope

        self._weights = optimize.minimize(loss, np.zeros(len(features)), jac=True, method="L-BFGS-B").x

    def log_probabilities(self, features: Features, groups: Integers) -> Floats:
        # Rounded, so that the last bits of a machine's arithmetic do not decide between equals.
        return _log_softmax(_table(features) @ self._weights, groups).round(2)


def _table(features: Features) -> Floats:
    return np.array(list(features.values()), float).T


def _log_softmax(scores: Floats, groups: Integers) -> Floats:
    best = np.full(groups.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, groups, scores)
    behind = scores - best[groups]
    return np.asarray(behind - np.log(np.bincount(groups, np.exp(behind))[groups]))
