"""The English rolesets that may translate a frameset: those that its description or a wordnet offers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from lexgraph.align.counterparts import descriptions
from lexgraph.align.english import English, tokens
from lexgraph.align.finnish.wording import clauses, nearest
from lexgraph.model import Roleset, Synset, Wordnet
from lexgraph.resolve.inventory import Inventory, words_of

# "Give in" names give_in as a `whole` and give as a `part`; "eat greedily" has eat as its `head`.
# "Be destroyed" has a `light` verb and a `complement`; in "make smooth" the complement is `caused`.
# Any other verb in a clause is an `aside`.
NAMINGS = ("whole", "head", "complement", "caused", "part", "light", "aside")

_MOST_FROM_ONE_CUE = 8
_MOST_BY_WORDING = 3
_FILLERS = frozenset(
    ["a", "an", "the", "something", "someone", "somebody", "somewhere", "oneself", "itself", "sth", "s"]
)
_LIGHT = frozenset(
    ["be", "become", "get", "make", "cause", "feel", "have", "do", "give", "take", "turn", "go"]
)


class Naming(NamedTuple):
    how: str
    position: int  # of the clause in the description
    clause: str


class Equivalent(NamedTuple):
    """An English verb that a wordnet gives for a foreign one."""

    share: float  # among the foreign verb's equivalents
    synsets: list[Synset]  # that hold both, the English verb's commonest sense first


@cache
def phrase_of(text: str) -> str:
    """One spelling for `finalise something` and `finalize`, `favour` and `favor`."""
    phrase = " ".join(word for word in tokens(text) if word not in _FILLERS).removeprefix("to ")
    return re.sub(r"(?<=\w{3})our", "or", re.sub(r"(?<=\w\w[iy])s(?=e|ing)", "z", phrase))


class Candidates:
    def __init__(self, inventory: Inventory, english: English, wordnets: list[Wordnet]) -> None:
        self._english, self._rolesets = english, list(inventory.rolesets.values())
        # Keys of rolesets, by the phrases that evoke them.
        self._verbs: dict[str, list[str]] = defaultdict(list)
        self._states: dict[str, list[str]] = defaultdict(list)  # adjectives and nouns
        self._described: dict[str, list[str]] = defaultdict(list)
        for key, roleset in inventory.rolesets.items():
            verbs = words_of(roleset, "vml")
            for word in words_of(roleset):
                (self._verbs if word in verbs else self._states)[phrase_of(word)].append(key)
            for clause in clauses(roleset.description):
                self._described[phrase_of(clause)].append(key)
        self._synsets: dict[str, list[Synset]] = defaultdict(list)
        for key, lemma in dict.fromkeys(verb for wordnet in wordnets for verb in wordnet.verbs):
            if key in inventory.synsets:
                self._synsets[lemma.lower()].append(inventory.synsets[key])
        self.equivalents = cache(self._equivalents)

    def of(self, framesets: Sequence[Roleset]) -> Iterator[dict[str, list[Naming]]]:
        """For each frameset, by key, the ways in which its description names the roleset, if any."""
        ours, theirs = ([" ".join(descriptions(one)) for one in some] for some in (framesets, self._rolesets))
        for frameset, alike in zip(
            framesets, nearest(ours, theirs, self._english.lemmas, _MOST_BY_WORDING), strict=True
        ):
            yield {self._rolesets[n].key: [] for n in alike} | self._by_verb(frameset)

    def _by_verb(self, frameset: Roleset) -> dict[str, list[Naming]]:
        found: dict[str, list[Naming]] = defaultdict(list)
        others: list[str] = []
        for position, clause in enumerate(clauses(frameset.description)):
            for how, keys in self._named(phrase_of(clause).split()):
                for key in keys:
                    found[key].append(Naming(how, position, clause))
            alike = self._described.get(phrase_of(clause), [])  # as hit.01 is described as "strike"
            others += alike if len(alike) <= _MOST_FROM_ONE_CUE else []
        verbs = list(islice(self.equivalents(frameset.lemma), _MOST_FROM_ONE_CUE))
        for role in frameset.roles[:2]:  # "Entity counting", "Thing counted"
            forms = tokens(role.description)[1:4]
            verbs += [verb for form in forms if (verb := self._english.verb(form)) not in (form, *_LIGHT)]
        others += [key for verb in verbs for key in self._verbs.get(phrase_of(verb), ())]
        return {key: found[key] for key in (*found, *others)}

    def _named(self, words: list[str]) -> Iterator[tuple[str, list[str]]]:
        if not words:
            return
        prefixes = [n for n in range(len(words), 0, -1) if " ".join(words[:n]) in self._verbs]
        is_light = words[0] in _LIGHT and len(words) > 1
        for n in prefixes:
            longest = "whole" if n == len(words) else "light" if is_light and n == 1 else "head"
            yield longest if n == prefixes[0] else "part", self._verbs[" ".join(words[:n])]
        if len(words) > 2:
            yield "head", self._verbs.get(f"{words[0]} {words[-1]}", [])
        rest = [word for word in words[max(prefixes, default=0) :] if word not in (*_LIGHT, "to")]
        for position, word in enumerate(rest[:4]):
            how, verbs = "aside", [self._english.verb(word)]
            if position == 0 and (is_light or not prefixes):
                how = "caused" if words[0] in ("cause", "make") else "complement"
                stem = word.removesuffix("e")
                verbs += [f"{stem}en", f"{word}{word[-1]}en", f"{stem}ize"]
                yield how, self._states.get(word, [])
            for verb in verbs:
                phrasal = " ".join([verb, *rest[position + 1 : position + 2]])
                yield how, self._verbs.get(phrasal) or self._verbs.get(verb, [])

    def _equivalents(self, lemma: str) -> dict[str, Equivalent]:
        """By English phrase, likeliest first. A common sense in a small synset counts for most."""
        senses: dict[str, list[tuple[int, Synset]]] = defaultdict(list)
        for synset in self._synsets.get(lemma, ()):
            for word, number in zip(synset.lemmas, synset.sense_numbers, strict=True):
                senses[phrase_of(word)].append((max(number, 1), synset))
        mass = {verb: sum(n**-0.5 / len(synset.lemmas) for n, synset in own) for verb, own in senses.items()}
        total = sum(mass.values())
        return {
            verb: Equivalent(mass[verb] / total, [synset for _, synset in sorted(senses[verb])])
            for verb in sorted(mass, key=lambda verb: (-mass[verb], verb))
        }
