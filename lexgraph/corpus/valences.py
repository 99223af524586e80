"""Valence patterns, as a profile counts them.

A pattern has the subject before the predicate and the rest after it, whatever the order of the words:
`ARG0 V ARG1 ARG2[from]`, `ARG1 V-passive`, `ARG0 N ARG1[of]`, `ARG0 V ARG2[Ela]`. Modifiers are left out.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from lexgraph.ids import is_argument, is_modifier

_PREDICATE = {"v": "V", "n": "N", "j": "J"}


class CorpusPattern(NamedTuple):
    before: tuple[str, ...]
    predicate: str
    bare: tuple[str, ...]  # in their order
    marked: tuple[tuple[str, str], ...]  # (role, preposition, subordinator or case)
    # Of the roles after the predicate, those that are neither objects nor obliques: mostly clauses.
    complements: frozenset[str] = frozenset()
    has_unnamed_object: bool = False  # one that the class or metaframe has no role for
    has_subject: bool = True  # `the thing to do` has none, though an argument precedes the verb

    def __str__(self) -> str:
        marked = (f"{role}[{marker}]" for role, marker in self.marked)
        return " ".join((*self.before, self.predicate, *self.bare, *marked))

    @property
    def objects(self) -> tuple[str, ...]:
        return tuple(role for role in self.bare if role not in self.complements)


def read_pattern(stored: str, pos: str, voice: str, rename: Callable[[str], str]) -> CorpusPattern:
    """`rename` gives a role's name here, or nothing for one to leave out."""
    slots = stored.split("\t") if stored else []
    return _pattern(stored, pos, voice, tuple([rename(slot.rsplit(" ", 2)[0]) for slot in slots]))


@lru_cache(maxsize=2**14)
def _pattern(stored: str, pos: str, voice: str, names: tuple[str, ...]) -> CorpusPattern:
    before, bare, marked, complements, seen = [], [], [], set(), set()
    has_unnamed_object = has_subject = False
    for slot, name in zip(stored.split("\t"), names, strict=False):
        role, side, marker = slot.rsplit(" ", 2)
        # A stand-off line without its tree has no voice and may hide a preposition, so only ARG1 counts.
        is_nominal = side == ">" and bool(voice or marker or role == "ARG1")
        if not name:
            has_unnamed_object |= is_nominal and not marker and is_argument(role)
        # Conjuncts repeat a role.
        elif name not in seen and not is_modifier(name):
            seen.add(name)
            if side in "<^":
                has_subject |= side == "<"
                before.append(name)
                continue
            if marker:
                marked.append((name, marker))
            else:
                bare.append(name)
            if not is_nominal:
                complements.add(name)
    predicate = _PREDICATE.get(pos, "PRED") + ("-passive" if voice == "passive" else "")
    order = tuple(sorted(before)), predicate, tuple(bare), tuple(sorted(marked))
    return CorpusPattern(*order, frozenset(complements), has_unnamed_object, has_subject)
