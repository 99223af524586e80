"""From a verb and a role as people type them to the roles of rolesets, and on to their neighbours."""

import re
from collections.abc import Iterator

from lexgraph.graph.index import LexiconIndex
from lexgraph.ids import parse_label, prefix_of
from lexgraph.text import regular_stems

# A roleset's or a frame's key, and a role's label or an element's name.
Slot = tuple[str, str]

_LABEL_OF_NAME = {
    "agent": "ARG0",
    "patient": "ARG1",
    "instrument": "ARGM-MNR",
    "manner": "ARGM-MNR",
    "location": "ARGM-LOC",
    "place": "ARGM-LOC",
    "time": "ARGM-TMP",
}
# What VerbNet and FrameNet call a modifier.
NAMES_OF_MODIFIER = {"ARGM-MNR": ("Instrument",), "ARGM-LOC": ("Location", "Place"), "ARGM-TMP": ("Time",)}
_LEAST_CLOSENESS = 0.4
# The members of a larger group weigh less, as it says less about each.
_SMALL_GROUP = 20


def verb_rolesets(lexicon: LexiconIndex, verb: str) -> tuple[str, list[str]]:
    """The lemma and the rolesets of a verb in any form, or of one roleset's id."""
    for key in (verb, f"pb:{verb}", f"fi:{verb}"):
        if lexicon.is_roleset(key):
            return next((lemma for lemma, pos in lexicon.words(key) if pos == "v"), verb), [key]
    for lemma in (verb, *lexicon.sources.irregular(verb, "v"), *regular_stems(verb)):
        if keys := lexicon.rolesets_of(lemma, "v"):
            return lemma, keys
    return verb, []


def general_label(role: str) -> str:
    """The label that a role has whatever the verb; empty for a name such as `buyer`."""
    label = parse_label(f"ARG{role}" if role.isdecimal() else role)
    return label.role if label.is_argument else _LABEL_OF_NAME.get(role.casefold(), "")


def labels_of(lexicon: LexiconIndex, key: str, role: str) -> list[str]:
    label = general_label(role)
    if not lexicon.is_roleset(key):
        return [label] if label else []
    roles = lexicon.described_roles(key)
    if label.startswith("ARGM"):
        # What is a modifier of one verb is a numbered argument of another: cut.01 ARG3 is its instrument.
        names = [name.casefold() for name in NAMES_OF_MODIFIER.get(label, ())]
        numbered = [own for own, (tag, text) in roles.items() if tag == label[5:] or _has(text, names)]
        return list(dict.fromkeys([*numbered, label]))
    if label in roles:
        return [label]
    return labels_named(lexicon, key, role.casefold())


def labels_named(lexicon: LexiconIndex, key: str, name: str) -> list[str]:
    """The role that has this name in the nearest class, frame or metaframe, or else in its description."""
    for group in sorted(lexicon.groups(key), key=lambda group: -lexicon.closeness(group, key)):
        for label, other in lexicon.role_names(group, key):
            if other.casefold() == name and lexicon.closeness(group, key) >= _LEAST_CLOSENESS:
                return [label]
    roles = lexicon.described_roles(key)
    return [label for label, (_, text) in roles.items() if _has(text, [name.replace("_", " ")])][:1]


def _has(description: str, names: list[str]) -> bool:
    return any(re.search(rf"\b{re.escape(name)}\b", description.casefold()) for name in names)


def neighbours(lexicon: LexiconIndex, key: str, label: str) -> Iterator[tuple[str, Slot, float]]:
    """The same participant elsewhere: the prefix of the group that says so, the slot, and its weight."""
    for group in lexicon.groups(key):
        closeness = lexicon.closeness(group, key)
        names = {name for own, name in lexicon.role_names(group, key) if own == label}
        names.update(NAMES_OF_MODIFIER.get(label, ()))
        if prefix_of(group) == "fn":
            yield from (("fn", (group, name), closeness) for name in sorted(names))
        elif closeness >= _LEAST_CLOSENESS:
            members = lexicon.members(group)
            weight = closeness * _SMALL_GROUP / max(_SMALL_GROUP, len(members))
            for member in (member for member in members if member != key):
                labels = [other for other, name in lexicon.role_names(group, member) if name in names]
                for other in [*labels, label] if label.startswith("ARGM") else labels:
                    yield prefix_of(group), (member, other), weight * lexicon.closeness(group, member)
