"""VerbNet's frames in a roleset's argument numbers. It is worked out from today's links, so reviews count."""

from collections.abc import Mapping

from lexgraph.graph.lexicon import Roleset, SyntacticFrame, VerbClass
from lexgraph.graph.links import Threshold, links_from
from lexgraph.ids import id_of, name_of, owner_of, prefix_of, top_class_id
from lexgraph.ontology.terms import LG
from lexgraph.slots import spelt

Numbering = Mapping[str, str]  # a thematic role's argument: {"Agent": "ARG0", "Theme": "ARG1"}


def numbering(roleset: Roleset, verb_class: VerbClass, threshold: Threshold | None = None) -> Numbering:
    """A role has one name throughout a top class, so a link to any class there counts, this one's first."""
    top, threshold = top_class_id(verb_class.id), threshold or Threshold()
    links = [
        link
        for link in links_from(roleset.connection, [role.key for role in roleset.roles], "thematicRole")
        if link.holds
        and threshold.admits(link.origin, link.confidence)
        and top_class_id(id_of(owner_of(link.object_key))) == top
    ]
    own = {name_of(link.object_key) for link in links if owner_of(link.object_key) == verb_class.key}
    labels: dict[str, set[str]] = {}
    for link in links:
        if owner_of(link.object_key) == verb_class.key or name_of(link.object_key) not in own:
            labels.setdefault(name_of(link.object_key), set()).add(name_of(link.subject_key))
    return {role: "/".join(sorted(found)) for role, found in labels.items()}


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


def in_numbers(frame: SyntacticFrame, numbers: Numbering) -> str:
    """`ARG0 V ARG1 {to} ARG2`. A role that has no argument keeps its name."""
    return spelt(frame.slots, numbers)
