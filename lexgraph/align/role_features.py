"""What is known of a role together with a frame element, or a thematic role, that it might map to."""

from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse

from lexgraph.align import profiles
from lexgraph.align.context import Context
from lexgraph.align.learning import (
    Features,
    Flags,
    every_pair,
    flags,
    learnt_share,
    matrix,
    numbers_of,
    pick,
    products,
    unit_rows,
)
from lexgraph.align.scenarios import Scenarios
from lexgraph.ids import name_of, owner_of
from lexgraph.resolve.inventory import folded


class RoleFeatures:
    """A row for each role of a link's roleset against each role of the link's frame or class."""

    def __init__(self, context: Context, scenarios: Scenarios, links: list[tuple[str, str]]) -> None:
        self._context = context
        inventory, english = context.inventory, context.english
        self.targets_of = {
            key: list(profiles.of_elements(frame, scenarios.related_elements, english))
            for key, frame in inventory.frames.items()
        } | {key: list(profiles.of_thematic_roles(inventory, key, english)) for key in inventory.classes}
        self._targets = [target for own in self.targets_of.values() for target in own]
        self._column = {target.key: number for number, target in enumerate(self._targets)}
        sizes = np.array([len(own) for own in self.targets_of.values()], int)
        number = {key: at for at, key in enumerate(self.targets_of)}
        rolesets = np.array([context.row[key] for key, _ in links], int)
        owners = np.array([number[owner] for _, owner in links], int)
        self.cells = every_pair(
            context.first_role[rolesets],
            context.role_counts[rolesets],
            (np.cumsum(sizes) - sizes)[owners],
            sizes[owners],
        )

    def among(self, targets: Mapping[str, Iterable[str]]) -> Flags:
        """Whether each row's target is one of those given for its role."""
        table = flags((targets.get(role.key, ()) for role in self._context.roles), self._column)
        return pick(table, self.cells.left, self.cells.right) > 0

    def by_similarity(self) -> Features:
        roles, targets, cells = self._context.roles, self._targets, self.cells
        features: Features = {}
        for aspect in ("names", "words", "functions", "supersenses", "thematic"):
            vectors = unit_rows(matrix(getattr(profile, aspect) for profile in (*roles, *targets)))
            features[aspect] = products(vectors, cells.left, vectors, cells.right + len(roles))
        for function in ("subject", "object"):
            for side, own, at in (("role", roles, cells.left), ("target", targets, cells.right)):
                shares = [p.functions.get(function, 0) / (sum(p.functions.values()) + 1) for p in own]
                features[f"{side} as {function}"] = np.array(shares)[at]
        features["target in sentences"] = np.log1p([sum(t.functions.values()) for t in targets])[cells.right]
        for cue in ("Core", "Peripheral", "thematic role", "mentioned 0", "mentioned 1"):
            features[cue] = np.array([cue in target.cues for target in targets])[cells.right]
        for cue in ("ARG0", "ARG1", "ARG2", "lowest"):
            features[cue] = np.array([cue in role.cues for role in roles])[cells.left]
        return features

    def by_examples(self, is_right: Flags) -> Features:
        """Where like roles went: to this very target, or to one of its name."""
        context, inventory, cells = self._context, self._context.inventory, self.cells
        aspects = ("words", "functions", "supersenses", "thematic", "cues")
        cues = {aspect: matrix(getattr(role, aspect) for role in context.roles) for aspect in aspects}
        cues["words"] = unit_rows(cues["words"])
        cues["wording"] = flags([inventory.roles[role.key].description.casefold()] for role in context.roles)
        owners = (owner_of(target.key) for target in self._targets)
        trees = (inventory.top(key) if key in inventory.classes else key for key in owners)
        names = [folded(name_of(target.key)) for target in self._targets]
        kinds = {
            "itself": numbers_of(zip(trees, names, strict=True)),
            "its name": numbers_of(zip((target.key[:2] for target in self._targets), names, strict=True)),
        }
        features: Features = {}
        for kind, numbers in kinds.items():
            at, shape = numbers[cells.right], (len(context.roles), numbers.max() + 1)
            right = sparse.csr_array((np.ones(is_right.sum()), (cells.left[is_right], at[is_right])), shape)
            for aspect, table in cues.items():
                share = learnt_share(table, right, context.role_folds, cells.left, at)
                features[f"{aspect}, {kind}"] = share / np.sqrt(
                    np.bincount(cells.row, share**2)[cells.row] + 1e-5
                )
        return features
