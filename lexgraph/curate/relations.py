"""Which relation can join which kinds of thing."""

from collections.abc import Callable

from lexgraph.ids import id_of, kind_of, whole_of

SAME_PARTICIPANT = "sameParticipant"
BETWEEN_ROLESETS = (
    *("translation", "copyOf", "modelledOn", "notInSyncWith", "sourceVerb"),
    *("causativeOf", "reflexiveOf", "automativeOf"),
)
# By the kinds of subject and object.
_RELATIONS: dict[tuple[str, str], tuple[str, ...]] = {
    ("roleset", "roleset"): BETWEEN_ROLESETS,
    ("roleset", "class"): ("verbClass",),
    ("roleset", "class part"): ("classMember",),
    ("roleset", "frame"): ("frame",),
    ("class", "frame"): ("frame",),
    ("class part", "frame"): ("frame",),
    ("roleset", "synset"): ("synset",),
    ("class part", "synset"): ("synset",),
    ("role", "role"): (SAME_PARTICIPANT, "counterpart"),
    ("role", "class part"): ("thematicRole",),
    ("role", "frame element"): ("frameElement",),
    ("class part", "frame element"): ("frameElement",),
}


def possible(subject: str, target: str) -> tuple[str, ...]:
    """The usual one first."""
    kinds = kind_of(subject), kind_of(target)
    return () if kinds[0] == kinds[1] and whole_of(subject) == whole_of(target) else _RELATIONS.get(kinds, ())


def misfit(subject: str, relation: str, target: str, is_member: Callable[[str], bool]) -> str:
    """Why the link cannot be, if it has a class's member where a thematic role belongs, or the reverse."""
    takes_member = relation in ("classMember", "frame", "synset")
    for key in (subject, target):
        if kind_of(key) == "class part" and is_member(key) != takes_member:
            return f"{id_of(key)} is not a {'member' if takes_member else 'thematic role'} of its class"
    return ""


def canonical(subject: str, relation: str, target: str) -> tuple[str, str, str]:
    """Two roles have one verdict, in either order and whether or not a link joins them."""
    if relation in (SAME_PARTICIPANT, "counterpart"):
        return min(subject, target), SAME_PARTICIPANT, max(subject, target)
    return subject, relation, target
