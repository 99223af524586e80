"""How far a build is."""

from collections.abc import Callable

# The stages in order, each with what the user is told and its seconds in a default build on two cores.
_STAGES = {
    "read": ("Reading {}", 10),
    "resolve": ("Resolving links", 8),
    "synsets": ("Linking rolesets to synsets", 7),
    "frames": ("Linking rolesets to frames and classes", 5),
    "roles": ("Linking roles", 5),
    "translate": ("Linking translations and nouns", 7),
    "write links": ("Writing the links' triples", 5),
    "fit": ("Learning which nouns suit which roles", 8),
    "describe": ("Finding rolesets to compare", 4),
    "compare": ("Comparing rolesets", 8),
    "cluster": ("Clustering rolesets into metaframes", 5),
    "place": ("Projecting rolesets into metaframes", 5),
    "write alignment": ("Writing the alignment's triples", 3),
    "load": ("Loading the store", 5),
    "records": ("Saving the records", 10),
    "merge": ("Merging the store's indexes", 4),
    "open": ("Opening the graph", 0),
}


class Step(str):
    """What a build starts to do. `done` is the share of the whole build that is behind it, from 0 to 1."""

    done: float


class Progress:
    def __init__(self, callback: Callable[[str], None]) -> None:
        self._callback = callback

    def __call__(self, stage: str, subject: str = "", share_of_stage: float = 0) -> None:
        text, own = _STAGES[stage]
        seconds = [each for _, each in _STAGES.values()]
        step = Step(text.format(subject))
        step.done = (sum(seconds[: list(_STAGES).index(stage)]) + share_of_stage * own) / sum(seconds)
        self._callback(step)
