"""A metaframe as a table: its rolesets, grouped by how each is related to one of them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from pyoxigraph import NamedNode

from lexgraph import mappings, precedence
from lexgraph.errors import LexgraphError
from lexgraph.graph.alignments import decide
from lexgraph.graph.lexicon import Roleset, VerbClass
from lexgraph.graph.links import Concept, Threshold
from lexgraph.graph.metaframes import (
    Membership,
    Metaframe,
    Unexplained,
    binding_dict,
    by_metaframe,
    direct_mappings,
    read_memberships,
)
from lexgraph.ids import prefix_of, shown_id
from lexgraph.mappings import RELATIONS, Binding
from lexgraph.ontology.terms import LG
from lexgraph.tabular import Cells, RecordList, Tabular

_HEADINGS = {
    "same": "paraphrases of {}",
    "converse": "converses of {}",
    "causes": "these cause {}",
    "caused-by": "these are caused by {}",
    "opposite": "opposites of {}",
    "sibling": "other events of the same kind as {}",
    None: "no relation to {} is named",
}


@dataclass
class TableRow:
    """A roleset in a table. One that is there by a direct mapping alone has no membership."""

    roleset: Roleset
    relation: mappings.RolesetRelation | None  # of this roleset to the table's: kill.01 causes die.01
    _cells: Callable[[], list[Binding]] = field(repr=False, compare=False)
    subject: str
    origin: str  # of its alignment with the table's roleset: the weakest of the pairs'
    confidence: float  # the highest of the pairs'
    membership: Membership | None
    is_direct: bool
    pairs: tuple[mappings.ArgumentPair, ...] = field(
        default=(), repr=False
    )  # the table's roleset on the left

    @cached_property
    def bindings(self) -> list[Binding]:
        """Read when first used, as a page shows only some of a large table's rows."""
        return self._cells()

    def as_dict(self) -> dict[str, Any]:
        return {
            "roleset": self.roleset.id,
            "relation": self.relation,
            "is_member": self.membership is not None,
            "closeness": self.membership.closeness if self.membership else None,
            "origin": self.origin,
            "confidence": self.confidence,
            "subject": self.subject,
            "evidence": self.membership.evidence if self.membership else "",
            "bindings": list(map(binding_dict, self.bindings)),
        }


