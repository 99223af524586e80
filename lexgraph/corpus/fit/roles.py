"""From a verb and a role as people type them to the roles of rolesets, and on to their neighbours."""

import re
from collections.abc import Iterator

from lexgraph.corpus.catalogue import Catalogue, Entry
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


def verb_rolesets(catalogue: Catalogue, verb: str) -> tuple[str, list[str]]:
    """The lemma and the rolesets of a verb in any form, or of one roleset's id."""
    for key in (verb, f"pb:{verb}", f"fi:{verb}"):
        if entry := catalogue.entry(key):
            return next((lemma for lemma, pos in entry.aliases if pos == "v"), verb), [key]
    for lemma in (verb, *catalogue.irregular(verb, "v"), *regular_stems(verb)):
        if keys := catalogue.rolesets_of(lemma, "v"):
            return lemma, keys
    return verb, []


def general_label(role: str) -> str:
    """The label that a role has whatever the verb; empty for a name such as `buyer`."""
    label = parse_label(f"ARG{role}" if role.isdecimal() else role)
    return label.role if label.is_argument else _LABEL_OF_NAME.get(role.casefold(), "")


def labels_of(catalogue: Catalogue, key: str, role: str) -> list[str]:
    entry, label = catalogue.entry(key), general_label(role)
    if not entry:
        return [label] if label else []
    if label.startswith("ARGM"):
        # What is a modifier of one verb is a numbered argument of another: cut.01 ARG3 is its instrument.
        names = [name.casefold() for name in NAMES_OF_MODIFIER.get(label, ())]
        numbered = [own for own, (tag, text) in entry.roles.items() if tag == label[5:] or _has(text, names)]
        return list(dict.fromkeys([*numbered, label]))
    if label in entry.roles:
        return [label]
    return labels_named(catalogue, key, entry, role.casefold())


def labels_named(catalogue: Catalogue, key: str, entry: Entry, name: str) -> list[str]:
    """The role that has this name in the nearest class, frame or metaframe, or else in its description."""
    own = [member for group in entry.groups for member in catalogue.members(group) if member.roleset == key]
    for member in sorted(own, key=lambda member: -member.closeness):
        for label, other in member.names:
            if other.casefold() == name and member.closeness >= _LEAST_CLOSENESS:
                return [label]
    return [label for label, (_, text) in entry.roles.items() if _has(text, [name.replace("_", " ")])][:1]


def _has(description: str, names: list[str]) -> bool:
    return any(re.search(rf"\b{re.escape(name)}\b", description.casefold()) for name in names)


def neighbours(catalogue: Catalogue, key: str, label: str) -> Iterator[tuple[str, Slot, float]]:
    """The same participant elsewhere: the prefix of the group that says so, the slot, and its weight."""
    entry = catalogue.entry(key)
    for group in entry.groups if entry else ():
        members = catalogue.members(group)
        own = next(member for member in members if member.roleset == key)
        names = {name for other, name in own.names if other == label} | set(NAMES_OF_MODIFIER.get(label, ()))
        if prefix_of(group) == "fn":
            yield from (("fn", (group, name), own.closeness) for name in sorted(names))
        elif own.closeness >= _LEAST_CLOSENESS:
            weight = own.closeness * _SMALL_GROUP / max(_SMALL_GROUP, len(members))
            for member in members:
                if member is not own:
                    labels = [other for other, name in member.names if name in names]
                    for other in [*labels, label] if label.startswith("ARGM") else labels:
                        yield prefix_of(group), (member.roleset, other), weight * member.closeness
