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
# An alternation is reported when its rarer side is at least this share of the instances.
_LEAST_SHARE = 0.02
_CORES_COMPARED = 40


class Pattern(NamedTuple):
    before: tuple[str, ...]
    predicate: str
    bare: tuple[str, ...]  # in their order
    marked: tuple[tuple[str, str], ...]  # (role, preposition or case)

    def __str__(self) -> str:
        marked = (f"{role}[{marker}]" for role, marker in self.marked)
        return " ".join((*self.before, self.predicate, *self.bare, *marked))


def read_pattern(stored: str, pos: str, voice: str, rename: Callable[[str], str]) -> Pattern:
    """`rename` gives a role's name here, or nothing for one to leave out."""
    before, bare, marked, seen = [], [], [], {""}
    for slot in stored.split("\t") if stored else ():
        role, side, marker = slot.rsplit(" ", 2)
        # Conjuncts repeat a role.
        if (name := rename(role)) not in seen and not name.startswith("ARGM"):
            seen.add(name)
            if side == "<":
                before.append(name)
            elif marker:
                marked.append((name, marker))
            else:
                bare.append(name)
    predicate = _PREDICATE.get(pos, "PRED") + ("-passive" if voice == "passive" else "")
    return Pattern(tuple(sorted(before)), predicate, tuple(bare), tuple(sorted(marked)))


def alternations(patterns: Counter[Pattern]) -> list[Alternation]:
    least = max(1, _LEAST_SHARE * patterns.total())
    clauses = Counter({p: n for p, n in patterns.items() if len(p.before) == 1 and p.predicate not in "NJ"})
    cores: Counter[Pattern] = Counter()
    for pattern, count in clauses.items():
        cores[pattern._replace(bare=pattern.bare[:1], marked=())] += count
    found = [
        Alternation(kind, Count(str(first), counts[first]), Count(str(second), counts[second]))
        for counts, kinds in ((cores, _of_subject_and_object), (clauses, _of_prepositions))
        for first, second in permutations(
            [p for p, n in counts.most_common(_CORES_COMPARED) if n >= least], 2
        )
        if first.bare and first.predicate != "V-passive"
        for kind in kinds(first, second)
    ]
    return sorted(found, key=lambda a: (-min(a.first.count, a.second.count), a))


def _of_subject_and_object(transitive: Pattern, other: Pattern) -> Iterator[str]:
    if other.predicate == "V-passive":
        if transitive.predicate == "V" and other.before == transitive.bare and not other.bare:
            yield "passive"
    elif other.predicate != transitive.predicate:
        return
    elif other.before == transitive.bare and not other.bare:
        yield "causative-inchoative"  # John broke the window, the window broke
    elif other.before == transitive.before and not other.bare:
        yield "object omission"  # John ate the apple, John ate
    elif other.bare == transitive.bare and other.before > transitive.before:
        yield "subject choice"  # John broke it, the hammer broke it


def _of_prepositions(first: Pattern, second: Pattern) -> Iterator[str]:
    one, other = ({*pattern.bare, *dict(pattern.marked)} for pattern in (first, second))
    if first[:2] != second[:2] or one != other or not second.marked:
        return
    if not first.marked and len(first.bare) == 2 and len(second.bare) == 1:
        yield "dative"  # gave her it, gave it to her
    elif not first.marked and len(first.bare) == 1:
        yield "object-oblique"  # cut it, cut at it
    elif len(first.bare) == len(second.bare) == 1 and first.bare < second.bare:
        yield "object choice"  # loaded hay on the cart, loaded the cart with hay