class Table(Metaframe, Tabular):
    """Each row is what `align` says of that roleset and this table's `roleset`."""

    shown = ("id", "anchor", "description", "metaroles", "roleset")

    def __init__(
        self,
        metaframe: Metaframe,
        asked: Concept | None = None,
        relation: str | None = None,
        threshold: Threshold | None = None,
        among: Iterable[str] | None = None,
    ) -> None:
        """Unless `asked` is a member, the head of the largest group of paraphrases takes its place.

        With `among`, only the rolesets that have these keys get a row beside its own.
        """
        super().__init__(metaframe.connection, metaframe.iri)
        # Tables of one metaframe share its memberships, so that each is read once.
        self._metaframe: Metaframe = metaframe._metaframe if isinstance(metaframe, Table) else metaframe
        self._among = None if among is None else set(among)
        self._asked, self._threshold = asked, threshold or Threshold()
        self.relation = checked_relation(relation)

    @cached_property
    def roleset(self) -> Roleset:
        if isinstance(self._asked, Roleset) and self.id in by_metaframe(self._asked):
            return self._asked
        own = _rolesets_of(self._asked) if self._asked and not isinstance(self._asked, Roleset) else set()
        members = [m for m in self._whole if m.roleset_key in own] or self._whole
        sizes = Counter(m.paraphrase_of for m in members if prefix_of(m.roleset_key) == "pb")
        return max(members, key=lambda m: (sizes[m.paraphrase_of], m.paraphrase_of == m.roleset_key)).roleset

    @cached_property
    def rows(self) -> list[TableRow]:
        """By relation. The table's own roleset comes first, then English ones, the most confident first."""
        order = [*RELATIONS, None]
        rows = sorted(
            (row for row in self._rows() if self.relation in (None, row.relation)),
            key=lambda row: (
                order.index(row.relation),
                row.roleset != self.roleset,
                prefix_of(row.roleset.key) != "pb",
                prefix_of(row.roleset.key) == "nb",
                -row.confidence,
                row.roleset.key,
            ),
        )
        return RecordList(rows, ("roleset", "relation", "subject", "origin", "confidence"))

    @property
    def groups(self) -> dict[mappings.RolesetRelation | None, list[TableRow]]:
        groups = defaultdict(list)
        for row in self.rows:
            groups[row.relation].append(row)
        return dict(groups)

    @cached_property
    def members(self) -> list[Membership]:
        """Of the rows that have one."""
        return Membership.list_of(row.membership for row in self.rows if row.membership)

    def columns(self, rows: Iterable[TableRow]) -> list[str]:
        """The metaroles that these rows have a role for."""
        rows = list(rows)
        read_memberships([row.membership for row in rows if row.membership])
        bound = {binding.metarole for row in rows for binding in row.bindings}
        return [name for name in self.metaroles if name in bound]

    def cells(self) -> Cells:
        """A row for each roleset, and a column for each participant."""
        metaroles = self.columns(self.rows)
        columns = (
            "roleset",
            "relation",
            *metaroles,
            "subject",
            "origin",
            "confidence",
            "is_member",
            "description",
        )
        return columns, [
            (
                *(row.roleset.id, row.relation),
                *(" ".join(b.role for b in row.bindings if b.metarole == name) or None for name in metaroles),
                *(row.subject or None, row.origin, row.confidence, row.membership is not None),
                row.roleset.description,
            )
            for row in self.rows
        ]

    def heading(self, relation: str | None) -> str:
        return _HEADINGS[relation].format(self.roleset.id)

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"members": [row.as_dict() for row in self.rows]}

    def _nests(self, other: object) -> bool:
        return False

    @cached_property
    def listed(self) -> list[Membership]:
        return self._metaframe.listed

    @property
    def _whole(self) -> list[Membership]:
        return self._metaframe.members

    def _rows(self) -> Iterator[TableRow]:
        key, ours = self.roleset.key, by_metaframe(self.roleset)
        directs = {mapping.right: mapping for mapping in direct_mappings(self.roleset, self._among)}
        theirs: dict[str, dict[str, Membership]] = {other: {} for other in directs}
        for one in self._whole:
            if self._among is None or one.roleset_key in self._among or one.roleset_key == key:
                theirs.setdefault(one.roleset_key, {})[self.id] = one
        for id in ours.keys() - {self.id}:
            for one in ours[id].metaframe.listed:
                theirs.get(one.roleset_key, {})[id] = one
        # Bindings count only where no direct mapping answers. A remote store is asked for the cells' too.
        needed = [m for other, own in theirs.items() if other not in directs for m in own.values()]
        read_memberships([*needed, *self._whole] if self.connection.is_remote else needed, is_explained=False)

        own = theirs.pop(key)[self.id]
        # The other rows are read against this one, so no least confidence empties it.
        bindings = [binding for binding in own.bindings if self._threshold.admits(binding.origin, None)]
        origin = own.origin
        if self._threshold.stated_only and bindings:
            origin = precedence.weakest(binding.origin for binding in bindings)
        yield TableRow(self.roleset, "same", bindings.copy, own.subject, origin, 1.0, own, False)
        for other, memberships in theirs.items():
            is_settled = other in directs and not self._threshold.stated_only
            unexplained = {} if is_settled else {id: Unexplained(one) for id, one in memberships.items()}
            found = decide(directs.get(other), ours, unexplained, self._threshold)
            member = memberships.get(self.id)
            # A member that merely has no participant in common with it is not judged unrelated.
            is_listed = found.pairs and (member or not precedence.is_weak(found.pairs))
            if is_listed or (member and not found.direct and not self._threshold):
                origins = [pair.origin for pair in found.pairs]
                yield TableRow(
                    member.roleset if member else Roleset.of(self.connection, other),
                    precedence.inverse(found.relation),
                    partial(self._cells, own, member, found),
                    member.subject if member else "",
                    member.origin if member and not origins else precedence.weakest(origins),
                    max((pair.confidence for pair in found.pairs), default=0.0),
                    member,
                    found.direct is not None,
                    found.pairs,
                )

    def _admits(self, binding: Binding) -> bool:
        return self._threshold.admits(binding.origin, binding.confidence)

    def _cells(self, own: Membership, member: Membership | None, found: precedence.Answer) -> list[Binding]:
        """Two roles stand in one column only if `align` pairs them. A disputed role stands in none."""
        theirs = {binding[:2]: binding for binding in (member.bindings if member else ())}
        disputed = {
            names for names, binding in theirs.items() if binding.exception == "disputed" and member != own
        }
        theirs = {names: binding for names, binding in theirs.items() if names not in disputed}
        if not found.pairs:
            return list(theirs.values())
        cells = []
        for pair in found.pairs:
            for ours in (binding for binding in own.bindings if binding.role == pair.left):
                binding = theirs.get((pair.right, ours.metarole))
                if (pair.right, ours.metarole) in disputed and pair.origin != "reviewed":
                    continue
                if not binding or not self._admits(binding):
                    other = shown_id(found.direct.right) if found.direct else member and member.roleset.id
                    why = found.direct.evidence if found.direct else f"They meet in {found.metaframe}."
                    evidence = f"{other} {pair.right} is {own.roleset.id} {pair.left}. {pair.evidence or why}"
                    binding = Binding(pair.right, ours.metarole, pair.confidence, evidence, pair.origin)
                cells.append(binding)
        taken, placed = {binding.metarole for binding in own.bindings}, {binding.role for binding in cells}
        spare = [
            binding
            for binding in theirs.values()
            if binding.metarole not in taken
            and (binding.role not in placed or binding.exception == "reflexive")
        ]
        return sorted({binding[:2]: binding for binding in [*cells, *filter(self._admits, spare)]}.values())


