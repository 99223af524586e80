"""The rolesets that express the events of an id, and the participant that each of their roles is.

Each relation is to the roleset that was asked about, or to a leading one of a metaframe. It is what `align`
says of the two, so nothing is reached through a chain of paraphrases.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple, cast

from lexgraph import precedence
from lexgraph.errors import LexgraphError
from lexgraph.graph import GraphReader
from lexgraph.graph.alignments import decide
from lexgraph.graph.implication import SAME_EVENT, doubt_between
from lexgraph.graph.lexicon import Frame, Roleset
from lexgraph.graph.lexicon_index import LexiconIndex
from lexgraph.graph.links import Link, Threshold
from lexgraph.graph.metaframes import Membership, by_metaframe, direct_mappings, read_memberships
from lexgraph.graph.tables import Table, TableRow, checked_relation
from lexgraph.ids import first_bearer, headword_of, id_of, link_key, prefix_of, shown_id
from lexgraph.mappings import RELATIONS, ArgumentPair, Binding, Origin
from lexgraph.ontology.terms import LG
from lexgraph.text import regular_stems

ANY = "all"
# Below this, an inferred relation is more often wrong than right.
_LEAST_INFERRED = 0.8
_STATEMENTS = {"same": "same as", "causes": "causes", "caused-by": "caused by", None: "no named relation to"}

_Columns = dict[str, list[str]]  # the participants of each label: two for a reflexive role


class Related(NamedTuple):
    key: str
    relation: str | None  # of this roleset to `to`; None where nothing names it
    to: str  # key
    origin: str
    confidence: float
    columns: _Columns
    is_own: bool = False  # it is the roleset asked about, or belongs to the metaframe, frame or class
    doubt: str = ""  # why a use of it may be another event, though it is `same` or `converse`

    @property
    def statement(self) -> str:
        return statement(self.relation, shown_id(self.to))


class RelatedRolesets:
    """`chosen` and `left_out` are by key. By default, the id's own rolesets and the same event are chosen."""

    def __init__(
        self,
        graph: GraphReader,
        lexicon: LexiconIndex,
        key: str,
        relations: Iterable[str],
        only: Collection[str],
        threshold: Threshold,
        doubtful: bool = False,
    ) -> None:
        self.key, self._graph, self._lexicon = key, graph, lexicon
        self._names: dict[str, None] = {}
        self._target = cache(partial(Roleset.of, graph.connection))  # each is read once for all its sources
        asked = {ANY if name.strip().lower() == ANY else checked_relation(name) for name in relations}
        # With --stated-only few relations are named, so the choice is made from the whole answer.
        whole = self._find(Threshold())
        found = self._find(threshold) if threshold else whole
        if unrelated := sorted(set(only) - whole.keys()):
            raise LexgraphError(f"{shown_id(unrelated[0])} has no known relation to {shown_id(key)}")
        if only:
            found, asked = {key: found[key] for key in only if key in found}, asked or {ANY}
        elif threshold.min_confidence is None:
            found = {key: each for key, each in found.items() if not _is_weak_guess(whole.get(key, each))}
        wanted = {key: each for key, each in found.items() if _is_wanted(whole.get(key), asked)}
        self.doubtful = {key for key in wanted if whole[key].doubt and not (doubtful or only)}
        self.chosen = {
            key: each._replace(doubt=whole[key].doubt)
            for key, each in wanted.items()
            if key not in self.doubtful
        }
        self.left_out = {key: each for key, each in found.items() if key not in self.chosen}
        shown = [*self.chosen.values(), *(each for each in whole.values() if each.is_own)]
        used = {name for each in shown for names in each.columns.values() for name in names}
        self.participants = [name for name in self._names if name in used]

    def _find(self, threshold: Threshold) -> dict[str, Related]:
        thing, tables = self._graph.node(self.key), self._graph.metaframes(self.key)
        if isinstance(thing, Roleset):
            found = self._of_roleset(thing, tables, threshold)
        elif prefix_of(self.key) == "mf":
            found = self._of_metaframe(tables[0], threshold)
        else:
            found = self._of_frame_or_class(tables, threshold)
        best: dict[str, Related] = {}
        for each in map(self._judged, found):
            best[each.key] = max(best.get(each.key, each), each, key=_standing)
        if isinstance(thing, Frame):
            # FrameNet's own annotation of the frame, whatever its word.
            self._names |= dict.fromkeys(element.name for element in thing.elements if element.is_core)
            columns = {name: [name] for name in self._names}
            best[self.key] = Related(self.key, "same", self.key, "stated", 1.0, columns, is_own=True)
        return best

    def _judged(self, related: Related) -> Related:
        if related.is_own or related.relation not in SAME_EVENT:
            return related
        source = Roleset.of(self._graph.connection, related.key)
        return related._replace(doubt=doubt_between(source, self._target(related.to)))

    def _of_roleset(self, roleset: Roleset, tables: list[Table], threshold: Threshold) -> Iterator[Related]:
        """Its main metaframe names its roles. The others, of its rarer uses, add only the event itself."""
        main = tables[0] if tables else None
        named = _grouped(binding[:2] for binding in by_metaframe(roleset)[main.id].bindings) if main else {}
        labels = (first_bearer(role.name) for role in roleset.roles)
        own = {label: named.get(label, [label]) for label in labels}
        self._names |= dict.fromkeys(chain(*own.values(), main.metaroles if main else ()))
        yield Related(self.key, "same", self.key, "stated", 1.0, own, is_own=True)
        rows = Table(main, roleset, None, threshold).rows if main else []
        for row, columns in _with_columns([row for row in rows if row.pairs]):
            unnamed = _grouped((pair.right, pair.left) for pair in row.pairs if pair.left not in named)
            yield _related(row, self.key, columns | unnamed, is_own=False)
        for row in (row for table in tables[1:] for row in Table(table, roleset, None, threshold).rows):
            if row.pairs and row.relation in SAME_EVENT:
                pairs_named = ((pair.right, name) for pair in row.pairs for name in own.get(pair.left, ()))
                yield _related(row, self.key, _grouped(pairs_named), is_own=False)
        for direct in () if main else direct_mappings(roleset):
            relation, pairs, *_ = decide(direct, {}, {}, threshold)
            if not precedence.is_weak(pairs):
                origin, confidence = _grounds(pairs)
                columns = _grouped((pair.right, pair.left) for pair in pairs)
                yield Related(
                    direct.right, precedence.inverse(relation), self.key, origin, confidence, columns
                )

    def _of_metaframe(self, table: Table, threshold: Threshold) -> Iterator[Related]:
        self._names |= dict.fromkeys(table.metaroles)
        members = self._members(table)
        rows = {
            each.key: each
            for each in self._rows(table, members, _leading(table.id, members, members), threshold)
        }
        # spend.01 is mapped to buy.01 and not to sell.01, so each side of the event brings its paraphrases.
        sides = [m for m in members if m.roleset_key in rows and rows[m.roleset_key].relation == "converse"]
        for each in self._rows(table, [], _leading(table.id, sides, members), threshold) if sides else ():
            first = rows.get(each.key)
            if each.relation in SAME_EVENT and (
                not first
                or not _is_wanted(first, ())
                or (self._judged(first).doubt and not self._judged(each).doubt)
            ):
                rows[each.key] = each
        yield from rows.values()

    def _members(self, table: Table) -> list[Membership]:
        """As for a profile, less those that belong far more closely to another metaframe."""
        return [
            member for member in table.listed if not self._lexicon.is_marginal(table.key, member.roleset_key)
        ]

    def _rows(
        self,
        metaframe: Table,
        own: list[Membership],
        lead: Roleset,
        threshold: Threshold,
        others: bool = True,
    ) -> Iterator[Related]:
        """The table of the leading member, and then the members that are judged unrelated to it.

        Without `others`, it has only the leading member and those that are its `own`.
        """
        pending = {member.roleset_key: member for member in own}
        rows = [
            row
            for row in Table(metaframe, lead, None, threshold, None if others else pending).rows
            if (row.pairs or row.roleset == lead)
            and not (row.membership and self._lexicon.is_marginal(metaframe.key, row.roleset.key))
        ]
        for row, columns in _with_columns(rows):
            yield _related(row, lead.key, columns, bool(pending.pop(row.roleset.key, None)))
        for key, member in pending.items():
            if bindings := [
                each for each in member.bindings if threshold.admits(each.origin, each.confidence)
            ]:
                yield Related(
                    key, None, lead.key, *_grounds(bindings), _grouped(b[:2] for b in bindings), True
                )

    def _of_frame_or_class(self, tables: list[Table], threshold: Threshold) -> Iterator[Related]:
        """Its own are the rolesets that are linked to it, with their paraphrases and translations."""
        lexicon, connection, prefix = self._lexicon, self._graph.connection, prefix_of(self.key)
        links = {
            key: Link.of(connection, link_key(key, "frame" if prefix == "fn" else "verbClass", target))
            for key, target in sorted(lexicon.members(self.key).items())
        }
        links = {key: link for key, link in links.items() if threshold.admits(link.origin, link.confidence)}
        elements = {key: _grouped(lexicon.role_names(self.key, key)) for key in links}
        placed = set()
        for table in tables:
            members = self._members(table)
            if not (linked := [member for member in members if member.roleset_key in links]):
                continue
            groups = {member.paraphrase_of for member in linked}
            own = [member for member in members if member.paraphrase_of in groups]
            read_memberships(own)
            names = _element_names(linked, elements)
            self._names |= dict.fromkeys(names.get(name, name) for name in table.metaroles)
            lead = _leading(f"{self.key} {table.id}", linked, members)
            # What is only like a small part of a large frame is seldom an event of that frame.
            for each in self._rows(table, own, lead, threshold, others=table is tables[0]):
                columns = {label: [names.get(n, n) for n in some] for label, some in each.columns.items()}
                for label, stated in elements.get(each.key, {}).items():
                    # kill.01's ARG0 is linked to Killer and to Cause. Its metarole says which is usual.
                    columns[label] = [name for name in columns.get(label, ()) if name in stated] or stated[:1]
                each = each._replace(columns=columns)
                placed.add(each.key)
                yield _through(each, links[each.key]) if each.is_own and each.key in links else each
        for key in (key for key in links if key not in placed):
            # destroy.01 is linked to Killing, but few of its uses are killings: it belongs to another frame.
            is_own = not any(id.startswith(f"{prefix}.") for id in by_metaframe(Roleset.of(connection, key)))
            columns = {label: stated[:1] for label, stated in elements[key].items()}
            yield Related(
                key, None, self.key, links[key].origin, links[key].confidence or 1.0, columns, is_own
            )
        self._names |= dict.fromkeys(
            name for of in elements.values() for names in of.values() for name in names
        )


