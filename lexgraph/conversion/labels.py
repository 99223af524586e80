"""What one use of a roleset is called in FrameNet, in VerbNet, or in its metaframe.

A roleset is often linked to several frames or classes, and a use gets the one that the roleset's nearest
membership rests on, which is that of its usual sense. `frames.py` chooses among frames by the sentence.

A file has thousands of rolesets. What a key spells is therefore taken from it, and a node is read only where
there is a choice to make.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pyoxigraph import NamedNode

from lexgraph.conversion.uses import Clues, Test
from lexgraph.graph.connection import Connection
from lexgraph.graph.implication import english_base
from lexgraph.graph.lexicon_index import LexiconIndex
from lexgraph.graph.links import Link, Threshold
from lexgraph.graph.metaframes import Membership, by_metaframe
from lexgraph.graph.numbering import tree_of
from lexgraph.ids import (
    first_bearer,
    id_of,
    is_numbered,
    link_key,
    name_of,
    owner_of,
    prefix_of,
    shown_id,
)
from lexgraph.ontology.terms import LG

# For each lexicon: its prefix, the links to its wholes and to their parts, and what a whole is called.
_LEXICONS = {
    "framenet": ("fn", "frame", "frameElement", "frame"),
    "verbnet": ("vn", "verbClass", "thematicRole", "class"),
}
LABEL_SETS = (*_LEXICONS, "metaroles")
_NAME = re.compile(r"\w[\w.-]*\w")
# Frames or classes, that of the usual sense first, each with the membership that rests on it.
Options = dict[str, Membership | None]


class Naming(NamedTuple):
    """A predicate's new name, and the new label of each role that has one. With a `code`, it gets none."""

    name: str = ""
    roles: Mapping[str, str] = {}
    code: str = ""
    message: str = ""
    tests: tuple[Test, ...] = ()  # of its arguments, which if passed may give it another


