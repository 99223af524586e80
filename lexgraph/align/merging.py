"""Metaroles that FrameNet keeps apart and PropBank does not.

FrameNet tells `the stock rose` (Item) from `the price rose` (Attribute); for PropBank both are ARG1. Which of
the two a roleset's ARG1 is given is then chance, and must not decide whether two rolesets align. So two
metaroles become one when like roles fill them and few rolesets fill both.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import sqrt

from lexgraph.align.placing import Placement
from lexgraph.align.profiles import Profile
from lexgraph.align.situations import Situations

LEAST_LIKENESS = 0.7
MOST_OVERLAP = 0.4


def merged(
    placements: list[Placement], situations: Situations, roles: Mapping[str, Sequence[Profile]]
) -> dict[tuple[str, str], str]:
    """For a situation's anchor and one of its metaroles, the commoner metarole that takes it in."""
    by_situation: dict[str, list[Placement]] = defaultdict(list)
    for placement in placements:
        by_situation[situations.views[placement.owner].anchor].append(placement)
    found = {}
    for anchor, own in by_situation.items():
        weights: dict[str, float] = defaultdict(float)
        together: dict[frozenset[str], float] = defaultdict(float)
        looks: dict[str, Counter[str]] = defaultdict(Counter)
        for placement in own:
            profiles = {role.key: role for role in roles[placement.roleset]}
            names = [situations.metarole(fill.slot) for fill in placement.fills]
            for name, fill in zip(names, placement.fills, strict=True):
                weights[name] += placement.chance
                looks[name].update(_traits(profiles[fill.role]))
            for pair in combinations(names, 2):
                together[frozenset(pair)] += placement.chance
        kept: list[str] = []
        for name in sorted(weights, key=lambda name: -weights[name]):
            apart = [
                other for other in kept if together[frozenset((name, other))] <= MOST_OVERLAP * weights[name]
            ]
            likeness, other = max(
                ((_cosine(looks[name], looks[other]), other) for other in apart), default=(0, "")
            )
            if likeness >= LEAST_LIKENESS:
                found[anchor, name] = other
            else:
                kept.append(name)
    return found


def _traits(role: Profile) -> list[str]:
    return [*list(role.number)[:1], *role.tag, *role.words, *role.thematic]


def _cosine(one: Counter[str], other: Counter[str]) -> float:
    lengths = sqrt(sum(n * n for n in one.values()) * sum(n * n for n in other.values()))
    return sum(count * other[trait] for trait, count in one.items()) / lengths