def _related(row: TableRow, to: str, columns: _Columns, is_own: bool) -> Related:
    return Related(row.roleset.key, row.relation, to, row.origin, row.confidence, columns, is_own)


def _standing(related: Related) -> tuple[object, ...]:
    """Of two answers for one roleset, from two metaframes of a frame or class."""
    is_same = related.relation in SAME_EVENT
    return related.is_own, related.to == related.key, is_same, not related.doubt, related.confidence


def _is_weak_guess(related: Related) -> bool:
    """One that nothing else bears out."""
    is_borne_out = related.is_own or (related.relation in SAME_EVENT and not related.doubt)
    return not is_borne_out and related.origin == "inferred" and related.confidence < _LEAST_INFERRED


def _is_wanted(related: Related | None, relations: Collection[str | None]) -> bool:
    if not related:
        return False
    if not relations:
        return related.is_own or related.relation in SAME_EVENT
    return ANY in relations or related.relation in relations


def _leading(id: str, candidates: list[Membership], members: list[Membership]) -> Roleset:
    """The verb that the id is named after, or else the head of the largest group of paraphrases.

    Nouns and translations count for a group's size, as the common verbs have most of those.
    """
    words = {form for word in re.findall("[a-z]+", id.lower()) for form in (word, *regular_stems(word))}
    sizes = Counter(member.paraphrase_of for member in members)

    def standing(member: Membership) -> tuple[object, ...]:
        key, group = member.roleset_key, member.paraphrase_of
        is_named = headword_of(id_of(key)) in words
        is_main = member.iri in member.roleset.values(LG.mainMembership)
        return prefix_of(key) == "pb", is_named, is_main, sizes[group], key == group, member.closeness, key

    return max(candidates, key=standing).roleset