class Tables(list[Table], Tabular):
    def cells(self) -> Cells:
        """Their participants differ, so each argument has a row."""
        columns = (
            *(
                "metaframe",
                "roleset",
                "is_subject",
                "role",
                "metarole",
                "confidence",
                "evidence",
                "exception",
            ),
            *("origin", "relation", "relative_to", "is_member"),
        )
        return columns, (
            (
                *(table.id, row.roleset.id, binding.metarole == row.subject, *binding_dict(binding).values()),
                *(row.relation, table.roleset.id, row.membership is not None),
            )
            for table in self
            for row in table.rows
            for binding in row.bindings
        )

    def _repr_html_(self) -> str:
        from html import escape

        return "".join(f"<p><b>{escape(table.id)}</b></p>{table._repr_html_()}" for table in self)


def checked_relation(relation: str | None) -> str | None:
    name = relation.strip().lower().replace("_", "-") if relation else None
    if name is not None and name not in RELATIONS:
        raise LexgraphError(f"the relation is one of {', '.join(RELATIONS)}, not {name[:60]!r}")
    return name


def anchored_at(thing: Concept) -> list[Metaframe]:
    """The metaframes that are named after it, by id. A class has those of its top class."""
    connection = thing.connection
    anchor = thing.top if isinstance(thing, VerbClass) else thing
    iris = sorted(connection.subjects(LG.anchor, NamedNode(anchor.iri)))
    return [Metaframe(connection, iri) for iri in iris]


def metaframes_of(thing: Concept) -> list[Metaframe]:
    """Of a frame or a class, those that hold the most of its rolesets first.

    A perspective on a scenario frame has the scenario's.
    """
    connection, found = thing.connection, anchored_at(thing)
    if len(found) == 1 or (not found and isinstance(thing, VerbClass)):
        return found
    own = _rolesets_of(thing)
    held = Counter({each.id: sum(m.roleset_key in own for m in each.listed) for each in found})
    if not found:
        ids = (id for key in own for id in by_metaframe(Roleset.of(connection, key)))
        held.update(id for id in ids if id.startswith(f"{prefix_of(thing.key)}."))
        found = [Metaframe.of(connection, f"mf:{id}") for id in held]
        anchors: Counter[object] = Counter()
        for metaframe in found:
            anchors[metaframe.anchor] += held[metaframe.id]
        found = [metaframe for metaframe in found if anchors[metaframe.anchor] == max(anchors.values())]
    return sorted(found, key=lambda metaframe: (-held[metaframe.id], metaframe.id))


def _rolesets_of(thing: Concept) -> set[str]:
    """PropBank's, of a frame or of a class with its subclasses."""
    if isinstance(thing, VerbClass):
        keys = [key for each in thing.with_subclasses for key in each.linked_from("verbClass")]
    else:
        keys = thing.linked_from("frame")
    return {key for key in keys if prefix_of(key) == "pb"}
