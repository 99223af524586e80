"""Which verb classes are most alike, by their frames, alternations, roles and semantic predicates.

Each of the four is compared by a cosine in which a trait weighs more the fewer top classes have it, so that
`Agent V Theme` says little. The similarity is their mean, over those that either class has any of.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import log, sqrt

NEAREST = 5

Traits = Mapping[str, set[str]]  # by kind: {"role": {"Agent", "Theme"}, "alternation": {"dative"}}


def nearest(classes: Mapping[str, Traits], tops: Mapping[str, str]) -> Iterator[tuple[str, str, float]]:
    """Each class, a near top class, and their similarity. `tops` gives its own, which is left out."""
    holders: dict[tuple[str, str], list[str]] = defaultdict(list)
    candidates = [key for key in classes if tops[key] == key]
    for key in candidates:
        for kind, names in classes[key].items():
            for name in names:
                holders[kind, name].append(key)
    weights = {trait: log(1 + len(candidates) / len(keys)) ** 2 for trait, keys in holders.items()}
    lengths = {
        (key, kind): sqrt(sum(weights[kind, name] for name in sorted(names)))
        for key, traits in classes.items()
        for kind, names in traits.items()
    }
    for key, traits in classes.items():
        sums: dict[str, float] = defaultdict(float)
        for kind, names in traits.items():
            for name in sorted(names):
                for other in holders[kind, name]:
                    sums[other] += weights[kind, name] / (lengths[key, kind] * lengths[other, kind])
        means = {
            other: round(total / sum(bool(traits[kind] or classes[other][kind]) for kind in traits), 3)
            for other, total in sums.items()
            if other != tops[key]
        }
        for other in sorted(means, key=lambda other: (-means[other], other))[:NEAREST]:
            yield key, other, means[other]
