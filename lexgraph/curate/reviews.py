"""Accepting, rejecting and adding links and aligned pairs, and undoing that."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from lexgraph import places
from lexgraph.curate import queue, review_file, saving
from lexgraph.curate.entities import SAME_PARTICIPANT, Entities, canonical, misfit, possible
from lexgraph.curate.queue import Item, Queue, with_roles
from lexgraph.curate.review_file import Review, RowChange, Triple, revision
from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import GraphReader, alignments, metaframes
from lexgraph.graph.lexicon import Member, Roleset
from lexgraph.graph.links import Link, links_from, links_to, shown_origin
from lexgraph.ids import SOURCE_OF, kind_of, link_key, owner_of, role_key, shown_id, shown_role, whole_of
from lexgraph.model import BETWEEN_ROLESETS
from lexgraph.ontology.terms import LG
from lexgraph.tabular import Cells, RecordList, Tabular
from lexgraph.text import search_key

_MAX_FOLLOWED = 50  # of the links in one change, those whose effects are looked for


class Standing(NamedTuple):
    """`state` is `applied`, or `gone` or `changed` with a reason; or `saved`, if the graph cannot follow."""

    state: str
    reason: str = ""


class ReviewStanding(NamedTuple):
    review: Review
    standing: Standing


_STANDING_FIELDS = (
    *("review.subject", "review.relation", "review.object", "review.verdict"),
    *("standing.state", "standing.reason", "review.note"),
)


class Verdict(NamedTuple):
    """What to save. With None, a review that already has this verdict keeps its note or misplaced role."""

    accepted: bool
    note: str | None = None
    misplaced: str | None = None


class Question(NamedTuple):
    """A reviewed pair contradicts a metaframe, and only the user can say which role is misplaced.

    Until then `roles[0]`, the less certain one, is left out of the metaframe's table.
    """

    review: Review
    roles: tuple[str, str]


class Change(list[Review]):
    """The reviews that were saved, withdrawn or restored, and what followed in the graph."""

    def __init__(self, reviews: Iterable[Review], number: int, rows: Sequence[RowChange]) -> None:
        super().__init__(reviews)
        self.number = number  # for `Reviews.undo`; 0 if the file already said the same
        self.rows = rows
        self.kept: list[Review] = []  # single pairs' reviews that a verdict on all pairs left as they were
        self.effects: list[str] = []
        self.questions: list[Question] = []


class Reviews(Tabular):
    """The workspace's reviews. Ids are as people type them: `buy.01`, `buy.01.ARG2`, `Commerce_buy`.

    The kinds of the two say which relation is meant. Only two rolesets may need `relation`. Where they
    stand for all their pairs, a pair that has a review keeps its verdict and note, unless `replace` is given.
    `misplaced` names the role of a pair that fills the wrong metarole, by its own id or its roleset's.
    """

    def __init__(self, graph: GraphReader) -> None:
        self.graph = graph
        self.workspace = places.workspace_folder(graph.workspace)
        self.entities = Entities(graph)

    def __iter__(self) -> Iterator[Review]:
        return iter(review_file.current(self.workspace).reviews.values())

    def cells(self) -> Cells:
        return RecordList(self, ("subject", "relation", "object", "verdict", "note", "date")).cells()

    def accept(
        self,
        subject: str,
        object: str,
        *,
        relation: str | None = None,
        note: str = "",
        misplaced: str = "",
        replace: bool = False,
    ) -> Change:
        """Confirm a link, or add one that the graph lacks."""
        return self._judge(subject, object, relation, Verdict(True, note or None, misplaced or None), replace)

    def reject(
        self,
        subject: str,
        object: str,
        *,
        relation: str | None = None,
        note: str = "",
        misplaced: str = "",
        replace: bool = False,
    ) -> Change:
        return self._judge(
            subject, object, relation, Verdict(False, note or None, misplaced or None), replace
        )

    def withdraw(self, subject: str, object: str, *, relation: str | None = None) -> Change:
        """Delete the reviews between the two. One that has gone is named as the review names it."""
        typed = [self._spellings(subject), self._spellings(object)]

        def is_meant(review: Review) -> bool:
            pairs = [(review.subject, review.object)]
            if review.relation == SAME_PARTICIPANT:
                pairs.append((whole_of(review.subject), whole_of(review.object)))
            pairs += [(b, a) for a, b in pairs]
            return relation in (None, review.relation) and any(
                search_key(a) in typed[0] and search_key(b) in typed[1] for a, b in pairs
            )

        meant = [review for review in self if is_meant(review)]
        if not meant:
            raise LexgraphError(f"no review joins {subject} and {object}; see `lexgraph review list`")
        if len(kinds := sorted({review.relation for review in meant})) > 1:
            raise LexgraphError(
                f"{subject} and {object} have reviews as {' and '.join(kinds)}: name a relation"
            )
        return self.save(dict.fromkeys(review.triple for review in meant))

    def undo(self, number: int | None = None) -> Change:
        """Put back the rows of the last change, or of the one with this number, unless edited since."""
        with saving.changing(self.workspace):
            number, rows = review_file.undo(self.workspace, number)
        return self._applied(Change((row.after for row in rows if row.after), number, rows))

    def queue(
        self,
        kind: str = "all",
        id: str | None = None,
        limit: int | None = 20,
        skip: int = 0,
        order: str = "frequency",
    ) -> Queue:
        """What most needs a review: see `queue.KINDS`. `id` keeps to one roleset, class or frame."""
        about = self.graph.identify(id).thing if id else None
        urgent = [
            item
            for item in (self._urgent() if kind == "all" else ())
            if not about or about.key in _wholes(item.triple)
        ]
        connection, file = self.graph.connection, review_file.current(self.workspace)
        return queue.first(
            connection, file, urgent, kind=kind, about=about, order=order, limit=limit, skip=skip
        )

    def questions(self) -> list[Question]:
        """Answer one by giving its verdict again, with `misplaced`."""
        connection, saved = self.graph.connection, review_file.current(self.workspace).reviews
        rows = connection.select(f"SELECT ?role ?other WHERE {{ ?role {LG.unsettledWith} ?other }}")
        pairs = sorted((connection.iris.key(role), connection.iris.key(other)) for role, other in rows)
        # Where the two meet in several metaframes, either may be left out, and one answer settles all.
        asked = {canonical(role, SAME_PARTICIPANT, other): (role, other) for role, other in pairs}
        found = ((saved.get(triple), roles) for triple, roles in asked.items())
        unanswered = (Question(review, roles) for review, roles in found if review and not review.misplaced)
        return RecordList(unanswered, ("review.subject", "review.object", "roles"))

    def standing(self, review: Review) -> Standing:
        if fault := review.fault(self.entities.label):
            return Standing(*fault)
        if why := misfit(*review.triple, self._is_member):
            return Standing("gone", why)
        return Standing("applied" if self._is_followed else "saved")

    def standings(self) -> RecordList[ReviewStanding]:
        """Of all reviews. The graph's findings name those that are set aside, so no id is looked up."""
        connection, applied = self.graph.connection, Standing("applied")
        if not self._is_followed:
            return RecordList((ReviewStanding(one, self.standing(one)) for one in self), _STANDING_FIELDS)
        set_aside = {
            (int(line), subject): Standing(state, message.rpartition("; ")[0] or message)
            for state in ("gone", "changed")
            for line, subject, message in connection.select(
                f"""SELECT ?line ?id ?message WHERE {{ ?f {LG.code} "review-target-{state}" ;
                    {LG.line} ?line ; {LG.concerns} ?id ; {LG.message} ?message }}"""
            )
        }
        found = (ReviewStanding(one, set_aside.get((one.line, one.subject), applied)) for one in self)
        return RecordList(found, _STANDING_FIELDS)

    def triples(self, subject: str, object: str, relation: str | None = None) -> list[Triple]:
        """The links meant: one, or for the alignment of two rolesets each of its pairs."""
        left, right = self.entities.key(subject), self.entities.key(object)
        if not possible(left, right):
            left, right = right, left
        options = possible(left, right)
        if not options:
            kinds = [f"{shown_id(key)} (a {kind_of(key)})" for key in (right, left)]
            raise LexgraphError(
                f"no link can join {' and '.join(kinds)}: link a role to a role, or an entry to an entry"
            )
        if kind_of(left) == kind_of(right) == "roleset":
            return self._between_rolesets(left, right, relation)
        if relation and relation not in options:
            raise LexgraphError(f"a link from {shown_id(left)} to {shown_id(right)} is {options[0]}")
        if why := misfit(left, options[0], right, self._is_member):
            raise LexgraphError(why)
        return [canonical(left, options[0], right)]

    def save(self, verdicts: Mapping[Triple, Verdict | None], seen: Mapping[Triple, str] = {}) -> Change:
        """Save all or none; None withdraws a review.

        `seen` has the revision of each row that a form showed. If the row has changed since, the save is
        refused, unless the row says what is asked already, as after a double click.
        """
        return self._save(verdicts, seen, lambda old, new: new)

    def link(self, triple: Triple) -> Link | None:
        """The link as the graph has it."""
        found = self.graph.node(link_key(*triple))
        return found if isinstance(found, Link) else None

    def _judge(
        self, subject: str, object: str, relation: str | None, verdict: Verdict, replace: bool
    ) -> Change:
        def keeping_own(old: Review, new: Review) -> Review:
            if old.accepted == new.accepted:
                return new._replace(note=old.note or new.note)
            kept.append(old)
            return old

        kept: list[Review] = []
        verdicts = dict.fromkeys(triples := self.triples(subject, object, relation), verdict)
        is_all_pairs = triples[0][1] == SAME_PARTICIPANT and kind_of(self.entities.key(subject)) == "roleset"
        change = self._save(verdicts, {}, keeping_own if is_all_pairs and not replace else lambda _, new: new)
        if len(kept) == len(triples):
            raise LexgraphError(
                f"each pair of {subject} and {object} is {kept[0].verdict} by a review of its own: "
                "name two roles, or give --replace"
            )
        change[:], change.kept = [review for review in change if review not in kept], kept
        return change

    def _save(
        self,
        verdicts: Mapping[Triple, Verdict | None],
        seen: Mapping[Triple, str],
        choose: Callable[[Review, Review], Review],
    ) -> Change:
        """`choose` gives the row to keep, of an old one and the new one."""
        given = review_file.as_stored(self._review(t, verdict) for t, verdict in verdicts.items() if verdict)
        with saving.changing(self.workspace):
            file, wanted = review_file.current(self.workspace), dict[Triple, Review | None]()
            for triple, verdict in verdicts.items():
                old, new = file.reviews.get(triple), given.get(triple)
                if old and new and verdict:
                    new = choose(old, _succeeding(old, new, verdict))
                if seen.get(triple, "") not in ("", revision(old)) and revision(old) != revision(new):
                    raise saving.ConflictError("this was reviewed elsewhere after you opened it")
                wanted[triple] = new
            number, rows = review_file.change(self.workspace, wanted)
        reviews = (review or file.reviews.get(triple) for triple, review in wanted.items())
        return self._applied(Change(filter(None, reviews), number, rows))

    def _applied(self, change: Change) -> Change:
        """Bring the graph up to date, and see what that does to it."""
        triples = [row.triple for row in change.rows]
        before = _Neighbourhood(self.graph, triples)
        unsettled = {question.review.triple for question in self.questions()}
        try:
            self.graph.refresh()
        except LexgraphError as error:
            raise saving.GraphBehindError(change, "the change is saved", error) from error
        judged = {row.triple for row in change.rows if row.after}
        change.effects = list(_Neighbourhood(self.graph, triples, before.neighbours).since(before, judged))
        own = {_wholes(review.triple) for review in change}
        change.questions = [
            q for q in self.questions() if _wholes(q.review.triple) in own or q.review.triple not in unsettled
        ]
        return change

    def _urgent(self) -> Iterator[Item]:
        for review, (role, other) in self.questions():
            evidence = f"It is {review.verdict}, against their metaframe. Which of the two is misplaced?"
            yield Item(role, SAME_PARTICIPANT, other, "question", None, evidence)
        for review, (state, reason) in self.standings():
            if state == "changed":
                yield Item(*review.triple, "changed", None, f"It was {review.verdict}, but {reason}.")

    @property
    def _is_followed(self) -> bool:
        return not (self.graph.problem or self.graph.connection.is_remote)

    def _is_member(self, key: str) -> bool:
        return isinstance(self.graph.node(key), Member)

    def _misplaced(self, triple: Triple, text: str) -> str:
        """The role that `text` names in this pair, by its own id or its roleset's."""
        if not text:
            return ""
        if triple[1] != SAME_PARTICIPANT:
            raise LexgraphError("only one of two aligned roles can be misplaced")
        key, roles = self.entities.key(text), (triple[0], triple[2])
        for role in roles:
            if key in (role, whole_of(role)):
                return role
        raise LexgraphError(f"the misplaced role is {' or '.join(map(shown_id, roles))}, not {shown_id(key)}")

    def _review(self, triple: Triple, verdict: Verdict) -> Review:
        subject, relation, target = triple
        return Review(
            *(subject, relation, target, verdict.accepted, saving.one_line(verdict.note or "", "the note")),
            *(self.entities.label(subject) or "", self.entities.label(target) or ""),
            *(self.entities.release(subject), self.entities.release(target), date.today().isoformat()),
            misplaced=self._misplaced(triple, verdict.misplaced or ""),
        )

    def _between_rolesets(self, left: str, right: str, relation: str | None) -> list[Triple]:
        if relation not in (None, SAME_PARTICIPANT, *BETWEEN_ROLESETS):
            raise LexgraphError(f"two rolesets are linked by {', '.join(BETWEEN_ROLESETS)}")
        saved = review_file.current(self.workspace).reviews
        ways = [(a, name, b) for a, b in ((left, right), (right, left)) for name in BETWEEN_ROLESETS]
        known = [way for way in ways if relation in (None, way[1]) and (way in saved or self.link(way))]
        known = [way for way in known if way[1] == "translation"] or known
        if len({way[1] for way in known}) > 1:
            names = " and ".join(way[1] for way in known)
            raise LexgraphError(
                f"{shown_id(left)} and {shown_id(right)} are linked as {names}: name a relation"
            )
        if known:
            return [known[0]]
        languages = [self.graph.roleset(key).language for key in (left, right)]
        if relation == "translation" or (relation is None and languages[0] != languages[1]):
            if languages[0] == languages[1]:
                raise LexgraphError(f"{shown_id(left)} and {shown_id(right)} are of one language")
            return [(right, "translation", left) if languages[0] == "en" else (left, "translation", right)]
        if relation and relation != SAME_PARTICIPANT:
            return [(left, relation, right)]
        pairs = {
            canonical(role_key(left, pair.left), SAME_PARTICIPANT, role_key(right, pair.right))
            for pair in self.graph.align(left, right)
        }
        # A rejected pair has left the alignment, but is still one of the two rolesets' pairs.
        pairs.update(
            (a, name, b)
            for a, name, b in saved
            if name == SAME_PARTICIPANT and {owner_of(a), owner_of(b)} == {left, right}
            if self.entities.label(a) is not None and self.entities.label(b) is not None
        )
        if not pairs:
            names = f"{shown_id(left)} and {shown_id(right)}"
            raise LexgraphError(f"{names} have no link and no aligned roles: name two roles, or a relation")
        return sorted(pairs)

    def _spellings(self, text: str) -> set[str]:
        typed = {text, *(f"{prefix}:{text}" for prefix in SOURCE_OF if prefix != "nb")}
        try:
            key = self.entities.key(text)
        except UnknownIdError:
            return set(map(search_key, typed))
        return {search_key(key)}


