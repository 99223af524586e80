"""Metaroles that FrameNet keeps apart and PropBank does not.

FrameNet tells `the stock rose` (Item) from `the price rose` (Attribute); for PropBank both are ARG1. Which of
the two a roleset's ARG1 is given is then chance, and must not decide whether two rolesets align. So two
metaroles become one when like roles fill them and few rolesets fill both.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from lexgraph.align.placing import Placement
from lexgraph.align.profiles import Profile
from lexgraph.align.situations import Situations
from lexgraph.keys import name_of

LEAST_LIKENESS = 0.8
# The share of a metarole's rolesets that also fill the other.
MOST_OVERLAP = 0.6
RARE_OVERLAP = 0.15
LEAST_THEMATIC_ROLES = 8


class Merger(NamedTuple):
    metarole: str  # the commoner one, which takes the other in
    label: str  # the number that it most often has; where a roleset fills both, this role keeps it


class _Filler(NamedTuple):
    role: Profile
    metaroles: list[str]  # all that its roleset fills
    standing: tuple[bool, bool]


def merged(
    placements: list[Placement], situations: Situations, roles: Mapping[str, Sequence[Profile]]
) -> dict[tuple[str, str], Merger]:
    """By a situation's anchor and the name of the metarole that is taken in."""
    by_situation: dict[str, list[Placement]] = defaultdict(list)
    for placement in placements:
        by_situation[situations.views[placement.owner].anchor].append(placement)
    return {
        (anchor, name): merger
        for anchor, own in by_situation.items()
        for name, merger in _mergers(own, situations, roles)
    }


def _mergers(
    placements: list[Placement], situations: Situations, roles: Mapping[str, Sequence[Profile]]
) -> Iterator[tuple[str, Merger]]:
    fillers: dict[str, list[_Filler]] = defaultdict(list)
    for placement in placements:
        profiles = {role.key: role for role in roles[placement.roleset]}
        names = [situations.metarole(fill.slot) for fill in placement.fills]
        for name, fill in zip(names, placement.fills, strict=True):
            standing = (situations.is_core(fill.slot), fill.link is not None)
            fillers[name].append(_Filler(profiles[fill.role], names, standing))
    kept: dict[str, tuple[Counter[str], Counter[str]]] = {}
    # A core element keeps its name, then one that a source states, then the commonest.
    for name in sorted(
        fillers, key=lambda n: (max(f.standing for f in fillers[n]), len(fillers[n])), reverse=True
    ):
        best, other = max(((_likeness(fillers[name], o, *kept[o]), o) for o in kept), default=(0, ""))
        if best >= LEAST_LIKENESS:
            labels = Counter(name_of(filler.role.key) for filler in fillers[other])
            yield name, Merger(other, labels.most_common(1)[0][0])
        else:
            kept[name] = _looks(fillers[name])


def _looks(fillers: list[_Filler]) -> tuple[Counter[str], Counter[str]]:
    """All that is known of the roles, and their thematic roles alone."""
    thematic = Counter(name for filler in fillers for name in filler.role.thematic)
    rest = Counter(trait for role, _, _ in fillers for trait in (name_of(role.key), *role.tag, *role.words))
    return thematic + rest, thematic


def _likeness(fillers: list[_Filler], other: str, looks: Counter[str], thematic: Counter[str]) -> float:
    """Of the roles whose rolesets leave `other` empty, to those that fill it."""
    free = [filler for filler in fillers if other not in filler.metaroles]
    overlap = 1 - len(free) / len(fillers)
    if overlap > MOST_OVERLAP:
        return 0
    own_looks, own_thematic = _looks(free)
    # Converses number one participant differently, so VerbNet's roles alone can also show it.
    by_verbnet = overlap <= RARE_OVERLAP and own_thematic.total() >= LEAST_THEMATIC_ROLES
    return max(_cosine(own_looks, looks), _cosine(own_thematic, thematic) if by_verbnet else 0)


def _cosine(one: Counter[str], other: Counter[str]) -> float:
    lengths = sqrt(sum(n * n for n in one.values()) * sum(n * n for n in other.values()))
    return sum(count * other[trait] for trait, count in one.items()) / (lengths or 1)
