"""The little English that the aligner needs, and with it the profile of each role.

A profile is what the sources show of a roleset's role, a frame element or a thematic role: its words, its
grammatical functions in annotated sentences, and the supersenses of the phrases that fill it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from lexgraph import data
from lexgraph.align.learning import Bag
from lexgraph.ids import name_of
from lexgraph.model import Example, Frame, Realization, Roleset, Span, SyntacticFrame
from lexgraph.resolve.inventory import Inventory, Known, folded, words_of
from lexgraph.text import lemma_of

if TYPE_CHECKING:  # an edit loads this module, and has no time for it
    import networkx

_TABLES = data.table("english-words")
WORDS = {name: frozenset(words.split()) for name, words in _TABLES["lists"].items()}
PREPOSITIONS = WORDS["prepositions"]
_FUNCTION_WORDS = PREPOSITIONS | WORDS["function-words"]
_AFTER_A_HEAD = PREPOSITIONS | WORDS["complementisers"] | {",", "who", "which"}
_CLAUSE_OPENERS = WORDS["complementisers"] | WORDS["subject-pronouns"]
_SAME_PREPOSITION: dict[str, str] = _TABLES["same-preposition"]
_BROADER = {one: name for name, own in _TABLES["broader-supersenses"].items() for one in own.split()}
_NOT_ARGUMENTS = ("rel", "ARGM", "R-", "C-", "LINK")  # how the labels of such spans begin
_WORD = re.compile("[a-z]+")
_PREPOSITIONAL_PHRASE = re.compile(r"PP\w*\[(\w+)")  # in FrameNet's valence tables
_ENGLISH_OF: WeakKeyDictionary[Inventory, "English"] = WeakKeyDictionary()


def tokens(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def preposition(word: str) -> str:
    """One name for those that mark the same role: `onto` is `into`."""
    return _SAME_PREPOSITION.get(word, word)


class Vocabulary(NamedTuple):
    verbs: set[str]
    irregular: dict[str, str]  # the verb, by its form
    supersenses: dict[str, str]  # that of each noun's commonest sense


def _vocabulary_of(inventory: Inventory) -> Vocabulary:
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
    """Lemmas and supersenses by a vocabulary. It remembers its answers, so it cannot be pickled."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.verbs, self._irregular, self._supersenses = vocabulary
        self._particles = {verb.partition("_")[2] for verb in self.verbs}
        self.verb, self.noun = cache(self._verb), cache(self._noun)
        self._lemma = cache(lambda word: self.noun(self.verb(word)))
        self.lemmas, self.nouns = cache(self._lemmas), cache(self._nouns)
        self.described_supersense = cache(self._described_supersense)

    @staticmethod
    def of(inventory: Inventory) -> "English":
        """The same for as long as the inventory lives, so that no stage reads a word again."""
        if inventory not in _ENGLISH_OF:
            _ENGLISH_OF[inventory] = English(_vocabulary_of(inventory))
        return _ENGLISH_OF[inventory]

    def vocabulary_for(self, texts: Iterable[str]) -> Vocabulary:
        """A small one, enough to find the lemmas of these texts in any other."""
        lemmas = dict.fromkeys(lemma for text in texts for lemma in self.lemmas(text))
        nouns = {lemma: self._supersenses[lemma] for lemma in lemmas if lemma in self._supersenses}
        return Vocabulary(self.verbs, self._irregular, nouns)

    def _verb(self, word: str) -> str:
        """The verb that a word is a form of, or else the word."""
        if word in self.verbs:
            return word
        return self._irregular.get(word) or lemma_of(word, self.verbs.__contains__)

    def _noun(self, word: str) -> str:
        return lemma_of(word, self._supersenses.__contains__, paradigm="english plural")

    def _lemmas(self, text: str) -> list[str]:
        """The content words of a text, with phrasal verbs joined: `taking away` gives `take_away`."""
        words = tokens(text)
        found = list(map(self._lemma, words))
        for at in compress(range(len(words)), map(self._particles.__contains__, words[1:])):
            if (phrasal := f"{found[at]}_{words[at + 1]}") in self.verbs:
                found[at] = phrasal
        return [lemma for lemma, word in zip(found, words, strict=True) if word not in _FUNCTION_WORDS]

    def _nouns(self, text: str) -> list[str]:
        """The content words with their verb endings, since the `thing bought` is not the one `buying`."""
        return [self.noun(word) for word in tokens(text) if word not in _FUNCTION_WORDS]

    def supersense(self, phrase: list[str]) -> str:
        """WordNet's broad class of the phrase's head: person, artifact, location and so on."""
        head = ""
        for word in phrase:
            if word in _AFTER_A_HEAD:
                if head:
                    break
            else:
                head = word
        if head.lower() in WORDS["personal-pronouns"]:
            return "person"
        if not head or head.lower() in WORDS["impersonal-pronouns"]:
            return ""
        if head[:1].isdigit() or head == "%":
            return "quantity"
        if head.istitle() and len(phrase) > 1 and head != phrase[0]:
            return "person"
        return self._supersenses.get(self.noun(head.lower()), "person" if head.istitle() else "")

    def _described_supersense(self, description: str) -> str:
        """That of a description's first noun: `impelled action` is an act, `thing sold` has none."""
        words = tokens(description)[:2]
        if not WORDS["vague-nouns"].isdisjoint(words):
            return ""
        nouns = (word for word in words if word in self._supersenses and word not in _FUNCTION_WORDS)
        return self._supersenses.get(next(nouns, ""), "")

    def uses(self, example: Example, verbs: Container[str]) -> Iterator[tuple[Span, str, str]]:
        """Each argument, with its grammatical function in an active clause and its supersense.

        A function is subject, object, complement, clause, infinitive or, also with a noun, a preposition.
        """
        spans = sorted((span for span in example.spans if span.tokens), key=lambda span: span.tokens)
        predicate = next((span for span in spans if span.label == "rel"), None)
        if predicate is None:
            return
        at, form = predicate.tokens[0], folded(predicate.text).partition("_")[0]
        before = example.text.lower().split(None, at)[max(at - 2, 0) : at]
        arguments = [span for span in spans if not span.label.startswith(_NOT_ARGUMENTS)]
        functions = [self._marker(span, at) for span in arguments]
        if self.verb(form) not in verbs or not WORDS["determiners"].isdisjoint(before[-1:]):
            functions = [function if function not in ("of", "by") else "" for function in functions]
        else:
            participle = form not in verbs and not form.endswith(("ing", "s"))
            after = [one for one, span in zip(functions, arguments, strict=True) if span.tokens[0] > at]
            agent = "by" in functions and "" not in after
            passive = participle and (agent or not WORDS["passive-auxiliaries"].isdisjoint(before))
            functions = _functions(arguments, functions, at, passive)
        supersenses = [
            "act" if function in ("clause", "infinitive") else self.supersense(span.text.split())
            for span, function in zip(arguments, functions, strict=True)
        ]
        filler = dict(zip(functions, supersenses, strict=True))
        if filler.get("object") == "person" and filler.get("complement", "") not in ("", "person"):
            # `Show him the way` is `show the way to him`.
            functions = [{"object": "to", "complement": "object"}.get(p, p) for p in functions]
        yield from zip(arguments, functions, supersenses, strict=True)

    def _marker(self, span: Span, predicate_at: int) -> str:
        first, second, *_ = [*span.text.split(None, 2), "", ""]
        first = first.lower()
        if first == "to" and second in self.verbs:
            return "infinitive"
        if first in PREPOSITIONS and second:
            return preposition(first)
        return "clause" if first in _CLAUSE_OPENERS and second and span.tokens[0] > predicate_at else ""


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


