"""Accepting, rejecting and adding links and aligned pairs."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from lexgraph import places
from lexgraph.curate import queue, relations, review_file, saving
from lexgraph.curate.ends import Ends
from lexgraph.curate.relations import SAME_PARTICIPANT
from lexgraph.curate.review_file import Review, Triple
from lexgraph.curate.saving import one_line
from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import GraphReader
from lexgraph.graph.lexicon import Member
from lexgraph.graph.links import Link
from lexgraph.ids import kind_of, link_key, role_key, shown_id, whole_of
from lexgraph.listing import Listing
from lexgraph.text import search_key


class Standing(NamedTuple):
    """`state` is `built`, `pending` until the next build, or `gone` or `changed` with a reason."""

    state: str
    reason: str = ""


class Reviews:
    """The workspace's reviews. Ends are ids as people type them: `buy.01`, `buy.01.ARG2`, `Commerce_buy`.

    The kinds of the two ends say which relation is meant. Only two rolesets may need `relation`.
    """

    def __init__(self, graph: GraphReader) -> None:
        self.graph = graph
        self.workspace = places.workspace_folder(graph.workspace)
        self.ends = Ends(graph)
        self._standings: dict[Review, Standing] = {}

    def __iter__(self) -> Iterator[Review]:
        return iter(review_file.current(self.workspace).reviews.values())

    def accept(
        self, subject: str, object: str, *, relation: str | None = None, note: str = "", misplaced: str = ""
    ) -> list[Review]:
        """Confirm a link, or add one that the graph lacks."""
        return self.record(self.triples(subject, object, relation), True, note, misplaced=misplaced)

    def reject(
        self, subject: str, object: str, *, relation: str | None = None, note: str = "", misplaced: str = ""
    ) -> list[Review]:
        return self.record(self.triples(subject, object, relation), False, note, misplaced=misplaced)

    def withdraw(self, subject: str, object: str, *, relation: str | None = None) -> list[Review]:
        """Delete the reviews between the two. An end that has gone is named as the review names it."""
        typed = [self._spellings(subject), self._spellings(object)]

        def is_meant(review: Review) -> bool:
            ends = [(review.subject, review.object)]
            if review.relation == SAME_PARTICIPANT:
                ends.append((whole_of(review.subject), whole_of(review.object)))
            ends += [(b, a) for a, b in ends]
            return relation in (None, review.relation) and any(
                search_key(a) in typed[0] and search_key(b) in typed[1] for a, b in ends
            )

        meant = [review for review in self if is_meant(review)]
        if not meant:
            raise LexgraphError(f"no review joins {subject} and {object}; see `lexgraph review list`")
        if len(kinds := sorted({review.relation for review in meant})) > 1:
            raise LexgraphError(
                f"{subject} and {object} have reviews as {' and '.join(kinds)}: name a relation"
            )
        return self.remove([review.triple for review in meant])

    def queue(
        self, kind: str = "all", id: str | None = None, limit: int | None = 20, skip: int = 0
    ) -> Listing[queue.Item]:
        """What most needs a review: see `queue.KINDS`. `id` keeps to one roleset, class or frame."""
        about = self.graph.identify(id).thing if id else None
        return queue.first(self.ends, review_file.current(self.workspace), kind, about, limit, skip)

    def standing(self, review: Review) -> Standing:
        review = review._replace(line=0)
        if review not in self._standings:
            fault = review.fault(self.ends.label)
            state = fault or ("built" if self._is_built(review) else "pending", "")
            self._standings[review] = Standing(*state)
        return self._standings[review]

    def triples(self, subject: str, object: str, relation: str | None = None) -> list[Triple]:
        """The links meant: one, or for the alignment of two rolesets each of its pairs."""
        left, right = self.ends.key(subject), self.ends.key(object)
        if not relations.possible(left, right):
            left, right = right, left
        options = relations.possible(left, right)
        if not options:
            kinds = [f"{shown_id(key)} (a {kind_of(key)})" for key in (right, left)]
            raise LexgraphError(
                f"no link can join {' and '.join(kinds)}: link roles to roles, wholes to wholes"
            )
        if kind_of(left) == kind_of(right) == "roleset":
            return self._between_rolesets(left, right, relation)
        if relation and relation not in options:
            raise LexgraphError(f"a link from {shown_id(left)} to {shown_id(right)} is {options[0]}")
        if why := relations.misfit(left, options[0], right, lambda k: isinstance(self.graph.node(k), Member)):
            raise LexgraphError(why)
        return [relations.canonical(left, options[0], right)]

    def record(
        self, triples: Sequence[Triple], accepted: bool, note: str, seen: str = "", misplaced: str = ""
    ) -> list[Review]:
        """Save the verdicts, all or none. Without a new note, one that stands keeps the note it had."""
        note = one_line(note, "the note")
        new = [
            self._review(triple, accepted, note)._replace(misplaced=self._misplaced(triple, misplaced))
            for triple in triples
        ]
        with saving.changing(self.workspace):
            file = self._loaded(triples, seen)
            for review in new:
                if old := file.reviews.get(review.triple):
                    kept = old.note if old.accepted == accepted and not seen else ""
                    review = review._replace(note=note or kept, own_cells=old.own_cells)
                    if old.accepted == accepted and not misplaced:
                        review = review._replace(misplaced=old.misplaced)
                file.reviews[review.triple] = review
            review_file.save(self.workspace, file)
        self._refresh()
        return [file.reviews[triple] for triple in triples]

    def remove(self, triples: Sequence[Triple], seen: str = "") -> list[Review]:
        with saving.changing(self.workspace):
            file = self._loaded(triples, seen)
            removed = [file.reviews.pop(triple) for triple in triples if triple in file.reviews]
            review_file.save(self.workspace, file)
        self._refresh()
        return removed

    def link(self, triple: Triple) -> Link | None:
        """The link as the graph has it."""
        found = self.graph.node(link_key(*triple))
        return found if isinstance(found, Link) else None

    def _refresh(self) -> None:
        self.graph.refresh()
        self.ends, self._standings = Ends(self.graph), {}

    def _misplaced(self, triple: Triple, text: str) -> str:
        """The role that `text` names in this pair, by its own id or its roleset's."""
        if not text:
            return ""
        if triple[1] != SAME_PARTICIPANT:
            raise LexgraphError("only one of two aligned roles can be misplaced")
        key, roles = self.ends.key(text), (triple[0], triple[2])
        for role in roles:
            if key in (role, whole_of(role)):
                return role
        raise LexgraphError(f"the misplaced role is {' or '.join(map(shown_id, roles))}, not {shown_id(key)}")

    def _loaded(self, triples: Sequence[Triple], seen: str) -> review_file.ReviewFile:
        file = review_file.load(self.workspace)
        if seen and seen != file.revision(triples):
            raise saving.ConflictError("this was reviewed elsewhere after you opened it")
        return file

    def _review(self, triple: Triple, accepted: bool, note: str) -> Review:
        subject, relation, target = triple
        return Review(
            *(subject, relation, target, accepted, note),
            *(self.ends.label(subject) or "", self.ends.label(target) or ""),
            *(self.ends.release(subject), self.ends.release(target), date.today().isoformat()),
        )

    def _between_rolesets(self, left: str, right: str, relation: str | None) -> list[Triple]:
        if relation not in (None, SAME_PARTICIPANT, *relations.BETWEEN_ROLESETS):
            raise LexgraphError(f"two rolesets are linked by {', '.join(relations.BETWEEN_ROLESETS)}")
        saved = review_file.current(self.workspace).reviews
        ways = [
            (a, name, b) for a, b in ((left, right), (right, left)) for name in relations.BETWEEN_ROLESETS
        ]
        known = [way for way in ways if relation in (None, way[1]) and (way in saved or self.link(way))]
        known = [way for way in known if way[1] == "translation"] or known
        if len({way[1] for way in known}) > 1:
            names = " and ".join(way[1] for way in known)
            raise LexgraphError(
                f"{shown_id(left)} and {shown_id(right)} are linked as {names}: name a relation"
            )
        if known:
            return known[:1]
        languages = [self.graph.roleset(key).language for key in (left, right)]
        if relation == "translation" or (relation is None and languages[0] != languages[1]):
            if languages[0] == languages[1]:
                raise LexgraphError(f"{shown_id(left)} and {shown_id(right)} are of one language")
            return [(right, "translation", left) if languages[0] == "en" else (left, "translation", right)]
        if relation and relation != SAME_PARTICIPANT:
            return [(left, relation, right)]
        if not (pairs := self.graph.align(left, right)):
            names = f"{shown_id(left)} and {shown_id(right)}"
            raise LexgraphError(f"{names} have no link and no aligned roles: name two roles, or a relation")
        return [
            relations.canonical(role_key(left, pair.left), SAME_PARTICIPANT, role_key(right, pair.right))
            for pair in pairs
        ]

    def _spellings(self, text: str) -> set[str]:
        typed = {text, *(f"{prefix}:{text}" for prefix in ("pb", "fi", "vn", "fn", "wn", "draft"))}
        try:
            key = self.ends.key(text)
        except UnknownIdError:
            return set(map(search_key, typed))
        return {search_key(key)}

    def _is_built(self, review: Review) -> bool:
        if review.relation != SAME_PARTICIPANT:
            link = self.link(review.triple)
            return link is not None and (link.origin, link.status) == ("reviewed", review.verdict)
        left, right = whole_of(review.subject), whole_of(review.object)
        alignment = self.graph.align(left, right)
        if not alignment.mapping or alignment.mapping.origin != "reviewed":
            return False
        pairs = {(role_key(left, p.left), role_key(right, p.right)): p.origin for p in alignment}
        return pairs.get((review.subject, review.object)) == ("reviewed" if review.accepted else None)
