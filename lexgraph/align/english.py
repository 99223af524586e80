"""The little English that the aligner needs, and with it the profile of each role.

A profile is what the sources show of a roleset's role, a frame element or a thematic role: its words, its
grammatical functions in annotated sentences, and the supersenses of the phrases that fill it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from lexgraph.align.learning import Bag
from lexgraph.ids import name_of
from lexgraph.model import Example, Frame, Realization, Role, Roleset, Span, SyntacticFrame
from lexgraph.resolve.inventory import Inventory, Known, folded, words_of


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


_SUPERSENSE_OF_TYPE = {
    "Sentient": "person",
    "Human": "person",
    "Animate_being": "animal",
    "Physical_object": "object",
    "State_of_affairs": "state",
    "Event": "event",
    "Message": "communication",
    "Content": "cognition",
    "Location": "location",
}


class Profile(NamedTuple):
    """Counts are kept as their square roots."""

    key: str
    names: Bag  # the words of a role's description, or of its target's name
    words: Bag  # the same, with those of a target's definition
    functions: Bag  # subject, object, clause or a preposition, in annotated sentences
    supersenses: Bag  # of what fills it: person, artifact and so on
    thematic: Bag  # a role's thematic roles; a target's name, and the names of those that it inherits from
    cues: Bag  # anything else that is known of it


def bare_verbs(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(word.partition("_")[0] for word in words))


def of_roles(roleset: Roleset, known: Known, english: English) -> Iterator[Profile]:
    verbs = bare_verbs(words_of(roleset, "vm"))
    functions, fillers = _tallied(use for example in roleset.examples for use in english.uses(example, verbs))
    first = min((role.label for role in roleset.roles), default="")
    for role in roleset.roles:
        aliases = [alias.lemma for alias in roleset.aliases if alias.argument == role.label]
        words = damped(english.nouns(" ".join([role.description, *aliases])))
        marked = [word for word in tokens(role.description)[1:] if word in PREPOSITIONS and word != "of"]
        cues = [role.label, f"tag {role.tag}", *_verb_forms(role, verbs, english)]
        cues += ["lowest"] if role.label == first else [] if first == "ARG0" else [f"{role.label}, no ARG0"]
        yield Profile(
            role.key,
            words,
            words,
            damped(functions[role.label] + marked[-1:]),
            damped(broad_supersenses([*fillers[role.label], english.described_supersense(role.description)])),
            damped([folded(name_of(key)) for key in known.of(role.key, "thematicRole")]),
            dict.fromkeys(cues, 1.0),
        )


def _tallied(uses: Iterable[Use]) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    functions: dict[str, list[str]] = defaultdict(list)
    supersenses: dict[str, list[str]] = defaultdict(list)
    for use in uses:
        if use.function:
            functions[use.label].append(use.function)
        if use.supersense:
            supersenses[use.label].append(use.supersense)
    return functions, supersenses


def _verb_forms(role: Role, verbs: list[str], english: English) -> Iterator[str]:
    """How a description uses the roleset's verb: `buyer`, `thing bought`, `entity rising`, `given to`."""
    words = tokens(role.description)
    stems = tuple(verb[: max(3, len(verb) - 1)] for verb in verbs)
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word.startswith(stems) or english.verb(word) in verbs:
            ending = "er" if word.endswith(("er", "or")) else "ing" if word.endswith("ing") else "ed"
            yield f"verb-{ending}" + (" and preposition" if following in PREPOSITIONS else "")


def valence_functions(valence: Iterable[Realization]) -> dict[str, Counter[str]]:
    """By element, its grammatical functions in FrameNet's sentences, named as they are for PropBank's."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for element, function, phrase_type, sentences in valence:
        if marked := re.fullmatch(r"PP\w*\[(\w+).*", phrase_type):
            counts[element]["subject" if marked[1] == "by" else preposition(marked[1])] += sentences
        elif function in ("Ext", "Obj"):
            counts[element]["subject" if function == "Ext" else "object"] += sentences
        elif function == "Dep" and phrase_type != "AVP":
            clause = "clause" if phrase_type.startswith(("S", "QUO")) else "complement"
            counts[element]["infinitive" if phrase_type == "VPto" else clause] += sentences
    return counts


def of_elements(frame: Frame, inherited: dict[str, list[str]], english: English) -> Iterator[Profile]:
    verbs = set(bare_verbs(folded(unit.lemma) for unit in frame.lexical_units if unit.pos == "v"))
    examples = [*frame.examples, *(example for element in frame.elements for example in element.examples)]
    functions, fillers = _tallied(use for example in examples for use in english.uses(example, verbs))
    valence = valence_functions(way for unit in frame.lexical_units for way in unit.valence)
    core = [element.name for element in frame.elements if element.core_type.startswith("Core")]
    mentioned = sorted((name for name in core if name in frame.definition), key=frame.definition.find)
    names = {word for element in frame.elements for word in english.nouns(element.name)}
    for element in frame.elements:
        lineage = [element.key]
        for key in lineage:
            lineage += [above for above in inherited.get(key, ()) if above not in lineage]
        name = english.nouns(element.name)
        words = [word for word in english.nouns(element.definition)[:25] if word not in names]
        cues = [element.core_type.removesuffix("-Unexpressed"), *element.semantic_types]
        if element.name in mentioned:
            cues.append(f"mentioned {min(mentioned.index(element.name), 3)}")
        if element.name.endswith(("er", "or", "ee", "_1", "_2")):
            cues.append(f"ends in {element.name[-2:]}")
        described = [english.described_supersense(element.name)]
        described += [_SUPERSENSE_OF_TYPE.get(name, "") for name in element.semantic_types]
        yield Profile(
            element.key,
            damped(name),
            damped(words + 4 * name),
            damped([*functions[element.name], *valence[element.name].elements()]),
            damped(broad_supersenses(fillers[element.name] + described)),
            {folded(name_of(key)): 1.0 for key in lineage},
            dict.fromkeys(cues, 1.0),
        )


def of_thematic_roles(inventory: Inventory, key: str, english: English) -> Iterator[Profile]:
    frames = [frame for ancestor in inventory.lineage(key) for frame in ancestor.frames]
    functions = [pair for frame in frames for pair in _functions_in(frame)]
    for role in inventory.classes[key].roles:
        words = damped(english.nouns(role.name))
        own = damped([function for name, function in functions if name == role.name])
        yield Profile(role.key, words, words, own, {}, {folded(role.name): 1.0}, {"thematic role": 1.0})


def _functions_in(frame: SyntacticFrame) -> Iterator[tuple[str, str]]:
    expected = ["subject"]
    for constituent in frame.syntax:
        if constituent.category == "VERB":
            expected = ["object"]
        elif constituent.category == "PREP":
            expected = [preposition(word) for word in tokens(constituent.value) if word in PREPOSITIONS]
        elif constituent.category == "NP":
            yield from ((constituent.value, function) for function in expected)
            expected = ["complement"]
