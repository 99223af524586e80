"""Agreement between two annotations of one text.

The CoNLL-2009 score counts one dependency for each predicate's sense and one for each argument, so a wrong
sense costs one. In the strict score it also makes the predicate's numbered arguments wrong, since their
numbers mean something only within a roleset.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexgraph.annotations.conllu import Proposition
from lexgraph.ids import Label

MEASURES = ("senses", "numbered", "modifiers", "conll2009", "numbered-strict", "strict")


class Score(NamedTuple):
    correct: int
    gold: int
    predicted: int
    kappa: float | None  # Cohen's, over the items that either side labels; None where it is undefined

    @property
    def precision(self) -> float | None:
        """Like the others, None where there is nothing to score."""
        return self.correct / self.predicted if self.predicted else None

    @property
    def recall(self) -> float | None:
        return self.correct / self.gold if self.gold else None

    @property
    def f1(self) -> float | None:
        return 2 * self.correct / (self.gold + self.predicted) if self.gold or self.predicted else None


class Disagreement(NamedTuple):
    predicate: int
    kind: str  # sense or argument
    where: int  # the word
    gold: str  # empty when that side has nothing there
    predicted: str


class Scorer:
    """Add each sentence, then ask for the scores."""

    def __init__(self) -> None:
        self._pairs: dict[str, Counter[tuple[str, str]]] = {
            name: Counter() for name in ("senses", "numbered", "modifiers", "numbered-strict")
        }

    def add(self, gold: Iterable[Proposition], predicted: Iterable[Proposition]) -> list[Disagreement]:
        left, right = _by_predicate(gold), _by_predicate(predicted)
        found = []
        for key in sorted(left.keys() | right.keys()):
            absent = Proposition(key[0], "", ())
            found += self._add_proposition(left.get(key, absent), right.get(key, absent))
        return found

    def _add_proposition(self, gold: Proposition, predicted: Proposition) -> list[Disagreement]:
        found = []
        self._pairs["senses"][gold.roleset, predicted.roleset] += 1
        if gold.roleset != predicted.roleset:
            found.append(
                Disagreement(gold.predicate, "sense", gold.predicate, gold.roleset, predicted.roleset)
            )
        for where, left, right in _paired(gold.arguments, predicted.arguments):
            first, second = _name(left, numbered=True), _name(right, numbered=True)
            if first or second:
                self._pairs["numbered"][first, second] += 1
                wrong_sense = second and gold.roleset != predicted.roleset
                self._pairs["numbered-strict"][first, "of another sense" if wrong_sense else second] += 1
            third, fourth = _name(left, numbered=False), _name(right, numbered=False)
            if third or fourth:
                self._pairs["modifiers"][third, fourth] += 1
            if left != right:
                found.append(
                    Disagreement(gold.predicate, "argument", where, first or third, second or fourth)
                )
        return found

    def scores(self) -> dict[str, Score]:
        """By the names in `MEASURES`. The two totals mix unlike choices, and have no kappa."""
        scores = {name: _score(pairs) for name, pairs in self._pairs.items()}
        for total, numbered in (("conll2009", "numbered"), ("strict", "numbered-strict")):
            parts = [scores["senses"], scores[numbered], scores["modifiers"]]
            correct, gold, predicted = (sum(part[field] or 0 for part in parts) for field in range(3))
            scores[total] = Score(int(correct), int(gold), int(predicted), None)
        return {name: scores[name] for name in MEASURES}


def score(sentences: Iterable[tuple[Iterable[Proposition], Iterable[Proposition]]]) -> dict[str, Score]:
    """From each sentence's (gold, predicted) propositions. `score(…)["conll2009"].f1` is labelled F1."""
    agreement = Scorer()
    for gold, predicted in sentences:
        agreement.add(gold, predicted)
    return agreement.scores()


def _by_predicate(propositions: Iterable[Proposition]) -> dict[tuple[int, int], Proposition]:
    """Stand-off files may hold several propositions on one word: those are paired in order."""
    seen: Counter[int] = Counter()
    keyed = {}
    for proposition in propositions:
        keyed[proposition.predicate, seen[proposition.predicate]] = proposition
        seen[proposition.predicate] += 1
    return keyed


def _paired(
    gold: Sequence[tuple[int, Label]], predicted: Sequence[tuple[int, Label]]
) -> list[tuple[int, Label | None, Label | None]]:
    """Equal labels pair first, since one place may have several."""
    pairs: list[tuple[int, Label | None, Label | None]] = []
    unmatched, rest = [], list(predicted)
    for argument in gold:
        if argument in rest:
            rest.remove(argument)
            pairs.append((argument[0], argument[1], argument[1]))
        else:
            unmatched.append(argument)
    for where, label in unmatched:
        rival = next((argument for argument in rest if argument[0] == where), None)
        if rival:
            rest.remove(rival)
        pairs.append((where, label, rival[1] if rival else None))
    return pairs + [(where, None, label) for where, label in rest]


def _name(label: Label | None, numbered: bool) -> str:
    # A frame element counts as numbered: it too means something only within its sense.
    return str(label) if label and label.is_modifier != numbered else ""


def _score(pairs: Counter[tuple[str, str]]) -> Score:
    left: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for (gold, predicted), count in pairs.items():
        left[gold] += count
        right[predicted] += count
    total = pairs.total()
    correct = sum(count for (gold, predicted), count in pairs.items() if gold == predicted)
    chance = sum(count * right[label] for label, count in left.items())
    kappa = (correct * total - chance) / (total**2 - chance) if total**2 != chance else None
    return Score(correct, total - left[""], total - right[""], kappa)