def _wholes(triple: Triple) -> tuple[str, str]:
    return whole_of(triple[0]), whole_of(triple[2])


def _succeeding(old: Review, new: Review, verdict: Verdict) -> Review:
    """A note or a misplaced role belongs to its verdict, and goes when that is reversed."""
    stands = old.accepted == new.accepted
    return new._replace(
        note=old.note if stands and verdict.note is None else new.note,
        misplaced=old.misplaced if stands and verdict.misplaced is None else new.misplaced,
        confidence=old.confidence if stands else None,
        own_cells=old.own_cells,
    )


class _Neighbourhood:
    """What the graph says around some reviewed links, to tell the user what their verdicts have changed.

    That is the links and memberships of their rolesets, and the links of the rolesets linked to those.
    """

    def __init__(
        self, graph: GraphReader, triples: Sequence[Triple], neighbours: Iterable[str] | None = None
    ):
        connection, triples = graph.connection, triples[:_MAX_FOLLOWED]
        wholes = dict.fromkeys(map(_wholes, triples))
        own = dict.fromkeys(key for both in wholes for key in both if kind_of(key) == "roleset")
        if neighbours is None:
            # A pair's verdict changes no link of a third roleset.
            linked = own if any(relation != SAME_PARTICIPANT for _, relation, _ in triples) else {}
            neighbours = (link.subject_key for link in links_to(connection, linked) if link.holds)
        self.neighbours = sorted(set(neighbours) - own.keys())
        keys = [*with_roles(connection, [*own, *self.neighbours]), *(subject for subject, _, _ in triples)]
        self.links = {link.triple: link.standing for link in links_from(connection, keys)}
        rolesets = {key: Roleset.of(connection, key) for key in own}
        self.memberships = {
            (key, id): {(role_key(key, binding.role), binding.metarole) for binding in member.bindings}
            for key, roleset in rolesets.items()
            for id, member in metaframes.by_metaframe(roleset).items()
        }
        self.alignments = {
            (left, right): alignments.align(rolesets[left], rolesets[right]).summary
            for left, right in wholes
            if left in own and right in own
        }

    def since(self, before: "_Neighbourhood", judged: Collection[Triple]) -> Iterator[str]:
        """The differences in words, but for the links that were `judged` themselves."""
        for (left, right), pairs in self.alignments.items():
            if pairs != before.alignments[left, right]:
                state = f"now align as {pairs}" if pairs else "no longer align"
                yield f"{shown_id(left)} and {shown_id(right)} {state}"
        for key, id in sorted(self.memberships.keys() | before.memberships.keys()):
            old, new = before.memberships.get((key, id)), self.memberships.get((key, id))
            if old is None or new is None:
                yield f"{shown_id(key)} {'joins' if old is None else 'leaves'} the metaframe {id}"
                continue
            yield from (
                f"{shown_role(role)} no longer fills {name} in {id}" for role, name in sorted(old - new)
            )
            yield from (f"{shown_role(role)} now fills {name} in {id}" for role, name in sorted(new - old))
        links = self.links.keys() | before.links.keys()
        for link in sorted(links, key=lambda link: (whole_of(link[0]) in self.neighbours, link)):
            was, now = before.links.get(link, ""), self.links.get(link, "")
            if was != now and {was, now} != {"", "suggested"} and canonical(*link) not in judged:
                state = f"is {'now' if was else 'new,'} {shown_origin(now)}" if now else "is gone"
                yield f"{shown_id(link[0])} {link[1]} {shown_id(link[2])} {state}"
