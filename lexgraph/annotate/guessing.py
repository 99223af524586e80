"""Guesses to fill in first. A labeller needs only a name, and a function from sentences to predicates."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lexgraph.annotations.dependencies import why_not_universal
from lexgraph.annotations.records import Annotation, Filler, Predicate
from lexgraph.errors import InputError


class Guesser(NamedTuple):
    name: str  # which the task records
    # Given a file's name and some of its sentences, the predicates of each, with heads or spans.
    label: Callable[[str, Sequence[Annotation]], Iterable[Sequence[Predicate]]]


OWN_LABELS = Guesser("the files' own labels", lambda _, sentences: [each.predicates for each in sentences])


def labeller(path: Path) -> Guesser:
    """A model that `train` wrote."""
    from lexgraph.label.labelling import label_sentences
    from lexgraph.label.learning import load

    model = load(path)

    def label(file: str, sentences: Sequence[Annotation]) -> Iterable[Sequence[Predicate]]:
        for each in sentences:
            if cause := why_not_universal(each.tree) if each.tree else "this labeller needs parsed CoNLL-U":
                raise InputError(file, each.line, cause)
        for propositions in label_sentences(model, [each.tree for each in sentences]):
            yield [
                Predicate(
                    word,
                    roleset,
                    tuple(Filler(label, head) for head, label in arguments),
                    particles,
                    lexicon=model.conventions.lexicon,
                )
                for word, roleset, arguments, particles, _ in propositions
            ]

    return Guesser(f"the labeller {path.name}", label)
