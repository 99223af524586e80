"""What one use of a roleset is called in FrameNet, in VerbNet, or in its metaframe.

A roleset is often linked to several frames or classes, and nothing here reads the sentence. So a use gets
the one that the roleset's nearest membership rests on, which is that of its usual sense.

A file has thousands of rolesets. What a key spells is therefore taken from it, and a node is read only where
there is a choice to make.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from pyoxigraph import NamedNode

from lexgraph.graph.connection import Connection
from lexgraph.graph.extracts import LexiconIndex
from lexgraph.graph.implication import english_base
from lexgraph.graph.links import Link, Threshold
from lexgraph.graph.metaframes import Membership, by_metaframe
from lexgraph.graph.numbering import tree_of
from lexgraph.ids import first_bearer, id_of, link_key, name_of, owner_of, prefix_of, shown_id
from lexgraph.ontology.terms import LG, PMOFN

# For each lexicon: its prefix, the links to its wholes and to their parts, and what a whole is called.
_LEXICONS = {
    "framenet": ("fn", "frame", "frameElement", "frame"),
    "verbnet": ("vn", "verbClass", "thematicRole", "class"),
}
LABEL_SETS = (*_LEXICONS, "metaroles")
_NAME = re.compile(r"\w[\w.-]*\w")


class Naming(NamedTuple):
    """A predicate's new name, and the new label of each role that has one. With a `code`, it gets none."""

    name: str = ""
    roles: Mapping[str, str] = {}
    code: str = ""
    message: str = ""


class LinkedLabels:
    """FrameNet's frames and elements, or VerbNet's classes and thematic roles."""

    def __init__(
        self, connection: Connection, lexicon: LexiconIndex, name: str, threshold: Threshold
    ) -> None:
        self._connection, self._lexicon, self._threshold = connection, lexicon, threshold
        self._prefix, self._whole, self._part, self._noun = _LEXICONS[name]
        self._namings: dict[str, tuple[Naming, ...]] = {}

    def naming(self, key: str, roles: Collection[str], lacks_causer: bool) -> Naming:
        """`lacks_causer` says that the sentence shows that it has none: *prices rose*, not *were raised*."""
        if key not in self._namings:
            self._namings[key] = self._find(key)
        usual, *pair = self._namings[key]
        if not pair:
            return usual
        causative, inchoative = pair
        if "ARG0" not in causative.roles or "ARG0" in inchoative.roles:
            return usual
        return causative if "ARG0" in roles else inchoative if lacks_causer else usual

    def _find(self, key: str) -> tuple[Naming, ...]:
        """The usual one. For a roleset with a causative frame and its inchoative one, then those two."""
        linked = self._objects(key, LG[self._whole])
        memberships = self._memberships(key) if linked else []
        options: list[tuple[str, Membership | None]] = [
            (whole, one) for one in memberships if (whole := self._whole_of(key, one, linked))
        ]
        if not memberships:
            # It may be the only roleset of its frame or class, which then makes no metaframe.
            links = (Link.of(self._connection, link_key(key, self._whole, whole)) for whole in linked)
            options = [(link.object_key, None) for link in sorted(links, key=lambda link: link.rank)]
        for whole, membership in options:
            if self._admits(key, self._whole, whole):
                pair = self._causative_pair(key, whole, linked) if len(linked) > 1 else ()
                return tuple(self._naming(key, each, membership) for each in (whole, *pair))
        if options:
            return (
                Naming(
                    code="below-threshold", message=f"no {self._noun} of {shown_id(key)} is {self._threshold}"
                ),
            )
        return (Naming(code="roleset-unmapped", message=f"{shown_id(key)} has no {self._noun}"),)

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

    def _causative_pair(self, key: str, whole: str, linked: Sequence[str]) -> Sequence[str]:
        for causative in linked if self._prefix == "fn" else ():
            for inchoative in self._objects(causative, PMOFN.isCausativeOf):
                pair = causative, inchoative
                if whole in pair and all(f in linked and self._admits(key, self._whole, f) for f in pair):
                    return pair
        return ()

    def _naming(self, key: str, whole: str, membership: Membership | None) -> Naming:
        """A role that the membership does not bind gets no label: its link, though stated, is improbable."""
        roles, tree = {}, tree_of(whole)
        if membership:
            bindings = self._connection.values(membership.iri, LG.binding)
            bound = [(iri, *self._connection.iris.key(iri).rsplit("/", 2)[1:]) for iri in bindings]
        else:
            bound = [("", name_of(role), "") for role in self._lexicon.outline(key).roles]
        for binding, name, metarole in bound:
            role = f"{key}.{name}"
            parts = [
                part
                for part in self._objects(role, LG[self._part])
                if tree_of(owner_of(part)) == tree and self._admits(role, self._part, part)
            ]
            names = list(dict.fromkeys(map(name_of, parts)))
            if len(names) > 1 and binding:
                # Such as Killer and Cause, which are alternatives.
                words = _NAME.findall(
                    "".join(self._connection.values(binding, LG.evidence)).rpartition("”")[2]
                )
                names = [n for n in names if n == metarole] or [n for n in names if n in words]
            if len(names) == 1 and name == first_bearer(name):
                roles[name] = first_bearer(names[0])
        return Naming(id_of(whole), roles)

    def _admits(self, subject: str, relation: str, target: str) -> bool:
        if not self._threshold:
            return True
        link = Link.of(self._connection, link_key(subject, relation, target))
        return self._threshold.admits(link.origin, link.confidence)

    def _objects(self, key: str, predicate: str) -> list[str]:
        iris = self._connection.iris
        return sorted(map(iris.key, self._connection.values(iris.iri(key), predicate)))


class Metaroles:
    """The metaframe of a roleset's usual sense. A reflexive role has both its metaroles: `Killer+Victim`."""

    def __init__(self, connection: Connection, threshold: Threshold) -> None:
        self._connection, self._threshold = connection, threshold
        self._namings: dict[str, Naming] = {}

    def naming(self, key: str, roles: Collection[str], lacks_causer: bool) -> Naming:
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