class LinkedLabels:
    """FrameNet's frames and elements, or VerbNet's classes and thematic roles."""

    def __init__(
        self, connection: Connection, lexicon: LexiconIndex, name: str, threshold: Threshold
    ) -> None:
        self._connection, self._lexicon, self._threshold = connection, lexicon, threshold
        self._prefix, self._whole, self._part, self._noun = _LEXICONS[name]
        self._options_of: dict[str, tuple[list[str], Options]] = {}
        self._roles_of: dict[tuple[str, str], dict[str, list[str]]] = {}
        self._parts: dict[tuple[str, str], str] = {}
        self._objects_of: dict[tuple[str, str], list[str]] = {}

    def naming(self, key: str, clues: Clues) -> Naming:
        linked, options = self._options(key)
        admitted = [whole for whole in options if self._admits(key, self._whole, whole)]
        if not admitted and options:
            message = f"no {self._noun} of {shown_id(key)} is {self._threshold}"
            return Naming(code="below-threshold", message=message)
        if not admitted:
            return Naming(code="roleset-unmapped", message=f"{shown_id(key)} has no {self._noun}")
        return self._chosen(key, clues, admitted, linked)

    def _chosen(self, key: str, clues: Clues, admitted: Sequence[str], linked: Sequence[str]) -> Naming:
        return self._naming(key, admitted[0], clues)

    def _options(self, key: str) -> tuple[list[str], Options]:
        """All that it is linked to, and those of them that its ordinary uses belong to."""
        if key not in self._options_of:
            linked, options = self._objects(key, LG[self._whole]), Options()
            memberships = self._memberships(key) if linked else []
            for one in memberships:
                if whole := self._whole_of(key, one, linked):
                    options.setdefault(whole, one)
            if not memberships:
                # It may be the only roleset of its frame or class, which then makes no metaframe.
                links = (Link.of(self._connection, link_key(key, self._whole, whole)) for whole in linked)
                options = {link.object_key: None for link in sorted(links, key=lambda link: link.rank)}
            self._options_of[key] = linked, options
        return self._options_of[key]

    def _memberships(self, key: str) -> list[Membership]:
        """In the metaframes of this lexicon, that of its usual sense first."""
        connection = self._connection
        iri, start = connection.iris.iri(key), connection.iris.iri(f"mf:{self._prefix}") + "."
        found = [
            Membership(connection, m)
            for m in connection.subjects(LG.roleset, NamedNode(iri))
            if m.startswith(start)
        ]
        if len(found) > 1:
            main = connection.values(iri, LG.mainMembership)
            found.sort(key=lambda one: (one.iri not in main, -one.closeness, one.iri))
        return found

    def _whole_of(self, key: str, membership: Membership, linked: Sequence[str]) -> str:
        """The frame or class that its evidence names. A projected one follows its English roleset's."""
        if len(linked) == 1 and (
            prefix_of(key) != "pb" or membership.metaframe_key == f"mf:{self._prefix}.{id_of(linked[0])}"
        ):
            return linked[0]
        if prefix_of(key) != "pb" and not self._named(membership, linked):
            base = english_base(membership.roleset)
            membership = (by_metaframe(base) if base else {}).get(id_of(membership.metaframe_key), membership)
        return self._named(membership, linked)

    def _named(self, membership: Membership, keys: Iterable[str]) -> str:
        words = _NAME.findall("".join(self._connection.values(membership.iri, LG.evidence)))
        return next((key for key in keys if id_of(key) in words), "")

    def _naming(self, key: str, whole: str, clues: Clues) -> Naming:
        """Only the roles that the use has are looked up, and the modifiers that the roleset defines."""
        bound = self._bound(key, whole)
        names = (name for name in bound if name in clues.roles or not is_numbered(name))
        roles = {name: self._part_of(f"{key}.{name}", whole, bound[name]) for name in names}
        return Naming(id_of(whole), {name: part for name, part in roles.items() if part})

    def _bound(self, key: str, whole: str) -> dict[str, list[str]]:
        """Each role with its bindings. One that the membership does not bind has only improbable links."""
        if (key, whole) not in self._roles_of:
            options, bound = self._options(key)[1], defaultdict(list)
            # A causative frame and its inchoative share one membership.
            if membership := options.get(whole) or next(iter(options.values())):
                for iri in self._connection.values(membership.iri, LG.binding):
                    bound[self._connection.iris.key(iri).rsplit("/", 2)[1]].append(iri)
            else:
                bound.update((name_of(role), []) for role in self._lexicon.outline(key).roles)
            self._roles_of[key, whole] = {
                name: own for name, own in bound.items() if name == first_bearer(name)
            }
        return self._roles_of[key, whole]

    def _part_of(self, role: str, whole: str, bindings: Sequence[str]) -> str:
        if (role, whole) not in self._parts:
            tree = tree_of(whole)
            parts = (part for part in self._objects(role, LG[self._part]) if tree_of(owner_of(part)) == tree)
            names = list(
                dict.fromkeys(name_of(part) for part in parts if self._admits(role, self._part, part))
            )
            if len(names) > 1 and bindings:
                # Such as Killer and Cause, which are alternatives.
                metarole = self._connection.iris.key(bindings[0]).rpartition("/")[2]
                evidence = "".join(self._connection.values(bindings[0], LG.evidence))
                words = _NAME.findall(evidence.rpartition("”")[2])
                names = [n for n in names if n == metarole] or [n for n in names if n in words]
            self._parts[role, whole] = first_bearer(names[0]) if len(names) == 1 else ""
        return self._parts[role, whole]

    def _admits(self, subject: str, relation: str, target: str) -> bool:
        if not self._threshold:
            return True
        link = Link.of(self._connection, link_key(subject, relation, target))
        return self._threshold.admits(link.origin, link.confidence)

    def _objects(self, key: str, predicate: str) -> list[str]:
        if (key, predicate) not in self._objects_of:
            iris = self._connection.iris
            found = self._connection.values(iris.iri(key), predicate)
            self._objects_of[key, predicate] = sorted(map(iris.key, found))
        return self._objects_of[key, predicate]


class Metaroles:
    """The metaframe of a roleset's usual sense. A reflexive role has both its metaroles: `Killer+Victim`."""

    def __init__(self, connection: Connection, threshold: Threshold) -> None:
        self._connection, self._threshold = connection, threshold
        self._namings: dict[str, Naming] = {}

    def naming(self, key: str, clues: Clues) -> Naming:
        if key not in self._namings:
            self._namings[key] = self._find(key)
        return self._namings[key]

    def _find(self, key: str) -> Naming:
        connection, threshold = self._connection, self._threshold
        if not (main := connection.values(connection.iris.iri(key), LG.mainMembership)):
            return Naming(code="roleset-unmapped", message=f"{shown_id(key)} is in no metaframe")
        membership, names = Membership(connection, main[0]), defaultdict(list)
        if threshold:
            bound = [b[:2] for b in membership.bindings if threshold.admits(b.origin, b.confidence)]
        else:
            keys = map(connection.iris.key, connection.values(main[0], LG.binding))
            bound = sorted((role, metarole) for _, role, metarole in (key.rsplit("/", 2) for key in keys))
        for role, metarole in bound:
            names[role].append(metarole)
        if not names:
            return Naming(code="below-threshold", message=f"no metarole of {shown_id(key)} is {threshold}")
        return Naming(id_of(membership.metaframe_key), {role: "+".join(own) for role, own in names.items()})
