"""What to review next: open questions and changed reviews, then contradicted, suggested and uncertain links.

Within each kind the most frequent verbs come first, since an error there is met most often.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from lexgraph.curate.entities import SAME_PARTICIPANT, canonical
from lexgraph.curate.review_file import ReviewFile, Triple
from lexgraph.errors import LexgraphError
from lexgraph.graph import alignments, metaframes
from lexgraph.graph.connection import Connection, once
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.links import Concept, Link, links_from, links_to
from lexgraph.graph.node import Node
from lexgraph.ids import kind_of, link_key, name_of, owner_of, role_key, whole_of
from lexgraph.listing import Listing, check_limit, cut
from lexgraph.ontology.terms import LG, PMO, XSD
from lexgraph.precedence import STATED_ORIGINS

KINDS = ("all", "contradicted", "suggested", "links", "alignments")
ORDERS = ("frequency", "confidence")
MAX_ITEMS = 100_000

_PARTNERS_TRIED = 3


class Item(NamedTuple):
    subject: str  # key
    relation: str
    object: str
    reason: str  # question, changed, contradicted, suggested or uncertain
    confidence: float | None
    evidence: str
    frequency: int | None = None  # of the subject's roleset, in the queue's `unit`

    @property
    def triple(self) -> Triple:
        return canonical(self.subject, self.relation, self.object)


class Queue(Listing[Item]):
    """`unit` is what the frequencies count: `instance` in corpora, `example`, or nothing."""

    unit = ""

    @property
    def order(self) -> str:
        """In words, for the user."""
        return {
            "instance": "Frequent verbs come first, by their rolesets' instances in your corpora.",
            "example": "Frequent verbs come first. With no corpus added, a roleset's number of examples "
            "stands in for its frequency.",
            "": "The likeliest suggestions and the least certain links come first.",
        }[self.unit]


class _Frequencies(NamedTuple):
    """By roleset. Where corpora give the counts, the examples break their ties."""

    unit: str
    counts: Counter[str]
    examples: Counter[str]

    def rank(self, key: str) -> tuple[int, int]:
        whole = whole_of(key)
        return -self.counts[whole], -self.examples[whole]

    def rolesets(self) -> list[str]:
        counted = sorted(self.counts.keys() | self.examples.keys())
        return sorted(counted, key=lambda key: (-self.counts[key], -self.examples[key]))


def first(
    connection: Connection,
    file: ReviewFile,
    urgent: Sequence[Item],
    *,
    kind: str,
    about: Concept | None,
    order: str,
    limit: int | None,
    skip: int,
) -> Queue:
    """`urgent` are the reviews that need another look, and come before all else.

    Going through the whole graph's uncertain items takes minutes, so their total is an upper bound.
    """
    if kind not in KINDS:
        raise LexgraphError(f"the queue holds {', '.join(KINDS)}, not {kind[:60]!r}")
    if order not in ORDERS:
        raise LexgraphError(f"the queue is ordered by {' or '.join(ORDERS)}, not {order[:60]!r}")
    check_limit(limit)
    if not 0 <= skip <= skip + (limit or 0) <= MAX_ITEMS:
        raise LexgraphError(f"the queue's limit is {MAX_ITEMS:,} items at most")
    frequencies = _frequencies(connection) if order == "frequency" else _Frequencies("", Counter(), Counter())
    streams = {
        "contradicted": _links(connection, "contradicted", about, frequencies),
        "suggested": _links(connection, "suggested", about, frequencies),
        "links": _links(connection, "uncertain", about, frequencies),
        "alignments": _uncertain_pairs(connection, about, frequencies),
    }
    wanted = list(streams) if kind == "all" else [kind]
    urgent = sorted(urgent, key=lambda item: (item.reason != "question", frequencies.rank(item.subject)))
    items = chain(urgent, _unjudged(chain.from_iterable(streams[name] for name in wanted), file))
    end = None if limit is None or is_short(kind, bool(about)) else skip + limit + 1
    found = Listing(islice(items, end))
    if len(found) == end:
        most = len(urgent) + sum(_count_candidates(connection, name) for name in wanted)
        found = Listing(found, most, is_exact=False)
    page = cut(found, limit, skip)
    queue = Queue(
        (_completed(connection, i, frequencies) for i in page),
        page.total,
        page.skip,
        page.is_exact,
        Item._fields,
    )
    queue.unit = frequencies.unit
    return queue


def is_short(kind: str, is_about_one: bool) -> bool:
    """Whether it can be gone through while the user waits."""
    return is_about_one or kind == "contradicted"


@once
def _frequencies(connection: Connection) -> _Frequencies:
    def by_roleset(total: str, pattern: str) -> Counter[str]:
        rows = connection.select(f"SELECT ?r ({total} AS ?total) WHERE {{ {pattern} }} GROUP BY ?r")
        keys = ((connection.iris.key(iri), int(count)) for iri, count in rows)
        return Counter({key: count for key, count in keys if kind_of(key) == "roleset"})

    instances = by_roleset("SUM(?n)", f"?r {LG.usage} ?u . ?u {LG.frequency} ?n")
    examples = by_roleset("COUNT(*)", f"?r {LG.example} ?e")
    return _Frequencies("instance" if instances else "example", instances or examples, examples)


def _count_candidates(connection: Connection, kind: str) -> int:
    """The most items that one kind can have. Each curated or inferred link has a method."""
    patterns = {"links": f"?x {LG.method} ?method", "alignments": f"?x {LG.fills} ?metarole"}
    pattern = patterns.get(kind) or f"?x {LG.status} {LG[kind]}"
    ((count,),) = connection.select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {pattern} }}")
    return int(count)


def _unjudged(items: Iterable[Item], file: ReviewFile) -> Iterator[Item]:
    """A role's link needs no review once the link between the wholes is rejected."""
    seen = set(file.reviews)
    refused = {(review.subject, review.object) for review in file.reviews.values() if not review.accepted}
    for item in items:
        if item.triple not in seen and (whole_of(item.subject), whole_of(item.object)) not in refused:
            seen.add(item.triple)
            yield item