def _with_broader(supersenses: Iterable[str]) -> list[str]:
    """The supersenses, and after them their broader classes."""
    supersenses = [supersense for supersense in supersenses if supersense]
    return supersenses + [_BROADER[supersense] for supersense in supersenses if supersense in _BROADER]


def damped(words: list[str]) -> dict[str, float]:
    """A bag of words in which repeats count for less and less."""
    bag = dict.fromkeys(words, 1.0)
    return bag if len(bag) == len(words) else {word: words.count(word) ** 0.5 for word in bag}


class RoleProfile(NamedTuple):
    """Counts are kept as their square roots."""

    key: str
    names: Bag  # the words of a role's description, or of its target's name
    words: Bag  # the same, with those of a target's definition
    functions: Bag  # subject, object, clause or a preposition, in annotated sentences
    supersenses: Bag  # of what fills it: person, artifact and so on
    thematic: Bag  # a role's thematic roles; a target's name, and the names of those that it inherits from
    cues: Bag  # anything else that is known of it


def _without_particles(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(word.partition("_")[0] for word in words))


def of_roles(roleset: Roleset, known: Known, english: English) -> Iterator[RoleProfile]:
    verbs = _without_particles(words_of(roleset, "vm"))
    functions, fillers = _tallied(roleset.examples, verbs, english)
    first = min((role.label for role in roleset.roles), default="")
    for role in roleset.roles:
        aliases = [alias.lemma for alias in roleset.aliases if alias.argument == role.label]
        words = damped(english.nouns(" ".join([role.description, *aliases])))
        described = tokens(role.description)
        marked = [word for word in described[1:] if word in PREPOSITIONS and word != "of"]
        cues = [role.label, f"tag {role.tag}", *_verb_forms(described, verbs, english)]
        cues += ["lowest"] if role.label == first else [] if first == "ARG0" else [f"{role.label}, no ARG0"]
        yield RoleProfile(
            role.key,
            words,
            words,
            damped(functions[role.label] + marked[-1:]),
            damped(_with_broader([*fillers[role.label], english.described_supersense(role.description)])),
            damped([folded(name_of(key)) for key in known.of(role.key, "thematicRole")]),
            dict.fromkeys(cues, 1.0),
        )