def _through(related: Related, link: Link) -> Related:
    """It rests on its link to the frame or class too."""
    origin = precedence.weakest(cast(Origin, each.origin) for each in (related, link))
    return related._replace(origin=origin, confidence=min(related.confidence, link.confidence or 1.0))


def _element_names(linked: Iterable[Membership], elements: dict[str, _Columns]) -> dict[str, str]:
    """For each metarole, the element of its name, or else the one that most of its roles are linked to."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for member in sorted(linked, key=lambda member: member.key):
        for binding in member.bindings:
            votes[binding.metarole].update(elements[member.roleset_key].get(binding.role, ()))
    return {
        own: max(names, key=lambda name: (name == own, names[name])) for own, names in votes.items() if names
    }


def _grounds(parts: Sequence[Binding | ArgumentPair]) -> tuple[str, float]:
    """As in a metaframe's table: the least trusted origin, and the highest confidence."""
    return precedence.weakest(part.origin for part in parts), max(part.confidence for part in parts)


def _with_columns(rows: Sequence[TableRow]) -> list[tuple[TableRow, _Columns]]:
    read_memberships([row.membership for row in rows if row.membership])
    return [(row, _grouped(binding[:2] for binding in row.bindings)) for row in rows]


def _grouped(pairs: Iterable[tuple[str, str]]) -> _Columns:
    columns = defaultdict(list)
    for label, name in pairs:
        columns[first_bearer(label)].append(name)
    return dict(columns)


def nearest_first(related: Related) -> tuple[object, ...]:
    order = (*RELATIONS, None).index(related.relation)
    return related.key != related.to, bool(related.doubt), order, -related.confidence


def statement(relation: str | None, id: str) -> str:
    """`converse of buy.01`."""
    return f"{_STATEMENTS.get(relation) or f'{relation} of'} {id}"
