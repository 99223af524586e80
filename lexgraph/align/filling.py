"""Which slot each role fills, in each frame or class where its roleset has a seat.

1. A fixed guess compares each role with each slot, by their words and their examples.
2. The stated links that the guess finds plausible teach a model. Trained on all of them it would learn
   their errors, which are systematic: most were composed from one old table.
3. The model scores the pairs, and then again, knowing where the frame's other rolesets have put their roles.
   So like roles end up together even where no definition decides.

After each pass, roles compete for slots, so that a roleset's roles take distinct ones.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexgraph.align.grid import AMONG_MATES, SHARED, Grid, Seat, Table
from lexgraph.align.learning import (
    NOTHING,
    Flags,
    Floats,
    Matrix,
    best_in_group,
    crossed,
    fit_choice,
    matrix,
    softmax_in_group,
)
from lexgraph.align.profiles import Profile

_GUESS = {
    "core": 1.5,
    "names": 6.0,
    "kinds": 1.5,
    "thematic": 1.5,
    "share of positions": 4.5,
    "own verb": 4.5,
}
_PRIOR = {
    "core": 2.0,
    "extra-thematic": -0.5,
    "unexemplified": 0.0,
    "log examples": 0.0,
    "names": 5.0,
    "words": 2.0,
    "positions": 2.0,
    "kinds": 0.5,
    "thematic": 1.0,
    "share of positions": 1.0,
    "share of kinds": 0.0,
    "own verb": 1.0,
}
_PRIOR_AMONG_MATES = {"taken": 0.0, "carried": 1.0, "precedent": 3.0} | {
    f"mates' {aspect}": 0.5 for aspect in AMONG_MATES
}
# A stated link teaches the model only if the guess gives it this chance.
PLAUSIBLE = 0.1
# What it counts for that a link is stated, stated by an unreliable source, or reviewed.
STATED_LOG_ODDS = 12.0
NOISY_LOG_ODDS = 2.0
CERTAIN_LOG_ODDS = 40.0
# The noisy links were copied class by class, so they teach too little respect for a verb's own examples.
OWN_VERB_LOG_ODDS = 3.0
ALIKE_LOG_ODDS = 4.0
# A role may fill no slot: with these odds, and more so where it scores below this share of right pairs.
NO_SLOT_ODDS = 0.02
POOR_FIT = 0.02
ENOUGH_LINKS = 500  # to tell what that score is
ROUNDS_AMONG_MATES = 2
CUE_FIRMNESS = 40.0
# L-BFGS converges slowly unless the few dense features weigh about as much as the many cues.
_DENSE_SCALE = 5.0


class Evidence(NamedTuple):
    stated: Table
    certain: Table = NOTHING  # 1 for a link that the user accepted, -1 for one that is barred
    own_verb: Table = NOTHING  # from the owner's examples of the roleset's very verb
    alike: Table = NOTHING  # from the stated links of roles with the same description
    related: Table = NOTHING  # by slot, the slots of other owners that are the same participant
    noisy: bool = False  # whether the stated links are too often wrong to be taken as they are


Fillings = dict[Seat, dict[tuple[str, str], float]]  # the chance of each (role, slot) that has any


def fill(
    seats: list[Seat],
    roles: Mapping[str, Sequence[Profile]],
    slots: Mapping[str, Sequence[Profile]],
    evidence: Evidence,
    among_mates: bool = True,
) -> Fillings:
    seats = [seat for seat in seats if roles[seat.roleset] and slots[seat.owner]]
    if not seats:
        return {}
    grid = Grid(seats, roles, slots)
    features = _features(grid, evidence)
    stated = grid.lookup(evidence.stated) > 0
    guess = _weighted(features, _GUESS)
    right = stated & (_one_to_one(grid, guess) > PLAUSIBLE) if evidence.noisy else stated
    model = _Model(grid, right)
    given = _given(grid, evidence, stated, features["core"] > 0)

    hinted = ALIKE_LOG_ODDS * grid.lookup(evidence.alike)

    def chances_now() -> Floats:
        scores = model.scores(features) + OWN_VERB_LOG_ODDS * features["own verb"] + hinted
        floor = np.quantile(scores[right], POOR_FIT) if right.sum() >= ENOUGH_LINKS else -CERTAIN_LOG_ODDS / 4
        return _one_to_one(
            grid, scores + given, np.where(stated & (given > 0), -np.inf, floor - scores - given)
        )

    model.fit(features, _PRIOR)
    chances = chances_now()
    for round_ in range(ROUNDS_AMONG_MATES * among_mates):
        features |= grid.among_mates(chances) | {"carried": grid.carried(chances, evidence.related)}
        if round_ == 0:
            model.fit(features, _PRIOR | _PRIOR_AMONG_MATES)
        chances = chances_now()
    found: Fillings = defaultdict(dict)
    kept = np.flatnonzero(chances > 0.03)
    for seat, role, slot, chance in zip(
        *(a[kept].tolist() for a in (grid.seat, grid.role, grid.slot, chances)), strict=True
    ):
        found[grid.seats[seat]][grid.roles[role].key, grid.slots[slot].key] = chance
    return dict(found)


def _weighted(features: dict[str, Floats], weights: dict[str, float]) -> Floats:
    return np.asarray(sum(weight * features[name] for name, weight in weights.items()))


def _given(grid: Grid, evidence: Evidence, stated: Flags, core: Flags) -> Floats:
    """Log odds for what is stated or reviewed. Only a core slot can overrule a stated link."""
    outranked = (np.bincount(grid.choice, stated) > 0)[grid.choice] & ~stated & ~core
    trust = NOISY_LOG_ODDS if evidence.noisy else STATED_LOG_ODDS
    return np.asarray(trust * stated + CERTAIN_LOG_ODDS * (grid.lookup(evidence.certain) - outranked / 2))


def _features(grid: Grid, evidence: Evidence) -> dict[str, Floats]:
    examples = [sum(root**2 for root in slot.positions.values()) for slot in grid.slots]
    logs = np.log1p(grid.of_slots(examples))
    return {
        "core": grid.of_slots(["Core" in slot.cues for slot in grid.slots]),
        "extra-thematic": grid.of_slots(["Extra-Thematic" in slot.cues for slot in grid.slots]),
        "unexemplified": grid.of_slots([not count for count in examples]),
        "log examples": logs - best_in_group(logs, grid.choice),
        **{aspect: grid.cosines(aspect) for aspect in SHARED},
        "share of positions": grid.share_of_examples("positions"),
        "share of kinds": grid.share_of_examples("kinds"),
        "own verb": grid.lookup(evidence.own_verb),
    }


class _Model:
    """A weight for each feature, and one for each pair of cues: the tag DIR with a slot called Source."""

    def __init__(self, grid: Grid, right: Flags) -> None:
        self.grid = grid
        self.taught = np.flatnonzero((np.bincount(grid.choice, right) > 0)[grid.choice])
        self.right = right[self.taught]
        self.role_cues, is_thematic = _cues(grid.roles, least=25)
        self.slot_cues, _ = _cues(grid.slots, least=6)
        # Nearly every role with a stated link has a thematic role, but half of the others have none.
        self.blinded = grid.seat[self.taught] % 3 == 0
        of_roles = self.role_cues[grid.role[self.taught]]
        of_roles.data[is_thematic[of_roles.indices] & np.repeat(self.blinded, np.diff(of_roles.indptr))] = 0
        pairs = crossed(of_roles, self.slot_cues[grid.slot[self.taught]])
        self.attested = np.flatnonzero(np.bincount(pairs[self.right].indices, minlength=pairs.shape[1]) >= 3)
        self.cue_pairs = pairs[:, self.attested]

    def fit(self, features: dict[str, Floats], prior: dict[str, float]) -> None:
        dense = np.column_stack(
            [features[name][self.taught] * ~(self.blinded & ("thematic" in name)) for name in prior]
        )
        sizes = [len(prior), len(self.attested)]
        weights = fit_choice(
            sparse.hstack([sparse.csr_array(dense * _DENSE_SCALE), self.cue_pairs], format="csr"),
            np.unique(self.grid.choice[self.taught], return_inverse=True)[1],
            self.right,
            np.concatenate([np.array(list(prior.values())) / _DENSE_SCALE, np.zeros(sizes[1])]),
            np.repeat([_DENSE_SCALE**2, CUE_FIRMNESS], sizes),
        )
        self.weights = dict(zip(prior, (weights[: sizes[0]] * _DENSE_SCALE).tolist(), strict=True))
        table = np.zeros((self.role_cues.shape[1], self.slot_cues.shape[1]), np.float32)
        table.flat[self.attested] = weights[sizes[0] :]
        self.by_cues = self.grid.products(self.role_cues.toarray(), self.slot_cues @ table.T)

    def scores(self, features: dict[str, Floats]) -> Floats:
        return self.by_cues + _weighted(features, self.weights)


def _cues(profiles: list[Profile], least: int) -> tuple[Matrix, Flags]:
    """The cues that at least `least` of the profiles have, and which of them are thematic roles."""
    bags = []
    for profile in profiles:
        bag = {**profile.cues, **profile.number, **profile.tag}
        for aspect in ("thematic", "positions", "kinds", "names"):
            values = getattr(profile, aspect)
            most = max(values.values(), default=1)
            bag |= {f"{aspect} {name}": value / most for name, value in values.items()}
        bags.append(bag)
    columns: dict[str, int] = {}
    rows = matrix(bags, columns)
    common = np.bincount(rows.indices, minlength=len(columns)) >= least
    return rows[:, np.flatnonzero(common)], np.array([name.startswith("thematic") for name in columns], bool)[
        common
    ]


def _one_to_one(grid: Grid, scores: Floats, shortfall: Floats | float = -np.inf) -> Floats:
    """Each pair's chance when a role takes one slot or none, and a slot one role: by belief propagation.

    `shortfall` is how far a pair's score is below that of a poor fit.
    """
    odds = softmax_in_group(scores, grid.choice) / NO_SLOT_ODDS
    odds = 1 / (1 / np.maximum(odds, 1e-30) + np.exp(np.minimum(shortfall, 60)))
    live = np.flatnonzero(odds > 1e-3)
    odds, choice, place = odds[live], grid.choice[live], grid.place[live]
    bids = odds
    for _ in range(8):
        asks = odds / (1 + np.bincount(choice, bids)[choice] - bids)
        bids = odds / (1 + np.bincount(place, asks)[place] - asks)
    chances = np.zeros(len(scores))
    chances[live] = bids / (1 + np.bincount(choice, bids)[choice])
    return chances
