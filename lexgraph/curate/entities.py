"""The subject and object of a reviewed link: what can join them, what they meant, and how people type them.

An id can outlive its meaning: `declare.01` is another sense in PropBank 3.4 than in 2.1.5. So a review keeps
a label for each entity, which is compared with the label that the id has now. Stored files hold these labels:
a change in how they are made would make every review look stale.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from lexgraph import model
from lexgraph.errors import UnknownIdError
from lexgraph.graph import GraphReader, lexicon
from lexgraph.graph.connection import once
from lexgraph.graph.links import Synset
from lexgraph.graph.node import node_at
from lexgraph.graph.search import MAX_TEXT_LENGTH, UnidentifiedError
from lexgraph.ids import has_lexicon_prefix, id_of, kind_of, name_of, source_of, whole_of
from lexgraph.listing import some
from lexgraph.text import clean, search_key

SAME_PARTICIPANT = "sameParticipant"
# By the kinds of subject and object.
_RELATIONS: dict[tuple[str, str], tuple[str, ...]] = {
    ("roleset", "roleset"): model.BETWEEN_ROLESETS,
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


Owner = model.Roleset | model.VerbClass | model.Frame | lexicon.Roleset | lexicon.VerbClass | lexicon.Frame


def labels(owner: Owner) -> Iterator[tuple[str, str]]:
    """The key and label of a record or its node in the graph, and then those of its parts."""
    if isinstance(owner, model.Roleset | lexicon.Roleset):
        yield owner.key, owner.description or owner.id
        for role in owner.roles:
            yield role.key, f"{role.description or role.label} ({owner.description or owner.id})"
    elif isinstance(owner, model.VerbClass | lexicon.VerbClass):
        yield owner.key, "class with " + ", ".join(sorted(role.name for role in owner.roles))
        yield from ((role.key, role.name) for role in owner.roles)
        yield from ((member.key, member.lemma) for member in owner.members)
    else:
        core = sorted(element.name for element in owner.elements if element.core_type == "Core")
        yield owner.key, "frame with " + ", ".join(core)
        yield from ((element.key, element.name) for element in owner.elements)


def outline(description: str, roles: Iterable[tuple[str, str]]) -> str:
    """What a draft keeps of its origin: the description, and each role's name and description."""
    return "; ".join([description, *(f"{name} {text}" for name, text in sorted(roles))])


def has_changed(then: str, now: str) -> bool:
    """Case, spacing and punctuation do not count. A row typed without a label has none to compare."""
    return bool(then) and _letters(then) != _letters(now)


def _letters(label: str) -> str:
    return re.sub(r"[\W_]+", "", label.casefold())


_WHOLE_AND_PART = re.compile(r"(.*[^\s.:/])[\s.:/]+([^\W\d][^\s.:/]*)")

# By roleset, class or frame. Each state of the graph has its own.
_known_labels = once(lambda connection: dict[str, dict[str, str]]())


class Entities:
    """Looks up the subjects and objects of links in a graph as it is now."""

    def __init__(self, graph: GraphReader) -> None:
        self.graph = graph

    def label(self, key: str) -> str | None:
        """None if the graph has no such thing."""
        return self._labels(whole_of(key)).get(key)

    def parts(self, key: str) -> dict[str, str]:
        """The labels of a roleset's, class's or frame's parts, by key."""
        return {part: label for part, label in self._labels(key).items() if part != key}

    def release(self, key: str) -> str:
        source = source_of(key)
        return f"{source} {getattr(self.graph.node(f'source:{source}'), 'version', '')}".strip()

    def key(self, text: str) -> str:
        text = clean(text[:MAX_TEXT_LENGTH])
        for key in (text, f"wn:{text}"):
            if has_lexicon_prefix(key) and self.label(key) is not None:
                return key
        try:
            return self.graph.identify(text).thing.key
        except UnidentifiedError as error:
            if error.is_word or not (match := _WHOLE_AND_PART.fullmatch(text)):
                raise
        return self._part(*match.groups())

    def _part(self, id: str, name: str) -> str:
        hit = self.graph.identify(id)
        if hit.match == "former id":
            raise UnknownIdError(f"{hit.note}, and its arguments may differ: use the new id")
        parts = list(self.parts(hit.thing.key))
        spelt_so = [key for key in parts if name_of(key) == name]
        if found := spelt_so or [key for key in parts if search_key(name_of(key)) == search_key(name)]:
            return found[0]
        names = some([name_of(part) for part in parts], 12)
        raise UnknownIdError(f"{hit.id} has no {name}; it has {names or 'no roles'}")

    def _labels(self, key: str) -> dict[str, str]:
        connection = self.graph.connection
        known = _known_labels(connection)
        if key not in known:
            node = node_at(connection, connection.iris.iri(key))
            if not isinstance(node, Synset | Owner):
                return {}
            known[key] = {key: node.description} if isinstance(node, Synset) else dict(labels(node))
        return known[key]