def _completed(connection: Connection, item: Item, frequencies: _Frequencies) -> Item:
    """A link's evidence is read only if the link is shown."""
    if not item.evidence and item.relation != SAME_PARTICIPANT:
        link = Link.of(connection, link_key(*item[:3]))
        item = item._replace(evidence=link.evidence)
    return item._replace(frequency=frequencies.counts[whole_of(item.subject)] if frequencies.unit else None)


# Links.


def _links(
    connection: Connection, reason: str, about: Concept | None, frequencies: _Frequencies
) -> Iterator[Item]:
    """Some come twice. Of one roleset's, the likeliest suggestion and the least certain link come first."""

    def is_wanted(link: Link) -> bool:
        if reason == "uncertain":
            return link.holds and link.origin not in STATED_ORIGINS and link.confidence != 1
        return link.status == reason

    def rank(link: Link) -> tuple[object, ...]:
        if reason == "contradicted":  # a verdict on a class or frame may settle its roles' links too
            within: object = whole_of(link.subject_key), whole_of(link.object_key) != link.object_key
        else:
            within = (link.confidence or 0) * (-1 if reason == "suggested" else 1)
        return frequencies.rank(link.subject_key), within, link.triple

    def candidates() -> Iterator[Link]:
        if about:
            yield from sorted(_links_of(about), key=rank)
            return
        if reason != "contradicted":  # which are few enough to sort
            for key in frequencies.rolesets():
                yield from sorted(links_from(connection, with_roles(connection, [key])), key=rank)
        if reason == "uncertain":
            yield from (Link(connection, iri) for iri in _least_certain(connection, "link"))
        else:
            yield from sorted(_with_status(connection, reason), key=rank)

    return (Item(*link.triple, reason, link.confidence, "") for link in candidates() if is_wanted(link))


def _with_status(connection: Connection, status: str) -> Iterator[Link]:
    where = f"?l {LG.status} {LG[status]} OPTIONAL {{ ?l {LG.confidence} ?c }}"
    for iri, confidence in connection.select(f"SELECT ?l ?c WHERE {{ {where} }}"):
        link = Link(connection, iri)
        link.status, link.confidence = status, confidence and float(confidence)
        yield link


