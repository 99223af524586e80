"""Every role of every seat against every slot there, as flat arrays, with what each pair has in common."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexgraph.align.learning import Bag, Floats, Integers, Matrix, matrix, pick, unit_vectors
from lexgraph.align.profiles import Profile

SHARED = ("names", "words", "positions", "kinds", "thematic")
AMONG_MATES = ("words", "positions", "kinds", "thematic", "number", "tag")
Table = Mapping[str, Bag]  # a number for some slots of some roles


class Seat(NamedTuple):
    """A roleset that may belong with an owner of slots: a frame, a class or another roleset."""

    roleset: str
    owner: str
    chance: float


class _Block(NamedTuple):
    """One owner's pairs, which form a rectangle."""

    pairs: slice
    roles: Integers
    slots: Integers
    aspects: dict[str, Floats]  # the roles' vectors, then the slots'


class Grid:
    def __init__(
        self,
        seats: list[Seat],
        roles: Mapping[str, Sequence[Profile]],
        slots: Mapping[str, Sequence[Profile]],
    ) -> None:
        self.seats = sorted(seats, key=lambda seat: seat.owner)
        self.roles, first_role, height = _laid_out([seat.roleset for seat in self.seats], roles)
        self.slots, first_slot, width = _laid_out([seat.owner for seat in self.seats], slots)
        self.seat = np.repeat(np.arange(len(seats), dtype=np.int32), height * width)
        start = np.cumsum(height * width) - height * width
        row, column = np.divmod(np.arange(len(self.seat)) - start[self.seat], width[self.seat])
        self.role, self.slot = first_role[self.seat] + row, first_slot[self.seat] + column
        self.choice = np.cumsum(column == 0) - 1  # numbers the roles of seats
        self._cell = (np.cumsum(width) - width)[self.seat] + column  # numbers the slots of seats
        to_place = np.array([slot.behind_place for slot in self.slots])
        self.place = self._cell - to_place[self.slot]

        self.weight = np.array([seat.chance for seat in self.seats])
        self._mates = (np.bincount(first_slot, self.weight)[first_slot] - self.weight)[self.seat]
        self._columns: dict[str, int] = {}
        self._column = np.array([self._columns.setdefault(s.key, len(self._columns)) for s in self.slots])
        firsts = np.flatnonzero(np.diff(first_slot, prepend=-1))
        self._blocks = list(self._cut([*start[firsts], len(self.seat)], width[firsts]))

    def _cut(self, bounds: list[int], widths: Integers) -> Iterator[_Block]:
        profiles = self.roles + self.slots
        vectors = {
            aspect: unit_vectors(
                (getattr(p, aspect) for p in profiles), by_rarity=aspect in ("names", "words")
            )
            for aspect in dict.fromkeys((*SHARED, *AMONG_MATES, "wording"))
        }
        joined = sparse.hstack(list(vectors.values()), format="csr")
        edges = np.cumsum([0, *(vector.shape[1] for vector in vectors.values())])
        for (start, end), width in zip(pairwise(bounds), widths, strict=True):
            roles, slots = self.role[start:end:width], self.slot[start : start + width]
            dense, used = _compact(joined[np.concatenate([roles, slots + len(self.roles)])])
            cuts = pairwise(np.searchsorted(used, edges))
            aspects = {aspect: dense[:, a:b] for aspect, (a, b) in zip(vectors, cuts, strict=True)}
            yield _Block(slice(start, end), roles, slots, aspects)

    def of_slots(self, values: Sequence[float]) -> Floats:
        return np.array(values, np.float32)[self.slot]

    def lookup(self, table: Table) -> Floats:
        return self._at_pairs(matrix((table.get(r.key, {}) for r in self.roles), self._columns, grow=False))

    def _at_pairs(self, by_role_and_slot: Matrix) -> Floats:
        return pick(by_role_and_slot, self.role, self._column[self.slot])

    def cosines(self, aspect: str) -> Floats:
        parts = [(b.aspects[aspect][: len(b.roles)], b.aspects[aspect][len(b.roles) :]) for b in self._blocks]
        return np.concatenate([(roles @ slots.T).ravel() for roles, slots in parts])

    def share_of_examples(self, aspect: str) -> Floats:
        """Of the owner's examples with something expressed as this role is, the share in this slot."""
        counts = np.array([sum(root**2 for root in getattr(s, aspect).values()) for s in self.slots])
        parts = []
        for block in self._blocks:
            mine = block.aspects[aspect][: len(block.roles)] ** 2
            theirs = block.aspects[aspect][len(block.roles) :] ** 2 * counts[block.slots, None]
            parts.append(np.sqrt(mine @ (theirs / (theirs.sum(axis=0) + 1)).T).ravel())
        return np.concatenate(parts)

    def products(self, of_roles: Floats, of_slots: Floats) -> Floats:
        return np.concatenate([(of_roles[b.roles] @ of_slots[b.slots].T).ravel() for b in self._blocks])

    def among_mates(self, chances: Floats) -> dict[str, Floats]:
        """How like each role is to those that the owner's other rolesets put in each slot."""
        filled = (chances * self.weight[self.seat]).astype(np.float32)
        own = np.bincount(self._cell, filled)[self._cell]
        others = np.maximum(np.bincount(self.slot, filled)[self.slot] - own, 0)
        found = {"taken": np.log((others + 0.1) / (self._mates + 1))}
        for aspect in (*AMONG_MATES, "wording"):
            sums = np.empty_like(filled)
            for block in self._blocks:
                vectors = block.aspects[aspect][: len(block.roles)]
                fills = filled[block.pairs].reshape(len(block.roles), -1)
                sums[block.pairs] = (
                    vectors @ (vectors.T @ fills) - (vectors**2).sum(axis=1)[:, None] * fills
                ).ravel()
            if aspect == "wording":
                found["precedent"] = sums / (np.bincount(self.choice, sums)[self.choice] + 0.5)
            else:
                found[f"mates' {aspect}"] = np.sqrt(np.clip(sums / (others + 1), 0, 1))
        return found

    def carried(self, chances: Floats, related: Table) -> Floats:
        """How surely each role fills, in another seat, a slot that is related to this one."""
        filled = chances * self.weight[self.seat]
        at = np.flatnonzero(filled > 0.03)
        shape = len(self.roles), len(self._columns)
        fills = sparse.csr_array((filled[at], (self.role[at], self._column[self.slot[at]])), shape=shape)
        relations = matrix((related.get(key, {}) for key in self._columns), self._columns, grow=False)
        return np.minimum(self._at_pairs(fills @ relations), 1)


def _compact(rows: Matrix) -> tuple[Floats, Integers]:
    """The rows as a dense array without their empty columns, and the columns that are left."""
    used, columns = np.unique(rows.indices, return_inverse=True)
    dense = np.zeros((rows.shape[0], len(used)), np.float32)
    dense[np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr)), columns] = rows.data
    return dense, used


def _laid_out(
    keys: list[str], profiles: Mapping[str, Sequence[Profile]]
) -> tuple[list[Profile], Integers, Integers]:
    """The keys' profiles end to end, each once; and for each key, where its own start, and how many."""
    laid: list[Profile] = []
    starts = {}
    for key in dict.fromkeys(keys):
        starts[key] = len(laid)
        laid += profiles[key]
    return laid, np.array([starts[key] for key in keys]), np.array([len(profiles[key]) for key in keys])
