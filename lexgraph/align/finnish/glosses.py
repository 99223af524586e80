"""The English verbs that a frameset's description offers: "Buy, purchase", "Be destroyed", "Make smooth"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lexgraph.align.finnish.wording import FILLERS, Wording, american, words
from lexgraph.model import Roleset

MOST_ROLESETS_OF_A_GLOSS = 8

# Verbs that only carry their complement: "become happy" is about happy.
_LIGHT = frozenset(
    ("be", "become", "get", "make", "cause", "feel", "have", "do", "give", "take", "turn", "go")
)


def phrase_of(text: str) -> str:
    return " ".join(american(word) for word in words(text) if word not in FILLERS)


def clauses(description: str) -> list[str]:
    """Its alternatives, without remarks in brackets or examples."""
    plain = re.sub(r"\([^()]*\)|\be\. ?g\.[^,;]*", " ", description)
    return [part.strip() for part in re.split(r"[,;/]", plain) if part.strip()]


class Glossary:
    """English rolesets by the phrases that evoke them."""

    def __init__(self, rolesets: Iterable[Roleset], wording: Wording, known_words: Iterable[str]) -> None:
        self._wording = wording
        self.verbs: dict[str, list[Roleset]] = defaultdict(list)
        self._states: dict[str, list[Roleset]] = defaultdict(list)  # adjectives and nouns
        self._glossed: dict[str, list[Roleset]] = defaultdict(list)
        for roleset in rolesets:
            aliases = [(alias.lemma, alias.pos) for alias in roleset.aliases if not alias.argument]
            for phrase, is_verb in dict.fromkeys(
                (phrase_of(lemma), pos in ("v", "m", "l")) for lemma, pos in aliases or [(roleset.lemma, "v")]
            ):
                (self.verbs if is_verb else self._states)[phrase].append(roleset)
            for clause in dict.fromkeys(map(phrase_of, clauses(roleset.description))):
                self._glossed[clause.removeprefix("to ")].append(roleset)
        self._spellings = sorted(verb for verb in self.verbs if " " not in verb)
        self._known = {*known_words, *self._states}
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for verb in self._spellings:
            self._by_stem[wording.uninflected(verb)].append(verb)

    def offers(self, clause: str) -> Iterator[tuple[str, Roleset]]:
        """Each roleset that a clause may name, and how.

        "Give in" names give_in as a `whole` and give as a `part`; "eat greedily" has eat as its `head`.
        "Be destroyed" has a `light` verb and a `complement`; in "make smooth" the complement is `caused`.
        Any other verb in the clause is an `aside`.
        """
        tokens = phrase_of(clause).split()
        tokens = tokens[1:] if tokens[:1] == ["to"] else tokens
        if not tokens:
            return
        tokens[0] = self._respelt(tokens[0])
        prefixes = [n for n in range(min(len(tokens), 4), 0, -1) if " ".join(tokens[:n]) in self.verbs]
        light = tokens[0] in _LIGHT and len(tokens) > 1
        for n in prefixes:
            longest = "whole" if n == len(tokens) else "light" if light and n == 1 else "head"
            for roleset in self.verbs[" ".join(tokens[:n])]:
                yield longest if n == prefixes[0] else "part", roleset
        if len(tokens) > 2:
            yield from (("head", roleset) for roleset in self.verbs.get(f"{tokens[0]} {tokens[-1]}", ()))
        rest = [
            token
            for token in tokens[prefixes[0] if prefixes else 0 :]
            if token not in _LIGHT and token != "to"
        ]
        complement = "caused" if tokens[0] in ("cause", "make") else "complement"
        for position, token in enumerate(rest[:4]):
            how = complement if position == 0 and (light or not prefixes) else "aside"
            for verb in self._verbs_of(token, how != "aside"):
                phrasal = self.verbs.get(" ".join([verb, *rest[position + 1 : position + 2]]), ())
                yield from ((how, roleset) for roleset in phrasal or self.verbs[verb])
            if how != "aside":
                yield from ((how, roleset) for roleset in self._states.get(token, ()))

    def glossed_as(self, clause: str) -> list[Roleset]:
        """The rolesets whose own description has this clause, as hit.01 has "strike", unless many do."""
        found = self._glossed.get(phrase_of(clause).removeprefix("to "), [])
        return found if len(found) <= MOST_ROLESETS_OF_A_GLOSS else []

    def named_by_role(self, description: str) -> list[Roleset]:
        """The rolesets of the verb in "Entity counting", "Thing counted" or "Entity who counts"."""
        forms = [
            word
            for word in words(description)[1:4]
            if re.fullmatch(r"(?!being|becoming|getting|making|causing|.*thing).+(?:ing|ed)", word)
        ]
        forms += re.findall(r"\b(?:who|that|which) (?!has|gets|makes|causes|becomes)(\w+s)\b", description)
        return [
            roleset for form in forms for verb in self._verbs_of(form, False) for roleset in self.verbs[verb]
        ]

    def _verbs_of(self, word: str, may_be_adjective: bool) -> list[str]:
        if len(word) < 3:
            return []
        stem = self._wording.uninflected(word)
        made = [f"{stem}en", f"{stem}{stem[-1]}en", f"{stem}ize"] if may_be_adjective else []
        return self._by_stem.get(stem, []) + [verb for verb in made if verb in self.verbs]

    def _respelt(self, word: str) -> str:
        """A word that no lexicon knows may be one slip away from a verb: buldoze."""
        if word in self.verbs or word in self._known or len(word) < 6 or self._verbs_of(word, False):
            return word
        near = process.extractOne(word, self._spellings, scorer=OSA.distance, score_cutoff=1)
        return near[0] if near else word
