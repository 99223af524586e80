"""The little English that the aligner needs: lemmas of words, and what an example shows of its arguments."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from lexgraph.model import Example, Span
from lexgraph.resolve.inventory import Inventory, folded, words_of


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
_SUBJECT_PRONOUNS = _words("i he she we they there")
_VAGUE_NOUNS = _words("thing entity theme patient agent cause object logical attribute item source goal")
_DETERMINERS = _words("the a an 's")
_NOT_ARGUMENTS = ("rel", "ARGM", "R-", "C-", "LINK")
_BROADER = {
    **dict.fromkeys(_words("person group animal"), "animate"),
    **dict.fromkeys(_words("act event state process cognition communication feeling phenomenon"), "abstract"),
    **dict.fromkeys(_words("artifact object food substance body plant"), "concrete"),
}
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
    function: str  # subject, object, complement, clause, infinitive or a preposition
    supersense: str


def tokens(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())


def preposition(word: str) -> str:
    """One name for those that mark the same role: `onto` is `into`."""
    return _SAME_AS.get(word, word)


class Vocabulary(NamedTuple):
    verbs: set[str]
    irregular: dict[str, str]  # the verb, by its form
    supersenses: dict[str, str]  # that of each noun's commonest sense


def vocabulary_of(inventory: Inventory) -> Vocabulary:
    verbs = {word for roleset in inventory.rolesets.values() for word in words_of(roleset, "v")}
    verbs |= {word for word, units in inventory.units.items() if any(u.pos == "v" for _, u in units)}
    supersenses = {
        lemma.lower(): synset.topic.removeprefix("noun.")
        for synset in inventory.synsets.values()
        if synset.key.endswith("n")
        for lemma, number in zip(synset.lemmas, synset.sense_numbers, strict=False)
        if number == 1
    }
    irregular = {one.form: one.lemma for one in inventory.inflections if one.pos == "v"}
    return Vocabulary(verbs | set(inventory.verb_senses), irregular, supersenses)


class English:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.verbs, self._irregular, self._supersenses = vocabulary
        self.verb = cache(self._verb)
        self.noun = cache(self._noun)
        self.lemmas = cache(self._lemmas)

    def vocabulary_for(self, texts: Iterable[str]) -> Vocabulary:
        """A small one, enough to find the lemmas of these texts in any other."""
        lemmas = dict.fromkeys(lemma for text in texts for lemma in self.lemmas(text))
        nouns = {lemma: self._supersenses[lemma] for lemma in lemmas if lemma in self._supersenses}
        return Vocabulary(self.verbs, self._irregular, nouns)

    def _verb(self, word: str) -> str:
        """The verb that a word is a form of, or else the word."""
        if word in self.verbs:
            return word
        return self._irregular.get(word) or stripped(word, self.verbs)

    def _noun(self, word: str) -> str:
        return stripped(word, self._supersenses) if word.endswith("s") and not word.endswith("ss") else word

    def _lemmas(self, text: str) -> list[str]:
        """The content words of a text, with phrasal verbs joined: `taking away` gives `take_away`."""
        found = []
        for word, following in pairwise([*tokens(text), ""]):
            if word not in FUNCTION_WORDS:
                lemma = self.noun(self.verb(word))
                phrasal = f"{lemma}_{following}"
                found.append(phrasal if phrasal in self.verbs else lemma)
        return found

    def nouns(self, text: str) -> list[str]:
        """The content words with their verb endings, since the `thing bought` is not the one `buying`."""
        return [self.noun(word) for word in tokens(text.replace("_", " ")) if word not in FUNCTION_WORDS]

    def supersense(self, phrase: list[str]) -> str:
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
        return self._supersenses.get(self.noun(head.lower()), "person" if head.istitle() else "")

    def described_supersense(self, description: str) -> str:
        """That of a description's first noun: `impelled action` is an act, `thing sold` has none."""
        words = tokens(description.replace("_", " "))[:2]
        if not _VAGUE_NOUNS.isdisjoint(words):
            return ""
        nouns = (word for word in words if word in self._supersenses and word not in FUNCTION_WORDS)
        return self._supersenses.get(next(nouns, ""), "")

    def uses(self, example: Example, verbs: Container[str]) -> Iterator[Use]:
        """How each argument is expressed, as in an active clause. With a noun, only prepositions tell."""
        spans = sorted((span for span in example.spans if span.tokens), key=lambda span: span.tokens)
        predicate = next((span for span in spans if span.label == "rel"), None)
        if predicate is None:
            return
        at, form = predicate.tokens[0], folded(predicate.text).partition("_")[0]
        before = example.text.lower().split()[max(at - 2, 0) : at]
        arguments = [span for span in spans if not span.label.startswith(_NOT_ARGUMENTS)]
        functions = [self._marker(span, at) for span in arguments]
        verb = self.verb(form)
        if verb not in verbs or not _DETERMINERS.isdisjoint(before[-1:]):
            verb, functions = "", [function if function not in ("of", "by") else "" for function in functions]
        else:
            participle = form not in verbs and not form.endswith(("ing", "s"))
            agent = "by" in functions and "" not in [
                p for p, s in zip(functions, arguments, strict=True) if s.tokens[0] > at
            ]
            passive = participle and (agent or not _PASSIVE_AUXILIARIES.isdisjoint(before))
            functions = _functions(arguments, functions, at, passive)
        supersenses = [
            "act" if function in ("clause", "infinitive") else self.supersense(span.text.split())
            for span, function in zip(arguments, functions, strict=True)
        ]
        filler = dict(zip(functions, supersenses, strict=True))
        if filler.get("object") == "person" and filler.get("complement", "") not in ("", "person"):
            # `Show him the way` is `show the way to him`.
            functions = [{"object": "to", "complement": "object"}.get(p, p) for p in functions]
        for span, function, supersense in zip(arguments, functions, supersenses, strict=True):
            yield Use(verb, span.label, function, supersense)

    def _marker(self, span: Span, predicate_at: int) -> str:
        first, second, *_ = [*span.text.split(), "", ""]
        first = first.lower()
        if first == "to" and second in self.verbs:
            return "infinitive"
        if first in PREPOSITIONS and second:
            return preposition(first)
        opens = first in _CLAUSE_OPENERS or first in _SUBJECT_PRONOUNS
        return "clause" if opens and second and span.tokens[0] > predicate_at else ""


