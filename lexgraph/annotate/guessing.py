"""Guesses to fill in first. A labeller needs only a name, and a function from sentences to predicates."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lexgraph.annotations.records import Annotation, Predicate


class Guesser(NamedTuple):
    name: str  # which the task records
    # Given a file's name and some of its sentences, the predicates of each, with heads or spans.
    label: Callable[[str, Sequence[Annotation]], Iterable[Sequence[Predicate]]]


OWN_LABELS = Guesser("the files' own labels", lambda _, sentences: [each.predicates for each in sentences])


def labeller(path: Path) -> Guesser:
    """A model that `train` wrote."""
    from lexgraph.label.api import Labeller

    model = Labeller(path)
    return Guesser(
        f"the labeller {path.name}", lambda *given: [each.predicates for each in model.annotate(*given)]
    )
