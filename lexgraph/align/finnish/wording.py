"""English descriptions as bags of weighted stems."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from lexgraph.align.english import stripped
from lexgraph.model import Inflection, Roleset

Bag = dict[str, float]  # of unit length

FILLERS = frozenset(
    (
        "a",
        "an",
        "the",
        "something",
        "someone",
        "somebody",
        "somewhere",
        "oneself",
        "itself",
        "sth",
        "s",
        "e",
        "g",
    )
)
_INFLECTION = re.compile(r"(?<=...)(?:ings?|ed|es|(?<!s)s|e)$")
_DERIVATION = re.compile(r"(?<=...)(?:ation|ion|ment|er|or)$")


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def descriptions(roleset: Roleset) -> list[str]:
    """Its own, then its roles'."""
    return [roleset.description, *(role.description for role in roleset.roles)]


def american(word: str) -> str:
    """One spelling for finalise and finalize, favour and favor."""
    return re.sub(r"(?<=...)our", "or", re.sub(r"(?<=..[iy])s(?=e|ing)", "z", word))


class Wording:
    def __init__(self, inflections: Iterable[Inflection], verbs: Iterable[str], texts: Iterable[str]) -> None:
        self._verbs = set(verbs)
        self.irregular = {entry.form: entry.lemma for entry in inflections if entry.pos == "v"}
        self._stems: dict[str, str] = {}
        self._bags: dict[str, Bag] = {}
        distinct = set(texts)
        self._texts = len(distinct)
        self._spread = Counter(stem for text in distinct for stem in set(self.stems(text)))

    def uninflected(self, word: str) -> str:
        """One form for buy, buys, buying and bought."""
        # By endings alone, succeed would lose its -ed and succeeding would keep it.
        base = self.irregular.get(word) or (word if word in self._verbs else stripped(word, self._verbs))
        return _evened(_INFLECTION.sub("", american(base)))

    def stem(self, word: str) -> str:
        """The same for buyer too."""
        if word not in self._stems:
            self._stems[word] = _evened(_DERIVATION.sub("", self.uninflected(word)))
        return self._stems[word]

    def stems(self, text: str) -> list[str]:
        return [self.stem(word) for word in words(text) if word not in FILLERS]

    def bag(self, text: str) -> Bag:
        if text not in self._bags:
            rarity = {s: math.log((self._texts + 2) / (self._spread[s] + 1)) for s in self.stems(text)}
            length = math.hypot(*rarity.values())
            self._bags[text] = {stem: weight / length for stem, weight in rarity.items()}
        return self._bags[text]


def _evened(stem: str) -> str:
    """Undo what an ending does to the spelling: stopp(ed), carri(es)."""
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=..)y$", "i", stem))


def likeness(one: Bag, other: Bag) -> float:
    if one.keys().isdisjoint(other):
        return 0.0
    return sum(weight * other[stem] for stem, weight in one.items() if stem in other)


def without(bag: Bag, stem: str) -> Bag:
    if stem not in bag:
        return bag
    length = math.hypot(*(weight for other, weight in bag.items() if other != stem))
    return {other: weight / length for other, weight in bag.items() if other != stem}
