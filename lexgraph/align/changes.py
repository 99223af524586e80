"""Classes that VerbNet's semantics describe as the same change.

In `give-13.1` the Agent has the Theme first and the Recipient has it last; in `get-13.5.1` the Source has it
first and the Agent last. So one's Agent is the other's Source. Only classes of one chapter are compared.
"""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from lexgraph.align.inventory import Inventory, class_number
from lexgraph.model import SemanticPredicate, VerbClass

# The predicates that relate a thing to its holder, and which of their two participants is the holder.
_HOLDER_AT = {"has_possession": 0, "has_location": 1}


class Change(NamedTuple):
    anchor: str  # the chapter's first class with this change
    predicate: str
    parts: dict[str, str]  # by thematic role: `thing`, `before` or `after`
    metaroles: dict[str, str]  # by part, the thematic role that most often plays it


def of_classes(inventory: Inventory) -> dict[str, Change]:
    """By the key of each top class that shares its change with another."""
    groups: dict[tuple[str, str], dict[str, dict[str, str]]] = defaultdict(dict)
    for key, verb_class in inventory.classes.items():
        for predicate in _HOLDER_AT if not verb_class.parent else ():
            if len(parts := _parts(verb_class, predicate)) > 1:
                groups[re.split("[.-]", class_number(verb_class.id))[0], predicate][key] = parts
                break
    found: dict[str, Change] = {}
    for (_, predicate), members in groups.items():
        votes = Counter(pair for parts in members.values() for pair in parts.items() if pair[0] != "Agent")
        metaroles: dict[str, str] = {}
        for (role, part), _ in votes.most_common():
            if role not in metaroles.values():
                metaroles.setdefault(part, role)
        anchor = min(members, key=lambda key: [int(n) for n in re.findall(r"\d+", key)])
        if len(members) > 1:
            found |= {key: Change(anchor, predicate, parts, metaroles) for key, parts in members.items()}
    return found


def _parts(verb_class: VerbClass, name: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    for frame in verb_class.frames:
        for predicate in frame.semantics:
            roles = [value.strip("? ") for kind, value in predicate.arguments if kind == "ThemRole"]
            if predicate.name == name and len(roles) == 2:
                parts.setdefault(roles[1 - _HOLDER_AT[name]], "thing")
                parts.setdefault(
                    roles[_HOLDER_AT[name]],
                    "before" if _is_first(predicate) != predicate.negated else "after",
                )
    is_change = any(p.name == name and p.negated for frame in verb_class.frames for p in frame.semantics)
    return parts if is_change else {}


def _is_first(predicate: SemanticPredicate) -> bool:
    """VerbNet 3.4 numbers its subevents; 3.3 speaks of their start."""
    return any(kind == "Event" and value in ("e1", "start(E)") for kind, value in predicate.arguments)
