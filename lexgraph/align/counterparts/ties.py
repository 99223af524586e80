"""A tie is a link between two rolesets together with the links between their roles."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lexgraph.keys import id_of, name_of, owner_of
from lexgraph.model import Link, Origin, Roleset

# Each relation that ties rolesets, closest first, and how it names the counterpart in evidence.
_WHY = {
    "copyOf": "of which it is a copy",
    "sourceVerb": "its source verb",
    "translation": "its translation",
    "modelledOn": "on which it is modelled",
    "notInSyncWith": "which its note names",
    "reflexiveOf": "of which it is the reflexive",
    "automativeOf": "of which it is the automative",
    "causativeOf": "of which it is the causative",
}
_RANK = {relation: rank for rank, relation in enumerate(_WHY)}


class Tie(NamedTuple):
    link: Link
    pairs: tuple[Link, ...]

    @property
    def keeps_meaning(self) -> bool:
        return self.link.relation in ("copyOf", "sourceVerb", "translation")

    @property
    def is_derivation(self) -> bool:
        return self.link.relation in ("reflexiveOf", "automativeOf", "causativeOf")

    @property
    def why(self) -> str:
        return _WHY[self.link.relation]

    def confidence(self, pair: Link | None = None) -> float:
        """A pair's own confidence already allows for the doubt in the tie."""
        known = (link.confidence for link in (pair, self.link) if link and link.confidence is not None)
        return next(known, 1.0)

    def evidence(self, pair: Link) -> str:
        return f"{_named(pair.subject)} is {_named(pair.object)} ({self.why})"


def ties_of(rolesets: Mapping[str, Roleset], links: list[Link]) -> dict[str, list[Tie]]:
    """Each roleset's ties, one for each counterpart, best first."""
    pairs: dict[tuple[str, str], dict[tuple[str, str], Link]] = defaultdict(dict)
    for link in links:
        if link.relation == "counterpart" and link.status == "accepted":
            ends = owner_of(link.subject), owner_of(link.object)
            pairs[ends].setdefault((link.subject, link.object), link)
    between = [link for link in links if link.relation in _WHY and link.subject != link.object]
    refused = {(link.subject, link.object) for link in between if link.status == "rejected"}
    candidates = [
        Tie(link, tuple(pairs[link.subject, link.object].values()))
        for link in between
        if link.status == "accepted" and link.subject in rolesets and link.object in rolesets
    ]
    ties: dict[str, dict[str, Tie]] = defaultdict(dict)
    for tie in sorted(candidates, key=_precedence):
        # A user who rejects a translation does not want its pairs back by way of the model tag.
        if tie.keeps_meaning or (tie.pairs and (tie.link.subject, tie.link.object) not in refused):
            ties[tie.link.subject].setdefault(tie.link.object, tie)
    return {key: list(ties[key].values()) for key in sorted(ties)}


def counterparts_first(ties: Mapping[str, list[Tie]]) -> Iterator[str]:
    """A draft may copy a frameset that translates a roleset. Each comes once, even in a ring of copies."""
    seen: set[str] = set()
    stack = [(key, False) for key in reversed(list(ties))]
    while stack:
        key, ready = stack.pop()
        if ready:
            yield key
        elif key in ties and key not in seen:
            seen.add(key)
            stack += [(key, True), *((tie.link.object, False) for tie in ties[key])]


def weakest(origins: Iterable[Origin]) -> Origin:
    return min(origins, key=("inferred", "reviewed", "stated").index)


def merged(*sources: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({source for some in sources for source in some}))


def _precedence(tie: Tie) -> tuple[int, bool, float, str]:
    return _RANK[tie.link.relation], tie.link.origin == "inferred", -tie.confidence(), tie.link.object


def _named(role: str) -> str:
    return f"{id_of(owner_of(role))} {name_of(role)}"
