"""The little English that the aligner needs: lemmas of words, and what an example shows of its arguments."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from lexgraph.align.inventory import Inventory, folded, words_of
from lexgraph.model import Example, Span


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = _words(
    "about above across after against along among around as at away before behind below between beyond by "
    "down during for from in inside into like near of off on onto out over past through throughout to "
    "toward towards under until up upon via with within without"
)
FUNCTION_WORDS = PREPOSITIONS | _words(
    "a an the and or not no be is are was were been being it its this that these those which who whom what "
    "some any something someone somebody one oneself s e g etc cod fn if when usually often especially "
    "can may such other another their his her they he she i you we has had also than so there fe frame"
)
_PERSONS = _words("i you he she we they me him her us them who whom himself herself myself someone everyone")
_CLAUSE_OPENERS = _words("that whether if how why what")
_PASSIVE_AUXILIARIES = _words("be is are was were been being am get gets got 're 'm")
_SAME_AS = {"onto": "into", "upon": "on", "towards": "toward", "off": "from", "out": "from", "away": "from"}
_ENDINGS = (
    ("ies", "y"),
    ("ied", "y"),
    ("s", ""),
    ("es", ""),
    ("ed", "e"),
    ("ed", ""),
    ("ing", "e"),
    ("ing", ""),
)


class Use(NamedTuple):
    verb: str
    label: str
    position: str  # subject, object, complement, clause, infinitive or a preposition
    kind: str


def tokens(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())


class English:
    def __init__(self, inventory: Inventory) -> None:
        self.verbs = {word for roleset in inventory.rolesets.values() for word in words_of(roleset, "v")}
        self.verbs |= {word for word, units in inventory.units.items() if any(u.pos == "v" for _, u in units)}
        self.verbs |= set(inventory.verb_senses)
        self._irregular = {i.form: i.lemma for i in inventory.inflections if i.pos == "v"}
        self._kinds: dict[str, str] = {}
        for synset in inventory.synsets.values():
            if synset.key.endswith("n"):
                for lemma, number in zip(synset.lemmas, synset.sense_numbers, strict=False):
                    if number == 1:
                        self._kinds[lemma.lower()] = synset.topic.removeprefix("noun.")
        self.verb = cache(self._verb)
        self.noun = cache(self._noun)

    def _verb(self, word: str) -> str:
        """The verb that a word is a form of, or else the word."""
        if word in self.verbs:
            return word
        return self._irregular.get(word) or _stripped(word, self.verbs)

    def _noun(self, word: str) -> str:
        return _stripped(word, self._kinds) if word.endswith("s") and not word.endswith("ss") else word

    def lemmas(self, text: str) -> list[str]:
        """The content words of a text, with phrasal verbs joined: `taking away` gives `take_away`."""
        found = []
        for word, following in pairwise([*tokens(text), ""]):
            if word not in FUNCTION_WORDS:
                lemma = self.noun(self.verb(word))
                phrasal = f"{lemma}_{following}"
                found.append(phrasal if phrasal in self.verbs else lemma)
        return found

    def nouns(self, text: str) -> list[str]:
        """The content words with their verb endings kept, since the `thing bought` is not the one `buying`."""
        return [self.noun(word) for word in tokens(text.replace("_", " ")) if word not in FUNCTION_WORDS]

    def kind(self, phrase: list[str]) -> str:
        """WordNet's broad class of the phrase's head: person, artifact, location and so on."""
        head = ""
        for word in phrase:
            if word in PREPOSITIONS or word in _CLAUSE_OPENERS or word in (",", "who", "which"):
                if head:
                    break
            else:
                head = word
        if head.lower() in _PERSONS:
            return "person"
        if head.lower() in ("it", "this", "that", "which", "what", "something", ""):
            return ""
        if head[:1].isdigit() or head == "%":
            return "quantity"
        if head.istitle() and len(phrase) > 1 and head != phrase[0]:
            return "person"
        return self._kinds.get(self.noun(head.lower()), "person" if head.istitle() else "")

    def uses(self, example: Example, verbs: Container[str]) -> Iterator[Use]:
        """How each argument is expressed, as in an active clause. With a noun, only prepositions tell."""
        spans = sorted((span for span in example.spans if span.tokens), key=lambda span: span.tokens)
        predicate = next((span for span in spans if span.label == "rel"), None)
        if predicate is None:
            return
        at, form = predicate.tokens[0], folded(predicate.text).partition("_")[0]
        before = example.text.lower().split()[max(at - 2, 0) : at]
        verbal = self.verb(form) in verbs and not {"the", "a", "an", "'s"}.intersection(before[-1:])
        participle = form not in verbs and not form.endswith(("ing", "s"))
        passive = participle and not _PASSIVE_AUXILIARIES.isdisjoint(before)
        objects = int(passive)
        for span in spans:
            if span.label != "rel" and not span.label.startswith(("ARGM", "R-", "C-", "LINK")):
                position = self._marker(span, at)
                if not verbal:
                    position = position if position not in ("of", "by") else ""
                elif position == "by" and participle:
                    position = "subject"
                elif not position and span.tokens[0] < at:
                    position = "object" if passive else "subject"
                elif not position:
                    position, objects = "complement" if objects else "object", objects + 1
                yield Use(
                    self.verb(form) if verbal else "", span.label, position, self.kind(span.text.split())
                )

    def _marker(self, span: Span, predicate_at: int) -> str:
        first, second, *_ = [*span.text.lower().split(), "", ""]
        if first == "to" and second in self.verbs and (second not in self._kinds or len(second) < 5):
            return "infinitive"
        if first in PREPOSITIONS and second:
            return _SAME_AS.get(first, first)
        return "clause" if first in _CLAUSE_OPENERS and second and span.tokens[0] > predicate_at else ""


def _stripped(word: str, known: Container[str]) -> str:
    for ending, replacement in _ENDINGS:
        if word.endswith(ending) and (lemma := word.removesuffix(ending) + replacement) in known:
            return lemma
    return word


def damped(words: list[str]) -> dict[str, float]:
    """A bag of words in which repeats count for less and less."""
    return {word: count**0.5 for word, count in Counter(words).items()}
