"""A class's or frame's roles in a roleset's argument numbers, from today's links, so that reviews count."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, cast

from lexgraph import precedence
from lexgraph.graph.lexicon import Roleset, VerbClass
from lexgraph.graph.links import Link, Threshold, links_of_roles
from lexgraph.ids import id_of, name_of, owner_of, prefix_of, top_class_number
from lexgraph.mappings import Origin
from lexgraph.ontology.terms import LG

Numbering = Mapping[str, str]  # a thematic role's argument: {"Agent": "ARG0", "Theme": "ARG1"}


class Claim(NamedTuple):
    """A value, with how far to trust the link that gives it."""

    value: str
    origin: str
    confidence: float | None


def claim(value: str, grounds: Sequence[Link | Claim]) -> Claim:
    """It is as trusted as the weakest of what it rests on."""
    confidence = min((each.confidence for each in grounds if each.confidence is not None), default=None)
    return Claim(value, precedence.weakest(cast(Origin, each.origin) for each in grounds), confidence)


def claims(links: Iterable[Link], owner: str) -> dict[str, Claim]:
    """The argument of each role of a class or frame, from the links of one roleset's roles, best first.

    A role has one name throughout a top class, so a link to any class there counts, this one's first.
    """
    by_role: dict[str, list[Link]] = {}
    for link in links:
        if tree_of(owner_of(link.object_key)) == tree_of(owner):
            by_role.setdefault(name_of(link.object_key), []).append(link)
    found = {}
    for role, every in by_role.items():
        own = [link for link in every if owner_of(link.object_key) == owner] or every
        best = {name_of(link.subject_key): link for link in reversed(own)}
        found[role] = claim("/".join(sorted(best)), list(best.values()))
    return found


def tree_of(key: str) -> str:
    """What a class shares with those above and below it. It is a number, as VerbNet misspells one name."""
    return top_class_number(id_of(key)) if prefix_of(key) == "vn" else key


def numbers_of(arguments: Mapping[str, Claim]) -> Numbering:
    return {role: each.value for role, each in arguments.items()}


def numbering(roleset: Roleset, verb_class: VerbClass, threshold: Threshold | None = None) -> Numbering:
    links = links_of_roles(roleset.connection, [roleset.key], "thematicRole")
    return numbers_of(claims((threshold or Threshold()).held(links), verb_class.key))


def numberings(verb_class: VerbClass) -> dict[str, Numbering]:
    """Of each PropBank roleset of the class and its subclasses, by its key."""
    connection = verb_class.connection
    roles = [role.key for each in verb_class.with_subclasses for role in each.roles]
    labels: dict[str, dict[str, set[str]]] = {}
    for iris in connection.select_each("?own ?x", roles, f"?own {LG.thematicRole} ?x"):
        argument, role = map(connection.iris.key, iris)
        if prefix_of(argument) == "pb":
            labels.setdefault(owner_of(argument), {}).setdefault(name_of(role), set()).add(name_of(argument))
    return {
        key: {role: "/".join(sorted(found)) for role, found in labels[key].items()} for key in sorted(labels)
    }
