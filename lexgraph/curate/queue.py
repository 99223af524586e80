"""What to review next: reviews that no longer fit, contradicted links, suggestions, the least certain."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from lexgraph.curate.ends import Ends
from lexgraph.curate.relations import SAME_PARTICIPANT, canonical
from lexgraph.curate.review_file import ReviewFile, Triple
from lexgraph.errors import LexgraphError
from lexgraph.graph import alignments, doubts, metaframes
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.links import Concept, Link, links_from, links_to
from lexgraph.graph.node import Node
from lexgraph.ids import name_of, owner_of, role_key, whole_of
from lexgraph.listing import Listing, check_limit, cut
from lexgraph.ontology.terms import LG
from lexgraph.precedence import STATED_ORIGINS

KINDS = ("all", "contradicted", "suggested", "links", "alignments")
MAX_ITEMS = 100_000

_PARTNERS_TRIED = 3


class Item(NamedTuple):
    subject: str  # key
    relation: str
    object: str
    reason: str  # changed, contradicted, suggested or uncertain
    confidence: float | None
    evidence: str

    @property
    def triple(self) -> Triple:
        return canonical(self.subject, self.relation, self.object)


def first(
    ends: Ends, file: ReviewFile, kind: str, about: Concept | None, limit: int | None, skip: int
) -> Listing[Item]:
    """Going through the whole graph's uncertain items takes minutes, so their total is an upper bound."""
    if kind not in KINDS:
        raise LexgraphError(f"the queue holds {', '.join(KINDS)}, not {kind[:60]!r}")
    check_limit(limit)
    if not 0 <= skip <= skip + (limit or 0) <= MAX_ITEMS:
        raise LexgraphError(f"the queue's limit is {MAX_ITEMS:,} items at most")
    streams = {
        "contradicted": _contradicted(ends, about),
        "suggested": _suggested(ends, about),
        "links": _uncertain_links(ends, about),
        "alignments": _uncertain_pairs(ends, about),
    }
    changed = list(_changed(ends, file, about)) if kind == "all" else []
    items = chain(changed, _unjudged(chain(*streams.values()) if kind == "all" else streams[kind], file))
    if limit is None or is_short(kind, bool(about)):
        return cut(items, limit, skip)
    found = list(islice(items, skip + limit + 1))
    if len(found) <= skip + limit:
        return cut(found, limit, skip)
    connection = ends.graph.connection
    most = len(changed) + len(doubts.contradicted_links(connection)) if kind == "all" else 0
    for name in ("suggested", "links", "alignments"):
        most += doubts.count_candidates(connection, name) if kind in ("all", name) else 0
    return cut(Listing(found, most, is_exact=False), limit, skip)


def is_short(kind: str, is_about_one: bool) -> bool:
    """Whether it can be gone through while the user waits."""
    return is_about_one or kind == "contradicted"


def _unjudged(items: Iterable[Item], file: ReviewFile) -> Iterator[Item]:
    """A role's link needs no review once the link between the wholes is rejected."""
    seen = set(file.reviews)
    refused = {(review.subject, review.object) for review in file.reviews.values() if not review.accepted}
    for item in items:
        if item.triple not in seen and (whole_of(item.subject), whole_of(item.object)) not in refused:
            seen.add(item.triple)
            yield item


def _changed(ends: Ends, file: ReviewFile, about: Concept | None) -> Iterator[Item]:
    reported = doubts.changed_subjects(ends.graph.connection)
    for review in file.by_owner.get(about.key, []) if about else file.reviews.values():
        if review.subject in reported and (fault := review.fault(ends.label)) and fault[0] == "changed":
            yield Item(*review.triple, "changed", None, f"It was {review.verdict}, but {fault[1]}.")


def _contradicted(ends: Ends, about: Concept | None) -> Iterator[Item]:
    connection = ends.graph.connection
    iris = _links_of(about, "contradicted") if about else doubts.contradicted_links(connection)
    yield from (_item(Link(connection, iri), "contradicted") for iri in iris)


def _suggested(ends: Ends, about: Concept | None) -> Iterator[Item]:
    """The likeliest first."""
    connection = ends.graph.connection
    iris = _links_of(about, "suggested")[::-1] if about else doubts.suggested_links(connection)
    yield from (_item(Link(connection, iri), "suggested") for iri in iris)


def _uncertain_links(ends: Ends, about: Concept | None) -> Iterator[Item]:
    connection = ends.graph.connection
    for iri in _links_of(about, "curated", "inferred") if about else doubts.least_certain(connection, "link"):
        if (link := Link(connection, iri)).status == "accepted" and link.origin not in STATED_ORIGINS:
            yield _item(link, "uncertain")


def _links_of(thing: Concept, *standings: str) -> list[str]:
    """To and from it and its roles, least certain first."""
    keys = [thing.key, *(part.key for name in ("roles", "elements") for part in getattr(thing, name, ()))]
    edges = {*links_from(thing.connection, keys), *links_to(thing.connection, keys)}
    ranked = sorted((edge.confidence or 0, edge.key) for edge in edges if edge.standing in standings)
    return [thing.connection.iris.iri(key) for _, key in ranked]


def _item(link: Link, reason: str) -> Item:
    subject, target = (link.connection.iris.key(link.values(end)[0]) for end in (LG.subject, LG.object))
    return Item(subject, link.relation, target, reason, link.confidence, link.evidence)


def _uncertain_pairs(ends: Ends, about: Concept | None) -> Iterator[Item]:
    """Each doubtful binding of a role, paired with a role that fills the same metarole surely."""
    connection = ends.graph.connection
    bindings: Iterable[Node] = (Node(connection, iri) for iri in doubts.least_certain(connection, "mf"))
    if about:
        members = metaframes.memberships(about) if isinstance(about, Roleset) else []
        own = (Node(connection, iri) for member in members for iri in member.values(LG.binding))
        bindings = sorted(own, key=lambda binding: float(binding.values(LG.confidence)[0]))
    fillers = cache(lambda metarole: doubts.surest_fillers(connection, metarole, _PARTNERS_TRIED))
    for binding in bindings:
        role = connection.iris.key(binding.values(LG.role)[0])
        partners = [
            other for other in fillers(binding.values(LG.fills)[0]) if owner_of(other) != owner_of(role)
        ]
        yield from islice((item for other in partners for item in _paired(ends, role, other)), 1)
    if isinstance(about, Roleset):
        yield from _mapped_pairs(about)


def _mapped_pairs(roleset: Roleset) -> Iterator[Item]:
    """The least certain pair of each of its direct mappings that is curated or inferred."""
    doubtful = [
        (min(mapping.pairs, key=lambda pair: pair.confidence), mapping)
        for mapping in metaframes.direct_mappings(roleset)
        if mapping.pairs and mapping.origin not in STATED_ORIGINS
    ]
    for pair, mapping in sorted(doubtful, key=lambda both: both[0].confidence):
        roles = role_key(mapping.left, pair.left), role_key(mapping.right, pair.right)
        yield Item(roles[0], SAME_PARTICIPANT, roles[1], "uncertain", pair.confidence, mapping.evidence)


def _paired(ends: Ends, role: str, other: str) -> Iterator[Item]:
    connection = ends.graph.connection
    left, right = (Roleset(connection, connection.iris.iri(owner_of(key))) for key in (role, other))
    for pair in alignments.align(left, right):
        if pair[:2] == (name_of(role), name_of(other)) and pair.confidence < 1:
            yield Item(role, SAME_PARTICIPANT, other, "uncertain", pair.confidence, pair.evidence)