def _links_of(thing: Concept) -> set[Link]:
    """To and from it and its roles."""
    keys = [thing.key, *(part.key for name in ("roles", "elements") for part in getattr(thing, name, ()))]
    return {*links_from(thing.connection, keys), *links_to(thing.connection, keys)}


def with_roles(connection: Connection, rolesets: Sequence[str]) -> list[str]:
    """Their keys, and their roles'."""
    roles = connection.select_each("?role", rolesets, f"?x {PMO.semRole} ?role")
    return [*rolesets, *(connection.iris.key(iri) for (iri,) in roles)]


def _least_certain(connection: Connection, prefix: str) -> Iterator[str]:
    """The IRIs of links (`link`) or of bindings (`mf`) by rising confidence, up to but without 1.

    Confidences are stored in thousandths, so the index gives them in order with no sort of them all.
    """
    within, decimal = connection.iris.iri(f"{prefix}:"), NamedNode(XSD.decimal[1:-1])
    for thousandths in range(1000):
        value = Literal(f"0.{thousandths:03}", datatype=decimal)
        yield from sorted(iri for iri in connection.subjects(LG.confidence, value) if iri.startswith(within))


# Aligned pairs.


def _uncertain_pairs(
    connection: Connection, about: Concept | None, frequencies: _Frequencies
) -> Iterator[Item]:
    """Each uncertain binding of a role, paired with a role that fills the same metarole most certainly."""
    fillers = cache(lambda metarole: _most_certain_fillers(connection, metarole))

    def items(bindings: Iterable[Node]) -> Iterator[Item]:
        for binding in bindings:
            role = binding.key_at(LG.role)
            partners = [key for key in fillers(binding.first(LG.fills)) if owner_of(key) != owner_of(role)]
            yield from islice((item for other in partners for item in _paired(connection, role, other)), 1)

    if isinstance(about, Roleset):
        yield from chain(items(_bindings_of(about)), _mapped_pairs(about))
    elif not about:
        for key in frequencies.rolesets():
            yield from items(_bindings_of(Roleset.of(connection, key)))
        yield from items(Node(connection, iri) for iri in _least_certain(connection, "mf"))


def _bindings_of(roleset: Roleset) -> list[Node]:
    """The least certain first."""
    members = metaframes.memberships(roleset)
    own = (Node(roleset.connection, iri) for member in members for iri in member.values(LG.binding))
    return sorted(own, key=lambda binding: float(binding.first(LG.confidence)))


def _most_certain_fillers(connection: Connection, metarole: str) -> list[str]:
    """The keys of the PropBank roles that fill a metarole, given by its IRI."""
    rows = connection.select(
        f"""SELECT ?role WHERE {{ ?b {LG.fills} <{metarole}> . ?b {LG.role} ?role ; {LG.confidence} ?c .
            FILTER(STRSTARTS(STR(?role), "{connection.iris.iri("pb:")}")) }}
            ORDER BY DESC(?c) ?role LIMIT {_PARTNERS_TRIED}"""
    )
    return [connection.iris.key(role) for (role,) in rows]


def _mapped_pairs(roleset: Roleset) -> Iterator[Item]:
    """The least certain pair of each of its direct mappings that is curated or inferred."""
    uncertain = [
        (min(mapping.pairs, key=lambda pair: pair.confidence), mapping)
        for mapping in metaframes.direct_mappings(roleset)
        if mapping.pairs and mapping.origin not in STATED_ORIGINS
    ]
    for pair, mapping in sorted(uncertain, key=lambda both: both[0].confidence):
        roles = role_key(mapping.left, pair.left), role_key(mapping.right, pair.right)
        yield Item(roles[0], SAME_PARTICIPANT, roles[1], "uncertain", pair.confidence, mapping.evidence)


def _paired(connection: Connection, role: str, other: str) -> Iterator[Item]:
    left, right = (Roleset.of(connection, owner_of(key)) for key in (role, other))
    for pair in alignments.align(left, right):
        if pair[:2] == (name_of(role), name_of(other)) and pair.confidence < 1:
            yield Item(role, SAME_PARTICIPANT, other, "uncertain", pair.confidence, pair.evidence)