def _functions(arguments: list[Span], markers: list[str], at: int, passive: bool) -> list[str]:
    """The last unmarked argument before the verb is its subject. An earlier one is a fronted object."""
    bare = list({s.label: None for s, marker in zip(arguments, markers, strict=True) if not marker})
    ahead = [s.label for s, marker in zip(arguments, markers, strict=True) if not marker and s.tokens[0] < at]
    order = list(dict.fromkeys(ahead[-1:] + bare))
    names = ["subject", "object"] if ahead and not passive else ["object"]
    functions = dict(zip(order, names, strict=False))
    return [
        "subject" if passive and marker == "by" else marker or functions.get(span.label, "complement")
        for span, marker in zip(arguments, markers, strict=True)
    ]


def broad_supersenses(supersenses: Iterable[str]) -> list[str]:
    """The supersenses, and after them their broader classes."""
    supersenses = [supersense for supersense in supersenses if supersense]
    return supersenses + [_BROADER[supersense] for supersense in supersenses if supersense in _BROADER]


def stripped(word: str, known: Container[str]) -> str:
    """The known word that this is a regular form of, or else the word."""
    for ending, replacement in _ENDINGS:
        if word.endswith(ending) and (lemma := word.removesuffix(ending) + replacement) in known:
            return lemma
    return word


def damped(words: list[str]) -> dict[str, float]:
    """A bag of words in which repeats count for less and less."""
    bag = dict.fromkeys(words, 1.0)
    return bag if len(bag) == len(words) else {word: n**0.5 for word, n in Counter(words).items()}
