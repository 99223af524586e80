"""Which answer two rolesets get: a review; else a direct mapping; else their nearest shared metaframe.

Reviews are merged into the direct mappings, so two rolesets have one at most. The catalogue's `align`
query says the same in SPARQL.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar, get_args

from lexgraph.ids import name_of
from lexgraph.mappings import ACCEPTED, ArgumentPair, Binding, DirectMapping, Origin, RolesetRelation

ORIGINS: tuple[Origin, ...] = get_args(Origin)
STATED_ORIGINS: tuple[Origin, ...] = ("reviewed", "stated")
_INVERSE: dict[RolesetRelation | None, RolesetRelation] = {"causes": "caused-by", "caused-by": "causes"}
_Relation = TypeVar("_Relation", RolesetRelation, RolesetRelation | None)


class _Membership(Protocol):
    """A membership, as the aligner makes it or as the graph reads it."""

    @property
    def closeness(self) -> float: ...
    @property
    def bindings(self) -> Sequence[Binding]: ...
    @property
    def paraphrase_of(self) -> str: ...


class _Rated(Protocol):
    @property
    def confidence(self) -> float: ...


class Answer(NamedTuple):
    relation: RolesetRelation | None = None
    pairs: tuple[ArgumentPair, ...] = ()
    direct: DirectMapping | None = None  # if that gave the answer
    metaframe: str = ""  # the nearest that the two share, whether or not it gave the answer

    def says(self, relation: RolesetRelation | None, pairs: Iterable[ArgumentPair]) -> bool:
        """Confidences and origins aside."""
        return self.relation == relation and {p[:2] for p in self.pairs} == {p[:2] for p in pairs}


def answer(
    direct: DirectMapping | None,
    left: Mapping[str, _Membership],
    right: Mapping[str, _Membership],
    between_groups: Callable[[str, str, str], RolesetRelation | None],
    stated_only: bool = False,
) -> Answer:
    """`direct` reads from left to right, and the memberships are by metaframe.

    `between_groups(metaframe, left group, right group)` gives a relation that the metaframe lists.
    """
    shared = sorted(left.keys() & right.keys(), key=lambda id: (-_nearness(left[id], right[id]), id))

    if stated_only:
        return _stated(
            answer(direct, left, right, between_groups), [(id, left[id], right[id]) for id in shared]
        )
    if direct:
        return Answer(direct.relation if direct.pairs else None, direct.pairs, direct, next(iter(shared), ""))
    for id in shared:
        if pairs := tuple(pairs_through(left[id].bindings, right[id].bindings)):
            ours, theirs = left[id].paraphrase_of, right[id].paraphrase_of
            relation: RolesetRelation = (
                "same" if ours == theirs else between_groups(id, ours, theirs) or "sibling"
            )
            return Answer(relation, pairs, None, id)
    return Answer(metaframe=next(iter(shared), ""))


def _stated(whole: Answer, shared: Sequence[tuple[str, _Membership, _Membership]]) -> Answer:
    """The pairs of the whole answer that sources or reviews bear out. It never gains one.

    The importer and the exporter are both stated to be the Agent of `send-11.1`, and are not one participant.
    Only a stated mapping says how two rolesets are related: any other relation is a label's or a model's.
    """
    direct, names = whole.direct, {pair[:2] for pair in whole.pairs}
    if direct and direct.origin in STATED_ORIGINS:
        pairs = tuple(pair for pair in whole.pairs if pair.origin in STATED_ORIGINS)
        return whole._replace(
            relation=whole.relation if pairs and direct.origin == "stated" else None, pairs=pairs
        )
    for id, left, right in shared:
        through = pairs_through(left.bindings, right.bindings)
        if pairs := tuple(pair for pair in through if pair.origin in STATED_ORIGINS and pair[:2] in names):
            return Answer(None, pairs, None, id)
    return Answer(direct=None if names else direct, metaframe=whole.metaframe)


def is_weak(pairs: Iterable[_Rated]) -> bool:
    """Such an answer is given to whoever asks about the two rolesets, and is in no membership or export."""
    return all(pair.confidence < ACCEPTED for pair in pairs)


def pairs_through(left: Sequence[Binding], right: Sequence[Binding]) -> list[ArgumentPair]:
    """The roles that fill one metarole. Two reflexive roles meet in two, and the more confident counts."""
    pairs: dict[tuple[str, str], ArgumentPair] = {}
    for a in left:
        for b in right:
            if a.metarole == b.metarole:
                origin = weakest([a.origin, b.origin, "stated" if a.target == b.target else "curated"])
                names = name_of(a.role), name_of(b.role)
                pair = ArgumentPair(*names, _product(a.confidence, b.confidence), origin)
                pairs[names] = max(pair, pairs.get(names, pair))
    return sorted(pairs.values())


def meetings(
    left: Sequence[Binding], right: Sequence[Binding]
) -> dict[tuple[str, str], tuple[Binding, Binding]]:
    """The bindings of each two roles that fill one metarole. If they share two, the more confident counts."""
    met = [(a, b) for a in left for b in right if a.metarole == b.metarole]
    if len({(a.role, b.role) for a, b in met}) < len(met):
        met.sort(key=lambda both: (pairs_through(both[:1], both[1:]), both[0].metarole))
    return {(name_of(a.role), name_of(b.role)): (a, b) for a, b in met}


def inverse(relation: _Relation) -> _Relation:
    return _INVERSE.get(relation, relation)


def turned(mapping: DirectMapping) -> DirectMapping:
    """The same mapping, read from its right to its left."""
    pairs = tuple(sorted(pair._replace(left=pair.right, right=pair.left) for pair in mapping.pairs))
    return mapping._replace(
        left=mapping.right, right=mapping.left, relation=inverse(mapping.relation), pairs=pairs
    )


def weakest(origins: Iterable[Origin]) -> Origin:
    return max(origins, key=ORIGINS.index)


def _nearness(left: _Membership, right: _Membership) -> int:
    """In millionths, so that ties are exact."""
    return round(left.closeness * 1000) * round(right.closeness * 1000)


def _product(first: float, second: float) -> float:
    """To three places, rounding a half up as SPARQL does."""
    return (round(first * 1000) * round(second * 1000) + 500) // 1000 / 1000