def _tallied(
    examples: Iterable[Example], verbs: Container[str], english: English
) -> list[dict[str, list[str]]]:
    """By label, the grammatical functions of the arguments, and their supersenses."""
    functions, supersenses = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for example in examples:
        for span, function, supersense in english.uses(example, verbs):
            functions[span.label] += [function] if function else []
            supersenses[span.label].append(supersense)
    return [functions, supersenses]


def _verb_forms(words: list[str], verbs: list[str], english: English) -> Iterator[str]:
    """How a description uses the roleset's verb: `buyer`, `thing bought`, `entity rising`, `given to`."""
    stems = tuple(verb[: max(3, len(verb) - 1)] for verb in verbs)
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word.startswith(stems) or english.verb(word) in verbs:
            ending = "er" if word.endswith(("er", "or")) else "ing" if word.endswith("ing") else "ed"
            yield f"verb-{ending}" + (" and preposition" if following in PREPOSITIONS else "")


def _valence_functions(valence: Iterable[Realization]) -> dict[str, Counter[str]]:
    """By element, its grammatical functions in FrameNet's sentences, named as they are for PropBank's."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for element, function, phrase_type, sentences in valence:
        if marked := _PREPOSITIONAL_PHRASE.match(phrase_type):
            counts[element]["subject" if marked[1] == "by" else preposition(marked[1])] += sentences
        elif function in ("Ext", "Obj"):
            counts[element]["subject" if function == "Ext" else "object"] += sentences
        elif function == "Dep" and phrase_type != "AVP":
            clause = "clause" if phrase_type.startswith(("S", "QUO")) else "complement"
            counts[element]["infinitive" if phrase_type == "VPto" else clause] += sentences
    return counts


def of_elements(frame: Frame, above: "networkx.DiGraph[str]", english: English) -> Iterator[RoleProfile]:
    """`above` leads from each element to those that FrameNet's relations put above it."""
    import networkx

    verbs = set(_without_particles(folded(unit.lemma) for unit in frame.lexical_units if unit.pos == "v"))
    examples = [*frame.examples, *(example for element in frame.elements for example in element.examples)]
    functions, fillers = _tallied(examples, verbs, english)
    valence = _valence_functions(way for unit in frame.lexical_units for way in unit.valence)
    core = [element.name for element in frame.elements if element.core_type.startswith("Core")]
    mentioned = sorted((name for name in core if name in frame.definition), key=frame.definition.find)
    names = {word for element in frame.elements for word in english.nouns(element.name)}
    for element in frame.elements:
        lineage = [element.key, *(upper for _, upper in networkx.bfs_edges(above, element.key))]
        name = english.nouns(element.name)
        words = [word for word in english.nouns(element.definition)[:25] if word not in names]
        cues = [element.core_type.removesuffix("-Unexpressed"), *element.semantic_types]
        if element.name in mentioned:
            cues.append(f"mentioned {min(mentioned.index(element.name), 3)}")
        if element.name.endswith(("er", "or", "ee", "_1", "_2")):
            cues.append(f"ends in {element.name[-2:]}")
        described = [english.described_supersense(element.name)]
        described += [_TABLES["semantic-types"].get(name, "") for name in element.semantic_types]
        yield RoleProfile(
            element.key,
            damped(name),
            damped(words + 4 * name),
            damped([*functions[element.name], *valence[element.name].elements()]),
            damped(_with_broader(fillers[element.name] + described)),
            {folded(name_of(key)): 1.0 for key in lineage},
            dict.fromkeys(cues, 1.0),
        )


def of_thematic_roles(inventory: Inventory, key: str, english: English) -> Iterator[RoleProfile]:
    frames = [frame for ancestor in inventory.lineage(key) for frame in ancestor.frames]
    functions = [pair for frame in frames for pair in _functions_in(frame)]
    for role in inventory.classes[key].roles:
        words = damped(english.nouns(role.name))
        own = damped([function for name, function in functions if name == role.name])
        yield RoleProfile(role.key, words, words, own, {}, {folded(role.name): 1.0}, {"thematic role": 1.0})


def _functions_in(frame: SyntacticFrame) -> Iterator[tuple[str, str]]:
    """Each thematic role with a grammatical function that it may have in one of VerbNet's frames."""
    expected = ["subject"]
    for constituent in frame.syntax:
        if constituent.category == "VERB":
            expected = ["object"]
        elif constituent.category == "PREP":
            expected = [preposition(word) for word in tokens(constituent.value) if word in PREPOSITIONS]
        elif constituent.category == "NP":
            yield from ((constituent.value, function) for function in expected)
            expected = ["complement"]
