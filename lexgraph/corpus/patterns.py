"""Valence patterns, and the alternations between them.

A pattern has the subject before the predicate and the rest after it, whatever the order of the words:
`ARG0 V ARG1 ARG2[from]`, `ARG1 V-passive`, `ARG0 N ARG1[of]`, `ARG0 V ARG2[Ela]`. Modifiers are left out.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import permutations
from typing import NamedTuple

from lexgraph.usage import Alternation, Count

_PREDICATE = {"v": "V", "n": "N", "j": "J"}
# An alternation is reported when its rarer side is at least this share of the verb's instances.
_LEAST_SHARE = 0.02


class Pattern(NamedTuple):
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

    @property
    def obliques(self) -> set[str]:
        return dict(self.marked).keys() - self.complements

    @property
    def roles(self) -> set[str]:
        return {*self.before, *self.bare, *dict(self.marked)}

    @property
    def is_intransitive(self) -> bool:
        return not self.objects and not self.has_unnamed_object


def read_pattern(stored: str, pos: str, voice: str, rename: Callable[[str], str]) -> Pattern:
    """`rename` gives a role's name here, or nothing for one to leave out."""
    before, bare, marked, complements, seen = [], [], [], set(), set()
    has_unnamed_object = has_subject = False
    for slot in stored.split("\t") if stored else ():
        role, side, marker = slot.rsplit(" ", 2)
        # A stand-off line without its tree has no voice and may hide a preposition, so only ARG1 counts.
        is_nominal = side == ">" and bool(voice or marker or role == "ARG1")
        if not (name := rename(role)):
            has_unnamed_object |= is_nominal and not marker and role.startswith("ARG")
        # Conjuncts repeat a role.
        elif name not in seen and not name.startswith("ARGM"):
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
    return Pattern(*order, frozenset(complements), has_unnamed_object, has_subject)


def alternations(patterns: Counter[Pattern]) -> list[Alternation]:
    """Only among predicates that are known to be verbs: `the price increase` is no inchoative."""
    verbs = Counter({p: n for p, n in patterns.items() if p.predicate in ("V", "V-passive")})
    least = max(1, _LEAST_SHARE * verbs.total())
    clauses = Counter({p: n for p, n in verbs.items() if len(p.before) == 1})
    found = [*_of_subject_and_object(clauses, least), *_of_prepositions(clauses, least)]
    return sorted(found, key=lambda a: (-min(a.first.count, a.second.count), a))


def _of_subject_and_object(clauses: Counter[Pattern], least: float) -> Iterator[Alternation]:
    """Each side is a pattern's core, and counts the instances that have it, whatever else they have."""
    transitives: Counter[tuple[str, str]] = Counter()
    for pattern, count in clauses.items():
        for role in pattern.objects if pattern.predicate == "V" else ():
            transitives[pattern.before[0], role] += count
    common = {roles: Count(" V ".join(roles), n) for roles, n in transitives.items() if n >= least}
    for (subject, object), transitive in common.items():
        # `buy her a boat` has no `buy her`, so `buy` alone does not omit her.
        alone = sum(n for p, n in clauses.items() if p[:2] == ((subject,), "V") and p.objects == (object,))
        others: Counter[tuple[str, str]] = Counter()
        for pattern, count in clauses.items():
            if pattern.predicate == "V-passive":
                if pattern.before == (object,):
                    others["passive", f"{object} V-passive"] += count
            elif alone < least or not pattern.is_intransitive:
                continue
            elif pattern.before == (object,) and pattern.has_subject:
                others["causative-inchoative", f"{object} V"] += count  # John broke the window, it broke
            elif pattern.before == (subject,) and object not in pattern.roles:
                others["object omission", f"{subject} V"] += count  # John ate the apple, John ate
        for (kind, core), count in others.items():
            if count >= least:
                yield Alternation(kind, transitive, Count(core, count))
        for (other_subject, other_object), other in common.items():
            if other_object == object and other_subject > subject:
                yield Alternation("subject choice", transitive, other)  # John broke it, the hammer broke it


def _of_prepositions(patterns: Counter[Pattern], least: float) -> Iterator[Alternation]:
    clauses: Counter[Pattern] = Counter()
    for pattern, count in patterns.items():
        clauses[pattern._replace(has_subject=True)] += count
    common = [p for p, n in clauses.items() if n >= least and p.predicate == "V" and not p.has_unnamed_object]
    for first, second in permutations(common, 2):
        is_same = (first.before, first.roles, first.complements) == (
            second.before,
            second.roles,
            second.complements,
        )
        if is_same and first.objects and second.obliques and (kind := _kind(first, second)):
            yield Alternation(kind, Count(str(first), clauses[first]), Count(str(second), clauses[second]))


def _kind(first: Pattern, second: Pattern) -> str:
    objects = len(first.objects), len(second.objects)
    if not first.obliques and objects == (2, 1):
        return "dative"  # gave her it, gave it to her
    if not first.obliques and objects == (1, 0):
        return "object-oblique"  # cut it, cut at it
    if objects == (1, 1) and first.objects < second.objects:
        return "object choice"  # loaded hay on the cart, loaded the cart with hay
    return ""
