"""How far the annotators agree with each other and with the result, by the scorer of `corpus compare`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from lexgraph.annotate.adjudicating import Adjudicator
from lexgraph.annotate.readings import PREDICATE, Place, Reading
from lexgraph.annotate.task_file import ADJUDICATED, GUESS
from lexgraph.annotations.scoring import AnnotatedPredicate, Kappa, Scorer
from lexgraph.corpus.comparing import Comparison
from lexgraph.errors import LexgraphError
from lexgraph.tabular import Cells, FlatTable, RecordList, Tabular

GROUPINGS = ("annotator", "verb", "role", "measure", "decision")
_HEADLINES = ("senses", "numbered", "modifiers", "conll2009", "strict")

Pair = tuple[str, str]


class Sides(NamedTuple):
    """The finished readings of one occurrence."""

    place: Place
    lemma: str
    words: int
    readings: dict[str, Reading]
    result: Reading | None
    guess: Reading | None


def sides_of(work: Adjudicator) -> list[Sides]:
    """A reading that nobody has checked is its own result, and so is not scored against it."""
    found = []
    for place, state in work.states.items():
        readings = {name: one for name, one in work.readings(place).items() if not work.is_outdated(one)}
        checked = {} if state == "single" else readings
        guess, result = work.task.guess(place), work.result(place)
        if len(checked) > 1 or (result and (checked or guess)):
            words = work.task.length(place.sentence)
            found.append(Sides(place, work.lemmas[place], words, checked, result, guess))
    return found


class Agreement(Tabular):
    """`comparisons` is by pair of names, each as `corpus compare` gives it, with the first as gold."""

    def __init__(self, occurrences: Iterable[Sides]) -> None:
        scorers: dict[Pair, Scorer] = defaultdict(Scorer)
        self._occurrences, self._identical = Counter[Pair](), Counter[Pair]()
        for each in occurrences:
            for (first, gold), (second, other) in _pairs(each):
                scorers[first, second].add(_scored(each, gold), _scored(each, other), each.words)
                self._occurrences[first, second] += 1
                self._identical[first, second] += gold.labels == other.labels
        order = sorted(scorers, key=lambda pair: (pair[0] == ADJUDICATED, pair[1] == GUESS, pair))
        self.comparisons = {pair: _comparison(scorers[pair]) for pair in order}

    def cells(self) -> Cells:
        return self.table().cells()

    def table(self, by: str = "annotator") -> FlatTable:
        """By annotator, each pair's F1 on the main measures. The others are `corpus compare`'s tables."""
        if by not in GROUPINGS:
            raise LexgraphError(f"agreement is by {', '.join(GROUPINGS)}, not by {by[:60]!r}")
        if by == "annotator":
            rows = (
                (
                    *pair,
                    self._occurrences[pair],
                    self._identical[pair],
                    *(one.scores[m].f1 for m in _HEADLINES),
                )
                for pair, one in self.comparisons.items()
            )
            return FlatTable(("first", "second", "occurrences", "identical", *_HEADLINES), rows)
        columns = _comparison(Scorer()).table(by).columns
        return FlatTable(
            ("first", "second", *columns),
            ((*pair, *row) for pair, one in self.comparisons.items() for row in one.table(by)),
        )


def _pairs(sides: Sides) -> Iterator[tuple[tuple[str, Reading], tuple[str, Reading]]]:
    yield from combinations(sides.readings.items(), 2)
    if sides.result:
        for other in (*sides.readings.items(), *([(GUESS, sides.guess)] if sides.guess else [])):
            yield (ADJUDICATED, sides.result), other


def _scored(sides: Sides, reading: Reading) -> list[AnnotatedPredicate]:
    if reading.verdict != PREDICATE:
        return []
    arguments = [(each.where, each.label) for each in reading.arguments]
    return [AnnotatedPredicate(sides.place.word, reading.roleset, arguments, sides.lemma)]


def _comparison(scorer: Scorer) -> Comparison:
    return Comparison(
        scores=scorer.scores(),
        disagreements=[],
        shared_sentences=0,
        unshared_sentences=0,
        only_first=0,
        only_second=0,
        migrated_to="",
        passed_over=[],
        by_role=scorer.by_role(),
        by_verb=scorer.by_verb(),
        senses_by_verb=scorer.senses_by_verb(),
        kappas=RecordList(scorer.kappas(), Kappa._fields),
        heads_in_spans=False,
    )
