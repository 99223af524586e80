"""What the sources show of a role, and of a role that it might map to: a frame element or a thematic role."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexgraph.align.english import PREPOSITIONS, English, Use, broad_supersenses, damped, preposition, tokens
from lexgraph.align.learning import Bag
from lexgraph.ids import name_of
from lexgraph.model import Frame, Realization, Role, Roleset, SyntacticFrame
from lexgraph.resolve.inventory import Inventory, Known, folded, words_of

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
    functions = [pair for frame in frames for pair in _functions(frame)]
    for role in inventory.classes[key].roles:
        words = damped(english.nouns(role.name))
        own = damped([function for name, function in functions if name == role.name])
        yield Profile(role.key, words, words, own, {}, {folded(role.name): 1.0}, {"thematic role": 1.0})


def _functions(frame: SyntacticFrame) -> Iterator[tuple[str, str]]:
    expected = ["subject"]
    for constituent in frame.syntax:
        if constituent.category == "VERB":
            expected = ["object"]
        elif constituent.category == "PREP":
            expected = [preposition(word) for word in tokens(constituent.value) if word in PREPOSITIONS]
        elif constituent.category == "NP":
            yield from ((constituent.value, function) for function in expected)
            expected = ["complement"]
