"""How far a build is."""

from collections.abc import Callable

# Each stage's share of the time of a default build on two cores, in order.
_STAGES = {"read": 11, "write": 9, "link": 31, "compare": 13, "write alignment": 13, "load": 7, "merge": 16}


class Step(str):
    """What a build starts to do. `done` is the share of the whole build that is behind it, from 0 to 1."""

    done: float


class Progress:
    def __init__(self, callback: Callable[[str], None]) -> None:
        self._callback = callback

    def __call__(self, text: str, stage: str, share_of_stage: float = 0) -> None:
        shares = list(_STAGES.values())
        step = Step(text)
        step.done = (sum(shares[: list(_STAGES).index(stage)]) + share_of_stage * _STAGES[stage]) / sum(
            shares
        )
        self._callback(step)
